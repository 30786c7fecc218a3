"""Check a counterexample: a point that meets the hypotheses, where the claim is false or undefined."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal, NamedTuple, TypeVar

from flint import arb

from symlearn.kernel.checks.reals import read_real, real_json
from symlearn.kernel.checks.restrictions import replay
from symlearn.kernel.errors import InputError, Undecided, Undefined, excerpt
from symlearn.kernel.evaluation.evaluate import FULL, Effort, Point, admissible, holds, value
from symlearn.kernel.evaluation.matrices import Matrix, matrix
from symlearn.kernel.evidence import Checker, Json, Verified, demand, field, items, typed
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.claims import Claim, read_scalar_claim
from symlearn.kernel.language.parser import Scope, parse_term
from symlearn.kernel.language.printer import text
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

    >>> from symlearn.kernel.language.parser import parse_formula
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


def coordinate_json(x: Coordinate) -> object:
    """
    >>> [coordinate_json(x) for x in (Fraction(1, 2), parse_term("ln(3)"), ("01", "10"))]
    ['1/2', {'equals': 'ln(3)'}, ['01', '10']]
    """
    if isinstance(x, App):
        return {"equals": text(x)}
    return list(x) if isinstance(x, tuple) else real_json(x)


def _coordinate(claim: Claim, name: str, point: Json) -> Coordinate:
    if name in claim.classes:
        return matrix(items(point, name, str))
    x: Coordinate
    if isinstance(point[name], dict) and "equals" in point[name]:
        term = parse_term(field(point[name], "equals", str), Scope(()))
        x = term.value if isinstance(term, Num) else typed(term, App, "a coordinate")
    else:
        x = read_real(point, name)
    whole = isinstance(x, Fraction) and x.denominator == 1
    demand(whole or name in claim.reals, f"the value of {name} is not an integer")
    return x


def read_point(claim: Claim, certificate: Json) -> dict[str, Coordinate]:
    """
    >>> read_point(read_scalar_claim({"real": ["x"], "show": "x > 1"}), {"point": {"x": "1/2"}})
    {'x': Fraction(1, 2)}
    """
    written = field(certificate, "point", dict)
    demand(written.keys() == set(claim.variables), "the point must give each variable one value")
    return {name: _coordinate(claim, name, written) for name in written}


def _check(certificate: Json) -> Verified:
    claim = read_scalar_claim(field(certificate, "claim", dict))
    verdict = field(certificate, "verdict", str)
    if verdict not in ("refuted", "undefined"):
        raise InputError(f"{excerpt(verdict)} is not the verdict of a counterexample")
    point = read_point(claim, certificate)
    restrictions, unchecked = replay(claim, items(certificate, "restrictions", dict, required=False))
    found = Instance(point, Effort(restrictions=restrictions)).verdict(claim)
    demand(found != "outside", "a hypothesis is false at the point")
    demand(found != "holds", "the claim holds at the point")
    demand(found == verdict, f"the claim is {found} at the point, not {verdict}")
    opening = "it is false that" if found == "refuted" else "a term is undefined in the claim that"
    return Verified(f"{opening} {claim.sentence()}", unchecked=unchecked)


CHECKERS: dict[str, Checker] = {"counterexample": _check}
