import json
from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import symlearn as sl
from symlearn.learning import composition as cp
from symlearn.learning.composition.adversaries import random_concept
from symlearn.learning.composition.cutting_plane import _ONE
from symlearn.learning.composition.grid import Grid
from symlearn.learning.composition.regions import Inequality, read_region
from symlearn.learning.composition.teachers import STRATEGIES, Scanner
from symlearn.learning.oracles import LyingOracle, OutsideClass

XY = ("x", "y")
LINE, PLANE = sl.thresholds(), sl.ConceptClass("a*x + b*y + c >= 0", XY)
coefficients = st.integers(-9, 9)
lines = st.builds(
    lambda a, b, c, strict: Inequality.of(XY, {("x",): a, ("y",): b, (): c}, strict),
    coefficients, coefficients, st.integers(-40, 40), st.booleans(),
)  # fmt: skip


def check(run, names, side, target):
    """The saved hypothesis against the target, through the general evaluator, and every bound."""
    saved = json.loads(json.dumps(run.json(transcript=True)))["hypothesis"]
    points = list(product(range(side), repeat=len(names)))
    columns = [sl.ConceptClass(text, names).concept().labels(points) for text in saved["concepts"]]
    assert all(text.count("<") + text.count(">") == 1 for text in saved["concepts"])
    for k, point in enumerate(points):
        assert ("".join(str(int(c[k])) for c in columns) in saved["ones"]) == target(*point)
    assert run.error == 0 and run.queries == len(run.transcript) + 1 <= run.bound
    assert all(x.holds is not False for name, x in run.quantities.items() if "printed" not in name)


@pytest.mark.parametrize("oracle", STRATEGIES)
@pytest.mark.parametrize(
    "formula, side, source, target",
    [
        (
            "a*x + b*y + c >= 0",
            9,
            "x + y >= 7 and not 2*x - y > 3",
            lambda x, y: x + y >= 7 and 2 * x - y <= 3,
        ),
        (
            "a <= x <= b and c <= y <= d",
            20,
            "3 <= x < 9 and y > 11 or x == 15",
            lambda x, y: (3 <= x < 9 and y > 11) or x == 15,
        ),
        (
            "(x - a)^2 + (y - b)^2 <= r^2",
            7,
            "(x - 3)^2 + (y - 2)^2 <= 5",
            lambda x, y: (x - 3) ** 2 + (y - 2) ** 2 <= 5,
        ),
        (
            "abs(x - a) + abs(y - b) <= r",
            7,
            "3 <= x + y < 8 and x >= y",
            lambda x, y: 3 <= x + y < 8 and x >= y,
        ),
        ("x*y >= t", 12, "20 <= x*y < 50", lambda x, y: 20 <= x * y < 50),
        ("(a*x + b*y)^2 <= c", 5, "abs(x - y) <= 1", lambda x, y: abs(x - y) <= 1),
        ("a*x + b*y + c >= 0", 1, "x >= 0", lambda x, y: True),
        ("a*x + b*y + c >= 0", 3, "1 < 0", lambda x, y: False),
    ],
)
def test_any_class(formula, side, source, target, oracle):
    check(cp.compose(sl.ConceptClass(formula, XY), side, source, oracle=oracle), XY, side, target)


@pytest.mark.parametrize(
    "options",
    [{"variant": v} for v in ("printed", "compact")]
    + [{"consistency": c} for c in ("sorted", "pac", "solver")]
    + [{"learner": name} for name in ("halving", "random-halving")]
    + [{"engine": "z3", "oracle": name} for name in STRATEGIES],
    ids=str,
)
def test_every_option(options):
    run = cp.compose(PLANE, 4, "x + y >= 3 and x <= 2*y", **options)
    check(run, XY, 4, lambda x, y: x + y >= 3 and x <= 2 * y)
    assert run.relies_on == (("z3",) if "engine" in options else ())


def test_z3_as_the_consistency_routine():
    check(cp.compose(LINE, 6, "2 <= x < 5", consistency="z3"), ["x"], 6, lambda x: 2 <= x < 5)


def test_targets_of_every_kind():
    x, y = sympy.symbols("x y")
    for target in (
        x + 2 * y >= 5,
        lambda p: p[0] + 2 * p[1] >= 5,
        sl.halfspaces(2).concept(w0=-5, w1=1, w2=2),
    ):
        check(cp.compose(PLANE, 5, target), XY, 5, lambda x, y: x + 2 * y >= 5)


def test_runs_are_seeded():
    runs = [cp.compose(LINE, 500, "100 < x < 400", seed=seed).transcript for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]


@pytest.mark.parametrize("oracle, engine", [*((name, "auto") for name in STRATEGIES), ("first", "z3")])
def test_a_line_too_long_to_scan(oracle, engine):
    run = cp.compose(LINE, 10**7, "x >= 7654321", oracle=oracle, engine=engine)
    assert run.hypothesis.labels([0, 7654320, 7654321, 10**7 - 1]).tolist() == [False, False, True, True]
    assert (
        bool(run.relies_on) == (engine == "z3")
        and run.queries <= run.bound
        and len(run.hypothesis.concepts) == 1
    )


