"""Run the exact learners against a target or a user's oracle, and report each run."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any

import numpy as np

from symlearn.concepts.classes import ConceptClass
from symlearn.concepts.consistency.decide import deadline_after
from symlearn.concepts.lifting import choose
from symlearn.concepts.points import Points, as_points
from symlearn.kernel.checks.geometry.polynomials import normal
from symlearn.kernel.errors import InputError, Undecided, excerpt
from symlearn.kernel.language.terms import comparisons
from symlearn.learning.composition import base
from symlearn.learning.composition import consistency as con
from symlearn.learning.composition.accounts import Shape, account, shape
from symlearn.learning.composition.base import Learner
from symlearn.learning.composition.bounds import MAX_DIMENSION, dimensions
from symlearn.learning.composition.figure2 import VARIANTS, figure2
from symlearn.learning.composition.grid import Grid, Point, choice, time_left, whole_number
from symlearn.learning.composition.halving import Halving
from symlearn.learning.composition.hypotheses import Composition, alone, fit
from symlearn.learning.composition.membership import require_composition, require_concept, widened
from symlearn.learning.composition.regions import Function, Region, read_target
from symlearn.learning.composition.results import Quantity, Run, Step
from symlearn.learning.composition.teachers import Teacher, boundary, teacher
from symlearn.learning.oracles import Equivalence, EquivalenceOracle, LyingOracle
from symlearn.solvers.integers import Mask

TIMEOUT = 600.0
LEARNERS = ("auto", "halving", "random-halving")
ROUTINES = ("replay", "sorted", "pac", "solver", "z3")


@dataclass(frozen=True)
class _Game:
    """The learner's side of a run is `ask`. Without a target, only a reply's form can be checked."""

    grid: Grid
    target: Function | None
    judge: Teacher | None
    oracle: EquivalenceOracle[Any, Point]
    deadline: float

    @classmethod
    def of(
        cls,
        concepts: ConceptClass,
        side: int,
        target: Any,
        oracle: Any,
        engine: str,
        seed: int,
        timeout: float,
    ) -> _Game:
        choose(concepts, "z3")  # refuses what is no class
        grid, deadline = Grid(concepts.vars, side), deadline_after(timeout)

        def own(hypothesis: Function) -> Any:
            return grid.read(oracle(hypothesis))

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
        if (point := self.oracle(hypothesis)) is not None and point not in self.grid:
            raise LyingOracle(f"the oracle's reply {excerpt(str(point))} is not in the domain")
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
        **parameters: Any,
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


def _learners(concepts: ConceptClass, grid: Grid, learner: Any, seed: int, deadline: float) -> list[Learner]:
    if not isinstance(learner, str):
        if not all(hasattr(learner, name) for name in ("hypothesis", "limit", "update")):
            raise InputError("a learner needs the attributes hypothesis, limit and update")
        return [learner]
    if (name := choice(learner, "the learner", LEARNERS)) == "auto":
        return base.base_learners(concepts, grid)
    return [Halving.start(concepts, grid, None if name == "halving" else seed, deadline)]


def base_learner(
    concepts: ConceptClass, grid: int, learner: str = "auto", *, seed: int = 0, timeout: float = TIMEOUT
) -> Learner:
    """A learner of single concepts on {0..grid-1}^d, before its first query.

    >>> from symlearn.concepts.catalogue import thresholds
    >>> base_learner(thresholds(), 1000).limit
    10
    """
    choose(concepts, "z3")
    return _single(concepts, Grid(concepts.vars, grid), learner, seed, deadline_after(timeout))


def _single(concepts: ConceptClass, grid: Grid, learner: Any, seed: int, deadline: float) -> Learner:
    found = _learners(concepts, grid, learner, seed, deadline)
    if isinstance(learner, str) and not isinstance(found[0], Halving) and _inequalities(concepts) != 1:
        raise InputError("the class combines several inequalities, so use compose or a halving learner")
    return found[0]


def _inequalities(concepts: ConceptClass) -> int:
    return len(list(comparisons(normal(concepts.family.formula))))


def learn_exact(
    concepts: ConceptClass,
    grid: int,
    target: Any = None,
    *,
    oracle: str | EquivalenceOracle[Any, Any] = "random",
    learner: str | Learner = "auto",
    engine: str = "auto",
    seed: int = 0,
    timeout: float = TIMEOUT,
) -> Run:
    """Learn one concept of the class with a base learner.

    >>> from symlearn.concepts.catalogue import thresholds
    >>> run = learn_exact(thresholds(), 1024, "x >= 700", oracle="adversarial")
    >>> print(run.hypothesis, run.queries, run.bound)
    x >= 700 8 11
    """
    game = _Game.of(concepts, grid, target, oracle, engine, seed, timeout)
    start = _single(concepts, game.grid, learner, seed, game.deadline)
    hypothesis, examples = base.learn(game.ask, start)
    steps = [Step(*example) for example in examples]
    if widened(concepts) or not isinstance(learner, str):
        require_concept(concepts, *game.labelled(hypothesis, steps))
    queries = {"queries": Quantity(len(examples) + 1, start.limit, "q")}
    return game.result(alone(hypothesis, concepts.vars), queries, steps, q=start.limit)


def _splitters(
    concepts: ConceptClass, learners: list[Learner], own: bool, routine: Any, seed: int, deadline: float
) -> list[con.Splitter]:
    if callable(routine):
        return [con.Asked(routine)]
    if routine in ("solver", "z3"):
        return [
            con.Asked(con.from_solver(concepts, "z3" if routine == "z3" else "auto", time_left(deadline)))
        ]
    if routine == "pac":
        return [con.Asked(con.from_pac(con.as_pac(learner), seed=seed)) for learner in learners]
    if routine == "sorted":
        return [con.Asked(con.in_sorted_order(con.from_exact(learner))) for learner in learners]
    # Algorithm A spares the learner the labellings that it would get stuck on. Halving sees that at once.
    classes = [concepts if own else base.hypothesis_class(each) for each in learners]
    deciders = [None if each is None else con.realizable(each, deadline) for each in classes]
    return list(map(con.Replayed, learners, deciders))


def _size(
    concepts: ConceptClass, game: _Game, learners: list[Learner], size: int | None, own: bool
) -> int | None:
    """m, in concepts of the base learners. Unless promised, it is a count of the target's inequalities."""
    if size is not None:
        whole = own or isinstance(learners[0], Halving)
        return whole_number(size, "the size", 0, MAX_DIMENSION) * (1 if whole else _inequalities(concepts))
    parts = boundary(game.target, concepts.vars) if game.target else None
    if parts is None or own:
        return None
    known = [each.pool.labels for each in learners if isinstance(each, Halving)]
    for part in parts:
        if known:
            same = known[0] == part.labels(game.grid.points)
            if not (same.all(axis=1) | ~same.any(axis=1)).any():
                return None
        elif not any(base.covers(each, part) for each in learners):
            return None
    return len(parts)


