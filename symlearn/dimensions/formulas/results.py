"""Shattered sets of a formula, with a concept for each labelling, or with the labelling that has none."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from symlearn.concepts.concept import Concept
from symlearn.concepts.consistency.answers import Impossible
from symlearn.dimensions.formulas.labellings import MAX_LISTED, Found, all_labellings
from symlearn.dimensions.formulas.parts import Joined
from symlearn.kernel.checks.reals import real_json
from symlearn.kernel.checks.shattering import Parameters, Point, Subject
from symlearn.kernel.errors import Outcome, Undecided
from symlearn.kernel.evidence import Json, certificate
from symlearn.kernel.language.families import family_json
from symlearn.kernel.numbers.rationals import rational_text
from symlearn.notation.latex import cell, points, words


class Witnesses(Mapping[str, Concept]):
    """A concept for each labelling, such as "011". Each is made, and checked again, when it is looked up."""

    def __init__(self, subject: Subject, found: Found) -> None:
        self.subject, self._family, self._found = subject, subject.family, found

    def __getitem__(self, labels: str) -> Concept:
        concept = Concept(self._family, self._found.witnesses[labels])
        if "".join("01"[concept(point)] for point in self._found.points) != labels:
            raise Undecided(f"the concept for {labels} failed its check")
        return concept

    def __iter__(self) -> Iterator[str]:
        return all_labellings(len(self._found.points))

    def __len__(self) -> int:
        return 1 << len(self._found.points)

    def json(self) -> Json:
        """The part of a certificate that shows the points to be shattered."""
        points, given = self._found.points, self._found.witnesses
        head = {
            "class": family_json(self.subject.original),
            "dual": self.subject.dual,
            "points": [[rational_text(x) for x in point] for point in points],
        }
        if isinstance(given, Joined):
            return head | {"witnesses": "parts", "parts": [list(map(_values, own)) for own in given.parts]}
        if len(points) > MAX_LISTED and not isinstance(given, dict):
            return head | {"witnesses": "independent"}
        return head | {"witnesses": {labels: _values(given[labels]) for labels in self}}


def _values(parameters: Parameters) -> Json:
    return {name: real_json(x) for name, x in parameters.items()}


@dataclass(frozen=True)
class Shattered(Outcome):
    verdict: ClassVar[str] = "shattered"
    points: tuple[Point, ...]
    witnesses: Witnesses = field(repr=False, compare=False)

    @property
    def certificate(self) -> Json:
        return certificate("shattered", **self.witnesses.json())

    def _repr_latex_(self) -> str:
        return cell([words(self.verdict, "textbf"), points(self.points)])


@dataclass(frozen=True)
class NotShattered(Outcome):
    """No concept gives the points this labelling. `why` has the few of them that conflict."""

    verdict: ClassVar[str] = "not shattered"
    points: tuple[Point, ...]
    labelling: str
    why: Impossible = field(repr=False)

    @property
    def certificate(self) -> Json:
        return self.why.certificate

    def _repr_latex_(self) -> str:
        why = words("no concept labels ") + points(self.points) + words(f" as {self.labelling}")
        return cell([words(self.verdict, "textbf"), why], self.why.relies_on)
