"""Sequences, vectors, functions, random variables and quantifiers, as the parser reads them."""

import pickle

import pytest

from symlearn.kernel.errors import InputError
from symlearn.kernel.language.claims import read_claim, read_scalar_claim, undeclared
from symlearn.kernel.language.parser import parse_formula, parse_term
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.sorts import is_vector
from symlearn.kernel.language.terms import Var, substitute, variables

NAMES = {
    "int": ["n", "k[t]"],
    "real": ["c", "a[t]", "L[t, i]"],
    "vector": ["u", "x[t]"],
    "function": ["f: convex, smooth(c)"],
    "random": ["X", "Y[i] ~ bernoulli(a[i])"],
    "let": {"S[t]": "sum(a[s], (s, 1, t))", "w": "u - x[1]", "rare": "X >= c"},
}


def shown(show, **more):
    return read_claim({**NAMES, **more, "show": show}).show


@pytest.mark.parametrize(
    "source",
    [
        "all(any(L[t, i] > a[k[t] + 1], (i, 1, t)), (t, 1, oo))",
        "max(a[t], (t, 1, n)) >= min(c, 1)",
        "sum(a[t]*x[t]/c, (t, 1, n)) == 0",
        "all(f(v) >= f(u) + dot(grad(f, u), v - u), v)",
        "all(E[exp(s*(X - E[X]))] <= Var[X] + Pr[X > s or Y[n] == 0], s)",
        "integral(exp(-y^2), (y, -oo, oo)) > sum(indicator(a[t] > 0), (t, 0, oo))",
    ],
)
def test_a_formula_prints_as_it_is_read_and_travels(source):
    assert text(shown(source)) == source
    assert pickle.loads(pickle.dumps(shown(source))) == shown(source)
    with pytest.raises(InputError):
        parse_formula(source)


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("S[n + 1] > 0", "sum(a[s], (s, 1, n + 1)) > 0"),
        ("sum(S[s], (s, 1, n)) > 0", "sum(sum(a[s], (s, 1, s)), (s, 1, n)) > 0"),
        ("norm(w) > 0", "norm(u - x[1]) > 0"),
        ("Pr[rare] > 0", "Pr[X >= c] > 0"),
        ("c > 0 or c < -1 implies c > 1 implies n > 0", "not (c > 0 or c < -1) or not c > 1 or n > 0"),
    ],
)
def test_abbreviations(short, long):
    assert shown(short) == shown(long)


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("u + 1 == u", "column 3.*vector on one side"),
        ("u == c", "vector on one side"),
        ("u*u > 0", r"dot\(u, v\)"),
        ("u^2 > 0", "norm"),
        ("c/u == u", "needs a number"),
        ("u <= u", "needs a number"),
        ("abs(u) > 0", "expected a number, not a vector"),
        ("norm(c) > 0", "expected a vector"),
        ("a[c] > 0", "column 3.*must be an integer"),
        ("a[n/2] > 0", "must be an integer"),
        ("a[floor(X)] > 0", "cannot be random"),
        ("sum(1, (i, 1, X)) > 0", "cannot be random"),
        ("a > 0", r"declared as a\[t\]"),
        ("a(n) > 0", r"write a\[t\]"),
        ("L[1] > 0", r"L\[t, i\]"),
        ("c[1] > 0", "without an index"),
        ("f > 0", "is a function"),
        ("E(X) > 0", r"write E\[...\]"),
        ("Pr[X] > 0", "expected a condition"),
        ("prod(a[t], (t, 1, oo)) > 0", "must be finite"),
        ("sum(a[t], (t, oo, 1)) > 0", "cannot start at oo"),
        ("c < oo", "not declared"),
        ("all(norm(v) > v, v)", "needs a number"),
        ("n(n + 1) > 0", r"n\*\("),
    ],
)
def test_a_wrong_sort_is_named(source, advice):
    with pytest.raises(InputError, match=advice):
        shown(source)


