"""Exact integer arithmetic on arrays, in the fastest type that a bound on the result allows.

Floats hold whole numbers exactly up to 2^24 and 2^53, and only floats get fast matrix products. So an
array of integers here may be float32, float64, int64 or object.
"""

from typing import Any

import numpy as np
from flint import fmpz_mat
from numpy.typing import NDArray

from symlearn.solvers.integers import SMALL, Integers, compact, magnitude

Indices = NDArray[Any]
BATCH = 2**18  # numbers in the largest array of one step: about what the cache holds
_TYPES = ((2**24, np.float32), (2**53, np.float64), (SMALL, np.int64))
_LARGEST_FLOAT = 2**1000
_ONE_THREAD = 2**18  # multiplications

# glibc hands freed memory back to the system, and faults it in again for the next batch, until it has seen a
# block this large freed. The block is never touched.
np.empty(2**24, np.uint8)


def fitting(bound: int, *arrays: Integers) -> list[Integers]:
    """The arrays in a type that is exact up to the bound, which must also cover their entries.

    >>> fitting(2**70, np.array([3.0]))[0].tolist()
    [3]
    """
    kind: type = next((kind for limit, kind in _TYPES if bound < limit), object)
    return [(integral(x) if kind is object else x).astype(kind, copy=False) for x in arrays]


def integral(array: Integers) -> Integers:
    """
    >>> integral(np.array([2.0])).tolist()
    [2]
    """
    return array.astype(np.int64) if array.dtype.kind == "f" else array


def size(array: Integers) -> int:
    """A positive bound on the entries.

    >>> size(np.zeros(2))
    1
    """
    return magnitude(array) or 1


def product_bound(left: Integers, right: Integers) -> int:
    """A bound on the entries of both, and on every partial sum of their product.

    >>> product_bound(np.array([[2**40, 1]]), np.array([[1], [2**40]])) == 2**41
    True
    """
    bound = size(left) * size(right) * max(len(right), 1)
    # A small constant term meets a large weight, so a bound for each coordinate can be far lower.
    return bound if bound < 2**53 else sum(size(a) * size(b) for a, b in zip(left.T, right, strict=True))


def _times(left: Integers, right: Integers) -> Integers:
    """In blocks that BLAS does on one thread: on such thin matrices its other threads only spin."""
    found, step = np.empty((len(left), right.shape[1]), left.dtype), max(_ONE_THREAD // (right.size or 1), 16)
    for start in range(0, len(left), step):
        np.matmul(left[start : start + step], right, out=found[start : start + step])
    return found


def product(left: Integers, right: Integers) -> Integers:
    """
    >>> product(np.array([[2**40, 1]]), np.array([[2**40], [1]])).tolist() == [[2**80 + 1]]
    True
    """
    return _times(*fitting(product_bound(left, right), left, right))


def near_product(left: Integers, right: Integers) -> Integers:
    """Each entry of the product to a relative error below 2^-20, and so with its exact sign.

    Large integers are multiplied out only where floats cancel.

    >>> near_product(np.array([[10**30 + 1, 10**30]]), np.array([[1, 1], [-1, 1]])).tolist()
    [[1.0, 2e+30]]
    """
    bound = product_bound(left, right)
    if not 2**53 <= bound < _LARGEST_FLOAT:
        return _times(*fitting(bound, left, right))
    near_left, near_right = left.astype(np.float64), right.astype(np.float64)
    found = _times(near_left, near_right)
    # Twice the textbook bound on the rounding error of a dot product in any order, over the error allowed.
    doubt = _times(abs(near_left), abs(near_right) * ((len(right) + 3) * 2.0**-52 * 2**20))
    i, j = np.divmod(np.flatnonzero(abs(found) < doubt), right.shape[1])
    left, right = fitting(bound, left[i], right.T[j])
    found[i, j] = (left * right).sum(axis=1)
    return found


def eliminate(a: Integers, x: Integers, b: Integers, y: Integers, divisor: Integers, bound: int) -> Integers:
    """Bareiss's step (a*x - b*y)/divisor, which leaves no remainder. `bound` is one on a*x and on b*y.

    >>> eliminate(*np.array([[2**40], [2**40], [2**40], [3], [2**40]]), 2**80).tolist() == [2**40 - 3]
    True
    """
    bound = max(2 * bound, size(divisor))
    if SMALL <= bound < 2**110 and all(v.dtype != object for v in (a, x, b, y, divisor)):
        # Floats get within 2^60 of the numerator, so the rest is known from its value modulo 2^64.
        guess: Integers = (a.astype(np.float64) * x - b.astype(np.float64) * y) / divisor
        if size(guess) < 2**60:
            a, x, b, y, divisor, guess = (v.astype(np.int64) for v in (a, x, b, y, divisor, guess))
            quotient: Integers = guess + (a * x - b * y - guess * divisor) // divisor
            return quotient
    a, x, b, y, divisor = fitting(bound, a, x, b, y, divisor)
    found = a * x
    found -= b * y
    return np.asarray(found / divisor if found.dtype.kind == "f" else found // divisor)


def primitive(array: Integers, axis: int) -> Integers:
    """Each vector along the axis, divided by the greatest common divisor of its entries.

    >>> primitive(np.array([[4, -6], [0, 0]]), axis=1).tolist()
    [[2, -3], [0, 0]]
    """
    array = compact(integral(array))
    divisors = np.gcd.reduce(array, axis=axis, keepdims=True, initial=0)
    return compact(array // np.maximum(divisors, 1))


def independent(rows: Integers) -> list[int]:
    """The rows that are not combinations of earlier ones.

    >>> independent(np.array([[0, 0], [1, 2], [2, 4], [0, 1], [5, 5]]))
    [1, 3]
    """
    if not rows.size:
        return []
    echelon, _, rank = fmpz_mat(integral(rows).T.tolist()).rref()
    found = [-1]
    for i in range(rank):
        found.append(next(j for j in range(found[-1] + 1, len(rows)) if echelon[i, j]))
    return found[1:]


def as_array(matrix: fmpz_mat) -> Integers:
    """
    >>> as_array(fmpz_mat([[1, 2]])).tolist()
    [[1, 2]]
    """
    entries = np.array(list(map(int, matrix.entries())), dtype=object)
    return compact(entries.reshape(matrix.nrows(), matrix.ncols()))
