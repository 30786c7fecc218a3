"""Each rule on a true goal, beside near misses on false ones. A grid of exact points is the judge."""

from contextlib import suppress
from fractions import Fraction
from itertools import product

import pytest

from symlearn.kernel.errors import NoValue, Rejected, Undecided, Undefined
from symlearn.kernel.evaluation.evaluate import Effort, admissible, holds
from symlearn.kernel.scalar.domains import obligations
from symlearn.kernel.scalar.facts import as_formula
from symlearn.kernel.scalar.library import statement
from symlearn.kernel.scalar.replay import RULES, Replay, infer

EFFORT = Effort(precisions=(128, 256))
REALS = [Fraction(k, 4) for k in (-12, -8, -4, -2, -1, 0, 1, 2, 3, 4, 5, 6, 8, 12, 40)]
UP = {"name": "x", "rising": True, "strict": False, "kept": []}
LN, SQUARE = {"function": "ln", "exponent": 1}, {"function": "power", "exponent": 2}
# In test_ranges.py and test_polynomial_rules.py
TESTED_APART = ("ranges", "vanishing", "differences", "holder", "taylor")
HARMONIC = "sum(1/i, (i, 1, n))"
SQUARES = {"target": "sum(1/i^2, (i, 2, n))", "name": "j"}
FROM = {"name": "n", "rising": True}

# rule, choices, hypotheses, conclusion; n, k and d are integers
SOUND = [
    ("have", {"claim": "x*y >= 1"}, "x >= 1 and y >= 1", "exp(x*y) >= x + y"),
    ("cases", {"on": "x >= 0"}, "", "abs(x) >= x"),
    ("either", {"hypothesis": 0}, "x > 1 or x < -1", "x^2 > 1"),
    ("contrapose", {"hypothesis": 0, "negated": True}, "exp(x) + x > 1", "x > 0"),
    ("forget", {"hypothesis": 0}, "y > 0", "exp(x) > x"),
    ("rewrite", {"target": "abs(x)", "value": "y"}, "abs(x) == y", "exp(abs(x)) > y"),
    ("generalise", {"target": "exp(x)", "name": "t"}, "", "exp(2*x) + 1 > exp(x)"),
    ("change", {"old": "x", "name": "t", "forward": "sqrt(x)", "backward": "t^2"},
     "x >= 0", "x + 1 > sqrt(x)"),
    ("eliminate", {"name": "y"}, "x < y < z", "x < z"),
    ("lemma", {"claim": "floor", "values": {"x": "x"}}, "", "floor(x) <= x"),
    ("scale", {"by": "x"}, "x > 0", "x*exp(x) > x^2"),
    ("exceeds", {"bound": "x^2/3", "strict": False}, "", "exp(x^2) >= 1 + x^2/2"),
    ("tighten", {}, "n > x and x > k", "n >= k + 1"),
    ("both_sides", {"right": "x", **LN}, "x > 0", "exp(x) > x"),
    ("both_sides", {"right": "x", **SQUARE}, "", "sqrt(x^2 + 1) > x"),
    ("combination", {"products": [["x - y", "x - y"], ["x*y - x^2 - y^2"], ["x", "y"]]},
     "x > 0 and y > 0", "x^2 + y^2 > x*y"),
    ("roots", {"name": "x"}, "x^2 >= 2 and x > 0", "x^3 >= x + 1"),
    ("monotone", {**UP, "anchor": "0"}, "x >= 0", "exp(x) >= 1 + x"),
    ("monotone", {**UP, "anchor": "0", "strict": True}, "x > 0", "exp(x) > 1 + x"),
    ("monotone", {**UP, "anchor": "0"}, "0 < x <= 1/4", "x*ln(x) <= ln(1 - x)"),
    ("concave", {"name": "x", "low": "0", "high": "1"}, "0 <= x <= 1", "ln(1 + x) >= x*ln(2)"),
    ("bisect", {"tree": ["x", "", ""]}, "0 <= x <= 1", "exp(x) > x + 1/2"),
    ("monotone", {**UP, "anchor": "0"}, "x >= 0", "sin(x) <= x"),
    ("monotone", {**UP, "anchor": "0"}, "0 <= x <= 1", "asin(x) >= x"),  # not smooth at its far end
    ("monotone", {**UP, "anchor": "0"}, "x >= 0", "lambertw(x) <= x"),
    ("concave", {"name": "x", "low": "0", "high": "1"}, "0 <= x <= 1", "erf(x) >= x*erf(1)"),
    ("concave", {"name": "x", "low": "1", "high": "3"}, "1 <= x <= 3", "ln(gamma(x)) <= (x - 1)*ln(2)/2"),
    ("bisect", {"tree": ["x", "", ""]}, "1 <= x <= 2", "atan(x) + cos(x) > 1/2"),
    ("values", {"target": "n"}, "2 <= n <= 4", "n^2 >= 2^n"),
    ("induction", {**FROM, "base": "4"}, "n >= 4", "2^n >= n^2"),
    ("cut", {"target": HARMONIC, "after": "1"}, "n >= 1", f"{HARMONIC} >= 1"),
    ("logarithms", {"target": "prod(i + 1, (i, 1, n))"}, "n >= 1", "prod(i + 1, (i, 1, n)) >= 1"),
    ("termwise", {**SQUARES, "partial": "1/(j - 1)"}, "n >= 2", "sum(1/i^2, (i, 2, n)) <= 1"),
]  # fmt: skip

