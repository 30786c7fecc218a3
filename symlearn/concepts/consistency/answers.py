"""Labelled points, and the answers to whether a class has a concept that fits them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, reduce
from typing import Any, ClassVar

import numpy as np

from symlearn.concepts.concept import Concept
from symlearn.concepts.points import Point, Points, as_points
from symlearn.kernel.checks.reals import real_json
from symlearn.kernel.errors import Outcome, Undecided, located
from symlearn.kernel.evidence import Json, certificate
from symlearn.kernel.language.families import family_json
from symlearn.kernel.numbers.algebraic import Algebraic
from symlearn.notation.latex import cell, concept_lines, points, words
from symlearn.runtime import unknown
from symlearn.solvers.integers import Mask, Selection


@dataclass(frozen=True, eq=False)
class Sample:
    points: Points
    labels: Mask

    @classmethod
    def of(cls, positive: Any, negative: Any, dimension: int) -> Sample:
        with located("positive"):
            inside = as_points(positive, dimension)
        with located("negative"):
            outside = as_points(negative, dimension)
        return cls(inside + outside, np.arange(len(inside) + len(outside)) < len(inside))

    def __len__(self) -> int:
        return len(self.labels)

    def __add__(self, other: Sample) -> Sample:
        return Sample(self.points + other.points, np.concatenate([self.labels, other.labels]))

    def take(self, which: Selection) -> Sample:
        return Sample(self.points.take(which), self.labels[which])

    def fits(self, concept: Concept) -> bool:
        """Whether the concept gives each point its label."""
        return bool((concept.labels(self.points) == self.labels).all())

    def json(self) -> Json:
        return {
            "positive": self.points.take(self.labels).json(),
            "negative": self.points.take(~self.labels).json(),
        }


@dataclass(frozen=True)
class Found:
    """An engine's word, not yet checked: a concept and the points that mattered, or None and a conflict."""

    concept: Concept | None
    support: list[int]  # in order, if it is a conflict
    refutation: Json | None = None  # of the conflict, if the engine has one


@dataclass(frozen=True)
class Realized(Outcome):
    """The concept gives every point its label. That has been checked exactly."""

    verdict: ClassVar[str] = "consistent"
    concept: Concept
    engine: str
    _parts: tuple[Sample, ...] = field(repr=False, compare=False)

    @property
    def parameters(self) -> Mapping[str, Fraction | Algebraic]:
        return self.concept.parameters

    @cached_property
    def certificate(self) -> Json:
        return certificate(
            "consistent",
            **{"class": family_json(self.concept.family)},
            parameters={name: real_json(x) for name, x in self.parameters.items()},
            **self._sample.json(),
        )

    @property
    def _sample(self) -> Sample:
        return reduce(Sample.__add__, self._parts)

    def _repr_latex_(self) -> str:
        return cell([words(self.verdict, "textbf"), *concept_lines(self.concept.written, self.parameters)])


@dataclass(frozen=True)
class Impossible(Outcome):
    """No concept fits the points at these positions among the positive and the negative ones.

    `weights` are Farkas multipliers for those points, positive ones first, if the class is one inequality
    and one weighted sum refutes it. `relies_on` is ("z3",) if the kernel could not check the conflict.
    """

    verdict: ClassVar[str] = "inconsistent"
    positive: tuple[int, ...]
    negative: tuple[int, ...]
    weights: tuple[int, ...] | None
    engine: str
    relies_on: tuple[str, ...]
    conflict: Mapping[str, tuple[Point, ...]] = field(repr=False, compare=False)  # the points, by side
    certificate: Json = field(repr=False, compare=False)

    def _repr_latex_(self) -> str:
        inside, outside = (points(self.conflict[side]) for side in ("positive", "negative"))
        why = words("no concept contains ") + inside + words(" and avoids ") + outside
        return cell([words(self.verdict, "textbf"), why], self.relies_on)


@dataclass(frozen=True)
class Unknown(unknown.Unknown):
    """Neither a concept nor a conflict was found."""

    verdict: ClassVar[str] = "unknown"
    reason: str
    engine: str

    def _repr_latex_(self) -> str:
        return cell([words(self.verdict, "textbf"), words(self.reason)])


Answer = Realized | Impossible | Unknown


@dataclass(frozen=True)
class PossibleLabels(Outcome):
    """The answers for the sample with a new point as a positive one, and with it as a negative one."""

    positive: Answer
    negative: Answer

    @property
    def labels(self) -> tuple[bool, ...]:
        """The labels that are still possible. Raises Undecided if either answer is unknown."""
        answers = {False: self.negative, True: self.positive}
        for answer in answers.values():
            if isinstance(answer, Unknown):
                raise Undecided(answer.reason)
        return tuple(label for label, answer in answers.items() if isinstance(answer, Realized))
