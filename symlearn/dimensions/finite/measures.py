"""Run the searches on a finite class, and name what they find."""

from collections.abc import Hashable, Iterator
from math import comb

from symlearn.concepts.deadlines import share
from symlearn.concepts.finite import FiniteClass
from symlearn.dimensions.finite.growth import most_labellings
from symlearn.dimensions.finite.littlestone import Tree, deepest_tree
from symlearn.dimensions.finite.results import FiniteVC, Growth, Littlestone, MistakeTree, Teaching
from symlearn.dimensions.finite.splitting import everything
from symlearn.dimensions.finite.teaching import teaching_plan, teaching_sets
from symlearn.dimensions.finite.vc import largest_shattered
from symlearn.kernel.checks.finite_dimensions import counting_bound
from symlearn.kernel.evidence import Json

_SEARCH = ("search",)


def _why(concepts: FiniteClass, upper: int, what: str, nouns: tuple[str, str]) -> tuple[str, tuple[str, ...]]:
    if upper < counting_bound(len(concepts), len(concepts.points)):
        return f"exhaustive search finds no {what}", _SEARCH
    if upper == len(concepts.points):
        return f"there are no more {nouns[1]}", ()
    return f"a {what} needs {2 ** (upper + 1):,} distinct {nouns[0]}", ()


def vc(concepts: FiniteClass, deadline: float, dual: bool = False) -> FiniteVC:
    """
    >>> vc(FiniteClass(["00", "01", "11"]), float("inf")).witnesses
    {'0': 0, '1': 2}
    """
    searched = concepts.dual() if dual else concepts
    positions, upper = largest_shattered(searched, deadline)
    cells = {"": everything(searched)}
    for column in (searched.columns[j] for j in positions):
        cells = {
            k + bit: cell & side for k, cell in cells.items() for bit, side in (("0", ~column), ("1", column))
        }
    witnesses = {labels: searched.names[(cell & -cell).bit_length() - 1] for labels, cell in cells.items()}
    nouns = ("points", "concepts") if dual else ("concepts", "points")
    why = _why(searched, upper, f"shattered set of size {upper + 1}", nouns)
    evidence = {"measure": "dual_vc" if dual else "vc", "shattered": positions}
    shattered = tuple(searched.points[j] for j in positions)
    return FiniteVC(len(positions), upper, *why, concepts, evidence, shattered, witnesses)


def littlestone(concepts: FiniteClass, deadline: float) -> Littlestone:
    """
    >>> littlestone(FiniteClass(["0", "1"], names="ab"), float("inf")).tree
    MistakeTree(point=0, zero='a', one='b')
    """

    def named(tree: Tree) -> MistakeTree | Hashable:
        if isinstance(tree, int):
            return concepts.names[tree]
        return MistakeTree(concepts.points[tree[0]], named(tree[1]), named(tree[2]))

    def listed(tree: Tree) -> int | list[object]:
        return tree if isinstance(tree, int) else [tree[0], listed(tree[1]), listed(tree[2])]

    lower, tree, upper = deepest_tree(concepts, deadline)
    why = _why(concepts, upper, f"mistake tree of depth {upper + 1}", ("concepts", "points"))
    return Littlestone(
        lower, upper, *why, concepts, {"measure": "littlestone", "tree": listed(tree)}, named(tree)
    )


def teaching(concepts: FiniteClass, deadline: float, recursive: bool = False) -> Teaching:
    """
    >>> teaching(FiniteClass(["10", "01", "00"]), float("inf")).teaching_sets
    {0: {0: True}, 1: {1: True}, 2: {0: False, 1: False}}
    """
    found = (teaching_plan if recursive else teaching_sets)(concepts, deadline)
    evidence: Json = {"measure": "recursive_teaching" if recursive else "teaching"}
    evidence["hardest"] = found.hardest
    if len(found.sets) == len(concepts):
        upper = max(map(len, found.sets.values()))
        reason = f"each concept has a teaching set that small{', in the order given' if recursive else ''}"
        evidence["teaching_sets"] = [[i, sorted(points)] for i, points in found.sets.items()]
        sets = {
            concepts.names[i]: {concepts.points[j]: bool(concepts.masks[i] >> j & 1) for j in sorted(points)}
            for i, points in found.sets.items()
        }
    elif recursive:
        upper, sets = counting_bound(len(concepts), len(concepts.points)), None
        reason = "each new point can at least halve the concepts that are left"
    else:
        upper, sets = min(len(concepts) - 1, len(concepts.points)), None
        reason = "one point for each other concept is enough"
    hardest = tuple(concepts.names[i] for i in found.hardest)
    return Teaching(
        found.lower, upper, reason, _SEARCH if found.lower > 1 else (), concepts, evidence, hardest, sets
    )


def growth(concepts: FiniteClass, largest: int, deadline: float) -> Iterator[Growth]:
    """
    >>> [(row.value, row.sauer) for row in growth(FiniteClass(["000", "001", "011"]), 3, float("inf"))]
    [(2, 2), (3, 3), (3, 4)]
    """
    dimension = vc(concepts, share(deadline, 0.3))
    shattered, best, limits = concepts.positions(dimension.shattered), list[int](), [1]
    for size in range(1, largest + 1):
        sauer = sum(comb(size, k) for k in range(dimension.upper + 1))
        limits.append(min(sauer, len(concepts), 2 * limits[-1]))
        if size <= len(shattered):
            best, most, settled = shattered[:size], 2**size, True
        else:
            best, most, settled = most_labellings(concepts, best, limits, share(deadline, 0.5))
        why = "counting", dimension.relies_on if limits[size] < min(len(concepts), 2**size) else ()
        if settled and most < limits[size]:
            limits[size], why = most, ("exhaustive search", _SEARCH)
        yield Growth(most, limits[size], *why, size, tuple(concepts.points[j] for j in best), sauer)
