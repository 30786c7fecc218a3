"""Chernoff's method: bound E[exp(s*Y)] for every s >= 0, and then choose s."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import cast

from symlearn.claims.derive.context import Context
from symlearn.claims.derive.facts import Fact, Lead, together
from symlearn.claims.derive.probability.closing import settled
from symlearn.claims.derive.probability.cumulants import cumulants
from symlearn.claims.derive.probability.finiteness import averaged
from symlearn.claims.derive.probability.forms import body_of, logarithm, simplified
from symlearn.claims.derive.probability.library import law, shipped
from symlearn.claims.derive.probability.moments import Cumulant, at_most, mgf
from symlearn.claims.derive.probability.parameters import (
    Choice,
    Exponent,
    Shape,
    choices,
    ends_of,
    shape_of,
    shown,
)
from symlearn.claims.derive.probability.steps import (
    Combination,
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
from symlearn.claims.derive.shapes import is_ground, mentions
from symlearn.kernel.language.parser import parse_formula, parse_term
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


def _parameter(context: Context) -> tuple[Var, Context]:
    s = Var(context.session.new_name("s"))
    context.session.scope = context.scope.with_name(s.name, Sort.REAL)
    free = context.knowing(Fact(compare(s, ">=", 0)))
    free.names.add(s.name)
    return s, free


def gaussian_bound(context: Context, event: Cmp) -> Term | None:
    """The bound that the method should give, if the likeliest exponent is a parabola."""
    s, free = _parameter(context)
    for own in cumulants(free, mul(s, event.left)).values():
        shape = shape_of(context, s, estimates(free, own.exponent)[0])
        if shape and shape.exact and shape.scale == ZERO != shape.variance:
            exponent = sub(shape.budget, app("/", app("^", shape.gap, 2), mul(2, shape.variance)))
            return simplified(context.scope, app("exp", exponent))
    return None


def of_a_square(context: Context, x: Term, bound: Term) -> Fact | None:
    """That E[x^2] is at most a variance proxy. Were it larger, so would E[cosh(s*x)] be for a small s."""
    m = mean(mul(x, x))
    s = app("/", app("sqrt", sub(m, bound)), m)
    h, sides = app("/", mul(bound, s, s), 2), (mul(s, x), mul(-1, s, x))

    def absurd(here: Context, _: Formula) -> Fact | None:
        found = []
        for y in sides:
            own = next(iter(cumulants(here, y).values()), None)
            needs = own and together(TRUE, *(plainly(here, need) for need in own.conditions))
            if not (own and needs and (smaller := plainly(here, Cmp("<=", own.exponent, h)))):
                return None
            values = {"y": mgf(y), "a": own.exponent, "b": h}
            facts = [own.derive(needs.premises), smaller]
            found.append(law(here, ["y <= exp(a)", "a <= b"], "y <= exp(b)", facts, **values))
        parts: Combination = [*((1, app("exp", y)) for y in sides), (-2, ONE), (mul(-1, s, s), mul(x, x))]
        below = averaged(here, parts, ">=", law(here, [], "exp(x) + exp(-x) >= 2 + x^2", [], x=sides[0]))
        values = {"a": mgf(sides[0]), "b": mgf(sides[1]), "m": m, "v": bound}
        facts = [below, *found, plainly(here, compare(bound, ">=", 0))]
        return shipped(here, "small-variance", facts, **values)

    goal = Cmp("<=", m, bound)
    return context.logic(goal, context.within("assume", absurd, that=Not(goal), then=goal))


def _optimised(context: Context, aim: _Aim) -> Fact | None:
    s, free = _parameter(context)
    families = cumulants(free, mul(s, aim.y))
    likeliest = "two-point" if mentions(aim.target, "kl") else ""
    for own in (families[name] for name in sorted(families, key=lambda x: not x.startswith(likeliest))):
        task = Exponent(
            s, [compare(s, ">=", 0), *dict.fromkeys(own.conditions)], own.exponent, aim.op, aim.target
        )
        every = Lead(TRUE, partial(_for_every, free, aim, task, own))
        for excess in estimates(free, sub(own.exponent, aim.target)):
            if (shape := shape_of(context, s, excess)) and (
                found := _chosen(context, aim, task, shape, every)
                or _in_the_limit(context, aim, task, shape, every)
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
    for choice in choices(context.knowing(*map(Fact, filter(is_ground, fixed))), task, shape):
        doubts: list[Formula] = []
        for x in filter(is_ground, (*fixed, *choice.hopes)):
            here = context.knowing(*map(Fact, doubts))
            if not (plainly(here, x) or plainly(here, Not(x)) or (not choice.spare and briefly(here, x))):
                doubts.append(x)
        if choice.prove(context.knowing(*map(Fact, doubts))):
            return every.fact and _concluded(context, aim, task, choice, doubts, every.fact)
    return None


def _in_the_limit(context: Context, aim: _Aim, task: Exponent, shape: Shape, every: Lead) -> Fact | None:
    """The best s may be the end of an open range. For too large a chance, an s just short of it does."""
    open_ends = [end for end, allowed in ends_of(task) if not allowed]
    if aim.op != "<=" or not (open_ends and shape.exact and shape.scale == ZERO and shape.stationary):
        return None
    p, values = aim.left, {"l": shape.budget, "t": shape.gap, "v": shape.variance}
    small = Cmp("<=", p, app("exp", aim.target))

    def at(u: Term, needs: Fact, here: Context, _: Formula) -> Fact | None:
        short = substitute(parse_term("u*(l - ln(p))/(2*l)"), {**values, "u": u, "p": p})
        large = briefly(here, Cmp(">", p, app("exp", app("neg", shape.budget))), here.find(Not(small)))
        lemma = shipped(
            here, "open-range", [needs, large, plainly(here, Cmp("<=", p, ONE))], **values, u=u, p=p
        )
        parabola = substitute(parse_term("exp(-t*s + v*s^2/2)"), {**values, "s": task.s})
        inside = And((compare(task.s, ">", 0), Cmp("<", task.s, u)))
        claim = Quantified(True, Or((Not(inside), Cmp("<=", p, parabola))), task.s)

        def anywhere(inner: Context, __: Formula, s: Term) -> Fact | None:
            that, then = (substitute(x, {task.s.name: s}) for x in (inside, Cmp("<=", p, parabola)))
            return inner.within("assume", partial(_below, aim, task, every.fact, s), that=that, then=then)

        instance = lemma and step(here, "instance", [here.for_all(claim, anywhere)], of=claim, at=short)
        return here.logic(small, instance, lemma)

    def usual(here: Context) -> Fact | None:
        for u in (open_ends[0], app("min", shape.stationary[0], open_ends[0])):
            asked = parse_formula("l - t*u + v*u^2/2 <= 0 and u > 0 and v >= 0 and l > 0")
            if needs := shown(cast(And, substitute(asked, {**values, "u": u})), here):
                found = here.within("assume", partial(at, u, needs), that=Not(small), then=small)
                return aim.finish(here, aim.target, here.logic(small, found), Fact(TRUE))
        return None

    return unless(context, compare(shape.budget, ">", 0), aim.goal, usual, aim.otherwise)


def _below(
    aim: _Aim, task: Exponent, general: Fact | None, s: Term, context: Context, goal: Formula
) -> Fact | None:
    """From the bound for every s, one at this s."""
    instance = general and step(context, "instance", [general], of=general.formula, at=s)
    allowed = shown(substitute(And(tuple(task.conditions)), {task.s.name: s}), context)
    h, q = substitute(task.value, {task.s.name: s}), body_of(cast(Cmp, goal).right)
    facts = [
        context.logic(Cmp("<=", aim.left, app("exp", h)), instance, allowed),
        settled(context, Cmp("<=", h, q)),
    ]
    return law(context, ["y <= exp(a)", "a <= b"], "y <= exp(b)", facts, y=aim.left, a=h, b=q)


def _concluded(
    context: Context, aim: _Aim, task: Exponent, choice: Choice, doubts: list[Formula], general: Fact
) -> Fact | None:
    for doubt in reversed(list(doubts)) if choice.spare else ():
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
