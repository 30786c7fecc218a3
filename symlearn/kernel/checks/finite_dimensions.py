"""Check the witness of a dimension of a finite class. An exhaustive search is not replayed."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations

from symlearn.kernel.errors import InputError, excerpt
from symlearn.kernel.evidence import Json, Verified, demand, field, items, typed
from symlearn.kernel.numbers.rationals import parse_rational, rational_text

Concepts = Sequence[frozenset[int]]
TITLES = {
    "vc": "VC dimension",
    "dual_vc": "dual VC dimension",
    "littlestone": "Littlestone dimension",
    "teaching": "teaching dimension",
    "recursive_teaching": "recursive teaching dimension",
}
AT_A_RADIUS = {"covering": "covering number", "packing": "packing number"}


def counting_bound(concepts: int, points: int) -> int:
    """A bound on the VC, Littlestone and recursive teaching dimensions.

    >>> counting_bound(15, 9), counting_bound(16, 9)
    (3, 4)
    """
    return min(concepts.bit_length() - 1, points)


def range_text(lower: int, upper: int) -> str:
    """
    >>> range_text(2, 2), range_text(2, 5)
    ('2', 'at least 2 and at most 5')
    """
    return str(lower) if lower == upper else f"at least {lower} and at most {upper}"


def _index(found: object, count: int, role: str) -> int:
    index = typed(found, int, f"the number of a {role}")
    demand(0 <= index < count, f"there is no {role} {index}")
    return index


def _indices(found: object, count: int, role: str) -> frozenset[int]:
    return frozenset(_index(x, count, role) for x in typed(found, list, f"a set of {role}s"))


def check_finite_dimension(table: Json) -> Verified:
    """
    >>> table = {"measure": "vc", "points": 1, "concepts": [[], [0]], "shattered": [0]}
    >>> check_finite_dimension({**table, "lower": 1, "upper": 1}).statement
    'the VC dimension of the 2 concepts on 1 points in the certificate is 1'
    """
    measure, points = field(table, "measure", str), field(table, "points", int)
    lower, upper = field(table, "lower", int), field(table, "upper", int)
    concepts: Concepts = [_indices(row, points, "point") for row in items(table, "concepts", list)]
    if measure not in TITLES | AT_A_RADIUS:
        raise InputError(f"{excerpt(measure)} is not a dimension")
    demand(
        points > 0 and 0 < len(concepts) == len(set(concepts)), "a class needs points and distinct concepts"
    )
    demand(0 <= lower <= upper, "the bounds are not in order")
    found = range_text(lower, upper)
    claim = f"of the {len(concepts):,} concepts on {points:,} points in the certificate is {found}"
    if measure in AT_A_RADIUS:
        radius = parse_rational(field(table, "radius", str))
        unchecked = _at_radius(table, concepts, radius * points, lower, upper)
        return Verified(
            f"the {AT_A_RADIUS[measure]} at radius {rational_text(radius)} {claim}", unchecked=unchecked
        )
    statement = f"the {TITLES[measure]} {claim}"
    if measure.endswith("teaching"):
        _teaching(table, concepts, points, upper, recursive=measure != "teaching")
        demand(lower < len(concepts), "a teaching set needs fewer points than there are concepts")
        search = f"a search found that {lower - 1} point(s) are too few"
        return Verified(statement, unchecked=(search,) if lower > 1 else ())
    if measure == "dual_vc":
        concepts, points = _dual(concepts, points), len(concepts)
    if measure == "littlestone":
        _tree(table.get("tree"), lower, {}, concepts, points)
    else:
        chosen = _indices(table.get("shattered"), points, "point")
        demand(len(chosen) == lower, "the shattered set is not of the size of the lower bound")
        demand(len({c & chosen for c in concepts}) == 2**lower, "the set is not shattered")
    searched = upper < counting_bound(len(concepts), points)
    return Verified(
        statement, unchecked=(f"a search found no witness of size {upper + 1}",) if searched else ()
    )


def _at_radius(table: Json, concepts: Concepts, most: Fraction, lower: int, upper: int) -> tuple[str, ...]:
    """Check the members of a cover or a packing. Near concepts differ on at most `most` points."""
    members = [concepts[i] for i in _indices(table.get("members"), len(concepts), "concept")]
    demand(most >= 0, "the radius is negative")
    if table["measure"] == "covering":
        demand(len(members) == upper, "the cover is not of the size of the upper bound")
        demand(all(any(len(c ^ x) <= most for x in members) for c in concepts), "a concept is not covered")
        return (f"a search found no cover of size {lower - 1}",) if lower > 1 else ()
    demand(len(members) == lower, "the packing is not of the size of the lower bound")
    demand(all(len(c ^ x) > most for c, x in combinations(members, 2)), "two members are within the radius")
    return (f"a search found no packing of size {upper + 1}",) if upper < len(concepts) else ()


def _containing(concepts: Concepts) -> dict[int, set[int]]:
    found: dict[int, set[int]] = {}
    for i, concept in enumerate(concepts):
        for point in concept:
            found.setdefault(point, set()).add(i)
    return found


def _dual(concepts: Concepts, points: int) -> Concepts:
    columns = _containing(concepts)
    in_none = [frozenset[int]()] if len(columns) < points else []
    return list({*map(frozenset, columns.values()), *in_none})


def _tree(tree: object, depth: int, path: dict[int, bool], concepts: Concepts, points: int) -> None:
    if depth == 0:
        leaf = concepts[_index(tree, len(concepts), "concept")]
        demand(all((x in leaf) == label for x, label in path.items()), "a leaf does not fit its path")
        return
    demand(type(tree) is list and len(tree) == 3, "the tree is not complete")
    first, zero, one = typed(tree, list, "a node")
    point = _index(first, points, "point")
    demand(point not in path, "a path of the tree repeats a point")
    _tree(zero, depth - 1, {**path, point: False}, concepts, points)
    _tree(one, depth - 1, {**path, point: True}, concepts, points)


def _teaching(table: Json, concepts: Concepts, points: int, upper: int, recursive: bool) -> None:
    if "teaching_sets" not in table:
        trivial = counting_bound(len(concepts), points) if recursive else min(len(concepts) - 1, points)
        demand(upper >= trivial, "the upper bound needs teaching sets")
        return
    columns = {x: sum(1 << i for i in inside) for x, inside in _containing(concepts).items()}
    untaught = everyone = (1 << len(concepts)) - 1
    for lesson in items(table, "teaching_sets", list):
        demand(len(lesson) == 2, "a lesson is a concept and a set of points")
        i, chosen = _index(lesson[0], len(concepts), "concept"), _indices(lesson[1], points, "point")
        demand(len(chosen) <= upper, f"the teaching set of concept {i} is larger than the upper bound")
        agreeing = untaught if recursive else everyone
        for x in chosen:
            agreeing &= columns[x] if x in concepts[i] else ~columns.get(x, 0)
        demand(agreeing == 1 << i, f"the teaching set of concept {i} does not single it out")
        untaught &= ~agreeing
    demand(not untaught, "a concept has no teaching set")
