"""Conflicts of a class with a lifting. One linear program serves every query, from its last basis."""

from functools import cache

import numpy as np

from symlearn.concepts.consistency.answers import Sample
from symlearn.concepts.consistency.pieces import bits
from symlearn.concepts.consistency.proofs import sum_json
from symlearn.concepts.finite import bitset, unpack
from symlearn.concepts.fitting.conflicts import Conflict, Finder
from symlearn.concepts.lifting import condition_rows, lift, required_lifting
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.terms import TRUE
from symlearn.solvers.float_guess import descend_hinge, whitened
from symlearn.solvers.highs import Program
from symlearn.solvers.integers import Floats, Indices, Mask
from symlearn.solvers.simplex import circuit

_RESIDUAL_COST = 1e6  # against 1 for a conflict's weight on open points, so that any conflict is cheaper
_NOISE = 1e-10
_TRIMMED = (0.3, 0.1, 0.03)  # the share of the errors that is given up at a time
_BATCH = 200  # rows that enter the program at a time


class ByProgram(Finder):
    """The rows are each point with its own label, then each with the other, and then the conditions."""

    def __init__(self, family: Family, sample: Sample, engine: str) -> None:
        super().__init__(family, sample, engine)
        self.lifted, count = lift(form := required_lifting(family), sample.points), len(sample)
        own, (conditions, strict) = (
            self.lifted.rows * np.where(sample.labels, 1, -1)[:, None],
            condition_rows(form),
        )
        self.rows = np.vstack([own, -own, conditions])
        self.strict = np.concatenate([sample.labels == form.strict, sample.labels != form.strict, strict])
        self.conditions = list(range(2 * count, len(self.rows)))
        self.floats = whitened(self.rows)
        self.width = width = self.floats.shape[1]
        self.program = Program(np.eye(width + 1)[width])
        self.program.add(
            np.vstack([np.eye(width, width + 1), -np.eye(width, width + 1)]),
            np.full(2 * width, _RESIDUAL_COST),
        )
        self.entered = np.zeros(0, np.intp)  # the row of each further column
        self.allowed, self.costs = np.zeros(0, bool), np.zeros(0)
        self.scale = cache(lambda i: self.lifted.scale(i, sample.points[i]))
        self._add(np.array([*range(0, count, 1 + count // _BATCH), *self.conditions], np.intp))

    def improve(self, deadline: float) -> None:
        """Fit by least squares, give up the worst errors, and repeat until the rest fit."""
        count, best = len(self.sample), np.zeros(self.width)
        for part in _TRIMMED:
            kept, weights = np.arange(len(self.rows)) // max(count, 1) != 1, np.zeros(self.width)
            kept[self.conditions] = True
            while True:
                weights = descend_hinge(self.floats[kept], weights, deadline)
                margins = self.floats[:count] @ weights
                best = max(best, weights, key=lambda w: (self.floats[:count] @ w > 0).sum())
                if not len(wrong := np.flatnonzero(kept[:count] & (margins <= 0))):
                    break
                kept[wrong[np.argsort(margins[wrong])[: 1 + int(part * len(wrong))]]] = False
            self._try(best, deadline)

    def _try(self, weights: Floats, deadline: float) -> None:
        """Offer a concept for the points that the weights seem to get right, if those are more than ever."""
        right = self.floats[: len(self.sample)] @ weights > _NOISE
        if len(right) - right.sum() < self.errors:
            self.decided(bits(right), 0, deadline)

    def conflict(
        self, points: int, flipped: int, fixed: int, deadline: float, thorough: bool
    ) -> Conflict | None:
        masks = unpack([points & ~flipped, flipped, fixed], len(self.sample))
        wanted = np.concatenate([masks[0], masks[1], np.ones(len(self.conditions), bool)])
        costs = np.concatenate([~masks[2], np.zeros(len(self.rows) - len(self.sample))])
        while True:
            self._pose(wanted, costs)
            if (optimum := self.program.solve(deadline)) is None:
                break
            if optimum.values[: 2 * self.width].sum() < _NOISE:
                support = self.entered[optimum.values[2 * self.width :] > _NOISE].tolist()
                if (multipliers := circuit(self.rows, self.strict, support)) is not None:
                    return self._proved(multipliers, deadline)
                thorough = True
                break
            if not self._enter(wanted, optimum.prices):
                self._try(optimum.prices[: self.width], deadline)
                break
        return self.decided(points, flipped, deadline) if thorough else None

    def _pose(self, wanted: Mask, costs: Floats) -> None:
        wanted, costs = wanted[self.entered], costs[self.entered]
        if len(changed := np.flatnonzero(wanted != self.allowed)):
            self.program.allow(2 * self.width + changed, wanted[changed])
        if len(changed := np.flatnonzero(costs != self.costs)):
            self.program.charge(2 * self.width + changed, costs[changed])
        self.allowed, self.costs = wanted, costs

    def _enter(self, wanted: Mask, prices: Floats) -> bool:
        """Add the rows that the dual solution violates most. Return whether there were any."""
        outside = wanted.copy()
        outside[self.entered] = False
        slack = self.floats @ prices[: self.width] - self.strict * prices[self.width] / 2
        if not len(suspects := np.flatnonzero(outside & (slack < 0))):
            return False
        self._add(suspects[np.argsort(slack[suspects])[:_BATCH]])
        return True

    def _add(self, new: Indices) -> None:
        self.program.add(np.column_stack([-self.floats[new], self.strict[new]]), np.zeros(len(new)))
        self.entered = np.append(self.entered, new)
        self.allowed, self.costs = (
            np.append(self.allowed, [True] * len(new)),
            np.append(self.costs, [0] * len(new)),
        )

    def _proved(self, multipliers: dict[int, int], deadline: float) -> Conflict | None:
        count = len(self.sample)
        weights = {k % count: y for k, y in multipliers.items() if k < 2 * count}
        flipped = bitset(k - count for k in multipliers if count <= k < 2 * count)
        if self.family.where != TRUE:  # its comparisons are numbered otherwise than the lifting's conditions
            return self.decided(bitset(weights), flipped, deadline)
        positive, negative = (
            [i for i in sorted(weights) if (self.positive ^ flipped) >> i & 1 == side] for side in (1, 0)
        )
        return Conflict(
            positive, negative, sum_json([weights[i] * self.scale(i) for i in positive + negative])
        )
