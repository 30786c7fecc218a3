"""Pose equivalence queries over the integers to Z3, whose "yes" is taken on its word."""

import math
import time
from collections.abc import Callable
from fractions import Fraction
from random import Random
from typing import cast

import numpy as np

from symlearn.concepts.points import as_points
from symlearn.kernel.errors import InputError, Undecided
from symlearn.kernel.language.terms import And, Formula, Not, Or, Term, Var, compare, conjunction
from symlearn.learning.composition.grid import Grid, Point
from symlearn.learning.composition.regions import (
    Function,
    Inequality,
    Region,
    as_term,
    atoms,
    is_polynomial,
    value_range,
)
from symlearn.solvers import z3_bridge

_SAMPLES = 256


def symbolic(function: Function, grid: Grid, role: str) -> Region:
    """
    >>> symbolic(abs, Grid(("x",), 9), "the target")
    Traceback (most recent call last):
    symlearn.kernel.errors.InputError: unless the grid is scanned, the target must be a polynomial formula
    """
    if not isinstance(function, Region) or not is_polynomial(function.formula, grid.vars):
        raise InputError(f"unless the grid is scanned, {role} must be a polynomial formula")
    return function


class Solver:
    """
    >>> from symlearn.learning.composition.regions import read_region
    >>> teacher = Solver(read_region("7*x > 10^9", "x"), Grid(("x",), 10**9), "first", Random(0))
    >>> teacher(read_region("x >= 5*10^8", "x"))
    (142857143,)
    """

    relies_on: tuple[str, ...] = ("z3",)

    def __init__(
        self, target: Function, grid: Grid, strategy: str, rng: Random, deadline: float = math.inf
    ) -> None:
        self._grid, self._strategy, self._rng, self._deadline = grid, strategy, rng, deadline
        self._target = symbolic(target, grid, "the target")

    def _search(self, hypothesis: Region) -> "_Search":
        return _Search(hypothesis.formula, self._target.formula, self._grid, self._deadline)

    def accepts(self, hypothesis: Function) -> bool:
        return self._search(symbolic(hypothesis, self._grid, "a hypothesis")).found is None

    def __call__(self, hypothesis: Function, /) -> Point | None:
        grid, region = self._grid, symbolic(hypothesis, self._grid, "a hypothesis")
        if self._strategy == "random":
            drawn = [grid.draw(self._rng) for _ in range(_SAMPLES)]
            points = as_points(drawn, len(grid.vars))
            for k in np.flatnonzero(region.labels(points) != self._target.labels(points)):
                return drawn[k]
        search = self._search(region)
        if search.found is None:
            return None
        if self._strategy != "adversarial":
            for axis in range(len(grid.vars)):
                search.fix(axis, self._rng if self._strategy == "random" else None)
        elif isinstance(region, Inequality):
            size = max(map(abs, value_range(region.terms, grid)))
            search.scale(lambda bits: _within(as_term(region.terms), size >> bits), size.bit_length())
        else:
            search.prefer(self._target.formula)
            parts = atoms(self._target.formula, grid.vars)
            search.scale(
                lambda bits: And(tuple(Not(_within(as_term(p.terms), p.slope << bits >> 1)) for p in parts)),
                grid.side.bit_length(),
            )
        return search.found


def _within(term: Term, size: int) -> Formula:
    return And((compare(-size, "<=", term), compare(term, "<=", size)))


class _Search:
    """The counterexamples to one hypothesis, narrowed step by step. `found` is always one of those left."""

    def __init__(self, h: Formula, f: Formula, grid: Grid, deadline: float) -> None:
        self._grid, self._deadline = grid, deadline
        self._solver = z3_bridge.Solver(self._grid.vars)
        self.found: Point | None = None
        inside = [compare(0, "<=", Var(x)) for x in self._grid.vars]
        inside += [compare(Var(x), "<=", self._grid.side - 1) for x in self._grid.vars]
        self.prefer(conjunction([*inside, Or((And((h, Not(f))), And((f, Not(h)))))]))

    def prefer(self, condition: Formula) -> bool:
        """Keep only the counterexamples that meet the condition, if there are any."""
        self._solver.push()
        self._solver.add(condition)
        answer = self._solver.check(self._deadline - time.monotonic())
        if isinstance(answer, z3_bridge.Unknown):
            raise Undecided(f"Z3 did not answer an equivalence query: {answer.reason}")
        if isinstance(answer, z3_bridge.Unsatisfiable):
            self._solver.pop()
            return False
        self.found = tuple(int(cast(Fraction, answer.model[x])) for x in self._grid.vars)
        return True

    def fix(self, axis: int, rng: Random | None) -> None:
        """Narrow a coordinate to one value: the least, or one reached by random halves."""
        x, low, high = Var(self._grid.vars[axis]), 0, self._grid.side - 1
        while self.found and low < (high := high if rng else self.found[axis]):
            middle = (low + high) // 2
            upper = bool(rng and rng.randrange(2))
            if self.prefer(compare(x, ">" if upper else "<=", middle)) == upper:
                low = middle + 1
            else:
                high = middle
        self._solver.add(compare(x, "==", low))

    def scale(self, condition: Callable[[int], Formula], most: int) -> None:
        """Meet the condition, which tightens as its argument grows, for the largest argument possible."""
        low = 0
        while low < most:
            middle = (low + most + 1) // 2
            low, most = (middle, most) if self.prefer(condition(middle)) else (low, middle - 1)
