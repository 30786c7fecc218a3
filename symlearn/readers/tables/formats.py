"""Tell the format of a table from its contents, and read its cells."""

from collections.abc import Callable
from pathlib import Path

from symlearn.kernel.errors import InputError
from symlearn.readers.files import decode, read_bytes
from symlearn.readers.tables import binary, declared
from symlearn.readers.tables.options import Reading
from symlearn.readers.tables.sheets import MAX_BYTES, Sheet
from symlearn.readers.tables.summary import Summary

_ENCODING = "save the file as UTF-8, or name its encoding, as in --encoding cp1252 or --encoding utf-16"
_NOT_READ = {  # by their first bytes
    b"\xd0\xcf\x11\xe0": "an Excel 97 workbook; save it as .xlsx or as CSV",
    b"PK\x03\x04": "a zip archive or an OpenDocument spreadsheet; unpack it, or save it as .xlsx or as CSV",
    b"\x1f\x8b": "compressed with gzip; give it a name that ends in .gz",
    b"MATLAB ": "a MATLAB file; save the matrix as CSV",
    b"\x89HDF": "an HDF5 file; save the table as CSV",
    b"ARROW1": "a Feather file; save it as Parquet or as CSV",
}


def read_sheet(path: Path, reading: Reading, summary: Summary, split: Callable[[str], Sheet]) -> Sheet:
    """`split` reads text that has a separator."""
    data = read_bytes(path, MAX_BYTES)
    if data.startswith(b"PK\x03\x04") and b"xl/workbook.xml" in data:
        summary.format = "workbook"
        return binary.workbook(data, reading.sheet, summary)
    if reading.sheet is not None:
        raise InputError("--sheet is for a workbook, and this is not one")
    if data.startswith(b"\x93NUMPY"):
        summary.format = "npy"
        return binary.npy(data)
    if data.startswith(b"PAR1") and data.endswith(b"PAR1"):
        summary.format = "parquet"
        return binary.parquet(data)
    for start, problem in _NOT_READ.items():
        if data.startswith(start) and b"\0" in data:
            raise InputError(f"the file is {problem}")
    source = decode(data, reading.encoding, _ENCODING)
    if "\0" in source:
        line = source.count("\n", 0, source.index("\0")) + 1
        raise InputError(
            f"line {line} has a zero byte, so this is not {reading.encoding or 'UTF-8'} text; {_ENCODING}"
        )
    if declared.is_arff(source):
        summary.format = "arff"
        return declared.arff(source)
    if declared.is_libsvm(source):
        summary.format = "libsvm"
        return declared.libsvm(source)
    sheet = split(source)
    summary.skipped_rows["comment"] += len(sheet.comments)
    return sheet
