"""Classes on a line, whose labellings are bounded by how often the label can change along it."""

from collections.abc import Hashable, Iterable, Iterator
from fractions import Fraction
from functools import reduce
from itertools import count, product
from math import comb
from typing import cast

from symlearn.kernel.checks.vc.spans import Bound, by_variables, features, rank
from symlearn.kernel.language.expansion import expand, normal
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.terms import And, Cmp, Formula, Or, comparisons, variables
from symlearn.kernel.numbers.polynomials import Monomial, Polynomial, combine

# For the labels far to the left and far to the right, the most changes between them.
Changes = dict[tuple[bool, bool], int]
_ENDS = list(product((False, True), repeat=2))


def coordinate(family: Family) -> Polynomial | None:
    """The one variable of the formula, or the one fixed function through which it sees the point.

    >>> from symlearn.kernel.language.families import parse_family
    >>> coordinate(parse_family("a - 2*y >= 2*x", ["x", "y"]))
    {('y',): Fraction(1, 1), ('x',): Fraction(1, 1)}
    """
    if len(names := variables(family.formula) & set(family.vars)) <= 1:
        return {(name,): Fraction(1) for name in names}
    if rank(found := features(set(comparisons(family.formula)), family)) > 1:
        return None
    return combine([(1 / found[0][_top(found[0])], found[0])]) if found else {}


def _top(monomials: Iterable[Monomial]) -> Monomial:
    return max(monomials, key=lambda m: (len(m), m), default=())


def changes(family: Family) -> Changes | None:
    """As the `coordinate` grows. None if there is none.

    >>> from symlearn.kernel.language.families import built_in
    >>> changes(built_in("intervals:7", ["x"]))
    {(False, False): 14}
    """
    if coordinate(family) is None:
        return None
    one_variable = len(variables(family.formula) & set(family.vars)) <= 1
    degrees: dict[Hashable, int] = {}  # a comparison and its negation change together, and share an entry

    def of(formula: Formula) -> Changes:
        if isinstance(formula, Cmp):
            terms = {m: c for m, c in by_variables(formula, family).items() if m}
            top = _top(terms)
            leading = terms[top].get(()) if len(terms.get(top, ())) == 1 else None
            weak = combine([(1 if formula.op == ">=" else -1, expand(formula.left))])
            degree = degrees[frozenset(weak.items())] = len(top) if one_variable else min(len(top), 1)
            return _of_polynomial(degree, leading)
        parts = list(map(of, cast(And | Or, formula).parts))
        if isinstance(formula, Or):
            return reduce(_union, parts, {(False, False): 0})
        return _complement(reduce(_union, map(_complement, parts), {(False, False): 0}))

    found = of(normal(family.formula))
    in_all = _of_polynomial(sum(degrees.values()), None)
    return {ends: min(k, in_all[ends]) for ends, k in found.items() if ends in in_all}


def _of_polynomial(degree: int, leading: Fraction | None) -> Changes:
    """The sign changes at most `degree` times. If the leading coefficient is a number, it fixes the ends."""
    if leading is not None:
        return {((leading > 0) == (degree % 2 == 0), leading > 0): degree}
    most = {(left, right): degree - (degree + (left != right)) % 2 for left, right in _ENDS}
    return {ends: k for ends, k in most.items() if k >= 0}


def _complement(found: Changes) -> Changes:
    return {(not left, not right): k for (left, right), k in found.items()}


def _union(first: Changes, second: Changes) -> Changes:
    """The intervals of the two sets add up, but two that reach the same end merge."""
    found: Changes = {}
    for (one, j), (other, k) in product(first.items(), second.items()):
        ends = one[0] or other[0], one[1] or other[1]
        merged = (one[0] and other[0]) + (one[1] and other[1])
        intervals = (j + sum(one)) // 2 + (k + sum(other)) // 2 - merged
        found[ends] = max(found.get(ends, 0), 2 * intervals - sum(ends))
    return found


def allows(found: Changes, first: bool, number: int) -> bool:
    """Whether points in order can start with this label, and change it so often."""
    last = first != (number % 2 == 1)
    return any(number + (left != first) + (right != last) <= k for (left, right), k in found.items())


def _allowed(found: Changes, size: int) -> Iterator[tuple[bool, int]]:
    numbers = range(min(max(found.values()) + 1, size))
    return ((first, number) for first in (False, True) for number in numbers if allows(found, first, number))


def labellings(found: Changes, size: int) -> tuple[int, int, int]:
    """Of so many points: all labellings, those with both labels, and those with size // 2 positive points."""
    total = varied = balanced = 0
    for first, number in _allowed(found, size):
        total += (ways := comb(size - 1, number))
        if number:
            # The positive points, and the negative ones, are cut into so many runs.
            ones = (number + 1 + first) // 2
            varied += ways
            balanced += comb(size // 2 - 1, ones - 1) * comb(size - size // 2 - 1, number - ones)
    return total, varied, balanced


def runs(family: Family) -> Bound | None:
    """Shattered points have both alternating labellings.

    >>> from symlearn.kernel.language.families import built_in
    >>> runs(built_in("intervals:7", ["x"])).value
    14
    """
    if (found := changes(family)) is None:
        return None
    size, first = next((n, x) for n in count() for x in (True, False) if not allows(found, x, n))
    start = "positive" if first else "negative"
    return Bound(size, f"along the line, {size + 1} point(s) cannot alternate from a {start} one")
