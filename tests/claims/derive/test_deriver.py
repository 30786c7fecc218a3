"""The search for proofs of format 2. The kernel checks whatever it finds."""

import tomllib
from pathlib import Path

import pytest

from symlearn.claims.derive.deriver import Deriver
from symlearn.claims.prove.strategy import Prover, Stuck
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import Rejected
from symlearn.kernel.language.claims import read_claim
from symlearn.runtime.budget import SECOND

TABLES = {
    t.pop("name"): t for t in tomllib.loads(Path(__file__).with_name("lemmas.toml").read_text())["claim"]
}
# One for each method; tests/benchmarks/test_lemmas.py runs them all.
KINDS = [
    "log-sum", "titu", "softmax-below", "weierstrass", "triangle-for-sums", "some-term-is-below-the-mean",
    "monotone-is-above-the-first", "abel", "exchanged-sums", "weighted-majority", "young", "reverse-triangle",
    "projected-ogd", "self-bounding", "polyak-lojasiewicz", "quadratic-growth", "two-constants",
    "popoviciu", "adagrad-horizon", "weighted-best", "softmax-mean-near-max", "mean-of-vectors",
    "path-length", "potential-of-hedge", "hedge-with-a-prior", "ridge-stability", "one-point-changes",
    "gradient-step-is-nonexpansive", "inexact-descent", "variation-below-chi-square", "perturbed-contraction",
]  # fmt: skip


def derive(table, using=(), invariants=()):
    return Deriver(read_claim(table), using, invariants).run(SECOND / 10)


@pytest.mark.parametrize("name", KINDS)
def test_a_lemma_is_proved_and_its_proof_does_not_fit_the_opposite_claim(name):
    certificate = derive(TABLES[name])
    checked = verify(certificate)
    assert (checked.statement, checked.unchecked) == (read_claim(TABLES[name]).sentence(), ())
    with pytest.raises(Rejected):
        verify({**certificate, "claim": {**TABLES[name], "show": f"not ({TABLES[name]['show']})"}})


def test_a_lemma_with_a_harder_leaf_is_proved_in_a_later_round():
    claim = read_claim(TABLES["perceptron-with-hinge"])
    certificate = Deriver(claim).run(20 * SECOND)
    checked = verify(certificate)
    assert (checked.statement, checked.unchecked) == (claim.sentence(), ())
    with pytest.raises(Rejected):
        verify({**certificate, "claim": {**claim.table, "show": f"not ({claim.table['show']})"}})


def test_the_same_claim_gets_the_same_certificate_however_the_work_is_divided():
    claim = read_claim(TABLES["noisy-contraction"])
    deriver = Deriver(claim)
    while isinstance(found := deriver.run(1000), Stuck):
        assert not found.final
    assert found == Deriver(claim).run(10 * SECOND)


FIBONACCI = {
    "int": ["n"],
    "real": ["a[t]", "b[t]"],
    "given": ["n >= 0", "a[0] == 1", "b[0] == 1", "all(a[t + 1] == b[t] and b[t + 1] == a[t], (t, 0, oo))"],
    "show": "a[n] == 1",
}


def test_an_unknown_names_its_step_and_an_invariant_settles_it():
    deriver = Deriver(read_claim(FIBONACCI))
    assert isinstance(deriver.run(1), Stuck)
    assert "induction" in deriver.obstacle()
    for hint in ("all(a[t] == 1 and b[t] == 1, (t, 0, oo))", "a[n] == 1 and b[n] == 1"):
        verify(derive(FIBONACCI, invariants=[hint]))


def test_a_false_invariant_is_not_believed():
    assert isinstance(derive({**FIBONACCI, "show": "a[n] == 2"}, invariants=["a[n] == 2"]), Stuck)


def test_a_quantified_lemma_is_used_at_other_terms():
    lemma = derive(FIBONACCI, invariants=["all(a[t] == 1 and b[t] == 1, (t, 0, oo))"])
    given = ["m >= 0", "p[0] == 1", "q[0] == 1", "all(p[t + 1] == q[t] and q[t + 1] == p[t], (t, 0, oo))"]
    table = {"int": ["m"], "real": ["p[t]", "q[t]"], "given": given, "show": "p[m] >= 1/2"}
    certificate = derive(table, [lemma])
    assert lemma in certificate["using"]
    verify(certificate)


def test_a_scalar_claim_may_use_a_quantified_lemma_and_the_other_way_round():
    tangent = Prover(read_claim({"real": ["x"], "show": "exp(x) >= 1 + x"})).run(SECOND)
    table = {"int": ["n"], "real": ["a[i]"], "show": "sum(exp(a[i]) - 1 - a[i], (i, 1, n)) >= 0"}
    lemma = derive(table, [tangent])
    verify(derive({"int": ["m"], "show": "sum(exp(1/i) - 1 - 1/i, (i, 1, m)) >= 0"}, [lemma]))
