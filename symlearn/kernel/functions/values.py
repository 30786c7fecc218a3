"""The value of each numeric function of the claim language."""

import math
from collections.abc import Callable

from flint import arb, ctx, fmpq

from symlearn.kernel.errors import Undecided
from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers.arithmetic import ONE, TWO, ZERO, Value

MAX_TAIL_TERMS = 2_000_000


def _factorial(x: Value) -> Value:
    n = real.natural(x, "the argument of factorial")
    return fmpq(math.factorial(n)) if real.affordable(n * n.bit_length()) else arb(n + 1).gamma()


def _choose(n: int, k: int) -> Value:
    if not 0 <= k <= n:
        return ZERO
    if real.affordable(min(n, min(k, n - k) * n.bit_length())):
        return fmpq(math.comb(n, k))
    return (arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma()).exp()


def _lower_tail(n: int, p: Value, q: Value, last: int) -> Value:
    """The sum of C(n, k) p^k q^(n - k) over 0 <= k <= last < n, for positive p and q."""
    term = real.times(_choose(n, last), real.times(real.power(p, fmpq(last)), real.power(q, fmpq(n - last))))
    odds, total = q / p, term
    for k in range(last, 0, -1):
        if last - k > MAX_TAIL_TERMS:
            raise Undecided(f"a binomial tail needs more than {MAX_TAIL_TERMS:,} terms")
        ratio = odds * fmpq(k, n - k + 1)
        # The ratios fall with k, so a geometric series bounds what is left.
        if k % 64 == 0 and isinstance(term, arb) and ratio < 1:
            rest = term * ratio / (1 - ratio)
            if rest < total * arb(2) ** -ctx.prec:
                return total + rest.union(arb(0))
        term = real.settled(term * ratio)
        total = real.settled(total + term)
    return total


def _cumulative(n: int, p: Value, q: Value, last: int) -> Value:
    """The same for any `last`, summed on the side of the mode where the terms fall."""
    if last < 0:
        return ZERO
    if last >= n:
        return real.power(p + q, fmpq(n))
    if real.sign(q) == 0:
        return ZERO
    if real.sign(p) == 0:
        return real.power(q, fmpq(n))
    if last > 64 and last * (p + q) > n * p:
        return real.power(p + q, fmpq(n)) - _lower_tail(n, q, p, n - last - 1)
    return _lower_tail(n, p, q, last)


def _complement(p: Value) -> Value:
    real.require(real.sign(p) >= 0 and real.sign(1 - p) >= 0, "a probability is outside [0, 1]")
    return 1 - p


def _binom_le(trials: Value, p: Value, t: Value) -> Value:
    n, q, last = real.natural(trials, "the number of trials"), _complement(p), int(real.floor(t).p)
    return ONE if last >= n else _cumulative(n, p, q, last)


def _x_ln_ratio(x: Value, y: Value) -> Value:
    return ZERO if real.sign(x) == 0 else real.times(x, real.ln(real.divide(x, y)))


def _entropy(p: Value) -> Value:
    if real.equals(p, ONE / 2):
        return ONE
    return real.divide(-_x_ln_ratio(_complement(p), ONE) - _x_ln_ratio(p, ONE), real.ln(TWO))


def _kl(p: Value, q: Value) -> Value:
    return _x_ln_ratio(_complement(p), _complement(q)) + _x_ln_ratio(p, q)


def _sizes(n: Value, k: Value) -> tuple[int, int]:
    return real.natural(n, "the size of the set"), real.integer(k, "the size of the subset")


def _sauer(size: Value, dimension: Value) -> Value:
    n, d = _sizes(size, dimension)
    return _cumulative(n, ONE, ONE, d)


def _entire(function: Callable[[arb], arb], at_zero: fmpq) -> Callable[[Value], Value]:
    return lambda x: at_zero if real.equals(x, ZERO) else function(arb(x))


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "e": arb.const_e,
    "pi": arb.pi,
    "neg": lambda x: -x,
    "/": real.divide,
    "^": real.power,
    "exp": _entire(arb.exp, ONE),
    "sinh": _entire(arb.sinh, ZERO),
    "cosh": _entire(arb.cosh, ONE),
    "tanh": _entire(arb.tanh, ZERO),
    "ln": real.ln,
    "log2": lambda x: real.log(x, TWO),
    "log": real.log,
    "sqrt": real.sqrt,
    "abs": abs,
    "max": real.maximum,
    "min": lambda *xs: -real.maximum(*(-x for x in xs)),
    "floor": real.floor,
    "ceil": lambda x: -real.floor(-x),
    "factorial": _factorial,
    "binomial": lambda n, k: _choose(*_sizes(n, k)),
    "sauer": _sauer,
    "binom_le": _binom_le,
    "binom_ge": lambda n, p, t: _binom_le(n, _complement(p), n - t),
    "kl": _kl,
    "entropy": _entropy,
}
