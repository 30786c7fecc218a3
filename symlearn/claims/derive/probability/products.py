"""Write a random term as a product of independent factors."""

from typing import NamedTuple, cast

from symlearn.claims.derive.context import Context
from symlearn.claims.derive.facts import Fact
from symlearn.claims.derive.probability.forms import (
    are_independent,
    as_one_sum,
    blocks,
    factors,
    linear,
    names_of,
)
from symlearn.claims.derive.probability.library import law, shipped
from symlearn.claims.derive.probability.steps import briefly
from symlearn.kernel.language.sorts import is_infinite
from symlearn.kernel.language.terms import (
    ZERO,
    And,
    App,
    Cmp,
    Indicator,
    Quantified,
    Term,
    Var,
    add,
    app,
    conjunction,
    fold_parts,
    indicator,
    mul,
)
from symlearn.kernel.logic.normal import normal_term
from symlearn.kernel.logic.theorems import Value

_RELATIONS = {">": "positive", ">=": "not-negative", "==": "zero", "!=": "not-zero"}


class Regrouped(NamedTuple):
    term: Term
    equation: Fact  # that it equals the old term


def sequence(fold: App) -> dict[str, Term | Value]:
    """The values of a, m and n in a shipped lemma on a[i] for i from m to n."""
    body, index, first, last = fold_parts(fold)
    return {"a": Value(body, (index,)), "m": first, "n": last}


def halves(context: Context, product: Term) -> tuple[Term, Term] | None:
    """A product of atoms as two factors that seem independent."""
    groups = blocks(context.scope, [app("^", x, k) for x, k in factors(product)], mul)
    return (normal_term(groups[0]), normal_term(mul(*groups[1:]))) if len(groups) > 1 else None


def _without_powers(product: Term) -> Term:
    """The same product, with no power of an indicator or an exponential, nor an even one of a size."""

    def lowered(x: Term, k: int) -> Term:
        match x:
            case Indicator():
                return x
            case App("exp", (inner,)):
                return app("exp", mul(k, inner))
            case App("abs", (inner,)) if k % 2 == 0:
                return app("^", inner, k)
        return app("^", x, k)

    return normal_term(mul(*(lowered(x, k) for x, k in factors(product))))


def regrouped(context: Context, atom: Term) -> Regrouped | None:
    """The exponential of a sum, or the indicator of a conjunction, as a product; or a simpler product."""
    found: Fact | None = None
    independent = are_independent(context.scope, names_of(atom))
    match atom:
        case App("^" | "*") if (fewer := _without_powers(atom)) != atom:
            found = briefly(context, Cmp("==", atom, fewer))
        case App("exp", (exponent,)):
            constant, parts = own = linear(exponent)
            first, *rest = blocks(context.scope, [mul(*part) for part in parts], add)
            if constant != ZERO or rest:
                x, y = (constant, own.random) if constant != ZERO else (first, add(*rest))
                found = law(context, [], "exp(x + y) == exp(x)*exp(y)", [], x=x, y=y)
            elif independent and (fold := as_one_sum(exponent)):
                found = shipped(context, "exp-of-sum", [], **sequence(fold))
        case Indicator(condition=And(parts)) if independent:
            groups = blocks(context.scope, list(map(indicator, parts)), mul)
            if len(groups) > 1:
                events = [[cast(Indicator, x).condition for x, _ in factors(group)] for group in groups]
                found = briefly(context, Cmp("==", atom, mul(*(indicator(conjunction(x)) for x in events))))
        case Indicator(condition=Quantified(True, Cmp(op, left), Var() as i, (first, last))) if independent:
            if not (is_infinite(first) or is_infinite(last)):
                values = sequence(app("sum", left, i, first, last))
                found = shipped(context, f"all-{_RELATIONS[op]}", [], **values)
    return Regrouped(cast(Cmp, found.formula).right, found) if found else None
