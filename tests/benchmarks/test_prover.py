"""How many standard inequalities are proved, beside Z3 alone on the same claims and the same time."""

import statistics
import time
from collections import Counter
from pathlib import Path

from symlearn.claims.settle import settle_all
from symlearn.kernel.errors import SymlearnError
from symlearn.kernel.language.terms import Not
from symlearn.readers.claim_files import read_claim_files
from symlearn.runtime.workers import run
from symlearn.solvers.z3_bridge import Unsatisfiable, solve

SECONDS = 10


def ask_z3(claim):
    answer = solve([*claim.given, Not(claim.show)], integers=claim.integers, seconds=SECONDS)
    return isinstance(answer, Unsatisfiable)


def z3_proves(claim):
    try:
        return run(ask_z3, claim, seconds=SECONDS + 1)
    except SymlearnError:  # most are outside its language
        return False


def test_share_proved(capsys):
    (file,) = read_claim_files([Path(__file__).with_name("inequalities.toml")])
    results = {entry.name: result for entry, result in settle_all(file.entries, SECONDS, jobs=2)}
    proved = [result for result in results.values() if result.verdict == "proved"]
    with capsys.disabled():
        print(
            f"\nproved {len(proved)} of {len(results)},",
            f"{sum('z3' not in r.relies_on for r in proved)} without Z3;",
            f"median {statistics.median(r.seconds for r in results.values()):.2f} s;",
            f"Z3 alone {sum(z3_proves(entry.claim) for entry in file.entries)};",
            f"unknown: {', '.join(name for name, r in results.items() if r.verdict == 'unknown')}",
        )
    assert {result.verdict for result in results.values()} <= {"proved", "unknown"}


def test_the_whole_audit(measure):
    start = time.monotonic()
    reply, _, megabytes = measure("audit", "--jobs", 2)
    seconds, rows = time.monotonic() - start, reply["results"]
    print(f"\n{dict(Counter(row['verdict'] for row in rows))} in {seconds:.0f} s and {megabytes:.0f} MB")
    assert seconds < 60 and megabytes < 1024
