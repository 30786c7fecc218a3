"""A class in floating point: how far each point is from changing its label, and in which direction."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from symlearn.kernel.checks.shattering import Subject
from symlearn.kernel.language.expansion import expand, normal
from symlearn.kernel.language.terms import And, Cmp, Formula, comparisons
from symlearn.kernel.numbers.polynomials import Monomial, collect
from symlearn.solvers.integers import Floats, Indices, Mask


class _Monomials:
    def __init__(self, monomials: Sequence[Monomial], names: Sequence[str]) -> None:
        """A monomial is a row of factors, padded with the index of a column of ones."""
        width = max(1, *map(len, monomials))
        self.factors = np.array([[*map(names.index, m), *[len(names)] * (width - len(m))] for m in monomials])
        self.selects = (self.factors[:, :, None] == np.arange(len(names))).astype(float)

    def at(self, values: Floats) -> tuple[Floats, Floats]:
        """Values by (row, monomial), and derivatives by (row, monomial, name)."""
        factors = np.hstack([values, np.ones((len(values), 1))])[:, self.factors]
        others = [np.delete(factors, k, axis=2).prod(axis=2) for k in range(factors.shape[2])]
        slopes = [x[:, :, None] * self.selects[:, k] for k, x in enumerate(others)]
        return factors.prod(axis=2), sum(slopes[1:], slopes[0])


class Margins:
    """The value of each comparison over the length of its gradient, joined by min for `and`, max for `or`.

    >>> from symlearn.kernel.language.families import built_in
    >>> margins = Margins(Subject(built_in("thresholds", ["x"])))
    >>> np.sign(margins.at(np.array([[0.0], [2.0]]), np.array([[1.0]]), np.array([[True, True]]))[0])
    array([[-1.,  1.]])
    """

    def __init__(self, subject: Subject) -> None:
        family = subject.family
        self.formula, self.conditions = normal(family.formula), normal(And((family.where, subject.domain)))
        self.atoms = list(dict.fromkeys(comparisons(And((self.formula, self.conditions)))))
        terms = [collect(expand(atom.left), set(family.vars)) for atom in self.atoms]
        features = sorted({(), *(m for p in terms for m in p)})
        weights = sorted({(), *(m for p in terms for c in p.values() for m in c)})
        self.features, self.weights = (
            _Monomials(features, family.vars),
            _Monomials(weights, family.parameters),
        )
        self.coefficients = np.array(
            [[[float(p.get(f, {}).get(w, 0)) for f in features] for w in weights] for p in terms]
        )

    def _join(self, formula: Formula, distances: Floats) -> tuple[Floats, Indices | int]:
        """The margin, and the comparison that sets it."""
        if isinstance(formula, Cmp):
            return distances[index := self.atoms.index(formula)], index
        sign = 1 if isinstance(formula, And) else -1
        best, active = np.full(distances.shape[1:], sign * np.inf), np.zeros(distances.shape[1:], int)
        for part in cast(And, formula).parts:
            margin, atom = self._join(part, distances)
            better = sign * margin < sign * best
            best, active = np.where(better, margin, best), np.where(better, atom, active)
        return best, active

    def _distances(self, points: Floats, parameters: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """By (comparison, concept, point): distances, lengths of gradients, and the gradients' two parts."""
        (f, df), (w, dw) = self.features.at(points), self.weights.at(parameters)
        by_concept, by_point = w @ self.coefficients, self.coefficients @ f.T
        along_point = np.tensordot(by_concept, df, (2, 1))
        along_parameters = np.tensordot(by_point, dw, (1, 1)).transpose(0, 2, 1, 3)
        lengths = np.sqrt(
            sum(np.einsum("alik,alik->ali", g, g) for g in (along_point, along_parameters)) + 1e-18
        )
        return by_concept @ f.T / lengths, lengths, along_point, along_parameters

    def sides(self, points: Floats, parameters: Floats) -> tuple[Floats, Floats]:
        """By (concept, point), the margin if the label is to be 1, and if it is to be 0."""
        distances = self._distances(points, parameters)[0]
        inside, allowed = (self._join(part, distances)[0] for part in (self.formula, self.conditions))
        return np.minimum(inside, allowed), np.minimum(-inside, allowed)

    def at(self, points: Floats, parameters: Floats, labels: Mask) -> tuple[Floats, Floats, Floats]:
        """By (concept, point), the margin of the label, and its gradient in the point and the parameters."""
        distances, lengths, along_point, along_parameters = self._distances(points, parameters)
        (inside, atom), (allowed, condition) = (
            self._join(x, distances) for x in (self.formula, self.conditions)
        )
        signs = np.where(labels, 1.0, -1.0)
        barred = allowed < signs * inside
        active = (np.where(barred, condition, atom), *np.indices(labels.shape, sparse=True))
        scale = (np.where(barred, 1.0, signs) / lengths[active])[:, :, None]
        return (
            np.minimum(allowed, signs * inside),
            along_point[active] * scale,
            along_parameters[active] * scale,
        )
