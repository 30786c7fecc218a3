"""Learn a linear threshold of features on a grid from O(log n) counterexamples, in integer arithmetic.

This is the ellipsoid method in the space of weights, with feature k scaled by its largest size M_k.

* The constant 1 is a feature, so the target has weights with a margin of 1 at every point of the grid. By
  Cramer's rule and Hadamard's inequality, some have no entry above B = D^(D/2) * prod(M_k), where D is the
  number of features. Every vector within 1/sqrt(D) of those labels the grid alike.
* An ellipsoid holds that small ball throughout. The hypothesis is a short integer vector near its centre, so
  each counterexample cuts off a fixed share of its volume. Earlier ones cut again whenever they can.
* The volume cannot fall below the small ball's, which bounds the queries by O(D^2 log(D*B)).

The small ball's radius is 2^32 units. Rounding moves each entry by less than a unit, and every new ellipsoid
is widened by 2^-16 of its size, which more than covers it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from math import isqrt, prod
from typing import NamedTuple, cast

import numpy as np
from flint import fmpq_mat, fmpz_mat

from symlearn.kernel.errors import InputError
from symlearn.kernel.numbers.polynomials import Monomial
from symlearn.learning.composition.grid import Domain, Point
from symlearn.learning.composition.regions import Inequality, Terms, coordinates, value_at, value_range
from symlearn.solvers.integers import Integers, compact
from symlearn.solvers.simplex import Farkas, separate

MAX_FEATURES = 36
_BITS = 32
_ONE = 1 << _BITS
_LEVELS = 16  # the depth of a cut is rounded down to a multiple of 1/(_LEVELS * D)
_ROUNDED = -4  # the hypothesis is so near the centre that a counterexample cuts at least this deep
_SETTLED = -7  # a cut that is shallower than this is not made


class _Cut(NamedTuple):
    """Each as a share of what it was, in units of 1/_ONE."""

    move: int  # of the centre
    along: int  # the new axis along the cut
    across: int
    volume: int


@cache
def _cut_shape(size: int, level: int) -> _Cut:
    """The least ellipsoid around what a cut of this depth leaves of the unit ball, slightly widened."""
    whole = _LEVELS * size  # the depth is level/whole
    move = _ONE * (whole + size * level) // (whole * (size + 1))
    along = _ONE * size * (whole - level) // (whole * (size + 1))
    across = isqrt(_ONE**2 * size**2 * (whole**2 - level**2) // (whole**2 * (size**2 - 1)))
    along, across = along + (_ONE >> 16), across + (_ONE >> 16)
    volume = ((along + (_ONE >> 20)) * across ** (size - 1) >> _BITS * (size - 1)) + 1
    return _Cut(move, along, across, volume)


@dataclass(frozen=True, eq=False)
class Features:
    """Independent polynomials without constant terms, whose values on the domain are integers.

    With `signed`, the first has a positive weight.
    """

    grid: Domain
    polynomials: tuple[Terms, ...]
    signed: bool = False

    def __post_init__(self) -> None:
        if self.size > MAX_FEATURES:
            raise InputError(f"the cutting-plane learner is limited to {MAX_FEATURES} coefficients")

    @property
    def size(self) -> int:
        return len(self.polynomials) + 1

    @cached_property
    def centred(self) -> list[Terms]:
        """With the constant. Centring makes the first hypotheses cross the grid."""
        shifted = [(*p, ((), -sum(value_range(p, self.grid)) // 2)) for p in self.polynomials]
        return [*shifted, (((), 1),)]

    @cached_property
    def sizes(self) -> list[int]:
        return [max(1, *map(abs, value_range(p, self.grid))) for p in self.centred]

    @cached_property
    def radius(self) -> int:
        """Of the first ellipsoid, as a multiple of the small ball's."""
        return (self.size + 1) * (isqrt(self.size**self.size) + 1) * prod(self.sizes)

    @cached_property
    def limit(self) -> int:
        volume, queries = self.radius**self.size << _BITS, 0
        while volume >= _ONE:
            volume, queries = _shrunk(volume, self.size, _ROUNDED), queries + 1
        return queries

    def inequality(self, weights: Sequence[int]) -> Inequality:
        polynomial: dict[Monomial, int] = {}
        for weight, feature in zip(weights, self.centred, strict=True):
            for monomial, c in feature:
                polynomial[monomial] = polynomial.get(monomial, 0) + weight * c
        return Inequality.of(self.grid.vars, polynomial)

    def row(self, point: Point, label: bool) -> list[int]:
        at = coordinates(self.grid.member(point), self.grid.vars)
        return [int(value_at(p, at)) * (1 if label else -1) for p in self.centred]


