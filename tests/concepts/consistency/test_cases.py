"""The engine `cases` against Z3, and on the shapes that it is built for."""

import json
from itertools import product
from random import Random

import numpy as np
import pytest

import symlearn as sl
from symlearn.concepts.consistency import cases, combined
from symlearn.reports.conflicts import conflict_lines
from symlearn.solvers import incremental


def plane(formula, where=None):
    return sl.ConceptClass(formula, ["x", "y"], where)


CLASSES = [
    sl.stumps(2),
    sl.trees(2, depth=1),
    sl.polygons(2),
    sl.union(sl.boxes(2), sl.boxes(2)),
    sl.complement(sl.boxes(2)),
    sl.compose(lambda p, q: p != q, sl.halfspaces(2), plane("x >= t")),
    plane("abs(x - a) + abs(y - b) < r", "r >= 1 or r == 0"),
    plane("a <= x <= a + 1 or b <= y <= b + 1 or c <= x <= c + 1", "a + 1 < c"),
    plane("max(0, a*x + b*y + c) >= t"),
    plane("a*x > 1 and (a*y <= 2 or x != y)"),
]


def checked(concepts, positive, negative, **options):
    answer = sl.consistent(concepts, positive, negative, **{"engine": "cases", **options})
    assert not sl.verify(json.loads(json.dumps(answer.certificate))).unchecked
    return answer


@pytest.mark.parametrize("concepts", CLASSES, ids=range(len(CLASSES)))
def test_against_z3(concepts, monkeypatch):
    restart = 100 if CLASSES.index(concepts) % 2 else 1
    monkeypatch.setattr(cases, "_FIRST_RESTART", restart)
    rng, verdicts = Random(restart), set()
    for size in (0, 2, 3, 4, 5, 7, 9, 16):
        points = rng.sample(list(product(range(-1, 3), repeat=2)), size)
        sides = points[: size // 2], points[size // 2 :]
        verdicts.add(verdict := checked(concepts, *sides).verdict)
        if size < 9:
            assert verdict == sl.consistent(concepts, *sides, engine="z3").verdict
    assert verdicts == {"consistent", "inconsistent"}


def test_one_interval_too_few_needs_no_case_for_each_arrangement():
    positive, negative = [x for x in range(38) if x % 6 < 3], [x for x in range(38) if x % 6 >= 3]
    assert checked(sl.intervals(7), positive, negative).verdict == "consistent"
    answer = checked(sl.intervals(6), positive, negative)
    assert (len(answer.positive), len(answer.negative)) == (7, 6)
    assert json.dumps(answer.certificate).count("split") < 60


def test_a_mirrored_case_is_put_in_words():
    answer = checked(sl.intervals(2), [0, 2, 4], [1, 3])
    assert "with these exchanged: a1 and a2, b1 and b2" in "\n".join(conflict_lines(answer, range(5)))


def test_two_discs():
    discs = sl.union(sl.balls(2), sl.balls(2))
    points = np.array(list(product(range(8), repeat=2)))
    inside = (((points - [1, 1]) ** 2).sum(axis=1) <= 2) | (((points - [5, 6]) ** 2).sum(axis=1) <= 4)
    assert checked(discs, points[inside], points[~inside]).verdict == "consistent"
    assert checked(discs, [(0, 0), (2, 0), (4, 0)], [(1, 0), (3, 0)]).verdict == "inconsistent"


@pytest.fixture
def only_guesses(monkeypatch):
    monkeypatch.setattr(combined, "_FIRST_TURN", 0)
    monkeypatch.setattr(cases.Search, "runs", lambda *_: iter([None] * 8))


def test_a_descent_takes_over_from_the_cases(only_guesses):
    points = np.random.default_rng(0).integers(-50, 50, (200, 2))
    inside = (points @ [1, 2] > -20) & (points @ [-3, 1] > -30)
    assert checked(sl.polygons(2), points[inside], points[~inside]).verdict == "consistent"


@pytest.mark.parametrize(
    "concepts", [sl.trees(2, depth=2), plane("a <= x and y <= b or x < c and -y < d", "a > 3 or a < -99")]
)
def test_annealing_takes_over_from_the_cases(concepts, only_guesses):
    points = np.random.default_rng(0).integers(-50, 50, (100, 2))
    inside = np.where(points[:, 0] >= 10, points[:, 1] <= 20, points[:, 1] > -30)
    assert checked(concepts, points[inside], points[~inside]).verdict == "consistent"


def test_z3_takes_over_when_the_cases_give_up(monkeypatch):
    def give_up(*_):
        raise sl.Undecided("too hard")

    monkeypatch.setattr(combined, "search", give_up)
    assert checked(sl.intervals(), [1, 3], [2], engine="auto").engine == "z3"
    assert sl.consistent(sl.intervals(), [1, 3], [2], engine="cases").reason == "too hard"


@pytest.mark.parametrize("few", [0, 100])
def test_bounds_that_floats_cannot_tell_apart(few, monkeypatch):
    monkeypatch.setattr(incremental, "_FEW", few)
    near = [10**30 + k for k in (3, 1, 4, 2)]
    assert str(checked(sl.intervals(), near, [10**30, 10**30 + 5]).concept) == f"{near[1]} <= x <= {near[2]}"


def test_a_class_that_it_cannot_serve_is_refused():
    with pytest.raises(sl.InputError, match="engine cases"):
        sl.consistent(plane("x >= a^3 and y >= a"), engine="cases")
