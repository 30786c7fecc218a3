"""A seeded slice of the generated cases. docs/soundness.md says what they check, and how to add to them."""

from contextlib import suppress
from random import Random

import pytest

from symlearn.kernel.evaluation import long_sums
from symlearn.kernel.functions import binomial_tail

from . import certificates, steps, subject
from .claims import sample
from .evaluator import verdict
from .reals import Unsure
from .rules import RULES
from .run import batch
from .tally import Tally

BATCHES = 6
# The least numbers of cases that must be compared, about half of those that are.
FLOORS = {
    "value": 250,
    "claim": 100,
    "refuted": 12,
    "undefined": 5,
    "evaluation": 3,
    "range": 25,
    "least": 8,
}


def until(enough, play, tally, most):
    """Play seeded rounds until there is enough, so that a change to the generator needs no lucky seed."""
    for number in range(most):
        if enough():
            break
        with suppress(Unsure):
            play(Random(number), tally)
    return enough()


def test_the_kernel_agrees_with_the_second_evaluator():
    tally = Tally()
    for seed in range(BATCHES):
        batch(seed, tally)
    assert tally.faults == []
    assert {
        kind: tally.compared[kind] for kind, floor in FLOORS.items() if tally.compared[kind] < floor
    } == {}


@pytest.mark.parametrize("name", subject.RULES)
def test_every_rule_is_reached_and_accepted(name):
    assert name in RULES, "add the rule to tests/soundness/rules.py"
    tally = Tally()
    assert until(lambda: tally.compared[f"step {name}"] >= 2, lambda *a: steps.walk(*a, name), tally, 400)
    assert tally.faults == []


def test_every_function_is_reached_and_evaluated():
    tally, wanted = Tally(), subject.FUNCTIONS - {"restrict", "grid", "cube"} | {"sum", "prod"}
    until(lambda: wanted <= tally.functions.keys(), certificates.values, tally, 5000)
    assert wanted - tally.functions.keys() == set(), "add these to claims.py and functions.py"
    assert tally.faults == []


@pytest.mark.parametrize(
    ("kind", "play"),
    [
        ("proof", certificates.proofs),
        ("proof using", certificates.stored_lemmas),
        ("forgery", certificates.forgeries),
    ],
)
def test_whole_proofs_are_accepted(kind, play):
    tally = Tally()
    assert until(lambda: tally.compared[kind] >= 2, play, tally, 300)
    assert tally.faults == []


@pytest.mark.parametrize("name", subject.LEMMAS)
def test_no_lemma_of_the_library_fails_at_a_sampled_point(name):
    given, show = subject.LEMMAS[name].given or "0 == 0", subject.LEMMAS[name].show
    claim = {**subject.lemma_sorts(name), "given": [given], "show": show}
    inside = []
    for point in sample(Random(name), claim, 600):
        if len(inside) < 8 and (found := verdict(claim, point)) != "outside":
            inside.append(found)
    assert inside
    assert set(inside) <= {"holds", "unsure"}  # intervals cannot confirm an equation between irrationals


@pytest.mark.parametrize("threshold", subject.THRESHOLDS | subject.FORMAT_2_THRESHOLDS | subject.PATIENCE)
def test_each_threshold_still_has_its_name(threshold):
    assert subject.holders(threshold)


@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        ("scale", lambda left: left[-1:]),  # the divisor may be negative
        ("cases", lambda left: left[:-1]),
        ("induction", lambda left: left[:-1]),  # there is no step
        ("monotone", lambda left: left[:1] + left[-1:]),  # the derivative may have any sign
    ],
)
def test_a_rule_that_forgets_a_goal_is_caught(monkeypatch, name, spoil):
    rule, tally = subject.RULES[name], Tally()
    monkeypatch.setitem(subject.RULES, name, lambda goal, **choices: spoil(rule(goal, **choices)))
    assert until(lambda: bool(tally.faults), lambda *a: steps.walk(*a, name), tally, 400)
    assert tally.faults[0]["kind"] == f"step {name}"


@pytest.mark.parametrize(("module", "name"), [(long_sums, "block_sum"), (binomial_tail, "_below_mean")])
def test_an_error_in_an_algorithm_for_large_inputs_is_caught(monkeypatch, module, name):
    real, tally = getattr(module, name), Tally()

    def slightly_off(*args):
        found = real(*args)
        return None if found is None else found * 1.01

    monkeypatch.setattr(module, name, slightly_off)
    with subject.lowered({threshold: lows[0] for threshold, lows in subject.THRESHOLDS.items()}):
        assert until(lambda: bool(tally.faults), certificates.values, tally, 3000)
