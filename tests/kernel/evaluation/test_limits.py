"""Enclosures of integrals and series, against values that mpmath computes."""

import random
from contextlib import suppress
from fractions import Fraction

import mpmath
import pytest
from flint import arb

from symlearn.kernel.errors import Undecided, Undefined
from symlearn.kernel.evaluation.evaluate import Effort, holds, value
from symlearn.kernel.language.parser import parse_formula, parse_term
from symlearn.kernel.language.scope import Scope

SCOPE = Scope(declared={})
COARSE = Effort(precisions=(128,))
KNOWN = {
    "integral(x*exp(-(x - 1)^2), (x, 5, oo))": "exp(-16)/2 + sqrt(pi)*erfc(4)/2",
    "integral(exp(-x^2), (x, -oo, oo))": "sqrt(pi)",
    "integral(sqrt(ln(1/x)), (x, 0, 1))": "sqrt(pi)/2",
    "integral(sqrt(2*ln(3/x)/7), (x, 0, 3))": "3*sqrt(2*pi/7)/2",
    "integral(1/sqrt(1 - x^2), (x, -1, 1))": "pi",
    "integral(1/sqrt(abs(x - 1/3)), (x, 0, 1))": "2*(sqrt(3) + sqrt(6))/3",
    "integral(sin(x)/x, (x, 0, pi))": "si(pi)",
    "integral(1/(1 + x^2), (x, oo, 0))": "-pi/2",
    "integral(x^(-9/10), (x, 1, 0))": "-10",
    "integral(ln(x), (x, 0, e))": "0",
    "integral(x^(3/2)*exp(-x/10), (x, 0, oo))": "gamma(2.5)*sqrt(10)**5",
    "integral(cos(x)*exp(-x), (x, 0, oo))": "0.5",
    "integral(indicator(x > 1/3)*x + floor(x), (x, 0, 2))": "3 - mpf(1)/18",
    "integral(min(1, 2*exp(-x^2)), (x, 0, oo))": "sqrt(ln(2)) + sqrt(pi)*erfc(sqrt(ln(2)))",
    "integral(x/(exp(x) - 1), (x, 0, oo))": "pi**2/6",
    "integral(exp(x)*exp(-x^2/2) + x^2*exp(-abs(x)), (x, -oo, oo))": "sqrt(2*pi*e) + 4",
    "integral(x^(-sqrt(2)), (x, 1, oo))": "1/(sqrt(2) - 1)",
    "integral(1/x, (x, 2, 2))": "0",
    "sum(1/k^2, (k, 1, oo))": "pi**2/6",
    "sum(1/k^(11/10), (k, 1, oo))": "zeta(mpf(11)/10)",
    "sum(ln(k)/k^2, (k, 1, oo))": "-zeta(2, derivative=1)",
    "sum(1/(k*(k + 1)), (k, 1, oo))": "1",
    "sum(ln(1 + 1/k^2), (k, 1, oo))": "ln(sinh(pi)/pi)",
    "sum((-1/2)^k, (k, 0, oo))": "mpf(2)/3",
    "sum(k*(99/100)^k, (k, 0, oo))": "9900",
    "sum(30^k/factorial(k), (k, 0, oo))": "exp(30)",
    "sum(0^k + 2^(-k), (k, 0, oo))": "3",
    "sum(exp(-sqrt(k)), (k, 1, oo))": "fsum(exp(-sqrt(k)) for k in range(1, 3000))",
    "sum(indicator(k <= 100)*k, (k, -3, oo))": "5044",
}
UNDEFINED = [
    "sum(1/k, (k, 1, oo))",
    "sum(1/(k*ln(k)), (k, 2, oo))",
    "sum((-1)^k/k, (k, 1, oo))",
    "sum((101/100)^k/k^9, (k, 1, oo))",
    "sum(1, (k, 1, oo))",
    "sum(2/k + 3^(-k), (k, 1, oo))",
    "integral(exp(-x) - 1/(x + 1), (x, 0, oo))",
    "sum(1/(k - 5)^2, (k, 1, oo))",
    "sum(1/k^2, (k, 1/2, oo))",
    "integral(1/x, (x, -1, 1))",
    "integral(1/(x - 1/3)^2, (x, 0, 1))",
    "integral(1/sqrt(x), (x, 1, oo))",
    "integral(x/(1 + x^2), (x, -oo, oo))",
    "integral(exp(x^2/4)*exp(-x^2/5), (x, 0, oo))",
    "integral(sqrt(ln(1/x)), (x, 0, 2))",
    "integral(ln(-1) + x, (x, 0, 1))",
    "integral(x, (x, 0, 1/0))",
]
NOT_CONVERGENT = [
    "integral(sin(x)/x, (x, 1, oo))",
    "integral(1/(x^2 - 2), (x, 0, 2))",
    "integral(tan(x), (x, 0, 2))",
    "sum(1/(k - 1000000)^2, (k, 1, oo))",
    "sum(sqrt(10^9 - k)/2^k, (k, 1, oo))",
]


