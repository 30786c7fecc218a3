"""The rules for integrals alone."""

from symlearn.kernel.errors import Rejected
from symlearn.kernel.evidence import demand
from symlearn.kernel.language.scope import Scope
from symlearn.kernel.language.sorts import is_infinite, is_vector
from symlearn.kernel.language.terms import (
    ZERO,
    And,
    Cmp,
    Formula,
    Or,
    Quantified,
    Term,
    Var,
    add,
    app,
    compare,
    disjunction,
    fresh,
    implication,
    indicator,
    mul,
    sub,
    variables,
)
from symlearn.kernel.logic.analysis.derivatives import analytic, derivative
from symlearn.kernel.logic.analysis.quantities import in_order, quantity, range_of
from symlearn.kernel.logic.definedness import finite
from symlearn.kernel.logic.inference import Inference, not_random
from symlearn.kernel.logic.quantifiers import body_at
from symlearn.kernel.logic.sums import over, term_at


def reverse(_: Scope, of: Term) -> Inference:
    """Reversed limits change the sign."""
    integral = quantity(of, "integral")
    other = over(integral, integral.args[3], integral.args[2])
    same = Cmp("==", app("finite", of), app("finite", other))
    return Inference((), And((same, Cmp("==", of, app("neg", other)))))


def antiderivative(scope: Scope, of: Term, by: Term, relation: str) -> Inference:
    """The fundamental theorem: if the integrand compares so with F', the integral does with the rise of F.

    F is the body of `by`, which is an integral over the same range only so as to bind a variable. Its
    values at the ends are limits from inside, which mean nothing if the range is a single point.
    """
    demand(relation in ("<=", "==", ">="), "the relation must be <=, == or >=")
    own, (body, f) = range_of(scope, [quantity(of, "integral"), by])
    last, first = own.ends(f)
    rise = sub(last.limit(), first.limit())
    slopes = own.throughout([*analytic(f, own.x.name), Cmp(relation, body, derivative(f, own.x.name))])
    proper = Or((Cmp("==", rise, ZERO), in_order(own.first, "<", own.last)))
    premises = [*own.valid(scope), *first.premises, *last.premises, proper, slopes, finite(of)]
    return Inference(premises, Cmp(relation, of, rise))


def rescale(scope: Scope, of: Term, to: Term, origin: Term, scale: Term) -> Inference:
    """Put origin + scale*u for the variable. The limits of `to` are in order, and map to the old."""
    old = quantity(of, "integral")
    own, (body,) = range_of(scope, [quantity(to, "integral")], [of, origin, scale])
    premises = own.valid(scope)
    for before, after in zip(old.args[2:], (own.first, own.last), strict=True):
        demand(is_infinite(before) == is_infinite(after), "an infinite limit must stay infinite")
        if is_infinite(before):
            premises.append(compare(scale, ">" if before == after else "<", 0))
        else:
            premises.append(compare(before, "==", add(origin, mul(scale, after))))
    moved = mul(scale, term_at(old, add(origin, mul(scale, own.x))))
    premises += [finite(to), own.throughout([Cmp("==", body, moved)])]
    return Inference(premises, And((finite(of), Cmp("==", of, to))))


def finitely_many(scope: Scope, of: Formula, points: list[Term]) -> Inference:
    """Only finitely many reals meet a condition that holds at these points at most."""
    if not isinstance(of, Quantified) or of.every or of.limits or is_vector(of.variable):
        raise Rejected("the rule needs a formula any(..., x) over the reals")
    not_random(of, *points)
    x = Var(fresh("x", frozenset(scope.sorts).union(*map(variables, (of, *points)))))
    listed = implication(body_at(of, x), disjunction(compare(x, "==", point) for point in points))
    return Inference([Quantified(True, listed, x)], finite(indicator(of)))
