"""Chernoff's method: bound E[exp(s*Y)] for every s >= 0, and then choose s."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from symlearn.claims.derive.context import Context
from symlearn.claims.derive.facts import Fact
from symlearn.claims.derive.probability.closing import settled
from symlearn.claims.derive.probability.cumulants import cumulants
from symlearn.claims.derive.probability.finiteness import averaged
from symlearn.claims.derive.probability.forms import Scalars, is_op, isolated, logarithm, outermost
from symlearn.claims.derive.probability.moments import Cumulant, at_most, mgf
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
from symlearn.claims.derive.shapes import is_ground, unknowns
from symlearn.claims.prove.methods.plans import DEAD_ENDS
from symlearn.kernel.language.sorts import Sort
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
    add,
    app,
    compare,
    indicator,
    mul,
    sub,
    substitute,
    subterms,
    variables,
)
from symlearn.kernel.logic.normal import normal, normal_term
from symlearn.kernel.logic.probability import mean
from symlearn.kernel.numbers.rationals import to_fmpq
from symlearn.kernel.scalar import algebra
from symlearn.kernel.scalar.algebra import Expr
from symlearn.kernel.scalar.calculus import derivative
from symlearn.kernel.scalar.context import PLAIN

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
        pointwise = here.law(given, "i <= exp(s*y)", [on_event(here, event)], s=s, y=y, i=indicator(event))
        return averaged(here, [(1, app("exp", mul(s, y))), (-1, indicator(event))], ">=", pointwise)

    def finish(here: Context, h: Term, found: Fact | None, small: Fact | None) -> Fact | None:
        facts = [found, small, briefly(here, Cmp("<=", app("exp", target), bound))]
        return here.law(
            ["p <= exp(h)", "h <= l", "exp(l) <= b"], "p <= b", facts, p=chance(event), h=h, l=target, b=bound
        )

    return _optimised(context, _Aim(y, chance(event), below, "<=", target, goal, finish, otherwise))


def of_a_mean(context: Context, way: int, x: Term, bound: Term) -> Fact | None:
    """That way*E[x] is at most the bound. Were it larger, some E[exp(s*way*(x - E[x]))] would be below 1."""
    y = mul(way, sub(x, mean(x)))

    def below(here: Context, s: Term) -> Fact | None:
        pointwise = here.law([], "exp(x) >= 1 + x", [], x=mul(s, y))
        parts = [(1, app("exp", mul(s, y))), (mul(-way, s), x), (sub(mul(way, s, mean(x)), 1), ONE)]
        return averaged(here, parts, ">=", pointwise)

    def finish(here: Context, h: Term, found: Fact | None, small: Fact | None) -> Fact | None:
        return here.logic(FALSE, found, here.law(["h < 0"], "exp(h) < 1", [small], h=h))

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
        for excess in estimates(free, sub(own.exponent, aim.target)):
            if found := _chosen(context, aim, _Choice(free, s, own), excess):
                return found
    return None


@dataclass(frozen=True)
class _Choice:
    free: Context  # in which s is any number that is not negative
    s: Var
    cumulant: Cumulant

    @property
    def conditions(self) -> list[Formula]:
        return [compare(self.s, ">=", 0), *dict.fromkeys(self.cumulant.conditions)]

    def at(self, context: Context, aim: _Aim, value: Term) -> list[Fact] | None:
        """That the conditions hold at this value of s, and last that the exponent is small enough."""
        goals = [Cmp(aim.op, self.cumulant.exponent, aim.target), *self.conditions]
        facts = []
        for goal in goals:
            if (found := settled(context, substitute(goal, {self.s.name: value}))) is None:
                return None
            facts.append(found)
        return facts[::-1]

    def for_every(self, aim: _Aim) -> Fact | None:
        assumed = [Fact(condition) for condition in self.conditions]
        inner, y = self.free.knowing(*assumed), mul(self.s, aim.y)
        if (bound := restated(at_most(y, self.cumulant.exponent), self.cumulant.derive(assumed))) is None:
            return None
        if (
            found := chained(inner, restated(Cmp("<=", aim.left, mgf(y)), aim.below(inner, self.s)), bound)
        ) is None:
            return None
        that = And(tuple(self.conditions))
        block = Fact(
            Or((Not(that), found.formula)), "assume", {"that": that, "then": found.formula}, (), found
        )
        every = Quantified(True, block.formula, self.s)
        return Fact(every, "generalise", {"of": every, "name": self.s.name}, (), block)


def _chosen(context: Context, aim: _Aim, choice: _Choice, excess: Term) -> Fact | None:
    """Find s in the usual case, where the gap and the variance are positive; then see to the other cases."""
    shape = _shape(context, choice, excess)
    if shape is None or plainly(context, compare(shape.gap, "<=", 0)):
        return None
    fixed = [x for x in choice.conditions if choice.s.name not in variables(x)]
    usual = [*fixed, compare(shape.gap, ">", 0), compare(shape.variance, ">", 0)]
    doubts = [x for x in usual if is_ground(x) and not plainly(context, x) and not plainly(context, Not(x))]
    hoping = context.knowing(*map(Fact, doubts))
    value = next((x for x in shape.values if choice.at(hoping, aim, x)), None)
    if value is None or (every := choice.for_every(aim)) is None:
        return None
    for doubt in reversed(list(doubts)):
        fewer = [x for x in doubts if x != doubt]
        doubts = fewer if choice.at(context.knowing(*map(Fact, fewer)), aim, value) else doubts

    def conclude(left: Sequence[Formula], here: Context) -> Fact | None:
        if left:
            return unless(here, left[0], aim.goal, partial(conclude, left[1:]), aim.otherwise)
        if (facts := choice.at(here, aim, value)) is None:
            return None
        exponent = substitute(choice.cumulant.exponent, {choice.s.name: value})
        instance = step(here, "instance", [every], of=every.formula, at=value)
        bound = here.logic(Cmp("<=", aim.left, app("exp", exponent)), instance, *facts[:-1])
        return aim.finish(here, exponent, bound, facts[-1])

    return conclude(doubts, context)


@dataclass(frozen=True)
class _Shape:
    """The excess of the exponent over its target is budget - gap*s + variance*s^2/2 + ..."""

    gap: Term
    variance: Term
    values: list[Term]  # of s, to try


def _shape(context: Context, choice: _Choice, excess: Term) -> _Shape | None:
    if any(choice.s.name in x.free for x in unknowns(excess)):
        return None
    scalars = Scalars(context.scope)
    try:
        s, e = scalars.name(choice.s), scalars.expr(excess)
        slopes = [e, derivative(e, s)]
        slopes += [second := derivative(slopes[1], s), derivative(second, s)]
        budget, slope, variance, third = (
            algebra.together(PLAIN.substitute(x, {algebra.variable(s).atoms[0]: algebra.ZERO}))
            for x in slopes
        )
        values = [*_stationary(scalars, slopes[1], s), *_guesses(scalars, budget, -slope, variance, third)]
    except DEAD_ENDS:
        return None
    if {x for x in unknowns(scalars.term(variance)) if x.op == "sum"} - set(unknowns(scalars.term(budget))):
        values = [*values[1:2], *values]  # the target does not know the variance, so let it choose s alone
    ends = [*_ends(choice)]
    values += [*(app("min", values[0], end) for end in ends if values), *ends]
    return _Shape(scalars.term(-slope), scalars.term(variance), list(dict.fromkeys(map(normal_term, values))))


def _stationary(scalars: Scalars, slope: Expr, s: str) -> Iterator[Term]:
    """Where the slope is 0, if a factor of it is linear in s or in one exponential."""
    for part, power in algebra.factor(slope)[1].items():
        moving = [a for a in part.atoms if s in a.free]
        if power > 0 and len(moving) == 1 and len(own := algebra.coefficients(part, moving[0])) == 2:
            (low, a), (high, b) = sorted(own.items())
            root = scalars.term(-a / b)
            if moving[0].op == "var" and high - low == 1:
                yield root
            elif moving[0].op == "exp" and s not in (rate := derivative(moving[0].args[0], s)).free:
                yield app("/", app("ln", root), scalars.term(rate * to_fmpq(high - low)))


def _guesses(scalars: Scalars, budget: Expr, gap: Expr, variance: Expr, third: Expr) -> Iterator[Term]:
    """The best s for a Gaussian tail, and for Bernstein's in its two forms."""
    with suppress(*DEAD_ENDS):
        yield scalars.term(budget * 2 / gap)
        if third.terms:
            scale = third / (variance * 3)
            yield scalars.term(gap / (variance + scale * gap))
            yield scalars.term(gap / variance)
            root = app("sqrt", scalars.term(budget * 2))
            yield app("/", root, add(app("sqrt", scalars.term(variance)), mul(scalars.term(scale), root)))


def _ends(choice: _Choice) -> Iterator[Term]:
    """The largest s that a condition allows, or half of it if that is not allowed itself."""
    for condition in choice.cumulant.conditions:
        if isinstance(made := normal(condition), Cmp):
            e = made.left
            for size in [x for x in subterms(e) if is_op(x, "abs") and choice.s.name in variables(x)]:
                inner = normal_term(substitute(size, {choice.s.name: ONE}))
                e = outermost(e, {size: mul(choice.s, inner)})
            if (found := isolated(Cmp(made.op, e, ZERO), choice.s)) and choice.s.name not in variables(
                mul(*found[:2])
            ):
                end = app("/", app("neg", found[1]), found[0])
                yield end if made.op == ">=" else app("/", end, 2)
