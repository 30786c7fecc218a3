"""Property proofs of the composition paper's statements about algorithms.

Targets and adversaries are generated, and on the smallest domains every one is tried. Counts are recomputed
point by point. Passing is evidence and no proof.
"""

from fractions import Fraction
from functools import cache
from itertools import product
from math import comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import symlearn as sl
from symlearn.learning import composition as cp
from symlearn.learning.composition.consistency import Asked, Replayed
from symlearn.learning.composition.figure2 import figure2
from symlearn.learning.composition.regions import Inequality
from symlearn.learning.machines import as_machine, replay
from symlearn.papers.composition.runs import tightest

LINE, PLANE = sl.thresholds(), sl.halfspaces(2)
few = settings(max_examples=20)


def sauer(n, d):
    return sum(comb(n, k) for k in range(d + 1))


@cache
def base(concepts, side, learner="auto"):
    return cp.base_learner(concepts, side, learner)


class Case:
    """A table over m concepts, and an adversary that takes its choices from Hypothesis."""

    def __init__(self, concepts, side, parts, table, rng):
        self.concepts, self.side, self.parts, self.m, self.rng = concepts, side, parts, len(parts), rng
        self.points = list(product(range(side), repeat=concepts.dimension))
        self.truth = [table[sum(g(x) << i for i, g in enumerate(parts))] for x in self.points]
        self.vc, self.dual_vc = (1, 1) if concepts is LINE else (3, 2)
        self.asked = []

    def oracle(self, hypothesis):
        self.asked.append(hypothesis)
        guesses = hypothesis.labels(self.points).tolist()
        wrong = [
            x for x, guess, label in zip(self.points, guesses, self.truth, strict=True) if guess != label
        ]
        return self.rng.choice(wrong) if wrong else None

    def run(self, variant="repaired", learner="auto"):
        self.learner = base(self.concepts, self.side, learner)
        self.q = self.learner.limit
        found = figure2(self.oracle, self.concepts.vars, [Replayed(self.learner)], variant)
        assert [found.hypothesis(x) for x in self.points] == self.truth
        return found

    def cells(self, hypotheses):
        return len({tuple(h(x) for h in hypotheses) for x in self.points})


@st.composite
def cases(draw):
    m = draw(st.integers(1, 3))
    if draw(st.booleans()):
        concepts, side = LINE, draw(st.sampled_from([2, 9, 25, 63]))
        parts = [Inequality.of(["x"], {("x",): 1, (): -draw(st.integers(0, side))}) for _ in range(m)]
    else:
        concepts, side, parts = PLANE, draw(st.integers(2, 5)), []
        for _ in range(m):
            a, b, x, y = (draw(st.integers(*ends)) for ends in [(-4, 4)] * 2 + [(0, side - 1)] * 2)
            parts.append(Inequality.of(PLANE.vars, {("x1",): a, ("x2",): b, (): -a * x - b * y}))
    table = draw(st.lists(st.booleans(), min_size=2**m, max_size=2**m))
    table[0] = not table[-1]
    return Case(concepts, side, parts, table, draw(st.randoms(use_true_random=True)))


def every_run(play, truth):
    """What `play(oracle)` returns, for each way in which an oracle on a line can reply."""
    scripts = [[]]
    while scripts:
        script, taken = scripts.pop(), []

        def oracle(hypothesis, script=script, taken=taken):
            if len(taken) < len(script):
                wrong = [script[len(taken)]]
            else:
                wrong = [(x,) for x, label in enumerate(truth) if hypothesis((x,)) != label]
                scripts.extend([*taken, x] for x in wrong[1:])
            taken.extend(wrong[:1])
            return wrong[0] if wrong else None

        yield play(oracle)


@few
@given(cases(), st.data())
def test_claim_2(case, data):
    labelled = st.dictionaries(st.sampled_from(case.points), st.booleans(), min_size=1, max_size=5)
    examples, learner = list(data.draw(labelled).items()), base(case.concepts, case.side)
    sides = ([x for x, y in examples if y == side] for side in (True, False))
    possible = sl.consistent(case.concepts, *sides).verdict == "consistent"
    for routine in (cp.from_exact(learner), cp.from_pac(cp.as_pac(learner))):
        found = routine(examples)
        assert (found is not None) == possible
        assert found is None or all(found(x) == y for x, y in examples)


def test_claim_2_needs_amplifying():
    def half_the_time(oracle, epsilon, delta):  # a PAC learner for delta = 1/2
        return LINE.concept(t=1 if oracle()[0] == (1,) else 9)

    examples = [((0,), False), ((1,), True)]
    fits = [
        sum(cp.from_pac(half_the_time, failure, seed=seed)(examples) is not None for seed in range(40))
        for failure in ("1/2", "1e-6")
    ]
    assert 10 < fits[0] < 30 and fits[1] == 40


@few
@given(cases())
def test_figure_1_lemma_1_and_claim_3(case):
    found = case.run()
    hypotheses, t = found.arrangement.concepts, len(found.arrangement.concepts)
    labellings = sorted(tuple(h(x) for x in found.points) for h in hypotheses)
    assert labellings == sorted(map(tuple, sl.splittings(case.concepts, found.points).labels.tolist()))
    assert all(len(h.ones) <= sauer(len(h.concepts), case.dual_vc) for h in case.asked)
    assert case.cells(hypotheses) <= sauer(t, case.dual_vc)
    assert t <= sauer(len(found.points), case.vc)


