"""Binomial tails by a continued fraction, whose cost hardly grows with the number of trials.

The tail is an incomplete beta function, and this is the even part of its classical continued fraction.
Below the mean every term is positive, so cutting it off anywhere gives an enclosure.
"""

from flint import arb

from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers.arithmetic import ONE, ZERO, Value

_DEEPEST = 2**15


def _fraction(a: int, b: int, x: arb, y: arb, depth: int) -> arb:
    lead, square, slope = a * y - b * x + 1, x * x, 2 - x

    def denominator(m: int) -> arb:
        middle = x * (m * (b - m)) / (a + 2 * m - 1) if m else 0
        return m + middle + (lead + m * slope) * (a + m) / (a + 2 * m + 1)

    inverse = (1 / denominator(depth)).union(arb(0))  # the rest of the fraction only adds to it
    for m in range(depth, 0, -1):
        numerator = square * ((a + m - 1) * (a + b + m - 1) * m * (b - m)) / (a + 2 * m - 1) ** 2
        inverse = 1 / (denominator(m - 1) + numerator * inverse)
    return inverse


def _below_mean(n: int, p: arb, q: arb, k: int, bits: int) -> Value:
    if not (n + 1) * p > k:
        return arb(0.5, 0.5)
    depth = 8
    while True:
        rest = _fraction(n - k, k + 1, q, p, min(depth, k + 1))  # at depth k + 1 it ends by itself
        if depth > min(k, _DEEPEST) or rest.rel_accuracy_bits() > bits:
            break
        depth *= 2
    ways = arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k).lgamma()
    return real.settled(rest * (ways + (n - k) * q.log() + (k + 1) * p.log()).exp())


def at_most(n: int, p: Value, q: Value, k: int, bits: int) -> Value:
    """Pr[Bin(n, p) <= k], where q is 1 - p. The smaller tail is accurate to about so many bits.

    >>> from flint import ctx, fmpq
    >>> with ctx.workprec(192):
    ...     at_most(10**12, fmpq(1, 2), fmpq(1, 2), 499_999_000_000, 40).str(8, radius=False)
    '0.022750186'
    """
    if k < 0 or (k < n and q == 0):
        return ZERO
    if k >= n or p == 0:
        return ONE
    if (n + 1) * p > k + 1:
        return _below_mean(n, arb(p), arb(q), k, bits)
    return 1 - _below_mean(n, arb(q), arb(p), n - k - 1, bits)
