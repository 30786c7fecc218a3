"""NumPy arrays, workbooks and Parquet files, each through its own library.

A float is read as it prints: 0.1 is a tenth.
"""

import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from symlearn.kernel.errors import InputError, excerpt
from symlearn.readers.tables.cells import Row
from symlearn.readers.tables.sheets import MAX_BYTES, Sheet, check_size
from symlearn.readers.tables.summary import Summary

_MAX_UNPACKED = 10 * MAX_BYTES  # XML spends about ten times the bytes of CSV on a cell


@contextmanager
def _opening(kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except ImportError:
        raise InputError(f"to read {kind}, install symlearn's extra 'tables', or save it as CSV") from None
    except Exception as error:  # these libraries document no closed list of errors for a damaged file
        raise InputError(f"it cannot be read as {kind}: {excerpt(str(error), 200)}") from None


def _numbered(rows: Iterable[Sequence[object]]) -> list[Row]:
    return [(k, ["" if x is None else str(x).strip() for x in row]) for k, row in enumerate(rows, 1)]


def npy(data: bytes) -> Sheet:
    with _opening("a NumPy array"):
        array = np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
    names = array.dtype.names
    if array.ndim not in ((1,) if names else (1, 2)) or not array.size:
        raise InputError(f"the array has the shape {array.shape}; it needs a row for each point")
    if names:
        check_size(len(array), len(names))
        return Sheet(_numbered(array), list(names), settled=True)
    array = array.reshape(len(array), -1)
    check_size(*array.shape)
    return Sheet(_numbered(array), settled=True)


def parquet(data: bytes) -> Sheet:
    with _opening("a Parquet file"):
        import pyarrow.parquet

        file = pyarrow.parquet.ParquetFile(io.BytesIO(data))
        check_size(file.metadata.num_rows, file.metadata.num_columns)
        table = file.read(use_threads=False)
        columns = [column.cast(pyarrow.string()).to_pylist() for column in table.columns]
    return Sheet(_numbered(zip(*columns, strict=True)), table.column_names, settled=True)


def workbook(data: bytes, name: str | None, summary: Summary) -> Sheet:
    """The values that the spreadsheet last computed, from the named sheet or the only one in use."""
    with _opening("a workbook"), warnings.catch_warnings(action="ignore"):  # they are about styles
        import openpyxl

        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > _MAX_UNPACKED:
            raise InputError(f"the workbook unpacks to more than the limit of {_MAX_UNPACKED:,} bytes")
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs record a wrong size
        used = [sheet.title for sheet in book.worksheets if any(sheet.values)]
        if name is None and len(used) == 1:
            name = used[0]
        if name not in used:
            listed = excerpt(", ".join(used), 200)
            raise InputError(f"the sheets in use are {listed}; name one with --sheet")
        rows, width = [], 0
        for row in book[name].values:
            rows.append(row)
            check_size(len(rows), width := max(width, len(row)))
    summary.notes.append(f"sheet {excerpt(name or '')}")
    padded = ((line, cells + [""] * (width - len(cells))) for line, cells in _numbered(rows) if any(cells))
    return Sheet(list(padded))
