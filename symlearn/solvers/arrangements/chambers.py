"""Every chamber of an arrangement exactly once, with a point inside, and with no linear program.

Give the rows a_j the signs σ_j of a chamber. Among the w with σ_j a_j·w >= ε^j for all j, exactly one
minimises (σ_1 a_1·w, σ_2 a_2·w, ...) lexicographically. Its basis has no broken circuit, and moving along
each of the basis's directions raises the first row that changes. Read backwards, that rule fixes the sign
of each direction from those before it, unless the first row to change is its own: then both signs occur.
So the chambers of different bases are different, and nothing has to be remembered to avoid repeats.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from symlearn.solvers.arrangements.arithmetic import (
    Indices,
    fitting,
    integral,
    near_product,
    primitive,
    product,
    size,
)
from symlearn.solvers.arrangements.flags import Bits, Flags, flags, unpack
from symlearn.solvers.integers import SMALL, Integers, Mask, Selection

MOST = 2**15  # chambers in a batch


@dataclass(frozen=True, eq=False)
class Chambers:
    rows: Integers
    flags: Flags
    owners: Indices  # the basis of each
    below: Bits  # the rows that are negative on each

    def __len__(self) -> int:
        return len(self.owners)

    def negative(self) -> Mask:
        return unpack(self.below)[:, : len(self.rows)]

    def opposite(self) -> Chambers:
        return replace(self, below=self.below ^ np.bitwise_or.reduce(self.flags.layers[:, 0]))

    def take(self, which: Selection) -> Chambers:
        """Some of the chambers, with only the bases that they need."""
        owners, own = self.owners[which], self.flags
        first = owners[0] if len(owners) else 0
        k = slice(first, owners.max(initial=0) + 1)
        needed = Flags(
            own.directions[:, :, k], own.basis[:, k], own.leads[:, k], own.layers[:, k], own.below[k]
        )
        return Chambers(self.rows, needed, owners - first, self.below[which])

    def points(self) -> Integers:
        """A point inside each: the sum of its directions, each just long enough to decide its layer."""
        own, k = self.flags, np.arange(len(self))
        turns = 1 - 2 * self.negative()[k, own.basis[:, self.owners]].view(np.int8)
        directions = (primitive(own.directions, axis=0).take(self.owners, axis=2) * turns).transpose(1, 2, 0)
        point = directions[-1]
        for direction, layers in zip(directions[-2::-1], own.layers[-2::-1], strict=True):
            lengths = self._lengths(point, direction, layers.take(self.owners, axis=0))
            bound = size(point) + size(direction) * size(lengths)
            point, direction, lengths = fitting(bound, point, direction, lengths)
            point = point + direction * lengths[:, None]
        return primitive(point, axis=1)

    def _lengths(self, point: Integers, direction: Integers, layers: Bits) -> Integers:
        """How much of the direction outweighs the point on each row of the layer."""
        # The point is zero on the basis's own row, so a layer of one row asks for nothing.
        k = np.flatnonzero(np.bitwise_count(layers).sum(axis=1) > 1)
        values, gains = near_product(point[k], self.rows.T), near_product(direction[k], self.rows.T)
        layer = unpack(layers[k])[:, : len(self.rows)]
        if values.dtype == object or gains.dtype == object:  # past the range of floats
            values, gains = (integral(product(x[k], self.rows.T)).astype(object) for x in (point, direction))
            needed = (-values // np.where(layer, gains, 1) * layer).max(axis=1, initial=0)
        else:
            with np.errstate(all="ignore"):  # off the layer this leaves 0 or NaN, which fmin passes over
                quotients = values / gains
                quotients *= layer
            ratios = np.fmin.reduce(quotients, axis=1, initial=0).astype(np.float64) * -(1 + 2**-16)
            needed = ratios.astype(np.int64) if size(ratios) < SMALL else np.frompyfunc(int, 1, 1)(ratios)
        lengths = np.ones(len(point), needed.dtype)
        lengths[k] += needed
        return lengths


def free(bases: Flags) -> Mask:
    """The directions that take both signs, but for the first, which always does.

    >>> free(next(flags(np.array([[1, 0], [0, 1], [1, 1]])))).tolist()
    [[True, False]]
    """
    return np.asarray(bases.leads[1:] >> 1 == bases.basis[1:])


def chambers(rows: Integers) -> Iterator[Chambers]:
    """The half of the chambers on which the first nonzero row is positive. The rows have full column rank.

    >>> (found,) = chambers(np.array([[1, 0], [0, 1], [1, 1]]))
    >>> found.negative().astype(int).tolist(), found.points().tolist()
    ([[0, 0, 0], [0, 1, 0], [0, 1, 1]], [[1, 1], [2, -1], [1, -2]])
    """
    for bases in flags(rows):
        loose = free(bases)
        counts = 1 << loose.sum(axis=0)
        ends = counts.cumsum()
        for start in range(0, int(ends[-1]), MOST):
            stop = min(start + MOST, int(ends[-1]))
            shares = np.maximum(np.minimum(ends, stop) - np.maximum(ends - counts, start), 0)
            owners = np.arange(len(counts)).repeat(shares)
            choices = np.arange(start, stop) - (ends - counts).take(owners)
            yield Chambers(rows, bases, owners, _below(bases, loose, owners, choices))


def _below(bases: Flags, loose: Mask, owners: Indices, choices: Indices) -> Bits:
    """The bits of a choice are the signs of the free directions."""
    below = bases.below.take(owners, axis=0)
    octets = below.view(np.uint8).reshape(-1)
    starts = np.arange(0, len(octets), len(octets) // len(below))
    for layer, leads, either in zip(bases.layers[1:], bases.leads[1:], loose, strict=True):
        lead, is_free = leads.take(owners), either.take(owners)
        forced = (octets.take(starts + (lead >> 4)) >> ((lead >> 1) & 7)) ^ lead
        turned = np.where(is_free, choices, forced) & 1
        choices = choices >> is_free
        below ^= layer.take(owners, axis=0) & -turned.astype(below.dtype)[:, None]
    return below
