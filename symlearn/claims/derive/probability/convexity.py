"""Inequalities between means, each from one that holds at every outcome: tangents, chords and squares."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import cast

from symlearn.claims.derive.context import Context
from symlearn.claims.derive.facts import Fact, Lead
from symlearn.claims.derive.probability.finiteness import averaged, compared, integrable, taken_as_finite
from symlearn.claims.derive.probability.forms import (
    Scalars,
    body_of,
    degree,
    factors,
    is_op,
    linear,
    members,
    pathwise,
    random_parts,
    weighted,
)
from symlearn.claims.derive.probability.library import shipped
from symlearn.claims.derive.probability.products import sequence
from symlearn.claims.derive.probability.steps import Combination, briefly, plainly, step, unless
from symlearn.claims.derive.probability.supports import support
from symlearn.claims.prove.methods.plans import DEAD_ENDS
from symlearn.kernel.language.sorts import Sort, is_random
from symlearn.kernel.language.terms import (
    BINDERS,
    ONE,
    ZERO,
    App,
    Cmp,
    Indicator,
    Term,
    Var,
    add,
    app,
    compare,
    mul,
    sub,
    substitute,
)
from symlearn.kernel.logic.normal import as_term, expand, normal_term
from symlearn.kernel.logic.probability import mean
from symlearn.kernel.logic.sums import term_at
from symlearn.kernel.scalar import algebra
from symlearn.kernel.scalar.calculus import derivative

_U = Var("_u")  # stands for the term of which another is a function


def _lead(context: Context, parts: Combination) -> Lead:
    return Lead(Cmp(">=", add(*(mul(w, mean(x)) for w, x in parts)), ZERO), partial(compared, context, parts))


def _inverses(g: Term) -> Iterator[tuple[Term, Term]]:
    """Random terms inside g, each as a function of g's value, where g may be inverted."""
    inner, value = g, cast(Term, _U)
    while True:
        constant, parts = linear(inner)
        if len(parts) != 1:
            return
        ((weight, inner),) = parts
        value = app("/", sub(value, constant), weight)
        yield inner, normal_term(value)
        (atom, power), *others = factors(inner)
        if others:
            return
        if power > 1:
            inner, value = atom, app("^", value, app("/", 1, power))
            yield app("abs", inner), value
        elif is_op(atom, "^") and not is_random(cast(App, atom).args[1]):
            inner, value = body_of(atom), app("^", value, app("/", 1, cast(App, atom).args[1]))
        elif is_op(atom, "exp", "ln"):
            inner, value = body_of(atom), app("ln" if is_op(atom, "exp") else "exp", value)
        else:
            return


def function_of(f: Term, g: Term) -> Term | None:
    """f as a term in the placeholder for g, if it is not linear in it."""
    for old, new in ((g, _U), *_inverses(g)):
        if not is_random(found := normal_term(pathwise(f, old, new))):
            second = add(*(mul(w, substitute(found, {_U.name: add(k)})) for k, w in enumerate((1, -2, 1))))
            return None if normal_term(second) == ZERO else found
    return None


def coordinates(f: Term) -> list[Term]:
    """The terms of which it is most simply a function."""
    inside = (
        normal_term(linear(arg).random)
        for x in random_parts(f)
        for arg in x.args
        if is_random(arg) and x.op not in BINDERS
    )
    return list(dict.fromkeys([*members(f), *(weighted(x)[1] for x in inside)]))


def tangents(context: Context, f: Term, g: Term, phi: Term) -> Iterator[Lead]:
    """Jensen's inequality: f = phi(g) lies on one side of its tangent at the mean of g."""
    scalars, m = Scalars(context.scope.with_name(_U.name, Sort.REAL)), mean(g)
    try:
        name = scalars.name(_U)
        slope = substitute(scalars.term(derivative(scalars.expr(phi), name)), {_U.name: m})
    except DEAD_ENDS:
        return
    value = substitute(phi, {_U.name: m})
    for way in (1, -1):
        parts = [(way, f), (mul(-way, slope), g), (mul(way, sub(mul(slope, m), value)), ONE)]
        goal = Cmp(">=", mul(way, sub(mean(f), value)), ZERO)
        yield Lead(
            goal, partial(_by_the_tangent, context, g, parts, goal, [(way, f), (mul(-way, value), ONE)])
        )


def _by_the_tangent(
    context: Context, g: Term, parts: Combination, goal: Cmp, flat: Combination
) -> Fact | None:
    """A root has no tangent at 0. But a term that is never negative and has mean 0 is 0."""

    def degenerate(here: Context) -> Fact | None:
        facts = [integrable(here, g), plainly(here, compare(g, ">=", 0))]
        zero = step(here, "vanishing", facts, of=g)
        pointwise = briefly(here, Cmp(">=", add(*(mul(w, x) for w, x in flat)), ZERO), zero)
        return averaged(here, flat, ">=", pointwise)

    usual = partial(compared, parts=parts)
    if (found := usual(context)) or not plainly(context, compare(g, ">=", 0)):
        return found
    return unless(context, compare(mean(g), ">", 0), goal, usual, degenerate)


