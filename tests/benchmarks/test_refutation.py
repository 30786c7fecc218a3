"""The CPU time that the refuter alone takes on each false claim. Run with -s to see the figures."""

import os
import statistics
from pathlib import Path

import pytest

from symlearn.claims.refute.refuter import Refuter
from symlearn.readers.claim_files import read_claim_files
from symlearn.runtime.budget import SECOND

DEVELOPED_ON = Path(__file__).parent.parent / "claims" / "refute"
HELD_OUT = Path(__file__).with_name("lemmas.toml")


def cpu():
    return sum(os.times()[:4])


def missed(path, work):
    """The names of the false claims of a file that the work does not refute."""
    seconds, left = {}, []
    for entry in read_claim_files([path])[0].entries:
        if path != HELD_OUT or entry.expect == "refuted":
            start = cpu()
            if Refuter(entry.claim).run(work) is None:
                left.append(entry.name)
            seconds[entry.name] = cpu() - start
    print(f"\nrefuted {len(seconds) - len(left)} of {len(seconds)}, in {sum(seconds.values()):.0f} s")
    print(f"median {statistics.median(seconds.values()):.2f} s; missed {left}")
    for name in sorted(seconds, key=seconds.get)[-5:]:
        print(f"{name}: {seconds[name]:.1f} s")
    return left, len(seconds)


@pytest.mark.parametrize("name", ["false_claims.toml", "false_lemmas.toml"])
def test_every_claim_that_the_search_was_developed_on_is_refuted(name):
    assert missed(DEVELOPED_ON / name, 25 * SECOND)[0] == []


def test_nine_in_ten_of_the_held_out_false_lemmas_are_refuted():
    left, count = missed(HELD_OUT, 8 * SECOND)
    assert len(left) <= count / 10