NEAR_MISSES = [
    ("have", {"claim": "x*y >= 1"}, "x >= 1", "x*y >= 1"),
    ("have", {"claim": "ln(x) < x"}, "", "x > 0"),  # a cut that is undefined where the goal fails
    ("cases", {"on": "sqrt(x) >= 1"}, "", "x >= 0"),
    ("either", {"hypothesis": 0}, "x > 1 or x < -1", "x > 0"),
    ("either", {"hypothesis": -1}, "x > 1 or x < -1", "x > 0"),
    ("contrapose", {"hypothesis": 0, "negated": True}, "x^3 + x >= 0", "x > 0"),
    ("forget", {"hypothesis": 0}, "y > 0", "x > y"),
    ("rewrite", {"target": "abs(x)", "value": "x"}, "", "abs(x) <= x"),
    ("rewrite", {"target": "x", "value": "sqrt(x)^2"}, "", "x^3 + x >= 0"),
    ("generalise", {"target": "exp(x)", "name": "x"}, "", "exp(x) <= x"),  # a name that is taken
    ("generalise", {"target": "sqrt(x)", "name": "t"}, "", "x >= 0"),
    ("change", {"old": "x", "name": "t", "forward": "abs(x)", "backward": "t"}, "", "x >= 0"),
    ("change", {"old": "x", "name": "t", "forward": "sqrt(x)", "backward": "t^2"}, "", "x >= 0"),
    ("change", {"old": "x", "name": "t", "forward": "1/x", "backward": "1/t"}, "x >= 0", "x > 0"),
    ("eliminate", {"name": "y"}, "x <= y <= 1", "x < 1"),
    ("eliminate", {"name": "y"}, "x*y == 0 and x >= 0", "y == 0"),  # a slope that may vanish
    ("lemma", {"claim": "sauer", "values": {"n": "x", "d": "0"}}, "", "x >= 0"),
    ("lemma", {"claim": "sauer", "values": {"n": "x", "d": "k"}}, "x >= 0", "floor(x) == x"),
    ("lemma", {"claim": "floor", "values": {"x": "ln(x)"}}, "", "x > 0"),
    ("scale", {"by": "x"}, "x != 0", "x*exp(x) > 0"),
    ("scale", {"by": "x"}, "x >= 0", "x*exp(x) > 0"),
    ("exceeds", {"bound": "x^2", "strict": False}, "", "exp(x^2) > 1"),
    ("exceeds", {"bound": "sqrt(x)", "strict": False}, "x <= 0", "x^3 + x >= 0"),
    ("tighten", {}, "x > 0", "x >= 1"),
    ("both_sides", {"right": "x - 2", **LN}, "x <= 1", "2*x - 2 > x - 2"),
    ("both_sides", {"right": "1", **SQUARE}, "x <= -2", "x > 1"),
    ("both_sides", {"right": "1", **SQUARE}, "x^2 == 1", "x == 1"),
    ("both_sides", {"right": "0", "function": "power", "exponent": 0}, "x >= 0", "x >= 1"),
    ("both_sides", {"right": "0", "function": "abs", "exponent": 1}, "", "x >= 0"),
    ("combination", {"products": [["x - y", "x - y"], ["2*x*y - x^2 - y^2"]]}, "", "x^2 + y^2 > 2*x*y"),
    ("combination", {"products": [["y - x"], ["x - y"]]}, "", "x >= y"),  # a factor without a sign
    ("combination", {"products": [["-1"]]}, "", "x >= y"),
    ("combination", {"products": [["y - x"], ["sqrt(x - y)", "sqrt(x - y)"]]}, "", "x >= y"),
    ("roots", {"name": "x"}, "x^2 >= 1 and x > 0", "x^3 > x"),  # false at a root alone
    ("roots", {"name": "x"}, "", "x^3 >= -8"),
    ("roots", {"name": "x"}, "", "x^2 + y >= 0"),
    ("monotone", {**UP, "anchor": "0"}, "x >= 0", "exp(x) > 1 + x"),
    ("monotone", {**UP, "anchor": "0", "strict": True}, "x >= 0", "exp(x) > 1 + x"),
    ("monotone", {**UP, "anchor": "0"}, "", "exp(x) >= 1"),  # the variable may be below the anchor
    ("monotone", {**UP, "anchor": "0", "rising": False}, "x >= 0", "exp(x) <= 1"),
    ("monotone", {**UP, "anchor": "-1"}, "x >= -1 and x != 0", "-1/x >= 1"),  # a pole on the way
    ("monotone", {**UP, "anchor": "0"}, "x > 0", "ln(x) >= 0"),  # no limit at the anchor
    ("monotone", {**UP, "anchor": "0"}, "x > 0", "-1/x >= 0"),
    ("monotone", {**UP, "anchor": "0"}, "x >= 0", "x - 2*floor(x) >= 0"),  # jumps
    ("monotone", {**UP, "anchor": "0"}, "x >= 1", "x^2 >= 2*x"),  # the slope is right only past 1
    ("monotone", {**UP, "anchor": "0", "kept": ["x >= 1"]}, "x >= 1", "x^2 >= 2*x"),
    ("monotone", {**UP, "anchor": "x"}, "x >= 0", "x >= 1"),
    ("monotone", {**UP, "name": "n", "anchor": "0"}, "n >= 0", "2*n^2 >= 3*n"),  # rises at each integer
    ("concave", {"name": "x", "low": "0", "high": "1"}, "0 <= x <= 1", "x^2 >= x"),
    ("concave", {"name": "x", "low": "0", "high": "1"}, "0 <= x <= 2", "x >= x^2"),
    ("concave", {"name": "x", "low": "-1", "high": "1"}, "-1 <= x <= 1 and x != 0", "-1/x^2 >= -1"),
    ("monotone", {**UP, "anchor": "0"}, "x >= 0", "x - sign(x) >= 0"),
    ("monotone", {**UP, "anchor": "0"}, "x > 0", "1 - gamma(x) >= 0"),
    ("monotone", {**UP, "name": "k", "anchor": "0"}, "k >= 0", "polygamma(k, 2) >= 0"),
    ("concave", {"name": "x", "low": "0", "high": "pi"}, "0 <= x <= pi", "sin(2*x) >= 0"),
    ("bisect", {"tree": [""]}, "1 <= x <= 2", "sin(x) < 99/100"),  # true at both ends
    ("bisect", {"tree": [""]}, "1 <= x <= 2", "gamma(x) > 9/10"),
    ("bisect", {"tree": ["x", ""]}, "0 <= x <= 1", "exp(x) < 2"),  # a box left out
    ("bisect", {"tree": ["x", "", ""]}, "0 <= x <= 1", "exp(x) > 1"),
    ("bisect", {"tree": [""]}, "-1 <= x <= 2 and x != 0", "1/x + 3/2 > 0"),
    ("values", {"target": "x"}, "0 <= x <= 1", "x^2 >= x"),
    ("values", {"target": "n"}, "n >= 2", "n^2 >= 2^n"),
    ("values", {"target": "floor(x)"}, "0 <= x <= 1", "x <= floor(x)"),
    ("induction", {**FROM, "base": "3"}, "n >= 3", "2^n >= n^2"),  # the base case fails
    ("induction", {**FROM, "base": "4"}, "n >= 3", "2^n >= n^2"),
    ("induction", {**FROM, "base": "0"}, "n >= 0 and n^2 >= 4", "n < 0"),  # no hypothesis at the base
    ("induction", {**FROM, "base": "1/2"}, "n >= 1", "n >= 2"),
    ("induction", {**FROM, "name": "x", "base": "0"}, "x >= 0", "floor(x) >= x"),
    ("cut", {"target": HARMONIC, "after": "1"}, "n >= 0", f"{HARMONIC} >= 1"),
    ("logarithms", {"target": "prod(i - 2, (i, 1, n))"}, "n >= 1", "prod(i - 2, (i, 1, n)) > 0"),
    ("termwise", {**SQUARES, "partial": "1/j"}, "n >= 2", "sum(1/i^2, (i, 2, n)) <= 1/2"),
    ("termwise", {**SQUARES, "partial": "1/(j - 1)"}, "n >= 2", "sum(1/i^2, (i, 2, n)) <= 1/2"),
    ("termwise", {"target": HARMONIC, "name": "j", "partial": "-j"}, "", f"{HARMONIC} <= n"),  # empty
]  # fmt: skip


