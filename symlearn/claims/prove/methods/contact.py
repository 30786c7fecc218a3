"""Near a point of equality, the first derivative that does not vanish there decides the sign."""

from collections.abc import Callable, Iterator
from functools import partial

from flint import fmpq

from symlearn.claims.prove.methods.monotonicity import ties
from symlearn.claims.prove.methods.plans import Plan, Proposal, each, step
from symlearn.claims.prove.methods.ranges import by_taylor_models
from symlearn.claims.prove.methods.sampling import Point, likely
from symlearn.claims.prove.methods.shapes import (
    at,
    is_hard,
    is_inequality,
    is_smooth,
    is_transcendental,
    limits,
    symbol,
)
from symlearn.claims.prove.methods.tidying import split
from symlearn.kernel.numbers.intervals import between
from symlearn.kernel.scalar import calculus, taylor
from symlearn.kernel.scalar.algebra import ZERO, Expr, coefficients, variable
from symlearn.kernel.scalar.facts import Fact, fact
from symlearn.kernel.scalar.goals import Goal

_MAX_CONTACT, _MAX_TERMS = 10, 200
_HALVINGS, _ORDER = 8, 8


def _first_alive(goal: Goal, name: str, anchor: Expr, sign: int) -> tuple[int, Expr] | None:
    """The order and the value of the first derivative away from the anchor that is not zero there."""
    e = goal.show.expr
    for order in range(_MAX_CONTACT + 1):
        if (value := at(goal, e, name, anchor)) is None or len(e.terms) > _MAX_TERMS:
            break
        if value != ZERO:
            return order, e
        e = calculus.derivative(e, name) * sign
    return None


def _edge(goal: Goal, derivative: Expr, anchor: Expr, sign: int) -> fmpq | None:
    """A short number on this side of the anchor, up to which the derivative is positive."""
    low, high = (end.value for end in goal.context.range(anchor))
    for k in range(_HALVINGS):
        edge = fmpq(((low * 2**k).floor() + 1) if sign > 0 else ((high * 2**k).ceil() - 1), 2**k)
        if taylor.is_positive(derivative, between(min(low, edge), max(high, edge)), _ORDER):
            return edge
    return None


def _descent(name: str, anchor: Expr, sign: int, order: int, goal: Goal) -> Plan | None:
    """Differentiate so many times, and enclose what is left."""
    if not order:
        return by_taylor_models(goal, name, 20) if goal.show.expr.free == {name} else None
    plan = step(
        goal,
        calculus.monotone,
        name=name,
        anchor=anchor,
        rising=sign > 0,
        strict=goal.show.op == ">",
        kept=[],
    )
    slope = goal.context.simplify(calculus.derivative(goal.show.expr, name) * sign)
    go_on = partial(_descent, name, anchor, sign, order - 1)
    return each(plan, lambda part: go_on(part) if part.show.expr == slope else None)


def contact(goal: Goal) -> Iterator[Proposal]:
    """Split off a short interval at such a point. Beyond it there is slack, which bisection can use."""
    e = goal.show.expr
    if len(e.free) != 1 or not is_inequality(goal) or not is_transcendental(e):
        return
    (name,) = e.free
    if name in goal.integers or not is_smooth(e, name):
        return
    x = variable(name)
    for sign in (1, -1):
        for anchor in (end for end in limits(goal, symbol(name), below=sign > 0) if not end.free):
            order, derivative = _first_alive(goal, name, anchor, sign) or (0, e)
            if order and (edge := _edge(goal, derivative, anchor, sign)) is not None:
                near, go_on = fact((x - edge) * sign, "<"), partial(_descent, name, anchor, sign, order)
                if goal.context.shows(fact((x - edge) * sign, "<=")):
                    yield 0, go_on(goal)
                else:
                    yield 0, each(split(goal, near), partial(_if_near, near, go_on))
                return
    for tie in dict.fromkeys(ties(goal, name)):
        point = Point(0, goal.integers)
        inside = goal.context.signs(x - tie) >= {-1, 1}
        if inside and not point.moved(name, point.value(tie)).sign(e) and at(goal, e, name, tie) == ZERO:
            yield 1, split(goal, fact(x - tie, ">="))


def remainders(goal: Goal) -> Iterator[Proposal]:
    """The error of a Taylor polynomial, with parameters: differentiate until the margin is positive."""
    e = goal.show.expr
    for name in sorted(e.free - goal.integers) if len(e.free) > 1 and is_inequality(goal) else ():
        lengthy = max(coefficients(e, symbol(name))) > 2
        if lengthy and is_smooth(e, name) and any(name in a.free and is_hard(a) for a in e.atoms):
            for sign in (1, -1):
                for anchor in limits(goal, symbol(name), below=sign > 0):
                    order, derivative = _first_alive(goal, name, anchor, sign) or (0, e)
                    if order > 2 and likely(goal, fact(derivative, ">=")):
                        yield 0, _descent(name, anchor, sign, order, goal)


def _if_near(near: Fact, go_on: Callable[[Goal], Plan | None], goal: Goal) -> Plan | None:
    return go_on(goal) if goal.context.shows(near) else None
