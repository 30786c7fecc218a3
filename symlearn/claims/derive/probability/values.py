"""Equations that give an expectation in simpler ones or in closed form, and its plain bounds."""

from collections.abc import Iterator, Sequence
from typing import cast

from symlearn.claims.derive.context import SIDE_WORK, Context, Index
from symlearn.claims.derive.facts import Fact, Lead, together
from symlearn.claims.derive.folds import closed_form
from symlearn.claims.derive.instances import instances
from symlearn.claims.derive.probability import named
from symlearn.claims.derive.probability.chances import chances
from symlearn.claims.derive.probability.covariance import covariance
from symlearn.claims.derive.probability.finiteness import (
    averaged,
    combined,
    compared,
    factorised,
    termwise,
)
from symlearn.claims.derive.probability.forms import (
    body_of,
    bound_on,
    degree,
    factors,
    is_finite_fold,
    is_op,
    linear,
    only_member,
    outermost,
)
from symlearn.claims.derive.probability.library import law, shipped
from symlearn.claims.derive.probability.products import halves, regrouped, sequence
from symlearn.claims.derive.probability.stated import about
from symlearn.claims.derive.probability.steps import (
    Combination,
    briefly,
    plainly,
    remembered,
    restated,
    switch,
)
from symlearn.claims.derive.probability.supports import Bound, points, support
from symlearn.claims.derive.shapes import all_unknowns, mentions, unknowns
from symlearn.kernel.language.sorts import is_random
from symlearn.kernel.language.terms import (
    ONE,
    ZERO,
    And,
    App,
    Cmp,
    Formula,
    Indicator,
    Not,
    Quantified,
    Term,
    add,
    app,
    compare,
    conjunction,
    indicator,
    mul,
    sub,
)
from symlearn.kernel.logic.normal import normal, normal_term
from symlearn.kernel.logic.probability import mean, with_value
from symlearn.kernel.logic.sums import term_at
from symlearn.kernel.logic.theorems import Value

_MOST_EQUATIONS = 40


def equations(context: Context, unknown: App) -> list[Fact]:
    """For a mean, or a sum or product of means; and in turn for those that the equations bring in."""
    found: dict[Formula, Fact] = {}
    pending, seen = [unknown], {unknown}
    while pending and len(found) < _MOST_EQUATIONS:
        for fact in _own(context, pending.pop(0)):
            found.setdefault(normal(fact.formula), fact)
            pending += (x for x in unknowns(fact.formula) if x not in seen)
            seen.update(pending)
    return list(found.values())


def _own(context: Context, x: App) -> list[Fact]:
    if closed_form(context, x):
        return [
            *filter(
                None,
                [remembered(context, ("count", x), lambda site: cast(Lead, closed_form(site, x)).fact, x)],
            )
        ]

    def derive(site: Context) -> list[Fact]:
        facts = _of_mean(site, x.args[0]) if x.op == "E" else _of_fold(site, x)
        parts = (part for fact in facts if fact for part in fact.parts())
        return [part for part in parts if not mentions(part.formula, "finite")]

    return (remembered(context, ("equations", x), derive, x) or []) if _has_means(x) else []


def _has_means(x: App) -> bool:
    fold = is_finite_fold(x, "sum") or is_finite_fold(x, "prod")
    return x.op == "E" or (fold and mentions(x, "E") and not is_random(x))


def _of_mean(context: Context, body: Term) -> Iterator[Fact | None]:
    constant, parts = linear(body)
    if (constant, parts) != (ZERO, [(ONE, body)]):
        yield _highest_on_the_left(body, combined(context, [(constant, ONE), *parts]))
    elif (few := _on_points(context, body)) or (cited := list(_by_its_law(context, body))):
        yield from [few] if few else cited
    elif is_finite_fold(body, "sum") or is_finite_fold(body, "prod"):
        yield termwise(context, cast(App, body))
    elif two := halves(context, body):
        yield factorised(context, *two)
    elif own := regrouped(context, body):
        yield averaged(context, [(1, body), (-1, own.term)], "==", own.equation)
    elif degree(body) == 2 and all(is_finite_fold(x, "sum") for x, _ in factors(body)):
        yield covariance(context, *(cast(App, x) for x, k in factors(body) for _ in range(k)))


def _highest_on_the_left(body: Term, fact: Fact | None) -> Fact | None:
    """The left side is what a scalar proof is rid of. A variance is a better variable than a mean square."""
    if fact is None or degree(body) < 2:
        return fact
    equation = list(fact.parts())[-1].formula
    top = mean(max((x for _, x in linear(body).parts), key=degree))
    solved = bound_on(equation, top)
    return fact if solved is None else restated(Cmp("==", top, solved[1]), fact)


