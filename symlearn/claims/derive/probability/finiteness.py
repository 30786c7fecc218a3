"""Show that a mean is finite, and take expectations in an inequality."""

from collections.abc import Callable, Iterator
from typing import cast

from symlearn.claims.derive.context import SIDE_WORK, Context, Effort
from symlearn.claims.derive.facts import Fact
from symlearn.claims.derive.probability import named
from symlearn.claims.derive.probability.forms import (
    are_independent,
    body_of,
    degree,
    factors,
    is_finite_fold,
    is_op,
    linear,
    members,
    names_of,
    pathwise,
    random_parts,
    weighted,
)
from symlearn.claims.derive.probability.library import law, shipped
from symlearn.claims.derive.probability.products import halves, regrouped, sequence
from symlearn.claims.derive.probability.stated import about
from symlearn.claims.derive.probability.steps import (
    Combination,
    briefly,
    expect,
    remembered,
    restated,
    sign,
    step,
)
from symlearn.claims.derive.probability.supports import magnitude, support
from symlearn.kernel.language.sorts import is_random
from symlearn.kernel.language.terms import (
    ONE,
    ZERO,
    App,
    Cmp,
    Indicator,
    Term,
    add,
    app,
    mul,
    sub,
    term,
)
from symlearn.kernel.logic.normal import expand, normal_term
from symlearn.kernel.logic.probability import integrable as is_integrable
from symlearn.kernel.logic.sums import term_at

_GENEROUS = 64  # a weight in a domination, where only finiteness matters


def integrable(context: Context, body: Term) -> Fact | None:
    body = normal_term(body)
    goal = is_integrable(body)

    def derive(site: Context) -> Fact | None:
        ways = (_bounded, *_WAYS) if is_op(body, "random") else _WAYS  # a stated mean has guards to show
        return restated(goal, next(filter(None, (way(site, body) for way in ways)), None))

    return context.find(goal) or remembered(context, ("finite", body), derive, body)


def averaged(context: Context, parts: Combination, relation: str, pointwise: Fact | None) -> Fact | None:
    """Take expectations in `combination relation 0`."""
    return pointwise and expect(
        context, parts, relation, pointwise, *(integrable(context, x) for _, x in parts)
    )


def compared(
    context: Context, parts: Combination, relation: str = ">=", work: int | None = None
) -> Fact | None:
    """The same, where a scalar proof shows the comparison at each outcome."""
    goal = Cmp(relation, add(*(mul(weight, x) for weight, x in parts)), ZERO)
    return averaged(context, parts, relation, briefly(context, goal, work=work))


def combined(context: Context, parts: Combination) -> Fact | None:
    """That the mean of a combination is finite, and is the combination of the means."""
    facts = []
    for _, x in parts:
        if (fact := integrable(context, x)) is None:
            return None
        facts.append(fact)
    return step(context, "linear", facts, weights=[term(w) for w, _ in parts], of=[x for _, x in parts])


def termwise(context: Context, fold: App) -> Fact | None:
    """That the mean of a sum, or of a product of independent factors, is finite and commutes with it."""

    def derive(site: Context) -> Fact | None:
        index = site.index(*fold.args[2:])
        each = term_at(fold, index.variable)
        every = index.every(is_integrable(each), integrable(index.inner, each))
        return step(site, "mean-of-sum" if fold.op == "sum" else "mean-of-product", [every], of=fold)

    usable = fold.op == "sum" or are_independent(context.scope, names_of(fold))
    return remembered(context, ("termwise", fold), derive, fold) if usable else None


def factorised(context: Context, first: Term, second: Term) -> Fact | None:
    """The same for two independent factors."""
    facts = [one := integrable(context, first), one and integrable(context, second)]
    return step(context, "independent", facts, first=first, second=second)


def taken_as_finite(context: Context, body: Term) -> dict[Term, Fact]:
    """The bodies, as they were written, of the means of these variables that are stated to be finite."""
    found = {}
    cited = (named.cite(context, named.Citation(member, "moments")) for member in members(body))
    for fact in (*about(context, body, finiteness=True), *(x for own in cited if own for x in own.parts())):
        if isinstance(fact.formula, Cmp) and is_op(fact.formula.left, "finite"):
            found[body_of(body_of(fact.formula.left))] = fact
    return dict(sorted(found.items(), key=lambda item: len(linear(item[0]).parts)))


def _is_product(body: Term) -> bool:
    return linear(body) == (ZERO, [(ONE, body)])


def _stated(context: Context, body: Term) -> Fact | None:
    return next((fact for x, fact in taken_as_finite(context, body).items() if normal_term(x) == body), None)


