"""How many standard inequalities are proved, beside Z3 alone on the same claims and the same time."""

import statistics
import time
from collections import Counter
from pathlib import Path

import pytest

from symlearn.claims.prove.strategy import Stuck, find_proof
from symlearn.claims.settle import settle_all
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import SymlearnError
from symlearn.kernel.language.terms import Not
from symlearn.readers.claim_files import read_claim_files
from symlearn.runtime.workers import run
from symlearn.solvers.z3_bridge import Unsatisfiable, solve

from .rewriting import REWRITINGS

SECONDS = 10
SHARE_PROVED, SHARE_ON_TRUST, SHARE_SURVIVING = 0.93, 0.02, 0.95
WORK = 10  # seconds' worth, for each claim that is proved in this process
(FILE,) = read_claim_files([Path(__file__).with_name("inequalities.toml")])


def proof_of(claim, entry, proofs, work=WORK):
    found = find_proof(
        claim, work, using=[proofs[lemma] for lemma in entry.using if lemma in proofs], strict=True
    )
    if not isinstance(found, Stuck):
        verify(found)
    return found


@pytest.fixture(scope="module")
def proofs():
    found = {}
    for entry in FILE.entries:
        if not isinstance(proof := proof_of(entry.claim, entry, found), Stuck):
            found[entry] = proof
    assert len(found) >= SHARE_PROVED * len(FILE.entries)
    return found


def ask_z3(claim):
    answer = solve([*claim.given, Not(claim.show)], integers=claim.integers, seconds=SECONDS)
    return isinstance(answer, Unsatisfiable)


def z3_proves(claim):
    try:
        return run(ask_z3, claim, seconds=SECONDS + 1)
    except SymlearnError:  # most are outside its language
        return False


def test_share_proved(capsys):
    results = {entry.name: result for entry, result in settle_all(FILE.entries, SECONDS, jobs=2)}
    proved = [result for result in results.values() if result.verdict == "proved"]
    with capsys.disabled():
        print(
            f"\nproved {len(proved)} of {len(results)},",
            f"{sum('z3' not in r.relies_on for r in proved)} without Z3;",
            f"median {statistics.median(r.seconds for r in results.values()):.2f} s;",
            f"Z3 alone {sum(z3_proves(entry.claim) for entry in FILE.entries)};",
            f"unknown: {', '.join(name for name, r in results.items() if r.verdict == 'unknown')}",
        )
    assert {result.verdict for result in results.values()} <= {"proved", "unknown"}
    assert len(proved) >= SHARE_PROVED * len(results)
    assert sum("z3" in result.relies_on for result in proved) <= SHARE_ON_TRUST * len(proved)


def test_a_proof_survives_rewriting():
    """Of the claims that are proved with half the work, so that a proof at the limit is not counted lost."""
    proofs, lost = {}, []
    for entry in FILE.entries:
        if isinstance(proof := proof_of(entry.claim, entry, proofs, WORK / 2), Stuck):
            continue
        proofs[entry] = proof
        for rewrite in REWRITINGS:
            if isinstance(proof_of(rewrite(entry.claim), entry, proofs), Stuck):
                lost.append((entry, rewrite))
                print(f"lost: {entry.name} ({rewrite.__name__}), among the first {len(proofs)}", flush=True)
    count = len(proofs) * len(REWRITINGS)
    print(f"\n{count - len(lost)} of {count} rewritings of {len(proofs)} claims are proved")
    assert len(proofs) >= 0.85 * len(FILE.entries)
    assert len(lost) <= (1 - SHARE_SURVIVING) * count


def test_a_certificate_does_not_depend_on_earlier_claims(proofs):
    for entry in reversed(proofs):
        assert proof_of(entry.claim, entry, proofs) == proofs[entry], entry.name


def test_trivial_claims_are_cheap(measure, tmp_path):
    claims = (f'[[claim]]\nname = "c{k}"\nreal = ["x"]\nshow = "x^2 + {k} >= 0"\n' for k in range(1000))
    (tmp_path / "claims.toml").write_text("".join(claims))
    reply, seconds, _ = measure("check", tmp_path / "claims.toml")
    print(f"\na trivial claim takes {seconds:.1f} ms")
    assert [row["verdict"] for row in reply["results"]] == ["proved"] * 1000
    assert seconds < 20


def test_the_whole_audit(measure):
    start = time.monotonic()
    reply, _, megabytes = measure("audit", "--jobs", 2)
    seconds, rows = time.monotonic() - start, reply["results"]
    print(f"\n{dict(Counter(row['verdict'] for row in rows))} in {seconds:.0f} s and {megabytes:.0f} MB")
    assert seconds < 60 and megabytes < 1024
