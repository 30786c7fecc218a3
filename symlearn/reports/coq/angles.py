"""Ranges of sines, cosines and arctangents, with a reason for each end."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

from flint import arb, fmpq

from symlearn.kernel.language.terms import And, App, Cmp, Num, Term, app, compare
from symlearn.kernel.numbers.intervals import (
    NATURAL,
    NEGATIVE,
    NOT_POSITIVE,
    POSITIVE,
    Interval,
    between,
    exactly,
)
from symlearn.kernel.numbers.rationals import to_fmpq
from symlearn.kernel.scalar.algebra import Atom, Expr, atom, raised
from symlearn.reports.coq.enclosures import Arithmetic, Enclosure, Rising, above, below
from symlearn.reports.coq.shapes import leaf, number

ANGULAR = ("sin", "cos", "atan")
_HALF, _PI = Fraction(1, 2), raised(atom("pi"))
_UNIT = between(fmpq(-1), fmpq(1))
# Beyond these, Coq's `interval` may lose the digits that are asked of it.
_FARTHEST, _SMALLEST = 100, fmpq(1, 10**20)


class _Arc(NamedTuple):
    """Between these multiples of pi the function's value lies in a half-line. Open or closed, both are."""

    function: str
    start: Fraction | int
    end: Fraction | int
    values: Interval
    lemma: str


_ARCS = (
    _Arc("sin", 0, 1, POSITIVE, "sin_positive"),
    _Arc("sin", 0, 1, NATURAL, "sin_nonneg"),
    _Arc("sin", -1, 0, NEGATIVE, "sin_negative"),
    _Arc("sin", -1, 0, NOT_POSITIVE, "sin_nonpos"),
    _Arc("cos", -_HALF, _HALF, POSITIVE, "cos_positive"),
    _Arc("cos", -_HALF, _HALF, NATURAL, "cos_nonneg"),
    _Arc("cos", _HALF, 3 * _HALF, NEGATIVE, "cos_negative"),
    _Arc("cos", _HALF, 3 * _HALF, NOT_POSITIVE, "cos_nonpos"),
    _Arc("cos", 0, 2, NEGATIVE.plus(exactly(fmpq(1))), "cos_below_one"),
)


def enclosures(place: Arithmetic, a: Atom, range_of: Callable[[Expr], Enclosure]) -> Iterator[Enclosure]:
    term, x = leaf(a), range_of(a.args[0])
    if a.op == "atan":
        origin = (fmpq(0), fmpq(0), ["atan_0"])
        yield place.image(x, Rising(lambda t: app("atan", t), arb.atan, origin, "order_atan"))
        return
    bound = And((compare(-1, "<=", term), compare(term, "<=", 1)))
    yield place.enclosed(term, _UNIT, [place.by(bound, f"{a.op.upper()}_bound", x.term)])
    for arc in _ARCS:
        if arc.function == a.op and (found := _on_arc(place, a, arc, range_of)):
            yield found
    if place.digits and x.interval.bounded and (found := _near_middle(place, a.op, x)):
        yield found


def _on_arc(place: Arithmetic, a: Atom, arc: _Arc, range_of: Callable[[Expr], Enclosure]) -> Enclosure | None:
    rises = arc.values.high.infinite
    edge, term, x = arc.values[0 if rises else 1], leaf(a), range_of(a.args[0]).term
    op, allowed = ("<", {1}) if edge.nudge else ("<=", {0, 1})
    past = range_of(a.args[0] - _PI * to_fmpq(arc.start))
    short = range_of(_PI * to_fmpq(arc.end) - a.args[0])
    if not past.interval.signs | short.interval.signs <= allowed:
        return None
    start, end = (App("*", (Num(Fraction(k)), app("pi"))) for k in (arc.start, arc.end))
    inside = place.linear(Cmp(op, start, x), past.low), place.linear(Cmp(op, x, end), short.low)
    return place.enclosed(
        term, arc.values, [place.by((above if rises else below)(term, edge), arc.lemma, *inside)]
    )


def _near_middle(place: Arithmetic, op: str, x: Enclosure) -> Enclosure | None:
    """A sine or cosine moves no further than its argument does."""
    low, high = (end.value for end in x.interval)
    middle, radius = (low + high) / 2, (high - low) / 2
    if radius > 1 or abs(middle) > _FARTHEST:
        return None
    function = arb.sin if op == "sin" else arb.cos
    least, greatest = (place.rounded(lambda: function(arb(middle)), direction) for direction in (-1, 1))
    if least is None or greatest is None or abs(least) < _SMALLEST:
        return None
    c, r, term, value = number(middle), number(radius), app(op, x.term), between(least, greatest)

    def around(centre: Term, inner: Term) -> tuple[Cmp, Cmp]:
        return Cmp("<=", App("+", (centre, app("neg", r))), inner), Cmp("<=", inner, App("+", (centre, r)))

    inside = (place.linear(side, x.low, x.high) for side in around(c, x.term))
    near = place.by(And(around(app(op, c), term)), f"{op}_near", c, r, x.term, *inside)
    lower, upper = (
        place.numerically(above(app(op, c), value.low)),
        place.numerically(below(app(op, c), value.high)),
    )
    return place.enclosed(term, value.plus(between(-radius, radius)), [near, lower], [near, upper])
