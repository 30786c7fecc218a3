"""Shatter points with a class that chooses one of several classes on a line, as decision stumps do.

Only the order of the points along each coordinate matters. So the search is for permutations whose allowed
sets, such as their first and last stretches, together are all sets.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from random import Random

from symlearn.dimensions.formulas.labellings import Found, all_labellings
from symlearn.dimensions.formulas.symbolic import attempt
from symlearn.kernel.checks.shattering import Subject
from symlearn.kernel.checks.vc.choices import cases, pinned, selectors
from symlearn.kernel.checks.vc.runs import allows, changes
from symlearn.kernel.errors import Undecided
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.terms import variables

_MOST_POINTS = 10
_STEPS = 150_000
_TEMPERATURE = 0.2  # a step that loses one set is taken about once in 150 tries
_SECONDS = 5.0  # for one labelling


def by_orders(subject: Subject, lower: int, upper: int) -> Iterator[Found]:
    """Ever larger shattered sets, if each case of the class has one variable at most.

    >>> from symlearn.kernel.language.families import built_in
    >>> [len(found.points) for found in by_orders(Subject(built_in("stumps", ["x", "y", "z"])), 3, 4)]
    [4]
    """
    family = subject.family
    for name, values in (selectors(family) | pinned(family)).items():
        parts = [Family(family.vars, formula) for formula in cases(family, name, values)]
        if len(family.vars) > 1 and all(len(variables(x.formula) & set(family.vars)) <= 1 for x in parts):
            for size in range(lower + 1, min(upper, _MOST_POINTS) + 1):
                if (found := _shattered(subject, parts, size)) is None:
                    return
                yield found
            return


def _shattered(subject: Subject, parts: Sequence[Family], size: int) -> Found | None:
    family = subject.family
    patterns: dict[str, set[tuple[int, ...]]] = {name: set() for name in family.vars}
    for part in parts:
        if (found := changes(part)) and (names := variables(part.formula) & patterns.keys()):
            patterns[min(names)].update(
                tuple(i for i, x in enumerate(labels) if x == "1")
                for labels in all_labellings(size)
                if allows(found, labels[0] == "1", labels.count("01") + labels.count("10"))
            )
    if (orders := _annealed([sorted(own) for own in patterns.values()], size)) is None:
        return None
    points = [tuple(Fraction(order.index(i)) for order in orders) for i in range(size)]
    with suppress(Undecided):
        if all(map(subject.admits, points)) and isinstance(
            result := attempt(family, points, 1, _SECONDS), Found
        ):
            return result
    return None


def _annealed(patterns: Sequence[Sequence[tuple[int, ...]]], size: int) -> list[list[int]] | None:
    """For each coordinate, the points in order. A pattern lists the places that are positive."""
    rng = Random(size)
    orders = [rng.sample(range(size), size) for _ in patterns]

    def given(k: int, order: list[int]) -> list[int]:
        bits = [1 << point for point in order]
        return [sum(map(bits.__getitem__, places)) for places in patterns[k]]

    sets = [given(k, order) for k, order in enumerate(orders)]
    counts = Counter([0, 2**size - 1, *(mask for own in sets for mask in own)])

    def replace(k: int, new: list[int]) -> None:
        for mask in sets[k]:
            counts[mask] -= 1
            if not counts[mask]:
                counts.pop(mask)
        counts.update(new)
        sets[k] = new

    for _ in range(_STEPS):
        if (before := len(counts)) == 2**size:
            return orders
        order = list(orders[k := rng.randrange(len(orders))])
        order.insert(rng.randrange(size), order.pop(rng.randrange(size)))
        old = sets[k]
        replace(k, given(k, order))
        if len(counts) >= before or rng.random() < math.exp((len(counts) - before) / _TEMPERATURE):
            orders[k] = order
        else:
            replace(k, old)
    return None
