"""The inverses of sine, cosine and tangent."""

from flint import arb, arb_series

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
from symlearn.kernel.numbers import series
from symlearn.kernel.numbers.arithmetic import ONE, ZERO, Value
from symlearn.kernel.numbers.intervals import NEGATIVE, POSITIVE
from symlearn.kernel.numbers.spans import SIGNED_UNIT, Span, between

_OUTSIDE = "a sine or cosine is outside [-1, 1]"
_atan = total(arb.atan, ZERO)


def _ratio(x: Value) -> arb:
    real.require(real.sign(1 - x) >= 0 and real.sign(1 + x) >= 0, _OUTSIDE)
    return arb(x)


def _asin(x: Value) -> Value:
    return ZERO if real.equals(x, ZERO) else _ratio(x).asin()


def _acos(x: Value) -> Value:
    return ZERO if real.equals(x, ONE) else _ratio(x).acos()


def _half_turn() -> Span:
    return between(-arb.pi() / 2, arb.pi() / 2)


def _acos_enclosure(x: Span) -> Span:
    return (-x).meet(SIGNED_UNIT).rising(lambda end: _acos(-end), between(ZERO, arb.pi()))


def _inside(x: arb_series) -> arb_series:
    series.positive(1 - x)
    series.positive(1 + x)
    return x


FUNCTIONS = (
    Function(
        name="asin",
        parameters=("x",),
        variadic=False,
        gaps=(Gap("x < -1", _OUTSIDE), Gap("x > 1", _OUTSIDE)),
        integer="no",
        value=_asin,
        enclosure=lambda x: x.meet(SIGNED_UNIT).rising(_asin, _half_turn()),
        series=lambda x: _inside(x).asin(),
        derivative=Derivative("1/sqrt(1 - x^2)", "-1 < x < 1"),
        cases=(
            Case("x == 0", "0"),
            Case("x == 1/2", "pi/6"),
            Case("x == sqrt(2)/2", "pi/4"),
            Case("x == sqrt(3)/2", "pi/3"),
            Case("x == 1", "pi/2"),
        ),
        symmetry=Symmetry(mirrored="-asin(x)", turned=None),
        ranges=(Range("x > 0", POSITIVE), Range("x < 0", NEGATIVE)),
        enclosed_in_proofs=True,
        facts={
            "asin": Lemma(
                "-1 <= x <= 1",
                "sin(asin(x)) == x and cos(asin(x)) == sqrt(1 - x^2) and -pi/2 <= asin(x) <= pi/2",
            ),
            "asin-inverse": Lemma("-pi/2 <= x <= pi/2", "asin(sin(x)) == x"),
        },
        latex=r"\arcsin\left(#*\right)",
        sympy="asin",
    ),
    Function(
        name="acos",
        parameters=("x",),
        variadic=False,
        gaps=(Gap("x < -1", _OUTSIDE), Gap("x > 1", _OUTSIDE)),
        integer="no",
        value=_acos,
        enclosure=_acos_enclosure,
        series=lambda x: _inside(x).acos(),
        derivative=Derivative("-1/sqrt(1 - x^2)", "-1 < x < 1"),
        cases=(
            Case("x == 0", "pi/2"),
            Case("x == 1/2", "pi/3"),
            Case("x == sqrt(2)/2", "pi/4"),
            Case("x == sqrt(3)/2", "pi/6"),
            Case("x == 1", "0"),
        ),
        symmetry=Symmetry(mirrored="pi - acos(x)", turned=None),
        ranges=(Range("x < 1", POSITIVE),),
        enclosed_in_proofs=True,
        facts={
            "acos": Lemma(
                "-1 <= x <= 1", "cos(acos(x)) == x and sin(acos(x)) == sqrt(1 - x^2) and acos(x) <= pi"
            ),
            "acos-inverse": Lemma("0 <= x <= pi", "acos(cos(x)) == x"),
            "complementary-angles": Lemma("-1 <= x <= 1", "asin(x) + acos(x) == pi/2"),
        },
        latex=r"\arccos\left(#*\right)",
        sympy="acos",
    ),
    Function(
        name="atan",
        parameters=("x",),
        variadic=False,
        gaps=(),
        integer="no",
        value=_atan,
        enclosure=lambda x: x.rising(_atan, _half_turn()),
        series=arb_series.atan,
        derivative=Derivative("1/(1 + x^2)", ALWAYS),
        cases=(
            Case("x == 0", "0"),
            Case("x == sqrt(3)/3", "pi/6"),
            Case("x == 1", "pi/4"),
            Case("x == sqrt(3)", "pi/3"),
        ),
        symmetry=Symmetry(mirrored="-atan(x)", turned=None),
        ranges=(Range("x > 0", POSITIVE), Range("x < 0", NEGATIVE)),
        enclosed_in_proofs=True,
        facts={
            "atan": Lemma(ALWAYS, "sin(atan(x)) == x/sqrt(1 + x^2) and cos(atan(x)) == 1/sqrt(1 + x^2)"),
            "atan-range": Lemma(ALWAYS, "-pi/2 < atan(x) < pi/2"),
            "atan-inverse": Lemma("-pi/2 < x < pi/2", "atan(tan(x)) == x"),
            "atan-reciprocal": Lemma("x > 0", "atan(x) + atan(1/x) == pi/2"),
        },
        latex=r"\arctan\left(#*\right)",
        sympy="atan",
    ),
)
