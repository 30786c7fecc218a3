"""Exact sums of squares: Clarabel finds Gram matrices in floating point, and they are rounded to rationals.

An inequality with a point of equality has only singular Gram matrices, which rounding would spoil. Their
kernels are then read from the numerical solution, and the program is solved again on the smaller face.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement
from math import sqrt
from typing import Any, NamedTuple

import clarabel
import numpy as np
from flint import fmpq, fmpq_mat
from numpy.typing import NDArray
from scipy import linalg, sparse

from symlearn.kernel.numbers.rationals import to_fmpq

Vector = Mapping[Any, fmpq]  # sparse, with keys of the caller's choice, such as monomials
Block = Sequence[Sequence[Vector]]  # a symmetric table: what the product of basis elements i and j adds
Floats = NDArray[np.float64]

_FACES = 6  # how often the program is solved again
_ITERATIONS = 60
_INFEASIBLE, _INTERIOR = -1e-5, 1e-7  # bounds on the least eigenvalue
_NEGLIGIBLE, _GAP = 2e-3, 30.0  # a kernel's eigenvalues are so small, and so many times below the next
_DENOMINATORS = (2, 12, 120, 5040, 10**6, 10**9)
_MAX_BITS = 200


class Square(NamedTuple):
    weight: fmpq  # positive
    coefficients: list[fmpq]  # one for each element of the block's basis


@dataclass(frozen=True)
class Squares:
    blocks: list[list[Square]]
    free: list[fmpq]


def sum_of_squares(target: Vector, blocks: Sequence[Block], free: Sequence[Vector] = ()) -> Squares | None:
    """Write the target exactly as a sum of weighted squares from the blocks, and of multiples of `free`.

    A square with coefficients c adds the sum of c[i]*c[j]*block[i][j]. A block of size 1 is thus a vector
    with a weight that is not negative. None means only that nothing was found.

    >>> one = fmpq(1)
    >>> table = [[{"xx": one}, {"xy": one}], [{"xy": one}, {"yy": one}]]
    >>> sum_of_squares({"xx": one, "xy": fmpq(-4), "yy": fmpq(4)}, [table]).blocks
    [[Square(weight=1, coefficients=[1, -2])]]
    """
    vectors = [target, *free, *(entry for block in blocks for row in block for entry in row)]
    if any(c.height_bits() > _MAX_BITS for vector in vectors for c in vector.values()):
        return None
    faces = [_Face(block) for block in blocks]
    for _ in range(_FACES):
        _prune(target, faces, free)
        program = _Program(target, faces, free)
        if (solved := program.solve()) is None:
            return None
        guess, least = solved
        smaller = [] if least > _INTERIOR else _kernels(program.matrices(guess))
        if not any(kernel for kernel in smaller):
            return program.rounded(guess)
        for face, kernel in zip(faces, smaller, strict=True):
            if kernel:
                face.restrict(kernel)
    return None


class _Face:
    """A block, on the subspace of its basis that the squares may still use."""

    def __init__(self, block: Block) -> None:
        self.table = [list(row) for row in block]
        self.basis: list[dict[Hashable, fmpq]] = [{i: fmpq(1)} for i in range(len(block))]
        self.width = len(block)

    def keep(self, places: list[int]) -> None:
        self.table = [[self.table[i][j] for j in places] for i in places]
        self.basis = [self.basis[i] for i in places]

    def restrict(self, kernel: dict[int, dict[int, fmpq]]) -> None:
        """Keep what is orthogonal to the kernel, whose vectors are in echelon form by their pivots."""
        spans = [
            {j: fmpq(1)} | {pivot: -row[j] for pivot, row in kernel.items() if row[j]}
            for j in range(len(self.basis))
            if j not in kernel
        ]
        half = [[_combined(span, row) for row in self.table] for span in spans]
        self.table = [[_combined(span, row) for span in spans] for row in half]
        self.basis = [_combined(span, self.basis) for span in spans]

    def squares(self, gram: list[list[fmpq]]) -> list[Square] | None:
        """By completing squares, if the matrix is positive semidefinite."""
        found = []
        for i in range(len(gram)):
            row = gram[i]
            if row[i] < 0 or (not row[i] and any(row)):
                return None
            if row[i]:
                unit = [x / row[i] for x in row]
                gram = [[x - other[i] * y for x, y in zip(other, unit, strict=True)] for other in gram]
                whole = _combined(dict(enumerate(unit)), self.basis)
                first = whole[min(j for j in range(self.width) if j in whole)]
                found.append(Square(row[i] * first**2, [whole.get(j, 0) / first for j in range(self.width)]))
        return found


def _combined(weights: Mapping[int, fmpq], vectors: Sequence[Vector]) -> dict[Hashable, fmpq]:
    total: dict[Hashable, fmpq] = {}
    for place, weight in weights.items():
        for key, c in vectors[place].items():
            total[key] = total.get(key, 0) + weight * c
    return {key: c for key, c in total.items() if c}


def _prune(target: Vector, faces: list[_Face], free: Sequence[Vector]) -> None:
    """Drop basis elements whose squares nothing could cancel, as the Newton polytope does."""
    while True:
        signs: dict[Hashable, set[bool]] = {key: {c < 0} for key, c in target.items()}
        signs |= {key: {True, False} for vector in free for key in vector}
        for face in faces:
            for i, j in combinations_with_replacement(range(len(face.table)), 2):
                for key, c in face.table[i][j].items():
                    signs.setdefault(key, set()).update((c > 0,) if i == j else (True, False))
        before = sum(len(face.table) for face in faces)
        for face in faces:
            face.keep(
                [i for i, row in enumerate(face.table) if any(row) and all(len(signs[k]) > 1 for k in row[i])]
            )
        if sum(len(face.table) for face in faces) == before:
            return


class _Program:
    """Equations in the upper triangles of the Gram matrices, column by column, and the free weights."""

    def __init__(self, target: Vector, faces: list[_Face], free: Sequence[Vector]) -> None:
        self.faces, self.target, self.free = faces, target, len(free)
        self.places = [
            (b, i, j) for b, face in enumerate(faces) for j in range(len(face.table)) for i in range(j + 1)
        ]
        entries = ((faces[b].table[i][j], 1 if i == j else 2) for b, i, j in self.places)
        self.columns = [*({key: c * times for key, c in entry.items()} for entry, times in entries), *free]
        self.rows = {
            key: r for r, key in enumerate(dict.fromkeys(k for v in (target, *self.columns) for k in v))
        }
        table = np.zeros((len(self.rows), len(self.columns) + 1))
        for place, column in enumerate((*self.columns, target)):
            for key, c in column.items():
                table[self.rows[key], place] = float(c)
        table /= abs(table).max(axis=1, keepdims=True, initial=1e-300)
        self.matrix, self.right = table[:, :-1], table[:, -1]

    def solve(self) -> tuple[Floats, float] | None:
        """A solution whose least eigenvalue is as large as it can be, up to 1; and that eigenvalue."""
        count, entries = len(self.columns), len(self.places)
        if not count or not self.rows:
            return np.zeros(count), 1.0
        diagonal = np.array([[i == j] for _, i, j in self.places], float).reshape(entries, 1)
        # Clarabel's cone of matrices takes entries off the diagonal times sqrt(2).
        scaled = sparse.diags(
            [-1.0 if i == j else -sqrt(2) for _, i, j in self.places], shape=(entries, count)
        )
        constraints = sparse.bmat(
            [[sparse.csc_matrix(self.matrix), None], [None, [[1.0]]], [scaled, diagonal]], "csc"
        )
        cones = [clarabel.ZeroConeT(len(self.rows)), clarabel.NonnegativeConeT(1)]
        for size in (len(face.table) for face in self.faces if face.table):
            cones.append(clarabel.PSDTriangleConeT(size) if size > 1 else clarabel.NonnegativeConeT(1))
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_iter, settings.max_threads = False, _ITERATIONS, 1
        settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-11
        cost, right = np.r_[np.zeros(count), -1.0], np.r_[self.right, 1.0, np.zeros(entries)]
        quadratic = sparse.csc_matrix((count + 1, count + 1))
        found = np.array(
            clarabel.DefaultSolver(quadratic, cost, constraints, right, cones, settings).solve().x
        )
        guess, least = found[:-1], found[-1]
        solved = np.isfinite(found).all() and abs(self.matrix @ guess - self.right).max() < 1e-5
        return (guess, least) if solved and least > _INFEASIBLE else None

    def matrices(self, guess: Floats) -> list[Floats]:
        found = [np.zeros((len(face.table),) * 2) for face in self.faces]
        for (b, i, j), x in zip(self.places, guess, strict=False):
            found[b][i, j] = found[b][j, i] = x
        return found

    def rounded(self, guess: Floats) -> Squares | None:
        """Round the unknowns, coarsely at first, but solve exactly for as many as there are equations."""
        pivots: list[int] = []
        if self.matrix.size:
            triangle, order = linalg.qr(self.matrix, mode="r", pivoting=True)
            pivots = order[: (abs(np.diag(triangle)) > 1e-9).sum()].tolist()
        for denominator in _DENOMINATORS:
            values = [fmpq(round(x * denominator), denominator) for x in guess.tolist()]
            if (exact := self._corrected(values, pivots)) is not None and (found := self._squares(exact)):
                return found
        return None

    def _corrected(self, values: list[fmpq], pivots: list[int]) -> list[fmpq] | None:
        error = _combined(dict(enumerate([*values, fmpq(-1)])), [*self.columns, self.target])
        system = fmpq_mat(len(self.rows), len(pivots) + 1)
        for place, column in enumerate([*(self.columns[j] for j in pivots), error]):
            for key, c in column.items():
                system[self.rows[key], place] = c
        reduced, rank = system.rref()
        if rank != len(pivots) or any(reduced[r, r] != 1 for r in range(rank)):
            return None
        change = {j: reduced[r, rank] for r, j in enumerate(pivots)}
        return [x - change.get(j, 0) for j, x in enumerate(values)]

    def _squares(self, values: list[fmpq]) -> Squares | None:
        grams = [[[fmpq(0)] * len(face.table) for _ in face.table] for face in self.faces]
        for (b, i, j), x in zip(self.places, values, strict=False):
            grams[b][i][j] = grams[b][j][i] = x
        blocks = []
        for face, gram in zip(self.faces, grams, strict=True):
            if (squares := face.squares(gram)) is None:
                return None
            blocks.append(squares)
        return Squares(blocks, values[len(self.places) :])


def _kernels(matrices: list[Floats]) -> list[dict[int, dict[int, fmpq]]]:
    """For each matrix, rational vectors that span its kernel; none where they cannot be recognised."""
    spectra = [np.linalg.eigh(matrix) for matrix in matrices]
    sizes = np.sort(np.concatenate([values for values, _ in spectra] + [[1.0]])).clip(1e-9)
    gaps = np.where(sizes[:-1] < _NEGLIGIBLE, sizes[1:] / sizes[:-1], 0)
    if not gaps.size or gaps.max() < _GAP:
        return []
    threshold = sizes[gaps.argmax()]
    return [next(_rational_spans(vectors[:, values <= threshold].T), {}) for values, vectors in spectra]


def _rational_spans(rows: Floats) -> Iterator[dict[int, dict[int, fmpq]]]:
    """Bases in echelon form with short entries, whose span is close to that of the rows."""
    if not len(rows):
        return
    pivots = linalg.qr(rows, mode="r", pivoting=True)[1][: len(rows)]
    echelon = np.linalg.solve(rows[:, pivots], rows).tolist()
    for largest, tolerance in ((6, 5e-3), (30, 5e-4), (100, 5e-5), (300, 1e-5), (10**4, 1e-8)):
        near = [[Fraction(x).limit_denominator(largest) for x in row] for row in echelon]
        if abs(np.array(near, float) - echelon).max() < tolerance:
            yield {int(p): dict(enumerate(map(to_fmpq, row))) for p, row in zip(pivots, near, strict=True)}
