"""Facts of which a goal is a combination at many values of the parameters at once, judged in floats."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MOST_SUBSETS = 1500
_TOLERANCE = 1e-8


class System(NamedTuple):
    """At one value of the parameters. Row 0 is the constant term, of which the target may have more."""

    columns: NDArray[np.float64]  # one for each fact
    target: NDArray[np.float64]


def common_supports(systems: Sequence[System], signed: Sequence[bool]) -> Iterator[tuple[int, ...]]:
    """Independent columns that give each target, the fewest first. A `signed` one has a weight >= 0.

    >>> at = lambda x: System(np.array([[0, 0, 0], [1, 1, 0], [0, 1, 1.0]]), np.array([0, 1, x]))
    >>> list(common_supports([at(0.5), at(2.0)], [True] * 3))
    [(0, 2)]
    """
    subsets = chain.from_iterable(combinations(range(len(signed)), k + 1) for k in range(len(signed)))
    for subset in islice(subsets, MOST_SUBSETS):
        chosen, signs = list(subset), np.array([signed[j] for j in subset])
        if all(_serves(system.columns[:, chosen], system.target, signs) for system in systems):
            yield subset


def _serves(columns: NDArray[np.float64], target: NDArray[np.float64], signed: NDArray[np.bool_]) -> bool:
    weights, _, rank, _ = np.linalg.lstsq(columns[1:], target[1:])
    left = target - columns @ weights
    if rank < len(weights) or abs(left[1:]).max() > _TOLERANCE:
        return False
    return bool(left[0] > -_TOLERANCE and (weights[signed] > -_TOLERANCE).all())
