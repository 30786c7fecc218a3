"""Evaluate one claim at many points, cheaply, and say how near it came to failing.

The arithmetic is the kernel's, since floats overflow at 10^308 and lose violations below 10^-16.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from itertools import count
from typing import NamedTuple

from flint import arb, ctx, fmpq

from symlearn.claims.refute.metered import Budget, Metered, cost
from symlearn.claims.refute.views import View
from symlearn.kernel.errors import Undecided, Undefined
from symlearn.kernel.evaluation.machine import Compiled, Indices, Restrictions, Scope, Test
from symlearn.kernel.language.terms import SIGNS, ZERO, App, Cmp, Formula, Num, Term, add
from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers.arithmetic import Imprecise, Value

Place = dict[str, fmpq]  # a point, in the numbers that are quick to compute with

PRECISION = 128
_TOP_PRECISION = 8192
_NEGLIGIBLE = -20_000.0  # the logarithm of a margin
_NO_RATIO = 1e6  # worse than the logarithm of any margin


class State(Enum):
    HOLDS = auto()
    FALSE = auto()
    UNDEFINED = auto()
    OUTSIDE = auto()  # a hypothesis is false
    TIED = auto()  # no affordable precision separates two values, and it may fail if they are equal
    UNCLEAR = auto()


class Scale(Enum):
    """How the margin between two sides is measured. Each has local minima that the others lack."""

    DIFFERENCE = auto()
    RATIO = auto()
    EXPONENT = auto()  # the ratio of their logarithms, which shows a wrong constant in a tail bound


class _Compared(NamedTuple):
    number: int
    left: Value
    right: Value
    difference: Value


@dataclass(frozen=True)
class Reading:
    state: State
    trace: list[_Compared]

    def score(self, focus: int, scale: Scale) -> tuple[int, float]:
        """Lower if evaluation got nearer the comparison `focus`, or nearer to turning it around."""
        reached = [entry for entry in self.trace if entry.number <= focus]
        if not reached or self.state in (State.TIED, State.UNCLEAR):
            return 1, 0.0
        number, left, right, difference = reached[-1]
        gap, sizes = abs(arb(difference).mid()), [abs(arb(side).mid()) for side in (left, right)]
        if not gap > 0:  # a point of equality would trap the descent
            return -number, math.inf
        if scale is Scale.DIFFERENCE or not left * right > 0:
            # Two sides that both vanish exponentially come ever closer, and never cross.
            penalty = 0 if scale is Scale.DIFFERENCE else _NO_RATIO
            return -number, max(_NEGLIGIBLE, float(gap.log())) + penalty
        margin = (gap / min(sizes)).log1p()
        if scale is Scale.EXPONENT and number == focus:
            margin /= max(abs(size.log()).mid() for size in sizes)
        return -number, float(margin.log())


def balanced(comparison: Cmp) -> tuple[Term, Term]:
    """The sides of a - b >= 0 as those of a >= b, since a ratio to zero measures nothing."""
    match comparison.left, comparison.right:
        case (App("+", parts), Num(0)) | (Num(0), App("+", parts)):
            taken = [part.args[0] for part in parts if isinstance(part, App) and part.op == "neg"]
            kept = add(*(part for part in parts if not (isinstance(part, App) and part.op == "neg")))
            return (kept, add(*taken)) if comparison.right == ZERO else (add(*taken), kept)
    return comparison.left, comparison.right


class _Tracer(Metered):
    """It records each comparison that it makes, and takes two values that it cannot tell apart as equal."""

    def __init__(self, budget: Budget, restrictions: Restrictions | None) -> None:
        super().__init__(budget, restrictions)
        self.trace: list[_Compared] = []
        self.tied = False
        self.numbers = count()
        self._nested = False

    def begin(self, place: Place, reach: float, estimating: bool = True) -> Scope:
        self.trace, self.tied, self.left = [], False, reach
        self.estimating, self.estimated = estimating, False
        self.start({})
        self.point = place
        return dict(place)  # its numbers need no converting

    def comparison(self, formula: Cmp, indices: Indices) -> Test:
        traced, outer = not (self._nested or indices), self._nested
        self._nested = True  # a comparison inside an indicator is no margin of the claim
        try:
            left, right = (self.compile(side, indices) for side in balanced(formula))
        finally:
            self._nested = outer
        number, work = (next(self.numbers), 2 + cost(formula)) if traced else (None, 2)
        signs, budget = SIGNS[formula.op], self.budget

        def compare(scope: Scope) -> bool:
            budget.work += work
            x, y = left(scope), right(scope)
            difference = x - y
            if number is not None:
                self.trace.append(_Compared(number, x, y, difference))
            try:
                return real.sign(difference) in signs
            except Imprecise:  # go on as if they were equal, to see whether that would matter
                self.tied = True
                return 0 in signs

        return compare


class Probe:
    def __init__(self, view: View, budget: Budget, restrictions: Restrictions | None) -> None:
        self.budget = budget
        self.reach = 500.0  # the work that the sums of one evaluation may take
        self.held: set[int] = set()  # hashes of the points where it certainly holds
        self.admissible = False  # whether any point met the hypotheses
        self._machine = machine = _Tracer(budget, restrictions)
        self._terms: dict[Term, tuple[Compiled, int]] = {}
        self._equations = [machine.compile(term) for term in view.vanishing]
        self._overhead = 10 + sum(map(cost, view.vanishing))
        self._given = [machine.test(hypothesis) for hypothesis in view.given]
        first, self._show = next(machine.numbers), machine.test(view.show)
        # The numbers of the comparisons in `show`, or else of the last hypothesis.
        self.goals = range(first + 1, next(machine.numbers)) or range(first, first + 1)

    def read(self, place: Place) -> Reading:
        machine, bits = self._machine, sum(x.height_bits() for x in place.values())
        self.budget.work += self._overhead + bits / 50
        higher = min(_TOP_PRECISION, 256 + 4 * bits)
        # Estimates come first, since with them a long sum is affordable at a higher precision too.
        for precision, estimating in ((PRECISION, True), (higher, True), (higher, False)):
            before = self.budget.work
            with ctx.workprec(precision):
                state = self._state(machine.begin(place, self.reach, estimating))
            self.budget.work += (self.budget.work - before) * (precision / 600) ** 1.5
            if not machine.tied or (precision == higher and not machine.estimated):
                break
        if machine.tied:
            state = State.UNCLEAR if state in (State.HOLDS, State.OUTSIDE, State.UNCLEAR) else State.TIED
        if state is State.HOLDS and not machine.estimated:
            self.held.add(hash(tuple((x.p, x.q) for _, x in sorted(place.items()))))
        return Reading(state, machine.trace)

    def value(self, term: Term, place: Place) -> Value | None:
        if (known := self._terms.get(term)) is None:
            known = self._terms[term] = self._machine.compile(term), cost(term)
        compiled, work = known
        self.budget.work += work
        try:
            with ctx.workprec(PRECISION):
                return compiled(self._machine.begin(place, self.reach))
        except (Undefined, Undecided):
            return None

    def exclusion(self, hypothesis: Formula) -> Callable[[Place], bool]:
        """A test of whether the hypothesis is certainly false at a place."""
        machine, holds = self._machine, self._machine.test(hypothesis)

        def excludes(place: Place) -> bool:
            try:
                with ctx.workprec(PRECISION):
                    return not holds(machine.begin(place, self.reach)) and not machine.tied
            except (Undefined, Undecided):
                return False

        return excludes

    def _state(self, scope: Scope) -> State:
        try:
            if not all(arb(term(scope)).contains(0) for term in self._equations):
                return State.OUTSIDE
        except (Undefined, Undecided):
            return State.OUTSIDE
        problems: list[Undefined | Undecided] = []
        for hypothesis in self._given:
            try:
                if not hypothesis(scope):
                    return State.OUTSIDE
            except (Undefined, Undecided) as problem:
                problems.append(problem)
        if not problems:
            self.admissible = True
            try:
                return State.HOLDS if self._show(scope) else State.FALSE
            except (Undefined, Undecided) as problem:
                problems.append(problem)
        if all(isinstance(problem, Undefined) for problem in problems):
            return State.UNDEFINED
        imprecise = any(isinstance(problem, Imprecise) for problem in problems)
        self._machine.tied |= imprecise
        return State.TIED if imprecise else State.UNCLEAR
