"""Enclose an integral: by Taylor's theorem where the integrand is analytic, and by comparison at the ends.

The range is cut into *stretches*, each of which starts at a point where the integrand may be singular or
runs to infinity. The piece with the widest enclosure is halved until the total is narrow.
"""

import heapq
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from operator import add
from typing import NamedTuple

from flint import arb, fmpq

from symlearn.kernel.errors import Undecided, Undefined
from symlearn.kernel.evaluation.limits.ranges import NAME, Values
from symlearn.kernel.evaluation.limits.tails import tail
from symlearn.kernel.evaluation.long_sums import ORDER
from symlearn.kernel.language.sorts import INFINITY, MINUS_INFINITY, is_infinite
from symlearn.kernel.language.terms import (
    App,
    Cmp,
    Num,
    Term,
    Var,
    app,
    mul,
    nodes,
    sub,
    substitute,
    variables,
)
from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers.arithmetic import ONE, ZERO
from symlearn.kernel.numbers.rationals import to_fraction
from symlearn.kernel.numbers.spans import REALS, Span, between, point

_T = Var(NAME)
_MOST_CUTS = 8
_MOST_UNBOUNDED = 150  # halvings of pieces that have no enclosure at all
_KINKED = ("abs", "sign", "sqrt", "ln", "log2", "^")


class _Piece(NamedTuple):
    """The integral of the body over a range. A range with no end runs to infinity."""

    body: Term
    low: fmpq
    high: fmpq | None

    def halves(self) -> tuple["_Piece", "_Piece"]:
        middle = 2 * self.low if self.high is None else (self.low + self.high) / 2
        return _Piece(self.body, self.low, middle), _Piece(self.body, middle, self.high)


def _by_taylor(piece: _Piece, high: fmpq, values: Values) -> Span:
    """Integrate the expansion about the centre. The remainder's power is even, so it keeps its sign."""
    body = values.settled(piece.body, {NAME: between(piece.low, high)})
    centre, radius = arb((piece.low + high) / 2), arb((high - piece.low) / 2)
    rest = values.taylor(body, arb(piece.low).union(arb(high)), ORDER)[ORDER]
    coefficients = [*values.taylor(body, centre, ORDER - 1), rest]
    return point(
        reduce(add, (coefficients[j] * 2 * radius ** (j + 1) / (j + 1) for j in range(0, ORDER + 1, 2)))
    )


def _enclosed(piece: _Piece, values: Values) -> Span:
    body, low, high = piece
    found = REALS
    if high is None:
        with suppress(Undecided):
            found = tail(body, low, values)
        return found
    ranges = {NAME: between(low, high)}
    with suppress(Undecided):
        found = values.span(body, ranges) * point(high - low)
    with suppress(Undecided):
        return found.meet(_by_taylor(piece, high, values))
    if not found.bounded and values.has_no_value(body, ranges):
        raise Undefined("an integrand has no value on a whole interval")
    if low == 0:
        with suppress(Undecided):
            inverted = app("/", substitute(body, {NAME: app("/", 1, _T)}), app("^", _T, 2))
            found = found.meet(tail(inverted, 1 / high, values))
    return found


def _corners(body: Term, values: Values) -> Iterator[fmpq]:
    """Guesses at where the integrand is not smooth: the zeros of linear arguments. Any points would do."""
    for part in nodes(body):
        match part:
            case Cmp(_, left, right) | App("max" | "min", (left, right)):
                argument = sub(left, right)
            case App("/", (_, argument)):
                pass
            case App(op, (argument, *_)) if op in _KINKED:
                pass
            case _:
                continue
        with suppress(Undecided):
            if variables(argument) == {NAME}:
                a, b, c = (values.constant(substitute(argument, {NAME: Num(Fraction(k))})) for k in range(3))
                if isinstance(a, fmpq) and isinstance(b, fmpq) and b != a and b - a == c - b:
                    yield a / (a - b)


def _stretches(body: Term, low: Term, high: Term, values: Values) -> Iterator[_Piece]:
    def inside(x: fmpq) -> bool:
        return (is_infinite(low) or values.constant(low) < x) and (
            is_infinite(high) or values.constant(high) > x
        )

    def ray(origin: Term, step: Term) -> Term:
        moved = mul(step, _T) if origin == Num(Fraction(0)) else app("+", origin, mul(step, _T))
        return mul(app("abs", step), substitute(body, {NAME: moved}))

    cuts = sorted({x for x in (ZERO, *_corners(body, values)) if inside(x)})[:_MOST_CUTS]
    for start, end in pairwise([low, *(Num(to_fraction(x)) for x in cuts), high]):
        if is_infinite(start) or is_infinite(end):
            outwards = ray(end, Num(Fraction(-1))) if is_infinite(start) else ray(start, Num(Fraction(1)))
            yield from (_Piece(outwards, ZERO, ONE), _Piece(outwards, ONE, None))
        else:
            for origin, other in ((start, end), (end, start)):
                yield _Piece(ray(origin, app("/", sub(other, origin), 2)), ZERO, ONE)


def _direction(first: Term, last: Term, values: Values) -> int:
    """The sign of last - first. A limit is always reached, so its own Undefined is passed on."""
    for limit in (first, last):
        if not is_infinite(limit):
            values.evaluate(limit)
    if is_infinite(first) or is_infinite(last):
        return 0 if first == last else 1 if first == MINUS_INFINITY or last == INFINITY else -1
    return real.sign(values.constant(sub(last, first)))


def integral(body: Term, first: Term, last: Term, values: Values, bits: int) -> tuple[Span, int]:
    """An enclosure that aims at so many bits, and the number of pieces that it took."""
    if (direction := _direction(first, last, values)) == 0:
        return point(0), 0
    queue: list[tuple[float, int, _Piece, Span]] = []
    count = unbounded = 0
    fresh = list(_stretches(body, *((first, last) if direction > 0 else (last, first)), values))
    mass = 0.0  # the floats only steer the work
    while True:
        for piece in fresh:
            found, count = _enclosed(piece, values), count + 1
            mass += _float(abs(found).low)
            heapq.heappush(queue, (-_float(found.high - found.low), count, piece, found))
        _, _, piece, found = queue[0]
        unbounded += int(not found.bounded)
        error = -sum(entry[0] for entry in queue)
        if (found.bounded and error <= mass * 2.0**-bits) or count > 20 * bits or unbounded > _MOST_UNBOUNDED:
            total = reduce(add, (entry[3] for entry in queue))
            return total if direction > 0 else -total, count
        heapq.heappop(queue)
        mass -= _float(abs(found).low)
        fresh = list(piece.halves())


def _float(x: arb | fmpq) -> float:
    return min(float(arb(x).mid()), 1e300) if arb(x).is_finite() else float("inf")
