"""Conditions on one variable, decided range by range. `least` and the rule `ranges` both rest on this."""

from itertools import pairwise

from flint import fmpq

from symlearn.kernel.errors import Undefined
from symlearn.kernel.evaluation.evaluate import Effort
from symlearn.kernel.evaluation.range_truth import Judge, Truth
from symlearn.kernel.evidence import demand
from symlearn.kernel.language.parser import Scope, parse_formula
from symlearn.kernel.numbers.rationals import parse_rational, to_fmpq, to_fraction
from symlearn.kernel.scalar.algebra import variable
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.facts import fact
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.instances import Instance

EFFORT = Effort(precisions=(128, 512, 2048), terms=200_000)


class Text(str):
    """A choice that its rule reads for itself."""


def truth_on(judge: Judge, low: fmpq | None, high: fmpq | None) -> Truth | None:
    """As `judge.on`, but at a single point there is an answer, or else Undecided is raised."""
    found = judge.on(low, high)
    if found is not None or low is None or low != high:
        return found
    try:
        exactly = Instance({judge.name: to_fraction(low)}, judge.enclosure.effort)
        return "true" if exactly.holds(judge.formula) else "false"
    except Undefined:  # the evaluator's verdict on the condition itself
        return "undefined"


def ranges(goal: Goal, name: str, holds: Text, ends: list[Text], cites: list[Text]) -> list[Goal]:
    """A condition on one variable is true on each of some consecutive ranges, so it may be assumed.

    The ranges run from each end to the next, and the outer ends may be `-oo` and `oo`. For an integer, each
    range but the first starts just after its end. `cites` lists the lemmas that orders of growth may use.
    The condition is taken as it is written, since a normal form multiplies out what intervals need whole.
    """
    demand(len(ends) >= 2, "a range needs two ends")
    whole, x = name in goal.integers, variable(name)
    judge = Judge(parse_formula(holds, Scope([name])), name, whole, EFFORT)
    first = None if ends[0] == "-oo" else _end(ends[0], whole)
    last = None if ends[-1] == "oo" else _end(ends[-1], whole)
    cuts = [first, *(_end(end, whole) for end in ends[1:-1]), last]
    for number, (low, high) in enumerate(pairwise(cuts)):
        start = low + 1 if whole and number and low is not None else low
        demand(start is None or high is None or start <= high, f"range {number + 1} is empty")
        found = truth_on(judge, start, high)
        demand(found == "true", f"the condition is not shown to be true from {ends[number]} on")
    demand(judge.lemmas <= set(cites), f"the step must cite {', '.join(sorted(judge.lemmas))}")
    sides = [fact(x - end, op) for end, op in ((first, ">="), (last, "<=")) if end is not None]
    inside = [check for side in sides for check in goal.asking(side)]
    return inside + goal.assuming(PLAIN.condition(judge.formula))


def _end(written: str, whole: bool) -> fmpq:
    end = to_fmpq(parse_rational(written))
    demand(end.q == 1 or not whole, "the range of an integer must end at an integer")
    return end
