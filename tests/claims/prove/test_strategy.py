"""The same claim gets the same certificate, however the work is divided and whatever came before."""

import json
import os
import subprocess
import sys

import pytest

from symlearn.claims.prove import strategy
from symlearn.claims.prove.methods import solver
from symlearn.claims.prove.strategy import Prover, Stuck, find_proof
from symlearn.claims.statements import open_claim
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import Undecided
from symlearn.runtime.budget import SECOND

CLAIMS = [
    ("ln(1 + x) >= x/(1 + x)", ["x > -1"]),
    ("a*exp(-n*b) <= d", ["a > 0", "b > 0", "0 < d < a", "n >= ln(a/d)/b"]),
    ("sqrt(a + b + c) <= sqrt(a) + sqrt(b) + sqrt(c)", ["a >= 0", "b >= 0", "c >= 0"]),
    ("max(a + b, c + d) <= max(a, c) + max(b, d)", []),
]
QUADRATIC = open_claim("x^2 + x*y + y^2 >= 0")


@pytest.mark.parametrize(("show", "given"), CLAIMS[:2])
def test_the_division_of_the_work_changes_nothing(show, given):
    whole, sliced = (Prover(open_claim(show, given)) for _ in range(2))
    expected, turns = whole.run(60 * SECOND), 0
    while isinstance(found := sliced.run(500), Stuck):
        assert not found.final
        turns += 1
    assert turns > 1 and (found, sliced.spent) == (expected, whole.spent)


def test_hash_seeds_and_earlier_claims_change_nothing():
    script = (
        "import json; from symlearn.claims.prove.strategy import find_proof\n"
        "from symlearn.claims.statements import open_claim\n"
        f"print(json.dumps([find_proof(open_claim(*claim), 60) for claim in {CLAIMS[::-1]}]))"
    )
    elsewhere = subprocess.check_output(
        [sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": "1"}
    )
    assert json.loads(elsewhere)[::-1] == [find_proof(open_claim(*claim), 60) for claim in CLAIMS]


def test_a_plainly_false_claim_is_given_up_at_once():
    prover = Prover(open_claim("exp(x) <= 1 + x"))
    assert prover.run(1).final and prover.spent == 0


def test_z3_is_asked_at_a_fixed_point_and_never_when_strict(monkeypatch):
    monkeypatch.setattr(strategy, "_BEFORE_Z3", 0)
    assert verify(find_proof(QUADRATIC, 60)).unchecked
    assert not verify(find_proof(QUADRATIC, 60, strict=True)).unchecked
    monkeypatch.undo()
    assert not verify(find_proof(QUADRATIC, 60)).unchecked


def test_a_z3_that_overruns_costs_only_its_turn(monkeypatch):
    def overrun(*_, **__):
        raise Undecided("time ran out")

    monkeypatch.setattr(strategy, "_BEFORE_Z3", 0)
    monkeypatch.setattr(solver, "run", overrun)
    assert not verify(find_proof(QUADRATIC, 60)).unchecked
