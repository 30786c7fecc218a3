"""Fixed functions of the point, such as abs(x) or 1/y, as coordinates of their own."""

from symlearn.kernel.language.expansion import conjuncts, is_polynomial
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.terms import (
    App,
    Cmp,
    Term,
    Var,
    app,
    fresh,
    map_comparisons,
    mul,
    subterms,
    variables,
)

_TOTAL = ("+", "neg", "*", "abs", "min", "max", "sign")


def with_features(family: Family) -> tuple[Family, list[Term]] | None:
    """The class with a new variable for each largest part that has no parameter and is no polynomial.

    What the class shatters, the new one shatters with those parts' values as coordinates. A point at which
    one has no value is in no concept of a conjunction. In any other formula they must always have values.

    >>> from symlearn.kernel.language.families import class_text, parse_family
    >>> class_text(with_features(parse_family("a*abs(x) >= b/x", ["x"]))[0])
    '{(x, u, u1) : a*u >= b*u1}'
    """
    fixed, names = set(family.vars), dict[Term, str]()

    def is_fixed(term: Term) -> bool:
        return bool(variables(term)) and variables(term) <= fixed

    def named(term: Term) -> Var:
        if term not in names:
            names[term] = fresh("u", [*family.vars, *family.parameters, *names.values()])
        return Var(names[term])

    def replaced(term: Term) -> Term:
        if not isinstance(term, App) or is_polynomial(term):
            return term
        if is_fixed(term):
            return named(term)
        if term.op == "/" and is_fixed(term.args[1]):
            return mul(replaced(term.args[0]), named(app("/", 1, term.args[1])))
        return App(term.op, tuple(map(replaced, term.args)))

    written = map_comparisons(family.written, lambda c: Cmp(c.op, replaced(c.left), replaced(c.right)))
    conjunctive = all(isinstance(part, Cmp) for part in conjuncts(family.written))
    if not names or not (conjunctive or all(map(_is_total, names))):
        return None
    return Family((*family.vars, *names.values()), written, family.condition), list(names)


def _is_total(term: Term) -> bool:
    return all(not isinstance(x, App) or x.op in _TOTAL or is_polynomial(x) for x in subterms(term))
