"""The values of an integrand or a summand on a range of its one variable."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from flint import arb, arb_series, ctx

from symlearn.kernel.errors import NoValue, Undecided, Undefined
from symlearn.kernel.evaluation.long_sums import ORDER, series
from symlearn.kernel.evaluation.ranges.spanner import Ranges, Spanner
from symlearn.kernel.language.terms import (
    BINDERS,
    SIGNS,
    And,
    App,
    Cmp,
    Formula,
    Indicator,
    Not,
    Num,
    Or,
    Term,
)
from symlearn.kernel.numbers.arithmetic import Value
from symlearn.kernel.numbers.rationals import to_fraction
from symlearn.kernel.numbers.spans import UNIT, Span, point

Evaluate = Callable[[Term], Value]  # a term without variables; it may raise Undefined
NAME = "t"  # of the variable


class Values(Spanner):
    """It knows indicators too."""

    def __init__(self, evaluate: Evaluate, whole: bool) -> None:
        super().__init__(frozenset() if whole else frozenset([NAME]))
        self.evaluate = evaluate
        self._constants: dict[Term, Value] = {}

    def constant(self, term: Term) -> Value:
        if term not in self._constants:
            try:
                self._constants[term] = self.evaluate(term)
            except Undefined as problem:  # the term may be an auxiliary one, or may not be reached
                raise NoValue(str(problem)) from None
        return self._constants[term]

    def is_undefined(self, term: Term) -> bool:
        try:
            self.evaluate(term)
        except Undefined:
            return True
        return False

    def _application(self, term: App, ranges: Ranges, sharp: bool) -> Span:
        if not isinstance(term, Indicator):
            return super()._application(term, ranges, sharp)
        holds = self._holds(term.condition, ranges)
        return UNIT if holds is None else point(int(holds))

    def _holds(self, formula: Formula, ranges: Ranges) -> bool | None:
        """None if it may vary. Raise Undecided unless every part that may be reached has a value."""
        match formula:
            case Cmp(op, left, right):
                signs = (self.span(left, ranges) - self.span(right, ranges)).signs
                return False if signs.isdisjoint(SIGNS[op]) else True if signs.issubset(SIGNS[op]) else None
            case Not(part):
                return None if (found := self._holds(part, ranges)) is None else not found
            case And(parts) | Or(parts):
                decisive, varies = isinstance(formula, Or), False
                for part in parts:
                    if (found := self._holds(part, ranges)) == decisive:
                        return decisive
                    varies |= found is None
                return None if varies else not decisive
        raise Undecided("a quantifier cannot be enclosed")

    def settled(self, term: Term, ranges: Ranges) -> Term:
        """With a number in place of each step function. Raise Undecided if one may jump in the range."""
        if not isinstance(term, App) or not term.free:
            return term
        if term.op in BINDERS:
            raise Undecided("a sum may not be smooth")
        if term.op not in ("indicator", "floor", "ceil"):
            return App(term.op, tuple(self.settled(arg, ranges) for arg in term.args))
        if (step := self.span(term, ranges).exact) is None:
            raise Undecided("a step function may jump")
        return Num(to_fraction(step))

    def taylor(self, term: Term, at: arb, order: int) -> list[arb]:
        """The coefficients up to this order, at every point of a ball on which the term is analytic."""
        with _orders():
            found = series(term, NAME, self.constant)(arb_series([at, 1], prec=order + 1))
            coefficients = [found[j] for j in range(order + 1)]
        if found.prec <= order or not all(c.is_finite() for c in coefficients):
            raise Undecided("a term may not be smooth")
        return coefficients


@contextmanager
def _orders() -> Iterator[None]:
    cap, ctx.cap = ctx.cap, ORDER + 1
    try:
        yield
    finally:
        ctx.cap = cap
