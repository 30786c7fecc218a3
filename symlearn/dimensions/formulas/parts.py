"""Shatter points with a union or intersection of classes that have separate parameters.

Each part has few labellings, so finding those is far cheaper than a query for each labelling of the whole.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property

from symlearn.concepts.consistency import combined
from symlearn.concepts.consistency.cases import Relaxed, Search
from symlearn.concepts.finite import members, pack
from symlearn.concepts.points import as_points
from symlearn.concepts.splittings.jobs import Job, Splittings
from symlearn.dimensions.formulas.labellings import Found, all_labellings
from symlearn.dimensions.formulas.shapes import shapes
from symlearn.kernel.checks.geometry.lifting import lifting
from symlearn.kernel.checks.shattering import Parameters, Point, Subject
from symlearn.kernel.checks.vc.counting import growth
from symlearn.kernel.checks.vc.parts import MAX_TOGETHER, check_parts, marked, parts_of, unions_are_all
from symlearn.kernel.checks.vc_bounds import derived
from symlearn.kernel.errors import Rejected, Undecided
from symlearn.kernel.language.families import Family

_MOST_EACH = 8  # points that one part is given
_MOST_CASES = 500  # for one labelling of a part
_MOST_LABELLINGS = 3000  # of a part, for them to be listed
_SHAPES = 7
_SECONDS = 600.0  # the worker's deadline comes first


class Joined(Mapping[str, Parameters]):
    """Parameters for each labelling, put together from those of the parts when asked."""

    def __init__(
        self, family: Family, points: Sequence[Point], parts: Sequence[Sequence[Parameters]]
    ) -> None:
        check_parts(family, points, parts)
        self._family, self._points, self.parts = family, points, parts

    @cached_property
    def _sets(self) -> tuple[bool, list[dict[int, Parameters]]]:
        found = parts_of(self._family)
        pairs = zip(found.families, self.parts, strict=True)
        return found.label, [
            dict(zip(marked(part, self._points, own), own, strict=True)) for part, own in pairs
        ]

    def __getitem__(self, labels: str) -> Parameters:
        if not isinstance(labels, str) or len(labels) != len(self._points) or labels.strip("01"):
            raise KeyError(labels)
        label, sets = self._sets
        target = sum(1 << i for i, x in enumerate(labels) if x == "01"[label])
        reached: dict[int, tuple[Parameters, ...]] = {0: ()}
        for own in sets:
            usable = _maximal(mask for mask in own if not mask & ~target)
            following = {old | new: (*chosen, own[new]) for old, chosen in reached.items() for new in usable}
            reached = {mask: following[mask] for mask in _maximal(following)}
        unused = dict.fromkeys(self._family.parameters, Fraction(0))
        return {**unused, **{name: x for values in reached[target] for name, x in values.items()}}

    def __iter__(self) -> Iterator[str]:
        return all_labellings(len(self._points))

    def __len__(self) -> int:
        return 1 << len(self._points)


def _maximal(sets: Iterable[int]) -> list[int]:
    found: list[int] = []
    for mask in sorted(sets, key=int.bit_count, reverse=True):
        if all(mask & ~other for other in found):
            found.append(mask)
    return found


def by_parts(subject: Subject, upper: int) -> Iterator[Found]:
    """Ever larger shattered sets, if the class has several parts that need no solver but linear programs.

    >>> from symlearn.kernel.language.families import built_in
    >>> [len(found.points) for found in by_parts(Subject(built_in("polygons:3", ["x", "y"])), 7)][-1]
    7
    """
    family, best = subject.family, 0
    parts = parts_of(family).families
    if len(parts) < 2 or not all(map(combined.serves, parts)):
        return
    sizes = [min(_MOST_EACH, *(bound.value for bound in derived(part).values())) for part in parts]
    for pool, offers in _pools(sizes, len(family.vars)):
        if best < upper and all(map(subject.admits, pool)):
            found = _shared_out(family, parts, pool, offers, sizes)
            if found and len(found.points) > best:
                best = len(found.points)
                yield found
    if all(map(lifting, parts)):
        for size in range(best + 1, min(upper, MAX_TOGETHER) + 1):
            if any(growth(part)(size).total > _MOST_LABELLINGS for part in parts):
                return
            tried = (
                points
                for points in shapes(size, len(family.vars), _SHAPES)
                if all(map(subject.admits, points))
            )
            if (found := next(filter(None, (together(family, points) for points in tried)), None)) is None:
                return
            yield found


def _pools(sizes: Sequence[int], dimension: int) -> Iterator[tuple[list[Point], list[range]]]:
    """Points, and those among them that each part is offered."""
    total = sum(sizes)
    for pool in shapes(total, dimension, _SHAPES - 1):
        yield pool, [range(total)] * len(sizes)
    # A cluster for each part, far from the others and in convex position.
    for cluster in shapes(each := max(sizes), dimension, _SHAPES + 3):
        gap = 10 * (1 + max((abs(x) for point in cluster for x in point), default=0))
        centres = [[gap * j ** min(k + 1, 2) for k in range(dimension)] for j in range(len(sizes))]
        pool = [
            tuple(x + y for x, y in zip(point, centre, strict=True))
            for centre in centres
            for point in cluster
        ]
        yield pool, [range(j * each, (j + 1) * each) for j in range(len(sizes))]


def _shared_out(
    family: Family, parts: Sequence[Family], pool: list[Point], offers: Sequence[range], sizes: Sequence[int]
) -> Found | None:
    """Each part takes points that it can mark in every way, while it marks no other point that is in play."""
    points, everything = as_points(pool, len(family.vars)), (1 << len(pool)) - 1
    taken, witnesses = 0, []
    for part, offered, size in zip(parts, offers, sizes, strict=True):
        cases = combined.searcher(part, points)

        def marking(mask: int, cases: Search = cases) -> Parameters | None:
            with suppress(Undecided):
                if isinstance(found := cases.solve(mask, everything & ~mask, math.inf, _MOST_CASES), Relaxed):
                    return combined.as_concept(cases, found, math.inf).parameters
            return None

        if (none := marking(0)) is None:
            return None
        own = {0: none}
        for bit in (1 << i for i in offered if not taken >> i & 1):
            if len(own) == 2**size:
                break
            more = {}
            for mask in own:
                if (values := marking(mask | bit)) is None:
                    break
                more[mask | bit] = values
            else:
                own, taken = own | more, taken | bit
        witnesses.append(list(own.values()))
    return _found(family, tuple(pool[i] for i in sorted(members(taken))), witnesses)


def together(family: Family, points: Sequence[Point]) -> Found | None:
    """From the list of each part's splittings, of which the smaller sets are kept if they are enough.

    >>> from symlearn.kernel.language.families import built_in
    >>> len(together(built_in("intervals:2", ["x"]), [(0,), (1,), (2,)]).witnesses)
    8
    """
    listed = [Splittings(Job.of(part, points, "auto", _SECONDS, None)) for part in parts_of(family).families]
    sets = [pack(found.labels) for found in listed]
    for most in (2, 3, 5, len(points)):
        if unions_are_all([[x for x in own if x.bit_count() <= most] for own in sets], len(points)):
            kept = [
                [found[k].concept.parameters for k, x in enumerate(own) if x.bit_count() <= most]
                for found, own in zip(listed, sets, strict=True)
            ]
            return _found(family, tuple(points), kept)
    return None


def _found(
    family: Family, points: tuple[Point, ...], witnesses: Sequence[Sequence[Parameters]]
) -> Found | None:
    try:
        return Found(points, Joined(family, points, witnesses))
    except Rejected:  # an irrational witness
        return None
