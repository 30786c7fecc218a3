"""One numeric search, which can be resumed, and the failures that it meets."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from random import Random
from typing import NamedTuple

from symlearn.claims.refute.metered import Budget
from symlearn.claims.refute.probe import Place, Probe, State
from symlearn.claims.refute.search import trials
from symlearn.claims.refute.shrink import shrink, total_complexity
from symlearn.claims.refute.space import Space
from symlearn.claims.refute.views import View
from symlearn.claims.restrictions import Recorder
from symlearn.kernel.checks.counterexample import Coordinate
from symlearn.kernel.evaluation.matrices import Matrix
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.numbers.rationals import to_fraction

_TIES = 6  # of one case, that the kernel's exact tests get to look at
_SIMPLE_TIE = 30  # bits
_SHRINKING = 150_000  # work
_MOST_SHRINKING = 2_000_000


@dataclass(frozen=True)
class Setting:
    """What all searches on one claim share."""

    claim: Claim
    restrictions: Recorder
    shrinking: bool = True
    budget: Budget = field(default_factory=Budget)
    random: Random = field(default_factory=lambda: Random(0))

    def restricted(self, name: str, side: int, dimension: int) -> Matrix:
        """Larger grids are allowed as the search goes on."""
        return self.restrictions.sampled(name, side, dimension, 16 + int(self.budget.work / 5000))


class Case:
    def __init__(self, view: View, setting: Setting) -> None:
        self.view, self.budget, self._ties = view, setting.budget, _TIES
        self.probe = Probe(view, setting.budget, setting.restricted)
        self.space = Space(view, self.probe)
        self._trials = trials(self.space, setting.random)
        self.budget.work += 200

    def hits(self, work: float = math.inf) -> Iterator["Hit | None"]:
        """Go on for so much work. None marks a place to pause."""
        most = self.budget.work + work
        for trial in self._trials:
            hit = trial and Hit(self, trial[0], trial[1].state)
            if hit and hit.state is State.TIED and self._ties and total_complexity(hit.place) < _SIMPLE_TIE:
                self._ties -= 1
                yield hit
            else:
                yield hit if hit and hit.state in (State.FALSE, State.UNDEFINED) else None
            if self.budget.work > most:
                return


class Rank(NamedTuple):
    """Lower is better. A false instance says more than an undefined one."""

    undefined: bool
    cells: int
    complexity: float


@dataclass(frozen=True)
class Hit:
    case: Case
    place: Place
    state: State
    classes: tuple[Matrix, ...] = ()

    @property
    def rank(self) -> Rank:
        cells = sum(len(rows) * len(rows[0]) for rows in self.classes)
        complexity = total_complexity(self.place) + len(self.case.view.solved)
        return Rank(self.state is not State.FALSE, cells, complexity)

    def point(self, claim: Claim) -> dict[str, Coordinate]:
        numbers = self.case.view.point({name: to_fraction(x) for name, x in self.place.items()})
        return {**dict(zip(claim.classes, self.classes, strict=True)), **numbers}

    def allow_shrinking(self) -> None:
        """Grant work in proportion to what one evaluation costs here."""
        probe, budget = self.case.probe, self.case.budget
        probe.reach, before = math.inf, budget.work
        probe.read(self.place)
        cost = budget.work - before
        probe.reach = max(2000, 4 * cost)
        budget.grant(max(_SHRINKING, min(40 * cost, _MOST_SHRINKING)))

    def shrunk(self) -> "Hit":
        return replace(self, place=shrink(self.case.space, self.place, self.state))
