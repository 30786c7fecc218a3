"""Look for a solution of a problem with many unknowns: descend in floats, and round to simple rationals.

Each descent stays in one cell, where every indicator and every `or` has a fixed outcome, so that its
problem is smooth.
"""

import math
import warnings
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symlearn.claims.refute.floats import Floats
from symlearn.claims.refute.metered import Budget
from symlearn.claims.refute.models.program import Array, Program
from symlearn.claims.refute.probe import balanced
from symlearn.claims.refute.shrink import complexity
from symlearn.claims.refute.views import View
from symlearn.kernel.language.terms import (
    OPPOSITE,
    And,
    Cmp,
    Formula,
    Not,
    Num,
    Var,
    conjuncts,
    map_comparisons,
)
from symlearn.kernel.numbers.rationals import to_fmpq

_STARTS = 48  # random points, of which one is descended from
_ITERATIONS = 60
_BOX = 1e3  # no unknown is larger
_NEAR = 8  # most descents go no further than this from their start, which keeps the numbers small
_ENOUGH = 0.05  # a relative margin of failure that leaves room to round
_LEAST = 1e-8  # a margin that is no rounding error
_FEASIBLE = -1e-9
_ROOM = 0.1  # the slack of the hypotheses, as a share of the margin
_STEP = 1e-6  # of a difference quotient
_REDESCENTS = 16  # to make unknowns simple
_PLAIN = tuple(map(Fraction, ("0", "1", "-1", "2", "1/2", "-2", "-1/2", "3", "1/3", "4", "1/4")))
_DENOMINATORS = (1, 2, 3, 4, 5, 8, 10, 20, 50, 100, 1000, 10**4, 10**6, 10**9)


class _Row(NamedTuple):
    """The value of one slot is at least that of another."""

    high: int
    low: int
    op: str  # ">", ">=" or "=="
    goal: bool  # whether it belongs to the failure of the conclusion


class _Cell(NamedTuple):
    rows: list[_Row]
    frozen: dict[int, bool]
    softening: float  # is added to the size of a comparison's sides, by which its margin is divided


