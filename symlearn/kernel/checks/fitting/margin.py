"""Check bounds on the greatest Euclidean margin with which a halfspace separates labelled points.

A halfspace attains the lower bound. One with margin m keeps the convex hulls of the two sides 2m apart, so
a point of each hull gives the upper bound.
"""

from fractions import Fraction
from typing import cast

from symlearn.kernel.checks.geometry.samples import Examples, read_examples, read_parameters, weighted_sums
from symlearn.kernel.errors import Rejected
from symlearn.kernel.evidence import Checker, Json, Verified, demand, field, items, typed
from symlearn.kernel.language.families import built_in, read_family
from symlearn.kernel.numbers.polynomials import whole
from symlearn.kernel.numbers.rationals import parse_rational, rational_text, to_fmpq


def _mean(weighted: list[tuple[int, Fraction]], examples: Examples, label: bool) -> list[Fraction]:
    own = [(examples.point(i), weight) for i, weight in weighted if examples.labels[i] == label]
    demand(bool(own), "each side needs a point with a weight")
    total = sum(weight for _, weight in own)
    return [
        sum((p[k] * weight for p, weight in own), Fraction(0)) / total for k in range(len(examples.columns))
    ]


def _weights(table: Json, count: int) -> list[tuple[int, Fraction]]:
    found = []
    for pair in items(table, "weights", list):
        demand(len(pair) == 2, "a weight is listed as the number of a point and a rational")
        index, weight = (
            typed(pair[0], int, "the number of a point"),
            parse_rational(typed(pair[1], str, "a weight")),
        )
        demand(0 <= index < count and weight > 0, "a weight must be positive, and on a point that exists")
        found.append((index, weight))
    return found


def _check(table: Json) -> Verified:
    family = read_family(field(table, "class", dict))
    demand(family == built_in("halfspaces", family.vars), "the class is not halfspaces")
    examples, values = read_examples(table, family), read_parameters(table, family)
    lower, upper = (parse_rational(field(table, end, str)) for end in ("lower", "upper"))
    demand(0 <= lower <= upper, "the bounds are not in order")
    if not all(isinstance(x, Fraction) for x in values.values()):
        raise Rejected("the parameters must be rational")

    constant, *slopes = whole([cast(Fraction, values[name]) for name in family.parameters])
    demand(any(slopes), "the halfspace has no boundary")
    p = dict(zip([(), *((name,) for name in family.vars)], [constant, *slopes], strict=True))
    sides = weighted_sums(p, dict(zip(family.vars, examples.columns, strict=True)), len(examples))
    nearest = min((x if label else -x for x, label in zip(sides, examples.labels, strict=True)), default=0)
    demand(nearest > 0, "the halfspace does not separate the points strictly")
    needed = to_fmpq(lower**2 * sum(slope**2 for slope in slopes))
    demand(needed <= nearest**2, "a point is nearer to the boundary than the lower bound")

    weighted = _weights(table, len(examples))
    inside, outside = (_mean(weighted, examples, label) for label in (True, False))
    gap = sum((x - y) ** 2 for x, y in zip(inside, outside, strict=True))
    demand(gap <= (2 * upper) ** 2, "the two means are further apart than twice the upper bound")
    return Verified(
        f"the greatest Euclidean margin of a halfspace that {examples} is at least {rational_text(lower)} "
        f"and at most {rational_text(upper)}"
    )


CHECKERS: dict[str, Checker] = {"margin": _check}
