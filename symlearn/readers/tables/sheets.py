"""Rows of cells, which is what every format of table comes to."""

from dataclasses import dataclass, field

from symlearn.kernel.errors import InputError
from symlearn.readers.tables.cells import Row

MAX_BYTES = 100_000_000
MAX_COLUMNS = 5000
MAX_CELLS = 50_000_000  # as many as a text file can hold; a sparse or packed one could hold far more


@dataclass(frozen=True)
class Sheet:
    rows: list[Row]  # none is empty
    header: list[str] | None = None
    settled: bool = False  # the format fixes the header, or that there is none, and has no titles
    comments: list[Row] = field(default_factory=list)  # split like the rows, without their mark
    separator: str = ""
    quoted: bool = False  # the rows start with a quote, as R's names of rows do


def check_size(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"the table has more than the limit of {MAX_COLUMNS:,} columns")
    if rows * columns > MAX_CELLS:
        raise InputError(f"the table has more than the limit of {MAX_CELLS:,} cells")
