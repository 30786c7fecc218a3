"""Whether a condition on one integer is true, false or undefined throughout a range."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Literal

from flint import ctx, fmpq

from symlearn.kernel.checks.counterexample import Instance
from symlearn.kernel.checks.least.enclosure import Enclosure
from symlearn.kernel.checks.least.growth import Growth
from symlearn.kernel.checks.least.spans import INFINITY, REALS, between
from symlearn.kernel.errors import InputError, Undecided, Undefined
from symlearn.kernel.evaluation.evaluate import Effort
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.terms import SIGNS, And, Cmp, Formula, Not, app, sub

Truth = Literal["true", "false", "undefined"]


class Condition:
    """
    >>> from symlearn.kernel.language.claims import read_claim
    >>> condition = Condition(read_claim({"int": ["n"], "show": "2^n >= n^2"}), Effort())
    >>> condition.on(3, 3), condition.on(2, 4), condition.on(100, None)
    ('false', None, 'true')
    """

    def __init__(self, claim: Claim, effort: Effort) -> None:
        if claim.variables != claim.integers[:1] or not claim.integers or claim.given:
            raise InputError("a condition has one variable, an integer, and no hypotheses")
        self.name, self.formula, self.effort = claim.integers[0], claim.show, effort
        self.enclosure = Enclosure(effort)
        self.lemmas: set[str] = set()  # the cited facts that its answers have used

    def on(self, first: int, last: int | None) -> Truth | None:
        """For first <= n <= last, where None is infinity. The answer None says nothing.

        At a single integer there is an answer, or else Undecided is raised.
        """
        bits = max(first.bit_length(), (last or 0).bit_length())
        try:
            with suppress(Undecided), ctx.workprec(192 + 192 * (bits // 48)):
                return "true" if self._truth(self.formula, first, last) else "false"
            if first != last:
                return None
            exactly = Instance({self.name: Fraction(first)}, self.effort)
            return "true" if exactly.holds(self.formula) else "false"
        except Undefined:
            return "undefined"

    def _truth(self, formula: Formula, first: int, last: int | None) -> bool:
        if isinstance(formula, Not):
            return not self._truth(formula.part, first, last)
        if isinstance(formula, Cmp):
            possible, wanted = REALS.signs, set(SIGNS[formula.op])
            for signs in self._signs(formula, first, last):
                possible &= signs
                if possible <= wanted or possible.isdisjoint(wanted):
                    return possible <= wanted
            raise _Mixed
        decisive, mixed = not isinstance(formula, And), False
        for part in formula.parts:
            try:
                if self._truth(part, first, last) == decisive:
                    return decisive
            except _Mixed:
                mixed = True
            except Undefined:
                if mixed:  # the part is reached only at some points
                    raise Undecided("a term is undefined behind a guard") from None
                raise
        if mixed:
            raise _Mixed
        return not decisive

    def _signs(self, part: Cmp, first: int, last: int | None) -> Iterator[frozenset[int]]:
        """The signs that left - right may have, by ever dearer methods. The first shows it is defined."""
        span, difference = self.enclosure.span, sub(part.left, part.right)
        ranges = {self.name: between(fmpq(first), INFINITY if last is None else fmpq(last))}
        left, right = span(part.left, ranges), span(part.right, ranges)
        yield (left - right).signs
        if last is None:
            growth = Growth(self.enclosure, self.name, first)
            signs = growth.signs(part.left, part.right)
            self.lemmas |= growth.lemmas
            yield signs
        elif first < last:
            yield span(difference, ranges, sharp=True).signs
            if left.low > 0 and right.low > 0 and left.exact is None and right.exact is None:
                yield span(sub(app("/", part.left, part.right), 1), ranges, sharp=True).signs


class _Mixed(Undecided):
    """The formula is defined throughout the range, but its truth may vary."""
