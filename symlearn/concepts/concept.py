"""A member of a concept class."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from typing import Any, cast

import numpy as np

from symlearn.concepts.algebraic import as_terms
from symlearn.concepts.points import as_points, coordinates, rational
from symlearn.concepts.specialise import pruned, radical, root_text, specialise
from symlearn.kernel.errors import InputError, Undecided
from symlearn.kernel.evaluation.evaluate import holds
from symlearn.kernel.language.expansion import expand
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import Cmp, Formula, Not, Num, Or, comparisons, sub, substitute
from symlearn.kernel.numbers.algebraic import Algebraic
from symlearn.kernel.numbers.polynomials import Monomial, Polynomial, whole
from symlearn.notation.latex import cell, concept_lines
from symlearn.solvers.integers import Integers, Mask

_RELATIONS = {
    "<": operator.lt, "<=": operator.le, "==": operator.eq,
    "!=": operator.ne, ">=": operator.ge, ">": operator.gt,
}  # fmt: skip


@dataclass(frozen=True, repr=False)
class Concept:
    """A member of a class. Call it on a point; `str` gives its formula over the class's variables.

    >>> import symlearn as sl
    >>> line = sl.ConceptClass("a*x + b*y + c >= 0", vars=["x", "y"]).concept(a=-1, b=0, c=5)
    >>> line, line((5, 7)), line.labels([(0, 0), (6, 0)]).tolist()
    (Concept('-x + 5 >= 0'), True, [True, False])
    """

    family: Family
    parameters: Mapping[str, Fraction | Algebraic]

    @cached_property
    def formula(self) -> Formula:
        """In polynomials. A parameter stays in it only if it is algebraic with no simple radical form."""
        return self._specialised(self.family.formula)

    @cached_property
    def written(self) -> Formula:
        """The same in the form that the class was given in."""
        plain = self.family.written is self.family.formula
        return pruned(self.formula if plain else self._specialised(self.family.written))

    def _specialised(self, formula: Formula) -> Formula:
        values = {x: Num(v) if isinstance(v, Fraction) else radical(v) for x, v in self.parameters.items()}
        return specialise(formula, {x: v for x, v in values.items() if v is not None})

    @cached_property
    def text(self) -> str:
        roots = [root_text(name, x) for name, x in self._irrational.items() if radical(x) is None]
        return text(self.written) + (f", where {' and '.join(roots)}" if roots else "")

    @cached_property
    def _irrational(self) -> dict[str, Algebraic]:
        return {name: x for name, x in self.parameters.items() if isinstance(x, Algebraic)}

    def __call__(self, point: object) -> bool:
        given = coordinates(point, len(self.family.vars))
        try:
            values = dict(zip(self.family.vars, map(rational, given), strict=True))
        except InputError:
            terms = dict(zip(self.family.vars, as_terms(given, len(given)), strict=True))
            return holds(substitute(self.family.formula, terms), self.parameters)
        if self._expanded is None:
            return holds(self.family.formula, {**self.parameters, **values})
        plain = {name: x.numerator if x.denominator == 1 else x for name, x in values.items()}
        sides = (sum(math.prod((plain[x] for x in m), start=c) for m, c in p) for p in self._whole)
        return bool(_truth(self.family.formula, sides))

    def labels(self, points: Any) -> Mask:
        """The label of each of many points."""
        found = as_points(points, len(self.family.vars))
        if self._expanded is None:
            return np.array([self(point) for point in found], dtype=bool)
        sides = (found.values(self.family.vars, [p])[:, 0] for p in self._expanded)
        return np.full(len(found), _truth(self.family.formula, sides), dtype=bool)

    @cached_property
    def _expanded(self) -> list[Polynomial] | None:
        """Left minus right for each comparison, if that is a rational polynomial of moderate size."""
        with suppress(Undecided):
            if not self._irrational:
                return [expand(sub(part.left, part.right)) for part in comparisons(self.formula)]
        return None

    @cached_property
    def _whole(self) -> list[list[tuple[Monomial, int]]]:
        """Positive multiples of those, since integers multiply far faster than fractions."""
        return [list(zip(p, whole(list(p.values())), strict=True)) for p in self._expanded or ()]

    def __hash__(self) -> int:
        return hash((self.family, frozenset(self.parameters.items())))

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Concept({self.text!r})"

    def _repr_latex_(self) -> str:
        return cell(concept_lines(self.written, self.parameters))


def _truth(formula: Formula, sides: Iterator[int | Fraction | Integers]) -> bool | Mask:
    """Each comparison in turn takes its sign from `sides`, which yields numbers or arrays."""
    match formula:
        case Cmp(op):
            return cast(bool | Mask, _RELATIONS[op](next(sides), 0))
        case Not(part):
            return np.logical_not(_truth(part, sides))
        case Or(parts):
            return reduce(operator.or_, (_truth(part, sides) for part in parts), False)
    return reduce(operator.and_, (_truth(part, sides) for part in formula.parts), True)
