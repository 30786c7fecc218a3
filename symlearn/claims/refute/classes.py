"""Finite classes to try a claim on: all the small ones, structured families, and random ones."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, combinations, count, islice, product, zip_longest
from math import comb
from random import Random

from symlearn.kernel.evaluation.matrices import Matrix, dual, matrix

_SIZES = (*range(1, 13), 16, 20, 24, 32, 48, 64, 100, 128, 256)
_MOST_CELLS = 70_000


def _table(concepts: Iterable[object], points: Sequence[object], contains: Callable[..., object]) -> Matrix:
    return matrix("".join("1" if contains(c, x) else "0" for x in points) for c in concepts)


def all_classes(points: int) -> Iterator[Matrix]:
    """Every class on so many points, fewest concepts first, with few that differ only in the points' order.

    Any matrix can have its rows and its columns sorted at once, so the others are skipped.

    >>> list(all_classes(1))
    [('0',), ('1',), ('0', '1')]
    """
    rows = ["".join(bits) for bits in product("01", repeat=points)]
    for size in range(1, len(rows) + 1):
        for found in combinations(rows, size):
            columns = list(zip(*found, strict=True))
            if columns == sorted(columns):
                yield found


def _families(n: int) -> Iterator[Matrix]:
    line = range(n)
    yield _table(range(n + 1), line, lambda t, x: x >= t)
    yield _table(line, line, lambda c, x: x == c)
    yield ("0" * n,)
    yield ("0" * n, "1" * n)
    if n <= 24:
        yield _table(combinations(range(-1, n + 1), 2), line, lambda ends, x: ends[0] < x < ends[1])
    for d in range(1, n + 1):
        if (size := sum(comb(n, k) for k in range(d + 1))) * n > _MOST_CELLS or size > 300:
            break
        subsets = chain.from_iterable(combinations(line, k) for k in range(d + 1))
        yield _table(subsets, line, lambda subset, x: x in subset)
        yield _table(combinations(line, d), line, lambda subset, x: x in subset)
    if n <= 5:
        cube = range(2**n)
        yield _table(cube, cube, lambda mask, x: (mask & x).bit_count() % 2)
        yield _table(cube, cube, lambda mask, x: mask & x == mask)
    if 2 <= n <= 4:  # halfplanes; those with small integer normals
        lines = product(range(-n, n + 1), range(-n, n + 1), range(-n * n, n * n + 1))
        yield _table(lines, list(product(line, line)), lambda w, p: w[0] * p[0] + w[1] * p[1] >= w[2])


def of_shape(concepts: int, points: int, dimension: int) -> Matrix:
    """A class with these sizes, whose VC and Littlestone dimensions both are `dimension`.

    There is one whenever 2^dimension <= concepts <= sauer(points, dimension).

    >>> of_shape(5, 3, 2)
    ('000', '100', '010', '110', '001')
    """
    sizes = range(dimension + 1)
    shattered = (subset for k in sizes for subset in combinations(range(dimension), k))
    rest = (s for k in sizes for s in combinations(range(points), k) if s and s[-1] >= dimension)
    masks = (sum(1 << x for x in subset) for subset in islice(chain(shattered, rest), concepts))
    return matrix(f"{mask:0{points}b}"[::-1] for mask in masks)


def structured_classes() -> Iterator[Matrix]:
    """Thresholds, singletons, intervals, subsets of bounded size, parities, conjunctions and halfplanes."""
    for n in _SIZES:
        for found in _families(n):
            yield found
            yield dual(found)
            if n <= 4:  # idle points raise nothing but the number of points
                yield from (tuple(row + "0" * extra for row in found) for extra in (1, 8, 100))


def random_classes(random: Random) -> Iterator[Matrix]:
    for turn in count():
        points, density = random.randint(3, min(12, 5 + turn // 20)), random.uniform(0.1, 0.6)
        concepts = range(random.randint(2, min(2**points, 40)))
        found = _table(concepts, range(points), lambda _c, _x: random.random() < density)  # noqa: B023
        yield dual(found) if random.random() < 0.3 else found


def classes(random: Random) -> Iterator[Matrix]:
    """Classes without end, the simplest first."""
    yield from chain.from_iterable(map(all_classes, (1, 2, 3)))
    for n in range(2, 7):  # a class and its dual differ most for all subsets of a set
        yield from (cube := of_shape(2**n, n, n), dual(cube))
    for group in zip_longest(structured_classes(), all_classes(4), random_classes(random)):
        yield from filter(None, group)


def tuples_of_classes(size: int, random: Random) -> Iterator[tuple[Matrix, ...]]:
    """Every tuple of the first few classes, and then each new class beside random earlier ones."""
    earlier: list[Matrix] = []
    for found in classes(random):
        earlier.append(found)
        if len(earlier) ** size <= 400:
            yield from (group for group in product(earlier, repeat=size) if found in group)
        else:
            for place in range(size):
                yield tuple(found if k == place else random.choice(earlier) for k in range(size))


def smaller(rows: Matrix) -> Iterator[Matrix]:
    """The class with half of its points or concepts removed, or one of them, or one of each."""
    width, height = len(rows[0]), len(rows)

    def cuts(size: int) -> list[tuple[int, int]]:
        spans = [(0, size // 2), (size // 2, size), *((k, k + 1) for k in range(size))]
        return list(dict.fromkeys(spans)) if size > 1 else []

    both = product(cuts(width), cuts(height))
    for (a, b), (c, d) in chain(product(cuts(width), [(0, 0)]), product([(0, 0)], cuts(height)), both):
        yield matrix(row[:a] + row[b:] for row in rows[:c] + rows[d:])
