"""Find the titles, the header and the names of rows in a sheet, and so its columns."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from symlearn.kernel.errors import InputError, excerpt
from symlearn.readers.tables.cells import (
    LABEL_HEADINGS,
    Row,
    filled_width,
    is_counting,
    is_numeric,
    is_value,
    is_word,
)
from symlearn.readers.tables.delimited import SAMPLE
from symlearn.readers.tables.options import Reading
from symlearn.readers.tables.sheets import Sheet, check_size
from symlearn.readers.tables.summary import Summary

_LABELS = LABEL_HEADINGS | {"y"}
_TOTAL = re.compile(r"(?i)(grand )?totals?:?|sum:?")
ASK_HEADER = "say which with --header or --no-header"


@dataclass(frozen=True)
class Grid:
    header: list[str] | None
    lines: list[int]  # at least one
    columns: list[list[str]]  # a cell for each line
    index: list[str] | None = None  # a first column that the header gives no name

    @property
    def headings(self) -> list[str]:
        return [x or f"x{j}" for j, x in enumerate(self.header or [""] * len(self.columns), 1)]

    def keep(self, rows: list[int]) -> "Grid":
        if len(rows) == len(self.lines):
            return self
        columns = [[column[i] for i in rows] for column in self.columns]
        index = self.index and [self.index[i] for i in rows]
        return Grid(self.header, [self.lines[i] for i in rows], columns, index)


def arrange(sheet: Sheet, reading: Reading, summary: Summary, *, binary: bool = False) -> Grid:
    """Find the header, if any, below any titles. `binary` says that each entry should be 0 or 1.

    >>> rows = [(1, ["Results"]), (2, ["", "x", "y"]), (3, ["0", "5", "6"]), (4, ["1", "7", "8"])]
    >>> arrange(Sheet(rows), Reading(), Summary(""))
    Grid(header=['x', 'y'], lines=[3, 4], columns=[['5', '7'], ['6', '8']], index=['0', '1'])
    """
    header, rows = sheet.header, sheet.rows
    if sheet.settled:
        width = len(header or rows[0][1]) if rows else 0
    else:
        data = _sample(rows)
        widths = Counter(map(filled_width, data))
        width = max(widths, key=lambda w: (widths[w], w))
        check_size(1, width)
        header, titles, rows = _find_header(sheet, data, width, reading, summary, binary)
        summary.skipped_rows["title"] += len(titles)
        width = filled_width(header) if header else width
        rows = _without_repeats_and_totals(header, rows, summary)
        _warn_of_comments(sheet, width, summary)
    summary.header = header is not None
    return _grid(header, rows, width)


def _sample(rows: list[Row]) -> list[list[str]]:
    """The first rows that look like data."""
    data = list(islice((cells for _, cells in rows if any(map(is_numeric, cells))), SAMPLE))
    if 2 * len(data) < min(len(rows), SAMPLE):  # there may be only yes and no
        worded = list(islice((cells for _, cells in rows if any(map(is_value, cells))), SAMPLE))
        data = worded if len(worded) > 2 * len(data) + 1 else data
    if not data:
        raise InputError("the file has no row of numbers")
    return data


def _find_header(
    sheet: Sheet, data: list[list[str]], width: int, reading: Reading, summary: Summary, binary: bool
) -> tuple[list[str] | None, list[Row], list[Row]]:
    """The header, the titles above it, and the rows below it."""
    rows = sheet.rows
    top = next(i for i, (_, cells) in enumerate(rows) if filled_width(cells) >= width)
    if reading.header is not False:
        end = _end_of_words(rows, top, data, width)
        if end > top:
            return rows[end - 1][1], rows[: end - 1], rows[end:]
        if top and _has_row_names(sheet, rows[top - 1][1], rows[top:], width):
            return ["", *rows[top - 1][1]], rows[: top - 1], rows[top:]
        if header := _commented_header(sheet, rows[top][0], width, reading, summary):
            return header, rows[:top], rows[top:]
        if reading.header or _numbers_the_columns(rows[top:], summary, binary):
            return rows[top][1], rows[:top], rows[top + 1 :]
    for line, cells in rows[:top]:
        # One phrase is a title, unless it could be a header that lacks a name for the row numbers.
        if filled_width(cells) > 1 or not is_word(cells[0]) or (width == 2 and rows[top][0] == line + 1):
            raise InputError(
                f"line {line} has {filled_width(cells)} cell(s), and the rows below it have {width}"
            )
    return None, rows[:top], rows[top:]


def _end_of_words(rows: list[Row], top: int, data: list[list[str]], width: int) -> int:
    """Where the data starts, if rows of words stand above it from `top` on."""
    columns = [[cells[j] for cells in data if j < len(cells)] for j in range(width)]
    numeric = [j for j, column in enumerate(columns) if 2 * sum(map(is_numeric, column)) >= len(data)]
    truths = [j for j, column in enumerate(columns) if 2 * sum(map(is_value, column)) >= len(data)]

    def is_header(cells: list[str]) -> bool:
        if numeric:
            return _words_above_numbers([cells[j] for j in numeric if j < len(cells)])
        return 2 * sum(
            j < len(cells) and is_word(cells[j]) and not is_value(cells[j]) for j in truths
        ) >= max(len(truths), 1)

    end = top
    while end < len(rows) and is_header(rows[end][1]):
        # Words right under a header are a faulty row, but after a gap they show that it was a title.
        if end > top and (rows[end][0] == rows[end - 1][0] + 1 or any(map(is_numeric, rows[end][1]))):
            break
        end += 1
    return end


def _words_above_numbers(above: list[str]) -> bool:
    """With numbers beside the words it is a faulty row, unless those numbers count, as years do."""
    numbers, words = list(filter(is_numeric, above)), list(filter(is_word, above))
    if not words or not numbers:
        return bool(words)
    return _consecutive(numbers) and (len(numbers) > 2 or any(word.lower() in _LABELS for word in words))


def _consecutive(cells: list[str]) -> bool:
    return bool(cells and re.fullmatch("[0-9]{1,4}", cells[0])) and is_counting(cells, (int(cells[0]),))


def _has_row_names(sheet: Sheet, header: list[str], rows: list[Row], width: int) -> bool:
    """R writes no heading above the names of the rows, so its header is one cell short."""
    names = [cells[0] for _, cells in rows]
    if filled_width(header) != width - 1 or not all(map(is_word, header[: width - 1])):
        return False
    if len(set(names)) < len(names):
        return False
    # Otherwise the extra cell may come from a decimal comma, or the header may be a title.
    return sheet.quoted or (
        width > 2 and (all(map(is_word, names)) or (sheet.separator != "," and is_counting(names)))
    )


def _commented_header(
    sheet: Sheet, first_line: int, width: int, reading: Reading, summary: Summary
) -> list[str] | None:
    """NumPy writes its header as a comment. Any comment could look so, and it counts only on request."""
    cells = next((cells for line, cells in sheet.comments if line == first_line - 1), [])
    if len(cells) != width or width < 2 or not all(map(is_word, cells)):
        return None
    if reading.header or {reading.label, *reading.columns} & set(cells):
        summary.skipped_rows["comment"] -= 1
        return cells
    summary.warnings.append(f"line {first_line - 1} is read as a comment; if it is the header, give --header")
    return None


def _numbers_the_columns(rows: list[Row], summary: Summary, binary: bool) -> bool:
    """Whether the first row is a header such as `0,1,2`, which pandas writes for columns without names."""
    (line, cells), below = rows[0], [cells for _, cells in rows[1:]]
    cells = cells[: filled_width(cells)]
    if not below or len(cells) < 2:
        return False
    if cells[-1].lower() in _LABELS:
        return _consecutive([x for x in cells[:-1] if x]) and not any(cells[-1] in row for row in below)
    if not is_numeric(cells[0]) and is_counting(cells[1:]):
        index = {row[0] for row in below}
        if not cells[0] and len(index - {""}) == len(below) and not any("." in name for name in index):
            return True
        return binary and int(cells[-1]) > 1
    if binary:  # a cell of the matrix cannot be 2
        return is_counting(cells) and int(cells[-1]) > 1
    if not is_counting(cells, (0,)):
        return False
    # Where pandas writes a column of floats, it writes a point in each, so a bare integer is none of them.
    floats = any(all("." in cell for cell in column) for column in zip(*below, strict=False))
    if floats and (len(cells) > 2 or len(below) >= 10 or any(x.endswith(".0") for row in below for x in row)):
        summary.warnings.append(f"line {line} is read as the header; if it is a point, give --no-header")
        return True
    doubt = f"line {line}, {excerpt(','.join(cells))}, may be a header or a point"
    if len(cells) > 2:
        raise InputError(f"{doubt}; {ASK_HEADER}")
    summary.warnings.append(f"{doubt}, and is read as a point; {ASK_HEADER}")
    return False


def _without_repeats_and_totals(header: list[str] | None, rows: list[Row], summary: Summary) -> list[Row]:
    """Files that were joined repeat their header."""
    if header and any(map(is_word, header)):
        kept = [row for row in rows if row[1] != header]
        summary.skipped_rows["repeated_header"] += len(rows) - len(kept)
        rows = kept
    if len(rows) > 2 and _TOTAL.fullmatch(name := rows[-1][1][0]) and all(x[0] != name for _, x in rows[:-1]):
        summary.skipped_rows["total"] += 1
        return rows[:-1]
    return rows


def _warn_of_comments(sheet: Sheet, width: int, summary: Summary) -> None:
    like = [n for n, cells in sheet.comments if len(cells) == width > 1 and all(map(is_value, cells[1:]))]
    if like:
        summary.warnings.append(
            f"left out {len(like):,} line(s) that look like rows but start with #, such as line {like[0]}"
        )


def _grid(header: list[str] | None, rows: list[Row], width: int) -> Grid:
    if not rows:
        raise InputError("the file has no row below its header")
    check_size(len(rows), width)
    for line, cells in rows:
        if len(cells) < width or any(cells[width:]):
            hint = "; a decimal comma needs quotes or another separator" if len(cells) > width else ""
            raise InputError(
                f"line {line} has {filled_width(cells)} cell(s) where {width} are expected{hint}"
            )
    columns = [[cells[j] for _, cells in rows] for j in range(width)]
    kept = [j for j in range(width) if (header and header[j]) or any(columns[j])]
    index = columns[kept.pop(0)] if header and len(kept) > 1 and not header[kept[0]] else None
    return Grid(
        header and [header[j] for j in kept], [line for line, _ in rows], [columns[j] for j in kept], index
    )
