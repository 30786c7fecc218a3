"""Run the searches on one claim in a fixed order, and have the kernel confirm what they find."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple, cast

from symlearn.claims.refute import solver
from symlearn.claims.refute.cases import Case, Hit, Setting
from symlearn.claims.refute.confirm import Counterexample, Scene, confirm
from symlearn.claims.refute.metered import OPERATION
from symlearn.claims.refute.models.scenes import ModelScene
from symlearn.claims.refute.models.search import ModelSearch
from symlearn.claims.refute.points import PointSearch
from symlearn.claims.refute.probe import State
from symlearn.claims.refute.views import View
from symlearn.claims.restrictions import Recorder
from symlearn.kernel.errors import Undecided
from symlearn.kernel.evaluation.matrices import Matrix
from symlearn.kernel.language.claims import Claim, read_claim
from symlearn.kernel.language.sorts import Sort
from symlearn.kernel.numbers.rationals import to_fmpq
from symlearn.runtime.budget import SECOND, Steps, Task
from symlearn.runtime.workers import run

_VERDICTS = {State.FALSE: "refuted", State.UNDEFINED: "undefined"}


class _Z3Turn(NamedTuple):
    after: float  # operations of the other searches
    steps: int  # of Z3, for one query
    work: int  # what the turn is charged
    seconds: float  # Z3's count does not bound its time, so it is killed after these
    spreading: bool  # whether it also spreads points over hypotheses that sampling has met


_Z3_TURNS = (
    _Z3Turn(after=120_000, steps=200_000, work=SECOND // 10, seconds=2, spreading=False),
    _Z3Turn(after=900_000, steps=2_000_000, work=SECOND // 2, seconds=5, spreading=True),
)


class Refuter:
    """The search for a counterexample, which goes on as far as it is given work.

    What it finds does not depend on how the work is divided. Without `shrinking` it is found sooner, and
    is less simple.

    >>> from symlearn.kernel.language.claims import read_claim
    >>> Refuter(read_claim({"real": ["x"], "given": ["x > 0"], "show": "x^2 >= x"})).run(SECOND).point
    {'x': Fraction(1, 2)}
    """

    def __init__(self, claim: Claim, shrinking: bool = True) -> None:
        self.claim, self.restrictions = claim, Recorder(claim)
        self._setting = Setting(claim, self.restrictions, shrinking)
        self._search: _PointRefuter | ModelSearch
        if claim.is_scalar:
            self._search = _PointRefuter(self._setting)
        else:
            self._search = ModelSearch(self._setting)
        self._task = Task(self._steps())
        self._meeting: Refuter | None = None
        self._met = False

    @property
    def instances(self) -> int:
        """At how many points the claim was evaluated with certainty, and held."""
        return self._search.instances

    @property
    def admissible(self) -> bool:
        """Whether anything was seen to meet the hypotheses."""
        return self._met or self._search.admissible

    @property
    def finished(self) -> bool:
        return self._task.finished

    def run(self, work: float) -> Counterexample | None:
        """Spend so much more work, of which `SECOND` takes about a second."""
        return self._task.run(work)

    def meet(self, work: float) -> bool:
        """Spend the work on finding something that meets the hypotheses, and say if that is now known."""
        if not self.admissible and self.claim.is_scalar:
            self.run(work)
        elif not self.admissible:
            self._meeting = self._meeting or Refuter(_absurdity(self.claim), shrinking=False)
            self._met = self._meeting.run(work) is not None or self._meeting.admissible
        return self.admissible

    def scene(self, found: Counterexample) -> Scene:
        if "model" not in found.certificate:
            return Scene(self.claim, found, self.restrictions)
        return ModelScene(self.claim, found, self.restrictions)

    def _steps(self) -> Steps[Counterexample | None]:
        budget, charged = self._setting.budget, 0
        for found in self._search.counterexamples():
            if found is not None:
                return found
            if cost := int(budget.work * OPERATION) - charged:
                charged += cost
                yield cost
        return None


def _absurdity(claim: Claim) -> Claim:
    """The claim that nothing meets the hypotheses, for any constants that meet the demands."""
    constants, table = claim.named(Sort.CONSTANT), claim.table
    given = [*(f"{name} > 0" for name in constants), *table.get("given", [])]
    changed = {"exists": [], "real": [*constants, *table.get("real", [])], "given": given, "show": "1 < 0"}
    return read_claim(table | changed)


class _PointRefuter(PointSearch):
    """The search for a point, with turns for Z3."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(View.of(setting.claim), setting)
        self.claim, self.restrictions = setting.claim, setting.restrictions

    def counterexamples(self) -> Iterator[Counterexample | None]:
        budget, turns = self._setting.budget, list(_Z3_TURNS)
        for hit in self.failures():
            yield None if hit is None else self._confirm(hit)
            if turns and budget.work > turns[0].after:
                turn = turns.pop(0)
                budget.work += turn.work / OPERATION
                yield self._ask_z3(turn)

    def _ask_z3(self, turn: _Z3Turn) -> Counterexample | None:
        """In a worker of its own, since Z3 may not stop when it is told to."""
        found, spreading = None, turn.spreading or not self.admissible
        with suppress(Undecided):
            found = run(ask_z3, self.claim, turn.steps, spreading, seconds=turn.seconds)
        if found is None or not all(isinstance(x, Fraction | tuple) for x in found.point.values()):
            return found
        view, classes = self.view, self.classes
        chosen = tuple(cast(Matrix, found.point[name]) for name in self.claim.classes)
        place = {name: to_fmpq(cast(Fraction, found.point[name])) for name in view.names}
        state = State.FALSE if found.certificate["verdict"] == "refuted" else State.UNDEFINED
        case = classes.case_of(chosen) if classes else Case(view, self._setting)
        simpler = _first(map(self._confirm, self.simplest([Hit(case, place, state, chosen)])))
        return found if simpler is None else simpler

    def _confirm(self, hit: Hit) -> Counterexample | None:
        return confirm(self.claim, hit.point(self.claim), self.restrictions, _VERDICTS.get(hit.state))

    def guesses(self, steps: int, spreading: bool) -> Iterator[Counterexample | None]:
        view, classes = self.view, self.classes
        if classes:
            yield from map(self._confirm, classes.by_z3(steps))
        elif view.names:
            for point in solver.points(view, steps, spreading):
                yield confirm(self.claim, point, self.restrictions)


def _first(guesses: Iterable[Counterexample | None]) -> Counterexample | None:
    return next((found for found in guesses if found is not None), None)


def ask_z3(claim: Claim, steps: int, spreading: bool = True) -> Counterexample | None:
    """A counterexample among Z3's models, each of which it gets so many steps to find."""
    return _first(_PointRefuter(Setting(claim, Recorder(claim))).guesses(steps, spreading))
