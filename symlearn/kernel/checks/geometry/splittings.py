"""Check that a list has every splitting of some points by a class, each once and with a witness."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from math import prod
from operator import mul
from typing import cast

from symlearn.kernel.checks.geometry import consistency
from symlearn.kernel.checks.geometry.lifting import lifting
from symlearn.kernel.checks.geometry.splittings_count import summands
from symlearn.kernel.checks.reals import read_real
from symlearn.kernel.errors import InputError, Rejected, excerpt
from symlearn.kernel.evaluation.evaluate import holds
from symlearn.kernel.evidence import Checker, Json, Verified, demand, field, items, rationals
from symlearn.kernel.language.expansion import expand, normal
from symlearn.kernel.language.families import Family, class_text, read_family
from symlearn.kernel.language.terms import TRUE, And, Cmp, Formula, Or
from symlearn.kernel.numbers.polynomials import collect, evaluate, whole

Point = tuple[Fraction, ...]
Values = Mapping[str, Fraction]


@dataclass(frozen=True)
class Restriction:
    """The class gives the points exactly these labellings."""

    family: Family
    points: tuple[Point, ...]
    labellings: tuple[str, ...]  # such as "0110", in the order of the points
    unchecked: tuple[str, ...]


def restriction(table: Json) -> Restriction:
    """Check a certificate of the kind "splittings".

    >>> rays = {"class": {"vars": ["x"], "formula": "x >= t"}, "points": [["1"]]}
    >>> listed = [{"labels": "1", "parameters": {"t": "0"}}, {"labels": "0", "parameters": {"t": "2"}}]
    >>> restriction({**rays, "splittings": listed}).labellings
    ('1', '0')
    """
    family = read_family(field(table, "class", dict))
    points = tuple(rationals(point, "a point") for point in items(table, "points", list))
    if any(len(point) != len(family.vars) for point in points):
        raise InputError("each point must have one coordinate for each variable")
    labellings = tuple(_witnessed(family, points, items(table, "splittings", dict)))
    demand(len(set(labellings)) == len(labellings), "a splitting is listed twice")
    if "conflicts" in table:
        return Restriction(family, points, labellings, _exhausted(table, labellings, len(points)))
    if (form := lifting(family)) is None:
        raise Rejected("the class is not linear, so the certificate needs conflicts")
    for total in accumulate(summands(form, points)):
        demand(total <= len(labellings), f"there are more splittings than the {len(labellings):,} listed")
    return Restriction(family, points, labellings, ())


def _witnessed(family: Family, points: Sequence[Point], listed: list[Json]) -> Iterator[str]:
    names, label = set(family.parameters), labeller(family.formula, family, points)
    for splitting in listed:
        labels, given = field(splitting, "labels", str), field(splitting, "parameters", dict)
        demand(given.keys() == names, "the parameters are not those of the class")
        values = {name: read_real(given, name) for name in given}
        demand(family.where == TRUE or holds(family.where, values), "a witness fails the class's condition")
        rational = {name: x for name, x in values.items() if isinstance(x, Fraction)}
        if len(rational) == len(values):
            found = label(rational)
        else:
            places = (values | dict(zip(family.vars, point, strict=True)) for point in points)
            found = "".join("01"[holds(family.formula, place)] for place in places)
        if found != labels:
            raise Rejected(f"a witness gives the labels {excerpt(found)}, not {excerpt(labels)}")
        yield labels


def labeller(formula: Formula, family: Family, points: Sequence[Point]) -> Callable[[Values], str]:
    """The labels as a function of the parameters. The points are put into each polynomial only once.

    >>> from symlearn.kernel.language.families import built_in
    >>> rays = built_in("thresholds", ["x"])
    >>> labeller(rays.formula, rays, [(1,), (2,)])({"t": Fraction(2)})
    '01'
    """
    formula = normal(formula)
    if isinstance(formula, And | Or):
        parts = [labeller(part, family, points) for part in formula.parts]
        join, neutral = (min, "1") if isinstance(formula, And) else (max, "0")
        return lambda values: "".join(
            map(join, zip(neutral * len(points), *(f(values) for f in parts), strict=True))
        )
    comparison = cast(Cmp, formula)
    terms = collect(expand(comparison.left), set(family.parameters))
    places = (dict(zip(family.vars, point, strict=True)) for point in points)
    rows = [whole([evaluate(feature, place) for feature in terms.values()]) for place in places]
    least = int(comparison.op == ">")

    def labels(values: Values) -> str:
        weights = whole(
            [values[m[0]] if len(m) == 1 else prod((values[x] for x in m), start=Fraction(1)) for m in terms]
        )
        return "".join(["1" if sum(map(mul, row, weights)) >= least else "0" for row in rows])

    return labels


def _exhausted(table: Json, labellings: Sequence[str], count: int) -> tuple[str, ...]:
    """Wherever a labelling can leave the tree of those listed, it must already contain a conflict."""
    by_length: dict[int, list[tuple[int, int]]] = {}
    trusted = 0
    for conflict in items(table, "conflicts", dict):
        sides = {side: items(conflict, side, int) for side in ("positive", "negative")}
        places = [*sides["positive"], *sides["negative"]]
        demand(all(0 <= i < count for i in places), "a conflict names a point that does not exist")
        demand(len(set(places)) == len(places), "a conflict names a point twice")
        named = {side: [table["points"][i] for i in indices] for side, indices in sides.items()}
        evidence = {"class": table["class"], "refutation": conflict.get("refutation"), **named}
        trusted += bool(consistency.CHECKERS["inconsistent"](evidence).unchecked)
        pattern = sum(1 << i for i in places), sum(1 << i for i in sides["positive"])
        by_length.setdefault(max(places, default=-1) + 1, []).append(pattern)
    for prefix in dead_ends(labellings):
        bits = int("0" + prefix[::-1], 2)
        covered = any(bits & mask == ones for mask, ones in by_length.get(len(prefix), ()))
        demand(covered, f"no conflict rules out the labellings that begin {excerpt(prefix)}")
    return (f"Z3 found that no parameters fit {trusted:,} small sets of labelled points",) if trusted else ()


def dead_ends(labellings: Sequence[str]) -> Iterator[str]:
    """The shortest strings that begin none of the labellings, which are of one length.

    >>> sorted(dead_ends(["000", "001", "110"]))
    ['01', '10', '111']
    """
    stack = [(0, list(labellings))] if labellings else []
    if not labellings:
        yield ""
    while stack:
        length, group = stack.pop()
        for label in "01" if length < len(group[0]) else "":
            if members := [labels for labels in group if labels[length] == label]:
                stack.append((length + 1, members))
            else:
                yield group[0][:length] + label


def _check(table: Json) -> Verified:
    found = restriction(table)
    statement = (
        f"the concepts {class_text(found.family)} split the {len(found.points):,} points in the "
        f"certificate in exactly the {len(found.labellings):,} ways that it lists"
    )
    return Verified(statement, unchecked=found.unchecked)


CHECKERS: dict[str, Checker] = {"splittings": _check}
