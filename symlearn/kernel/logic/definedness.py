"""The formula which says that a term or condition has a value, and the expectations that it takes as finite.

`finite(Q)` is 1 if the expectation, series or integral Q converges absolutely; otherwise it and Q are 0.
`finite(indicator(any(COND, x)))` is 1 if only finitely many reals x meet the condition, and otherwise 0.
"""

from collections.abc import Iterable, Iterator

from symlearn.kernel.language.scope import Scope
from symlearn.kernel.language.sorts import (
    INFINITY,
    MINUS_INFINITY,
    MOMENTS,
    NAMED,
    Sort,
    is_infinite,
    is_random,
    is_vector,
)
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
    Or,
    Quantified,
    Term,
    Var,
    app,
    children,
    compare,
    conjunction,
    conjuncts,
    disjunction,
    fold_parts,
    fresh,
    implication,
    indicator,
    nodes,
    sub,
    substitute,
    variables,
    with_children,
)
from symlearn.kernel.logic.inference import whole
from symlearn.kernel.logic.laws import in_range, law_of
from symlearn.kernel.scalar.domains import outside

_TOTAL = ("dot", "norm", "origin", "oo", "dual", "concepts", "points", "vc", "littlestone")


def _all_of(parts: Iterable[Formula]) -> Formula:
    return conjunction(dict.fromkeys(x for part in parts for x in conjuncts(part)))


def _for_all(body: Formula, variable: Term, limits: tuple[Term, ...]) -> Formula:
    return TRUE if body == TRUE else Quantified(True, body, variable, limits)


def finite(quantity: Term) -> Cmp:
    return compare(app("finite", quantity), "==", 1)


def surely(formula: Formula) -> Formula:
    """That a formula holds almost surely, in a form that is not itself random."""
    parts = conjuncts(formula)
    return _all_of(compare(app("Pr", indicator(x)), "==", 1) if is_random(x) else x for x in parts)


def defined(node: Term | Formula, scope: Scope) -> Formula:
    """Where this is true the node has a value, which is the value that the logic gives it.

    It takes for granted that the expectations in `taken_as_finite` are finite.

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
    if term.op in MOMENTS:
        fixed = (finite(mean) for mean in _means(term) if _has_fixed_laws(mean, scope))
        return _all_of([surely(defined(term.args[0], scope)), *fixed])
    if term.op == "integral":
        return _integral(term, scope)
    if term.op in BINDERS:
        body, index, (first, last), inner = _fold(term, scope)
        each = _for_all(defined(body, inner), index, (first, last))
        occupied = [compare(first, "<=", last)] if term.op in ("maximum", "minimum") else []
        convergent = [finite(term)] if is_infinite(first) or is_infinite(last) else []
        return _all_of([*_limits((first, last), scope), *occupied, each, *convergent])
    parts = [defined(arg, scope) for arg in term.args]
    if term.op in NAMED:
        indices = whole(scope, *(arg for arg in term.args[1:] if not is_vector(arg)))
        return _all_of([*parts, *indices, has_law(term, scope) if term.op == "random" else TRUE])
    if term.op in _TOTAL:
        return _all_of(parts)
    return _all_of([*parts, *in_domain(term)])


def has_law(member: App, scope: Scope) -> Formula:
    """That the parameters of a random variable's law, if it is declared with one, have values in range."""
    law = law_of(member, scope)
    if law is None:
        return TRUE
    return _all_of([*(defined(parameter, scope) for parameter in law.args), *in_range(law, scope)])


def _means(moment: App) -> list[App]:
    """The expectations that must be finite. A probability always is."""
    mean = app("E", body := moment.args[0])
    return {"Pr": [], "E": [mean], "Var": [mean, app("E", app("^", sub(body, mean), 2))]}[moment.op]


def random_members(node: Term | Formula) -> Iterator[App]:
    """The random variables outside E, Var and Pr. Their indices may be bound in the node."""
    if isinstance(node, App) and node.op == "random":
        yield node
    elif not (isinstance(node, App) and node.op in MOMENTS):
        for part in children(node):
            yield from random_members(part)


def _has_fixed_laws(mean: App, scope: Scope) -> bool:
    return all(law_of(member, scope) is not None for member in random_members(mean.args[0]))


def _integral(term: App, scope: Scope) -> Formula:
    """The integrand has a value strictly between the limits, at all points or at all but finitely many."""
    body, x, (first, last), inner = _fold(term, scope)
    needs = list(conjuncts(defined(body, inner)))
    parts = [defined(limit, scope) for limit in (first, last) if not is_infinite(limit)]
    parts += (need for need in needs if x.name not in variables(need))
    if moving := [need for need in needs if x.name in variables(need)]:
        good = implication(between(x, first, last), conjunction(moving))
        parts.append(Or((Quantified(True, good, x), finite(indicator(Quantified(False, Not(good), x))))))
    return _all_of([*parts, finite(term)])


