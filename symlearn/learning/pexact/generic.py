"""Staged learners for any class: from a consistency routine (Theorem 8) or a PAC learner (Theorem 9)."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce
from operator import and_
from typing import Any

from symlearn.concepts.finite import FiniteClass, bitset, members
from symlearn.kernel.errors import InputError, excerpt
from symlearn.learning.distributions import proportion
from symlearn.learning.machines import Concept
from symlearn.learning.oracles import OutsideClass
from symlearn.learning.parameters import Number, ceiling, check_count
from symlearn.learning.pexact.spaces import Subset
from symlearn.learning.pexact.staged import Staged, occam_plan

Sample = Sequence[tuple[Any, bool]]


@dataclass(frozen=True)
class _Examples:
    """Keeps the batch as a set, since a repeated example tells a consistency routine nothing."""

    fit: Callable[[Any, Sample], Concept]

    def summarise(self, hypothesis: Concept, point: Hashable) -> frozenset[tuple[Any, bool]]:
        return frozenset([(point, not hypothesis(point))])

    def merge(self, left: frozenset[Hashable], right: frozenset[Hashable]) -> frozenset[Hashable]:
        return left | right

    def improve(self, hypothesis: Concept, summary: frozenset[tuple[Any, bool]]) -> Concept:
        found = self.fit(hypothesis, sorted(summary, key=repr))
        if any(bool(found(point)) != label for point, label in summary):
            raise OutsideClass("the new hypothesis does not fit its batch")
        return found


def staged_learner(
    first: Concept,
    fit: Callable[[Any, Sample], Concept],
    *,
    concepts: int,
    n: int,
    delta: Number,
    width: int = 1,
) -> Staged:
    """Theorem 8, for a class of so many concepts. `fit(hypothesis, sample)` must give one that fits the
    sample and is right wherever the hypothesis was, unless that is `first`. The first stage is extra.

    >>> ray = lambda hypothesis, sample: Subset(frozenset(range(min(sample)[0], 100)))
    >>> learner = staged_learner(Subset(frozenset()), ray, concepts=101, n=7, delta="1/10")
    >>> learner.stages, learner.batch, learner.error_bound
    (3, 15, 'ln(7)^-2')
    """
    check_count(concepts, "the number of concepts", 1)
    check_count(width, "the processors for each example", 1)
    # A rounded-up number of bits would cost queries; the leading digits bound the logarithm closely.
    shift = max(0, concepts.bit_length() - 64)
    stages, batch = occam_plan(n, f"ln({-(-concepts >> shift)}) + {shift}*ln(2)", delta)
    return Staged(first, _Examples(fit), stages + 1, batch, width, f"ln({n})^-{stages}")


def closure_learner(concepts: FiniteClass, n: int, delta: Number) -> Staged:
    """Theorem 8 for a class closed under intersection: the least concept that holds every counterexample.

    Its points are the numbers of the columns, from 0.

    >>> closure_learner(FiniteClass(["100", "110", "111"]), 3, "1/10").batch
    5
    """
    return staged_learner(Subset.of(0), partial(_closure, concepts), concepts=len(concepts), n=n, delta=delta)


def _closure(concepts: FiniteClass, hypothesis: Subset[int], sample: Sample) -> Subset[int]:
    held = bitset([*hypothesis.positives, *(x for x, label in sample if label)])
    above = [mask for mask in concepts.masks if mask & held == held]
    if not above:
        raise OutsideClass("the target is not in the class")
    if (least := reduce(and_, above)) not in above:
        points = excerpt(", ".join(str(concepts.points[j]) for j in sorted(members(held))))
        raise InputError(f"the class is not closed under intersection: no least concept holds {points}")
    return Subset.of(least)


@dataclass(frozen=True)
class _Either:
    parts: tuple[Concept, ...]

    def __call__(self, point: Hashable) -> bool:
        return any(part(point) for part in self.parts)

    def __repr__(self) -> str:
        return " or ".join(f"({part})" for part in self.parts) or "false"


@dataclass(frozen=True)
class _OneSided:
    learn: Callable[[Sample], Concept]

    def summarise(self, hypothesis: Concept, point: Hashable) -> tuple[Hashable, ...]:
        if hypothesis(point):
            raise OutsideClass("a counterexample is negative, so the learner is not one-sided on this target")
        return (point,)

    def merge(self, left: tuple[Hashable, ...], right: tuple[Hashable, ...]) -> tuple[Hashable, ...]:
        return left + right  # not sorted: a PAC learner may count on independent examples in their order

    def improve(self, hypothesis: Any, summary: tuple[Hashable, ...]) -> Concept:
        new = self.learn([(point, True) for point in summary])
        if isinstance(hypothesis, _Either):
            return _Either((*hypothesis.parts, new))
        union: Concept = hypothesis | new
        return union


def one_sided_booster(
    learn: Callable[[Sample], Concept],
    sample_size: Callable[[Fraction, Fraction], int],
    *,
    n: int,
    size: int = 1,
    delta: Number,
    empty: Concept | None = None,
) -> Staged:
    """Theorem 9, from a PAC learner whose hypotheses imply the target and that needs
    `sample_size(epsilon, delta)` examples. For a proper learner, give the class's constant false as
    `empty`; unions are then taken with `|`.

    >>> learner = one_sided_booster(lambda sample: any, lambda epsilon, delta: 9, n=10, size=3, delta=0.1)
    >>> learner.stages, learner.error_bound
    (4, '30^-4')
    """
    check_count(n, "n", 1)
    check_count(size, "the size of the target", 1)
    check_count(n * size, "n times the size", 2)
    stages = ceiling("ln(x)", x=n * size)
    batch = sample_size(Fraction(1, n * size), proportion(delta, "delta") / stages)
    first = _Either(()) if empty is None else empty
    return Staged(first, _OneSided(learn), stages, batch, 1, f"{n * size}^-{stages}")
