"""The nearest points of two convex hulls, by Wolfe's method, in floats or exactly.

The method keeps a few points with positive weights, which total 1 on each side. It moves towards the nearest
points of their affine hulls, drops a point whose weight reaches 0, and then takes in the point that reaches
furthest towards the other side.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Protocol

import numpy as np
from flint import fmpq_mat

from symlearn.kernel.numbers.rationals import to_fmpq, to_fraction
from symlearn.solvers.integers import Floats, Mask

Weights = dict[int, Fraction]
_FLOAT_STEPS = 50  # for each coordinate; rounding errors could make floats go round in a circle


class _Space(Protocol):
    """Points, of which the negative ones are negated. So a weighted sum is the gap between two means."""

    def shortest(self, bases: Sequence[int], others: Sequence[tuple[int, int]]) -> list[Fraction]:
        """The steps along point minus base, for each of the others, that make the bases' sum shortest."""

    def furthest(self, weights: Weights, sides: Sequence[list[int]]) -> list[int]:
        """On each side, the point with the least product with the weighted sum, unless it has a weight."""


class Rounded:
    def __init__(self, points: Floats, labels: Mask) -> None:
        self.points = (points - points.mean(axis=0)) * np.where(labels, 1, -1)[:, None]
        self.steps_left = _FLOAT_STEPS * (points.shape[1] + 2)

    def shortest(self, bases: Sequence[int], others: Sequence[tuple[int, int]]) -> list[Fraction]:
        edges = np.array([self.points[i] - self.points[base] for i, base in others])
        return list(
            map(Fraction, np.linalg.lstsq(edges.T, -self.points[list(bases)].sum(axis=0))[0].tolist())
        )

    def furthest(self, weights: Weights, sides: Sequence[list[int]]) -> list[int]:
        self.steps_left -= 1
        reach = self.points @ (np.array(list(weights.values()), float) @ self.points[list(weights)])
        least = (side[reach[side].argmin()] for side in sides)
        return [i for i in least if i not in weights and self.steps_left > 0]


class Exact:
    def __init__(self, points: Sequence[Sequence[Fraction]], labels: Mask) -> None:
        self.rows = [
            [to_fmpq(x if label else -x) for x in p] for p, label in zip(points, labels, strict=True)
        ]
        self.matrix = fmpq_mat(self.rows)

    def _sum(self, weights: Weights) -> fmpq_mat:
        return (
            fmpq_mat([list(map(to_fmpq, weights.values()))]) * fmpq_mat([self.rows[i] for i in weights])
        ).transpose()

    def shortest(self, bases: Sequence[int], others: Sequence[tuple[int, int]]) -> list[Fraction]:
        edges = fmpq_mat([self.rows[i] for i, _ in others]) - fmpq_mat(
            [self.rows[base] for _, base in others]
        )
        steps = (edges * edges.transpose()).solve(-edges * self._sum(dict.fromkeys(bases, Fraction(1))))
        return list(map(to_fraction, steps.entries()))

    def furthest(self, weights: Weights, sides: Sequence[list[int]]) -> list[int]:
        reach = (self.matrix * fmpq_mat(self._sum(weights).numer_denom()[0])).entries()
        least = (min(side, key=lambda i: (reach[i], i not in weights)) for side in sides)
        return [i for i in least if i not in weights]


def approach(space: _Space, labels: Mask, weights: Weights) -> Iterator[Weights]:
    """Weights whose two means are ever nearer. In exact numbers the last are the nearest.

    If the points that have weights at first are affinely dependent, ZeroDivisionError may be raised.

    >>> labels = np.array([True, True, False])
    >>> *_, last = approach(Exact([(0, 0), (4, 0), (1, 1)], labels), labels, {0: Fraction(1), 2: Fraction(1)})
    >>> last[0], last[1]
    (Fraction(3, 4), Fraction(1, 4))
    """
    sides = [np.flatnonzero(labels == label).tolist() for label in (True, False)]
    while True:
        target = _affine_nearest(space, labels, list(weights))
        if blocking := [
            weights[i] / (weights[i] - x) if weights[i] else 0 for i, x in target.items() if x <= 0
        ]:
            step = min(blocking)
            weights = {i: new for i, x in weights.items() if (new := x + step * (target[i] - x)) > 0}
            continue
        yield (weights := target)
        if not (entering := space.furthest(weights, sides)):
            return
        weights = {**weights, entering[len(weights) % len(entering)]: Fraction(0)}


def _affine_nearest(space: _Space, labels: Mask, chosen: list[int]) -> Weights:
    bases = {bool(labels[i]): i for i in chosen}
    others = [(i, base) for i in chosen if i != (base := bases[bool(labels[i])])]
    found = dict.fromkeys(bases.values(), Fraction(1))
    for (i, base), step in zip(others, space.shortest(list(found), others) if others else (), strict=True):
        found[i], found[base] = step, found[base] - step
    return found
