"""The expected values are textbook ones, or follow from a shattered set and the checked bound beside it."""

import random
from itertools import product
from math import comb

import pytest

import symlearn as sl
from symlearn.concepts.catalogue import resolve
from symlearn.concepts.deadlines import deadline_after
from symlearn.dimensions.formulas import descent, radon, symbolic
from symlearn.dimensions.formulas.labellings import Found, Refuted, all_labellings, hardest_first
from symlearn.dimensions.formulas.vc import vc
from symlearn.kernel.checks.shattering import Subject, check_witnesses
from symlearn.kernel.checks.vc_bounds import derived
from symlearn.kernel.checks.verify import verify

PATIENT = 600
WEDGES = "a*x + b*y >= c and d*x + f*y >= g"


@pytest.mark.parametrize(
    ("formula", "names", "where", "value", "rule"),
    [
        ("x >= 0", "x", None, 0, "dependence"),
        ("t <= x <= t + 1 or x >= t + 2", "x", None, 3, "runs"),
        ("intervals:2", "x", None, 4, "runs"),
        ("x == a or x == b", "x", None, 2, "roots"),
        ("a*x >= 0", "x", "a >= 0", 1, "dependence"),
        ("a*x + b >= 0", "x", "a >= 0", 1, "dependence"),
        ("a*x + b*y + c == 0", "xy", None, 3, "dependence"),
        ("y == a*x + b", "xy", None, 2, "dependence"),
        ("balls", "xyz", None, 4, "dependence"),
        ("(x - a)^2 + (y - b)^2 <= 1", "xy", None, 3, "dependence"),
        ("a*x^2 + b*x*y + c*y^2 + d*x + f*y + g <= 0", "xy", "a > 0 and 4*a*c > b^2", 5, "dependence"),
        ("polynomials:2", "xy", None, 6, "dependence"),
        ("boxes", "xyz", None, 6, "extremes"),
        ("(x - a)^2 <= r and (y - b)^2 <= s", "xy", None, 4, "extremes"),
        ("x >= a and y >= b and z >= c and x <= f and y <= g", "xyz", None, 5, "extremes"),
        ("a <= x <= a + s and b <= y <= b + s", "xy", None, 3, "widths"),
        ("abs(x - a) + abs(y - b) <= r", "xy", None, 3, "widths"),
        ("a <= x^2 + y^2 <= b", "xy", None, 2, "extremes"),
        ("stumps", "xyz", None, 4, "counting"),
        ("abs(x) + abs(y) <= r", "xy", None, 1, "features"),
        ("max(0, a*x + b*y + c*z + d) >= t", "xyz", None, 4, "monotone"),
        ("sqrt((x - a)^2 + (y - b)^2) <= r", "xy", None, 3, "counting"),
        ("(1 - 2*a*x)*(1 - 2*b*y) < 0", "xy", "a^2 == a and b^2 == b", 2, "counting"),
        ("a <= x <= a + 1 or a + 2 <= x <= a + 3", "x", None, 3, "z3"),
        (WEDGES, "xy", None, 5, "convex"),
    ],
)
def test_standard_classes(formula, names, where, value, rule):
    found = sl.vc_dimension(resolve(formula, list(names), where), timeout=PATIENT)
    assert (found.value, found.rule, len(found.witnesses)) == (value, rule, 2**value)
    assert bool(verify(found.certificate).unchecked) == (found.relies_on == ("z3",)) == (rule == "z3")
    for labels, concept in found.witnesses.items():
        assert "".join("01"[concept(p)] for p in found.shattered) == labels


@pytest.mark.parametrize(
    ("concepts", "value"),
    [(sl.intervals(12), 24), (sl.boxes(7), 14), (sl.polygons(4), 9), (sl.complement(sl.polygons(3)), 7)],
    ids=["intervals", "boxes", "polygons", "outsides"],
)
def test_many_points_are_shattered_by_parts(concepts, value):
    found, rng = sl.vc_dimension(concepts, timeout=PATIENT), random.Random(0)
    assert found.value == value and found.certificate["witnesses"] == "parts"
    assert not verify(found.certificate).unchecked
    for labels in ("".join(rng.choices("01", k=value)) for _ in range(5)):
        assert "".join("01"[found.witnesses[labels](p)] for p in found.shattered) == labels


def test_strictly_no_bound_rests_on_z3():
    subject = Subject(sl.ConceptClass("a <= x <= a + 1 or a + 2 <= x <= a + 3", "x").family)
    found = vc(subject, deadline_after(PATIENT), strict=True, jobs=1)
    assert (found.lower, found.upper, found.relies_on) == (3, 4, ())


def test_the_dual_keeps_the_condition():
    assert sl.dual_vc_dimension(sl.halfspaces(2), timeout=PATIENT).value == 2
    through_origin = sl.ConceptClass("a*x + b*y >= 0", "x,y", where="a > 0 and b < 0")
    found = sl.dual_vc_dimension(through_origin, timeout=PATIENT)
    assert found.value == 2 and all(a > 0 > b for a, b in found.shattered)
    verify(found.certificate)


def test_a_large_linear_class_lists_no_labellings():
    found = sl.vc_dimension(sl.halfspaces(40), timeout=PATIENT)
    assert found.value == 41 and found.certificate["witnesses"] == "independent"
    verify(found.certificate)
    labels = "110" * 13 + "01"
    assert "".join("01"[found.witnesses[labels](p)] for p in found.shattered) == labels


def test_an_empty_class_is_refused():
    with pytest.raises(sl.InputError, match="no concept"):
        sl.vc_dimension(sl.ConceptClass("x >= t", "x", where="t^2 < 0"), timeout=PATIENT)


