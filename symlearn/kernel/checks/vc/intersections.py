"""Bounds for an intersection of simple sets. A union is the complement of one, and has the same dimension."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import cast

from symlearn.kernel.checks.vc.spans import Bound, by_variables, features, rank
from symlearn.kernel.language.expansion import conjuncts, expand, normal
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.terms import Cmp, Formula, Or, variables
from symlearn.kernel.numbers.polynomials import Monomial, Polynomial, collect, combine, plainly_nonnegative

_Key = frozenset[tuple[Monomial, Fraction]]


def _directions(part: Formula, names: Sequence[str]) -> list[Polynomial] | None:
    """Fixed functions f of the point, such that the part is always an intersection of sets f >= threshold."""
    if not isinstance(part, Cmp):
        return None
    f = {m: c for m, c in collect(expand(part.left), set(names)).items() if m}
    if all(list(c) == [()] for c in f.values()):
        return [{m: c[()] / abs(f[min(f)][()]) for m, c in f.items()}] if f else []
    x = min(f)[0]
    concave = (x, x) in f and plainly_nonnegative(combine([(-1, f[x, x])]))
    # A concave quadratic in one variable holds on an interval.
    return [{(x,): Fraction(s)} for s in (1, -1)] if concave and f.keys() <= {(x,), (x, x)} else None


def extremes(family: Family) -> Bound | None:
    """An intersection of sets f(x) >= threshold, with each f fixed: to leave out one point alone, that
    point must be the only least one under some f. A union is the complement of such a class.

    >>> from symlearn.kernel.language.families import built_in
    >>> extremes(built_in("boxes", ["x", "y", "z"])).value
    6
    """
    for truth in (True, False):
        found = [_directions(part, family.vars) for part in conjuncts(normal(family.formula, truth))]
        if None not in found:
            size = len({frozenset(f.items()) for directions in found for f in directions or ()})
            return Bound(max(size, 1), f"each point must be the extreme one in one of {size} directions")
    return None


def _intersections(family: Family) -> Iterator[list[Cmp]]:
    """The comparisons of the formula, or of its negation, if it is their conjunction.

    A part without variables is left out: it can only empty the set.
    """
    for truth in (True, False):
        parts = [
            x for x in conjuncts(normal(family.formula, truth)) if not variables(x).isdisjoint(family.vars)
        ]
        if parts and all(isinstance(part, Cmp) for part in parts):
            yield cast(list[Cmp], parts)


def _scaled(p: Polynomial) -> _Key:
    """The same for positive multiples."""
    return frozenset((m, c / abs(p[min(p)])) for m, c in p.items())


def _thresholds(parts: Sequence[Cmp], family: Family) -> dict[_Key, Polynomial] | None:
    """For each direction f, the g of its one comparison of f(point) + g(parameters) with 0."""
    found = {}
    for part in parts:
        terms = by_variables(part, family)
        shift = terms.pop((), {})
        if not terms or any(list(c) != [()] for c in terms.values()):
            return None
        f = {m: c[()] for m, c in terms.items()}
        found[_scaled(f)] = combine([(1 / abs(f[min(f)]), shift)])
    return found if len(found) == len(parts) else None


def widths(family: Family) -> Bound | None:
    """`extremes`, where opposite directions form slabs whose widths grow together, as in a cube.

    Give each direction one extreme point; each point gets some direction. Suppose that two such slabs each
    have two points with no other direction. Leaving out the first pair needs the first slab narrower, and the
    second wider, than leaving out the second pair, which cannot be. So in all those slabs but one, and in
    each slab of fixed width, one direction shares its point, and counts for a half.

    >>> from symlearn.kernel.language.families import parse_family
    >>> widths(parse_family("abs(x - a) + abs(y - b) <= r", ["x", "y"])).value
    3
    """
    for parts in _intersections(family):
        if (shifts := _thresholds(parts, family)) is None:
            continue
        ends = Counter[_Key]()  # for each width, two for each slab
        for f, g in shifts.items():
            if (opposite := frozenset((m, -c) for m, c in f)) in shifts:
                width = combine([(1, g), (1, shifts[opposite])])
                ends[_scaled({m: c for m, c in width.items() if m})] += 1
        shared = sum(count // 2 - 1 if width else count // 2 for width, count in ends.items())
        reason = (
            f"each point must be the extreme one in one of {len(shifts)} directions, and as the widths are "
            f"tied, {shared} of those cannot have a point to itself"
        )
        return Bound(max(len(shifts) - (shared + 1) // 2, 2), reason)
    return None


def convex(family: Family) -> Bound | None:
    """An intersection of k halfplanes, in a plane of features, shatters at most 2k + 1 points.

    Shattered points are in convex position, and a halfplane leaves out consecutive ones. To leave out every
    second one of 2k + 2 takes k + 1 halfplanes.

    >>> from symlearn.kernel.language.families import built_in
    >>> convex(built_in("polygons:5", ["x", "y"])).value
    11
    """
    for parts in _intersections(family):
        if rank(features(parts, family)) <= 2:
            k = len(set(parts))
            reason = (
                f"in convex position, {k} halfplane(s) cannot leave out every second of {2 * k + 2} points"
            )
            return Bound(2 * k + 1, reason)
    return None


def lines(family: Family) -> Bound | None:
    """A union of k >= 2 lines, in a plane of features, shatters fewer than k(k + 1) points.

    No line has k + 2 of the points, or k + 1 of them could not be taken without the last. So there are at
    most k(k + 1), and so many lie on k lines with k + 1 each. Any other line meets each of those once, and
    then all points but one cannot be taken. If an equation may hold everywhere, only all points but one need
    a cover.

    >>> from symlearn.kernel.language.families import parse_family
    >>> lines(parse_family("y == a*x + b or y == c*x + d", ["x", "y"])).value
    5
    """
    parts = _alternatives(family.formula)
    equations = [part for part in parts if isinstance(part, Cmp) and part.op == "=="]
    if (k := len(equations)) < max(len(parts), 2) or rank(features(equations, family)) > 2:
        return None
    proper = all(_is_proper(x, family) for x in equations)
    reason = f"no line can hold {k + 2} of the points, and {k} lines must cover all of them but any one"
    return Bound(k * (k + 1) + (-1 if proper else 1), reason)


def roots(family: Family) -> Bound | None:
    """A union of equations in one variable, of which none can hold everywhere, has only their roots.

    >>> from symlearn.kernel.language.families import parse_family
    >>> roots(parse_family("x == a or x^2 == b", ["x"])).value
    3
    """
    total = 0
    for part in _alternatives(family.formula):
        if not (isinstance(part, Cmp) and part.op == "==" and _is_proper(part, family)):
            return None
        total += max(map(len, by_variables(part, family)))
    one_variable = len(variables(family.formula) & set(family.vars)) == 1
    return Bound(total, f"a concept has at most {total} point(s)") if one_variable else None


def _is_proper(equation: Cmp, family: Family) -> bool:
    """Whether it depends on the point whatever the parameters, since some coefficient is a number."""
    return any(m and list(c) == [()] for m, c in by_variables(equation, family).items())


def _alternatives(formula: Formula) -> list[Formula]:
    return (
        [x for part in formula.parts for x in _alternatives(part)] if isinstance(formula, Or) else [formula]
    )
