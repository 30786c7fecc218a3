"""Property proofs for "Exploring Learnability Between Exact and PAC".

Within an instance nothing is sampled: a probability is an exact fraction over all the oracle's replies.
Instances are generated here; the audit's experiments try all the small ones.
"""

from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symlearn import FiniteClass
from symlearn.learning import pexact as px
from symlearn.learning.pexact.boolean import monomial
from symlearn.testing.strategies import distributions

deltas = st.fractions(Fraction(1, 1000), Fraction(999, 1000), max_denominator=1000)


@given(st.integers(0, 31), deltas)
def test_example_1_takes_logarithmically_many_queries(ones, delta):
    found = px.analyse(px.CrossOff(), monomial(ones), px.Product(5))
    assert found.failure(px.CrossOff.bound(5 - ones.bit_count(), delta)).value <= delta


def test_example_1_has_no_lower_bound_of_l_but_for_proper_learners():
    targets = [px.Dnf.parse(f"x{i}") for i in range(1, 6)]  # n = 5, l = 4
    halving = px.Halving([x for x in px.cube(5) if target(x)] for target in targets)
    worst = px.worst_case(halving, targets, px.cube(5))
    assert worst.upper == 3 and worst.mistaken is None
    rows = [[target(x) for x in px.cube(5)] for target in targets]
    assert (px.optimal_queries(rows).lower, px.optimal_queries(rows, proper=True).lower) == (3, 5)


@given(st.integers(2, 7), deltas, st.lists(st.integers(1, 127), max_size=7))
def test_lemma_2_and_its_tightness(size, delta, masks):
    stairs, target = px.StairStep(range(size), delta), px.Subset.of(0)

    def strays(asked):
        def learner(oracle):
            for mask in asked:
                oracle(px.Subset.of(mask))
            return target

        return px.imitation(learner, target, stairs).strays

    assert strays(masks[:size]) <= 1 - (1 - delta / size) ** size <= delta
    assert strays([2**size - 1] * size) == 1 - (1 - delta / size) ** size


def test_theorem_3_needs_more_than_lemma_2():
    def learner(oracle):
        replies = [oracle(px.Subset.of(0)) for _ in range(3)]
        return px.Subset.of(0b11 if replies == [0, 0, 0] else 0)

    def strays(stairs):
        return px.analyse(learner, px.Subset.of(0b11), stairs).failure().value

    assert strays(px.StairStep(range(2), "1/4")) == Fraction(169, 512) > Fraction(1, 4)
    assert strays(px.StairStep(range(2), "1/4", queries=3)) <= Fraction(1, 4)


@pytest.mark.parametrize("target", ["x1", "x1 and x2", "x1 or not x2"])
def test_theorem_3_gets_no_counterexample_twice(target):
    plain, wrapped = (
        px.worst_case(learner, px.Dnf.parse(target), px.cube(2))
        for learner in (px.Perceptron(2), px.Remembering(px.Perceptron(2)))
    )
    assert wrapped.upper <= min(plain.upper, 4 + 1) and wrapped.mistaken is None


@given(st.frozensets(st.tuples(st.integers(0, 7), st.just(0))).map(px.Dnf), deltas)
def test_theorem_6_as_drawn_and_with_one_distribution(formula, delta):
    target, learner = formula.reduced(), px.MonotoneDnf()
    drawn, fixed = (px.analyse(learner, target, px.StairStep(px.ByWeight(3), d)) for d in (delta, "1/2"))
    assert sum(end.probability for end in drawn.endings if end.hypothesis == target) >= 1 - delta
    assert (
        fixed.failure().value == 0 and fixed.failure(learner.bound(len(target.terms), delta)).value <= delta
    )


@settings(max_examples=15)
@given(
    distributions([(1,) * 8, *((1,) * i + (0,) + (1,) * (7 - i) for i in range(3))]), deltas, st.booleans()
)
def test_theorem_7(space, delta, as_printed):
    learner = px.parallel_conjunctions(8, delta, as_printed=as_printed)
    found = px.analyse(learner, px.Dnf.parse("x8"), space)
    assert found.failure(learner.bound, learner.accurate).value <= delta


@settings(max_examples=15)
@given(st.sets(st.integers(0, 15), min_size=1, max_size=4), distributions(range(4)), deltas)
def test_theorem_8(masks, space, delta):
    sets = [px.Subset.of(mask).positives for mask in sorted(masks)]
    closed = [frozenset.intersection(*some) for k in range(len(sets)) for some in combinations(sets, k + 1)]
    learner = px.closure_learner(FiniteClass.from_sets(closed, range(4)), 10, delta)
    assert px.analyse(learner, px.Subset(sets[-1]), space).failure(error=learner.accurate).value <= delta


@settings(max_examples=15)
@given(distributions(range(3)), st.sampled_from(["1/2", "3/4"]))
def test_theorem_9(space, delta):
    def sample_size(epsilon, delta):
        """A point of mass epsilon is missed with probability (1 - epsilon)^m."""
        return next(m for m in range(1, 99) if (1 - epsilon) ** m <= delta)

    def ray(sample):
        return px.Subset(frozenset(range(min(sample)[0], 3)))

    learner = px.one_sided_booster(ray, sample_size, n=2, size=2, delta=delta, empty=px.Subset.of(0))
    assert px.analyse(learner, px.Subset.of(0b111), space).failure(error=learner.accurate).at_most(delta)