def encloses(ball, expected, bits):
    exact = arb(mpmath.nstr(expected, 30), "1e-25")
    ball = arb(ball.numerator) / ball.denominator if isinstance(ball, Fraction) else ball
    return ball.overlaps(exact) and ball.rad() <= max(abs(exact), 1e-3) / 2**bits


@pytest.mark.parametrize("source", KNOWN)
def test_an_enclosure_is_narrow_and_holds_the_value(source):
    with mpmath.workdps(40):
        expected = mpmath.mpf(eval(KNOWN[source], dict(vars(mpmath))))
        assert encloses(value(parse_term(source, SCOPE), {}, COARSE), expected, 8)


@pytest.mark.parametrize("source", UNDEFINED)
def test_what_diverges_is_undefined(source):
    with pytest.raises(Undefined):
        value(parse_term(source, SCOPE), {}, COARSE)


@pytest.mark.parametrize("source", NOT_CONVERGENT)
def test_a_hidden_pole_or_conditional_convergence_gives_no_value(source):
    with pytest.raises((Undecided, Undefined)):
        value(parse_term(source, SCOPE), {}, COARSE)


def test_convergence_at_the_border_is_not_taken_for_divergence():
    assert value(parse_term("integral(1/(x*ln(x)^2), (x, e, oo))", SCOPE), {}, COARSE).contains(1)


def test_summands_that_diverge_may_cancel():
    with suppress(Undecided):
        assert value(parse_term("sum(1/k - 1/(k + 1), (k, 1, oo))", SCOPE), {}, COARSE).contains(1)


def test_a_close_comparison_gets_a_finer_enclosure():
    assert holds(parse_formula("1.644934066848 < sum(1/k^2, (k, 1, oo)) < 1.644934066849", SCOPE), {})
    assert holds(
        parse_formula("0.886226925452 < integral(exp(-x^2), (x, 0, oo)) < 0.886226925453", SCOPE), {}
    )


def test_random_gamma_integrals_and_hurwitz_series():
    rng = random.Random(1)
    gamma = parse_term("integral(x^(s - 1)*exp(-c*x), (x, a, oo))", SCOPE)
    hurwitz = parse_term("sum(c/(k + a + 1)^(s + 1), (k, 0, oo))", SCOPE)
    for _ in range(6):
        point = {name: Fraction(rng.randint(least, 12), 4) for name, least in (("s", 1), ("c", 1), ("a", 0))}
        with mpmath.workdps(40):
            s, c, a = (mpmath.mpf(x.numerator) / x.denominator for x in point.values())
            assert encloses(value(gamma, point, COARSE), mpmath.gammainc(s, a * c) / c**s, 12)
            assert encloses(value(hurwitz, point, COARSE), c * mpmath.zeta(s + 1, a + 1), 12)
