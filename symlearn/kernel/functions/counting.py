"""Factorials, binomial coefficients, and their sums."""

import math

from flint import arb, fmpq

from symlearn.kernel.functions.binomial_tail import choose, cumulative
from symlearn.kernel.functions.record import (
    ALWAYS,
    Case,
    Function,
    Lemma,
    Range,
    count_gaps,
    fraction_gap,
)
from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers import intervals
from symlearn.kernel.numbers.arithmetic import ONE, ZERO, Value
from symlearn.kernel.numbers.intervals import POSITIVE
from symlearn.kernel.numbers.spans import (
    FROM_ONE,
    INFINITY,
    NATURAL,
    Span,
    between,
    finite,
    monotone,
    point,
)

CLRS = "Cormen, Leiserson, Rivest and Stein, Introduction to Algorithms, appendix C"
_STIRLING = "(n + 1/2)*ln(n) - n + ln(2*pi)/2 + 1/(12*n) - 1/(360*n^3)"


def factorial(x: Value) -> Value:
    n = real.natural(x, "the argument of factorial")
    return fmpq(math.factorial(n)) if real.affordable(n * n.bit_length()) else arb(n + 1).gamma()


def _sizes(n: Value, k: Value) -> tuple[int, int]:
    return real.natural(n, "the size of the set"), real.integer(k, "the size of the subset")


def _binomial(n: Value, k: Value) -> Value:
    return choose(*_sizes(n, k))


def _binomial_enclosure(size: Span, k: Span) -> Span:
    """It rises with n, and with k up to n/2, after which it falls."""
    n, k = size.naturals(), k.integers()
    low = point(_binomial(n.low, k.low)).hull(point(_binomial(n.low, k.high))).low if k.bounded else ZERO
    if not finite(n.high):
        return between(low, INFINITY)
    middle = real.floor(n.high / 2)
    peak = point(middle).max(Span(k.low, k.low)) if finite(k.low) else point(middle)
    top = k.high if k.high <= peak.low else peak.low
    return between(low, _binomial(n.high, top))


def _sauer(size: Value, dimension: Value) -> Value:
    """The number of subsets with at most so many members."""
    n, d = _sizes(size, dimension)
    return cumulative(n, ONE, ONE, d)


FUNCTIONS = (
    Function(
        name="factorial",
        parameters=("n",),
        variadic=False,
        gaps=count_gaps("n", "the argument of factorial"),
        integer="always",
        value=factorial,
        enclosure=lambda n: n.naturals().rising(factorial, FROM_ONE),
        series=None,
        derivative=None,
        cases=(),
        symmetry=None,
        ranges=(Range(ALWAYS, POSITIVE.whole()),),
        enclosed_in_proofs=False,
        facts={
            "stirling-series": Lemma(
                "n >= 1",
                f"exp({_STIRLING}) < factorial(n) < exp({_STIRLING} + 1/(1260*n^5))",
                "Whittaker and Watson, A Course of Modern Analysis, 12.33",
            )
        },
        latex=r"\left(#0\right)!",
        sympy="factorial",
    ),
    Function(
        name="binomial",
        parameters=("n", "k"),
        variadic=False,
        gaps=(*count_gaps("n", "the size of the set"), fraction_gap("k", "the size of the subset")),
        integer="always",
        value=_binomial,
        enclosure=_binomial_enclosure,
        series=None,
        derivative=None,
        cases=(Case("k > n", "0"), Case("k < 0", "0")),
        symmetry=None,
        ranges=(Range(ALWAYS, intervals.NATURAL),),
        enclosed_in_proofs=False,
        facts={
            "binomial": Lemma(
                "0 <= k <= n", "binomial(n, k) == factorial(n)/(factorial(k)*factorial(n - k))"
            ),
            "falling-factorial": Lemma("n >= 0 and k >= 0", "binomial(n, k) <= n^k/factorial(k)", CLRS),
            "binomial-ratios": Lemma("1 <= k <= n", "binomial(n, k) >= (n/k)^k", CLRS),
            "binomial-theorem": Lemma("n >= 1 and x > 0", "binomial(n, k) < (1 + x)^n/x^k", CLRS),
        },
        latex=r"\binom{#0}{#1}",
        sympy="binomial",
    ),
    Function(
        name="sauer",
        parameters=("n", "d"),
        variadic=False,
        gaps=(*count_gaps("n", "the size of the set"), fraction_gap("d", "the size of the subset")),
        integer="always",
        value=_sauer,
        enclosure=lambda n, d: monotone(_sauer, [n.naturals(), d.integers()], NATURAL),
        series=None,
        derivative=None,
        cases=(Case("d >= n", "2^n"), Case("d < 0", "0")),
        symmetry=None,
        ranges=(Range(ALWAYS, intervals.NATURAL),),
        enclosed_in_proofs=False,
        facts={
            "sauer": Lemma("n >= 0", "sauer(n, d) == sauer(n, d - 1) + binomial(n, d)"),
            "pascal": Lemma("n >= 1", "sauer(n, d) == sauer(n - 1, d) + sauer(n - 1, d - 1)"),
            "sauer-moment": Lemma("n >= 0 and 0 < x <= 1", "sauer(n, d) <= (1 + x)^n/x^d", "Chernoff 1952"),
        },
        latex=r"\operatorname{sauer}\left(#*\right)",
        sympy=None,
    ),
)
