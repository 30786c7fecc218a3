"""The gamma function on the positive reals, and the derivatives of its logarithm."""

import math

from flint import arb, arb_series, fmpq

from symlearn.kernel.errors import Undecided
from symlearn.kernel.functions.counting import factorial
from symlearn.kernel.functions.record import (
    ALWAYS,
    Case,
    Derivative,
    Function,
    Gap,
    Lemma,
    Range,
    count_gaps,
)
from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers import series
from symlearn.kernel.numbers.arithmetic import Imprecise, Value
from symlearn.kernel.numbers.intervals import NEGATIVE, POSITIVE
from symlearn.kernel.numbers.spans import (
    NATURAL,
    REALS,
    Span,
    between,
)

MAX_ORDER = 10_000  # of polygamma
_NOT_POSITIVE = "gamma or polygamma of a number that is not positive"
_LOWEST = between(fmpq(146163214, 10**8), fmpq(146163215, 10**8))  # holds the point where gamma is least
_STIRLING = "(x - 1/2)*ln(x) - x + ln(2*pi)/2 + 1/(12*x) - 1/(360*x^3)"
_DIGAMMA = "ln(x) - 1/(2*x) - 1/(12*x^2)"
_TRIGAMMA = "1/x + 1/(2*x^2) + 1/(6*x^3)"
_HANDBOOK = "NIST Handbook of Mathematical Functions"


def _gamma(x: Value) -> Value:
    real.require(real.sign(x) > 0, _NOT_POSITIVE)
    return factorial(x - 1) if isinstance(x, fmpq) and x.q == 1 else arb(x).gamma()


def _gamma_enclosure(x: Span) -> Span:
    """It is convex: it falls to its least value, and then rises."""
    if x.low >= _LOWEST.high:
        return x.rising(_gamma, NATURAL)
    falling = (-x).rising(lambda end: _gamma(-end), NATURAL)
    if x.high <= _LOWEST.low:
        return falling
    least = arb(_LOWEST.low).union(arb(_LOWEST.high)).gamma()
    return between(least, falling.max(x.rising(_gamma, NATURAL)).high)


def log_gamma_series(x: arb_series) -> arb_series:
    """FLINT's is useless on a wide ball, but from 2 on each of its derivatives is monotone."""
    if not series.positive(x)[0] >= 2:
        return log_gamma_series(x + 1) - series.ln(x)

    def coefficients(end: arb) -> list[arb]:
        found = arb_series([end, 1], prec=x.prec).lgamma()
        return [found[j] for j in range(x.prec)]

    return series.from_ends(coefficients, x)


def _polygamma(order: Value, x: Value) -> Value:
    """The derivative of order k + 1 of ln(gamma(x)). From k = 1 on it is a multiple of Hurwitz's zeta."""
    k = real.natural(order, "the order of polygamma")
    real.require(real.sign(x) > 0, _NOT_POSITIVE)
    if k > MAX_ORDER:
        raise Undecided(f"the order of polygamma is limited to {MAX_ORDER:,}")
    return arb(k + 1).zeta(arb(x)) * math.factorial(k) * (1 if k % 2 else -1) if k else arb(x).digamma()


def _polygamma_enclosure(order: Span, x: Span) -> Span:
    """Of an odd order it is positive and falls. Of an even one it rises, and is negative from order 2 on."""
    if (k := order.exact) is None:
        return REALS
    if k.p % 2:
        return (-x).rising(lambda end: _polygamma(k, -end), NATURAL)
    return x.rising(lambda end: _polygamma(k, end), -NATURAL if k else REALS)


def _polygamma_series(order: arb_series, x: arb_series) -> arb_series:
    if order.length() > 1 or not order[0].is_integer() or not order[0] >= 0:
        raise Imprecise("the order of polygamma may vary")

    def coefficients(end: arb) -> list[arb]:
        return [arb(_polygamma(order[0] + j, end)) / math.factorial(j) for j in range(x.prec)]

    return series.from_ends(coefficients, series.positive(x))


FUNCTIONS = (
    Function(
        name="gamma",
        parameters=("x",),
        variadic=False,
        gaps=(Gap("x <= 0", _NOT_POSITIVE),),
        integer="no",
        value=_gamma,
        enclosure=_gamma_enclosure,
        series=lambda x: log_gamma_series(x).exp(),
        derivative=Derivative("gamma(x)*polygamma(0, x)", "x > 0"),
        cases=(
            Case("floor(x) == x", "factorial(x - 1)"),
            Case("floor(x) == x - 1/2", "factorial(2*x - 1)*sqrt(pi)/(4^(x - 1/2)*factorial(x - 1/2))"),
        ),
        symmetry=None,
        ranges=(Range(ALWAYS, POSITIVE),),
        enclosed_in_proofs=True,
        facts={
            "gamma": Lemma("x > 0", "gamma(x + 1) == x*gamma(x)"),
            "gamma-reflection": Lemma(
                "0 < x < 1", "gamma(x)*gamma(1 - x)*sin(pi*x) == pi", f"{_HANDBOOK}, 5.5.3"
            ),
            "gamma-series": Lemma(
                "x > 0", f"{_STIRLING} < ln(gamma(x)) < {_STIRLING} + 1/(1260*x^5)", f"{_HANDBOOK}, 5.11(ii)"
            ),
        },
        latex=r"\Gamma\left(#*\right)",
        sympy="gamma",
    ),
    Function(
        name="polygamma",
        parameters=("k", "x"),
        variadic=False,
        gaps=(*count_gaps("k", "the order of polygamma"), Gap("x <= 0", _NOT_POSITIVE)),
        integer="no",
        value=_polygamma,
        enclosure=_polygamma_enclosure,
        series=_polygamma_series,
        derivative=Derivative("polygamma(k + 1, x)", "x > 0"),
        cases=(),
        symmetry=None,
        ranges=(Range("floor(k/2) != k/2", POSITIVE), Range("k > 0 and floor(k/2) == k/2", NEGATIVE)),
        enclosed_in_proofs=True,
        facts={
            "polygamma": Lemma(
                "k >= 0 and x > 0", "polygamma(k, x + 1) == polygamma(k, x) + (-1)^k*factorial(k)/x^(k + 1)"
            ),
            "digamma-series": Lemma(
                "x > 0", f"{_DIGAMMA} < polygamma(0, x) < {_DIGAMMA} + 1/(120*x^4)", f"{_HANDBOOK}, 5.11(ii)"
            ),
            "trigamma-series": Lemma(
                "x > 0", f"{_TRIGAMMA} - 1/(30*x^5) < polygamma(1, x) < {_TRIGAMMA}", "Alzer 1997, Theorem 9"
            ),
        },
        latex=r"\psi^{(#0)}\left(#1\right)",
        sympy="polygamma",
    ),
)
