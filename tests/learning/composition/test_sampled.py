import math
from collections import defaultdict
from fractions import Fraction
from itertools import product
from random import Random

import pytest

import symlearn as sl
from symlearn.learning import composition as cp
from symlearn.learning.composition.bounds import dimensions
from symlearn.learning.composition.voting import Cutter, InCell
from symlearn.learning.composition.world import CellStatistics, World
from symlearn.learning.distributions import Distribution
from symlearn.learning.oracles import LyingOracle, OutsideClass, Statistics

LINE, PLANE = sl.thresholds(), sl.halfspaces(2)
WEDGE, GRID = "x1 + x2 >= 9 and x1 - 2*x2 < 1", list(product(range(12), repeat=2))


def wedge(point):
    return point[0] + point[1] >= 9 and point[0] - 2 * point[1] < 1


def error(hypothesis):
    return Fraction(sum(hypothesis(x) != wedge(x) for x in GRID), len(GRID))


@pytest.mark.parametrize("model, adversary", list(product(["sample", "online"], ["greedy", "flip"])))
def test_figure_3_against_a_recount(model, adversary):
    run = cp.learn_noisy(PLANE, 12, WEDGE, r=6, s=500, eta="0.2", model=model, adversary=adversary)
    concepts = Cutter(PLANE)([step.point for step in run.transcript[:6]]).concepts
    cell, lead = {x: tuple(h(x) for h in concepts) for x in GRID}, defaultdict(int)
    for step in run.transcript[6:]:
        lead[cell[step.point]] += 1 if step.label else -1
    assert all(run.hypothesis(x) == (lead[cell[x]] > 0) for x in GRID)
    assert run.error == error(run.hypothesis) and run.queries == 506
    lies = sum(step.label != wedge(step.point) for step in run.transcript)
    assert 60 < lies <= run.quantities["corrupted"].value < 140


def test_the_greedy_adversary_comes_near_the_floor():
    greedy, flip = (
        cp.learn_noisy(LINE, 100, "x >= 50", r=400, s=5000, eta="0.2", adversary=name).error
        for name in ("greedy", "flip")
    )
    assert flip < 0.05 and 0.24 <= greedy <= 0.35


def test_without_noise_the_printed_sizes_are_undefined():
    run = cp.learn_noisy(LINE, 8, "x >= 3", r=60, s=200, eta=0)
    assert run.error == 0 and run.parameters["printed_r"] is None
    assert run.bound == run.parameters["repaired_r"] + run.parameters["repaired_s"]


def test_a_weighted_distribution_of_rational_points():
    weights = Distribution(["1/2", 1, 2, 3], ["1/2", "1/3", "1/6", 0])
    run = cp.learn_noisy(
        LINE, weights, "x != 1", r=1, s=300, eta="0.01", adversary=lambda seen, n: [((3,), False)] * n
    )
    assert run.error == weights.mass(lambda x: run.hypothesis(x) != (x != 1)) > 0


@pytest.mark.parametrize("answers", ["worst", "exact", "high", "low"])
def test_statistical_queries(answers):
    run = cp.learn_statistical(PLANE, 12, WEDGE, r=6, s=400, tolerance="1/200", answers=answers)
    assert run.error == error(run.hypothesis) >= run.parameters["best_table"]
    assert all(quantity.holds for quantity in run.quantities.values())


def test_the_worst_answers_are_worst():
    runs = [
        cp.learn_statistical(PLANE, 12, WEDGE, r=8, s=400, tolerance="1/100", answers=a)
        for a in ("worst", "exact", "high")
    ]
    assert runs[0].error > max(runs[1].error, runs[2].error)


def test_cell_masses_against_the_general_oracle():
    world, cuts = World(PLANE, 12, WEDGE), Cutter(PLANE)([(1, 2), (8, 3), (5, 9)])
    fast, slow = CellStatistics(world, "exact"), Statistics(wedge, Distribution(GRID))
    for point, positive in product([(0, 0), (6, 6), (11, 2), (500, -500)], [False, True]):
        query = InCell(cuts, cuts.cell(point), positive)
        assert fast(query, Fraction(1, 9)) == slow(query, Fraction(1, 9))


def test_answers_outside_the_tolerance():
    with pytest.raises(LyingOracle):
        cp.learn_statistical(LINE, 9, "x > 3", r=2, s=9, answers=lambda query, truth, tau: truth + 2 * tau)


def test_occam():
    run = cp.learn_occam(sl.boxes(2), 6, "1 <= x1 <= 3 and x2 >= 2", epsilon="1/2", delta="1/2", vc=4)
    assert run.queries == math.ceil(8 * (8 * math.log2(26) + 2)) and run.error == 0
    with pytest.raises(OutsideClass):
        cp.learn_occam(PLANE, 12, WEDGE, epsilon="0.1", delta="0.1")
    with pytest.raises(sl.InputError, match="limit"):
        cp.learn_occam(PLANE, 12, WEDGE, epsilon="1e-9", delta="0.1")


