"""A lower bound on the errors: conflicts that share no open point, and branching on whether a point is right.

The branch with the least bound is always split next, so the bound rises for as long as time allows.
"""

from __future__ import annotations

import heapq
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from symlearn.concepts.deadlines import check_time
from symlearn.concepts.finite import members
from symlearn.concepts.fitting.conflicts import Conflict, Finder
from symlearn.kernel.errors import Undecided


@dataclass(eq=False)
class Branch:
    """The concepts that get the `flipped` points wrong, and the other `fixed` ones right."""

    fixed: int
    flipped: int
    conflicts: list[Conflict]  # no two share a point that is not fixed
    split: tuple[int, Branch, Branch] | None = None  # a point, with the branches for right and for wrong

    @property
    def bound(self) -> float:
        """Each of these concepts makes so many errors at least."""
        if any(not conflict.points & ~self.fixed for conflict in self.conflicts):
            return math.inf
        return self.flipped.bit_count() + len(self.conflicts)


class Tree:
    def __init__(self, finder: Finder) -> None:
        self.finder, self.root, self.order = finder, Branch(0, 0, []), count()
        self.activity = Counter[int]()
        self.leaves: list[tuple[float, int, Branch]] = [(0, 0, self.root)]

    @property
    def lower(self) -> int:
        return int(min([self.finder.errors, *(leaf.bound for *_, leaf in self.leaves)]))

    def begin(self, deadline: float) -> None:
        self._pack(self.root, deadline)

    def grow(self, deadline: float) -> None:
        """Until the bounds meet. Past the deadline Undecided is raised, and the tree is still whole."""
        while self.leaves and (branch := self.leaves[0][2]).bound < self.finder.errors:
            check_time(deadline)
            if (point := self._point(branch)) is None:
                # Every error that is left is forced, so the other points fit unless floats missed a conflict.
                before = branch.bound, self.finder.errors
                self._pack(branch, deadline, thorough=True)
                if (branch.bound, self.finder.errors) == before:
                    raise Undecided("the concept that was found failed its check")
                children = [branch]
            else:
                bit = 1 << point
                right = Branch(branch.fixed | bit, branch.flipped, list(branch.conflicts))
                wrong = Branch(
                    right.fixed, branch.flipped | bit, [x for x in branch.conflicts if not x.points & bit]
                )
                for child in (children := [wrong, right]):
                    self._pack(child, deadline)
                branch.split = point, right, wrong
            heapq.heappop(self.leaves)
            for child in children:
                if child.bound < self.finder.errors:
                    heapq.heappush(self.leaves, (child.bound, -next(self.order) - 1, child))

    def _point(self, branch: Branch) -> int | None:
        """The open point that has been in most conflicts. One that is open alone is wrong anyway."""
        opened = [
            x for conflict in branch.conflicts if (x := conflict.points & ~branch.fixed).bit_count() > 1
        ]
        self.activity.update(points := [point for x in opened for point in members(x)])
        return max(points, key=self.activity.__getitem__, default=None)

    def _pack(self, branch: Branch, deadline: float, thorough: bool = False) -> None:
        """Add conflicts among the points that are fixed or in none yet, until no more are needed or found."""
        free, bound = self.finder.everything, branch.bound
        for taken in branch.conflicts:
            free &= ~taken.points
        while bound < self.finder.errors:
            conflict = self.finder.conflict(
                free | branch.fixed, branch.flipped, branch.fixed, deadline, thorough
            )
            if conflict is None:
                return
            branch.conflicts.append(conflict)
            free, bound = free & ~conflict.points, bound + 1 if conflict.points & ~branch.fixed else math.inf

    def nodes(self, lower: int) -> Iterator[int | list[Conflict]]:
        """In preorder, with no more branches and conflicts than this bound needs."""
        stack = [self.root]
        while stack:
            if (branch := stack.pop()).split and branch.bound < lower:
                point, right, wrong = branch.split
                stack += [wrong, right]
                yield point
            else:
                impossible = [x for x in branch.conflicts if not x.points & ~branch.fixed]
                yield impossible[:1] or branch.conflicts[: max(lower - branch.flipped.bit_count(), 0)]
