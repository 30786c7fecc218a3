"""The oracle's side of a run of an exact learner: the domain, the target, and the check of each reply."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random
from typing import Any, cast

import numpy as np

from symlearn.concepts.classes import ConceptClass, family_of
from symlearn.concepts.deadlines import deadline_after
from symlearn.concepts.points import Points, as_points
from symlearn.kernel.errors import InputError, Undecided, excerpt
from symlearn.learning.composition import base
from symlearn.learning.composition.grid import Domain, Point, as_domain, tidy
from symlearn.learning.composition.hypotheses import Composition, fit
from symlearn.learning.composition.regions import Function, Region, as_labels, read_target
from symlearn.learning.composition.results import Exact, Quantity, Run, Step, point_text
from symlearn.learning.composition.teachers import Teacher, boundary, teacher
from symlearn.learning.oracles import Equivalence, EquivalenceOracle, LyingOracle
from symlearn.learning.parameters import time_left
from symlearn.solvers.integers import Mask


def _labelled(points: Points, labels: Iterable[object]) -> Function:
    """The target that gives the points these labels."""
    table: dict[Point, bool] = {}
    for point, label in zip(map(tidy, points), as_labels(labels, len(points)).tolist(), strict=True):
        if table.setdefault(point, label) != label:
            raise InputError(f"the point {point_text(point)} has both labels, so no function fits the points")
    return table.__getitem__


@dataclass(frozen=True)
class Game:
    """The learner's side of a run is `ask`. Without a target, only a reply's form can be checked."""

    grid: Domain
    target: Function | None
    judge: Teacher | None
    oracle: EquivalenceOracle[Any, Point]
    deadline: float
    seen: dict[Point, bool] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        concepts: ConceptClass,
        domain: int | Iterable[object],
        target: object,
        oracle: str | EquivalenceOracle[Any, Any],
        engine: str,
        seed: int,
        timeout: float,
    ) -> Game:
        family_of(concepts)  # refuses what is no class
        deadline = deadline_after(timeout)
        if isinstance(domain, Iterable) and isinstance(target, Iterable) and not isinstance(target, str):
            domain = as_points(domain, concepts.dimension)
            target = _labelled(domain, target)
        grid = as_domain(concepts.vars, domain)

        def own(hypothesis: Function) -> Any:
            return grid.read(cast(EquivalenceOracle[Any, Any], oracle)(hypothesis))

        if target is None:
            if not callable(oracle):
                raise InputError("give a target, or a function as the oracle")
            return cls(grid, None, None, own, deadline)
        truth = read_target(target, grid.vars)
        judge = teacher(truth, grid, "first" if callable(oracle) else oracle, Random(seed), engine, deadline)
        reply, accepts = (own, judge.accepts) if callable(oracle) else (judge, None)
        checked = Equivalence[Any, Point](truth, reply, domain=grid, accepts=accepts)
        return cls(grid, truth, judge, checked, deadline)

    def ask(self, hypothesis: Function) -> Point | None:
        time_left(self.deadline)
        if (point := self.oracle(hypothesis)) is not None:
            if point not in self.grid:
                raise LyingOracle(f"the oracle's reply {excerpt(str(point))} is not in the domain")
            base.remember(self.seen, point, not hypothesis(point))
        return point

    def labelled(self, hypothesis: Region, steps: Sequence[Step]) -> tuple[Points, Mask]:
        """After the "yes": the whole grid or, if that is too large, the counterexamples."""
        listed = [step.point for step in steps]
        points = self.grid.points if self.grid.scannable else as_points(listed, len(self.grid.vars))
        return points, hypothesis.labels(points)

    def result(
        self,
        hypothesis: Composition,
        quantities: dict[str, Quantity],
        steps: Sequence[Step],
        **parameters: Exact | str | None,
    ) -> Run:
        short = hypothesis
        if self.grid.scannable:
            short = hypothesis.simplified(self.grid.points)
        elif len(self.grid.vars) == 1 and boundary(hypothesis, self.grid.vars) is not None:
            short = self._shortened(hypothesis)
        if self.judge is None:
            return Run(short, None, quantities, parameters, steps)
        if short is not hypothesis and not self.judge.accepts(short):
            raise Undecided("the simplified hypothesis failed its check")
        return Run(short, Fraction(0), quantities, parameters, steps, self.judge.relies_on)

    def _shortened(self, hypothesis: Composition) -> Composition:
        """Without a list of the points: fit more and more of its cells, until none is left wrong."""
        differs = teacher(hypothesis, self.grid, "random", Random(0), deadline=self.deadline)
        arrangement, known = hypothesis.arrangement, dict.fromkeys(sorted(hypothesis.cells), True)
        while point := differs(short := fit(arrangement, list(known), np.array([*known.values()], bool))):
            known[arrangement.cell(point)] = False
        return short
