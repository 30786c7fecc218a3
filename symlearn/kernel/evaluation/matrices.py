"""What the measures of a finite class mean. These are definitions; `dimensions` has the fast searches."""

from collections.abc import Iterable
from functools import cache, lru_cache

from symlearn.kernel.errors import InputError

Matrix = tuple[str, ...]  # distinct rows such as "0110", one per concept


def matrix(rows: Iterable[str]) -> Matrix:
    found = tuple(dict.fromkeys(rows))
    if not found or not found[0] or any(len(row) != len(found[0]) or row.strip("01") for row in found):
        raise InputError("a finite class needs one or more rows of 0s and 1s, all of one positive length")
    return found


def dual(rows: Matrix) -> Matrix:
    return matrix(map("".join, zip(*rows, strict=True)))


def _columns(rows: Matrix) -> list[int]:
    """Each distinct point as the set of concepts that contain it."""
    return [int(column, 2) for column in dual(rows)]


@lru_cache(maxsize=64)
def vc(rows: Matrix) -> int:
    columns = _columns(rows)

    def shatters(more: int, cells: list[int], start: int) -> bool:
        for k in range(start, len(columns) - more + 1 if more else start):
            halves = [half for cell in cells for half in (cell & columns[k], cell & ~columns[k])]
            if min(map(int.bit_count, halves)) >> (more - 1) and shatters(more - 1, halves, k + 1):
                return True
        return more == 0

    return next(d for d in range(len(rows)) if not shatters(d + 1, [(1 << len(rows)) - 1], 0))


@lru_cache(maxsize=64)
def littlestone(rows: Matrix) -> int:
    columns = _columns(rows)

    @cache
    def reaches(depth: int, cell: int) -> bool:
        if depth == 0 or cell.bit_count() < 1 << depth:
            return cell.bit_count() >= 1 << depth
        return any(reaches(depth - 1, cell & c) and reaches(depth - 1, cell & ~c) for c in columns)

    return next(d for d in range(len(rows)) if not reaches(d + 1, (1 << len(rows)) - 1))