def random_class(rng):
    names = rng.choice(["x", "xy"])
    terms = ["1", *names, "x^2"][: rng.randint(2, 3)]

    def comparison():
        parts = (f"{rng.choice(['a', 'b', 'c', 'd', '1', '(-1)', '(-a)'])}*{term}" for term in terms)
        return f"{' + '.join(parts)} {rng.choice(['>=', '>=', '>', '>', '==', '!='])} 0"

    p, q = comparison(), comparison()
    formula = rng.choice([p, p, f"{p} and {q}", f"{p} or {q}", f"({p} and not {q}) or ({q} and not {p})"])
    return sl.ConceptClass(formula, list(names), rng.choice([None, "a >= 0", "a > 0", "b <= 0 and a >= 0"]))


def test_no_upper_bound_is_below_what_a_grid_shatters():
    rng = random.Random(0)
    for _ in range(45):
        concepts = random_class(rng)
        grid = list(
            product(range(-3, 4) if concepts.dimension == 1 else range(-1, 2), repeat=concepts.dimension)
        )
        members = []
        for _ in range(70):
            values = {name: rng.randint(-3, 3) for name in concepts.parameters}
            values |= {
                name: sign * abs(values[name]) for name, sign in (("a", 1), ("b", -1)) if name in values
            }
            if values.get("a") or "a > 0" not in repr(concepts):
                members.append(concepts.concept(values).labels(grid))
        size, subject = sl.vc_dimension(members).value, Subject(concepts.family)
        assert all(bound.value >= size for bound in derived(concepts.family).values()), concepts
        if size:
            assert radon.refute(subject, size) is None, concepts
            assert symbolic.refute_linearised(subject, size) is None, concepts


@pytest.mark.parametrize(
    ("formula", "names", "where", "value"),
    [
        ("halfspaces", "xyz", None, 4),
        ("balls", "xy", None, 3),
        ("a*x + b*y >= c", "xy", "a >= 0 and b >= 0", 2),
        ("(x - a)^2 <= r or (x - b)^2 <= s", "x", None, 4),
        ("c <= a*x + b*y <= d", "xy", None, 5),
        (f"{WEDGES} and h*x + i*y >= j", "xy", None, 7),
    ],
)
def test_radon_partitions_are_sharp(formula, names, where, value):
    subject = Subject(resolve(formula, list(names), where).family)
    assert radon.refute(subject, value) is None
    assert isinstance(radon.refute(subject, value + 1), Refuted)


@pytest.mark.parametrize(
    ("formula", "value"),
    [("a <= x <= b and c <= y <= d", 4), ("x < a or y < b or x + y > c", 3), ("x >= a and y >= a", 1)],
)
def test_putting_the_points_in_order_loses_no_set(formula, value):
    subject = Subject(sl.ConceptClass(formula, "x,y").family)
    found = symbolic.decide(subject, value)
    check_witnesses(subject.family, found.points, found.witnesses)
    assert isinstance(symbolic.decide(subject, value + 1), Refuted)


def test_descent_finds_only_what_exists():
    subject = Subject(sl.ConceptClass("(x - a)^2 + (y - b)^2 <= 0.0001", "x,y").family)
    assert isinstance(descent.descend(subject, 3, tries=200), Found)
    assert descent.descend(subject, 4, tries=3) is None


@pytest.mark.parametrize("size", range(7))
def test_the_order_of_labellings_misses_none(size):
    assert sorted(hardest_first(size)) == list(all_labellings(size))


@pytest.mark.parametrize("concepts", [sl.halfspaces(2), sl.balls(2), sl.boxes(2)], ids=repr)
def test_given_points_against_the_splittings(concepts):
    rng = random.Random(1)
    for size in [0, 1, 2, 3, 3, 3, 4, 4, 5]:
        points = [(rng.randint(0, 2), rng.randint(0, 2)) for _ in range(size)]
        rows = concepts.restrict(points).rows if points else [""]
        answer = sl.shatters(concepts, points, timeout=PATIENT)
        assert answer.verdict == ("shattered" if len(rows) == 2**size else "not shattered")
        assert answer.verdict == "shattered" or answer.labelling not in rows
        assert not verify(answer.certificate).unchecked


def test_many_points_are_refuted_at_once():
    rng = random.Random(2)
    points = [[rng.randint(-9, 9) for _ in range(30)] for _ in range(200)]
    answer = sl.shatters(sl.halfspaces(30), points, timeout=PATIENT)
    assert len(answer.labelling) == 200 and not verify(answer.certificate).unchecked


@pytest.mark.parametrize("concepts", [sl.thresholds(), sl.balls(2), sl.boxes(2)], ids=repr)
def test_the_obstacle_extends_the_shattered_set(concepts):
    found = sl.vc_dimension(concepts, timeout=PATIENT)
    obstacle = found.obstacle(PATIENT)
    assert obstacle.points[:-1] == found.shattered
    assert obstacle.labelling not in concepts.restrict(obstacle.points).rows


@pytest.mark.parametrize(
    ("concepts", "expected"),
    [
        (sl.halfspaces(2), lambda n: n * n - n + 2),
        (sl.balls(2), lambda n: sum(comb(n, k) for k in range(4))),
        (sl.intervals(), lambda n: comb(n + 1, 2) + 1),
        (sl.thresholds(), lambda n: n + 1),
    ],
    ids=["halfplanes", "discs", "intervals", "thresholds"],
)
def test_the_growth_function_of_a_formula(concepts, expected):
    rows = sl.growth_function(concepts, 6, timeout=PATIENT)
    assert [row.value for row in rows] == [expected(n) for n in range(1, 7)]
    assert sl.count_splittings(concepts, rows[-1].points) == rows[-1].value
