"""The value of an integral or an infinite series, as the evaluator asks for it."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from flint import arb, ctx, fmpq

from symlearn.kernel.errors import Undecided, Undefined
from symlearn.kernel.evaluation.limits.integrals import integral
from symlearn.kernel.evaluation.limits.ranges import NAME, Evaluate, Values
from symlearn.kernel.evaluation.limits.series import series
from symlearn.kernel.evaluation.verdicts import whole
from symlearn.kernel.language.sorts import INFINITY, is_infinite
from symlearn.kernel.language.terms import App, Num, Term, Var, fold_parts, substitute
from symlearn.kernel.numbers.arithmetic import Value
from symlearn.kernel.numbers.rationals import to_fraction
from symlearn.kernel.numbers.spans import REALS, Span

_PRECISION = 192
_COARSE, _FINE = 20, 56  # the bits that an enclosure aims at: up to a working precision of 128, and above
_WORK_OF_A_PIECE = 40  # in terms of a sum


class Enclosed(NamedTuple):
    span: Span
    work: int
    problem: str = ""  # why the term is undefined, if it certainly is

    def value(self) -> Value:
        if self.problem:
            raise Undefined(self.problem)
        if not self.span.bounded:
            raise Undecided("a series or an integral is not shown to converge")
        exact = self.span.exact
        return arb(self.span.low).union(arb(self.span.high)) if exact is None else exact


def is_limit(term: Term) -> bool:
    """Whether it is an integral or an infinite series."""
    return isinstance(term, App) and (
        term.op == "integral" or (term.op == "sum" and any(map(is_infinite, term.args[2:])))
    )


def closed(term: App, scope: Mapping[str, Value]) -> App:
    """With numbers for its free variables."""
    known = {name: x for name in term.free if isinstance(x := scope.get(name), fmpq)}
    if known.keys() != term.free:
        raise Undecided("a series or an integral is evaluated only where its variables are rational")
    return substitute(term, {name: Num(to_fraction(x)) for name, x in known.items()})


def enclose(term: App, precision: int, evaluate: Evaluate) -> Enclosed:
    return _enclose(term, _COARSE if precision <= 128 else _FINE, evaluate)


@lru_cache(maxsize=512)
def _enclose(term: App, bits: int, evaluate: Evaluate) -> Enclosed:
    old, index, first, last = fold_parts(term)
    body, values = substitute(old, {index: Var(NAME)}), Values(evaluate, whole=term.op == "sum")
    with ctx.workprec(_PRECISION):
        try:
            if term.op == "integral":
                span, pieces = integral(body, first, last, values, bits)
                return Enclosed(span, pieces * _WORK_OF_A_PIECE)
            if last != INFINITY or is_infinite(first):
                raise Undecided("a series must start at an integer")
            return Enclosed(*series(body, whole(evaluate(first), "a limit of a sum"), values, bits))
        except Undefined as problem:
            return Enclosed(REALS, _WORK_OF_A_PIECE, str(problem))
