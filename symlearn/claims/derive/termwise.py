"""Prove an inequality between sums from one between their terms.

The multipliers are those of Lagrange: the goal's derivatives in its sums. What they leave of the goal is
spread over the range by weights that add up to 1. This finds the tangent lines behind Jensen's and Gibbs's
inequalities, and plain comparison term by term.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, product

from symlearn.claims.derive.context import Context, Effort, Index
from symlearn.claims.derive.direct import as_leaf
from symlearn.claims.derive.equations import defines_a_vector
from symlearn.claims.derive.facts import Fact
from symlearn.claims.derive.folds import throughout
from symlearn.claims.derive.gathering import Reach, gather
from symlearn.claims.derive.leaves import Names
from symlearn.claims.derive.shapes import (
    folds,
    is_cumulative,
    is_ground,
    margin,
    singled_out,
    solved,
    unknowns,
)
from symlearn.claims.prove.methods.plans import DEAD_ENDS
from symlearn.kernel.language.terms import (
    ONE,
    ZERO,
    App,
    Cmp,
    Formula,
    Quantified,
    Term,
    add,
    app,
    indicator,
    mul,
    nodes,
    sub,
    substitute,
    variables,
)
from symlearn.kernel.logic import normal
from symlearn.kernel.logic.quantifiers import replaced
from symlearn.kernel.logic.sums import term_at
from symlearn.kernel.scalar import algebra, display
from symlearn.kernel.scalar.calculus import derivative
from symlearn.kernel.scalar.context import PLAIN

_SHARES = tuple(map(Fraction, ("1", "0", "1/2", "1/3", "2/3")))
_MULTIPLES = (1, -1, 2, -2, 0)


def by_terms(context: Context, goal: Formula, effort: Effort) -> Fact | None:
    """With the rest of the goal left out, or spread by one weight."""
    return _by(_plain_bodies, context, goal, lambda inner, claim: inner.prove(claim, effort))


def by_mixed_terms(context: Context, goal: Formula, _: Effort) -> Fact | None:
    """With the rest shared between two weights, and a multiple of their difference, whose sum is 0."""
    return _by(_mixed_bodies, context, goal, _briefly)


def _by(
    bodies: Callable[[Index, Term, Sequence[App]], Iterator[Term]],
    context: Context,
    goal: Formula,
    prove: Callable[[Context, Formula], Fact | None],
) -> Fact | None:
    if (compared := margin(goal)) is None or compared[1] == "!=":
        return None
    e, op = compared
    sums = [x for x in unknowns(goal) if x.op == "sum" and x in folds(x)]
    if any(is_cumulative(x) for x in sums) or _has_iterates(context, goal):
        return None
    for limits in dict.fromkeys(x.args[2:] for x in sums):
        index = context.index(*limits)
        index.inner.role = "the comparison of the terms"
        own = [x for x in sums if x.args[2:] == limits]
        target = normal.as_term(e)
        for x, value in _stated(index).items():
            if x in own and len(own) > 1 and variables(value) <= variables(target):
                target, own = replaced(target, x, value), [other for other in own if other != x]
        for body in bodies(index, target, own):
            for relation in ("==",) if op == "==" else (">=",) if op == ">=" else (">", ">="):
                each = prove(index.inner, Cmp(relation, body, ZERO))
                if (total := index.summed(body, relation, each)) and (
                    found := context.using(total).prove(goal, Effort.DIRECT)
                ):
                    return found
    return None


def _has_iterates(context: Context, goal: Formula) -> bool:
    """Whether it mentions vectors that a hypothesis defines step by step, which calls for a potential."""
    stated = (part for fact in context.facts() if not is_ground(fact.formula) for part in nodes(fact.formula))
    defined = (x.left for x in stated if isinstance(x, Cmp) and defines_a_vector(x))
    iterates = (
        x.args[0] for x in defined if isinstance(x, App) and any(isinstance(i, App) for i in x.args[1:])
    )
    return any(variables(name) <= variables(goal) for name in iterates)


def _briefly(context: Context, goal: Formula) -> Fact | None:
    """One of many guesses, most of which a sample point breaks."""
    facts = context.once(("gathered", unknowns(goal)), lambda: gather(context, goal, Reach(1))) or []
    leaf = as_leaf(context, goal, facts)
    return leaf.restore(context.leaf(leaf.facts, leaf.goal))


def _plain_bodies(index: Index, target: Term, sums: Sequence[App]) -> Iterator[Term]:
    for tangent, rest in _linearised(index, target, sums):
        yield tangent
        if rest != ZERO:
            weights = (*_stated_weights(index), *_other_weights(index, sums))
            yield from (add(tangent, mul(rest, weight)) for weight in weights)


def _mixed_bodies(index: Index, target: Term, sums: Sequence[App]) -> Iterator[Term]:
    stated = _stated_weights(index)
    pairs = [*combinations(stated, 2), *product(stated, _other_weights(index, sums))]
    multiples = [*_MULTIPLES, *(mul(sign, c) for c in _plain_slopes(target, sums) for sign in (1, -1))]
    for (u, v), (tangent, rest) in product(pairs, _linearised(index, target, sums)):
        for share in _SHARES if rest != ZERO else _SHARES[:1]:
            spread = mul(rest, add(mul(share, u), mul(1 - share, v)))
            yield from (add(tangent, spread, mul(c, sub(u, v))) for c in multiples)


def _plain_slopes(target: Term, sums: Sequence[App]) -> list[Term]:
    """The goal's coefficients that have parameters, which set the scale of the terms."""
    e = normal.expand(target)
    slopes = (algebra.coefficients(e, normal.expand(x).atoms[0]).get(1, algebra.ZERO) for x in sums)
    return [c for c in dict.fromkeys(map(normal.as_term, slopes)) if variables(c) and not unknowns(c)]


