"""Bound a Gaussian tail from infinity: alone in its term, it leaves an elementary derivative."""

from collections.abc import Iterator
from functools import partial

from symlearn.claims.prove.methods.plans import Plan, Proposal, step, then
from symlearn.kernel.scalar import infinity, order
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
                yield 0, then(step(goal, order.scale, by=weight * min(signs)), falling)


def _falling(name: str, goal: Goal) -> Plan | None:
    return step(goal, infinity.vanishing, name=name)
