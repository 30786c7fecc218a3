"""Enclose the values of a term while its variables run over ranges."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache, reduce
from itertools import pairwise

from flint import ctx, fmpq

from symlearn.kernel.errors import Undecided
from symlearn.kernel.evaluation import formulas
from symlearn.kernel.evaluation.ranges import moving_tails, taylor
from symlearn.kernel.functions.operators import power_enclosure
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.terms import (
    FOLDS,
    SIGNS,
    App,
    Cmp,
    Num,
    Term,
    Var,
    app,
    fold_parts,
    substitute,
    subterms,
    variables,
)
from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers.arithmetic import ZERO, Value
from symlearn.kernel.numbers.spans import Span, between, finite, point

Ranges = Mapping[str, Span]

_BLOCKS = 128  # a sum whose terms vary with the range is cut into so many
_FEW = 32  # terms that are simply added up


class Spanner(ABC):
    """What it remembers saves time, and never changes a result."""

    def __init__(self, reals: frozenset[str]) -> None:
        """Every variable that is not among `reals` is an integer."""
        self.reals = reals
        self._ranges: Ranges = {}  # the latest, and the spans of terms on it
        self._spans: dict[tuple[App, bool], Span] = {}
        self._blocks: dict[tuple[App, int, int, int], Span] = {}

    @abstractmethod
    def constant(self, term: Term) -> Value:
        """The value of a term without variables. It never raises Undefined."""

    @abstractmethod
    def is_undefined(self, term: Term) -> bool:
        """The evaluator's verdict on a term without variables."""

    def has_no_value(self, term: Term, ranges: Ranges) -> bool:
        """Whether a part that evaluation always reaches is shown to be undefined throughout."""
        if not isinstance(term, App):
            return False
        try:
            if not term.free:
                return self.is_undefined(term)
            reached = term.args if term.op in REGISTRY else term.args[2:] if term.op in FOLDS else ()
            if any(self.has_no_value(part, ranges) for part in reached):
                return True
            return any(all(self.truth(part, ranges) for part in gap) for gap in gaps_of(term))
        except Undecided:
            return False

    def span(self, term: Term, ranges: Ranges, sharp: bool = False) -> Span:
        """Raise Undecided unless the term has a value everywhere.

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
        if term.op not in REGISTRY:
            raise Undecided("a class is measured only at one point at a time")
        parts = [self.span(arg, ranges, sharp) for arg in term.args]
        for gap in gaps_of(term):
            if all(self.truth(part, ranges, sharp) is not False for part in gap):
                raise Undecided("a term may have no value")
        found = REGISTRY[term.op].enclosure(*parts)
        if sharp and moving_tails.moves(term):
            with suppress(Undecided):
                found = found.meet(moving_tails.enclose(term, lambda part: self.span(part, ranges, sharp)))
        elif sharp and sum(bool(variables(arg)) for arg in term.args) > 1:
            ((name, ends),) = ranges.items()
            found = found.meet(taylor.enclose(term, name, ends, self.constant))
        return found

    def truth(self, comparison: Cmp, ranges: Ranges, sharp: bool = False) -> bool | None:
        """Of a comparison in a gap, throughout the ranges; None if it may vary."""
        match comparison:
            case Cmp("!=", App("floor", (rounded,)), x) if rounded == x and self._whole(x, ranges):
                return False
        left, right = (self.span(side, ranges, sharp) for side in (comparison.left, comparison.right))
        signs = left.signs if right.exact == 0 else (left - right).signs
        wanted = SIGNS[comparison.op]
        return False if signs.isdisjoint(wanted) else True if signs.issubset(wanted) else None

    def _demand_whole(self, term: Term, ranges: Ranges) -> None:
        if not self._whole(term, ranges):
            raise Undecided("a count may not be an integer")

    def _whole(self, term: Term, ranges: Ranges) -> bool:
        if isinstance(term, Var) and term.name not in self.reals:
            return True
        if isinstance(term, App) and term.op in REGISTRY:
            integer = REGISTRY[term.op].integer
            closed = integer == "on integers" or (term.op == "^" and self.span(term.args[1], ranges).low >= 0)
            if integer == "always" or (closed and all(self._whole(arg, ranges) for arg in term.args)):
                return True
        return (x := self.span(term, ranges).exact) is not None and x.q == 1

    def _fold(self, term: App, ranges: Ranges) -> Span:
        """The terms that every choice of limits includes, and then those that only some do."""
        body, index, *limits = fold_parts(term)
        first, last = (self.span(limit, ranges).integers() for limit in limits)
        for limit in limits:
            self._demand_whole(limit, ranges)
        if not variables(body) <= {index} and all(x.exact is not None for x in ranges.values()):
            raise Undecided("at a single point, evaluation is quicker")
        neutral = point(1 if term.op == "prod" else 0)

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
            size = power_enclosure(abs(each), counts.max(point(1)))
            return size if each.low >= 0 else size.hull(-size)

        if not (finite(first.high) and finite(last.low) and first.high <= last.low):
            return run(first.low, last.high, optional=True)
        start, end = _int(first.high), _int(last.low)
        parts = [run(first.low, fmpq(start - 1), True), run(fmpq(end + 1), last.high, True)]
        if variables(body) <= {index}:
            parts += [self._block(term, *block) for block in _aligned(start, end + 1)]
        else:
            cuts = sorted({start + (end + 1 - start) * k // _BLOCKS for k in range(_BLOCKS + 1)})
            parts += [run(fmpq(low), fmpq(high - 1), False) for low, high in pairwise(cuts)]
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
                return each * point(length) if fold.op == "sum" else power_enclosure(each, point(length))
        if (most := taylor.fold_block(fold, first + half, half - 1, self.constant)) is not None:
            return _combined(fold, [self._block(fold, first, 1), most])
        return _combined(fold, [self._block(fold, k, half) for k in (first, first + half)])


@lru_cache(maxsize=4096)
def gaps_of(term: App) -> tuple[tuple[Cmp, ...], ...]:
    """Where the outermost function has no value: where all the comparisons of one of these hold."""
    if term.op not in REGISTRY:
        return ()
    values = dict(zip(REGISTRY[term.op].parameters, term.args, strict=False))
    return tuple(
        tuple(substitute(part, values) for part in gap.comparisons) for gap in formulas.gaps(term.op)
    )


@lru_cache(maxsize=4096)
def _may_cancel(term: Term) -> bool:
    """Whether a sharper method could help: a tail or a smooth function has several arguments that vary."""
    if not isinstance(term, App) or term.op in FOLDS:
        return False
    several = sum(bool(variables(arg)) for arg in term.args) > 1
    return (several and _may_be_smooth(term)) or moving_tails.moves(term) or any(map(_may_cancel, term.args))


def _may_be_smooth(term: Term) -> bool:
    return not any(isinstance(t, App) and t.free and not taylor.knows(t.op) for t in subterms(term))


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
