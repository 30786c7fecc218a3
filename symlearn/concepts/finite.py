"""Finite concept classes: 0/1 matrices, set systems and the neighbourhoods of a graph."""

from __future__ import annotations

import operator
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from random import Random
from typing import Any, Literal

import numpy as np

from symlearn.concepts.points import unmasked
from symlearn.kernel.errors import InputError, excerpt
from symlearn.kernel.evaluation.matrices import Matrix
from symlearn.solvers.integers import Mask

MAX_ENTRIES = 2_500_000_000  # concepts times points; an entry takes a bit
_BLOCK = 2**24  # entries that are unpacked at once


class FiniteClass:
    """A 0/1 matrix with a concept in each row and a point in each column. Equal rows are merged.

    `points` and `names` name the columns and the rows; by default they count from 0.

    >>> rays = FiniteClass(["000", "001", "011", "111", "001"])
    >>> len(rays), rays.merged, rays.points
    (4, 1, (0, 1, 2))
    >>> rays.restrict([0, 2]).rows, rays.dual().rows
    (('00', '01', '11'), ('0001', '0011', '0111'))
    """

    points: tuple[Hashable, ...]
    names: tuple[Hashable, ...]  # of the rows that were kept: the first of each kind
    masks: tuple[int, ...]  # each concept, with bit j set if it contains point j
    merged: int  # how many rows repeated an earlier one

    def __init__(
        self, rows: Any, *, points: Iterable[Hashable] | None = None, names: Iterable[Hashable] | None = None
    ) -> None:
        table = _table(rows)
        if hasattr(rows, "columns") and points is None:  # a data frame
            points = rows.columns
        self._fill(pack(table), _named(points, table.shape[1], "points"), _named(names, len(table), "names"))

    def _fill(self, masks: Iterable[int], points: Sequence[Hashable], names: Sequence[Hashable]) -> None:
        check_size(len(names), len(points))
        first: dict[int, Hashable] = {}
        for mask, name in zip(masks, names, strict=True):
            first.setdefault(mask, name)
        self.points, self.names, self.masks = tuple(points), tuple(first.values()), tuple(first)
        self.merged = len(names) - len(first)

    @classmethod
    def from_masks(
        cls, masks: Iterable[int], points: Iterable[Hashable], names: Iterable[Hashable] | None = None
    ) -> FiniteClass:
        """Concepts as integers, with bit j for point j.

        >>> FiniteClass.from_masks([1, 6], "abc").rows
        ('100', '011')
        """
        found, rows, domain = cls.__new__(cls), list(map(operator.index, masks)), tuple(points)
        if any(mask >> len(domain) for mask in rows):
            raise InputError(f"a mask must be at least 0 and below 2^{len(domain)}")
        found._fill(rows, _named(domain, len(domain), "points"), _named(names, len(rows), "names"))
        return found

    @classmethod
    def from_sets(cls, sets: Any, points: Iterable[Hashable] | None = None) -> FiniteClass:
        """Concepts as collections of points, in a sequence or in a mapping from their names.

        >>> FiniteClass.from_sets([[], ["a"], ["a", "b"]]).rows
        ('00', '10', '11')
        """
        named = sets.items() if isinstance(sets, Mapping) else enumerate(sets)
        listed = {name: list(members) for name, members in named}
        domain = tuple(dict.fromkeys(x for c in listed.values() for x in c) if points is None else points)
        position = {x: j for j, x in enumerate(_named(domain, len(domain), "points"))}
        check_size(len(listed), len(domain))
        rows = [_positions(members, position) for members in listed.values()]
        found = cls.from_masks(map(bitset, rows), domain, list(listed))
        # Transposing the lists is far cheaper than transposing a sparse matrix bit by bit.
        columns: list[list[int]] = [[] for _ in domain]
        by_name = dict(zip(listed, rows, strict=True))
        for i, name in enumerate(found.names):
            for j in by_name[name]:
                columns[j].append(i)
        found.__dict__["columns"] = tuple(map(bitset, columns))
        return found

    @classmethod
    def from_graph(cls, graph: Any, neighbourhoods: Literal["closed", "open"] = "closed") -> FiniteClass:
        """The neighbourhood of each node of a networkx graph; in a directed graph, its successors.

        >>> import networkx as nx
        >>> FiniteClass.from_graph(nx.path_graph(3)).rows
        ('110', '111', '011')
        """
        if neighbourhoods not in ("closed", "open"):
            raise InputError('neighbourhoods must be "closed" or "open"')
        closed = neighbourhoods == "closed"
        return cls.from_sets({v: [*near, v] if closed else near for v, near in graph.adjacency()}, graph)

    @cached_property
    def columns(self) -> tuple[int, ...]:
        """Each point, with bit i set if concept i contains it."""
        width, step = len(self.points), max(1, _BLOCK // len(self.points) // 8) * 8
        blocks = (unpack(self.masks[i : i + step], width) for i in range(0, len(self), step))
        packed = np.vstack([np.packbits(block, axis=0, bitorder="little") for block in blocks])
        return tuple(int.from_bytes(column.tobytes(), "little") for column in packed.T)

    @property
    def labels(self) -> Mask:
        """The distinct rows as an array."""
        return unpack(self.masks, len(self.points))

    @property
    def rows(self) -> Matrix:
        """The distinct rows as strings."""
        return tuple(f"{mask:0{len(self.points)}b}"[::-1] for mask in self.masks)

    def positions(self, points: Iterable[Hashable]) -> list[int]:
        """The column of each of these points."""
        return _positions(points, {x: j for j, x in enumerate(self.points)})

    def restrict(self, points: Iterable[Hashable]) -> FiniteClass:
        """The labellings that the class gives some of its points."""
        chosen = list(points)
        table = unpack([self.columns[j] for j in self.positions(chosen)], len(self)).T
        return FiniteClass(table, points=chosen, names=self.names)

    def dual(self) -> FiniteClass:
        """The transpose: each point becomes the set of the concepts that contain it."""
        found = self.from_masks(self.columns, self.names, self.points)
        if not found.merged:
            found.__dict__["columns"] = self.masks
        return found

    def __len__(self) -> int:
        return len(self.masks)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FiniteClass) and (self.points, {*self.masks}) == (
            other.points,
            {*other.masks},
        )

    def __hash__(self) -> int:
        return hash((self.points, frozenset(self.masks)))

    def __repr__(self) -> str:
        return f"<FiniteClass of {len(self):,} concepts on {len(self.points):,} points>"