@few
@given(cases())
def test_claim_4(case):
    splitter = Asked(lambda examples: pytest.fail("there was a restart"))
    splitter.hypotheses = [*case.parts, base(case.concepts, case.side).hypothesis]
    found = figure2(case.oracle, case.concepts.vars, [splitter], "printed")
    assert len(found.steps) <= sauer(case.m + 1, case.dual_vc)


@settings(max_examples=40)
@given(cases(), st.sampled_from(["printed", "repaired", "compact"]))
def test_claim_5_and_theorem_2_repaired(case, variant):
    found, m = case.run(variant), case.m
    # The proof: at each restart, the replay of at least one of the target's concepts grows longer.
    points, potential, machine = {}, 0, as_machine(case.learner)
    for step in (step for step in found.steps if step.partner):
        points |= dict.fromkeys([step.point, step.partner])
        runs = [replay(machine, machine.start(), [(x, g(x)) for x in points]) for g in case.parts]
        assert potential < (potential := sum(run.counterexamples for run in runs)) <= m * (case.q - 1)
    assert len(found.points) <= 2 * m * (case.q - 1)
    p = (2 * m * case.q) ** (case.vc * case.dual_vc)
    if variant == "printed":
        assert len(case.asked) <= m * case.q * (p + 1)
    else:
        assert len(case.asked) <= case.cells(found.arrangement.concepts) + found.restarts + 1
        assert len(case.asked) <= p + m * (case.q - 1) + 1


def test_claim_5_and_theorem_2_repaired_against_every_adversary():
    learner = base(LINE, 5)
    for truth in product([False, True], repeat=5):
        m = sum(truth[x] != truth[x + 1] for x in range(4))
        for found in every_run(lambda oracle: figure2(oracle, ["x"], [Replayed(learner)]), truth):
            assert found.restarts <= m * (learner.limit - 1)
            assert len(found.steps) <= sum(truth) + found.restarts


def test_claim_5_needs_a_routine_that_is_built_from_the_learner():
    def last(hypothesis):
        return next((x for x in range(8, -1, -1) if hypothesis(x) != (x >= 1)), None)

    run = cp.compose(LINE, 9, "x >= 1", oracle=last, variant="printed", consistency=tightest)
    found = run.quantities["points_as_printed"]
    assert (found.value, found.bound, run.parameters["q"]) == (9, 8, 4)
    assert cp.compose(LINE, 9, "x >= 1", oracle=last, variant="printed").quantities["points_as_printed"].holds


def test_figure_2_can_ask_more_than_theorem_2_counts():
    learner = base(LINE, 3)
    runs = every_run(
        lambda oracle: figure2(oracle, ["x"], [Asked(cp.from_exact(learner))], "printed"), [1, 1, 0]
    )
    assert max(len(found.steps) + 1 for found in runs) > 2 * 1 * learner.limit == 6


@few
@given(cases(), st.sampled_from(["halving", "random-halving"]))
def test_theorems_3_and_4(case, learner):
    found, m = case.run(learner=learner), case.m
    votes = found.arrangement.concepts
    assert len(found.points) <= 2 * m * (case.q - 1)
    assert len(votes) <= sauer(2 * m * (case.q - 1), case.vc)
    assert len(case.asked) <= case.cells(votes) + m * (case.q - 1) + 1
    # Theorem 4's step: the voters cut the domain at least as finely as their majorities do.
    voters = sorted({int(k) for vote in votes for k in vote.voters})
    finer = len({column.tobytes() for column in case.learner.pool.labels[voters].T})
    assert case.cells(votes) <= finer <= sauer(len(voters), case.dual_vc)


def test_theorem_3_with_a_learner_from_a_wider_class():
    """Parabolas include the intervals. Algorithm A keeps only the labellings that an interval has."""
    wider = cp.base_learner(sl.polynomials(1, 2), 30)
    run = cp.compose(sl.intervals(), 30, "3 <= x <= 9 or 15 <= x <= 22", learner=wider, size=2)
    points = run.quantities["points"].value
    assert run.error == 0 and run.quantities["restarts"].holds
    assert points > 2 and run.quantities["hypotheses"].value == sauer(points, 2)


@few
@given(st.integers(1, 7), st.integers(1, 3), st.randoms(use_true_random=True))
def test_theorem_5_holds_for_any_learner(m, d, rng):
    oracle, known = cp.Theorem5(m, d := min(d, m)), {}
    while True:  # it remembers every label, and guesses the others
        guess = {x: known.get(x, rng.random() < 0.5) for x in oracle.points}
        if (point := oracle(guess.__getitem__)) is None:
            break
        known[point] = not guess[point]
    assert known == dict(zip(oracle.points, oracle.labels, strict=True))  # every reply was truthful
    assert oracle.queries == sauer(m, d) + 1 > Fraction(m, d) ** d
    assert cp.lower_bound(m, d).queries >= oracle.queries


@pytest.mark.parametrize("m, d", [(3, 1), (5, 2), (6, 3)])
def test_theorem_5_has_a_class_of_dimension_d(m, d):
    points = cp.Theorem5(m, d).points
    coordinates = [[x[i] for x in points] + [0] * d for i in range(m)]
    padding = [[0] * len(points) + list(bits) for bits in product((0, 1), repeat=d)]
    assert sl.vc_dimension(sl.FiniteClass(coordinates + padding)).value == d
