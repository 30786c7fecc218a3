"""Run the searches on one claim in a fixed order, and have the kernel confirm what they find."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple, cast

from symlearn.claims.refute import solver
from symlearn.claims.refute.cases import Case, Hit, Setting
from symlearn.claims.refute.confirm import Counterexample, Scene, confirm
from symlearn.claims.refute.points import PointSearch
from symlearn.claims.refute.probe import State
from symlearn.claims.refute.views import View
from symlearn.claims.restrictions import Recorder
from symlearn.kernel.errors import Undecided
from symlearn.kernel.evaluation.matrices import Matrix
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.numbers.rationals import to_fmpq
from symlearn.runtime.budget import SECOND, Steps, Task
from symlearn.runtime.workers import run

_VERDICTS = {State.FALSE: "refuted", State.UNDEFINED: "undefined"}
_OPERATION = SECOND / 600_000  # the units of work of one operation on balls


class _Z3Turn(NamedTuple):
    after: float  # operations of the other searches
    steps: int  # of Z3, for one query
    work: int  # what the turn is charged
    seconds: float  # Z3's count does not bound its time, so it is killed after these


_Z3_TURNS = (
    _Z3Turn(after=120_000, steps=200_000, work=SECOND // 10, seconds=2),
    _Z3Turn(after=900_000, steps=2_000_000, work=SECOND // 2, seconds=5),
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
        self._search = PointSearch(View.of(claim), self._setting)
        self._task = Task(self._steps())

    @property
    def instances(self) -> int:
        """At how many points the claim was evaluated with certainty, and held."""
        return self._search.instances

    @property
    def admissible(self) -> bool:
        """Whether anything was seen to meet the hypotheses."""
        return self._search.admissible

    @property
    def finished(self) -> bool:
        return self._task.finished

    def run(self, work: float) -> Counterexample | None:
        """Spend so much more work, of which `SECOND` takes about a second."""
        return self._task.run(work)

    def scene(self, found: Counterexample) -> Scene:
        return Scene(self.claim, found, self.restrictions)

    def search(self, seconds: float, deadline: float, work: float) -> Counterexample | None:
        return self.run(work * _OPERATION)

    def ask_z3(self, seconds: float, deadline: float) -> None:
        return None

    def _steps(self) -> Steps[Counterexample | None]:
        budget, turns, charged = self._setting.budget, list(_Z3_TURNS), 0
        for hit in self._search.failures():
            if hit is not None and (found := self._confirm(hit)) is not None:
                return found
            if cost := int(budget.work * _OPERATION) - charged:
                charged += cost
                yield cost
            if turns and budget.work > turns[0].after:
                turn = turns.pop(0)
                if (found := self._ask_z3(turn)) is not None:
                    return found
                yield turn.work
        return None

    def _ask_z3(self, turn: _Z3Turn) -> Counterexample | None:
        """In a worker of its own, since Z3 may not stop when it is told to."""
        found = None
        with suppress(Undecided):
            found = run(ask_z3, self.claim, turn.steps, seconds=turn.seconds)
        if found is None or not all(isinstance(x, Fraction | tuple) for x in found.point.values()):
            return found
        view, classes = self._search.view, self._search.classes
        chosen = tuple(cast(Matrix, found.point[name]) for name in self.claim.classes)
        place = {name: to_fmpq(cast(Fraction, found.point[name])) for name in view.names}
        state = State.FALSE if found.certificate["verdict"] == "refuted" else State.UNDEFINED
        case = classes.case_of(chosen) if classes else Case(view, self._setting)
        simpler = _first(map(self._confirm, self._search.simplest([Hit(case, place, state, chosen)])))
        return found if simpler is None else simpler

    def _confirm(self, hit: Hit) -> Counterexample | None:
        return confirm(self.claim, hit.point(self.claim), self.restrictions, _VERDICTS.get(hit.state))

    def _guesses(self, steps: int) -> Iterator[Counterexample | None]:
        view, classes = self._search.view, self._search.classes
        if classes:
            yield from map(self._confirm, classes.by_z3(steps))
        elif view.names:
            for point in solver.points(view.integers, view.reals, view.given, view.show, steps):
                yield confirm(self.claim, point, self.restrictions)


def _first(guesses: Iterable[Counterexample | None]) -> Counterexample | None:
    return next((found for found in guesses if found is not None), None)


def ask_z3(claim: Claim, steps: int) -> Counterexample | None:
    """A counterexample among Z3's models, each of which it gets so many steps to find."""
    return _first(Refuter(claim)._guesses(steps))
