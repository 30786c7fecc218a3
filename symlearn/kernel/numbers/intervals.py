"""Intervals with rational, infinite and open ends. An operation encloses its values where it is defined.

These are the bounds that goals state, so their ends are exact and their rounding is part of format 1. That
keeps them apart from `spans`, which follow the working precision and reach numbers such as 2^-(10^12).
Everything else, the registry included, computes in spans.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from flint import arb, ctx, fmpq

from symlearn.kernel.numbers.rationals import to_fmpq
from symlearn.kernel.numbers.spans import INFINITY, Span

PRECISION = 128
_EXACT_BITS = 2048
_ZERO, _HUGE = fmpq(0), fmpq(2) ** 1500


class End(NamedTuple):
    """Ordered as tuples are: `nudge` is 1 at an open lower end, -1 at an open upper one, and else 0."""

    infinite: int
    value: fmpq
    nudge: int

    @property
    def sign(self) -> int:
        return self.infinite or (self.value > 0) - (self.value < 0)

    def __neg__(self) -> End:
        return End(-self.infinite, -self.value, -self.nudge)


LOWEST, HIGHEST, ORIGIN = End(-1, _ZERO, 1), End(1, _ZERO, -1), End(0, _ZERO, 0)


def _below(x: arb | fmpq, nudge: int) -> End:
    """A lower end of moderate size for x. FLINT aborts if asked for a huge ball's exact end."""
    if isinstance(x, fmpq) and x.height_bits() <= _EXACT_BITS:
        return End(0, x, nudge)
    with ctx.workprec(PRECISION):
        low = arb(x).lower()
        if not low > -_HUGE:
            return LOWEST
        if low > _HUGE:
            return End(0, _HUGE, 1)
        if low != 0 and abs(low) < 1 / _HUGE:
            return End(0, _ZERO if low > 0 else -1 / _HUGE, 1)
        return End(0, low.fmpq(), nudge)


def _above(x: arb | fmpq, nudge: int) -> End:
    with ctx.workprec(PRECISION):
        return -_below(-x, -nudge)


class Interval(NamedTuple):
    low: End
    high: End

    @property
    def empty(self) -> bool:
        return self.low > self.high

    @property
    def bounded(self) -> bool:
        return not (self.low.infinite or self.high.infinite)

    @property
    def signs(self) -> frozenset[int]:
        possible = {-1: self.low < ORIGIN, 0: self.low <= ORIGIN <= self.high, 1: self.high > ORIGIN}
        return frozenset(sign for sign, can in possible.items() if can)

    def meet(self, other: Interval) -> Interval:
        return Interval(max(self.low, other.low), min(self.high, other.high))

    def plus(self, other: Interval) -> Interval:
        (a, b), (c, d) = self, other
        return Interval(
            LOWEST if a.infinite or c.infinite else _below(a.value + c.value, a.nudge or c.nudge),
            HIGHEST if b.infinite or d.infinite else _above(b.value + d.value, b.nudge or d.nudge),
        )

    def scaled(self, c: fmpq) -> Interval:
        if not c:
            return exactly(c)
        low, high = (End(end.infinite, end.value * abs(c), end.nudge) for end in self)
        return Interval(low, high) if c > 0 else Interval(-high, -low)

    def times(self, other: Interval) -> Interval:
        corners = []
        for a in self:
            for b in other:
                reached = ORIGIN in (a, b) or not (a.nudge or b.nudge)
                infinite = a.sign * b.sign if a.infinite or b.infinite else 0
                corners.append((infinite, a.value * b.value, 0 if reached else 1))
        low, high = min(corners), min((-infinite, -value, nudge) for infinite, value, nudge in corners)
        return Interval(LOWEST if low[0] else _below(*low[1:]), HIGHEST if high[0] else -_below(*high[1:]))

    def magnitude(self) -> Interval:
        return Interval(max(ORIGIN, self.low, -self.high), max(self.high, -self.low))

    def reciprocal(self) -> Interval:
        if self.signs >= {-1, 1} or not self.signs - {0}:
            return REALS
        if 1 not in self.signs:
            return self.scaled(fmpq(-1)).reciprocal().scaled(fmpq(-1))
        low, high = self
        return Interval(
            POSITIVE.low if high.infinite else End(0, 1 / high.value, -high.nudge),
            End(0, 1 / low.value, -low.nudge) if low.value else HIGHEST,
        )

    def rising(self, function: Callable[[fmpq], arb | fmpq | None], floor: End = LOWEST) -> Interval:
        """The image under a strictly increasing function above `floor`; None stands for an infinite value."""
        with ctx.workprec(PRECISION):
            low, high = (None if end.infinite else function(end.value) for end in self)
            return Interval(
                floor if low is None else max(floor, _below(low, self.low.nudge)),
                HIGHEST if high is None else _above(high, self.high.nudge),
            )

    def power(self, k: int | Fraction) -> Interval:
        if k < 0:
            return self.power(-k).reciprocal()
        if isinstance(k, int):
            base = self if k % 2 else self.magnitude()
            return base.rising(lambda x: x**k if x.height_bits() * k <= _EXACT_BITS or not x else arb(x) ** k)
        if self.high < ORIGIN:
            return REALS
        return self.meet(NATURAL).rising(lambda x: x if x in (0, 1) else arb(x) ** arb(to_fmpq(k)), ORIGIN)

    def exp(self) -> Interval:
        return self.rising(lambda x: arb(x).exp(), POSITIVE.low)

    def ln(self) -> Interval:
        return self.rising(lambda x: arb(x).log() if x > 0 else None) if 1 in self.signs else REALS

    def short(self) -> Interval:
        """With long ends rounded outwards, to nine decimals."""

        def down(end: End) -> End:
            return (
                end
                if end.value.height_bits() <= 64
                else End(0, fmpq((end.value * 10**9).floor(), 10**9), end.nudge)
            )

        return Interval(down(self.low), -down(-self.high))

    def whole(self) -> Interval:
        """The least interval with the same integers."""

        def up(end: End) -> End:
            least = end.value.floor() + 1 if end.nudge else end.value.ceil()
            return end if end.infinite else End(0, fmpq(least), 0)

        return Interval(up(self.low), -up(-self.high))


def exactly(x: arb | fmpq) -> Interval:
    return Interval(_below(x, 0), _above(x, 0))


def between(low: fmpq, high: fmpq) -> Interval:
    return Interval(End(0, low, 0), End(0, high, 0))


def strictly_between(low: fmpq, high: fmpq) -> Interval:
    return Interval(End(0, low, 1), End(0, high, -1))


def to_span(x: Interval) -> Span:
    """The same interval, closed."""
    return Span(-INFINITY if x.low.infinite else x.low.value, INFINITY if x.high.infinite else x.high.value)


def from_span(x: Span) -> Interval:
    return Interval(_below(x.low, 0), _above(x.high, 0))


REALS = Interval(LOWEST, HIGHEST)
NATURAL = Interval(ORIGIN, HIGHEST)
POSITIVE = Interval(End(0, _ZERO, 1), HIGHEST)
NEGATIVE, NOT_POSITIVE = POSITIVE.scaled(fmpq(-1)), NATURAL.scaled(fmpq(-1))
