"""Chernoff's method: bound E[exp(s*Y)] for every s >= 0, and then choose s."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from symlearn.claims.derive.context import Context
from symlearn.claims.derive.facts import Fact, Lead
from symlearn.claims.derive.probability.cumulants import cumulants
from symlearn.claims.derive.probability.finiteness import averaged
from symlearn.claims.derive.probability.forms import logarithm
from symlearn.claims.derive.probability.library import law
from symlearn.claims.derive.probability.moments import Cumulant, at_most, mgf
from symlearn.claims.derive.probability.parameters import Exponent, Shape, choices, shape_of
from symlearn.claims.derive.probability.steps import (
    briefly,
    chained,
    chance,
    on_event,
    plainly,
    restated,
    step,
    unless,
)
from symlearn.claims.derive.probability.values import estimates
from symlearn.claims.derive.shapes import is_ground
from symlearn.kernel.language.sorts import Sort
from symlearn.kernel.language.terms import (
    FALSE,
    ONE,
    TRUE,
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
    compare,
    indicator,
    mul,
    sub,
    substitute,
    variables,
)
from symlearn.kernel.logic.normal import normal_term
from symlearn.kernel.logic.probability import mean

Way = Callable[[Context], Fact | None]


@dataclass(frozen=True)
class _Aim:
    """`below` shows left <= E[exp(s*y)]. The goal follows by `finish` if some exponent is `op` the target."""

    y: Term
    left: Term
    below: Callable[[Context, Term], Fact | None]
    op: str
    target: Term
    goal: Formula
    finish: Callable[[Context, Term, Fact | None, Fact | None], Fact | None]
    otherwise: Way  # where the method degenerates, as when a variance is 0


def tail(context: Context, event: Cmp, bound: Term, otherwise: Way) -> Fact | None:
    """That an event `y > 0` or `y >= 0` has a probability of at most the bound."""
    y, target, goal = event.left, logarithm(normal_term(bound)), Cmp("<=", chance(event), bound)

    def below(here: Context, s: Term) -> Fact | None:
        given = ["s >= 0", f"i == 0 or (i == 1 and y {event.op} 0)"]
        pointwise = law(here, given, "i <= exp(s*y)", [on_event(here, event)], s=s, y=y, i=indicator(event))
        return averaged(here, [(1, app("exp", mul(s, y))), (-1, indicator(event))], ">=", pointwise)

    def finish(here: Context, h: Term, found: Fact | None, small: Fact | None) -> Fact | None:
        facts = [found, small, briefly(here, Cmp("<=", app("exp", target), bound))]
        return law(
            here,
            ["p <= exp(h)", "h <= l", "exp(l) <= b"],
            "p <= b",
            facts,
            p=chance(event),
            h=h,
            l=target,
            b=bound,
        )

    return _optimised(context, _Aim(y, chance(event), below, "<=", target, goal, finish, otherwise))


def of_a_mean(context: Context, way: int, x: Term, bound: Term) -> Fact | None:
    """That way*E[x] is at most the bound. Were it larger, some E[exp(s*way*(x - E[x]))] would be below 1."""
    y = mul(way, sub(x, mean(x)))

    def below(here: Context, s: Term) -> Fact | None:
        pointwise = law(here, [], "exp(x) >= 1 + x", [], x=mul(s, y))
        parts = [(1, app("exp", mul(s, y))), (mul(-way, s), x), (sub(mul(way, s, mean(x)), 1), ONE)]
        return averaged(here, parts, ">=", pointwise)

    def finish(here: Context, h: Term, found: Fact | None, small: Fact | None) -> Fact | None:
        return here.logic(FALSE, found, law(here, ["h < 0"], "exp(h) < 1", [small], h=h))

    aim, goal = (
        _Aim(y, ONE, below, "<", ZERO, FALSE, finish, lambda here: briefly(here, FALSE)),
        Cmp("<=", mul(way, mean(x)), bound),
    )
    return context.logic(
        goal, context.within("assume", lambda here, _: _optimised(here, aim), that=Not(goal), then=FALSE)
    )


def _optimised(context: Context, aim: _Aim) -> Fact | None:
    s = Var(context.session.new_name("s"))
    context.session.scope = context.scope.with_name(s.name, Sort.REAL)
    free = context.knowing(Fact(compare(s, ">=", 0)))
    free.names.add(s.name)
    for own in cumulants(free, mul(s, aim.y)).values():
        task = Exponent(
            s, [compare(s, ">=", 0), *dict.fromkeys(own.conditions)], own.exponent, aim.op, aim.target
        )
        every = Lead(TRUE, partial(_for_every, free, aim, task, own))
        for excess in estimates(free, sub(own.exponent, aim.target)):
            if (shape := shape_of(context, s, excess)) and (
                found := _chosen(context, aim, task, shape, every)
            ):
                return found
    return None


def _for_every(free: Context, aim: _Aim, task: Exponent, cumulant: Cumulant) -> Fact | None:
    """That left <= exp(exponent) for every s that meets the conditions."""
    assumed = [Fact(condition) for condition in task.conditions]
    inner, y = free.knowing(*assumed), mul(task.s, aim.y)
    bound = restated(at_most(y, task.value), cumulant.derive(assumed))
    below = bound and restated(Cmp("<=", aim.left, mgf(y)), aim.below(inner, task.s))
    if (found := chained(inner, below, bound)) is None:
        return None
    that = And(tuple(task.conditions))
    block = Fact(Or((Not(that), found.formula)), "assume", {"that": that, "then": found.formula}, (), found)
    every = Quantified(True, block.formula, task.s)
    return Fact(every, "generalise", {"of": every, "name": task.s.name}, (), block)


def _chosen(context: Context, aim: _Aim, task: Exponent, shape: Shape, every: Lead) -> Fact | None:
    """Find s in the usual case, where the gap and the variance are positive; then see to the other cases."""
    if plainly(context, compare(shape.gap, "<=", 0)):
        return None
    fixed = [x for x in task.conditions if task.s.name not in variables(x)]
    usual = [*fixed, compare(shape.gap, ">", 0), compare(shape.variance, ">", 0)]
    doubts = [x for x in usual if is_ground(x) and not plainly(context, x) and not plainly(context, Not(x))]
    hoping = context.knowing(*map(Fact, doubts))
    choice = next((x for x in choices(hoping, task, shape) if x.prove(hoping)), None)
    if choice is None or (general := every.fact) is None:
        return None
    for doubt in reversed(list(doubts)):
        fewer = [x for x in doubts if x != doubt]
        doubts = fewer if choice.prove(context.knowing(*map(Fact, fewer))) else doubts

    def conclude(left: Sequence[Formula], here: Context) -> Fact | None:
        if left:
            return unless(here, left[0], aim.goal, partial(conclude, left[1:]), aim.otherwise)
        exponent, wanted = substitute(task.value, {task.s.name: choice.value}), choice.prove(here)
        instance = step(here, "instance", [general], of=general.formula, at=choice.value)
        bound = here.logic(Cmp("<=", aim.left, app("exp", exponent)), instance, wanted)
        return aim.finish(here, exponent, bound, wanted)

    return conclude(doubts, context)
