"""Arithmetic, powers and the constants e and pi."""

from functools import reduce
from operator import add, mul, neg, truediv

from flint import arb, arb_series

from symlearn.kernel.errors import Undecided
from symlearn.kernel.functions.record import ALWAYS, Case, Derivative, Function, Gap, Lemma
from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers import series
from symlearn.kernel.numbers.arithmetic import ZERO
from symlearn.kernel.numbers.spans import FROM_ONE, NATURAL, Span, monotone, point

MAX_MULTIPLIED = 8  # a higher power of a series goes by its logarithm


def power_enclosure(x: Span, y: Span) -> Span:
    """A power rises with a base that is not negative; with the exponent it rises above 1, and falls below."""
    if (k := y.exact) is not None and k.q == 1:
        if k <= 0:
            return point(1) / power_enclosure(x, point(-k)) if k else point(1)
        if k.p % 2 == 0 or x.low >= 0:
            return abs(x).rising(lambda end: real.power(end, k), NATURAL)
        return x.rising(lambda end: real.power(end, k))
    if x.low >= 0 and x.high <= 1 and y.low > 0:
        return monotone(lambda base, fall: real.power(base, -fall), [x, -y], NATURAL).meet(
            Span(ZERO, point(real.power(x.high, y.low)).high)
        )
    if x.low >= 1 and y.low >= 0:
        return monotone(real.power, [x, y], FROM_ONE)
    if x.low > 0:
        return (x.ln() * y).exp()
    if x.low >= 0 and y.low > 0:
        return power_enclosure(FROM_ONE.meet(x.hull(point(1))), y).hull(point(0))
    if x.high < 0 and k is None:  # the exponent is an integer, of either parity
        size = power_enclosure(-x, y)
        return size.hull(-size)
    raise Undecided("the base of a power may be negative")


def _power_series(x: arb_series, y: arb_series) -> arb_series:
    if y.length() == 1 and y[0].is_integer() and 1 <= y[0] <= MAX_MULTIPLIED:  # the base may have any sign
        return reduce(mul, [x] * real.integer(y[0], "an exponent"))
    return (y * series.ln(x)).exp()


FUNCTIONS = (
    Function(
        name="+",
        parameters=("x", "y"),
        variadic=True,
        gaps=(),
        integer="on integers",
        value=lambda *xs: reduce(lambda x, y: real.settled(x + y), xs),
        enclosure=lambda *xs: reduce(add, xs),
        series=lambda *xs: reduce(add, xs),
        derivative=None,
        cases=(),
        symmetry=None,
        ranges=(),
        enclosed_in_proofs=False,
        facts={},
        latex="#0 + #1",
        sympy="Add",
    ),
    Function(
        name="*",
        parameters=("x", "y"),
        variadic=True,
        gaps=(),
        integer="on integers",
        value=lambda *xs: reduce(real.times, xs),
        enclosure=lambda *xs: reduce(mul, xs),
        series=lambda *xs: reduce(mul, xs),
        derivative=None,
        cases=(),
        symmetry=None,
        ranges=(),
        enclosed_in_proofs=False,
        facts={},
        latex=r"#0 \cdot #1",
        sympy="Mul",
    ),
    Function(
        name="neg",
        parameters=("x",),
        variadic=False,
        gaps=(),
        integer="on integers",
        value=neg,
        enclosure=neg,
        series=neg,
        derivative=None,
        cases=(),
        symmetry=None,
        ranges=(),
        enclosed_in_proofs=False,
        facts={},
        latex="-#0",
        sympy=None,
    ),
    Function(
        name="/",
        parameters=("x", "y"),
        variadic=False,
        gaps=(Gap("y == 0", "division by zero"),),
        integer="no",
        value=real.divide,
        enclosure=truediv,
        series=lambda x, y: x * series.inverse(y),
        derivative=None,
        cases=(),
        symmetry=None,
        ranges=(),
        enclosed_in_proofs=False,
        facts={},
        latex=r"\frac{#0}{#1}",
        sympy=None,
    ),
    Function(
        name="^",
        parameters=("x", "y"),
        variadic=False,
        gaps=(
            Gap("y < 0 and x == 0", "a negative power of zero"),
            Gap("floor(y) != y and x < 0", "the exponent of a negative base is not an integer"),
        ),
        integer="no",
        value=real.power,
        enclosure=power_enclosure,
        series=_power_series,
        derivative=None,
        cases=(Case("x > 0", "exp(y*ln(x))"), Case("x == 0 and y > 0", "0")),
        symmetry=None,
        ranges=(),
        enclosed_in_proofs=False,
        facts={},
        latex=r"\left(#0\right)^{#1}",
        sympy="Pow",
    ),
    Function(
        name="sqrt",
        parameters=("x",),
        variadic=False,
        gaps=(Gap("x < 0", "the square root of a negative number"),),
        integer="no",
        value=real.sqrt,
        enclosure=lambda x: x.rising(real.sqrt, NATURAL),
        series=lambda x: series.positive(x).sqrt(),
        derivative=Derivative("1/(2*sqrt(x))", "x > 0"),
        cases=(Case(ALWAYS, "x^(1/2)"),),
        symmetry=None,
        ranges=(),
        enclosed_in_proofs=False,
        facts={},
        latex=r"\sqrt{#0}",
        sympy="sqrt",
    ),
    Function(
        name="e",
        parameters=(),
        variadic=False,
        gaps=(),
        integer="no",
        value=arb.const_e,
        enclosure=lambda: point(arb.const_e()),
        series=None,
        derivative=None,
        cases=(),
        symmetry=None,
        ranges=(),
        enclosed_in_proofs=False,
        facts={},
        latex="e",
        sympy="E",
    ),
    Function(
        name="pi",
        parameters=(),
        variadic=False,
        gaps=(),
        integer="no",
        value=arb.pi,
        enclosure=lambda: point(arb.pi()),
        series=None,
        derivative=None,
        cases=(),
        symmetry=None,
        ranges=(),
        enclosed_in_proofs=False,
        facts={
            "basel-remainder": Lemma(
                "n >= 1", "1/(n + 1) < pi^2/6 - sum(1/i^2, (i, 1, n)) < 1/n", "Euler 1735"
            )
        },
        latex=r"\pi",
        sympy="pi",
    ),
)
