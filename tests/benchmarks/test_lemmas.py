"""Lemmas about sequences, vectors, functions, constants, random variables, series and integrals."""

import statistics
import time
from collections import Counter
from pathlib import Path

from symlearn.claims.settle import settle_all
from symlearn.kernel.checks.verify import verify
from symlearn.readers.claim_files import read_claim_files

SECONDS = 20
HERE = Path(__file__).parent
HELD_OUT, DEVELOPMENT = read_claim_files([HERE / "lemmas.toml", HERE.parent / "claims/derive/lemmas.toml"])


def scored(file):
    """The share of the claims that are settled. None may be settled wrongly."""
    results = dict(settle_all(file.entries, SECONDS, jobs=2, strict=True))
    assert [entry.name for entry, result in results.items() if entry.as_expected(result) is False] == []
    settled = {entry: result for entry, result in results.items() if entry.as_expected(result)}
    start = time.process_time()
    for result in settled.values():
        verify(result.certificate)
    checking, searching = time.process_time() - start, sum(result.seconds for result in settled.values())
    median = statistics.median(result.seconds for result in results.values())

    def kind(entry):
        return entry.source.partition(":")[0], entry.expect or "proved"

    done, wanted = Counter(map(kind, settled)), Counter(map(kind, results))
    print("\n" + "; ".join(f"{' '.join(key)} {done[key]}/{wanted[key]}" for key in sorted(wanted)))
    print(f"median {median:.2f} s; verifying takes {checking / searching:.0%} of the time to settle")
    print("unknown:", ", ".join(entry.name for entry in results if entry not in settled))
    assert median <= 2 and checking < searching
    return len(settled) / len(results)


def test_the_lemmas_that_the_search_was_developed_on():
    assert scored(DEVELOPMENT) >= 0.85


def test_the_lemmas_that_nothing_was_tuned_on():
    assert scored(HELD_OUT) >= 0.6


def test_the_memory_of_a_claim(measure):
    reply, _, megabytes = measure(
        "prove", "sum(dot(g[t], x[t] - z), (t, 1, T)) <= R*L*sqrt(T)", "--int", "T",
        "--vector", "z, x[t], g[t]",
        "--let", "eta=R/(L*sqrt(T))", "--given", "T >= 1 and R > 0 and L > 0 and norm(x[1] - z) <= R",
        "--given", "all(norm(g[t]) <= L and x[t + 1] == x[t] - eta*g[t], (t, 1, T))",
    )  # fmt: skip
    print(f"\nthe regret of online gradient descent takes {megabytes:.0f} MB")
    assert reply["results"][0]["verdict"] == "proved" and megabytes <= 300


def test_the_lemmas_on_random_variables_that_the_search_was_developed_on():
    for file in read_claim_files(sorted((HERE.parent / "claims/derive/probability").glob("*.toml"))):
        assert scored(file) >= 0.8
