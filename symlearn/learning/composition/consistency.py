"""Claim 2, a consistency routine from a learner, and Figure 1, every splitting that it accepts."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Protocol, cast

from symlearn.concepts.classes import ConceptClass
from symlearn.concepts.consistency.answers import Impossible, Realized
from symlearn.concepts.queries.consistency import consistent
from symlearn.concepts.queries.splittings import splittings
from symlearn.kernel.errors import InputError, Undecided
from symlearn.learning import machines
from symlearn.learning.composition.base import Learner
from symlearn.learning.composition.grid import Example, Point
from symlearn.learning.composition.regions import Region, plain
from symlearn.learning.distributions import Distribution, proportion
from symlearn.learning.oracles import ExampleOracle, Examples, OutsideClass, SampledOracle
from symlearn.learning.parameters import MAX_EXAMPLES, Number, time_left

MAX_SPLITTINGS = 200_000

Consistency = Callable[[Sequence[Example]], Region | None]  # None is "no"
Decider = Callable[[Sequence[Example]], object]  # None or False is "no"
PacLearner = Callable[[ExampleOracle[Point], Fraction, Fraction], Region]  # given epsilon and delta


def from_exact(learner: machines.Learner) -> Consistency:
    """Replay the learner on the examples, in their order. More examples then only extend its run.

    >>> from symlearn.learning.composition import base_learner
    >>> from symlearn.concepts.catalogue import thresholds
    >>> fit = from_exact(base_learner(thresholds(), 100))
    >>> fit([((60,), False), ((70,), True)]), fit([((60,), True), ((70,), False)])
    (Inequality('x >= 65'), None)
    """
    machine = machines.as_machine(learner)

    def routine(examples: Sequence[Example]) -> Region | None:
        try:
            move = machine.ask(machines.replay(machine, machine.start(), examples))
        except OutsideClass:
            return None
        found = move.hypothesis if isinstance(move, machines.Stop) else move
        return cast(Region, found) if all(bool(found(x)) == label for x, label in examples) else None

    return routine


def in_sorted_order(routine: Consistency) -> Consistency:
    """Forget the order of arrival. With a replay in any other order, Claim 5 does not hold.

    >>> in_sorted_order(print)([((2,), True), ((1,), False)])
    [((1,), False), ((2,), True)]
    """
    return lambda examples: routine(sorted(examples))


def from_pac(learner: PacLearner, failure: Number = "1e-6", *, seed: int = 0) -> Consistency:
    """Run the learner on the uniform distribution over the examples, with an error too small to miss one.

    Each try succeeds with probability 1/2, and there are enough to make a wrong "no" rarer than `failure`.
    A hypothesis is checked, so a "yes" is always right. The learner may give up by raising OutsideClass.

    >>> from symlearn.learning.composition import base_learner
    >>> from symlearn.concepts.catalogue import thresholds
    >>> from_pac(as_pac(base_learner(thresholds(), 100)))([((60,), False), ((61,), True)])
    Inequality('x >= 61')
    """
    tries, rng = (math.ceil(1 / proportion(failure, "the chance of failure")) - 1).bit_length(), Random(seed)

    def routine(examples: Sequence[Example]) -> Region | None:
        labels = dict(examples)
        if any(labels[point] != label for point, label in examples):
            return None
        if not labels:
            raise Undecided("a PAC learner cannot be run on an empty sample")
        for _ in range(tries):
            oracle = Examples(labels.__getitem__, Distribution(labels), rng, MAX_EXAMPLES)
            try:
                hypothesis = learner(oracle, Fraction(1, len(labels) + 1), Fraction(1, 2))
            except OutsideClass:
                continue
            if all(hypothesis(point) == label for point, label in labels.items()):
                return hypothesis
        return None

    return routine


def as_pac(learner: machines.Learner) -> PacLearner:
    """Angluin's conversion: a query is answered "yes" once the hypothesis survives enough examples.

    >>> from symlearn.learning.composition import base_learner
    >>> from symlearn.concepts.catalogue import thresholds
    >>> as_pac(base_learner(thresholds(), 2))(lambda: ((0,), True), Fraction(1, 2), Fraction(1, 2))
    Inequality('x >= 0')
    """

    def run(oracle: ExampleOracle[Point], epsilon: Fraction, delta: Fraction) -> Region:
        return cast(Region, machines.run(learner, SampledOracle(oracle, epsilon, delta)).hypothesis)

    return run


def from_solver(concepts: ConceptClass, engine: str = "auto", timeout: float = 60) -> Consistency:
    """Whatever concept `consistent` finds. With such a routine, Claim 5 does not hold.

    >>> from symlearn.concepts.catalogue import thresholds
    >>> from_solver(thresholds())([((1,), True), ((2,), False)]) is None
    True
    """

    def routine(examples: Sequence[Example]) -> Region | None:
        sides = ([point for point, label in examples if label == side] for side in (True, False))
        answer = consistent(concepts, *sides, engine=engine, timeout=timeout)
        if isinstance(answer, Realized):
            return plain(answer.concept, concepts.vars)
        if isinstance(answer, Impossible):
            return None
        raise Undecided(answer.reason)

    return routine


def realizable(concepts: ConceptClass, deadline: float = math.inf) -> Decider:
    """Whether the class has the labelling. Figure 1 asks about many of the same points, so all are listed.

    >>> from symlearn.concepts.catalogue import thresholds
    >>> realizable(thresholds())([((1,), True), ((2,), False)])
    False
    """

    @lru_cache(maxsize=1)
    def labellings(points: tuple[Point, ...]) -> set[tuple[bool, ...]]:
        return set(map(tuple, splittings(concepts, points, timeout=time_left(deadline)).labels.tolist()))

    def decide(examples: Sequence[Example]) -> bool:
        points, labels = zip(*examples, strict=True)
        return labels in labellings(points)

    return decide


class Splitter(Protocol):
    """Figure 1, one point at a time: a hypothesis for each labelling of the points that is accepted."""

    labellings: list[tuple[bool, ...]]

    @property
    def hypotheses(self) -> list[Region]: ...

    def add(self, point: Point, deadline: float) -> None: ...


class Asked:
    """Figure 1 as printed: ask the routine about both children of every labelling.

    >>> from symlearn.concepts.catalogue import thresholds
    >>> found = Asked(from_solver(thresholds()))
    >>> for x in (3, 5):
    ...     found.add((x,))
    >>> sorted(found.labellings)
    [(False, False), (False, True), (True, True)]
    """

    def __init__(self, routine: Consistency) -> None:
        self._routine, self._points = routine, list[Point]()
        self.labellings: list[tuple[bool, ...]] = [()]
        self.hypotheses: list[Region] = []  # the figure starts from the constant 0, which cuts nothing

    def add(self, point: Point, deadline: float = math.inf) -> None:
        self._points.append(point)
        children = [(*labels, label) for labels in self.labellings for label in (True, False)]
        self.labellings, self.hypotheses = [], []
        for labels in children:
            _check(len(self.labellings), deadline)
            examples = list(zip(self._points, labels, strict=True))
            if (found := self._routine(examples)) is not None:
                if not isinstance(found, Region):
                    raise InputError(
                        "the consistency routine must return None, or a hypothesis such as a concept"
                    )
                if any(found(x) != label for x, label in examples):
                    raise InputError("the consistency routine returned a hypothesis that does not fit")
                self.labellings.append(labels)
                self.hypotheses.append(found)


class Replayed:
    """Figure 1 with `from_exact`, keeping each labelling's run so that none is repeated.

    The child that agrees with a hypothesis keeps it, so no hypothesis is lost, unless by `decide`. That is
    Theorem 3's algorithm A: a labelling for which it returns None or False is dropped.
    """

    def __init__(self, learner: Learner, decide: Decider | None = None) -> None:
        self._machine, self._decide, self._points = machines.as_machine(learner), decide, list[Point]()
        self._runs: list[Hashable] = [self._machine.start()]
        self.labellings: list[tuple[bool, ...]] = [()]
        self.hypotheses: list[Region] = [learner.hypothesis]

    def add(self, point: Point, deadline: float = math.inf) -> None:
        self._points.append(point)
        machine = self._machine
        kept: dict[tuple[bool, ...], Hashable] = {}
        forks: dict[tuple[bool, ...], Hashable] = {}
        for labels, run, hypothesis in zip(self.labellings, self._runs, self.hypotheses, strict=True):
            _check(len(kept) + len(forks), deadline)
            label = bool(hypothesis(point))
            if self._allowed(same := (*labels, label)):
                kept[same] = run
            if self._allowed(other := (*labels, not label)):
                examples = list(zip(self._points, other, strict=True))
                with suppress(OutsideClass):  # the learner is stuck on this labelling
                    forks[other] = machines.replay(machine, machine.update(run, point), examples)
        self.labellings, self._runs = [*kept, *forks], [*kept.values(), *forks.values()]
        self.hypotheses = [cast(Region, machine.ask(run)) for run in self._runs]

    def _allowed(self, labels: tuple[bool, ...]) -> bool:
        return self._decide is None or bool(self._decide(list(zip(self._points, labels, strict=True))))


def _check(count: int, deadline: float) -> None:
    time_left(deadline)
    if count > MAX_SPLITTINGS:
        raise Undecided(f"the splittings passed the limit of {MAX_SPLITTINGS:,}")
