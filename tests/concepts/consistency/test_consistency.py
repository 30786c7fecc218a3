import json
from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest
import z3

import symlearn as sl
from symlearn.concepts.consistency import general, linear
from symlearn.concepts.consistency.answers import Found, Sample
from symlearn.concepts.consistency.general import guess
from symlearn.concepts.queries import consistency
from symlearn.kernel.checks.verify import verify
from symlearn.solvers import z3_bridge


def plane(formula, where=None):
    return sl.ConceptClass(formula, ["x", "y"], where)


CIRCLE = [(p, q) for p, q in product(range(-5, 6), repeat=2) if p * p + q * q == 25]
SHAPES = [
    [(0, 0), (0, 0), (1, 0), (0, 1), (1, 1), (-1, -1)],
    [(k, 2 * k) for k in range(-3, 4)],
    [(0, 0), *CIRCLE],
    list(product(range(-1, 2), repeat=2)),
]
LIFTED = [
    sl.halfspaces(2),
    sl.polynomials(2, degree=2),
    plane("a*x + b*y >= 0"),
    plane("a*x + b*y > 0"),
    plane("y < a*x^2 + b", "a >= 0"),
    plane("a*x + b*y >= c", "a + b == 1"),
    sl.balls(2),
    plane("(x - a)^2 + (y - b)^2 > r^2", "r > 0"),
]
GENERAL = [
    sl.boxes(2),
    plane("a*x + b*y == c"),
    plane("x <= a and y <= b or x >= c and (y >= d or y == a)"),
    plane("a*x + b*y >= 1 and c*x + d*y >= 1"),
]


def degenerate(rng):
    """Repeated, collinear or cocircular points, near the origin or very far from it."""
    shape, unit = rng.choice(SHAPES), rng.choice([1, 1, Fraction(1, 10**30), 10**30])
    offset, sides = rng.choice([0, 0, 10**30]), ([], [])
    for p, q in rng.sample(shape, rng.randint(0, 6)):
        rng.choice(sides).append((p * unit + offset, q * unit))
    return sides


def z3_verdict(concepts, positive, negative):
    """The whole query at once, in a solver of its own. None if Z3 is slow, as it can be on discs."""
    solver = z3.SolverFor("QF_NRA", z3.Context())
    solver.set(timeout=100)
    solver.from_string(consistency.query(concepts, Sample.of(positive, negative, concepts.dimension)))
    return {"sat": "consistent", "unsat": "inconsistent"}.get(str(solver.check()))


def check(concepts, positive, negative, answer):
    assert not verify(json.loads(json.dumps(answer.certificate))).unchecked
    if answer.verdict == "consistent":
        assert all(map(answer.concept, positive)) and not any(map(answer.concept, negative))
        return
    inside, outside = [positive[i] for i in answer.positive], [negative[i] for i in answer.negative]
    assert answer.conflict == {"positive": tuple(inside), "negative": tuple(outside)}
    smaller = [(inside[:i] + inside[i + 1 :], outside) for i in range(len(inside))]
    smaller += [(inside, outside[:i] + outside[i + 1 :]) for i in range(len(outside))]
    assert all(sl.consistent(concepts, *sides).verdict == "consistent" for sides in smaller)


@pytest.mark.parametrize("concepts", LIFTED + GENERAL, ids=repr)
def test_against_z3_on_degenerate_points(concepts):
    rng, verdicts = Random(1), set()
    for _ in range(20 if concepts in LIFTED else 12):
        positive, negative = degenerate(rng)
        answer = sl.consistent(concepts, positive, negative)
        assert answer.engine == ("linear" if concepts in LIFTED else "cases")
        reference = z3_verdict(concepts, positive, negative)
        assert reference in (answer.verdict, None)
        check(concepts, positive, negative, answer)
        verdicts.add(reference)
    assert verdicts >= {"consistent", "inconsistent"}


@pytest.mark.parametrize("concepts", [sl.halfspaces(2), sl.balls(2)], ids=repr)
@pytest.mark.parametrize("flips", [0, 1])
def test_the_engines_agree_on_many_points(concepts, flips):
    points = list(product(range(-7, 8), repeat=2))
    inside = {p for p in points if p[0] + 2 * p[1] >= 3} ^ set([(5, 5)][:flips])
    sides = sorted(inside), sorted(set(points) - inside)
    for engine in ("linear", "z3"):
        answer = sl.consistent(concepts, *sides, engine=engine)
        assert (answer.engine, answer.verdict) == (engine, ["consistent", "inconsistent"][flips])
        assert not verify(answer.certificate).unchecked


