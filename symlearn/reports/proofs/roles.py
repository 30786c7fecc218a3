"""What each goal that a step of format 1 leaves is for. The kernel only lists them."""

from contextlib import suppress
from dataclasses import replace

from symlearn.kernel.errors import SymlearnError
from symlearn.kernel.scalar import discrete
from symlearn.kernel.scalar.algebra import Expr, together
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.domains import defined
from symlearn.kernel.scalar.facts import Condition, Fact, Junction, fact
from symlearn.kernel.scalar.goals import Goal, goals
from symlearn.kernel.scalar.replay import Inference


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


def ends_of(goal: Goal, inference: Inference) -> dict[Goal, Expr]:
    """The goals that put a value for the variable."""
    c, found = inference.choices, {}
    keys = {"monotone": ("anchor",), "concave": ("low", "high"), "induction": ("base",)}
    for end in (c[key] for key in keys.get(inference.rule, ())):
        with suppress(SymlearnError):  # the margin has only a limit there
            margin = PLAIN.substitute(goal.show.expr, {c["name"]: end})
            for own in inference.subgoals:
                if c["name"] not in own.show.expr.free and own.show.expr == own.context.simplify(
                    together(margin)
                ):
                    found[own] = end
    return found


def main_of(goal: Goal, inference: Inference) -> Goal | None:
    """What remains of the goal, unless signs alone settle that."""
    if not inference.subgoals:
        return None
    c, last = inference.choices, inference.subgoals[-1]
    match inference.rule:
        case "scale":
            rest = goal.asking(fact(goal.show.expr / c["by"], goal.show.op))
        case "exceeds":
            rest = goal.asking(fact(c["bound"], ">=" if c["strict"] else goal.show.op))
        case "both_sides":
            sides = (c["right"], goal.show.expr + c["right"])
            signs = [x for side in sides for op in (">", ">=") for x in goal.asking(fact(side, op))]
            rest = [] if last in (*signs, *defined(goal, c["right"])) else [last]
        case "have" | "lemma":
            rest = [] if last.given == goal.given and last.show != goal.show else [last]
        case "monotone":
            rest = [last] if c["name"] not in last.show.expr.free and last.given == goal.given else []
        case "cases" | "either" | "values" | "concave":
            rest = []
        case _:
            rest = [last]
    return rest[0] if rest else None


def estimate_of(goal: Goal, inference: Inference) -> Fact:
    """The inequality that the rule `exceeds` uses."""
    return fact(goal.show.expr - inference.choices["bound"], ">" if inference.choices["strict"] else ">=")