def _by_parts(context: Context, body: Term) -> Fact | None:
    constant, parts = linear(body)
    return None if _is_product(body) else combined(context, [(constant, ONE), *parts])


def _transferred(context: Context, body: Term, equal: Term, equation: Fact | None) -> Fact | None:
    """From an equal term."""
    return equation and context.rewritten(
        is_integrable(body), body, equal, equation, integrable(context, equal)
    )


def _by_its_law(context: Context, body: Term) -> Fact | None:
    for citation in named.citations(context, body) if _is_product(body) else ():
        if (fact := named.cite(context, citation)) and citation.fact != "moments":
            inner = context.knowing(fact)
            own = body_of(cast(Cmp, next(fact.parts()).formula).left)
            equation = inner.find(Cmp("==", body, own)) or briefly(
                context, Cmp("==", body, own), work=SIDE_WORK
            )
            return inner.find(is_integrable(body)) or inner.rewritten(
                is_integrable(body), body, own, equation, fact
            )
    return None


def _by_its_form(context: Context, body: Term) -> Fact | None:
    if not _is_product(body):
        return None
    if is_finite_fold(body, "sum") or is_finite_fold(body, "prod"):
        return termwise(context, cast(App, body))
    if two := halves(context, body):
        return factorised(context, *two)
    return (own := regrouped(context, body)) and _transferred(context, body, *own)


def _dominated(context: Context, body: Term, parts: Combination, bound: Fact | None) -> Fact | None:
    weights, terms = [term(weight) for weight, _ in parts], [x for _, x in parts]
    facts = [bound, *(integrable(context, x) for x in terms if bound)]
    return step(context, "dominated", facts, of=body, weights=weights, by=terms)


def _below(context: Context, body: Term, parts: Combination) -> Fact | None:
    goal = Cmp("<=", app("abs", body), add(*(mul(weight, app("abs", x)) for weight, x in parts)))
    return _dominated(context, body, parts, briefly(context, goal, work=2 * SIDE_WORK))


def _by_its_radicand(context: Context, body: Term) -> Fact | None:
    return _below(context, body, [(1, ONE), (1, body_of(body))]) if is_op(body, "sqrt") else None


def _bounded(context: Context, body: Term) -> Fact | None:
    if (size := magnitude(context, body)) is None:
        return None
    bound = law(context, ["abs(x) <= a"], "abs(x) <= a*abs(1)", [size.fact], x=body, a=size.value)
    return _dominated(context, body, [(size.value, ONE)], bound)


def _bounded_above(context: Context, body: Term) -> Fact | None:
    """An exponential needs a bound on only one side."""
    if not is_op(body, "exp") or not (own := linear(body_of(body))).parts:
        return None
    weight, x = weighted(own.random)
    signed, (low, high) = sign(context, weight), support(context, x)
    if not signed or not (end := high if signed[0] == ">=" else low):
        return None
    given = ["w >= 0", "x <= b"] if signed[0] == ">=" else ["w <= 0", "x >= b"]
    values = {"c": own.constant, "w": weight, "x": x, "b": end.value}
    bound = law(context, given, "abs(exp(c + w*x)) <= exp(c + w*b)*abs(1)", [signed[1], end.fact], **values)
    return _dominated(context, body, [(app("exp", add(own.constant, mul(weight, end.value))), ONE)], bound)


def _from_a_stated_one(context: Context, body: Term) -> Fact | None:
    """The body is a term of a polynomial with a finite mean, or a constant multiple of an exponential."""
    for other, fact in taken_as_finite(context, body).items():
        constant, parts = linear(other)
        weight = next((w for w, x in parts if x == body), ZERO)
        if expand(weight).rational and degree(other) == degree(body):
            rest = [(app("/", app("neg", w), weight), x) for w, x in ((constant, ONE), *parts) if x != body]
            if found := combined(context.knowing(fact), [(app("/", 1, weight), other), *rest]):
                return found
        if (
            is_op(body, "exp")
            and is_op(other, "exp")
            and not is_random(shift := normal_term(sub(body_of(body), body_of(other))))
        ):
            equation = law(context, [], "exp(x + y) == exp(x)*exp(y)", [], x=shift, y=body_of(other))
            return context.rewritten(
                is_integrable(body),
                body,
                mul(app("exp", shift), other),
                equation,
                combined(context.knowing(fact), [(app("exp", shift), other)]),
            )
    return None


