"""Guess, in floats, the optimum of the program that `simplex` describes. Nothing here is trusted."""

import time
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from symlearn.kernel.errors import Undecided
from symlearn.solvers.highs import Program
from symlearn.solvers.integers import Floats, Integers, Mask

_Item = TypeVar("_Item", bound=np.generic)
_NOISE = 1e-13
_RIDGE = 1e-11
_NEWTON_STEPS = 40
_STEP_LENGTHS = 0.7 ** np.arange(16)
_MAX_ROUNDS = 200
_GOOD_ENOUGH = 0.5  # of the margin on the few rows, which all others must have
_BITS = 480  # of the largest number whose square a float holds with room to spare


@dataclass(frozen=True)
class Guess:
    weights: tuple[int, ...] | None  # None if the support seems to be a conflict
    support: list[int]  # the rows with a positive multiplier
    near: list[int]  # the rows that were ever violated


def guess(
    rows: Integers, strict: Mask, start: list[int], deadline: float, whiten: bool = True
) -> Guess | None:
    """Return None if floats are not up to it.

    >>> guess(np.array([[1, 0], [0, 1], [-1, -1]]), np.ones(3, bool), [], float("inf")).weights is None
    True
    """
    try:
        with _strict_floats():
            floats = to_floats(rows)
            back = _whitening(floats) if whiten else np.eye(rows.shape[1])
            return _sift(floats, back, strict, start, deadline)
    except (ArithmeticError, np.linalg.LinAlgError):
        return None


def _lengths(rows: Floats) -> Floats:
    lengths: Floats = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return lengths


def unit_rows(rows: Floats) -> Floats:
    lengths = _lengths(rows)
    return rows / np.where(lengths > 0, lengths, 1)[:, None]


