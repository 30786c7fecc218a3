"""The linear engine: the splittings of a class with a lifting are the chambers of its lifted points."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import groupby
from typing import cast

import numpy as np

from symlearn.concepts.concept import Concept
from symlearn.concepts.lifting import Lifted, condition_rows, lift
from symlearn.concepts.points import Points
from symlearn.kernel.checks.geometry.lifting import Lifting
from symlearn.kernel.checks.geometry.splittings import Values, labeller
from symlearn.kernel.checks.reals import real_json
from symlearn.kernel.errors import InputError, Undecided
from symlearn.kernel.evaluation.evaluate import holds
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.terms import TRUE
from symlearn.kernel.numbers.rationals import rational_text
from symlearn.runtime.executors import results
from symlearn.solvers.arrangements import counting
from symlearn.solvers.arrangements.arithmetic import (
    BATCH,
    independent,
    near_product,
    primitive,
    product,
    size,
)
from symlearn.solvers.arrangements.chambers import Chambers
from symlearn.solvers.arrangements.pieces import Piece, is_pointed, pieces
from symlearn.solvers.integers import Integers, Mask, compact

MAX_LIFTED = 10**7  # points times parameters
_LONG = 10**600  # Python may refuse to print longer integers
_OVERHEAD = 40  # bytes that a splitting takes besides its labels


class TooLarge(InputError, Undecided):
    """The job was refused before it began."""


@dataclass(frozen=True, eq=False)
class LinearBatch:
    """Splittings whose labels are known. Their witnesses are worked out, and checked, on first use."""

    points: Points
    lifted: Lifted
    piece: Piece
    chambers: Chambers

    def __len__(self) -> int:
        return len(self.chambers)

    @property
    def labels(self) -> Mask:
        negative = self.chambers.negative()[:, self.piece.conditions :]
        return negative if self.lifted.lifting.strict else ~negative

    def parts(self) -> Iterator[LinearBatch]:
        """In pieces whose witnesses take little time and memory."""
        step = min(4096 if _is_plain(self.lifted.lifting) else 256, 1 + BATCH // len(self.piece.rows))
        for start in range(0, len(self), step):
            yield replace(self, chambers=self.chambers.take(slice(start, start + step)))

    @cached_property
    def weights(self) -> Integers:
        form = self.lifted.lifting
        weights = primitive(product(self.chambers.points(), self.piece.embedding), axis=1)
        conditions, strict = condition_rows(form)
        values, margins = near_product(weights, self.lifted.rows.T), near_product(weights, conditions.T)
        labels = values > 0 if form.strict else values >= 0
        if (labels != self.labels).any() or np.where(strict, margins <= 0, margins < 0).any():
            raise Undecided("a witness failed its check")
        return weights

    def concept(self, k: int) -> Concept:
        concept = self.lifted.concept(self.weights[k].tolist())
        # A change of parameters is not trusted: the formula itself must agree on every point.
        if not _is_plain(self.lifted.lifting):
            values = cast(Values, concept.parameters)  # a lifting gives rational ones
            allowed = concept.family.where == TRUE or holds(concept.family.where, values)
            if not allowed or self._labeller(values) != "".join(["01"[x] for x in self._labels[k].tolist()]):
                raise Undecided("a witness failed its check")
        return concept

    @cached_property
    def _labels(self) -> Mask:
        return self.labels

    @cached_property
    def _labeller(self) -> Callable[[Values], str]:
        family = self.lifted.lifting.family
        return labeller(family.formula, family, list(self.points))

    @cached_property
    def _concepts(self) -> list[Concept]:
        return [self.concept(k) for k in range(len(self))]

    def texts(self) -> list[str]:
        form = self.lifted.lifting
        if (
            _is_plain(form)
            and all(list(x.values()) == [1] for x in form.features)
            and size(self.weights) < _LONG
        ):
            # Printing terms is slow. A plain sum is spelt directly, if a sample comes out the same.
            sample = [(-1) ** i * (i + 2) for i in range(len(form.slots))]
            if _sums(form, np.array([sample])) == [self.lifted.concept(sample).text]:
                return _sums(form, self.weights)
        return [concept.text for concept in self._concepts]

    def parameters(self) -> list[Json]:
        if not _is_plain(form := self.lifted.lifting):
            return [{name: real_json(x) for name, x in c.parameters.items()} for c in self._concepts]
        names, spell = [name for (name,) in form.slots], str if size(self.weights) < _LONG else rational_text
        return [dict(zip(names, map(spell, row), strict=True)) for row in self.weights.tolist()]


def _is_plain(form: Lifting) -> bool:
    """Whether the weights are the parameters."""
    return bool(form.slots[0]) and not any(form.shifts)


def _sums(form: Lifting, weights: Integers) -> list[str]:
    """The weighted sums of the features, which are monomials. All are spelt in one string, for speed."""
    template = ""
    for feature in form.features:
        powers = ((x, len(list(run))) for x, run in groupby(sorted(*feature, key=form.family.vars.index)))
        template += "%+d" + "".join(f"*{x}^{k}" if k > 1 else f"*{x}" for x, k in powers)
    text = f"\n{template}" * len(weights) % tuple(weights.reshape(-1).tolist())
    text = re.sub(r"\+0[^-+\n]*", "", text).replace("+1*", "+").replace("-1*", "-")
    text = text.replace("+", " + ").replace("-", " - ").replace("\n + ", "\n").replace("\n - ", "\n-")
    end = " > 0" if form.strict else " >= 0"
    return [(line or "0") + end for line in text.split("\n")[1:]]


def _lift(form: Lifting, points: Points) -> Lifted:
    if len(points) * len(form.slots) > MAX_LIFTED:
        raise TooLarge(f"points times parameters is past the limit of {MAX_LIFTED:,}")
    return lift(form, points)


def _pieces(lifted: Lifted, open_: bool, deadline: float) -> Iterator[Piece]:
    rows = -lifted.rows if lifted.lifting.strict else lifted.rows  # a·w > 0 is the negation of -a·w >= 0
    for piece in pieces(rows, *condition_rows(lifted.lifting), deadline, open_):
        # A point whose row is zero on the piece lies on the boundary of each of its concepts.
        if piece and (not open_ or (piece.rows[piece.conditions :] != 0).any(axis=1).all()):
            yield piece


def _about(number: int) -> str:
    digits = rational_text(number)
    return f"{number:,}" if len(digits) < 8 else f"{digits[0]}.{digits[1]}e{len(digits) - 1}"


def _size(piece: Piece, most: int) -> tuple[int, str]:
    """An estimate of the chambers that the piece has to visit, and the same in words."""
    halves = 2 if piece.conditions else 1
    found, short = counting.estimate(piece.rows, 1000 * most)
    bound = counting.cover(*piece.rows.shape) // halves
    found = min(found // halves, bound)
    number = f"{_about(found)} or more" if short else _about(found)
    words = f"an estimated {number} splittings (Cover's bound is {_about(bound)})"
    return found, f"{words} before the conditions are applied" if piece.conditions > 1 else words


def _check_size(piece: Piece, most: int, advice: str) -> None:
    if counting.cover(*piece.rows.shape) > most and (found := _size(piece, most))[0] > most:
        raise TooLarge(f"there are {found[1]}, and the limit for these points is {_about(most)}; {advice}")


def check_size(form: Lifting, points: Points, most: int, advice: str) -> None:
    """Refuse a job with plainly more than so many splittings.

    >>> from symlearn.concepts.points import as_points
    >>> from symlearn.kernel.language.families import built_in
    >>> from symlearn.kernel.checks.geometry.lifting import lifting
    >>> check_size(lifting(built_in("thresholds", ["x"])), as_points([1, 2, 3], 1), 4, "")
    """
    rows = _lift(form, points).rows
    if piece := next(pieces(rows, *condition_rows(form), math.inf)):
        _check_size(piece, most, advice)


def batches(
    form: Lifting, points: Points, room: int, advice: str, deadline: float, open_: bool = False
) -> Iterator[LinearBatch]:
    """Refuses, with the advice, a list that would take more than `room` bytes.

    >>> from symlearn.concepts.points import as_points
    >>> from symlearn.kernel.language.families import built_in
    >>> from symlearn.kernel.checks.geometry.lifting import lifting
    >>> rays = lifting(built_in("thresholds", ["x"]))
    >>> [batch.texts() for batch in batches(rays, as_points([0, 4], 1), 10**6, "", math.inf)]
    [['x >= -1', 'x >= 1', 'x >= 5']]
    """
    lifted = _lift(form, points)
    for piece in _pieces(lifted, open_, deadline):
        _check_size(piece, room // (len(points) + _OVERHEAD), advice)
        tasks = (partial(LinearBatch, points, lifted, piece, found) for found in piece.chambers())
        yield from filter(None, results(tasks, None, deadline))


def summands(
    form: Lifting, points: Points, executor: Executor | None, deadline: float, open_: bool = False
) -> Iterator[Fraction]:
    """Numbers that add up to the count.

    >>> from symlearn.concepts.points import as_points
    >>> from symlearn.kernel.language.families import built_in
    >>> from symlearn.kernel.checks.geometry.lifting import lifting
    >>> print(sum(summands(lifting(built_in("balls", ["x"])), as_points([1, 2, 3], 1), None, math.inf)))
    7
    """
    for piece in _pieces(_lift(form, _on_one_scale(points)), open_, deadline):
        if piece.conditions > 1:
            _check_size(piece, counting.MAX_WORK // (len(points) + _OVERHEAD), "use fewer points")
            sizes = (partial(Fraction, len(found)) for found in piece.chambers())
            yield from results(sizes, None, deadline)
            continue
        if (tasks := counting.tasks(piece.rows)) is None:
            raise TooLarge(f"there are {_size(piece, counting.MAX_WORK)[1]}, which is too many even to count")
        # One condition keeps one of each chamber and its opposite.
        yield from (Fraction(part, 1 + piece.conditions) for part in results(tasks, executor, deadline))


def _on_one_scale(points: Points) -> Points:
    """Points on a grid of tenths have symmetries that their rows in lowest terms would hide."""
    scale = 1
    for denominator in set(points.denominators.tolist()):
        if (scale := math.lcm(scale, denominator)) > 10**6:
            return points
    if scale == 1:
        return points
    numerators = points.numerators.astype(object) * (scale // points.denominators)[:, None]
    return Points(compact(numerators), np.full(len(points), scale))


def bounds(form: Lifting, points: Points, deadline: float) -> tuple[int, int | None]:
    """A bound on the VC dimension of the class on these points, and Cover's bound on the count.

    Cover counted chambers. His bound is None if a splitting may need a point on its boundary.

    >>> from symlearn.concepts.points import as_points
    >>> from symlearn.kernel.language.families import built_in
    >>> from symlearn.kernel.checks.geometry.lifting import lifting
    >>> bounds(lifting(built_in("halfspaces", ["x"])), as_points([1, 2, 3], 1), math.inf)
    (2, 6)
    """
    rows, (conditions, strict) = _lift(form, points).rows, condition_rows(form)
    rank = len(independent(rows.T))
    # One strict condition can be scaled to an equation, which takes a dimension away.
    vc = len(independent(np.vstack([rows, conditions[strict][:1]]).T)) - 1 if strict.any() else rank
    distinct = len(set(map(tuple, rows.tolist())))
    return max(vc, 0), counting.cover(distinct, rank) if is_pointed(rows, deadline) else None
