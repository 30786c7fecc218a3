"""Exponentials, logarithms, hyperbolic functions, and Lambert's W."""

from flint import arb, arb_series

from symlearn.kernel.functions.record import ALWAYS, Case, Derivative, Function, Gap, Lemma, Range, total
from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers import intervals, series
from symlearn.kernel.numbers.arithmetic import ONE, TWO, ZERO, Value
from symlearn.kernel.numbers.intervals import NEGATIVE, POSITIVE
from symlearn.kernel.numbers.spans import FROM_ONE, INFINITY, SIGNED_UNIT, Span, point

_NOT_POSITIVE = "the logarithm of a number that is not positive"
_sinh, _cosh, _tanh = total(arb.sinh, ZERO), total(arb.cosh, ONE), total(arb.tanh, ZERO)


def _log2(x: Value) -> Value:
    return real.log(x, TWO)


def _lambertw(x: Value) -> Value:
    """The w >= -1 with w*exp(w) = x."""
    real.require(real.sign(x + arb(-1).exp()) >= 0, "lambertw of a number below -1/e")
    return ZERO if real.equals(x, ZERO) else arb(x).lambertw()


def _lambertw_series(x: arb_series) -> arb_series:
    series.positive(x + arb(-1).exp())
    return x.lambertw()


FUNCTIONS = (
    Function(
        name="exp",
        parameters=("x",),
        variadic=False,
        gaps=(),
        integer="no",
        value=total(arb.exp, ONE),
        enclosure=Span.exp,
        series=arb_series.exp,
        derivative=Derivative("exp(x)", ALWAYS),
        cases=(),
        symmetry=None,
        ranges=(),
        enclosed_in_proofs=False,
        facts={},
        latex=r"\exp\left(#*\right)",
        sympy="exp",
    ),
    Function(
        name="ln",
        parameters=("x",),
        variadic=False,
        gaps=(Gap("x <= 0", _NOT_POSITIVE),),
        integer="no",
        value=real.ln,
        enclosure=Span.ln,
        series=series.ln,
        derivative=Derivative("1/x", "x > 0"),
        cases=(),
        symmetry=None,
        ranges=(),
        enclosed_in_proofs=False,
        facts={},
        latex=r"\ln\left(#*\right)",
        sympy="log",
    ),
    Function(
        name="log2",
        parameters=("x",),
        variadic=False,
        gaps=(Gap("x <= 0", _NOT_POSITIVE),),
        integer="no",
        value=_log2,
        enclosure=lambda x: (x.ln() / point(TWO).ln()).meet(x.rising(_log2)),
        series=lambda x: series.ln(x) * (1 / arb(2).log()),
        derivative=Derivative("1/(x*ln(2))", "x > 0"),
        cases=(Case(ALWAYS, "ln(x)/ln(2)"),),
        symmetry=None,
        ranges=(),
        enclosed_in_proofs=False,
        facts={},
        latex=r"\log_2\left(#*\right)",
        sympy=None,
    ),
    Function(
        name="log",
        parameters=("x", "b"),
        variadic=False,
        gaps=(
            Gap("x <= 0", _NOT_POSITIVE),
            Gap("b <= 0", _NOT_POSITIVE),
            Gap("b == 1", "a logarithm to base 1"),
        ),
        integer="no",
        value=real.log,
        enclosure=lambda x, base: x.ln() / base.ln(),
        series=lambda x, base: series.ln(x) * series.inverse(series.ln(base)),
        derivative=None,
        cases=(Case(ALWAYS, "ln(x)/ln(b)"),),
        symmetry=None,
        ranges=(),
        enclosed_in_proofs=False,
        facts={},
        latex=r"\log_{#1}\left(#0\right)",
        sympy=None,
    ),
    Function(
        name="sinh",
        parameters=("x",),
        variadic=False,
        gaps=(),
        integer="no",
        value=_sinh,
        enclosure=lambda x: x.rising(_sinh),
        series=lambda x: (x.exp() - (-x).exp()) / 2,
        derivative=Derivative("cosh(x)", ALWAYS),
        cases=(Case(ALWAYS, "(exp(x) - exp(-x))/2"),),
        symmetry=None,
        ranges=(),
        enclosed_in_proofs=False,
        facts={},
        latex=r"\sinh\left(#*\right)",
        sympy="sinh",
    ),
    Function(
        name="cosh",
        parameters=("x",),
        variadic=False,
        gaps=(),
        integer="no",
        value=_cosh,
        enclosure=lambda x: abs(x).rising(_cosh, FROM_ONE),
        series=lambda x: (x.exp() + (-x).exp()) / 2,
        derivative=Derivative("sinh(x)", ALWAYS),
        cases=(Case(ALWAYS, "(exp(x) + exp(-x))/2"),),
        symmetry=None,
        ranges=(),
        enclosed_in_proofs=False,
        facts={},
        latex=r"\cosh\left(#*\right)",
        sympy="cosh",
    ),
    Function(
        name="tanh",
        parameters=("x",),
        variadic=False,
        gaps=(),
        integer="no",
        value=_tanh,
        enclosure=lambda x: x.rising(_tanh, SIGNED_UNIT),
        series=lambda x: 1 - 2 * series.inverse((2 * x).exp() + 1),
        derivative=Derivative("1/cosh(x)^2", ALWAYS),
        cases=(Case(ALWAYS, "(exp(2*x) - 1)/(exp(2*x) + 1)"),),
        symmetry=None,
        ranges=(),
        enclosed_in_proofs=False,
        facts={},
        latex=r"\tanh\left(#*\right)",
        sympy="tanh",
    ),
    Function(
        name="lambertw",
        parameters=("x",),
        variadic=False,
        gaps=(Gap("x < -1/e", "lambertw of a number below -1/e"),),
        integer="no",
        value=_lambertw,
        enclosure=lambda x: x.rising(_lambertw, Span(-ONE, INFINITY)),
        series=_lambertw_series,
        derivative=Derivative("exp(-lambertw(x))/(1 + lambertw(x))", "x > -1/e"),
        cases=(Case("x == 0", "0"), Case("x == e", "1"), Case("x == -1/e", "-1")),
        symmetry=None,
        ranges=(
            Range("x > 0", POSITIVE),
            Range("x < 0", NEGATIVE),
            Range("x > -1/e", POSITIVE.plus(intervals.exactly(-ONE))),
            Range("x >= e", POSITIVE.whole()),
        ),
        enclosed_in_proofs=True,
        facts={
            "lambertw": Lemma("x >= -1/e", "lambertw(x)*exp(lambertw(x)) == x"),
            "lambertw-inverse": Lemma("x >= -1", "lambertw(x*exp(x)) == x"),
            "lambertw-logarithm": Lemma("x > 0", "lambertw(x) + ln(lambertw(x)) == ln(x)"),
        },
        latex=r"W_0\left(#*\right)",
        sympy="LambertW",
    ),
)
