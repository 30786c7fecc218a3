"""The cells into which a list of concepts cuts the domain, and a few concepts that cut it finely enough."""

from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from symlearn.concepts.points import Points
from symlearn.kernel.errors import Undecided
from symlearn.kernel.numbers.polynomials import Monomial, whole
from symlearn.learning.composition.regions import Inequality, Region, coordinates
from symlearn.solvers.integers import Integers, Mask, compact, products

MAX_BITS = 2**31  # concepts times points

Cell = bytes  # which concepts contain the point, eight to a byte
Indices = NDArray[np.intp]


class Arrangement:
    """
    >>> from symlearn.concepts.points import as_points
    >>> cuts = Arrangement(["x"], [Inequality.of("x", {("x",): 1, (): -t}) for t in (2, 5)])
    >>> cuts.bits([cuts.cell(3)]).tolist(), len(cuts.split(as_points([0, 1, 3, 9], 1))[0])
    ([[True, False]], 3)
    """

    def __init__(self, vars: Sequence[str], concepts: Sequence[Region]) -> None:
        self.vars, self.concepts = tuple(vars), tuple(concepts)
        self._last: tuple[Points, dict[Cell, int], Indices] | None = None

    @cached_property
    def _linear(self) -> tuple[list[Monomial], Integers, Integers] | None:
        """The monomials, a row of coefficients for each concept, and the least value inside each."""
        rows = [dict(h.terms) for h in self.concepts if isinstance(h, Inequality)]
        if len(rows) < len(self.concepts):
            return None
        monomials = sorted({m for row in rows for m in row} | {()})
        table = np.array([[row.get(m, 0) for m in monomials] for row in rows], dtype=object)
        least = np.array([isinstance(h, Inequality) and h.strict for h in self.concepts], dtype=np.int64)
        return monomials, compact(table.reshape(len(rows), len(monomials))), least

    def cell(self, point: object) -> Cell:
        if self._linear is None:
            return pack([h(point) for h in self.concepts])
        (monomials, table, least), at = self._linear, coordinates(point, self.vars)
        values: list[Any] = [prod(at[x] for x in m) for m in monomials]
        return pack(products(table, whole(values)) >= least)

    def split(self, points: Points) -> tuple[dict[Cell, int], Indices]:
        """A number for each cell that the points meet, and each point's. The last answer is kept."""
        if self._last is None or self._last[0] is not points:
            if len(self.concepts) * len(points) > MAX_BITS:
                raise Undecided(f"concepts times points passed the limit of {MAX_BITS:,}")
            width = (len(self.concepts) + 7) // 8
            packed = np.zeros((max(width, 1), len(points)), np.uint8)
            label = self._labeller(points)
            for k in range(len(self.concepts)):
                packed[k // 8] |= label(k).view(np.uint8) << (7 - k % 8)
            rows = np.ascontiguousarray(packed.T).view(f"V{len(packed)}").ravel()
            distinct, numbers = np.unique(rows, return_inverse=True)
            self._last = points, {cell[:width]: k for k, cell in enumerate(distinct.tolist())}, numbers
        return self._last[1:]

    def _labeller(self, points: Points) -> Callable[[int], Mask]:
        if self._linear is None:
            return lambda k: self.concepts[k].labels(points)
        monomials, table, least = self._linear
        values = points.values(self.vars, [{m: Fraction(1)} for m in monomials])
        return lambda k: np.asarray(products(values, table[k].tolist()) >= least[k], dtype=bool)

    def bits(self, cells: Collection[Cell]) -> Mask:
        """A row for each cell, and a column for each concept."""
        packed = np.frombuffer(b"".join(cells), np.uint8).reshape(len(cells), (len(self.concepts) + 7) // 8)
        return np.unpackbits(packed, axis=1)[:, : len(self.concepts)].view(bool)


def pack(bits: ArrayLike) -> Cell:
    """
    >>> pack([1, 0, 0, 0, 0, 0, 0, 1])
    b'\\x81'
    """
    return np.packbits(np.asarray(bits, dtype=bool)).tobytes()


def separating(bits: Mask, labels: Mask) -> list[int]:
    """Columns that between them tell every two rows of different labels apart, as all the columns must.

    Each column is chosen to leave the fewest such pairs, and at the end none can be left out.

    >>> separating(np.array([[0, 0, 1], [1, 0, 0], [1, 1, 0]], bool), np.array([False, False, True]))
    [1]
    """
    chosen: list[int] = []
    rows, groups = mixed(np.arange(len(labels)), np.zeros(len(labels), np.intp), labels)
    while len(rows):
        keys = 2 * groups + labels[rows]
        order = np.argsort(keys, kind="stable")
        starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        sizes = np.diff(starts, append=len(rows))[:, None]
        left = []
        for block in np.array_split(bits, 1 + len(rows) * bits.shape[1] // 2**22, axis=1):
            inside = np.add.reduceat(block[rows[order]], starts, dtype=np.int64)
            outside = sizes - inside
            left.append((inside[::2] * inside[1::2] + outside[::2] * outside[1::2]).sum(axis=0))
        pairs = np.concatenate(left)
        if not len(pairs) or pairs.min() == (sizes[::2] * sizes[1::2]).sum():
            raise ValueError("two equal rows have different labels")
        chosen.append(int(pairs.argmin()))
        rows, groups = mixed(rows, 2 * groups + bits[rows, chosen[-1]], labels)
    for column in list(chosen):
        rest = np.packbits(bits[:, [k for k in chosen if k != column]], axis=1)
        if rest.size and {row.tobytes() for row in rest[labels]}.isdisjoint(map(bytes, rest[~labels])):
            chosen.remove(column)
    return sorted(chosen)


def mixed(rows: Indices, groups: Indices, labels: Mask) -> tuple[Indices, Indices]:
    """The rows whose group has both labels, with their groups renumbered.

    >>> mixed(np.arange(3), np.array([5, 5, 7]), np.array([True, False, True]))[0].tolist()
    [0, 1]
    """
    _, groups, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    positives = np.bincount(groups[labels[rows]], minlength=len(sizes))
    kept = ((positives > 0) & (positives < sizes))[groups]
    return rows[kept], groups[kept]
