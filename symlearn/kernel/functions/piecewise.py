"""Functions with corners or jumps."""

from functools import reduce
from operator import neg

from flint import arb_series, fmpq

from symlearn.kernel.functions.record import ALWAYS, Case, Function, Lemma
from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers import series
from symlearn.kernel.numbers.arithmetic import Value
from symlearn.kernel.numbers.spans import Span


def _sign(x: Value) -> Value:
    return fmpq(real.sign(x))


def _sign_series(x: arb_series) -> arb_series:
    sign = -1 if x[0] < 0 else 1
    return arb_series([sign], prec=series.positive(x * sign).prec)


def _lesser_series(x: arb_series, y: arb_series) -> arb_series:
    return x if x[0] < y[0] else x - series.positive(x - y)


def _greater_series(x: arb_series, y: arb_series) -> arb_series:
    return x if x[0] > y[0] else x + series.positive(y - x)


FUNCTIONS = (
    Function(
        name="abs",
        parameters=("x",),
        variadic=False,
        gaps=(),
        integer="on integers",
        value=abs,
        enclosure=abs,
        series=lambda x: -x if x[0] < 0 else series.positive(x),
        derivative=None,
        cases=(Case("x >= 0", "x"), Case("x <= 0", "-x")),
        symmetry=None,
        ranges=(),
        enclosed_in_proofs=False,
        facts={},
        latex=r"\left|#0\right|",
        sympy="Abs",
    ),
    Function(
        name="max",
        parameters=("x", "y"),
        variadic=True,
        gaps=(),
        integer="on integers",
        value=real.maximum,
        enclosure=lambda *xs: reduce(Span.max, xs),
        series=lambda *xs: reduce(_greater_series, xs),
        derivative=None,
        cases=(Case("x >= y", "x"), Case("x <= y", "y")),
        symmetry=None,
        ranges=(),
        enclosed_in_proofs=False,
        facts={},
        latex=r"\max\left(#*\right)",
        sympy="Max",
    ),
    Function(
        name="min",
        parameters=("x", "y"),
        variadic=True,
        gaps=(),
        integer="on integers",
        value=lambda *xs: -real.maximum(*map(neg, xs)),
        enclosure=lambda *xs: -reduce(Span.max, map(neg, xs)),
        series=lambda *xs: reduce(_lesser_series, xs),
        derivative=None,
        cases=(Case("x >= y", "y"), Case("x <= y", "x")),
        symmetry=None,
        ranges=(),
        enclosed_in_proofs=False,
        facts={},
        latex=r"\min\left(#*\right)",
        sympy="Min",
    ),
    Function(
        name="floor",
        parameters=("x",),
        variadic=False,
        gaps=(),
        integer="always",
        value=real.floor,
        enclosure=Span.floor,
        series=None,
        derivative=None,
        cases=(),
        symmetry=None,
        ranges=(),
        enclosed_in_proofs=False,
        facts={"floor": Lemma(ALWAYS, "x - 1 < floor(x) <= x")},
        latex=r"\left\lfloor #0\right\rfloor",
        sympy="floor",
    ),
    Function(
        name="ceil",
        parameters=("x",),
        variadic=False,
        gaps=(),
        integer="always",
        value=lambda x: -real.floor(-x),
        enclosure=Span.ceil,
        series=None,
        derivative=None,
        cases=(),
        symmetry=None,
        ranges=(),
        enclosed_in_proofs=False,
        facts={"ceil": Lemma(ALWAYS, "x <= ceil(x) < x + 1")},
        latex=r"\left\lceil #0\right\rceil",
        sympy="ceiling",
    ),
    Function(
        name="sign",
        parameters=("x",),
        variadic=False,
        gaps=(),
        integer="always",
        value=_sign,
        enclosure=lambda x: Span(fmpq(min(x.signs)), fmpq(max(x.signs))),
        series=_sign_series,
        derivative=None,
        cases=(Case("x > 0", "1"), Case("x < 0", "-1"), Case("x == 0", "0")),
        symmetry=None,
        ranges=(),
        enclosed_in_proofs=True,
        facts={"sign": Lemma(ALWAYS, "sign(x)*x == abs(x)")},
        latex=r"\operatorname{sign}\left(#*\right)",
        sympy="sign",
    ),
)
