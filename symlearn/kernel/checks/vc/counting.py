"""Bound the number of labellings of n points, by the structure of the formula."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import product
from math import comb, prod
from typing import NamedTuple

from symlearn.kernel.checks.vc import runs
from symlearn.kernel.checks.vc.choices import cases, opposite, pinned, selectors, settled
from symlearn.kernel.checks.vc.intersections import convex, extremes, lines, roots, widths
from symlearn.kernel.checks.vc.spans import Bound, by_variables, dependence, rank, signed, spans
from symlearn.kernel.errors import Undecided
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.terms import And, Cmp, Formula, Not, Or, comparisons, variables

LEMMAS = ("Sauer's lemma", "Cover's count of the regions of an arrangement")
_MOST_CASES = 256  # of several parameters together
_MOST_FREE = 3  # comparisons without variables that are taken as true or false at will
_SCANNED = 40  # sizes that are tried one by one


class Count(NamedTuple):
    """Bounds on the labellings of some points."""

    total: int
    varied: int  # those with both labels
    balanced: int  # those in which half of the points, rounded down, are positive; for two points or more


Growth = Callable[[int], Count]


def sauer_sum(size: int, dimension: int) -> int:
    """Sauer's lemma: the most labellings of so many points by a class of this VC dimension.

    >>> sauer_sum(4, 2)
    11
    """
    total = term = 1
    for k in range(min(size, dimension)):
        total += (term := term * (size - k) // (k + 1))
    return total


def _at_most(total: int, constants: int = 0) -> Count:
    """`constants` of the labellings that were counted give all points one label."""
    return Count(total, total - constants, total - constants)


class _Counter:
    def __init__(self, family: Family) -> None:
        self.family, self.pinned, self.growth = family, pinned(family), cache(self._growth)

    def _growth(self, formula: Formula) -> Growth:
        bounds = list(self._bounds(Family(self.family.vars, formula, self.family.where)))

        @cache
        def least(size: int) -> Count:
            trivial = Count(2**size, 2**size - 2, comb(size, size // 2))
            total, varied, balanced = map(min, zip(trivial, *(bound(size) for bound in bounds), strict=True))
            return Count(min(total, varied + 2), min(total, varied), min(total, varied, balanced))

        return least

    def _bounds(self, part: Family) -> Iterator[Growth]:
        names = variables(part.formula)
        if names.isdisjoint(part.vars):
            yield lambda _: Count(2 if names else 1, 0, 0)
            return
        if names - set(part.vars) <= self.pinned.keys():
            yield lambda _: _at_most(prod(len(self.pinned[x]) for x in names - set(part.vars)))
            return
        for method in (_on_a_line, _by_shape, _by_span, self._by_cases, self._by_parts):
            with suppress(Undecided):
                yield from method(part)

    def _by_cases(self, part: Family) -> Iterator[Growth]:
        """The class is the union of its cases, which share the two constant labellings."""
        finite = selectors(part) | {x: self.pinned[x] for x in variables(part.formula) & self.pinned.keys()}
        free = [x for x in dict.fromkeys(comparisons(part.formula)) if variables(x).isdisjoint(part.vars)]
        if len(finite) == 1 or (finite and prod(map(len, finite.values())) <= _MOST_CASES):
            formulas = list(cases(part, *min(finite.items())))
        elif 0 < len(free) <= _MOST_FREE:
            patterns = product((False, True), repeat=len(free))
            formulas = list({settled(part.formula, dict(zip(free, x, strict=True))) for x in patterns})
        else:
            return
        each = list(map(self.growth, formulas))
        yield lambda size: Count(
            *(sum(growth(size)[k] for growth in each) for k in range(len(Count._fields)))
        )

    def _by_parts(self, part: Family) -> Iterator[Growth]:
        """A labelling is fixed by those of the different parts at any one depth."""
        level = {part.formula}
        while level != (level := {x for formula in level for x in _parts(formula)}):
            yield _product(list(map(self.growth, level)))


def _parts(formula: Formula) -> tuple[Formula, ...]:
    return tuple(map(_unsigned, formula.parts if isinstance(formula, And | Or) else [formula]))


def _unsigned(formula: Formula) -> Formula:
    """The same for a formula and its negation, whose labellings fix each other."""
    if isinstance(formula, Cmp) and formula.op in ("<", ">", "!="):
        return opposite(formula)
    return formula.part if isinstance(formula, Not) else formula


def _product(factors: list[Growth]) -> Growth:
    return lambda size: _at_most(prod(growth(size).total for growth in factors))


def _on_a_line(part: Family) -> Iterator[Growth]:
    if (found := runs.changes(part)) is not None:
        yield lambda size: Count(*runs.labellings(found, size))


def _by_shape(part: Family) -> Iterator[Growth]:
    if bounds := [
        bound.value for rule in (dependence, extremes, widths, convex, lines, roots) if (bound := rule(part))
    ]:
        yield lambda size: _at_most(sauer_sum(size, min(bounds)))


def _by_span(part: Family) -> Iterator[Growth]:
    """One inequality whose space of polynomials holds the constants, and so both constant labellings.

    A small constant then moves every point off the boundary, so Cover's count holds. If one coordinate keeps
    its sign whatever constant is added, so does Sauer's for a dimension less.
    """
    if isinstance(part.formula, Cmp) and part.formula.op not in ("==", "!="):
        terms = by_variables(part.formula, part)
        coefficients, varying = list(terms.values()), [c for m, c in terms.items() if m]
        if (width := rank(coefficients)) > rank(varying):
            yield lambda size: _at_most(2 * sauer_sum(size - 1, width - 1), constants=2)
            if any(spans(varying, q) for q, _ in signed(part, coefficients)):
                yield lambda size: _at_most(sauer_sum(size, width - 1), constants=2)


def growth(family: Family) -> Growth:
    """For one point or more.

    >>> from symlearn.kernel.language.families import built_in
    >>> growth(built_in("halfspaces", ["x", "y"]))(4).total, growth(built_in("stumps", ["x", "y"]))(5).total
    (14, 18)
    """
    return _Counter(family).growth(family.formula)


def counting(family: Family) -> Bound:
    """Shattered points have all labellings, and so all those in which half of the points are positive.

    >>> from symlearn.kernel.language.families import built_in
    >>> counting(built_in("stumps", ["x", "y", "z"])).value
    4
    """
    bound = growth(family)

    def possible(size: int) -> bool:
        return bound(size).total == 2**size and (size < 2 or bound(size).balanced == comb(size, size // 2))

    size = 1 + next((n for n in range(_SCANNED) if not possible(n + 1)), _SCANNED)
    if possible(size):
        size = last_possible(possible, size) + 1
    if bound(size).total < 2**size:
        reason = f"counting: {size} point(s) get fewer than 2^{size} labellings"
    else:
        reason = f"counting: some set of {size // 2} among {size} points cannot be cut out"
    return Bound(size - 1, reason, LEMMAS)


def last_possible(possible: Callable[[int], bool], start: int) -> int:
    """A size whose successor is impossible. Subsets of a shattered set are shattered, so any such will do."""
    low, high = start, 2 * start + 1
    while possible(high):
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if possible(middle) else (low, middle)
    return low
