"""Sine, cosine and tangent, of an angle in radians."""

from collections.abc import Callable

from flint import arb, arb_series, fmpq

from symlearn.kernel.functions.record import (
    ALWAYS,
    Case,
    Derivative,
    Function,
    Gap,
    Lemma,
    Range,
    Symmetry,
    total,
)
from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers import intervals, series
from symlearn.kernel.numbers.arithmetic import ONE, ZERO, Value
from symlearn.kernel.numbers.intervals import NEGATIVE, NOT_POSITIVE, POSITIVE
from symlearn.kernel.numbers.spans import REALS, SIGNED_UNIT, Span, point

_sin, _cos = total(arb.sin, ZERO), total(arb.cos, ONE)
_MULTIPLE = "floor(x/pi) == x/pi"


def _tan(x: Value) -> Value:
    return real.divide(_sin(x), _cos(x))


def _may_reach(x: Span, angle: fmpq, period: int) -> bool:
    """Whether the span may hold (angle + k*period)*pi for an integer k."""
    turns = ((x / point(arb.pi()) - point(angle)) / point(period)).integers()
    return not turns.low > turns.high


def _wave(function: Callable[[Value], Value], x: Span, crest: fmpq) -> Span:
    """It is 1 at crest*pi and -1 half a period later, and is monotone between."""
    if not x.bounded:
        return SIGNED_UNIT
    found = point(function(x.low)).hull(point(function(x.high)))
    for angle, extreme in ((crest, 1), (crest + 1, -1)):
        found = found.hull(point(extreme)) if _may_reach(x, angle, 2) else found
    return found.meet(SIGNED_UNIT)


FUNCTIONS = (
    Function(
        name="sin",
        parameters=("x",),
        variadic=False,
        gaps=(),
        integer="no",
        value=_sin,
        enclosure=lambda x: _wave(_sin, x, ONE / 2),
        series=arb_series.sin,
        derivative=Derivative("cos(x)", ALWAYS),
        cases=(
            Case(_MULTIPLE, "0"),
            Case("x == pi/6", "1/2"),
            Case("x == pi/4", "sqrt(2)/2"),
            Case("x == pi/3", "sqrt(3)/2"),
        ),
        symmetry=Symmetry(mirrored="-sin(x)", turned="cos(x)"),
        ranges=(
            Range("0 < x < pi", POSITIVE),
            Range("0 <= x <= pi", intervals.NATURAL),
            Range("-pi < x < 0 or pi < x < 2*pi", NEGATIVE),
            Range("-pi <= x <= 0 or pi <= x <= 2*pi", NOT_POSITIVE),
        ),
        enclosed_in_proofs=True,
        facts={
            "pythagoras": Lemma(ALWAYS, "sin(x)^2 + cos(x)^2 == 1"),
            "sine-of-sum": Lemma(ALWAYS, "sin(x + y) == sin(x)*cos(y) + cos(x)*sin(y)"),
        },
        latex=r"\sin\left(#*\right)",
        sympy="sin",
    ),
    Function(
        name="cos",
        parameters=("x",),
        variadic=False,
        gaps=(),
        integer="no",
        value=_cos,
        enclosure=lambda x: _wave(_cos, x, ZERO),
        series=arb_series.cos,
        derivative=Derivative("-sin(x)", ALWAYS),
        cases=(
            Case(_MULTIPLE, "(-1)^floor(x/pi)"),
            Case("x == pi/6", "sqrt(3)/2"),
            Case("x == pi/4", "sqrt(2)/2"),
            Case("x == pi/3", "1/2"),
        ),
        symmetry=Symmetry(mirrored="cos(x)", turned="-sin(x)"),
        ranges=(
            Range("-pi/2 < x < pi/2", POSITIVE),
            Range("-pi/2 <= x <= pi/2", intervals.NATURAL),
            Range("pi/2 < x < 3*pi/2", NEGATIVE),
            Range("pi/2 <= x <= 3*pi/2", NOT_POSITIVE),
            Range("0 < x < 2*pi or -2*pi < x < 0", NEGATIVE.plus(intervals.exactly(ONE))),
            Range("-pi < x < pi", POSITIVE.plus(intervals.exactly(-ONE))),
        ),
        enclosed_in_proofs=True,
        facts={"cosine-of-sum": Lemma(ALWAYS, "cos(x + y) == cos(x)*cos(y) - sin(x)*sin(y)")},
        latex=r"\cos\left(#*\right)",
        sympy="cos",
    ),
    Function(
        name="tan",
        parameters=("x",),
        variadic=False,
        gaps=(Gap("cos(x) == 0", "the tangent of a right angle"),),
        integer="no",
        value=_tan,
        enclosure=lambda x: REALS if _may_reach(x, ONE / 2, 1) else x.rising(_tan),
        series=lambda x: x.sin() * series.inverse(x.cos()),
        derivative=Derivative("1/cos(x)^2", "cos(x) != 0"),
        cases=(Case(ALWAYS, "sin(x)/cos(x)"),),
        symmetry=None,
        ranges=(),
        enclosed_in_proofs=False,
        facts={},
        latex=r"\tan\left(#*\right)",
        sympy="tan",
    ),
)
