"""Rules for an inner-product space, and for the classes of differentiable functions on it.

Bilinearity needs no rule: it is part of the normal form.
"""

from symlearn.kernel.errors import Rejected
from symlearn.kernel.evidence import demand
from symlearn.kernel.language.scope import Scope
from symlearn.kernel.language.sorts import ORIGIN, Sort, is_vector
from symlearn.kernel.language.terms import (
    TRUE,
    ZERO,
    And,
    App,
    Cmp,
    Formula,
    Quantified,
    Term,
    Var,
    app,
    compare,
    fresh,
    mul,
    sub,
    variables,
)
from symlearn.kernel.logic.definedness import defined
from symlearn.kernel.logic.inference import Inference, not_random


def _vectors(*terms: Term) -> None:
    demand(all(map(is_vector, terms)), "the rule needs a vector")


def squared(u: Term) -> Term:
    return app("dot", u, u)


def length(_: Scope, of: Term) -> Inference:
    """Neither the norm of a vector nor its square is negative."""
    _vectors(of)
    return Inference((), And((compare(app("norm", of), ">=", 0), compare(squared(of), ">=", 0))))


def _properties(scope: Scope, function: str) -> tuple[App, ...]:
    declared = scope.sorts.get(function)
    if declared is None or declared.sort != Sort.FUNCTION:
        raise Rejected("the rule needs a declared function")
    return declared.properties


def _property(scope: Scope, function: str, number: int) -> App:
    listed = _properties(scope, function)
    demand(0 <= number < len(listed), f"the function has no property {number}")
    return listed[number]


def in_range(scope: Scope, *properties: App) -> list[Formula]:
    """A function has a property only if the argument has a value, and that is not negative."""
    signs = [compare(parameter, ">=", 0) for own in properties for parameter in own.args]
    return [*(need for sign in signs if (need := defined(sign, scope)) != TRUE), *signs]


def _gradient_change(f: Var, x: Term, y: Term) -> Term:
    return sub(app("grad", f, x), app("grad", f, y))


def _bregman(f: Var, x: Term, y: Term) -> Term:
    """How far f(x) is above the tangent at y."""
    return sub(sub(app("call", f, x), app("call", f, y)), app("dot", app("grad", f, y), sub(x, y)))


def _least_curvature(own: App) -> Term:
    """A number m for which f - m*norm^2/2 is convex."""
    demand(own.op != "lipschitz", "that property does not bound the curvature")
    return (
        ZERO
        if own.op == "convex"
        else own.args[0]
        if own.op == "strongly_convex"
        else app("neg", own.args[0])
    )


def pair(scope: Scope, function: str, property: int, x: Term, y: Term) -> Inference:
    """What one property says of the values and gradients at two points."""
    _vectors(x, y)
    own, f, distance = _property(scope, function, property), Var(function), squared(sub(x, y))
    if own.op == "lipschitz":
        rise = sub(app("call", f, x), app("call", f, y))
        facts = [
            compare(rise, "<=", mul(own.args[0], app("norm", sub(x, y)))),
            compare(squared(app("grad", f, x)), "<=", app("^", own.args[0], 2)),
        ]
    else:
        facts = [compare(mul(2, _bregman(f, x, y)), ">=", mul(_least_curvature(own), distance))]
    if own.op == "smooth":
        facts += [
            compare(mul(2, _bregman(f, x, y)), "<=", mul(own.args[0], distance)),
            compare(squared(_gradient_change(f, x, y)), "<=", mul(app("^", own.args[0], 2), distance)),
        ]
    return Inference(in_range(scope, own), And(tuple(facts)))


def interpolation(scope: Scope, function: str, lower: int, upper: int, x: Term, y: Term) -> Inference:
    """The inequality of Taylor, Hendrickx and Glineur (2017) for curvature between m and b.

    It is the co-coercivity of g = f - m*norm^2/2, which is convex and (b - m)-smooth. And m <= b, because the
    space has a dimension.
    """
    _vectors(x, y)
    below, above = _property(scope, function, lower), _property(scope, function, upper)
    demand(above.op == "smooth", "the upper property must be smoothness")
    f, m, b, step = Var(function), _least_curvature(below), above.args[0], sub(x, y)
    twice_bregman = sub(mul(2, _bregman(f, x, y)), mul(m, squared(step)))
    gap = compare(mul(sub(b, m), twice_bregman), ">=", squared(sub(_gradient_change(f, x, y), mul(m, step))))
    return Inference(in_range(scope, below, above), And((gap, compare(m, "<=", b))))


def stationary(scope: Scope, function: str, at: Term) -> Inference:
    """Fermat's rule: the gradient vanishes where the function is least."""
    _vectors(at)
    _properties(scope, function)
    not_random(at)
    f, other = Var(function), app("vector", Var(fresh("v", variables(at) | {function})))
    least = Quantified(True, compare(app("call", f, at), "<=", app("call", f, other)), other)
    return Inference([least], Cmp("==", app("grad", f, at), ORIGIN))