def test_weights_balance_the_two_sides():
    answer = sl.consistent(sl.halfspaces(2), [(0, 0), ("0.3", "0.9"), (5, 0)], [("0.1", "0.3")])
    assert (answer.positive, answer.negative, answer.weights) == ((0, 1), (0,), (2, 1, 3))


def test_a_margin_that_floats_cannot_see():
    assert sl.consistent(sl.halfspaces(1), [1] * 100, [1 + Fraction(1, 10**400)]).verdict == "consistent"


def test_far_more_parameters_than_points():
    answer = sl.consistent(sl.polynomials(2, degree=20), [(0, 0), (10**30, 1)], [(1, 1), (-5, "1/3")])
    assert answer.verdict == "consistent"


@pytest.mark.parametrize(("formula", "shown"), [("x == a^2", "sqrt(2)"), ("x == a^3 + a + 1", "root of")])
def test_irrational_parameters(formula, shown):
    answer = sl.consistent(sl.ConceptClass(formula, ["x"]), [2], [3])
    assert shown in str(answer.concept) and answer.concept(2) and not verify(answer.certificate).unchecked


def test_a_conflict_on_z3s_word_says_so():
    hard = sl.consistent(sl.ConceptClass("x >= (a^2 - 2)^2", ["x"]), [-1])
    assert hard.relies_on == ("z3",) and verify(hard.certificate).unchecked


ELLIPSES = plane("p*(x - a)^2 + q*(y - b)^2 <= 1", "p > 0 and q > 0")


def test_the_guesses_decide_ellipses():
    points = np.random.default_rng(0).integers(-100, 101, (1500, 2))
    labels = (points[:, 0] - 13) ** 2 + 3 * (points[:, 1] - 7) ** 2 < 4000
    sample = Sample.of(points[labels], points[~labels], 2)
    concept = guess(ELLIPSES.family, sample, float("inf")).concept
    assert sample.fits(concept) and min(concept.parameters[name] for name in "pq") > 0
    found = guess(ELLIPSES.family, Sample.of(points[~labels], points[labels], 2), float("inf"))
    assert found.concept is None and len(found.support) <= 6


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", [10**200, 10**400])
def test_the_guesses_survive_numbers_past_floats(size):
    sample = Sample.of([], [(size, 1)], 2)
    found = guess(plane("s < 0", "r > 0").family, sample, float("inf"))
    assert found is None or sample.fits(found.concept)


def test_the_guesses_follow_when_z3_stalls(monkeypatch):
    monkeypatch.setattr(z3_bridge.Solver, "check", lambda *_: z3_bridge.Unknown("stalled"))
    monkeypatch.setattr(general, "run", lambda job, *args, seconds: job(*args))
    assert sl.consistent(ELLIPSES, [(0, 0), (4, 0)], [(2, 1), (2, -1)]).verdict == "consistent"
    answer = sl.consistent(ELLIPSES, [(0, 0), (4, 0)], [(2, 0), (9, 9)])
    assert answer.negative == (0,) and not verify(answer.certificate).unchecked
    unknown = sl.consistent(sl.boxes(2), [(0, 0)], [(0, 0)], engine="z3")
    assert (unknown.verdict, unknown.reason) == ("unknown", "stalled")


@pytest.mark.parametrize("concepts", [sl.halfspaces(2), sl.boxes(2), ELLIPSES], ids=repr)
def test_no_time_is_unknown(concepts):
    assert sl.consistent(concepts, [(0, 0), (2, 2)], [(1, 0)], timeout=1e-9).verdict == "unknown"


def test_a_wrong_concept_is_never_returned(monkeypatch):
    monkeypatch.setattr(linear, "search", lambda *_: Found(sl.thresholds().concept(t=0), []))
    assert sl.consistent(sl.thresholds(), [2], [1]).verdict == "unknown"


def test_a_wrong_conflict_is_never_returned(monkeypatch):
    monkeypatch.setattr(linear, "search", lambda *_: Found(None, [0, 1]))
    assert sl.consistent(sl.thresholds(), [2], [1]).verdict == "unknown"


def test_an_answer_is_not_a_bool():
    with pytest.raises(TypeError):
        bool(sl.consistent(sl.thresholds()))


@pytest.mark.parametrize(
    ("options", "word"),
    [
        ({"engine": "linear"}, "linear in its parameters"),
        ({"engine": "fast"}, "not an engine"),
        ({"timeout": float("nan")}, "timeout"),
        ({"negative": [1, "one"]}, "negative: point 1"),
    ],
)
def test_refusals(options, word):
    with pytest.raises(sl.InputError, match=word):
        sl.consistent(sl.intervals(), **options)
