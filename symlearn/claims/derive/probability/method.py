"""What the general search calls: the facts about an unknown term, and the method for a goal about means."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import cast

from symlearn.claims.derive import folds
from symlearn.claims.derive.context import Context, Effort
from symlearn.claims.derive.direct import conclude
from symlearn.claims.derive.facts import Fact, Lead, together
from symlearn.claims.derive.probability import chernoff, events, tails
from symlearn.claims.derive.probability.areas import by_its_tail
from symlearn.claims.derive.probability.closing import by_leads, jointly, settled
from symlearn.claims.derive.probability.convexity import between_means, square_root
from symlearn.claims.derive.probability.cumulants import cumulants
from symlearn.claims.derive.probability.extremes import by_its_terms
from symlearn.claims.derive.probability.finiteness import (
    by_its_density,
    compared,
    integrable,
    taken_as_finite,
)
from symlearn.claims.derive.probability.forms import (
    body_of,
    degree,
    is_finite_fold,
    is_op,
    isolated,
    linear,
    members,
    weighted,
)
from symlearn.claims.derive.probability.moments import Cumulant, at_most
from symlearn.claims.derive.probability.multipliers import by_multipliers
from symlearn.claims.derive.probability.stated import about
from symlearn.claims.derive.probability.steps import briefly, plainly, sign, switch
from symlearn.claims.derive.probability.supports import of_member, support
from symlearn.claims.derive.probability.values import bounds, equations, related, value_of
from symlearn.claims.derive.shapes import (
    all_unknowns,
    free_parts,
    is_ground,
    is_plain,
    margin,
    mentions,
    unknowns,
)
from symlearn.kernel.language.parser import parse_term
from symlearn.kernel.language.sorts import MOMENTS, Sort, is_infinite, is_random
from symlearn.kernel.language.terms import (
    BINDERS,
    ONE,
    TRUE,
    ZERO,
    App,
    Cmp,
    Formula,
    Indicator,
    Quantified,
    Term,
    add,
    app,
    indicator,
    mul,
    substitute,
    subterms,
)
from symlearn.kernel.logic.normal import normal, normal_term
from symlearn.kernel.logic.probability import mean
from symlearn.kernel.logic.quantifiers import body_at, replaced
from symlearn.kernel.logic.sums import EXTREMES, term_at

_MOST_MEANS = 6


def of_unknown(context: Context, x: App) -> Iterator[Fact | None]:
    if x.op == "random":
        yield from of_member(context, x)
    elif x.op == "finite" and is_op(x.args[0], "E"):
        yield integrable(context, body := body_of(x.args[0])) or by_its_density(context, body)
    elif isinstance(x, Indicator) and not is_random(x) and not is_ground(x.condition):
        yield context.logic(Cmp("==", x, ONE), plainly(context, x.condition), switch(context, x.condition))
    elif mentions(x, "E") and not is_random(x):
        own = related(context, x)
        means = all_unknowns([Cmp("==", x, ZERO), *(fact.formula for fact in equations(context, x))])
        yield from own
        yield from (fact for y in means for fact in bounds(context, y))


def by_means(context: Context, goal: Formula, _: Effort) -> Fact | None:
    declared = context.session.declared.values()
    if margin(goal) is None or is_random(goal) or all(own.sort != Sort.RANDOM for own in declared):
        return None
    return None if mentions(goal, "finite") else next(filter(None, _attempts(context, goal)), None)


def is_about_a_tail(goal: Formula) -> bool:
    """Whether it has the chance that a sum or a maximum is large, which no induction gives."""
    events = (x.args[0] for x in unknowns(goal) if x.op == "E" and is_op(x.args[0], "indicator"))
    return any(is_op(x, *BINDERS) and is_random(x) for event in events for x in subterms(event))


def _attempts(context: Context, goal: Formula) -> Iterator[Fact | None]:
    context.learn(*_signs(context, goal))
    ours = [x for x in unknowns(goal) if x.op == "E"]
    hypotheses = _hypotheses(context, ours)
    means = [
        x for x in dict.fromkeys([*ours, *all_unknowns(fact.formula for fact in hypotheses)]) if x.op == "E"
    ]
    chances = [x.args[0].condition for x in means if isinstance(x.args[0], Indicator)]
    if len(ours) == 1 and events.is_gaussian(context, ours[0].args[0]):
        yield _by_its_bound(context, goal, ours[0])
    yield settled(context, goal)
    yield from (by_multipliers(context, goal, fact) for fact in (None, *hypotheses) if ours)
    if len(chances) > 1 and (found := tails.clauses(context, chances)):
        yield conclude(
            context,
            goal,
            [*found, *hypotheses, *(f for x in means for f in bounds(context, x))],
            Effort.DIRECT,
        )
    for x in ours:
        yield _by_its_bound(context, goal, x)
        yield _by_the_sign(context, goal, x)
    yield by_leads(context, goal, _leads(context, [x.args[0] for x in means[:_MOST_MEANS]]))
    for x in ours:
        if is_op(x.args[0], *EXTREMES) and len(unknowns(goal)) > 1:
            yield by_its_terms(context, goal, cast(App, x.args[0]))
        yield _by_its_tail(context, goal, x)
    yield _by_densities(context, goal, ours)


def _signs(context: Context, goal: Formula) -> Iterator[Fact]:
    """Those that a scalar proof would miss: of sums as written, and of the bounds for a whole range."""
    ranges = [x for fact in context.facts() if isinstance(x := fact.formula, Quantified) and x.limits]
    for every in ranges if is_plain(goal) else ():
        for member in members(body_at(every, every.limits[0])) if not is_infinite(every.limits[0]) else ():
            yield from filter(None, _of_the_first(context, member))
    for fold in dict.fromkeys(free_parts(goal)):
        if is_finite_fold(fold, "sum") and not is_random(fold) and not mentions(fold, *MOMENTS):
            yield from folds.sign(context, fold)
        elif fold.op in BINDERS and is_random(fold) and not is_infinite(fold.args[2]):
            yield from filter(None, [plainly(context, Cmp("<=", fold.args[2], fold.args[3]))])
            for member in members(term_at(fold, fold.args[2])):
                yield from filter(None, _of_the_first(context, member))


def _of_the_first(context: Context, member: App) -> Iterator[Fact | None]:
    low, high = support(context, member)
    value, spread = (value_of(context, x) for x in (mean(member), app("Var", member)))
    ends = [x for x in (low and low.value, value, high and high.value) if x is not None and is_plain(x)]
    claims = [
        *(Cmp("<=", a, b) for a, b in pairwise(ends)),
        *([Cmp(">=", spread, ZERO)] if is_plain(spread) else []),
    ]
    for claim in claims:
        if not plainly(context, claim):
            facts = [end.fact for end in (low, high) if end]
            facts += (
                fact
                for x in (mean(member), normal_term(app("Var", member)))
                for fact in of_unknown(context, cast(App, x))
                if fact
            )
            yield briefly(context, claim, *facts)


def _hypotheses(context: Context, means: Sequence[App]) -> list[Fact]:
    """Those on the means of the same variables; or on any means, if the goal has none."""
    stated = [
        fact for fact in context.facts() if is_ground(fact.formula) and not mentions(fact.formula, "finite")
    ]
    found = [*stated, *(fact for x in means for fact in about(context, x.args[0]))]
    return list(
        {
            f.formula: f
            for f in found
            if any(x.op == "E" for x in unknowns(f.formula)) and not is_random(f.formula)
        }.values()
    )


_INVERSES = {"y": "b", "ln(y)": "exp(b)", "sqrt(y)": "b^2", "exp(y)": "ln(b)"}  # of increasing functions


def _solved(context: Context, goal: Formula, x: App) -> tuple[bool, Term] | None:
    """Whether the goal bounds the mean from above, and by what."""
    for shape, inverse in _INVERSES.items():
        outer = substitute(parse_term(shape), {"y": x})
        if (
            (found := isolated(goal, outer))
            and found[2] in (">", ">=")
            and x not in unknowns(add(*found[:2]))
        ):
            weight, rest, _ = found
            if own := sign(context, weight, (">", "<")):
                return own[0] == "<", normal_term(
                    substitute(parse_term(inverse), {"b": app("/", app("neg", rest), weight)})
                )
    return None


def _by_its_bound(context: Context, goal: Formula, x: App) -> Fact | None:
    if isinstance(flag := x.args[0], Indicator) and (solved := _solved(context, goal, x)):
        found = (events.at_most if solved[0] else events.at_least)(context, flag.condition, solved[1])
        return found and briefly(context, goal, found)
    return None


def _by_its_tail(context: Context, goal: Formula, x: App) -> Fact | None:
    if is_op(x.args[0], "indicator") or not (solved := _solved(context, goal, x)):
        return None
    way = 1 if solved[0] else -1
    (body,), bound = x.args, solved[1]

    def attempts() -> Iterator[Fact | None]:
        if solved[0] and degree(body) == 2 and (root := square_root(body)):
            yield chernoff.of_a_square(context, linear(root).random, bound)
        if solved[0]:
            yield _by_its_support(context, body, bound)
            yield by_its_tail(context, body, bound)
        if not is_op(body, "exp"):
            yield chernoff.of_a_mean(context, way, body, mul(way, bound))

    return next(filter(None, (briefly(context, goal, found) for found in attempts())), None)


def _by_its_support(context: Context, body: Term, bound: Term) -> Fact | None:
    """A term that is often 0 has a mean of at most its height times the chance that it is positive."""
    if not is_op(body, "max") or (high := support(context, body).high) is None:
        return None
    event = Cmp(">", body, ZERO)
    if (rare := events.at_most(context, event, app("/", bound, high.value))) is None:
        return None
    below = compared(context.knowing(high.fact), [(high.value, indicator(event)), (-1, body)])
    return briefly(context, Cmp("<=", mean(body), bound), rare, below)


def _by_densities(context: Context, goal: Formula, means: Sequence[App]) -> Fact | None:
    """With integrals or sums for the means of functions of one variable with a law."""
    for x in means:
        if not is_op(x.args[0], "indicator") and (found := context.by("density", of=x.args[0])):
            value = cast(Cmp, list(found.parts())[-1].formula).right
            rest = context.prove(replaced(normal(goal), x, value), Effort.METHOD)
            return context.rewritten(normal(goal), x, value, found, rest)
    return None


def _by_the_sign(context: Context, goal: Formula, x: App) -> Fact | None:
    """The bounds from a variance are for one sign of the exponent's weight at a time."""
    if not is_op(x.args[0], "exp") or not (own := linear(body_of(x.args[0]))).parts:
        return None
    weight, rest = weighted(own.random)
    if all(degree(other) != 2 for other in taken_as_finite(context, rest)) or sign(context, weight):
        return None

    def inside(here: Context, _: Formula) -> Fact | None:
        y = body_of(x.args[0])
        leads = (_as_lead(here, y, own) for own in cumulants(here, y).values())
        return next(filter(None, (by_leads(here, goal, [lead]) for lead in leads)), None)

    return context.cases(Cmp(">=", weight, ZERO), goal, inside)


def _leads(context: Context, bodies: Sequence[Term]) -> Iterator[Lead]:
    exponents = [body_of(body) for body in bodies if is_op(body, "exp")]
    families = [
        {name: _as_lead(context, y, own) for name, own in cumulants(context, y).items()} for y in exponents
    ]
    for name in dict.fromkeys(name for own in families for name in own):
        alike = [own[name] for own in families if name in own]
        yield from alike
        yield jointly(alike)
    for body in bodies:
        if isinstance(body, Indicator):
            yield from tails.upper_bounds(context, body.condition)
    yield from between_means(context, bodies)


def _as_lead(context: Context, y: Term, cumulant: Cumulant) -> Lead:
    def derive() -> Fact | None:
        facts = together(TRUE, *(settled(context, x) for x in cumulant.conditions))
        return facts and cumulant.derive(facts.premises)

    return Lead(at_most(y, cumulant.exponent), derive)
