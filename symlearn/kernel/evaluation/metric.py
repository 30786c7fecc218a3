"""The measures of a finite class that rest on the distance between labellings.

The distance is the share of the points on which two labellings differ. Each search calls `tick` at every
step, which may raise Undecided.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import count
from math import floor

from symlearn.kernel.errors import Undecided
from symlearn.kernel.evaluation.matrices import Matrix

MAX_STEPS = 1_000_000  # unless the caller brings a `tick` of its own
MAX_CONCEPTS = 20_000  # of a covering or packing number, which keeps a bit for each pair
_MAX_CUBE = 24  # points whose labellings are all kept, a bit for each
_MAX_ENTRIES = 20_000_000  # of the profiles that are kept for more points
Tick = Callable[[], None]


def counted_steps() -> Tick:
    steps = count()

    def tick() -> None:
        if next(steps) > MAX_STEPS:
            raise Undecided("a measure of a finite class takes too many steps")

    return tick


def rademacher(rows: Matrix, tick: Tick | None = None) -> Fraction:
    """The mean, over all signs s, of the greatest sum(s[i]*h[i])/n, where the labels h[i] are -1 and 1.

    That is 1 less twice the mean distance from a random labelling to the nearest concept.

    >>> rademacher(("00", "11")), rademacher(("0", "1"))
    (Fraction(1, 2), Fraction(1, 1))
    """
    size = len(rows[0])
    total = (_by_balls if size <= _MAX_CUBE else _by_profiles)(rows, tick or counted_steps())
    return 1 - Fraction(2 * total, size << size)


def with_bit(size: int) -> list[int]:
    """For each bit, the set of the numbers below 2^size that have it, as an integer with a bit for each.

    >>> [bin(x) for x in with_bit(2)]
    ['0b1010', '0b1100']
    """
    found: list[int] = []
    for j in range(size):
        found = [*(x | x << (1 << j) for x in found), ((1 << (1 << j)) - 1) << (1 << j)]
    return found


def _by_balls(rows: Matrix, tick: Tick) -> int:
    """The sum of the distances counts, for each radius, the labellings that no ball of that radius holds."""
    size, flags = len(rows[0]), bytearray(1 + (1 << len(rows[0])) // 8)
    for row in rows:
        flags[int(row, 2) >> 3] |= 1 << (int(row, 2) & 7)
    reached, total, halves = int.from_bytes(flags, "little"), 0, with_bit(size)
    while missed := (1 << size) - reached.bit_count():
        total, inner = total + missed, reached
        for j, ones in enumerate(halves):
            tick()
            reached |= (inner & ones) >> (1 << j) | (inner << (1 << j)) & ones
    return total


def _by_profiles(rows: Matrix, tick: Tick) -> int:
    """Label one point after another, and merge the labellings that leave the same profile.

    A profile has, for each way in which a concept goes on, how far such concepts lag behind the nearest.
    """
    tails, total = list(rows), 0
    profiles = Counter({(0,) * len(tails): 1})
    for left in reversed(range(len(rows[0]))):
        places = {tail: k for k, tail in enumerate(dict.fromkeys(tail[1:] for tail in tails))}
        moves, following = [(tail[0], places[tail[1:]]) for tail in tails], Counter[tuple[int, ...]]()
        for profile, weight in profiles.items():
            tick()
            for label in "01":
                lags = [left + 2] * len(places)
                for lag, (own, k) in zip(profile, moves, strict=True):
                    lags[k] = min(lags[k], lag + (own != label))
                least = min(lags)
                total += least * weight << left
                following[tuple(min(lag - least, left) for lag in lags)] += weight
            if len(following) * len(places) > _MAX_ENTRIES:
                raise Undecided("the Rademacher average of so many points needs too much memory")
        tails, profiles = list(places), following
    return total


def neighbours(rows: Matrix, radius: Fraction, tick: Tick) -> list[int]:
    """For each concept, the set of those within the radius of it. The radius must not be negative.

    >>> neighbours(("00", "01", "11"), Fraction(1, 2), counted_steps())
    [3, 7, 6]
    """
    if len(rows) > MAX_CONCEPTS:
        raise Undecided(f"covering and packing numbers are limited to {MAX_CONCEPTS:,} concepts")
    masks, most, found = [int(row, 2) for row in rows], floor(radius * len(rows[0])), []
    for mask in masks:
        tick()
        found.append(int("".join(["01"[(mask ^ other).bit_count() <= most] for other in reversed(masks)]), 2))
    return found


def _members(chosen: int) -> Iterator[int]:
    while chosen:
        yield (position := chosen.bit_length() - 1)
        chosen ^= 1 << position


def clusters(near: Sequence[int], among: int) -> list[int]:
    """A partition into sets whose concepts are all near each other. A packing has at most one of each."""
    found = []
    while among:
        cluster, possible = 0, among
        while possible:
            cluster |= (bit := 1 << (possible.bit_length() - 1))
            possible &= near[bit.bit_length() - 1] & ~bit
        found.append(cluster)
        among &= ~cluster
    return found


def loners(near: Sequence[int], among: int) -> list[int]:
    """Concepts of which no two have a common neighbour, the loneliest first. A cover needs one for each."""
    found, taken = [], 0
    for concept in sorted(_members(among), key=lambda i: near[i].bit_count()):
        if not near[concept] & taken:
            found.append(concept)
            taken |= near[concept]
    return found


def packings(near: Sequence[int], tick: Tick) -> Iterator[list[int]]:
    """Ever larger sets of concepts of which no two are near. The last is a largest one."""
    best, stack = 0, [((1 << len(near)) - 1, list[int]())]
    while stack:
        tick()
        possible, chosen = stack.pop()
        if len(chosen) > best:
            best = len(chosen)
            yield chosen
        if len(chosen) + len(parts := clusters(near, possible)) > best:
            concept = parts[-1].bit_length() - 1
            stack += [(possible & ~(1 << concept), chosen), (possible & ~near[concept], [*chosen, concept])]


def covers(near: Sequence[int], tick: Tick) -> Iterator[list[int]]:
    """Ever smaller sets such that each concept is near a member. The last is a smallest one."""
    best, stack = len(near) + 1, [((1 << len(near)) - 1, 0, list[int]())]
    while stack:
        tick()
        uncovered, barred, chosen = stack.pop()
        if not uncovered and len(chosen) < best:
            best = len(chosen)
            yield chosen
        if uncovered and len(chosen) + len(loners(near, uncovered)) < best:
            options = min((near[i] & ~barred for i in _members(uncovered)), key=int.bit_count)
            if options:
                concept = max(_members(options), key=lambda i: (near[i] & uncovered).bit_count())
                stack += [
                    (uncovered, barred | 1 << concept, chosen),
                    (uncovered & ~near[concept], barred, [*chosen, concept]),
                ]


def covering(rows: Matrix, radius: Fraction) -> int:
    """The fewest concepts such that each concept is within the radius of one of them.

    >>> covering(("00", "01", "11"), Fraction(1, 2))
    1
    """
    return min(map(len, covers(neighbours(rows, radius, tick := counted_steps()), tick)))


def packing(rows: Matrix, radius: Fraction) -> int:
    """The most concepts of which any two are more than the radius apart.

    >>> packing(("00", "01", "11"), Fraction(1, 2))
    2
    """
    return max(map(len, packings(neighbours(rows, radius, tick := counted_steps()), tick)))
