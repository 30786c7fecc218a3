"""Distributions, and what they induce on the points where a hypothesis is wrong."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import prod
from random import Random
from typing import Any, Generic, Protocol, TypeVar

from symlearn.concepts.finite import members
from symlearn.kernel.errors import InputError
from symlearn.learning.distributions import Distribution, happens, proportion
from symlearn.learning.machines import Concept
from symlearn.learning.parameters import Number
from symlearn.learning.pexact.boolean import Bits, Dnf, check_variables, cube
from symlearn.learning.pexact.counting import Counted, Diagram

MAX_BIAS_BITS = 150_000  # every count in a decision diagram can be as long

P = TypeVar("P")
P_co = TypeVar("P_co", covariant=True)


@dataclass(frozen=True)
class Subset(Generic[P]):
    """The concept that is true at these points alone.

    >>> Subset.of(0b101), Subset.of(0b101)(1)
    ({0, 2}, False)
    """

    positives: frozenset[P]

    @staticmethod
    def of(mask: int) -> Subset[int]:
        return Subset(frozenset(members(mask)))

    def __call__(self, point: P) -> bool:
        return point in self.positives

    def __or__(self, other: Subset[P]) -> Subset[P]:
        return Subset(self.positives | other.positives)

    def __repr__(self) -> str:
        listed: list[Any] = list(self.positives)
        return "{" + ", ".join(map(str, sorted(listed))) + "}"


class Induced(Protocol[P_co]):
    """A distribution conditioned on a set of positive mass."""

    @property
    def mass(self) -> Fraction: ...

    @property
    def total(self) -> int:
        """The sum of the weights."""

    def weights(self) -> Iterator[tuple[P_co, int]]:
        """Each point of positive probability."""

    def draw(self, rng: Random) -> P_co: ...


class Implicit(Protocol[P_co]):
    """A distribution that finds a hypothesis's mistakes without listing its points."""

    def induced(self, target: Concept, hypothesis: Concept) -> Induced[P_co] | None: ...


Space = Distribution[Any] | Implicit[Any]


class Scanned(Generic[P]):
    """The mistakes of a hypothesis among listed points, whose weights sum to `whole`."""

    def __init__(self, weights: Iterable[tuple[P, int]], whole: int, target: Concept, hypothesis: Concept):
        self._kept = [(x, k) for x, k in weights if k and bool(target(x)) != bool(hypothesis(x))]
        self._whole, self.total = whole, sum(k for _, k in self._kept)

    @property
    def mass(self) -> Fraction:
        return Fraction(self.total, self._whole)

    def weights(self) -> Iterator[tuple[P, int]]:
        return iter(self._kept)

    @cached_property
    def _distribution(self) -> Distribution[P]:
        return Distribution((x for x, _ in self._kept), (Fraction(k, self.total) for _, k in self._kept))

    def draw(self, rng: Random) -> P:
        return self._distribution.draw(rng)


def induced(space: Space, target: Concept, hypothesis: Concept) -> Induced[Any] | None:
    """The distribution of a counterexample, or None if the hypothesis has no error.

    >>> list(induced(Product(2), Dnf.parse("x1"), Dnf.parse("x2")).weights())
    [((0, 1), 1), ((1, 0), 1)]
    """
    if not isinstance(space, Distribution):
        return space.induced(target, hypothesis)
    if isinstance(space.points[0], tuple):
        check_widths(len(space.points[0]), target, hypothesis)
    found = Scanned(zip(space.points, space.counts, strict=True), space.total, target, hypothesis)
    return found if found.total else None


def error(hypothesis: Concept, target: Concept, distribution: Space) -> Fraction:
    """The exact probability that the two disagree.

    >>> error(Dnf.parse("x1..x999"), Dnf.parse("x1..x1000"), Product(1000)) == Fraction(1, 2**1000)
    True
    """
    found = induced(distribution, target, hypothesis)
    return Fraction(0) if found is None else found.mass


class Product:
    """Independent bits on {0,1}^n. `bias` is the chance of a 1: one number, or one for each variable.

    Where two `Dnf`s disagree is counted, for any n. For other functions the cube is listed.

    >>> error(lambda x: False, all, Product(2, ["1/3", "1/5"]))
    Fraction(1, 15)
    """

    def __init__(self, n: int, bias: Number | Sequence[Number] = "1/2") -> None:
        check_variables(n)
        listed = [bias] * n if isinstance(bias, str) or not isinstance(bias, Iterable) else list(bias)
        if len(listed) != n:
            raise InputError(f"there are {n} variables but {len(listed)} biases")
        self.n, self.biases = n, tuple(proportion(p, "a bias") for p in listed)
        if sum(p.denominator.bit_length() for p in self.biases) > MAX_BIAS_BITS:
            raise InputError(f"the denominators of the biases have more than {MAX_BIAS_BITS:,} bits in all")

    def draw(self, rng: Random) -> Bits:
        return tuple(int(happens(p, rng)) for p in self.biases)

    def induced(self, target: Concept, hypothesis: Concept) -> Induced[Bits] | None:
        found: Induced[Bits]
        if isinstance(target, Dnf) and isinstance(hypothesis, Dnf):
            found = Counted(Diagram(target, hypothesis, self.n), self.biases)
        else:
            check_widths(self.n, target, hypothesis)
            found = Scanned(self._listed, prod(p.denominator for p in self.biases), target, hypothesis)
        return found if found.total else None

    @cached_property
    def _listed(self) -> list[tuple[Bits, int]]:
        points, weights = cube(self.n), [1]
        for p in self.biases:
            weights = [w * odds for w in weights for odds in (p.denominator - p.numerator, p.numerator)]
        return list(zip(points, weights, strict=True))


def check_widths(n: int, *concepts: Concept) -> None:
    for concept in concepts:
        if isinstance(concept, Dnf):
            concept.check_width(n)
