"""The dimensions of a finite class with their witnesses, in the names of its points and concepts."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from symlearn.concepts.bounds import Bounds
from symlearn.concepts.finite import FiniteClass, members
from symlearn.kernel.checks.finite_dimensions import AT_A_RADIUS, TITLES
from symlearn.kernel.evidence import Json, certificate


@dataclass(frozen=True)
class FiniteDimension(Bounds):
    _concepts: FiniteClass = field(repr=False, compare=False)
    _evidence: Json = field(repr=False, compare=False)  # by position

    @property
    def certificate(self) -> Json:
        rows = [sorted(members(mask)) for mask in self._concepts.masks]
        sizes = {"points": len(self._concepts.points), "lower": self.lower, "upper": self.upper}
        return certificate("finite-dimension", concepts=rows, **sizes, **self._evidence)

    def _subject(self) -> str:
        return (TITLES | AT_A_RADIUS)[self._evidence["measure"]]


@dataclass(frozen=True)
class FiniteVC(FiniteDimension):
    """`witnesses` has a concept for each labelling of the `shattered` points, such as "01"."""

    shattered: tuple[Hashable, ...]
    witnesses: Mapping[str, Hashable] = field(repr=False)


@dataclass(frozen=True)
class MistakeTree:
    """The learner is asked about `point`, and told the label it did not predict. A leaf is a concept."""

    point: Hashable
    zero: MistakeTree | Hashable
    one: MistakeTree | Hashable


@dataclass(frozen=True)
class Littlestone(FiniteDimension):
    tree: MistakeTree | Hashable = field(repr=False)


@dataclass(frozen=True)
class Teaching(FiniteDimension):
    """For each concept, at most `upper` points with their labels; None if time ran out first.

    For the teaching dimension a set tells its concept from all others, and the one concept in `hardest`
    needs `lower` points. For the recursive one it tells it from the later ones, and each concept in
    `hardest` needs `lower` points against the others there.
    """

    hardest: tuple[Hashable, ...] = field(repr=False)
    teaching_sets: Mapping[Hashable, Mapping[Hashable, bool]] | None = field(repr=False)


@dataclass(frozen=True)
class Net(FiniteDimension):
    """A covering or packing number. `members` is a cover of `upper` concepts, or a packing of `lower`."""

    radius: Fraction
    members: tuple[Hashable, ...] = field(repr=False)


@dataclass(frozen=True)
class Growth(Bounds):
    """The most labellings of any `size` points. These `points` have `lower`, and Sauer allows `sauer`."""

    size: int
    points: tuple[Hashable, ...]
    sauer: int

    def _subject(self) -> str:
        return f"most labellings of {self.size} points"
