"""Finite distributions with exact rational weights. Draws use integers only, from the caller's generator."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import accumulate
from math import lcm
from random import Random
from typing import Generic, Protocol, TypeVar

from symlearn.concepts.points import rational
from symlearn.kernel.errors import InputError, excerpt, located
from symlearn.kernel.numbers.rationals import rational_text

P = TypeVar("P")
P_co = TypeVar("P_co", covariant=True)


class Source(Protocol[P_co]):
    """Anything that points can be drawn from, such as a distribution too large to list."""

    def draw(self, rng: Random) -> P_co: ...


def proportion(value: object, role: str, *, zero: bool = False, one: bool = False) -> Fraction:
    """A parameter between 0 and 1, with the ends excluded unless named. A float means what it prints as.

    >>> proportion(0.1, "delta"), proportion("1/3", "epsilon")
    (Fraction(1, 10), Fraction(1, 3))
    """
    with located(role):
        found = rational(value, floats="decimal")
    if not (0 < found < 1 or (zero and found == 0) or (one and found == 1)):
        ends = f"{'at least' if zero else 'above'} 0 and {'at most' if one else 'below'} 1"
        raise InputError(f"{role} must be {ends}, not {excerpt(str(value))}")
    return found


def happens(chance: Fraction, rng: Random) -> bool:
    """True with exactly this probability.

    >>> happens(Fraction(1), Random(0)), happens(Fraction(0), Random(0))
    (True, False)
    """
    return rng.randrange(chance.denominator) < chance.numerator


class Distribution(Generic[P]):
    """Point `points[i]` has probability `counts[i] / total`. Without weights it is uniform.

    >>> coin = Distribution("HT", ["1/3", "2/3"])
    >>> coin.mass(lambda side: side == "T"), coin.given(lambda side: side == "H").draw(Random(1))
    (Fraction(2, 3), 'H')
    """

    def __init__(self, points: Iterable[P], weights: Iterable[object] | None = None) -> None:
        self.points = tuple(points)
        if not self.points:
            raise InputError("a distribution needs at least one point")
        self.counts = (1,) * len(self.points) if weights is None else _counts(weights, len(self.points))
        self._ends = list(accumulate(self.counts))
        self.total = self._ends[-1]

    def __iter__(self) -> Iterator[tuple[P, Fraction]]:
        """Each point of positive probability, with that probability."""
        return ((x, Fraction(k, self.total)) for x, k in zip(self.points, self.counts, strict=True) if k)

    def draw(self, rng: Random) -> P:
        return self.points[bisect_right(self._ends, rng.randrange(self.total))]

    def mass(self, event: Callable[[P], object]) -> Fraction:
        pairs = zip(self.points, self.counts, strict=True)
        return Fraction(sum(k for x, k in pairs if k and event(x)), self.total)

    def given(self, event: Callable[[P], object]) -> Distribution[P] | None:
        """Conditioned on the event, or None if that has probability 0."""
        kept = [(x, k) for x, k in zip(self.points, self.counts, strict=True) if k and event(x)]
        total = sum(k for _, k in kept)
        return Distribution((x for x, _ in kept), (Fraction(k, total) for _, k in kept)) if kept else None


def _counts(weights: Iterable[object], size: int) -> tuple[int, ...]:
    with located("the weights"):
        exact = [rational(w) for w in weights]
    if len(exact) != size:
        raise InputError(f"there are {size} points but {len(exact)} weights")
    if min(exact) < 0:
        raise InputError(f"weight {exact.index(min(exact)) + 1} is negative")
    scale = lcm(*(w.denominator for w in exact))
    counts = tuple(w.numerator * (scale // w.denominator) for w in exact)
    if sum(counts) != scale:
        total = excerpt(rational_text(Fraction(sum(counts), scale)))
        raise InputError(f"the weights must sum to 1, and they sum to {total}")
    return counts
