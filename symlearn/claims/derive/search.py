"""Take a goal apart by its logic, and try the methods on what is left."""

from functools import partial
from typing import NamedTuple

from symlearn.claims.derive import reductions
from symlearn.claims.derive.analysis.method import by_analysis
from symlearn.claims.derive.bounds import by_bounds
from symlearn.claims.derive.context import Context, Effort, Prove
from symlearn.claims.derive.direct import direct, glance
from symlearn.claims.derive.facts import Fact, positive, together
from symlearn.claims.derive.induction import by_induction, on_a_limit
from symlearn.claims.derive.instances import positions, witnessed
from symlearn.claims.derive.lemmas import by_lemmas
from symlearn.claims.derive.potentials import by_summing, by_summing_vectors
from symlearn.claims.derive.probability import method as probability
from symlearn.claims.derive.rearranging import by_cancelling, by_exchanging
from symlearn.claims.derive.shapes import is_finite_sum, is_ground, is_plain, margin, unknowns
from symlearn.claims.derive.stronger import by_a_stronger_goal, by_mixed_terms_of_a_stronger_goal
from symlearn.claims.derive.termwise import by_mixed_terms, by_terms
from symlearn.claims.derive.weights import by_total_weight
from symlearn.kernel.errors import Undecided
from symlearn.kernel.language.sorts import is_infinite, is_random
from symlearn.kernel.language.terms import (
    FALSE,
    ONE,
    ZERO,
    And,
    Cmp,
    Formula,
    Not,
    Or,
    Quantified,
    Term,
    Var,
    app,
    disjunction,
)
from symlearn.kernel.logic.normal import as_term, normal
from symlearn.kernel.logic.quantifiers import body_at


class Method(NamedTuple):
    prove: Prove
    reduces: bool  # it only changes the shape of the goal, so what it leaves gets the same effort


def _states_a_total(context: Context) -> bool:
    """Whether a hypothesis is about a whole sum, as that probabilities add up to 1. No prefix meets it."""
    stated = (fact.formula for fact in context.chain()[0].known.values())
    return any(is_finite_sum(x) for formula in stated if is_ground(formula) for x in unknowns(formula))


def _by_early_induction(context: Context, goal: Formula, effort: Effort) -> Fact | None:
    return None if _states_a_total(context) else on_a_limit(context, goal, effort)


def _by_late_induction(context: Context, goal: Formula, effort: Effort) -> Fact | None:
    return on_a_limit(context, goal, effort) if _states_a_total(context) else None


METHODS = [
    Method(by_lemmas, reduces=False),
    Method(by_analysis, reduces=False),
    Method(by_total_weight, reduces=False),
    Method(by_cancelling, reduces=True),
    Method(reductions.by_squaring, reduces=True),
    Method(by_summing_vectors, reduces=False),
    Method(by_terms, reduces=False),
    Method(by_bounds, reduces=False),
    Method(by_a_stronger_goal, reduces=False),
    Method(_by_early_induction, reduces=False),
    Method(by_summing, reduces=False),
    Method(by_mixed_terms, reduces=False),
    Method(by_mixed_terms_of_a_stronger_goal, reduces=False),
    Method(by_exchanging, reduces=True),
    Method(reductions.by_logarithms, reduces=True),
    Method(reductions.by_pieces, reduces=True),
    Method(reductions.by_a_bound, reduces=True),
    Method(reductions.by_sides, reduces=True),
    Method(_by_late_induction, reduces=False),
]
_FOR_TAILS = [method for method in METHODS if method.reduces or method.prove in (by_lemmas, by_analysis)]


def search(context: Context, goal: Formula, effort: Effort) -> Fact | None:
    def attempt() -> Fact | None:
        try:
            return _search(context, positive(goal), effort)
        except Undecided:  # a term is too large
            return None

    return context.once(("goal", goal, effort), attempt)


def _search(context: Context, goal: Formula, effort: Effort) -> Fact | None:
    if is_ground(goal) and effort == Effort.GLANCE and not isinstance(goal, And):
        return glance(context, goal)
    match goal:
        case And():
            # The parts may need each other in an induction.
            jointly = effort > Effort.DIRECT and is_ground(goal)
            return _each(context, goal, effort) or (
                on_a_limit(context, goal, Effort.DIRECT) if jointly else None
            )
        case Or(parts) if parts:
            return _either(context, goal, effort)
        case Quantified(every=True):
            return _for_all(context, goal, effort)
        case Quantified():
            return _for_some(context, goal, effort)
    return _comparison(context, goal, effort)


