"""Covering and packing numbers, by the kernel's own searches under a clock."""

from contextlib import suppress
from fractions import Fraction
from functools import partial

from symlearn.concepts.deadlines import check_time
from symlearn.concepts.finite import FiniteClass
from symlearn.dimensions.finite.results import Net
from symlearn.kernel.errors import Undecided
from symlearn.kernel.evaluation import metric
from symlearn.kernel.numbers.rationals import rational_text


def net(concepts: FiniteClass, measure: str, radius: Fraction, deadline: float) -> Net:
    """The measure is "covering" or "packing".

    >>> net(FiniteClass(["00", "01", "11"]), "covering", Fraction(1, 2), float("inf")).members
    (1,)
    """
    tick, count, is_cover = partial(check_time, deadline), len(concepts), measure == "covering"
    # `other` is the bound that the members do not give.
    members, other = (list(range(count)), 1) if is_cover else ([0], count)
    with suppress(Undecided):
        near, everyone = metric.neighbours(concepts.rows, radius, tick), (1 << count) - 1
        other = len((metric.loners if is_cover else metric.clusters)(near, everyone))
        for better in (metric.covers if is_cover else metric.packings)(near, tick):
            members = better
        other = len(members)
    evidence = {"measure": measure, "radius": rational_text(radius), "members": (members := sorted(members))}
    lower, upper = sorted((len(members), other))
    searched = lower > 1 if is_cover else upper < count
    reason = "so many concepts cover the class" if is_cover else f"a search finds no packing of {upper + 1}"
    names = tuple(concepts.names[i] for i in members)
    return Net(lower, upper, reason, ("search",) if searched else (), concepts, evidence, radius, names)
