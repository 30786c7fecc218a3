"""A seeded slice of the generated cases of format 2."""

from dataclasses import replace

import pytest

from symlearn.kernel.checks.models import folding, grounding
from symlearn.kernel.logic import definedness

from . import format_2, subject
from .inferences import STEPS
from .run import batch
from .tally import Tally
from .test_generated import until

# The least numbers of cases that must be compared, about half of those that are.
FLOORS = {"model refuted": 10, "model undefined": 4, "normal form": 30, "obligations": 15}
# These speak of all vectors or of an integral, or hold for every finite law.
BEYOND = {"stationary", "dominated", "tail"}


def test_the_kernel_agrees_with_the_second_evaluator():
    tally = Tally()
    for seed in range(2):
        batch(seed, tally, format_2.ROUNDS)
    assert tally.faults == []
    assert {
        kind: tally.compared[kind] for kind, least in FLOORS.items() if tally.compared[kind] < least
    } == {}


def test_every_rule_on_finite_objects_is_generated():
    finite = {
        name for name, rule in subject.FORMAT_2_RULES.items() if ".analysis." not in rule.infer.__module__
    }
    assert finite - BEYOND == STEPS.keys(), "add the rule to tests/soundness/inferences.py"


@pytest.mark.parametrize("name", STEPS)
def test_every_rule_is_reached_and_accepted(name):
    tally = Tally()
    assert until(
        lambda: tally.compared[f"infer {name}"] >= 4, lambda *a: format_2.inferences(*a, name), tally, 200
    )
    assert tally.faults == []


@pytest.mark.parametrize(
    ("kind", "play"), [("derivation", format_2.inferences), ("forged derivation", format_2.forgeries)]
)
def test_whole_proofs_are_accepted(kind, play):
    tally = Tally()
    assert until(lambda: tally.compared[kind] >= 2, play, tally, 300)
    assert tally.faults == []


@pytest.mark.parametrize("name", ["instance", "peel", "split", "count", "termwise", "independent", "lemma"])
def test_a_rule_that_forgets_a_premise_is_caught(monkeypatch, name):
    rule, tally = subject.FORMAT_2_RULES[name], Tally()

    def forgetful(scope, **choices):
        found = rule.infer(scope, **choices)
        return replace(found, premises=found.premises[:-1])

    monkeypatch.setitem(subject.FORMAT_2_RULES, name, rule._replace(infer=forgetful))
    assert until(lambda: bool(tally.faults), lambda *a: format_2.inferences(*a, name), tally, 300)


@pytest.mark.parametrize(
    ("module", "name", "wrong", "play"),
    [
        (definedness, "in_domain", lambda _: [], format_2.obligations),
        (grounding, "either", folding.both, format_2.models),
    ],
)
def test_a_fault_outside_the_rules_is_caught(monkeypatch, module, name, wrong, play):
    monkeypatch.setattr(module, name, wrong)
    tally = Tally()
    with subject.lowered(subject.PATIENCE):
        assert until(lambda: bool(tally.faults), play, tally, 500)