def _on_points(context: Context, body: Term) -> Fact | None:
    """A variable with a few values."""
    if not (member := only_member(body)) or not (few := points(context, member)):
        return None
    flags = [indicator(compare(member, "==", value)) for value in few.values]
    masses = together(conjunction(x.formula for x in few.masses), *few.masses)
    if body in map(normal_term, flags):
        return masses
    parts: Combination = [
        (1, body),
        *((app("neg", with_value(body, x)), flag) for x, flag in zip(few.values, flags, strict=True)),
    ]
    pointwise = briefly(context, Cmp("==", add(*(mul(w, x) for w, x in parts)), ZERO), few.cases)
    value = add(*(mul(app("neg", w), mean(x)) for w, x in parts[1:]))
    return restated(Cmp("==", mean(body), value), averaged(context, parts, "==", pointwise))


def _by_its_law(context: Context, body: Term) -> Iterator[Fact]:
    if isinstance(body, Indicator):
        if found := named.lone_member(context, body):
            yield from filter(None, chances(context, body.condition, found[0]))
        return
    for citation in named.citations(context, body):
        if fact := named.cite(context, citation):
            stated = [part for part in fact.parts() if not mentions(part.formula, "finite")]
            if citation.fact == "moments":
                yield from stated[: degree(body)]
                continue
            own = body_of(cast(Cmp, stated[0].formula).left)
            if normal_term(own) == body:
                yield stated[0]
            elif link := compared(context.knowing(fact), [(1, body), (-1, own)], "==", SIDE_WORK):
                yield from (stated[0], link)


def _random_inside(x: App) -> Term:
    """A term with the random variables of a mean, or of a sum or product of means."""
    if x.op == "E":
        return x.args[0]
    return App(x.op, (add(*(_random_inside(y) for y in unknowns(x.args[0]) if _has_means(y))), *x.args[1:]))


def related(context: Context, x: App) -> list[Fact]:
    """Its equations, and the hypotheses that are linked to it by their own."""
    found = equations(context, x)
    means = all_unknowns([Cmp("==", x, ZERO), *(fact.formula for fact in found)])
    bodies = dict.fromkeys(_random_inside(y) for y in means if _has_means(y))
    for fact in dict.fromkeys(fact for body in bodies for fact in about(context, body)):
        linking = [link for y in unknowns(fact.formula) for link in equations(context, y)]
        if not means.keys().isdisjoint(all_unknowns(link.formula for link in (fact, *linking))):
            found = [fact, *found, *linking]
    return list(dict.fromkeys(found))


def _related(context: Context, term: Term) -> list[Fact]:
    own = unknowns(term)
    stated = (
        fact for fact in context.facts() if isinstance(fact.formula, Cmp) and not is_random(fact.formula)
    )
    sums = (fact for fact in stated if any(x.op == "sum" and x in own for x in unknowns(fact.formula)))
    found = dict.fromkeys([*sums, *(fact for x in own for fact in related(context, x))])
    return [fact for fact in found if isinstance(fact.formula, Cmp)]


def known(context: Context, term: Term) -> list[Fact]:
    """The equations for the unknown terms of a term, from its form and from the hypotheses."""
    return [fact for fact in _related(context, term) if cast(Cmp, fact.formula).op == "=="]


def evaluated(term: Term, facts: Sequence[Fact]) -> Term:
    """The term with as few means as these facts, all read as equations, leave. Nothing is proved."""
    term = normal_term(term)
    left = [
        (normal_term(own.left), normal_term(sub(own.left, own.right)))
        for f in facts
        if isinstance(own := f.formula, Cmp)
    ]
    while left:
        first, e = left.pop(0)
        for x in sorted(unknowns(e), key=lambda x: (x != first, -x.size)):
            if (solved := bound_on(Cmp("==", e, ZERO), x)) and not is_random(x):
                term = normal_term(outermost(term, {x: solved[1]}))
                left = [(side, normal_term(outermost(y, {x: solved[1]}))) for side, y in left]
                break
    return term


def value_of(context: Context, term: Term) -> Term:
    """A term with no mean that seems equal, or else the term itself."""
    found = evaluated(term, known(context, term))
    return normal_term(term) if mentions(found, "E") else found


def estimates(context: Context, term: Term) -> list[Term]:
    """The term with the stated bounds on its means put in for them, and with only their known values."""
    exact, rough = known(context, term), list[tuple[str, Fact]]()
    for fact in _related(context, term):
        own = unknowns(fact.formula)
        bound = bound_on(fact.formula, own[0]) if len(own) == 1 and mentions(own[0], "E") else None
        if bound and bound[0] != "==" and bound[1] != ZERO:
            rough.append((bound[0], fact))
    upper_first = [fact for _, fact in sorted(rough, key=lambda pair: pair[0])]
    return list(dict.fromkeys([evaluated(term, [*exact, *upper_first]), evaluated(term, exact)]))


def uniform(index: Index, term: Term) -> Term:
    """The term with the stated upper bounds for those of its unknowns that move with the index."""
    moving = [x for x in unknowns(term) if index.variable.name in x.free]
    stated = (x for fact in index.inner.facts() if moving for x in instances(index.inner, fact, moving))
    limits = ((x, bound_on(fact.formula, x)) for fact in stated for x in moving)
    upper = {cast(Term, x): own[1] for x, own in limits if own and own[0] in ("<", "<=", "==")}
    return normal_term(outermost(normal_term(term), upper))


