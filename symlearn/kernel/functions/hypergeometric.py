"""The tails of the number of marked items in n draws, without replacement, from N of which K are marked."""

from flint import arb, ctx, fmpq

from symlearn.kernel.errors import Undecided
from symlearn.kernel.functions.binomial_tail import choose
from symlearn.kernel.functions.record import ALWAYS, Case, Function, Gap, Lemma, Range, count_gaps
from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers import intervals
from symlearn.kernel.numbers.arithmetic import ONE, ZERO, Value
from symlearn.kernel.numbers.spans import UNIT, Span, monotone

MAX_TERMS = 2_000_000
STRIDE = 16  # terms between two tests of whether the rest of a tail is negligible
_GAPS = (
    *count_gaps("N", "the number of items"),
    *count_gaps("K", "the number of marked items"),
    *count_gaps("n", "the number of draws"),
    Gap("K > N", "more items are marked than there are"),
    Gap("n > N", "more items are drawn than there are"),
)
_SIZES = "0 <= K <= N and 0 <= n <= N"


def _lower_tail(size: int, marked: int, draws: int, last: int) -> Value:
    """Add the terms from `last` down. Their ratios fall, so a geometric series bounds those that are left."""
    ways = real.times(choose(marked, last), choose(size - marked, draws - last))
    total = term = real.divide(ways, choose(size, draws))
    for k in range(last, max(0, draws + marked - size), -1):
        if last - k > MAX_TERMS:
            raise Undecided(f"a hypergeometric tail needs more than {MAX_TERMS:,} terms")
        ratio = fmpq(k * (size - marked - draws + k), (marked - k + 1) * (draws - k + 1))
        if k % STRIDE == 0 and isinstance(term, arb) and ratio < 1:
            rest = term * ratio / (1 - ratio)
            if rest < total * arb(2) ** -ctx.prec:
                return total + rest.union(arb(0))
        term = real.settled(term * ratio)
        total = real.settled(total + term)
    return total


def _le(items: Value, marks: Value, sample: Value, t: Value) -> Value:
    size, marked, draws = (real.natural(x, "a count") for x in (items, marks, sample))
    real.require(max(marked, draws) <= size, "a count is above the number of items")
    last = int(real.floor(t).p)
    if last < max(0, draws + marked - size):
        return ZERO
    if last >= min(marked, draws):
        return ONE
    marked, draws = max(marked, draws), min(marked, draws)  # the law is symmetric in them
    if last * size > marked * draws:  # above the mean, the unmarked items have the short tail
        return 1 - _lower_tail(size, size - marked, draws, draws - last - 1)
    return _lower_tail(size, marked, draws, last)


def _ge(size: Value, marked: Value, draws: Value, t: Value) -> Value:
    return _le(size, size - marked, draws, draws - t)


def _le_enclosure(size: Span, marked: Span, draws: Span, t: Span) -> Span:
    """It rises with N and t, and falls with K and n."""
    arguments = [size.naturals(), -marked.naturals(), -draws.naturals(), t.floor()]
    return monotone(lambda size, marked, draws, t: _le(size, -marked, -draws, t), arguments, UNIT)


def _ge_enclosure(size: Span, marked: Span, draws: Span, t: Span) -> Span:
    """It rises with K and n, and falls with N and t."""
    arguments = [-size.naturals(), marked.naturals(), draws.naturals(), -t.ceil()]
    return monotone(lambda size, marked, draws, t: _ge(-size, marked, draws, -t), arguments, UNIT)


FUNCTIONS = (
    Function(
        name="hypergeom_le",
        parameters=("N", "K", "n", "t"),
        variadic=False,
        gaps=_GAPS,
        integer="no",
        value=_le,
        enclosure=_le_enclosure,
        series=None,
        derivative=None,
        cases=(Case(ALWAYS, "hypergeom_ge(N, N - K, n, n - t)"),),
        symmetry=None,
        ranges=(),
        enclosed_in_proofs=False,
        facts={
            "hypergeometric-tails": Lemma(
                _SIZES, "hypergeom_ge(N, K, n, k + 1) + hypergeom_le(N, K, n, k) == 1"
            )
        },
        latex=r"\Pr\left[\mathrm{Hyp}\left(#0, #1, #2\right) \le #3\right]",
        sympy=None,
    ),
    Function(
        name="hypergeom_ge",
        parameters=("N", "K", "n", "t"),
        variadic=False,
        gaps=_GAPS,
        integer="no",
        value=_ge,
        enclosure=_ge_enclosure,
        series=None,
        derivative=None,
        cases=(Case("t > n or t > K", "0"), Case("t <= 0 or t <= n + K - N", "1")),
        symmetry=None,
        ranges=(Range(ALWAYS, intervals.between(ZERO, ONE)),),
        enclosed_in_proofs=False,
        facts={
            "hypergeometric-tail": Lemma(
                _SIZES,
                "hypergeom_ge(N, K, n, k) == hypergeom_ge(N, K, n, k + 1)"
                " + binomial(K, k)*binomial(N - K, n - k)/binomial(N, n)",
            ),
            "hypergeometric-moment": Lemma(
                f"{_SIZES} and N >= 1 and x >= 1",
                "hypergeom_ge(N, K, n, t) <= (1 - K/N + K/N*x)^n/x^t",
                "Hoeffding 1963, Theorem 4",
            ),
            "hypergeometric-divergence": Lemma(
                "0 < K < N and 1 <= n <= N and n*K/N <= t <= n",
                "hypergeom_ge(N, K, n, t) <= exp(-n*kl(t/n, K/N))",
                "Hoeffding 1963, Theorems 1 and 4",
            ),
        },
        latex=r"\Pr\left[\mathrm{Hyp}\left(#0, #1, #2\right) \ge #3\right]",
        sympy=None,
    ),
)
