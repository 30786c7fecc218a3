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
    plainly,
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
    add,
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
    hopes: tuple[Formula, ...]  # the usual case, such as that the gap is positive
    spare: bool = False  # whether it may do without some of them


class Shape(NamedTuple):
    """Near 0 the exponent exceeds its target by budget - gap*s + variance*s^2/(2*(1 - scale*s))."""

    excess: Term
    budget: Term
    gap: Term
    variance: Term
    scale: Term
    stationary: list[Term]  # where its slope is 0
    exact: bool  # whether that holds for every s


def shape_of(context: Context, s: Var, excess: Term) -> Shape | None:
    if any(s.name in x.free for x in unknowns(excess)):
        return None
    scalars = Scalars(context.scope, s.name)
    try:
        name, slopes = scalars.name(s), [scalars.expr(excess)]
        for _ in range(3):
            slopes.append(derivative(slopes[-1], name))
        origin = {name: algebra.ZERO}
        budget, slope, variance, third = (PLAIN.substitute(x, origin) for x in slopes)
        scale = third / (variance * 3) if third.terms else third
        stationary = list(_stationary(scalars, slopes[1], name))
        x = algebra.variable(name)
        rest = (slopes[0] - budget - slope * x) * (algebra.ONE - scale * x) * 2 - variance * x * x
        term, exact = scalars.term, not algebra.together(rest).terms
        return Shape(excess, term(budget), term(-slope), term(variance), term(scale), stationary, exact)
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
    ends, usual = list(ends_of(task)), (compare(shape.gap, ">", 0), compare(shape.variance, ">", 0))
    scales = [ZERO if plainly(context, compare(shape.scale, "<=", 0)) else shape.scale]
    if not shape.exact:
        scales += [_cancelled(context, ONE, end) for end, _ in ends]
    sub_gamma = [_sub_gamma(task, shape._replace(scale=scale)) for scale in scales]
    yield from sub_gamma if shape.exact else ()
    hoping = context.knowing(*(Fact(x) for x in usual if not plainly(context, Not(x))))
    for value in dict.fromkeys(map(normal_term, _values(context, task, shape, ends))):
        goal = Cmp(task.op, substitute(shape.excess, {task.s.name: value}), ZERO)
        termwise = any(x.op == "sum" and not mentions(x, "E") for x in unknowns(goal))
        if termwise or briefly(hoping, goal, work=1) or context.session.leaves.last_was_cut_short:
            yield Choice(
                value, partial(shown, substitute(task.wanted, {task.s.name: value})), usual, spare=True
            )
    yield from () if shape.exact else sub_gamma


def _values(context: Context, task: Exponent, shape: Shape, ends: list[tuple[Term, bool]]) -> list[Term]:
    by_target = _cancelled(context, mul(2, shape.budget), shape.gap)
    by_variance = _cancelled(context, shape.gap, shape.variance)
    values = [*shape.stationary, *(() if shape.exact else (by_target, by_variance))]
    if task.op == "<" and shape.budget == ZERO:  # any small s will do, and the variance may be 0
        values.insert(0, app("/", shape.gap, add(shape.variance, 1)))
    if shape.exact and shape.scale != ZERO:
        return values
    last = [end if allowed else app("/", end, 2) for end, allowed in ends]
    halved = [] if shape.exact else [app("/", by_target, 2)]
    return [*values, *(app("min", x, end) for x in values[:1] for end in last), *last, *halved]


def _cancelled(context: Context, top: Term, bottom: Term) -> Term:
    scalars = Scalars(context.scope, moving="")
    with suppress(*DEAD_ENDS):
        return scalars.term(scalars.expr(app("/", top, bottom)))
    return ZERO


def shown(wanted: And, context: Context) -> Fact | None:
    facts = []
    for part in wanted.parts:
        if (found := settled(context, part)) is None:
            return None
        facts.append(found)
    return together(wanted, *facts)


def _sub_gamma(task: Exponent, shape: Shape) -> Choice:
    """Compare the exponent with its shape for every s. Then s = 2*l/(t + c*l) is as good as any."""
    values = {"l": shape.budget, "t": shape.gap, "v": shape.variance, "c": shape.scale}
    value = substitute(parse_term("2*l/(t + c*l)"), values)
    name, op = ("sub-gamma", "<=") if task.op == "<=" else ("sub-gamma-strictly", "<")
    asked = (f"2*v*l {op} (t - c*l)^2", "t > c*l", "l > 0", "c >= 0")
    excess = substitute(parse_term("l - t*s + v*s^2/(2*(1 - c*s))"), {**values, "s": task.s})
    allowed = And((compare(task.s, ">", 0), compare(mul(shape.scale, task.s), "<", 1)))
    below = And((Cmp("<=", sub(task.value, task.target), excess), *task.conditions))
    every = Quantified(True, Or((Not(allowed), below)), task.s)

    def inside(inner: Context, _: Formula, s: Term) -> Fact | None:
        that, then = (substitute(x, {task.s.name: s}) for x in (allowed, below))
        return inner.within("assume", lambda here, _: shown(then, here), that=that, then=then)

    def prove(context: Context) -> Fact | None:
        needs = And(tuple(substitute(parse_formula(x), values) for x in asked))
        lemma = shipped(context, name, [shown(needs, context)], **values)
        instance = lemma and step(context, "instance", [context.for_all(every, inside)], of=every, at=value)
        at = {task.s.name: value}
        holds = context.logic(substitute(below, at), instance, lemma)
        h, q = (substitute(x, at) for x in (task.value, excess))
        small = law(
            context, ["h - l <= q", f"q {op} 0"], f"h {op} l", [holds, lemma], h=h, l=task.target, q=q
        )
        return together(substitute(task.wanted, at), small, holds)

    trivial = [compare(shape.budget, ">", 0)] if op == "<=" else []
    return Choice(value, prove, (compare(shape.gap, ">", 0), *trivial))


def ends_of(task: Exponent) -> Iterator[tuple[Term, bool]]:
    """The limit that each condition puts on s, and whether it is allowed itself."""
    for condition in task.conditions[1:]:
        if isinstance(made := normal(condition), Cmp):
            e = made.left
            for size in [x for x in subterms(e) if is_op(x, "abs") and task.s.name in variables(x)]:
                inner = normal_term(substitute(size, {task.s.name: ONE}))
                inner = ONE if inner == app("abs", 1) else inner
                e = outermost(e, {size: mul(task.s, inner)})
            found = isolated(Cmp(made.op, e, ZERO), task.s)
            end = normal_term(app("/", app("neg", found[1]), found[0])) if found else ZERO
            if end != ZERO and task.s.name not in variables(end):
                yield end, made.op == ">="
