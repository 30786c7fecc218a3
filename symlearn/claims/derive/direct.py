"""Prove a goal without quantifiers from instances of what is known."""

from collections.abc import Iterator, Sequence

from symlearn.claims.derive import vectors
from symlearn.claims.derive.combination import Cone
from symlearn.claims.derive.context import GLANCE_WORK, SIDE_WORK, Context, Effort
from symlearn.claims.derive.equations import Reduced, without_equations
from symlearn.claims.derive.facts import Fact, Lead, lead
from symlearn.claims.derive.gathering import Reach, gather, relevant, with_values
from symlearn.claims.derive.linear import by_a_chain, is_about_indices
from symlearn.claims.derive.shapes import (
    all_unknowns,
    is_ground,
    is_plain,
    is_unknown,
    margin,
    mentions,
    skeleton,
    unknowns,
)
from symlearn.kernel.language.terms import ZERO, App, Cmp, Formula, variables
from symlearn.kernel.logic.normal import as_term, normal, term_of

_REACHES = {
    Effort.SIDE: (Reach(1, brief=True), Reach(2, brief=True)),
    Effort.DIRECT: (
        *(Reach(rounds, focused=True) for rounds in (1, 2, 3)),
        *(Reach(rounds, focused=True, wide=True) for rounds in (1, 2)),
    ),
}
_MOST_FOR_A_SIDE_GOAL, _MOST_VECTORS = 24, 4
_MOST_UNKNOWNS = {False: 5, True: 9}  # in a leaf, by whether it is a main goal


def glance(context: Context, goal: Formula, work: int = GLANCE_WORK) -> Fact | None:
    if is_about_indices(context, goal):
        found = by_a_chain(context, goal)
        others = (f for f in context.plain_facts(variables(goal)) if not is_about_indices(context, f.formula))
        if found or (work <= GLANCE_WORK and not any(others)):
            return found
    wanted = set(unknowns(goal))
    ground = (fact for fact in context.facts() if wanted and is_ground(fact.formula))
    near = [fact for fact in ground if unknowns(fact.formula) and set(unknowns(fact.formula)) <= wanted]
    facts = with_values(context, goal, near) if near else context.plain_facts(variables(goal))
    return context.leaf(facts, goal, work)


def direct(context: Context, goal: Formula, effort: Effort) -> Fact | None:
    work = SIDE_WORK if effort == Effort.SIDE else context.session.leaf_work
    if is_plain(normal(goal)) and (found := glance(context, goal, work)):
        return found
    tried: list[set[Formula]] = []
    for reach in _REACHES[min(effort, Effort.DIRECT)]:
        facts = gather(context, goal, reach)
        if (formulas := {fact.formula for fact in facts}) in tried:
            continue
        tried.append(formulas)
        context.session.leaves.last_was_cut_short = False
        if found := conclude(context, goal, facts, effort, work):
            return found
        if context.session.leaves.last_was_cut_short:  # more facts would only make that leaf slower
            work = min(work, max(SIDE_WORK // 2, work // 8))
    return None


def conclude(
    context: Context, goal: Formula, facts: Sequence[Fact], effort: Effort, work: int | None = None
) -> Fact | None:
    """From just these facts: by a linear combination if that will do, and else by a scalar proof."""
    main = effort > Effort.SIDE
    if (main or len(facts) <= _MOST_FOR_A_SIDE_GOAL) and (
        found := combined(context, goal, list(map(lead, facts)))
    ):
        return found
    few = main and len(vectors.directions([goal, *(fact.formula for fact in facts)])) <= _MOST_VECTORS
    if few and (more := list(vectors.cauchy_schwarz(context, [goal, *(f.formula for f in facts)]))):
        facts = [*facts, *(part for fact in more for part in fact.parts())]
        if found := combined(context, goal, list(map(lead, facts))):
            return found
    leaf = as_leaf(context, goal, facts)
    if len(all_unknowns(fact.formula for fact in leaf.facts)) > _MOST_UNKNOWNS[main]:
        return None
    return leaf.restore(_partly_linear(context, leaf) or context.leaf(leaf.facts, leaf.goal, work))


def _partly_linear(context: Context, leaf: Reduced) -> Fact | None:
    """Cancel the unknowns that occur only linearly, so that a scalar proof is about the others alone."""
    formulas = [leaf.goal, *(fact.formula for fact in leaf.facts)]
    curved = {x for formula in formulas for x in _curved(formula)}
    if not curved or set(unknowns(leaf.goal)) <= curved:
        return None
    return Cone(context, list(map(lead, leaf.facts)), curved).prove(leaf.goal)


def _curved(formula: Formula) -> Iterator[App]:
    """The unknowns inside a function or a disjunction; and all but one of those that are multiplied."""
    if (compared := margin(formula)) is None:
        yield from unknowns(formula)
        return
    for m in compared[0].terms:
        bare = [x for a, k in m if k == 1 and isinstance(x := term_of(a), App) and is_unknown(x)]
        own = [x for a, _ in m for x in unknowns(term_of(a))]
        kept = max(bare, key=lambda x: x.size) if bare else None
        yield from (x for x in own if x != kept or own.count(x) > 1)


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
