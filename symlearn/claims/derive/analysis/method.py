"""Where integrals and series enter the search: as a source of facts, and as a method."""

from collections.abc import Iterator
from functools import partial

from symlearn.claims.derive.analysis.comparison import (
    against_integrals,
    against_partial_sums,
    by_bodies,
    by_hypotheses,
    by_the_bound,
)
from symlearn.claims.derive.analysis.convergence import convergent, enclosed, few_exceptions
from symlearn.claims.derive.analysis.estimates import estimate
from symlearn.claims.derive.analysis.steps import Known, place_for
from symlearn.claims.derive.context import Context, Effort
from symlearn.claims.derive.facts import Fact
from symlearn.claims.derive.shapes import is_ground, unknowns
from symlearn.kernel.evaluation.limits.values import is_limit
from symlearn.kernel.language.sorts import is_random, is_vector
from symlearn.kernel.language.terms import App, Formula, Indicator, Quantified, Term


def _is_quantity(term: Term) -> bool:
    return is_limit(term) and not is_random(term) and not is_vector(term)


def _known(context: Context, quantity: App) -> Known | None:
    return (by_hypotheses(context, quantity) if quantity.op == "sum" else None) or estimate(context, quantity)


def of_unknown(context: Context, term: App) -> Iterator[Fact | None]:
    """A quantity without variables is only enclosed here, since that needs no guess and mostly suffices."""
    home = place_for(context, term)
    match term:
        case App("finite", (Indicator(condition=Quantified(every=False, limits=()) as some),)):
            yield home.once(("few", term), partial(few_exceptions, home, some))
        case App("finite", (App() as quantity,)) if _is_quantity(quantity):
            found = convergent(context, quantity)
            yield from [found] if found else (_known(context, quantity) or Known([])).facts
        case _ if _is_quantity(term):
            found = home.once(("enclosed", term), partial(enclosed, home, term))
            yield from [found] if found else (_known(context, term) or Known([])).facts


def _attempts(context: Context, goal: Formula, quantities: list[App]) -> Iterator[list[Fact | None]]:
    if closed := [x for x in quantities if not x.free]:
        yield [fact for x in closed for fact in (estimate(context, x) or Known([])).facts]
    if len(quantities) > 1:
        yield by_bodies(context, goal, quantities)
    else:
        yield from by_the_bound(context, goal, quantities[0])
    integrals, series = ([x for x in quantities if x.op == op] for op in ("integral", "sum"))
    yield list(filter(None, against_integrals(context, goal, integrals, series)))
    yield list(filter(None, against_partial_sums(context, goal, series)))


def by_analysis(context: Context, goal: Formula, effort: Effort) -> Fact | None:
    quantities = [x for x in unknowns(goal) if _is_quantity(x)] if is_ground(goal) else []
    for facts in _attempts(context, goal, quantities) if quantities else ():
        if facts and all(facts) and (found := context.using(*filter(None, facts)).prove(goal, effort)):
            return found
    return None