class Optimiser:
    """Raises Undecided if floats cannot compute the problem."""

    def __init__(self, view: View, budget: Budget, seed: int) -> None:
        self.names, self.integers, self.budget = view.names, frozenset(view.integers), budget
        self.given = And(view.given)
        self.failure = Not(map_comparisons(view.show, lambda c: Cmp(c.op, *balanced(c))))
        self.program, self.random = Program(self.names), np.random.default_rng(seed)
        self.program.include(And((self.given, self.failure)))
        self.length = self.program.length
        self.low, self.high = np.full(len(self.names), -_BOX), np.full(len(self.names), _BOX)
        for part in conjuncts(self.given):
            self._bound(part)
        budget.work += 4 * self.length

    def _bound(self, part: Formula) -> None:
        match part:
            case Cmp(">" | ">=", Var(name), Num(x)) | Cmp("<" | "<=", Num(x), Var(name)) if abs(x) < 1e100:
                k = self.names.index(name)
                self.low[k] = max(self.low[k], float(x) + (_STEP if part.op in "<>" else 0))
                self.high[k] = max(self.high[k], 10 * self.low[k]) if self.high[k] == _BOX else self.high[k]
            case Cmp("<" | "<=", Var(name), Num(x)) | Cmp(">" | ">=", Num(x), Var(name)) if abs(x) < 1e100:
                k = self.names.index(name)
                self.high[k] = min(self.high[k], float(x) - (_STEP if part.op in "<>" else 0))

    def _run(self, points: Array, frozen: dict[int, bool] | None = None, safe: bool = True) -> list[Floats]:
        self.budget.work += 30 + self.length * (0.8 + points.shape[1] / 300)
        return self.program.run(points, frozen, safe)

    def _solves(self, points: Array) -> list[bool]:
        self.budget.work += 10 * len(self.given.parts)
        values = self._run(points, safe=False)
        truth = self.program.truth(self.given, values) & self.program.truth(self.failure, values)
        return list(np.broadcast_to(truth, points.shape[1]))

    def attempt(self) -> Iterator[dict[str, Fraction] | None]:
        """One descent, and its solution if it finds one. None marks a place to pause."""
        if not self.names:
            yield {} if self._solves(np.zeros((0, 1)))[0] else None
            return
        if (self.low > self.high).any():
            return
        start, cell = self._start()
        reach = self.random.choice([_NEAR, _NEAR, _BOX])
        low, high = np.maximum(self.low, start - reach), np.minimum(self.high, start + reach)
        if cell.softening >= 1 and len(start) > 1:
            # Otherwise all might shrink to 0, where most claims are tight.
            k = self.random.integers(len(start))
            low[k] = high[k] = start[k]
        found, margin = self._descend(cell, start, low, high, room=0)
        yield None
        if margin > _LEAST and (largest := np.abs(found).max()) > 2 * _NEAR:
            # A failure often survives scaling, and the descent drifts outwards.
            small = np.clip(np.where(np.abs(found) > 2, found * 2 / largest, found), self.low, self.high)
            box = np.maximum(self.low, small - _NEAR), np.minimum(self.high, small + _NEAR)
            nearer, kept = self._descend(cell, small, *box, room=0)
            found, margin = (nearer, kept) if kept > _LEAST else (found, margin)
        if margin > _LEAST:
            yield from self._rounded(cell, found, margin)

    def _start(self) -> tuple[Array, _Cell]:
        random, shape = self.random, (len(self.names), _STARTS)
        style = random.integers(4)
        if style == 0:
            points = random.choice([-1, 0, 0.5, 1, 1, 2], shape)
        else:
            points = np.exp(random.normal(0, (0.2, 0.7, 1.5)[style - 1], shape))
            points *= random.choice([1, 1 / shape[0], 0.5], (1, _STARTS))
            points *= np.where(random.random(shape) < random.choice([0, 0.3, 0.5], (1, _STARTS)), -1, 1)
        low, high = self.low[:, None], self.high[:, None]
        inside = np.where(low > -_BOX, low + np.abs(points), high - np.abs(points))
        inside = np.where(high - low < _BOX / 2, low + (high - low) * random.random(shape), inside)
        points = np.clip(np.where((points < low) | (points > high), inside, points), low, high)
        values = self._run(points)
        merit = 3 * np.minimum(self._margin(self.given, True, values), 0) + self._margin(
            self.failure, True, values
        )
        merit = np.nan_to_num(np.broadcast_to(merit, _STARTS), nan=-np.inf)
        start = points[:, int(np.argmax(merit[: random.choice([2, 8, _STARTS])]))]
        values = self._run(start[:, None])
        frozen = {
            k: bool(self.program.truth(part, values).all()) for k, part in self.program.indicators.items()
        }
        rows = [*self._rows(self.given, True, values, False), *self._rows(self.failure, True, values, True)]
        for k, part in self.program.indicators.items():
            rows += self._rows(part, frozen[k], values, False)
        # A comparison whose sides always agree constrains nothing, and would leave no room.
        values = self._run(points, frozen)
        rows = [
            row for row in dict.fromkeys(rows) if row.op == ">" or np.any(values[row.high] != values[row.low])
        ]
        return start, _Cell(rows, frozen, float(random.choice([1e-9, 1e-9, 1e-2, 1])))

    def _margin(self, formula: Formula, wanted: bool, values: list[Floats]) -> Floats:
        """How well the formula has the wanted truth, from -1 to 1."""
        if isinstance(formula, Not):
            return self._margin(formula.part, not wanted, values)
        if isinstance(formula, Cmp):
            op = formula.op if wanted else OPPOSITE[formula.op]
            x, y = (values[self.program.slots[side]] for side in (formula.left, formula.right))
            with np.errstate(all="ignore"):
                gap = (x - y) / (np.abs(x) + np.abs(y) + 1e-2)
            margins: dict[str, Floats] = {"==": -np.abs(gap), "!=": np.abs(gap), "<": -gap, "<=": -gap}
            return margins.get(op, gap)
        every = isinstance(formula, And) == wanted
        found: Floats = 1.0 if every else -1.0
        for part in formula.parts:
            found = (np.minimum if every else np.maximum)(found, self._margin(part, wanted, values))
        return found

    def _rows(self, formula: Formula, wanted: bool, values: list[Floats], goal: bool) -> list[_Row]:
        if isinstance(formula, Not):
            return self._rows(formula.part, not wanted, values, goal)
        if isinstance(formula, Cmp):
            op = formula.op if wanted else OPPOSITE[formula.op]
            x, y = self.program.slots[formula.left], self.program.slots[formula.right]
            if op == "!=":
                op = ">" if np.all(values[x] > values[y]) else "<"
            return [_Row(y, x, op.replace("<", ">"), goal) if "<" in op else _Row(x, y, op, goal)]
        if isinstance(formula, And) == wanted:
            return [row for part in formula.parts for row in self._rows(part, wanted, values, goal)]
        if not formula.parts:
            return []
        margins = [float(np.nan_to_num(np.max(self._margin(part, wanted, values)))) for part in formula.parts]
        noise = self.random.normal(0, 0.5 if goal else 0 if max(margins) >= 0 else 0.2, len(margins))
        return self._rows(formula.parts[int(np.argmax(margins + noise))], wanted, values, goal)

    def _descend(
        self, cell: _Cell, start: Array, low: Array, high: Array, room: float
    ) -> tuple[Array, float]:
        """Widen the least margin of the failure, which is the last unknown. It is -inf outside the cell."""
        from scipy.optimize import minimize  # it takes a third of a second to load

        n, rows = len(start), cell.rows
        equal = np.array([row.op == "==" for row in rows], dtype=bool)
        # A strict hypothesis keeps a little slack even while the others need none.
        shares = np.array(
            [1 if r.goal else max(room, _ROOM / 100 if r.op == ">" else 0) for r in rows], dtype=float
        )
        softening = np.array([cell.softening if row.goal else 1.0 for row in rows])[:, None]
        shares[equal] = 0
        goals, known = shares == 1, dict[bytes, tuple[Array, Array]]()

        def margins(z: Array) -> tuple[Array, Array]:
            if (key := z[:n].tobytes()) not in known:
                steps = _STEP * (np.abs(z[:n]) + 1e-2)
                points = z[:n, None] + np.hstack([np.zeros((n, 1)), np.diag(steps), -np.diag(steps)])
                values, sides = self._run(points, cell.frozen), np.empty((2, len(rows), 2 * n + 1))
                for k, row in enumerate(rows):
                    sides[0, k], sides[1, k] = values[row.high], values[row.low]
                with np.errstate(all="ignore"):
                    gaps = (sides[0] - sides[1]) / (np.abs(sides).sum(axis=0) + softening)
                gaps = np.where(np.isfinite(gaps), gaps, -2.0)
                known.clear()
                known[key] = gaps[:, 0], (gaps[:, 1 : n + 1] - gaps[:, n + 1 :]) / (2 * steps)
                self.budget.work += 60 + len(rows) * (1 + n * n / 800)
            return known[key]

        def constraint(kind: str, chosen: NDArray[np.bool_]) -> dict[str, object]:
            def weights(z: Array) -> Array:  # hypotheses get no slack from a negative margin
                return np.where(goals | (z[n] > 0), shares, 0.0)

            return {
                "type": kind,
                "fun": lambda z: (margins(z)[0] - weights(z) * z[n])[chosen],
                "jac": lambda z: np.column_stack([margins(z)[1], -weights(z)])[chosen],
            }

        def reached(z: Array) -> float:
            gaps = margins(z)[0]
            inside = (np.where(equal, -np.abs(gaps), gaps)[~goals] >= _FEASIBLE).all()
            return float(min([_ENOUGH, *gaps[goals]])) if inside else -math.inf

        z = np.append(np.clip(start, low, high), 0.0)
        z[n] = min([_ENOUGH, *margins(z)[0][goals]])
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            z = minimize(
                lambda z: -z[n],
                z,
                jac=lambda _: -np.eye(n + 1)[n],
                method="SLSQP",
                bounds=list(zip([*low, -2.0], [*high, _ENOUGH], strict=True)),
                constraints=[
                    constraint(*pair) for pair in (("eq", equal), ("ineq", ~equal)) if pair[1].any()
                ],
                options={"maxiter": _ITERATIONS, "ftol": 1e-11},
            ).x
        self.budget.work += 500
        return z[:n], reached(z) if np.isfinite(z).all() else -math.inf

    def _rounded(self, cell: _Cell, point: Array, margin: float) -> Iterator[dict[str, Fraction] | None]:
        """Fix the unknowns one by one at simple values, and let the others make up for it."""
        reach = max(_NEAR, np.abs(point).max())
        low, high = np.maximum(self.low, -reach), np.minimum(self.high, reach)
        exact: dict[str, Fraction] = {}
        inner, slack = self._descend(cell, point, low, high, _ROOM)
        room = _ROOM if slack > _LEAST else 0
        point, margin = (inner, slack) if room else (point, margin)
        redescents = _REDESCENTS
        for k, name in enumerate(self.names):
            options = self._options(name, point[k])
            found = self._first_that_solves(point, k, options)
            allowed = [x for x in options if low[k] - _STEP < x < high[k] + _STEP and _is_plain(x)]
            if found is None or not _is_plain(found):
                tried = sorted(allowed, key=lambda x: abs(float(x) - point[k]) + 0.1 * _weight(x))[:2]
                for x in [*tried, *sorted(options, key=lambda x: abs(float(x) - point[k]) > 1e-3)[:1]]:
                    if x == found or (redescents <= 0 and found is not None):
                        break
                    redescents -= 1
                    low[k] = high[k] = float(x)
                    moved, kept = self._descend(cell, point, low, high, room)
                    yield None
                    if kept > max(_LEAST, margin / 30):
                        point, found = moved, x
                        break
            exact[name] = found = (
                min(options, key=lambda x: abs(float(x) - point[k]) > 1e-7) if found is None else found
            )
            point[k] = low[k] = high[k] = float(found)
        for k, name in enumerate(self.names):
            simpler = self._first_that_solves(point, k, [*self._options(name, point[k]), exact[name]])
            exact[name] = exact[name] if simpler is None else min(simpler, exact[name], key=_weight)
            point[k] = float(exact[name])
        yield exact if self._solves(point[:, None])[0] else None

    def _options(self, name: str, x: float) -> list[Fraction]:
        near = (Fraction(way(x * q), q) for q in _DENOMINATORS for way in (math.floor, math.ceil))
        found = dict.fromkeys((*_PLAIN, *near, Fraction(x).limit_denominator(1000)))
        return sorted((y for y in found if y.denominator == 1 or name not in self.integers), key=_weight)

    def _first_that_solves(self, point: Array, k: int, options: list[Fraction]) -> Fraction | None:
        points = np.repeat(point[:, None], len(options), axis=1)
        points[k] = list(map(float, options))
        return next((x for x, works in zip(options, self._solves(points), strict=True) if works), None)


def _weight(x: Fraction) -> float:
    return complexity(to_fmpq(x))


def _is_plain(x: Fraction) -> bool:
    return x in _PLAIN
