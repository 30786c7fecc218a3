"""Figure 2: exact learning of any function of m concepts. The learner sees nothing but the oracle.

* printed: the table is emptied at each restart.
* repaired: the positive counterexamples A are kept, and the table is refilled from them.
* compact: negative ones are kept too, and a query uses only the few hypotheses that it takes to fit them all.
  As in the repair, each counterexample is in a cell that has none yet or else causes a restart.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from symlearn.learning.composition.base import remember
from symlearn.learning.composition.cells import Arrangement, Cell
from symlearn.learning.composition.consistency import Splitter
from symlearn.learning.composition.grid import Point
from symlearn.learning.composition.hypotheses import Composition, fit
from symlearn.learning.composition.results import Step, point_text
from symlearn.learning.oracles import EquivalenceOracle, OutsideClass
from symlearn.learning.parameters import time_left

VARIANTS = ("repaired", "printed", "compact")


@dataclass(frozen=True)
class Learned:
    hypothesis: Composition
    arrangement: Arrangement  # of all the hypotheses at the end
    counts: tuple[int, ...]  # how many of them each splitter gave
    points: tuple[Point, ...]  # Q, in order of arrival
    steps: tuple[Step, ...]

    @property
    def restarts(self) -> int:
        return sum(step.partner is not None for step in self.steps)


def figure2(
    oracle: EquivalenceOracle[Composition, Point],
    names: Sequence[str],
    splitters: Sequence[Splitter],
    variant: str = "repaired",
    *,
    most_restarts: float = math.inf,
    deadline: float = math.inf,
) -> Learned:
    """Learn with the hypotheses of all the splitters. `most_restarts` is m(q - 1), if m is promised.

    >>> from symlearn.concepts.catalogue import thresholds
    >>> from symlearn.learning.composition import base_learner
    >>> from symlearn.learning.composition.consistency import Replayed
    >>> oracle = lambda h: next(((x,) for x in range(8) if h(x) != (2 <= x < 4)), None)
    >>> print(figure2(oracle, ["x"], [Replayed(base_learner(thresholds(), 8))]).hypothesis)
    x < 4 and x >= 2
    """
    points: dict[Point, None] = {}  # Q. Its order is what makes the replays extend each other.
    seen: dict[Point, bool] = {}
    steps: list[Step] = []
    restarts = 0
    arrangement = Arrangement(names, [h for splitter in splitters for h in splitter.hypotheses])
    table: dict[Cell, Point] = {}
    while True:
        time_left(deadline)
        if variant == "compact":
            hypothesis = fit(
                arrangement, list(table), np.array([seen[x] for x in table.values()], dtype=bool)
            )
        else:
            hypothesis = Composition(arrangement, table)
        point = oracle(hypothesis)
        if point is None:
            counts = tuple(len(splitter.hypotheses) for splitter in splitters)
            return Learned(hypothesis, arrangement, counts, tuple(points), tuple(steps))
        label, cell = not hypothesis(point), arrangement.cell(point)
        remember(seen, point, label)
        steps.append(Step(point, label, table.get(cell)))
        if (partner := steps[-1].partner) is None:
            table[cell] = point
            continue
        restarts += 1
        if restarts > most_restarts:
            raise OutsideClass(
                "the target is no function of so few concepts of the class, or the oracle lies: "
                f"there were more than m(q - 1) = {most_restarts} restarts"
            )
        for new in (x for x in (point, partner) if x not in points):
            points[new] = None
            for splitter in splitters:
                splitter.add(new, deadline)
        arrangement = Arrangement(names, [h for splitter in splitters for h in splitter.hypotheses])
        if arrangement.cell(point) == arrangement.cell(partner):
            raise inseparable(point, partner)
        kept = [] if variant == "printed" else [x for x, one in seen.items() if one or variant == "compact"]
        table = {arrangement.cell(x): x for x in kept}


def inseparable(point: Point, partner: Point) -> OutsideClass:
    """
    >>> print(inseparable((0, 1), (0, 2)))
    the target is outside the class: it tells (0, 1) from (0, 2), and no concept does
    """
    pair = f"{point_text(point)} from {point_text(partner)}"
    return OutsideClass(f"the target is outside the class: it tells {pair}, and no concept does")
