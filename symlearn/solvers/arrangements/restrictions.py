"""An arrangement restricted to many of its flats at once."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from symlearn.solvers.arrangements.arithmetic import BATCH, Indices, eliminate, fitting, primitive, size
from symlearn.solvers.integers import Integers, Selection


@dataclass(frozen=True, eq=False)
class Restrictions:
    values: Integers  # [coordinate, k, row]: the rows, in coordinates of flat k
    divisors: Integers  # [k]: Bareiss's last pivot

    @classmethod
    def of(cls, rows: Integers) -> Restrictions:
        return cls(np.ascontiguousarray(rows.T)[:, None], np.ones(1, np.int64))

    def __len__(self) -> int:
        return len(self.divisors)

    @property
    def dimension(self) -> int:
        return len(self.values)

    def take(self, which: Selection) -> Restrictions:
        return Restrictions(self.values[:, which], self.divisors[which])

    def restrict(self, flats: Indices, pivots: Indices, lower: bool = False) -> Restrictions:
        """Each flat cut by a row that is not zero on it. With `lower`, only the rows below that one stay."""
        width = int(pivots.max()) if lower else self.values.shape[2]
        row = self.values[:, flats, pivots]
        dropped, others = (row != 0).argmax(axis=0), np.arange(self.dimension - 1)[:, None]
        others = others + (others >= dropped)
        k = np.arange(len(flats))
        pivot, rest = row[dropped, k], row[others, k]
        values = eliminate(
            pivot[:, None],
            self.values[others, flats, :width],
            rest[:, :, None],
            self.values[dropped, flats, :width],
            self.divisors[flats, None],
            size(row) * self._size,
        )
        if lower:
            values *= np.arange(width) < pivots[:, None]
        return Restrictions(values, pivot)

    @cached_property
    def _size(self) -> int:
        return size(self.values)

    def batches(self, flats: Indices, pivots: Indices, lower: bool = False) -> Iterator[Restrictions]:
        """`restrict`, in bounded memory."""
        step = max(BATCH // max(self.dimension * self.values.shape[2], 1), 1)
        for start in range(0, len(flats), step):
            yield self.restrict(flats[start : start + step], pivots[start : start + step], lower)

    @cached_property
    def classes(self) -> Indices:
        """[k, row]: the lowest row that is parallel to it on flat k, or -1 if it is zero there.

        >>> Restrictions.of(np.array([[1, 2], [0, 0], [1, 3], [-2, -4]])).classes.tolist()
        [[0, -1, 2, 0]]
        """
        keys = _keys(self.values, self._size)
        count, width = keys.shape
        order = (keys.argsort(axis=1) + width * np.arange(count)[:, None]).reshape(-1)
        ranked = keys.take(order)
        fresh = np.ones(len(order), bool)
        fresh[1:], fresh[:: width or 1] = ranked[1:] != ranked[:-1], True
        lowest = np.empty_like(order)
        lowest[order] = np.minimum.reduceat(order, np.flatnonzero(fresh)).take(fresh.cumsum() - 1)
        # Parallel rows have equal keys. The converse is checked.
        ties = np.flatnonzero(lowest != np.arange(len(order)))
        flat = self.values.reshape(self.dimension, -1)
        one, other = fitting(self._size**2, flat.take(ties, axis=1), flat.take(lowest[ties], axis=1))
        top = abs(one).argmax(axis=0), np.arange(len(ties))
        doubtful = ties[(one * other[top] != other * one[top]).any(axis=0)] // (width or 1)
        found = lowest.reshape(count, width) - width * np.arange(count)[:, None]
        for k in set(doubtful.tolist()):
            found[k] = _classes(self.values[:, k].T)
        return np.where(np.isnan(keys), -1, found)

    def covers(self) -> tuple[Indices, Indices]:
        """The flats and pivots that give each flat one dimension down, by rising pivot."""
        pivots, flats = np.nonzero((self.classes == np.arange(self.classes.shape[1])).T)
        return flats, pivots

    def lines(self) -> Indices:
        """How many different hyperplanes each flat has."""
        keys = np.sort(_keys(self.values, self._size), axis=1)
        found = (keys == keys).sum(axis=1)
        ties = (keys[:, 1:] == keys[:, :-1]).sum(axis=1)
        if self.dimension == 2 and self._size < 2**26:  # such fractions differ as floats
            return np.asarray(found - ties)
        if len(tied := np.flatnonzero(ties)):
            found[tied] = (self.take(tied).classes == np.arange(keys.shape[1])).sum(axis=1)
        return np.asarray(found)


def _keys(values: Integers, largest: int) -> Integers:
    """A float for each row, NaN for a zero row. Division rounds correctly, so parallel rows agree."""
    (values,) = fitting(max(largest, 2**24) if largest < 2**53 else max(largest, 2**64), values)
    with np.errstate(all="ignore"):
        if len(values) == 2 and values.dtype != object:
            slopes: Integers = values[0] / values[1]
            slopes[slopes == -np.inf] = np.inf
            return slopes
        top = values[0]
        for coordinate in values[1:]:
            top = np.where(abs(coordinate) > abs(top), coordinate, top)
        zero = top == 0
        ratios = (values / np.where(zero, 1, top)).astype(np.float64, copy=False)
    return np.where(zero, np.nan, sum(ratio * (2 + i) ** 0.37 for i, ratio in enumerate(ratios)))


def _classes(rows: Integers) -> list[int]:
    seen: dict[tuple[int, ...], int] = {}
    directions = (max(tuple(row), tuple(-x for x in row)) for row in primitive(rows, axis=1).tolist())
    return [seen.setdefault(direction, i) for i, direction in enumerate(directions)]
