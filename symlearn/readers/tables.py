"""Points and labelled points from CSV and TSV files. Decimals are read exactly."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

import numpy as np

from symlearn.concepts.consistency.answers import Sample
from symlearn.concepts.points import Points, from_ratios
from symlearn.kernel.errors import InputError, excerpt, located, suggestion
from symlearn.kernel.language.parser import CONSTANTS
from symlearn.kernel.language.terms import fresh
from symlearn.kernel.language.tokens import KEYWORDS
from symlearn.kernel.numbers.rationals import parse_rational
from symlearn.readers.delimited import LABEL_HEADINGS, MISSING, Grid, Row, arrange, is_numeric, read_rows

__all__ = ["Table", "read_points", "read_rows", "read_sample"]

_Label = Fraction | str
_TRUE = {Fraction(1), "true", "t", "yes", "y", "positive", "pos", "+"}
_FALSE = {Fraction(0), Fraction(-1), "false", "f", "no", "n", "negative", "neg", "-"}
_PLAIN = re.compile(r"([-+]?[0-9]{1,30})(?:\.([0-9]{0,30}))?")
_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}(,\d{3})+")


@dataclass(frozen=True, eq=False)
class Table:
    names: tuple[str, ...]  # the variables
    headings: tuple[str, ...]  # their columns, as the file names them
    points: Points
    lines: tuple[int, ...]  # where each point is in the file
    note: str = ""  # how labels were read, unless that is plain

    @property
    def renamed(self) -> dict[str, str]:
        """The variable for each heading that could not be one itself."""
        return {
            heading: name for heading, name in zip(self.headings, self.names, strict=True) if heading != name
        }


def read_points(path: Path, columns: Sequence[str] = ()) -> Table:
    """A point in each row. The coordinates are the named columns, or else all.

    >>> _ = (path := getfixture("tmp_path") / "points.csv").write_text("x;y\\n0,5;2")
    >>> read_points(path).points.json()
    [['1/2', '2']]
    """
    rows = read_rows(path)
    with located(str(path)):
        grid = arrange(rows)
        headings = _headings(grid)
        chosen = [_column(name, headings) for name in columns] or range(len(headings))
        return _table(headings, chosen, grid.rows)


def read_sample(
    path: Path,
    label: str | None = None,
    positive: Sequence[str] = (),
    negative: Sequence[str] = (),
    columns: Sequence[str] = (),
) -> tuple[Table, Sample]:
    """Labelled points. The label is in the last column by default.

    If only one side's labels are named, all others are on the other side. If both are, others are skipped.

    >>> _ = (path := getfixture("tmp_path") / "pets.csv").write_text("mass,kind\\n4,cat\\n9,dog")
    >>> read_sample(path, positive=["dog"])[1].json()
    {'positive': [['9']], 'negative': [['4']]}
    """
    rows = read_rows(path)
    with located(str(path)):
        grid = arrange(rows)
        headings = _headings(grid)
        target = (
            _label_column(grid, headings, positive, negative) if label is None else _column(label, headings)
        )
        chosen = [_column(name, headings) for name in columns] or [
            j for j in range(len(headings)) if j != target
        ]
        if not chosen or target in chosen:
            raise InputError("the table needs a column of labels and, besides it, columns of coordinates")
        with located(f"column {excerpt(headings[target])}"):
            sides = _sides(_first_lines(grid, target), positive, negative)
        kept = [row for row in grid.rows if row[1][target] in sides]
        table = _table(headings, chosen, kept)
    if positive or negative or (label is None and target != len(headings) - 1):
        table = replace(table, note=_note(headings[target], sides, len(grid.rows) - len(kept)))
    return table, Sample(table.points, np.array([sides[cells[target]] for _, cells in kept], dtype=bool))


def _first_lines(grid: Grid, column: int) -> dict[str, int]:
    return {cells[column]: line for line, cells in reversed(grid.rows)}


def _label_column(grid: Grid, headings: list[str], positive: Sequence[str], negative: Sequence[str]) -> int:
    """The last, unless it cannot be meant and just one other plainly is."""

    def usable(column: int) -> bool:
        with suppress(InputError):
            return bool(_sides(_first_lines(grid, column), positive, negative))
        return False

    last, words = len(headings) - 1, {_label(x) for x in (*positive, *negative) if not is_numeric(x)}
    named = [j for j, heading in enumerate(headings) if heading.lower() in LABEL_HEADINGS - {"y"}]
    if last in named:
        return last
    if usable(last):
        if rivals := list(filter(usable, named)):
            both = " or ".join(excerpt(headings[j]) for j in (rivals[0], last))
            raise InputError(f"the labels could be in the column {both}; say which with --label")
        return last
    wordy = [j for j, cell in enumerate(grid.rows[0][1]) if words and not is_numeric(cell)]
    found = list(filter(usable, sorted({*named, *wordy})))
    return found[0] if len(found) == 1 else last


def _note(heading: str, sides: dict[str, bool], skipped: int) -> str:
    ones, zeros = (", ".join(x for x in sides if sides[x] == side) for side in (True, False))
    rest = f" The other {skipped:,} row(s) are left out." if skipped else ""
    both = f"positive is {excerpt(ones)} and negative is {excerpt(zeros)}"
    return f"In the column {excerpt(heading)}, {both}.{rest}"


def _headings(grid: Grid) -> list[str]:
    return [heading or f"x{j + 1}" for j, heading in enumerate(grid.header or [""] * len(grid.rows[0][1]))]


def _identifier(heading: str) -> str:
    name = "_".join("".join(c if f"x{c}".isidentifier() and c != "ⁿ" else " " for c in heading).split())
    return f"{name}_" if name in (*CONSTANTS, "π", *KEYWORDS) else name if name.isidentifier() else f"x{name}"


def variable_names(headings: Sequence[str]) -> tuple[str, ...]:
    """A variable for each column. A heading that is a valid name keeps it.

    >>> variable_names(["petal width (cm)", "e", "e_", "2nd", "ε"])
    ('petal_width_cm', 'e_1', 'e_', 'x2nd', 'ε')
    """
    names: list[str] = []
    taken = {heading for heading in headings if _identifier(heading) == heading}
    for heading in headings:
        name = _identifier(heading)
        names.append(name if name == heading or name not in taken else fresh(name, taken))
        taken.add(names[-1])
    return tuple(names)


def _column(name: str, headings: list[str]) -> int:
    """By its heading, by its variable, by either in any case, or by its position from 1."""
    for key in (str, _identifier, lambda x: _identifier(x.casefold())):
        found = [j for j, heading in enumerate(headings) if key(heading) == key(name)]
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(
                f"several columns are named {excerpt(name)}; give a position such as {found[0] + 1}"
            )
    if name in (positions := [str(j + 1) for j in range(len(headings))]):
        return positions.index(name)
    hint = suggestion(name, headings) or f"; the columns are {excerpt(', '.join(headings), 200)}"
    raise InputError(f"no column is named {excerpt(name)}{hint}")


def _label(cell: str) -> _Label:
    """1, +1 and 1.0 are one label, and so are TRUE and true."""
    with suppress(InputError):
        if is_numeric(cell):
            return parse_rational(cell.replace("−", "-").replace(",", "."))
    return " ".join(cell.casefold().split())


def _sides(first_lines: dict[str, int], positive: Sequence[str], negative: Sequence[str]) -> dict[str, bool]:
    """The side of each label that is kept."""
    labels = {cell: _label(cell) for cell in sorted(first_lines, key=first_lines.__getitem__)}
    present, listed = set(labels.values()), excerpt(", ".join(list(labels)[:20]), 100)
    ones, zeros = set(map(_label, positive)), set(map(_label, negative))
    for name in (*positive, *negative):
        if _label(name) not in present:
            hint = suggestion(name, list(labels)[:1000]) or f"; the labels are {listed}"
            raise InputError(f"no row has the label {excerpt(name)}{hint}")
        if _label(name) in ones & zeros:
            raise InputError(f"the label {excerpt(name)} is named as both positive and negative")
    named = bool(ones or zeros)
    if not named:
        ones, zeros = present & _TRUE, present & _FALSE
    advice = f"name the labels with --positive, or another column with --label; this one has {listed}"
    for cell, label in labels.items():
        if label not in ones and label not in zeros:
            if label in MISSING and not (positive and negative):
                raise InputError(f"line {first_lines[cell]}: the label is missing")
            if not named:
                raise InputError(
                    f"line {first_lines[cell]}: {excerpt(cell)} is not 1/0, +1/-1 or true/false; {advice}"
                )
    if not named and {Fraction(0), Fraction(-1)} <= zeros:
        raise InputError(f"both 0 and -1 occur; {advice}")
    ones, zeros = (ones or present - zeros, zeros or present - ones) if named else (ones, zeros)
    return {cell: label in ones for cell, label in labels.items() if label in ones or label in zeros}


def _table(headings: list[str], chosen: Sequence[int], rows: list[Row]) -> Table:
    used = tuple(headings[j] for j in chosen)
    if len(set(used)) < len(used):
        raise InputError(f"the column {excerpt(next(x for x in used if used.count(x) > 1))} appears twice")
    _check_commas(chosen, rows)
    points = from_ratios(_ratios(headings, chosen, rows), len(used))
    return Table(variable_names(used), used, points, tuple(line for line, _ in rows))


def _check_commas(chosen: Sequence[int], rows: list[Row]) -> None:
    """A comma in a number is a decimal mark, provided that it cannot be meant to separate thousands."""
    commas = [
        (line, cells[j]) for line, cells in rows for j in chosen if "," in cells[j] and is_numeric(cells[j])
    ]
    if commas and (
        all(_GROUPED.fullmatch(cell) for _, cell in commas)
        or any("." in cells[j] and is_numeric(cells[j]) for _, cells in rows for j in chosen)
    ):
        line, cell = commas[0]
        raise InputError(
            f"line {line}: the comma in {excerpt(cell)} is ambiguous in this file; "
            "write numbers with a decimal point and no separator of thousands"
        )


def _ratios(headings: list[str], chosen: Sequence[int], rows: list[Row]) -> Iterator[list[tuple[int, int]]]:
    for line, cells in rows:
        point = []
        for j in chosen:
            if plain := _PLAIN.fullmatch(cells[j]):  # most cells, and several times faster
                whole, decimals = plain.groups("")
                point.append((int(whole + decimals), 10 ** len(decimals)))
                continue
            with located(f"line {line}, column {excerpt(headings[j])}"):
                point.append(_number(cells[j]).as_integer_ratio())
        yield point


def _number(cell: str) -> Fraction:
    if cell.lower() in MISSING:
        raise InputError("the value is missing; fill it in or remove the row")
    if not is_numeric(cell):
        raise InputError(
            f"{excerpt(cell)} is not a number; to leave a column out, list the others with --columns"
        )
    return parse_rational(cell.replace("−", "-").replace(",", "."))
