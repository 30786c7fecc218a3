"""Plans: trees of kernel rules whose leaves are the goals still to prove."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from symlearn.claims.prove.methods.sampling import plausible
from symlearn.kernel.errors import Rejected, Undecided, Undefined
from symlearn.kernel.evidence import demand
from symlearn.kernel.language.claims import read_claim
from symlearn.kernel.language.terms import fresh
from symlearn.kernel.scalar import logic
from symlearn.kernel.scalar.algebra import Expr, together, variable
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.display import as_term
from symlearn.kernel.scalar.domains import obligations
from symlearn.kernel.scalar.facts import Condition, Fact, as_formula, condition_text
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.rules import Rule

DEAD_ENDS = (Rejected, Undecided, Undefined)


@dataclass(frozen=True)
class Plan:
    rule: Rule
    choices: dict[str, object]
    parts: tuple[Plan | Goal, ...]
    asides: tuple[Plan | Goal, ...] = ()  # the proof of a lemma that was made up for this step

    def holes(self) -> Iterator[Goal]:
        for part in (*self.asides, *self.parts):
            yield from part.holes() if isinstance(part, Plan) else (part,)


# A plan, with a penalty for how speculative it is. None is an attempt that failed, and counts as work.
Proposal = tuple[float, Plan | None]
Method = Callable[[Goal], Iterator[Proposal]]


def step(goal: Goal, rule: Rule, /, **choices: object) -> Plan | None:
    """Apply a rule, if the kernel accepts it."""
    try:
        return Plan(rule, choices, tuple(rule(goal, **{name: _reread(x) for name, x in choices.items()})))
    except DEAD_ENDS:
        return None


def _reread(choice: object) -> object:
    """A choice as the kernel will read it from the certificate. Normalising twice may change a form."""
    match choice:
        case Expr() | Fact():
            return _renormalised(choice)
        case list():
            return list(map(_reread, choice))
        case dict():
            return {name: _reread(x) for name, x in choice.items()}
    return choice


@lru_cache(maxsize=8192)
def _renormalised(choice: Expr | Fact) -> Expr | Condition:
    e = choice if isinstance(choice, Expr) else choice.expr
    if all(a.op == "var" for a in e.atoms):
        return choice
    if isinstance(choice, Expr):
        return together(PLAIN.expr(as_term(e)))
    found = PLAIN.condition(as_formula(choice))
    demand(isinstance(found, Fact), "a choice must be one comparison")
    return found


def then(plan: Plan | None, go_on: Callable[[Goal], Plan | None]) -> Plan | None:
    """Carry on from the plan's main goal, which is its last."""
    if plan is None or not plan.parts:
        return plan
    last = plan.parts[-1]
    try:
        more = then(last, go_on) if isinstance(last, Plan) else go_on(last)
    except DEAD_ENDS:
        return None
    return more and replace(plan, parts=(*plan.parts[:-1], more))


def each(plan: Plan | None, go_on: Callable[[Goal], Plan | None]) -> Plan | None:
    """Carry on from each of the plan's own goals where that is possible."""
    if plan is None:
        return None
    parts = ((go_on(part) or part) if isinstance(part, Goal) else part for part in plan.parts)
    return replace(plan, parts=tuple(parts))


def having(goal: Goal, claims: list[Fact]) -> Plan | None:
    """Show each claim in turn, and then the conclusion with their help."""
    plan = step(goal, logic.have, claim=claims[0]) if claims else None
    return then(plan, lambda rest: having(rest, claims[1:])) if claims[1:] else plan


def by_new_lemma(
    goal: Goal,
    given: Sequence[Fact],
    show: Fact,
    values: dict[str, Expr],
    start: Callable[[Goal], Plan | None],
) -> Plan | None:
    """Use a more general claim, whose own proof begins with `start`.

    Its variables with `values` are real. The others are those of the goal.
    """
    names = sorted(show.expr.free.union(*(known.expr.free for known in given)))
    integers = [name for name in names if name in goal.integers and name not in values]
    table = {
        "int": integers,
        "real": [name for name in names if name not in integers],
        "given": list(map(condition_text, given)),
        "show": condition_text(show),
    }
    claim = read_claim(table)
    plan = step(goal, logic.lemma, claim=claim, values={x: values.get(x, variable(x)) for x in names})
    asides = obligations(claim)
    return plan and replace(plan, asides=(*asides[:-1], *(start(main) or main for main in asides[-1:])))


def forgetting(known: Fact, goal: Goal) -> Plan | None:
    return step(goal, logic.forget, hypothesis=goal.given.index(known)) if known in goal.given else None


def promising(plan: Plan | None) -> bool:
    return plan is not None and all(map(plausible, reversed(list(plan.holes()))))


def new_name(goal: Goal, stem: str = "t") -> str:
    return fresh(stem, goal.free | goal.integers)
