"""The small classes and distributions that the experiments range over."""

from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import TypeVar

from symlearn.learning import pexact as px
from symlearn.learning.pexact.boolean import Dnf, monomial

P = TypeVar("P")
DELTAS = tuple(map(Fraction, ("9/10", "1/2", "1/3", "1/10", "1/100")))


def conjunctions(n: int) -> list[Dnf]:
    return [monomial(ones) for ones in range(2**n)]


def monotone_functions(n: int) -> list[Dnf]:
    """Each as its minimal DNF, which is an antichain of terms.

    >>> [len(monotone_functions(n)) for n in range(1, 5)]
    [3, 6, 20, 168]
    """
    antichains: list[list[int]] = [[]]
    for ones in range(2**n):
        antichains += [[*chain, ones] for chain in antichains if all(old & ~ones for old in chain)]
    return [Dnf(frozenset((ones, 0) for ones in chain)) for chain in antichains]


def skewed(points: Sequence[P], rng: Random) -> px.Distribution[P]:
    """Weights of very different sizes, some of them 0."""
    counts = [1, *(rng.choice((0, 1, 3, 20, 500)) for _ in points[1:])]
    rng.shuffle(counts)
    return px.Distribution(points, (Fraction(count, sum(counts)) for count in counts))
