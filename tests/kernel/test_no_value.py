"""A failed computation is never an answer: it closes no goal, and makes no term undefined."""

from dataclasses import replace
from fractions import Fraction

import pytest
from flint import fmpq

from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import NoValue, Rejected, Undecided, Undefined
from symlearn.kernel.evaluation import long_sums
from symlearn.kernel.evaluation.evaluate import Effort, holds, value
from symlearn.kernel.evaluation.range_truth import Judge
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.parser import parse_formula, parse_term
from symlearn.kernel.scalar import algebra, context
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.domains import obligations
from symlearn.kernel.scalar.library import statement

# The denominator is zero, but its normal form shows that only when it is taken a second time.
HIDDEN_POLE = "1/(exp(40*ln(i + 1))*exp(-39*ln(i + 1)) - i - 1)"


def certificate(kind, claim, **fields):
    return {"format": 1, "kind": kind, "claim": claim, **fields}


@pytest.mark.parametrize("length", [long_sums.LONG, 30_000, 30_001, 10**12 + 1])
@pytest.mark.parametrize("factor", [0, -1])
def test_a_long_product_of_a_constant_has_its_value(factor, length):
    assert value(parse_term("prod(x, (i, 1, n))"), {"x": factor, "n": length}) == factor ** (2 + length % 2)


def test_a_long_product_of_a_negative_fraction():
    assert holds(parse_formula("-1e-9000 < prod(x, (i, 1, 30001)) < 0"), {"x": Fraction(-1, 2)})


def test_a_long_product_is_zero_where_its_factor_is():
    claim = {"real": ["p"], "given": ["0 <= p <= 1"], "show": "prod(1 - p, (i, 1, 30000)) > 0"}
    refutation = certificate("counterexample", claim, point={"p": "1"}, verdict="refuted")
    assert verify(refutation).statement.startswith("it is false")
    with pytest.raises(Rejected):
        verify(refutation | {"verdict": "undefined"})


@pytest.mark.parametrize("body", ["1/x", "i + ln(x)", "i/x"])
@pytest.mark.parametrize("fold", ["sum", "prod"])
def test_a_long_fold_of_an_undefined_term_is_undefined(fold, body):
    with pytest.raises(Undefined):
        value(parse_term(f"{fold}({body}, (i, 1, 10^12))"), {"x": 0})


@pytest.mark.parametrize(
    "claim",
    [
        {"show": "prod(0, (i, 1, 30000)) == 7"},
        {"show": "prod(-1, (i, 1, 30000)) == 7"},
        {"int": ["n"], "given": ["n <= 0"], "show": f"sum({HIDDEN_POLE}, (i, 1, n)) == 7"},
        {"int": ["n"], "given": ["n <= 0"], "show": f"prod({HIDDEN_POLE}, (i, 1, n)) == 7"},
        {"int": ["n"], "given": ["n <= 0", f"sum({HIDDEN_POLE}, (i, 1, n)) == 0"], "show": "0 == 1"},
    ],
)
def test_a_false_claim_leaves_something_to_prove(claim):
    with pytest.raises(Rejected):
        verify(certificate("proof", claim, steps=[], then=[]))


def test_a_defined_condition_is_not_undefined_on_a_range():
    claim = {"int": ["n"], "show": "n*prod(-1, (i, 1, 30000)) >= 1"}
    with pytest.raises(Rejected):
        verify(certificate("least", claim, ranges=[{"truth": "undefined"}], **{"from": 1}))
    assert (
        "1 is the least"
        in verify(certificate("least", claim, ranges=[{"truth": "true"}], **{"from": 1})).statement
    )


@pytest.mark.parametrize(
    "source",
    ["1/(x - x)", "(x - x)^(-2)", "ln(-exp(x))", "sqrt(-1 - x^2)", "kl(0, 1)", "factorial(1/2)", "tan(pi/2)"],
)
def test_the_normal_form_of_a_term_without_a_value(source):
    assert PLAIN.try_expr(parse_term(f"x + exp({source})")) is None
    with pytest.raises(NoValue):  # the sum may be empty
        PLAIN.try_expr(parse_term(f"sum({source}, (i, 1, n))"))


def failing(*_):
    raise NoValue("an auxiliary term has no value")


@pytest.mark.parametrize("helper", ["exponential", "common_factor", "primes"])
def test_a_failure_inside_the_normal_form_closes_no_goal(monkeypatch, helper):
    monkeypatch.setattr(context, helper, failing)
    with pytest.raises(Undecided):
        obligations(statement("n >= 1", "exp(x) + ln(6) + sum(i, (i, 1, n)) < 0"))


def test_a_division_by_zero_in_algebra_is_no_verdict():
    with pytest.raises(NoValue):
        algebra.ONE / algebra.ZERO


def test_a_failure_inside_a_function_makes_nothing_undefined(monkeypatch):
    monkeypatch.setitem(REGISTRY, "ln", replace(REGISTRY["ln"], value=failing, enclosure=failing))
    condition = parse_formula("ln(x) > 0")
    with pytest.raises(Undecided):
        holds(condition, {"x": 2})
    judge = Judge(condition, "x", whole=True, effort=Effort())
    assert (judge.on(fmpq(2), fmpq(5)), judge.on(fmpq(-5), fmpq(0))) == (None, "undefined")
