"""A finite class from a table of 0s and 1s, with a concept in each row."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from symlearn.concepts.finite import FiniteClass
from symlearn.kernel.errors import InputError, excerpt, located
from symlearn.readers.delimited import MAX_BYTES, MISSING, Row, arrange, is_numeric
from symlearn.readers.edges import split_words
from symlearn.readers.files import read_text

_WORDS = {"true": "1", "yes": "1", "false": "0", "no": "0"}
_ENTRY = re.compile(r"(?:(\+?1)|([-−]1)|[-+]?0)(?:[.,]0*)?(?:[eE][-+]?0+)?")
_NAME_HEADINGS = ("concept", "concepts", "hypothesis", "name", "id", "row", "index")


def read_matrix(path: Path) -> FiniteClass:
    """Entries are 1/0, +1/-1, true/false or yes/no, in cells or run together as in `0110`.

    A header names the points, and a column of other words the concepts. Otherwise both count from 1.
    """
    source = read_text(path, MAX_BYTES)
    with located(str(path)):
        return parse_matrix(source)


def parse_matrix(source: str) -> FiniteClass:
    """
    >>> found = parse_matrix("name;p;q\\nleft;TRUE;FALSE\\nboth;1;1\\n")
    >>> found.points, found.names, found.rows
    (('p', 'q'), ('left', 'both'), ('10', '11'))
    """
    header, rows = _layout(_rows(source))
    names = None
    if (j := _column_of_names(header, rows)) is not None:
        names = _distinct([cells.pop(j) for _, cells in rows], "concept")
        header = header and header[:j] + header[j + 1 :]
    if all(len(cells) == 1 and not cells[0].strip("01") for _, cells in rows) and len(rows[0][1][0]) > 1:
        header, rows = None, [(line, list(cells[0])) for line, cells in rows]
    width = len(rows[0][1])
    for line, cells in rows:
        if len(cells) != width:
            raise InputError(f"line {line} has {len(cells)} entries, and the first row has {width}")
    points = (
        _distinct([x or str(j) for j, x in enumerate(header, 1)], "point") if header else range(1, width + 1)
    )
    return FiniteClass(_entries(rows, points), points=points, names=names or range(1, len(rows) + 1))


def _rows(source: str) -> list[Row]:
    """Words for truth become digits, except in a row with other words too: a title or a header."""
    rows = split_words(source, data=r"(?i)\b(\d+|true|false|yes|no)\b")
    for _, cells in rows:
        kinds = {cell.lower() for cell in set(cells) if cell and not is_numeric(cell)}
        if kinds & _WORDS.keys() and len(kinds - _WORDS.keys() - MISSING) <= 1:
            cells[:] = [_WORDS.get(cell.lower(), cell) for cell in cells]
    return rows


def _layout(rows: list[Row]) -> tuple[list[str] | None, list[Row]]:
    """Unlike other tables, this one may have numbers in its header, as an adjacency matrix has."""
    for k, (line, cells) in enumerate(rows[:20]):
        numbers = cells[not is_numeric(cells[0]) :]
        counting = any(numbers == [str(j) for j in range(first, len(numbers) + first)] for first in (0, 1))
        if counting and (not cells[0] or (len(numbers) > 1 and int(numbers[-1]) > 1)):
            # The mark keeps it from being taken for a row of entries.
            rows = [*rows[:k], (line, [f"\0x{x}" if is_numeric(x) else x for x in cells]), *rows[k + 1 :]]
        if any(map(is_numeric, cells)):
            break
    # An index column is a column of names here, so it must not be dropped for lack of a heading.
    first = next((k for k, (_, cells) in enumerate(rows) if any(map(is_numeric, cells))), 0)
    if first and not rows[first - 1][1][0] and rows[first][1][0]:
        rows[first - 1][1][0] = "name"
    grid = arrange(rows)
    return grid.header and [x.removeprefix("\0x") for x in grid.header], grid.rows


def _column_of_names(header: list[str] | None, rows: list[Row]) -> int | None:
    first = rows[0][1]
    if len(first) > 1 and header and header[0].casefold() in _NAME_HEADINGS:
        return 0
    for j in range(len(first)) if len(first) > 1 else ():
        if not any(is_numeric(cells[j]) or cells[j].lower() in MISSING for _, cells in rows):
            return j
    return None


def _distinct(names: list[str], role: str) -> list[str]:
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} {role}s are named {excerpt(name)}")
    return names


def _entries(rows: list[Row], points: Sequence[object]) -> object:
    kinds = {cell: _ENTRY.fullmatch(cell) for cell in {cell for _, cells in rows for cell in cells}}
    if wrong := {cell for cell, found in kinds.items() if not found}:
        line, j, cell = next((n, j, x) for n, cells in rows for j, x in enumerate(cells) if x in wrong)
        problem = "the entry is missing" if cell.lower() in MISSING else f"{excerpt(cell)} is not 0 or 1"
        hint = "; an edge list needs --graph, and points need --class" if is_numeric(cell) else ""
        raise InputError(f"line {line}, column {excerpt(str(points[j]))}: {problem}{hint}")
    groups = {cell: found.lastindex for cell, found in kinds.items() if found}
    if {None, 2} <= set(groups.values()):
        raise InputError("both 0 and -1 occur; write the entries as 1/0 or as +1/-1")
    ones = {cell for cell, group in groups.items() if group == 1}
    return np.array([np.fromiter((cell in ones for cell in cells), bool, len(cells)) for _, cells in rows])