def test_a_plane_too_large_to_scan():
    run = cp.learn_exact(PLANE, 10**6, "31415*x - 27182*y >= 1234567", oracle="first")
    xs = np.arange(40, 865_000)
    edge = np.stack([xs, (31415 * xs - 1234567) // 27182], axis=1)[::7]
    assert run.hypothesis.labels(edge).all() and not run.hypothesis.labels(edge + np.array([0, 1])).any()
    assert run.queries < 120 and run.relies_on == ()


def test_a_double_root_on_the_longest_line():
    run = cp.learn_exact(sl.polynomials(1, 2), 2**64, "(x - 2^63 - 1)^2 <= 0", oracle="first")
    assert [run.hypothesis(2**63 + k) for k in (-(2**63), 0, 1, 2, 2**63 - 1)] == [0, 0, 1, 0, 0]


@pytest.mark.parametrize(
    "concepts, side", [(PLANE, 40), (sl.balls(2), 9), (sl.polynomials(2, 2), 6), (sl.halfspaces(3), 7)]
)
def test_the_ellipsoid_keeps_the_target(concepts, side):
    """The invariant behind q: if a multiple of the target is in the first ellipsoid, it is in every one."""
    learner, grid, rng = cp.base_learner(concepts, side), Grid(concepts.vars, side), Random(0)
    features = learner.features
    weights = [rng.randrange(1, 9) * rng.choice([1, 1 if k == 0 else -1]) for k in range(features.size)]
    weights = [*(2 * w for w in weights[:-1]), 1]  # odd, so that no point is on the boundary
    inside = np.array([w * m * _ONE for w, m in zip(weights, features.sizes, strict=True)], dtype=object)
    oracle, queries = Scanner(features.inequality(weights), grid, "adversarial", rng), 1
    while point := oracle(learner.hypothesis):
        following, queries = learner.update(point, not learner.hypothesis(point)), queries + 1
        axes = sympy.Matrix(following.axes.tolist())
        offset = axes.LUsolve(sympy.Matrix((inside - following.centre).tolist()))
        assert offset.dot(offset) <= 1 and following.volume < learner.volume
        assert abs(axes.det()) <= following.volume * _ONE ** (features.size - 1)
        learner = following
    assert 3 < queries <= learner.limit


@pytest.mark.parametrize(
    "concepts, side", [(sl.polynomials(1, 3), 200), (sl.polynomials(2, 3), 5), (sl.balls(3), 5)]
)
def test_surfaces(concepts, side):
    target = random_concept(cp.base_learner(concepts, side), Grid(concepts.vars, side), Random(1))
    check(cp.learn_exact(concepts, side, target), concepts.vars, side, lambda *point: target(point))


def test_queries_grow_as_log_n():
    found = list(cp.growth(PLANE, [2**4, 2**8, 2**12], targets=1).values())
    assert found[0].value < found[2].value <= 5 * 12 and all(x.holds for x in found)
    assert abs(found[0].bound - 2 * found[1].bound + found[2].bound) <= 4


def test_an_oracle_without_a_target():
    run = cp.compose(
        LINE, 50, oracle=lambda h: next((np.array([x]) for x in range(50) if h(x) != (x % 25 > 9)), None)
    )
    assert run.error is None and run.hypothesis.labels(range(50)).tolist() == [x % 25 > 9 for x in range(50)]


@pytest.mark.parametrize("learn", [cp.compose, cp.learn_exact])
@pytest.mark.parametrize(
    "target, reply, message",
    [
        (None, 3, "both labels"),
        (None, 99, "domain"),
        (None, "3", "domain"),
        ("x >= 2", 0, "no counterexample"),
        ("x >= 2", None, "yes"),
    ],
)
def test_an_oracle_that_lies(learn, target, reply, message):
    with pytest.raises(LyingOracle, match=message):
        learn(LINE, 9, target, oracle=lambda h: reply)


@pytest.mark.parametrize(
    "learn, formula, target, options",
    [
        (cp.compose, "x >= t", "x + y >= 5", {}),
        (cp.compose, "x >= t", "x + y >= 5", {"consistency": "solver"}),
        (cp.compose, "a*x + b*y >= 0", "x + y >= 5", {}),
        (cp.compose, "x >= t and y >= t", "x >= 3", {}),
        (cp.compose, "x + 9*y >= t", lambda p: sum(p) % 2, {"size": 2}),
        (cp.learn_exact, "a*x + b*y + c >= 0", "2 <= x <= 4", {}),
        (cp.learn_exact, "a*x + b*y + c >= 0", "2 <= x <= 4", {"learner": "halving"}),
        (cp.learn_exact, "a*x + b*y >= 0", "x + y >= 5", {}),
        (cp.learn_exact, "x >= t", "x <= 3", {}),
    ],
)
def test_a_target_outside_the_class(learn, formula, target, options):
    with pytest.raises(OutsideClass, match="the target is"):
        learn(sl.ConceptClass(formula, XY), 8, target, **options)


@pytest.mark.parametrize(
    "side, target, options, message",
    [
        (0, "x > 1", {}, "side"), (2.5, "x > 1", {}, "side"), (9, "z > 1", {}, "not a variable"),
        (9, "1/x > 1", {}, "no value at x = 0"), (9, None, {}, "give a target"), (9, 5, {}, "the target"),
        (9, "x > 1", {"oracle": "frist"}, "first"), (9, "x > 1", {"size": -1}, "size"),
        (9, "x > 1", {"learner": 3}, "attributes"), (10**4, "x > 1", {"learner": "halving"}, "limited"),
        (10**9, "abs(x) > 1", {}, "polynomial"), (10**9, "x > 1", {"engine": "scan"}, "limited"),
        (9, "x > 1", {"consistency": lambda examples: LINE.concept(t=0)}, "does not fit"),
    ],
)  # fmt: skip
def test_bad_input(side, target, options, message):
    with pytest.raises(sl.InputError, match=message):
        cp.compose(LINE, side, target, **options)


@pytest.mark.parametrize("oracle", STRATEGIES)
@pytest.mark.parametrize(
    "concepts, learner",
    [
        (sl.boxes(2), "auto"),
        (sl.stumps(2), "auto"),
        (PLANE, "auto"),
        (PLANE, "halving"),
        (sl.balls(2), "auto"),
    ],
)
def test_any_labelling_of_listed_points(concepts, learner, oracle):
    rng = Random(oracle)
    points = sorted(
        {(Fraction(rng.randrange(-50, 50), 7), Fraction(rng.randrange(-9, 9), 10)) for _ in range(8)}
    )
    labels = [rng.random() < 0.5 for _ in points]
    run = cp.compose(concepts, points * 2, labels * 2, oracle=oracle, learner=learner)
    assert cp.Composition.from_json(run.hypothesis.json()).labels(points).tolist() == labels
    assert all(step.point in points for step in run.transcript)
    assert all(x.holds is not False for x in run.quantities.values())


def test_a_formula_on_listed_points():
    points = [Fraction(k**3, 1000) for k in range(-20, 20)]
    for learn, target, m in ((cp.compose, "-1/100 < x < 1/20", 2), (cp.learn_exact, "x >= 1/500", None)):
        run = learn(LINE, points, target, oracle="adversarial")
        assert (run.hypothesis.labels(points) == read_region(target, ["x"]).labels(points)).all()
        assert run.parameters.get("m") == m and run.queries <= run.bound


@pytest.mark.parametrize(
    "concepts, points, labels, message",
    [
        (LINE, ["0.5", "1/2"], [0, 1], r"\(0\.5\) has both labels"),
        (LINE, [1, 2], [0], "each of the 2"),
        (LINE, [], [], "number of points"),
        (sl.ConceptClass("x^2 >= t", ["x"]), ["-1/2", "1/2"], [0, 1], "no concept does"),
    ],
)
def test_listed_points_that_cannot_be_learned(concepts, points, labels, message):
    with pytest.raises(sl.InputError, match=message):
        cp.compose(concepts, points, labels)


def test_time_runs_out():
    with pytest.raises(sl.Undecided, match="time"):
        cp.compose(PLANE, 300, lambda p: hash(p) % 2, timeout=0.2)


@settings(max_examples=25)
@given(st.lists(lines, max_size=10), st.randoms(use_true_random=True))
def test_every_form_of_a_hypothesis_agrees(parts, rng):
    points = [(rng.randrange(-9, 9), Fraction(rng.randrange(-20, 20), 2)) for _ in range(12)]
    patterns = ["".join(str(int(h(x))) for h in parts) for x in points]
    saved = {"vars": list(XY), "concepts": list(map(str, parts)), "ones": sorted(set(patterns[:3]))}
    h, expected = cp.Composition.from_json(saved), [pattern in saved["ones"] for pattern in patterns]
    assert h.json() == saved and h.labels(points).tolist() == [h(x) for x in points] == expected
    assert sl.ConceptClass(str(h), XY).concept().labels(points).tolist() == expected
    assert h.simplified(points).labels(points).tolist() == expected
    at = [dict(zip(sympy.symbols(XY, real=True), map(sympy.Rational, x), strict=True)) for x in points[2:4]]
    assert [h.sympy().subs(values) for values in at] == expected[2:4]


@pytest.mark.parametrize(
    "change",
    [
        {"ones": ["10"]},
        {"ones": ["2"]},
        {"vars": []},
        {"vars": "x"},
        {"concepts": ["y > 0"]},
        {"concepts": [1]},
    ],
)
def test_a_damaged_hypothesis(change):
    with pytest.raises(sl.InputError):
        cp.Composition.from_json({"vars": ["x"], "concepts": ["x > 0"], "ones": ["1"]} | change)
