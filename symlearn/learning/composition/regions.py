"""Sets of points that can be evaluated one at a time, many at a time, and as a formula."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from math import gcd, lcm, prod
from typing import Any, Protocol, cast, runtime_checkable

import numpy as np

from symlearn.concepts.classes import ConceptClass
from symlearn.concepts.points import as_point, as_points
from symlearn.kernel.errors import InputError, Undefined, excerpt, located, suggestion
from symlearn.kernel.evaluation.evaluate import holds
from symlearn.kernel.language.expansion import expand, normal
from symlearn.kernel.language.parser import parse_formula
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import (
    Cmp,
    Formula,
    Term,
    Var,
    add,
    app,
    compare,
    comparisons,
    mul,
    substitute,
    variables,
)
from symlearn.kernel.numbers.polynomials import Monomial, Polynomial, whole
from symlearn.learning.composition.grid import Domain, Grid, Point
from symlearn.solvers.integers import Integers, Mask

# A Polynomial with integer coefficients, frozen: it can be hashed, and a run evaluates it without fractions.
Terms = tuple[tuple[Monomial, int], ...]
Function = Callable[[Point], object]


@runtime_checkable
class Region(Protocol):
    """A `Concept` is one."""

    def __call__(self, point: Any) -> bool: ...

    def labels(self, points: Any) -> Mask: ...

    @property
    def formula(self) -> Formula: ...


def coordinates(point: object, names: Sequence[str]) -> dict[str, Any]:
    """Integers stay as they are, since they multiply far faster than fractions.

    >>> coordinates((1, 2), "xy"), coordinates("0.5", "x")
    ({'x': 1, 'y': 2}, {'x': Fraction(1, 2)})
    """
    if type(point) is not tuple or len(point) != len(names) or any(type(x) is not int for x in point):
        point = as_point(point, len(names))
    return dict(zip(names, point, strict=True))


def integer_terms(polynomial: Mapping[Monomial, Fraction | int]) -> Terms:
    """The least positive multiple with integer coefficients, highest degree first.

    >>> integer_terms({(): Fraction(1, 2), ("x",): 3})
    ((('x',), 6), ((), 1))
    """
    monomials = sorted((m for m, c in polynomial.items() if c), key=lambda m: (-len(m), m))
    scaled = whole([Fraction(polynomial[m]) for m in monomials])
    divisor = gcd(*scaled)
    return tuple((m, c // divisor) for m, c in zip(monomials, scaled, strict=True))


def value_at(terms: Terms, at: Mapping[str, Any]) -> Any:
    """
    >>> value_at(((("x", "x"), 2), ((), 1)), {"x": 3})
    19
    """
    return sum(prod([at[x] for x in monomial], start=c) for monomial, c in terms)


def integral(terms: Terms, domain: Domain) -> Terms:
    """The least whole multiple of the polynomial whose values on the domain are integers."""
    if isinstance(domain, Grid):
        return terms
    scale = lcm(*(value_at(terms, coordinates(point, domain.vars)).denominator for point in domain))
    return tuple((monomial, c * scale) for monomial, c in terms)


def value_range(terms: Terms, grid: Domain) -> tuple[int, int]:
    """Bounds on a polynomial whose values on the domain are integers.

    >>> value_range(((("x",), 2), (("y",), -1)), Grid(("x", "y"), 4))
    (-3, 6)
    """
    if not isinstance(grid, Grid):
        values = [int(value_at(terms, coordinates(point, grid.vars))) for point in grid]
        return min(values), max(values)
    ends = [(0 if monomial else c, c * (grid.side - 1) ** len(monomial)) for monomial, c in terms]
    return sum(map(min, ends)), sum(map(max, ends))


def as_term(terms: Terms) -> Term:
    """
    >>> text(as_term(((("x", "x"), 1), (("y",), -2))))
    'x^2 - 2*y'
    """
    parts = []
    for monomial, c in terms:
        powers = [
            Var(x) if (k := len(list(run))) == 1 else app("^", Var(x), k) for x, run in groupby(monomial)
        ]
        size = mul(*powers) if abs(c) == 1 else mul(abs(c), *powers)
        parts.append(size if c > 0 else app("neg", size))
    return add(*parts)


@dataclass(frozen=True, repr=False)
class Inequality:
    """The points at which a polynomial is not negative or, if `strict`, is positive.

    >>> h = Inequality.of(("x", "y"), {("x",): -2, ("y",): 4, (): 10})
    >>> print(h, h((5, 0)), h.labels([(0, 0), (6, 0)]).tolist())
    x - 2*y <= 5 True [True, False]
    """

    vars: tuple[str, ...]
    terms: Terms
    strict: bool = False

    @classmethod
    def of(
        cls, vars: Sequence[str], polynomial: Mapping[Monomial, Fraction | int], strict: bool = False
    ) -> Inequality:
        return cls(tuple(vars), integer_terms(polynomial), strict)

    def __call__(self, point: object) -> bool:
        found = value_at(self.terms, coordinates(point, self.vars))
        return bool(found > 0 if self.strict else found >= 0)

    def values(self, points: object) -> Integers:
        """The polynomial at each point, or a positive multiple of it at a point that is not integral."""
        polynomial: Polynomial = {monomial: Fraction(c) for monomial, c in self.terms}
        return as_points(points, len(self.vars)).values(self.vars, [polynomial])[:, 0]

    def labels(self, points: object) -> Mask:
        return np.asarray(self.values(points) >= int(self.strict), dtype=bool)

    def __invert__(self) -> Inequality:
        return Inequality(self.vars, tuple((m, -c) for m, c in self.terms), not self.strict)

    @cached_property
    def direction(self) -> tuple[Terms, Fraction]:
        """The same set as `terms + offset >= 0` (or `> 0`), where parallel inequalities have equal terms."""
        divisor = gcd(*(c for m, c in self.terms if m)) or 1
        offset = Fraction(dict(self.terms).get((), 0), divisor)
        return tuple((m, c // divisor) for m, c in self.terms if m), offset

    @property
    def slope(self) -> int:
        return sum(abs(c) for monomial, c in self.terms if monomial)

    @property
    def upright(self) -> Inequality:
        """Itself or its complement: whichever starts with a positive term."""
        return ~self if self.terms and self.terms[0][1] < 0 else self

    @cached_property
    def formula(self) -> Formula:
        sign = 1 if self.upright is self else -1
        left = as_term(tuple((m, sign * c) for m, c in self.terms if m))
        op = (">" if sign > 0 else "<") + ("" if self.strict else "=")
        return compare(left, op, -sign * dict(self.terms).get((), 0))

    def __str__(self) -> str:
        return text(self.formula)

    def __repr__(self) -> str:
        return f"Inequality({str(self)!r})"


def atoms(formula: Formula, names: Sequence[str]) -> list[Inequality]:
    """The inequalities that a polynomial formula combines, without constants, repeats and complements.

    >>> atoms(parse_formula("x < 3 or (2*x >= 6 and y == 1)"), ["x", "y"])
    [Inequality('x >= 3'), Inequality('y >= 1'), Inequality('y > 1')]
    """
    found = (Inequality.of(names, expand(part.left), part.op == ">") for part in comparisons(normal(formula)))
    return list(dict.fromkeys(part.upright for part in found if part.slope))


def plain(region: Region, names: Sequence[str]) -> Region:
    """As an Inequality, if it is a single rational one.

    >>> plain(ConceptClass("x - t > 0", ["x"]).concept(t="1/2"), ["x"])
    Inequality('2*x > 1')
    """
    part = normal(region.formula)
    if isinstance(part, Cmp) and is_polynomial(part, names):
        return Inequality.of(names, expand(part.left), part.op == ">")
    return region


def is_polynomial(formula: Formula, names: Sequence[str]) -> bool:
    """Whether it is written in polynomials alone, and so has a value at every point.

    >>> [is_polynomial(parse_formula(source), ["x"]) for source in ("x/2 > 1", "2/x > 1", "abs(x) > 1")]
    [True, False, False]
    """
    try:
        family = ConceptClass(formula, tuple(names)).family
    except InputError:
        return False
    return not family.parameters and family.formula == family.written


@dataclass(frozen=True)
class _Condition:
    """Any formula of the claim language, evaluated point by point."""

    vars: tuple[str, ...]
    formula: Formula

    def __call__(self, point: object) -> bool:
        at = coordinates(point, self.vars)
        try:
            return holds(self.formula, at)
        except Undefined as problem:
            place = ", ".join(f"{name} = {x}" for name, x in at.items())
            raise InputError(f"{excerpt(text(self.formula))} has no value at {place}: {problem}") from None

    def labels(self, points: object) -> Mask:
        return np.array([self(point) for point in as_points(points, len(self.vars))], dtype=bool)


def read_region(source: object, names: Sequence[str]) -> Region:
    """From text or a SymPy relation that has no names but the variables.

    >>> read_region("abs(x - 3) <= 1", ["x"])(4)
    True
    """
    formula = parse_formula(source) if isinstance(source, str) else source
    if not isinstance(formula, Formula):
        formula = ConceptClass(source, tuple(names)).family.written
    for stray in sorted(variables(formula) - set(names)):
        hint = suggestion(stray, names) or f"; the variables are {', '.join(names)}"
        raise InputError(f"{excerpt(stray)} is not a variable{hint}")
    if is_polynomial(formula, names):
        return plain(ConceptClass(formula, tuple(names)).concept(), names)
    return _Condition(tuple(names), formula)


def read_target(source: object, names: Sequence[str]) -> Function:
    """A formula, a concept, or any function of a point.

    >>> read_target("x >= 2", ["x"])
    Inequality('x >= 2')
    """
    with located("the target"):
        if not callable(source):
            return read_region(source, names)
        own = getattr(getattr(source, "family", source), "vars", names)
        if len(own) != len(names):
            raise InputError(f"it has {len(own)} variable(s), and the class has {len(names)}")
        if isinstance(source, Region) and tuple(own) != tuple(names):  # points go by position
            renamed = {old: Var(new) for old, new in zip(own, names, strict=True)}
            return read_region(substitute(source.formula, renamed), names)
        return cast(Function, source)


def as_labels(labels: Iterable[object], count: int) -> Mask:
    listed = list(labels)
    if len(listed) != count or any(label not in (0, 1) for label in listed):
        raise InputError(f"give a label, 0 or 1, for each of the {count:,} points")
    return np.array(listed, dtype=bool)


def labels_on(function: Function, grid: Domain) -> Mask:
    """
    >>> labels_on(lambda point: point[0] % 2, Grid(("x",), 3)).tolist()
    [False, True, False]
    """
    points = grid.points
    if hasattr(function, "labels"):
        return np.asarray(function.labels(points))
    return np.array([bool(function(point)) for point in grid], dtype=bool)
