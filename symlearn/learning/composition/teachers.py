"""Choose counterexamples on a grid: by scanning it, by cutting it into pieces, or by asking Z3.

* first: the lexicographically first.
* random: uniformly. Z3 is asked only if sampling finds none, and then descends by random halves.
* adversarial: an uninformative one. Against one inequality that is a point nearest its boundary. Against a
  table it is a positive point, which fills a cell and postpones the restart, far from the target's boundary.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import Protocol

import numpy as np

from symlearn.concepts.points import Points, as_points
from symlearn.kernel.errors import InputError
from symlearn.learning.composition.grid import Domain, Grid, Point
from symlearn.learning.composition.hypotheses import Composition
from symlearn.learning.composition.pieces import Piece, segments, trapezoids
from symlearn.learning.composition.regions import (
    Function,
    Inequality,
    Region,
    atoms,
    is_polynomial,
    labels_on,
    value_range,
)
from symlearn.learning.parameters import choice
from symlearn.solvers.integers import Integers

STRATEGIES = ("random", "first", "adversarial")
ENGINES = ("auto", "scan", "z3")


class Teacher(Protocol):
    def __call__(self, hypothesis: Function, /) -> Point | None: ...

    def accepts(self, hypothesis: Function) -> bool: ...

    @property
    def relies_on(self) -> tuple[str, ...]:
        """What its last "yes" rests on."""


def teacher(
    target: Function,
    grid: Domain,
    strategy: str,
    rng: Random,
    engine: str = "auto",
    deadline: float = math.inf,
) -> Teacher:
    """
    >>> from symlearn.learning.composition.regions import read_region
    >>> target, grid = read_region("7*x + y > 10^9", "xy"), Grid(("x", "y"), 10**9)
    >>> teacher(target, grid, "first", Random(0))(read_region("x >= 0", "xy"))
    (0, 0)
    """
    strategy, engine = choice(strategy, "the oracle", STRATEGIES), choice(engine, "the engine", ENGINES)
    if engine == "scan" or (engine == "auto" and grid.scannable):
        return Scanner(target, grid, strategy, rng)
    if not isinstance(grid, Grid):
        raise InputError("listed points are always scanned; the engine z3 is for grids")
    from symlearn.learning.composition.teachers_z3 import Solver

    solver = Solver(target, grid, strategy, rng, deadline)
    if engine == "auto" and isinstance(target, Region) and _cuts(target, grid) is not None:
        return Counter(target, grid, strategy, rng, solver)
    return solver


def boundary(function: Function, names: Sequence[str]) -> list[Inequality] | None:
    """The inequalities that a function combines, if it is a polynomial formula.

    >>> boundary(lambda point: True, ["x"]) is None
    True
    """
    if isinstance(function, Inequality):
        return [function] if function.slope else []
    if isinstance(function, Composition):
        inner = [boundary(concept, names) for concept in function.concepts]
        return None if None in inner else [part for parts in inner for part in parts or ()]
    if isinstance(function, Region) and is_polynomial(function.formula, names):
        return atoms(function.formula, names)
    return None


def _cuts(function: Function, grid: Grid) -> list[Inequality] | None:
    """Its inequalities, if the grid can be cut along them."""
    parts = boundary(function, grid.vars) if len(grid.vars) <= 2 else None
    curved = any(len(part.terms[0][0]) > 1 for part in parts or ())
    return None if curved and len(grid.vars) == 2 else parts


def _depth(parts: Sequence[Inequality], points: Points) -> Integers:
    distances = [abs(part.values(points)) // part.slope for part in parts]
    return np.min(distances, axis=0) if distances else np.zeros(len(points), np.int64)


class Scanner:
    """
    >>> Scanner(lambda point: point[0] >= 6, Grid(("x",), 9), "first", Random(0))(lambda point: False)
    (6,)
    """

    relies_on: tuple[str, ...] = ()

    def __init__(self, target: Function, grid: Domain, strategy: str, rng: Random) -> None:
        self._target, self._grid, self._strategy, self._rng = target, grid, strategy, rng
        self._truth = labels_on(target, grid)

    def accepts(self, hypothesis: Function) -> bool:
        return bool((labels_on(hypothesis, self._grid) == self._truth).all())

    @cached_property
    def _depth(self) -> Integers:
        return _depth(boundary(self._target, self._grid.vars) or [], self._grid.points)

    def __call__(self, hypothesis: Function, /) -> Point | None:
        wrong = np.flatnonzero(labels_on(hypothesis, self._grid) != self._truth)
        if not len(wrong):
            return None
        if self._strategy == "random":
            return self._grid[int(wrong[self._rng.randrange(len(wrong))])]
        if self._strategy == "first":
            return self._grid[int(wrong[0])]
        if isinstance(hypothesis, Inequality):
            return self._grid[int(wrong[abs(hypothesis.values(self._grid.points.take(wrong))).argmin()])]
        if self._truth[wrong].any():
            wrong = wrong[self._truth[wrong]]
        return self._grid[int(wrong[self._depth[wrong].argmax()])]


class Counter:
    """For polynomials on a line, and straight lines in the plane. Other hypotheses go to `otherwise`."""

    def __init__(self, target: Region, grid: Grid, strategy: str, rng: Random, otherwise: Teacher) -> None:
        self._target, self._grid, self._strategy, self._rng = target, grid, strategy, rng
        self._cuts, self._otherwise = _cuts(target, grid) or [], otherwise
        self.relies_on: tuple[str, ...] = ()

    def _wrong(self, hypothesis: Function, *also: Inequality) -> list[Piece] | None:
        """The errors that satisfy the further inequalities."""
        if not isinstance(hypothesis, Region) or (cuts := _cuts(hypothesis, self._grid)) is None:
            self.relies_on = self._otherwise.relies_on
            return None
        self.relies_on = ()
        cut = segments if len(self._grid.vars) == 1 else trapezoids
        pieces: list[Piece] = list(cut([*self._cuts, *cuts, *also], self._grid))
        points = as_points([piece.some() for piece in pieces], len(self._grid.vars))
        wrong = hypothesis.labels(points) != self._target.labels(points)
        return [pieces[k] for k in np.flatnonzero(np.all([wrong, *(h.labels(points) for h in also)], axis=0))]

    def accepts(self, hypothesis: Function) -> bool:
        pieces = self._wrong(hypothesis)
        return self._otherwise.accepts(hypothesis) if pieces is None else not pieces

    def __call__(self, hypothesis: Function, /) -> Point | None:
        if (pieces := self._wrong(hypothesis)) is None:
            return self._otherwise(hypothesis)
        if not pieces:
            return None
        if self._strategy == "first":
            return min(piece[0] for piece in pieces if piece.start == pieces[0].start)
        if self._strategy == "random":
            ticket = self._rng.randrange(sum(piece.count for piece in pieces))
            for piece in pieces:
                if ticket < piece.count:
                    return piece[ticket]
                ticket -= piece.count
        if isinstance(hypothesis, Inequality):
            return self._nearest(hypothesis, pieces)[0].some()
        middles = [piece[piece.count // 2] for piece in pieces]
        points = as_points(middles, len(self._grid.vars))
        merits = zip(self._target.labels(points).tolist(), _depth(self._cuts, points).tolist(), strict=True)
        return max(zip(merits, middles, strict=True))[1]

    def _nearest(self, hypothesis: Inequality, pieces: list[Piece]) -> list[Piece]:
        """The errors within twice the least distance from the hypothesis's boundary."""
        size = max(map(abs, value_range(hypothesis.terms, self._grid)))
        low, high = 0, size.bit_length()
        while low < high:
            bits = (low + high + 1) // 2
            sides = (dict(side.terms) for side in (hypothesis, ~hypothesis))
            strip = [Inequality.of(hypothesis.vars, {**p, (): p.get((), 0) + (size >> bits)}) for p in sides]
            if nearer := self._wrong(hypothesis, *strip):
                low, pieces = bits, nearer
            else:
                high = bits - 1
        return pieces
