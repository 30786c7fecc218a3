"""Points and labelled points from a table of any format."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np

from symlearn.concepts.consistency.answers import Sample
from symlearn.concepts.points import Points
from symlearn.kernel.errors import InputError, excerpt, located
from symlearn.readers.tables.columns import choose_coordinates, variable_names
from symlearn.readers.tables.delimited import split_numbers
from symlearn.readers.tables.formats import read_sheet
from symlearn.readers.tables.labels import label_column, looks_like_labels, sides
from symlearn.readers.tables.layout import Grid, arrange
from symlearn.readers.tables.numbers import exact_points, without_gaps
from symlearn.readers.tables.options import DEFAULT, Reading
from symlearn.readers.tables.summary import NOT_CHOSEN, Summary

# A root, a power or a trigonometric function of constants: x^2 and sin(t) are headings.
_ALGEBRAIC = re.compile(r".*?(√|\^|\b(sqrt|cos|sin|tan)\s*\()")
_ONLY_CONSTANTS = re.compile(r"(sqrt|cos|sin|tan|pi|[-−+*/^()√π.\d\s])+")


@dataclass(frozen=True, eq=False)
class Table:
    names: tuple[str, ...]  # the variables
    headings: tuple[str, ...]  # their columns, as the file names them
    points: Points
    lines: tuple[int, ...]  # where each point is in the file
    summary: Summary
    # By point and coordinate, each cell such as sqrt(3)/2. In `points` it is 0.
    irrational: Mapping[tuple[int, int], str] = field(default_factory=dict)

    @property
    def set_aside(self) -> tuple[str, ...]:
        """The variables that the columns would have which were left out without the user's word."""
        return variable_names([x for x, why in self.summary.skipped_columns if why != NOT_CHOSEN])


def read_points(path: Path, reading: Reading = DEFAULT, algebraic: bool = False) -> Table:
    """A point in each row. With `algebraic`, a cell may be a term, which is left to the caller to read.

    >>> _ = (path := getfixture("tmp_path") / "points.csv").write_text("x;y\\n0,5;2")
    >>> read_points(path).points.json()
    [['1/2', '2']]
    """
    summary = Summary(path.name)
    with located(str(path)):
        terms: dict[str, str] = {}
        grid = _read_grid(path, reading, summary, terms if algebraic else None)
        chosen = choose_coordinates(grid, reading.columns, None, summary)
        if not reading.columns:
            _warn_of_labels(grid, chosen, summary)
        if reading.skip_missing:
            grid = without_gaps(grid, chosen, summary)
        table = _table(grid, chosen, reading, summary)
    cells = (
        ((i, k, cell) for k, j in enumerate(chosen) for i, cell in enumerate(grid.columns[j]))
        if terms
        else ()
    )
    return replace(table, irrational={(i, k): terms[cell] for i, k, cell in cells if cell in terms})


def read_sample(path: Path, reading: Reading = DEFAULT) -> tuple[Table, Sample]:
    """Labelled points. The label is in the last column by default.

    >>> _ = (path := getfixture("tmp_path") / "pets.csv").write_text("mass,kind\\n4,cat\\n9,dog")
    >>> read_sample(path, Reading(positive=("dog",)))[1].json()
    {'positive': [['9']], 'negative': [['4']]}
    """
    summary = Summary(path.name)
    with located(str(path)):
        grid = _read_grid(path, reading, summary)
        target = label_column(grid, reading, summary)
        chosen = choose_coordinates(grid, reading.columns, target, summary)
        side, cells = sides(grid, target, reading), grid.columns[target]
        summary.skipped_rows["other_label"] += sum(cell not in side for cell in cells)
        summary.skipped_rows["missing_value"] += sum(side.get(cell, True) is None for cell in cells)
        grid = grid.keep([i for i, cell in enumerate(cells) if side.get(cell) is not None])
        if not grid.lines:
            raise InputError("every label is missing")
        if reading.skip_missing:
            grid = without_gaps(grid, chosen, summary)
        table = _table(grid, chosen, reading, summary)
    summary.label = grid.headings[target]
    summary.positive = [cell for cell in side if side[cell]]
    summary.negative = [cell for cell in side if side[cell] is False]
    return table, Sample(table.points, np.array([side[cell] for cell in grid.columns[target]], dtype=bool))


def _read_grid(path: Path, reading: Reading, summary: Summary, terms: dict[str, str] | None = None) -> Grid:
    """If `terms` is given, each algebraic cell becomes a spelling of 0 that is its key there."""
    sheet = read_sheet(path, reading, summary, partial(split_numbers, decimal_comma=reading.decimal_comma))
    for _, cells in sheet.rows if terms is not None else ():
        for j, cell in enumerate(cells):
            if terms is not None and _ALGEBRAIC.match(cell) and _ONLY_CONSTANTS.fullmatch(cell):
                cells[j] = f"-00/0{len(terms) + 1}"
                terms[cells[j]] = cell
    return arrange(sheet, reading, summary)


def _warn_of_labels(grid: Grid, chosen: list[int], summary: Summary) -> None:
    """One column of 0s and 1s, at either end of several of other numbers, is likely to hold labels."""
    binary = [j for j in chosen if looks_like_labels(grid.columns[j])]
    if len(chosen) > 2 and binary in ([chosen[0]], [chosen[-1]]):
        summary.warnings.append(
            f"the column {excerpt(grid.headings[binary[0]])} looks like labels, and is read as a coordinate; "
            "--columns can leave it out"
        )


def _table(grid: Grid, chosen: list[int], reading: Reading, summary: Summary) -> Table:
    everything = grid.headings
    headings = tuple(everything[j] for j in chosen)
    names, points = variable_names(headings), exact_points(grid, chosen, reading.decimal_comma, summary)
    summary.rows, summary.columns = len(points), headings
    renamed = [
        f"{x} is {excerpt(heading)}" for x, heading in zip(names, headings, strict=True) if x != heading
    ]
    if renamed:
        summary.notes.append(f"in formulas {', '.join(renamed[:4])}{', ...' if renamed[4:] else ''}")
    return Table(names, headings, points, tuple(grid.lines), summary)
