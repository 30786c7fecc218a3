"""A finite class from a table of 0s and 1s, with a concept in each row."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from symlearn.concepts.finite import FiniteClass
from symlearn.kernel.errors import InputError, excerpt, located
from symlearn.readers.tables.cells import LABEL_HEADINGS, TRUTH, is_missing, is_numeric, is_value
from symlearn.readers.tables.columns import find_columns, is_aside, is_truth_column
from symlearn.readers.tables.delimited import split_words
from symlearn.readers.tables.formats import read_sheet
from symlearn.readers.tables.layout import Grid, arrange
from symlearn.readers.tables.numbers import MISSING_VALUE, without_gaps
from symlearn.readers.tables.options import DEFAULT, Reading
from symlearn.readers.tables.sheets import Sheet
from symlearn.readers.tables.summary import NOT_CHOSEN, Summary
from symlearn.solvers.integers import Mask

_ENTRY = re.compile(r"(?:(?P<one>\+?1)|(?P<minus>[-−]1)|(?P<zero>[-+]?0))(?:[.,]0*)?(?:[eE][-+]?0+)?")
_NAME_HEADINGS = ("concept", "concepts", "hypothesis", "name", "id", "row", "index", "unnamed: 0")
_split = partial(split_words, data=r"(?i)\b(\d+|true|false|yes|no|[tfyn])\b")

Names = Sequence[str] | range


def read_matrix(path: Path, reading: Reading = DEFAULT) -> tuple[FiniteClass, Summary]:
    """Entries are 1/0, +1/-1, true/false or yes/no, in cells or run together as in `0110`.

    A header names the points, and a column of other words the concepts. Otherwise both count from 1.

    >>> _ = (path := getfixture("tmp_path") / "c.csv").write_text("name;p;q\\nleft;TRUE;FALSE\\nboth;1;1")
    >>> found = read_matrix(path)[0]
    >>> found.points, found.names, found.rows
    (('p', 'q'), ('left', 'both'), ('10', '11'))
    """
    summary = Summary(path.name, role="points")
    with located(str(path)):
        entries, points, names = matrix_of(read_sheet(path, reading, summary, _split), reading, summary)
        return FiniteClass(entries, points=points, names=names), summary


def matrix_of(sheet: Sheet, reading: Reading, summary: Summary) -> tuple[Mask, Names, Names]:
    """The entries, the names of the columns and the names of the rows."""
    grid = arrange(sheet, reading, summary, binary=True)
    named = None if grid.index else _column_of_names(grid)
    chosen = _chosen(grid, named, reading, summary)
    if reading.skip_missing:
        grid = without_gaps(grid, chosen, summary)
    names = grid.index if named is None else grid.columns[named]
    columns = [grid.columns[j] for j in chosen]
    points: Names = range(1, len(columns) + 1)
    if len(columns) == 1 and len(columns[0][0]) > 1 and not any(cell.strip("01") for cell in columns[0]):
        entries = _run_together(grid.lines, columns[0])
        points = range(1, entries.shape[1] + 1)
    else:
        if grid.header or reading.columns:
            points = _distinct([(grid.header and grid.header[j]) or str(j + 1) for j in chosen], "point")
        entries = _entries(grid.lines, columns, points)
    summary.rows, summary.columns = len(entries), list(map(str, points))
    if names:
        summary.notes.append(f"the column {1 if named is None else named + 1} names the rows")
    return entries, points, _distinct(names, "concept") if names else range(1, len(entries) + 1)


def _is_text(column: list[str]) -> bool:
    return not any(map(is_numeric, column)) and not is_truth_column(column)


def _column_of_names(grid: Grid) -> int | None:
    if len(grid.columns) == 1:
        return None
    if grid.header and grid.header[0].casefold() in _NAME_HEADINGS:
        return 0
    # A concept may well be called `none`.
    texts = (j for j, column in enumerate(grid.columns) if _is_text(column) and all(column))
    return next((j for j in texts if not all(is_missing(x) or is_value(x) for x in grid.columns[j])), None)


def _chosen(grid: Grid, named: int | None, reading: Reading, summary: Summary) -> list[int]:
    headings = grid.headings
    others = [j for j in range(len(headings)) if j != named]
    if reading.columns:
        chosen, reason = find_columns(reading.columns, headings), NOT_CHOSEN
    else:
        chosen = [j for j in others if not (is_aside(headings[j]) and _is_text(grid.columns[j]))] or others
        reason = "text"
        if labels := [headings[j] for j in chosen if headings[j].lower() in LABEL_HEADINGS]:
            summary.warnings.append(
                f"the column {excerpt(labels[0])} is read as a point; --columns can leave it out"
            )
    summary.skipped_columns += [(headings[j], reason) for j in sorted(set(others) - set(chosen))]
    return chosen


def _distinct(names: list[str], role: str) -> list[str]:
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} {role}s are named {excerpt(name)}")
    return names


def _run_together(lines: list[int], rows: list[str]) -> Mask:
    for line, row in zip(lines, rows, strict=True):
        if len(row) != len(rows[0]):
            raise InputError(f"line {line} has {len(row)} entries, and the first row has {len(rows[0])}")
    entries: Mask = np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), -1) == ord("1")
    return entries


def _kind(cell: str) -> str | None:
    found = _ENTRY.fullmatch(str(TRUTH.get(cell.lower(), cell)))
    return found.lastgroup if found else None


def _entries(lines: list[int], columns: list[list[str]], points: Names) -> Mask:
    kinds = {cell: _kind(cell) for cell in set().union(*columns)}
    if None in kinds.values():
        rows = zip(lines, zip(*columns, strict=True), strict=True)
        line, j, cell = next((n, j, x) for n, cells in rows for j, x in enumerate(cells) if not kinds[x])
        problem = MISSING_VALUE if is_missing(cell) else f"{excerpt(cell)} is not 0 or 1"
        hint = "; an edge list needs --graph, and points need --class" if is_numeric(cell) else ""
        raise InputError(f"line {line}, column {excerpt(str(points[j]))}: {problem}{hint}")
    if {"zero", "minus"} <= set(kinds.values()):
        raise InputError("both 0 and -1 occur; write the entries as 1/0 or as +1/-1")
    ones = {cell for cell, kind in kinds.items() if kind == "one"}
    return np.array(
        [np.fromiter((cell in ones for cell in column), bool, len(column)) for column in columns]
    ).T
