"""The rules that integrals and infinite series share."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from symlearn.kernel.errors import Rejected, Undecided, Undefined
from symlearn.kernel.evaluation.evaluate import Effort, holds
from symlearn.kernel.evidence import demand
from symlearn.kernel.language.parser import parse_formula
from symlearn.kernel.language.scope import Scope
from symlearn.kernel.language.sorts import INFINITY, MINUS_INFINITY, Sort, is_infinite, is_vector
from symlearn.kernel.language.terms import (
    FALSE,
    TRUE,
    ZERO,
    And,
    App,
    Cmp,
    Formula,
    Or,
    Quantified,
    Term,
    Var,
    add,
    app,
    compare,
    conjunction,
    fresh,
    implication,
    mul,
    sub,
    substitute,
    variables,
)
from symlearn.kernel.logic.analysis.asymptotics import Approach
from symlearn.kernel.logic.analysis.derivatives import continuous
from symlearn.kernel.logic.definedness import defined, finite
from symlearn.kernel.logic.inference import Inference, not_random, whole
from symlearn.kernel.logic.normal import normal_term
from symlearn.kernel.logic.sums import over, term_at

_EFFORT = Effort(precisions=(128, 512))


def in_order(low: Term, op: str, high: Term) -> Formula:
    """That low < high, or low <= high, where either may be infinite."""
    if not (is_infinite(low) or is_infinite(high)):
        return compare(low, op, high)
    return FALSE if low == INFINITY or high == MINUS_INFINITY else TRUE


class Range(NamedTuple):
    """That of a quantity, with a new variable to run over it."""

    op: str
    x: Var
    first: Term
    last: Term

    def throughout(self, conditions: Iterable[Formula]) -> Formula:
        """At each index of a series; or strictly between the limits of an integral."""
        body = conjunction(part for part in conditions if part != TRUE)
        if self.op == "sum":
            return Quantified(True, body, self.x, (self.first, self.last))
        sides = (in_order(self.first, "<", self.x), in_order(self.x, "<", self.last))
        return Quantified(True, implication(conjunction(x for x in sides if x != TRUE), body), self.x)

    def valid(self, scope: Scope) -> list[Formula]:
        return whole(scope, self.first) if self.op == "sum" else [in_order(self.first, "<=", self.last)]

    def ends(self, term: Term) -> list[Approach]:
        """Towards the last end, and for an integral the first too."""
        last = Approach(term, self.x.name, self.last, from_above=False)
        return (
            [last] if self.op == "sum" else [last, Approach(term, self.x.name, self.first, from_above=True)]
        )

    def has_values(self, term: Term, scope: Scope) -> Formula:
        """That a term of a series has a value at each index, or that an integrand is continuous."""
        if self.op == "sum":
            return self.throughout([defined(term, scope.with_name(self.x.name, Sort.INT))])
        return self.throughout(continuous(term, self.x.name))


def quantity(term: Term, *ops: str) -> App:
    """The term, which must be an integral or a series of numbers from a finite index on; or one of `ops`."""
    if isinstance(term, App) and term.op in (ops or ("sum", "integral")) and not is_vector(term):
        not_random(term)
        if term.op == "integral" or (term.args[3] == INFINITY and not is_infinite(term.args[2])):
            return term
    raise Rejected(f"the rule needs an infinite {' or an '.join(ops or ('sum', 'integral'))}")


def range_of(scope: Scope, parts: Sequence[Term], others: Sequence[Term] = ()) -> tuple[Range, list[Term]]:
    """The one range of these quantities, and their bodies. Its variable is in none of the other terms."""
    demand(bool(parts), "the rule needs a series or an integral")
    not_random(*others)
    found = list(map(quantity, parts))
    kinds = {(part.op, *map(normal_term, part.args[2:])) for part in found}
    demand(len(kinds) == 1, "the series or integrals must have the same range")
    x = Var(fresh("x", frozenset(scope.sorts).union(*map(variables, (*parts, *others)))))
    return Range(found[0].op, x, *found[0].args[2:]), [term_at(part, x) for part in found]


def _combined(weights: Sequence[Term], parts: Sequence[Term]) -> Term:
    demand(len(weights) == len(parts), "each series or integral needs one weight")
    return add(*map(mul, weights, parts))


def pointwise(scope: Scope, weights: list[Term], of: list[Term], relation: str) -> Inference:
    """If a combination of the bodies is >= 0, or > 0, throughout, so is that of the quantities."""
    demand(relation in (">=", ">"), "the relation must be >= or >")
    own, bodies = range_of(scope, of, weights)
    premises = [*own.valid(scope), *map(finite, of)]
    premises += [in_order(own.first, "<", own.last)] if relation == ">" else []
    premises.append(own.throughout([Cmp(relation, _combined(weights, bodies), ZERO)]))
    return Inference(premises, Cmp(relation, _combined(weights, of), ZERO))


def combination(scope: Scope, of: Term, weights: list[Term], by: list[Term]) -> Inference:
    """Linearity: a quantity whose body is a combination of others is that combination of them."""
    own, (body, *bodies) = range_of(scope, [of, *by], weights)
    same = own.throughout([Cmp("==", body, _combined(weights, bodies))])
    conclusion = And((finite(of), Cmp("==", of, _combined(weights, by))))
    return Inference([*own.valid(scope), *map(finite, by), same], conclusion)


def majorant(scope: Scope, of: Term, by: Term) -> Inference:
    """The comparison test."""
    own, (body, bound) = range_of(scope, [of, by])
    below = own.throughout([compare(app("neg", bound), "<=", body), compare(body, "<=", bound)])
    return Inference([*own.valid(scope), finite(by), below], finite(of))


def converges(scope: Scope, of: Term) -> Inference:
    """The comparison test at each end, against powers and logarithms."""
    own, (body,) = range_of(scope, [of])
    premises = [*own.valid(scope), own.has_values(body, scope)]
    for end in own.ends(body):
        end.demand_convergence()
        premises += end.premises
    return Inference(premises, finite(of))


def cut(scope: Scope, of: Term, at: Term) -> Inference:
    """A quantity is the sum of its parts before a point and from it on. It converges just if they do."""
    whole_range = quantity(of)
    not_random(at)
    first, last = whole_range.args[2:]
    head = over(whole_range, first, sub(at, 1) if whole_range.op == "sum" else at)
    tail = over(whole_range, at, last)
    parts = conjunction(map(finite, [tail] if whole_range.op == "sum" else [head, tail]))
    premises = whole(scope, first, at) if whole_range.op == "sum" else []
    premises += [in_order(first, "<=", at), in_order(at, "<=", last), Or((finite(of), parts))]
    return Inference(premises, And((finite(of), parts, Cmp("==", of, add(head, tail)))))


def enclosure(_: Scope, of: Term, low: Term, high: Term) -> Inference:
    """The evaluator's bounds on a quantity without variables. It gives a value only to one that converges."""
    bounds = And((compare(low, "<=", quantity(of)), compare(of, "<=", high)))
    demand(not variables(bounds), "the rule takes no variables")
    try:
        demand(holds(bounds, {}, _EFFORT), "the value is not between the bounds")
    except (Undefined, Undecided) as problem:
        raise Rejected(f"the value is not enclosed: {problem}") from None
    return Inference((), And((finite(of), bounds)))


