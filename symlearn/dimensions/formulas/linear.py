"""Classes that are halfspaces in a space of features, where shattering is linear independence."""

import random
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain, combinations_with_replacement, islice

from flint import fmpq_mat, fmpz_mat, nmod_mat

from symlearn.concepts.lifting import Lifted, lift
from symlearn.concepts.points import as_points
from symlearn.dimensions.formulas.labellings import Found, all_labellings
from symlearn.kernel.checks.geometry.lifting import Lifting, lifting
from symlearn.kernel.checks.shattering import PRIME, Parameters, Point, Subject, independent
from symlearn.solvers.rounding import primitive


def _pivots(rows: Sequence[Sequence[int]]) -> list[int]:
    """As many independent columns as there are, and early ones."""
    echelon: nmod_mat | fmpz_mat
    echelon, rank = nmod_mat(fmpz_mat(rows), PRIME).rref()
    if rank < min(len(rows), len(rows[0])):
        echelon, _, rank = fmpz_mat(rows).rref()
    return [next(j for j in range(i, len(rows[0])) if echelon[i, j] != 0) for i in range(rank)]


def _rows(form: Lifting, points: Sequence[Point]) -> list[Sequence[int]]:
    lifted = lift(form, as_points(points, len(form.family.vars))).rows.tolist()
    return [*(condition.row for condition in form.conditions), *lifted]


class Solved(Mapping[str, Parameters]):
    """Parameters for each labelling of independent points, by solving "value = ±1" when asked."""

    def __init__(self, form: Lifting, points: Sequence[Point]) -> None:
        self._form, self._points = form, points

    @cached_property
    def _system(self) -> tuple[Lifted, list[int], fmpz_mat]:
        rows = _rows(self._form, self._points)
        columns = _pivots(rows)
        inverse, _ = fmpq_mat([[row[j] for j in columns] for row in rows]).inv().numer_denom()
        return lift(self._form, as_points(self._points, len(self._form.family.vars))), columns, inverse

    def __getitem__(self, labels: str) -> Parameters:
        if not isinstance(labels, str) or len(labels) != len(self._points) or labels.strip("01"):
            raise KeyError(labels)
        lifted, columns, inverse = self._system
        signs = fmpz_mat([[1]] * len(self._form.conditions) + [[1 if x == "1" else -1] for x in labels])
        solution = dict(zip(columns, map(int, (inverse * signs).entries()), strict=True))
        weights = primitive([solution.get(j, 0) for j in range(len(self._form.features))])
        parameters: Parameters = lifted.concept(weights).parameters
        return parameters

    def __iter__(self) -> Iterator[str]:
        return all_labellings(len(self._points))

    def __len__(self) -> int:
        return 1 << len(self._points)


def independent_points(subject: Subject) -> Found | None:
    """As many small points with independent features as there are.

    >>> from symlearn.kernel.language.families import built_in
    >>> [tuple(map(int, p)) for p in independent_points(Subject(built_in("balls", ["x", "y"]))).points]
    [(0, 0), (1, 0), (0, 1)]
    """
    family = subject.family
    if (form := lifting(family)) is None:
        return None
    axes, size, rng = range(len(family.vars)), len(form.features), random.Random(0)
    steps = (step for total in range(size + 2) for step in combinations_with_replacement(axes, total))
    lattice = islice(([step.count(k) for k in axes] for step in steps), size + 30)
    scattered = ([rng.randint(-reach, reach) for _ in axes] for reach in range(2, size + 60))
    pool = list(filter(subject.admits, (tuple(map(Fraction, p)) for p in chain(lattice, scattered))))
    fixed = len(form.conditions)
    for candidates in (pool[: size + 30], pool) if pool else ():
        pivots = _pivots(list(zip(*_rows(form, candidates), strict=True)))
        points = tuple(candidates[i - fixed] for i in pivots if i >= fixed)
        if len(pivots) == size:
            break
    return Found(points, Solved(form, points)) if pool and independent(family, points) else None


def dependent_labellings(form: Lifting, points: Sequence[Point]) -> list[str]:
    """The two sides of a linear dependence among the points and the conditions: Radon's partition.

    >>> from symlearn.kernel.language.families import built_in
    >>> sorted(dependent_labellings(lifting(built_in("halfspaces", ["x"])), [(0,), (1,), (2,)]))
    ['010', '101']
    """
    rows = _rows(form, points)
    basis, nullity = fmpz_mat(rows).transpose().nullspace()
    weights = [basis[i, 0] for i in range(len(form.conditions), len(rows))]
    return ["".join("01"[sign * w > 0] for w in weights) for sign in (1, -1) if nullity]
