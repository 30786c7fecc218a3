"""Write algebraic numbers as polynomials in one of them, by SymPy. It has no time limit, so use a worker."""

from collections.abc import Sequence
from fractions import Fraction

import sympy
from sympy.polys.constructor import construct_domain

from symlearn.kernel.errors import InputError, excerpt
from symlearn.kernel.language.terms import Term
from symlearn.kernel.numbers.algebraic import Algebraic
from symlearn.kernel.numbers.polynomials import whole
from symlearn.solvers.sympy_bridge import to_sympy

MAX_DEGREE = 16
_DIGITS = 200  # to which the generator is told from its conjugates


def common_field(terms: Sequence[Term]) -> tuple[Algebraic | None, list[list[Fraction]]]:
    """A generator, or None if all are rational, and each number's coefficients of its powers from the 0th.

    >>> from symlearn.kernel.language.parser import parse_term
    >>> generator, numbers = common_field([parse_term("sqrt(3)/2"), parse_term("1 + sqrt(12)")])
    >>> generator.coefficients, [list(map(str, number)) for number in numbers]
    ((-3, 0, 1), [['0', '1/2'], ['1', '2']])
    """
    numbers = list(map(to_sympy, terms))
    for number in numbers:
        if not (number.is_algebraic and number.is_real):
            raise InputError(f"{excerpt(str(number))} is not known to be a real algebraic number")
    if all(number.is_Rational for number in numbers):
        return None, [[_fraction(number)] for number in numbers]
    field, elements = construct_domain(numbers, extension=True)
    if (degree := field.mod.degree()) > MAX_DEGREE:
        raise InputError(f"the coordinates together have degree {degree}, past the limit of {MAX_DEGREE}")
    rows = [[*map(_fraction, reversed(x.to_list())), *[Fraction(0)] * degree][:degree] for x in elements]
    if degree == 1:
        return None, rows
    value, polynomial = sympy.Rational(str(field.ext.as_expr().evalf(_DIGITS))), field.ext.minpoly
    ((lower, upper),) = [ends for ends, _ in polynomial.intervals() if ends[0] <= value <= ends[1]]
    coefficients = whole([_fraction(c) for c in reversed(polynomial.all_coeffs())])
    return Algebraic(coefficients, _fraction(lower), _fraction(upper)), rows


def _fraction(number: sympy.Rational) -> Fraction:
    return Fraction(int(number.numerator), int(number.denominator))
