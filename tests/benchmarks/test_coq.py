"""Export stored certificates and have Coq check each file. With `pytest -s`, this prints the figures."""

import random
import resource
import statistics
from collections import Counter
from contextlib import suppress
from fractions import Fraction

import pytest

from symlearn.kernel.errors import Undecided
from symlearn.kernel.evaluation.evaluate import Effort
from symlearn.kernel.language.claims import read_scalar_claim
from symlearn.kernel.scalar.instances import Instance
from symlearn.reports.coq.sources import source

from ..reports.coq.compiler import HOLES, check_all, compile_file, compile_prelude, needs_coq
from ..stored.store import rows

pytestmark = needs_coq


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    compile_prelude(path := tmp_path_factory.mktemp("coq"))
    return path


def exported(certificates):
    texts = {}
    for name, certificate in certificates.items():
        with suppress(Undecided):
            texts[name] = source(name, certificate).text
    assert not any(map(HOLES.search, texts.values()))
    return texts


def shelf(name):
    return {row["certificate"]["name"]: row["certificate"] for row in rows(name)}


def audit(certificates, folder):
    texts = exported(certificates)
    done, given = (Counter(certificates[name]["kind"] for name in names) for names in (texts, certificates))
    print("\n" + "; ".join(f"{kind} {done[kind]}/{given[kind]}" for kind in given))
    assert {name: found.error for name, found in check_all(texts, folder).items() if found.error} == {}
    return len(texts) / len(certificates)


@pytest.mark.parametrize("name", ["pexact", "composition", "inequalities"])
def test_coq_refuses_no_file(name, folder):
    assert audit(shelf(name), folder) >= 0.7


def test_coq_agrees_with_the_evaluator_on_random_terms(random_term, folder):
    rng, certificates = random.Random(0), {}
    while len(certificates) < 120:
        show = f"{random_term(rng)} {rng.choice(['<=', '<', '==', '!='])} {random_term(rng, 2)}"
        claim = {"real": ["x", "y"], "int": ["n"], "show": show}
        point = {name: Fraction(rng.randint(-2, 6), rng.choice([1, 2, 7])) for name in "xy"}
        point["n"] = Fraction(rng.randint(0, 5))
        with suppress(Undecided):
            verdict = Instance(point, Effort()).verdict(read_scalar_claim(claim))
            if verdict == "refuted" or (verdict == "undefined" and rng.random() < 0.2):
                certificates[f"{show} at {', '.join(map(str, point.values()))}"] = {
                    "format": 1,
                    "kind": "counterexample",
                    "verdict": verdict,
                    "claim": claim,
                    "point": {name: str(x) for name, x in point.items()},
                }
    assert audit(certificates, folder) >= 0.7


def test_the_median_file_compiles_quickly(folder):
    """Each file has a process of its own, as a user would run it."""

    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    seconds = []
    for text in exported(dict(list(shelf("inequalities").items())[::10])).values():
        (folder / "timed.v").write_text(text, "utf-8")
        start = used()
        assert compile_file(folder / "timed.v").error is None
        seconds.append(used() - start)
    print(f"\n{len(seconds)} files: median {statistics.median(seconds):.1f} s, most {max(seconds):.1f} s")
    assert statistics.median(seconds) < 5