def _shrunk(volume: int, size: int, level: int) -> int:
    return (volume * _cut_shape(size, level).volume >> _BITS) + 1


@dataclass(frozen=True, eq=False)
class CuttingPlane:
    """The ellipsoid is `centre + axes @ u` for |u| <= 1, in units of the weights times the features' sizes.

    >>> from symlearn.learning.composition.grid import Grid
    >>> learner = CuttingPlane.start(Features(Grid(("x", "y"), 100), (((("x",), 1),), ((("y",), 1),))))
    >>> h = learner.update((10, 90), False).hypothesis
    >>> h((10, 90))
    False
    """

    features: Features
    rows: tuple[list[int], ...]  # the target's weights have a positive product with each
    centre: Integers
    axes: Integers
    volume: int  # at least the ellipsoid's, if the small ball's is _ONE

    @classmethod
    def start(cls, features: Features) -> CuttingPlane:
        size, radius = features.size, features.radius
        axes = np.eye(size, dtype=int).astype(object) * (radius << _BITS)
        ball = cls(features, (), axes[0] * 0, axes, radius**size << _BITS)
        return (features.signed and ball._cut([1] + [0] * (size - 1))) or ball

    @property
    def limit(self) -> int:
        return self.features.limit

    def update(self, point: Point, label: bool) -> CuttingPlane | None:
        return self._cut(self.features.row(point, label))

    def _cut(self, row: list[int]) -> CuttingPlane | None:
        size, rows = self.features.size, (*self.rows, row)
        scales = np.array([prod(self.features.sizes) // m for m in self.features.sizes], dtype=object)
        normals = np.array(rows, dtype=object) * scales
        centre, axes, volume, steps = self.centre, self.axes, self.volume, 0
        while volume >= _ONE:
            # The new row is looked at alone first: it often misses the ellipsoid altogether.
            level, direction = _deepest(normals if steps else normals[-1:], centre, axes)
            if level < _SETTLED:
                return CuttingPlane(self.features, rows, centre, axes, volume)
            if level >= _LEVELS * size or (steps == 20 * size and _contradictory(rows)):
                return None
            level = min(level, (_LEVELS - 1) * size)
            move, along, across, _ = _cut_shape(size, level)
            reach = axes @ direction
            centre = centre + (reach * move >> 3 * _BITS)
            axes = (axes * across >> _BITS) + (np.outer(reach, direction) * (along - across) >> 5 * _BITS)
            volume, steps = _shrunk(volume, size, level), steps + 1
        return None

    @cached_property
    def hypothesis(self) -> Inequality:
        return self.features.inequality(self._weights())

    def _weights(self) -> Sequence[int]:
        """The coarsest rounding of the centre that is near it, as measured by the ellipsoid."""
        top, bottom = cast(fmpq_mat, fmpz_mat(self.axes.tolist()).inv()).numer_denom()
        inverse = np.array([[int(x) for x in row] for row in top.tolist()], dtype=object)
        sizes = np.array(self.features.sizes, dtype=object)
        fine = max(sizes)  # so that at the finest step every entry is within half a unit: near enough
        centre = self.centre * fine
        allowed = (int(bottom) * fine * _ROUNDED) ** 2 // (_LEVELS * len(sizes)) ** 2
        step = max(1, *abs(centre[:-1] // sizes[:-1]))
        while True:
            weights = (2 * centre + step * sizes) // (2 * step * sizes)
            error = inverse @ (weights * step * sizes - centre)
            if error @ error < allowed or step == 1:
                return list(weights)
            step = max(1, step * 2 // 3)


def _deepest(normals: Integers, centre: Integers, axes: Integers) -> tuple[int, Integers]:
    """The level of the deepest cut, and its direction in the ellipsoid's own frame, of length _ONE^2."""
    images = normals @ axes
    lengths = [isqrt(square) + 1 for square in (images * images).sum(axis=1)]
    levels = [
        -height * _LEVELS * len(centre) // n for height, n in zip(normals @ centre, lengths, strict=True)
    ]
    best = levels.index(max(levels))
    return levels[best], (images[best] << 2 * _BITS) // lengths[best]


def _contradictory(rows: Sequence[list[int]]) -> bool:
    """Only a short cut: the volume would run out too."""
    table = compact(np.array(rows, dtype=object))
    return isinstance(separate(table, np.ones(len(rows), bool), tidy=False), Farkas)
