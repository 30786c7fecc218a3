import json
from fractions import Fraction
from itertools import combinations_with_replacement
from random import Random

import pytest

import symlearn as sl
from symlearn.concepts.fitting import margin
from symlearn.concepts.fitting.margin import widest


def squared_distance(point, start, end):
    along, offset = ([b - a for a, b in zip(start, x, strict=True)] for x in (end, point))
    part = Fraction(sum(x * y for x, y in zip(along, offset, strict=True)), sum(x * x for x in along) or 1)
    return sum((y - min(max(part, 0), 1) * x) ** 2 for x, y in zip(along, offset, strict=True))


@pytest.mark.parametrize("floats", [True, False])
def test_in_the_plane_the_margin_is_half_of_a_distance_to_a_segment(floats, monkeypatch):
    if not floats:
        monkeypatch.setattr(margin, "Rounded", lambda *_: 1 / 0)
    rng = Random(0)
    for _ in range(25):
        size, far = rng.choice([2, 1000]), rng.choice([0, 0, 10**30, 10**400])
        points = [(rng.randint(-size, size), rng.randint(-size, size)) for _ in range(10)] + [
            (size, 0),
            (-size, 0),
        ]
        sides = [[(x + far, y) for x, y in points if (3 * x > y) == label] for label in (True, False)]
        gap = min(
            squared_distance(point, *segment)
            for one, other in (sides, sides[::-1])
            for point in one
            for segment in combinations_with_replacement(other, 2)
        )
        found = widest(2, *sides)
        assert found.tight and 4 * found.lower**2 <= gap <= 4 * found.upper**2
        assert not sl.verify(json.loads(json.dumps(found.certificate))).unchecked


def test_without_time_the_bounds_are_wide_but_hold(monkeypatch):
    monkeypatch.setattr(margin, "share", lambda *_: 0)
    found = widest(2, [(9, 9), (1, 0), (0, 3)], [(0, 0), (-9, 2)])
    assert not found.tight and 0 < found.lower < Fraction(1, 2) < found.upper


def test_points_without_a_margin():
    assert widest(1, [0, 2], [1]).verdict == "inconsistent"
    with pytest.raises(sl.InputError, match="negative"):
        widest(1, [0, 2])
