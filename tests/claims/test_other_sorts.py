"""Sequences, vectors, functions, random variables and constants, through everything that shows a result."""

import json
import shlex
import tomllib
from fractions import Fraction

import pytest
import sympy

import symlearn as sl
from symlearn.claims.api import state
from symlearn.claims.profile import profiles
from symlearn.claims.repair.beyond import constant_beyond
from symlearn.claims.repair.candidates import candidates
from symlearn.claims.repair.omissions import omissions
from symlearn.claims.repair.trials import Trials
from symlearn.claims.results import Entry
from symlearn.claims.settle import settle
from symlearn.claims.statements import checked_claim, open_claim
from symlearn.claims.typeset import statement_lines
from symlearn.claims.values import Law, NamedLaw, Sample, Samples, Table, Vector
from symlearn.cli.app import run
from symlearn.kernel.language.printer import text
from symlearn.reports.counterexamples import point_text, values_json
from symlearn.reports.repairs import claim_table, command

COIN = Law(((0, Fraction(1, 3)), (1, Fraction(2, 3))))


@pytest.mark.parametrize(
    ("x", "shown"),
    [
        (Table(("t",), {}, Vector((1, 0))), "x[t] = (1, 0) for all t"),
        (Table(("t", "i"), {(1, 2): 5}), "x[1, 2] = 5"),
        (Table(("i",), {}, COIN), "x[i] = 0 or 1 with probabilities 1/3, 2/3 for all i (independently)"),
        (
            Table(("i",), {}, COIN, same=True),
            "x[i] = 0 or 1 with probabilities 1/3, 2/3 for all i (all equal)",
        ),
        (NamedLaw("normal(0, 1)", -1), "x ~ normal(0, 1) (from minus the shared draw)"),
        (Samples((Sample(Vector((0, 1)), 2, Vector((1, 0))),)), "x(0, 1) = 2 with gradient (1, 0)"),
    ],
)
def test_each_kind_of_value_has_words_and_json(x, shown):
    assert point_text({"x": x}) == shown
    assert json.loads(json.dumps(values_json({"x": x}))) == values_json({"x": x})


@pytest.mark.parametrize(
    ("show", "declared", "typeset"),
    [
        ("sum(a[t], (t, 1, 2)) >= 0", {}, "{a}_{"),
        ("f(y) <= f(x)", {"vector": "x, y", "function": "f: convex"}, r"\text{convex}"),
        ("Var[X + Y] <= Var[X] + Var[Y]", {"random": ["X", "Y"]}, "with probabilities"),
        ("x^2 <= C*x", {"exists": "C"}, "every choice of C"),
    ],
)
def test_a_counterexample_is_typeset(show, declared, typeset):
    result = sl.prove(show, timeout=120, **declared)
    assert result.verdict == "refuted" and typeset in result._repr_latex_()


def test_a_picture_moves_one_number_in_the_model():
    *_, profile = profiles(
        sl.prove("Pr[Z >= t] <= exp(-t^2)", "t > 0", random="Z ~ normal(0, 1)", timeout=120)
    )
    assert profile.variable == "t" and {"holds", "refuted"} <= {x.state for x in profile.readings}
    assert all((x.left > x.right) == (x.state == "refuted") for x in profile.readings if x.left is not None)


def test_a_claim_can_be_pasted_as_a_table_or_a_command(capsys):
    claim = open_claim(
        "S[n] + f(u) + E[X[1]] + C < 0", ["n >= 1"], ["n"], let={"S[t]": "sum(a[s], (s, 1, t))"},
        vector=["u"], function=["f: convex, smooth(1)"], exists=["C"],
        random=["X[i] ~ normal(0, 1)"], independent=["X"],
    )  # fmt: skip
    (table,) = tomllib.loads("\n".join(claim_table(Entry("a", claim))))["claim"]
    assert checked_claim({key: x for key, x in table.items() if key != "name"}) == claim
    run([*shlex.split(command(claim))[1:], "--json", "--timeout", "0.1"])
    assert json.loads(capsys.readouterr().out)["results"][0]["claim"] == claim.sentence()


@pytest.mark.parametrize(
    ("show", "lower", "upper"),
    [
        ("dot(u, v) <= c*(‖u‖² + ‖v‖²)", "0.49", "0.5"),
        ("dot(u, u) + 2*dot(u, v) + dot(v, v) - 1 >= c", "-1", "-0.99"),
    ],
)
def test_the_best_constant_over_vectors(show, lower, upper):
    found = sl.best("c", show, vector="u, v", digits=2, timeout=200)
    assert (found.lower, found.upper) == (Fraction(lower), Fraction(upper))
    assert sl.verify(found.certificates["beyond"]).statement.startswith("it is false that for some positive")


@pytest.mark.parametrize(
    ("edge", "upwards", "value", "demand"),
    [(3, True, "3 + (floor(C) - 1)", "C >= 1 and c > 0"), (-3, False, "-3 - (floor(C) - 1)", "C >= 1")],
)
def test_integers_beyond_an_edge_start_at_the_edge(edge, upwards, value, demand):
    claim = open_claim("norm(u) > c", integers=["c"], vector=["u"])
    table = constant_beyond(claim, "c", Fraction(edge), upwards).table
    assert (table["let"]["c"], table["given"]) == (value, [demand])


