"""Split a CSV or TSV file, as people save it, into a header and rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from symlearn.kernel.errors import InputError, located
from symlearn.readers.files import read_text

MAX_BYTES = 100_000_000
MAX_COLUMNS = 5000
MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "--", ".", "<na>"})
LABEL_HEADINGS = frozenset({"label", "labels", "class", "target", "y"})
_SEPARATORS = (",", ";", "\t", "|", " ")
_NUMERIC = re.compile(r"[-+−]?[.,]?\d[\d.,/]*([eE][-+−]?\d+)?")
_FAULT = re.compile(r"(?i)[-+−]?inf(inity)?|#[A-Z/0]+[!?]|Err:\d+")  # what a failed computation leaves
_COMMENT = re.compile(r"\s*(```|#(?![#]*[,;\t]|N/A|[A-Z/0]+[!?]))")
_SAMPLE = 200  # rows that decide the layout

Row = tuple[int, list[str]]  # the line on which it starts, and its cells


@dataclass(frozen=True)
class Grid:
    header: list[str] | None
    rows: list[Row]  # at least one, all as wide as the header


def read_rows(path: Path) -> list[Row]:
    """The rows of a file with their cells stripped, less empty rows and lines that start with #."""
    source = read_text(path, MAX_BYTES)
    with located(str(path)):
        return split_rows(source)


def split_rows(source: str) -> list[Row]:
    """The separator is the one that yields most numbers, unless a first line such as `sep=;` names it.

    >>> split_rows("x;y\\n\\n0,5; 2\\n")
    [(1, ['x', 'y']), (3, ['0,5', '2'])]
    """
    if "\0" in source:
        raise InputError("the file is not UTF-8 text; save it as CSV in UTF-8")
    if named := re.match(r'"?sep=([^\r\n"])"?(?=[\r\n])', source):
        return list(_rows(source[named.end() :], named[1]))
    head = source[:1_000_000]
    return list(_rows(source, max(_SEPARATORS, key=lambda separator: _share_of_numbers(head, separator))))


def _rows(source: str, separator: str) -> Iterator[Row]:
    # A comment may hold an unpaired quote, so it is emptied before the reader sees it.
    lines = ("\n" if _COMMENT.match(x) else x for x in io.StringIO(source, newline=None))
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}; is a quote left open?") from None


def _share_of_numbers(head: str, separator: str) -> float:
    try:
        cells = [cell for _, row in islice(_rows(head, separator), _SAMPLE) for cell in row]
    except InputError:
        return 0
    unsplit = sum(re.search(r"\d[;\t]", cell) is not None for cell in cells)
    # A gap counts as a number, or one missing value could turn the commas into decimal marks.
    return (sum(not cell or is_numeric(cell) for cell in cells) - unsplit) / max(len(cells), 1)


def is_numeric(cell: str) -> bool:
    """Whether the cell is meant as a number, well formed or not.

    >>> is_numeric("-1,5"), is_numeric("x1")
    (True, False)
    """
    return _NUMERIC.fullmatch(cell) is not None


def _width(cells: list[str]) -> int:
    return next(i + 1 for i in reversed(range(len(cells))) if cells[i])


def arrange(rows: list[Row]) -> Grid:
    """Find the header, if any, below any titles. Drop empty columns, and an index column that has no name.

    >>> arrange(split_rows("Results\\n,x,y,\\n0,5,6,\\n1,7,8,\\n"))
    Grid(header=['x', 'y'], rows=[(3, ['5', '6']), (4, ['7', '8'])])
    """
    data = list(islice((cells for _, cells in rows if any(map(is_numeric, cells))), _SAMPLE))
    if not data:
        raise InputError("the file has no row of numbers")
    widths = Counter(map(_width, data))
    width = max(widths, key=lambda w: (widths[w], w))
    if width > MAX_COLUMNS:
        raise InputError(f"the table has more than the limit of {MAX_COLUMNS:,} columns")
    numeric = [j for j in range(width) if 2 * sum(j < len(r) and is_numeric(r[j]) for r in data) >= len(data)]
    top = next(i for i, (_, cells) in enumerate(rows) if _width(cells) >= width)
    header = None
    while top < len(rows) and _is_header(rows[top][1], numeric):
        # Words right under a header are a faulty row, but after a gap they show that it was a title.
        if header is not None and (
            rows[top][0] == rows[top - 1][0] + 1 or any(map(is_numeric, rows[top][1]))
        ):
            break
        header, top = rows[top][1], top + 1
    if header is None and _counts_columns(rows[top:]):
        header, top = rows[top][1], top + 1
    if header is None:
        for line, cells in rows[:top]:
            # One phrase is a title, unless it could be a header that lacks a name for the row numbers.
            if _width(cells) > 1 or not _is_word(cells[0]) or (width == 2 and rows[top][0] == line + 1):
                raise InputError(
                    f"line {line} has {_width(cells)} cell(s), and the rows below it have {width}"
                )
    return _trimmed(header, rows[top:], _width(header) if header else width)


def _is_word(cell: str) -> bool:
    faulty = cell.lower() in MISSING or _FAULT.fullmatch(cell)
    return re.search(r"[^\W\d]", cell) is not None and not is_numeric(cell) and not faulty


def _is_header(cells: list[str], numeric: list[int]) -> bool:
    """Words above numbers. With numbers beside them it is a faulty row, unless those count, as years do."""
    above = [cells[j] for j in numeric if j < len(cells)]
    numbers, words = list(filter(is_numeric, above)), list(filter(_is_word, above))
    if not words or not numbers:
        return bool(words)
    return _counting(numbers) and (len(numbers) > 2 or any(word.lower() in LABEL_HEADINGS for word in words))


def _counting(cells: list[str]) -> bool:
    first = int(cells[0]) if cells and re.fullmatch("[0-9]{1,4}", cells[0]) else 0
    return cells == [str(first + j) for j in range(len(cells))]


def _counts_columns(rows: list[Row]) -> bool:
    """Whether the first row is a header such as `0,1,2,label`, which pandas writes for unnamed columns."""
    *numbers, last = [cell for cell in rows[0][1] if cell]
    return _counting(numbers) and last.lower() in LABEL_HEADINGS and not any(last in r for _, r in rows[1:])


def _trimmed(header: list[str] | None, rows: list[Row], width: int) -> Grid:
    if not rows:
        raise InputError("the file has no row below its header")
    for line, cells in rows:
        if len(cells) < width or any(cells[width:]):
            hint = "; a decimal comma needs quotes or another separator" if len(cells) > width else ""
            raise InputError(f"line {line} has {_width(cells)} cell(s) where {width} are expected{hint}")
    kept = [j for j in range(width) if (header and header[j]) or any(cells[j] for _, cells in rows)]
    if header and not header[kept[0]]:
        kept = kept[1:]
    if any(len(cells) != len(kept) for _, cells in rows):
        rows = [(line, [cells[j] for j in kept]) for line, cells in rows]
    return Grid([header[j] for j in kept] if header else None, rows)
