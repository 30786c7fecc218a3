import json
from itertools import product
from random import Random

import numpy as np
import pytest
import sympy

import symlearn as sl
from symlearn.kernel.checks.geometry.splittings import restriction


def plane(formula, where=None):
    return sl.ConceptClass(formula, ["x", "y"], where)


def rows(found):
    return sorted(found.labels.tolist())


def verified(found):
    return sl.verify(json.loads(json.dumps(found.certificate())))


THROUGH_ORIGIN, TRIPOD = plane("a*x + b*y >= 0"), [(1, 0), (0, 1), (-1, -1)]
HEXAGON = [
    (1, 0),
    ("1/2", "sqrt(3)/2"),
    ("-1/2", "√3/2"),
    (-1, 0),
    ("-0.5", "-sqrt(3)/2"),
    ("0.5", "-3^(1/2)/2"),
]


@pytest.mark.parametrize(
    "concepts",
    [
        THROUGH_ORIGIN,
        plane("a*x + b*y > 0", "a >= 0"),
        plane("a*x + b*y + c >= 0", "a == b"),
        plane("x^2 + y^2 <= r^2"),
        plane("x >= y"),
    ],
    ids=repr,
)
@pytest.mark.usefixtures("z3_in_process")
def test_the_engines_and_the_kernel_agree_on_open_splittings(concepts):
    rng = Random(0)
    for size in (0, 1, 3):
        points = rng.choices(list(product(range(-1, 2), repeat=2)), k=size)
        found, slow = (sl.splittings(concepts, points, engine=x, open=True) for x in ("linear", "z3"))
        assert rows(found) == rows(slow) and len(found) == sl.count_splittings(concepts, points, open=True)
        assert not verified(found).unchecked and not verified(slow).unchecked


def test_regions_leave_out_what_needs_a_boundary():
    assert [sl.count_splittings(THROUGH_ORIGIN, TRIPOD, open=x) for x in (False, True)] == [7, 6]
    assert sl.count_splittings(THROUGH_ORIGIN, [(0, 0)], open=True) == 0
    found = sl.splittings(sl.ConceptClass("abs(x - a) <= 1", ["x"]), [0, 2], open=True)
    assert rows(found) == [[False, False], [False, True], [True, False]]
    assert "boundary" in verified(found).statement and "abs" in str(found[0].concept)


@pytest.mark.parametrize("concepts", [THROUGH_ORIGIN, plane("a*x + b*y >= 0 and a^2 < 9")], ids=repr)
@pytest.mark.usefixtures("z3_in_process")
def test_open_and_closed_lists_do_not_pass_for_each_other(concepts):
    for is_open in (False, True):
        certificate = sl.splittings(concepts, TRIPOD, open=is_open).certificate()
        with pytest.raises(sl.Rejected):
            sl.verify(certificate | {"open": not is_open})
        with pytest.raises(sl.Rejected):
            sl.verify(certificate | {"splittings": certificate["splittings"][1:]})


def test_a_claim_takes_no_open_list_for_a_restriction():
    with pytest.raises(sl.Rejected):
        restriction(sl.splittings(THROUGH_ORIGIN, TRIPOD, open=True).certificate())


def test_rounding_a_hexagon_changes_its_count():
    centred = plane("x^2 + y^2 <= r")
    rounded = [(1, 0), ("0.5", "0.866"), ("-0.5", "0.866"), (-1, 0), ("-0.5", "-0.866"), ("0.5", "-0.866")]
    assert [sl.count_splittings(centred, points) for points in (HEXAGON, rounded)] == [2, 3]


def test_each_concept_labels_the_algebraic_points_themselves():
    found = sl.splittings(THROUGH_ORIGIN, HEXAGON[:2])
    assert len(found) == 4 and "root" in verified(found).statement
    assert all(tuple(map(splitting.concept, HEXAGON[:2])) == splitting.labels for splitting in found)


def test_sympy_numbers_and_cosines():
    points = [sympy.cos(2 * sympy.pi / 7), "cos(12*pi/7)", "sqrt(4)", 2]
    assert len(sl.thresholds().restrict(points)) == 3


@pytest.mark.parametrize(
    ("coordinate", "word"),
    [
        ("pi", "algebraic"),
        ("sqrt(-1)", "undefined"),
        ("x", "not a number"),
        ("2^(1/17)", "limit"),
        (0.1, "float"),
    ],
)
def test_other_coordinates_are_refused(coordinate, word):
    with pytest.raises(sl.InputError, match=word):
        sl.splittings(sl.thresholds(), [coordinate])


def regular(sides):
    return [(f"cos(2*pi*{k}/{sides})", f"sin(2*pi*{k}/{sides})") for k in range(sides)]


@pytest.mark.parametrize("sides", [5, 6])
def test_discs_and_halfplanes_cut_a_regular_polygon_into_arcs(sides):
    for concepts in (sl.balls(2), sl.halfspaces(2)):
        found = sl.splittings(concepts, regular(sides))
        assert len(found) == sides * (sides - 1) + 2 and not verified(found).unchecked
        assert all((row != np.roll(row, 1)).sum() <= 2 for row in found.labels)


def test_the_engines_agree_on_algebraic_points():
    points = [("sqrt(2)", 1), (2, "sqrt(2)"), (0, 0), ("sqrt(2)", "1.0000000001")]  # three are on a line
    found, slow = (sl.splittings(sl.halfspaces(2), points, engine=x) for x in ("linear", "z3"))
    assert rows(found) == rows(slow) and len(found) == sl.count_splittings(sl.halfspaces(2), points) == 12


RAYS = {
    "format": 1, "kind": "algebraic-splittings", "class": {"vars": ["x"], "formula": "x >= t"},
    "generator": {"polynomial": ["-2", "0", "1"], "lower": "1", "upper": "2"},
    "points": [[["0", "0", "1"]], [["2"]], [["0", "1"]]],
    "splittings": [
        {"labels": x, "parameters": {"t": t}} for x, t in (("111", "0"), ("110", "1.5"), ("000", "3"))
    ],
}  # fmt: skip


@pytest.mark.parametrize(
    "change",
    [
        {"splittings": RAYS["splittings"][1:]},
        {"splittings": RAYS["splittings"][:2] * 2},
        {"splittings": [*RAYS["splittings"][:2], {"labels": "000", "parameters": {"t": "2"}}]},
        {"generator": RAYS["generator"] | {"lower": "-2", "upper": "-1"}},
        {"generator": RAYS["generator"] | {"lower": "-2"}},
        {"generator": RAYS["generator"] | {"polynomial": ["0", "-2", "0", "1"]}},
        {"generator": "3/2"},
        {"points": [[["0", "0", "1"]], [["2.1"]], [["0", "1"]]]},
        {"class": RAYS["class"] | {"where": "t >= 0"}},
        {"class": {"vars": ["x"], "formula": "x >= t or x == -t"}},
    ],
)
def test_near_misses_on_algebraic_points(change):
    assert not sl.verify(RAYS).unchecked
    with pytest.raises((sl.Rejected, sl.InputError)):
        sl.verify(RAYS | change)


@pytest.mark.parametrize("formula", ["a*abs(x) + b*x >= 1", "max(a*x, b*x) >= 1"])
@pytest.mark.usefixtures("z3_in_process")
def test_a_crease_that_no_concept_can_move_is_no_boundary(formula):
    found = sl.splittings(sl.ConceptClass(formula, ["x"]), [0, 1, 2], open=True)
    assert len(found) == 3 and sl.verify(found.certificate()).statement