def false_somewhere(goal):
    names, given = sorted(goal.free), [as_formula(known) for known in goal.given]
    for values in product(*(range(-2, 9) if name in goal.integers else REALS for name in names)):
        point = dict(zip(names, values, strict=True))
        with suppress(Undefined, Undecided):
            if admissible(given, point, EFFORT) and not holds(as_formula(goal.show), point, EFFORT):
                return True
    return False


def applied(rule, choices, given, show):
    """The claim's main goal, and the goals that the rule leaves of it, or None if it refuses."""
    claim = statement(given, show)
    goal = obligations(claim)[-1]
    try:
        return goal, infer({"rule": rule, **choices}, goal, Replay(claim)).subgoals
    except (Rejected, NoValue):
        return goal, None


@pytest.mark.parametrize(("rule", "choices", "given", "show"), SOUND)
def test_a_sound_step_leaves_true_goals(rule, choices, given, show):
    goal, left = applied(rule, choices, given, show)
    assert left is not None and goal not in left
    assert not any(map(false_somewhere, left))


@pytest.mark.parametrize(("rule", "choices", "given", "show"), NEAR_MISSES)
def test_a_near_miss_is_refused_or_leaves_a_false_goal(rule, choices, given, show):
    goal, left = applied(rule, choices, given, show)
    assert false_somewhere(goal)
    assert left is None or any(map(false_somewhere, left))


