"""The rules for upper bounds on the VC dimension of a class, each derived from the formula alone."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from math import prod

from symlearn.kernel.checks.vc.counting import counting, last_possible, sauer_sum
from symlearn.kernel.checks.vc.features import with_features
from symlearn.kernel.checks.vc.intersections import convex, extremes, lines, roots, widths
from symlearn.kernel.checks.vc.monotone import monotone
from symlearn.kernel.checks.vc.runs import runs
from symlearn.kernel.checks.vc.spans import Bound, by_variables, dependence
from symlearn.kernel.errors import InputError, Undecided, excerpt
from symlearn.kernel.language.expansion import degree
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import ONE, comparisons, sub, substitute, variables


def alternation(family: Family) -> Bound | None:
    """On a line, a comparison of degree d changes its truth at most d times, or 2d if it is an equation.

    >>> from symlearn.kernel.language.families import built_in
    >>> alternation(built_in("intervals:2", ["x"])).value
    5
    """
    if len(family.vars) != 1:
        return None
    changes = 0
    for part in set(comparisons(family.formula)):
        powers = by_variables(part, family)
        changes += max(map(len, powers), default=0) * (2 if part.op in ("==", "!=") else 1)
    return Bound(changes + 1, f"along the line, the label changes at most {changes} time(s)")


def sauer(family: Family) -> Bound | None:
    """A labelling is fixed by those of the comparisons, and Sauer's lemma bounds the number of each.

    >>> from symlearn.kernel.language.families import built_in
    >>> sauer(built_in("intervals:2", ["x"])).value
    16
    """
    parts = [dependence(Family(family.vars, c, family.where)) for c in set(comparisons(family.formula))]
    sizes = [part.value for part in parts if part]
    value = last_possible(lambda n: prod(sauer_sum(n, d) for d in sizes) >= 2**n, sum(sizes))
    reason = (
        f"Sauer's lemma: {len(sizes)} comparisons give fewer than 2^{value + 1} labellings of so many points"
    )
    return Bound(value, reason, ("Sauer's lemma",))


def warren(family: Family) -> Bound:
    """m >= k polynomials of degree at most d in k unknowns have at most (8edm/k)^k patterns of signs.

    >>> from symlearn.kernel.language.families import parse_family
    >>> warren(parse_family("(x - t)^9 > x", ["x"])).value
    11
    """
    parts, k = set(comparisons(family.formula)), len(variables(family.formula) - set(family.vars))
    fixed = dict.fromkeys(family.vars, ONE)
    d = max([1, *(degree(substitute(sub(c.left, c.right), fixed)) for c in parts)])
    value = last_possible(lambda n: (22 * d * len(parts) * n) ** k >= 2**n * k**k, k)  # 22 > 8e
    reason = f"Warren's bound on the signs of {len(parts)} polynomial(s) of degree {d} in {k} parameter(s)"
    return Bound(value, reason, ("Warren's theorem, in the form of Goldberg and Jerrum",))


def features(family: Family) -> Bound | None:
    """The least bound of any rule, once fixed functions of the point count as coordinates.

    >>> from symlearn.kernel.language.families import parse_family
    >>> features(parse_family("a*abs(x) + b/x >= c", ["x"])).value
    3
    """
    if (found := with_features(family)) is None:
        return None
    bound = min(derived(found[0]).values(), key=lambda bound: bound.value)
    listed = excerpt(", ".join(map(text, found[1])))
    return Bound(bound.value, f"in the coordinates {listed}, {bound.reason}", bound.lemmas)


# A rule's bound may fall in a later release, but never rise. Of equal bounds, the first is shown.
RULES: dict[str, Callable[[Family], Bound | None]] = {
    "dependence": dependence,
    "extremes": extremes,
    "alternation": alternation,
    "runs": runs,
    "widths": widths,
    "convex": convex,
    "lines": lines,
    "roots": roots,
    "monotone": monotone,
    "features": features,
    "sauer": sauer,
    "warren": warren,
    "counting": counting,
}


def each_bound(family: Family) -> Iterator[tuple[str, Bound]]:
    """The bound of each rule that applies, the costliest last. Warren's always does."""
    for name, rule in RULES.items():
        with suppress(Undecided, InputError):  # the class that a rule derives may be past a limit
            if bound := rule(family):
                yield name, bound


def derived(family: Family) -> dict[str, Bound]:
    """
    >>> from symlearn.kernel.language.families import built_in
    >>> found = derived(built_in("thresholds", ["x"]))
    >>> found["dependence"].value, found["alternation"].value, found["warren"].value
    (1, 2, 7)
    """
    return dict(each_bound(family))
