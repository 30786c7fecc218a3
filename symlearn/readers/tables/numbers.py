"""Read columns of cells as exact numbers."""

import re
from collections.abc import Iterator
from fractions import Fraction

from symlearn.concepts.points import Points, from_ratios
from symlearn.kernel.errors import InputError, excerpt, located
from symlearn.kernel.numbers.rationals import parse_rational
from symlearn.readers.tables.cells import TRUTH, is_missing, is_numeric
from symlearn.readers.tables.columns import is_truth_column
from symlearn.readers.tables.layout import Grid
from symlearn.readers.tables.summary import Summary

_PLAIN = {mark: re.compile(rf"([-+]?[0-9]{{1,30}})(?:\{mark}([0-9]{{0,30}}))?") for mark in ".,"}
_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}(,\d{3})+")
_THOUSANDS = {  # by the decimal mark
    ".": re.compile(r"[-+−]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?"),
    ",": re.compile(r"[-+−]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}
MISSING_VALUE = "the value is missing; fill it in, or leave such rows out with --skip-missing"


def without_gaps(grid: Grid, chosen: list[int], summary: Summary) -> Grid:
    """Only the rows that have a value in each chosen column."""
    gaps = {i for j in chosen for i, cell in enumerate(grid.columns[j]) if is_missing(cell)}
    if len(gaps) == len(grid.lines):
        raise InputError("every row has a missing value")
    summary.skipped_rows["missing_value"] += len(gaps)
    return grid.keep([i for i in range(len(grid.lines)) if i not in gaps])


def exact_points(grid: Grid, chosen: list[int], decimal_comma: bool | None, summary: Summary) -> Points:
    """A point for each row. Yes is 1, and no is 0."""
    columns = [grid.columns[j] for j in chosen]
    if decimal_comma is None:
        decimal_comma = _has_decimal_commas(grid.lines, columns)
    if decimal_comma:
        summary.notes.append("the comma is the decimal mark")
    if truths := [k for k, column in enumerate(columns) if is_truth_column(column)]:
        summary.notes.append("yes or true is 1, and no or false is 0")
    for k in truths:
        columns[k] = [str(TRUTH.get(cell.lower(), cell)) for cell in columns[k]]
    headings = grid.headings
    ratios = _ratios([headings[j] for j in chosen], grid.lines, columns, "," if decimal_comma else ".")
    return from_ratios(ratios, len(chosen))


def _has_decimal_commas(lines: list[int], columns: list[list[str]]) -> bool:
    """A comma in a number is a decimal mark, provided that it cannot be meant to separate thousands."""
    commas = [(i, x) for column in columns for i, x in enumerate(column) if "," in x and is_numeric(x)]
    if commas and (
        all(_GROUPED.fullmatch(cell) for _, cell in commas)
        or any("." in cell and is_numeric(cell) for column in columns for cell in column)
    ):
        row, cell = min(commas)
        raise InputError(
            f"line {lines[row]}: the comma in {excerpt(cell)} is ambiguous in this file; "
            "give --decimal-comma, or --decimal-point if it separates thousands"
        )
    return bool(commas)


def _ratios(
    headings: list[str], lines: list[int], columns: list[list[str]], mark: str
) -> Iterator[list[tuple[int, int]]]:
    plain = _PLAIN[mark].fullmatch
    for line, cells in zip(lines, zip(*columns, strict=True), strict=True):
        point: list[tuple[int, int]] = []
        for cell in cells:
            if found := plain(cell):  # most cells, and several times faster
                whole, decimals = found.groups("")
                point.append((int(whole + decimals), 10 ** len(decimals)))
                continue
            with located(f"line {line}, column {excerpt(headings[len(point)])}"):
                point.append(_number(cell, mark).as_integer_ratio())
        yield point


def _number(cell: str, mark: str) -> Fraction:
    if is_missing(cell):
        raise InputError(MISSING_VALUE)
    if not is_numeric(cell):
        raise InputError(
            f"{excerpt(cell)} is not a number; to leave a column out, list the others with --columns"
        )
    other = "," if mark == "." else "."
    if other in cell and not _THOUSANDS[mark].fullmatch(cell):
        raise InputError(f"{excerpt(cell)} is not a number with the decimal mark {mark!r}")
    return parse_rational(cell.replace("−", "-").replace(other, "").replace(mark, "."))
