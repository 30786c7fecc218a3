"""Bound a Gaussian tail from infinity: alone in its term, it leaves an elementary derivative."""

from collections.abc import Iterator
from functools import partial

from symlearn.claims.prove.methods.plans import Plan, Proposal, step, then
from symlearn.claims.prove.methods.shapes import groups
from symlearn.kernel.scalar import infinity, order
from symlearn.kernel.scalar.algebra import Expr, factor, together
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.logic import linear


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
                yield from ((0, then(scaled, falling)), (0.5, scaled))


def _rationalised(weight: Expr) -> Expr:
    """Write a + b*sqrt(u) as (a^2 - b^2*u)/(a - b*sqrt(u)). Dividing by that leaves no root below."""
    for part in factor(weight)[1]:
        roots = groups(part, ("root",))
        if len(roots) == 2 and () in roots:
            conjugate = roots[()] * 2 - part
            return together(weight * conjugate) / conjugate
    return weight


def _falling(name: str, goal: Goal) -> Plan | None:
    return step(goal, infinity.vanishing, name=name)
