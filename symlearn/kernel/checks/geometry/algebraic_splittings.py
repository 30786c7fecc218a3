"""Check the splittings of points whose coordinates are polynomials in one real algebraic number.

The class must have a lifting in which some feature is a constant. Then no splitting needs a point on its
boundary, and the splittings are regions of an arrangement, which arithmetic in the number field counts.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from math import prod

from flint import arb, ctx, fmpq_poly

from symlearn.kernel.checks.geometry.lifting import Lifting, lifting
from symlearn.kernel.checks.geometry.samples import read_parameters
from symlearn.kernel.checks.reals import read_real
from symlearn.kernel.errors import InputError, Rejected, Undecided, excerpt
from symlearn.kernel.evidence import Checker, Json, Verified, demand, field, items, rationals
from symlearn.kernel.language.expansion import expand, normal
from symlearn.kernel.language.families import Family, class_text, read_family
from symlearn.kernel.language.terms import Cmp, Num, substitute
from symlearn.kernel.numbers.algebraic import Algebraic, polynomial_at
from symlearn.kernel.numbers.polynomials import Polynomial
from symlearn.kernel.numbers.rationals import to_fmpq

Row = list[fmpq_poly]
_PRECISIONS = (128, 1024, 16384)  # bits


def open_lifting(family: Family) -> Lifting | None:
    """The lifting, if a feature is a constant and there is no condition but one strict one.

    >>> from symlearn.kernel.language.families import built_in
    >>> open_lifting(built_in("balls", ["x", "y"])) is None
    False
    """
    form = lifting(family)
    if form is None or [c.strict for c in form.conditions] not in ([], [True]):
        return None
    return form if any(list(feature) == [()] for feature in form.features) else None


class FieldPoints:
    """Each coordinate lists its coefficients of the powers of the generator, from the 0th.

    >>> root = Algebraic((-2, 0, 1), Fraction(1), Fraction(2))
    >>> points = FieldPoints(root, ["x"], [[[0, 1]], [[0, -1]]])
    >>> points.signs({("x", "x"): Fraction(1), (): Fraction(-2)}), points.signs({("x",): Fraction(1)})
    ([0, 0], [1, -1])
    """

    def __init__(
        self, generator: Algebraic, names: Sequence[str], points: Sequence[Sequence[Sequence[Fraction]]]
    ) -> None:
        self.generator, self.names, self.points = generator, names, points
        self._modulus, self._balls = fmpq_poly(list(generator.coefficients)), dict[int, arb]()
        demand([k for _, k in self._modulus.factor()[1]] == [1], "the generator's polynomial is reducible")
        self._ball(_PRECISIONS[0])  # its interval must hold one root
        self._places = [
            {x: fmpq_poly(list(map(to_fmpq, c))) for x, c in zip(names, p, strict=True)} for p in points
        ]

    def __reduce__(self) -> tuple[type["FieldPoints"], tuple[object, ...]]:
        return FieldPoints, (self.generator, self.names, self.points)

    def _ball(self, bits: int) -> arb:
        if bits not in self._balls:
            with ctx.workprec(bits):
                self._balls[bits] = arb(self.generator.value())
        return self._balls[bits]

    def values(self, p: Polynomial) -> Row:
        """At each point."""
        return [
            sum(
                (prod(map(place.__getitem__, m), start=fmpq_poly([to_fmpq(c)])) for m, c in p.items()),
                fmpq_poly(),
            )
            % self._modulus
            for place in self._places
        ]

    def enclosure(self, x: fmpq_poly, bits: int) -> arb:
        with ctx.workprec(bits):
            return polynomial_at(x, self._ball(bits))

    def signs(self, p: Polynomial) -> list[int]:
        return [self._sign(x) if x.degree() >= 0 else 0 for x in self.values(p)]

    def _sign(self, x: fmpq_poly) -> int:
        for ball in (self.enclosure(x, bits) for bits in _PRECISIONS):
            if ball > 0 or ball < 0:
                return 1 if ball > 0 else -1
        raise Undecided("a point is too close to a boundary")

    def labels(self, family: Family, values: Mapping[str, Fraction | Algebraic]) -> str:
        """Those of a member of a class that is one inequality. No point may lie on its boundary."""
        rational = {name: Num(x) for name, x in values.items() if isinstance(x, Fraction)}
        if len(rational) < len(values) or not isinstance(formula := normal(family.formula), Cmp):
            raise Rejected("a witness must be one inequality with rational parameters")
        signs = self.signs(expand(substitute(formula.left, rational)))
        demand(0 not in signs, "a witness has a point on its boundary")
        return "".join("01"[sign > 0] for sign in signs)

    def summands(self, form: Lifting) -> Iterator[Fraction]:
        """Numbers that add up to the count. A strict condition keeps one of each region and its opposite."""
        rows = [list(row) for row in zip(*map(self.values, form.features), strict=True)]
        rows += [[fmpq_poly([x]) for x in condition.row] for condition in form.conditions]
        return (Fraction(part, 1 + len(form.conditions)) for part in self._regions(rows))

    def _regions(self, rows: list[Row]) -> Iterator[int]:
        """Each hyperplane in turn adds as many regions as the earlier ones cut it into."""
        scaled = (self._scaled(row) for row in rows if any(x.degree() >= 0 for x in row))
        planes = list({tuple(tuple(x.coeffs()) for x in row): row for row in scaled}.values())
        if planes and len(planes[0]) <= 2:
            yield 2 * len(planes)
            return
        yield 1
        for i, plane in enumerate(planes):
            k = next(k for k, x in enumerate(plane) if x.degree() >= 0)
            others = [j for j in range(len(plane)) if j != k]
            yield from self._regions(
                [[(row[j] - row[k] * plane[j]) % self._modulus for j in others] for row in planes[:i]]
            )

    def _scaled(self, row: Row) -> Row:
        """With 1 as its first entry that is not zero."""
        _, inverse, _ = next(x for x in row if x.degree() >= 0).xgcd(self._modulus)
        return [x * inverse % self._modulus for x in row]


def _check(table: Json) -> Verified:
    family, listed = read_family(field(table, "class", dict)), items(table, "splittings", dict)
    field(table, "generator", dict)
    generator, form = read_real(table, "generator"), open_lifting(family)
    if form is None or not isinstance(generator, Algebraic):
        raise Rejected("the class has no lifting with a constant feature")
    given = [[rationals(x, "a coordinate") for x in point] for point in items(table, "points", list)]
    if any(len(point) != len(family.vars) for point in given):
        raise InputError("each point must have one coordinate for each variable")
    points, seen, total = FieldPoints(generator, family.vars, given), set[str](), Fraction(0)
    for splitting in listed:
        labels, found = (
            field(splitting, "labels", str),
            points.labels(family, read_parameters(splitting, family)),
        )
        demand(found == labels, f"a witness gives the labels {excerpt(found)}, not {excerpt(labels)}")
        demand(labels not in seen, "a splitting is listed twice")
        seen.add(labels)
    for part in points.summands(form):
        demand(
            (total := total + part) <= len(seen), f"there are more splittings than the {len(seen):,} listed"
        )
    return Verified(
        f"the concepts {class_text(family)} split the {len(given):,} algebraic points in the certificate in "
        f"exactly the {len(seen):,} ways that it lists"
    )


CHECKERS: dict[str, Checker] = {"algebraic-splittings": _check}
