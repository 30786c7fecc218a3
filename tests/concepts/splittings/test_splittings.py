import itertools
import math
import random
from fractions import Fraction

import numpy as np
import pytest

import symlearn as sl
from symlearn.concepts.consistency import linear
from symlearn.concepts.consistency.answers import Sample
from symlearn.concepts.lifting import required_lifting
from symlearn.concepts.points import as_points
from symlearn.concepts.queries.splittings import strings
from symlearn.concepts.splittings import general
from symlearn.concepts.splittings.jobs import Job
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.evaluation.evaluate import holds
from symlearn.solvers import z3_bridge
from symlearn.solvers.arrangements.chambers import Chambers

LINEAR = [
    ("c + a*x + b*y >= 0", None),
    ("a*x + b*y >= 0", None),
    ("a*x + b*y > 0", None),
    ("a*x + b*y < 1", None),
    ("a*x + b*y + c*x*y >= 0", None),
    ("a*x + b*y + c*(x - y)^2 > 0", "c >= 0"),
    ("a*x + b*y >= c", "a >= 0 and b >= 0"),
    ("a*x + b*y >= 0", "a > 0 and b > a"),
    ("a*x + b*y >= c", "a == b"),
    ("a*x + b*y >= c", "a + b == 1 and 0 <= c < 2"),
    ("a*x + b*y >= 0", "a > 0 and a < 0"),
    ("x + y >= 0", None),
    ("x^2 + y^2 <= r^2", None),
    ("(x - a)^2 + (y - b)^2 <= r^2", None),
    ("(x - a)^2 + (y - b)^2 > r^2", "r > 0"),
]
# The origin, opposite points, collinear and cocircular ones, and some that floats cannot tell apart.
SPECIAL = [
    (0, 0),
    (1, 0),
    (-1, 0),
    (2, 0),
    (0, 1),
    (0, -1),
    (1, 1),
    (-1, -1),
    ("3/5", "4/5"),
    ("-0.6", "0.8"),
]
HUGE = [(10**30, 10**30), (10**30 + 1, 10**30), (-(10**30), -(10**30)), (Fraction(1, 10**30), 0)]


def grid(side, dimension=2):
    return list(itertools.product(range(side), repeat=dimension))


def checked(found, concepts, points):
    """The labellings, after the kernel's evaluator has agreed with every witness."""
    places = [dict(zip(concepts.vars, point, strict=True)) for point in sl.exact(points)]
    for splitting, row in zip(found, found.labels.tolist(), strict=True):
        values = splitting.concept.parameters
        assert holds(concepts.family.where, values)
        assert [holds(concepts.family.formula, {**values, **place}) for place in places] == row
        assert list(splitting.labels) == row
    labellings = set(strings(found.labels))
    assert len(labellings) == len(found)
    return labellings


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("formula", "where"), LINEAR)
@pytest.mark.usefixtures("z3_in_process")
def test_the_engines_and_the_kernel_agree_on_degenerate_points(formula, where, seed):
    rng, concepts = random.Random(f"{formula}{where}{seed}"), sl.ConceptClass(formula, ["x", "y"], where)
    points = rng.choices(SPECIAL + HUGE * seed, k=5 - 2 * seed if "r^2" in formula else 7)
    fast, slow = (sl.splittings(concepts, points, engine=engine) for engine in ("linear", "z3"))
    assert checked(fast, concepts, points) == checked(slow, concepts, points)
    assert sl.count_splittings(concepts, points) == len(fast)
    assert verify(fast.certificate()).unchecked == ()


@pytest.mark.parametrize("seed", range(16))
def test_halfspaces_through_the_origin_against_every_labelling(seed):
    rng, names = random.Random(seed), ["x", "y", "z", "u"]
    where = rng.choice([None, None, "a >= 0", "a > 0", "a >= b >= 0", "a + b > 0 and c >= 0 and d > c"])
    concepts = sl.ConceptClass(f"a*x + b*y + c*z + d*u {rng.choice(['>', '>='])} 0", names, where)
    points = [rng.choices([-1, 0, 1], k=4) for _ in range(3)]
    points += [(-np.sum(rng.sample(points, k), axis=0)).tolist() for k in rng.choices([1, 2, 3], k=2)]
    expected = {
        "".join(labels)
        for labels in itertools.product("01", repeat=len(points))
        for sample in [Sample(as_points(points, 4), np.array(labels) == "1")]
        if linear.search(required_lifting(concepts.family), sample, (), math.inf).concept
    }
    found = sl.splittings(concepts, points)
    assert checked(found, concepts, points) == expected
    assert sl.count_splittings(concepts, points) == len(expected)
    verify(found.certificate())


