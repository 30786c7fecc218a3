"""Best-first search of the tree of goals and plans.

Each goal has an estimate of the work left: the cost of its best plan, or of trying its next method,
whichever is lower. Every round follows the best plans down to one goal, and tries one method there.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from symlearn.claims.prove.difficulty import difficulty, size
from symlearn.claims.prove.methods.plans import DEAD_ENDS, Method, Plan, promising
from symlearn.kernel.scalar.algebra import Expr
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.facts import ALWAYS, Fact
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.logic import cases, change, generalise
from symlearn.runtime.budget import Steps

PROPOSAL_WORK = 400
PLAN_WORK = 150  # for each unit of the size of the goals that a plan leaves


class Turn(NamedTuple):
    method: Method
    level: float  # how much dearer a goal is once it gets this far
    trust: float = 1.0  # how much dearer the later turns become if this one offers a plan without a penalty
    cost: int = PROPOSAL_WORK  # the work of each proposal, for each unit of the goal's size


Schedule = Callable[[Goal], Sequence[Turn]]

# These were tuned on textbook inequalities. They decide only how soon a proof is found.
_STEP, _VISIT = 0.15, 0.006  # what a step, and each visit that has not led to a proof, add to an estimate
_PENALTY, _LATE, _LATE_ECHO = 0.1, 0.4, 1.2  # what share a plan's penalty, and the level of its method, add
_SIDE_GOALS = 0.15  # the share that counts of each goal but the hardest
_MAX_DEPTH = 60
_VISIT_WORK = 25
_TURN_WORK = 30  # for each unit of a goal's size


@dataclass(eq=False)
class _Node:
    goal: Goal
    turns: Sequence[Turn]
    base: float
    estimate: float
    tried: int = 0
    visits: int = 0
    options: list[tuple[float, Plan, list[_Node]]] = field(default_factory=list)


class Search:
    def __init__(self, schedule: Schedule) -> None:
        self.schedule = schedule
        self.nodes: dict[Goal, _Node] = {}
        self.proofs: dict[Goal, Plan] = {}

    def node(self, goal: Goal) -> _Node:
        if goal not in self.nodes:
            self.nodes[goal] = _Node(goal, self.schedule(goal), base := difficulty(goal), base)
        return self.nodes[goal]

    def steps(self, goals: Sequence[Goal]) -> Steps[bool]:
        """Work on each goal in turn, and say whether all are proved. False means that no method is left."""
        for goal in goals:
            node = self.node(goal)
            while goal not in self.proofs:
                if node.estimate == inf:
                    return False
                yield from self._advance(node, set())
        return True

    def _cost(self, option: tuple[float, Plan, list[_Node]], path: set[_Node]) -> float:
        markup, _, parts = option
        left = [inf if part in path else part.estimate for part in parts if part.goal not in self.proofs]
        return _STEP + markup * ((1 - _SIDE_GOALS) * max(left) + _SIDE_GOALS * sum(left)) if left else 0

    def _own_cost(self, node: _Node) -> float:
        return node.base * node.turns[node.tried].level if node.tried < len(node.turns) else inf

    def _advance(self, node: _Node, path: set[_Node]) -> Steps[None]:
        path.add(node)
        node.visits += 1
        best = min(node.options, key=lambda option: self._cost(option, path), default=None)
        if best and self._cost(best, path) < self._own_cost(node) and len(path) < _MAX_DEPTH:
            if parts := [part for part in best[2] if part.goal not in self.proofs]:
                yield from self._advance(max(parts, key=lambda part: part.estimate), path)
        elif node.tried < len(node.turns):
            yield from self._expand(node, _VISIT_WORK * len(path))
        else:
            yield _VISIT_WORK * len(path)
        costs = [(self._cost(option, path), option[1]) for option in node.options]
        cost, plan = min(costs, key=lambda item: item[0], default=(inf, None))
        if plan and cost == 0:
            self.proofs[node.goal] = plan
        node.estimate = min(cost, self._own_cost(node)) + _VISIT * node.visits
        path.remove(node)

    def _expand(self, node: _Node, spent: int) -> Steps[None]:
        """Try the next method. Its work is counted from the goals alone, so that no cache changes it."""
        method, level, trust, cost = node.turns[node.tried]
        node.tried, base = node.tried + 1, node.base
        yield spent + _TURN_WORK * size(node.goal)
        with suppress(*DEAD_ENDS, OverflowError):  # a guess may not fit a float
            for penalty, plan in method(node.goal):
                yield cost * size(node.goal) + PLAN_WORK * sum(map(size, plan.holes() if plan else ()))
                if not plan or node.goal in plan.holes() or not promising(plan):
                    continue
                parts = [self.node(goal) for goal in dict.fromkeys(plan.holes())]
                if trust > 1 and not penalty:
                    # Such a step loses nothing, so its goals are no harder, however they look.
                    node.base = base * trust
                    for part in (part for part in parts if not part.visits):
                        part.base = part.estimate = min(part.base, base)
                # A split that leaves the conclusion as it was invites the whole search over again.
                echo = trust == 1 and plan.rule is cases and any(p.goal.show == node.goal.show for p in parts)
                late = (_LATE_ECHO if echo else _LATE) * max(0, level - 1.1)
                node.options.append((1 + _PENALTY * penalty + late, plan, parts))
                if all(part.goal in self.proofs for part in parts):
                    return

    def obstacle(self, goal: Goal) -> Goal:
        """The open goal that took most of the effort on the way to this one, in this one's variables."""
        node, path, plans = self.node(goal), {goal}, list[Plan]()
        while True:
            parts = [
                (plan, p)
                for _, plan, found in node.options
                for p in found
                if p.goal not in self.proofs and p.goal not in path
            ]
            busiest = max(parts, key=lambda part: part[1].visits, default=None)
            if busiest is None or busiest[1].visits < node.visits / 2:
                return _changed_back(node.goal, plans)
            plan, node = busiest
            plans += _way_to(node.goal, plan)
            path.add(node.goal)


def _way_to(goal: Goal, plan: Plan) -> list[Plan]:
    """The steps of a plan that lead to one of its holes."""
    inner = (part for part in plan.parts if isinstance(part, Plan) and goal in part.holes())
    return [plan, *(_way_to(goal, part) if (part := next(inner, None)) else ())]


def _changed_back(goal: Goal, plans: Sequence[Plan]) -> Goal:
    """With each variable that the steps brought in replaced by what it stands for. It is only for reading."""
    for plan in reversed(plans):
        name, meaning = plan.choices.get("name"), plan.choices.get("forward", plan.choices.get("target"))
        if plan.rule in (change, generalise) and isinstance(name, str) and isinstance(meaning, Expr):
            show, *given = (PLAIN.instance(x, {name: meaning}) for x in (goal.show, *goal.given))
            if isinstance(show, Fact):
                goal = Goal(goal.integers - {name}, tuple(x for x in given if x != ALWAYS), show)
    return goal
