"""Recognise from its formula that a class is a set of halfspaces through the origin in a space of features.

The kernel derives the lifting itself, so a certificate names only the class.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from symlearn.kernel.errors import Undecided
from symlearn.kernel.language.expansion import conjuncts, expand, normal
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.terms import Cmp
from symlearn.kernel.numbers.polynomials import (
    Monomial,
    Polynomial,
    collect,
    combine,
    evaluate,
    plainly_nonnegative,
    times,
    whole,
)


@dataclass(frozen=True)
class Condition:
    """row · w > 0 if strict, and else row · w >= 0."""

    row: tuple[int, ...]
    strict: bool


@dataclass(frozen=True, eq=False)
class Lifting:
    """On each finite set of points, the class has exactly the labellings `features(x) · w >= 0` (or `> 0`,
    if `strict`) of the real vectors w that meet the `conditions`.

    Weight i stands for the monomial `slots[i]` in the parameters, plus the polynomial `shifts[i]` in those
    of later slots. A slot is a parameter, the square of the `radius`, or (); a `radius` whose slot is
    itself stands for that square. The slot () holds the terms
    without a parameter: it comes first, its weight is positive, and the others are divided by it.
    """

    family: Family
    parameters: tuple[str, ...]
    features: tuple[Polynomial, ...]
    strict: bool
    conditions: tuple[Condition, ...]
    slots: tuple[Monomial, ...]
    shifts: tuple[Polynomial, ...]
    radius: str | None

    def row(self, point: Sequence[Fraction]) -> tuple[int, ...]:
        """A positive multiple of the features of a point."""
        values = dict(zip(self.family.vars, point, strict=True))
        return whole([evaluate(feature, values) for feature in self.features])


@lru_cache(maxsize=64)
def lifting(family: Family) -> Lifting | None:
    """The lifting of a class, or None if none is recognised.

    >>> from symlearn.kernel.language.families import built_in
    >>> discs = lifting(built_in("balls", ["x", "y"]))
    >>> discs.slots, discs.row([Fraction(3), Fraction(4)]), discs.conditions
    (((), ('r', 'r'), ('c1',), ('c2',)), (-25, 1, 6, 8), (Condition(row=(1, 0, 0, 0), strict=True),))
    """
    parts = [normal(family.formula), *conjuncts(normal(family.where))]
    try:
        sides = [(expand(part.left), part.op == ">") for part in parts if isinstance(part, Cmp)]
        return _lifting(family, *sides[0], sides[1:]) if len(sides) == len(parts) else None
    except Undecided:
        return None


def _lifting(
    family: Family, p: Polynomial, strict: bool, where: list[tuple[Polynomial, bool]]
) -> Lifting | None:
    names = family.parameters
    terms = collect(p, set(names))
    uses = Counter(name for monomial in terms for name in set(monomial))
    alone = [m for m, feature in terms.items() if m and uses[m[0]] == 1 and list(feature) == [()]]
    radius = next((r for r in names if (r, r) in alone), None)
    shifts = _change_of_parameters(terms, [(x, x) if x == radius else (x,) for x in names])
    if shifts is None:
        return None
    # A parameter of one sign may stand for the square of a radius.
    signed = (m[0] for m in alone if shifts.get(m) and any(q == {m: 1} for q, _ in where))
    if radius := radius or next(signed, None):
        square, sign = next(slot for slot in shifts if slot[0] == radius), {(radius,): Fraction(1)}
        signs = [is_strict for q, is_strict in where if q == sign]
        where = [(q, is_strict) for q, is_strict in where if q != sign]
        if any(square in q for q, _ in where):
            return None  # such a condition could force an irrational radius
        if not shifts[square]:
            where.append(({square: Fraction(1)}, any(signs)))
        elif where or not _is_ball(combine([(-1 / p[square], p), (1, {square: Fraction(1)})]), names):
            return None
    if any(m and shifts.get(m) != {} for q, _ in where for m in q):
        return None
    if () in terms or any(() in q for q, _ in where) or radius or not shifts:
        shifts, where = {(): {}, **shifts}, [({(): Fraction(1)}, True), *where]
    slots = tuple(shifts)
    conditions = tuple(Condition(whole([q.get(m, Fraction(0)) for m in slots]), s) for q, s in where)
    features = tuple(terms.get(m, {}) for m in slots)
    return Lifting(family, names, features, strict, conditions, slots, tuple(shifts.values()), radius)


def _change_of_parameters(
    terms: dict[Monomial, Polynomial], slots: list[Monomial]
) -> dict[Monomial, Polynomial] | None:
    """A slot whose parameter occurs in no other term takes over the terms with a multiple of its feature.

    That may free more slots. The change is triangular, so the weights still take all values.
    """
    others = {m: terms[m] for m in sorted(terms.keys() - {(), *slots})}
    shifts: dict[Monomial, Polynomial] = {}
    while len(shifts) < len(slots):
        tied = {name for monomial in others for name in monomial}
        free = [slot for slot in slots if slot not in shifts and slot[0] not in tied]
        if not free:
            return None
        for slot in free:
            ratios = {m: _ratio(feature, terms.get(slot, {})) for m, feature in others.items()}
            shifts[slot] = {m: ratio for m, ratio in ratios.items() if ratio}
            others = {m: feature for m, feature in others.items() if not ratios[m]}
    return shifts


def _ratio(p: Polynomial, q: Polynomial) -> Fraction | None:
    ratios = {p[m] / q[m] for m in p} if p.keys() == q.keys() else set()
    return ratios.pop() if len(ratios) == 1 else None


def _is_ball(distance: Polynomial, names: Sequence[str]) -> bool:
    """Whether `distance` is a sum of squares, one of which grows with a parameter, whatever the point.

    Then a negative r^2 only puts every point outside, and so does a centre far away.
    """
    centres = [name for name in names if distance.get((name, name), 0) > 0]
    for name in centres:
        powers = collect(distance, {name})
        k = distance.get((name, name), Fraction(0))
        if k <= 0 or max(map(len, powers)) > 2 or len(powers[name, name]) > 1:
            return False
        root = combine([(1, {(name,): Fraction(1)}), (1 / (2 * k), powers.get((name,), {}))])
        distance = combine([(1, distance), (-k, times(root, root))])
    return bool(centres) and plainly_nonnegative(distance)
