"""Typed and pasted mathematics."""

import math
import random
from fractions import Fraction

import pytest

from symlearn.claims.statements import checked_claim, open_claim
from symlearn.kernel.errors import InputError
from symlearn.kernel.evaluation.evaluate import value
from symlearn.kernel.language.parser import parse_formula, parse_term
from symlearn.notation.spelling import Speller, read_formula


@pytest.mark.parametrize(
    ("typed", "standard"),
    [
        ("x² + 2ⁿ⁺¹ + 2²ⁿ + x⁻¹ + eˣ + (x + 1)¹⁰", "x^2 + 2^(n + 1) + 2^(2*n) + x^(-1) + e^x + (x + 1)^10"),
        ("-x² + 2^x² + ln(x)²", "-x^2 + 2^(x^2) + ln(x)^2"),
        (
            "√x + √(x + 1) + 2√x + √√2 + √ln(x)/2",
            "sqrt(x) + sqrt(x + 1) + 2*sqrt(x) + sqrt(sqrt(2)) + sqrt(ln(x))/2",
        ),
        ("⌈x⌉ – ⌊x/⌈y⌉⌋² — 1e–5", "ceil(x) - floor(x/ceil(y))^2 - 1e-5"),
        ("½ + 1½ + x^⅓ + ¾x + x÷2", "1/2 + (1 + 1/2) + x^(1/3) + (3/4)*x + x/2"),
        ("x₁ + x₁₂² + log₂(x) + xᵢ", "x1 + x12^2 + log2(x) + xᵢ"),
        ("n! + (n + 1)!/2^n! + n!^2", "factorial(n) + factorial(n + 1)/2^factorial(n) + factorial(n)^2"),
        ("||x| - |y|| + 2|x| + ln|x| + |-x|²", "abs(abs(x) - abs(y)) + 2*abs(x) + ln(abs(x)) + abs(-x)^2"),
        ("1 - a*b // c*d + a//b//2", "1 - floor(a*b/c)*d + floor(floor(a/b)/2)"),
    ],
)
def test_terms(typed, standard):
    assert parse_term(Speller().spelt(typed).text) == parse_term(standard)


@pytest.mark.parametrize(
    ("typed", "standard"),
    [
        ("x > 1 => x² > 1", "x > 1 implies x^2 > 1"),
        ("x > 1, y > 1 ⇒ x*y > 1", "x > 1 and y > 1 implies x*y > 1"),
        ("¬x > 1 ∧ y ≧ 0 ∨ n!==6", "not x > 1 and y >= 0 or factorial(n) == 6"),
        ("n!=3", "n != 3"),
    ],
)
def test_conditions(typed, standard):
    assert read_formula(typed) == parse_formula(standard)


@pytest.mark.parametrize(
    "typed",
    ["√x²", "√x^2", "√n!", "1/2√x", "2^-2√x", "1/½x", "n!!", "x²^3", "ln²(x)", "|a|b|c|", "|x||y|",
     "E|x|", "x²2", "x²e1", "x²y", "⌈x⌋", "|x", "//2", "√"],
)  # fmt: skip
def test_what_has_two_readings_or_none_is_refused(typed):
    with pytest.raises(InputError, match="column"):
        read_formula(f"0 <= {typed}")


def test_floor_division_is_pythons():
    rng = random.Random(1)
    for _ in range(400):
        operands = [rng.choice(["", "-"]) + rng.choice(["7", "3", "2**2", "(5 - 9)"]) for _ in range(5)]
        source = "".join(x + rng.choice([" // ", "//", "*", " - ", " + "]) for x in operands) + "2"
        assert value(parse_term(Speller().spelt(source).text), {}) == eval(source), source
    assert value(parse_term(Speller().spelt("7/2//1").text), {}) == math.floor(Fraction(7, 2))


def test_the_standard_spelling_is_left_alone(random_term):
    rng = random.Random(2)
    for source in (f" {random_term(rng)} ≤ ε != 1_0.e−3 " for _ in range(200)):
        assert Speller().spelt(source, commas=True).text == source


@pytest.mark.parametrize(
    ("given", "parts"),
    [
        ("a >= 0, max(a, b) >= 0,", ["a >= 0", "max(a, b) >= 0"]),
        ("a, b, c > 0", ["a > 0", "b > 0", "c > 0"]),
        ("a < b, b < c", ["a < b", "b < c"]),
    ],
)
def test_commas_separate_hypotheses(given, parts):
    assert open_claim("a > 0", [given]).table["given"] == parts


@pytest.mark.parametrize(
    "given", ["0 < a, b < 1", "0 < a, b, c < 1", "a > 0, b > 0 or a < 1", "a < 1,000 < b", "a < 0,5"]
)
def test_commas_with_two_readings_are_refused(given):
    with pytest.raises(InputError, match="given 1: column"):
        open_claim("a > 0", [given])


def test_declarations_settle_a_reading():
    def show(source, **table):
        return checked_claim({**table, "show": source}, declare=True).table["show"]

    assert show("x₁ + xₜ₊₁ > xₜ", real=["x[t]"], int=["t"]) == "x[1] + x[t+1] > x[t]"
    assert show("x₁ > x_1 + 1_000") == "x_1 > x_1 + 1_000"
    assert show("xᵏ > n₁", real=["xᵏ"], int=["n₁"]) == "xᵏ > n1"
    assert show("|H| > 0", **{"class": ["H"]}) == "concepts(H) > 0"
    assert show("⟨u, v⟩ <= ‖u‖*||v||", vector=["u", "v"]) == "dot(u, v) <= norm(u)*norm((v))"


@pytest.mark.parametrize(
    ("table", "place"),
    [
        ({"show": "√x + ⌈x⌉ + y > 0"}, "show: column 12, at 'y > 0'"),
        ({"given": ["x > 0, x < 1", "x² > 0, y > 0"], "show": "x > 0"}, "given 2: column 9, at 'y > 0'"),
        ({"let": {"a": "|x| + * 2"}, "show": "a > 0"}, "let a: column 7, at '* 2'"),
        ({"show": "x² > "}, "show: column 6, at the end"),
    ],
)
def test_errors_point_into_the_text_as_typed(table, place):
    with pytest.raises(InputError) as raised:
        checked_claim({"real": ["x"], **table})
    assert place in str(raised.value)


@pytest.mark.parametrize(
    "source",
    ["⌈" * 120 + "x" + "⌉" * 120, "|(" * 20 + "(" * 20_000 + "x" + ")" * 20_000 + ")|" * 20],
    ids=["ceil", "brackets"],
)
def test_deep_nesting_is_refused(source):
    with pytest.raises(InputError, match="nested"):
        read_formula(f"{source} > 0")
