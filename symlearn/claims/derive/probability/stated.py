"""What the hypotheses say of an expectation, at the indices and real values that make them speak of it."""

from collections.abc import Iterator
from itertools import islice
from typing import cast

from symlearn.claims.derive.context import Context, Effort
from symlearn.claims.derive.facts import Fact, positive, together
from symlearn.claims.derive.instances import instance, values_at
from symlearn.claims.derive.probability.forms import (
    body_of,
    edge_of,
    is_op,
    linear,
    names_of,
    simplified,
    solved_for,
)
from symlearn.claims.derive.probability.steps import assumed, plainly, remembered
from symlearn.claims.derive.shapes import is_ground, mentions
from symlearn.claims.refute.landmarks import solve
from symlearn.kernel.language.scope import Scope
from symlearn.kernel.language.sorts import is_random
from symlearn.kernel.language.terms import (
    ONE,
    App,
    Cmp,
    Formula,
    Indicator,
    Not,
    Or,
    Quantified,
    Term,
    Var,
    app,
    conjuncts,
    disjunction,
    fresh,
    sub,
    substitute,
    subterms,
    variables,
)
from symlearn.kernel.logic.normal import normal, normal_term


def about(context: Context, body: Term, finiteness: bool = False) -> list[Fact]:
    """Facts without quantifiers on means of the body's random variables: on their sizes, or on finiteness.

    Where a guard cannot be shown, the fact keeps it.
    """

    def gather(site: Context) -> list[Fact]:
        own = (x for x in site.facts() if _concerns(x.formula, body, finiteness))
        return [found for fact in own for found in _consequences(site, fact, body, finiteness)]

    # An assumption further in may discharge more guards, so nothing is taken from outer contexts.
    return remembered(context, ("stated", body, finiteness, _assumptions(context)), gather) or []


def _assumptions(context: Context) -> int:
    return sum(map(assumed, context.facts()))


def _concerns(formula: Formula, body: Term, finiteness: bool) -> bool:
    means = (cast(App, x) for x in subterms(formula) if is_op(x, "E", "Var", "Pr"))
    return mentions(formula, "finite") == finiteness and any(
        names_of(x.args[0]) & names_of(body) for x in means
    )


def _consequences(context: Context, fact: Fact, body: Term, finiteness: bool) -> Iterator[Fact]:
    formula, found = fact.formula, list[Fact | None]()
    if isinstance(formula, Quantified) and formula.every:
        values = (
            values_at(formula, [app("E", body)])
            if formula.limits
            else _reals(context.scope, formula, body, finiteness)
        )
        found = [instance(context, fact, value) for value in values]
    elif isinstance(formula, Or):
        if not (own := [part for part in formula.parts if _concerns(part, body, finiteness)]):
            return  # only a guard speaks of these variables
        wanted = own[-1]
        guards = positive(Not(disjunction(part for part in formula.parts if part != wanted)))
        found = [
            context.logic(wanted, fact, together(guards, *(_holds(context, x) for x in conjuncts(guards))))
        ]
    if is_ground(formula) and not any(found):
        yield fact
    for part in (part for x in found if x for part in x.parts()):
        if _concerns(part.formula, body, finiteness):
            yield from _consequences(context, part, body, finiteness)


def _holds(context: Context, guard: Formula) -> Fact | None:
    """A guard is often a hypothesis itself, on a shorter range."""

    def inside(inner: Context, goal: Formula, index: Term) -> Fact | None:
        wider = [
            x
            for x in inner.facts()
            if _is_over_a_range(x.formula) and variables(x.formula) & variables(guard)
        ]
        own = (instance(inner, x, index) for x in wider if not mentions(x.formula, "finite"))
        return inner.knowing(*filter(None, own)).prove(goal, Effort.SIDE)

    if isinstance(guard, Quantified) and _is_over_a_range(guard):
        return context.find(guard) or remembered(
            context, normal(guard), lambda site: site.for_all(guard, inside)
        )
    return plainly(context, guard)


def _is_over_a_range(formula: Formula) -> bool:
    return isinstance(formula, Quantified) and formula.every and bool(formula.limits)


def _reals(scope: Scope, every: Quantified, body: Term, finiteness: bool) -> list[Term]:
    """Values at which an exponent differs from the body's by a constant, or an event is the body's."""
    if not isinstance(every.variable, Var):
        return []
    name = fresh("s", variables(every) | variables(body))
    renamed = normal(substitute(every.body, {every.variable.name: Var(name)}))
    patterns = (body_of(x) for x in subterms(renamed) if is_op(x, "E") and name in variables(x))
    differences = (_difference(pattern, normal_term(body)) for pattern in patterns)
    found = list(dict.fromkeys(filter(None, (solved_for(e, name) for e in differences if e is not None))))
    events = (x.condition for x in subterms(renamed) if isinstance(x, Indicator) and name in x.free)
    if not found and isinstance(own := normal_term(body), Indicator):
        found = [x for event in events for x in _same_edge(scope, name, event, own.condition)]
    return found or ([ONE, app("neg", ONE)] if finiteness else [])


def _same_edge(scope: Scope, name: str, ours: Formula, theirs: Formula) -> list[Term]:
    """The value of the variable at which two events set one threshold for one term."""
    if not (isinstance(ours, Cmp) and isinstance(theirs, Cmp) and is_random(ours) and is_random(theirs)):
        return []
    (x, moving), (y, fixed) = edge_of(ours), edge_of(theirs)
    values = solve(name, moving, fixed) if x == y and name not in variables(x) else ()
    return [simplified(scope, value) for value in islice(values, 1)]


def _difference(pattern: Term, body: Term) -> Term | None:
    match pattern, body:
        case App("exp", (ours,)), App("exp", (theirs,)):
            return linear(sub(ours, theirs)).random
        case Indicator(condition=Cmp() as ours), Indicator(condition=Cmp() as theirs):
            return sub(ours.left, theirs.left)
    return None
