"""Enclose a long sum or product of a smooth term, by Taylor's theorem on blocks of its range.

For k within h of the centre c of a block, f(k) is the sum over j < J of f_j(c) (k - c)^j, plus
f_J(x) (k - c)^J for some x in the block, where f_j is the j-th Taylor coefficient. Sums of powers have
closed forms, and blocks can grow with k, so the cost is logarithmic in the length.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, reduce
from operator import add, mul

from flint import arb, arb_series, ctx, fmpq, fmpq_poly

from symlearn.kernel.errors import Undecided
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.terms import App, Term, fold_parts, variables
from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers.arithmetic import Imprecise, Value
from symlearn.kernel.numbers.series import ln

LONG = 20_000  # shorter sums are left to exact arithmetic
MAX_BLOCKS = 20_000
TERMS_PER_BLOCK = 100  # blocks are given up if they cover fewer than this on average
ORDER = 24  # J; it is even, so that (k - c)^J is not negative
_SHORT = 16  # a block with a smaller h is added term by term
_TOLERANCE = fmpq(1, 2**72)  # affects only the width of the result
_Series = Callable[[arb_series], arb_series]


def _composition(op: str) -> Callable[..., arb_series] | None:
    return REGISTRY[op].series if op in REGISTRY else None


def is_smooth(term: Term, index: str) -> bool:
    """
    >>> from symlearn.kernel.language.parser import parse_term
    >>> is_smooth(parse_term("floor(n)/k"), "k"), is_smooth(parse_term("floor(n/k)"), "k")
    (True, False)
    """
    if not isinstance(term, App) or index not in term.free:
        return True
    return _composition(term.op) is not None and all(is_smooth(arg, index) for arg in term.args)


def series(term: Term, index: str, constant: Callable[[Term], Value]) -> _Series:
    """A smooth term as a map from the index's series to its own. It raises Imprecise off its domain.

    >>> from symlearn.kernel.language.parser import parse_term
    >>> series(parse_term("k*k"), "k", lambda _: fmpq(0))(arb_series([3, 1]))[1] == 6
    True
    """
    if index not in variables(term):
        fixed = arb_series([arb(constant(term))], prec=ORDER + 1)
        return lambda _: fixed
    if not isinstance(term, App):
        return lambda k: k
    function, parts = _composition(term.op), [series(arg, index, constant) for arg in term.args]
    if function is None:
        raise Undecided("a term is not smooth")
    return lambda k: function(*(part(k) for part in parts))


def _log_series(term: Term, index: str, constant: Callable[[Term], Value]) -> _Series:
    if index in variables(term):
        f = series(term, index, constant)
        return lambda k: ln(f(k))
    return series(term, index, lambda part: real.ln(constant(part)))


@cache
def _power_sums() -> list[fmpq_poly]:
    """For each even j, the sum of t^j over -h <= t <= h, as a polynomial in h. The odd ones are zero."""
    bernoulli = [fmpq_poly.bernoulli_poly(j + 1) / (j + 1) for j in range(0, ORDER + 1, 2)]
    return [b(fmpq_poly([1, 1])) - b(fmpq_poly([0, -1])) for b in bernoulli]


def block_sum(f: _Series, centre: int, h: int, scale: arb) -> arb | None:
    """The sum of f over the block, if f is smooth there and the error is small."""
    with suppress(Imprecise):
        near, over = (f(arb_series([x, 1], prec=ORDER + 1)) for x in (arb(centre), arb(centre) + arb(0, h)))
        *powers, highest = (arb(p(h)) for p in _power_sums())
        total, rest = sum((near[2 * j] * p for j, p in enumerate(powers)), arb(0)), over[ORDER] * highest
        enclosed = min(near.prec, over.prec) > ORDER and over[0].is_finite() and (total + rest).is_finite()
        if enclosed and rest.rad() <= _TOLERANCE * (abs(total).upper() + scale):
            return total + rest
    return None


def enclose(
    fold: App,
    first: int,
    last: int,
    constant: Callable[[Term], Value],
    term_at: Callable[[int], Value],
    setback: Callable[[], None] = lambda: None,
) -> Value | None:
    """A ball around the sum or product, or None if blocks do not help.

    The range is not empty. `constant` evaluates a part of the body that lacks the index, and `term_at` the
    whole body at an index in the range. They are given nothing else, so any Undefined is the term's own.
    `setback` hears of each block that was too wide. A fast term has many, and Undecided from it gives up.

    >>> from symlearn.kernel.language.parser import parse_term
    >>> harmonic = parse_term("sum(1/k, (k, 1, n))")
    >>> with ctx.workprec(128):
    ...     total = enclose(harmonic, 1, 10**12, lambda _: fmpq(1), lambda k: fmpq(1, k))
    >>> total.str(15, radius=False)
    '28.2082367808306'
    """
    body, index, _, _ = fold_parts(fold)
    if not is_smooth(body, index):
        return None
    if fold.op == "prod" and index not in variables(body) and not (factor := term_at(first)) > 0:
        return real.power(factor, fmpq(last - first + 1))  # it has no logarithm
    adding, cap, ctx.cap = fold.op == "sum", ctx.cap, ORDER + 1
    try:
        f = series(body, index, constant) if adding else _log_series(body, index, constant)
        total, h = arb(0 if adding else 1), _SHORT
        for _ in range(min(MAX_BLOCKS, (last - first) // TERMS_PER_BLOCK)):
            h = min(h, (last - first) // 2)
            if h < _SHORT:
                end = min(last, first + 4 * _SHORT)
                total = reduce(add if adding else mul, map(term_at, range(first, end + 1)), total)
                first, h = end + 1, _SHORT
            elif (part := block_sum(f, first + h, h, abs(total).upper() if adding else arb(1))) is None:
                setback()
                h //= 2
            else:
                total = total + part if adding else total * part.exp()
                first, h = first + 2 * h + 1, h + h // 4
            if first > last:
                return arb(real.settled(total))
    except Undecided:
        pass
    finally:
        ctx.cap = cap
    return None
