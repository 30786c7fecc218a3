"""Configurations of points that are worth trying."""

import math
import random
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from symlearn.kernel.checks.shattering import Point


def shapes(size: int, dimension: int, tries: int) -> Iterator[list[Point]]:
    """Different sets of so many small integer points, from among the first `tries`.

    >>> [list(map(int, point)) for point in next(shapes(3, 2, 1))]
    [[0, 0], [1, 0], [0, 1]]
    """
    tried = set[frozenset[Point]]()
    for shape in islice(_shapes(size, dimension), tries):
        points = [tuple(map(Fraction, point)) for point in shape]
        if len(key := frozenset(points)) == size and key not in tried:
            tried.add(key)
            yield points


def _shapes(size: int, dimension: int) -> Iterator[list[list[int]]]:
    """Configurations that extremal examples tend to have, and then random ones."""
    axes, rng = range(dimension), random.Random(size)
    units = [[sign if k == j else 0 for k in axes] for sign in (1, -1) for j in axes]
    yield [[0] * dimension, *units][:size]
    yield units[:size]
    yield [[(i + 1 - (size + 1) // 2) ** (k + 1) for k in axes] for i in range(size)]
    yield [[(i + 1) ** (k + 1) for k in axes] for i in range(size)]
    for radius in (size // 2 + 1, size, size * size):
        turns = [2 * math.pi * i / size for i in range(size)]
        yield [
            [round(radius * math.cos((k // 2 + 1) * t - k % 2 * math.pi / 2)) for k in axes] for t in turns
        ]
    while True:
        reach = rng.choice((2, size))
        yield [[rng.randint(-reach, reach) for _ in axes] for _ in range(size)]
