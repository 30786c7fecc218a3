"""The search for proofs about random variables. The kernel checks whatever it finds."""

import tomllib
from pathlib import Path

import pytest

from symlearn.claims.derive.deriver import Deriver
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.language.claims import read_claim

FILES = sorted(Path(__file__).parent.glob("*.toml"))
TABLES = {t.pop("name"): t for path in FILES for t in tomllib.loads(path.read_text("utf-8"))["claim"]}
# One for each method; tests/benchmarks/test_lemmas.py runs them all.
KINDS = [
    "cantelli", "jensen-logarithm", "donsker-varadhan", "freedman-step", "chernoff-lower",
    "subgamma-quantile", "subexponential-far-tail", "subgaussian-variance", "expected-maximum",
    "union-for-all-times", "union-for-a-sum", "mean-from-a-shifted-tail", "orlicz-mgf",
    "clipping-lowers-the-variance", "no-success-in-a-sample", "maximum-below-the-sum", "minimum-of-means",
    "moments-are-log-convex",
]  # fmt: skip


def checked(table):
    return verify(Deriver(claim := read_claim(table)).run(1)), claim


@pytest.mark.parametrize("name", KINDS)
def test_a_lemma_is_proved_with_nothing_cited(name):
    verified, claim = checked(TABLES[name])
    assert (verified.statement, verified.lemmas, verified.unchecked) == (claim.sentence(), (), ())


def test_a_root_is_integrable_if_its_radicand_is():
    assert not checked(TABLES["gaussian-norm"])[0].unchecked


def test_a_theorem_about_a_named_law_is_cited():
    assert checked(TABLES["lognormal-variance"])[0].lemmas == ("normal-mgf",)


def test_the_means_of_coins_add_up():
    table = {
        "int": ["n"],
        "real": ["p"],
        "random": ["X[i] ~ bernoulli(p)"],
        "given": ["n >= 1", "0 <= p <= 1"],
    }
    assert not checked({**table, "show": "sum(E[X[i]], (i, 1, n)) == n*p"})[0].unchecked


def test_a_hypothesis_may_guard_the_mean_of_another_variable():
    given = ["n >= 1", "all(E[X[i]] == 0 and E[Y[i]] == 1, (i, 1, n))"]
    table = {"int": ["n"], "random": ["X[i]", "Y[i]"], "given": given, "show": "E[X[1] + Y[1]] == 1"}
    assert not checked(table)[0].unchecked
