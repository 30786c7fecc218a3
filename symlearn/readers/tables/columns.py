"""Name columns, find those that a user names, and tell coordinates from identifiers, labels and remarks."""

import re
from collections.abc import Sequence
from contextlib import suppress

from symlearn.kernel.errors import InputError, excerpt, suggestion
from symlearn.kernel.language.parser import CONSTANTS
from symlearn.kernel.language.terms import fresh
from symlearn.kernel.language.tokens import KEYWORDS
from symlearn.readers.tables.cells import (
    LABEL_HEADINGS,
    TRUTH_WORDS,
    is_counting,
    is_fault,
    is_missing,
    is_numeric,
)
from symlearn.readers.tables.layout import Grid
from symlearn.readers.tables.summary import NOT_CHOSEN, Summary

_IDENTIFIER = re.compile(
    r"(?i:(.*[\s_.-])?id|id[\s_.-]?(number|no\.?)|unnamed: 0(\.\d)?|row[\s_.]?names?|"
    r"__index_level_\d+__)|.*[a-z]I[Dd]"
)
_COUNTER = re.compile(
    r"(?i)#|idx|index|(s|sl|sr)?[\s.]*n[or]\.?|num|number|"
    r"(row|line|case|obs|observation|sample|subject|patient|record|instance|item|serial)[\s_.]*(id|"
    r"no\.?|number)?"
)
_REMARKS = re.compile(r"(?i)(remark|note|comment|description|name)s?")
_COORDINATE = re.compile(r"[a-ht-z]\d*")
_DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}([ T].*)?")
_MEASURED = re.compile(r"[-+−(<>~≈$€£¥\s]*\.?\d[\d\s.,'’_]*[^\d]{0,12}")  # a number with a unit or a sign
_TERM = re.compile(r"[-+−(\d*/ ]*(√|(sqrt|cos|sin|tan)\()")


def _identifier(heading: str) -> str:
    name = "_".join("".join(c if f"x{c}".isidentifier() and c != "ⁿ" else " " for c in heading).split())
    return f"{name}_" if name in (*CONSTANTS, "π", *KEYWORDS) else name if name.isidentifier() else f"x{name}"


def variable_names(headings: Sequence[str]) -> tuple[str, ...]:
    """A variable for each column. A heading that is a valid name keeps it, the first time.

    >>> variable_names(["petal width (cm)", "e", "e_", "2nd", "ε", "ε"])
    ('petal_width_cm', 'e_1', 'e_', 'x2nd', 'ε', 'ε1')
    """
    names: dict[str, None] = {}
    taken = {heading for heading in headings if _identifier(heading) == heading}
    for heading in headings:
        name = _identifier(heading)
        if name in names or (name != heading and name in taken):
            name = fresh(name, taken)
        names[name] = None
        taken.add(name)
    return tuple(names)


def find_column(name: str, headings: list[str]) -> int:
    """By its heading, by its variable, by either in any case, or by its position from 1."""
    for key in (str, _identifier, lambda x: _identifier(x.casefold())):
        found = [j for j, heading in enumerate(headings) if key(heading) == key(name)]
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(
                f"several columns are named {excerpt(name)}; give a position such as {found[0] + 1}"
            )
    if re.fullmatch("[1-9][0-9]{0,5}", name) and int(name) <= len(headings):
        return int(name) - 1
    hint = suggestion(name, headings) or f"; the columns are {excerpt(', '.join(headings), 200)}"
    raise InputError(f"no column is named {excerpt(name)}{hint}")


def find_columns(names: Sequence[str], headings: list[str]) -> list[int]:
    """Each name is a column, or a range with both ends included. A range without an end runs to the last.

    >>> find_columns(["d", "1-2", "c-c"], list("abcd")), find_columns(["3-"], list("abcd"))
    ([3, 0, 1, 2], [2, 3])
    """
    chosen = [j for name in names for j in _range(name, headings)]
    if len(set(chosen)) < len(chosen):
        twice = next(j for j in chosen if chosen.count(j) > 1)
        raise InputError(f"--columns names the column {excerpt(headings[twice])} twice")
    return chosen


