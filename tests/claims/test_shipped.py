"""The certificates that ship with the provers, and the script that regenerates them."""

import json

import pytest

from symlearn.claims.derive.probability.library import SMALL_LAWS
from symlearn.claims.prove.methods.estimates import completed, derived
from symlearn.claims.prove.strategy import find_proof
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.language.claims import read_claim
from symlearn.kernel.scalar.library import LEMMAS, lemma_claim, statement

from .rederive import FILES, linked, regenerated, written

STILL_CITED = {"stirling": ("stirling-series",), "hypergeometric-divergence": ("hypergeometric-moment",)}


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_shipped_proof_is_valid_and_cites_nothing_that_is_derived(path):
    proof = json.loads(source := path.read_text("utf-8"))
    checked = verify(completed(proof))
    assert (checked.lemmas, checked.unchecked) == (STILL_CITED.get(path.stem, ()), ())
    assert written(linked(proof)) + "\n" == source


def test_the_stored_small_laws_are_valid():
    for line in SMALL_LAWS.read_text("utf-8").splitlines():
        assert not verify(completed(json.loads(line))).unchecked


def test_a_derivation_proves_just_what_the_library_states():
    names = derived().keys() & LEMMAS.keys()
    assert {"falling-factorial", "binomial-ratios", "sauer-moment", "tail-moment"} <= names
    assert all(read_claim(derived()[name]["claim"]) == lemma_claim(name) for name in names)


@pytest.mark.parametrize(
    ("given", "show"),
    [
        ("1 <= d <= n", "sauer(n, d) <= (e*n/d)^d"),
        ("n >= 1 and 0 < p < 1 and 0 < x <= 1", "binom_ge(n, p, (1 + x)*n*p) <= exp(-x^2*n*p/3)"),
    ],
)
def test_new_proofs_of_sauer_s_and_chernoff_s_bounds_cite_nothing(given, show):
    assert verify(find_proof(statement(given, show), 20, strict=True)).lemmas == ()


def test_a_lemma_is_regenerated_from_its_statement_and_not_from_itself():
    source = {"claim": derived()["exp-tangent"]["claim"]}
    proof = regenerated(source, read_claim(source["claim"]), 5)
    assert not verify(completed(proof)).unchecked and "exp-tangent" not in proof.get("using", ())