def compose(
    concepts: ConceptClass,
    grid: int,
    target: Any = None,
    *,
    oracle: str | EquivalenceOracle[Any, Any] = "random",
    size: int | None = None,
    variant: str | None = None,
    learner: str | Learner = "auto",
    consistency: str | con.Consistency = "replay",
    engine: str = "auto",
    seed: int = 0,
    timeout: float = TIMEOUT,
) -> Run:
    """Figure 2: learn any function of concepts of the class, exactly, on {0..grid-1}^d.

    The target is a formula or a function of a point. If `size` is given, the target is promised to be a
    function of so many concepts, and a run that disproves this raises OutsideClass.

    >>> from symlearn.concepts.catalogue import thresholds
    >>> run = compose(thresholds(), 1024, "100 <= x <= 333", oracle="adversarial")
    >>> print(run.hypothesis, run.error, run.queries <= run.bound)
    x >= 100 and x < 334 0 True
    """
    game = _Game.of(concepts, grid, target, oracle, engine, seed, timeout)
    # On a large grid of several dimensions the cells are too many to fill one query at a time.
    usual = "repaired" if game.grid.scannable or concepts.dimension == 1 else "compact"
    variant = choice(variant or usual, "the variant", VARIANTS)
    routine = (
        consistency if callable(consistency) else choice(consistency, "the consistency routine", ROUTINES)
    )
    learners = _learners(concepts, game.grid, learner, seed, game.deadline)
    own = not isinstance(learner, str)
    m, q = _size(concepts, game, learners, size, own), max(each.limit for each in learners)

    promised = m * (q - 1) if routine == "replay" and size is not None and m is not None else math.inf
    splitters = _splitters(concepts, learners, own, routine, seed, game.deadline)
    learned = figure2(
        game.ask, concepts.vars, splitters, variant, most_restarts=promised, deadline=game.deadline
    )
    if own or widened(concepts):
        require_composition(concepts, *game.labelled(learned.hypothesis, learned.steps))
    if callable(routine) or (own and routine in ("sorted", "pac")):
        shapes = []
    elif routine in ("solver", "z3"):
        shapes = [Shape(*dimensions(concepts))]
    else:
        shapes = [Shape(dimensions(concepts)[0], None)] if own else [shape(each) for each in learners]
    quantities = account(learned, shapes, game.grid, m, q, variant, routine == "replay")
    return game.result(learned.hypothesis, quantities, learned.steps, m=m, q=q, variant=variant)
