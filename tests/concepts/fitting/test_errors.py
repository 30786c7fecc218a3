import json
from itertools import product
from random import Random

import numpy as np
import pytest

import symlearn as sl
from symlearn.concepts.fitting import errors, linear
from symlearn.concepts.fitting.errors import fit


def plane(formula, where=None):
    return sl.ConceptClass(formula, ["x", "y"], where)


CLASSES = [
    sl.halfspaces(2),
    sl.balls(2),
    plane("a*x + b*y >= 0"),
    plane("a*x + b*y > 0"),
    plane("y < a*x^2 + b", "a >= 0"),
    plane("x >= y"),
    sl.boxes(2),
    sl.stumps(2),
    plane("a <= x - 2*y <= b or x - 2*y >= c"),
    plane("a <= x <= a + 1"),
    plane("j == 1 and x >= t or j == 2 and y^2 <= t", "(j == 1 or j == 2) and t > 0"),
]


def noisy(rng, size):
    """Some points repeat, with either label."""
    points = rng.choices(list(product(["-1", "0", "1/2", "2"], repeat=2)), k=size)
    return points[: size // 2], points[size // 2 :]


def by_listing(concepts, positive, negative):
    labels = np.arange(len(positive + negative)) < len(positive)
    return (sl.splittings(concepts, positive + negative).labels != labels).sum(axis=1).min()


def check(found, positive, negative):
    assert not sl.verify(json.loads(json.dumps(found.certificate))).unchecked
    assert found.positive == tuple(i for i, point in enumerate(positive) if not found.concept(point))
    assert found.negative == tuple(i for i, point in enumerate(negative) if found.concept(point))
    assert len(found.positive + found.negative) == found.upper


@pytest.mark.parametrize("concepts", CLASSES, ids=range(len(CLASSES)))
@pytest.mark.usefixtures("z3_in_process")
def test_against_the_list_of_all_splittings(concepts, monkeypatch):
    rng = Random(0)
    for size in (0, 1, 6, 11):
        sides = noisy(rng, size)
        check(found := fit(concepts, *sides), *sides)
        assert found.value == by_listing(concepts, *sides)
        monkeypatch.setattr(linear, "_BATCH", 3)  # from now on, rows enter as they are violated


def test_branching_alone_finds_the_best_concept(monkeypatch):
    monkeypatch.setattr(linear.ByProgram, "improve", lambda *_: None)
    monkeypatch.setattr(linear.ByProgram, "_try", lambda *_: None)
    sides = noisy(Random(3), 20)
    assert fit(sl.halfspaces(2), *sides).value == by_listing(sl.halfspaces(2), *sides)


def test_a_failure_of_floats_is_made_good(monkeypatch):
    monkeypatch.setattr(linear.Program, "solve", lambda *_: None)
    sides = noisy(Random(4), 10)
    assert fit(sl.halfspaces(2), *sides).value == by_listing(sl.halfspaces(2), *sides)


@pytest.mark.parametrize("concepts", [sl.stumps(3), sl.trees(3, depth=1)], ids=["stumps", "trees"])
def test_a_sweep_settles_stumps_on_noise(concepts):
    rng = np.random.default_rng(0)
    points, labels = rng.integers(0, 40, (300, 3)), rng.random(300) < 0.5
    wrong = [((points[:, k] >= t) != labels).sum() for k in range(3) for t in range(41)]
    check(found := fit(concepts, points[labels], points[~labels]), points[labels], points[~labels])
    assert (found.value, found.certificate["tree"]) == (min(*wrong, 300 - max(wrong)), "sweep")


def test_a_class_that_only_z3_serves(monkeypatch):
    monkeypatch.setattr(errors, "sweep", lambda *_: 0)
    found = fit(sl.ConceptClass("x >= t^3", ["x"]), [1, 5], [2])
    assert (found.value, found.engine, found.relies_on) == (1, "z3", ())


@pytest.mark.parametrize("queries", [0, 3, 12])
def test_when_time_runs_out_both_bounds_are_still_certified(queries, monkeypatch):
    left, conflict = iter(range(queries)), linear.ByProgram.conflict

    def limited(*args):
        if next(left, None) is None:
            raise sl.Undecided("time ran out")
        return conflict(*args)

    sides = noisy(Random(3), 40)
    best = fit(sl.halfspaces(2), *sides).value
    monkeypatch.setattr(linear.ByProgram, "conflict", limited)
    check(found := fit(sl.halfspaces(2), *sides), *sides)
    assert found.lower < best <= found.upper


def test_a_class_without_concepts_is_refused():
    with pytest.raises(sl.InputError, match="no concept"):
        fit(plane("x >= a", "a > 1 and a < 0"), [(0, 0)])
