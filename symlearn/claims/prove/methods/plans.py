"""Plans: trees of kernel rules whose leaves are the goals still to prove."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from symlearn.claims.prove.methods.sampling import plausible
from symlearn.kernel.errors import Rejected, Undecided, Undefined
from symlearn.kernel.language.terms import fresh
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.replay import Rule

DEAD_ENDS = (Rejected, Undecided, Undefined)


@dataclass(frozen=True)
class Plan:
    rule: Rule
    choices: dict[str, Any]
    parts: tuple[Plan | Goal, ...]

    def holes(self) -> Iterator[Goal]:
        for part in self.parts:
            yield from part.holes() if isinstance(part, Plan) else (part,)


Proposal = tuple[float, Plan | None]  # with a penalty for how speculative it is
Method = Callable[[Goal], Iterator[Proposal]]


def step(goal: Goal, rule: Rule, /, **choices: Any) -> Plan | None:
    """Apply a rule, if the kernel accepts it."""
    try:
        return Plan(rule, choices, tuple(rule(goal, **choices)))
    except DEAD_ENDS:
        return None


def then(plan: Plan | None, go_on: Callable[[Goal], Plan | None]) -> Plan | None:
    """Carry on from the plan's main goal, which is its last."""
    if plan is None or not plan.parts:
        return plan
    last = plan.parts[-1]
    try:
        more = then(last, go_on) if isinstance(last, Plan) else go_on(last)
    except DEAD_ENDS:
        return None
    return more and Plan(plan.rule, plan.choices, (*plan.parts[:-1], more))


def each(plan: Plan | None, go_on: Callable[[Goal], Plan | None]) -> Plan | None:
    """Carry on from each of the plan's own goals where that is possible."""
    if plan is None:
        return None
    parts = ((go_on(part) or part) if isinstance(part, Goal) else part for part in plan.parts)
    return Plan(plan.rule, plan.choices, tuple(parts))


def promising(plan: Plan | None) -> bool:
    return plan is not None and all(map(plausible, reversed(list(plan.holes()))))


def new_name(goal: Goal, stem: str = "t") -> str:
    return fresh(stem, goal.free | goal.integers)
