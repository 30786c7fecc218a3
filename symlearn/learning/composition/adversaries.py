"""The queries that an adversary can force: Theorem 5, and a base learner's growth with the grid."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from random import Random

import numpy as np
from flint import fmpz_mat

from symlearn.concepts.classes import ConceptClass
from symlearn.concepts.deadlines import deadline_after
from symlearn.concepts.points import as_points
from symlearn.kernel.errors import InputError
from symlearn.learning.composition.base import Bisection, Learner
from symlearn.learning.composition.bounds import sauer
from symlearn.learning.composition.consistency import Replayed
from symlearn.learning.composition.cutting_plane import CuttingPlane
from symlearn.learning.composition.exact import TIMEOUT, base_learner
from symlearn.learning.composition.figure2 import figure2
from symlearn.learning.composition.grid import MAX_VARIABLES, Grid, Point
from symlearn.learning.composition.regions import Function, Inequality, Region, coordinates, value_at
from symlearn.learning.composition.results import Quantity, Run
from symlearn.learning.composition.teachers import teacher
from symlearn.learning.machines import run
from symlearn.learning.parameters import timed, whole_number

MAX_POINTS = 5000


class Theorem5:
    """An equivalence oracle that costs any learner a query for each subset of [m] of size at most d.

    A subset is a point of {0,1}^m, and g_i is its coordinate i. Every labelling of the points is a function
    of g_1..g_m, so the oracle need not choose its target: it contradicts each hypothesis at one more point.

    >>> oracle = Theorem5(2, 1)
    >>> oracle.points, oracle(lambda point: False), oracle.labels
    ([(0, 0), (1, 0), (0, 1)], (0, 0), [True])
    """

    def __init__(self, m: int, d: int) -> None:
        m = whole_number(m, "m", 1, MAX_VARIABLES)
        if sauer(m, d := whole_number(d, "d", 1, m)) > MAX_POINTS:
            raise InputError(f"there are {sauer(m, d):,} points, past the limit of {MAX_POINTS:,}")
        subsets = (chosen for size in range(d + 1) for chosen in combinations(range(m), size))
        self.points: list[Point] = [tuple(int(i in chosen) for i in range(m)) for chosen in subsets]
        self._array = as_points(self.points, m)
        self.labels: list[bool] = []  # of the first points: all that it is committed to
        self.queries = 0

    def __call__(self, hypothesis: Function, /) -> Point | None:
        self.queries += 1
        fixed = len(self.labels)
        if isinstance(hypothesis, Region):
            guesses = hypothesis.labels(self._array)
        else:
            guesses = np.array([bool(hypothesis(x)) for x in self.points[: fixed + 1]])
        for k in np.flatnonzero(guesses[:fixed] != self.labels):
            return self.points[k]
        if fixed == len(self.points):
            return None
        self.labels.append(not guesses[fixed])
        return self.points[fixed]


def lower_bound(m: int, d: int, *, timeout: float = TIMEOUT) -> Run:
    """Figure 2 against Theorem 5's adversary. Here the bounds are from below.

    >>> done = lower_bound(6, 2)
    >>> done.queries, done.bound, done.quantities["queries_as_printed"].bound
    (23, 23, Fraction(9, 1))
    """
    oracle, deadline = Theorem5(m, d), deadline_after(timeout)
    grid = Grid(tuple(f"x{i + 1}" for i in range(m)), 2)
    splitters = [Replayed(Bisection.start(grid, (((x,), 1),))) for x in grid.vars]
    learned = figure2(oracle, grid.vars, splitters, deadline=deadline)
    wrong = learned.hypothesis.labels(oracle.points) != oracle.labels
    quantities = {
        "queries": Quantity(oracle.queries, sauer(m, d) + 1, "sauer(m, d) + 1", ">="),
        "queries_as_printed": Quantity(oracle.queries, Fraction(m, d) ** d, "(m/d)^d, Theorem 5", ">="),
    }
    error = Fraction(int(wrong.sum()), len(wrong))
    return Run(learned.hypothesis, error, quantities, {"m": m, "d": d}, learned.steps)


def random_concept(learner: Learner, grid: Grid, rng: Random) -> Inequality:
    """A hard target for a built-in learner: its boundary passes through as many random points as it can.

    >>> random_concept(Bisection.start(Grid(("x",), 1), ((("x",), 1),)), Grid(("x",), 1), Random(0))
    Inequality('x >= 0')
    """
    if isinstance(learner, Bisection):
        height = value_at(learner.feature, coordinates(grid.draw(rng), grid.vars))
        return Inequality.of(grid.vars, {**dict(learner.feature), (): -height})
    if not isinstance(learner, CuttingPlane):
        raise InputError("only bisection and the cutting-plane learner have random targets")
    features = learner.features
    rows = [features.row(grid.draw(rng), True) for _ in range(features.size - 1)]
    weights = [int(row[0]) for row in fmpz_mat(rows).nullspace()[0].tolist()]
    sign = -1 if (weights[0] < 0 if features.signed else rng.randrange(2)) else 1
    return features.inequality([sign * w for w in weights])


def growth(
    concepts: ConceptClass, sides: Sequence[int], *, targets: int = 3, seed: int = 0, timeout: float = TIMEOUT
) -> dict[int, Quantity]:
    """For each side of the grid, the base learner's most queries over random targets, against the adversary.

    >>> from symlearn.concepts.catalogue import thresholds
    >>> [found.bound for found in growth(thresholds(), [16, 256]).values()]
    [5, 9]
    """
    rng, deadline, found = Random(seed), deadline_after(timeout), {}
    for side in sides:
        learner, grid, counts = base_learner(concepts, side), Grid(concepts.vars, side), []
        for _ in range(whole_number(targets, "the number of targets", 1, 10_000)):
            judge = teacher(random_concept(learner, grid, rng), grid, "adversarial", rng, deadline=deadline)
            counts.append(run(learner, timed(judge, deadline)).queries)
        found[side] = Quantity(max(counts), learner.limit, "q")
    return found