@pytest.mark.parametrize(
    ("more", "advice"),
    [
        ({"function": ["f: concave"]}, "not one of"),
        ({"function": ["f: smooth"]}, r"smooth\(b\)"),
        ({"function": ["f[i]"]}, "no index"),
        ({"random": ["X", "Y ~ normal(E[X], 1)"]}, "cannot depend"),
        ({"independent": ["c"]}, "not the name of a random variable"),
        ({"exists": ["c"]}, "twice"),
    ],
)
def test_a_wrong_declaration_is_named(more, advice):
    with pytest.raises(InputError, match=advice):
        shown("0 < 1", **more)


def test_released_claims_may_use_the_new_names():
    names = ["E", "Pr", "oo", "inf", "all", "implies", "norm", "indicator"]
    claim = read_scalar_claim({"int": names, "show": f"sum(i, (i, inf, oo)) > {' + '.join(names)}"})
    assert variables(claim.show) == set(names)
    assert shown("E[n] > 0", real=[*NAMES["real"], "E[t]"]).left.op == "entry"


def test_infinity_is_a_variable_if_it_is_used_as_one():
    assert undeclared({"show": "sum(2^(-i), (i, 1, inf)) < 2"}) == []
    assert undeclared({"show": "sum(2^(-i), (i, 1, inf)) < inf"}) == ["inf"]
    assert undeclared({"random": ["Z[i] ~ normal(m[i], v)"], "show": "E[Z[1]] > 0"}) == ["m[i]", "v"]


@pytest.mark.parametrize(
    "table",
    [
        {"show": "all(i > 0, (i, 1, 2))"},
        {"show": "sum(1, (i, 1, oo)) > 0"},
        {"show": "indicator(1 > 0) > 0"},
        {"exists": ["C"], "show": "C > 0"},
        {"real": ["a[t]"], "show": "1 > 0"},
    ],
)
def test_format_1_refuses_what_it_cannot_say(table):
    with pytest.raises(InputError, match="format 1"):
        read_scalar_claim(table)


def test_substitution_respects_every_binder():
    formula = shown("all(indicator(max(a[t] + c, (t, 1, n)) > s) == 1, s)")
    assert variables(substitute(formula, {"c": parse_term("s + t")})) == {"a", "n", "s", "t"}
    scope = read_claim({**NAMES, "show": "0 < 1"}).scope
    moved = substitute(
        shown("all(dot(v, u) > 0, v)"), {"u": substitute(parse_term("2*u", scope, "v"), {"u": Var("v")})}
    )
    assert text(moved) == "all(dot(v1, 2*v) > 0, v1)"
    assert is_vector(moved.variable)


def test_nested_quantifiers_over_vectors_are_refused_quickly(monkeypatch):
    for module in ("operators", "binders"):
        monkeypatch.setattr(f"symlearn.kernel.language.{module}.MAX_SIZE", 5000)
    names = [f"v{k}" for k in range(40)]
    source = f"norm({' + '.join(names)}) >= 0"
    for name in names:
        source = f"all({source}, {name})"
    with pytest.raises(InputError, match="parts"):
        shown(source)


@pytest.mark.parametrize(
    ("table", "sentence"),
    [
        (
            {"real": ["x"], "given": ["x > 1 or\nx < 0", "x < -0.5"], "show": "x < 1e-9"},
            "for all real x with (x > 1 or x < 0) and x < -0.5: x < 1e-9",
        ),
        (
            {"real": ["i"], "let": {"b": "2*i", "unused": "i + 1"}, "show": "b <= sum(b, (i, 1, 3))"},
            "for all real i: b <= sum(2*i, (i, 1, 3)), where b = 2*i",
        ),
        (
            {"exists": ["C"], "random": ["X[i]"], "independent": ["X"], "show": "E[X[1]] <= C"},
            "for some positive C, for all random X[i] (X independent), if each expectation is finite: "
            "E[X[1]] <= C",
        ),
    ],
)
def test_the_sentence_is_printed_from_the_terms(table, sentence):
    assert read_claim(table).sentence() == sentence
