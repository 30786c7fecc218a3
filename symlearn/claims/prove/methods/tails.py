"""Bound a Gaussian tail from infinity: alone in its term, it leaves an elementary derivative."""

from collections.abc import Iterator
from functools import partial
from math import ceil

from symlearn.claims.prove.methods.plans import Plan, Proposal, step, then
from symlearn.claims.prove.methods.sampling import sample
from symlearn.claims.prove.methods.shapes import groups
from symlearn.claims.prove.methods.tidying import split
from symlearn.kernel.scalar import infinity, order
from symlearn.kernel.scalar.algebra import Expr, factor, together, variable
from symlearn.kernel.scalar.calculus import derivative
from symlearn.kernel.scalar.facts import fact
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.logic import linear

_FAR = 100  # a margin that still rises here is not one that falls in the end


def from_infinity(goal: Goal) -> Iterator[Proposal]:
    e = goal.show.expr
    if len(e.free) != 1:
        return
    (name,) = e.free
    falling = partial(_falling, name)
    for a in e.atoms:
        if a.op == "erfc" and a.free and (parts := linear(e, a)):
            weight = parts[0]
            if not weight.free:
                yield 0, falling(goal)
            elif len(signs := goal.context.signs(weight) - {0}) == 1:
                scaled = step(goal, order.scale, by=_rationalised(weight * min(signs)))
                yield 0, then(scaled, falling)


def _rationalised(weight: Expr) -> Expr:
    """Write a + b*sqrt(u) as (a^2 - b^2*u)/(a - b*sqrt(u)). Dividing by that leaves no root below."""
    for part in factor(weight)[1]:
        roots = groups(part, ("root",))
        if len(roots) == 2 and () in roots:
            conjugate = roots[()] * 2 - part
            return together(weight * conjugate) / conjugate
    return weight


def _falling(name: str, goal: Goal) -> Plan | None:
    """If the margin rises at first, that part of the range is split off and left to other methods."""
    x, slope = variable(name), derivative(goal.show.expr, name)
    rising = [float(point.value(x)) for point in sample(goal) if point.sign(slope) == 1]
    if not rising:
        return step(goal, infinity.vanishing, name=name)
    beyond = split(goal, fact(x - ceil(max(rising)) - 1, ">=")) if max(rising) < _FAR else None
    return then(beyond, lambda rest: step(rest, infinity.vanishing, name=name))
