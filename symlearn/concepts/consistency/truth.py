"""The points at which each fact of a shape holds, kept up to date as single pieces change."""

import operator
from collections import defaultdict
from functools import reduce

from symlearn.concepts.consistency.pieces import Piece, Shape
from symlearn.kernel.checks.geometry.facts import Choice, Fact, Inequality

_Place = tuple[Choice, int]  # one part of a choice


class Truth:
    """A set of points is an integer, which is negative if it holds all but a few.

    >>> from symlearn.concepts.consistency.pieces import shape
    >>> from symlearn.kernel.language.families import built_in
    >>> truth = Truth(interval := shape(built_in("intervals", ["x"])))
    >>> for piece, points in zip(interval.pieces, (0b110, 0b011)):
    ...     truth.put(piece, points)
    >>> bin(truth.of(*interval.facts[False]) & 0b111)
    '0b101'
    """

    def __init__(self, shape: Shape) -> None:
        self.of_piece: dict[Piece, int] = {}
        self._piece = shape.piece_of
        self._around: dict[Piece, list[_Place]] = defaultdict(list)
        self._parts: dict[Choice, list[int]] = {}
        self._changed: dict[Choice, set[int]] = defaultdict(set)
        self._whole: dict[Choice, int] = {}
        for facts in shape.facts.values():
            self._index(facts, [])

    def _index(self, facts: list[Fact], around: list[_Place]) -> None:
        for fact in facts:
            if isinstance(fact, Inequality):
                self._around[self._piece[fact]] += around
            else:
                self._parts[fact] = [-1] * len(fact.parts)
                self._changed[fact].update(range(len(fact.parts)))
                for k, part in enumerate(fact.parts):
                    self._index(part, [*around, (fact, k)])

    def put(self, piece: Piece, points: int) -> None:
        if self.of_piece.get(piece) != points:
            self.of_piece[piece] = points
            for choice, k in self._around[piece]:
                self._changed[choice].add(k)

    def of(self, fact: Fact) -> int:
        if isinstance(fact, Inequality):
            points = self.of_piece[self._piece[fact]]
            return ~points if fact.strict else points
        if fact in self._changed:
            parts = self._parts[fact]
            for k in self._changed.pop(fact):
                parts[k] = reduce(operator.and_, map(self.of, fact.parts[k]), -1)
            self._whole[fact] = reduce(operator.or_, parts, 0)
        return self._whole[fact]
