"""Run the exact learners against a target or a user's oracle, and report each run."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, cast

from symlearn.concepts.classes import ConceptClass, family_of
from symlearn.concepts.deadlines import deadline_after
from symlearn.kernel.errors import InputError
from symlearn.kernel.language.expansion import normal
from symlearn.kernel.language.terms import comparisons
from symlearn.learning import machines
from symlearn.learning.composition import base
from symlearn.learning.composition import consistency as con
from symlearn.learning.composition.accounts import Shape, account, shape
from symlearn.learning.composition.base import Learner
from symlearn.learning.composition.bounds import MAX_DIMENSION, dimensions
from symlearn.learning.composition.figure2 import VARIANTS, figure2
from symlearn.learning.composition.game import Game
from symlearn.learning.composition.grid import Domain, as_domain
from symlearn.learning.composition.halving import Halving
from symlearn.learning.composition.hypotheses import alone
from symlearn.learning.composition.membership import require_composition, require_concept, widened
from symlearn.learning.composition.regions import Region
from symlearn.learning.composition.results import Quantity, Run, Step
from symlearn.learning.composition.teachers import boundary
from symlearn.learning.oracles import EquivalenceOracle
from symlearn.learning.parameters import choice, time_left, whole_number

TIMEOUT = 600.0
LEARNERS = ("auto", "halving", "random-halving")
ROUTINES = ("replay", "sorted", "pac", "solver", "z3")


def _learners(
    concepts: ConceptClass, grid: Domain, learner: str | Learner, seed: int, deadline: float
) -> list[Learner]:
    if not isinstance(learner, str):
        if not isinstance(learner, machines.Immutable):
            raise InputError("a learner needs the attributes hypothesis, limit and update")
        return [learner]
    if (name := choice(learner, "the learner", LEARNERS)) == "auto":
        return base.base_learners(concepts, grid)
    return [Halving.start(concepts, grid, None if name == "halving" else seed, deadline)]


def base_learner(
    concepts: ConceptClass,
    grid: int | Iterable[object],
    learner: str = "auto",
    *,
    seed: int = 0,
    timeout: float = TIMEOUT,
) -> Learner:
    """A learner of single concepts on {0..grid-1}^d, before its first query.

    >>> from symlearn.concepts.catalogue import thresholds
    >>> base_learner(thresholds(), 1000).limit
    10
    """
    family_of(concepts)  # refuses what is no class
    return _single(concepts, as_domain(concepts.vars, grid), learner, seed, deadline_after(timeout))


def _single(
    concepts: ConceptClass, grid: Domain, learner: str | Learner, seed: int, deadline: float
) -> Learner:
    found = _learners(concepts, grid, learner, seed, deadline)
    if isinstance(learner, str) and not isinstance(found[0], Halving) and _inequalities(concepts) != 1:
        raise InputError("the class combines several inequalities, so use compose or a halving learner")
    return found[0]


def _inequalities(concepts: ConceptClass) -> int:
    return len(list(comparisons(normal(concepts.family.formula))))


def learn_exact(
    concepts: ConceptClass,
    grid: int | Iterable[object],
    target: object = None,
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
    game = Game.of(concepts, grid, target, oracle, engine, seed, timeout)
    start = _single(concepts, game.grid, learner, seed, game.deadline)
    done = machines.run(start, game.ask)
    hypothesis = cast(Region, done.hypothesis)
    steps = [Step(point, not asked(point)) for asked, point in done.transcript[:-1]]
    if widened(concepts) or not isinstance(learner, str):
        require_concept(concepts, *game.labelled(hypothesis, steps))
    queries = {"queries": Quantity(done.queries, start.limit, "q")}
    return game.result(alone(hypothesis, concepts.vars), queries, steps, q=start.limit)


def _splitters(
    concepts: ConceptClass,
    learners: list[Learner],
    own: bool,
    routine: str | con.Consistency,
    seed: int,
    deadline: float,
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
    concepts: ConceptClass, game: Game, learners: list[Learner], size: int | None, own: bool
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
    grid: int | Iterable[object],
    target: object = None,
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

    In the place of a side, `grid` may list any points, and the target may then list their labels.
    Otherwise the target is a formula or a function of a point. If `size` is given, the target is promised
    to be a function of so many concepts, and a run that disproves this raises OutsideClass.

    >>> from symlearn.concepts.catalogue import thresholds
    >>> run = compose(thresholds(), 1024, "100 <= x <= 333", oracle="adversarial")
    >>> print(run.hypothesis, run.error, run.queries <= run.bound)
    x >= 100 and x < 334 0 True
    """
    game = Game.of(concepts, grid, target, oracle, engine, seed, timeout)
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
    counted = _size(concepts, game, learners, None, own)
    trusted = m is not None and counted is not None and m >= counted
    quantities = account(learned, shapes, game.grid, m, q, variant, str(routine), trusted)
    return game.result(learned.hypothesis, quantities, learned.steps, m=m, q=q, variant=variant)
