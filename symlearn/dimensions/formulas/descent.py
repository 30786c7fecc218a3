"""Guess a shattered set in floating point, round it, and have the kernel check it.

The points and one concept for each labelling move together, by damped Gauss-Newton steps on the margins
that are too small. A concept that is stuck is replaced by the best of many variations on the others.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import count, islice

import numpy as np

from symlearn.dimensions.formulas.labellings import Found, all_labellings
from symlearn.dimensions.formulas.margins import Margins
from symlearn.kernel.checks.shattering import Subject, check_witnesses
from symlearn.kernel.errors import Rejected
from symlearn.solvers.integers import Floats, Mask

_DENOMINATORS = (1, 2, 3, 4, 5, 8, 10, 20, 50, 100, 200, 1000, 10**4, 10**6)
_POOL = 512
_STEPS = 6  # between replacements
_CLEAR = 1e-7  # a margin that is no rounding error


@dataclass(frozen=True)
class _State:
    points: Floats
    parameters: Floats
    room: float  # the margin that is aimed at


class _Search:
    def __init__(self, subject: Subject, size: int) -> None:
        self.subject, self.family, self.margins = subject, subject.family, Margins(subject)
        self.labels = np.array([[x == "1" for x in labels] for labels in all_labellings(size)])
        self.rng = np.random.default_rng(size)
        constants = abs(self.margins.coefficients[self.margins.coefficients != 0])
        # Constants in the formula fix a scale, which may be theirs, their inverse or a root of either.
        self.scales = [c**power for c in (constants.min(), constants.max()) for power in (1, 0.5, -1)]

    def starts(self) -> Iterator[_State]:
        size, dimension, rng = self.labels.shape[1], len(self.family.vars), self.rng
        for attempt in count():
            points = rng.normal(size=(size, dimension))
            if attempt % 3 != 2 and dimension > 1:  # spread over a sphere
                for _ in range(20):
                    apart = points[:, None] - points
                    points += (apart / (0.1 + (apart**2).sum(axis=2, keepdims=True)) ** 1.5).mean(axis=1)
                    points /= np.linalg.norm(points, axis=1, keepdims=True)
                points += rng.normal(size=points.shape) * 0.15 * (attempt % 3)
            scale = 2 ** rng.uniform(-1.5, 2) * (rng.choice(self.scales) if attempt % 2 else 1)
            shift = rng.normal(size=dimension) * (2 if attempt % 4 == 3 else 0)
            parameters = rng.normal(size=(len(self.labels), len(self.family.parameters))) * scale
            yield _State((points + shift) * scale, parameters, scale * 10 ** rng.uniform(-2.3, -1))

    def replace(self, state: _State, stuck: Mask) -> _State:
        rng, old = self.rng, state.parameters
        first, second = old[rng.integers(len(old), size=(2, _POOL))]
        kind, spread = rng.integers(4, size=(_POOL, 1)), abs(state.points).mean() + state.room
        noise = rng.normal(size=first.shape) * spread * 2 ** rng.uniform(-3, 2, (_POOL, 1))
        crossed = np.where(
            np.arange(old.shape[1]) < rng.integers(old.shape[1] + 1, size=(_POOL, 1)), first, second
        )
        pool = np.choose(kind, [noise, first + noise / 2, crossed, (first + second) / 2])
        one, zero = (np.sqrt(np.maximum(state.room - m, 0)) for m in self.margins.sides(state.points, pool))
        losses = np.nan_to_num(self.labels[stuck] @ one.T + ~self.labels[stuck] @ zero.T, nan=np.inf)
        parameters = old.copy()
        parameters[stuck] = pool[(losses * rng.uniform(1, 2, losses.shape)).argmin(axis=1)]
        return _State(state.points, parameters, state.room)

    def step(self, state: _State, move: bool) -> tuple[_State, Floats]:
        """The next state, and each concept's least margin in this one.

        Concepts interact only through the points, so they are eliminated first, as in bundle adjustment.
        """
        margins, along_point, along_parameters = self.margins.at(state.points, state.parameters, self.labels)
        short = np.maximum(state.room - margins, 0)
        size, active = margins.shape[1], (short > 0)[:, :, None]
        jacobian, along_point = along_parameters * active, along_point * active
        gram = jacobian @ jacobian.transpose(0, 2, 1)
        damping = 0.004 * gram.diagonal(axis1=1, axis2=2) + 1e-4
        inverse = np.linalg.inv(gram + damping[:, :, None] * np.eye(size))
        wanted, shift = 1.5 * short, np.zeros_like(state.points)
        if move:
            # A hopeless concept would pull the points into one another, so it counts for less.
            trust = inverse / (1 + (short.max(axis=1) / state.room / 2) ** 2)[:, None, None]
            system = np.einsum("lij,lia,ljb->iajb", trust, along_point, along_point, optimize=True)
            pull = np.einsum("li,lia->ia", (trust @ wanted[:, :, None])[:, :, 0], along_point).ravel()
            shift = np.linalg.solve(system.reshape(shift.size, -1) + np.eye(shift.size), pull).reshape(
                shift.shape
            )
            shift *= min(1, 0.2 * state.points.std() / (abs(shift).max() + 1e-12) + 1e-3)
            wanted = wanted - (along_point * shift).sum(axis=2)
        change = ((inverse @ wanted[:, :, None]) * jacobian).sum(axis=1)
        reach = np.linalg.norm(state.parameters, axis=1, keepdims=True) + abs(state.points).mean()
        change *= np.minimum(1, 0.5 * reach / (np.linalg.norm(change, axis=1, keepdims=True) + 1e-12))
        least = margins.min(axis=1)
        if not move:
            change[least > state.room / 4] = 0
        return _State(state.points + shift, state.parameters + change, state.room), least

    def fit(self, state: _State, move: bool, patience: int) -> _State | None:
        """Go on until all labellings are given, or their number has not grown for so many rounds.

        The points stay put while the concepts make headway, since bad concepts would pull them together.
        """
        fewest, idle = len(self.labels) + 1, 0
        while idle < patience:
            moving, history = move and idle > 0, list[Floats]()
            for _ in range(_STEPS):
                following, least = self.step(state, moving)
                if (least > state.room / 20).all():
                    return state
                state, history = following, [*history, least]
            missing = (~(least > 0)).sum()
            fewest, idle = (missing, 0) if missing < 0.97 * fewest else (fewest, idle + 1)
            stuck = ~(least > 0) & ~(least > history[-3] * 0.7)  # wrong, and not closing in
            state = self.replace(state, stuck & (self.rng.random(len(stuck)) < 0.6))
            if idle and move:
                state = _State(state.points, state.parameters, state.room * 0.8)
        return None

    def rounded(self, state: _State) -> Found | None:
        """Integer points if the class lets them be scaled, and else the smallest denominator that works."""
        for k in _DENOMINATORS:
            numerators = np.rint(state.points * k)
            if len(np.unique(numerators, axis=0)) < len(numerators):
                continue
            for denominator in dict.fromkeys((1, k)) if k <= 20 else (k,):
                start = _State(numerators / denominator, state.parameters, state.room * k / denominator / 2)
                if (fitted := self.fit(start, False, 2)) and (found := self.exact(fitted, denominator)):
                    return found
        return None

    def exact(self, state: _State, denominator: int) -> Found | None:
        chosen = np.full(len(self.labels), 10**12)
        for k in reversed(_DENOMINATORS):
            margins = self.margins.at(state.points, np.rint(state.parameters * k) / k, self.labels)[0]
            chosen[(margins > _CLEAR * state.room).all(axis=1)] = k
        points = tuple(_fractions(point, denominator) for point in state.points)
        witnesses = {
            labels: dict(zip(self.family.parameters, _fractions(values, k), strict=True))
            for labels, values, k in zip(
                all_labellings(len(points)), state.parameters, chosen.tolist(), strict=True
            )
        }
        with suppress(Rejected):
            check_witnesses(self.family, points, witnesses)
            if all(map(self.subject.admits, points)):
                return Found(points, witnesses)
        return None


def _fractions(values: Floats, denominator: int) -> tuple[Fraction, ...]:
    return tuple(Fraction(round(x * denominator), denominator) for x in values.tolist())


def descend(subject: Subject, size: int, tries: int | None = None) -> Found | None:
    """
    >>> from symlearn.kernel.language.families import parse_family
    >>> len(descend(Subject(parse_family("(x - a)^2 + (y - b)^2 <= 1", ["x", "y"])), 3).witnesses)
    8
    """
    with np.errstate(all="ignore"), suppress(OverflowError):  # a constant may be too large for a float
        search = _Search(subject, size)
        for start in islice(search.starts(), tries):
            with suppress(np.linalg.LinAlgError):
                if (fitted := search.fit(start, True, 8)) and (found := search.rounded(fitted)):
                    return found
    return None
