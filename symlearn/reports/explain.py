"""A proof as lines of mathematics: each states a goal and how it is reduced, with side goals indented."""

from collections.abc import Iterator

from symlearn.kernel.checks.proof import replay
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import add, mul
from symlearn.kernel.scalar.algebra import Expr, product, together, total
from symlearn.kernel.scalar.calculus import derivative
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.display import as_term
from symlearn.kernel.scalar.facts import ABSURD, Fact
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.library import LEMMAS
from symlearn.kernel.scalar.replay import Inference, Replay, Task
from symlearn.notation.readable import stated, written

_BRANCHING = ("cases", "either", "values", "concave")  # none of their goals is the main one
_TIDYING = ("have", "cases", "either", "scale", "exceeds")
_REASONS = {
    "have": "first show {claim}",
    "cases": "split on whether {on}",
    "either": "take each alternative in turn",
    "contrapose": "refute a hypothesis",
    "forget": "by the hypotheses",
    "eliminate": "by the hypotheses",
    "rewrite": "replace {target} by {value}",
    "generalise": "write {name} for {target}",
    "change": "put {name} = {forward}, so that {old} = {backward}",
    "scale": "divide by {by}, which is positive",
    "exceeds": "the margin is at least {bound}",
    "tighten": "both sides are integers",
    "roots": "check the signs at and between the real roots in {name}",
    "concave": "the margin is concave in {name}, so least at {name} = {low} or {name} = {high}",
    "values": "try each value of {target}",
    "cut": "cut {target} after the index {after}",
    "logarithms": "write the product as the exponential of a sum",
    "termwise": "compare the terms with those of the telescope {partial}, in {name}",
    "differences": "order the variables and write them by their differences; no coefficient is then negative",
    "holder": "clear the roots by Hölder's inequality",
    "taylor": "by Taylor models of order {order} in {name}",
    "ranges": "by interval arithmetic on ranges of {name}",
    "vanishing": "the margin falls as {name} grows, and its limit is not negative",
    "z3": "on Z3's word, unchecked",
}


def explain(certificate: Json) -> list[str]:
    """Replay a proof certificate, and say how it goes. The margin is the larger side less the smaller.

    >>> claim = {"real": ["x"], "show": "x^2 + 1 > x"}
    >>> explain({"claim": claim, "then": [0], "steps": [{"rule": "roots", "name": "x"}]})
    ['show x^2 + 1 > x: check the signs at and between the real roots in x']
    """
    proof = replay(certificate)
    if proof.instances is not None:
        return ["by exact evaluation" + f" at all {proof.instances:,} points" * bool(proof.claim.variables)]
    done: set[Task] = set()

    def lines(task: Task, parent: Goal | None, word: str, depth: int) -> Iterator[str]:
        if task in done:
            return
        done.add(task)
        goal, (inference, parts) = task[1], proof.inferences[task]
        if len(parts) == 1 and _goes_without_saying(goal, inference):
            yield from lines(parts[0], parent, word, depth)
            return
        routine = word == "need" and _routine(proof, task)
        reason = "by algebra" if routine else _reason(goal, inference)
        yield f"{'  ' * depth}{_label(goal, parent, word)}: {reason}"
        for part in () if routine else parts:
            if inference.rule in _BRANCHING and len(parts) > 1:
                yield from lines(part, goal, "case", depth + 1)
            elif part is parts[-1]:
                yield from lines(part, goal, "then", depth)
            else:
                yield from lines(part, goal, "need", depth + 1)

    # The goals that show each term to be defined come first in a certificate, and last here.
    found = [line for task in reversed(proof.roots) for line in lines(task, None, "show", 0)]
    return found or ["by normal form, and the signs and ranges that the hypotheses give"]


def _goes_without_saying(goal: Goal, inference: Inference) -> bool:
    (rest,) = inference.subgoals
    return inference.rule in ("forget", "eliminate") or (
        rest.show == goal.show and inference.rule in _TIDYING
    )


def _routine(proof: Replay, task: Task) -> bool:
    """Whether the kernel showed it from rational functions alone."""
    inference, parts = proof.inferences[task]
    rational = all(a.op in ("var", "poly") or not a.free for a in task[1].show.expr.inside)
    return rational and inference.rule not in ("z3", "lemma") and all(_routine(proof, part) for part in parts)


def _label(goal: Goal, parent: Goal | None, word: str) -> str:
    new = " and ".join(stated(known, PLAIN) for known in goal.given if parent and known not in parent.given)
    show = "a contradiction" if goal.show == ABSURD else stated(goal.show, goal.context)
    if parent and goal.show == parent.show and new:
        return f"{'case' if word == 'case' else 'with'} {new}"
    return f"case {new}, {show}" if word == "case" and new else f"{word} {show}" + f" if {new}" * bool(new)


def _reason(goal: Goal, inference: Inference) -> str:
    def shown(choice: object) -> str:
        if isinstance(choice, Expr):
            return written(choice, goal.context)
        return stated(choice, goal.context) if isinstance(choice, Fact) else str(choice)

    c = inference.choices
    match inference.rule:
        case "both_sides":
            verbs = {"ln": "take logarithms", "exp": "exponentiate both sides"}
            return verbs.get(c["function"], f"raise both sides to the power {c['exponent']}")
        case "combination":
            summands = [mul(*(as_term(e) for e in part if e.rational != 1)) for part in c["products"]]
            identity = f"{text(add(*summands))} == {shown(together(total(map(product, c['products']))))}"
            return f"otherwise {identity}, which the signs of its terms forbid"
        case "monotone":
            slope, sign = shown(derivative(goal.show.expr, c["name"])), ">=" if c["rising"] else "<="
            return f"the margin has slope {slope} {sign} 0, so is least at {c['name']} = {shown(c['anchor'])}"
        case "bisect":
            return f"by interval arithmetic on {c['tree'].count('')} boxes"
        case "induction":
            return f"by induction on {c['name']}, {'up' if c['rising'] else 'down'} from {shown(c['base'])}"
        case "lemma":
            source = c["source"]
            credit = f" [{source}]" if source in LEMMAS and LEMMAS[source].citation else ""
            values = [f"{name} = {shown(x)}" for name, x in c["values"].items() if shown(x) != name]
            return f"use {c['claim'].table['show']}{credit}" + f" at {', '.join(values)}" * bool(values)
    reason = _REASONS.get(inference.rule, f"by the rule {inference.rule}")
    return reason.format_map({key: shown(choice) for key, choice in c.items()})
