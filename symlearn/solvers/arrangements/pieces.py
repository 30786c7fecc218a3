"""Reduce the sign patterns of `row·w >= 0`, under conditions on w, to chambers.

The w that give one pattern form a convex cone. Some rows may vanish on all of it, such as a and -a when
both hold. Those rows are a flat with a positive combination that is zero, and inside that flat the cone is a
chamber. So the patterns are the chambers of all such flats, each once. If one coordinate is positive on
every row, as when a polynomial has a constant term, the whole space is the only such flat.
"""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
from flint import fmpz_mat

from symlearn.kernel.errors import Undecided
from symlearn.solvers.arrangements.arithmetic import as_array, independent, integral, primitive, product
from symlearn.solvers.arrangements.chambers import Chambers, chambers
from symlearn.solvers.arrangements.restrictions import Restrictions
from symlearn.solvers.integers import Integers, Mask, compact
from symlearn.solvers.simplex import Farkas, separate


@dataclass(frozen=True, eq=False)
class Piece:
    """An arrangement of full rank. Its first rows are conditions: only chambers positive on them count."""

    rows: Integers
    conditions: int
    embedding: Integers  # its points times this are points of the original space

    def chambers(self) -> Iterator[Chambers]:
        for found in chambers(self.rows):
            if self.conditions > 1:
                yield found.take(np.flatnonzero(~found.negative()[:, : self.conditions].any(axis=1)))
            else:
                yield found
            if not self.conditions:
                yield found.opposite()


def pieces(
    rows: Integers, conditions: Integers, strict: Mask, deadline: float, only_conditions: bool = False
) -> Iterator[Piece | None]:
    """The whole space comes first. A flat on which a strict condition vanishes gives None.

    With `only_conditions`, the flats are just those that the conditions force.

    >>> rows, none = np.array([[1, 0], [-1, 0], [0, 1]]), np.zeros((0, 2), int)
    >>> [abs(piece.rows).tolist() for piece in pieces(rows, none, np.zeros(0, bool), float("inf"))]
    [[[1, 0], [1, 0], [0, 1]], [[0], [0], [1]]]
    """
    everything = np.vstack([conditions, rows])
    yield _piece(everything, strict, None)
    weak = conditions[~strict] if only_conditions else np.vstack([conditions[~strict], rows])
    for flat in _cyclic_flats(_core(weak), deadline):
        kernel, nullity = fmpz_mat(flat.tolist()).nullspace()
        basis = primitive(as_array(kernel)[:, :nullity], axis=0)
        yield _piece(compact(integral(product(everything, basis))), strict, basis.T)


def _piece(rows: Integers, strict: Mask, embedding: Integers | None) -> Piece | None:
    needed = (rows[: len(strict)] != 0).any(axis=1)
    if (strict & ~needed).any():
        return None
    rows = np.vstack([rows[: len(strict)][needed], rows[len(strict) :]])
    width = rows.shape[1] if embedding is None else embedding.shape[1]
    columns = independent(rows.T)
    if not columns:  # the origin alone: half of a line that is mapped to it
        return Piece(np.eye(len(rows) + 1, 1, dtype=np.int64), 1, np.zeros((1, width), np.int64))
    chosen = (
        np.equal.outer(columns, np.arange(width)).astype(np.int64)
        if embedding is None
        else embedding[columns]
    )
    return Piece(rows[:, columns], int(needed.sum()), chosen)


def _core(rows: Integers) -> Integers:
    """Drop rows that are plainly in no positive combination that is zero, and the zero rows."""
    while len(rows):
        one_sided = (rows > 0).any(axis=0) != (rows < 0).any(axis=0)
        if not one_sided.any():
            break
        rows = rows[(rows[:, one_sided] == 0).all(axis=1)]
    return rows.compress((rows != 0).any(axis=1), axis=0)


def _is_cyclic(rows: Integers, deadline: float) -> bool:
    """Whether every w that is not negative on any row is zero on all."""
    total = rows.astype(object).sum(axis=0)
    if not total.any() or len(_core(rows)) < len(rows):
        return not total.any()
    strict = np.arange(len(rows) + 1) == len(rows)
    return isinstance(
        separate(compact(np.vstack([rows, total])), strict, deadline=deadline, tidy=False), Farkas
    )


def is_pointed(rows: Integers, deadline: float) -> bool:
    """Whether some w is positive on every row that is not zero. Then all patterns are those of chambers.

    >>> is_pointed(np.array([[1, 0], [0, 1], [-1, -1]]), float("inf"))
    False
    """
    rows = _core(rows)
    return not isinstance(separate(rows, np.ones(len(rows), bool), deadline=deadline, tidy=False), Farkas)


def _cyclic_flats(rows: Integers, deadline: float) -> Iterator[Integers]:
    if not len(rows) or is_pointed(rows, deadline):
        return
    seen = set()
    root = Restrictions.of(rows[:, independent(rows.T)])
    for members in chain(_two_sided(root, np.array([len(rows)]), deadline), [np.ones(len(rows), bool)]):
        if (key := np.packbits(members).tobytes()) not in seen:
            seen.add(key)
            if _is_cyclic(rows[members], deadline):
                yield rows[members]


def _two_sided(nodes: Restrictions, limits: Integers, deadline: float) -> Iterator[Mask]:
    """The flats that have rows on both sides of a flat just below: every cyclic flat is one of them."""
    if time.monotonic() > deadline:
        raise Undecided("time ran out")
    classes, values = nodes.classes, nodes.values
    sides = np.take_along_axis(values, (values != 0).argmax(axis=0)[None], axis=0)[0] > 0
    opposed = (
        (sides != np.take_along_axis(sides, classes, axis=1)) & (classes >= 0) & (classes < limits[:, None])
    )
    for k, lowest in sorted(
        set(zip(np.nonzero(opposed)[0].tolist(), classes[opposed].tolist(), strict=True))
    ):
        yield (classes[k] == lowest) | (classes[k] < 0)
    if nodes.dimension > 2:
        flats, pivots = nodes.covers()
        lower = pivots < limits[flats]
        flats, pivots, done = flats[lower], pivots[lower], 0
        for children in nodes.batches(flats, pivots):
            yield from _two_sided(children, pivots[done : done + len(children)], deadline)
            done += len(children)
