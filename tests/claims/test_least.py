"""Least integers, against published tables, closed forms and a plain walk."""

import math
import random
from fractions import Fraction

import pytest

import symlearn as sl
from symlearn.claims.cautions import ClaimWarning
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import Undefined
from symlearn.kernel.evaluation.evaluate import holds
from symlearn.kernel.language.parser import parse_formula

PATIENT = 200


def meets(condition, n):
    try:
        return holds(parse_formula(condition), {"n": n})
    except Undefined:
        return False


@pytest.mark.parametrize(
    ("condition", "value"),
    [
        ("binom_le(n, 0.01, 2) <= 0.05", 628),  # Touw and Hoogduin 2011, as quoted by the R package jfa
        ("binom_le(n, 1e-9, 0) <= 0.05", 2_995_732_273),
        ("binom_le(n, 0.1, 0) <= 0.729", 3),  # a tie
        ("binom_le(n, 0.1, 0) < 0.729", 4),
        ("2*exp(-2*n*0.001^2) <= 0.05", 1_844_440),
        ("floor(log2(n)) >= 100", 2**100),
        ("floor(n/1e6)*0.1 >= 0.3", 3_000_000),  # a million ties
        ("n/(n + 1) >= 0.999999999999", 10**12 - 1),
        ("sum(1/i, (i, 1, n)) >= 10", 12_367),
        ("prod(1 - i/365, (i, 0, n - 1)) <= 1/2", 23),
        ("Phi(-0.1*sqrt(n)) <= 0.025", 385),  # (1.96/0.1)^2, rounded up
        ("n*erfc(sqrt(n)/10) <= 1e-3 and n > 1", 1216),
        ("gamma(n/2 + 1) >= 10^100", 140),
        ("lambertw(n) >= 10", 220_265),
        ("atan(n) >= 1.57", 1256),
        ("n^2 > 10^61", math.isqrt(10**61) + 1),
    ],
)
def test_known_values(condition, value):
    found = sl.least("n", condition, timeout=PATIENT)
    assert (found.value, found.all_larger, found.holds_from) == (value, True, value)
    assert verify(found.certificate).statement.startswith(f"{value} is the least")


@pytest.mark.parametrize(
    "condition",
    [
        "binom_le(n, 1e-8, 10000) <= 1e-6",
        "2*sauer(2*n, 3)*2^(-1e-9*n/2) <= 0.05",
        "factorial(n) >= 1000000^n",
        "n/ln(n) >= 1e12",
        "1 - 0.95^n - n*0.05*0.95^(n - 1) >= 0.95",
    ],
)
def test_a_large_answer_is_where_the_condition_turns(condition):
    found = sl.least("n", condition, timeout=PATIENT)
    assert found.all_larger
    assert meets(condition, found.value) and not meets(condition, found.value - 1)


def test_sawtooth_conditions_agree_with_a_walk():
    rng = random.Random(0)
    for _ in range(6):
        condition = rng.choice(
            ["binom_le(n, 0.{0}, floor(0.{0}*n/2)) <= 0.{1}", "n/{0} + {1}*ceil(n/7) > n*{1}/7 + 9"]
        )
        condition = condition.format(rng.randint(3, 6), rng.randint(1, 5))
        walk = [n for n in range(1, 200) if not meets(condition, n)]
        found = sl.least("n", condition, timeout=PATIENT)
        assert found.value == min(set(range(1, 200)) - set(walk))
        assert found.next_failure == next((n for n in walk if n > found.value), None)
        assert found.holds_from in (max(walk, default=0) + 1, None)
        assert found.holds_from or "ceil" in condition


def test_an_audit_draws_without_replacement():
    found = sl.least("n", "hypergeom_le(10^6, 1000, n, 10) <= 0.01", timeout=PATIENT)
    assert (found.value, found.undefined_at) == (20_038, 10**6 + 1)


@pytest.mark.parametrize("condition", ["integral(x, (x, 0, n)) > 3", "any(k^2 == n, (k, 2, n))"])
def test_a_condition_beyond_numbers_is_refused_at_once(condition):
    with pytest.raises(sl.InputError, match="only numbers"):
        sl.least("n", condition)


def test_python_reads_names_and_warns_as_the_command_does():
    assert sl.least("n₁", "n₁^2 > 50", timeout=PATIENT).value == 8
    with pytest.warns(ClaimWarning, match="Euler"):
        assert sl.least("E", "E^E > 30", timeout=PATIENT).value == 4


def test_a_lone_solution_is_not_stepped_over():
    found = sl.least("n", "(n - 123456789)^2 <= 0", timeout=PATIENT)
    assert (found.value, found.all_larger, found.fails_from) == (123456789, False, 123456790)


def test_a_distant_failure_is_found():
    found = sl.least("n", "n^1.1 < 100*n", timeout=PATIENT)
    assert (found.value, found.next_failure, found.fails_from) == (1, 10**20, 10**20)


def test_a_periodic_condition_has_a_next_failure_and_no_last():
    found = sl.least("n", "n == 7*floor(n/7)", start=-10, timeout=10)
    assert (found.value, found.holds_from, found.fails_from) == (-7, None, None)
    assert found.next_failure in (-6, None)


def test_the_prover_settles_what_orders_of_growth_cannot():
    found = sl.least("n", "sqrt(n + 1) - sqrt(n) < 1e-3", timeout=PATIENT)
    assert (found.value, found.all_larger) == (250_000, True)
    assert "proof" in found.certificate["ranges"][-1]


def test_no_solution_is_told_from_no_answer():
    assert sl.least("n", "exp(n) < n", timeout=PATIENT).verdict == "none"
    lost = sl.least("n", "n*pi - floor(n*pi) < 1e-40", timeout=0.5)
    assert (lost.verdict, lost.value, lost.certificate) == ("unknown", None, None)


def test_an_undefined_point_fails_and_is_reported():
    found = sl.least("n", "ln(n - 1e9) > 3", timeout=PATIENT)
    assert (found.value, found.undefined_at) == (10**9 + 21, 1)


def test_sympy_input_and_fractions():
    import sympy

    n, eps = sympy.symbols("n eps")
    assert sl.least(n, n * eps > 1, let={eps: Fraction(1, 10)}, timeout=PATIENT).value == 11


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("n", "N > 3"), "did you mean 'N'"),
        (("n", "n > x"), "'x' has no value"),
        (("n", "n + 1"), "the condition"),
    ],
)
def test_bad_conditions(arguments, message):
    with pytest.raises(sl.InputError, match=message):
        sl.least(*arguments)
