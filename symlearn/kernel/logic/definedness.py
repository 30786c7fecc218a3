"""The formula which says that a term or condition has a value."""

from collections.abc import Iterable
from dataclasses import replace

from symlearn.kernel.errors import Undecided
from symlearn.kernel.language.scope import Scope
from symlearn.kernel.language.sorts import MOMENTS, NAMED, Sort, is_infinite, is_vector
from symlearn.kernel.language.terms import (
    BINDERS,
    TRUE,
    And,
    App,
    Cmp,
    Formula,
    Indicator,
    Not,
    Num,
    Quantified,
    Term,
    Var,
    compare,
    conjunction,
    conjuncts,
    fold_parts,
    fresh,
    implication,
    sub,
    substitute,
    variables,
)
from symlearn.kernel.logic.inference import whole
from symlearn.kernel.scalar.domains import outside

_TOTAL = ("dot", "norm", "origin", "oo", "dual", "concepts", "points", "vc", "littlestone")


def _all_of(parts: Iterable[Formula]) -> Formula:
    return conjunction(dict.fromkeys(x for part in parts for x in conjuncts(part)))


def _for_all(body: Formula, variable: Term, limits: tuple[Term, ...]) -> Formula:
    return TRUE if body == TRUE else Quantified(True, body, variable, limits)


def defined(node: Term | Formula, scope: Scope) -> Formula:
    """True exactly where the node has a value, which is then the value that the logic gives it.

    >>> from symlearn.kernel.language.parser import parse_formula
    >>> from symlearn.kernel.language.printer import text
    >>> text(defined(parse_formula("x == 0 or 1/x > 2"), Scope()))
    'not (not (x == 0)) or not (x == 0)'
    """
    match node:
        case Num() | Var():
            return TRUE
        case Indicator():
            return defined(node.condition, scope)
        case App():
            return _application(node, scope)
        case Cmp(_, left, right):
            return _all_of((defined(left, scope), defined(right, scope)))
        case Not(part):
            return defined(part, scope)
        case Quantified():
            return _quantifier(node, scope)
    # A part is reached if those on its left have not yet decided the whole.
    undecided = [part if isinstance(node, And) else Not(part) for part in node.parts]
    return _all_of(
        implication(conjunction(undecided[:k]), defined(part, scope)) for k, part in enumerate(node.parts)
    )


def _limits(limits: tuple[Term, ...], scope: Scope) -> list[Formula]:
    finite = [limit for limit in limits if not is_infinite(limit)]
    return [*(defined(limit, scope) for limit in finite), *whole(scope, *finite)]


def _application(term: App, scope: Scope) -> Formula:
    if term.op in (*MOMENTS, "integral") or any(map(is_infinite, term.args)):
        raise Undecided("there are no rules yet for expectations, series and integrals")
    if term.op in BINDERS:
        body, index, first, last = fold_parts(term)
        each = _for_all(defined(body, scope.with_name(index, Sort.INT)), Var(index), (first, last))
        occupied = [compare(first, "<=", last)] if term.op in ("maximum", "minimum") else []
        return _all_of([*_limits((first, last), scope), *occupied, each])
    parts = [defined(arg, scope) for arg in term.args]
    if term.op in NAMED:
        return _all_of([*parts, *whole(scope, *(arg for arg in term.args[1:] if not is_vector(arg)))])
    if term.op in _TOTAL:
        return _all_of(parts)
    return _all_of([*parts, *in_domain(term)])


def in_domain(term: App) -> list[Formula]:
    """That the arguments of a function of the registry are in none of its gaps."""
    gap = outside(term)
    return [] if gap is None else [Not(gap)]


def _quantifier(formula: Quantified, scope: Scope) -> Formula:
    """From a least value up, the instances guard each other as the parts of `and` and `or` do."""
    variable, limits = formula.variable, formula.limits
    (name,) = variables(variable)
    sort = Sort.INT if limits else Sort.VECTOR if is_vector(variable) else Sort.REAL
    if limits and name in variables(limits[0]):  # it would be captured below
        renaming = {name: Var(fresh(name, variables(formula) | {name}))}
        return _quantifier(
            replace(formula, body=substitute(formula.body, renaming), variable=renaming[name]), scope
        )
    each = defined(formula.body, scope.with_name(name, sort))
    if limits and not is_infinite(limits[0]):
        undecided = formula.body if formula.every else Not(formula.body)
        each = implication(Quantified(True, undecided, variable, (limits[0], sub(variable, 1))), each)
    return _all_of([*_limits(limits, scope), _for_all(each, variable, limits)])
