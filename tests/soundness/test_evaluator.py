"""The second evaluator keeps the manual's conventions, and shares no code with the kernel."""

from fractions import Fraction
from pathlib import Path

import pytest

from .evaluator import parse, status, verdict
from .models import model_verdict


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("0^0 == 1 and (-2)^3 == -8 and -2^2 == -4 and (8/27)^(2/3) == 4/9", "true"),
        ("0.1 + 0.2 == 0.3", "true"),
        ("sum(1/0, (i, 1, 0)) == 0 and prod(1/0, (i, 3, 1)) == 1", "true"),
        ("sum(sum(i, (i, 1, i)), (i, 1, 3)) == 10", "true"),
        ("binom_ge(3, 1/2, 3/2) == 1/2 and hypergeom_le(4, 2, 2, 0) == 1/6", "true"),
        ("kl(0, 0) == 0 and entropy(1) == 0 and binomial(2, 3) == 0 and sauer(4, 2) == 11", "true"),
        ("0.8413 < Phi(1) < 0.8414 and 0.5671 < lambertw(1) < 0.5672", "true"),
        ("1 < 0 and 1/0 > 0", "false"),
        ("1/0 > 0 and 1 < 0", "undefined"),
        ("0*ln(0) == 0", "undefined"),
        ("(-8)^(1/3) < 0", "undefined"),
        ("kl(1/2, 1) > 0", "undefined"),
        ("sum(1, (i, 1, 1/2)) == 0", "undefined"),
        ("exp(ln(2)) == 2", "unsure"),
        ("floor(exp(ln(2))) < 2", "unsure"),
    ],
)
def test_conventions(formula, expected):
    assert status(parse(formula), {}) == expected


DECLARED = {
    "real": ["a[t]"],
    "vector": ["u"],
    "function": ["f: convex"],
    "random": ["X", "Y", "Z[t]", "B[i] ~ bernoulli(1/i)"],
}
MODEL = {
    "values": {"a[1]": "3", "u": ["3", "4"]},
    "rest": {"a": "a[t - 1] + 1"},
    "functions": {"f": {"height": "1", "slope": ["1", "0"], "curvature": ["2", "0"]}},
    "laws": [{"probabilities": ["1/3", "2/3"], "values": {"X": ["0", "3"], "Y": ["1", "0"]}}],
    "each": {"Z": {"probabilities": ["1/2", "1/2"], "values": ["0", "1"]}},
}


@pytest.mark.parametrize(
    ("show", "expected"),
    [
        ("a[0] == 0 and max(a[t], (t, 1, 3)) == 5 and any(a[t] == 9, (t, 1, oo))", "holds"),
        ("norm(u) == 5 and f(u) == 13 and dot(grad(f, u), u) == 21 and u - u == 0", "holds"),
        ("X*Y == 0 and E[X] == 2 and Var[X] == 2 and Pr[Z[1] == Z[2]] == 1/2 and E[B[4]] == 1/4", "holds"),
        ("1/B[1] == 1", "holds"),
        ("X > 0", "refuted"),
        ("all(1/(2 - t) > 1, (t, 1, 2))", "refuted"),
        ("all(1/(2 - t) > 0, (t, 1, 2))", "undefined"),
        ("E[1/X] > 0", "undefined"),
        ("B[0] >= 0", "undefined"),
        ("min(a[t], (t, 1, 0)) == 0", "undefined"),
    ],
)
def test_conventions_of_models(show, expected):
    assert model_verdict({**DECLARED, "show": show}, MODEL) == expected


@pytest.mark.parametrize("change", [{"independent": ["X", "Y"]}, {"function": ["f: smooth(1)"]}])
def test_a_model_must_meet_the_declarations(change):
    assert model_verdict({**DECLARED, **change, "show": "0 == 1"}, MODEL) == "not a model"


def test_a_false_hypothesis_excuses_an_undefined_one():
    claim = {"given": ["1/x > 0", "x != 0"], "show": "x > 1"}
    assert [verdict(claim, {"x": Fraction(x)}) for x in range(3)] == ["outside", "refuted", "holds"]
    assert verdict({**claim, "given": ["1/x > 0"]}, {"x": Fraction(0)}) == "undefined"


@pytest.mark.parametrize("name", ["evaluator", "functions", "reals", "vectors", "models"])
def test_it_is_independent(name):
    source = Path(__file__).with_name(f"{name}.py").read_text("utf-8")
    assert [word for word in ("symlearn", "flint", "subject") if word in source] == []
