"""What each goal that a step of format 1 leaves is for. The kernel only lists them."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from math import inf

from symlearn.kernel.errors import SymlearnError
from symlearn.kernel.scalar import discrete
from symlearn.kernel.scalar.algebra import Expr, factor, together, variable
from symlearn.kernel.scalar.calculus import derivative
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.domains import defined
from symlearn.kernel.scalar.facts import ABSURD, Condition, Fact, Junction, fact
from symlearn.kernel.scalar.goals import Goal, goals
from symlearn.kernel.scalar.replay import Inference, Replay, Task

# These need no argument from an author: they are logic, algebra, or a function applied to both sides.
_LOGIC = {"cases", "either", "contrapose", "forget", "rewrite", "generalise", "eliminate", "scale"}
_MOVES = {"have", "change", "exceeds", "both_sides", "tighten", "monotone"}
_MOST_MOVES = 4  # more of these make an argument
_FEW_TERMS = 6  # in the hypotheses and the conclusion of a polynomial goal that a reader sees at once


def cases_of(goal: Goal, inference: Inference) -> list[tuple[Condition, list[Goal]]]:
    """The condition of each case, with the goals that it leaves."""
    c = inference.choices
    match inference.rule:
        case "cases":
            return [(x, goal.assuming(x)) for x in (c["on"].opposite, c["on"])]
        case "either" if isinstance(chosen := goal.given[c["hypothesis"]], Junction) and not chosen.every:
            others = [x for x in goal.given if x != chosen]
            return [(x, goals(goal.integers, [*others, x], goal.show)) for x in chosen.parts]
        case "values":
            low, high = (int(end.value.p) for end in goal.context.range(c["target"]).whole())
            conditions = (fact(c["target"] - k, "==") for k in range(low, high + 1))
            narrowed = ((x, replace(goal, given=(*goal.given, x))) for x in conditions)
            with suppress(SymlearnError):
                return [(x, discrete.values(own, c["target"])) for x, own in narrowed]
    return []


def value_at(goal: Goal, name: str, end: Expr) -> Expr | None:
    """The margin with a value for a variable; None if it has only a limit there."""
    try:
        return goal.context.simplify(together(PLAIN.substitute(goal.show.expr, {name: end})))
    except SymlearnError:
        return None


def ends_of(goal: Goal, inference: Inference) -> dict[Goal, Expr]:
    """The goals that put a value for the variable."""
    c, found = inference.choices, {}
    keys = {"monotone": ("anchor",), "concave": ("low", "high"), "induction": ("base",)}
    for end in (c[key] for key in keys.get(inference.rule, ())):
        if (margin := value_at(goal, c["name"], end)) is not None:
            for own in inference.subgoals:
                if own.show.expr == own.context.try_simplify(margin):
                    found[own] = end
    return found


def step_of(goal: Goal, inference: Inference) -> Goal | None:
    """The step of an induction, unless it is immediate."""
    if inference.rule != "induction" or not inference.subgoals:
        return None
    c, last = inference.choices, inference.subgoals[-1]
    later = PLAIN.substitute(goal.show.expr, {c["name"]: variable(c["name"]) + (1 if c["rising"] else -1)})
    is_step = last.show in (ABSURD, Fact(last.context.try_simplify(together(later)) or later, goal.show.op))
    return last if is_step and last not in ends_of(goal, inference) else None


def remainder_of(goal: Goal, inference: Inference) -> Fact | None:
    """What a step that reshapes the conclusion leaves of it, before the kernel looks at signs."""
    c, (margin, op) = inference.choices, goal.show
    match inference.rule:
        case "scale":
            return fact(margin / c["by"], op)
        case "exceeds":
            return fact(c["bound"], ">=" if c["strict"] else op)
        case "both_sides":
            sides, function = (together(margin + c["right"]), c["right"]), c["function"]
            larger, smaller = (
                x ** c["exponent"] if function == "power" else PLAIN.apply(function, x) for x in sides
            )
            return fact(larger - smaller, op)
    return None


def main_of(goal: Goal, inference: Inference) -> Goal | None:
    """What remains of the goal, unless signs alone settle that."""
    if not inference.subgoals:
        return None
    c, last = inference.choices, inference.subgoals[-1]
    match inference.rule:
        case "scale" | "exceeds" if left := remainder_of(goal, inference):
            rest = goal.asking(left)
        case "both_sides":
            sides = (c["right"], goal.show.expr + c["right"])
            signs = [x for side in sides for op in (">", ">=") for x in goal.asking(fact(side, op))]
            rest = [] if last in (*signs, *defined(goal, c["right"])) else [last]
        case "have" | "lemma":
            rest = [] if last.given == goal.given and last.show != goal.show else [last]
        case "monotone" if (start := value_at(goal, c["name"], c["anchor"])) is not None:
            rest = [x for x in goal.asking(fact(start, ">=" if c["strict"] else goal.show.op)) if x == last]
        case "monotone":
            rest = [last] if c["name"] not in last.show.expr.free and last.given == goal.given else []
        case "rewrite":
            equal = goal.asking(fact(c["target"] - c["value"], "=="))
            rest = [] if last in (*equal, *defined(goal, c["target"], c["value"])) else [last]
        case "vanishing":  # its limit is a number, and all else is about its slope
            rest = []
        case "cases" | "either" | "values" | "concave" | "combination" | "induction":
            rest = []
        case _:
            rest = [last]
    return rest[0] if rest else None


def estimate_of(goal: Goal, inference: Inference) -> Fact:
    """The inequality that the rule `exceeds` uses."""
    return fact(goal.show.expr - inference.choices["bound"], ">" if inference.choices["strict"] else ">=")


def _is_plain(goal: Goal, inference: Inference) -> bool:
    c = inference.choices
    match inference.rule:
        case "monotone":  # it only puts in a bound, if the variable occurs once or the slope is a power of it
            x, slope = c["name"], factor(derivative(goal.show.expr, c["name"]))[1]
            occurs = [a for m in goal.show.expr.terms for a, _ in m if x in a.free]
            is_once = (
                len(occurs) == 1
                and sum(x in a.free for e in occurs[0].args for m in e.terms for a, _ in m) <= 1
            )
            return is_once or all(part == variable(x) for part in slope if x in part.free)
        case "combination" | "roots":
            size = sum(len(x.expr.terms) for x in (*goal.facts, goal.show))
            is_linear = all(sum(bool(x.atoms) for x in part) <= 1 for part in c.get("products", ()))
            return size <= _FEW_TERMS or (inference.rule == "combination" and is_linear)
    return inference.rule in _LOGIC | _MOVES


def is_routine(proof: Replay, tasks: Iterable[Task]) -> bool:
    """Whether an author would leave these goals to the reader."""

    @cache
    def moves(task: Task) -> float:
        """The most on any branch."""
        inference, parts = proof.inferences[task]
        if not _is_plain(task[1], inference):
            return inf
        own = 1 if inference.rule in _MOVES else 0
        return own + max(map(moves, parts), default=0)

    return all(moves(task) <= _MOST_MOVES for task in tasks)
