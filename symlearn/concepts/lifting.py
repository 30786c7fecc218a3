"""Points to rows of integers, and weights back to concepts, for a class that the kernel can lift."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count

import numpy as np

from symlearn.concepts.concept import Concept
from symlearn.concepts.points import Point, Points
from symlearn.kernel.checks.geometry.lifting import Lifting, lifting
from symlearn.kernel.errors import InputError
from symlearn.kernel.language.families import Family
from symlearn.kernel.numbers.polynomials import evaluate, whole
from symlearn.solvers.integers import Integers, Mask, compact, products

MAX_ENTRIES = 100_000_000


def required_lifting(family: Family) -> Lifting:
    """
    >>> from symlearn.kernel.language.families import built_in
    >>> required_lifting(built_in("thresholds", ["x"])).slots
    ((), ('t',))
    """
    if (found := lifting(family)) is None:
        raise InputError(
            "the linear engine needs one inequality that is linear in its parameters, or a ball; "
            "use the engine z3 or auto"
        )
    return found


def condition_rows(form: Lifting) -> tuple[Integers, Mask]:
    """The conditions on the weights, and which of them are strict."""
    rows = np.array([c.row for c in form.conditions], dtype=object).reshape(-1, len(form.slots))
    return compact(rows), np.array([c.strict for c in form.conditions], dtype=bool)


@dataclass(frozen=True, eq=False)
class Lifted:
    """Points as rows. Weights w label point i positive if `rows[i] @ w >= 0` (`> 0` if `lifting.strict`)."""

    lifting: Lifting
    rows: Integers  # positive multiples of the features; beware that products of int64 may overflow

    def concept(self, weights: Sequence[int]) -> Concept:
        """A member of the class that labels the points as the weights do. They must meet the conditions."""
        form = self.lifting
        scale = 1 if form.slots[0] else int(weights[0])
        targets = [Fraction(int(w), scale) for w in weights]
        values: dict[str, Fraction] = {}
        for slot, shift, target in reversed(list(zip(form.slots, form.shifts, targets, strict=True))):
            if slot:
                values[slot[0]] = target - evaluate(shift, values) if shift else target
        if form.radius:
            values = self._with_radius(form.radius, values, weights)
        return Concept(form.family, {name: values[name] for name in form.parameters})

    def scale(self, index: int, point: Point) -> Fraction:
        """The row of a point divided by its features."""
        place = dict(zip(self.lifting.family.vars, point, strict=True))
        pairs = zip(self.rows[index].tolist(), self.lifting.features, strict=True)
        return next((Fraction(x) / evaluate(feature, place) for x, feature in pairs if x), Fraction(1))

    def _with_radius(
        self, name: str, values: dict[str, Fraction], weights: Sequence[int]
    ) -> dict[str, Fraction]:
        """Replace the square of the radius by a rational radius, without moving past any point."""
        form, square = self.lifting, values[name]
        slot = next(j for j, monomial in enumerate(form.slots) if name in monomial)
        sign = 1 if form.features[slot][()] > 0 else -1
        # How far the square must fall for each point to lie on the boundary, times the first weight.
        falls, units = sign * products(self.rows, [int(w) for w in weights]), abs(self.rows[:, slot])
        inner = falls >= (0 if (sign > 0) != form.strict else 1)
        down, up = (least_ratio(abs(falls[side]), units[side]) for side in (inner, ~inner))
        low = Fraction(0) if down is None else max(Fraction(0), square - down / int(weights[0]))
        high = None if up is None else square + up / int(weights[0])
        if high is None or high > 0:
            return {**values, name: _root_between(low, high) ** (1 if len(form.slots[slot]) == 2 else 2)}
        if not form.shifts[slot]:
            return {**values, name: Fraction(0)}
        # No point is inside, and the square may be negative: a unit ball far away does the same.
        centre = next(m[0] for m in form.shifts[slot] if m == (m[0], m[0]))
        for bits in count():
            far = {**dict.fromkeys(values, Fraction(0)), centre: Fraction(2**2**bits), name: Fraction(1)}
            moved = [
                evaluate({m: Fraction(1), **shift}, far)
                for m, shift in zip(form.slots, form.shifts, strict=True)
            ]
            if (sign * products(self.rows, whole(moved)) < 0).all():
                break
        return far


def least_ratio(tops: Integers, bottoms: Integers) -> Fraction | None:
    """The least of the ratios. Points of one denominator share a bottom, so few fractions are made."""
    least: dict[int, int] = {}
    for top, bottom in zip(tops.tolist(), bottoms.tolist(), strict=True):
        if top < least.get(bottom, top + 1):
            least[bottom] = top
    return min((Fraction(top, bottom) for bottom, top in least.items()), default=None)


def _root_between(low: Fraction, high: Fraction | None) -> Fraction:
    """A short number whose square is strictly between the bounds."""
    scale = 1
    while True:
        root = Fraction(math.isqrt(math.floor(low * scale**2)) + 1, scale)
        if high is None or root**2 < high:
            return root
        scale *= 2 if scale < 2**64 else scale


def lift(form: Lifting, points: Points) -> Lifted:
    """
    >>> from symlearn.concepts.points import as_points
    >>> from symlearn.kernel.language.families import parse_family
    >>> lifted = lift(lifting(parse_family("a + b*x + c*x^2 >= 0", ["x"])), as_points([3, "1/2"], 1))
    >>> lifted.rows.tolist(), lifted.concept([1, 0, -1])
    ([[1, 3, 9], [4, 2, 1]], Concept('1 - x^2 >= 0'))
    """
    if len(points) * len(form.features) > MAX_ENTRIES:
        raise InputError(f"points times parameters is past the limit of {MAX_ENTRIES:,}")
    return Lifted(form, points.values(form.family.vars, form.features))
