"""Points with irrational algebraic coordinates, such as the vertices of a regular hexagon.

All coordinates are polynomials in one algebraic number. So a class on such points is another class on the
rational coefficients of those polynomials, with that number as one more parameter that `where` pins down.
"""

import time
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain

from symlearn.concepts.points import Points, as_points, coordinates, rational, rows_of
from symlearn.kernel.checks.geometry.algebraic_splittings import FieldPoints
from symlearn.kernel.errors import InputError, Undecided, Undefined, excerpt, located
from symlearn.kernel.evaluation.evaluate import holds, value
from symlearn.kernel.language.expansion import conjuncts, polynomial_term
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import (
    App,
    Cmp,
    Num,
    Term,
    Var,
    app,
    compare,
    conjunction,
    fresh,
    sub,
    substitute,
    variables,
)
from symlearn.kernel.numbers.algebraic import Algebraic
from symlearn.notation.spelling import read_formula
from symlearn.runtime.workers import run

_AGREEMENT = Fraction(1, 10**100)  # between each coordinate and the polynomial that SymPy gives for it


def as_terms(point: object, dimension: int) -> list[Term]:
    """One point, whose coordinates may also be text such as "sqrt(3)/2", or SymPy numbers.

    >>> list(map(text, as_terms(("0.5", "√3/2"), 2)))
    ['1/2', 'sqrt(3)/2']
    """
    return list(map(_term, coordinates(point, dimension)))


def _term(coordinate: object) -> Term:
    try:
        return Num(rational(coordinate))
    except InputError:
        found: object = None
        if isinstance(coordinate, str):
            with suppress(InputError):
                found = read_formula(f"{coordinate} == 0")
        elif getattr(coordinate, "is_number", False):
            from symlearn.solvers.sympy_bridge import from_sympy

            found = from_sympy(coordinate, {})
        found = found.left if isinstance(found, Cmp) else found
        if not isinstance(found, Num | App) or variables(found):
            raise
    try:
        value(found, {})
    except Undefined as problem:
        raise InputError(f"{excerpt(text(found))} is undefined: {problem}") from None
    return found


def encoded(family: Family, data: object, deadline: float) -> tuple[Family, Points, FieldPoints | None]:
    """A class and rational points with the same labellings. Rational points stay as they are.

    Irrational ones also come as the kernel takes them.

    >>> from symlearn.kernel.language.families import built_in, class_text
    >>> family, points, _ = encoded(built_in("thresholds", ["x"]), ["sqrt(2)", 3], time.monotonic() + 60)
    >>> class_text(family)
    '{(x_0, x_1) : x_0 + root*x_1 >= t} (where -2 + root^2 == 0 and 1 <= root and root <= 2)'
    >>> points.json()
    [['0', '1'], ['3', '0']]
    """
    rows, dimension = rows_of(data), len(family.vars)
    with suppress(InputError):
        return family, as_points(rows, dimension), None
    points = []
    for index, row in enumerate(rows):
        with located(f"point {index}"):
            points.append(as_terms(row, dimension))
    from symlearn.solvers.number_fields import common_field  # SymPy is slow to load

    terms = list(dict.fromkeys(chain(*points)))
    generator, numbers = run(common_field, terms, seconds=deadline - time.monotonic())
    coefficients = dict(zip(terms, numbers, strict=True))
    flat = [[c for term in point for c in coefficients[term]] for point in points]
    if generator is None:
        return family, as_points(flat, dimension), None
    for term, number in coefficients.items():
        _confirm(term, number, generator)
    wider = _over(family, generator)
    exact = FieldPoints(generator, family.vars, [[coefficients[term] for term in point] for point in points])
    return wider, as_points(flat, len(wider.vars)), exact


def _in_powers(name: str, coefficients: Sequence[Fraction | int]) -> Term:
    return polynomial_term({(name,) * k: Fraction(c) for k, c in enumerate(coefficients) if c})


def _confirm(term: Term, number: Sequence[Fraction], generator: Algebraic) -> None:
    """The kernel's evaluator guards against a wrong conjugate."""
    if not holds(
        compare(app("abs", sub(term, _in_powers("root", number))), "<", _AGREEMENT), {"root": generator}
    ):
        raise Undecided(f"the exact form found for {excerpt(text(term))} failed its check")


def _over(family: Family, generator: Algebraic) -> Family:
    taken = {*family.vars, *family.parameters}
    taken.add(root := fresh("root", taken))
    names, values = list[str](), dict[str, Term]()
    for variable in family.vars:
        own = [fresh(f"{variable}_{k}", [*taken, *names]) for k in range(len(generator.coefficients) - 1)]
        names += own
        values[variable] = polynomial_term({(*(root,) * k, name): Fraction(1) for k, name in enumerate(own)})
    pinned = [
        compare(_in_powers(root, generator.coefficients), "==", 0),
        compare(generator.lower, "<=", Var(root)),
        compare(Var(root), "<=", generator.upper),
    ]
    return Family(
        tuple(names), substitute(family.written, values), conjunction([*conjuncts(family.condition), *pinned])
    )
