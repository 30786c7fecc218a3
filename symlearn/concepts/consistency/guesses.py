"""Fit a concept by descent in floats, for the queries on which the exact searches stall."""

from contextlib import suppress
from fractions import Fraction
from functools import reduce

import numpy as np

from symlearn.concepts.concept import Concept
from symlearn.concepts.consistency.answers import Sample
from symlearn.kernel.errors import Undecided
from symlearn.kernel.evaluation.evaluate import holds
from symlearn.kernel.language.expansion import conjuncts, expand, normal
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.terms import And, Cmp, Formula, comparisons
from symlearn.kernel.numbers.polynomials import Monomial, collect
from symlearn.solvers.descent import descend, starts
from symlearn.solvers.integers import Floats, Mask

_POINTS = 500  # that a descent sees at first, and at most gains at a time


def descended(family: Family, sample: Sample, tries: int, deadline: float, seed: int = 0) -> Concept | None:
    """A concept that fits exactly, if one of so many descents finds one.

    >>> from symlearn.kernel.language.families import parse_family
    >>> descended(parse_family("x >= t^3", ["x"]), Sample.of([9], [7], 1), 5, float("inf"))(9)
    True
    """
    with suppress(Undecided, OverflowError, np.linalg.LinAlgError), np.errstate(all="ignore"):
        return _fitted(family, sample, tries, deadline, seed) if len(sample) else None
    return None


def _fitted(family: Family, sample: Sample, tries: int, deadline: float, seed: int) -> Concept | None:
    points = (sample.points.numerators / sample.points.denominators[:, None]).astype(np.float64)
    first = np.random.default_rng(0).permutation(len(sample))[:_POINTS]
    everywhere = _Margins(family, points, sample.labels)
    few = _Margins(family, points[first], sample.labels[first])
    for start in starts(few, len(family.parameters), float(abs(points).mean()) or 1, tries, seed):
        seen, found = first, descend(few, start, deadline)
        while found is not None:
            wrong = np.flatnonzero(everywhere(found[:, None])[: len(sample), 0] <= 0)
            if not len(wrong := np.setdiff1d(wrong, seen)):
                if concept := _rounded(family, sample, found):
                    return concept
                break
            seen = np.append(seen, wrong[:: 1 + len(wrong) // _POINTS])
            found = descend(_Margins(family, points[seen], sample.labels[seen]), found, deadline)
    return None


def _rounded(family: Family, sample: Sample, found: Floats) -> Concept | None:
    """The concept with the fewest significant digits that fits exactly."""
    for digits in range(16):
        values = {name: Fraction(f"{x:.{digits}e}") for name, x in zip(family.parameters, found, strict=True)}
        if holds(family.where, values) and sample.fits(concept := Concept(family, values)):
            return concept
    return None


class _Margins:
    """By how much each point has its label, whatever the scale; then by how much each condition holds.

    `dimensions.formulas.margins` moves the points too, and its gradients take memory for each point times
    each parameter times each comparison. That suits a dozen points, and this suits a data set.
    """

    def __init__(self, family: Family, points: Floats, labels: Mask) -> None:
        self.formula, self.where = normal(family.formula), conjuncts(normal(family.where))
        self.signs = np.where(labels, 1.0, -1.0)[:, None]
        self.tables: dict[int, tuple[Floats, Floats]] = {}  # the features, and the exponents of their weights
        for part in comparisons(And((self.formula, *self.where))):
            terms = collect(expand(part.left), set(family.parameters)) or {(): {}}
            features = [
                _powers(_exponents(list(p), family.vars), points.T).T @ [float(c) for c in p.values()]
                for p in terms.values()
            ]
            self.tables[id(part)] = np.column_stack(features), _exponents(list(terms), family.parameters)

    def __call__(self, parameters: Floats) -> Floats:
        conditions = [self.of(part, parameters, 1) for part in self.where]
        return np.vstack([self.signs * self.of(self.formula, parameters, None), *conditions])

    def of(self, formula: Formula, parameters: Floats, rows: int | None) -> Floats:
        if isinstance(formula, Cmp):
            features, exponents = self.tables[id(formula)]
            values: Floats = features[:rows] @ _powers(exponents, parameters)
            return np.tanh(values) * 1e3 if rows else values / (abs(values).mean(axis=0) + 1e-300)
        parts = [self.of(part, parameters, rows) for part in getattr(formula, "parts", ())]
        return reduce(np.minimum if isinstance(formula, And) else np.maximum, parts)


def _exponents(monomials: list[Monomial], names: tuple[str, ...]) -> Floats:
    return np.array([[m.count(name) for name in names] for m in monomials]).reshape(-1, len(names))


def _powers(exponents: Floats, values: Floats) -> Floats:
    """A row for each monomial, and a column for each column of values."""
    found: Floats = (values ** exponents[:, :, None]).prod(axis=1)
    return found
