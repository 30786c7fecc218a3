"""Non-negative combinations that cancel: HiGHS proposes which vectors, and FLINT finds exact weights."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import accumulate
from typing import TypeVar

import numpy as np
from flint import fmpq, fmpq_mat

from symlearn.solvers.highs import Program
from symlearn.solvers.integers import Floats, Indices

Key = TypeVar("Key", bound=Hashable)
_PLAIN = 1e6  # entries nearer to 1 than this are left as they are, which keeps the weights small
_MAX_BITS = 500  # entries must fit a float


def cancelling(vectors: Sequence[Mapping[Key, fmpq]], counted: Sequence[bool]) -> dict[int, fmpq] | None:
    """Positive weights on some of the sparse vectors, such that the sum is 0 and the counted weights total 1.

    None means only that none were found. The work is bounded by pivots, so no clock changes the result.

    >>> cancelling([{"x": fmpq(2)}, {"x": fmpq(-1)}, {"y": fmpq(1)}], [True, False, False])
    {0: 1, 1: 2}
    """
    rows: dict[Key, int] = {}
    columns = [
        {rows.setdefault(key, len(rows) + 1): c for key, c in vector.items()}
        | ({0: fmpq(1)} if counts else {})
        for vector, counts in zip(vectors, counted, strict=True)
    ]
    if any(c.height_bits() > _MAX_BITS for column in columns for c in column.values()):
        return None
    support = _support(columns, len(rows) + 1)
    used = sorted({0, *(row for j in support for row in columns[j])})
    system = [[*(columns[j].get(row, fmpq(0)) for j in support), fmpq(int(row == 0))] for row in used]
    reduced, rank = fmpq_mat(system).rref()
    weights = {}
    for *row, weight in reduced.tolist()[:rank]:
        if not any(row) or weight < 0:
            return None
        weights[support[next(j for j, c in enumerate(row) if c)]] = weight
    return {j: weight for j, weight in weights.items() if weight}


def _support(columns: list[dict[int, fmpq]], height: int) -> list[int]:
    """Row 0 holds the total. The rows and then the columns are scaled to entries of at most 1."""
    starts = np.array([0, *accumulate(map(len, columns))])[:-1]
    owners = np.repeat(np.arange(len(columns)), list(map(len, columns)))
    rows = np.array([row for column in columns for row in column], np.intp)
    entries = np.array([float(c) for column in columns for c in column.values()])
    scaled = entries
    for lines, count in ((rows, height), (owners, len(columns))):
        scaled = scaled / _largest(scaled, lines, count)[lines]
    plain = len(entries) and abs(entries).min() > 1 / _PLAIN and abs(entries).max() < _PLAIN
    program = Program(np.eye(1, height)[0])
    program.add_sparse(starts, rows, entries if plain else scaled, np.ones(len(columns)))
    optimum = program.solve()
    return [] if optimum is None else np.flatnonzero(optimum.values > 0).tolist()


def _largest(entries: Floats, lines: Indices, count: int) -> Floats:
    sizes = np.full(count, np.finfo(float).tiny)
    np.maximum.at(sizes, lines, abs(entries))
    return sizes
