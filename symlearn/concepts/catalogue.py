"""The built-in classes. The variable is x on a line, and the variables are x1, x2, ... otherwise."""

import re
from collections.abc import Sequence
from numbers import Integral

from symlearn.concepts.classes import ConceptClass
from symlearn.kernel.errors import InputError, located
from symlearn.kernel.language.families import MAX_PARAMETERS, built_in
from symlearn.kernel.language.terms import variables
from symlearn.notation.spelling import read_formula, standard_name


def is_name(description: str) -> bool:
    """Whether the text is meant as the name of a built-in class, rather than as a formula.

    >>> is_name("polynomials:2"), is_name("x >= t")
    (True, False)
    """
    return re.fullmatch(r"\s*[A-Za-z_-]+(:.*)?\s*", description) is not None


def resolve(name_or_formula: str, vars: Sequence[str], where: str | None = None) -> ConceptClass:
    """The class that a user names or writes out, over the given variables.

    >>> resolve("halfspaces", ["x", "y"], where="w1 > 0")
    ConceptClass('w0 + w1*x + w2*y >= 0', vars=['x', 'y'], where='w1 > 0')
    """
    vars = list(map(standard_name, vars))
    with located("the class"):
        if is_name(name_or_formula):
            formula = built_in(name_or_formula.strip().lower(), vars).formula
        else:
            formula = read_formula(name_or_formula, tuple(vars))
        found = ConceptClass(formula, vars, where or None)
        # A misspelt name would silently become a parameter, and change the question.
        used = variables(formula)
        unused = {name.casefold(): name for name in vars if name not in used}
        for name in found.parameters if not is_name(name_or_formula) else ():
            if name.casefold() in unused:
                raise InputError(f"the formula has {name}, but the variable is {unused[name.casefold()]}")
        if used.isdisjoint(vars) and not is_name(name_or_formula):
            raise InputError(f"the formula mentions none of the variables {', '.join(vars)}")
        if strays := sorted(variables(found.family.condition) - used) if is_name(name_or_formula) else []:
            raise InputError(
                f"where mentions {strays[0]}, but the parameters are {', '.join(sorted(used - set(vars)))}"
            )
    return found


def _whole(number: int, role: str, least: int) -> int:
    if not isinstance(number, Integral) or not least <= number < MAX_PARAMETERS:
        raise InputError(f"{role} must be an integer from {least} to {MAX_PARAMETERS - 1:,}")
    return int(number)


def default_names(dimension: int) -> list[str]:
    """
    >>> default_names(1), default_names(2)
    (['x'], ['x1', 'x2'])
    """
    names = [f"x{i + 1}" for i in range(_whole(dimension, "the dimension", 1))]
    return names if dimension > 1 else ["x"]


def _built_in(name: str, dimension: int) -> ConceptClass:
    return ConceptClass.of(built_in(name, default_names(dimension)))


def halfspaces(dimension: int) -> ConceptClass:
    """
    >>> halfspaces(2)
    ConceptClass('w0 + w1*x1 + w2*x2 >= 0', vars=['x1', 'x2'])
    """
    return _built_in("halfspaces", dimension)


def polynomials(dimension: int, degree: int) -> ConceptClass:
    """The sets on which a polynomial of at most this degree is not negative.

    >>> polynomials(1, degree=2)
    ConceptClass('w0 + w1*x + w2*x^2 >= 0', vars=['x'])
    """
    return _built_in(f"polynomials:{_whole(degree, 'the degree', 0)}", dimension)


def balls(dimension: int) -> ConceptClass:
    """
    >>> balls(2)
    ConceptClass('(x1 - c1)^2 + (x2 - c2)^2 <= r^2', vars=['x1', 'x2'])
    """
    return _built_in("balls", dimension)


def boxes(dimension: int) -> ConceptClass:
    """
    >>> boxes(2)
    ConceptClass('a1 <= x1 <= b1 and a2 <= x2 <= b2', vars=['x1', 'x2'])
    """
    return _built_in("boxes", dimension)


def thresholds() -> ConceptClass:
    """
    >>> thresholds()
    ConceptClass('x >= t', vars=['x'])
    """
    return _built_in("thresholds", 1)


def intervals(count: int = 1) -> ConceptClass:
    """Unions of at most `count` closed intervals.

    >>> intervals(2)
    ConceptClass('a1 <= x <= b1 or a2 <= x <= b2', vars=['x'])
    """
    return _built_in(f"intervals:{_whole(count, 'the number of intervals', 1)}", 1)


def stumps(dimension: int) -> ConceptClass:
    """A threshold on one coordinate, in either direction.

    >>> stumps(2).concept(j=-2, t=5)
    Concept('x2 < 5')
    """
    return _built_in("stumps", dimension)


def polygons(sides: int, dimension: int = 2) -> ConceptClass:
    """Intersections of so many closed halfspaces: convex polygons, which may be unbounded.

    >>> polygons(2)
    ConceptClass('w1_0 + w1_1*x1 + w1_2*x2 >= 0 and w2_0 + w2_1*x1 + w2_2*x2 >= 0', vars=['x1', 'x2'])
    """
    return _built_in(f"polygons:{_whole(sides, 'the number of sides', 1)}", dimension)


def trees(dimension: int, depth: int) -> ConceptClass:
    """Decision trees in which each path tests at most `depth` coordinates against thresholds.

    >>> trees(2, depth=1).concept(j1=2, t1=5, y2=0, y3=1)
    Concept('x2 >= 5')
    """
    return _built_in(f"trees:{_whole(depth, 'the depth', 0)}", dimension)