def _linearised(index: Index, target: Term, sums: Sequence[App]) -> Iterator[tuple[Term, Term]]:
    """The target as the sum of a term, plus a rest. Its denominators are first cleared."""
    names = Names(index.outer.scope)
    try:
        e = algebra.together(PLAIN.expr(names.term(target)))
        own = {names.of[x].name: x for x in sums}
        below = (part**-k for part, k in algebra.factor(e)[1].items() if k < 0 and part.free & own.keys())
        forms = dict.fromkeys([algebra.together(e * algebra.product(below)), e])
        for form in forms:
            slopes = {name: derivative(form, name) for name in own}
            rest = algebra.together(
                form - algebra.total(c * algebra.variable(name) for name, c in slopes.items())
            )
            parts = (mul(_term(c, names), term_at(own[name], index.variable)) for name, c in slopes.items())
            yield add(*parts), normal.normal_term(_term(rest, names))
            if all(c.free.isdisjoint(own) for c in slopes.values()):
                return  # it is linear in the sums, and so its own tangent
    except DEAD_ENDS:
        return


def _term(e: algebra.Expr, names: Names) -> Term:
    return substitute(display.as_term(e), names.values)


def _stated(index: Index) -> dict[App, Term]:
    """The sums over the range whose values a hypothesis gives."""
    found = {}
    for fact in index.outer.facts():
        compared = margin(fact.formula) if is_ground(fact.formula) else None
        if compared and compared[1] == "==" and len(own := unknowns(fact.formula)) == 1:
            x, value = own[0], solved(compared[0], own[0])
            if x.op == "sum" and x.args[2:] == (index.first, index.last) and value is not None:
                found[x] = value
    return found


def _stated_weights(index: Index) -> list[Term]:
    """Terms that add up to 1 by a hypothesis."""
    return [
        app("/", term_at(x, index.variable), value) for x, value in _stated(index).items() if value != ZERO
    ]


def _other_weights(index: Index, sums: Sequence[App]) -> Iterator[Term]:
    """All at an index that a hypothesis sets apart; equal shares; and the shares of a positive sum."""
    stated = (fact.formula for fact in index.outer.facts() if isinstance(fact.formula, Quantified))
    for place in dict.fromkeys(x for every in stated for x in singled_out(every.body, every.variable)):
        yield indicator(Cmp("==", index.variable, place))
    yield app("/", ONE, normal.normal_term(add(sub(index.last, index.first), 1)))
    yield from (app("/", term_at(x, index.variable), x) for x in sums if throughout(index.outer, x, ">"))