def check_size(concepts: int, points: int) -> None:
    """Refuse a class that is empty or too large.

    >>> check_size(3, 4)
    """
    if not concepts or not points:
        raise InputError("a finite class needs at least one concept and one point")
    if concepts * points > MAX_ENTRIES:
        raise InputError(
            f"{concepts:,} concepts times {points:,} points is past the limit of {MAX_ENTRIES:,}"
        )


def _named(names: Iterable[Hashable] | None, count: int, role: str) -> tuple[Hashable, ...]:
    found = tuple(range(count) if names is None else names)
    if len(found) != count or len(set(found)) != count:
        raise InputError(f"{role} must list {count:,} different names")
    return found


def _positions(points: Iterable[Hashable], position: Mapping[Hashable, int]) -> list[int]:
    try:
        return [position[x] for x in points]
    except KeyError as error:
        raise InputError(f"{excerpt(str(error.args[0]))} is not a point of the class") from None


def _table(rows: Any) -> Mask:
    if hasattr(rows, "adjacency"):
        raise InputError("for the neighbourhoods of a graph, use FiniteClass.from_graph")
    if not hasattr(rows, "__array__"):
        if isinstance(rows, str | Mapping) or not isinstance(rows, Iterable):
            raise InputError(f"expected rows of 0s and 1s, not {type(rows).__name__}")
        rows = [[_DIGITS.get(c, c) for c in row] if isinstance(row, str) else row for row in rows]
        if any(isinstance(row, Set) for row in rows):
            raise InputError("for concepts that are sets of points, use FiniteClass.from_sets")
    unmasked(rows)
    try:
        table = np.asarray(rows)
    except ValueError:
        raise InputError("the rows of a finite class must all have one length") from None
    if table.ndim == 1 and table.dtype.kind == "U":
        return _table(table.tolist())
    if table.size == 0:
        check_size(0, 0)
    if table.ndim != 2:
        raise InputError("expected rows of 0s and 1s, one for each concept")
    if table.dtype == bool:
        return table
    table = np.asarray(rows, dtype=object) if table.dtype.kind in "US" else table
    ones: Mask = table == 1
    for i, j in np.argwhere(~ones & (table != 0))[:1]:
        raise InputError(f"row {i}, column {j}: {excerpt(str(table[i, j]))} is not the number 0 or 1")
    return ones


_DIGITS = {"0": 0, "1": 1}


def bitset(positions: Iterable[int]) -> int:
    """
    >>> bitset([0, 3])
    9
    """
    found = 0
    for position in positions:
        found |= 1 << position
    return found


def members(mask: int) -> Iterator[int]:
    """The positions of the bits that are set, highest first.

    >>> list(members(9))
    [3, 0]
    """
    while mask:
        yield (position := mask.bit_length() - 1)
        mask ^= 1 << position


def random_member(mask: int, random: Random) -> int:
    """The first member from a random position on, which is quick but not uniform.

    >>> random_member(8, Random(0))
    3
    """
    start = random.randrange(mask.bit_length())
    later = mask >> start
    return start + (later & -later).bit_length() - 1


def pack(table: Mask) -> list[int]:
    """
    >>> pack(np.array([[True, False, True]]))
    [5]
    """
    return [int.from_bytes(row.tobytes(), "little") for row in np.packbits(table, axis=1, bitorder="little")]


def unpack(masks: Sequence[int], width: int) -> Mask:
    """
    >>> unpack([5], 3).tolist()
    [[True, False, True]]
    """
    size = (width + 7) // 8
    packed = np.frombuffer(b"".join(mask.to_bytes(size, "little") for mask in masks), np.uint8)
    return np.unpackbits(packed.reshape(len(masks), size), axis=1, count=width, bitorder="little").view(bool)
