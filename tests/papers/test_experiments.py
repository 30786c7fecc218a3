import pickle
from dataclasses import replace

import pytest

from symlearn import Undecided
from symlearn.papers import composition, pexact
from symlearn.papers.experiments import Twin, experiment
from symlearn.papers.pexact.staged import ONE_EXAMPLE

EXPERIMENTS = [*composition.EXPERIMENTS, *pexact.EXPERIMENTS]


@pytest.mark.parametrize("row", EXPERIMENTS, ids=lambda row: row.name)
def test_an_experiment_has_its_verdict_and_its_twin_the_other(row):
    assert all(holds for holds, _ in row.checks()) == (row.expect == "tested")
    assert all(holds for holds, _ in row.checks(**row.twin.arguments)) == (row.expect == "refuted")


@pytest.mark.parametrize(
    "row", [row for row in EXPERIMENTS if row.twin is ONE_EXAMPLE], ids=lambda row: row.name
)
def test_no_instance_of_a_staged_learner_is_too_easy(row):
    assert not any(holds for holds, _ in row.checks(**row.twin.arguments))


@experiment("Lemma 1", "Small numbers are small.", twin=Twin("the limit is 2", limit=2))
def small(limit=5, count=4):
    return ((x < limit, f"x = {x}") for x in range(count))


def test_a_trial():
    assert (small.run().verdict, small.run().runs) == ("tested", 4)
    false = replace(small, checks=lambda **twin: small.checks(limit=1))
    assert (false.run().verdict, false.run().detail) == ("refuted", "x = 1")


@pytest.mark.parametrize(
    "change, message",
    [
        ({"twin": Twin("the limit is 9", limit=9)}, "shows nothing"),
        ({"checks": lambda **twin: small.checks(limit=1), "expect": "refuted"}, "shows nothing"),
        ({"checks": lambda **twin: small.checks(count=0)}, "no instance"),
    ],
)
def test_a_check_that_cannot_tell_gives_no_verdict(change, message):
    with pytest.raises(Undecided, match=message):
        replace(small, **change).run()


def test_an_experiment_reaches_a_spawned_worker():
    assert all(pickle.loads(pickle.dumps(row)) is row for row in EXPERIMENTS)