def _of_fold(context: Context, fold: App) -> Iterator[Fact | None]:
    """A sum or product of means whose values are known."""
    index = context.index(*fold.args[2:])
    body = normal_term(term_at(fold, index.variable))
    if (value := value_of(index.inner, body)) != body:
        each = briefly(index.inner, Cmp("==", body, value))
        if fold.op == "sum":
            yield restated(Cmp("==", fold, index.sum(value)), index.summed(sub(body, value), "==", each))
        else:
            every = index.every(Cmp("==", body, value), each)
            yield shipped(
                context, "equal-products", [every], **sequence(fold), b=Value(value, (index.variable.name,))
            )


def product_below(index: Index, factor: Term, bound: Term, each: Fact | None) -> Fact | None:
    """From a bound on each factor, one on the product."""
    body = And((Cmp(">=", factor, ZERO), Cmp("<=", factor, bound)))
    every = each and index.every(body, together(body, plainly(index.inner, body.parts[0]), each))
    fold = app("prod", factor, index.variable, index.first, index.last)
    return shipped(
        index.outer, "smaller-product", [every], **sequence(fold), b=Value(bound, (index.variable.name,))
    )


def bounds(context: Context, x: App) -> list[Fact]:
    """The plain bounds on a mean, or on a sum or product of means."""

    def derive(site: Context) -> list[Fact]:
        return list(filter(None, _of_body(site, x.args[0]) if x.op == "E" else _of_terms(site, x)))

    return (remembered(context, ("bounds", x), derive, x) or []) if _has_means(x) else []


def _of_body(context: Context, body: Term) -> Iterator[Fact | None]:
    """A mean lies between the bounds of its body."""
    if isinstance(body, Indicator):
        for value, event in ((1, body.condition), (0, Not(body.condition))):
            somewhere = isinstance(made := normal(event), Quantified) and not made.every
            if not somewhere and (sure := plainly(context, event)):
                fixed = context.logic(compare(body, "==", value), sure, switch(context, body.condition))
                yield averaged(context, [(1, body), (-value, ONE)], "==", fixed)
                return
    low, high = support(context, body)
    if low:
        if is_op(body, "exp") and low.value == ZERO:
            strict = law(context, [], "exp(x) > 0", [], x=body_of(body))
        else:
            strict = None if isinstance(body, Indicator) else plainly(context, Cmp(">", body, low.value))
        yield averaged(
            context, [(1, body), (app("neg", low.value), ONE)], ">" if strict else ">=", strict or low.fact
        )
    if high:
        yield averaged(context, [(-1, body), (high.value, ONE)], ">=", high.fact)
    if is_op(body, "abs") and is_op(body_of(body), "random"):
        for way in (1, -1):
            pointwise = law(context, [], "abs(x) >= x" if way == 1 else "abs(x) >= -x", [], x=body_of(body))
            yield averaged(context, [(1, body), (-way, body_of(body))], ">=", pointwise)
    if (x := _squared(body)) is not None:
        yield from _of_square(context, x)


def _squared(body: Term) -> Term | None:
    """The atom in which the body is quadratic."""
    own = {x for _, part in linear(body).parts for x, _ in factors(part)}
    return own.pop() if len(own) == 1 and degree(body) == 2 else None


def _of_square(context: Context, x: Term) -> Iterator[Fact | None]:
    """A variance is not negative, and is at most what the inequality of Bhatia and Davis allows."""
    m, square = mean(x), mul(x, x)
    yield averaged(
        context,
        [(1, square), (mul(-2, m), x), (mul(m, m), ONE)],
        ">=",
        law(context, [], "x^2 >= 0", [], x=sub(x, m)),
    )
    low, high = support(context, x)
    if low and high:
        a, b = low.value, high.value
        pointwise = law(
            context, ["a <= x <= b"], "(x - a)*(b - x) >= 0", [low.fact, high.fact], x=x, a=a, b=b
        )
        yield averaged(context, [(-1, square), (add(a, b), x), (mul(-1, a, b), ONE)], ">=", pointwise)


def _of_terms(context: Context, fold: App) -> Iterator[Fact | None]:
    """Bounds on each term: by a hypothesis, or by Popoviciu's inequality for a variance."""
    if _own(context, fold):
        return
    index = context.index(*fold.args[2:])
    inner, body = index.inner, normal_term(term_at(fold, index.variable))
    guesses = estimates(inner, body)[:1]
    for y in unknowns(body):
        if y.op == "E" and (x := _squared(y.args[0])) and all(ends := support(inner, x)):
            low, high = (cast(Bound, end).value for end in ends)
            guesses.append(outermost(body, {y: app("/", app("^", sub(high, low), 2), 4)}))
    for bound in [x for x in guesses if not mentions(x, "E")][:1]:
        above = briefly(inner, Cmp("<=", body, bound))
        yield context.by("count", first=index.first, last=index.last) if fold.op == "sum" else None
        if fold.op == "prod":
            yield product_below(index, body, bound, above)
        elif above:
            yield index.summed(sub(bound, body), ">=", above)
        else:
            yield index.summed(sub(body, bound), ">=", briefly(inner, Cmp(">=", body, bound)))
