"""The connected components of sets that overlap."""

from collections.abc import Hashable, Sequence


def groups(sets: Sequence[Sequence[Hashable]]) -> list[list[int]]:
    """The positions of the sets, grouped so that two sets with a common member are together.

    >>> groups(["ab", "c", "bd", ""])
    [[0, 2], [1], [3]]
    """
    parents, first = list(range(len(sets))), dict[Hashable, int]()

    def root(k: int) -> int:
        while parents[k] != k:
            parents[k] = k = parents[parents[k]]
        return k

    for k, members in enumerate(sets):
        for member in members:
            parents[root(k)] = root(first.setdefault(member, k))
    found: dict[int, list[int]] = {}
    for k in range(len(sets)):
        found.setdefault(root(k), []).append(k)
    return list(found.values())
