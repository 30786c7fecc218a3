"""Points from Python, read exactly."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from numbers import Rational
from typing import Any, Literal

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from symlearn.kernel.errors import InputError
from symlearn.kernel.numbers.polynomials import Polynomial
from symlearn.kernel.numbers.rationals import parse_rational
from symlearn.solvers.integers import SMALL, Integers, Selection, compact, magnitude

Point = tuple[Fraction, ...]
Floats = Literal["decimal", "binary"]
MAX_BITS = 2**30  # of all points with a long number: 1e9999 is short to write and large to keep
MAX_BYTES = 4_000_000_000
_LONG = 2**256
_BLOCK = 8192  # points that fit the cache


def rational(x: object, floats: Floats | None = None) -> Fraction:
    """One coordinate. A float that is not a whole number is refused unless `floats` says how to read it.

    >>> rational("0.1"), rational(np.int64(7)), rational(2.0)
    (Fraction(1, 10), Fraction(7, 1), Fraction(2, 1))
    """
    if type(x) is Fraction and type(x.numerator) is type(x.denominator) is int:
        return x
    if isinstance(x, Rational):  # int() keeps NumPy's integers, which overflow, out of the fraction
        return Fraction(int(x.numerator), int(x.denominator))
    if isinstance(x, str | Decimal):
        return parse_rational(str(x).strip())
    if isinstance(x, np.bool_):
        return Fraction(int(x))
    if not isinstance(x, float | np.floating):
        raise InputError(f"expected a rational number, not a value of type {type(x).__name__}")
    if not np.isfinite(x):
        raise InputError(f"{x} is not a finite number")
    if floats is None and not x.is_integer():
        raise InputError(
            f'the float {x} is ambiguous: convert with sl.exact(data, floats="decimal") to read it as '
            'printed, or with "binary" to read it as stored'
        )
    return parse_rational(str(x)) if floats == "decimal" else Fraction(*x.as_integer_ratio())


def exact(data: Any, floats: Floats | None = None) -> Any:
    """Numbers, in nested sequences or an array, as nested lists of fractions.

    With `floats="decimal"` a float means what it prints as; with `"binary"`, what is stored.

    >>> exact([(0.1, 2)], floats="decimal")
    [[Fraction(1, 10), Fraction(2, 1)]]
    >>> exact(0.1, floats="binary")
    Fraction(3602879701896397, 36028797018963968)
    """
    if floats not in (None, "decimal", "binary"):
        raise InputError('floats must be "decimal" or "binary"')
    data = _unwrapped(data)
    return [exact(item, floats) for item in data] if _is_sequence(data) else rational(data, floats)


def unmasked(data: Any) -> Any:
    """Refuse masked entries, in an array or in its rows: `np.asarray` would read what lies under the mask."""
    if any(map(np.ma.is_masked, data if isinstance(data, list | tuple) else [data])):
        raise InputError("the array has masked entries")
    return data


def _unwrapped(data: Any) -> Any:
    """The rows of an array or a data frame, with each number as its column holds it."""
    if not hasattr(data, "__array__") or isinstance(data, np.generic):
        return data
    if columns := _columns(data):
        # One array for all would round large integers to floats, or lengthen the digits of a float32.
        kinds = {column.dtype for column in columns}
        whole = all(kind.kind in "iub" for kind in kinds) and np.result_type(*kinds).kind != "f"
        return np.column_stack(columns) if whole or len(kinds) == 1 else list(zip(*columns, strict=True))
    return np.asarray(unmasked(data))[()]


def _columns(frame: Any) -> list[NDArray[Any]]:
    """pandas and Polars list the names of their columns, which in pandas may repeat; Arrow lists the data."""
    if not hasattr(frame, "columns"):
        return []
    if hasattr(frame, "iloc"):
        return [np.asarray(column) for _, column in frame.items()]
    return [np.asarray(frame[column] if isinstance(column, str) else column) for column in frame.columns]


def _is_sequence(data: Any) -> bool:
    return type(data) in (tuple, list) or (
        isinstance(data, Iterable) and not isinstance(data, str | bytes | Mapping)
    )


def as_point(data: Any, dimension: int) -> Point:
    """One point. On a line, a bare number will do.

    >>> as_point("1/2", 1)
    (Fraction(1, 2),)
    """
    return tuple(map(rational, coordinates(data, dimension)))


def coordinates(data: Any, dimension: int) -> list[object]:
    """Those of one point, as they were given."""
    if isinstance(data, Set):
        raise InputError(f"expected coordinates in order, not a value of type {type(data).__name__}")
    point = list(data) if _is_sequence(data) else [data]
    if len(point) != dimension:
        raise InputError(f"expected {dimension} coordinate(s), one for each variable, and found {len(point)}")
    return point


@dataclass(frozen=True, eq=False)
class Points:
    """A sequence of points, each a tuple of fractions. Point i is `numerators[i] / denominators[i]`."""

    numerators: Integers
    denominators: Integers

    def __len__(self) -> int:
        return len(self.denominators)

    def __getitem__(self, index: int) -> Point:
        return tuple(Fraction(x, int(self.denominators[index])) for x in self.numerators[index].tolist())

    def __iter__(self) -> Iterator[Point]:
        return map(self.__getitem__, range(len(self)))

    def __add__(self, other: Points) -> Points:
        return Points(
            np.concatenate([self.numerators, other.numerators]),
            np.concatenate([self.denominators, other.denominators]),
        )

    def take(self, which: Selection) -> Points:
        """The points that a slice, a mask or a list of indices selects."""
        return Points(self.numerators[which], self.denominators[which])

    def json(self) -> list[list[str]]:
        """
        >>> as_points([("0.5", 2)], 2).json()
        [['1/2', '2']]
        """
        pairs = zip(self.numerators.tolist(), self.denominators.tolist(), strict=True)
        return [[str(fmpq(top, bottom)) for top in tops] for tops, bottom in pairs]

    @cached_property
    def _magnitudes(self) -> tuple[int, int]:
        return magnitude(self.numerators), int(self.denominators.max(initial=1))

    def values(self, names: Sequence[str], polynomials: Sequence[Polynomial]) -> Integers:
        """A row for each point: a positive multiple of the values of the polynomials there."""
        scale = math.lcm(*(c.denominator for p in polynomials for c in p.values()))
        degree = max((len(monomial) for p in polynomials for monomial in p), default=0)
        largest = max(self._magnitudes)
        bound = max(sum(map(abs, p.values())) for p in polynomials) * scale * largest**degree
        kind = np.int64 if max(bound, largest) < SMALL else object
        if kind is object and len(self) * len(polynomials) * (int(bound).bit_length() // 8 + 40) > MAX_BYTES:
            raise InputError(f"the class's terms at these points could fill more than {MAX_BYTES:,} bytes")
        rows: Integers = np.zeros((len(polynomials), len(self)), kind)
        for first in range(0, len(self), _BLOCK):
            block = slice(first, first + _BLOCK)
            columns = dict(zip(names, self.numerators[block].T.astype(kind, copy=False), strict=True))
            padding = [self.denominators[block].astype(kind, copy=False)] if self._magnitudes[1] > 1 else []
            for row, p in zip(rows[:, block], polynomials, strict=True):
                for monomial, c in p.items():
                    factors = [*(columns[x] for x in monomial), *(padding * (degree - len(monomial)))]
                    row += math.prod(factors, start=int(c * scale))
        return compact(rows.T) if kind is object else rows.T


def as_points(data: Any, dimension: int) -> Points:
    """Points from sequences or an array. Arrays and lists of integers take no time.

    >>> as_points([(1, "0.5"), (2, 3)], 2)[0]
    (Fraction(1, 1), Fraction(1, 2))
    """
    data = rows_of(data)
    if isinstance(data, Points) and data.numerators.shape[1] == dimension:
        return data
    if (whole := _integer_array(data, dimension)) is not None:
        return Points(compact(whole).copy(order="F"), np.ones(len(whole), np.int64))
    return from_ratios(_ratios(data, dimension), dimension)


def rows_of(data: Any) -> Points | NDArray[Any] | list[Any]:
    """The points as they were given, in a form that can be read twice."""
    data = _unwrapped(data)
    if not _is_sequence(data):
        raise InputError(f"expected a sequence of points, not a value of type {type(data).__name__}")
    return data if isinstance(data, Points | np.ndarray) else list(data)


def _ratios(data: Any, dimension: int) -> Iterator[list[tuple[int, int]]]:
    for index, item in enumerate(data):
        try:
            point = as_point(item, dimension)
        except InputError as problem:
            raise InputError(f"point {index}: {problem}") from None
        yield [x.as_integer_ratio() for x in point]


def from_ratios(points: Iterable[Sequence[tuple[int, int]]], dimension: int) -> Points:
    """Points whose coordinates are pairs of a numerator and a positive denominator.

    >>> from_ratios([[(1, 2), (3, 10)]], 2).numerators.tolist()
    [[5, 3]]
    """
    entries, bits = list[int](), 0
    for point in points:
        scale = math.lcm(*[bottom for _, bottom in point])
        row = [scale, *[top * (scale // bottom) for top, bottom in point]]
        if (common := math.gcd(*row)) > 1:  # so that 0.50 and 1/2 lead to the same evidence
            row = [x // common for x in row]
        entries += row
        if (
            not -_LONG < min(row) <= max(row) < _LONG
            and (bits := bits + sum(map(int.bit_length, row))) > MAX_BITS
        ):
            raise InputError(f"the long numbers together are past the limit of {MAX_BITS:,} bits")
    table = np.array(entries, dtype=object).reshape(-1, dimension + 1)
    return Points(compact(table[:, 1:]).copy(order="F"), compact(table[:, 0]))


def _integer_array(data: Any, dimension: int) -> Integers | None:
    if not isinstance(data, np.ndarray):
        # NumPy would round large integers to floats, so it is never left to choose the type.
        if not all(type(p) in (tuple, list) and len(p) == dimension for p in data):
            return None
        if not all(type(x) is int for p in data for x in p):
            return None
        return np.array(data, dtype=object).reshape(len(data), dimension)
    array = data[:, None] if data.ndim == 1 and dimension == 1 else data
    if array.shape[1:] != (dimension,):
        return None
    if array.dtype == np.float64 and (abs(array) < SMALL).all() and (array == np.rint(array)).all():
        return array.astype(np.int64)
    return array if array.dtype.kind in "iub" else None
