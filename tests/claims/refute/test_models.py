from fractions import Fraction
from pathlib import Path

import pytest

from symlearn.claims.refute.models.evidence import carried_over
from symlearn.claims.refute.refuter import Refuter
from symlearn.claims.values import Expression, Formula, Law, NamedLaw, Table, Vector
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.language.claims import read_claim
from symlearn.readers.claim_files import read_claim_files
from symlearn.runtime.budget import SECOND

FALSE = {
    e.name: e.claim for e in read_claim_files([Path(__file__).with_name("false_lemmas.toml")])[0].entries
}
# One of each kind; tests/benchmarks/test_refutation.py runs them all.
KINDS = """
    hedge-regret-too-small endless-growth endless-positive-decay integer-sequence real-limit some-real
    three-orthogonal every-direction lipschitz-gradient-jumps endless-descent khintchine dependent-normals
    normal-squares poisson-gaussian-tail sub-gaussian-variance endless-draws two-constants
    demand-on-a-constant pole-for-every-constant
""".split()  # noqa: SIM905


def scene(name):
    refuter = Refuter(FALSE[name])
    return refuter.scene(refuter.run(10 * SECOND))


@pytest.mark.parametrize("name", KINDS)
def test_each_kind_of_fault_is_found_and_described(name):
    refuter = Refuter(FALSE[name], shrinking=False)
    found = refuter.run(10 * SECOND)
    assert verify(found.certificate).statement.endswith(FALSE[name].sentence())
    assert refuter.scene(found).values().keys() == set(FALSE[name].sorts) - set("ABC")


def test_a_counterexample_is_small():
    assert scene("three-orthogonal").values()["w"] == Vector((0, 0, 1))
    half = Fraction(1, 2)
    assert scene("markov-signed").values() == {"t": 1, "X": Law(((-1, half), (1, half)))}
    found = scene("chebyshev-sum-unsorted").values()
    assert found["n"] == 2
    assert all(abs(x) <= 2 for name in "ab" for x in found[name].entries.values())


def test_rules_formulas_and_laws_are_shown():
    growth = scene("endless-growth").values()["a"]
    assert isinstance(growth, Table)
    assert growth.rest == Expression("a[t - 1] + 1/a[t - 1]")
    assert isinstance(scene("bounded-below-gradient").values()["f"], Formula)
    assert scene("uniform-variance").values()["U"] == NamedLaw("uniform(0, 1)")
    assert scene("variance-adds").values()["X"].jointly_with == ("Y",)


def test_the_instance_that_fails_is_named():
    claim = read_claim({"real": ["a[t]"], "given": ["a[1] == 0"], "show": "all(a[t] <= t - 1, (t, 1, 2))"})
    refuter = Refuter(claim)
    (failure,) = refuter.scene(refuter.run(SECOND)).failures()
    assert failure.text == "a[2] <= 2 - 1"
    assert failure.left.exact > failure.right.exact == 1
    assert scene("almost-sure-conclusion").failures()[0].text == "Pr[X <= 2*E[X]] == 1"


@pytest.mark.parametrize(
    ("name", "term", "reason"),
    [
        ("empty-maximum", "max(a[i], (i, 1, n))", "empty range"),
        ("logarithm-of-zero", "ln(X)", "logarithm"),
        ("variance-may-vanish", "Z", "normal(0, 0) is out of range"),
        ("negative-smoothness", "f: smooth(-1)", "negative"),
    ],
)
def test_the_undefined_term_is_named(name, term, reason):
    found = scene(name).undefined()
    assert found[0] == term
    assert reason in found[1]


def test_the_counterexample_does_not_depend_on_how_the_work_is_divided():
    refuter = Refuter(claim := FALSE["lipschitz-gradient-jumps"])
    while (found := refuter.run(777)) is None:
        assert not refuter.finished
    assert found.certificate == Refuter(claim).run(10 * SECOND).certificate


@pytest.mark.parametrize(("hypothesis", "met"), [("E[X^2] >= 1", True), ("E[X^2] > 2", False)])
def test_a_model_of_the_hypotheses(hypothesis, met):
    given = ["all(E[exp(s*X)] <= exp(s^2/2), s)", hypothesis]
    refuter = Refuter(read_claim({"random": ["X"], "given": given, "show": "Var[X] >= 0"}))
    assert refuter.meet(SECOND / 4) == met == refuter.admissible


def test_a_model_is_tried_on_a_variant():
    claim = FALSE["markov-signed"]
    found = Refuter(claim).run(SECOND).certificate
    assert carried_over(found, read_claim(claim.table | {"show": "Pr[X >= t] <= 2*E[X]/t"})) is not None
    assert carried_over(found, read_claim(claim.table | {"show": "Pr[X >= t] <= E[abs(X)]/t"})) is None
