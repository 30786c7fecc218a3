"""Occam's learner, Figure 3, and Figure 3 by statistical queries. They see only their oracles."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from symlearn.concepts.classes import ConceptClass
from symlearn.concepts.points import as_points
from symlearn.concepts.queries.splittings import splittings
from symlearn.kernel.errors import InputError
from symlearn.learning.composition.bounds import best_vc, occam_size
from symlearn.learning.composition.cells import Arrangement, Cell
from symlearn.learning.composition.consistency import MAX_SPLITTINGS, Asked, Consistency, from_solver
from symlearn.learning.composition.grid import Example, Point, tidy
from symlearn.learning.composition.hypotheses import Composition
from symlearn.learning.composition.regions import Region, plain
from symlearn.learning.composition.results import Estimate
from symlearn.learning.distributions import proportion
from symlearn.learning.oracles import ExampleOracle, OutsideClass, SampleOracle, StatisticalOracle
from symlearn.learning.parameters import MAX_EXAMPLES, Number, time_left, timed, whole_number

T = TypeVar("T")
MAX_R = 10_000


def occam(
    concepts: ConceptClass,
    oracle: ExampleOracle[Any],
    epsilon: Number,
    delta: Number,
    *,
    vc: int | None = None,
    deadline: float = math.inf,
) -> Region:
    """Lemma 7: any concept that fits so many examples. `vc` spares the search for the dimension.

    >>> from symlearn.concepts.catalogue import thresholds
    >>> occam(thresholds(), lambda: ((3,), True), "1/2", "1/2")(3)
    True
    """
    count = occam_size(best_vc(concepts, deadline)[0] if vc is None else vc, epsilon, delta)
    if count > MAX_EXAMPLES:
        raise InputError(f"Lemma 7 asks for more than the limit of {MAX_EXAMPLES:,} examples")
    examples = list(dict.fromkeys(_drawn(oracle, count, deadline)))
    if (found := from_solver(concepts, timeout=time_left(deadline))(examples)) is None:
        raise OutsideClass(
            "the target is outside the class, or the oracle lies: no concept fits the examples"
        )
    return found


def _drawn(oracle: Callable[[], T], count: int, deadline: float) -> Iterable[T]:
    draw = timed(oracle, deadline)
    return (draw() for _ in range(count))


def sample_sizes(r: int, s: int) -> tuple[int, int]:
    """
    >>> sample_sizes(16, 30_000)
    (16, 30000)
    """
    return whole_number(r, "r", 1, MAX_R), whole_number(s, "s", 1, MAX_EXAMPLES)


class Cutter:
    """Step 2: a hypothesis for each splitting of the points. Their order and repeats make no difference.

    With a consistency routine for (C, H) this is Figure 1, and the hypotheses are the routine's. Without one,
    H is C. The last answer is kept, since an adversary that foresees the cells asks for the same.

    >>> from symlearn.concepts.catalogue import thresholds
    >>> len(Cutter(thresholds())([(5,), (1,), (5,)]).concepts)
    3
    """

    def __init__(
        self, concepts: ConceptClass, consistency: Consistency | None = None, deadline: float = math.inf
    ) -> None:
        if consistency is not None and not callable(consistency):
            raise InputError("the consistency routine must be a function of a list of labelled points")
        self.concepts, self._routine, self._deadline = concepts, consistency, deadline
        self._cached = lru_cache(maxsize=1)(self._hypotheses)

    def __call__(self, points: Iterable[object]) -> Arrangement:
        distinct = sorted(set(map(tidy, as_points(points, self.concepts.dimension))))
        return Arrangement(self.concepts.vars, self._cached(tuple(distinct)))

    def _hypotheses(self, points: tuple[Point, ...]) -> list[Region]:
        if self._routine:
            splitter = Asked(self._routine)
            for point in points:
                splitter.add(point, self._deadline)
            return splitter.hypotheses
        found = splittings(self.concepts, points, timeout=time_left(self._deadline))
        if len(found) > MAX_SPLITTINGS:
            raise InputError(f"the r points have {len(found):,} splittings; the limit is {MAX_SPLITTINGS:,}")
        return [plain(each.concept, self.concepts.vars) for each in found if time_left(self._deadline)]


def majorities(arrangement: Arrangement, examples: Sequence[Example]) -> Composition:
    """Step 4. A cell with a tied vote, or with no example, is 0.

    >>> majorities(Arrangement(["x"], []), [((1,), True), ((2,), False)])(1)
    False
    """
    points = as_points([point for point, _ in examples], len(arrangement.vars))
    numbers, index = arrangement.split(points)
    labels = np.array([label for _, label in examples], dtype=bool)
    ones, total = (np.bincount(votes, minlength=len(numbers)) for votes in (index[labels], index))
    return Composition(arrangement, (cell for cell, k in numbers.items() if 2 * ones[k] > total[k]))


def figure3(
    concepts: ConceptClass,
    oracle: SampleOracle[Any],
    r: int,
    s: int,
    *,
    consistency: Consistency | None = None,
    deadline: float = math.inf,
) -> Composition:
    """Split r examples in every way that the class can, and let s more vote in each cell.

    `consistency` is a routine for (C, H): given labelled points, a hypothesis of H that fits them, or None.

    >>> from symlearn.concepts.catalogue import thresholds
    >>> oracle = lambda count: [((x,), 2 <= x <= 4) for x in range(count)]
    >>> figure3(thresholds(), oracle, 8, 8).labels(range(8)).astype(int).tolist()
    [0, 0, 1, 1, 1, 0, 0, 0]
    """
    return split_and_vote(Cutter(concepts, consistency, deadline), oracle, *sample_sizes(r, s))


def split_and_vote(cut: Cutter, oracle: SampleOracle[Any], r: int, s: int) -> Composition:
    return majorities(cut([point for point, _ in oracle(r)]), oracle(s))


@dataclass(frozen=True)
class InCell:
    """The statistical query "the point is in this cell", or with `positive`, "... and its label is 1"."""

    arrangement: Arrangement
    cell: Cell
    positive: bool

    def __call__(self, point: Point, label: bool) -> bool:
        return (label or not self.positive) and self.arrangement.cell(point) == self.cell


def figure3_statistical(
    concepts: ConceptClass,
    unlabelled: Callable[[], object],
    oracle: StatisticalOracle[Any],
    r: int,
    s: int,
    beta: Number,
    *,
    tolerance: Number | None = None,
    consistency: Consistency | None = None,
    deadline: float = math.inf,
) -> tuple[Composition, Fraction, list[Estimate]]:
    """Split r unlabelled points, find cells with s more, and ask for the mass and the positive mass of each.

    A wrong decision costs at most three tolerances, so the default tolerance keeps their sum within beta.
    Return the hypothesis, the tolerance and the answers.

    >>> from symlearn.concepts.catalogue import thresholds
    >>> oracle = lambda query, tolerance: Fraction(query((3,), True))
    >>> figure3_statistical(thresholds(), lambda: (3,), oracle, 1, 1, "0.3")[1:]
    (Fraction(1, 10), [Estimate(point=(Fraction(3, 1),), mass=Fraction(1, 1), positive=Fraction(1, 1))])
    """
    (r, s), beta = sample_sizes(r, s), proportion(beta, "beta", one=True)
    arrangement = Cutter(concepts, consistency, deadline)(_drawn(unlabelled, r, deadline))
    points = as_points(_drawn(unlabelled, s, deadline), concepts.dimension)
    numbers, index = arrangement.split(points)
    tau = beta / (3 * len(numbers)) if tolerance is None else proportion(tolerance, "the tolerance", one=True)
    ones, answers = [], []
    for cell, first in zip(numbers, np.unique(index, return_index=True)[1].tolist(), strict=True):
        time_left(deadline)
        mass = oracle(InCell(arrangement, cell, False), tau)
        positive = oracle(InCell(arrangement, cell, True), tau) if mass > tau else None
        answers.append(Estimate(points[first], mass, positive))
        if positive is not None and 2 * positive >= mass:
            ones.append(cell)
    return Composition(arrangement, ones), tau, answers
