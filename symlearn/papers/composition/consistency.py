"""Experiments on Claim 2 and Figure 1, each against the list of all the splittings of some points."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from random import Random

from symlearn.concepts.catalogue import halfspaces, intervals, thresholds
from symlearn.concepts.queries.splittings import splittings
from symlearn.learning.composition import Learner, as_pac, base_learner, from_exact, from_pac
from symlearn.learning.composition.base import Bisection
from symlearn.learning.composition.bounds import sauer
from symlearn.learning.composition.consistency import Asked, Consistency, Replayed, from_solver
from symlearn.learning.composition.grid import Example, Grid, Point
from symlearn.learning.composition.regions import Region
from symlearn.papers.experiments import Checks, Twin, experiment

_ALL_LABELLINGS = "every labelling of 4 random points, for thresholds and halfplanes"
_HASTY = Twin("bisection gives up after two queries", hasty=True)


def _samples(count: int, hasty: bool) -> Iterator[tuple[Learner, list[Point], set[tuple[bool, ...]]]]:
    """A base learner, four points, and the labellings that its class gives them."""
    rng = Random(0)
    for _, (concepts, side) in product(range(count), ((thresholds(), 63), (halfspaces(2), 6))):
        learner, points = base_learner(concepts, side), rng.sample(list(Grid(concepts.vars, side)), 4)
        if hasty and isinstance(learner, Bisection):
            learner = replace(learner, limit=2)
        yield learner, points, set(map(tuple, splittings(concepts, points).labels.tolist()))


def _claim2(routine_of: Callable[[Learner], Consistency], hasty: bool) -> Checks:
    for learner, points, possible in _samples(2, hasty):
        routine = routine_of(learner)
        for labels in product((False, True), repeat=len(points)):
            found = routine(examples := list(zip(points, labels, strict=True)))
            right = all(found(x) == y for x, y in examples) if found else labels not in possible
            yield right, f"On {examples} the routine gave {found}."


@experiment(
    "Claim 2",
    "A PAC learner, repeated to amplify its success, fits exactly the labellings that the class has.",
    on=_ALL_LABELLINGS,
    twin=_HASTY,
)
def claim2_pac(hasty: bool = False) -> Checks:
    return _claim2(lambda learner: from_pac(as_pac(learner), "1/1000"), hasty)


@experiment(
    "Claim 2",
    "An exact learner, replayed on the points, fits exactly the labellings that the class has.",
    on=_ALL_LABELLINGS,
    twin=_HASTY,
)
def claim2_replay(hasty: bool = False) -> Checks:
    return _claim2(from_exact, hasty)


@experiment(
    "Figure 1",
    "With C = H and a routine that never errs, it lists every splitting once.",
    on="4 random points, for thresholds and halfplanes",
    twin=_HASTY,
)
def figure1(hasty: bool = False) -> Checks:
    for learner, points, possible in _samples(4, hasty):
        for splitter in (Asked(from_exact(learner)), Replayed(learner)):
            for point in points:
                splitter.add(point)
            found = sorted(splitter.labellings)
            yield found == sorted(possible), f"On {points}: {len(found)} splittings of {len(possible)}."


def _levels(widened_up_to: int) -> list[list[tuple[bool, ...]]]:
    """Figure 1's labellings after each of five points, where C is the thresholds and H the intervals.

    The routine uses all of H on so many points, and only C on more. Section 3 allows it either answer.
    """

    def routine(examples: Sequence[Example]) -> Region | None:
        return from_solver(intervals() if len(examples) <= widened_up_to else thresholds())(examples)

    splitter, levels = Asked(routine), []
    for x in range(5):
        splitter.add((x,))
        levels.append(splitter.labellings)
    return levels


@experiment(
    "Figure 1",
    "Every accepted labelling has an accepted child, so the tree is no wider than its last level.",
    twin=Twin("the routine accepts only what C has", widened_up_to=0),
    expect="refuted",
)
def figure1_children(widened_up_to: int = 4) -> Checks:
    widths = list(map(len, _levels(widened_up_to)))
    yield (
        max(widths) == widths[-1],
        f"With thresholds for C and intervals for H, the levels are {widths} wide.",
    )


@experiment(
    "Figure 1",
    "The level for k points is at most sauer(k, D) wide, where D is the VC dimension of H.",
    on="thresholds for C and intervals for H",
    twin=Twin("D is the dimension of C", vc=1),
)
def figure1_width(vc: int = 2) -> Checks:
    for size, level in enumerate(_levels(4), 1):
        yield len(level) <= sauer(size, vc), f"{size} points have {len(level)} labellings."
