"""Find conflicts among some of the points, and keep the best concept that turns up on the way.

A set of points is an integer with a bit for each.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from symlearn.concepts.concept import Concept
from symlearn.concepts.consistency import combined
from symlearn.concepts.consistency.annealing import Annealer, suits
from symlearn.concepts.consistency.answers import Impossible, Realized, Sample
from symlearn.concepts.consistency.cases import Relaxed
from symlearn.concepts.consistency.engines import decide
from symlearn.concepts.consistency.pieces import bits
from symlearn.concepts.consistency.proofs import step_json
from symlearn.concepts.deadlines import check_time
from symlearn.concepts.finite import bitset, members, unpack
from symlearn.kernel.errors import InputError, Undecided
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.families import Family

_FIRST_SUBSET = 30  # points
_MOVES_EACH = 3  # of the first run of annealing, for each point and each threshold
_PATIENCE = 4  # runs that find nothing better


@dataclass(frozen=True, eq=False)
class Conflict:
    """No concept contains the positive points and avoids the negative ones."""

    positive: list[int]
    negative: list[int]
    refutation: Json | str

    @cached_property
    def points(self) -> int:
        return bitset(self.positive) | bitset(self.negative)


class Finder(ABC):
    """`concept` makes `errors` errors, which is the fewest so far."""

    def __init__(self, family: Family, sample: Sample, engine: str) -> None:
        self.family, self.sample, self.engine = family, sample, engine
        self.everything, self.positive = (1 << len(sample)) - 1, bits(sample.labels)
        self.concept: Concept | None = None
        self.errors, self.wrong = len(sample) + 1, self.everything

    @abstractmethod
    def conflict(
        self, points: int, flipped: int, fixed: int, deadline: float, thorough: bool
    ) -> Conflict | None:
        """A conflict among the points, of which those `flipped` take the wrong label.

        It should have few points that are not `fixed`. If `thorough`, None means that a concept fits them
        all, and `errors` has been brought down to its number.
        """

    def improve(self, deadline: float) -> None:
        """Look for good concepts on ever larger random subsets, so that time can end at any point."""
        order, size = np.random.default_rng(0).permutation(len(self.sample)).tolist(), _FIRST_SUBSET
        while size < len(order):
            self._greedy(bitset(order[:size]), deadline)
            size *= 3
        self._greedy(self.everything, deadline)

    def _greedy(self, kept: int, deadline: float) -> None:
        """Leave out points until the rest fit, and then take back all that can be."""
        left_out: list[int] = []
        while conflict := self.conflict(kept, 0, 0, deadline, thorough=True):
            left_out += members(conflict.points)
            kept &= ~conflict.points
        for point in left_out:
            if self.conflict(kept | 1 << point, 0, self.everything, deadline, thorough=True) is None:
                kept |= 1 << point

    def offer(self, concept: Concept) -> None:
        wrong = concept.labels(self.sample.points) != self.sample.labels
        if (errors := int(wrong.sum())) < self.errors:
            self.concept, self.errors, self.wrong = concept, errors, bits(wrong)

    def decided(self, points: int, flipped: int, deadline: float) -> Conflict | None:
        """By a whole consistency query."""
        chosen, turned = unpack([points, flipped], len(self.sample))
        places = np.flatnonzero(chosen)
        part = Sample(self.sample.points.take(places), (self.sample.labels ^ turned)[places])
        answer = decide(self.family, self.engine, part, (), deadline)[0]
        if isinstance(answer, Realized):
            self.offer(answer.concept)
            return None
        if not isinstance(answer, Impossible):
            raise Undecided(answer.reason)
        positive, negative = (
            places[part.labels][list(answer.positive)],
            places[~part.labels][list(answer.negative)],
        )
        return Conflict(positive.tolist(), negative.tolist(), answer.certificate["refutation"])

    def begin(self, deadline: float) -> None:
        """Get a first concept."""
        if self.decided(0, 0, deadline):
            raise InputError("the class has no concept: no parameters meet its condition")


class ByQueries(Finder):
    """For any class."""

    def conflict(
        self, points: int, flipped: int, fixed: int, deadline: float, thorough: bool
    ) -> Conflict | None:
        return self.decided(points, flipped, deadline)


class ByCases(Finder):
    """For a Boolean combination of linear pieces. All queries share one search."""

    def __init__(self, family: Family, sample: Sample, engine: str) -> None:
        super().__init__(family, sample, engine)
        self.cases = combined.searcher(family, sample.points)

    def improve(self, deadline: float) -> None:
        """Anneal for ever longer, while that pays."""
        if not suits(self.cases.shape):
            super().improve(deadline)
            return
        annealer, idle = Annealer(self.cases, self.positive, deadline), 0
        steps = _MOVES_EACH * (len(annealer.moves) + len(self.sample))
        while self.errors and idle < _PATIENCE:
            check_time(deadline)
            idle += 1
            if annealer.cool(steps, deadline) < self.errors:
                self.offer(annealer.concept())
                idle = 0
            steps += steps // 2

    def conflict(
        self, points: int, flipped: int, fixed: int, deadline: float, thorough: bool
    ) -> Conflict | None:
        positive, cases = points & (self.positive ^ flipped), self.cases
        negative, before = points & ~positive, cases.cases
        found = cases.solve(positive, negative, deadline)
        if isinstance(found, Relaxed):
            if ((cases.inside() ^ self.positive) & self.everything).bit_count() < self.errors:
                self.offer(combined.as_concept(cases, found, deadline))
            return None
        found = combined.minimal(
            cases, found, (positive, negative), points & ~fixed, cases.cases - before, deadline
        )
        inside, outside = (sorted(members(side & found.points)) for side in (positive, negative))
        return Conflict(inside, outside, step_json(found.step, cases.pieces, inside, outside))