def _thinned(items: NDArray[_Item], columns: int) -> NDArray[_Item]:
    return items[:: 1 + len(items) // (512 + 16 * columns)]


def _whitening(rows: Floats) -> Floats:
    """The matrix that takes rows to coordinates in which they spread evenly, and takes weights back.

    Powers of one variable are nearly parallel, and would otherwise leave no margin that floats can see.
    """
    few = unit_rows(_thinned(rows, rows.shape[1]))
    if len(few) >= rows.shape[1] and (sizes := _lengths(few.T)).all():
        squares, axes = np.linalg.eigh(few.T @ few / sizes / sizes[:, None])
        if squares[0] > 1e-10 * squares[-1]:
            return np.asarray(axes / np.sqrt(squares) / sizes[:, None])
    # The sample has missed a direction, or squaring has lost a thin one.
    axes, spread = _principal_axes(rows)
    kept = spread > _NOISE * spread[0]
    return np.asarray(axes[:, kept] / spread[kept])


def _principal_axes(rows: Floats) -> tuple[Floats, Floats]:
    """A column for each direction, and how far the rows spread along it, widest first."""
    rows = unit_rows(rows)
    sizes = np.maximum(rows.max(axis=0), -rows.min(axis=0))
    sizes[sizes == 0] = 1
    blocks = np.array_split(rows, 1 + len(rows) // (2048 + 8 * rows.shape[1]))  # each fits the cache
    triangles = np.vstack([np.linalg.qr(block / sizes, mode="r") for block in blocks])
    _, spread, axes = np.linalg.svd(triangles, full_matrices=False)
    return axes.T / sizes[:, None], spread


def stretching(rows: Integers, among: list[int] | None = None) -> Integers | None:
    """A matrix that widens the directions in which the rows, or some of them, are too thin for floats.

    Multiplied out exactly, the rows then show about twelve more digits of those directions.

    >>> rows = np.array([[10**20, 10**20 + 1], [10**20, 10**20 - 1]], dtype=object)
    >>> bool(np.linalg.cond((rows @ stretching(rows)).astype(float)) < 1e12)
    True
    """
    try:
        with _strict_floats():
            if not among:
                axes, spread = _principal_axes(to_floats(rows))
            else:
                _, spread, across = np.linalg.svd(unit_rows(to_floats(rows[among])))
                axes, spread = across.T, np.append(np.minimum(spread, 1), np.ones(len(across) - len(spread)))
            matrix = axes / np.maximum(spread, _NOISE * spread[0])
            matrix *= 2.0**100 / abs(matrix).max(axis=1).min()
            return np.array([[int(x) for x in row] for row in matrix.tolist()], dtype=object)
    except (ArithmeticError, np.linalg.LinAlgError):
        return None


def to_floats(rows: Integers) -> Floats:
    """Positive multiples of the rows. Those of Python integers may be far past the range of floats."""
    with suppress(OverflowError):
        floats = rows.astype(np.float64, order="F")
        if rows.dtype != object or abs(floats).max(initial=0) < 2.0**_BITS:
            return floats
    return np.asfortranarray(rows / (abs(rows).max(axis=1, keepdims=True) | 1), np.float64)


def _sift(rows: Floats, back: Floats, strict: Mask, start: list[int], deadline: float) -> Guess | None:
    """Optimise over a few rows, add those most violated, and repeat. Only the few are ever whitened."""
    m, longest = back.shape[1], _lengths(_thinned(rows, len(back)) @ back).max()
    batch, box, near = 4 * m + 32, np.eye(m, m + 1), list[int]()
    spread = range(0, len(rows), 1 + len(rows) // batch)
    entering = list(dict.fromkeys([int(strict.argmax()), *start, *spread]))
    program = Program(np.eye(m + 1)[m])
    program.add(np.vstack([box, -box]), np.ones(2 * m))
    for _ in range(_MAX_ROUNDS):
        near += entering
        program.add(
            np.column_stack([-unit_rows(rows[entering] @ back), strict[entering]]), np.zeros(len(entering))
        )
        if (optimum := program.solve(deadline)) is None:
            return None
        support = [near[k] for k in np.flatnonzero(optimum.values[2 * m :] > _NOISE)]
        direction, margin = optimum.prices[:m], optimum.prices[m]
        if margin < 100 * _NOISE:
            return Guess(None, support, near)
        weights = back @ direction
        close = rows @ weights < margin * longest
        close[near] = False
        suspects = np.flatnonzero(close)
        for tried in (_thinned(suspects, m), suspects):
            slack = unit_rows(rows[tried] @ back) @ direction - strict[tried] * (margin * _GOOD_ENOUGH)
            if count := min(batch, np.count_nonzero(slack < -_NOISE)):
                entering = tried[np.argpartition(slack, count - 1)[:count]].tolist()
                break
        else:
            return Guess(as_integers(weights), support, near)
    return None


def as_integers(weights: Floats) -> tuple[int, ...]:
    """A positive multiple, with all the digits that the floats have.

    >>> high, low = as_integers(np.array([0.5, -0.25]))
    >>> high / low
    -2.0
    """
    return tuple(int(w) for w in weights / (abs(weights).max() or 1) * 2.0**_BITS)


def least_squares(rows: Integers, deadline: float) -> Guess | None:
    """Weights that seem to make every row positive; else no weights, and the rows that are furthest off.

    It takes a few matrix products where the simplex method takes thousands of pivots, but gives no conflict.

    >>> least_squares(np.array([[1, 0], [-1, 1]]), float("inf")).weights is None
    False
    """
    with suppress(ArithmeticError, np.linalg.LinAlgError), _strict_floats():
        floats = unit_rows(to_floats(rows))
        sizes = np.where((sizes := _lengths(floats.T)) > 0, sizes, 1)
        floats, m = unit_rows(floats / sizes), rows.shape[1]
        margins = floats @ (weights := descend_hinge(floats, np.zeros(m), deadline))
        near = np.argsort(margins)[: 2 * m].tolist()
        return Guess(as_integers(weights / sizes) if margins.min() > 0 else None, near[: m + 1], near)
    return None


def descend_hinge(rows: Floats, weights: Floats, deadline: float) -> Floats:
    """Newton's method on the sum of max(0, 1 - row·w)^2, until it stalls or every row has room.

    >>> bool(descend_hinge(np.array([[-1.0], [-2.0]]), np.zeros(1), float("inf"))[0] < 0)
    True
    """
    margins = rows @ weights
    for _ in range(_NEWTON_STEPS):
        if time.monotonic() > deadline:
            raise Undecided("time ran out")
        if margins.min(initial=1) > 0.5:
            break
        step = _ridge(rows[margins < 1]) - weights
        trials = margins + _STEP_LENGTHS[:, None] * (rows @ step)
        losses, before = _hinge(trials), _hinge(margins)
        weights, margins = weights + _STEP_LENGTHS[losses.argmin()] * step, trials[losses.argmin()]
        if losses.min() > 0.995 * before:
            break
    return weights


def whitened(rows: Integers) -> Floats:
    """Rows of length 1 or 0 with about the same dependences, spread evenly over all directions.

    >>> whitened(np.array([[1, 1000], [1, 1001], [1, 1002]])).shape
    (3, 2)
    """
    floats = to_floats(rows)
    with suppress(ArithmeticError, np.linalg.LinAlgError), _strict_floats():
        return unit_rows(floats @ _whitening(floats)) if floats.any() else floats
    return unit_rows(floats)


def _hinge(margins: Floats) -> Floats:
    losses: Floats = (np.minimum(margins - 1, 0) ** 2).sum(axis=-1)
    return losses


def _ridge(rows: Floats) -> Floats:
    """Short weights that bring each row near 1, from the smaller of the two Gram matrices."""
    count, width = rows.shape
    if count <= width:
        return rows.T @ np.linalg.solve(rows @ rows.T + _RIDGE * np.eye(count), np.ones(count))
    return np.asarray(np.linalg.solve(rows.T @ rows + _RIDGE * np.eye(width), rows.sum(axis=0)))


def _strict_floats() -> np.errstate:
    return np.errstate(over="raise", invalid="raise", divide="raise", under="ignore")
