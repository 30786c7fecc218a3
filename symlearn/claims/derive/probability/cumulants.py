"""Bounds E[exp(Y)] <= exp(exponent), by the families that textbooks use, for sums of independent terms."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import cast

from symlearn.claims.derive.context import Context, Index
from symlearn.claims.derive.facts import Fact, together
from symlearn.claims.derive.probability import moments
from symlearn.claims.derive.probability.finiteness import averaged, factorised, termwise
from symlearn.claims.derive.probability.forms import (
    are_independent,
    as_one_sum,
    blocks,
    body_of,
    is_op,
    linear,
    names_of,
    weighted,
)
from symlearn.claims.derive.probability.library import law, shipped
from symlearn.claims.derive.probability.moments import Cumulant, at_most, mgf
from symlearn.claims.derive.probability.products import regrouped, sequence
from symlearn.claims.derive.probability.steps import Combination, briefly, plainly, step
from symlearn.claims.derive.probability.values import estimates, uniform
from symlearn.kernel.language.terms import (
    ONE,
    ZERO,
    And,
    App,
    Cmp,
    Formula,
    Quantified,
    Term,
    add,
    app,
    mul,
    sub,
    variables,
)
from symlearn.kernel.logic.normal import normal_term
from symlearn.kernel.logic.sums import term_at
from symlearn.kernel.logic.theorems import Value

Families = dict[str, Cumulant]


def cumulants(context: Context, y: Term) -> Families:
    """By the name of the family, the likeliest first."""
    constant, parts = own = linear(y)
    if not parts:
        return {}
    if constant != ZERO:
        return {
            name: _shifted(context, own.random, constant, x)
            for name, x in cumulants(context, own.random).items()
        }
    first, *rest = blocks(context.scope, [mul(*part) for part in parts], add)
    if rest:
        pairs = _paired(cumulants(context, first), cumulants(context, add(*rest)))
        return {name: _of_two(context, first, add(*rest), a, b) for name, a, b in pairs}
    if (fold := as_one_sum(y)) and are_independent(context.scope, names_of(y)):
        index = context.index(*fold.args[2:])
        return {name: _of_sum(index, fold, x) for name, x in _at(index, term_at(fold, index.variable))}
    weight, x = weighted(y)
    found = moments.families(context, weight, x)
    if is_op(x, "abs", "maximum") and plainly(context, Cmp(">=", weight, ZERO)):
        largest = _of_size if is_op(x, "abs") else _of_maximum
        found = dict(largest(context, weight, cast(App, x))) | found
    return found


def _paired(ours: Families, theirs: Families) -> Iterator[tuple[str, Cumulant, Cumulant]]:
    for name in ours | theirs if ours and theirs else ():
        yield name, ours.get(name, next(iter(ours.values()))), theirs.get(name, next(iter(theirs.values())))


def _at(index: Index, y: Term) -> Iterator[tuple[str, Cumulant]]:
    """For one term of a range, with what is known of its moments put in, so that the total is simple."""
    for name, own in cumulants(index.inner, y).items():
        for place, exponent in enumerate(estimates(index.inner, own.exponent)):
            yield f"{name} {place}", _weakened(index.inner, own, exponent)


def _weakened(context: Context, own: Cumulant, exponent: Term) -> Cumulant:
    def derive(facts: Sequence[Fact]) -> Fact | None:
        larger = briefly(context.knowing(*facts), Cmp("<=", own.exponent, exponent), *facts)
        if (found := larger and own.derive(facts)) is None:
            return None
        given, y = ["y <= exp(a)", "a <= b"], cast(Cmp, found.formula).left
        return law(context, given, "y <= exp(b)", [found, larger], y=y, a=own.exponent, b=exponent)

    return own if exponent == normal_term(own.exponent) else Cumulant(exponent, own.conditions, derive)


def _split(context: Context, x: Term, y: Term) -> Fact | None:
    return law(context, [], "exp(x + y) == exp(x)*exp(y)", [], x=x, y=y)


def _not_negative(context: Context, y: Term) -> Fact | None:
    return averaged(context, [(1, app("exp", y))], ">=", law(context, [], "exp(x) >= 0", [], x=y))


def _shifted(context: Context, y: Term, constant: Term, own: Cumulant) -> Cumulant:
    def derive(facts: Sequence[Fact]) -> Fact | None:
        inner, both = context.knowing(*facts), add(constant, y)
        if (bound := own.derive(facts)) is None:
            return None
        parts: Combination = [(1, app("exp", both)), (app("neg", app("exp", constant)), app("exp", y))]
        equation = averaged(inner, parts, "==", _split(inner, constant, y))
        values = {"z": mgf(both), "y": mgf(y), "c": constant, "h": own.exponent}
        return law(inner, ["z == exp(c)*y", "y <= exp(h)"], "z <= exp(c + h)", [equation, bound], **values)

    return Cumulant(add(constant, own.exponent), own.conditions, derive)


def _of_two(context: Context, x: Term, y: Term, ours: Cumulant, theirs: Cumulant) -> Cumulant:
    def derive(facts: Sequence[Fact]) -> Fact | None:
        inner, both = context.knowing(*facts), mul(app("exp", x), app("exp", y))
        if (product := factorised(inner, app("exp", x), app("exp", y))) is None:
            return None
        equation = averaged(inner, [(1, app("exp", add(x, y))), (-1, both)], "==", _split(inner, x, y))
        needs = [equation, product, _not_negative(inner, x), ours.derive(facts), theirs.derive(facts)]
        given = ["z == p", "p == a*b", "a >= 0", "a <= exp(g)", "b <= exp(h)"]
        values = {"z": mgf(add(x, y)), "p": app("E", both), "a": mgf(x), "b": mgf(y)}
        return law(inner, given, "z <= exp(g + h)", needs, **values, g=ours.exponent, h=theirs.exponent)

    return Cumulant(add(ours.exponent, theirs.exponent), ours.conditions + theirs.conditions, derive)


def _throughout(
    index: Index, own: Cumulant
) -> tuple[tuple[Formula, ...], Callable[[Sequence[Fact]], list[Fact]]]:
    """The conditions for the whole range, and how to get those for the index from them."""
    t, limits = index.variable, (index.first, index.last)
    wide = {x: Quantified(True, x, t, limits) for x in own.conditions if t.name in variables(x)}

    def narrowed(facts: Sequence[Fact]) -> list[Fact]:
        return [
            *facts,
            *filter(None, (step(index.inner, "instance", facts, of=x, at=t) for x in wide.values())),
        ]

    return tuple(wide.get(x, x) for x in own.conditions), narrowed


def _of_sum(index: Index, fold: App, own: Cumulant) -> Cumulant:
    conditions, narrowed = _throughout(index, own)
    y, total = term_at(fold, index.variable), index.sum(own.exponent)

    def derive(facts: Sequence[Fact]) -> Fact | None:
        outer, here = index.outer.knowing(*facts), narrowed(facts)
        body = And((Cmp(">=", mgf(y), ZERO), at_most(y, own.exponent)))
        bound = own.derive(here)
        every = bound and index.every(
            body, together(body, _not_negative(index.inner.knowing(*here), y), bound)
        )
        if every is None or (product := regrouped(outer, normal_term(app("exp", fold)))) is None:
            return None
        means = app("prod", mgf(y), index.variable, index.first, index.last)
        exponents = Value(own.exponent, (index.variable.name,))
        below = shipped(outer, "product-of-exponentials", [every], **sequence(means), b=exponents)
        commutes = termwise(outer, cast(App, normal_term(product.term)))
        equation = averaged(outer, [(1, app("exp", fold)), (-1, product.term)], "==", product.equation)
        values = {"z": mgf(fold), "p": app("E", product.term), "q": means, "h": total}
        return law(
            outer, ["z == p", "p == q", "q <= exp(h)"], "z <= exp(h)", [equation, commutes, below], **values
        )

    return Cumulant(total, conditions, derive)


def _of_size(context: Context, u: Term, size: App) -> Iterator[tuple[str, Cumulant]]:
    """exp(u*abs(x)) is at most exp(u*x) + exp(-u*x)."""
    x = body_of(size)
    sides = mul(u, x), mul(-1, u, x)

    def derive(ours: Cumulant, theirs: Cumulant, exponent: Term, facts: Sequence[Fact]) -> Fact | None:
        inner = context.knowing(*facts)
        pointwise = law(inner, [], "exp(u*abs(x)) <= exp(u*x) + exp(-u*x)", [], u=u, x=x)
        parts = [(-1, app("exp", mul(u, size))), *((1, app("exp", y)) for y in sides)]
        needs = [averaged(inner, parts, ">=", pointwise), ours.derive(facts), theirs.derive(facts)]
        values = {"z": mgf(mul(u, size)), "a": mgf(sides[0]), "b": mgf(sides[1]), "g": ours.exponent}
        if is_op(exponent, "ln"):
            given, show = ["z <= a + b", "a <= exp(g)", "b <= exp(h)"], "z <= exp(ln(exp(g) + exp(h)))"
            return law(inner, given, show, needs, **values, h=theirs.exponent)
        return law(
            inner, ["z <= a + b", "a <= exp(g)", "b <= exp(g)"], "z <= exp(ln(2) + g)", needs, **values
        )

    for name, a, b in _paired(*(cumulants(context, y) for y in sides)):
        a, b = (_weakened(context, own, estimates(context, own.exponent)[0]) for own in (a, b))
        alike = normal_term(a.exponent) == normal_term(b.exponent)
        exponent = (
            add(app("ln", 2), a.exponent)
            if alike
            else app("ln", add(app("exp", a.exponent), app("exp", b.exponent)))
        )
        yield name, Cumulant(exponent, a.conditions + b.conditions, partial(derive, a, b, exponent))


def _of_maximum(context: Context, u: Term, fold: App) -> Iterator[tuple[str, Cumulant]]:
    """The exponential of a maximum is at most the sum of the exponentials, which need not be independent."""
    index = context.index(*fold.args[2:])
    y, count = mul(u, term_at(fold, index.variable)), add(sub(index.last, index.first), 1)

    def derive(own: Cumulant, facts: Sequence[Fact]) -> Fact | None:
        outer, total = context.knowing(*facts), index.sum(app("exp", y))
        margin = sub(app("exp", own.exponent), mgf(y))
        bounds = index.summed(margin, ">=", own.derive(_throughout(index, own)[1](facts)))
        pointwise = shipped(outer, "exp-of-maximum", [], s=u, **sequence(fold))
        below = averaged(outer, [(1, total), (-1, app("exp", mul(u, fold)))], ">=", pointwise)
        needs = [bounds, below, termwise(outer, cast(App, normal_term(total)))]
        needs += [
            outer.by("count", first=index.first, last=index.last),
            plainly(outer, Cmp(">=", count, ONE)),
        ]
        given = ["q <= exp(h)*k", "z <= p", "p == q", "k == c", "c >= 1"]
        values = {"z": mgf(mul(u, fold)), "p": app("E", total), "q": index.sum(mgf(y)), "k": index.sum(ONE)}
        return law(outer, given, "z <= exp(ln(c) + h)", needs, **values, c=count, h=own.exponent)

    for name, each in _at(index, y):
        own = _weakened(index.inner, each, uniform(index, each.exponent))
        if index.variable.name not in variables(normal_term(own.exponent)):
            own = own._replace(exponent=normal_term(own.exponent))
            yield (
                name,
                Cumulant(
                    add(app("ln", count), own.exponent), _throughout(index, own)[0], partial(derive, own)
                ),
            )
