"""The structure of a proof certificate."""

import pytest

from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import InputError, Rejected

CLAIM = {"real": ["x"], "show": "x^2 + 1 > x"}
ROOTS = {"rule": "roots", "name": "x"}


def proof(steps, then=(0,), claim=CLAIM, **more):
    return {"format": 1, "kind": "proof", "claim": claim, "then": list(then), "steps": steps, **more}


def test_a_proof_names_what_it_established():
    verified = verify(proof([ROOTS]))
    assert (verified.statement, verified.lemmas, verified.unchecked) == (
        "for all real x: x^2 + 1 > x",
        (),
        (),
    )


@pytest.mark.parametrize(
    ("certificate", "problem"),
    [
        (proof([ROOTS], then=[]), "1 goals remain"),
        (proof([ROOTS], then=[-1]), "later step"),
        (proof([{"rule": "scale", "by": "1", "then": [0]}]), "later step"),
        (proof([{"rule": "trust"}]), "not a rule"),
        (proof([{**ROOTS, "then": [1]}, ROOTS]), "0 goals remain"),
        (proof([{"rule": "lemma", "claim": "riemann", "values": {}}]), "not in the library"),
        (proof([{"rule": "lemma", "claim": 0, "values": {}}]), "no earlier proof"),
        (proof([ROOTS], claim={**CLAIM, "show": "x^2 > x"}), "may fail near"),
        (proof([ROOTS], using=[proof([ROOTS], claim={**CLAIM, "show": "x^2 > x"})]), "may fail near"),
        ({"format": 1, "kind": "proof", "claim": CLAIM, "restrictions": []}, "do not confine"),
    ],
)
def test_a_gap_is_rejected(certificate, problem):
    with pytest.raises(Rejected, match=problem):
        verify(certificate)


@pytest.mark.parametrize(
    "change", [{"format": 3}, {"format": True}, {"kind": "poem"}, {"steps": [{"rule": "roots"}]}]
)
def test_a_malformed_certificate_is_bad_input(change):
    with pytest.raises(InputError):
        verify(proof([ROOTS]) | change)


def test_z3s_word_is_passed_on_by_a_proof_that_uses_it():
    use = {"rule": "lemma", "claim": 0, "values": {"x": "x"}}
    assert len(verify(proof([use], using=[proof([{"rule": "z3"}])])).unchecked) == 1


def test_a_finite_range_is_evaluated_to_its_last_point():
    def exhaustive(last):
        claim = {"int": ["n"], "given": [f"1 <= n <= {last}"], "show": "2^n < 100*n^2"}
        return {"format": 1, "kind": "proof", "claim": claim, "restrictions": []}

    assert not verify(exhaustive(14)).unchecked
    with pytest.raises(Rejected, match="n = 15"):
        verify(exhaustive(15))
