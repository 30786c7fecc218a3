"""Questions about the atoms of a formula in normal form."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from flint import fmpq

from symlearn.kernel.language.sorts import is_infinite, is_scalar, is_vector
from symlearn.kernel.language.terms import (
    BINDERS,
    ONE,
    App,
    Cmp,
    Formula,
    Indicator,
    Num,
    Quantified,
    Term,
    Var,
    app,
    bound_name,
    children,
    comparisons,
    nodes,
    sub,
    subterms,
    variables,
)
from symlearn.kernel.logic.normal import as_term, expand, normal, term_of
from symlearn.kernel.scalar.algebra import Expr, coefficients

_MAX_DEGREE = 4
_ARITHMETIC_STOPS = (*BINDERS, "entry", "random", "call", "dot", "norm", "E", "indicator", "finite")


def is_unknown(term: Term) -> bool:
    """Whether a scalar proof must take the term for a variable. It knows sums of plain numbers itself."""
    return isinstance(term, App) and term.op in _ARITHMETIC_STOPS and not is_plain(term)


@lru_cache(maxsize=50_000)
def is_plain(node: Term | Formula) -> bool:
    """Whether it is about the claim's numbers alone. A sum of powers is not: it has a closed form to use."""
    return is_scalar(node) and all(degree_of_power_sum(part) is None for part in subterms(node))


def is_finite_sum(term: Term) -> bool:
    """Of numbers."""
    return (
        isinstance(term, App)
        and term.op == "sum"
        and not is_vector(term)
        and not any(map(is_infinite, term.args))
    )


def degree_of_power_sum(term: Term) -> int | None:
    """The d of a sum of i^d, in normal form."""
    match term:
        case App("sum", (body, index, first, last)) if not (is_infinite(first) or is_infinite(last)):
            powers = [ONE, index, *(app("^", index, d) for d in range(2, _MAX_DEGREE + 1))]
            return powers.index(body) if body in powers else None
    return None


@lru_cache(maxsize=50_000)
def unknowns(node: Term | Formula) -> tuple[App, ...]:
    """The outermost unknown terms in the normal form of a term, or of a formula without quantifiers."""
    if isinstance(node, Num | Var | App):
        return _of(expand(node))
    found = (x for part in comparisons(normal(node)) for x in _of(expand(part.left)))
    return tuple(dict.fromkeys(found))


def _of(e: Expr) -> tuple[App, ...]:
    return tuple(dict.fromkeys(x for a in e.atoms for x in _outermost(term_of(a))))


def _outermost(term: Term) -> Iterator[App]:
    if isinstance(term, App) and not is_plain(term):
        if is_unknown(term) or is_vector(term):
            yield term
            if term.op == "norm":  # its square is written in these
                yield from _of(expand(app("dot", *term.args, *term.args)))
        else:
            for arg in term.args:
                yield from _outermost(arg)


def folds(node: Term | Formula) -> list[App]:
    """The sums and the like that are not inside others, with those of plain numbers and of vectors."""
    if isinstance(node, App) and node.op in BINDERS:
        return [] if node.op == "integral" or any(map(is_infinite, node.args)) else [node]
    if isinstance(node, Quantified | Indicator) or (isinstance(node, App) and node.op == "E"):
        return []
    return list(dict.fromkeys(x for part in children(node) for x in folds(part)))


def is_cumulative(fold: App) -> bool:
    """Whether its term has a sum up to the index, which calls for an induction."""
    return any(variables(fold.args[1]) & variables(inner.args[3]) for inner in folds(fold.args[0]))


def free_parts(node: Term | Formula, bound: frozenset[str] = frozenset()) -> Iterator[App]:
    """Each application, however deep, that mentions no variable which is bound around it."""
    if isinstance(node, App) and node.free.isdisjoint(bound):
        yield node
    name = bound_name(node)
    for place, part in enumerate(children(node)):
        yield from free_parts(part, bound | {name} if name is not None and place < 2 else bound)


@lru_cache(maxsize=50_000)
def is_ground(formula: Formula) -> bool:
    """Whether it has no quantifier, except perhaps in an indicator."""
    if isinstance(formula, Cmp | Quantified):
        return isinstance(formula, Cmp)
    return all(is_ground(part) for part in children(formula) if isinstance(part, Formula))


def margin(formula: Formula) -> tuple[Expr, str] | None:
    """A comparison as `e op 0`, where op is one of > >= == !=."""
    made = normal(formula)
    return (expand(made.left), made.op) if isinstance(made, Cmp) else None


def solved(e: Expr, x: App) -> Term | None:
    """The value of x where e is 0, if e is a constant multiple of x plus terms without x."""
    slope = coefficients(e, expand(x).atoms[0]).get(1)
    if slope is None or not slope.rational:
        return None
    value = as_term(expand(x) - e * (1 / slope.rational))
    return None if x in subterms(value) else value


def plain_names(node: Term | Formula) -> frozenset[str]:
    """The variables outside all unknown terms."""
    if isinstance(node, App) and is_unknown(node):
        return frozenset()
    return variables(node) if is_plain(node) else frozenset().union(*map(plain_names, children(node)))


def offset(a: Term, b: Term) -> int | None:
    """The integer a - b, if that is a constant."""
    if is_infinite(a) or is_infinite(b):
        return None
    q: fmpq | None = expand(sub(a, b)).rational
    return int(q.p) if q is not None and q.q == 1 else None


def singled_out(node: Term | Formula, index: Term) -> Iterator[Term]:
    """The values that an equation, or its negation, sets apart for an index."""
    for part in nodes(node):
        if isinstance(part, Cmp) and part.op in ("==", "!=") and is_scalar(part):
            gap = expand(sub(part.left, part.right))
            values = (as_term(expand(index) + gap * sign) for sign in (1, -1))
            yield from (x for x in values if index in subterms(part) and index not in subterms(x))


def all_unknowns(formulas: Iterable[Formula]) -> dict[App, None]:
    return {x: None for formula in formulas for x in unknowns(formula)}


def mentions(node: Term | Formula, *ops: str) -> bool:
    return any(isinstance(part, App) and part.op in ops for part in nodes(node))


def skeleton(node: Term | Formula) -> Iterator[App]:
    """The applications outside all unknown terms and sums."""
    if isinstance(node, App):
        if is_unknown(node) or node.op in BINDERS:
            return
        yield node
    for part in children(node):
        yield from skeleton(part)
