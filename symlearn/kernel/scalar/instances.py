"""A claim at one point, where the normal form settles ties that balls cannot."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal, NamedTuple, TypeVar

from flint import arb

from symlearn.kernel.errors import Undecided, Undefined
from symlearn.kernel.evaluation.evaluate import FULL, Effort, Point, admissible, holds, value
from symlearn.kernel.evaluation.matrices import Matrix
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.terms import (
    FOLDS,
    ZERO,
    App,
    Cmp,
    Formula,
    Num,
    Term,
    add,
    map_comparisons,
    mul,
    sub,
    substitute,
)
from symlearn.kernel.numbers.algebraic import Algebraic
from symlearn.kernel.numbers.rationals import to_fraction
from symlearn.kernel.scalar.context import PLAIN

Coordinate = Fraction | Algebraic | App | Matrix  # an App is a term without variables, such as ln(3)
T = TypeVar("T")
_ROUGH = 2  # how many precisions are tried before exact ties are looked for


class _Placing(NamedTuple):
    """Puts terms for variables. With `pin`, it also makes exact the parts that are plainly rational."""

    values: Mapping[str, Term]
    pin: bool

    def term(self, term: Term) -> Term:
        placed = substitute(term, self.values)
        return _pinned(placed) if self.pin else placed

    def formula(self, formula: Formula) -> Formula:
        def against_zero(part: Cmp) -> Cmp:
            difference = sub(part.left, part.right)
            return Cmp(part.op, _pinned(difference) if self.pin else difference, ZERO)

        return map_comparisons(substitute(formula, self.values), against_zero)


@dataclass(frozen=True)
class Instance:
    """Evaluation at one point, which also sees ties between transcendental numbers.

    >>> from symlearn.kernel.language.parser import parse_formula, parse_term
    >>> Instance({"x": parse_term("ln(3)")}).holds(parse_formula("exp(2*x) < 9"))
    False
    """

    point: Mapping[str, Coordinate]
    effort: Effort = FULL

    def holds(self, formula: Formula) -> bool:
        return self._evaluate(lambda put, point, effort: holds(put.formula(formula), point, effort))

    def value(self, term: Term, bits: int = 60) -> Fraction | arb:
        def run(put: _Placing, point: Point, effort: Effort) -> Fraction | arb:
            found = value(put.term(term), point, effort, bits)
            if isinstance(found, arb) and found.rel_accuracy_bits() < bits and effort is not self.effort:
                raise Undecided("the ball is too wide")
            return found

        return self._evaluate(run)

    def verdict(self, claim: Claim) -> Literal["outside", "holds", "refuted", "undefined"]:
        for x in self.point.values():
            if isinstance(x, App):
                self.value(x, bits=0)  # it must be a number, even if the claim never reaches it
        try:
            if not self._evaluate(
                lambda put, *where: admissible(list(map(put.formula, claim.given)), *where)
            ):
                return "outside"
            return "holds" if self.holds(claim.show) else "refuted"
        except Undefined:  # the evaluator's verdict on the claim's own terms, whose domains are unchanged
            return "undefined"

    def _evaluate(self, run: Callable[[_Placing, Point, Effort], T]) -> T:
        terms = {name: x for name, x in self.point.items() if isinstance(x, App)}
        numbers = {name: Num(x) for name, x in self.point.items() if isinstance(x, Fraction)}
        rest = {name: x for name, x in self.point.items() if not isinstance(x, App)}
        with suppress(Undecided):
            rough = replace(self.effort, precisions=self.effort.precisions[:_ROUGH])
            return run(_Placing(terms, pin=False), rest, rough)
        return run(_Placing({**terms, **numbers}, pin=True), rest, self.effort)


def _pinned(term: Term) -> Term:
    """Write each part whose normal form is a rational c as 0*part + c: as defined as before, and exact."""
    if not isinstance(term, App) or not (term.op in REGISTRY or term.op in FOLDS):
        return term
    inner = term if term.op in FOLDS else App(term.op, tuple(map(_pinned, term.args)))
    with suppress(Undecided):
        if (exact := PLAIN.expr(term).rational) is not None:
            return add(mul(0, inner), to_fraction(exact))
    return inner
