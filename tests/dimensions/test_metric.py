"""The Rademacher average and the covering and packing numbers, against their definitions."""

from fractions import Fraction
from itertools import combinations, product
from math import comb
from random import Random

import pytest

import symlearn as sl
from symlearn.dimensions.api import covering_number, packing_number, rademacher_average
from symlearn.kernel.evaluation import metric


def random_classes():
    rng = Random(0)
    for _ in range(40):
        size = rng.randint(1, 6)
        yield tuple(dict.fromkeys("".join(rng.choices("01", k=size)) for _ in range(rng.randint(1, 9))))


@pytest.mark.parametrize("cube", [0, 24])
def test_the_rademacher_average(cube, monkeypatch):
    monkeypatch.setattr(metric, "_MAX_CUBE", cube)
    for rows in random_classes():
        best = [
            max(sum(s if x == "1" else -s for s, x in zip(signs, row, strict=True)) for row in rows)
            for signs in product((-1, 1), repeat=len(rows[0]))
        ]
        assert rademacher_average(rows) == Fraction(sum(best), len(best) * len(rows[0]))


def test_the_two_constants_on_many_points_give_the_mean_length_of_a_random_walk():
    assert rademacher_average(["0" * 100, "1" * 100]) == Fraction(comb(100, 50), 2**100)


@pytest.mark.parametrize("radius", [Fraction(0), Fraction(1, 3), Fraction(1, 2), Fraction(1)])
def test_covering_and_packing_numbers(radius):
    def near(one, other):
        return sum(map(str.__ne__, one, other)) <= radius * len(one)

    for rows in random_classes():
        subsets = [x for size in range(len(rows) + 1) for x in combinations(rows, size)]
        fewest = min(len(x) for x in subsets if all(any(near(row, y) for y in x) for row in rows))
        most = max(len(x) for x in subsets if not any(near(*pair) for pair in combinations(x, 2)))
        cover, pack = covering_number(rows, radius), packing_number(rows, radius)
        assert (
            (cover.value, pack.value)
            == (fewest, most)
            == (metric.covering(rows, radius), metric.packing(rows, radius))
        )
        assert all(bool(sl.verify(x.certificate).unchecked) == bool(x.relies_on) for x in (cover, pack))


def test_without_time_there_are_bounds_or_no_answer():
    rows = ["000", "001", "011", "111"]
    for found in (covering_number(rows, "1/3", timeout=1e-9), packing_number(rows, "1/3", timeout=1e-9)):
        assert (found.lower, found.upper) == (1, 4) and not sl.verify(found.certificate).unchecked
    with pytest.raises(sl.Undecided):
        rademacher_average(rows, timeout=1e-9)


@pytest.mark.parametrize(
    ("measure", "change"),
    [
        (covering_number, {"radius": "1/4"}),
        (covering_number, {"members": [0, 1]}),
        (covering_number, {"members": [1], "lower": 1, "upper": 1}),
        (covering_number, {"lower": 1, "upper": 1}),
        (packing_number, {"members": [0, 1]}),
        (packing_number, {"radius": "1"}),
        (packing_number, {"radius": "-1"}),
        (packing_number, {"members": [0, 3, 3], "lower": 3, "upper": 3}),
    ],
)
def test_near_misses(measure, change):
    with pytest.raises(sl.Rejected):
        sl.verify(measure(["000", "001", "011", "111"], "1/3").certificate | change)


@pytest.mark.parametrize("radius", [-1, 2, 0.1, "wide"])
def test_a_bad_radius_is_refused(radius):
    with pytest.raises(sl.InputError, match="radius"):
        covering_number(["0"], radius)
