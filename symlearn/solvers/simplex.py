"""Solve homogeneous linear inequalities exactly, with evidence either way.

By Motzkin's theorem, either some w has a·w >= 0 for all rows a, and a·w > 0 for the strict ones, or some
y >= 0 that is positive on a strict row has y·rows = 0. One linear program with a row for each *column*
finds both: minimise the 1-norm of y·rows subject to y >= 0 and a total of 1 on the strict rows. Its dual
is the w of largest margin in a box. HiGHS guesses the optimum in floats. Where the guess fails its exact
check, the simplex method runs in integers, which no library that we depend on offers with multipliers.
"""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from flint import fmpq, fmpq_mat, fmpz, fmpz_mat, nmod_mat

from symlearn.kernel.errors import Outcome, Undecided
from symlearn.solvers.float_guess import guess, least_squares, stretching
from symlearn.solvers.integers import Integers, Mask, products, violated
from symlearn.solvers.rounding import primitive, simplest

_TOO_SMALL_FOR_FLOATS = 100  # entries
_LEAST_SQUARES_FROM = 24  # columns; with fewer, HiGHS is as quick
_LIFTING_FROM = 40  # rows
_SPARE_COLUMNS = 16
_STRETCH_FROM = 24  # columns; with fewer, the exact method is as quick
_STRETCH_UP_TO = 1_000_000  # entries
_STRETCHES = 8
_PRIME = 2**61 - 1


@dataclass(frozen=True)
class Solution(Outcome):
    weights: tuple[int, ...]
    support: tuple[int, ...]  # the rows that mattered: a good start for a similar problem


@dataclass(frozen=True)
class Farkas(Outcome):
    """Positive multipliers on a minimal set of rows, at least one of them strict, that sum to zero."""

    multipliers: dict[int, int]


def separate(
    rows: Integers, strict: Mask, *, start: Sequence[int] = (), deadline: float = math.inf, tidy: bool = True
) -> Solution | Farkas:
    """Decide the inequalities. With `tidy`, time is spent on making the weights small.

    The rows in `start` are tried first. Past `deadline`, by `time.monotonic`, Undecided is raised.

    >>> separate(np.array([[1, -3], [-1, 4]]), np.array([True, True])).weights
    (7, 2)
    >>> separate(np.array([[1, 0], [0, 2], [-3, -1]]), np.array([False, False, True]))
    Farkas(multipliers={0: 6, 1: 1, 2: 2})
    """
    if not len(rows):
        return Solution((0,) * rows.shape[1], ())
    if rows.shape[1] >= _LEAST_SQUARES_FROM and (guessed := least_squares(rows, deadline)):
        everywhere = np.ones(len(rows), bool)
        if guessed.weights and (small := simplest(guessed.weights, rows, everywhere, guessed.near, tidy)):
            return Solution(small, tuple(guessed.support))
        start = guessed.support
    # Room on every row is best, if it can be had: no point lies on the boundary, and the weights round well.
    found = _solve(rows, np.ones(len(rows), bool), list(start), deadline, tidy)
    if isinstance(found, Solution) or strict[list(found.multipliers)].any():
        return found
    if not strict.any():
        return Solution((0,) * rows.shape[1], ())
    return _solve(rows, strict, list(found.multipliers), deadline, tidy)


