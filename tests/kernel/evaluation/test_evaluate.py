from fractions import Fraction
from math import comb
from random import Random

import pytest

from symlearn.kernel.errors import Undecided, Undefined
from symlearn.kernel.evaluation.evaluate import Effort, admissible, holds, value
from symlearn.kernel.language.claims import read_claim
from symlearn.kernel.language.parser import parse_formula, parse_term
from symlearn.kernel.numbers.algebraic import Algebraic
from symlearn.kernel.numbers.rationals import to_fmpq


@pytest.mark.parametrize(
    "source",
    [
        "0^0 == 1 and (-2)^3 == -8 and 8^(2/3) == 4",
        "floor(log2(2^31 - 1)) == 30 and ceil(log2(2^53 + 1)) == 54 and floor(log(243, 3)) == 5",
        "sum(i, (i, 5, 2)) == 0 and prod(i, (i, 5, 2)) == 1 and sum(1/0, (i, 1, 0)) == 0",
        "binomial(3, 4) == binomial(3, -1) == 0 and sauer(4, 2) == 11 and sauer(3, 7) == 8",
        "kl(0, 0) == kl(1, 1) == entropy(0) == 0 and entropy(1/2) == 1",
        "binom_ge(3, 1/2, 1.5) == binom_le(3, 1/2, 1.5) == 1/2 and binom_ge(0, 0, 0) == 1",
        "sqrt(2)*sqrt(3) == sqrt(6) and floor(sqrt(2)^2) == 2",
        "exp(1e-300) > 1 + 1e-300",
        "binom_ge(1100, 1/2, 1100) > 0",
        "9^9^9 > factorial(10^7)",
        "max(pi, 22/7, e) == 22/7 and min(pi, e) < 2.72",
        "1 < 2 or 1/0 > 0",
        "not (2 < 1 < 1/0)",
    ],
)
def test_true(source):
    assert holds(parse_formula(source), {})


@pytest.mark.parametrize(
    "source",
    [
        *[
            "0/0",
            "0*(1/0)",
            "(1/0)^0",
            "0^-1",
            "(-8)^(1/3)",
            "ln(0)",
            "sqrt(-1)",
            "log(2, 1)",
            "min(1, ln(-1))",
        ],
        *["factorial(-1)", "factorial(1/2)", "binomial(-1, 2)", "binomial(2, 1/2)", "sum(1, (i, 0, 5/2))"],
        *["kl(1/2, 0)", "kl(1/2, 1)", "entropy(2)", "binom_ge(2, 3/2, 9)", "1/(sqrt(2)^2 - 2)"],
    ],
)
def test_undefined(source):
    with pytest.raises(Undefined):
        value(parse_term(source), {})


def test_a_tie_that_balls_cannot_settle_is_undecided():
    with pytest.raises(Undecided):
        holds(parse_formula("exp(ln(3)) >= 3"), {}, Effort(precisions=(128, 512)))


def test_a_false_hypothesis_excuses_an_undefined_one():
    given = [parse_formula("ln(x) > 0"), parse_formula("x > 0")]
    assert not admissible(given, {"x": -1})
    with pytest.raises(Undefined):
        admissible(given[:1], {"x": -1})


def test_an_algebraic_point():
    golden = Algebraic((-1, -1, 1), Fraction(1), Fraction(2))
    assert holds(
        parse_formula("x^2 == x + 1 and 2*x - 1 == sqrt(5) and x != 1.618033988749895"), {"x": golden}
    )


@pytest.mark.parametrize("seed", range(20))
def test_tails_agree_with_the_plain_sum(seed):
    rng = Random(seed)
    n, p = rng.choice([7, 90, 700]), Fraction(rng.randint(0, 97), 97)
    t = rng.randint(-1, n + 1)
    plain = sum(comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(max(t, 0), n + 1))
    found = value(parse_term("binom_ge(n, p, t)"), {"n": n, "p": p, "t": t})
    assert found == plain if isinstance(found, Fraction) else (found - to_fmpq(Fraction(plain))).contains(0)


@pytest.mark.parametrize("tiny", ["exp(-10^200)", "erfc(10^100)"])
def test_a_tiny_ball_beside_an_integer_does_not_abort(tiny):
    assert holds(parse_formula(f"{tiny} > {tiny}/2 and floor(3 + 1/2 + {tiny}) == 3"), {})
    with pytest.raises(Undecided):
        holds(parse_formula(f"1 + {tiny} > 1"), {})


def test_indicators_finite_quantifiers_and_extremes():
    def at(show, n):
        return holds(read_claim({"int": ["n"], "show": show}).show, {"n": n})

    assert at("sum(indicator(any(k*j == n, (j, 1, n))), (k, 1, n)) == 6", 12)  # its divisors
    assert at("max(n*k - k^2, (k, 0, n)) == 6 and min(k, (k, n, 9)) == n", 5)
    assert at("all(1/k > 5, (k, 0, n)) and not any(k == k, (k, 0, n))", -1)
    assert not at("all(n < 3, (n, 1, n))", 3)
    for show in ("max(k, (k, 1, n)) > 0", "all(1/k > 0, (k, n, 3))"):
        with pytest.raises(Undefined):
            at(show, 0)
    for show in ("all(s^2 >= n, s)", "all(k >= 0, (k, n, oo))", "integral(sin(x), (x, n, oo)) == 0"):
        with pytest.raises(Undecided):
            at(show, 0)
