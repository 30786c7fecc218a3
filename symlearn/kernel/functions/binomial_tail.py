"""Binomial coefficients and tails: exact while that is affordable, and else in balls.

A long tail is an incomplete beta function, which is enclosed by the even part of its classical continued
fraction. Below the mean every term of that is positive, so cutting it off anywhere gives an enclosure, and
the cost hardly grows with the number of trials.
"""

import math

from flint import arb, ctx, fmpq

from symlearn.kernel.errors import Undecided
from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers.arithmetic import ONE, ZERO, Value

SHORT_TAIL = 64  # a tail of up to so many terms is always added up
_DEEPEST = 2**17  # levels of the continued fraction
_LOST_BITS = 20  # to rounding, besides those that cancel near the mean
_NEEDED_BITS = 60  # in the value of a tail


def choose(n: int, k: int) -> Value:
    if not 0 <= k <= n:
        return ZERO
    if real.affordable(min(n, min(k, n - k) * n.bit_length())):
        return fmpq(math.comb(n, k))
    return _ln_choose(n, k).exp()


def _ln_choose(n: int, k: int) -> arb:
    return arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma()


def mass(n: int, p: Value, q: Value, k: int) -> arb:
    """Pr[Bin(n, p) = k], for 0 <= k <= n and positive p and q = 1 - p."""
    return (_ln_choose(n, k) + k * arb(p).log() + (n - k) * arb(q).log()).exp()


def cumulative(n: int, p: Value, q: Value, last: int) -> Value:
    """The sum of C(n, k) p^k q^(n - k) over k <= last, taken on the side of the mode where the terms fall.

    >>> cumulative(4, ONE, ONE, 2), cumulative(2, ONE / 3, 2 * ONE / 3, 0)
    (11, 4/9)
    """
    if last < 0:
        return ZERO
    if last >= n:
        return real.power(p + q, fmpq(n))
    if real.sign(q) == 0:
        return ZERO
    if real.sign(p) == 0:
        return real.power(q, fmpq(n))
    if last > SHORT_TAIL and last * (p + q) > n * p:
        return real.power(p + q, fmpq(n)) - _lower_tail(n, q, p, n - last - 1)
    return _lower_tail(n, p, q, last)


def _lower_tail(n: int, p: Value, q: Value, last: int) -> Value:
    term = real.times(choose(n, last), real.times(real.power(p, fmpq(last)), real.power(q, fmpq(n - last))))
    if isinstance(term, arb) and last > SHORT_TAIL:
        share = at_most(n, p / (p + q), q / (p + q), last, ctx.prec * 3 // 4, needed=_NEEDED_BITS)
        return real.times(share, real.power(p + q, fmpq(n)))
    odds, total = q / p, term
    for k in range(last, 0, -1):
        term = real.settled(term * (odds * fmpq(k, n - k + 1)))
        total = real.settled(total + term)
    return total


def at_most(n: int, p: Value, q: Value, k: int, bits: int, needed: int | None = None) -> Value:
    """Pr[Bin(n, p) <= k], where q is 1 - p. The smaller tail is accurate to about so many bits.

    If the longest fraction gives fewer than `needed`, no precision would help, and Undecided is raised.

    >>> with ctx.workprec(192):
    ...     at_most(10**12, fmpq(1, 2), fmpq(1, 2), 499_999_000_000, 40).str(8, radius=False)
    '0.022750186'
    """
    if k < 0 or (k < n and q == 0):
        return ZERO
    if k >= n or p == 0:
        return ONE
    if (n + 1) * p > k + 1:
        return _below_mean(n, arb(p), arb(q), k, bits, needed)
    return 1 - _below_mean(n, arb(q), arb(p), n - k - 1, bits, needed)


def _below_mean(n: int, p: arb, q: arb, k: int, bits: int, needed: int | None) -> Value:
    if not (n + 1) * p > k:
        return arb(0.5, 0.5)
    known = min(ctx.prec, p.rel_accuracy_bits(), q.rel_accuracy_bits())
    depth, bits = 8, min(bits, known - n.bit_length() // 2 - _LOST_BITS)
    while True:
        rest = _fraction(n - k, k + 1, q, p, min(depth, k + 1))  # at depth k + 1 it ends by itself
        if (accuracy := rest.rel_accuracy_bits()) > bits or depth > min(k, _DEEPEST):
            break
        depth *= 2
    if needed is not None and _DEEPEST < depth <= k and accuracy < needed:
        raise Undecided("a binomial tail has too many trials, so near its mean")
    return real.settled(rest * mass(n, p, q, k) * p * (n - k))


def _fraction(a: int, b: int, x: arb, y: arb, depth: int) -> arb:
    """The incomplete beta function I_x(a, b), divided by x^a y^b / B(a, b), where y is 1 - x."""
    lead, square, slope = a * y - b * x + 1, x * x, 2 - x

    def denominator(m: int) -> arb:
        middle = x * (m * (b - m)) / (a + 2 * m - 1) if m else 0
        return m + middle + (lead + m * slope) * (a + m) / (a + 2 * m + 1)

    inverse = (1 / denominator(depth)).union(arb(0))  # the rest of the fraction only adds to it
    for m in range(depth, 0, -1):
        numerator = square * ((a + m - 1) * (a + b + m - 1) * m * (b - m)) / (a + 2 * m - 1) ** 2
        inverse = 1 / (denominator(m - 1) + numerator * inverse)
    return inverse
