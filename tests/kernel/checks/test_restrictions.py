import copy

import pytest

from symlearn.claims.restrictions import Recorder
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import Rejected
from symlearn.kernel.evidence import certificate
from symlearn.kernel.language.claims import read_claim

CLAIM = {"int": ["n"], "given": ["n >= 1"], "show": "concepts(restrict(halfspaces, grid(n, 2))) <= 13"}


def evidence(name, side, dimension):
    recorder = Recorder(read_claim(CLAIM))
    recorder(name, side, dimension)
    return recorder.evidence[0]


def check(*entries):
    fields = {"claim": CLAIM, "verdict": "refuted", "point": {"n": "2"}, "restrictions": list(entries)}
    return verify(certificate("counterexample", **fields))


def test_the_splittings_of_the_grid_are_accepted():
    assert check(evidence("halfspaces", 2, 2)).unchecked == ()


def test_evidence_is_needed():
    with pytest.raises(Rejected, match="no evidence"):
        check(evidence("halfspaces", 3, 2))


@pytest.mark.parametrize(
    ("source", "change", "why"),
    [
        (("polynomials:2", 2, 2), {"class": "halfspaces"}, "not by"),
        (("halfspaces", 3, 2), {"side": 2}, "not of grid"),
        (("halfspaces", 2, 2), {"side": 10**50}, "limited"),
        (("halfspaces", 2, 2), {"dimension": 0}, "positive"),
    ],
)
def test_the_splittings_of_something_else_are_rejected(source, change, why):
    with pytest.raises(Rejected, match=why):
        check(evidence(*source) | change)


def test_an_incomplete_list_is_rejected():
    entry = copy.deepcopy(evidence("halfspaces", 2, 2))
    entry["splittings"]["splittings"].pop()
    with pytest.raises(Rejected, match="more splittings"):
        check(entry)
