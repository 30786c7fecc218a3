"""Search by cases for parameters that fit labelled points, or for a refutation that the kernel can check.

Each monomial in the parameters counts as an unknown of its own. The search holds a solution of the linear
inequalities assumed so far, and splits a disjunction only where that solution fails it. A case whose
refutation does not cite it refutes the other cases too, and so does one that is their mirror image.
"""

from __future__ import annotations

import math
import operator
import time
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import count
from random import Random
from typing import NamedTuple

import numpy as np

from symlearn.concepts.consistency.pieces import Piece, Pieces
from symlearn.concepts.consistency.proofs import Like, Refutation, Split, Step, Summand
from symlearn.concepts.consistency.truth import Truth
from symlearn.concepts.finite import members, random_member, unpack
from symlearn.kernel.checks.geometry.facts import Choice, Fact, Inequality
from symlearn.kernel.checks.geometry.refutations import MAX_FACTORS
from symlearn.kernel.errors import Undecided
from symlearn.kernel.numbers.polynomials import Monomial
from symlearn.solvers.incremental import Interval, Polyhedron, Rows
from symlearn.solvers.integers import Indices

_FIRST_RESTART = 100  # cases
_MOST_REMEMBERED = 512
_MOST_ACTIVE = 200  # points that are looked at first
_MOST_WHOLE = 4  # parts that are tried on all the points


class _Origin(NamedTuple):
    factors: tuple[Inequality, ...]  # none for a square, which needs no fact
    points: Indices | list[int]  # of each row
    level: int


class Relaxed(NamedTuple):
    """Values of the unknowns that fit, and the set of points at which each piece then holds."""

    values: dict[Monomial, Fraction]
    truth: dict[Piece, int]


class OutOfCases(Undecided):
    """The search has used up the cases that it was allowed."""


_System = Interval[_Origin] | Polyhedron[_Origin]
_Searching = Generator["_Searching", Refutation | None, Refutation | None]