def _solve(rows: Integers, strict: Mask, start: list[int], deadline: float, tidy: bool) -> Solution | Farkas:
    if rows.shape[1] > len(rows) + _SPARE_COLUMNS and (columns := _independent_columns(rows)):
        # The program grows with the columns, and these span the others unless the prime is unlucky.
        found = _solve(rows[:, columns], strict, start, deadline, tidy)
        if isinstance(found, Solution):
            weight = dict(zip(columns, found.weights, strict=True))
            return Solution(tuple(weight.get(j, 0) for j in range(rows.shape[1])), found.support)
        if not products(rows[list(found.multipliers)].T, list(found.multipliers.values())).any():
            return found
    seen, back = rows, None  # the rows in the coordinates that floats get, and the way back for weights
    stretches = _STRETCHES if rows.shape[1] >= _STRETCH_FROM and rows.size <= _STRETCH_UP_TO else 0
    for attempt in range(1 + stretches) if rows.size > _TOO_SMALL_FOR_FLOATS else ():
        if attempt:
            # First all rows are spread out, and then those on which the last guess went wrong.
            if (matrix := stretching(seen, start if attempt > 2 else None)) is None:
                break
            seen, back = _times(seen, matrix), matrix if back is None else _times(back, matrix)
        if (guessed := guess(seen, strict, start, deadline, whiten=not attempt)) is None:
            continue
        start = guessed.support
        if guessed.weights is None:
            if conflict := circuit(rows, strict, start):
                return Farkas(conflict)
            continue
        weights = guessed.weights if back is None else tuple(products(back, guessed.weights).tolist())
        if small := simplest(weights, rows, strict, guessed.near, tidy):
            return Solution(small, tuple(start))
    return solve_exactly(rows, strict, start, deadline, tidy)


def _times(left: Integers, right: Integers) -> Integers:
    entries = (fmpz_mat(left.tolist()) * fmpz_mat(right.tolist())).entries()
    return np.array(list(map(int, entries)), dtype=object).reshape(len(left), -1)


def _independent_columns(rows: Integers) -> list[int]:
    """The earliest columns that span the others modulo a large prime."""
    echelon, rank = nmod_mat(rows.tolist(), _PRIME).rref()
    return [next(j for j, x in enumerate(row) if int(x)) for row in echelon.tolist()[:rank]]


def circuit(rows: Integers, strict: Mask, support: list[int]) -> dict[int, int] | None:
    """Farkas multipliers, if these rows have just one linear dependence and it is of that kind.

    >>> circuit(np.array([[2], [5], [-3]]), np.ones(3, bool), [0, 2])
    {0: 3, 2: 2}
    """
    if (y := _dependence(rows[support])) is None:
        return None
    found = {row: abs(x) for row, x in sorted(zip(support, y, strict=True)) if x}
    return found if (min(y) >= 0 or max(y) <= 0) and strict[list(found)].any() else None


def _dependence(rows: Integers) -> tuple[int, ...] | None:
    """The only combination of the rows that is zero, up to a factor."""
    if len(rows) > _LIFTING_FROM and len(columns := _independent_columns(rows[1:])) == len(rows) - 1:
        # FLINT solves a square system by p-adic lifting, far faster than it finds a null space.
        square = fmpq_mat(rows[1:, columns].T.tolist())
        top, bottom = square.solve(fmpq_mat(rows[:1, columns].T.tolist())).numer_denom()
        y = primitive([-int(bottom), *map(int, top.entries())])
        return None if products(rows.T, y).any() else y
    basis, nullity = fmpz_mat(rows.T.tolist()).nullspace()
    return primitive([int(basis[i, 0]) for i in range(len(rows))]) if nullity == 1 else None


def solve_exactly(
    rows: Integers, strict: Mask, start: Sequence[int] = (), deadline: float = math.inf, tidy: bool = True
) -> Solution | Farkas:
    """The same without floats, given a strict row. Rows enter the program only once they are violated.

    >>> solve_exactly(np.array([[1], [-2]]), np.array([True, False]))
    Farkas(multipliers={0: 2, 1: 1})
    """
    program = _Program(rows, strict)
    entering, batch = [i for i in start if i not in program.rows], 4 * rows.shape[1] + 16
    while True:
        program.extend(entering)
        weights = program.optimise(deadline)
        if weights is None:
            return Farkas(program.multipliers())
        wrong = violated(rows, strict, weights)
        if not len(wrong):
            small = simplest(weights, rows, strict, program.rows, tidy) if tidy else None
            return Solution(small or weights, tuple(program.multipliers()))
        # A random sample of violated rows, as in Clarkson's algorithm, leaves few violated afterwards.
        entering = (
            np.random.default_rng(len(wrong)).choice(wrong, min(batch, len(wrong)), replace=False).tolist()
        )


