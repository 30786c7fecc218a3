"""No false claim is proved, even with the search's sampling switched off.

The search is bounded by counted work, and every false claim gets as much as proved its true neighbour.
tests/soundness gives the kernel random and forged certificates; here the real search makes them.
"""

from random import Random

import pytest

from symlearn.claims.prove import strategy
from symlearn.claims.prove.methods import plans
from symlearn.claims.prove.strategy import Stuck, find_proof
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.scalar.library import statement

from ..soundness.claims import edited, sample
from ..soundness.evaluator import verdict

TRUE = [
    ("x > -1", "ln(1 + x) <= x"),
    ("x > 0", "x*ln(x) >= x - 1"),
    ("0 <= x <= 1", "2^x <= 1 + x"),
    ("n >= 4", "2^n >= n^2"),
    ("n >= 1", "sum(1/i^2, (i, 1, n)) <= 2 - 1/n"),
    ("x >= 0 and y >= 0", "sqrt(x + y) <= sqrt(x) + sqrt(y)"),
    ("x > 0 and y > 0", "x/y + y/x >= 2"),
    ("n >= 1 and 0 <= x <= 1", "(1 - x)^n >= 1 - n*x"),
]
WORK = [0.02 * 3**k for k in range(8)]  # in seconds' worth


def proved(claim, work):
    found = find_proof(claim, work, strict=True)
    return not isinstance(found, Stuck) and not verify(found).unchecked


def fails(claim, rng):
    points = sample(rng, claim.table, 60)
    return any(verdict(claim.table, point) in ("refuted", "undefined") for point in points)


@pytest.mark.parametrize(("given", "show"), TRUE)
def test_a_true_claim_is_proved_and_its_false_mutants_are_not(given, show, monkeypatch):
    for module in (plans, strategy):  # so that the kernel alone stands in the search's way
        monkeypatch.setattr(module, "plausible", lambda goal: True)
    enough = next((work for work in WORK if proved(statement(given, show), work)), None)
    assert enough is not None
    rng = Random(show)
    mutants = [statement(*edited(rng, f"{given};{show}").split(";")) for _ in range(8)]
    false = [claim for claim in dict.fromkeys(mutants) if fails(claim, rng)][:2]
    assert false
    assert [claim.sentence() for claim in false if proved(claim, enough)] == []
