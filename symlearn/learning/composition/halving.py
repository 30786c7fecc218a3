"""The halving algorithm and its randomised form, whose hypotheses are majorities: Theorems 3 and 4."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

import numpy as np

from symlearn.concepts.classes import ConceptClass
from symlearn.concepts.points import as_points
from symlearn.concepts.queries.splittings import Splittings, splittings
from symlearn.kernel.errors import InputError
from symlearn.kernel.language.terms import Formula
from symlearn.learning.composition.cells import Arrangement, Indices, pack, separating
from symlearn.learning.composition.grid import Domain, Point
from symlearn.learning.composition.hypotheses import Composition
from symlearn.learning.composition.regions import plain
from symlearn.learning.parameters import time_left
from symlearn.solvers.integers import Mask

MAX_POINTS = 4096
MAX_ENTRIES = 200_000_000  # concepts times points


@dataclass(frozen=True, eq=False)
class Majority:
    """The vote of some concepts, with a tie counting as 0. Off the grid, it is read from its formula."""

    grid: Domain
    pool: Splittings
    voters: Indices

    @cached_property
    def mask(self) -> Mask:
        return np.asarray(2 * self.pool.labels[self.voters].sum(axis=0) > len(self.voters))

    @cached_property
    def _table(self) -> Composition:
        bits = self.pool.labels[self.voters].T
        chosen = separating(bits, self.mask)
        concepts = [plain(self.pool[int(self.voters[k])].concept, self.grid.vars) for k in chosen]
        return Composition(Arrangement(self.grid.vars, concepts), map(pack, bits[:, chosen][self.mask]))

    @property
    def formula(self) -> Formula:
        return self._table.formula

    def __call__(self, point: object) -> bool:
        if isinstance(point, tuple) and point in self.grid:
            return bool(self.mask[self.grid.position(point)])
        return self._table(point)

    def labels(self, points: object) -> Mask:
        if points is self.grid.points:
            return self.mask
        return self._table.labels(as_points(points, len(self.grid.vars)))


@dataclass(frozen=True, eq=False)
class Halving:
    """Ask the majority of the concepts that are `alive`, or with `coins` that of a random few of them.

    The coins depend only on the seed and the counterexamples, so that a replay repeats the run. A draw is
    repeated until a quarter of the living concepts share its vote at every point, which makes q certain.

    >>> from symlearn.concepts.catalogue import thresholds
    >>> from symlearn.learning.composition.grid import Grid
    >>> learner = Halving.start(thresholds(), Grid(("x",), 7))
    >>> learner.limit, learner.update((4,), False).hypothesis.mask.astype(int).tolist()
    (4, [0, 0, 0, 0, 0, 0, 1])
    """

    concepts: ConceptClass
    grid: Domain
    pool: Splittings
    alive: Indices
    coins: str | None

    @classmethod
    def start(
        cls, concepts: ConceptClass, grid: Domain, seed: int | None = None, deadline: float = math.inf
    ) -> Halving:
        if grid.size > MAX_POINTS:
            raise InputError(
                f"halving lists the class on the grid, which is limited to {MAX_POINTS:,} points"
            )
        pool = splittings(concepts, grid.points, timeout=time_left(deadline))
        if not 0 < len(pool) * grid.size <= MAX_ENTRIES:
            most = MAX_ENTRIES // grid.size
            raise InputError(f"the class has {len(pool):,} concepts on the grid; halving takes 1 to {most:,}")
        return cls(concepts, grid, pool, np.arange(len(pool)), None if seed is None else str(seed))

    @property
    def voters(self) -> int:
        """By Hoeffding's inequality, with 8 ln(2|X|) of them a draw is repeated at most half the time."""
        return len(self.pool) if self.coins is None else 6 * (2 * self.grid.size).bit_length() + 1

    @cached_property
    def limit(self) -> int:
        left, queries = len(self.pool), 1
        while left > 1:
            left, queries = left // 2 if self.coins is None else 3 * left // 4, queries + 1
        return queries

    @cached_property
    def hypothesis(self) -> Majority:
        if len(self.alive) <= self.voters:
            return Majority(self.grid, self.pool, self.alive)
        rng, ones = Random(self.coins), self.pool.labels[self.alive].sum(axis=0)
        while True:
            drawn = [rng.randrange(len(self.alive)) for _ in range(self.voters)]
            vote = Majority(self.grid, self.pool, self.alive[drawn])
            if 4 * np.where(vote.mask, ones, len(self.alive) - ones).min() >= len(self.alive):
                return vote

    def update(self, point: Point, label: bool) -> Halving | None:
        alive = self.alive[self.pool.labels[self.alive, self.grid.position(point)] == label]
        coins = self.coins and f"{self.coins} {point} {label}"
        return replace(self, alive=alive, coins=coins) if len(alive) else None
