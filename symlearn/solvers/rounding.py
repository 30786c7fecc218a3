"""From a solution of homogeneous inequalities to one with small integer entries."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import compress, islice

import numpy as np
from flint import fmpz_mat

from symlearn.solvers.integers import Floats, Indices, Integers, Mask, products, violated

Weights = tuple[int, ...]
_MAX_LATTICE = 20  # dimensions; past this, or past the bits below, reduction costs more than solving did
_MAX_LATTICE_BITS = 1000
_SLACK = 1e-9  # of the sum of a product's terms; its rounding error is less, for up to a million terms
_PRECISION = 2**10
_MAX_FLOAT = 2**500  # products of two such numbers do not overflow


def primitive(vector: Sequence[int]) -> Weights:
    """
    >>> primitive([4, -6, 0])
    (2, -3, 0)
    """
    divisor = math.gcd(*vector) or 1
    return tuple(x // divisor for x in vector)


def simplest(weights: Weights, rows: Integers, strict: Mask, near: list[int], tidy: bool) -> Weights | None:
    """Small weights in about the direction given that satisfy every row, or None if none are found.

    The rows in `near` are those likeliest to fail. With `tidy`, lattice reduction looks for smaller weights.

    >>> simplest((1000, 1999), np.array([[3, -1], [-1, 1]]), np.ones(2, bool), [], tidy=False)
    (1, 2)
    """
    near, long = list(near), _approximate(rows) if rows.dtype == object else None

    def failed(candidate: Weights, among: Indices) -> Indices:
        if long is not None and max(map(abs, candidate)) < _MAX_FLOAT:
            # Long integers multiply slowly, so floats pass the rows that have room far beyond their error.
            part, floats = long[among], np.array(candidate, np.float64)
            among = among[part @ floats <= abs(part) @ abs(floats) * _SLACK]
        return among[violated(rows[among], strict[among], candidate)]

    def first(candidates: Iterator[Weights]) -> Weights | None:
        for candidate in _plausible(candidates, _approximate(rows[near]) if long is None else long[near]):
            if not len(failed(candidate, np.array(near, np.intp))):
                wrong = (
                    violated(rows, strict, candidate)
                    if long is None
                    else failed(candidate, np.arange(len(rows)))
                )
                if not len(wrong):
                    return candidate
                near.extend(wrong[:: 1 + len(wrong) // 8].tolist())
        return None

    best = first(_roundings(weights))
    if best is None or not tidy or max(map(abs, best)) < 3 or len(best) > _MAX_LATTICE:
        return best
    shorter = {v for v in _short_vectors(weights, rows[near]) if _size(v) < _size(best)}
    return first(iter(sorted(shorter, key=_size))) or best


def _approximate(rows: Integers) -> Floats | None:
    with suppress(OverflowError):
        if abs(floats := rows.astype(np.float64)).max(initial=0) < float(_MAX_FLOAT):
            return floats
    return None


def _plausible(candidates: Iterator[Weights], approximate: Floats | None) -> Iterator[Weights]:
    """Pass over those that floats show to be far from satisfying the rows: exact products cost much more."""
    if approximate is None:
        yield from candidates
        return
    sizes = abs(approximate) * _SLACK
    while batch := list(islice(candidates, 32)):
        floats = np.array([w if max(map(abs, w)) < _MAX_FLOAT else [0] * len(w) for w in batch], np.float64).T
        yield from compress(batch, (approximate @ floats + sizes @ abs(floats)).min(axis=0, initial=0) == 0)


def _size(weights: Weights) -> tuple[int, Weights]:
    return sum(map(abs, weights)), weights


def _roundings(weights: Weights) -> Iterator[Weights]:
    """Ever finer roundings: by small steps at first, and by doubling the digits in the end."""
    largest, scale = max(map(abs, weights)), 1
    while scale < largest:
        yield primitive([(2 * w * scale + largest) // (2 * largest) for w in weights])
        scale = scale + 1 + scale // 2 if scale < 2**10 else scale << (1 + scale.bit_length() // 16)
    yield primitive(weights)


def _short_vectors(weights: Weights, rows: Integers) -> Iterator[Weights]:
    """A multiple of the weights scales all margins alike, so seek short vectors that nearly do."""
    margins, m = products(rows, weights).astype(object), len(weights)
    if not (margins > 0).all():
        return
    ratios = rows.astype(object) * (_PRECISION * max(map(abs, weights))) // margins[:, None]
    ratios = ratios[np.argsort(-abs(ratios).max(axis=1), kind="stable")[: 3 * m]]  # the tightest rows
    spread = (ratios - ratios.sum(axis=0) // len(ratios)).T
    if int(abs(spread).max()).bit_length() > _MAX_LATTICE_BITS:
        return
    basis = np.eye(m, dtype=int).astype(object)
    for emphasis in (32, 8, 2, 1):
        lattice = np.hstack([basis * (_PRECISION * emphasis), 4 * (basis @ spread)])
        reduced = fmpz_mat(lattice.tolist()).lll().tolist()
        vectors = [[int(x) // (_PRECISION * emphasis) for x in row[:m]] for row in reduced]
        basis = np.array(vectors, dtype=object)
        for vector in vectors:
            sign = 1 if sum(v * w for v, w in zip(vector, weights, strict=True)) > 0 else -1
            yield tuple(sign * v for v in vector)
