"""The rules for infinite series alone, and for sums against integrals."""

from symlearn.kernel.errors import Rejected
from symlearn.kernel.evidence import demand
from symlearn.kernel.language.scope import Scope
from symlearn.kernel.language.sorts import INFINITY, MINUS_INFINITY, is_infinite, is_vector
from symlearn.kernel.language.terms import (
    ZERO,
    And,
    App,
    Cmp,
    Term,
    Var,
    add,
    app,
    compare,
    fresh,
    sub,
    substitute,
)
from symlearn.kernel.logic.analysis.derivatives import analytic, continuous, derivative
from symlearn.kernel.logic.analysis.quantities import Range, quantity, range_of
from symlearn.kernel.logic.definedness import finite
from symlearn.kernel.logic.inference import Inference, not_random, whole
from symlearn.kernel.logic.sums import over, term_at


def shift(scope: Scope, of: Term, by: Term) -> Inference:
    """Write the old index as the new one plus `by`."""
    own, _ = range_of(scope, [series := quantity(of, "sum")], [by])
    moved = app("sum", term_at(series, add(own.x, by)), own.x, sub(own.first, by), INFINITY)
    same = And((Cmp("==", app("finite", of), app("finite", moved)), Cmp("==", of, moved)))
    return Inference(whole(scope, own.first, by), same)


def telescope(scope: Scope, of: Term, by: Term, relation: str) -> Inference:
    """If each term compares so with G(k) - G(k + 1), the series does with G(first) less the limit of G.

    G is the body of `by`, which is a series with the same range only so as to bind a variable.
    """
    demand(relation in ("<=", "==", ">="), "the relation must be <=, == or >=")
    own, (body, g) = range_of(scope, [quantity(of, "sum"), by])
    (end,) = own.ends(g)
    value = sub(substitute(g, {own.x.name: own.first}), end.limit())
    steps = own.throughout([Cmp(relation, body, sub(g, substitute(g, {own.x.name: add(own.x, 1)})))])
    premises = [*own.valid(scope), *end.premises, own.has_values(g, scope), steps, finite(of)]
    return Inference(premises, Cmp(relation, of, value))


def partial_sums(scope: Scope, of: Term, bound: Term) -> Inference:
    """A series of terms that are not negative converges, within any bound on its partial sums."""
    own, (body,) = range_of(scope, [series := quantity(of, "sum")], [bound])
    signs = own.throughout([Cmp(">=", body, ZERO)])
    bounded = own.throughout([compare(over(series, own.first, own.x), "<=", bound)])
    return Inference([*own.valid(scope), signs, bounded], And((finite(of), compare(of, "<=", bound))))


def integral_test(scope: Scope, of: Term, falling: bool, before: bool) -> Inference:
    """Each term of a monotone sum is compared with the integral over the unit `before` its index, or after.

    The sum may be finite. The end of the integral that is not an index need not be a point of continuity.
    """
    if not isinstance(of, App) or of.op != "sum" or is_vector(of):
        raise Rejected("the rule needs a sum of numbers")
    not_random(of)
    first, last = of.args[2:]
    demand(not is_infinite(first) and last != MINUS_INFINITY, "the sum must have a first term")
    x = Var(fresh("x", {*scope.sorts, *of.free}))
    body = term_at(of, x)
    low, high = (sub(first, 1), last) if before else (first, last if last == INFINITY else add(last, 1))
    area, inside = app("integral", body, x, low, high), Range("integral", x, low, high)
    slope = Cmp("<=" if falling else ">=", derivative(body, x.name), ZERO)
    premises = [*whole(scope, first, last), *inside.valid(scope)]
    premises += [inside.throughout([*analytic(body, x.name), slope]), finite(area)]
    if (end := last if before else first) != INFINITY:
        premises += (substitute(need, {x.name: end}) for need in continuous(body, x.name))
    compared = compare(of, "<=" if falling == before else ">=", area)
    return Inference(premises, And((finite(of), compared)) if last == INFINITY else compared)
