"""Check that a list has every splitting of some points by a class, each once and with a witness."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from math import prod
from operator import mul
from typing import cast

from symlearn.kernel.checks.geometry.facts import facts_of
from symlearn.kernel.checks.geometry.lifting import lifting
from symlearn.kernel.checks.geometry.refutations import refute
from symlearn.kernel.checks.geometry.splittings_count import summands
from symlearn.kernel.checks.reals import read_real
from symlearn.kernel.errors import InputError, Rejected, excerpt
from symlearn.kernel.evaluation.evaluate import holds
from symlearn.kernel.evidence import Checker, Json, Verified, demand, field, items, rationals
from symlearn.kernel.language.expansion import conjuncts, expand, normal
from symlearn.kernel.language.families import Family, class_text, read_family
from symlearn.kernel.language.terms import (
    TRUE,
    And,
    Cmp,
    Formula,
    Num,
    Or,
    comparisons,
    conjunction,
    sub,
    substitute,
    variables,
)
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


def restriction(table: Json, open_: bool = False) -> Restriction:
    """Check a certificate of the kind "splittings". It must be for open splittings exactly if `open_` is set.

    >>> rays = {"class": {"vars": ["x"], "formula": "x >= t"}, "points": [["1"]]}
    >>> listed = [{"labels": "1", "parameters": {"t": "0"}}, {"labels": "0", "parameters": {"t": "2"}}]
    >>> restriction({**rays, "splittings": listed}).labellings
    ('1', '0')
    """
    family = read_family(field(table, "class", dict))
    points = tuple(rationals(point, "a point") for point in items(table, "points", list))
    if any(len(point) != len(family.vars) for point in points):
        raise InputError("each point must have one coordinate for each variable")
    demand(field(table, "open", bool, False) == open_, "the certificate lists only the open splittings")
    labellings = tuple(_witnessed(family, points, items(table, "splittings", dict), open_))
    demand(len(set(labellings)) == len(labellings), "a splitting is listed twice")
    if "conflicts" in table:
        searched = off_boundary(family, points) if open_ else family
        return Restriction(family, points, labellings, _exhausted(table, searched, points, labellings))
    if (form := lifting(family)) is None:
        raise Rejected("the class is not linear, so the certificate needs conflicts")
    for total in accumulate(summands(form, points, open_)):
        demand(total <= len(labellings), f"there are more splittings than the {len(labellings):,} listed")
    return Restriction(family, points, labellings, ())


def _boundaries(family: Family, point: Point) -> list[Cmp]:
    """That the two sides differ, for each comparison that has a variable.

    One that only tells the cases of `abs` and the like apart is left out if its sides are equal at the point
    whatever the parameters, as those of `x >= -x` are at 0.
    """
    parts = (part for part in comparisons(family.formula) if not variables(part).isdisjoint(family.vars))
    found = list(dict.fromkeys(Cmp("!=", part.left, part.right) for part in parts))
    if len(found) == 1 or family.written is family.formula:
        return found
    place = dict(zip(family.vars, map(Num, point), strict=True))
    written = {(part.left, part.right) for part in comparisons(family.written)}
    return [
        x for x in found if (x.left, x.right) in written or expand(substitute(sub(x.left, x.right), place))
    ]


def off_boundary(family: Family, points: Sequence[Point]) -> Family:
    """The members for which no comparison has equal sides at any of the points.

    >>> from symlearn.kernel.language.families import built_in
    >>> class_text(off_boundary(built_in("thresholds", ["x"]), [(Fraction(2),)]))
    '{(x) : x >= t} (where 2 != t)'
    """
    places = ((point, dict(zip(family.vars, map(Num, point), strict=True))) for point in points)
    clear = [substitute(part, place) for point, place in places for part in _boundaries(family, point)]
    return Family(family.vars, family.formula, conjunction([*conjuncts(family.where), *clear]))


def _witnessed(family: Family, points: Sequence[Point], listed: list[Json], open_: bool) -> Iterator[str]:
    names, label = set(family.parameters), labeller(family.formula, family, points)
    demanded: dict[Formula, list[Point]] = {}
    for point in points if open_ else ():
        demanded.setdefault(And(tuple(_boundaries(family, point))), []).append(point)
    clear = [labeller(formula, family, own) for formula, own in demanded.items()]
    for splitting in listed:
        labels, given = field(splitting, "labels", str), field(splitting, "parameters", dict)
        demand(given.keys() == names, "the parameters are not those of the class")
        values = {name: read_real(given, name) for name in given}
        demand(family.where == TRUE or holds(family.where, values), "a witness fails the class's condition")
        rational = {name: x for name, x in values.items() if isinstance(x, Fraction)}
        if len(rational) == len(values):
            found, touched = label(rational), any("0" in f(rational) for f in clear)
        else:
            places = [values | dict(zip(family.vars, point, strict=True)) for point in points]
            found = "".join("01"[holds(family.formula, place)] for place in places)
            touched = open_ and not holds(off_boundary(family, points).where, values)
        demand(not touched, "a witness has a point on its boundary")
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


def _exhausted(
    table: Json, family: Family, points: Sequence[Point], labellings: Sequence[str]
) -> tuple[str, ...]:
    """Wherever a labelling can leave the tree of those listed, it must already contain a conflict."""
    by_length: dict[int, list[tuple[int, int]]] = {}
    trusted, facts = 0, facts_of(family)
    for conflict in items(table, "conflicts", dict):
        sides = {side: items(conflict, side, int) for side in ("positive", "negative")}
        places = [*sides["positive"], *sides["negative"]]
        demand(all(0 <= i < len(points) for i in places), "a conflict names a point that does not exist")
        demand(len(set(places)) == len(places), "a conflict names a point twice")
        if conflict.get("refutation") == "z3":
            trusted += 1
        else:
            examples = [(points[i], side == "positive") for side, indices in sides.items() for i in indices]
            refute(facts(examples), field(conflict, "refutation", dict))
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
    found = restriction(table, open_ := field(table, "open", bool, False))
    statement = (
        f"the concepts {class_text(found.family)} split the {len(found.points):,} points in the "
        f"certificate in exactly the {len(found.labellings):,} ways that it lists"
    )
    if open_:
        statement += ", if no point may lie on the boundary of a comparison"
    return Verified(statement, unchecked=found.unchecked)


CHECKERS: dict[str, Checker] = {"splittings": _check}
