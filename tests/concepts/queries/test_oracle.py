from random import Random

import numpy as np
import pytest

import symlearn as sl
from symlearn.concepts.queries import oracle as module
from symlearn.kernel.checks.verify import verify


@pytest.mark.parametrize(
    ("concepts", "steps"), [(sl.halfspaces(2), 400), (sl.balls(2), 200), (sl.boxes(2), 80)], ids=repr
)
def test_any_sequence_of_calls_agrees_with_starting_afresh(concepts, steps):
    rng, oracle, held, marks, verdicts = Random(2), sl.Oracle(concepts), [], [], set()
    for _ in range(steps):
        action = rng.choice(["add", "add", "check", "check", "push", "pop", "pop"])
        if action == "push" or not marks:
            oracle.push()
            marks.append(len(held))
        elif action == "pop":
            oracle.pop()
            del held[marks.pop() :]
        elif action == "add":
            for _ in range(rng.randint(1, 3)):
                point = (rng.randint(-3, 3), rng.randint(-3, 3))
                side = "positive" if (point[0] > 0) != (rng.random() < 0.3) else "negative"
                oracle.add(**{side: [point]})
                held.append((point, side))
        else:
            sides = {side: [p for p, s in held if s == side] for side in ("positive", "negative")}
            answer = oracle.check()
            verdicts.add(answer.verdict)
            assert answer.verdict == sl.consistent(concepts, **sides).verdict
            assert not verify(answer.certificate).unchecked
            for side, points in sides.items():
                listed = (
                    points if answer.verdict == "consistent" else [points[i] for i in getattr(answer, side)]
                )
                assert answer.certificate[side] == [list(map(str, p)) for p in listed]
        assert (len(oracle), oracle.depth) == (len(held), len(marks))
    assert len(verdicts) == 2


def test_it_solves_only_when_the_last_concept_fails(monkeypatch):
    starts, decide = [], module.decide
    monkeypatch.setattr(module, "decide", lambda *args: starts.append(args[3]) or decide(*args))
    oracle = sl.Oracle(sl.thresholds())
    oracle.add(positive=[10], negative=[0])
    oracle.push()
    oracle.add(positive=[20])
    concept = oracle.check().concept
    oracle.pop()
    oracle.add(positive=[11], negative=[-1])
    assert oracle.check().concept == concept and starts == [()]
    oracle.add(positive=["1/1000"])
    assert oracle.check().concept("1/1000") and len(starts) == 2 and starts[1]


def test_failures_change_nothing():
    oracle = sl.Oracle(sl.thresholds())
    oracle.add(positive=[1], negative=[0])
    with pytest.raises(sl.InputError):
        oracle.add(positive=[-5], negative=[0.5])
    with pytest.raises(sl.InputError, match="no push"):
        oracle.pop()
    assert oracle.check(timeout=1e-9).verdict == "unknown"
    assert (len(oracle), oracle.check().verdict) == (2, "consistent")


def test_an_answer_outlives_changes_to_the_oracle_and_to_the_array():
    oracle, points = sl.Oracle(sl.thresholds()), np.array([[1]])
    oracle.push()
    oracle.add(positive=points)
    answer, points[0] = oracle.check(), -9
    oracle.pop()
    oracle.add(negative=[1])
    assert (answer.certificate["positive"], answer.certificate["negative"]) == ([["1"]], [])


@pytest.mark.parametrize("concepts", [sl.halfspaces(2), sl.boxes(2)], ids=repr)
@pytest.mark.usefixtures("z3_in_process")
def test_the_possible_labels_are_those_of_the_splittings(concepts):
    known, oracle = [(0, 0), (2, 2), (3, 0)], sl.Oracle(concepts)
    oracle.add(positive=known[:2], negative=known[2:])
    for point in [(1, 1), (0, 2), (4, -1), (3, 0), (-1, -1), (2, 0)]:
        rows = sl.splittings(concepts, [*known, point]).labels.tolist()
        found = oracle.possible_labels(point)
        assert list(found.labels) == sorted(row[3] for row in rows if row[:3] == [True, True, False])
        assert not sl.verify(found.positive.certificate).unchecked and (len(oracle), oracle.depth) == (3, 0)
    oracle.add(negative=[(1, 1)])
    assert oracle.possible_labels((5, 5)).labels == ()


def test_possible_labels_are_never_guessed():
    oracle = sl.Oracle(sl.halfspaces(1))
    oracle.add(positive=[1], negative=[3])
    with pytest.raises(sl.Undecided):
        _ = oracle.possible_labels(2, timeout=1e-9).labels