@pytest.mark.parametrize("concepts, target", [(sl.boxes(2), "x1 >= 2"), (sl.intervals(2), "x >= 2")])
def test_occam_takes_the_dimension_that_can_be_computed(concepts, target, monkeypatch):
    monkeypatch.setattr("symlearn.learning.composition.bounds.VC_SECONDS", 100)
    run = cp.learn_occam(concepts, 4, target, epsilon="1/2", delta="1/2")
    assert run.parameters["D"] == 4 and run.queries == cp.occam_size(4, "1/2", "1/2")


def interval_around(examples):
    """A routine for C = thresholds that answers from H = intervals, and accepts labellings of H alone."""
    ones = [x for (x,), label in examples if label]
    found = sl.ConceptClass("a <= x <= b", ["x"]).concept(a=min(ones, default=-1), b=max(ones, default=-1))
    return found if all(found(x) == label for x, label in examples) else None


def test_figure_3_takes_its_hypotheses_from_the_routine():
    def oracle(count):
        return [((2,), False), ((5,), False)] if count == 2 else [((x,), x == 2) for x in range(8)]

    own, plain = (cp.figure3(LINE, oracle, 2, 8, consistency=routine) for routine in (interval_around, None))
    assert (len(own.concepts), len(plain.concepts)) == (4, 3)
    assert own.labels(range(8)).tolist() == [x == 2 for x in range(8)] != plain.labels(range(8)).tolist()


@pytest.mark.parametrize(
    "learn",
    [
        lambda **own: cp.learn_noisy(LINE, 9, "x > 3", r=4, s=99, eta="0.1", **own),
        lambda **own: cp.learn_statistical(LINE, 9, "x > 3", r=4, s=99, **own),
        lambda **own: cp.learn_from_sample(LINE, range(9), [x > 3 for x in range(9)], r=4, **own),
    ],
)
def test_the_bounds_are_those_of_the_class_of_hypotheses(learn):
    unknown = learn(consistency=interval_around).quantities["hypotheses"]
    known = learn(consistency=interval_around, hypotheses=sl.intervals()).quantities["hypotheses"]
    assert unknown.bound is None and learn().quantities["hypotheses"].bound < known.value <= known.bound == 11
    for own in ({"hypotheses": LINE}, {"consistency": "replay"}, {"consistency": lambda examples: True}):
        with pytest.raises(sl.InputError, match="consistency"):
            learn(**own)


def test_sizes():
    found = cp.paper_sizes(2, 3, 2, eta="0.1", beta="0.1", delta="0.05")
    d = found.r**6
    assert (found.lambda_, found.r) == (Fraction(1, 1600), 2_843_667)
    assert found.s == pytest.approx(2 * d * 1600**3 / 0.9 * math.log2(180 * d), rel=1e-12)
    assert cp.paper_sizes(2, 300, 200, eta="0.1", beta="0.1", delta="0.05").s is None
    assert cp.occam_size(1, "13/16", "1/2") == 50 and cp.occam_size(0, "1/2", "1/2") == 16  # exact logarithms


@pytest.mark.parametrize(
    "formula", ["a*x + b*y >= 0", "a*x + b*y >= 1", "x >= t", "a*x^2 + b >= y", "a <= x <= b"]
)
def test_the_bounds_on_the_dimensions_hold(formula):
    concepts = sl.ConceptClass(formula, ["x", "y"])
    rows = sl.splittings(concepts, Random(0).sample(list(product(range(-3, 4), repeat=2)), 6)).labels
    found = [sl.vc_dimension(sl.FiniteClass(table)).value for table in (rows, rows.T)]
    assert all(0 < actual <= bound for actual, bound in zip(found, dimensions(concepts), strict=True))


def test_a_labelled_sample():
    run = cp.learn_from_sample(PLANE, GRID * 3, [wedge(x) for x in GRID] * 3, r=7, s=325)
    assert run.error == error(run.hypothesis) < Fraction(1, 4)
    assert (run.quantities["held_out_error"].value * 100).denominator == 1


@pytest.mark.parametrize(
    "labels, r, message", [([1, 0], 1, "each of the 3"), ([1, 0, 2], 1, "0 or 1"), ([1, 0, 1], 3, "only 3")]
)
def test_a_bad_sample(labels, r, message):
    with pytest.raises(sl.InputError, match=message):
        cp.learn_from_sample(LINE, [1, 2, 3], labels, r=r)
