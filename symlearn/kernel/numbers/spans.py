"""Closed intervals whose ends may be infinite, or far too large or small to write out, such as 2^-(10^12).

All enclosures are spans. Only the bounds in goals are `intervals`, whose exact and open ends format 1 fixes.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce

from flint import arb, fmpq

from symlearn.kernel.errors import Undecided
from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers.arithmetic import ONE, ZERO, Value

INFINITY = arb("inf")


def finite(x: Value) -> bool:
    return isinstance(x, fmpq) or x.is_finite()


def _is_whole(x: Value) -> bool:
    return isinstance(x, fmpq) and x.q == 1


def _down(x: Value) -> Value:
    if isinstance(x, fmpq) and real.affordable(x.height_bits()):
        return x
    low = arb(x).lower()
    return -INFINITY if not low.is_finite() else ZERO if low == 0 else low


def _lesser(x: Value, y: Value) -> Value:
    return x if x <= y else y if y <= x else arb(x).min(arb(y))


def _greater(x: Value, y: Value) -> Value:
    return -_lesser(-x, -y)


@dataclass(frozen=True, slots=True)
class Span:
    """Each end is a rational, a ball of no width, or infinite. The values themselves are finite.

    >>> x = between(fmpq(-1), fmpq(2))
    >>> x * x + point(ONE)
    Span(low=-1, high=5)
    """

    low: Value
    high: Value

    @property
    def bounded(self) -> bool:
        return finite(self.low) and finite(self.high)

    @property
    def exact(self) -> fmpq | None:
        """The only value, if there is just one and it is rational."""
        return self.low if isinstance(self.low, fmpq) and real.equals(self.high, self.low) else None

    @property
    def signs(self) -> frozenset[int]:
        excluded = {-1: self.low >= 0, 0: self.low > 0 or self.high < 0, 1: self.high <= 0}
        return frozenset(sign for sign, out in excluded.items() if not out)

    def __neg__(self) -> Span:
        return between(-self.high, -self.low)

    def __add__(self, other: Span) -> Span:
        return between(self.low + other.low, self.high + other.high)

    def __sub__(self, other: Span) -> Span:
        return self + -other

    def __mul__(self, other: Span) -> Span:
        corners = [(x, y) for x in (self.low, self.high) for y in (other.low, other.high)]
        values = [ZERO if x == 0 or y == 0 else x * y for x, y in corners]
        bounded = [x for x in values if finite(x)]
        low = ZERO if not bounded else reduce(_lesser, bounded)
        high = ZERO if not bounded else reduce(_greater, bounded)
        beyond = [x for x in values if not finite(x)]
        return between(
            low if all(x > 0 for x in beyond) else -INFINITY, high if all(x < 0 for x in beyond) else INFINITY
        )

    def __truediv__(self, other: Span) -> Span:
        if 0 in other.signs:
            raise Undecided("a divisor may be zero")
        low, high = (1 / x if finite(x) else ZERO for x in (other.high, other.low))
        return self * between(low, high)

    def __abs__(self) -> Span:
        return between(_greater(ZERO, _greater(self.low, -self.high)), _greater(self.high, -self.low))

    def meet(self, other: Span) -> Span:
        return between(_greater(self.low, other.low), _lesser(self.high, other.high))

    def hull(self, other: Span) -> Span:
        return between(_lesser(self.low, other.low), _greater(self.high, other.high))

    def max(self, other: Span) -> Span:
        return between(_greater(self.low, other.low), _greater(self.high, other.high))

    def rising(self, function: Callable[[Value], Value], within: Span | None = None) -> Span:
        """The image under a function that never falls, and whose values lie `within`."""
        return monotone(function, [self], within or REALS)

    def floor(self) -> Span:
        def rounded(end: Value) -> Value:
            with suppress(Undecided):
                return real.floor(end)
            return arb(end).floor()

        return self.rising(rounded)

    def ceil(self) -> Span:
        return -(-self).floor()

    def integers(self) -> Span:
        """The least span with the same integers. Its ends cross if there are none."""
        return (
            self if _is_whole(self.low) and _is_whole(self.high) else Span(self.ceil().low, self.floor().high)
        )

    def naturals(self) -> Span:
        return (self if self.low >= 0 else self.meet(NATURAL)).integers()

    def exp(self) -> Span:
        return self.rising(lambda x: ONE if x == 0 else arb(x).exp(), NATURAL)

    def ln(self) -> Span:
        """Of the positive values."""
        return self.rising(lambda x: real.ln(x) if x > 0 else INFINITY)


def between(low: Value, high: Value) -> Span:
    """The ends are rounded outwards."""
    return Span(_down(low), -_down(-high))


def point(x: Value | int) -> Span:
    return between(fmpq(x), fmpq(x)) if isinstance(x, int) else between(x, x)


def monotone(function: Callable[..., Value], arguments: list[Span], within: Span) -> Span:
    """The image under a function that never falls in any argument. `within` serves at a corner that fails."""

    def at(corner: list[Value]) -> Value:
        try:
            return function(*corner) if all(map(finite, corner)) else INFINITY
        except Undecided:
            return INFINITY  # not finite, so each end is rounded outwards to infinity

    lows, highs = [x.low for x in arguments], [x.high for x in arguments]
    low = at(lows)
    same = all(x == y for x, y in zip(lows, highs, strict=True))
    return between(low, low if same else at(highs)).meet(within)


REALS, NATURAL, UNIT = Span(-INFINITY, INFINITY), Span(ZERO, INFINITY), Span(ZERO, ONE)
FROM_ONE, SIGNED_UNIT = Span(ONE, INFINITY), Span(-ONE, ONE)
