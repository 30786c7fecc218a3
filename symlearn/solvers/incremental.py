"""Linear inequalities that come and go, as in a search by cases.

A row (c, a1, ..., ak) says that c + a·u >= 0, or > 0. A system always holds a solution of its rows.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from symlearn.solvers.float_guess import to_floats
from symlearn.solvers.integers import Integers, products, violated
from symlearn.solvers.simplex import Solution, separate

Tag = TypeVar("Tag")
_FEW = 100  # rows; for no more, a loop is quicker than NumPy


@dataclass(frozen=True, eq=False)
class Rows(Generic[Tag]):
    rows: Integers
    strict: bool
    tag: Tag


Conflict = list[tuple[Rows[Tag], int, int]]  # some rows, by their positions, each with a positive multiplier


class Polyhedron(Generic[Tag]):
    """`weights` is a positive multiple of (1, u). A conflict adds up to a false comparison of constants.

    >>> system = Polyhedron(unknowns=2)
    >>> system.push(Rows(np.array([[-1, 1, 1]]), False, "sum"), math.inf)
    >>> [(x.tag, y) for x, _, y in system.push(Rows(np.array([[0, -2, -2]]), False, "twice"), math.inf)]
    [('sum', 2), ('twice', 1)]
    """

    def __init__(self, unknowns: int) -> None:
        self.weights: Sequence[int] = (1, *[0] * unknowns)
        self._stack: list[Rows[Tag]] = []
        self._saved: list[tuple[Sequence[int], Sequence[int]]] = []
        self._start: Sequence[int] = ()

    def push(self, new: Rows[Tag], deadline: float) -> Conflict[Tag] | None:
        """Add the rows. They stay until `pop`, even if there is a conflict."""
        self._saved.append((self.weights, self._start))
        self._stack.append(new)
        return (
            self._restore(deadline) if len(violated(new.rows, np.array(new.strict), self.weights)) else None
        )

    def pop(self) -> None:
        self._stack.pop()
        self.weights, self._start = self._saved.pop()

    def _restore(self, deadline: float) -> Conflict[Tag] | None:
        rows = np.vstack([x.rows for x in self._stack])
        ends = np.cumsum(sizes := [len(x.rows) for x in self._stack])
        strict = np.repeat([x.strict for x in self._stack], sizes)
        if homogeneous := not rows[:, 0].any():
            rows = rows[:, 1:]
        else:  # the weight of the constant is positive
            rows, strict = (
                np.vstack([rows, np.eye(1, rows.shape[1], dtype=np.int64)]),
                np.append(strict, True),
            )
        if not rows.shape[1]:
            return [(self._stack[-1], 0, 1)]
        found = separate(rows, strict, start=[*self._start, ends[-1] - 1], deadline=deadline, tidy=False)
        if isinstance(found, Solution):
            self.weights, self._start = (1, *found.weights) if homogeneous else found.weights, found.support
            return None
        places = ((int(np.searchsorted(ends, i, side="right")), i, y) for i, y in found.multipliers.items())
        return [(self._stack[k], int(i - ends[k] + sizes[k]), y) for k, i, y in places if i < ends[-1]]


class _Bound(NamedTuple):
    """The unknown times `sign` is at least `value`, or above it. The greater tuple is the tighter bound."""

    value: Fraction
    strict: bool


class Interval(Generic[Tag]):
    """The same for one unknown, with no linear program. Its solution sits at a bound if it can.

    >>> system = Interval()
    >>> system.push(Rows(np.array([[-1, 2], [-3, 2]]), False, "at least"), math.inf)
    >>> system.weights
    (2, 3)
    """

    def __init__(self) -> None:
        self.weights: Sequence[int] = (1, 0)
        # For the unknown and for its negative, ever tighter bounds with their rows.
        self._bounds: dict[int, list[tuple[_Bound, Rows[Tag], int]]] = {1: [], -1: []}
        self._saved: list[tuple[Sequence[int], int, int]] = []

    def push(self, new: Rows[Tag], deadline: float) -> Conflict[Tag] | None:
        self._saved.append((self.weights, len(self._bounds[1]), len(self._bounds[-1])))
        for position in _tightest(new.rows):
            constant, slope = new.rows[position].tolist()
            if not slope:
                if constant < new.strict:
                    return [(new, position, 1)]
                continue
            sign, bound = 1 if slope > 0 else -1, _Bound(Fraction(-constant, abs(slope)), new.strict)
            # The oldest bound that clashes depends on the fewest cases.
            for other, rows, k in self._bounds[-sign]:
                if (bound.value + other.value, bound.strict or other.strict) > (Fraction(0), False):
                    return [(rows, k, abs(slope)), (new, position, abs(int(rows.rows[k, 1])))]
            if not self._bounds[sign] or bound > self._bounds[sign][-1][0]:
                self._bounds[sign].append((bound, new, position))
        value = self._solution()
        self.weights = value.denominator, value.numerator
        return None

    def pop(self) -> None:
        self.weights, above, below = self._saved.pop()
        del self._bounds[1][above:], self._bounds[-1][below:]

    def _solution(self) -> Fraction:
        ends = {sign: bounds[-1][0] for sign, bounds in self._bounds.items() if bounds}
        for sign, end in ends.items():
            if not end.strict:
                return sign * end.value
        if len(ends) == 2:
            return (ends[1].value - ends[-1].value) / 2
        return Fraction(sum(sign * (math.floor(end.value) + 1) for sign, end in ends.items()))


def _tightest_of_few(rows: list[list[int]]) -> list[int]:
    best: dict[int, int] = {}
    for k, (constant, slope) in enumerate(rows):
        other, other_slope = rows[best.setdefault(sign := (slope > 0) - (slope < 0), k)]
        if constant * (abs(other_slope) or 1) < other * (abs(slope) or 1):
            best[sign] = k
    return list(best.values())


def _tightest(rows: Integers) -> list[int]:
    """For each sign of the slope, a row that implies all the others."""
    if len(rows) <= _FEW:
        return _tightest_of_few(rows.tolist())
    found = []
    for group in map(np.flatnonzero, (rows[:, 1] > 0, rows[:, 1] < 0, rows[:, 1] == 0)):
        while len(group):
            floats = to_floats(rows[group])
            best = int(group[(floats[:, 0] / np.where(floats[:, 1], abs(floats[:, 1]), 1)).argmin()])
            constant, slope = rows[best].tolist()
            # Floats may have missed a tighter row: one that fails where this one is 0.
            root = [abs(slope), -constant if slope > 0 else constant]
            if not len(
                group := group[products(rows[group], root) < 0 if slope else rows[group, 0] < constant]
            ):
                found.append(best)
    return found