def test_a_forgotten_sign_is_repaired():
    claim = open_claim("sum(a[t], (t, 1, n)) >= 0", integers=["n"])
    trials = Trials(claim, 120)
    trials.remember_certificate(claim, settle(claim, 120).certificate)
    found = next(candidates(claim, trials))
    assert (found.change, trials.settle(found.claim).verdict) == (
        "assume all(a[t] >= 0, (t, 1, n))",
        "proved",
    )


def test_independence_and_convexity_are_offered():
    claim = open_claim("E[X*Y] <= f(u)", random=["X, Y"], vector=["u"], function=["f: smooth(1)"])
    offered = dict(omissions(claim))
    assert offered["assume X, Y independent"].independent == ("X", "Y")
    assert offered["assume f convex"].table["function"] == ["f: smooth(1), convex"]


@pytest.mark.parametrize(
    ("show", "stated", "is_met"),
    [
        ("f(u) < f(u) + 1", {"vector": "u", "function": "f: strongly_convex(2), smooth(1)"}, False),
        ("f(u) < f(u) + 1", {"vector": "u", "function": "f: strongly_convex(1), smooth(2)"}, True),
        ("x <= 5", {"given": "C <= x <= 1, C > 2", "exists": "C"}, False),
        ("x <= C", {"given": "1/C <= x <= 1", "exists": "C"}, True),
        ("E[X] <= 1", {"given": "0 <= X <= 1, E[X] == 2", "random": "X"}, False),
        ("E[X] <= 1", {"given": "0 <= X <= 1, E[X] == 1/2", "random": "X"}, True),
        ("norm(u) <= 1", {"given": "dot(u, u) < 0", "vector": "u"}, False),
        ("a[1] < 1", {"given": "all(a[t] < 0, (t, 1, 2)), a[2] > 0"}, False),
    ],
)
def test_hypotheses_that_nothing_meets_are_remarked_on(show, stated, is_met):
    result = sl.prove(show, timeout=120, **stated)
    assert result.verdict == "proved"
    assert (result.vacuous is False) == is_met == (not result.remark)


def test_a_member_declares_a_sympy_sequence_and_not_its_index():
    x, t = sympy.IndexedBase("x"), sympy.Idx("t", (1, sympy.Symbol("n", integer=True)))
    assert state("norm(x[1]) >= 0", vector=[x[t]]).claim.sentence() == "for all vector x[t]: norm(x[1]) >= 0"
    with pytest.raises(sl.InputError, match=r"such as x\[i\]"):
        state("norm(x[1]) >= 0", vector=[x])


def test_a_series_that_sympy_has_compared_is_not_silently_proved():
    k = sympy.Symbol("k", integer=True)
    series = sympy.Sum(1 / k**2, (k, 1, sympy.oo))
    with pytest.warns(sl.ClaimWarning, match="the verdict is SymPy's"):
        sl.prove(series <= 2, timeout=60)
    stated = state(sympy.Le(series, 2, evaluate=False))
    assert stated.claim.table["show"] == "sum(1/k^2, (k, 1, oo)) <= 2" and not stated.warnings


@pytest.mark.parametrize(("show", "value"), [("sqrt(x) <= C*x", 1), ("ln(1 + x) <= C*x", 4)])
def test_a_picture_says_which_constants_it_takes(show, value):
    result = sl.prove(show, "x > 0", exists="C", timeout=120)
    profile = next(profiles(result))
    assert profile.fixed == {"C": value}
    assert ("refuted" in {x.state for x in profile.readings}) == (result.verdict == "refuted")


def test_a_picture_of_a_chain_has_the_link_that_fails():
    result = sl.prove("0 <= a[1]^2 <= x*a[1]^2", "x > 0", timeout=120)
    assert text(next(profiles(result)).comparison) == "a[1]^2 <= x*a[1]^2"


def test_the_value_of_a_series_is_enclosed():
    found = sl.best("c", "sum(1/k^2, (k, 1, oo)) <= c", digits=2, timeout=200)
    assert (found.lower, found.upper) == (Fraction("1.6"), Fraction("1.7"))
    assert "c <= 1.6" in sl.verify(found.certificates["beyond"]).statement


def test_only_the_weakest_forgotten_hypothesis_is_offered():
    found = sl.repair("Pr[X >= 1] <= E[X]", random="X", timeout=120)
    assert [x.change for x in found if "X" in x.change] == ["assume X >= 0"] == [found[0].change]


def test_a_range_is_offered_where_no_constant_works():
    claim = open_claim("sqrt(x) <= C*x", ["x > 0"], exists=["C"])
    trials = Trials(claim, 120)
    trials.remember_certificate(claim, settle(claim, 120).certificate)
    assert any(x.change == "assume x >= 1" for x in candidates(claim, trials))


def test_a_typeset_statement_says_that_expectations_are_finite():
    open_, fixed = (open_claim("E[X^2] >= 0", random=[x]) for x in ("X", "X ~ normal(0, 1)"))
    assert "finite" in statement_lines(open_)[0] and "finite" not in statement_lines(fixed)[0]
