"""Teaching sets: points on which a concept differs from all its rivals. Finding one is a covering problem."""

from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from symlearn.concepts.deadlines import check_time, share
from symlearn.concepts.finite import FiniteClass, bitset, members
from symlearn.dimensions.finite.splitting import distinct_columns, everything
from symlearn.kernel.errors import Undecided

_RIVALS_COMPARED = 64  # when choosing the one to branch on


@dataclass
class Lessons:
    """Teaching sets in the order of teaching, and the concepts that need `lower` points."""

    lower: int = 0
    hardest: list[int] = field(default_factory=lambda: [0])
    sets: dict[int, list[int]] = field(default_factory=dict)


class _Teacher:
    def __init__(self, concepts: FiniteClass, deadline: float) -> None:
        self.masks, self.columns = concepts.masks, concepts.columns
        self.useful = bitset(distinct_columns(concepts).values())
        self.neighbours: list[list[tuple[int, int]]] = [[] for _ in self.masks]  # a concept, and the point
        index = {mask & self.useful: i for i, mask in enumerate(self.masks)}
        with suppress(Undecided):  # they only speed the search up
            for mask, i in index.items():
                check_time(deadline)
                for point in members(mask):
                    if (other := index.get(mask ^ 1 << point)) is not None:
                        self.neighbours[i].append((other, point))
                        self.neighbours[other].append((i, point))

    def forced(self, concept: int, rivals: int) -> tuple[list[int], int]:
        """The points that alone tell some rival apart, and the rivals that they leave."""
        chosen = [point for other, point in self.neighbours[concept] if rivals >> other & 1]
        for point in chosen:
            rivals = self.agreeing(concept, rivals, point)
        return chosen, rivals

    def agreeing(self, concept: int, rivals: int, point: int) -> int:
        inside = rivals & self.columns[point]
        return inside if self.masks[concept] >> point & 1 else rivals ^ inside

    def options(self, concept: int, rivals: int, allowed: int, compared: int = _RIVALS_COMPARED) -> int:
        """One of these points is needed: those that tell apart a rival that is hard to tell apart."""
        own = self.masks[concept]
        differences = ((own ^ self.masks[i]) & allowed for i in islice(members(rivals), compared))
        return min(differences, key=int.bit_count)

    def greedy(self, concept: int, rivals: int, deadline: float) -> list[int]:
        chosen, rivals = self.forced(concept, rivals)
        while rivals:
            check_time(deadline)
            points = members(self.options(concept, rivals, self.useful, compared=4))
            _, point = min((self.agreeing(concept, rivals, j).bit_count(), j) for j in points)
            chosen.append(point)
            rivals = self.agreeing(concept, rivals, point)
        return chosen

    def within(self, concept: int, rivals: int, size: int, deadline: float) -> list[int] | None:
        """A teaching set of at most this size, if there is one."""
        check_time(deadline)
        chosen, rivals = self.forced(concept, rivals)
        own, stack = self.masks[concept], [(rivals, self.useful, chosen)] if len(chosen) <= size else []
        while stack:
            check_time(deadline)
            rivals, allowed, chosen = stack.pop()
            if not rivals:
                return chosen
            if (left := size - len(chosen)) == 1:
                for i in islice(members(rivals), 8):
                    if not (allowed := allowed & (own ^ self.masks[i])):
                        break
                for point in members(allowed):
                    if not self.agreeing(concept, rivals, point):
                        return [*chosen, point]
            elif left > 1 and not self.needs_more(concept, rivals, allowed, left):
                points = members(self.options(concept, rivals, allowed))
                branches = [(self.agreeing(concept, rivals, j), j) for j in points]
                children = []
                for rest, point in sorted(branches, key=lambda branch: branch[0].bit_count()):
                    allowed ^= 1 << point  # later branches do without it
                    children.append((rest, allowed, [*chosen, point]))
                stack += reversed(children)
        return None

    def needs_more(self, concept: int, rivals: int, allowed: int, size: int) -> bool:
        """Rivals that differ from the concept on disjoint sets of points need a point each."""
        own, used = self.masks[concept], 0
        some = islice(members(rivals), _RIVALS_COMPARED + 2 * size)
        for difference in sorted(((own ^ self.masks[i]) & allowed for i in some), key=int.bit_count):
            if not difference & used:
                used, size = used | difference, size - 1
        return size < 0


