"""Enclose a smooth term on a range by Taylor's theorem, which sees parts cancel: sqrt(n + 1) - sqrt(n)."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import reduce
from operator import add

from flint import arb, arb_series, ctx, fmpq

from symlearn.kernel.checks.least.spans import REALS, Span, point
from symlearn.kernel.errors import Undecided, Undefined
from symlearn.kernel.evaluation.long_sums import ORDER, block_sum, is_smooth, series
from symlearn.kernel.language.terms import App, Term, app, fold_parts, sub
from symlearn.kernel.language.terms import add as plus
from symlearn.kernel.numbers.arithmetic import Value

_Series = Callable[[arb_series], arb_series]
_Constant = Callable[[Term], Value]


@contextmanager
def _orders() -> Iterator[None]:
    cap, ctx.cap = ctx.cap, ORDER + 1
    try:
        with suppress(Undecided, Undefined):
            yield
    finally:
        ctx.cap = cap


def _plain(term: Term, name: str, constant: _Constant) -> _Series:
    if not is_smooth(term, name):
        raise Undecided("a term is not smooth")
    return series(term, name, constant)


def _log_gamma(x: arb_series) -> arb_series:
    """FLINT's is useless on a wide ball. From 2 on, each derivative is monotone, so the ends suffice."""
    if not x[0] >= 2:
        raise Undecided("a factorial's argument is too small")
    low, high = (arb_series([end, 1], prec=ORDER + 1).lgamma() for end in (x[0].lower(), x[0].upper()))
    outer = arb_series([low[j].union(high[j]) for j in range(ORDER + 1)], prec=ORDER + 1)
    inner = arb_series([0, *x.coeffs()[1:]], prec=x.prec)
    return outer(inner) if inner.length() else arb_series([outer[0]], prec=x.prec)


def _logarithm(term: Term, name: str, constant: _Constant) -> _Series:
    """Taken factor by factor, so that 4^n and factorials grow slowly. It fails unless each is positive."""

    def of(part: Term) -> _Series:
        return _logarithm(part, name, constant)

    match term if isinstance(term, App) and name in term.free else None:
        case App("*", factors):
            parts = list(map(of, factors))
            return lambda n: reduce(add, (part(n) for part in parts))
        case App("/", (top, bottom)):
            f, g = of(top), of(bottom)
            return lambda n: f(n) - g(n)
        case App("^", (base, exponent)):
            f, g = of(base), _plain(exponent, name, constant)
            return lambda n: f(n) * g(n)
        case App("exp", (exponent,)):
            return _plain(exponent, name, constant)
        case App("sqrt", (x,)):
            return of(app("^", x, Fraction(1, 2)))
        case App("factorial", (x,)):
            f = _plain(plus(x, 1), name, constant)
            return lambda n: _log_gamma(f(n))
        case App("binomial", (x, k)):
            return of(
                app("/", app("factorial", x), app("*", app("factorial", k), app("factorial", sub(x, k))))
            )
    return _plain(app("ln", term), name, constant)


def _enclosure(f: _Series, first: int, last: int) -> Span:
    centre, radius = arb(fmpq(first + last, 2)), arb(fmpq(last - first, 2))
    near, over = (f(arb_series([x, 1], prec=ORDER + 1)) for x in (centre, centre + arb(0, radius)))
    if min(near.prec, over.prec) <= ORDER or not over[0].is_finite():
        return REALS
    spread = sum((abs((near if j < ORDER else over)[j]) * radius**j for j in range(1, ORDER + 1)), arb(0))
    return point(near[0] + spread.union(-spread))


def enclose(term: App, name: str, first: int, last: int, constant: _Constant) -> Span:
    """The values of the term for first <= name <= last; all the reals if it is not smooth there.

    >>> from symlearn.kernel.language.parser import parse_term
    >>> with ctx.workprec(192):
    ...     gap = enclose(parse_term("sqrt(n + 1) - sqrt(n)"), "n", 10**12, 11 * 10**11, lambda t: fmpq(1))
    >>> gap.low > 4.7e-7 and gap.high < 5.1e-7
    True
    """
    if term.op != "+":
        with _orders():
            return _enclosure(_logarithm(term, name, constant), first, last).exp()
    with _orders():
        return _enclosure(_plain(term, name, constant), first, last)
    return REALS


def fold_block(fold: App, centre: int, h: int, constant: _Constant) -> Span | None:
    """The part of a sum or product within h of the centre, if Taylor's theorem gives it accurately.

    >>> from symlearn.kernel.language.parser import parse_term
    >>> fold_block(parse_term("sum(i, (i, 1, n))"), 50, 50, lambda t: fmpq(1)).low
    5050.00000000000
    """
    body, index, _, _ = fold_parts(fold)
    adding = fold.op == "sum"
    with _orders():
        total = block_sum(
            (_plain if adding else _logarithm)(body, index, constant), centre, h, arb(1 - adding)
        )
        return None if total is None else point(total) if adding else point(total).exp()
    return None
