"""The kernel's evaluator as a search needs it: counting its work, and content with estimates of long sums."""

import math
from collections.abc import Callable

from flint import arb, ctx, fmpq

from symlearn.claims.refute import estimates
from symlearn.kernel.errors import Undecided
from symlearn.kernel.evaluation import long_sums
from symlearn.kernel.evaluation.limits.values import is_limit
from symlearn.kernel.evaluation.machine import Compiled, Effort, Indices, Machine, Restrictions, Scope
from symlearn.kernel.evaluation.measures import MEASURES
from symlearn.kernel.evaluation.verdicts import applied, whole
from symlearn.kernel.functions.binomial_tail import at_most
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.terms import BINDERS, App, Formula, Term, children, fold_parts, variables
from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers.arithmetic import Value
from symlearn.runtime.budget import SECOND

OPERATION = SECOND / 600_000  # the units of work of one operation on balls
TAILS = ("binom_le", "binom_ge", "sauer")
_SHORT = 24  # sums and tails up to this length are never estimated
_BY_BLOCKS = 500_000  # up to this length, floats are quicker
_LONGEST_SUM = 2_000_000
_LONGEST_EXACT_TAIL = 1_000_000
_TAIL_BITS = 44  # the accuracy of an estimate
_PER_LIMIT_TERM = 25  # operations for each term that an integral or an infinite series reports
_PER_SETBACK = 60  # operations for each part of a sum, when its blocks cannot grow
_WORK = {"kl": 10, "entropy": 10, "binomial": 10, **dict.fromkeys(TAILS, 20), **dict.fromkeys(MEASURES, 100)}


class Budget:
    """Work is counted in operations, so that a search repeats itself. A grant bounds only shrinking."""

    def __init__(self) -> None:
        self.work, self.most = 0.0, 0.0

    def grant(self, work: float) -> None:
        self.most = self.work + work

    @property
    def spent(self) -> bool:
        return self.work > self.most


def cost(node: Term | Formula) -> int:
    """The operations that one evaluation takes, apart from the terms of its sums."""
    if not isinstance(node, App):
        return sum(map(cost, children(node)))
    if node.op in BINDERS:
        return node.size if is_limit(node) else sum(map(cost, node.args[2:]))
    own = len(node.args) - 1 if node.op in ("+", "*") else _WORK.get(node.op, 3)
    return own + sum(map(cost, children(node)))


class Metered(Machine):
    def __init__(self, budget: Budget, restrictions: Restrictions | None) -> None:
        super().__init__(Effort(terms=_LONGEST_SUM, restrictions=restrictions))
        self.budget = budget
        self.left = 0.0  # the work that the sums of this evaluation may still take
        self.estimating, self.estimated = True, False
        self._limits_seen: set[object] = set()
        self._price: float | None = None  # of a term, while a limit is enclosed

    def afford(self, work: float) -> None:
        self.left -= work
        if self.left < 0:
            raise Undecided("a sum is too long for this stage of the search")
        self.budget.work += work

    def spend(self, terms: int) -> None:
        if self._price is None:
            super().spend(terms)
            self.afford(3 * terms)
        else:
            self.budget.work += self._price * terms

    def setback(self, fold: App) -> None:
        self.afford(_PER_SETBACK * fold.size)

    def limit(self, term: App) -> Compiled:
        """Its cost is known only afterwards, so it is always afforded. The kernel remembers its value."""
        enclose = super().limit(term)

        def run(scope: Scope) -> Value:
            key = term, ctx.prec > 128, tuple(str(scope[name]) for name in sorted(term.free))
            self._price = 0 if key in self._limits_seen else _PER_LIMIT_TERM
            self._limits_seen.add(key)
            try:
                return enclose(scope)
            finally:
                self._price = None

        return run

    def application(self, term: App, indices: Indices) -> Compiled:
        if term.op not in TAILS:
            return super().application(term, indices)
        parts = [self.compile(arg, indices) for arg in term.args]
        return lambda scope: self._tail(term.op, [part(scope) for part in parts])

    def fold(self, term: App, indices: Indices) -> Compiled:
        exactly = super().fold(term, indices)
        summand, index, *limits = fold_parts(term)
        ends, size = [self.compile(limit, indices) for limit in limits], cost(summand)
        each, smooth = estimates.array_cost(summand, index), long_sums.is_smooth(summand, index)
        constants: dict[Term, Compiled] = {}

        def constant(scope: Scope) -> Callable[[Term], Value]:
            def value(part: Term) -> Value:
                if part not in constants:
                    constants[part] = self.compile(part, indices)
                return constants[part](scope)

            return value

        def run(scope: Scope) -> Value:
            first, last = (whole(end(scope), "a limit") for end in ends)
            length = max(0, last - first + 1)
            if length > _SHORT and index not in variables(summand):
                self.afford(size + length.bit_length())
                return (real.times if term.op == "sum" else real.power)(
                    constant(scope)(summand), fmpq(length)
                )
            by_arrays = self.estimating and each < math.inf and abs(first) < 2**50
            if smooth and length > (_BY_BLOCKS if by_arrays else long_sums.LONG):
                self.afford(40.0 * (5 + size) * (length.bit_length() - 7))
                return exactly(scope)
            if length > _LONGEST_SUM:
                raise Undecided("a sum is too long to confirm")
            if length > _SHORT and by_arrays:
                self.afford(10 + size + length * each)
                if (estimate := estimates.fold(term, first, last, constant(scope))) is not None:
                    self.estimated = True
                    return estimate
            self.afford(length * size)
            return exactly(scope)

        return run

    def _tail(self, op: str, args: list[Value]) -> Value:
        """A long tail is first enclosed to a few bits, which is far quicker than its exact value."""
        n, chance = args[0], fmpq(1, 2) if op == "sauer" else args[1]
        counts = (n, args[1]) if op == "sauer" else (n,)
        if all(isinstance(x, fmpq) and x.q == 1 for x in counts) and 0 < chance < 1:
            trials = real.integer(n, "a count")
            p, q = (1 - chance, chance) if op == "binom_ge" else (chance, 1 - chance)
            last = int(real.floor(n - args[-1] if op == "binom_ge" else args[-1]).p)
            if _SHORT < last < trials and self.estimating:
                self.afford(_tail_work(trials, p, q, last))
                self.estimated, share = True, at_most(trials, p, q, last, _TAIL_BITS)
                return real.times(share, real.power(real.TWO, n)) if op == "sauer" else share
            if _SHORT < last < trials and trials > _LONGEST_EXACT_TAIL:
                raise Undecided("a tail is too long to settle a tie")
            if 0 <= last < trials:
                self.afford(6 * min(last, 1000) * (1 if last <= _SHORT else ctx.prec / 64))
        return applied(REGISTRY[op], args)


def _tail_work(n: int, p: Value, q: Value, last: int) -> float:
    """The continued fraction is deepest near the mean. The factors were measured."""
    variance = arb(n * p * q)
    depths = 40 * variance.root(3), 2000 * variance / (arb(last - n * p) ** 2).mid(), arb(8 * last)
    return 40 + min([1e18, *(float(x.upper()) for x in depths if x.is_finite())])