def _by_pieces(context: Context, body: Term) -> Fact | None:
    """At each outcome a size, maximum, minimum or indicator is one of two terms."""
    for piece in random_parts(body):
        if is_op(piece, "maximum", "minimum"):
            return _of_an_extreme(context, body, piece)
        if isinstance(piece, Indicator) or (piece.op in ("abs", "max", "min") and len(piece.args) <= 2):
            values = (
                (ZERO, ONE)
                if isinstance(piece, Indicator)
                else piece.args
                if piece.op != "abs"
                else (piece.args[0], app("neg", piece.args[0]))
            )
            cases = [normal_term(pathwise(body, piece, value)) for value in values]
            if all(integrable(context, x) for x in cases):
                return _below(context, body, [(1, x) for x in cases])
            return None
    return None


def _of_an_extreme(context: Context, body: Term, fold: App) -> Fact | None:
    if body == fold:
        bound = shipped(context, f"size-of-{fold.op}", [], **sequence(fold))
    elif (
        fold.op == "maximum" and is_op(body, "exp") and [x for _, x in linear(body_of(body)).parts] == [fold]
    ):
        bound = shipped(context, "exp-of-maximum", [], s=linear(body_of(body)).parts[0][0], **sequence(fold))
    else:
        return None
    if bound is None:
        return None
    total = cast(Cmp, bound.formula).right
    small = "abs(x)" if body == fold else "exp(x)"
    show = "abs(x) <= abs(y)" if body == fold else "abs(exp(x)) <= abs(y)"
    size = law(context, [f"{small} <= y"], show, [bound], x=body if body == fold else body_of(body), y=total)
    return _dominated(context, body, [(1, total)], size)


def _by_squares(context: Context, body: Term) -> Fact | None:
    """A product is below the factors' squares, and a sum's square below a multiple of the sum of squares."""
    own = factors(body) if _is_product(body) else []
    if sum(k for _, k in own) != 2 or (len(own) == 1 and not is_finite_fold(own[0][0], "sum")):
        return None
    if len(own) == 2:
        (x, _), (y, _) = own
        if not (integrable(context, mul(x, x)) and integrable(context, mul(y, y))):
            return None
        bound = law(context, [], "abs(x*y) <= abs(x^2) + abs(y^2)", [], x=x, y=y)
        return _dominated(context, body, [(1, mul(x, x)), (1, mul(y, y))], bound)
    fold = cast(App, own[0][0])
    count, squares = (
        add(sub(fold.args[3], fold.args[2]), 1),
        App("sum", (app("^", fold.args[0], 2), *fold.args[1:])),
    )
    return _dominated(
        context, body, [(count, squares)], shipped(context, "square-of-sum", [], **sequence(fold))
    )


def _by_domination(context: Context, body: Term) -> Fact | None:
    """By the means that are stated to be finite. A power's base may have to be dominated first."""
    stated = taken_as_finite(context, body)
    inner = context.knowing(*stated.values())
    parts = [
        (_GENEROUS, x)
        for x in (ONE, *stated)
        if x == ONE or degree(x) != 1 or not all(is_op(y, "random") for _, y in linear(x).parts)
    ]
    if len(parts) > 1 and (found := _below(inner, body, parts)):
        return found
    for other in stated:
        for base in _bases(other):
            constant, own = linear(base)
            if len(own) == 1 and own[0][1] == body and expand(own[0][0]).rational and constant != ZERO:
                found = _below(inner, base, [(1, ONE), (1, other)])
                weight = app("/", 1, own[0][0])
                return found and combined(
                    context.knowing(found), [(weight, base), (app("neg", mul(weight, constant)), ONE)]
                )
    return None


def by_its_density(context: Context, body: Term) -> Fact | None:
    """That the mean is finite, since its integral converges. It is too slow for `integrable`."""
    if not named.lone_member(context, body) or (found := context.by("density", of=body)) is None:
        return None
    same = cast(Cmp, next(found.parts()).formula)
    converges = context.prove(Cmp("==", same.right, ONE), Effort.DIRECT) if same.right != ONE else found
    return law(context, ["a == b", "b == 1"], "a == 1", [found, converges], a=same.left, b=same.right)


def _bases(power: Term) -> Iterator[Term]:
    while is_op(power, "^", "abs"):
        power = body_of(power)
        yield normal_term(power)


_WAYS: tuple[Callable[[Context, Term], Fact | None], ...] = (
    _stated,
    _by_parts,
    _by_its_law,
    _from_a_stated_one,
    _by_its_form,
    _by_squares,
    _bounded,
    _bounded_above,
    _by_pieces,
    _by_its_radicand,
    _by_domination,
)
