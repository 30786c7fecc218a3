"""No false claim is proved, even with the search's sampling switched off or by a forged certificate."""

import copy
import json
import re
from contextlib import suppress
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from symlearn.claims.prove import strategy
from symlearn.claims.prove.methods import plans
from symlearn.claims.prove.methods.estimates import derived
from symlearn.claims.prove.strategy import Stuck, find_proof
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import InputError, Rejected, Undecided, Undefined
from symlearn.kernel.evaluation.evaluate import Effort, admissible, holds
from symlearn.kernel.language.claims import read_claim
from symlearn.kernel.scalar.library import statement

EFFORT = Effort(precisions=(128, 256), terms=1000)
REALS = [Fraction(k, 6) for k in (-18, -6, -3, 0, 1, 3, 4, 6, 9, 12, 60)]
HYPOTHESES = ["x > 0", "x >= 0", "0 < x < 1", "y > x", "y >= 1", "0 <= y <= 1", "n >= 1", "n >= 0", "x != 1"]
TRUE = [
    ("x > -1", "ln(1 + x) <= x"),
    ("x > 0", "x*ln(x) >= x - 1"),
    ("0 <= x <= 1", "2^x <= 1 + x"),
    ("n >= 4", "2^n >= n^2"),
    ("n >= 1", "sum(1/i^2, (i, 1, n)) <= 2 - 1/n"),
    ("n >= 1", "factorial(n) <= n^n"),
    ("x >= 0 and y >= 0", "sqrt(x + y) <= sqrt(x) + sqrt(y)"),
    ("x > 0 and y > 0", "x/y + y/x >= 2"),
    ("0 <= x <= 1", "entropy(x) <= 1"),
    ("n >= 1 and 0 <= x <= 1", "(1 - x)^n >= 1 - n*x"),
]
EDITS = [("<=", "<"), (">=", ">"), (" > ", " >= "), ("<=", ">="), (">=", "<="), ("+", "-"), ("-", "+")]
EDITS += [
    ("1", "2"),
    ("1", "0"),
    ("2", "3"),
    ("2", "1"),
    ("0", "-1"),
    ("4", "3"),
    ("x)", "y)"),
    ("ln", "exp"),
]


def fails(claim):
    """Whether the claim is false or undefined at a point of a grid."""
    axes = (range(-1, 6) if name in claim.integers else REALS for name in claim.variables)
    for values in product(*axes):
        point = dict(zip(claim.variables, values, strict=True))
        try:
            if admissible(claim.given, point, EFFORT) and not holds(claim.show, point, EFFORT):
                return True
        except Undefined:
            return True
        except Undecided:
            continue
    return False


def edited(text, rng):
    spots = [(found.start(), old, new) for old, new in EDITS for found in re.finditer(re.escape(old), text)]
    places = [spot for spot in spots if not text[: spot[0]].endswith("log")]
    start, old, new = rng.choice(places) if places else (0, "", "")
    return text[:start] + new + text[start + len(old) :]


def proved(claim, seconds):
    found = find_proof(claim, seconds, strict=True)
    return not isinstance(found, Stuck) and verify(found) is not None


@pytest.fixture
def reckless(monkeypatch):
    """The search no longer drops false goals, so the kernel alone stands in its way."""
    for module in (plans, strategy):
        monkeypatch.setattr(module, "plausible", lambda goal: True)


@pytest.mark.parametrize(("given", "show"), TRUE)
def test_a_true_claim_is_proved_and_its_false_mutants_are_not(given, show, request):
    assert proved(statement(given, show), 60)
    request.getfixturevalue("reckless")
    rng = Random(show)
    mutants = [statement(*edited(f"{given};{show}", rng).split(";")) for _ in range(8)]
    false = [claim for claim in dict.fromkeys(mutants) if fails(claim)][:3]
    assert false
    assert [claim.sentence() for claim in false if proved(claim, 0.15)] == []


@pytest.mark.parametrize("seed", range(3))
def test_no_generated_claim_is_both_proved_and_false(random_term, reckless, seed):
    rng, count = Random(seed), 0
    for _ in range(50):
        left, op = random_term(rng, 2), rng.choice(["<=", "<", "==", "!=", ">=", ">"])
        right = rng.choice([edited(left, rng), edited(left, rng), random_term(rng, 1), "0"])
        claim = statement(" and ".join(rng.sample(HYPOTHESES, 3)), f"{left} {op} {right}")
        if proved(claim, 0.04):
            assert not fails(claim), claim.sentence()
            count += 1
    assert count >= 3


def mutated(certificate, rng):
    """A copy with one value edited, replaced by junk, or removed."""
    root = node = copy.deepcopy(certificate)
    while True:
        key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if not (node[key] and isinstance(node[key], dict | list) and rng.random() < 0.9):
            break
        node = node[key]
    old, chance = node[key], rng.random()
    if chance < 0.1:
        del node[key]
    elif chance < 0.35:
        node[key] = rng.choice(
            [None, True, -1, 10**30, "", "z3", "x", "1/0", "9^9^9", "H", [], {}, [[]], [0], "\x1b"]
        )
    else:
        node[key] = edited(old, rng) if isinstance(old, str) else old ^ 1 if isinstance(old, int) else []
    return root


@pytest.mark.parametrize(
    "name", ["ln-tangent", "exp-below", "exp-reciprocal", "factorial-linear", "stirling"]
)
def test_a_mutated_certificate_is_refused_or_proves_something_true(name):
    rng, refused = Random(name), 0
    for _ in range(80):
        forged = mutated(derived()[name], rng)
        refused += 1
        with suppress(Rejected, InputError):
            assert verify(forged).unchecked or not fails(read_claim(forged["claim"])), json.dumps(forged)
            refused -= 1
    assert refused > 40
