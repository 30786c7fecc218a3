"""Guess, in floats, parameters that make many polynomial conditions true. Nothing here is trusted.

Z3 decides few nonlinear queries with more than four or five parameters, whereas a local search often finds
a solution at once if there is one with room around it.
"""

import time
from collections.abc import Callable, Iterator

import numpy as np

from symlearn.kernel.errors import Undecided
from symlearn.solvers.integers import Floats

Margins = Callable[[Floats], Floats]  # a column of parameters to a column of margins, for many columns
_TARGETS = (0.3, 0.03, 3e-3, 3e-4, 3e-5, 1e-6)  # wide margins shape the fit; narrow ones finish it
_STEPS = 25
_DAMPINGS = 10.0 ** np.arange(-8, 4, 1.5)


def starts(margins: Margins, size: int, scale: float, count: int, seed: int = 0) -> Iterator[Floats]:
    """Promising random parameters, each near some power of the scale: a length, say, or its inverse.

    >>> [bool(x > 0) for (x,) in starts(lambda p: p, 1, 10.0, count=2)]
    [True, True]
    """
    rng = np.random.default_rng(seed)
    for _ in range(count):
        tried = rng.normal(size=(size, 40)) * scale ** rng.integers(-2, 3, (size, 40)).astype(float)
        yield tried[:, _losses(margins(tried), _TARGETS[0]).argmin()]


def _losses(margins: Floats, target: float) -> Floats:
    losses: Floats = (np.minimum(margins - target, 0) ** 2).sum(axis=0)
    return np.nan_to_num(losses, nan=np.inf)


def descend(margins: Margins, point: Floats, deadline: float) -> Floats | None:
    """Parameters at which every margin is positive, or None. Past the deadline, Undecided is raised.

    This is Levenberg and Marquardt's method on the amounts by which the margins miss a target.

    >>> ring = lambda p: np.vstack([(p**2).sum(axis=0) - 24.5, 25.5 - (p**2).sum(axis=0)])
    >>> x, y = descend(ring, np.array([1.0, 2.0]), float("inf"))
    >>> round(x * x + y * y)
    25
    """
    for target in _TARGETS:
        for _ in range(_STEPS):
            steps = 1e-7 * abs(point) + 1e-300
            around = margins(np.column_stack([point, point[:, None] + np.diag(steps)]))
            if (around[:, 0] > 0).all():
                return point if np.isfinite(point).all() else None
            if time.monotonic() > deadline:
                raise Undecided("time ran out")
            if not np.isfinite(around).all():
                return None
            short = around[around[:, 0] < target]
            slopes = short[:, 1:] - short[:, :1]
            lengths = np.linalg.norm(slopes, axis=0) + 1e-12
            left, spread, right = np.linalg.svd(slopes / lengths, full_matrices=False)
            pull = (left.T @ (target - short[:, 0]) * spread)[:, None] / (spread[:, None] ** 2 + _DAMPINGS)
            trials = point[:, None] + (steps / lengths)[:, None] * (right.T @ pull)
            losses, before = _losses(margins(trials), target), _losses(short[:, :1], target)[0]
            if losses.min() < before:
                point = trials[:, losses.argmin()]
            if losses.min() > 0.999 * before:
                break
    return None