def _each(context: Context, goal: And, effort: Effort) -> Fact | None:
    found: list[Fact] = []
    for part in goal.parts:
        if not (fact := (context.knowing(*found) if found else context).prove(part, effort)):
            return None
        found.append(fact)
    return together(goal, *found)


def _comparison(context: Context, goal: Formula, effort: Effort) -> Fact | None:
    session = context.session
    if effort <= Effort.DIRECT:
        before, found = session.leaves.spent, direct(context, goal, effort)
        if found is None and effort == Effort.DIRECT:
            session.obstacles.append((session.leaves.spent - before, context.role, goal))
        return found
    if found := context.once(("means", normal(goal)), partial(probability.by_means, context, goal, effort)):
        return found
    if found := context.prove(goal, Effort(effort - 1)):
        return found
    for method in _FOR_TAILS if probability.is_about_a_tail(goal) else METHODS:
        attempt = partial(method.prove, context, goal, effort if method.reduces else Effort(effort - 1))
        if found := attempt() if method.reduces else session.at_most(session.method_work, attempt):
            return found
    return None


def _either(context: Context, goal: Or, effort: Effort) -> Fact | None:
    """Prove one part where the others are false. The last is the likeliest, as in an implication."""
    if is_random(goal) and is_ground(goal):
        return direct(context, goal, max(effort, Effort.SIDE))
    if is_random(goal):  # nothing random can be assumed
        sure = (context.prove(part, effort) for part in goal.parts if not is_random(part))
        return together(goal, next(filter(None, sure), None))
    if is_ground(goal) and is_plain(goal) and (found := glance(context, goal)):
        return found
    for place in reversed(range(len(goal.parts))):
        others = disjunction(part for k, part in enumerate(goal.parts) if k != place)
        inside = partial(_with_effort, effort)
        if found := context.within("assume", inside, that=Not(others), then=goal.parts[place]):
            return found
    return None


def _with_effort(effort: Effort, context: Context, goal: Formula) -> Fact | None:
    return context.prove(goal, effort)


def _for_all(context: Context, goal: Quantified, effort: Effort) -> Fact | None:
    def plainly(own: Effort) -> Fact | None:
        return context.for_all(goal, lambda inner, body, _: inner.prove(body, own))

    if found := plainly(min(effort, Effort.DIRECT)):
        return found
    return (
        (by_induction(context, goal, Effort(effort - 1)) or plainly(effort))
        if effort > Effort.DIRECT
        else None
    )


def _for_some(context: Context, goal: Quantified, effort: Effort) -> Fact | None:
    """Try the ends of the range and the indices in play; or suppose that there is no such value."""
    for fact in list(context.facts()):
        if isinstance(fact.formula, Quantified) and not fact.formula.every:
            witnessed(context, fact)
    stated = (index for fact in context.facts() for _, index in positions(fact.formula))
    values: list[Term] = [x for x in goal.limits if not is_infinite(x)] or [ZERO, ONE]
    for value in dict.fromkeys([*values, *sorted(stated, key=repr)]):
        if (holds := context.prove(body_at(goal, value), min(effort, Effort.DIRECT))) and (
            found := context.knowing(holds).by("witness", of=goal, at=value)
        ):
            return found
    if is_random(goal) or effort <= Effort.DIRECT:
        return None
    if found := _at_the_best(context, goal, effort):
        return found
    absurd = context.within("assume", partial(_with_effort, effort), that=Not(goal), then=FALSE)
    return context.logic(goal, absurd)


def _at_the_best(context: Context, goal: Quantified, effort: Effort) -> Fact | None:
    """An inequality holds somewhere if it holds where its margin is greatest."""
    compared = margin(goal.body) if is_ground(goal.body) else None
    if (
        compared is None
        or compared[1] not in (">", ">=")
        or not goal.limits
        or any(map(is_infinite, goal.limits))
    ):
        return None
    best = app("maximum", as_term(compared[0]), goal.variable, *goal.limits)
    extreme, enough = context.by("extreme", of=best), context.prove(Cmp(compared[1], best, ZERO), effort)
    if not (extreme and enough and (attained := witnessed(context, list(extreme.parts())[-1]))):
        return None
    place, inner = Var(attained.choices["name"]), context.using(enough, attained)
    holds = inner.prove(body_at(goal, place), Effort.DIRECT)
    return holds and inner.knowing(holds).by("witness", of=goal, at=place)
