import gzip
import sys
from fractions import Fraction

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from symlearn.kernel.errors import InputError
from symlearn.readers import files
from symlearn.readers.tables import formats
from symlearn.readers.tables.matrices import read_matrix
from symlearn.readers.tables.options import Reading
from symlearn.readers.tables.points import read_points, read_sample

LONG = 1_700_000_000_000_000_001
TENTH = Fraction(1, 10)


@pytest.mark.parametrize("suffix", files.UNPACKERS)
def test_compressed(tmp_path, suffix):
    with files.UNPACKERS[suffix](path := tmp_path / f"data.csv{suffix}", "wb") as file:
        file.write(b"x,label\n0.1,1\n")
    assert list(read_sample(path)[0].points) == [(TENTH,)]
    path.write_bytes(path.read_bytes()[:-5])
    with pytest.raises(InputError, match="cannot be unpacked"):
        read_sample(path)


def test_the_limit_holds_after_unpacking(saved, monkeypatch):
    monkeypatch.setattr(formats, "MAX_BYTES", 1000)
    assert len(read_points(saved(gzip.compress(b"1\n" * 500), "a.gz")).points) == 500
    with pytest.raises(InputError, match="limit of 1,000 bytes"):
        read_points(saved(gzip.compress(b"1\n" * 501), "a.gz"))


def test_arrays(tmp_path):
    def stored(array):
        np.save(tmp_path / "a.npy", array)
        return tmp_path / "a.npy"

    assert list(read_points(stored(np.float32([[0, 1], [0.1, 1e-7]]))).points)[1] == (TENTH, TENTH**7)
    assert list(read_points(stored(np.array([LONG]))).points) == [(LONG,)]
    assert read_points(stored(np.array([(LONG, 0.1)], "i8,f8"))).points[0] == (LONG, TENTH)
    assert read_matrix(stored(np.eye(2, dtype=bool)))[0].rows == ("10", "01")
    for array, problem in (
        (np.zeros((2, 2, 2)), "shape"),
        (np.array([{}]), "cannot be read"),
        ([np.nan], "missing"),
    ):
        with pytest.raises(InputError, match=problem):
            read_points(stored(array))


def test_parquet(tmp_path):
    columns = {"t": [LONG, 1], "w": pa.array([0.1, None], pa.float32()), "label": [True, False]}
    pq.write_table(pa.table(columns | {"__index_level_0__": [7, 3]}), path := tmp_path / "a.parquet")
    table, sample = read_sample(path, Reading(skip_missing=True))
    assert (table.names, list(table.points), sample.labels.tolist()) == (("t", "w"), [(LONG, TENTH)], [True])


def test_workbooks(tmp_path, monkeypatch):
    book, path = openpyxl.Workbook(), tmp_path / "a.xlsx"
    for row in ["Results"], [], [None, "x", "label"], [None, 0.1, True], [None, 2, False]:
        book.active.append(row)
    other = book.create_sheet("Other")
    book.save(path)
    table, sample = read_sample(path)
    assert (list(table.points), table.lines, sample.labels.tolist()) == (
        [(TENTH,), (2,)],
        (4, 5),
        [True, False],
    )
    other.append([5, 1])
    book.save(path)
    with pytest.raises(InputError, match=r"'Sheet, Other'.*--sheet"):
        read_sample(path)
    assert list(read_sample(path, Reading(sheet="Other"))[0].points) == [(5,)]
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(InputError, match=r"workbook, install .*'tables'"):
        read_sample(path)
