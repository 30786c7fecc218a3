"""What users stored must open in every later release. `store.py` says how to add to it."""

import pytest

from symlearn.kernel.checks.models.model import KEYS
from symlearn.kernel.checks.verify import FORMATS, verify
from symlearn.kernel.logic import rules as logic
from symlearn.kernel.logic.analysis.quantities import STANDARD
from symlearn.kernel.logic.laws import LAWS
from symlearn.kernel.scalar.library import LEMMAS
from symlearn.kernel.scalar.rules import CHOICES, RULES
from symlearn.readers.certificates import matching_entry
from symlearn.readers.claim_files import read_claim_files

from .store import HERE, pinned_goals, replayed, rows

SHELVES = {path.stem: rows(path.stem) for path in sorted(HERE.glob("*.jsonl"))}
GOALS = {shelf: pinned_goals(shelf) for shelf in SHELVES}
STORED = {f"{shelf}/{row['certificate']['name']}": row for shelf in SHELVES for row in SHELVES[shelf]}
CERTIFICATES = [row["certificate"] for row in STORED.values()]

# The rules of format 1, with their choices. A row may be added, and none may change.
FORMAT_1_RULES = {
    "have": {"claim"},
    "cases": {"on"},
    "either": {"hypothesis"},
    "contrapose": {"hypothesis", "negated"},
    "forget": {"hypothesis"},
    "rewrite": {"target", "value"},
    "generalise": {"target", "name"},
    "change": {"old", "name", "forward", "backward"},
    "eliminate": {"name"},
    "lemma": {"claim", "values"},
    "scale": {"by"},
    "exceeds": {"bound", "strict"},
    "tighten": set(),
    "both_sides": {"right", "function", "exponent"},
    "combination": {"products"},
    "roots": {"name"},
    "monotone": {"name", "anchor", "rising", "strict", "kept"},
    "concave": {"name", "low", "high"},
    "bisect": {"tree"},
    "values": {"target"},
    "induction": {"name", "base", "rising"},
    "cut": {"target", "after"},
    "logarithms": {"target"},
    "termwise": {"target", "name", "partial"},
    "z3": set(),
    "differences": {"simplices", "rounds"},
    "holder": {"terms", "weights", "exponent", "larger"},
    "taylor": {"name", "order", "tree"},
    "ranges": {"name", "holds", "ends", "cites"},
    "vanishing": {"name"},
}


@pytest.mark.parametrize("name", STORED)
def test_a_stored_certificate_is_valid_and_leaves_the_same_goals(name):
    shelf, _, label = name.partition("/")
    unchecked, goals = replayed(STORED[name]["certificate"])
    assert unchecked <= STORED[name]["unchecked"]
    assert goals == GOALS[shelf].get(label, [])


def test_the_rules_keep_their_names_and_choices():
    assert {name: set(choices) for name, choices in CHOICES.items()} == FORMAT_1_RULES


def test_the_library_keeps_its_lemmas():
    lines = (HERE / "lemmas.txt").read_text("utf-8").splitlines()
    assert set(lines) <= {
        f"{name}: {lemma.show} | {lemma.given or 'always'}" for name, lemma in LEMMAS.items()
    }


def test_every_kind_and_rule_is_stored():
    kinds = {(version, kind) for version, checkers in FORMATS.items() for kind in checkers}
    assert {(found["format"], found["kind"]) for found in CERTIFICATES} == kinds
    steps = [step for found in CERTIFICATES if found["format"] == 1 for step in found.get("steps", ())]
    assert {step["rule"] for step in steps} == RULES.keys()


def steps_within(proof):
    for step in proof.get("steps", ()):
        yield step
        yield from steps_within(step)


def test_every_rule_fact_and_key_of_format_2_is_stored():
    """A step must give exactly its rule's choices, so replaying these pins those too."""
    later = [found for found in CERTIFICATES if found["format"] == 2]
    steps = [step for found in later for step in steps_within(found)]
    assert {step["rule"] for step in steps} == logic.RULES.keys()
    assert {step["fact"] for step in steps if step["rule"] == "standard"} == STANDARD.keys()
    for name, law in LAWS.items():
        own = (
            step for found in later if found["name"].startswith(f"law {name}") for step in steps_within(found)
        )
        assert {step["fact"] for step in own if step["rule"] == "law"} == law.facts.keys()
    assert {key for found in later for key in found.get("model", ())} == set(KEYS)


def test_a_stored_claim_file_still_says_what_its_certificates_settle():
    (file,) = read_claim_files([HERE / "format-1.toml"])
    assert (file.title, len(file.entries)) == ("Every key of a claim file", 7)
    for entry in file.entries:
        certificate = STORED[f"format-1/{entry.name}"]["certificate"]
        assert matching_entry(entry.name, certificate, file.entries) is entry
        assert verify(certificate).statement
