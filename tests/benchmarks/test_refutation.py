"""The CPU time that the refuter alone takes on each false claim. Run with -s to see the figures."""

import os
import statistics
from pathlib import Path

from symlearn.claims.refute.refuter import Refuter
from symlearn.readers.claim_files import read_claim_files
from symlearn.runtime.budget import SECOND

CLAIMS = Path(__file__).parent.parent / "claims" / "false_claims.toml"


def cpu():
    return sum(os.times()[:4])


def test_every_false_claim_is_refuted():
    seconds, missed = {}, []
    for entry in read_claim_files([CLAIMS])[0].entries:
        start = cpu()
        if Refuter(entry.claim).run(25 * SECOND) is None:
            missed.append(entry.name)
        seconds[entry.name] = cpu() - start
    print(f"\nrefuted {len(seconds) - len(missed)} of {len(seconds)}, in {sum(seconds.values()):.0f} s")
    print(f"median {statistics.median(seconds.values()):.2f} s")
    for name in sorted(seconds, key=seconds.get)[-5:]:
        print(f"{name}: {seconds[name]:.1f} s")
    assert not missed