def between(x: Term, first: Term, last: Term) -> Formula:
    """That x is strictly between two limits, in either order.

    >>> between(Var("x"), INFINITY, MINUS_INFINITY) == TRUE
    True
    """
    ways = (
        conjunction(
            compare(a, "<", b) for a, b in ((low, x), (x, high)) if not {a, b} & {INFINITY, MINUS_INFINITY}
        )
        for low, high in ((first, last), (last, first))
        if low != INFINITY and high != MINUS_INFINITY
    )
    return disjunction(ways)


def in_domain(term: App) -> list[Formula]:
    """That the arguments of a function of the registry are in none of its gaps."""
    gap = outside(term)
    return [] if gap is None else [Not(gap)]


def _opened(formula: Quantified, scope: Scope) -> tuple[Quantified, Scope]:
    """The formula with a variable that hides no other, and the scope of its body."""
    (old,) = variables(formula.variable)
    name = fresh(old, {*scope.sorts, *variables(formula)})
    body, variable = (substitute(part, {old: Var(name)}) for part in (formula.body, formula.variable))
    sort = Sort.INT if formula.limits else Sort.VECTOR if is_vector(formula.variable) else Sort.REAL
    return with_children(formula, (body, variable, *formula.limits)), scope.with_name(name, sort)


def _when_reached(formula: Quantified, guard: Formula, then: Formula) -> Formula:
    """From a least value up, the instances guard each other as the parts of `and` and `or` do."""
    variable, limits = formula.variable, formula.limits
    if limits and not is_infinite(limits[0]):
        undecided = _all_of([guard, formula.body if formula.every else Not(formula.body)])
        then = implication(Quantified(True, undecided, variable, (limits[0], sub(variable, 1))), then)
    return _for_all(then, variable, limits)


def _quantifier(formula: Quantified, scope: Scope) -> Formula:
    formula, inner = _opened(formula, scope)
    return _all_of(
        [*_limits(formula.limits, scope), _when_reached(formula, TRUE, defined(formula.body, inner))]
    )


def taken_as_finite(node: Term | Formula, scope: Scope) -> Formula:
    """That each expectation whose laws are not all fixed is finite, if it is reached and has a value.

    A guard counts only where it has a value. Nothing is taken from inside an integrand.
    """
    if not any(isinstance(part, App) and part.op in ("E", "Var") for part in nodes(node)):
        return TRUE
    match node:
        case App(op, (body,)) if op in MOMENTS:
            free = _all_of(finite(mean) for mean in _means(node) if not _has_fixed_laws(mean, scope))
            return _all_of([taken_as_finite(body, scope), implication(surely(defined(body, scope)), free)])
        case App("integral"):
            return _inside(node.args[2:], TRUE, scope)
        case App(op) if op in BINDERS:
            body, index, limits, inner = _fold(node, scope)
            return _inside(limits, _for_all(taken_as_finite(body, inner), index, limits), scope)
        case Quantified():
            formula, inner = _opened(node, scope)
            each = _when_reached(formula, defined(formula.body, inner), taken_as_finite(formula.body, inner))
            if not formula.limits and is_random(each):  # each instance may be reached with probability 0
                return TRUE
            return _inside(formula.limits, each, scope)
        case And(parts) | Or(parts):
            passed = [And((defined(x, scope), x if isinstance(node, And) else Not(x))) for x in parts]
            return _all_of(
                implication(_all_of(passed[:k]), taken_as_finite(x, scope)) for k, x in enumerate(parts)
            )
    return _all_of(taken_as_finite(part, scope) for part in children(node))


def _inside(limits: tuple[Term, ...], each: Formula, scope: Scope) -> Formula:
    own = (taken_as_finite(limit, scope) for limit in limits)
    return _all_of([*own, implication(_all_of(_limits(limits, scope)), each)])


def _fold(fold: App, scope: Scope) -> tuple[Term, Var, tuple[Term, ...], Scope]:
    """The body, a bound variable that hides no other, the limits, and the scope of the body."""
    body, old, *limits = fold_parts(fold)
    index = Var(fresh(old, {*scope.sorts, *variables(fold)}))
    sort = Sort.REAL if fold.op == "integral" else Sort.INT
    return substitute(body, {old: index}), index, tuple(limits), scope.with_name(index.name, sort)