class Standard(NamedTuple):
    parameters: tuple[str, ...]
    given: str
    show: str
    is_definition: bool = False


STANDARD = {
    "exponential-series": Standard(("x",), "0 < 1", "sum(x^k/factorial(k), (k, 0, oo)) == exp(x)", True),
    "cosh-series": Standard(("x",), "0 < 1", "sum(x^(2*k)/factorial(2*k), (k, 0, oo)) == cosh(x)"),
    "sinh-series": Standard(("x",), "0 < 1", "sum(x^(2*k + 1)/factorial(2*k + 1), (k, 0, oo)) == sinh(x)"),
    "logarithm-series": Standard(("x",), "-1 < x < 1", "sum(x^k/k, (k, 1, oo)) == -ln(1 - x)"),
    "basel-series": Standard((), "0 < 1", "sum(1/k^2, (k, 1, oo)) == pi^2/6"),
    "zeta-four": Standard((), "0 < 1", "sum(1/k^4, (k, 1, oo)) == pi^4/90"),
    "gamma-integral": Standard(
        ("s", "c", "p"),
        "s > 0 and c > 0 and p > 0",
        "integral(x^(s - 1)*exp(-c*x^p), (x, 0, oo)) == gamma(s/p)/(p*c^(s/p))",
    ),
    "beta-integral": Standard(
        ("a", "b"),
        "a > 0 and b > 0",
        "integral(x^(a - 1)*(1 - x)^(b - 1), (x, 0, 1)) == gamma(a)*gamma(b)/gamma(a + b)",
    ),
}


def standard(_: Scope, fact: str, at: list[Term]) -> Inference:
    """A series or an integral from the table, with these values for its parameters."""
    demand(fact in STANDARD and len(at) == len(STANDARD[fact].parameters), "the table has no such fact")
    not_random(*at)
    known = STANDARD[fact]
    values = dict(zip(known.parameters, at, strict=True))
    given, show = (
        substitute(parse_formula(x, Scope(declared={})), values) for x in (known.given, known.show)
    )
    converging = finite(show.left) if isinstance(show, Cmp) else TRUE
    return Inference([given], And((converging, show)), cited="" if known.is_definition else fact)
