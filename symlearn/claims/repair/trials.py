"""Try many variants of one claim. What refutes one of them is tried first on the others."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import Enum, auto
from fractions import Fraction
from random import Random
from time import monotonic
from typing import cast

from symlearn.claims.refute.confirm import confirm
from symlearn.claims.refute.refuter import Refuter
from symlearn.claims.restrictions import Recorder
from symlearn.claims.results import IllDefined, Proved, Refuted, Result
from symlearn.claims.settle import settle
from symlearn.kernel.checks.counterexample import Coordinate, Instance, read_point
from symlearn.kernel.errors import Undecided
from symlearn.kernel.evaluation.evaluate import Effort
from symlearn.kernel.evaluation.matrices import MEASURES
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.terms import (
    App,
    Formula,
    Node,
    Num,
    Term,
    bound_name,
    children,
    substitute,
    term,
    with_children,
)

Point = Mapping[str, Coordinate]

# The refuter's work for each variable, up to three. The first takes a few hundredths of a second.
QUICK, THOROUGH = 22_000, 170_000
_REMEMBERED = 12


class Guess(Enum):
    FALSE = auto()  # this one is certain
    PLAUSIBLE = auto()
    EMPTY = auto()  # no point was seen to meet the hypotheses


class Trials:
    """
    >>> from symlearn.kernel.language.claims import read_claim
    >>> claim = read_claim({"real": ["x"], "show": "x^2 >= x"})
    >>> Trials(claim, 60).guess(claim)
    <Guess.FALSE: 1>
    """

    def __init__(
        self, claim: Claim, seconds: float, using: Sequence[Json] = (), strict: bool = False
    ) -> None:
        self.deadline, self.using, self.strict = monotonic() + seconds, using, strict
        self.seconds, self.recorder = seconds, Recorder(claim)
        self.effort = Effort((128, 512), 20_000, self.recorder)
        self.patience = seconds / 4  # for one proof
        self.shrinking = True  # whether counterexamples are made simple, which takes as long as finding them
        self.witnesses: dict[Claim, Point] = {}  # where each claim that is known to be false fails
        self._points: list[Point] = []
        self._nearby: list[Point] = []
        self._guesses: dict[tuple[Claim, int], Guess] = {}

    @property
    def left(self) -> float:
        return max(0.0, self.deadline - monotonic())

    def remember(self, claim: Claim, point: Point) -> None:
        self.witnesses[claim] = point
        self._points = [point, *(other for other in self._points if other is not point)][:_REMEMBERED]

    def surround(self, claim: Claim) -> None:
        """Also try the neighbours of its counterexample, which a hypothesis just past it would leave in."""
        point, rng = self.witnesses[claim], Random(0)
        steps = {
            name: (x, 1 if name in claim.integers else (abs(x) or 1) * Fraction(1, 1000))
            for name, x in point.items()
            if isinstance(x, Fraction)
        }
        for _ in range(8 * min(len(steps), 5)):
            moved = {name: x + step * rng.choice((-3, -1, 0, 0, 1, 3)) for name, (x, step) in steps.items()}
            self._nearby.append({**point, **moved})

    def guess(self, claim: Claim, work: int = QUICK) -> Guess:
        """Raises Undecided once the time is up."""
        if claim in self.witnesses:
            return Guess.FALSE
        if not self.left:
            raise Undecided("time ran out")
        for point in (*self._points, *self._nearby):
            with suppress(Undecided):
                if Instance(point, self.effort).verdict(claim) in ("refuted", "undefined"):
                    self.remember(claim, point)
                    return Guess.FALSE
        if (claim, work) not in self._guesses:
            most = work * max(1, min(3, len(claim.variables)))
            refuter = Refuter(claim, shrinking=self.shrinking)
            if (found := refuter.run(most)) is not None:
                self.remember(claim, found.point)
                return Guess.FALSE
            self._guesses[claim, work] = Guess.PLAUSIBLE if refuter.admissible else Guess.EMPTY
        return self._guesses[claim, work]

    def settle(self, claim: Claim) -> Result:
        if not self.left:
            raise Undecided("time ran out")
        result = settle(claim, min(self.patience, self.left), self.using, self.strict)
        if isinstance(result, Refuted | IllDefined) and result.certificate:
            self.remember(claim, read_point(claim, result.certificate))
        return result

    def is_undefined(self, claim: Claim) -> bool:
        """Whether a claim that was found to fail does so by having no value."""
        return Instance(self.witnesses[claim], self.effort).verdict(claim) == "undefined"

    def at_witness(self, claim: Claim, formula: Formula, free: str) -> Formula:
        """The formula with the values of the claim's counterexample put in, where they can be written."""
        point = self.witnesses[claim]

        def closed(node: Node) -> Node | Term:
            if isinstance(node, App) and node.op in MEASURES and node.free <= point.keys():
                return Num(Fraction(str(Instance(point, self.effort).value(node))))
            return node if bound_name(node) else with_children(node, map(closed, children(node)))

        values = {x: term(y) for x, y in point.items() if isinstance(y, Fraction | App) and x != free}
        return substitute(cast(Formula, closed(formula)), values)

    def refutation(self, claim: Claim) -> Json | None:
        """The certificate of a claim that was found false."""
        found = confirm(claim, self.witnesses[claim], self.recorder)
        return None if found is None or (self.strict and found.unchecked) else found.certificate


def established(result: Result) -> bool:
    """Whether it is proved, and not merely because its hypotheses cannot be met.

    >>> from symlearn.kernel.language.claims import read_claim
    >>> established(Proved(claim=read_claim({"show": "1 < 2"}), vacuous=True))
    False
    """
    return isinstance(result, Proved) and result.vacuous is False
