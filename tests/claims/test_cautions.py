"""Warnings that a claim may not say what was meant."""

import json

import pytest

import symlearn as sl
from symlearn.claims.cautions import ClaimWarning, claim_warnings
from symlearn.claims.statements import open_claim
from symlearn.cli.app import run


@pytest.mark.parametrize(
    ("show", "meaning"),
    [
        ("sum(a_t, (t, 1, 3)) > 0", "write a[t]"),
        ("all(aₜ > 0, (t, 1, 3))", "write a[t]"),
        ("sum(prod(a_ij, (i, 1, 3)), (j, 1, 3)) > 0", "write a[i, j]"),
        ("1 + t <= E**t", "exp(t)"),
        ("x < oo", "infinity"),
        ("µ == μ", "look alike"),
        ("ϵ == ε", "look alike"),
        ("x == х", "U+0445"),
        ("е > 2", "look alike"),
        ("eps > ε", "two names"),
        ("Delta > Δ", "two names"),
    ],
)
def test_a_likely_slip_gets_its_likely_meaning(show, meaning):
    assert meaning in claim_warnings(open_claim(show))[0]


@pytest.mark.parametrize(
    ("show", "given"),
    [
        ("sum(a_0*a_max*a[t], (t, 1, 3)) > a_t", []),
        ("E^2 > 0", ["E > 1"]),
        ("δ < Δ + rho*p + ν*v + eps", []),
    ],
)
def test_no_warning_without_cause(show, given):
    assert claim_warnings(open_claim(show, given)) == ()


@pytest.mark.parametrize(
    ("show", "given", "guard"),
    [("x > 1", "ln(x) > 0 and x > 1/2", "x > 1/2"), ("1/x^2 > 0 or x == 0", (), "x == 0")],
)
def test_an_undefined_that_is_due_to_the_order(show, given, guard):
    with pytest.warns(ClaimWarning, match=f"order.*write {guard} first"):
        assert sl.prove(show, given, timeout=60).verdict == "undefined"


def test_an_undefined_that_no_order_would_mend():
    result = sl.prove("x > 1", "ln(x) > 0 and y == y", timeout=60)
    assert (result.verdict, result.warnings) == ("undefined", ())


def test_a_command_warns_on_standard_error_and_in_its_json(capsys):
    assert run(["prove", "µ == μ", "--json"]) == 1
    shown = capsys.readouterr()
    reply = json.loads(shown.out)
    assert reply["warnings"] == reply["results"][0]["warnings"] != [] and "alike" in shown.err
