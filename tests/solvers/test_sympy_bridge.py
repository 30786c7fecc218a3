from fractions import Fraction

import pytest
import sympy

from symlearn.kernel.errors import InputError
from symlearn.kernel.evaluation.evaluate import value
from symlearn.kernel.language.parser import parse_term
from symlearn.solvers.sympy_bridge import from_sympy, to_sympy


@pytest.mark.parametrize(
    "source",
    [
        "(x - 1)^3/(2*lambda) - x^(-2)",
        "log(x, 3) + log2(lambda) - ln(x)*exp(-x) + e*pi",
        "sqrt(x)*abs(1 - x) + max(x, lambda, 1) - floor(x) + ceil(x)",
        "sum(binomial(5, i)*x^i, (i, 0, 3)) + prod(i + x, (i, 1, 2))",
        "kl(1/x, 1/lambda) + entropy(1/x) + sauer(lambda, 2)",
    ],
)
def test_a_round_trip_keeps_the_value(source):
    term, point = parse_term(source), {"x": Fraction(7, 3), "lambda": 4}
    assert float(value(from_sympy(to_sympy(term)), point)) == pytest.approx(float(value(term, point)))


def test_a_tower_of_powers_is_not_worked_out():
    assert to_sympy(parse_term("9^9^9")).is_Pow


@pytest.mark.parametrize("expression", ["x + 1", sympy.Float(0.1), sympy.sin(sympy.Symbol("x")), sympy.oo])
def test_what_the_kernel_cannot_hold_is_refused(expression):
    with pytest.raises(InputError):
        from_sympy(expression)
