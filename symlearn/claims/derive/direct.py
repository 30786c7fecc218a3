"""Prove a goal without quantifiers from instances of what is known."""

from collections.abc import Iterator, Sequence

from symlearn.claims.derive import vectors
from symlearn.claims.derive.combination import Cone
from symlearn.claims.derive.context import GLANCE_WORK, SIDE_WORK, Context, Effort
from symlearn.claims.derive.equations import Reduced, without_equations
from symlearn.claims.derive.facts import Fact, Lead, lead
from symlearn.claims.derive.gathering import Reach, gather, relevant, with_values
from symlearn.claims.derive.shapes import is_ground, is_plain, margin, mentions, skeleton, unknowns
from symlearn.kernel.language.terms import ZERO, App, Cmp, Formula, variables
from symlearn.kernel.logic.normal import as_term, normal

_REACHES = {
    Effort.SIDE: (Reach(1), Reach(2)),
    Effort.DIRECT: (
        *(Reach(rounds, focused=True) for rounds in (1, 2, 3)),
        *(Reach(rounds, focused=True, wide=True) for rounds in (1, 2)),
    ),
}
_MOST_IN_A_LEAF = 24


def glance(context: Context, goal: Formula, work: int = GLANCE_WORK) -> Fact | None:
    wanted = set(unknowns(goal))
    ground = (fact for fact in context.facts() if wanted and is_ground(fact.formula))
    near = [fact for fact in ground if unknowns(fact.formula) and set(unknowns(fact.formula)) <= wanted]
    facts = with_values(context, goal, near) if near else context.plain_facts(variables(goal))
    return context.leaf(facts, goal, work)


def direct(context: Context, goal: Formula, effort: Effort) -> Fact | None:
    work = SIDE_WORK if effort == Effort.SIDE else context.session.leaf_work
    if is_plain(normal(goal)) and (found := glance(context, goal, work)):
        return found
    leaves: dict[tuple[Formula, ...], Reduced] = {}
    seen = -1
    for reach in _REACHES[min(effort, Effort.DIRECT)]:
        facts = gather(context, goal, reach)
        if len(facts) == seen and not reach.wide:
            continue
        seen = len(facts)
        if found := combined(context, goal, list(map(lead, facts))):
            return found
        if effort > Effort.SIDE and (
            more := list(vectors.cauchy_schwarz(context, [goal, *(f.formula for f in facts)]))
        ):
            facts += [part for fact in more for part in fact.parts()]
            if found := combined(context, goal, list(map(lead, facts))):
                return found
        leaf = as_leaf(context, goal, facts)
        if len(leaf.facts) <= _MOST_IN_A_LEAF:
            leaves.setdefault(tuple(fact.formula for fact in leaf.facts), leaf)
            if found := leaf.restore(context.leaf(leaf.facts, leaf.goal, min(work, SIDE_WORK))):
                return found
    return next(filter(None, (x.restore(context.leaf(x.facts, x.goal, work)) for x in leaves.values())), None)


def as_leaf(context: Context, goal: Formula, facts: Sequence[Fact]) -> Reduced:
    reduced = without_equations(context, goal, facts)
    return reduced._replace(facts=with_values(context, reduced.goal, relevant(reduced.goal, reduced.facts)))


def combined(context: Context, goal: Formula, leads: Sequence[Lead]) -> Fact | None:
    """By a combination of the facts that is linear in the unknown terms."""
    if (compared := margin(goal)) is None or not leads:
        return None
    if mentions(normal(goal), "dot") or any(mentions(normal(x.formula), "dot") for x in leads):
        leads = [*leads, *vectors.squares(context, goal, [x.formula for x in leads])]
    e, op = as_term(compared[0]), compared[1]
    for parameters in parameter_sets(goal):
        cone = Cone(context, leads, parameters)
        if op == "==":
            above = cone.prove(Cmp(">=", e, ZERO))
            found = above and context.law(
                ["x >= 0", "x <= 0"], "x == 0", [above, cone.prove(Cmp("<=", e, ZERO))], x=e
            )
        elif op == "!=":
            sides = (
                context.law([f"x {side} 0"], "x != 0", [cone.prove(Cmp(side, e, ZERO))], x=e) for side in "><"
            )
            found = next(filter(None, sides), None)
        else:
            found = cone.prove(goal)
        if found:
            return found
    return None


def parameter_sets(goal: Formula) -> Iterator[list[App]]:
    """No unknown term is a parameter; or those in denominators are."""
    yield []
    below = [x for part in skeleton(normal(goal)) if part.op == "/" for x in unknowns(part.args[1])]
    if below and set(below) != set(unknowns(goal)):
        yield list(dict.fromkeys(below))
