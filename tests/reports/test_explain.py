from pathlib import Path

import pytest

from symlearn.kernel.errors import Rejected
from symlearn.kernel.evidence import load_json
from symlearn.reports.explain import explain

STORED = (Path(__file__).parent.parent / "stored" / "format-1.jsonl").read_text("utf-8").splitlines()
PROOFS = [found for line in STORED if (found := load_json(line)["certificate"])["kind"] == "proof"]


@pytest.mark.parametrize("proof", PROOFS, ids=lambda proof: proof["name"])
def test_each_line_has_a_goal_and_a_reason_and_no_hole_is_hidden(proof):
    lines = explain(proof)
    if proof.get("steps"):
        assert all(line.partition(": ")[2] or line.split()[0] in ("write", "the") for line in lines)
    holes = any(step["rule"] == "z3" for step in proof.get("steps", ()))
    assert holes == any("Z3's word" in line for line in lines)


def test_a_false_proof_is_not_explained():
    claim = {"real": ["x"], "show": "x^2 > x"}
    with pytest.raises(Rejected):
        explain({"claim": claim, "then": [0], "steps": [{"rule": "roots", "name": "x"}]})
