"""The largest shattered set, by branch and bound.

The points chosen so far cut the class into cells. If `more` points are still to come, each of them must
leave at least 2^(more - 1) concepts on either side in every cell.
"""

from collections.abc import Iterable

from symlearn.concepts.deadlines import check_time
from symlearn.concepts.finite import FiniteClass, members
from symlearn.dimensions.finite.splitting import climb, distinct_columns, everything


def largest_shattered(concepts: FiniteClass, deadline: float) -> tuple[list[int], int]:
    """The positions of a shattered set, and an upper bound, which is its size unless time ran out.

    >>> largest_shattered(FiniteClass(["000", "001", "100", "111"]), float("inf"))
    ([0, 2], 2)
    """
    position = distinct_columns(concepts)
    upper = min(len(concepts).bit_length() - 1, len(position))
    first = list(position)[:1]
    _, columns, upper = climb(
        lambda size, until: _shattered(concepts, position, size, until), len(first), first, upper, deadline
    )
    return sorted(position[column] for column in columns), upper


def _shattered(
    concepts: FiniteClass, position: dict[int, int], size: int, deadline: float
) -> list[int] | None:
    """Each point is tried with the more even ones only: good sets come early, and rare points cost little."""
    full, need = everything(concepts), 1 << size - 2
    columns, earlier = _splitting(list(position), [full], 2 * need, size), 0
    for count, column in enumerate(columns):
        check_time(deadline)
        cells = sorted((column, full ^ column), key=int.bit_count)
        if 4 * cells[0].bit_count() < count:  # sparse: reading the few rows beats reading all columns
            common = _at_least((concepts.masks[i] & earlier for i in members(cells[0])), size - 2)
            candidates = [concepts.columns[j] for j in members(common)]
            candidates.sort(key=lambda c: abs(2 * c.bit_count() - len(concepts)))
        else:
            candidates = columns[:count]
        found = _extend(cells, _splitting(candidates, cells, need, size - 1), size - 1, deadline)
        if found is not None:
            return [column, *found]
        earlier |= 1 << position[column]
    return None


def _at_least(rows: Iterable[int], exponent: int) -> int:
    """The bits that are set in 2^exponent of the rows or more: all columns are counted at once, in binary."""
    digits, reached = [0] * exponent, 0
    for carry in rows:
        for k, digit in enumerate(digits):
            digits[k], carry = digit ^ carry, digit & carry
            if not carry:
                break
        else:
            reached |= carry
    return reached


def _splitting(columns: list[int], cells: list[int], need: int, wanted: int) -> list[int]:
    """The columns that leave `need` concepts on either side of every cell; none if fewer than wanted."""
    for cell in cells:
        if need == 1:
            columns = [c for c in columns if 0 != c & cell != cell]
        else:
            most = cell.bit_count() - need
            columns = [c for c in columns if need <= (c & cell).bit_count() <= most]
        if len(columns) < wanted:
            return []
    return columns


def _extend(cells: list[int], candidates: list[int], more: int, deadline: float) -> list[int] | None:
    if more == 1 or not candidates:
        return candidates[:1] or None
    check_time(deadline)
    for count in range(more - 1, len(candidates)):
        column = candidates[count]
        halves = [cell & column for cell in cells]
        halves += [cell ^ half for cell, half in zip(cells, halves, strict=True)]
        halves.sort(key=int.bit_count)  # small cells reject the most
        if (rest := _splitting(candidates[:count], halves, 1 << more - 2, more - 1)) and (
            found := _extend(halves, rest, more - 1, deadline)
        ):
            return [column, *found]
    return None
