"""Enclose the values of a term while its variables range over integers."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import pairwise

from flint import ctx, fmpq

from symlearn.kernel.checks.least import taylor
from symlearn.kernel.checks.least.images import COUNTS, IMAGES, integers
from symlearn.kernel.checks.least.spans import Span, between, finite, point
from symlearn.kernel.errors import Undecided, Undefined
from symlearn.kernel.evaluation.evaluate import Effort, value
from symlearn.kernel.language.terms import FOLDS, App, Num, Term, Var, app, fold_parts, subterms, variables
from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers.arithmetic import ZERO, Value
from symlearn.kernel.numbers.rationals import to_fmpq

Ranges = Mapping[str, Span]

_BLOCKS = 128  # a sum whose terms vary with the range is cut into so many
_FEW = 32  # terms that are simply added up
_WHOLE = ("floor", "ceil", "factorial", "binomial", "sauer")
_ROUGH = ("floor", "ceil", "sauer", "binom_le", "binom_ge", *FOLDS)
_KEEP_WHOLE = ("+", "*", "neg", "abs", "min", "max")


class Enclosure:
    """What it remembers saves time, and never changes a result.

    >>> from symlearn.kernel.language.parser import parse_term
    >>> Enclosure(Effort()).span(parse_term("sauer(n, 2) - floor(n/2)"), {"n": between(fmpq(3), fmpq(5))})
    Span(low=5, high=15)
    """

    def __init__(self, effort: Effort) -> None:
        self.effort = effort
        self._constants: dict[tuple[Term, int], Value] = {}
        self._ranges: Ranges = {}  # the latest, and the spans of terms on it
        self._spans: dict[tuple[App, bool], Span] = {}
        self._blocks: dict[tuple[App, int, int, int], Span] = {}

    def constant(self, term: Term) -> Value:
        if (key := (term, ctx.prec)) not in self._constants:
            found = value(term, {}, self.effort, bits=ctx.prec)
            self._constants[key] = to_fmpq(found) if isinstance(found, Fraction) else found
        return self._constants[key]

    def span(self, term: Term, ranges: Ranges, sharp: bool = False) -> Span:
        """Raise Undefined if the term has a value nowhere, and Undecided unless it has one everywhere.

        If `sharp`, there is one finite range, and Taylor's theorem is tried where parts may cancel.
        """
        if isinstance(term, Var):
            return ranges[term.name]
        if isinstance(term, Num) or not term.free:
            return point(self.constant(term))
        if ranges is not self._ranges:
            self._ranges, self._spans = ranges, {}
        spans = self._spans
        sharp = sharp and _may_cancel(term)
        if (term, sharp) not in spans:
            spans[term, sharp] = self._application(term, ranges, sharp)
        return spans[term, sharp]

    def _application(self, term: App, ranges: Ranges, sharp: bool) -> Span:
        if term.op in FOLDS:
            return self._fold(term, ranges)
        if term.op not in IMAGES:
            raise Undecided("a class is measured only at one point at a time")
        parts = [self.span(arg, ranges, sharp) for arg in term.args]
        for k in COUNTS.get(term.op, ()):
            self._demand_whole(term.args[k], ranges)
        if term.op == "^" and parts[0].high < 0 and parts[1].exact is None:
            self._demand_whole(term.args[1], ranges)
            size = IMAGES["^"](-parts[0], parts[1])
            return size.hull(-size)
        found = IMAGES[term.op](*parts)
        if sharp and sum(bool(variables(arg)) for arg in term.args) > 1:
            ((name, ends),) = ranges.items()
            found = found.meet(taylor.enclose(term, name, _int(ends.low), _int(ends.high), self.constant))
        return found

    def _demand_whole(self, term: Term, ranges: Ranges) -> None:
        if not self._whole(term, ranges):
            raise Undecided("a count may not be an integer")

    def _whole(self, term: Term, ranges: Ranges) -> bool:
        if isinstance(term, Var):
            return True
        if isinstance(term, App):
            if term.op in _WHOLE:
                return True
            closed = term.op in _KEEP_WHOLE or (term.op == "^" and self.span(term.args[1], ranges).low >= 0)
            if closed and all(self._whole(arg, ranges) for arg in term.args):
                return True
        return (x := self.span(term, ranges).exact) is not None and x.q == 1

    def _fold(self, term: App, ranges: Ranges) -> Span:
        """The terms that every choice of limits includes, and then those that only some do."""
        body, index, *limits = fold_parts(term)
        first, last = (integers(self.span(limit, ranges)) for limit in limits)
        for limit in limits:
            self._demand_whole(limit, ranges)
        if not variables(body) <= {index} and all(x.exact is not None for x in ranges.values()):
            raise Undecided("at a single point, evaluation is quicker")
        neutral = point(int(term.op == "prod"))

        def run(low: Value, high: Value, optional: bool) -> Span:
            if low > high:
                return neutral
            each, count = self.span(body, {**ranges, index: between(low, high)}), high - low + 1
            each, counts = each.hull(neutral) if optional else each, between(count, count)
            counts = counts if finite(count) else between(ZERO, count)
            if term.op == "sum":
                return each * counts
            if low == high:
                return each
            size = IMAGES["^"](abs(each), counts.max(point(1)))
            return size if each.low >= 0 else size.hull(-size)

        try:
            if not (finite(first.high) and finite(last.low) and first.high <= last.low):
                return run(first.low, last.high, optional=True)
            start, end = _int(first.high), _int(last.low)
            parts = [run(first.low, fmpq(start - 1), True), run(fmpq(end + 1), last.high, True)]
            if variables(body) <= {index}:
                parts += [self._block(term, *block) for block in _aligned(start, end + 1)]
            else:
                cuts = sorted({start + (end + 1 - start) * k // _BLOCKS for k in range(_BLOCKS + 1)})
                parts += [run(fmpq(low), fmpq(high - 1), False) for low, high in pairwise(cuts)]
        except Undefined as problem:  # the term at fault may not be reached
            raise Undecided(str(problem)) from None
        return _combined(term, parts)

    def _block(self, fold: App, first: int, length: int) -> Span:
        """The part of a sum that starts at `first`. Its length is a power of two, so ranges share it."""
        if (key := (fold, first, length, ctx.prec)) not in self._blocks:
            self._blocks[key] = self._new_block(fold, first, length)
        return self._blocks[key]

    def _new_block(self, fold: App, first: int, length: int) -> Span:
        body, index, _, _ = fold_parts(fold)
        last, half = first + length - 1, length // 2
        if length <= _FEW:
            return point(self.constant(app(fold.op, body, Var(index), first, last)))
        with suppress(Undecided):
            each = self.span(body, {index: between(fmpq(first), fmpq(last))})
            if each.exact is not None:
                return IMAGES["*" if fold.op == "sum" else "^"](each, point(length))
        if (most := taylor.fold_block(fold, first + half, half - 1, self.constant)) is not None:
            return _combined(fold, [self._block(fold, first, 1), most])
        return _combined(fold, [self._block(fold, k, half) for k in (first, first + half)])


@lru_cache(maxsize=4096)
def _may_cancel(term: Term) -> bool:
    """Whether Taylor's theorem could help: some smooth function has several arguments that vary."""
    if not isinstance(term, App) or term.op in FOLDS:
        return False
    several = sum(bool(variables(arg)) for arg in term.args) > 1
    return (several and _may_be_smooth(term)) or any(map(_may_cancel, term.args))


def _may_be_smooth(term: Term) -> bool:
    return not any(isinstance(t, App) and t.free and t.op in _ROUGH for t in subterms(term))


def _int(x: Value) -> int:
    return real.integer(x, "a limit")


def _combined(fold: App, parts: list[Span]) -> Span:
    return reduce(Span.__add__ if fold.op == "sum" else Span.__mul__, parts)


def _aligned(start: int, stop: int) -> list[tuple[int, int]]:
    """Cut range(start, stop) into blocks, each starting at a multiple of its length, a power of two."""
    blocks = []
    while start < stop:
        length = 1 << ((stop - start).bit_length() - 1)
        length = min(length, start & -start or length)
        blocks.append((start, length))
        start += length
    return blocks
