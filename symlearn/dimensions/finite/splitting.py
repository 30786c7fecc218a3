"""What the searches for shattered sets and for mistake trees have in common."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from symlearn.concepts.deadlines import share
from symlearn.concepts.finite import FiniteClass
from symlearn.kernel.errors import Undecided

W = TypeVar("W")


def everything(concepts: FiniteClass) -> int:
    """
    >>> everything(FiniteClass(["01", "10"]))
    3
    """
    return (1 << len(concepts)) - 1


def distinct_columns(concepts: FiniteClass) -> dict[int, int]:
    """One point for each way to split the class in two, as column -> position. The most even come first.

    >>> distinct_columns(FiniteClass(["0011", "0100", "0101", "0100"]))
    {6: 1, 5: 3}
    """
    count, full, first = len(concepts), everything(concepts), dict[int, int]()
    for position, column in enumerate(concepts.columns):
        first.setdefault(full ^ column if column & 1 else column, position)
    first.pop(0, None)
    order = sorted(first.values(), key=lambda j: abs(2 * concepts.columns[j].bit_count() - count))
    return {concepts.columns[j]: j for j in order}


def climb(
    find: Callable[[int, float], W | None], lower: int, witness: W, upper: int, deadline: float
) -> tuple[int, W, int]:
    """Close the bounds, given that `find(size, deadline)` gives a witness or knows that there is none.

    Sizes far too large are quick to refute, so if time is short its last part goes to the upper bound.

    >>> climb(lambda size, _: "x" * size if size < 4 else None, 0, "", 9, float("inf"))
    (3, 'xxx', 3)
    """
    for upwards, until in ((True, share(deadline, 0.8)), (False, deadline)):
        with suppress(Undecided):
            while lower < upper:
                size = lower + 1 if upwards else upper
                if (found := find(size, until)) is None:
                    upper = size - 1
                else:
                    lower, witness = size, found
    return lower, witness, upper