def _range(name: str, headings: list[str]) -> range:
    if name not in headings and (ends := re.fullmatch(r"([^-–:]+?)\s*(?:[-–:]|\.\.)\s*([^-–:]*)", name)):
        with suppress(InputError):
            first = find_column(ends[1], headings)
            last = find_column(ends[2], headings) if ends[2] else len(headings) - 1
            if first <= last:
                return range(first, last + 1)
    return range(j := find_column(name, headings), j + 1)


def is_truth_column(column: list[str]) -> bool:
    """Mostly yes/no or true/false. Single letters count only if there is nothing else: f may be female."""
    if any(map(is_numeric, column)):
        return False
    present = [cell.lower() for cell in column if not is_missing(cell)]
    letters = set(present) <= {"y", "n"} or set(present) <= {"t", "f"}
    return bool(present) and (letters or 2 * sum(cell in TRUTH_WORDS for cell in present) > len(present))


def is_aside(heading: str) -> bool:
    """Whether the heading is that of identifiers or remarks."""
    return bool(_IDENTIFIER.fullmatch(heading) or _REMARKS.fullmatch(heading))


def _why_no_coordinate(heading: str, column: list[str]) -> str | None:
    if _IDENTIFIER.fullmatch(heading):
        return "identifiers"
    if _COUNTER.fullmatch(heading) and all(map(str.isdecimal, column)) and len(set(column)) == len(column):
        return "row numbers"
    if all(map(is_missing, column)):
        return "empty"
    if _REMARKS.fullmatch(heading) and not all(is_numeric(x) or is_missing(x) for x in column):
        return "text"
    # One number is enough to make the other cells faults, which must be reported and not dropped.
    numbers = (
        is_numeric(x) or is_fault(x) or _MEASURED.fullmatch(x) or _TERM.match(x)
        for x in column
        if not _DATE.fullmatch(x)
    )
    return None if any(numbers) or is_truth_column(column) else "text"


def choose_coordinates(grid: Grid, names: Sequence[str], label: int | None, summary: Summary) -> list[int]:
    """The columns that are named, or else all that can be coordinates."""
    headings = grid.headings
    others = [j for j in range(len(headings)) if j != label]
    reasons: dict[int, str | None]
    if names:
        chosen = find_columns(names, headings)
        reasons = dict.fromkeys(sorted(set(others) - set(chosen)), NOT_CHOSEN)
    else:
        reasons = {j: _why_no_coordinate(headings[j], grid.columns[j]) for j in others}
        if label is None:
            reasons |= {j: "labels" for j in others if headings[j].lower() in LABEL_HEADINGS}
        # If nothing else is left, they must be what was meant.
        chosen = (
            [j for j in others if not reasons[j]] or [j for j in others if reasons[j] != "text"] or others
        )
        reasons = {j: why for j, why in reasons.items() if why and j not in chosen}
        _warn_of_doubts(grid, chosen, reasons, summary)
    if not chosen or label in chosen:
        raise InputError("the table needs a column of labels and, besides it, columns of coordinates")
    if grid.index:
        summary.skipped_columns.append(("the first", "names of rows"))
    summary.skipped_columns += [(headings[j], why) for j, why in reasons.items() if why]
    return chosen


def _warn_of_doubts(grid: Grid, chosen: list[int], reasons: dict[int, str | None], summary: Summary) -> None:
    headings = grid.headings
    categories = [
        headings[j]
        for j, why in reasons.items()
        if why == "text"
        and not is_aside(headings[j])
        and 2 <= len(set(grid.columns[j])) <= len(grid.lines) / 2
    ]
    if categories:
        listed = excerpt(", ".join(categories), 100)
        summary.warnings.append(f"the categories in {listed} are not numbers, and are left out")
    if len(chosen) < 2 or len(grid.lines) < 3:
        return
    first, second = (grid.columns[j] for j in chosen[:2])
    heading = headings[chosen[0]]
    if grid.header and _COORDINATE.fullmatch(heading):
        return
    if is_counting(first):
        doubt = "numbers the rows"
    elif _are_long_keys(first) and not _are_long_keys(second):
        doubt = "may hold identifiers"
    else:
        return
    summary.warnings.append(
        f"the column {excerpt(heading)} {doubt}, and is read as a coordinate; --columns can leave it out"
    )


def _are_long_keys(column: list[str]) -> bool:
    return all(x.isdecimal() and len(x) >= 4 for x in column) and len(set(column)) > 0.9 * len(column)
