"""Check that an intersection or union shatters points, from a few concepts of each of its parts.

A part of an intersection *marks* the points that it leaves out, and a part of a union those that it holds.
The parts have parameters of their own, so the whole marks any union of one set from each.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from symlearn.kernel.checks.geometry.samples import Parameters
from symlearn.kernel.checks.geometry.splittings import labeller
from symlearn.kernel.checks.groups import groups
from symlearn.kernel.evaluation.evaluate import holds
from symlearn.kernel.evaluation.metric import with_bit
from symlearn.kernel.evidence import demand
from symlearn.kernel.language.expansion import conjuncts, normal
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.terms import Not, conjunction, variables

MAX_TOGETHER = 22  # points that the same parts mark, whose labellings are all kept, a bit for each


@dataclass(frozen=True)
class Parts:
    """Each of the families holds the points that its part marks. A marked point has the `label`."""

    families: list[Family]
    label: bool


def parts_of(family: Family) -> Parts:
    """The conjuncts of the formula, or else of its negation, and of `where`, grouped by their parameters.

    >>> from symlearn.kernel.language.families import built_in
    >>> [part.parameters for part in parts_of(built_in("intervals:2", ["x"])).families]
    [('a1', 'b1'), ('a2', 'b2')]
    """
    label = len(conjuncts(normal(family.formula))) == 1
    own, conditions = conjuncts(normal(family.formula, not label)), conjuncts(family.where)
    families = []
    for group in groups([sorted(variables(x) - set(family.vars)) for x in own + conditions]):
        formula = Not(conjunction(own[k] for k in group if k < len(own)))
        families.append(
            Family(
                family.vars, formula, conjunction(conditions[k - len(own)] for k in group if k >= len(own))
            )
        )
    return Parts(families, label)


def marked(part: Family, points: Sequence[Sequence[Fraction]], witnesses: Sequence[Parameters]) -> list[int]:
    """The set that each witness marks, with bit i for point i."""
    label, found = labeller(part.formula, part, [tuple(point) for point in points]), []
    for values in witnesses:
        demand(values.keys() == set(part.parameters), "the parameters are not those of the part")
        rational = {name: x for name, x in values.items() if isinstance(x, Fraction)}
        demand(len(rational) == len(values), "the parameters of a part must be rational")
        demand(holds(part.where, values), "the parameters of a part do not meet its condition")
        found.append(int("0" + label(rational)[::-1], 2))
    return found


def unions_are_all(sets: Sequence[Sequence[int]], size: int) -> bool:
    """Whether each set of so many points is a union of one set from each list.

    Lists that touch no common point are looked at apart. False also if too many points are together.

    >>> unions_are_all([[0, 1], [0, 2]], 2), unions_are_all([[0, 1], [2, 3]], 2)
    (True, False)
    """
    touched = [[i for i in range(size) if any(x >> i & 1 for x in own)] for own in sets]
    for group in groups(touched):
        places = sorted({i for k in group for i in touched[k]})
        if len(places) > MAX_TOGETHER:
            return False
        halves, reached = with_bit(len(places)), 1  # a bit for each union so far
        for k in group:
            before, reached = reached, 0
            for mask in set(sets[k]):
                unions = before
                for j, i in enumerate(places):
                    if mask >> i & 1:
                        unions = (unions | unions << (1 << j)) & halves[j]
                reached |= unions
        if reached.bit_count() < 2 ** len(places):
            return False
    return len({i for own in touched for i in own}) == size


def check_parts(
    family: Family, points: Sequence[Sequence[Fraction]], witnesses: Sequence[Sequence[Parameters]]
) -> None:
    """Raise Rejected unless these concepts of each part show that the points are shattered."""
    parts = parts_of(family).families
    demand(len(witnesses) == len(parts), f"the class has {len(parts)} part(s)")
    sets = [marked(part, points, own) for part, own in zip(parts, witnesses, strict=True)]
    demand(unions_are_all(sets, len(points)), "the parts are not shown to give every labelling")
