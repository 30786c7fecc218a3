"""Total orders on a domain, and the stair-step distributions of Lemma 2, which imitate them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Any, Generic, TypeVar

from symlearn.kernel.errors import InputError
from symlearn.learning.distributions import happens, proportion
from symlearn.learning.machines import Concept
from symlearn.learning.parameters import Number, check_count
from symlearn.learning.pexact.boolean import MAX_LISTED, Bits, Dnf, bits, check_variables
from symlearn.learning.pexact.counting import Diagram
from symlearn.learning.pexact.spaces import Induced, Scanned, check_widths

P = TypeVar("P")
MAX_WEIGHT_BITS = 2**28  # of all the weights of a stair-step distribution together


class Order(ABC, Generic[P]):
    size: int
    least: P

    @abstractmethod
    def after(self, point: P) -> P | None:
        """The next point."""

    def __iter__(self) -> Iterator[P]:
        if self.size > 2**MAX_LISTED:
            raise InputError(f"a domain of more than 2^{MAX_LISTED} points cannot be listed")
        point: P | None = self.least
        while point is not None:
            yield point
            point = self.after(point)

    def first(self, target: Concept, hypothesis: Concept) -> P | None:
        """The least counterexample."""
        if isinstance(self.least, tuple):
            check_widths(len(self.least), target, hypothesis)
        return next((x for x in self if bool(target(x)) != bool(hypothesis(x))), None)


class _Listed(Order[P]):
    def __init__(self, points: Iterable[P]) -> None:
        listed = list(points)
        self._next = dict(zip(listed, [*listed[1:], None], strict=False))
        if not listed or len(self._next) != len(listed):
            raise InputError("an order needs at least one point, and must list each point once")
        self.size, self.least = len(listed), listed[0]

    def after(self, point: P) -> P | None:
        return self._next[point]


def as_order(order: Iterable[P]) -> Order[P]:
    return order if isinstance(order, Order) else _Listed(order)


class ByWeight(Order[Bits]):
    """The order of Theorem 6 on {0,1}^n: fewer ones first, and ties in lexicographic order.

    >>> list(ByWeight(2))
    [(0, 0), (0, 1), (1, 0), (1, 1)]
    """

    def __init__(self, n: int) -> None:
        check_variables(n)
        self.n, self.size, self.least = n, 2**n, (0,) * n

    def after(self, point: Bits) -> Bits | None:
        # Raise the last 0 that has a 1 after it, and move the other ones after it to the end.
        i = bytes(point).rfind(b"\0\1")
        head, ones = ((*point[:i], 1), sum(point[i:]) - 1) if i >= 0 else ((), sum(point) + 1)
        return head + (0,) * (self.n - len(head) - ones) + (1,) * ones if ones <= self.n else None

    def first(self, target: Concept, hypothesis: Concept) -> Bits | None:
        check_widths(self.n, target, hypothesis)
        if not (isinstance(target, Dnf) and isinstance(hypothesis, Dnf)):
            return super().first(target, hypothesis)
        if not (target.monotone and hypothesis.monotone):
            return Diagram(target, hypothesis, self.n).first_by_weight()
        # Where monotone formulas first differ, one of them has just become true: at a term of its own.
        terms = sorted((ones.bit_count(), bits(ones, self.n)) for ones, _ in target.terms ^ hypothesis.terms)
        return next((x for _, x in terms if target(x) != hypothesis(x)), None)


class Descending(Order[int]):
    """The n-bit numbers from the largest down: reverse lexicographic order on their binary digits.

    Concepts that list their `positives` are compared without a scan.

    >>> list(Descending(2))
    [3, 2, 1, 0]
    """

    def __init__(self, n: int) -> None:
        check_count(n, "the number of bits", 1, 10**5)
        self.size, self.least = 2**n, 2**n - 1

    def after(self, point: int) -> int | None:
        return point - 1 if point else None

    def first(self, target: Any, hypothesis: Any) -> int | None:
        if hasattr(target, "positives") and hasattr(hypothesis, "positives"):
            return max(target.positives ^ hypothesis.positives, default=None)
        return super().first(target, hypothesis)


class StairStep(Generic[P]):
    """Lemma 2: under it, with probability 1 - delta, each counterexample is the least one in the order.

    That covers as many queries as there are points. For more, as Theorem 3 needs, name their number.
    Drawing is exact at any size; the weights are computed only when they are asked for.

    >>> StairStep("abc", delta="3/4").weights
    {'a': Fraction(3, 4), 'b': Fraction(3, 16), 'c': Fraction(1, 16)}
    """

    def __init__(self, order: Iterable[P], delta: Number, queries: int = 0) -> None:
        check_count(queries, "the number of queries", 0)
        self.order = as_order(order)
        self.ratio = proportion(delta, "delta") / max(self.order.size, queries)

    @property
    def listable(self) -> bool:
        return self.order.size**2 * self.ratio.denominator.bit_length() <= MAX_WEIGHT_BITS

    @cached_property
    def _counts(self) -> tuple[list[tuple[P, int]], int]:
        if not self.listable:
            raise InputError("the stair-step weights of so many points are too long to compute")
        tails = [self.ratio.denominator ** (self.order.size - 1)]
        for _ in range(self.order.size - 1):
            tails.append(tails[-1] // self.ratio.denominator * self.ratio.numerator)
        return [(x, a - b) for x, a, b in zip(self.order, tails, [*tails[1:], 0], strict=True)], tails[0]

    @property
    def weights(self) -> dict[P, Fraction]:
        counts, whole = self._counts
        return {x: Fraction(k, whole) for x, k in counts}

    def draw(self, rng: Random) -> P:
        return self._descend(self.order.least, rng)

    def _descend(self, point: P, rng: Random) -> P:
        """A draw, given that it is not before the point: each further step is taken with chance `ratio`."""
        while happens(self.ratio, rng) and (following := self.order.after(point)) is not None:
            point = following
        return point

    def induced(self, target: Concept, hypothesis: Concept) -> Induced[P] | None:
        first = self.order.first(target, hypothesis)
        return None if first is None else _Stairs(self, first, target, hypothesis)


class _Stairs(Generic[P]):
    def __init__(self, stairs: StairStep[P], first: P, target: Concept, hypothesis: Concept) -> None:
        self.stairs, self.first, self.target, self.hypothesis = stairs, first, target, hypothesis

    def draw(self, rng: Random) -> P:
        while True:  # rejection, from the first counterexample on, fails with chance at most `ratio`
            point = self.stairs._descend(self.first, rng)
            if bool(self.target(point)) != bool(self.hypothesis(point)):
                return point

    @cached_property
    def _scanned(self) -> Scanned[P]:
        return Scanned(*self.stairs._counts, self.target, self.hypothesis)

    @property
    def mass(self) -> Fraction:
        return self._scanned.mass

    @property
    def total(self) -> int:
        return self._scanned.total

    def weights(self) -> Iterator[tuple[P, int]]:
        return self._scanned.weights()
