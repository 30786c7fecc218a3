"""The runs of Figure 2 that its experiments measure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from random import Random

from symlearn.concepts.catalogue import halfspaces, thresholds
from symlearn.learning.composition import Run, base_learner, compose
from symlearn.learning.composition.adversaries import random_concept
from symlearn.learning.composition.consistency import Consistency
from symlearn.learning.composition.grid import Example, Grid, Point
from symlearn.learning.composition.regions import Function, Inequality, Region, read_region
from symlearn.learning.composition.teachers import STRATEGIES
from symlearn.learning.oracles import EquivalenceOracle
from symlearn.papers.experiments import Check

LINE, PLANE = thresholds(), halfspaces(2)
SIDE = 6
ON_THE_PLANE = "functions of 1 to 3 halfplanes on a 6 x 6 grid, against three oracles"
ON_THE_LINE = "functions of 1 to 3 thresholds on up to 63 points, against four oracles"


def threshold(t: int) -> Inequality:
    return Inequality.of(["x"], {("x",): 1, (): -t})


def tightest(examples: Sequence[Example]) -> Region | None:
    """A consistency routine for thresholds: the least positive point.

    >>> tightest([((1,), False), ((7,), True)])
    Inequality('x >= 7')
    """
    h = threshold(min((x for (x,), label in examples if label), default=10**9))
    return h if all(h(x) == label for x, label in examples) else None


def scripted(script: Sequence[int], target: Function, side: int) -> EquivalenceOracle[Function, Point]:
    """An oracle that gives the script's next counterexample, and after the script the greatest."""
    left = iter(script)

    def reply(hypothesis: Function) -> Point | None:
        for candidates in (left, reversed(range(side))):
            for x in candidates:
                if bool(hypothesis((x,))) != bool(target((x,))):
                    return (x,)
        return None

    return reply


@dataclass(frozen=True)
class Measured:
    """A run on a function of m concepts."""

    run: Run
    m: int
    setting: str

    @property
    def q(self) -> int:
        return int(self.run.parameters["q"] or 0)

    def count(self, name: str) -> int:
        return int(self.run.quantities[name].value or 0)

    def within(self, name: str, bound: int) -> Check:
        found = self.count(name)
        return found <= bound, f"{self.setting}, m = {self.m}, q = {self.q}: {found} {name}, against {bound}."


def on_a_line(
    formula: str,
    side: int,
    oracle: str | Sequence[int],
    variant: str = "repaired",
    consistency: str | Consistency = "replay",
) -> Measured:
    """The oracle is a strategy or a script."""
    replies = oracle if isinstance(oracle, str) else scripted(oracle, read_region(formula, ["x"]), side)
    run = compose(LINE, side, formula, oracle=replies, variant=variant, consistency=consistency)
    return Measured(run, int(run.parameters["m"] or 0), f"For {formula} on {{0..{side - 1}}}")


def line_runs(variant: str = "repaired", consistency: str | Consistency = "replay") -> Iterator[Measured]:
    sides = {"x >= 1": 31, "x < 40": 63, "9 < x < 40": 63, "9 < x < 40 or x > 50": 63}
    oracles: list[str | Sequence[int]] = [[], *STRATEGIES]
    for (formula, side), oracle in product(sides.items(), oracles):
        yield on_a_line(formula, side, oracle, variant, consistency)


def plane_targets(count: int) -> Iterator[tuple[list[Inequality], Function, str]]:
    """Random tables over one to three random halfplanes, with each oracle in turn."""
    rng, grid, learner = Random(0), Grid(PLANE.vars, SIDE), base_learner(PLANE, SIDE)
    for k in range(count):
        m = 1 + k // 3 % 3
        parts = [random_concept(learner, grid, rng) for _ in range(m)]
        table = {bits: rng.random() < 0.5 for bits in product((False, True), repeat=m)}
        table[(False,) * m] = not table[(True,) * m]
        labels = {x: table[tuple(g(x) for g in parts)] for x in grid}
        yield parts, labels.__getitem__, STRATEGIES[k % 3]


def plane_runs(variant: str = "repaired", learner: str = "auto") -> Iterator[Measured]:
    for seed, (parts, target, oracle) in enumerate(plane_targets(9)):
        run = compose(PLANE, SIDE, target, oracle=oracle, seed=seed, variant=variant, learner=learner)
        yield Measured(run, len(parts), f"For a function of {', '.join(map(str, parts))}, seed {seed}")
