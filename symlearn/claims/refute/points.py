"""Search a claim about numbers and finite classes for the simplest point at which it fails."""

import math
from collections.abc import Iterator
from operator import attrgetter

from symlearn.claims.refute.cases import Case, Hit, Setting
from symlearn.claims.refute.finite import ClassSearch
from symlearn.claims.refute.probe import State
from symlearn.claims.refute.views import View, edge_views, solved_views

_TURN = 2000  # the work of one search before the next has its turn
_LATE = 100_000  # the work after which the searches for rarer faults join in
_LOOKING_ON = 20_000  # the work spent on simpler failures after the first
_ENOUGH = 20  # false instances to choose from
_SIMPLE = 12  # bits, of a point that needs no rival
_PLAIN = 4  # bits, of a point that can hardly be bettered
_RANK = attrgetter("rank")


class PointSearch:
    def __init__(self, view: View, setting: Setting) -> None:
        self.view, self._setting, self._solved = view, setting, solved_views(view)
        # The value of a variable that depends on a class could not be written as a term without variables.
        self.classes = ClassSearch(view, setting) if setting.claim.classes else None
        self.promising = False  # whether a failure has been met, and a simpler one is being sought
        self._cases: list[Case] = []

    @property
    def instances(self) -> int:
        """At how many points the claim was evaluated with certainty, and held."""
        if self.classes:
            return sum(len(case.probe.held) * visits for case, visits in self.classes.visits.items())
        return sum(len(case.probe.held) for case in self._cases if case.view in self._solved)

    @property
    def admissible(self) -> bool:
        """Whether any point was seen to meet the hypotheses."""
        return any(case.probe.admissible for case in (self.classes.visits if self.classes else self._cases))

    def failures(self) -> Iterator[Hit | None]:
        """Points for the kernel to look at, the best of each batch first. None marks a place to pause."""
        budget, walk = self._setting.budget, self._walk()
        while True:
            hits: list[Hit] = []
            most = math.inf
            for hit in walk:
                if hit is not None and hit not in hits:
                    hits.append(hit)
                    self.promising |= hit.state is not State.TIED
                    plain = (
                        hit.state is State.FALSE and hit.rank.complexity < _PLAIN and hit.rank.cells < _PLAIN
                    )
                    most = min(most, budget.work + (_TURN / 4 if plain else _LOOKING_ON))
                if budget.work > most or sum(hit.state is State.FALSE for hit in hits) >= _ENOUGH:
                    break
                yield None
            self.promising = False
            if not hits:
                return
            # A point that needs no exact tie is easier to check by other means.
            if clear := [hit for hit in hits if hit.state is not State.TIED]:
                yield from self.simplest(clear)
            yield from (hit for hit in hits if hit.state is State.TIED)

    def simplest(self, hits: list[Hit]) -> tuple[Hit, ...]:
        """The best failure after shrinking, and two to fall back on if the kernel rejects it."""
        hits = sorted(hits, key=_RANK)
        if not self._setting.shrinking:
            return hits[0], hits[-1]
        shrunk = []
        for hit in [hit for hit in hits if hit.state is hits[0].state][:3]:
            hit.allow_shrinking()
            shrunk.append((self.classes.fewer(hit) if self.classes else hit).shrunk())
            if self._setting.budget.spent or hit.rank.complexity < _SIMPLE:
                break
        return min(shrunk, key=_RANK), hits[0], hits[-1]

    def _open(self, view: View, work: float = math.inf) -> Iterator[Hit | None]:
        self._cases.append(case := Case(view, self._setting))
        return case.hits(work)

    def _late(self) -> Iterator[Hit | None]:
        if self.classes:
            yield from self.classes.by_shapes()
            return
        for view in edge_views(self._solved[0]):
            yield from self._open(view, 3 * _TURN)

    def _walk(self) -> Iterator[Hit | None]:
        """The searches take turns. The plain view stays, to find where an equation has an undefined side."""
        budget, late = self._setting.budget, [self._late()]
        views = self._solved if self._solved == [self.view] else [*self._solved, self.view]
        walks = [self.classes.by_classes()] if self.classes else list(map(self._open, views))
        done = 0.0
        while walks or late:
            if done > _LATE or not walks:
                walks, late = walks + late, []
            for walk in list(walks):
                start = budget.work
                for hit in walk:
                    yield hit
                    if budget.work > start + _TURN:
                        break
                else:
                    walks.remove(walk)
                done += budget.work - start
