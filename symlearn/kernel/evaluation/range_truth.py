"""Whether a formula in one variable is true, false or undefined throughout a range."""

from collections.abc import Iterator
from typing import Literal

from flint import ctx, fmpq

from symlearn.kernel.errors import Undecided
from symlearn.kernel.evaluation.enclosure import Enclosure, Ranges
from symlearn.kernel.evaluation.evaluate import Effort
from symlearn.kernel.evaluation.ranges.growth import Growth
from symlearn.kernel.language.terms import SIGNS, And, Cmp, Formula, Not, Or, app, sub
from symlearn.kernel.numbers.spans import INFINITY, REALS, Span

Truth = Literal["true", "false", "undefined"]
_Finding = Truth | Literal["defined", "unknown"]  # "defined": throughout, but its truth may vary


class Judge:
    """
    >>> from symlearn.kernel.language.parser import parse_formula
    >>> judge = Judge(parse_formula("ln(x) < x/2"), "x", whole=False, effort=Effort())
    >>> judge.on(fmpq(-1), fmpq(0)), judge.on(fmpq(0), fmpq(1)), judge.on(fmpq(20), None)
    ('undefined', None, 'true')
    """

    def __init__(self, formula: Formula, name: str, whole: bool, effort: Effort, sharp: bool = True) -> None:
        """If `whole`, the variable takes only integer values. Unless `sharp`, it gives up sooner."""
        self.formula, self.name, self.sharp = formula, name, sharp
        self.enclosure = Enclosure(effort, reals=frozenset() if whole else frozenset([name]))
        self.lemmas: set[str] = set()  # the cited facts that its answers have used

    def on(self, low: fmpq | None, high: fmpq | None) -> Truth | None:
        """From `low` to `high` inclusive, where None is infinite. The answer None says nothing."""
        bits = max((end.height_bits() for end in (low, high) if end is not None), default=0)
        ends = Span(-INFINITY if low is None else low, INFINITY if high is None else high)
        with ctx.workprec(192 + 192 * (bits // 48)):
            found = self._finding(self.formula, {self.name: ends})
        return None if found == "defined" or found == "unknown" else found

    def _finding(self, formula: Formula, ranges: Ranges) -> _Finding:
        if isinstance(formula, Cmp):
            return self._comparison(formula, ranges)
        if isinstance(formula, Not):
            found = self._finding(formula.part, ranges)
            return "false" if found == "true" else "true" if found == "false" else found
        if not isinstance(formula, And | Or):
            return "unknown"
        passing: _Finding = "true" if isinstance(formula, And) else "false"
        mixed = False  # whether the next part is reached only at some points
        for part in formula.parts:
            found = self._finding(part, ranges)
            if found == "defined":
                mixed = True
            elif found != passing:
                return "unknown" if found == "undefined" and mixed else found
        return "defined" if mixed else passing

    def _comparison(self, part: Cmp, ranges: Ranges) -> _Finding:
        try:
            left, right = (self.enclosure.span(side, ranges) for side in (part.left, part.right))
        except Undecided:
            nowhere = any(self.enclosure.has_no_value(side, ranges) for side in (part.left, part.right))
            return "undefined" if nowhere else "unknown"
        possible, wanted = REALS.signs, set(SIGNS[part.op])
        try:
            for signs in self._signs(part, left, right, ranges):
                possible &= signs
                if possible <= wanted or possible.isdisjoint(wanted):
                    return "true" if possible <= wanted else "false"
        except Undecided:
            pass
        return "defined"

    def _signs(self, part: Cmp, left: Span, right: Span, ranges: Ranges) -> Iterator[frozenset[int]]:
        """The signs that left - right may have, by ever dearer methods."""
        span, ends = self.enclosure.span, ranges[self.name]
        yield (left - right).signs
        if not isinstance(ends.low, fmpq):
            return
        if not ends.bounded:
            growth = Growth(self.enclosure, self.name, ends.low)
            signs = growth.signs(part.left, part.right)
            self.lemmas |= growth.lemmas
            yield signs
        elif self.sharp and ends.exact is None:
            yield span(sub(part.left, part.right), ranges, sharp=True).signs
            if left.low > 0 and right.low > 0 and left.exact is None and right.exact is None:
                yield span(sub(app("/", part.left, part.right), 1), ranges, sharp=True).signs
