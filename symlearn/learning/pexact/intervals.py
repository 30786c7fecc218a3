"""Intervals of the real line: the example of Theorem 9."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from random import Random

from symlearn.concepts.points import rational
from symlearn.kernel.errors import InputError, located
from symlearn.kernel.numbers.rationals import rational_text
from symlearn.learning.distributions import Distribution
from symlearn.learning.machines import Concept
from symlearn.learning.parameters import Number, ceiling
from symlearn.learning.pexact.generic import Sample, one_sided_booster
from symlearn.learning.pexact.spaces import Induced
from symlearn.learning.pexact.staged import Staged

RESOLUTION = 64  # a real number is drawn as the midpoint of one of 2^64 equal cells of its piece

_Piece = tuple[Fraction, Fraction]


def _reals(numbers: Iterable[Number], role: str) -> list[Fraction]:
    with located(role):
        return [rational(x, floats="decimal") for x in numbers]


@dataclass(frozen=True, init=False)
class Intervals:
    """A finite union of closed intervals.

    >>> Intervals((0, "1/2"), (2, 3)) | Intervals(("1/4", 1))
    0 <= x <= 1 or 2 <= x <= 3
    """

    pieces: tuple[_Piece, ...]

    def __init__(self, *pieces: tuple[Number, Number]) -> None:
        merged: list[_Piece] = []
        for piece in sorted(_reals(piece, "an interval") for piece in pieces):
            if len(piece) != 2 or piece[0] > piece[1]:
                raise InputError("an interval is two numbers, the smaller first")
            low, high = piece
            if merged and low <= merged[-1][1]:
                low, high = merged[-1][0], max(high, merged.pop()[1])
            merged.append((low, high))
        object.__setattr__(self, "pieces", tuple(merged))

    def __call__(self, x: Fraction) -> bool:
        return any(low <= x <= high for low, high in self.pieces)

    def __or__(self, other: Intervals) -> Intervals:
        return Intervals(*self.pieces, *other.pieces)

    def __repr__(self) -> str:
        return (
            " or ".join(f"{rational_text(a)} <= x <= {rational_text(b)}" for a, b in self.pieces) or "false"
        )


class Density:
    """A continuous distribution: uniform between consecutive `ends`, with a weight for each such piece.

    Errors of `Intervals` under it are exact.

    >>> Density([0, 1, 9], ["1/2", "1/2"]).induced(Intervals((0, 5)), Intervals()).mass
    Fraction(3, 4)
    """

    def __init__(self, ends: Iterable[Number] = (0, 1), weights: Iterable[Number] | None = None) -> None:
        self._ends = _reals(ends, "the ends")
        if len(self._ends) < 2 or any(a >= b for a, b in pairwise(self._ends)):
            raise InputError("the ends of a density must be two or more numbers that rise")
        listed = None if weights is None else _reals(weights, "the weights")
        if listed is not None and len(listed) != len(self._ends) - 1:
            raise InputError(f"there are {len(self._ends) - 1} piece(s) but {len(listed)} weight(s)")
        self._pieces = Distribution(pairwise(self._ends), listed)

    def draw(self, rng: Random) -> Fraction:
        return _inside(self._pieces.draw(rng), rng)

    def induced(self, target: Concept, hypothesis: Concept) -> Induced[Fraction] | None:
        if not (isinstance(target, Intervals) and isinstance(hypothesis, Intervals)):
            raise InputError("under a density, the target and the hypotheses must be Intervals")
        cuts = {x for piece in target.pieces + hypothesis.pieces for x in piece}
        masses = {
            (a, b): weight * (b - a) / (high - low)
            for (low, high), weight in self._pieces
            for a, b in pairwise(sorted({low, high} | {x for x in cuts if low < x < high}))
            if target((a + b) / 2) != hypothesis((a + b) / 2)
        }
        return _Gaps(masses) if masses else None


def _inside(piece: _Piece, rng: Random) -> Fraction:
    return piece[0] + (piece[1] - piece[0]) * Fraction(2 * rng.getrandbits(RESOLUTION) + 1, 2 << RESOLUTION)


class _Gaps:
    def __init__(self, masses: dict[_Piece, Fraction]) -> None:
        self.mass = sum(masses.values(), Fraction(0))
        self._pieces = Distribution(masses, (mass / self.mass for mass in masses.values()))
        self.total = self._pieces.total

    def draw(self, rng: Random) -> Fraction:
        return _inside(self._pieces.draw(rng), rng)

    def weights(self) -> Iterator[tuple[Fraction, int]]:
        raise InputError("exact analysis needs a finite domain, not a density")


def tightest_interval(sample: Sample) -> Intervals:
    """The one-sided PAC learner.

    >>> tightest_interval([(1, True), (5, False), (3, True)])
    1 <= x <= 3
    """
    positive = [x for x, label in sample if label]
    return Intervals((min(positive), max(positive))) if positive else Intervals()


def _sample_size(epsilon: Fraction, delta: Fraction) -> int:
    """Each of two strips of mass epsilon/2, at the target's ends, is missed with chance at most delta/2."""
    return ceiling("2/epsilon*ln(2/delta)", epsilon=epsilon, delta=delta)


def interval_booster(n: int, delta: Number) -> Staged:
    """Theorem 9 for one interval. The class has no n of its own: it sets the accuracy, n^-ceil(ln n).

    >>> learner = interval_booster(100, "1/20")
    >>> learner.stages, learner.batch, learner.error_bound
    (5, 1060, '100^-5')
    """
    return one_sided_booster(tightest_interval, _sample_size, n=n, delta=delta, empty=Intervals())
