"""The rules `ranges` and `vanishing`, each beside its near misses, and the methods that find them."""

import pytest

from symlearn.claims.prove.methods.covering import long_covering
from symlearn.claims.prove.methods.tails import from_infinity
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import InputError, Rejected
from symlearn.kernel.scalar.domains import obligations
from symlearn.kernel.scalar.library import statement

SCENARIO, LIMIT = "binom_le(n, 0.001, 199) <= 1e-9", "binom_le(1000, p, 7) <= 0.05"
SAWTOOTH = "binom_le(n, 0.1, floor(n/20)) <= 0.01"


def in_one_step(given, show, **step):
    claim = statement(given, show).table
    return verify({"format": 1, "kind": "proof", "claim": claim, "then": [0], "steps": [step]})


def by_ranges(given, show, ends, cites=(), holds=None):
    (name,) = statement(given, show).variables
    return in_one_step(
        given, show, rule="ranges", name=name, holds=holds or show, ends=ends, cites=list(cites)
    )


@pytest.mark.parametrize(
    ("given", "show", "ends"),
    [
        ("n >= 296748", SCENARIO, ["296748", "oo"]),
        ("0.0132 <= p <= 1", LIMIT, ["0.0132", "1"]),
        ("n >= 4", "2^n >= n^2", ["4", "4", "5", "6", "7", "9", "15", "oo"]),  # it starts with a tie
        ("x <= 1", "exp(x) > x", ["-oo", "-1", "0", "1/2", "1"]),
    ],
)
def test_ranges_close_a_goal(given, show, ends):
    assert not by_ranges(given, show, ends).lemmas


@pytest.mark.parametrize(
    ("given", "show", "ends"),
    [
        ("n >= 296747", SCENARIO, ["296747", "oo"]),
        ("n >= 296747", SCENARIO, ["296748", "oo"]),  # the first integer is left out
        ("0.0131 <= p <= 1", LIMIT, ["0.0131", "1"]),
        ("n >= 2", "2^n >= n^2", ["2", "2", "4", "5", "6", "7", "9", "15", "oo"]),
        ("n >= 2", "2^n >= n^2", ["2", "2", "1", "oo"]),  # an empty range
        ("2 <= n <= 4", "2^n >= n^2", ["2", "2", "5/2", "4"]),  # 3 would be skipped
        ("2 <= x <= 4", "2^x >= x^2", ["2", "2", "4"]),
        ("0 <= x <= 1", "x^2 >= x", ["0", "0", "1"]),  # true at each integer
        ("n >= 0", "n^2 <= 2^n + 100 - n^3/10^9*2^n", ["0", "5"]),  # the last ones are left out
        ("n >= 296748", SCENARIO, ["296748"]),
    ],
)
def test_a_near_miss_of_ranges_is_rejected(given, show, ends):
    with pytest.raises(Rejected, match="step 0"):
        by_ranges(given, show, ends)


@pytest.mark.parametrize("holds", ["ln(x) < 5", "1/(x - x) > 0", "factorial(x) >= 1", "(-1)^x <= 1"])
def test_the_condition_must_have_a_value_throughout(holds):
    with pytest.raises(Rejected, match="not shown to be true"):
        by_ranges("0 <= x <= 1", "x^2 >= x", ["0", "1"], holds=holds)


def test_the_condition_has_one_variable():
    with pytest.raises(InputError, match="not declared"):
        by_ranges("0 <= x <= 1", "x^2 >= x", ["0", "1"], holds="y > 0")


def test_orders_of_growth_must_be_cited():
    assert by_ranges("n >= 1000", SAWTOOTH, ["1000", "oo"], ["tail-divergence"]).lemmas == (
        "tail-divergence",
    )
    for cites, problem in (([], "must cite"), (["tail-divergence", "riemann"], "not in the library")):
        with pytest.raises(Rejected, match=problem):
            by_ranges("n >= 1000", SAWTOOTH, ["1000", "oo"], cites)


@pytest.mark.parametrize(
    ("given", "show"),
    [
        ("n >= 296748", SCENARIO),
        ("n >= 183", SAWTOOTH),
        ("0 <= p <= 0.013", "binom_le(1000, p, 7) > 0.05"),
        ("n >= 2995732273", "binom_le(n, 1e-9, 1) <= 0.2"),
        ("n >= 12787938", "4*sauer(2*n, 10)*exp(-n*0.01^2/8) <= 0.05"),
        ("n >= 2000", "n^3*0.98^n <= 1e-6"),
        ("20038 <= n <= 10^6", "hypergeom_le(10^6, 1000, n, 10) <= 0.01"),
        ("n >= 1 and binom_le(n, 0.01, 3) <= 0.05", "n >= 773"),
        ("n <= -3", "2^n*n^2 <= 9/8 or n < -500"),
    ],
)
def test_the_method_gathers_a_normal_form_and_covers_its_range(given, show):
    goal = obligations(statement(given, show))[-1]
    assert [plan.parts for _, plan in long_covering(goal)] == [()]


@pytest.mark.parametrize(("given", "show"), [("n >= 182", SAWTOOTH), ("0.0131 <= p <= 1", LIMIT)])
def test_the_method_gives_up_on_a_false_goal(given, show):
    assert not any(plan for _, plan in long_covering(obligations(statement(given, show))[-1]))


@pytest.mark.parametrize(
    ("given", "show"),
    [
        ("x > 0", "erfc(x) < exp(-x^2)/(x*sqrt(pi))"),
        ("x >= 0", "1 - Phi(x) >= x/(1 + x^2)*exp(-x^2/2)/sqrt(2*pi)"),
    ],
)
def test_a_gaussian_tail_is_bounded_from_infinity(given, show):
    ((_, plan),) = from_infinity(obligations(statement(given, show))[-1])
    assert not list(plan.holes())


@pytest.mark.parametrize(
    ("given", "show"),
    [
        ("x >= 1", "1/x - ln(x) >= 0"),  # it falls without a bound
        ("x >= 1", "1/x - 1/10^30 >= 0"),  # to a limit below zero
        ("x >= 1", "exp(-x) - ln(ln(x + 2))/10^30 >= 0"),
        ("x >= 0", "1 - atan(x) >= 0"),
        ("x >= 1", "exp(-x) - 1/x >= 0"),  # it rises to its limit
        ("x <= -1", "1/x >= 0"),  # a pole on the way
        ("x >= 1", "1/x + y >= 0"),
        ("x >= 1", "1/x - floor(x) >= 0"),
        ("n >= 1", "cos(pi*n + 1)/n >= 0"),
        ("x >= 1", "erfc(x) == 0"),
    ],
)
def test_a_near_miss_of_vanishing_is_rejected(given, show):
    with pytest.raises(Rejected, match="step 0"):
        in_one_step(given, show, rule="vanishing", name="n" if "n >=" in given else "x")
