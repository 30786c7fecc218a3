"""Ordered differences, Hölder's inequality and Taylor models: a step to accept beside its near misses."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest
from flint import fmpq

from symlearn.kernel.errors import Rejected
from symlearn.kernel.evaluation.evaluate import holds
from symlearn.kernel.language.claims import read_claim
from symlearn.kernel.language.parser import parse_formula, parse_term
from symlearn.kernel.numbers.intervals import between
from symlearn.kernel.scalar import differences as subdividing
from symlearn.kernel.scalar.algebra import together
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.differences import differences
from symlearn.kernel.scalar.domains import obligations
from symlearn.kernel.scalar.facts import as_formula
from symlearn.kernel.scalar.means import holder
from symlearn.kernel.scalar.taylor import is_positive, taylor

SCHUR = "a*(a - b)*(a - c) + b*(b - a)*(b - c) + c*(c - a)*(c - b)"
ORTHANT, POSITIVE = "a >= 0 and b >= 0 and c >= 0", "a > 0 and b > 0 and c > 0"


def goal(given, show):
    return obligations(read_claim({"real": [*"abcx"], "given": [given], "show": show}))[-1]


def exprs(text):
    return [together(PLAIN.expr(parse_term(part))) for part in text.split(",")]


def closes(rule, *args):
    try:
        return rule(*args) == []
    except Rejected:
        return False


@pytest.mark.parametrize(
    ("given", "show", "simplices", "rounds", "valid"),
    [
        (ORTHANT, f"{SCHUR} >= 0", "a, b, c, 1", 1, True),
        (ORTHANT, f"{SCHUR} >= 0", "a, b, c, 1", 0, False),
        (POSITIVE, f"{SCHUR} > 0", "a, b, c, 1", 2, False),
        (ORTHANT, f"{SCHUR} >= a*b*c/1000", "a, b, c, 1", 3, False),
        ("a >= 0 and b >= 0", f"{SCHUR} >= 0", "a, b, c, 1", 1, False),
        (POSITIVE, f"{SCHUR} + a*b*c > 0", "a, b, c, 1", 1, True),
        (ORTHANT, f"{SCHUR} + a*b*c > 0", "a, b, c, 1", 2, False),
        ("a > 0 and b >= 0", "a^2 - a*b + b^2 > 0", "a, b, 1", 1, True),
        ("a >= 0 and b >= 0", "a^2 - a*b + b^2 > 0", "a, b, 1", 2, False),
        ("0 <= a <= 1 and 0 <= b <= 1", "a + b - 2*a*b <= 1", "a, 1 - a; b, 1 - b", 0, True),
        ("0 <= a <= 1 and 0 <= b <= 1", "a + b - a*b < 1", "a, 1 - a; b, 1 - b", 2, False),
        ("0 <= a <= 2 and 0 <= b <= 1", "a + b - a*b <= 1", "a, 1 - a; b, 1 - b", 0, False),
        ("0 <= a <= 1", "3*a*(1 - a) <= 1", "a, 1 - a", 1, True),
        ("0 <= a <= 1", "3*a*(1 - a) <= 1", "a, 2*a", 1, False),
        ("0 <= a <= 1", "3*a*(1 - a) <= 1", "a, 1 - a^2", 1, False),
        ("0 <= a <= 1", "a^2 + a*b >= a^3", "a, 1 - a", 1, False),
        ("0 <= a <= 1", "a^2 >= a^3 + a/2", "a, 1 - a; a, 1", 1, False),
        ("0 < a <= 1", "sqrt(a) >= 2*a - 1/a", "a, 1 - a", 1, False),
    ],
)
def test_differences(given, show, simplices, rounds, valid):
    assert closes(differences, goal(given, show), list(map(exprs, simplices.split(";"))), rounds) == valid


def test_a_subdivision_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(subdividing, "MAX_TERMS", 50)
    with pytest.raises(Rejected, match="too large"):
        differences(goal(ORTHANT, f"{SCHUR} >= 0"), [exprs("a, b, c, 1")], 1)


def test_what_differences_accept_is_true_on_a_grid():
    rng, accepted = Random(0), 0
    for _ in range(150):
        terms = [f"({rng.randint(-2, 3)})*{m}" for m in rng.sample(["1", "a", "b", "a*b", "a^2", "b^2"], 4)]
        given, show = "a >= 0 and 0 < b <= 2", f"{' + '.join(terms)} {rng.choice(['>', '>='])} 0"
        left = obligations(read_claim({"real": ["a", "b"], "given": [given], "show": show}))
        walls = rng.choice([[exprs("a, b, 1")], [exprs("a, 1"), exprs("b, 2 - b")]])
        if left and closes(differences, left[0], walls, 3):
            accepted += 1
            grid = product([Fraction(k, 2) for k in range(9)], [Fraction(k, 2) for k in range(1, 5)])
            assert all(holds(parse_formula(show), {"a": a, "b": b}) for a, b in grid), show
    assert accepted > 4


def failing_points(goals):
    grid = ({"a": Fraction(a), "b": Fraction(b)} for a, b in product((1, 2, 7), repeat=2))
    return [point for point in grid if not all(holds(as_formula(left.show), point) for left in goals)]


@pytest.mark.parametrize(
    ("show", "terms", "weights", "exponent", "larger", "valid"),
    [
        ("sqrt(a) + sqrt(b) <= sqrt(2*a + 2*b)", "sqrt(a), sqrt(b)", "1, 1", 2, False, True),
        ("sqrt(a) + sqrt(b) < sqrt(2*a + 2*b)", "sqrt(a), sqrt(b)", "1, 1", 2, False, False),
        ("sqrt(a) + sqrt(b) <= -sqrt(2*a + 2*b)", "sqrt(a), sqrt(b)", "1, 1", 2, False, False),
        ("sqrt(a) + sqrt(b) <= sqrt(a)/9", "sqrt(a), sqrt(b)", "2, -2", 2, False, False),
        ("1/sqrt(a) + 1/sqrt(b) >= sqrt(8/(a + b))", "1/sqrt(a), 1/sqrt(b)", "1, 1", 2, True, True),
        ("1/sqrt(a) + 1/sqrt(b) >= sqrt(9/(a + b))", "1/sqrt(a), 1/sqrt(b)", "1, 1", 2, True, False),
        ("-1/sqrt(a) - 1/sqrt(b) >= 1/(9*a*b)", "-1/sqrt(a), -1/sqrt(b)", "1, 1", 2, True, False),
        ("a^(1/3) + b^(1/3) <= (4*a + 4*b)^(1/3)", "a^(1/3), b^(1/3)", "1, 1", 3, False, True),
        ("a^(1/3) + b^(1/3) <= (3*a + 4*b)^(1/3)", "a^(1/3), b^(1/3)", "1, 1", 3, False, False),
    ],
)
def test_holder_leaves_a_false_goal_for_a_false_claim(show, terms, weights, exponent, larger, valid):
    left = holder(goal("a > 0 and b > 0", show), exprs(terms), exprs(weights), exponent, larger)
    assert (not failing_points(left)) == valid


PADE = "(12 + 6*x + x^2)/(12 - 6*x + x^2)"  # its error at 1/10 is 1.5359e-8


@pytest.mark.parametrize(
    ("given", "show", "order", "tree", "valid"),
    [
        ("-0.1 <= x <= 0.1", f"exp(x) - {PADE} <= 1.55e-8", 10, [False], True),
        ("-0.1 <= x <= 0.1", f"exp(x) - {PADE} <= 1.53e-8", 10, [False], False),
        ("-0.1 <= x <= 0.1", f"exp(x) - {PADE} <= 1.53e-8", 10, [True, False, False], False),
        ("-0.1 <= x <= 0.1", f"exp(x) - {PADE} <= 1.55e-8", 2, [False], False),
        ("-0.1 <= x <= 0.1", f"exp(x) - {PADE} <= 1.55e-8", 10, [True, False], False),
        ("-0.1 <= x <= 0.1", f"exp(x) - {PADE} <= 1.55e-8", 10, [False, False], False),
        ("-0.1 <= x", f"exp(x) - {PADE} <= 1.55e-8", 10, [False], False),
        ("-1 <= x <= 2", "x^20 + x < 3", 10, [False], False),
        ("-1 <= x <= 2 and x != 0", "1/x + 1/10 > x/99", 10, [False], False),
        ("-1 <= x <= 2", "abs(x) + x/9 > 1/9", 10, [False], False),
        ("0 <= x <= 3", "floor(x) + x < 5", 10, [False], False),
        ("0 <= x <= 1", "exp(x) > a", 10, [False], False),
    ],
)
def test_taylor(given, show, order, tree, valid):
    assert closes(taylor, goal(given, show), "x", order, tree) == valid


@pytest.mark.parametrize(
    "term", ["sin(3*x)/(2 + x)", "sqrt(2 + x)*atan(x)^2", "ln(gamma(2 + x))", "erf(x^3) - x/pi"]
)
def test_a_taylor_model_encloses_the_values(term):
    side, certain = between(fmpq(1, 4), fmpq(1, 2)), 0
    for sign, shift, order in product((1, -1), range(-10, 11), (1, 6)):
        margin = f"({sign})*({term}) + ({shift})/20"
        if is_positive(exprs(margin)[0], side, order):
            certain += 1
            assert all(holds(parse_formula(f"{margin} > 0"), {"x": Fraction(k, 16)}) for k in range(4, 9))
    assert certain > 20
