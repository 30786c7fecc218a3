"""The tails of the number of successes in n trials, each of chance p."""

from flint import ctx

from symlearn.kernel.functions.binomial_tail import at_most, cumulative
from symlearn.kernel.functions.counting import CLRS
from symlearn.kernel.functions.record import (
    ALWAYS,
    Case,
    Function,
    Lemma,
    Range,
    count_gaps,
    probability_gaps,
)
from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers import intervals
from symlearn.kernel.numbers.arithmetic import ONE, ZERO, Value
from symlearn.kernel.numbers.spans import UNIT, Span, monotone


def _le(trials: Value, p: Value, t: Value) -> Value:
    n, q, last = real.natural(trials, "the number of trials"), real.complement(p), int(real.floor(t).p)
    return ONE if last >= n else cumulative(n, p, q, last)


def _int(x: Value) -> int:
    return real.integer(x, "a count")


def _accuracy(n: Span, p: Span) -> int:
    """Enough bits to see a tail change across the range of n. This affects only speed and width."""
    if not (n.bounded and p.exact) or n.exact is not None or n.high > 4 * n.low:
        return ctx.prec // 4
    size, width, rarity = _int(n.high), _int(n.high) - _int(n.low), _int(real.floor(1 / p.low))
    return 8 + max(0, (size * rarity).bit_length() // 2 - width.bit_length())


def _le_enclosure(n: Span, p: Span, t: Span) -> Span:
    """It falls with n and p, and rises with t."""
    n, p = n.naturals(), p.meet(UNIT)
    arguments, bits = [-n, -p, t.floor()], _accuracy(n, p)
    return monotone(lambda n, p, k: at_most(_int(-n), -p, 1 + p, _int(k), bits), arguments, UNIT)


def _ge_enclosure(n: Span, p: Span, t: Span) -> Span:
    """It rises with n and p, and falls with t."""
    n, p = n.naturals(), p.meet(UNIT)
    arguments, bits = [n, p, -t.ceil()], _accuracy(n, p)
    return monotone(lambda n, p, k: at_most(_int(n), 1 - p, p, _int(n) + _int(k), bits), arguments, UNIT)


FUNCTIONS = (
    Function(
        name="binom_le",
        parameters=("n", "p", "t"),
        variadic=False,
        gaps=(*count_gaps("n", "the number of trials"), *probability_gaps("p")),
        integer="no",
        value=_le,
        enclosure=_le_enclosure,
        series=None,
        derivative=None,
        cases=(Case(ALWAYS, "binom_ge(n, 1 - p, n - t)"),),
        symmetry=None,
        ranges=(),
        enclosed_in_proofs=False,
        facts={"tails": Lemma("n >= 0 and 0 <= p <= 1", "binom_ge(n, p, t) + binom_le(n, p, t) >= 1")},
        latex=r"\Pr\left[\mathrm{Bin}\left(#0, #1\right) \le #2\right]",
        sympy=None,
    ),
    Function(
        name="binom_ge",
        parameters=("n", "p", "t"),
        variadic=False,
        gaps=(*count_gaps("n", "the number of trials"), *probability_gaps("p")),
        integer="no",
        value=lambda n, p, t: _le(n, real.complement(p), n - t),
        enclosure=_ge_enclosure,
        series=None,
        derivative=None,
        cases=(
            Case("t > n", "0"),
            Case("t <= 0", "1"),
            Case("p == 0 and t > 0", "0"),
            Case("p == 1 and t <= n", "1"),
            Case("n - 1 < t <= n", "p^n"),
            Case("0 < t <= 1", "1 - (1 - p)^n"),
        ),
        symmetry=None,
        ranges=(Range(ALWAYS, intervals.between(ZERO, ONE)),),
        enclosed_in_proofs=False,
        facts={
            "tail": Lemma(
                "0 <= k <= n and 0 <= p <= 1",
                "binom_ge(n, p, k) == binom_ge(n, p, k + 1) + binomial(n, k)*p^k*(1 - p)^(n - k)",
            ),
            "tail-ceiling": Lemma("n >= 0 and 0 <= p <= 1", "binom_ge(n, p, t) == binom_ge(n, p, ceil(t))"),
            "tail-monotone": Lemma(
                "0 <= n <= N and 0 <= p <= q <= 1 and s <= t", "binom_ge(n, p, t) <= binom_ge(N, q, s)"
            ),
            "tail-monotone-failures": Lemma(
                "0 <= n <= N and 0 <= q <= p <= 1 and N - s <= n - t",
                "binom_ge(N, q, s) <= binom_ge(n, p, t)",
            ),
            "tail-moment": Lemma(
                "n >= 0 and 0 <= p <= 1 and x >= 1",
                "binom_ge(n, p, t) <= (1 - p + p*x)^n/x^t",
                "Chernoff 1952",
            ),
            "tail-divergence": Lemma(
                "n >= 1 and 0 < p < 1 and n*p <= t <= n",
                "binom_ge(n, p, t) <= exp(-n*kl(t/n, p))",
                "Hoeffding 1963, Theorem 1",
            ),
            "tail-union": Lemma(
                "n >= 0 and k >= 0 and 0 <= p <= 1", "binom_ge(n, p, k) <= binomial(n, k)*p^k", CLRS
            ),
            "markov": Lemma("n >= 0 and 0 <= p <= 1 and t > 0", "binom_ge(n, p, t) <= n*p/t", CLRS),
            "cantelli": Lemma(
                "n >= 0 and 0 <= p <= 1 and t > n*p",
                "binom_ge(n, p, t) <= n*p*(1 - p)/(n*p*(1 - p) + (t - n*p)^2)",
                "Cantelli 1928",
            ),
        },
        latex=r"\Pr\left[\mathrm{Bin}\left(#0, #1\right) \ge #2\right]",
        sympy=None,
    ),
)