@pytest.mark.parametrize(
    ("concepts", "points", "count"),
    [
        (sl.halfspaces(4), grid(2, 4), 1882),  # OEIS A000609
        (sl.halfspaces(2), grid(12), 12790),  # OEIS A114146
        (sl.polynomials(4, degree=3), grid(2, 4), 2**16 - 2),  # all but the two parities
        (sl.polynomials(1, degree=3), range(10), 260),  # Cover's count
        (sl.polynomials(3, degree=6), grid(2, 3), 256),
        (sl.intervals(), range(7), 29),
        (sl.boxes(2), grid(3), 37),
        (sl.halfspaces(2), [(1, 2)] * 1000 + [(3, 4)] * 1000, 4),
    ],
)
def test_known_counts(concepts, points, count):
    found = sl.splittings(concepts, points)
    assert len(found) == len(set(strings(found.labels))) == sl.count_splittings(concepts, points) == count


@pytest.mark.parametrize("engine", ["linear", "z3"])
def test_no_points_have_one_splitting_unless_the_class_is_empty(engine):
    for where, count in (("t > 0", 1), ("t > 0 and t < 0", 0)):
        found = sl.splittings(sl.ConceptClass("x >= t", ["x"], where), [], engine=engine)
        assert found.labels.shape == (count, 0)
        verify(found.certificate())


def test_an_irrational_witness_is_kept_exact():
    concepts = sl.ConceptClass("x >= t", ["x"], where="t^2 == 2")
    found = sl.splittings(concepts, [-2, 0, 2])
    assert checked(found, concepts, [[-2], [0], [2]]) == {"001", "011"}
    verify(found.certificate())


def test_tasks_of_a_few_queries_give_the_same_list(monkeypatch):
    expected = strings(sl.splittings(sl.intervals(), range(5)).labels)
    monkeypatch.setattr(general, "QUERIES", 5)
    assert strings(sl.splittings(sl.intervals(), range(5)).labels) == expected == sorted(expected)


@pytest.mark.parametrize("failing", [0, 3, 11])
def test_unknown_is_never_taken_for_no(monkeypatch, failing):
    calls, check = itertools.count(), z3_bridge.Solver.check

    def unreliable(self, seconds):
        return z3_bridge.Unknown("a mock gave up") if next(calls) == failing else check(self, seconds)

    monkeypatch.setattr(z3_bridge.Solver, "check", unreliable)
    monkeypatch.setattr(general, "run", lambda function, *args, seconds: function(*args))
    with pytest.raises(sl.Undecided, match="a mock gave up"):
        sl.count_splittings(sl.intervals(), range(5))


def test_a_wrong_witness_is_never_handed_out(monkeypatch):
    points = Chambers.points
    monkeypatch.setattr(Chambers, "points", lambda self: points(self)[::-1])
    with pytest.raises(sl.Undecided, match="failed its check"):
        sl.splittings(sl.halfspaces(2), grid(3))[0]


@pytest.mark.parametrize("engine", ["linear", "z3"])
@pytest.mark.parametrize("function", [sl.splittings, sl.count_splittings])
def test_time_running_out_gives_no_count(function, engine):
    with pytest.raises(sl.Undecided, match="time ran out"):
        function(sl.halfspaces(2), grid(5), engine=engine, timeout=1e-9)


@pytest.mark.parametrize("engine", ["linear", "z3"])
@pytest.mark.parametrize("function", [sl.splittings, sl.count_splittings])
def test_a_job_that_is_plainly_too_large_is_refused_with_an_estimate(function, engine):
    points = np.random.default_rng(0).integers(0, 9, (200, 12))
    with pytest.raises(
        sl.InputError, match=r"an estimated \d\.\de1[789] splittings \(Cover's bound is 1\.2e19"
    ):
        function(sl.halfspaces(12), points, engine=engine)


def test_many_points_with_few_splittings_are_not_refused():
    points = [(k % 3, k % 5, k % 2, 0, 0, 0) for k in range(2000)]
    assert len(sl.splittings(sl.halfspaces(6), points)) == sl.count_splittings(sl.halfspaces(6), points[:30])


def test_streaming_starts_at_once_on_a_list_too_long_to_keep():
    points = [(t, t**2, t**3) for t in range(500)]
    with pytest.raises(sl.InputError, match="stream or count"):
        sl.splittings(sl.halfspaces(3), points)
    for splitting in itertools.islice(sl.iter_splittings(sl.halfspaces(3), points), 3):
        assert tuple(splitting.concept.labels(points)) == splitting.labels


def test_the_result_is_a_sequence():
    found = sl.splittings(sl.halfspaces(2), grid(2))
    assert list(found) == found[:] == list(sl.iter_splittings(sl.halfspaces(2), grid(2)))
    assert found[-1] == found[np.int64(13)]
    with pytest.raises(IndexError):
        found[14]


@pytest.mark.parametrize(
    "formula", ["c + a*x + b*x*y^2 >= 0", "a*y + b*x + c > 0", "a*x >= 2*b*y", "a*x >= 0"]
)
def test_each_printed_concept_gives_its_labels(formula):
    points = [*grid(2), (-1, -1), (10**2500, 1), (2, 10**2500)]
    for batch in Job.of(sl.ConceptClass(formula, ["x", "y"]).family, points, "auto", 600, None).batches():
        for text, labels in zip(batch.texts(), batch.labels.tolist(), strict=True):
            assert sl.ConceptClass(text, ["x", "y"]).concept().labels(points).tolist() == labels
