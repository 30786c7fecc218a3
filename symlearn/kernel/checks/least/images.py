"""The image of spans under each function of the claim language.

A span is returned only if the function is defined throughout. Undefined means that it is defined
nowhere, and Undecided covers the rest. The caller sees to it that integer arguments are integers.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from operator import add, mul, neg, truediv

from flint import arb, ctx, fmpq

from symlearn.kernel.checks.least.spans import INFINITY, NATURAL, UNIT, Span, between, finite, monotone, point
from symlearn.kernel.checks.least.tails import at_most
from symlearn.kernel.errors import Undecided
from symlearn.kernel.functions.values import FUNCTIONS
from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers.arithmetic import ONE, TWO, ZERO, Value

_HALF = ONE / 2


def _floor(x: Span) -> Span:
    def rounded(end: Value) -> Value:
        with suppress(Undecided):
            return real.floor(end)
        return arb(end).floor()

    return x.rising(rounded)


def _ceil(x: Span) -> Span:
    return -_floor(-x)


def integers(x: Span) -> Span:
    """The least span with the same integers."""
    return Span(_ceil(x).low, _floor(x).high)


def _natural(x: Span) -> Span:
    x.require({0, 1}, "a count is negative")
    return integers(x)


def _probability(p: Span) -> Span:
    for margin in (p, point(1) - p):
        margin.require({0, 1}, "a probability is outside [0, 1]")
    return p


def _ln(x: Span) -> Span:
    x.require({1}, "the logarithm of a number that is not positive")
    return x.ln()


def _sqrt(x: Span) -> Span:
    x.require({0, 1}, "the square root of a negative number")
    return x.rising(real.sqrt, NATURAL)


def _power(x: Span, y: Span) -> Span:
    if (k := y.exact) is not None and k.q == 1:
        if k <= 0:
            return point(1) / _power(x, point(-k)) if k else point(1)
        if k.p % 2 == 0 or x.low >= 0:
            return abs(x).rising(lambda end: real.power(end, k), NATURAL)
        return x.rising(lambda end: real.power(end, k))
    if x.low >= 0 and x.high <= 1 and y.low > 0:
        return monotone(lambda base, fall: real.power(base, -fall), [x, -y], NATURAL).meet(
            Span(ZERO, point(real.power(x.high, y.low)).high)
        )
    if x.low >= 1 and y.low >= 0:
        return monotone(real.power, [x, y], Span(ONE, INFINITY))
    if x.low > 0:
        return (x.ln() * y).exp()
    if x.low >= 0 and y.low > 0:
        return _power(Span(ONE, INFINITY).meet(x.hull(point(1))), y).hull(point(0))
    raise Undecided("the base of a power may be negative")


def _binomial(size: Span, k: Span) -> Span:
    """It rises with n, and with k up to n/2, after which it falls."""
    n, k, choose = _natural(size), integers(k), FUNCTIONS["binomial"]
    low = point(choose(n.low, k.low)).hull(point(choose(n.low, k.high))).low if k.bounded else ZERO
    if not finite(n.high):
        return between(low, INFINITY)
    middle = real.floor(n.high / 2)
    peak = point(middle).max(Span(k.low, k.low)) if finite(k.low) else point(middle)
    top = k.high if k.high <= peak.low else peak.low
    return between(low, choose(n.high, top))


def _int(x: Value) -> int:
    return real.integer(x, "a count")


def _accuracy(n: Span, p: Span) -> int:
    """Enough bits to see a tail change across the range of n. This affects only speed and width."""
    if not (n.bounded and p.exact) or n.exact is not None or n.high > 4 * n.low:
        return ctx.prec // 4
    size, width, rarity = _int(n.high), _int(n.high) - _int(n.low), _int(real.floor(1 / p.low))
    return 8 + max(0, (size * rarity).bit_length() // 2 - width.bit_length())


def _binom_le(n: Span, p: Span, t: Span) -> Span:
    arguments, bits = [-_natural(n), -_probability(p), _floor(t)], _accuracy(n, p)
    return monotone(lambda n, p, k: at_most(_int(-n), -p, 1 + p, _int(k), bits), arguments, UNIT)


def _binom_ge(n: Span, p: Span, t: Span) -> Span:
    arguments, bits = [_natural(n), _probability(p), -_ceil(t)], _accuracy(n, p)
    return monotone(lambda n, p, k: at_most(_int(n), 1 - p, p, _int(n) + _int(k), bits), arguments, UNIT)


def _kl(p: Span, q: Span) -> Span:
    """It is convex, and falls as its arguments approach each other."""
    if not (q.low > 0 and q.high < 1):
        raise Undecided("the second argument of kl may not be inside (0, 1)")
    corners = (point(FUNCTIONS["kl"](x, y)) for x in (_probability(p).low, p.high) for y in (q.low, q.high))
    found = reduce(Span.hull, corners)
    return found if p.high < q.low or q.high < p.low else found.hull(point(0))


def _entropy(p: Span) -> Span:
    found = reduce(Span.hull, (point(FUNCTIONS["entropy"](x)) for x in (_probability(p).low, p.high)))
    return found if p.high < _HALF or p.low > _HALF else found.hull(point(1))


IMAGES: dict[str, Callable[..., Span]] = {
    "+": lambda *xs: reduce(add, xs),
    "*": lambda *xs: reduce(mul, xs),
    "neg": neg,
    "/": truediv,
    "^": _power,
    "exp": Span.exp,
    "sinh": lambda x: x.rising(FUNCTIONS["sinh"]),
    "cosh": lambda x: abs(x).rising(FUNCTIONS["cosh"], Span(ONE, INFINITY)),
    "tanh": lambda x: x.rising(FUNCTIONS["tanh"], Span(fmpq(-1), ONE)),
    "ln": _ln,
    "log2": lambda x: (_ln(x) / point(TWO).ln()).meet(x.rising(FUNCTIONS["log2"])),
    "log": lambda x, base: _ln(x) / _ln(base),
    "sqrt": _sqrt,
    "abs": abs,
    "max": lambda *xs: reduce(Span.max, xs),
    "min": lambda *xs: -reduce(Span.max, map(neg, xs)),
    "floor": _floor,
    "ceil": _ceil,
    "factorial": lambda n: _natural(n).rising(FUNCTIONS["factorial"], Span(ONE, INFINITY)),
    "binomial": _binomial,
    "sauer": lambda n, d: monotone(FUNCTIONS["sauer"], [_natural(n), integers(d)], NATURAL),
    "binom_le": _binom_le,
    "binom_ge": _binom_ge,
    "kl": _kl,
    "entropy": _entropy,
}

# The places of the arguments that must be integers.
COUNTS = {"factorial": (0,), "binomial": (0, 1), "sauer": (0, 1), "binom_le": (0,), "binom_ge": (0,)}
