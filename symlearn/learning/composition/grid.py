"""The domain {0..side-1}^d, and a domain of listed points."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from numbers import Integral
from random import Random
from typing import Any, cast

import numpy as np

from symlearn.concepts.points import Points, as_point, as_points
from symlearn.kernel.errors import InputError, excerpt
from symlearn.learning.parameters import whole_number

MAX_SIDE = 2**64
MAX_VARIABLES = 100
MAX_SCAN = 2**20  # points

Point = tuple[Any, ...]  # integers on a grid, and rationals from a file
Example = tuple[Point, bool]


@dataclass(frozen=True)
class Grid:
    """The points whose coordinates are integers from 0 to `side - 1`, in lexicographic order.

    >>> grid = Grid(("x", "y"), 3)
    >>> grid.size, grid[5], (2, 3) in grid
    (9, (1, 2), False)
    """

    vars: tuple[str, ...]
    side: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "side", whole_number(self.side, "the side of the grid", 1, MAX_SIDE))
        whole_number(len(self.vars), "the number of variables", 1, MAX_VARIABLES)

    @property
    def size(self) -> int:
        return int(self.side ** len(self.vars))

    @property
    def scannable(self) -> bool:
        return self.size <= MAX_SCAN

    @cached_property
    def points(self) -> Points:
        if not self.scannable:
            raise InputError(f"this lists the grid, which is limited to {MAX_SCAN:,} points")
        positions = np.arange(self.size, dtype=np.int64)
        columns = [positions // self.side**k % self.side for k in reversed(range(len(self.vars)))]
        return Points(np.stack(columns, axis=1), np.ones(self.size, np.int64))

    def __iter__(self) -> Iterator[Point]:
        return product(range(self.side), repeat=len(self.vars))

    def __getitem__(self, position: int) -> Point:
        return tuple(position // self.side**k % self.side for k in reversed(range(len(self.vars))))

    def __contains__(self, point: object) -> bool:
        return (
            isinstance(point, tuple)
            and len(point) == len(self.vars)
            and all(type(x) is int and 0 <= x < self.side for x in point)
        )

    def member(self, point: object) -> Point:
        if (found := self.read(point)) not in self:
            raise InputError(f"{excerpt(str(point))} is not a point of the grid")
        return tuple(found)

    def position(self, point: Point) -> int:
        return sum(x * self.side**k for k, x in enumerate(reversed(self.member(point))))

    def draw(self, rng: Random) -> Point:
        return self[rng.randrange(self.size)]

    def read(self, reply: object) -> Any:
        """A user's point as a tuple of ints, if it is a list, an array or, on a line, a number."""
        listed = reply.tolist() if isinstance(reply, np.ndarray) else reply
        parts: Sequence[Any] = listed if isinstance(listed, tuple | list) else [listed]
        plain = all(isinstance(x, Integral) and not isinstance(x, bool) for x in parts)
        return tuple(map(int, parts)) if plain else reply


def tidy(point: Point) -> Point:
    """With its whole coordinates as ints, which multiply far faster than fractions."""
    return tuple(x.numerator if x.denominator == 1 else x for x in point)


class Listed:
    """Any rational points, each once, as a domain in the place of a grid.

    >>> domain = Listed(("x",), ["0.5", 2, "1/2"])
    >>> domain.size, domain.position((2,)), (1,) in domain
    (2, 1, False)
    """

    scannable = True

    def __init__(self, vars: tuple[str, ...], points: Iterable[object]) -> None:
        self.vars, self._listed = vars, sorted(set(map(tidy, as_points(points, len(vars)))))
        self.size = whole_number(len(self._listed), "the number of points", 1, MAX_SCAN)
        self.points = as_points(self._listed, len(vars))
        self._positions = {point: k for k, point in enumerate(self._listed)}

    def __iter__(self) -> Iterator[Point]:
        return iter(self._listed)

    def __getitem__(self, position: int) -> Point:
        return self._listed[position]

    def __contains__(self, point: object) -> bool:
        return isinstance(point, tuple) and point in self._positions

    def member(self, point: object) -> Point:
        if (found := point if point in self else self.read(point)) not in self:
            raise InputError(f"{excerpt(str(point))} is not one of the points")
        return cast(Point, found)

    def position(self, point: Point) -> int:
        return self._positions[self.member(point)]

    def read(self, reply: object) -> object:
        """A user's point as a tuple of numbers, if it is one."""
        try:
            return tidy(as_point(reply, len(self.vars)))
        except InputError:
            return reply


Domain = Grid | Listed


def as_domain(names: tuple[str, ...], given: int | Iterable[object]) -> Domain:
    """From the side of a grid, or from points."""
    listed = isinstance(given, Iterable) and not isinstance(given, str)
    return Listed(names, cast(Iterable[object], given)) if listed else Grid(names, cast(int, given))
