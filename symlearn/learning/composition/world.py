"""The target and the distribution, which oracles and adversaries know and the learner does not."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any

import numpy as np

from symlearn.concepts.classes import ConceptClass, family_of
from symlearn.concepts.points import as_point, as_points
from symlearn.learning.composition.cells import Arrangement, Cell
from symlearn.learning.composition.grid import Example, Grid, Point, tidy
from symlearn.learning.composition.regions import Region, read_target
from symlearn.learning.composition.voting import Cutter, InCell
from symlearn.learning.distributions import Distribution
from symlearn.learning.oracles import Statistics
from symlearn.solvers.integers import Integers

ADVERSARIES = ("greedy", "flip")
ANSWERS = ("worst", "exact", "high", "low")

Query = Callable[[Point, bool], bool]


class World:
    """`domain` is a Distribution, or the side of a grid on which the distribution is uniform.

    >>> from symlearn.concepts.catalogue import thresholds
    >>> World(thresholds(), 10, "x >= 3").error(thresholds().concept(t=5))
    Fraction(1, 5)
    """

    def __init__(self, concepts: ConceptClass, domain: int | Distribution[Any], target: object) -> None:
        family_of(concepts)  # refuses what is no class
        if isinstance(domain, Distribution):
            listed = [tidy(as_point(x, concepts.dimension)) for x, _ in domain]
            self.distribution = Distribution(listed, [weight for _, weight in domain])
            self.points = as_points(listed, concepts.dimension)
            self.domain = {tidy(as_point(x, concepts.dimension)) for x in domain.points}
        else:
            grid = Grid(concepts.vars, domain)
            self.points, self.distribution = grid.points, Distribution(grid)
            self.domain = set(self.distribution.points)
        self.function = read_target(target, concepts.vars)
        if isinstance(self.function, Region):
            self.truth = self.function.labels(self.points)
        else:
            self.truth = np.array([bool(self.function(x)) for x in self.distribution.points])
        self.positions = {x: k for k, x in enumerate(self.distribution.points)}
        self.counts = np.array(self.distribution.counts, dtype=object)
        self.masses = lru_cache(maxsize=1)(self._masses)

    def label(self, point: Point) -> bool:
        return bool(self.truth[self.positions[point]])

    def error(self, hypothesis: Region) -> Fraction:
        return self.share(self.counts[hypothesis.labels(self.points) != self.truth].sum())

    def share(self, count: int) -> Fraction:
        return Fraction(int(count), self.distribution.total)

    def _masses(self, arrangement: Arrangement) -> tuple[dict[Cell, int], Integers]:
        """Each cell's number, and a row with its negative and its positive count."""
        numbers, index = arrangement.split(self.points)
        totals = np.zeros((len(numbers), 2), dtype=object)
        np.add.at(totals, (index, self.truth.astype(np.intp)), self.counts)
        return numbers, totals


class Greedy:
    """Waste its share of the first r examples on repeats; then foresee the cells, and outvote those that
    add the most error for each example spent.

    >>> from symlearn.concepts.catalogue import thresholds
    >>> adversary = Greedy(World(thresholds(), 4, "x >= 1"), Cutter(thresholds()), r=1)
    >>> adversary([((0,), False), ((2,), True)], 1)
    [((1,), False)]
    """

    def __init__(self, world: World, cut: Cutter, r: int) -> None:
        self._world, self._cut, self._r = world, cut, r
        self._read = 0

    def _foresee(self, first: Sequence[Example]) -> None:
        world = self._world
        arrangement = self._cut([point for point, _ in first])
        totals = world.masses(arrangement)[1]
        self._index = arrangement.split(world.points)[1]
        self._best = totals[:, 1] > totals[:, 0]
        self._gain = (abs(totals[:, 1] - totals[:, 0]) / world.distribution.total).astype(float)
        self._lead = np.zeros(len(totals), np.int64)  # positive votes less negative ones
        self._members = np.unique(self._index, return_index=True)[1]
        self._read = self._r

    def __call__(self, seen: Sequence[Example], count: int, /) -> list[Example]:
        points = self._world.distribution.points
        if len(seen) < self._r:
            return [(seen[0][0] if seen else points[0], False)] * count
        if not self._read:
            self._foresee(seen[: self._r])
        for point, label in seen[self._read :]:
            self._lead[self._index[self._world.positions[point]]] += 1 if label else -1
        self._read = len(seen)
        cost = np.where(self._best, self._lead, 1 - self._lead)
        worth = np.where(cost > 0, self._gain / np.maximum(cost, 1), -1)
        forged: list[Example] = []
        while left := count - len(forged):
            affordable = np.where(cost <= left, worth, -1)
            cell = int(affordable.argmax() if affordable.max() > 0 else worth.argmax())
            spent = int(cost[cell]) if affordable[cell] > 0 else left
            forged += [(points[self._members[cell]], not self._best[cell])] * spent
            worth[cell] = -1
        return forged


def flipper(world: World, rng: Random) -> Callable[[Sequence[Example], int], list[Example]]:
    """Draw a point as the oracle would, and give it the wrong label.

    >>> from symlearn.concepts.catalogue import thresholds
    >>> flipper(World(thresholds(), 1, "x >= 0"), Random(0))([], 1)
    [((0,), False)]
    """

    def forge(seen: Sequence[Example], count: int) -> list[Example]:
        return [(x := world.distribution.draw(rng), not world.label(x)) for _ in range(count)]

    return forge


class CellStatistics(Statistics[Point]):
    """Weighs all the cells in one pass. `worst` moves each answer by the whole tolerance, in the direction
    that brings the cell's share of positive mass nearer to the wrong side of 1/2."""

    def __init__(self, world: World, answers: str | Callable[[Query, Fraction, Fraction], Fraction]) -> None:
        super().__init__(world.label, world.distribution, answers if callable(answers) else self._shifted)
        self._world, self._answers = world, answers

    def _counts(self, query: InCell) -> tuple[int, int]:
        numbers, totals = self._world.masses(query.arrangement)
        return tuple(totals[numbers[query.cell]]) if query.cell in numbers else (0, 0)

    def _expectation(self, query: Query) -> Fraction:
        if not isinstance(query, InCell):
            return super()._expectation(query)
        return self._world.share(sum(self._counts(query)[query.positive :]))

    def _shifted(self, query: Query, truth: Fraction, tolerance: Fraction) -> Fraction:
        if self._answers != "worst" or not isinstance(query, InCell):
            return truth + tolerance * {"exact": 0, "low": -1}.get(str(self._answers), 1)
        negative, positive = self._counts(query)
        return truth + (-tolerance if (positive > negative) == query.positive else tolerance)
