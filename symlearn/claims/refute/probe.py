"""Evaluate one claim at many points, cheaply, and say how near it came to failing.

The arithmetic is the kernel's, since floats overflow at 10^308 and lose violations below 10^-16.
Only long sums and tails are estimated.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from itertools import count

from flint import arb, ctx, fmpq

from symlearn.claims.refute import estimates
from symlearn.claims.refute.views import View
from symlearn.kernel.errors import Undecided, Undefined
from symlearn.kernel.evaluation import long_sums
from symlearn.kernel.evaluation.evaluate import Effort, Restrictions, value
from symlearn.kernel.evaluation.matrices import MEASURES
from symlearn.kernel.functions.values import FUNCTIONS
from symlearn.kernel.language.terms import (
    FOLDS,
    SIGNS,
    ZERO,
    And,
    App,
    Cmp,
    Formula,
    Not,
    Num,
    Term,
    Var,
    add,
    fold_parts,
)
from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers.arithmetic import Imprecise, Value
from symlearn.kernel.numbers.rationals import to_fmpq, to_fraction

Place = dict[str, fmpq]  # a point, in the numbers that are quick to compute with
_Scope = dict[str, Value] | Place
_Compiled = Callable[[_Scope], Value]
_Test = Callable[[_Scope], bool]

PRECISION = 128
_TOP_PRECISION = 8192
_NEGLIGIBLE = -20_000.0  # the logarithm of a margin
_NO_RATIO = 1e6  # worse than the logarithm of any margin
_SHORT = 24  # sums and tails up to this length are never estimated
_BY_BLOCKS = 500_000  # up to this length, floats are quicker
_LONGEST_SUM = 2_000_000
_LONGEST_TAIL = 1_000_000
TAILS = ("binom_le", "binom_ge", "sauer")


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


@dataclass(frozen=True)
class Reading:
    state: State
    trace: list[tuple[int, Value, Value, Value]]  # the comparisons made: number, left, right, difference

    def score(self, focus: int, scale: Scale) -> tuple[int, float]:
        """Lower if evaluation got nearer the comparison `focus`, or nearer to turning it around."""
        reached = [entry for entry in self.trace if entry[0] <= focus]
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


class Budget:
    """Work is counted in operations, so that a search repeats itself. A grant bounds only shrinking."""

    def __init__(self) -> None:
        self.work, self.most = 0.0, 0.0

    def grant(self, work: float) -> None:
        self.most = self.work + work

    @property
    def spent(self) -> bool:
        return self.work > self.most


def _balanced(comparison: Cmp) -> tuple[Term, Term]:
    """The sides of a - b >= 0 as those of a >= b, since a ratio to zero measures nothing."""
    match comparison.left, comparison.right:
        case (App("+", parts), Num(0)) | (Num(0), App("+", parts)):
            taken = [part.args[0] for part in parts if isinstance(part, App) and part.op == "neg"]
            kept = add(*(part for part in parts if not (isinstance(part, App) and part.op == "neg")))
            return (kept, add(*taken)) if comparison.right == ZERO else (add(*taken), kept)
    return comparison.left, comparison.right


class Probe:
    def __init__(self, view: View, budget: Budget, restrictions: Restrictions) -> None:
        self.budget, self.restrictions = budget, restrictions
        self.reach = 500.0  # the work that the sums of one evaluation may take
        self.held: set[int] = set()  # hashes of the points where it certainly holds
        self.admissible = False  # whether any point met the hypotheses
        self._left, self._estimating, self._estimated, self._tied = 0.0, True, False, False
        self._trace: list[tuple[int, Value, Value, Value]] = []
        self._terms: dict[Term, _Compiled] = {}
        self._tests: dict[Formula, _Test] = {}
        self._numbers = count()
        self._equations = [self._compile(term) for term in view.vanishing]
        self._given = [self._test(hypothesis) for hypothesis in view.given]
        first, self._show = next(self._numbers), self._test(view.show)
        self.goals = range(first + 1, next(self._numbers))  # the numbers of the comparisons in `show`

    def read(self, place: Place) -> Reading:
        bits = sum(x.height_bits() for x in place.values())
        self.budget.work += 10 + bits / 50
        higher = min(_TOP_PRECISION, 256 + 4 * bits)
        # Estimates come first, since with them a long sum is affordable at a higher precision too.
        for precision, estimating in ((PRECISION, True), (higher, True), (higher, False)):
            self._trace, self._left, self._estimating, self._estimated = [], self.reach, estimating, False
            before, self._tied = self.budget.work, False
            with ctx.workprec(precision):
                state = self._state(place)
            self.budget.work += (self.budget.work - before) * (precision / 600) ** 1.5
            if not self._tied or (precision == higher and not self._estimated):
                break
        if self._tied:
            state = State.UNCLEAR if state in (State.HOLDS, State.OUTSIDE, State.UNCLEAR) else State.TIED
        if state is State.HOLDS and not self._estimated:
            self.held.add(hash(tuple((x.p, x.q) for _, x in sorted(place.items()))))
        return Reading(state, self._trace)

    def value(self, term: Term, place: Place) -> Value | None:
        self._left, self._estimating = self.reach, True
        try:
            with ctx.workprec(PRECISION):
                return self._compile(term)(place)
        except (Undefined, Undecided):
            return None

    def excludes(self, hypothesis: Formula, place: Place) -> bool:
        if hypothesis not in self._tests:
            self._tests[hypothesis] = self._test(hypothesis)
        self._trace, self._left, self._estimating, self._tied = [], self.reach, True, False
        try:
            with ctx.workprec(PRECISION):
                return not self._tests[hypothesis](place) and not self._tied
        except (Undefined, Undecided):
            return False

    def _state(self, place: Place) -> State:
        try:
            if not all(arb(term(place)).contains(0) for term in self._equations):
                return State.OUTSIDE
        except (Undefined, Undecided):
            return State.OUTSIDE
        problems: list[Undefined | Undecided] = []
        for hypothesis in self._given:
            try:
                if not hypothesis(place):
                    return State.OUTSIDE
            except (Undefined, Undecided) as problem:
                problems.append(problem)
        if not problems:
            self.admissible = True
            try:
                return State.HOLDS if self._show(place) else State.FALSE
            except (Undefined, Undecided) as problem:
                problems.append(problem)
        if all(isinstance(problem, Undefined) for problem in problems):
            return State.UNDEFINED
        imprecise = any(isinstance(problem, Imprecise) for problem in problems)
        self._tied |= imprecise
        return State.TIED if imprecise else State.UNCLEAR

    def _test(self, formula: Formula) -> _Test:
        if isinstance(formula, Not):
            part = self._test(formula.part)
            return lambda scope: not part(scope)
        if not isinstance(formula, Cmp):
            parts, join = [self._test(p) for p in formula.parts], all if isinstance(formula, And) else any
            return lambda scope: join(part(scope) for part in parts)
        left, right = map(self._compile, _balanced(formula))
        number, signs, budget = next(self._numbers), SIGNS[formula.op], self.budget

        def compare(scope: _Scope) -> bool:
            budget.work += 2
            x, y = left(scope), right(scope)
            difference = x - y
            self._trace.append((number, x, y, difference))
            try:
                return real.sign(difference) in signs
            except Imprecise:  # go on as if they were equal, to see whether that would matter
                self._tied = True
                return 0 in signs

        return compare

    def _compile(self, term: Term) -> _Compiled:
        if term not in self._terms:
            self._terms[term] = self._closure(term)
        return self._terms[term]

    def _closure(self, term: Term) -> _Compiled:
        if isinstance(term, Num):
            constant = to_fmpq(term.value)
            return lambda _: constant
        if isinstance(term, Var):
            name = term.name
            return lambda scope: scope[name]
        if term.op in FOLDS:
            return self._fold(term)
        if term.op in MEASURES:
            return lambda scope: self._measure(term, scope)
        parts, budget, settled = [self._compile(arg) for arg in term.args], self.budget, real.settled
        if term.op in TAILS:
            return lambda scope: settled(self._tail(term.op, [part(scope) for part in parts]))
        if term.op in ("+", "*"):
            first, rest, adding = parts[0], parts[1:], term.op == "+"

            def combine(scope: _Scope) -> Value:
                budget.work += len(rest)
                total = first(scope)
                for part in rest:
                    total = settled(total + part(scope)) if adding else real.times(total, part(scope))
                return total

            return combine
        function, cost = FUNCTIONS[term.op], 10 if term.op in ("kl", "entropy", "binomial") else 3

        def apply(scope: _Scope) -> Value:
            budget.work += cost
            return settled(function(*[part(scope) for part in parts]))

        return apply

    def _measure(self, term: App, scope: _Scope) -> Value:
        point = {name: to_fraction(x) for name in term.free if isinstance(x := scope[name], fmpq)}
        self.budget.work += 100
        found = value(term, point, Effort((PRECISION,), 1000, self.restrictions))
        return found if isinstance(found, arb) else to_fmpq(found)

    def _afford(self, work: float) -> None:
        self._left -= work
        if self._left < 0:
            raise Undecided("a sum is too long for this stage of the search")

    def _fold(self, term: App) -> _Compiled:
        summand, index, *limits = fold_parts(term)
        body, ends = self._compile(summand), [self._compile(limit) for limit in limits]
        size = summand.size if isinstance(summand, App) else 1
        each, adding = estimates.array_cost(summand, index), term.op == "sum"
        smooth = long_sums.is_smooth(summand, index)

        def run(scope: _Scope) -> Value:
            first, last = (real.integer(end(scope), "a limit") for end in ends)
            length = max(0, last - first + 1)
            if length > _BY_BLOCKS and smooth:
                self._afford(work := 60.0 * (5 + size) * (length.bit_length() - 7))
                self.budget.work += work
                ball = long_sums.enclose(
                    term,
                    first,
                    last,
                    lambda part: self._compile(part)(scope),
                    lambda k: body({**scope, index: fmpq(k)}),
                )
                if ball is not None:
                    return ball
            if length > _LONGEST_SUM:
                raise Undecided("a sum is too long to confirm")
            if length > _SHORT and self._estimating and each < math.inf and abs(first) < 2**50:
                self._afford(work := 10 + size + length * each)
                self.budget.work += work
                estimate = estimates.fold(term, first, last, lambda part: self._compile(part)(scope))
                if estimate is not None:
                    self._estimated = True
                    return estimate
            self._afford(length * size)
            inner: dict[str, Value] = dict(scope)
            total: Value = real.ZERO if adding else real.ONE
            for k in range(first, last + 1):
                inner[index] = fmpq(k)
                total = real.settled(total + body(inner)) if adding else real.times(total, body(inner))
            self.budget.work += length
            return total

        return run

    def _tail(self, op: str, args: list[Value]) -> Value:
        n = real.natural(args[0], "the number of trials")
        chance = fmpq(1, 2) if op == "sauer" else args[1]
        p, q = (1 - chance, chance) if op == "binom_ge" else (chance, 1 - chance)
        last = int(real.floor(n - args[-1] if op == "binom_ge" else args[-1]).p)
        if op == "sauer":
            real.integer(args[1], "the size of the subset")
        self.budget.work += 20
        if 0 <= last < n and real.sign(p) > 0 and real.sign(q) > 0:
            length = last if last <= _SHORT else estimates.tail_length(n, arb(p), arb(q), last)
            if length > _LONGEST_TAIL:
                raise Undecided("a tail is too long to confirm")
            if last > _SHORT and self._estimating:
                self._afford(work := 40 + length / 100)
                self.budget.work, self._estimated = self.budget.work + work, True
                share = estimates.tail(n, arb(p), arb(q), last, length)
                return share * real.power(real.TWO, fmpq(n)) if op == "sauer" else share
            if last > _SHORT and n > _LONGEST_TAIL:  # its terms would be no sharper than the estimate
                raise Undecided("a tail is too long to settle a tie")
            self._afford(work := 6 * max(length * ctx.prec / 64, min(last, 64)))
            self.budget.work += work
        return FUNCTIONS[op](*args)
