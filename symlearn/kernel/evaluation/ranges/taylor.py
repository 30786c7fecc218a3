"""Enclose a smooth term on a range by Taylor's theorem, which sees parts cancel: sqrt(n + 1) - sqrt(n)."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import reduce
from operator import add

from flint import arb, arb_series, ctx

from symlearn.kernel.errors import Undecided
from symlearn.kernel.evaluation.long_sums import ORDER, block_sum, is_smooth, series
from symlearn.kernel.functions.gamma import log_gamma_series
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.terms import App, Term, app, fold_parts, sub
from symlearn.kernel.language.terms import add as plus
from symlearn.kernel.numbers.arithmetic import Value
from symlearn.kernel.numbers.spans import REALS, Span, point

_Series = Callable[[arb_series], arb_series]
_Constant = Callable[[Term], Value]


@contextmanager
def _orders() -> Iterator[None]:
    cap, ctx.cap = ctx.cap, ORDER + 1
    try:
        with suppress(Undecided):
            yield
    finally:
        ctx.cap = cap


def knows(op: str) -> bool:
    """Whether the function, or else its logarithm, has a Taylor series here."""
    return op in ("factorial", "binomial") or (op in REGISTRY and REGISTRY[op].series is not None)


def _plain(term: Term, name: str, constant: _Constant) -> _Series:
    if not is_smooth(term, name):
        raise Undecided("a term is not smooth")
    return series(term, name, constant)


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
            return of(app("gamma", plus(x, 1)))
        case App("gamma", (x,)):
            f = _plain(x, name, constant)
            return lambda n: log_gamma_series(f(n))
        case App("binomial", (x, k)):
            return of(
                app("/", app("factorial", x), app("*", app("factorial", k), app("factorial", sub(x, k))))
            )
    return _plain(app("ln", term), name, constant)


def _enclosure(f: _Series, ends: Span) -> Span:
    centre, radius = arb((ends.low + ends.high) / 2), arb((ends.high - ends.low) / 2)
    near, over = (f(arb_series([x, 1], prec=ORDER + 1)) for x in (centre, centre + arb(0, radius)))
    if min(near.prec, over.prec) <= ORDER or not over[0].is_finite():
        return REALS
    spread = sum((abs((near if j < ORDER else over)[j]) * radius**j for j in range(1, ORDER + 1)), arb(0))
    return point(near[0] + spread.union(-spread))


def enclose(term: App, name: str, ends: Span, constant: _Constant) -> Span:
    """The values of the term on a bounded span of the variable; all the reals if it is not smooth there.

    >>> from symlearn.kernel.language.parser import parse_term
    >>> from flint import fmpq
    >>> ends = Span(fmpq(10**12), fmpq(11 * 10**11))
    >>> with ctx.workprec(192):
    ...     gap = enclose(parse_term("sqrt(n + 1) - sqrt(n)"), "n", ends, lambda t: fmpq(1))
    >>> gap.low > 4.7e-7 and gap.high < 5.1e-7
    True
    """
    if term.op != "+":
        with _orders():
            return _enclosure(_logarithm(term, name, constant), ends).exp()
    with _orders():
        return _enclosure(_plain(term, name, constant), ends)
    return REALS


def fold_block(fold: App, centre: int, h: int, constant: _Constant) -> Span | None:
    """The part of a sum or product within h of the centre, if Taylor's theorem gives it accurately.

    >>> from symlearn.kernel.language.parser import parse_term
    >>> from flint import fmpq
    >>> fold_block(parse_term("sum(i, (i, 1, n))"), 50, 50, lambda t: fmpq(1)).low
    5050.00000000000
    """
    body, index, _, _ = fold_parts(fold)
    adding = fold.op == "sum"
    with _orders():
        total = block_sum(
            (_plain if adding else _logarithm)(body, index, constant), centre, h, arb(0 if adding else 1)
        )
        return None if total is None else point(total) if adding else point(total).exp()
    return None
