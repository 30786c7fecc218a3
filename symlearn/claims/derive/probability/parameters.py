"""Choose the parameter s of Chernoff's method, so that an exponent in s is below its target."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from symlearn.claims.derive.context import Context
from symlearn.claims.derive.facts import Fact, together
from symlearn.claims.derive.probability.closing import settled
from symlearn.claims.derive.probability.forms import Scalars, is_op, isolated, outermost
from symlearn.claims.derive.probability.library import law, shipped
from symlearn.claims.derive.probability.steps import (
    briefly,
    step,
)
from symlearn.claims.derive.shapes import mentions, unknowns
from symlearn.claims.prove.methods.plans import DEAD_ENDS
from symlearn.kernel.language.parser import parse_formula, parse_term
from symlearn.kernel.language.terms import (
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
    compare,
    mul,
    sub,
    substitute,
    subterms,
    variables,
)
from symlearn.kernel.logic.normal import normal, normal_term
from symlearn.kernel.numbers.rationals import to_fmpq
from symlearn.kernel.scalar import algebra
from symlearn.kernel.scalar.algebra import Expr
from symlearn.kernel.scalar.calculus import derivative
from symlearn.kernel.scalar.context import PLAIN


class Exponent(NamedTuple):
    """The task: a value of s at which the conditions hold, and `value op target`."""

    s: Var
    conditions: Sequence[Formula]
    value: Term
    op: str
    target: Term

    @property
    def wanted(self) -> And:
        return And((Cmp(self.op, self.value, self.target), *self.conditions))


class Choice(NamedTuple):
    value: Term
    prove: Callable[[Context], Fact | None]  # what is wanted, at this value


class Shape(NamedTuple):
    """Near 0 the exponent exceeds its target by budget - gap*s + variance*s^2/(2*(1 - scale*s))."""

    excess: Term
    budget: Term
    gap: Term
    variance: Term
    scale: Term
    stationary: list[Term]  # where its slope is 0


def shape_of(context: Context, s: Var, excess: Term) -> Shape | None:
    if any(s.name in x.free for x in unknowns(excess)):
        return None
    scalars = Scalars(context.scope)
    try:
        name, slopes = scalars.name(s), [scalars.expr(excess)]
        for _ in range(3):
            slopes.append(derivative(slopes[-1], name))
        origin = {name: algebra.ZERO}
        budget, slope, variance, third = (PLAIN.substitute(x, origin) for x in slopes)
        scale = third / (variance * 3) if third.terms else third
        stationary = list(_stationary(scalars, slopes[1], name))
        term = scalars.term
        return Shape(excess, term(budget), term(-slope), term(variance), term(scale), stationary)
    except DEAD_ENDS:
        return None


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


def choices(context: Context, task: Exponent, shape: Shape) -> Iterator[Choice]:
    """Those at which no sample point shows the exponent to be too large."""
    for choice in _choices(context, task, shape):
        goal = Cmp(task.op, substitute(shape.excess, {task.s.name: choice.value}), ZERO)
        termwise = any(x.op == "sum" and not mentions(x, "E") for x in unknowns(goal))
        if termwise or briefly(context, goal, work=1) or context.session.leaves.last_was_cut_short:
            yield choice


def _choices(context: Context, task: Exponent, shape: Shape) -> Iterator[Choice]:
    _, budget, gap, variance, scale, stationary = shape
    by_target, by_variance = (_cancelled(context, *x) for x in ((mul(2, budget), gap), (gap, variance)))
    values, ends = [*stationary, by_target, by_variance], list(_ends(task))
    if {x for x in unknowns(variance) if x.op == "sum"} - set(unknowns(budget)):
        values.insert(0, by_target)  # the target does not know this variance, which may be 0
    if scale != ZERO and task.op == "<=":
        yield from (_sub_gamma(task, shape, name, value) for name, value in _SUB_GAMMA.items())
    values += [*(app("min", values[0], end) for end in ends), *ends, app("/", by_target, 2)]
    for value in dict.fromkeys(map(normal_term, values)):
        yield Choice(value, partial(_shown, substitute(task.wanted, {task.s.name: value})))


def _cancelled(context: Context, top: Term, bottom: Term) -> Term:
    scalars = Scalars(context.scope)
    with suppress(*DEAD_ENDS):
        return scalars.term(scalars.expr(app("/", top, bottom)))
    return ZERO


def _shown(wanted: And, context: Context) -> Fact | None:
    facts = []
    for part in wanted.parts:
        if (found := settled(context, part)) is None:
            return None
        facts.append(found)
    return together(wanted, *facts)


class _SubGamma(NamedTuple):
    """A value of s for a tail of Bernstein's kind, and what it asks of the gap t and the budget l."""

    value: str
    needs: tuple[str, ...]


_SUB_GAMMA = {
    "sub-gamma-tail": _SubGamma("t/(v + c*t)", ("2*l*(v + c*t) <= t^2", "t >= 0")),
    "sub-gamma-quantile": _SubGamma(
        "sqrt(2*l)/(sqrt(v) + c*sqrt(2*l))", ("sqrt(2*v*l) + c*l <= t", "l >= 0")
    ),
}


def _sub_gamma(task: Exponent, shape: Shape, name: str, kind: _SubGamma) -> Choice:
    """Compare the exponent with its shape for every s, and leave the choice of s to a shipped lemma."""
    values = {"l": shape.budget, "t": shape.gap, "v": shape.variance, "c": shape.scale}
    value = substitute(parse_term(kind.value), values)
    excess = substitute(parse_term("l - t*s + v*s^2/(2*(1 - c*s))"), {**values, "s": task.s})
    allowed = And((compare(task.s, ">=", 0), compare(mul(shape.scale, task.s), "<", 1)))
    below = And((Cmp("<=", sub(task.value, task.target), excess), *task.conditions))
    every = Quantified(True, Or((Not(allowed), below)), task.s)

    def inside(inner: Context, _: Formula, s: Term) -> Fact | None:
        that, then = (substitute(x, {task.s.name: s}) for x in (allowed, below))
        return inner.within("assume", lambda here, _: _shown(then, here), that=that, then=then)

    def prove(context: Context) -> Fact | None:
        needs = And(tuple(substitute(parse_formula(x), values) for x in (*kind.needs, "c >= 0", "v > 0")))
        lemma = shipped(context, name, [_shown(needs, context)], **values)
        instance = lemma and step(context, "instance", [context.for_all(every, inside)], of=every, at=value)
        at = {task.s.name: value}
        holds = context.logic(substitute(below, at), instance, lemma)
        h, q = (substitute(x, at) for x in (task.value, excess))
        small = law(context, ["h - l <= q", "q <= 0"], "h <= l", [holds, lemma], h=h, l=task.target, q=q)
        return together(substitute(task.wanted, at), small, holds)

    return Choice(value, prove)


def _ends(task: Exponent) -> Iterator[Term]:
    """The largest s that a condition allows, or half of it if that is not allowed itself."""
    for condition in task.conditions[1:]:
        if isinstance(made := normal(condition), Cmp):
            e = made.left
            for size in [x for x in subterms(e) if is_op(x, "abs") and task.s.name in variables(x)]:
                inner = normal_term(substitute(size, {task.s.name: ONE}))
                e = outermost(e, {size: mul(task.s, inner)})
            if (found := isolated(Cmp(made.op, e, ZERO), task.s)) and task.s.name not in variables(
                mul(*found[:2])
            ):
                end = app("/", app("neg", found[1]), found[0])
                yield end if made.op == ">=" else app("/", end, 2)
