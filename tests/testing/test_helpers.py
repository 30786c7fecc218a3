from math import comb

import pytest
import sympy
from hypothesis import find, given, settings
from hypothesis.errors import InvalidArgument

import symlearn as sl
from symlearn.testing import assert_proved, assert_refuted
from symlearn.testing.strategies import distributions, finite_classes, point_sets

seeded = settings(derandomize=True, deadline=None, max_examples=40, database=None)
patient = settings(seeded, max_examples=1000)


def test_assertions_take_sympy_and_return_the_result():
    x, n = sympy.Symbol("x", positive=True), sympy.Symbol("n", integer=True, positive=True)
    assert assert_proved(x + 1 / x >= 2, timeout=120).certificate["kind"] == "proof"
    assert assert_refuted(2**n >= n**2, timeout=120).counterexample == {"n": 3}
    with pytest.raises(AssertionError, match=r"at n = 3\n  left side = 8, right side = 9"):
        assert_proved(2**n >= n**2, timeout=120)
    with pytest.raises(AssertionError, match="expected refuted, but the claim is proved"):
        assert_refuted(x + 1 / x >= 2, timeout=120)


@pytest.mark.parametrize("check", [assert_proved, assert_refuted])
def test_unknown_fails_both(check):
    with pytest.raises(AssertionError, match="the claim is unknown"):
        check("a^n + b^n != c^n", ["min(a, b, c) >= 1", "n >= 3"], integers="a, b, c, n", timeout=0.1)


@seeded
@given(finite_classes(min_points=2, max_points=4, max_concepts=5))
def test_classes_keep_their_limits(concepts):
    assert 2 <= len(concepts.points) <= 4 and 1 <= len(concepts) <= 5


def test_classes_reach_sauers_bound():
    def tight(concepts):
        return len(concepts) == sum(comb(6, k) for k in range(3)) and sl.vc_dimension(concepts).value == 2

    assert len(find(finite_classes(min_points=6), tight, settings=patient)) == 22


@seeded
@given(point_sets(3, min_size=2, max_size=4, bound=2, max_denominator=3))
def test_points_keep_their_limits(points):
    assert 2 <= len(set(points)) == len(points) <= 4
    assert all(len(p) == 3 and abs(x) <= 2 and x.denominator <= 3 for p in points for x in p)


@seeded
@given(distributions(point_sets()))
def test_distributions_have_full_support(found):
    assert [x for x, _ in found] == list(found.points) and sum(mass for _, mass in found) == 1


def test_a_point_may_have_no_mass():
    found = find(distributions("ab", full_support=False), lambda d: 0 in d.counts, settings=patient)
    assert sorted(found.counts) == [0, 1]


@pytest.mark.parametrize(
    "make", [lambda: finite_classes(max_points=0), lambda: point_sets(0), lambda: distributions([])]
)
def test_empty_ranges_are_refused(make):
    with pytest.raises(InvalidArgument):
        make()
