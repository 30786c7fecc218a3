"""Look for a concept with few errors by simulated annealing, if each comparison has one parameter.

Boxes, their unions and trees are such classes. A move puts one threshold at a point, or just past it, and
switches on the choices that guard it. Every count of errors is exact.
"""

import math
import operator
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cache, reduce
from random import Random
from typing import NamedTuple

import numpy as np

from symlearn.concepts.concept import Concept
from symlearn.concepts.consistency.cases import OutOfCases, Relaxed, Search
from symlearn.concepts.consistency.pieces import Piece, Shape
from symlearn.concepts.consistency.truth import Truth
from symlearn.concepts.finite import random_member
from symlearn.kernel.checks.geometry.facts import Choice, Fact, Inequality
from symlearn.kernel.numbers.polynomials import Monomial
from symlearn.solvers.float_guess import to_floats
from symlearn.solvers.integers import Indices

_HOTTEST = 0.02  # of the points: so many more errors are accepted about one time in three
_COLDEST = 0.2  # errors
_START_CASES = 200
_AIMED = 0.5  # the share of the moves that go to a point that is wrong


class _Move(NamedTuple):
    piece: Piece
    guards: list[Inequality]  # beside it in a conjunction, and without variables


def suits(shape: Shape) -> bool:
    """
    >>> from symlearn.concepts.consistency.pieces import shape
    >>> from symlearn.kernel.language.families import built_in
    >>> [suits(shape(built_in(name, ["x", "y"]))) for name in ("trees:2", "polygons:2")]
    [True, False]
    """
    return any(shape.unknowns) and all(sum(map(len, unknowns)) <= 1 for unknowns in shape.unknowns)


def _moves(shape: Shape, facts: list[Fact]) -> Iterator[_Move]:
    own = [x for x in facts if isinstance(x, Inequality) and shape.piece_of[x].unknowns]
    guards = [x for x in own if all(shape.names.issuperset(m) for m in x.side)]
    if thresholds := [x for x in own if x not in guards]:
        yield from (_Move(shape.piece_of[x], guards) for x in thresholds)
    else:
        yield from (_Move(shape.piece_of[x], []) for x in guards)
    for choice in (x for x in facts if isinstance(x, Choice)):
        for part in choice.parts:
            yield from _moves(shape, part)


class Annealer:
    """`errors` is the fewest so far, and `concept()` makes them.

    >>> from symlearn.concepts.consistency.combined import searcher
    >>> from symlearn.concepts.points import as_points
    >>> from symlearn.kernel.language.families import built_in
    >>> cases = searcher(built_in("intervals", ["x"]), as_points([1, 2, 3, 4, 5], 1))
    >>> Annealer(cases, 0b10011, math.inf).cool(100, math.inf)
    1
    """

    def __init__(self, cases: Search, positive: int, deadline: float) -> None:
        self.pieces, self.shape, self.positive = cases.pieces, cases.shape, positive
        self.everything, self.random = (1 << self.pieces.condition) - 1, Random(0)
        self.moves = [move for label in (True, None) for move in _moves(self.shape, self.shape.facts[label])]
        self.truth, self.crossings = Truth(self.shape), cache(self._crossings)
        # An empty box stays empty under any one move, so the start holds all the positive points if it can.
        start: Mapping[Monomial, Fraction] = {}
        with suppress(OutOfCases):
            if isinstance(found := cases.solve(positive, 0, deadline, _START_CASES), Relaxed):
                start = found.values
        self.values = [start.get(min(own, default=()), Fraction(0)) for own in self.shape.unknowns]
        for block, value in enumerate(self.values):
            self._set(block, value)
        self.errors, self.best = self._cost()[0], list(self.values)

    def concept(self) -> Concept:
        family, blocks = self.shape.family, zip(self.shape.unknowns, self.best, strict=True)
        found = {name: value for unknowns, value in blocks for (name,) in unknowns}
        return Concept(family, dict.fromkeys(family.parameters, Fraction(0)) | found)

    def cool(self, steps: int, deadline: float) -> int:
        """One run from hot to cold. Return `errors`, which is above the number of points if `where` fails."""
        hottest, (cost, wrong) = _COLDEST + _HOTTEST * self.pieces.condition, self._cost()
        for step in range(steps):
            if not self.errors or time.monotonic() > deadline:
                break
            undo = []
            for block, value in self._proposal(wrong).items():
                if value != self.values[block]:
                    truths = [self.truth.of_piece[piece] for piece in self.shape.blocks[block]]
                    undo.append((block, self.values[block], truths))
                    self._set(block, value)
            temperature, new = hottest * (_COLDEST / hottest) ** (step / steps), self._cost()
            if new[0] <= cost or self.random.random() < math.exp((cost - new[0]) / temperature):
                cost, wrong = new
                if cost < self.errors:
                    self.errors, self.best = cost, list(self.values)
            else:
                for saved in undo:
                    self._put(*saved)
        return self.errors

    def _set(self, block: int, value: Fraction) -> None:
        self._put(block, value, self.pieces.truths(block, (value.denominator, value.numerator)))

    def _put(self, block: int, value: Fraction, truths: list[int]) -> None:
        self.values[block] = value
        for piece, points in zip(self.shape.blocks[block], truths, strict=True):
            self.truth.put(piece, points)

    def _cost(self) -> tuple[int, int]:
        """The errors, with more than all points for each failed condition; and the points that are wrong."""
        inside = reduce(operator.and_, map(self.truth.of, self.shape.facts[True]), -1)
        wrong, count = (inside ^ self.positive) & self.everything, self.pieces.condition
        failed = sum(not self.truth.of(fact) >> count & 1 for fact in self.shape.facts[None])
        return wrong.bit_count() + failed * (count + 1), wrong

    def _proposal(self, wrong: int) -> dict[int, Fraction]:
        piece, guards = self.random.choice(self.moves)
        aimed = wrong and self.random.random() < _AIMED
        point = random_member(wrong, self.random) if aimed else self.random.randint(0, self.pieces.condition)
        wanted = [
            *((self.shape.piece_of[x], not x.strict) for x in guards),
            (piece, self.random.random() < 0.5),
        ]
        return {self.shape.block_of[x]: self._value(x, point, holds) for x, holds in wanted}

    def _value(self, piece: Piece, point: int, holds: bool) -> Fraction:
        """The parameter at which the piece just holds at the point, or else at the next point past it."""
        rows = self.pieces.rows(piece)
        constant, slope = rows[point].tolist()
        if not slope:
            return self.values[self.shape.block_of[piece]]
        if holds:
            return Fraction(-constant, slope)
        ranks, points = self.crossings(piece)
        direction = -1 if slope > 0 else 1
        if not 0 <= (rank := ranks[point] + direction) < len(points):
            return Fraction(-constant, slope) + direction
        constant, slope = rows[points[rank]].tolist()
        return Fraction(-constant, slope or 1)

    def _crossings(self, piece: Piece) -> tuple[Indices, Indices]:
        """By the parameter at which the piece changes there: each point's rank, and a point of each rank."""
        rows = to_floats(self.pieces.rows(piece))
        with np.errstate(all="ignore"):
            _, points, ranks = np.unique(-rows[:, 0] / rows[:, 1], return_index=True, return_inverse=True)
        return ranks, points
