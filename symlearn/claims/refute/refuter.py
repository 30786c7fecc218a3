"""Run the searches on one claim, shrink what they find, and have the kernel confirm it."""

import math
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from operator import attrgetter
from typing import cast

from symlearn.claims.refute import models
from symlearn.claims.refute.cases import Case, Hit, Setting
from symlearn.claims.refute.confirm import Counterexample, confirm
from symlearn.claims.refute.finite import ClassSearch
from symlearn.claims.refute.probe import State
from symlearn.claims.refute.views import View, edge_views, solved_views
from symlearn.claims.restrictions import Recorder
from symlearn.kernel.errors import Undecided
from symlearn.kernel.evaluation.matrices import Matrix
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.numbers.rationals import to_fmpq
from symlearn.runtime.workers import run

_VERDICTS = {State.FALSE: "refuted", State.UNDEFINED: "undefined"}
_TURN = 2000  # the work of one search before the next has its turn
_LATE = 100_000  # the work after which the searches for rarer faults join in
_RANK = attrgetter("rank")


class Refuter:
    """A search for a counterexample, which can be resumed.

    >>> from symlearn.kernel.language.claims import read_claim
    >>> refuter = Refuter(read_claim({"real": ["x"], "given": ["x > 0"], "show": "x^2 >= x"}))
    >>> refuter.search(60, deadline=math.inf).point
    {'x': Fraction(1, 2)}
    """

    def __init__(self, claim: Claim) -> None:
        self.claim, self.restrictions = claim, Recorder(claim)
        self._setting, self._plain = Setting(claim, self.restrictions), View.of(claim)
        self._solved = solved_views(self._plain)
        # The value of a variable that depends on a class could not be written as a term without variables.
        self._finite = ClassSearch(self._plain, self._setting) if claim.classes else None
        self._cases: list[Case] = []
        self._hits = self._walk()

    @property
    def instances(self) -> int:
        """At how many points the claim was evaluated with certainty, and held."""
        if self._finite:
            return sum(len(case.probe.held) * visits for case, visits in self._finite.visits.items())
        return sum(len(case.probe.held) for case in self._cases if case.view in self._solved)

    @property
    def admissible(self) -> bool:
        """Whether any point was seen to meet the hypotheses."""
        return any(case.probe.admissible for case in (self._finite.visits if self._finite else self._cases))

    def search(self, seconds: float, deadline: float, work: float = math.inf) -> Counterexample | None:
        """Sample for so long, or for so much work. Shrinking a find may go on towards the deadline."""
        budget = self._setting.budget
        end, most = time.monotonic() + seconds, budget.work + work
        while True:
            budget.grant(most - budget.work, end - time.monotonic())
            hits: list[Hit] = []
            for hit in self._hits:
                if hit is not None and hit not in hits:
                    if hit.state is not State.TIED or not hits:  # look on a little, for a simpler one
                        budget.most = min(budget.most, budget.work + 20_000)
                    hits.append(hit)
                if budget.spent or sum(hit.state is State.FALSE for hit in hits) >= 20:
                    break
            if not hits:
                return None
            # A point that needs no exact tie is easier to check by other means.
            clear = [hit for hit in hits if hit.state is not State.TIED]
            found = self._best(clear, deadline) if clear else None
            if found is None:
                found = self._first(hit for hit in hits if hit.state is State.TIED)
            if found is not None:
                return found

    def ask_z3(self, seconds: float, deadline: float) -> Counterexample | None:
        """In a worker of its own, since Z3 may not stop when it is told to."""
        found = None
        with suppress(Undecided):
            found = run(_ask_z3, self.claim, seconds, seconds=seconds + 0.2) if seconds > 0 else None
        if found is None or not all(isinstance(x, Fraction | tuple) for x in found.point.values()):
            return found
        chosen = tuple(cast(Matrix, found.point[name]) for name in self.claim.classes)
        place = {name: to_fmpq(cast(Fraction, found.point[name])) for name in self._plain.names}
        state = State.FALSE if found.certificate["verdict"] == "refuted" else State.UNDEFINED
        case = self._finite.case_of(chosen) if self._finite else Case(self._plain, self._setting)
        simpler = self._best([Hit(case, place, state, chosen)], deadline)
        return found if simpler is None else simpler

    def _open(self, view: View, work: float = math.inf) -> Iterator[Hit | None]:
        self._cases.append(case := Case(view, self._setting))
        return case.hits(work)

    def _late(self) -> Iterator[Hit | None]:
        if self._finite:
            yield from self._finite.by_shapes()
            return
        for view in edge_views(self._solved[0]):
            yield from self._open(view, 3 * _TURN)

    def _walk(self) -> Iterator[Hit | None]:
        """The searches take turns. The plain view stays, to find where an equation has an undefined side."""
        budget, late = self._setting.budget, [self._late()]
        views = [*self._solved, *[self._plain] * (self._solved != [self._plain])]
        walks = [self._finite.by_classes()] if self._finite else list(map(self._open, views))
        while walks or late:
            if budget.work > _LATE or not walks:
                walks, late = walks + late, []
            for walk in list(walks):
                most = budget.work + _TURN
                for hit in walk:
                    yield hit
                    if budget.work > most:
                        break
                else:
                    walks.remove(walk)

    def _best(self, hits: list[Hit], deadline: float) -> Counterexample | None:
        hits = sorted(hits, key=_RANK)
        shrunk, end = [], (time.monotonic() + deadline) / 2
        for hit in [hit for hit in hits if hit.state is hits[0].state][:3]:
            hit.allow_shrinking(end)
            shrunk.append((self._finite.fewer(hit) if self._finite else hit).shrunk())
            if self._setting.budget.spent or hit.rank[2] < 12:
                break
        return self._first((min(shrunk, key=_RANK), hits[0], hits[-1]))

    def _first(self, hits: Iterable[Hit]) -> Counterexample | None:
        return next((found for hit in hits if (found := self._confirm(hit)) is not None), None)

    def _confirm(self, hit: Hit) -> Counterexample | None:
        return confirm(self.claim, hit.point(self.claim), self.restrictions, _VERDICTS.get(hit.state))

    def _guesses(self, seconds: float) -> Iterator[Counterexample | None]:
        view = self._plain
        if self._finite:
            yield from map(self._confirm, self._finite.by_z3(seconds))
        elif view.names:
            for point in models.points(view.integers, view.reals, view.given, view.show, seconds):
                yield confirm(self.claim, point, self.restrictions)


def _ask_z3(claim: Claim, seconds: float) -> Counterexample | None:
    return next((found for found in Refuter(claim)._guesses(seconds) if found is not None), None)
