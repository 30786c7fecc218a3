"""Arrays of integers that never overflow: int64 under a proven bound, and Python integers otherwise."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[Any]
Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Selection = slice | Mask | Indices | list[int]  # of rows
SMALL = 2**62  # entries of an int64 array are below this in size


def magnitude(array: Integers) -> int:
    """The largest absolute value.

    >>> magnitude(np.array([-3, 2]))
    3
    """
    return max(int(array.max(initial=0)), -int(array.min(initial=0)))


def compact(array: Integers) -> Integers:
    """The same integers, as int64 if they are small enough.

    >>> compact(np.array([1, 2], dtype=object)).dtype
    dtype('int64')
    """
    return array.astype(np.int64 if magnitude(array) < SMALL else object, copy=False)


def products(rows: Integers, weights: Sequence[int]) -> Integers:
    """The product of each row with the weights.

    >>> products(np.array([[2**40, 1]]), [2**40, 1]).tolist() == [2**80 + 1]
    True
    """
    if rows.dtype != object and max(magnitude(rows), 1) * sum(map(abs, weights)) < SMALL:
        return rows @ np.array(weights, np.int64)
    vector = np.array(weights, dtype=object)
    blocks = np.array_split(rows, 1 + rows.size // 100_000)  # Python integers take much memory
    return np.concatenate([block.astype(object, copy=False) @ vector for block in blocks])


def violated(rows: Integers, strict: Mask, weights: Sequence[int]) -> NDArray[np.intp]:
    """The rows whose product with the weights is negative, or is zero although the row is strict.

    >>> violated(np.array([[0], [0], [-1]]), np.array([True, False, False]), [1]).tolist()
    [0, 2]
    """
    return np.flatnonzero(products(rows, weights) < strict.astype(np.int64))
