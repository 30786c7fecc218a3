from fractions import Fraction

import pytest
import sympy

import symlearn as sl
from symlearn.claims.api import state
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


@pytest.mark.parametrize("expression", ["x + 1", sympy.Float(0.1), sympy.zeta(sympy.Symbol("x")), sympy.oo])
def test_what_the_kernel_cannot_hold_is_refused(expression):
    with pytest.raises(InputError):
        from_sympy(expression)


i, j, n = sympy.symbols("i j n", integer=True)


@pytest.mark.parametrize(
    "expression",
    [sympy.Sum(i**2, (i, 1, n)), sympy.Product(i**2 + 1, (i, n, 1)), sympy.Sum(i + j, (j, 2, i), (i, 0, n))],
)
def test_a_reversed_range_has_sympys_value(expression):
    for k in range(-4, 5):
        assert value(from_sympy(expression), {"n": k}) == expression.subs(n, k).doit()


def test_a_range_that_the_hypotheses_keep_forwards_is_written_plainly():
    double = sympy.Sum(j, (j, 1, i), (i, 1, n)) >= 0
    assert state(double, "n >= 0").claim.table["show"] == "sum(sum(j, (j, 1, i)), (i, 1, n)) >= 0"
    assert "(i, 1 + n, 0)" in state(double, n >= -1).claim.table["show"]
    assert "(j, 1 + i, 0)" in state(sympy.Sum(j, (j, 1, i), (i, -5, 5)) >= 0, i >= 0).claim.table["show"]
    assert sl.prove(sympy.Sum(i**2, (i, 1, n)) >= 0, timeout=60).verdict == "refuted"


@pytest.mark.parametrize(
    ("assumed", "given"),
    [
        ({"negative": False}, ["x >= 0"]),
        ({"zero": False}, ["x != 0"]),
        ({"extended_positive": True}, ["x > 0"]),
        ({"positive": False, "zero": False}, ["x < 0"]),
        ({"integer": True, "odd": False}, ["x == 2*floor(x/2)"]),
        ({"integer": False}, ["x != 0", "x != floor(x)"]),
        ({"finite": True}, []),
    ],
)
def test_assumptions_in_any_spelling(assumed, given):
    assert state(sympy.Symbol("x", **assumed) < -7 + sympy.Symbol("y")).claim.table.get("given", []) == given


@pytest.mark.parametrize(
    "assumed",
    [
        {"prime": True},
        {"prime": False},
        {"rational": True},
        {"algebraic": True},
        {"even": False},
        {"imaginary": True},
    ],
)
def test_assumptions_that_cannot_be_stated_are_refused(assumed):
    with pytest.raises(InputError, match="symbol x"):
        state(sympy.Eq(sympy.Symbol("x", **assumed), sympy.Symbol("y")))


def test_a_hypothesis_that_sympy_swallowed_gives_no_counterexample():
    p = sympy.Symbol("p", positive=True)
    with pytest.raises(InputError, match="as text"):
        sl.prove("p^3 > 0", given=[p > 0], timeout=60)
    assert sl.prove(p > 1, given=[p > 0], timeout=60).verdict == "refuted"


def test_sequences_integrals_and_predicates():
    a, k, x = sympy.IndexedBase("a", positive=True), sympy.IndexedBase("k", integer=True), sympy.Symbol("x")
    show = sympy.Sum(a[i] * k[i, 1], (i, 1, n)) <= sympy.Integral(sympy.exp(-x), (x, 0, sympy.oo))
    assert state(show, sympy.Q.positive(n)).claim.sentence() == (
        "for all integer n, k[i, i1]; real a[i] with all(a[i] > 0, (i, -oo, oo)) and n > 0: "
        "sum(k[i, 1]*a[i], (i, 1, n)) <= integral(exp(-x), (x, 0, oo))"
    )


def test_an_index_does_not_capture_another_symbol_of_its_name():
    with pytest.raises(InputError, match="two different"):
        from_sympy(sympy.Sum(sympy.Symbol("i") + i, (i, 1, 3)))
