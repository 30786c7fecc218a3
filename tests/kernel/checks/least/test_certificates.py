"""Certificates of least integers, and their near misses."""

import pytest

from symlearn.claims.prove.strategy import find_proof
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import InputError, Rejected
from symlearn.kernel.evidence import certificate
from symlearn.kernel.language.claims import read_claim

TEST = "binom_le(n, 0.01, 0) <= 0.05"


def cover(show, *ranges, start=1, **claim):
    entries = [{"truth": truth} | ({} if last is None else {"to": last}) for last, truth in ranges]
    return certificate(
        "least", claim={"int": ["n"], "show": show, **claim}, ranges=entries, **{"from": start}
    )


def test_the_statement_says_only_what_the_ranges_show():
    found = f"299 is the least integer n >= 1 with {TEST}"
    assert verify(cover(TEST, (298, "false"), (299, "true"))).statement == found
    assert (
        verify(cover(TEST, (298, "false"), (None, "true"))).statement
        == f"{found}; it holds for every n >= 299"
    )
    assert verify(cover("n < 0", (None, "false"))).statement == "no integer n >= 1 has n < 0"
    window = cover("1/(n - 1) > 1/3", (1, "undefined"), (3, "true"), (None, "false"))
    assert verify(window).statement.endswith("it next fails at 4; it holds for no n >= 4")


@pytest.mark.parametrize(
    "wrong",
    [
        cover(TEST, (297, "false"), (None, "true")),
        cover(TEST, (299, "false"), (None, "true")),
        cover(TEST, (298, "undefined"), (None, "true")),
        cover(TEST, (298, "false")),
        cover(TEST),
        cover(TEST, (None, "false")),
        cover(TEST, (298, "false"), (5, "false"), (None, "true")),
        cover(TEST, (298, "False"), (None, "true")),
        cover("n > 0", (None, "true"), (None, "true")),
        cover("n > 0", (None, "true"), start=0),
        cover("n != 500", (None, "true")),
        cover("n^1.001 < 1e9*n", (None, "true"), start=100),
        cover("n == 50 or n > 99", (99, "false"), (None, "true")),
        cover("binom_le(n, 0.1, 0) < 0.729", (2, "false"), (None, "true")),
        cover("factorial(n/2) > 0", (9, "true"), start=2),
        cover("n/(n - 5) != 1", (9, "true")),
    ],
)
def test_near_misses_are_rejected(wrong):
    with pytest.raises(Rejected):
        verify(wrong)


@pytest.mark.parametrize(
    "malformed",
    [
        cover("n > 0", (None, "true"), given=["n > 5"]),
        cover("n > x", (None, "true"), real=["x"]),
        cover("n > 0", (True, "true")),
        cover("n > 0", (10**1001, "true")),
        cover("n > 0", (None, "true"), start="1"),
    ],
)
def test_malformed_certificates_are_refused(malformed):
    with pytest.raises(InputError):
        verify(malformed)


def test_an_embedded_proof_must_be_of_its_own_range_and_truth():
    def resting_on(given, truth="true"):
        proof = find_proof(read_claim({"int": ["n"], "given": [given], "show": "n^2 >= n"}), 60, strict=True)
        return {**cover("n^2 >= n"), "ranges": [{"truth": truth, "proof": proof}]}

    assert verify(resting_on("n >= 1")).statement.endswith("every n >= 1")
    for wrong in (resting_on("n >= 2"), resting_on("n >= 1", "false"), resting_on("n >= 1", "undefined")):
        with pytest.raises(Rejected):
            verify(wrong)


def test_cited_bounds_are_listed():
    tail = cover("binom_le(n, 1/2, n/4) <= 0.05", (None, "true"), start=100)
    assert verify(tail).lemmas == ("tail-divergence",)
