"""What the methods return, and the order in which they try labellings."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, combinations

from symlearn.kernel.checks.shattering import Parameters, Point

MAX_LISTED = 12  # points whose labellings are all searched for, and written out


@dataclass(frozen=True)
class Found:
    """Shattered points. The kernel has evaluated each witness, or found the points independent."""

    points: tuple[Point, ...]
    witnesses: Mapping[str, Parameters]


@dataclass(frozen=True)
class Refuted:
    """Z3 says that no set of the size is shattered."""

    reason: str


def all_labellings(size: int) -> Iterator[str]:
    """
    >>> list(all_labellings(2)), list(all_labellings(0))
    (['00', '01', '10', '11'], [''])
    """
    return (bin(code | 1 << size)[3:] for code in range(1 << size))


def hardest_first(size: int) -> Iterator[str]:
    """Each labelling once, beginning with those that convex sets and short unions tend to miss.

    >>> list(hardest_first(3))
    ['101', '010', '011', '110', '100', '001', '000', '111']
    """
    few = (
        "".join(own if i in chosen else rest for i in range(size))
        for count in (1, 2)
        for own, rest in ("01", "10")
        for chosen in combinations(range(size), count)
    )
    seen = set()
    for labels in chain([("10" * size)[:size], ("01" * size)[:size]], few, all_labellings(size)):
        if labels not in seen:
            seen.add(labels)
            yield labels
