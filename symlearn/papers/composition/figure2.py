"""Experiments on Figure 2: Claims 3 to 6, and Theorems 2 to 5.

Bounds in q are tried on thresholds, where they are below the size of the domain. The cutting-plane learner's
q is so large that no run on a small grid could pass them.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from random import Random

from symlearn.learning.composition import Composition, base_learner, compose, lower_bound
from symlearn.learning.composition.adversaries import random_concept
from symlearn.learning.composition.bounds import sauer
from symlearn.learning.composition.consistency import Asked, Consistency
from symlearn.learning.composition.figure2 import figure2
from symlearn.learning.composition.grid import Example, Grid, Point
from symlearn.learning.composition.regions import Region, read_region
from symlearn.learning.composition.results import Step
from symlearn.learning.composition.teachers import Scanner
from symlearn.learning.oracles import OutsideClass
from symlearn.papers.composition.runs import (
    LINE,
    ON_THE_LINE,
    ON_THE_PLANE,
    PLANE,
    SIDE,
    line_runs,
    on_a_line,
    plane_runs,
    plane_targets,
    scripted,
    threshold,
    tightest,
)
from symlearn.papers.experiments import Checks, Twin, experiment

_TIGHTEST = Twin("CON returns the tightest fit", consistency=tightest)
_REPLAY = Twin("CON replays the learner in the order of arrival", consistency="replay")
_FORGETFUL = Twin("a restart empties the table", variant="printed")


@experiment(
    "Claim 3",
    "The table has at most t^V entries.",
    twin=Twin("the bound is sauer(t, V)", bound=sauer),
    expect="refuted",
)
def claim3_as_printed(bound: Callable[[int, int], int] = pow) -> Checks:
    def routine(examples: Sequence[Example]) -> Region | None:
        return next((h for h in map(threshold, (3, 2, 1)) if all(h(x) == y for x, y in examples)), None)

    target = read_region("x != 1", ["x"])
    reply, tables = scripted([0, 1, 0, 2, 3], target, 4), list[Composition]()

    def oracle(hypothesis: Composition) -> Point | None:
        tables.append(hypothesis)
        return reply(hypothesis)

    compose(LINE, 4, target, oracle=oracle, variant="printed", consistency=routine)
    for table in tables:
        if t := len(table.concepts):
            setting = "For the thresholds 1, 2 and 3 on {0..3} and the target 1011"
            yield len(table.cells) <= bound(t, 1), f"{setting}, t = {t}, V = 1: {len(table.cells)} entries."


@experiment(
    "Claim 3",
    "The hypotheses cut the domain into at most sauer(t, V) cells.",
    on=ON_THE_LINE,
    twin=Twin("the bound is sauer(t - 2, V)", ignored=2),
)
def claim3_repaired(ignored: int = 0) -> Checks:
    return (
        found.within("cells", sauer(max(0, found.count("hypotheses") - ignored), 1)) for found in line_runs()
    )


@experiment(
    "Figure 2",
    "A counterexample in a filled cell is negative, and an earlier positive one shares its cell.",
    on=ON_THE_PLANE,
    twin=Twin("negative counterexamples fill cells too", variant="compact"),
)
def figure2_step8(variant: str = "printed") -> Checks:
    for found in plane_runs(variant):
        positives = set()
        for step in (step for step in found.run.transcript if isinstance(step, Step)):
            if step.partner:
                yield not step.label and step.partner in positives, f"{found.setting}: {step}."
            elif step.label:
                positives.add(step.point)


@experiment(
    "Claim 4",
    'Once every g_i is among the hypotheses, no restart occurs, and "yes" comes after at most '
    "sauer(t, V) counterexamples.",
    on="the target's own halfplanes among up to 4 others",
    twin=Twin("one of the g_i is missing", missing=1),
)
def claim4(missing: int = 0) -> Checks:
    rng, grid, learner = Random(4), Grid(PLANE.vars, SIDE), base_learner(PLANE, SIDE)
    for k, (parts, target, oracle) in enumerate(plane_targets(18)):
        given = Asked(lambda examples: None)
        given.hypotheses = [*parts[missing:], *(random_concept(learner, grid, rng) for _ in range(k % 5))]
        try:
            run = figure2(Scanner(target, grid, oracle, rng), grid.vars, [given], "printed", most_restarts=0)
        except OutsideClass:
            yield False, f"With {given.hypotheses} there was a restart."
        else:
            count = len(run.steps)
            yield count <= sauer(len(given.hypotheses), 2), f"{given.hypotheses}: {count} counterexamples."


@experiment(
    "Claim 5",
    "The paper builds CON from the learner, and that matters: with any other CON, |Q| can pass 2qm.",
    twin=_REPLAY,
    expect="refuted",
)
def claim5_any_routine(consistency: str | Consistency = tightest) -> Checks:
    found = on_a_line("x >= 1", 31, (), consistency=consistency)
    yield found.within("points", 2 * found.q * found.m)


@experiment(
    "Claim 5", "|Q| <= 2qm, if CON replays the learner on Q in sorted order.", twin=_REPLAY, expect="refuted"
)
def claim5_sorted_replay(consistency: str = "sorted") -> Checks:
    script = [24, 11, 23, 14, 19, 12, 18, 13, 17, 15, 17, 16]
    found = on_a_line("x >= 17", 25, script, "printed", consistency)
    yield found.within("points", 2 * found.q * found.m)


@experiment(
    "Claim 5",
    "|Q| <= 2m(q - 1), if CON replays the learner in the order of arrival.",
    on=ON_THE_LINE,
    twin=_TIGHTEST,
)
def claim5_repaired(consistency: str | Consistency = "replay") -> Checks:
    return (
        found.within("points", 2 * found.m * (found.q - 1)) for found in line_runs("printed", consistency)
    )


@experiment("Claim 6", "With that CON, t <= (2mq)^D.", on=ON_THE_LINE, twin=_TIGHTEST)
def claim6(consistency: str | Consistency = "replay") -> Checks:
    return (found.within("hypotheses", 2 * found.m * found.q) for found in line_runs("repaired", consistency))


@experiment(
    "Theorem 2",
    "Figure 2 asks at most p = (2mq)^(DV) queries. The proof counts one table, but restarts refill it.",
    twin=Twin("A survives restarts", variant="repaired"),
    expect="refuted",
)
def theorem2_as_printed(variant: str = "printed") -> Checks:
    found = on_a_line("100 <= x <= 333 or 600 <= x <= 777", 1023, "adversarial", variant)
    yield found.within("queries", 2 * found.m * found.q)


@experiment(
    "Theorem 2",
    "Figure 2 as drawn, with a CON that replays in the order of arrival, asks at most mq(p + 1) queries.",
    on=ON_THE_LINE,
    twin=_TIGHTEST,
)
def theorem2_as_drawn(consistency: str | Consistency = "replay") -> Checks:
    for found in line_runs("printed", consistency):
        yield found.within("queries", found.m * found.q * (2 * found.m * found.q + 1))


@experiment(
    "Theorem 2",
    "If A survives restarts, it asks at most p + m(q - 1) + 1 queries.",
    on=ON_THE_LINE,
    twin=_FORGETFUL,
)
def theorem2_repaired(variant: str = "repaired") -> Checks:
    for found in line_runs(variant):
        yield found.within("queries", 2 * found.m * found.q + found.m * (found.q - 1) + 1)


def _with_a_wider_class(learner: str, variant: str) -> Checks:
    for found in plane_runs(variant, learner):
        yield found.within("restarts", found.m * (found.q - 1))
        yield found.within("queries", found.count("cells") + found.count("restarts") + 1)


@experiment(
    "Theorem 3",
    "With the halving algorithm, whose majorities are outside the class, and the repairs of Theorem 2, "
    "there are at most m(q - 1) restarts, and at most cells + restarts + 1 queries.",
    on=ON_THE_PLANE,
    twin=_FORGETFUL,
)
def theorem3(variant: str = "repaired") -> Checks:
    return _with_a_wider_class("halving", variant)


@experiment(
    "Theorem 4",
    "The same holds with randomised halving, whose coins are fixed so that it can be replayed.",
    on=ON_THE_PLANE,
    twin=_FORGETFUL,
)
def theorem4(variant: str = "repaired") -> Checks:
    return _with_a_wider_class("random-halving", variant)


@experiment(
    "Theorem 5",
    "On the subsets of [m] of size at most d, an adversary forces (m/d)^d queries.",
    on="Figure 2 against the adversary, for m up to 7 and d up to 3",
    twin=Twin("the adversary has only the subsets of size 1", largest=1),
)
def theorem5(largest: int = 3) -> Checks:
    for d, m in ((vc, size) for vc in (1, 2, 3) for size in range(vc, 8)):
        queries = lower_bound(m, min(d, largest)).queries
        yield queries >= Fraction(m, d) ** d, f"m = {m}, d = {d}: {queries} queries."
