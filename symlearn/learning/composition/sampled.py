"""Run section 4's learners against a target or on labelled points, and report each run."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from random import Random
from typing import Any

import numpy as np

from symlearn.concepts.classes import ConceptClass, family_of
from symlearn.concepts.deadlines import deadline_after
from symlearn.concepts.points import Points, as_points
from symlearn.kernel.errors import InputError
from symlearn.learning.composition.bounds import best_vc, dimensions, occam_size, paper_sizes, sauer
from symlearn.learning.composition.consistency import Consistency
from symlearn.learning.composition.exact import TIMEOUT
from symlearn.learning.composition.grid import Example
from symlearn.learning.composition.hypotheses import Composition, alone
from symlearn.learning.composition.regions import as_labels
from symlearn.learning.composition.results import Exact, Quantity, Run, Step
from symlearn.learning.composition.teachers import boundary
from symlearn.learning.composition.voting import (
    Cutter,
    figure3,
    figure3_statistical,
    occam,
    sample_sizes,
    split_and_vote,
)
from symlearn.learning.composition.world import (
    ADVERSARIES,
    ANSWERS,
    CellStatistics,
    Greedy,
    Query,
    World,
    flipper,
)
from symlearn.learning.distributions import Distribution, proportion
from symlearn.learning.oracles import Adversary, Examples, Malicious, noise_rate
from symlearn.learning.parameters import Number, choice, timed

MODELS = ("sample", "online")


_BY_CHANCE = "it is promised only with probability 1 - delta"


def _dimensions(
    concepts: ConceptClass, consistency: Consistency | None, hypotheses: ConceptClass | None
) -> tuple[int, int] | None:
    """D and V of the class H, if that is known."""
    if consistency is None and hypotheses is not None:
        raise InputError("`hypotheses` names the class of a consistency routine, so give `consistency` too")
    known = concepts if consistency is None else hypotheses
    return None if known is None else dimensions(known)


def _cells(
    known: tuple[int, int] | None, hypothesis: Composition, points: Points, r: int
) -> dict[str, Quantity]:
    t, cells = len(hypothesis.concepts), len(hypothesis.arrangement.split(points)[0])
    if known is None:
        return {"hypotheses": Quantity(t), "cells": Quantity(cells, len(points), "|X|")}
    vc, dual_vc = known
    return {
        "hypotheses": Quantity(t, sauer(r, vc), "sauer(r, D)"),
        "cells": Quantity(cells, min(len(points), sauer(t, dual_vc)), "sauer(t, V), or |X|"),
    }


def learn_occam(
    concepts: ConceptClass,
    domain: int | Distribution[Any],
    target: object,
    *,
    epsilon: Number,
    delta: Number,
    vc: int | None = None,
    seed: int = 0,
    timeout: float = TIMEOUT,
) -> Run:
    """Lemma 7. `domain` is a Distribution, or the side of a grid on which the distribution is uniform.

    >>> from symlearn.concepts.catalogue import thresholds
    >>> run = learn_occam(thresholds(), 10, "x >= 4", epsilon="0.1", delta="0.05")
    >>> run.queries, run.error
    (775, Fraction(0, 1))
    """
    world, deadline = World(concepts, domain, target), deadline_after(timeout)
    caveat = _BY_CHANCE if vc is None else f"{_BY_CHANCE}, and if the VC dimension is at most the D given"
    vc, relies_on = best_vc(concepts, deadline) if vc is None else (vc, ())
    examples, steps = Examples(world.label, world.distribution, Random(seed)), []

    def oracle() -> Example:
        steps.append(Step(*(example := examples())))
        return example

    hypothesis = alone(occam(concepts, oracle, epsilon, delta, vc=vc, deadline=deadline), concepts.vars)
    quantities = {
        "queries": Quantity(examples.queries, occam_size(vc, epsilon, delta), "Lemma 7"),
        "error": Quantity(
            error := world.error(hypothesis), proportion(epsilon, "epsilon"), "epsilon", caveat=caveat
        ),
    }
    return Run(hypothesis, error, quantities, {"D": vc}, steps, relies_on)


def learn_noisy(
    concepts: ConceptClass,
    domain: int | Distribution[Any],
    target: object,
    *,
    r: int,
    s: int,
    eta: Number,
    beta: Number = "0.1",
    delta: Number = "0.05",
    size: int | None = None,
    model: str = "sample",
    adversary: str | Adversary[Any] = "greedy",
    consistency: Consistency | None = None,
    hypotheses: ConceptClass | None = None,
    seed: int = 0,
    timeout: float = TIMEOUT,
) -> Run:
    """Figure 3 under malicious noise. The paper promises the error's bound only for its own r and s.

    In the model "sample" the adversary sees each request's clean examples; in "online", only the past.
    `consistency` is as for `figure3`. The bounds then need `hypotheses`, the class H that it answers from.

    >>> from symlearn.concepts.catalogue import thresholds
    >>> run = learn_noisy(thresholds(), 50, "10 <= x < 30", r=40, s=2000, eta="0.1")
    >>> run.quantities["error"].bound, run.quantities["error"].holds
    (Fraction(19, 90), True)
    """
    (r, s), eta, model = sample_sizes(r, s), noise_rate(eta), choice(model, "the model", MODELS)
    beta, delta = proportion(beta, "beta", one=True), proportion(delta, "delta")
    world, rng, deadline = World(concepts, domain, target), Random(seed), deadline_after(timeout)
    known, parts = _dimensions(concepts, consistency, hypotheses), boundary(world.function, concepts.vars)
    m = size if size is not None or parts is None else max(1, len(parts))
    vc, dual_vc = known or (None, None)
    parameters: dict[str, Exact | str | None] = {"m": m, "D": vc, "V": dual_vc}
    total, cut = None, Cutter(concepts, consistency, deadline)
    if m is not None and known:
        for prefix in ("printed", "repaired"):
            sizes = paper_sizes(m, *known, eta=eta, beta=beta, delta=delta, printed=prefix == "printed")
            parameters |= {f"{prefix}_r": sizes.r, f"{prefix}_s": sizes.s}
            total = total or (sizes.r + sizes.s if sizes.r and sizes.s else None)
    if not callable(adversary):
        greedy = choice(adversary, "the adversary", ADVERSARIES) == "greedy"
        adversary = Greedy(world, cut, r) if greedy else flipper(world, rng)
    examples = Examples(world.label, world.distribution, rng)
    noisy = Malicious(timed(examples, deadline), eta, adversary, rng, world.domain)
    steps: list[Step] = []

    def oracle(count: int) -> list[Example]:
        drawn = noisy.sample(count) if model == "sample" else [noisy() for _ in range(count)]
        steps.extend(Step(*example) for example in drawn)
        return drawn

    hypothesis = split_and_vote(cut, oracle, r, s)
    error, caveat = world.error(hypothesis), "the paper promises it only for its own r and s"
    quantities = {
        **_cells(known, hypothesis, world.points, r),
        "corrupted": Quantity(noisy.corrupted),
        "queries": Quantity(noisy.queries, total, "the paper's r + s", caveat="r and s were given"),
        "error": Quantity(error, eta / (1 - eta) + beta, "eta/(1 - eta) + beta", caveat=caveat),
    }
    return Run(hypothesis.simplified(world.points), error, quantities, parameters, steps)


def learn_statistical(
    concepts: ConceptClass,
    domain: int | Distribution[Any],
    target: object,
    *,
    r: int,
    s: int,
    beta: Number = "0.1",
    tolerance: Number | None = None,
    answers: str | Callable[[Query, Fraction, Fraction], Fraction] = "worst",
    consistency: Consistency | None = None,
    hypotheses: ConceptClass | None = None,
    seed: int = 0,
    timeout: float = TIMEOUT,
) -> Run:
    """Figure 3 from r + s unlabelled points and two statistical queries for each cell that they meet.

    >>> from symlearn.concepts.catalogue import thresholds
    >>> learn_statistical(thresholds(), 20, "5 <= x < 12", r=200, s=200).error
    Fraction(0, 1)
    """
    world, rng, deadline = World(concepts, domain, target), Random(seed), deadline_after(timeout)
    oracle = CellStatistics(world, answers if callable(answers) else choice(answers, "the answers", ANSWERS))
    draw, known = partial(world.distribution.draw, rng), _dimensions(concepts, consistency, hypotheses)
    hypothesis, tau, estimates = figure3_statistical(
        concepts, draw, oracle, r, s, beta, tolerance=tolerance, consistency=consistency, deadline=deadline
    )
    quantities = _cells(known, hypothesis, world.points, r)
    numbers, totals = world.masses(hypothesis.arrangement)
    met = np.zeros(len(totals), bool)
    met[[numbers[hypothesis.arrangement.cell(estimate.point)] for estimate in estimates]] = True
    floor = world.share(np.where(met, totals.min(axis=1), totals[:, 1]).sum())
    error = world.error(hypothesis)
    quantities["queries"] = Quantity(oracle.queries, 2 * len(totals), "2 cells")
    quantities["error"] = Quantity(
        error, floor + 3 * tau * len(estimates), "best table + 3 tolerance cells met"
    )
    parameters = {"tolerance": tau, "best_table": floor}
    return Run(hypothesis.simplified(world.points), error, quantities, parameters, estimates)


def learn_from_sample(
    concepts: ConceptClass,
    points: Iterable[object],
    labels: Iterable[object],
    *,
    r: int,
    s: int | None = None,
    consistency: Consistency | None = None,
    hypotheses: ConceptClass | None = None,
    seed: int = 0,
    timeout: float = TIMEOUT,
) -> Run:
    """Figure 3 on labelled points, shuffled: r are split, the next s vote, and the error is over them all.

    By default all but the r vote. The quantity `held_out_error` is over those that are left unused.

    >>> from symlearn.concepts.catalogue import thresholds
    >>> learn_from_sample(thresholds(), [1, 2, 3] * 30, [0, 1, 0] * 30, r=20).error
    Fraction(0, 1)
    """
    family_of(concepts)  # refuses what is no class
    found, known = as_points(points, concepts.dimension), _dimensions(concepts, consistency, hypotheses)
    truth = as_labels(labels, len(found))
    r, s = sample_sizes(r, max(1, len(found) - sample_sizes(r, 1)[0]) if s is None else s)
    if r + s > len(found):
        raise InputError(f"r + s is {r + s:,}, but there are only {len(found):,} points")
    order = Random(seed).sample(range(len(found)), len(found))
    steps: list[Step] = []

    def oracle(count: int) -> list[Example]:
        drawn = [(found[k], bool(truth[k])) for k in order[len(steps) : len(steps) + count]]
        steps.extend(Step(*example) for example in drawn)
        return drawn

    hypothesis = figure3(concepts, oracle, r, s, consistency=consistency, deadline=deadline_after(timeout))
    wrong = (hypothesis.labels(found) != truth)[order]
    quantities = {**_cells(known, hypothesis, found, r), "queries": Quantity(r + s)}
    if len(unused := wrong[r + s :]):
        quantities["held_out_error"] = Quantity(Fraction(int(unused.sum()), len(unused)))
    return Run(hypothesis, Fraction(int(wrong.sum()), len(found)), quantities, {"r": r, "s": s}, steps)
