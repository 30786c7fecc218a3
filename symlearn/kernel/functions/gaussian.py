"""The error function and the normal distribution. Proofs write all three by erfc, which keeps tails small."""

from flint import arb, arb_series

from symlearn.kernel.functions.record import ALWAYS, Case, Derivative, Function, Range, Symmetry, total
from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers.arithmetic import ONE, TWO, ZERO, Value
from symlearn.kernel.numbers.intervals import strictly_between
from symlearn.kernel.numbers.spans import SIGNED_UNIT, UNIT, Span

_erf, _erfc = total(arb.erf, ZERO), total(arb.erfc, ONE)


def _phi(x: Value) -> Value:
    return _erfc(real.divide(-x, arb(2).sqrt())) / 2


FUNCTIONS = (
    Function(
        name="erfc",
        parameters=("x",),
        variadic=False,
        gaps=(),
        integer="no",
        value=_erfc,
        enclosure=lambda x: (-x).rising(lambda end: _erfc(-end), Span(ZERO, TWO)),
        series=arb_series.erfc,
        derivative=Derivative("-2*exp(-x^2)/sqrt(pi)", ALWAYS),
        cases=(Case("x == 0", "1"),),
        symmetry=Symmetry(mirrored="2 - erfc(x)", turned=None),
        ranges=(
            Range(ALWAYS, strictly_between(ZERO, TWO)),
            Range("x > 0", strictly_between(ZERO, ONE)),
            Range("x < 0", strictly_between(ONE, TWO)),
        ),
        enclosed_in_proofs=True,
        facts={},
        latex=r"\operatorname{erfc}\left(#*\right)",
        sympy="erfc",
    ),
    Function(
        name="erf",
        parameters=("x",),
        variadic=False,
        gaps=(),
        integer="no",
        value=_erf,
        enclosure=lambda x: x.rising(_erf, SIGNED_UNIT),
        series=arb_series.erf,
        derivative=Derivative("2*exp(-x^2)/sqrt(pi)", ALWAYS),
        cases=(Case(ALWAYS, "1 - erfc(x)"),),
        symmetry=None,
        ranges=(),
        enclosed_in_proofs=False,
        facts={},
        latex=r"\operatorname{erf}\left(#*\right)",
        sympy="erf",
    ),
    Function(
        name="Phi",
        parameters=("x",),
        variadic=False,
        gaps=(),
        integer="no",
        value=_phi,
        enclosure=lambda x: x.rising(_phi, UNIT),
        series=lambda x: (x * (-1 / arb(2).sqrt())).erfc() / 2,
        derivative=Derivative("exp(-x^2/2)/sqrt(2*pi)", ALWAYS),
        cases=(Case(ALWAYS, "erfc(-x/sqrt(2))/2"),),
        symmetry=None,
        ranges=(),
        enclosed_in_proofs=False,
        facts={},
        latex=r"\Phi\left(#*\right)",
        sympy=None,
    ),
)
