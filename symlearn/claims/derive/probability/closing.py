"""Finish a proof, once the bounds on its expectations are at hand."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from symlearn.claims.derive.context import Context, Effort
from symlearn.claims.derive.equations import without_equations
from symlearn.claims.derive.facts import Fact, Lead, together
from symlearn.claims.derive.probability.forms import is_finite_fold, isolated
from symlearn.claims.derive.probability.steps import briefly
from symlearn.claims.derive.probability.values import known
from symlearn.claims.derive.shapes import degree_of_power_sum, is_ground, margin, unknowns
from symlearn.claims.derive.termwise import by_terms
from symlearn.kernel.language.terms import Formula, conjunction
from symlearn.kernel.logic.normal import as_term, normal

_MOST_PAIRS = 40


def settled(context: Context, goal: Formula) -> Fact | None:
    """By a scalar proof; or term by term, if the goal is linear in the sums that its equations leave."""
    if not is_ground(goal):
        return context.prove(goal, Effort.DIRECT)
    if (found := briefly(context, goal, main=True)) or (compared := margin(goal)) is None:
        return found
    reduced = without_equations(context, goal, known(context, as_term(compared[0])))
    sums = [x for x in unknowns(reduced.goal) if is_finite_fold(x, "sum") and degree_of_power_sum(x) is None]
    if not sums or not all(
        (own := isolated(reduced.goal, x)) and not set(unknowns(own[0])) & set(sums) for x in sums
    ):
        return None
    attempt = context.once(
        ("by terms", normal(reduced.goal)), lambda: by_terms(context, reduced.goal, Effort.DIRECT)
    )
    return reduced.restore(attempt)


def jointly(leads: Sequence[Lead]) -> Lead:
    formula = conjunction(lead.formula for lead in leads)
    return Lead(formula, lambda: together(formula, *(lead.fact for lead in leads)))


def by_leads(context: Context, goal: Formula, offered: Iterable[Lead]) -> Fact | None:
    """From one or two of the leads. Each is derived only if it would be enough."""
    leads: list[Lead] = []
    for lead in offered:
        if all(normal(lead.formula) != normal(other.formula) for other in leads):
            leads.append(lead)
            if found := _from(context, goal, [lead]):
                return found
    true = [lead for lead in leads if lead.fact]
    pairs = list(combinations(true, 2))[:_MOST_PAIRS]
    return next(filter(None, (_from(context, goal, pair) for pair in pairs)), None)


def _from(context: Context, goal: Formula, leads: Sequence[Lead]) -> Fact | None:
    if not briefly(context, goal, *(Fact(lead.formula, "hope") for lead in leads), main=True):
        return None
    return briefly(context, goal, *(together(lead.formula, lead.fact) for lead in leads), main=True)
