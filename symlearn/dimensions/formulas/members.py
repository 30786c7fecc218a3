"""Shatter points with a class that has finitely many members, such as parities or conjunctions."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import cast

from symlearn.concepts.concept import Concept
from symlearn.concepts.finite import FiniteClass
from symlearn.concepts.points import as_points
from symlearn.dimensions.finite.vc import largest_shattered
from symlearn.dimensions.formulas.labellings import Found
from symlearn.kernel.checks.shattering import Point, Subject
from symlearn.kernel.checks.vc.choices import pinned
from symlearn.kernel.evaluation.evaluate import holds

_MOST_MEMBERS = 2**12
_MOST_POINTS = 256  # of a whole grid


def by_members(subject: Subject) -> Iterator[Found]:
    """The largest shattered set of each of a few small grids, if `where` leaves finitely many members.

    >>> from symlearn.kernel.language.families import parse_family
    >>> parities = parse_family("(1 - 2*a*x)*(1 - 2*b*y) < 0", ["x", "y"], "a^2 == a and b^2 == b")
    >>> len(next(by_members(Subject(parities))).points)
    2
    """
    family, values = subject.family, pinned(subject.family)
    if (
        not values
        or values.keys() != set(family.parameters)
        or math.prod(map(len, values.values())) > _MOST_MEMBERS
    ):
        return
    settings = (dict(zip(values, chosen, strict=True)) for chosen in product(*values.values()))
    members = [Concept(family, setting) for setting in settings if holds(family.where, setting)]
    for pool in _pools(len(family.vars)):
        points = as_points(pool, len(family.vars))
        table = FiniteClass([member.labels(points) for member in members])
        places, _ = largest_shattered(table, math.inf)
        if places:
            given = table.restrict(places)
            witnesses = {
                row: members[cast(int, k)].parameters for row, k in zip(given.rows, given.names, strict=True)
            }
            yield Found(tuple(pool[j] for j in places), witnesses)


def _pools(dimension: int) -> Iterator[list[Point]]:
    """Points that differ from a corner of a cube in one coordinate, and then whole grids."""
    for most, one in ((0, 1), (1, 0), (1, -1), (-1, 1)):
        yield [
            tuple(Fraction(one if j == k else most) for j in range(dimension)) for k in range(dimension + 1)
        ]
    for side in ((0, 1), (-1, 1), (-1, 0, 1), range(-3, 4)):
        if len(side) ** dimension <= _MOST_POINTS:
            yield list(product(map(Fraction, side), repeat=dimension))