def chords(context: Context, f: Term, g: Term, phi: Term) -> Iterator[Lead]:
    """f = phi(g) lies on one side of its chord between the bounds of g."""
    low, high = support(context, g)
    if low and high:
        a, b = low.value, high.value
        left, right = (substitute(phi, {_U.name: end}) for end in (a, b))
        parts = [(sub(a, b), f), (sub(right, left), g), (sub(mul(b, left), mul(a, right)), ONE)]
        yield from (_lead(context, [(mul(way, w), x) for w, x in parts]) for way in (1, -1))


def square_root(square: Term) -> Term | None:
    """A term whose square is this one."""
    if isinstance(square, Indicator):
        return None
    constant, powers = algebra.factor(expand(square))
    if constant != 1 or any(k % 2 for k in powers.values()):
        return None
    return as_term(algebra.product(part ** (k // 2) for part, k in powers.items()))


def squares(context: Context, bodies: Sequence[Term]) -> Iterator[Lead]:
    """The inequality of Cauchy and Schwarz, for the roots of those bodies that are squares."""
    sizes_of = (cast(App, x).args[0] for x in bodies if is_op(x, "abs"))
    events = (
        x for x in bodies if isinstance(x, Indicator) and any(x in random_parts(y) for y in bodies if y != x)
    )
    roots = list(dict.fromkeys([*filter(None, map(square_root, bodies)), *sizes_of, *events]))
    for u, v in combinations([*roots, ONE], 2):
        sizes = app("abs", mul(u, v)), mul(*(app("abs", x) for x in (u, v) if x != ONE))
        for both in dict.fromkeys([mul(u, v), *(x for x in sizes if normal_term(x) in bodies)]):
            goal = Cmp("<=", app("^", mean(both), 2), mul(mean(mul(u, u)), mean(mul(v, v))))
            yield Lead(goal, partial(_cauchy_schwarz, context, mul(u, u), mul(v, v), both))


def geometric_means(context: Context, bodies: Sequence[Term]) -> Iterator[Lead]:
    """The same inequality for three bodies that may not be squares, such as the powers 1, 2 and 3."""
    for u, v in combinations(bodies, 2):
        between = (x for x in bodies if degree(x) - degree(u) == degree(v) - degree(x) != 0)
        for middle in between:
            goal = Cmp("<=", app("^", mean(middle), 2), mul(mean(u), mean(v)))
            yield Lead(goal, partial(_cauchy_schwarz, context, u, v, middle))


def _cauchy_schwarz(context: Context, uu: Term, vv: Term, uv: Term) -> Fact | None:
    """A quadratic form with these coefficients is never negative, and so neither is its mean."""
    a, b, c = map(mean, (uu, vv, uv))
    known = [
        plainly(context, x)
        for x in (compare(uu, ">=", 0), compare(vv, ">=", 0), Cmp("<=", mul(uv, uv), mul(uu, vv)))
    ]

    def form(x: Term, y: Term) -> Fact | None:
        pointwise = shipped(context, "quadratic-form", known, a=uu, b=vv, c=uv, x=x, y=y)
        return averaged(context, [(mul(x, x), uu), (mul(y, y), vv), (mul(-2, x, y), uv)], ">=", pointwise)

    forms = [
        form(b, c),
        form(c, a),
        form(ONE, ONE),
        form(ONE, app("neg", ONE)),
        form(ONE, ZERO),
        form(ZERO, ONE),
    ]
    return shipped(context, "discriminant", forms, a=a, b=b, c=c)


def _of_a_maximum(context: Context, fold: App) -> Lead:
    """The squared mean of a maximum is at most the mean of the sum of squares."""
    m, total = mean(fold), App("sum", (app("^", fold.args[0], 2), *fold.args[1:]))

    def derive() -> Fact | None:
        pointwise = shipped(context, "square-of-maximum", [], c=m, **sequence(fold))
        return averaged(context, [(1, total), (mul(-2, m), fold), (mul(m, m), ONE)], ">=", pointwise)

    return Lead(Cmp("<=", mul(m, m), mean(total)), derive)


def between_means(context: Context, bodies: Sequence[Term]) -> Iterator[Lead]:
    yield from squares(context, bodies)
    yield from geometric_means(context, bodies)
    for fold in (cast(App, x) for x in bodies if is_op(x, "maximum")):
        if any(degree(x) == 2 for x in taken_as_finite(context, term_at(fold, fold.args[2]))):
            yield _of_a_maximum(context, fold)
    for f in bodies:
        for g in dict.fromkeys([*bodies, *coordinates(f)]):
            if (
                g != f
                and not isinstance(f, Indicator)
                and (phi := function_of(f, g))
                and integrable(context, g)
            ):
                yield from chords(context, f, g, phi)
                yield from tangents(context, f, g, phi)