def teaching_sets(concepts: FiniteClass, deadline: float) -> Lessons:
    """Against the whole class. Unless time ran out, each concept has a set, of at most `lower` points.

    >>> teaching_sets(FiniteClass(["10", "01", "00"]), float("inf"))
    Lessons(lower=2, hardest=[2], sets={0: [0], 1: [1], 2: [0, 1]})
    """
    teacher, full, found = (
        _Teacher(concepts, share(deadline, 0.2)),
        everything(concepts),
        Lessons(min(len(concepts) - 1, 1)),
    )
    with suppress(Undecided):
        until = share(deadline, 0.8)
        for concept in range(len(concepts)):
            found.sets[concept] = teacher.greedy(concept, full ^ 1 << concept, until)
    with suppress(Undecided):
        for concept in sorted(found.sets, key=lambda c: -len(found.sets[c])):
            rivals = full ^ 1 << concept
            # Small sizes are quick to refute, so the lower bound comes first if there is none yet.
            if found.lower == 1 and len(found.sets[concept]) > 2:
                _raise_lower(teacher, found, concept, rivals, share(deadline, 0.1))
            while (size := len(found.sets[concept])) > found.lower:
                if (smaller := teacher.within(concept, rivals, size - 1, deadline)) is None:
                    found.lower, found.hardest = size, [concept]
                else:
                    found.sets[concept] = smaller
    return found


def _raise_lower(teacher: _Teacher, found: Lessons, concept: int, rivals: int, deadline: float) -> None:
    with suppress(Undecided):
        for size in range(found.lower, min(len(found.sets[concept]), 8)):
            if teacher.within(concept, rivals, size, deadline) is not None:
                return
            found.lower, found.hardest = size + 1, [concept]


def teaching_plan(concepts: FiniteClass, deadline: float) -> Lessons:
    """Each concept against the later ones. Within `hardest`, no concept can do with under `lower` points.

    Removing a concept never makes another harder to teach, so any that is easy enough may go next.

    >>> teaching_plan(FiniteClass(["10", "01", "00"]), float("inf")).lower
    1
    """
    teacher, left, found = _Teacher(concepts, share(deadline, 0.2)), everything(concepts), Lessons()
    with suppress(Undecided):
        until, backwards = share(deadline, 0.8), False
        while left:
            before, backwards = left, not backwards  # a chain is peeled in one sweep of the two
            for concept in sorted(members(left), reverse=backwards):
                if (points := teacher.within(concept, left ^ 1 << concept, found.lower, until)) is not None:
                    found.sets[concept], left = points, left ^ 1 << concept
            if left == before:
                found.lower, found.hardest = found.lower + 1, sorted(members(left))
    with suppress(Undecided):
        while left:
            check_time(deadline)
            concept, points = _by_halving(concepts, left)
            found.sets[concept], left = points, left ^ 1 << concept
    return found


def _by_halving(concepts: FiniteClass, cell: int) -> tuple[int, list[int]]:
    """Keep the smallest side of any point until one concept is left."""
    chosen = []
    while (size := cell.bit_count()) > 1:
        counts = ((column & cell).bit_count() for column in concepts.columns)
        _, point = min((min(n, size - n), j) for j, n in enumerate(counts) if 0 < n < size)
        cell = min(cell & concepts.columns[point], cell & ~concepts.columns[point], key=int.bit_count)
        chosen.append(point)
    return cell.bit_length() - 1, chosen
