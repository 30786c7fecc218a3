"""The growth function of a formula: the kernel bounds it, and the splittings of likely points attain it."""

import time
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from random import Random

from symlearn.concepts.deadlines import share
from symlearn.concepts.splittings.jobs import Job, whole_count
from symlearn.dimensions.finite.results import Growth
from symlearn.dimensions.formulas.shapes import shapes
from symlearn.dimensions.formulas.vc import FormulaVC
from symlearn.kernel.checks.shattering import Point, Subject
from symlearn.kernel.checks.vc import counting
from symlearn.kernel.errors import InputError, Undecided

MAX_SIZE = 1000
_SHAPES = 7
_EXTENSIONS = 4  # ways in which a point joins the best of one point fewer


def growth(dimension: FormulaVC, largest: int, deadline: float) -> Iterator[Growth]:
    """
    >>> import symlearn as sl
    >>> [row.value for row in growth(sl.vc_dimension(sl.intervals()), 4, time.monotonic() + 60)]
    [2, 4, 7, 11]
    """
    if largest > MAX_SIZE:
        raise InputError(f"the growth function of a formula is limited to {MAX_SIZE:,} points")
    subject, counted = dimension.witnesses.subject, counting.growth(dimension.witnesses.subject.family)
    best, most, upper = tuple[Point, ...](), 1, 1
    for size in range(1, largest + 1):
        sauer = counting.sauer_sum(size, dimension.upper)
        upper = min(counted(size).total, sauer, 2 * upper)
        relies_on = dict.fromkeys(
            [*counting.LEMMAS, *(dimension.relies_on if upper < counted(size).total else ())]
        )
        if size <= dimension.lower:
            best, most = dimension.shattered[:size], 2**size
        else:
            until, fewer = share(deadline, 2 / (largest - size + 2)), best
            best = (*best, *best[:1])  # a repeated point keeps the count
            for points in _candidates(subject, fewer):
                if most >= upper or time.monotonic() > until:
                    break
                if (count := _count(subject, points, until)) > most or not best:
                    best, most = points, count
        yield Growth(most, upper, "counting", tuple(relies_on) if upper < 2**size else (), size, best, sauer)


def _candidates(subject: Subject, fewer: tuple[Point, ...]) -> Iterator[tuple[Point, ...]]:
    """Random points are in general position, which is best for a linear class."""
    size, axes, rng = len(fewer) + 1, range(len(subject.family.vars)), Random(len(fewer))
    reach = 1 + int(max((abs(x) for point in fewer for x in point), default=0))

    def point(width: int, denominator: int) -> Point:
        return tuple(
            Fraction(rng.randint(-width * denominator, width * denominator), denominator) for _ in axes
        )

    options = [
        tuple(point(1000 * size, 1) for _ in range(size)),
        *((*fewer, point(reach, 100)) for _ in range(_EXTENSIONS)),
        *map(tuple, shapes(size, len(axes), _SHAPES)),
    ]
    return (points for points in options if all(map(subject.admits, points)))


def _count(subject: Subject, points: tuple[Point, ...], deadline: float) -> int:
    """The number of splittings; if time runs out, those that Z3 has found so far."""
    total = Fraction(0)
    with suppress(Undecided):
        job = Job.of(subject.family, points, "auto", max(deadline - time.monotonic(), 1e-3), None)
        if job.form:
            return whole_count(sum(job.summands()))
        for part in job.summands():
            total += part
    return int(total)
