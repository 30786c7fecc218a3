"""Base learners: the protocol, bisection, and the learners that a class's formula calls for."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Protocol

from flint import fmpz_mat

from symlearn.concepts.classes import ConceptClass
from symlearn.kernel.errors import InputError, Undecided
from symlearn.kernel.language.expansion import expand, normal
from symlearn.kernel.language.terms import Cmp, Var, add, compare, comparisons, fresh, mul
from symlearn.kernel.numbers.polynomials import Monomial, collect
from symlearn.learning.composition.cutting_plane import CuttingPlane, Features
from symlearn.learning.composition.grid import Domain, Point
from symlearn.learning.composition.regions import (
    Inequality,
    Region,
    Terms,
    as_term,
    coordinates,
    integer_terms,
    integral,
    value_at,
    value_range,
)
from symlearn.learning.machines import Immutable
from symlearn.learning.oracles import LyingOracle


class Learner(Immutable, Protocol):
    """A base learner. It never changes, so a run can fork, and its hypotheses can be written as formulas."""

    @property
    def hypothesis(self) -> Region: ...


@dataclass(frozen=True)
class Bisection:
    """Learn `feature >= t`, where the feature takes integer values and t is from `low` to `high`.

    >>> from symlearn.learning.composition.grid import Grid
    >>> learner = Bisection.start(Grid(("x",), 9), ((("x",), 1),))
    >>> learner.limit, learner.hypothesis, learner.update((5,), False).hypothesis
    (4, Inequality('x >= 4'), Inequality('x >= 7'))
    """

    vars: tuple[str, ...]
    feature: Terms
    low: int
    high: int
    limit: int

    @classmethod
    def start(cls, grid: Domain, feature: Terms) -> Bisection:
        least, most = value_range(feature := integral(feature, grid), grid)
        return cls(grid.vars, feature, least, most + 1, (most + 2 - least).bit_length())

    @cached_property
    def hypothesis(self) -> Inequality:
        return Inequality.of(self.vars, {**dict(self.feature), (): -((self.low + self.high) // 2)})

    def update(self, point: Point, label: bool) -> Bisection | None:
        height = int(value_at(self.feature, coordinates(point, self.vars)))
        low, high = (self.low, min(self.high, height)) if label else (max(self.low, height + 1), self.high)
        return replace(self, low=low, high=high) if low <= high else None


def base_learners(concepts: ConceptClass, grid: Domain) -> list[Learner]:
    """A learner for each kind of inequality in the formula: each concept is a function of those.

    An inequality's learner uses the linear span of its polynomials and the constant 1, which may be wider.

    >>> from symlearn.concepts.catalogue import boxes
    >>> from symlearn.learning.composition.grid import Grid
    >>> [learner.hypothesis for learner in base_learners(boxes(2), Grid(("x1", "x2"), 8))]
    [Inequality('x1 >= 4'), Inequality('x2 >= 4')]
    """
    found: list[Learner] = []
    kinds = set()
    for part in comparisons(normal(concepts.family.formula)):
        fixed, free = _polynomials(part, concepts.parameters)
        if (kind := (Inequality(grid.vars, fixed).upright.terms, free)) not in kinds and (fixed or free):
            kinds.add(kind)
            features = tuple(integral(p, grid) for p in (fixed, *free) if p)
            learner = CuttingPlane.start(Features(grid, features, bool(fixed))) if free else None
            found.append(learner or Bisection.start(grid, fixed))
    return found or [Bisection.start(grid, ())]


def _polynomials(part: Cmp, parameters: Sequence[str]) -> tuple[Terms, tuple[Terms, ...]]:
    """Up to constants: the part without parameters unless the others span it, and a basis of the others."""
    try:
        coefficients = collect(expand(part.left), set(parameters))
    except Undecided as problem:
        raise InputError(f"the class: {problem}") from None
    fixed = _varying(coefficients.pop((), {}))
    free = sorted({Inequality((), _varying(p)).upright.terms for p in coefficients.values()} - {()})
    pivots = _pivots([*free, fixed])
    return fixed if len(free) in pivots else (), tuple(free[k] for k in pivots if k < len(free))


def _varying(polynomial: Mapping[Monomial, Fraction | int]) -> Terms:
    return integer_terms({monomial: c for monomial, c in polynomial.items() if monomial})


def _pivots(polynomials: Sequence[Terms]) -> list[int]:
    """The positions of those that the earlier ones do not span."""
    columns = [dict(p) for p in polynomials]
    monomials = sorted({m for p in columns for m in p})
    if not monomials:
        return []
    reduced, _, rank = fmpz_mat([[p.get(m, 0) for p in columns] for m in monomials]).rref()
    return [next(k for k, x in enumerate(row) if x) for row in reduced.tolist()[:rank]]


def hypothesis_class(learner: Learner) -> ConceptClass | None:
    """The class H from which a built-in base learner takes its hypotheses.

    >>> from symlearn.learning.composition.grid import Grid
    >>> hypothesis_class(Bisection.start(Grid(("x",), 9), ((("x",), 1),)))
    ConceptClass('x + w0 >= 0', vars=['x'])
    """
    if isinstance(learner, Bisection):
        names, fixed, free = learner.vars, [learner.feature], list[Terms]()
    elif isinstance(learner, CuttingPlane):
        form = learner.features
        names = form.grid.vars
        fixed, free = list(form.polynomials[: form.signed]), list(form.polynomials[form.signed :])
    else:
        return None
    parts = [mul(Var(fresh(f"w{k}", names)), as_term(p)) for k, p in enumerate(free, 1)]
    return ConceptClass(compare(add(*map(as_term, fixed), *parts, Var(fresh("w0", names))), ">=", 0), names)


def covers(learner: Learner, part: Inequality) -> bool:
    """Whether the learner is known to learn the inequality or its complement.

    >>> from symlearn.learning.composition.grid import Grid
    >>> covers(Bisection.start(Grid(("x",), 9), ((("x",), 1),)), Inequality.of("x", {("x",): -2, (): 5}))
    True
    """
    match learner:
        case Bisection(feature=feature):
            span: Sequence[Terms] = [feature]
        case CuttingPlane(features=features):
            span = features.polynomials
        case _:
            return False
    return len(span) not in _pivots([*span, part.direction[0]])


def remember(seen: dict[Point, bool], point: Point, label: bool) -> None:
    """The one lie that a learner can expose without the target is a point with both labels.

    >>> remember({(1,): True}, (1,), True)
    """
    if seen.setdefault(point, label) != label:
        raise LyingOracle(f"the oracle contradicts itself: its replies give {point} both labels")
