"""The VC dimension of a formula, with its evidence."""

from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product

from symlearn.concepts.bounds import Bounds
from symlearn.concepts.deadlines import TIMEOUT, deadline_after
from symlearn.dimensions.formulas.points import shatters
from symlearn.dimensions.formulas.race import close_bounds
from symlearn.dimensions.formulas.results import NotShattered, Witnesses
from symlearn.kernel.checks.shattering import Point, Subject
from symlearn.kernel.errors import Undecided
from symlearn.kernel.evidence import Json, certificate


@dataclass(frozen=True)
class FormulaVC(Bounds):
    """`witnesses` has a concept for each labelling of the `shattered` points. `rule` gave the upper bound."""

    rule: str
    shattered: tuple[Point, ...]
    witnesses: Witnesses = field(repr=False, compare=False)

    @property
    def certificate(self) -> Json:
        return certificate("vc-dimension", **self.witnesses.json(), upper=self.upper, rule=self.rule)

    def _subject(self) -> str:
        return "dual VC dimension" if self.witnesses.subject.dual else "VC dimension"

    def obstacle(self, timeout: float = TIMEOUT) -> NotShattered:
        """An illustration: the shattered points and one more, with a labelling that is then impossible.

        >>> from symlearn.kernel.language.families import built_in
        >>> vc(Subject(built_in("halfspaces", ["x", "y"])), deadline_after(100)).obstacle().labelling
        '0110'
        """
        subject, points, deadline = self.witnesses.subject, self.shattered, deadline_after(timeout)
        axes = [[p[k] for p in points] or [Fraction(0)] for k in range(len(subject.family.vars))]
        # Near the others, so that one picture shows them all.
        places = [(max(xs), min(xs), (min(xs) + max(xs)) / 2, 2 * max(xs) - min(xs) + 1) for xs in axes]
        nearby = (p for _, p in zip(range(1000), product(*places), strict=False))
        extra = next((p for p in nearby if p not in points and subject.admits(p)), None)
        answer = None if extra is None else shatters(subject, (*points, extra), deadline)
        if not isinstance(answer, NotShattered):
            raise Undecided("no impossible labelling was found")
        return answer


def vc(subject: Subject, deadline: float, strict: bool = False, jobs: int | None = None) -> FormulaVC:
    """
    >>> from symlearn.kernel.language.families import built_in
    >>> vc(Subject(built_in("halfspaces", ["x", "y"]), dual=True), deadline_after(100)).value
    2
    """
    found, ceiling = close_bounds(subject, deadline, strict, jobs)
    bound, witnesses = ceiling.bound, Witnesses(subject, found)
    relies_on = ("z3",) if ceiling.rule == "z3" else bound.lemmas
    return FormulaVC(
        len(found.points), bound.value, bound.reason, relies_on, ceiling.rule, found.points, witnesses
    )