def test_the_poles_of_tan_are_left_to_be_excluded():
    _, left = applied("monotone", {**UP, "anchor": "0"}, "x >= 0 and cos(x) != 0", "tan(x) >= 0")
    assert "cos(x) != 0 given x > 0" in map(str, left)


@pytest.mark.parametrize("table", [SOUND, NEAR_MISSES])
def test_every_rule_is_in_the_table(table):
    assert {row[0] for row in table} == RULES.keys() - {"z3", *TESTED_APART}


@pytest.mark.parametrize(
    ("given", "show"),
    [
        ("", "x/x == 1"),
        ("", "0*ln(x) == 0"),
        ("", "sqrt(x)^2 == x"),
        ("", "exp(ln(x)) == x"),
        ("", "1/x^2 > 0 or x == 0"),
        ("ln(x) > 0", "x > 1"),
        ("n >= 0", "factorial(n - 1) >= 1"),
        ("x < 0", "x^y*0 == 0"),
        ("n >= 1", "sum(1/(i - 2)^2, (i, 1, n)) >= 0"),
        ("0 <= x <= 1", "kl(1/2, x)*0 == 0"),
        ("", "0*asin(x) + 0*lambertw(x) == 0"),
        ("x >= 0", "gamma(x) > 0"),
        ("n >= 0", "hypergeom_le(5, 2, n, 1) <= 1"),
    ],
)
def test_an_undefined_point_leaves_a_false_obligation(given, show):
    assert any(map(false_somewhere, obligations(statement(given, show))))
