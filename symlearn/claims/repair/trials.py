"""Try many variants of one claim. What refutes one of them is tried first on the others."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import Enum, auto
from fractions import Fraction
from random import Random
from time import monotonic
from typing import cast

from symlearn.claims.refute.confirm import Counterexample, Scene, confirm
from symlearn.claims.refute.models.evidence import carried_over
from symlearn.claims.refute.models.scenes import ModelScene
from symlearn.claims.refute.refuter import Refuter
from symlearn.claims.restrictions import Recorder
from symlearn.claims.results import IllDefined, Proved, Refuted, Result
from symlearn.claims.settle import settle
from symlearn.claims.values import Values
from symlearn.kernel.checks.counterexample import Coordinate, Instance, read_point
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import SymlearnError, Undecided
from symlearn.kernel.evaluation.evaluate import Effort
from symlearn.kernel.evaluation.measures import MEASURES
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.sorts import is_scalar
from symlearn.kernel.language.terms import (
    App,
    Formula,
    Node,
    Num,
    Term,
    bound_name,
    children,
    conjuncts,
    substitute,
    term,
    with_children,
)
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.facts import ABSURD
from symlearn.kernel.scalar.goals import goals

Point = Mapping[str, Coordinate]

# The refuter's work for each variable, up to three. The first takes a few hundredths of a second.
QUICK, THOROUGH = 22_000, 170_000
_REMEMBERED_POINTS, _REMEMBERED_MODELS = 12, 3
_LONGEST_MODEL = 100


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
        self,
        claim: Claim,
        seconds: float,
        using: Sequence[Json] = (),
        strict: bool = False,
        invariants: Sequence[str] = (),
    ) -> None:
        self.claim, self.invariants = claim, invariants
        self.deadline, self.using, self.strict = monotonic() + seconds, using, strict
        self.seconds, self.recorder = seconds, Recorder(claim)
        self.effort = Effort((128, 512), 20_000, self.recorder)
        self.patience = seconds / 4  # for one proof
        self.shrinking = True  # whether counterexamples are made simple, which takes as long as finding them
        self.witnesses: dict[Claim, Point] = {}  # where each claim that is known to be false fails
        self.models: dict[Claim, Counterexample] = {}  # of those that have sorts other than numbers
        self._points: list[Point] = []
        self._nearby: list[Point] = []
        self._guesses: dict[tuple[Claim, int], Guess] = {}

    @property
    def left(self) -> float:
        return max(0.0, self.deadline - monotonic())

    def remember(self, claim: Claim, point: Point) -> None:
        self.witnesses[claim] = point
        self._points = [point, *(other for other in self._points if other is not point)][:_REMEMBERED_POINTS]

    def remember_certificate(self, claim: Claim, certificate: Json) -> None:
        if "model" in certificate:
            self._remember_model(claim, Counterexample(certificate, {}, verify(certificate).unchecked))
        else:
            self.remember(claim, read_point(claim, certificate))

    def _remember_model(self, claim: Claim, found: Counterexample) -> None:
        """Its point has the variables that are rational numbers."""
        self.models[claim] = found
        values = ModelScene(claim, found, self.recorder).values()
        self.witnesses[claim] = {x: Fraction(y) for x, y in values.items() if isinstance(y, int | Fraction)}

    def _fails_as_before(self, claim: Claim) -> bool:
        if claim.is_scalar:
            for point in (*self._points, *self._nearby):
                with suppress(Undecided):
                    if Instance(point, self.effort).verdict(claim) in ("refuted", "undefined"):
                        self.remember(claim, point)
                        return True
            return False
        short = (x for false, x in reversed(self.models.items()) if self._is_short(false))
        recent = {str(x.certificate["model"]): x.certificate for x in short}
        for certificate in list(recent.values())[:_REMEMBERED_MODELS]:
            if (found := carried_over(certificate, claim)) is not None:
                self._remember_model(claim, found)
                return True
        return False

    def _is_short(self, claim: Claim) -> bool:
        """Whether its model is cheap to try on others. With partial sums, the cost is the length squared."""
        values = (self.witnesses[claim].get(name) for name in claim.integers)
        return all(abs(x) <= _LONGEST_MODEL for x in values if isinstance(x, Fraction))

    def surround(self, claim: Claim) -> None:
        """Also try the neighbours of its counterexample, which a hypothesis just past it would leave in."""
        if claim in self.models:
            return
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
        if self._fails_as_before(claim):
            return Guess.FALSE
        if not claim.is_scalar and _plainly_conflict(claim):  # the search would try shape after shape
            return Guess.EMPTY
        if (claim, work) not in self._guesses:
            # However few its variables, a model takes the kernel some work to confirm.
            most = work * (max(1, min(3, len(claim.variables))) if claim.is_scalar else 3)
            refuter = Refuter(claim, shrinking=self.shrinking)
            if (found := refuter.run(most)) is not None:
                if "model" in found.certificate:
                    self._remember_model(claim, found)
                else:
                    self.remember(claim, found.point)
                return Guess.FALSE
            met = refuter.admissible if claim.is_scalar else refuter.meet(most)
            self._guesses[claim, work] = Guess.PLAUSIBLE if met else Guess.EMPTY
        return self._guesses[claim, work]

    def settle(self, claim: Claim) -> Result:
        if not self.left:
            raise Undecided("time ran out")
        result = settle(claim, min(self.patience, self.left), self.using, self.strict, self.invariants)
        if isinstance(result, Refuted | IllDefined) and result.certificate:
            self.remember_certificate(claim, result.certificate)
        return result

    def is_undefined(self, claim: Claim) -> bool:
        """Whether a claim that was found to fail does so by having no value."""
        if claim in self.models:
            return bool(self.models[claim].certificate["verdict"] == "undefined")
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

    def refutation(self, claim: Claim) -> Counterexample | None:
        """The checked counterexample of a claim that was found false."""
        found = (
            self.models[claim]
            if claim in self.models
            else confirm(claim, self.witnesses[claim], self.recorder)
        )
        return None if found is None or (self.strict and found.unchecked) else found

    def shown(self, claim: Claim, found: Counterexample) -> Values:
        return (ModelScene if claim in self.models else Scene)(claim, found, self.recorder).values()


def _plainly_conflict(claim: Claim) -> bool:
    """Whether signs and ranges show that the hypotheses about numbers cannot all hold.

    >>> from symlearn.claims.statements import open_claim
    >>> [_plainly_conflict(open_claim("a[n] > 0", ["n >= 1", x], ["n"])) for x in ("n <= 0", "n <= 1")]
    [True, False]
    """
    parts = (part for hypothesis in claim.given for part in conjuncts(hypothesis) if is_scalar(part))
    try:
        return not goals(frozenset(claim.integers), map(PLAIN.condition, parts), ABSURD)
    except SymlearnError:
        return False


def established(result: Result) -> bool:
    """Whether it is proved, and not merely because its hypotheses cannot be met.

    >>> from symlearn.kernel.language.claims import read_claim
    >>> established(Proved(claim=read_claim({"show": "1 < 2"}), vacuous=True))
    False
    """
    return isinstance(result, Proved) and result.vacuous is False
