"""What the text of one cell is: a number, a truth value, a gap or a word."""

import re

MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "--", ".", "<na>"})
TRUTH_WORDS = {"true": 1, "yes": 1, "false": 0, "no": 0}
TRUTH = TRUTH_WORDS | {"t": 1, "y": 1, "f": 0, "n": 0}
LABEL_HEADINGS = frozenset({"label", "labels", "class", "target"})
_NUMERIC = re.compile(r"[-+−]?[.,]?\d[\d.,/]*([eE][-+−]?\d+)?")
_FAULT = re.compile(r"(?i)[-+−]?inf(inity)?|#[A-Z/0]+[!?]|#+|Err:\d+")  # what a failed computation leaves
_QUOTED = re.compile(r"b?'(.*)'")  # b'1' is how Python prints the labels of an ARFF file

Row = tuple[int, list[str]]  # the line on which it starts, and its cells


def is_numeric(cell: str) -> bool:
    """Whether the cell is meant as a number, well formed or not.

    >>> is_numeric("-1,5"), is_numeric("x1")
    (True, False)
    """
    return _NUMERIC.fullmatch(cell) is not None


def is_value(cell: str) -> bool:
    return is_numeric(cell) or cell.lower() in TRUTH


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def is_fault(cell: str) -> bool:
    return _FAULT.fullmatch(cell) is not None


def is_word(cell: str) -> bool:
    has_letter = re.search(r"[^\W\d]", cell) is not None
    return has_letter and not (is_numeric(cell) or is_missing(cell) or is_fault(cell))


def unquoted(cell: str) -> str:
    return found[1] if (found := _QUOTED.fullmatch(cell)) else cell


def is_counting(cells: list[str], firsts: tuple[int, ...] = (0, 1)) -> bool:
    """Whether the cells are consecutive integers that start at one of `firsts`."""
    return any(all(cell == str(k) for k, cell in enumerate(cells, first)) for first in firsts)


def filled_width(cells: list[str]) -> int:
    """The number of cells, without the empty ones at the end."""
    return next((j + 1 for j in reversed(range(len(cells))) if cells[j]), 0)
