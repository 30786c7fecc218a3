"""The entropy of a coin, in bits, and the divergence between two coins, in nats."""

from functools import reduce

from symlearn.kernel.functions.record import Case, Function, Gap, probability_gaps
from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers.arithmetic import ONE, TWO, ZERO, Value
from symlearn.kernel.numbers.spans import NATURAL, UNIT, Span, monotone, point

_HALF = ONE / 2
_INFINITE = "the divergence is infinite"


def _x_ln_ratio(x: Value, y: Value) -> Value:
    return ZERO if real.sign(x) == 0 else real.times(x, real.ln(real.divide(x, y)))


def _entropy(p: Value) -> Value:
    if real.equals(p, _HALF):
        return ONE
    return real.divide(-_x_ln_ratio(real.complement(p), ONE) - _x_ln_ratio(p, ONE), real.ln(TWO))


def _entropy_enclosure(p: Span) -> Span:
    """It rises up to 1/2, and then falls."""
    p = p.meet(UNIT)
    found = point(_entropy(p.low)).hull(point(_entropy(p.high)))
    return found if p.high < _HALF or p.low > _HALF else found.hull(point(1))


def _kl(p: Value, q: Value) -> Value:
    return _x_ln_ratio(real.complement(p), real.complement(q)) + _x_ln_ratio(p, q)


def _kl_enclosure(p: Span, q: Span) -> Span:
    """It is convex, and falls as its arguments approach each other."""
    p, q = p.meet(UNIT), q.meet(UNIT)
    if q.low > 0 and q.high < 1:
        found = reduce(Span.hull, (point(_kl(x, y)) for x in (p.low, p.high) for y in (q.low, q.high)))
        return found if p.high < q.low or q.high < p.low else found.hull(point(0))
    if p.high < q.low:
        return monotone(lambda p, q: _kl(-p, q), [-p, q], NATURAL)
    return monotone(lambda p, q: _kl(p, -q), [p, -q], NATURAL) if q.high < p.low else NATURAL


FUNCTIONS = (
    Function(
        name="entropy",
        parameters=("p",),
        variadic=False,
        gaps=probability_gaps("p"),
        integer="no",
        value=_entropy,
        enclosure=_entropy_enclosure,
        series=None,
        derivative=None,
        cases=(Case("0 < p < 1", "-(p*ln(p) + (1 - p)*ln(1 - p))/ln(2)"),),
        symmetry=None,
        ranges=(),
        enclosed_in_proofs=False,
        facts={},
        latex=r"\operatorname{entropy}\left(#*\right)",
        sympy=None,
    ),
    Function(
        name="kl",
        parameters=("p", "q"),
        variadic=False,
        gaps=(
            *probability_gaps("p"),
            *probability_gaps("q"),
            Gap("p > 0 and q == 0", _INFINITE),
            Gap("p < 1 and q == 1", _INFINITE),
        ),
        integer="no",
        value=_kl,
        enclosure=_kl_enclosure,
        series=None,
        derivative=None,
        cases=(
            Case("0 < p < 1", "p*(ln(p) - ln(q)) + (1 - p)*(ln(1 - p) - ln(1 - q))"),
            Case("p == 0", "-ln(1 - q)"),
            Case("p == 1", "-ln(q)"),
        ),
        symmetry=None,
        ranges=(),
        enclosed_in_proofs=False,
        facts={},
        latex=r"\operatorname{kl}\left(#*\right)",
        sympy=None,
    ),
)