class Search:
    """Answers queries on subsets of the points, and learns from each which points tend to conflict.

    >>> from symlearn.concepts.consistency.pieces import shape
    >>> from symlearn.concepts.points import as_points
    >>> from symlearn.kernel.language.families import built_in
    >>> search = Search(Pieces(shape(built_in("intervals", ["x"])), as_points([1, 2, 3, 4], 1)))
    >>> bin(search.solve(positive=0b0101, negative=0b1010, deadline=float("inf")).points)
    '0b111'
    """

    def __init__(self, pieces: Pieces) -> None:
        self.pieces, self.shape, self.cases = pieces, pieces.shape, 0
        self.activity, self.random = Counter[int](), Random(0)
        self.systems: list[_System] = [
            Polyhedron(len(unknowns)) if len(unknowns) > 1 else Interval() for unknowns in self.shape.unknowns
        ]
        self.trail: list[int] = []  # the block of each push
        self.truth = Truth(self.shape)
        self.truths = lru_cache(maxsize=_MOST_REMEMBERED)(
            pieces.truths
        )  # undoing a case returns to old weights
        self.solved_with: dict[int, Sequence[int]] = {}  # the weights that `truth` is for
        self.stale = set(range(len(self.systems)))
        self.deadline, self.limit, self.active = 0.0, 0, list[int]()
        self.choices: list[tuple[Choice, int]] = []  # those of all points with one label
        self.path: list[tuple[int, Choice, int]] = []  # a point, its choice, and the part assumed

    def solve(
        self, positive: int, negative: int, deadline: float, most_cases: float = math.inf
    ) -> Relaxed | Refutation:
        """Past the deadline raise Undecided, and past so many cases OutOfCases."""
        if (found := next(filter(None, self.runs(positive, negative, deadline, most_cases)), None)) is None:
            raise OutOfCases("there are too many cases")
        return found

    def runs(
        self, positive: int, negative: int, deadline: float, most_cases: float = math.inf
    ) -> Iterator[Relaxed | Refutation | None]:
        """None for each run that is given up for a longer one, and then the answer if the cases suffice."""
        self.deadline, last = deadline, self.cases + most_cases
        sets = {True: positive, False: negative, None: 1 << self.pieces.condition}
        given = [
            (fact, points) for label, points in sets.items() if points for fact in self.shape.facts[label]
        ]
        self.choices = sorted(
            ((x, s) for x, s in given if isinstance(x, Choice)), key=lambda x: len(x[0].parts)
        )
        self._undo(0)
        if (found := self._assume_signs() or self._assume_all(given)) is not None:
            yield found
            return
        root = len(self.trail)
        if self._one_part_suffices():
            yield self._solution()
            return
        widest = max((len(choice.parts) for choice, _ in self.choices), default=0)
        for restart in count():
            self._undo(root)
            self.limit = int(min(last, self.cases + widest + (_FIRST_RESTART << restart)))
            self.active, self.path = [point for point, _ in self.activity.most_common(_MOST_ACTIVE)], []
            answer = None
            with suppress(OutOfCases):
                answer = self._run() or self._solution()
            yield answer
            if answer or self.cases >= last:
                return

    def inside(self) -> int:
        """The points that the last solution contains."""
        return reduce(operator.and_, map(self.truth.of, self.shape.facts[True]), -1)

    def _solution(self) -> Relaxed:
        self._refresh()
        values = {
            m: Fraction(weight, system.weights[0])
            for unknowns, system in zip(self.shape.unknowns, self.systems, strict=True)
            for m, weight in zip(unknowns, system.weights[1:], strict=False)
        }
        return Relaxed(values, dict(self.truth.of_piece))

    def _one_part_suffices(self) -> bool:
        """One linear program for all the points is far quicker than one for each in turn."""
        if len(self.choices) != 1 or not self._violated():
            return False
        (choice, points), mark = self.choices[0], len(self.trail)
        for k, part in enumerate(choice.parts if len(choice.parts) <= _MOST_WHOLE**2 else ()):
            if k >= _MOST_WHOLE or (k and self.shape.swap(choice, 0, k)):
                continue
            if self._assume_all([(fact, points) for fact in part]) is None and not self._violated():
                return True
            self._undo(mark)
        return False

    def _run(self) -> Refutation | None:
        """The cases may lie deeper than Python lets calls go, so each is a generator."""
        stack, found = [self._split()], None
        while stack:
            try:
                stack.append(stack[-1].send(found))
                found = None
            except StopIteration as end:
                stack.pop()
                if (found := end.value) is None:
                    break
        return found

    def _split(self) -> _Searching:
        if (violated := self._violated()) is None:
            return None
        point, choice, source = violated
        level, mark = len(self.path) + 1, len(self.trail)
        found: dict[int, Refutation] = {}
        cases: dict[int, Step | Like] = {}
        for k in range(len(choice.parts)):
            if like := self._mirror(choice, k, found):
                cases[k] = like
                continue
            self._count_case()
            self.path.append((point, choice, k))
            refutation = self._assume(choice.parts[k], [point], level) or (yield self._split())
            assumed = refutation is not None and refutation.levels >> level & 1
            self.path.pop()
            self._undo(mark)
            if refutation is None or not assumed:
                return refutation
            found[k], cases[k] = refutation, refutation.step
        self.activity[point] += 1
        points, levels = 1 << point, 1 << source
        for refutation in found.values():
            points, levels = points | refutation.points, levels | refutation.levels
        return Refutation(
            Split(point, choice, [cases[k] for k in sorted(cases)]), points, levels & ~(1 << level)
        )

    def _count_case(self) -> None:
        self.cases += 1
        if time.monotonic() > self.deadline:
            raise Undecided("time ran out")
        if self.cases > self.limit:
            raise OutOfCases

    def _mirror(self, choice: Choice, part: int, found: dict[int, Refutation]) -> Like | None:
        """A refuted case that becomes this one by an exchange, which leaves the cases that it cites alone."""
        earlier = max((k for k in found if k < part), default=None)
        if earlier is None:
            return None
        exchanged = {*self.shape.mentioned(choice, earlier), *self.shape.mentioned(choice, part)}
        for level in members(found[earlier].levels):
            if 0 < level <= len(self.path) and not exchanged.isdisjoint(
                self.shape.mentioned(*self.path[level - 1][1:])
            ):
                return None
        swap = self.shape.swap(choice, earlier, part)
        return Like(earlier, swap) if swap else None

    def _violated(self) -> tuple[int, Choice, int] | None:
        """A point, a disjunction that it needs and the solution fails, and the level that brought that in."""
        self._refresh()
        for level, (point, choice, k) in reversed(list(enumerate(self.path, 1))):
            for fact in choice.parts[k]:
                if isinstance(fact, Choice) and not self.truth.of(fact) >> point & 1:
                    return point, fact, level
        for choice, points in self.choices:
            if wrong := points & ~self.truth.of(choice):
                return self._pick(wrong), choice, 0
        return None

    def _pick(self, points: int) -> int:
        for point in self.active:
            if points >> point & 1:
                return point
        return random_member(points, self.random)

    def _refresh(self) -> None:
        for block in self.stale:
            if (weights := self.systems[block].weights) != self.solved_with.get(block):
                self.solved_with[block] = weights
                for piece, points in zip(self.shape.blocks[block], self.truths(block, weights), strict=True):
                    self.truth.put(piece, points)
        self.stale.clear()

    def _assume_all(self, given: Sequence[tuple[Fact, int]]) -> Refutation | None:
        size = self.pieces.condition + 1
        listed = {points: np.flatnonzero(unpack([points], size)[0]) for points in {x for _, x in given}}
        return next(filter(None, (self._assume([fact], listed[points], 0) for fact, points in given)), None)

    def _assume(self, facts: Sequence[Fact], points: Indices | list[int], level: int) -> Refutation | None:
        for fact in facts:
            if isinstance(fact, Inequality):
                piece = self.shape.piece_of[fact]
                rows = self.pieces.rows(piece)[points]
                new = Rows(-rows if fact.strict else rows, fact.strict, _Origin((fact,), points, level))
                if refutation := self._push(self.shape.block_of[piece], new):
                    return refutation
        return None

    def _assume_signs(self) -> Refutation | None:
        return next(filter(None, (self._push(block, rows) for block, rows in self._signs())), None)

    def _signs(self) -> Iterator[tuple[int, Rows[_Origin]]]:
        """A square is not negative, and a product of positive parameters is positive."""
        conditions = (fact for fact in self.shape.facts[None] if isinstance(fact, Inequality) and fact.strict)
        positive = {
            m[0]: x for x in conditions for m, c in x.side.items() if len(x.side) == len(m) == 1 and c > 0
        }
        for block, unknowns in enumerate(self.shape.unknowns):
            for k, m in enumerate(unknowns, 1):
                strict = 1 < len(m) <= MAX_FACTORS and all(name in positive for name in m)
                if strict or m[::2] == m[1::2]:
                    origin = _Origin(
                        tuple(positive[name] for name in m) if strict else (), [self.pieces.condition], 0
                    )
                    yield block, Rows(np.eye(1, len(unknowns) + 1, k, dtype=np.int64), strict, origin)

    def _push(self, block: int, new: Rows[_Origin]) -> Refutation | None:
        self.trail.append(block)
        self.stale.add(block)
        if (conflict := self.systems[block].push(new, self.deadline)) is None:
            return None
        summands, points, levels = [], 0, 0
        for rows, position, multiplier in conflict:
            if rows.tag.factors:
                summands.append(
                    Summand(multiplier, point := int(rows.tag.points[position]), rows.tag.factors)
                )
                points, levels = points | 1 << point, levels | 1 << rows.tag.level
        return Refutation(tuple(summands), points, levels)

    def _undo(self, mark: int) -> None:
        while len(self.trail) > mark:
            self.stale.add(block := self.trail.pop())
            self.systems[block].pop()
