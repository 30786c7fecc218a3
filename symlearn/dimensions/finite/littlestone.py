"""The deepest complete mistake tree, by a search that remembers each version space it has settled."""

from symlearn.concepts.deadlines import check_time
from symlearn.concepts.finite import FiniteClass
from symlearn.dimensions.finite.splitting import climb, distinct_columns, everything

Tree = int | tuple[int, "Tree", "Tree"]  # a concept; or a point, and the trees for its labels 0 and 1
_MEMORY = 2**31  # bits that the remembered version spaces may take


def deepest_tree(concepts: FiniteClass, deadline: float) -> tuple[int, Tree, int]:
    """A depth, a tree of that depth, and an upper bound, which is the depth unless time ran out.

    >>> deepest_tree(FiniteClass(["000", "001", "011", "111"]), float("inf"))
    (2, (1, (2, 0, 1), (0, 2, 3)), 2)
    """
    position, known = distinct_columns(concepts), dict[tuple[int, int], Tree | None]()
    capacity = _MEMORY // (len(concepts) + 2000)

    def grow(cell: int, columns: list[int], depth: int, until: float) -> Tree | None:
        if depth == 0:
            return cell.bit_length() - 1
        if (cell, depth) in known:
            return known[cell, depth]
        check_time(until)
        # Deeper nodes ask for less, so they may use a point that is too uneven here.
        sides = {side: column for column in columns if 0 != (side := column & cell) != cell}
        size, columns, found = cell.bit_count(), list(sides.values()), None
        for side in sorted(sides, key=lambda side: abs(2 * side.bit_count() - size)):
            small, large = sorted((side, cell ^ side), key=int.bit_count)
            if small.bit_count() < 1 << depth - 1:
                break
            if (first := grow(small, columns, depth - 1, until)) is None:
                continue
            if (second := grow(large, columns, depth - 1, until)) is not None:
                found = (position[sides[side]], *((second, first) if small == side else (first, second)))
                break
        if len(known) > capacity:
            known.clear()
        known[cell, depth] = found
        return found

    def find(depth: int, until: float) -> Tree | None:
        return grow(everything(concepts), list(position), depth, until)

    return climb(find, 0, 0, min(len(concepts).bit_length() - 1, len(position)), deadline)
