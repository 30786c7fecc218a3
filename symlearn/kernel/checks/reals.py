"""Rational and algebraic numbers, to and from JSON."""

from fractions import Fraction

from symlearn.kernel.evidence import Json, demand, field, rationals, typed
from symlearn.kernel.numbers.algebraic import Algebraic
from symlearn.kernel.numbers.rationals import parse_rational, rational_text


def real_json(x: Fraction | int | Algebraic) -> str | Json:
    """
    >>> real_json(Algebraic((-2, 0, 1), Fraction(1), Fraction(3, 2)))
    {'polynomial': ['-2', '0', '1'], 'lower': '1', 'upper': '3/2'}
    """
    if isinstance(x, Algebraic):
        ends = {"lower": rational_text(x.lower), "upper": rational_text(x.upper)}
        return {"polynomial": [rational_text(c) for c in x.coefficients], **ends}
    return rational_text(x)


def read_real(table: Json, name: str) -> Fraction | Algebraic:
    """
    >>> read_real({"x": "1.5"}, "x")
    Fraction(3, 2)
    """
    if not isinstance(root := table[name], dict):
        return parse_rational(typed(root, str, f"the value of {name}"))
    coefficients = rationals(root.get("polynomial"), "a polynomial")
    demand(all(c.denominator == 1 for c in coefficients), "a coefficient is not an integer")
    lower, upper = (parse_rational(field(root, end, str)) for end in ("lower", "upper"))
    return Algebraic(tuple(map(int, coefficients)), lower, upper)
