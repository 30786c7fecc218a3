"""The most labellings that a class gives any so many of its points, by branch and bound."""

from contextlib import suppress

from symlearn.concepts.deadlines import check_time
from symlearn.concepts.finite import FiniteClass
from symlearn.dimensions.finite.splitting import distinct_columns, everything
from symlearn.kernel.errors import Undecided


def _split(cells: list[int], column: int) -> list[int]:
    return [half for cell in cells for half in (cell & column, cell & ~column) if half]


def most_labellings(
    concepts: FiniteClass, start: list[int], limits: list[int], deadline: float
) -> tuple[list[int], int, bool]:
    """The best set of one point more than `start`, its number of labellings, and whether none has more.

    `limits[m]` bounds the labellings of m points, for each m up to that size.

    >>> most_labellings(FiniteClass(["000", "001", "011", "111"]), [1], [1, 2, 4], float("inf"))
    ([0, 1], 3, True)
    """
    size, position, cells = len(start) + 1, distinct_columns(concepts), [everything(concepts)]
    for point in start:
        cells = _split(cells, concepts.columns[point])
    others = sorted(set(range(len(concepts.points))) - set(start))
    best, most = [*start, others[0]], len(_split(cells, concepts.columns[others[0]]))
    with suppress(Undecided):
        for point in others:
            check_time(deadline)
            if (count := len(_split(cells, concepts.columns[point]))) > most:
                best, most = [*start, point], count
        columns = list(position)
        stack = [([everything(concepts)], list[int](), 0)]
        while stack and most < limits[size]:
            check_time(deadline)
            cells, chosen, first = stack.pop()
            if first < len(columns):
                stack.append((cells, chosen, first + 1))
                halves, chosen = _split(cells, columns[first]), [*chosen, position[columns[first]]]
                if len(halves) > most:
                    best, most = list(dict.fromkeys([*chosen, *best]))[:size], len(halves)
                each = limits[min(size - len(chosen), len(columns) - first - 1)]
                if len(halves) > len(cells) and sum(min(x.bit_count(), each) for x in halves) > most:
                    stack.append((halves, chosen, first + 1))
        return sorted(best), most, True
    return sorted(best), len(concepts.restrict(concepts.points[j] for j in best)), most == limits[size]
