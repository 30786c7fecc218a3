"""What is worth knowing of the inner products, norms and function values in a goal."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, permutations
from typing import cast

from symlearn.claims.derive.context import SIDE_WORK, Context
from symlearn.claims.derive.facts import Fact, Lead
from symlearn.claims.derive.instances import positions
from symlearn.claims.derive.shapes import all_unknowns, free_parts, is_ground, margin
from symlearn.claims.derive.squares import of_vectors
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.sorts import ORIGIN, is_vector
from symlearn.kernel.language.terms import (
    ZERO,
    App,
    Cmp,
    Formula,
    Quantified,
    Term,
    Var,
    add,
    app,
    fresh,
    mul,
    sub,
    variables,
)
from symlearn.kernel.logic.normal import as_term, components, expand, normal, normal_term, term_of
from symlearn.kernel.logic.sums import term_at
from symlearn.kernel.scalar.algebra import Expr, coefficients, factor, total

_MOST_POINTS, _MOST_DIRECTIONS = 5, 10


def of_unknown(context: Context, term: App) -> Iterator[Fact | None]:
    if term.op == "norm" or (term.op == "dot" and term.args[0] == term.args[1]):
        yield context.by("length", of=term.args[0])
    if term.op == "dot" and term.args[0] == term.args[1]:
        yield _positive_square(context, term.args[0])
    if is_product_of_sums(term):
        yield _distributed(context, term)


def _positive_square(context: Context, u: Term) -> Fact | None:
    length = app("norm", u)
    for op in (">", "!="):
        if known := context.find(Cmp(op, length, ZERO)):
            return context.law([f"x {op} 0"], "x^2 > 0", [known], x=length)
    return None


def is_product_of_sums(term: App) -> bool:
    return term.op == "dot" and all(isinstance(u, App) and u.op == "sum" for u in term.args)


def term_by_term(total: Term, other: Term) -> App:
    """The inner product with a sum, as the sum of those with its terms."""
    i, fold = Var(fresh("i", variables(total) | variables(other))), cast(App, total)
    return app("sum", app("dot", term_at(fold, i), other), i, *fold.args[2:])


def _distributed(context: Context, product: App) -> Fact | None:
    """The normal form distributes a product with any vector but a second sum, so that is an instance."""
    total, other = product.args
    u = app("vector", Var(context.session.new_name("u")))
    every = Quantified(True, Cmp("==", app("dot", total, u), term_by_term(total, u)), u, ())
    return context.by("instance", of=every, at=other)


def directions(formulas: Iterable[Formula]) -> list[Term]:
    """The vectors whose inner products occur."""
    found = (u for x in all_unknowns(formulas) if x.op == "dot" for u in x.args)
    return list(dict.fromkeys(found))


def about(context: Context, facts: Sequence[Fact], start: Sequence[Formula]) -> Iterator[Fact]:
    """What the classes of the functions say at the points in play, and what follows from equal vectors."""
    formulas = [*start, *(fact.formula for fact in facts)]
    in_play = all_unknowns(formulas)
    if not any(x.op in ("dot", "call") for x in in_play):
        return
    points = [*in_play, *directions(formulas)]
    pairs = list(_function_facts(context, [*points, *_gradient_steps(context, start)]))
    known = [*facts, *(fact for fact in context.facts() if is_ground(fact.formula))]
    basis = directions([*formulas, *(fact.formula for fact in pairs)])
    yield from pairs
    yield from squared(context, known)
    for fact in dict.fromkeys(known):
        zero = context.once(("zero", fact), partial(_zero_vector, context, fact))
        if zero and any(u in basis for _, u in components(expand(zero[0]))):
            own = [u for _, u in components(expand(zero[0]))]
            for u in list(dict.fromkeys([*own, *basis]))[:_MOST_DIRECTIONS]:
                if found := context.once(("orthogonal", fact, u), partial(_orthogonal, context, *zero, u)):
                    yield found


def _gradient_steps(context: Context, start: Sequence[Formula]) -> Iterator[Term]:
    """A lower bound on a smooth function bounds its gradient, by the value one step downhill."""
    bounded = [
        f.formula
        for f in context.facts()
        if isinstance(f.formula, Quantified) and is_vector(f.formula.variable)
    ]
    for u in directions(start) if bounded else ():
        if isinstance(u, App) and u.op == "grad" and not positions(u):
            f, x = u.args
            declared = context.scope.sorts[text(f)].properties
            yield from (
                app("call", f, normal_term(sub(x, app("/", u, own.args[0]))))
                for own in declared
                if own.op == "smooth"
            )


def _function_facts(context: Context, terms: Sequence[Term]) -> Iterator[Fact]:
    points: dict[str, dict[Term, None]] = {}
    for term in terms:
        match term:
            case App("call" | "grad", (Var(name), point)):
                points.setdefault(name, {})[point] = None
    for name, own in points.items():
        listed = list(own)[:_MOST_POINTS]
        for x, y in permutations(listed, 2) if len(listed) > 1 else [(listed[0], listed[0])]:
            yield from context.once(("pair", name, x, y), partial(_pair, context, name, x, y)) or ()
        for x in listed:
            if found := context.once(("least", name, x), partial(_stationary, context, name, x)):
                yield found


def _stationary(context: Context, name: str, x: Term) -> Fact | None:
    quantified = (fact for fact in context.facts() if not is_ground(fact.formula))
    return (
        context.by("stationary", function=name, at=x)
        if any(name in variables(f.formula) for f in quantified)
        else None
    )


def _pair(context: Context, name: str, x: Term, y: Term) -> list[Fact]:
    ops = [own.op for own in context.scope.sorts[name].properties]
    found = [context.by("pair", function=name, property=k, x=x, y=y) for k in range(len(ops))]
    if "smooth" in ops:
        upper = ops.index("smooth")
        lowers = [k for k, op in enumerate(ops) if op in ("convex", "strongly_convex")] or [upper]
        found += [context.by("interpolation", function=name, lower=k, upper=upper, x=x, y=y) for k in lowers]
    return list(filter(None, found))


def _zero_vector(context: Context, fact: Fact) -> tuple[Term, Fact] | None:
    match fact.formula:
        case Cmp("==", left, right) if is_vector(left):
            return sub(left, right), fact
    match normal(fact.formula):
        case Cmp("==", App("norm", (u,))):
            found = context.law(["x == 0"], "x^2 == 0", [fact], x=app("norm", u))
            return None if found is None else (u, found)
        case Cmp("==", App("dot", (u, v))) if u == v:
            return u, fact
    return None


def _orthogonal(context: Context, zero: Term, fact: Fact, other: Term) -> Fact | None:
    return context.rewritten(Cmp("==", app("dot", zero, other), ZERO), zero, ORIGIN, fact)


def solved_for_norm(formula: Formula) -> tuple[App, Term, Term, str] | None:
    """Read a comparison as `left op right`, with a multiple of a norm for one of the sides."""
    if (compared := margin(formula)) is None or compared[1] == "!=":
        return None
    e, op = compared
    for a in e.atoms:
        if (
            isinstance(norm := term_of(a), App)
            and norm.op == "norm"
            and (parts := coefficients(e, a)).keys() == {0, 1}
        ):
            own, rest = e - parts[0], parts[0]
            if all(c < 0 for c in parts[1].terms.values()):
                return norm, as_term(rest), as_term(-own), op
    for a in e.atoms:
        if (
            isinstance(norm := term_of(a), App)
            and norm.op == "norm"
            and (parts := coefficients(e, a)).keys() == {0, 1}
        ):
            return norm, as_term(e - parts[0]), as_term(-parts[0]), op
    return None


def squared(context: Context, facts: Iterable[Fact]) -> Iterator[Fact]:
    """Each bound on a norm, as one on its square."""
    for fact in facts:
        yield from filter(None, context.once(("squared", fact), partial(_squared, context, fact)) or ())


def _squared(context: Context, fact: Fact) -> list[Fact | None]:
    if (solved := solved_for_norm(fact.formula)) is None:
        return []
    norm, larger, smaller, op = solved
    if op == "==":
        return [context.law(["x == y"], "x^2 == y^2", [fact], x=larger, y=smaller)]
    length = context.by("length", of=norm.args[0])
    near = [*context.plain_facts(variables(fact.formula)), *(length.parts() if length else ())]
    signs = [context.leaf(near[:-1], Cmp(">=", smaller, ZERO), SIDE_WORK)]
    return [context.law([f"x {op} y", "y >= 0"], f"x^2 {op} y^2", [fact, *signs], x=larger, y=smaller)]


def cauchy_schwarz(context: Context, formulas: Sequence[Formula]) -> Iterator[Fact]:
    """For each two norms, and for each inner product whose two squares occur."""
    in_play = all_unknowns(formulas)
    norms = [x.args[0] for x in in_play if x.op == "norm"]
    for u, v in combinations(norms[:4], 2):
        yield from filter(None, [context.once(("norms", u, v), partial(bounded_product, context, u, v))])
    for x in in_play:
        mixed = x.op == "dot" and x.args[0] != x.args[1] and not all(u in norms for u in x.args)
        if mixed and all(app("dot", u, u) in in_play for u in x.args):
            yield from filter(None, [context.once(("dot", x), partial(of_vectors, context, *x.args))])


def bounded_product(context: Context, u: Term, v: Term) -> Fact | None:
    """The inner product is at most the product of the norms, in absolute value."""
    facts = [of_vectors(context, u, v), context.by("length", of=u), context.by("length", of=v)]
    given = ["x^2 <= a^2*b^2", "a >= 0", "b >= 0"]
    return context.law(
        given, "-a*b <= x <= a*b", facts, x=app("dot", u, v), a=app("norm", u), b=app("norm", v)
    )


def squares(
    context: Context, goal: Formula, facts: Sequence[Formula], forms: Sequence[Expr] = ()
) -> list[Lead]:
    """Squared norms that a combination may need: those that are written, and those that complete a square."""
    basis = directions([goal, *facts])[:_MOST_DIRECTIONS]

    def written(formulas: Iterable[Formula]) -> list[Term]:
        products = (x for formula in formulas for x in free_parts(formula) if x.op in ("dot", "norm"))
        return list(dict.fromkeys(normal_term(u) for x in products for u in x.args))

    vectors = [*basis, *written([goal, *facts])]
    vectors += _tangent_gaps(context, basis)
    for group in (basis, [u for u in written([goal]) if u not in basis]):
        vectors += [add(u, mul(sign, v)) for u, v in combinations(group, 2) for sign in (1, -1)]
    for form in (*forms, *(compared[0] for compared in [margin(goal)] if compared)):
        vectors += _completed(form, basis)
    usable = (u for u in map(_without_common_factor, vectors) if variables(u) <= context.scope.sorts.keys())
    own = [
        u for u in dict.fromkeys(usable) if u != ORIGIN and all(v in basis for _, v in components(expand(u)))
    ]
    return [Lead(Cmp(">=", app("dot", u, u), ZERO), partial(context.by, "length", of=u)) for u in own]


def _without_common_factor(vector: Term) -> Term:
    """A multiplier would have to divide by it, and it may be 0."""
    factors = (as_term(part) for part in factor(expand(vector))[1])
    return next(filter(is_vector, factors), ORIGIN)


def _tangent_gaps(context: Context, basis: Sequence[Term]) -> Iterator[Term]:
    """The vector whose square completes a strongly convex function's quadratic lower bound."""
    gradients = [u for u in basis if isinstance(u, App) and u.op == "grad"]
    for g, other in permutations(gradients, 2):
        for own in context.scope.sorts[text(g.args[0])].properties:
            if own.op == "strongly_convex":
                yield add(g, mul(own.args[0], sub(other.args[1], g.args[1])))


def _completed(e: Expr, basis: Sequence[Term]) -> Iterator[Term]:
    """The rows of a quadratic form, and those left by eliminating one vector after another from it."""

    def entry(u: Term, v: Term) -> Expr:
        product = expand(app("dot", u, v)).lone
        found = coefficients(e, product).get(1, total(())) if product else total(())
        return found * 2 if u == v else found

    rows = [[entry(u, v) for v in basis] for u in basis]

    def vector(row: Sequence[Expr]) -> Term:
        return add(*(mul(as_term(c), u) for c, u in zip(row, basis, strict=True)))

    yield from map(vector, rows)
    for k in range(min(len(basis), 4)):
        if (pivot := rows[k][k]).terms and len(pivot.terms) < 20:
            yield vector(rows[k])
            rows = [[x * pivot - row[k] * y for x, y in zip(row, rows[k], strict=True)] for row in rows]
