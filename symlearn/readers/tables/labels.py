"""Find the column of labels, and the side of each label."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from symlearn.kernel.errors import InputError, excerpt, located, suggestion
from symlearn.kernel.numbers.rationals import parse_rational
from symlearn.readers.tables.cells import LABEL_HEADINGS, MISSING, TRUTH, is_numeric, unquoted
from symlearn.readers.tables.columns import find_column, is_aside
from symlearn.readers.tables.layout import Grid
from symlearn.readers.tables.options import Reading
from symlearn.readers.tables.summary import Summary

_Label = Fraction | str
_TRUE = {Fraction(1), "positive", "pos", "+", *(word for word, value in TRUTH.items() if value)}
_FALSE = {Fraction(0), Fraction(-1), "negative", "neg", "-", *(w for w, value in TRUTH.items() if not value)}


def _label(cell: str) -> _Label:
    """1, +1 and 1.0 are one label, and so are TRUE and true."""
    cell = unquoted(cell)
    with suppress(InputError):
        if is_numeric(cell):
            return parse_rational(cell.replace("−", "-").replace(",", "."))
    return " ".join(cell.casefold().split())


def label_column(grid: Grid, reading: Reading, summary: Summary) -> int:
    """The one that is named; else the last, unless it cannot be meant and just one other plainly is."""
    headings = grid.headings
    if reading.label is not None:
        return find_column(reading.label, headings)

    def usable(column: int) -> bool:
        with suppress(InputError):
            return bool(sides(grid, column, reading))
        return False

    candidates = [j for j, heading in enumerate(headings) if not is_aside(heading)] or [0]
    first, last = candidates[0], candidates[-1]
    named = [j for j, heading in enumerate(headings) if heading.lower() in LABEL_HEADINGS]
    if last in named:
        return last
    if usable(last):
        if rivals := list(filter(usable, named)):
            both = " or ".join(excerpt(headings[j]) for j in (rivals[0], last))
            raise InputError(f"the labels could be in the column {both}; say which with --label")
        if (
            first != last
            and headings[last].lower() != "y"
            and usable(first)
            and grid.columns[first] != grid.columns[last]
        ):
            summary.warnings.append(
                f"the labels are taken from the last column, {excerpt(headings[last])}, but the first, "
                f"{excerpt(headings[first])}, could hold them too; say which with --label"
            )
        return last
    if headings[first].lower() == "y":
        named.append(first)
    if not all(map(is_numeric, (*reading.positive, *reading.negative))):
        named += [j for j, column in enumerate(grid.columns) if not is_numeric(column[0])]
    found = list(filter(usable, sorted(set(named))))
    return found[0] if len(found) == 1 else last


def looks_like_labels(column: list[str]) -> bool:
    cells = set(column)
    return 2 <= len(cells) <= 6 and set(map(_label, cells)) <= _TRUE | _FALSE


def sides(grid: Grid, column: int, reading: Reading) -> dict[str, bool | None]:
    """The side of each label that is kept, in the order of the file; None for a gap that may be skipped.

    If only one side's labels are named, all others are on the other side. If both are, others are absent.
    """
    cells = grid.columns[column]
    labels = {cell: _label(cell) for cell in dict.fromkeys(cells)}
    present, listed = set(labels.values()), excerpt(", ".join(list(labels)[:20]), 100)
    with located(f"column {excerpt(grid.headings[column])}"):
        ones, zeros = _named(reading.positive, labels, listed), _named(reading.negative, labels, listed)
        if both := [cell for cell, label in labels.items() if label in ones & zeros]:
            raise InputError(f"the label {excerpt(both[0])} is named as both positive and negative")
        named = bool(ones or zeros)
        if not named:
            ones, zeros = present & _TRUE, present & _FALSE
        gaps = _gaps(present) - ones - zeros
        advice = f"name the labels with --positive, or another column with --label; this one has {listed}"
        for cell, label in labels.items():
            if label in gaps and not reading.skip_missing and not (reading.positive and reading.negative):
                problem = "the label is missing; --skip-missing leaves such rows out"
            elif not named and not (label in ones or label in zeros or label in gaps):
                problem = f"{excerpt(cell)} is not 1/0, +1/-1 or true/false; {advice}"
            else:
                continue
            raise InputError(f"line {grid.lines[cells.index(cell)]}: {problem}")
        if not named and {Fraction(0), Fraction(-1)} <= zeros:
            raise InputError(f"both 0 and -1 occur; {advice}")
    if named:
        ones, zeros = ones or present - zeros - gaps, zeros or present - ones - gaps
    kept = ones | zeros | gaps
    return {cell: None if x in gaps else x in ones for cell, x in labels.items() if x in kept}


def _named(names: Sequence[str], labels: dict[str, _Label], listed: str) -> set[_Label]:
    for name in names:
        if _label(name) not in labels.values():
            hint = suggestion(name, list(labels)[:1000]) or f"; the labels are {listed}"
            raise InputError(f"no row has the label {excerpt(name)}{hint}")
    return set(map(_label, names))


def _gaps(present: set[_Label]) -> set[_Label]:
    """Among other names of classes, `none` is one too; and so is `-` beside `+`."""
    gaps = present & MISSING
    if any(isinstance(label, str) and label not in TRUTH for label in present - gaps):
        gaps.discard("none")
    if "+" in present:
        gaps.discard("-")
    return gaps
