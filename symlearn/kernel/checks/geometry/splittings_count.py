"""Count the labellings of a class that has a lifting, by deletion and restriction in plain integers.

The weights that give one labelling form a convex cone. The weak inequalities that are zero on all of it are
a flat with a positive combination that is zero: a *cyclic* flat. Inside that flat, the cone is one chamber.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from math import gcd

from symlearn.kernel.checks.geometry.lifting import Lifting

Row = tuple[int, ...]


def summands(form: Lifting, points: Iterable[Sequence[Fraction]], open_: bool = False) -> Iterator[int]:
    """Numbers that add up to the count, so that a caller can stop once the sum is too large.

    With `open_`, only the flats on which no point's row is zero count.

    >>> from symlearn.kernel.language.families import built_in
    >>> from symlearn.kernel.checks.geometry.lifting import lifting
    >>> sum(summands(lifting(built_in("halfspaces", ["x", "y"])), [(0, 0), (0, 1), (1, 0), (1, 1)]))
    14
    """
    # a·w > 0 is the negation of -a·w >= 0.
    rows = [_negated(form.row(point)) if form.strict else form.row(point) for point in points]
    weak, strict = ([c.row for c in form.conditions if c.strict == kind] for kind in (False, True))
    for flat in _cyclic_flats(weak if open_ else rows + weak):
        parts = [flat, rows, weak, strict]
        while pivot := next(filter(any, parts[0]), None):
            parts = [_restricted(part, pivot) for part in parts]
        if not open_ or all(map(any, parts[1])):
            yield from _chambers(parts[1], [*filter(any, parts[2]), *parts[3]])


def _negated(row: Row) -> Row:
    return tuple([-x for x in row])


def _reduced(row: list[int]) -> Row:
    divisor = gcd(*row)
    return tuple([x // divisor for x in row] if divisor > 1 else row)


def _hyperplane(row: Row) -> Row:
    """The same for rows, in lowest terms, that are parallel."""
    return row if row > (0,) * len(row) else _negated(row)


def _restricted(rows: Iterable[Row], pivot: Row) -> list[Row]:
    """The rows as functions on the hyperplane of the pivot, up to positive factors, less one coordinate."""
    pivot = _hyperplane(pivot)
    k = next(k for k, x in enumerate(pivot) if x)
    scale, rest = pivot[k], [(i, x) for i, x in enumerate(pivot) if i != k]
    return [_reduced([scale * row[i] - row[k] * x for i, x in rest]) for row in rows]


def _chambers(rows: list[Row], conditions: list[Row]) -> Iterator[int]:
    """The chambers on which every condition is positive."""
    if not _feasible(conditions):
        return
    planes = list(dict.fromkeys(_hyperplane(_reduced(list(row))) for row in rows if any(row)))
    if planes and len(planes[0]) <= 2 and not conditions:
        yield 2 * len(planes)
        return
    # Each hyperplane in turn adds as many chambers as the earlier ones cut it into.
    yield 1
    for i, plane in enumerate(planes):
        yield from _chambers(_restricted(planes[:i], plane), _restricted(conditions, plane))


def _feasible(conditions: list[Row]) -> bool:
    """Whether some w is positive on all, by Fourier and Motzkin's elimination."""
    rows = set(conditions)
    while len(rows) > 1 and all(map(any, rows)):
        up, down = [r for r in rows if r[0] > 0], [r for r in rows if r[0] < 0]
        rows = {r[1:] for r in rows if not r[0]}.union(*(_restricted(down, r) for r in up))
    return all(map(any, rows))


def _cyclic_flats(rows: list[Row]) -> Iterator[list[Row]]:
    """A flat is cyclic unless its rows all lie on one side of some flat just below it."""
    yield []
    rows = [_reduced(list(row)) for row in rows if any(row)]
    # A coordinate with one sign shows that the rows that have it are in no cyclic flat.
    while rows and (
        signed := [k for k, c in enumerate(zip(*rows, strict=True)) if (min(c) < 0) != (max(c) > 0)]
    ):
        rows = [row for row in rows if not row[signed[0]]]
    level = {frozenset[int](): rows}
    while level:
        above, one_sided = dict[frozenset[int], list[Row]](), set[frozenset[int]]()
        for flat, restricted in level.items():
            classes: dict[Row, list[int]] = {}
            for i, row in enumerate(restricted):
                if i not in flat:
                    classes.setdefault(_hyperplane(row), []).append(i)
            for plane, members in classes.items():
                if (larger := flat.union(members)) not in above:
                    above[larger] = _restricted(restricted, plane)
                if len({restricted[i] for i in members}) == 1:
                    one_sided.add(larger)
        yield from ([rows[i] for i in flat] for flat in above if flat not in one_sided)
        level = above