class _Program:
    """The revised simplex method in integers. The inverse of the basis is `inverse / determinant`.

    The first 2m columns are the unit vectors and their negatives. Each row a adds the column (-a, strict).
    The right-hand side is the last unit vector, so the basic solution is the last column of the inverse.
    """

    def __init__(self, rows: Integers, strict: Mask) -> None:
        self.all_rows, self.strict, self.m = rows, strict, rows.shape[1]
        m, first = self.m, int(strict.argmax())
        self.columns = [[sign if i == j else 0 for i in range(m + 1)] for sign in (1, -1) for j in range(m)]
        # Features of large size get small weights; a feature that is always zero gets none.
        sizes = [int(x).bit_length() for x in abs(rows).max(axis=0)]
        self.costs = [1 << (max(sizes) - size) if size else 0 for size in sizes] * 2
        self.rows: list[int] = []
        self.shifts: list[int] = []  # rows are scaled to one size, so that the margin is like an angle
        self.bits = max(sizes)
        self.extend([first])
        # These signs make every row of the inverse lexicographically positive, last entry first.
        row = [-x for x in self.columns[-1][:m]]
        self.basis = [j if x >= 0 else m + j for j, x in enumerate(row)] + [2 * m]
        self.determinant = fmpz(1)
        self.inverse = fmpz_mat(
            [[*self.columns[k][:m], abs(x)] for k, x in zip(self.basis, row, strict=False)] + [[0] * m + [1]]
        )

    def extend(self, indices: list[int]) -> None:
        self.rows += indices
        for row, strict in zip(self.all_rows[indices].tolist(), self.strict[indices].tolist(), strict=True):
            self.shifts.append(shift := self.bits - max(map(abs, row)).bit_length())
            self.columns.append([*(-x << shift for x in row), int(strict)])
            self.costs.append(0)

    def optimise(self, deadline: float) -> tuple[int, ...] | None:
        """Weights that satisfy the rows entered so far, or None if there are none."""
        columns, costs = fmpz_mat(self.columns), fmpz_mat([self.costs]).transpose()
        while True:
            if time.monotonic() > deadline:
                raise Undecided("time ran out")
            prices = fmpz_mat([[self.costs[k] for k in self.basis]]) * self.inverse
            *weights, margin = prices.entries()
            if margin == 0:
                return None
            reduced = (costs * self.determinant - columns * prices.transpose()).entries()
            entering = min(range(len(reduced)), key=reduced.__getitem__)
            if reduced[entering] >= 0:
                return primitive([int(w) for w in weights])
            self._pivot(entering)

    def _pivot(self, entering: int) -> None:
        inverse, size = self.inverse, self.m + 1
        direction = (inverse * fmpz_mat(size, 1, self.columns[entering])).entries()
        # The lexicographic ratio test never repeats a basis, however degenerate the rows.
        tied = [i for i in range(size) if direction[i] > 0]
        for j in (size - 1, *range(size - 1)):
            if len(tied) > 1:
                ratios = [fmpq(inverse[i, j], direction[i]) for i in tied]
                least = min(ratios)
                tied = [i for i, ratio in zip(tied, ratios, strict=True) if ratio == least]
        (leaving,) = tied
        pivot = direction[leaving]
        direction[leaving] -= self.determinant  # leaves the pivot's own row as it is
        row = fmpz_mat([[inverse[leaving, j] for j in range(size)]])
        self.inverse = (inverse * pivot - fmpz_mat(size, 1, direction) * row) / self.determinant
        self.determinant, self.basis[leaving] = pivot, entering

    def multipliers(self) -> dict[int, int]:
        basic = [(k - 2 * self.m, int(self.inverse[i, self.m])) for i, k in enumerate(self.basis)]
        found = sorted((self.rows[k], y << self.shifts[k]) for k, y in basic if k >= 0 and y)
        return dict(zip((row for row, _ in found), primitive([y for _, y in found]), strict=True))
