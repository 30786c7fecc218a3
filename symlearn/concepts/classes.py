"""Concept classes given by a polynomial formula, and their members."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Any

import numpy as np

from symlearn.concepts.points import Point, as_point, as_points, rational
from symlearn.concepts.specialise import radical, root_text, specialise
from symlearn.kernel.checks.geometry.lifting import whole
from symlearn.kernel.checks.geometry.polynomials import Monomial, Polynomial, expand
from symlearn.kernel.errors import InputError, Undecided, located
from symlearn.kernel.evaluation.evaluate import holds
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.parser import parse_formula
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import TRUE, And, Cmp, Formula, Not, Num, Or, comparisons, sub
from symlearn.kernel.numbers.algebraic import Algebraic
from symlearn.notation.latex import cell, concept_lines
from symlearn.solvers.integers import Mask

if TYPE_CHECKING:
    from symlearn.concepts.finite import FiniteClass

_RELATIONS = {
    "<": operator.lt, "<=": operator.le, "==": operator.eq,
    "!=": operator.ne, ">=": operator.ge, ">": operator.gt,
}  # fmt: skip


class ConceptClass:
    """The sets of points that satisfy a formula, one for each value of its parameters that meets `where`.

    The formula is text or a SymPy relation. Every name in it that is not in `vars` is a parameter.

    >>> discs = ConceptClass("(x - a)^2 + (y - b)^2 <= r^2", vars=["x", "y"], where="r > 0")
    >>> discs.parameters
    ('a', 'b', 'r')
    >>> print(discs.concept(a=0, b=-1, r="1.5"))
    x^2 + (y + 1)^2 <= 9/4
    """

    def __init__(self, formula: Any, vars: Iterable[Any], where: Any = None) -> None:
        listed: list[Any] = (
            [name.strip() for name in vars.split(",")] if isinstance(vars, str) else list(vars)
        )
        symbols: dict[str, Any] = {x.name: x for x in listed if hasattr(x, "is_Symbol")}
        names = tuple(getattr(x, "name", x) for x in listed)
        if not names or not all(isinstance(name, str) for name in names):
            raise InputError("vars must list at least one name or SymPy symbol")
        body = _formula(formula, symbols)
        with located("where"):
            condition = TRUE if where is None else _formula(where, symbols)
        if assumed := [x for name, x in symbols.items() if name not in names]:
            from symlearn.solvers.sympy_bridge import assumptions

            extra = [part for x in assumed for part in assumptions(x)]
            condition = And((*([] if condition == TRUE else [condition]), *extra))
        self.family = Family(names, body, condition)

    @classmethod
    def of(cls, family: Family) -> ConceptClass:
        return cls(family.formula, family.vars, family.where)

    @property
    def vars(self) -> tuple[str, ...]:
        return self.family.vars

    @property
    def dimension(self) -> int:
        """The number of coordinates of a point."""
        return len(self.vars)

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        return self.family.parameters

    def concept(self, values: Mapping[str, Any] | None = None, /, **named: Any) -> Concept:
        """The member with these parameters."""
        given = {str(name): x for name, x in {**(values or {}), **named}.items()}
        if given.keys() != set(self.parameters):
            raise InputError(f"give a value for exactly these parameters: {', '.join(self.parameters)}")
        exact = {x: v if isinstance(v := given[x], Algebraic) else rational(v) for x in self.parameters}
        if not holds(self.family.where, exact):
            raise InputError(f"the parameters do not meet the condition {text(self.family.where)}")
        return Concept(self.family, exact)

    def constraint(self, point: Point, label: bool) -> Formula:
        """What the parameters must satisfy, besides `family.where`, to give the point this label."""
        inside = specialise(self.family.formula, dict(zip(self.vars, map(Num, point), strict=True)))
        return inside if label else Not(inside)

    def dual(self) -> ConceptClass:
        """The class in which parameters and variables have changed places.

        >>> ConceptClass("x >= t", vars=["x"]).dual()
        ConceptClass('x >= t', vars=['t'])
        """
        if self.family.where != TRUE or not self.parameters:
            raise InputError("only a class with parameters, and no condition on them, has a dual")
        return ConceptClass(self.family.formula, self.parameters)

    def restrict(self, points: Any) -> FiniteClass:
        """The finite class of the labellings that this class gives the points."""
        from symlearn.concepts.finite import FiniteClass
        from symlearn.concepts.splittings.listing import splittings

        return FiniteClass(splittings(self, points).labels)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ConceptClass) and self.family == other.family

    def __hash__(self) -> int:
        return hash(self.family)

    def __repr__(self) -> str:
        where = "" if self.family.where == TRUE else f", where={text(self.family.where)!r}"
        return f"ConceptClass({text(self.family.formula)!r}, vars={list(self.vars)}{where})"


def _formula(source: Any, symbols: dict[str, Any]) -> Formula:
    if isinstance(source, str):
        return parse_formula(source)
    if not isinstance(source, Formula):
        from symlearn.solvers.sympy_bridge import from_sympy

        if isinstance(source, bool):
            raise InputError("the formula is a bool; compare SymPy terms with Eq and Ne, not == and !=")
        source = from_sympy(source, symbols)
    if not isinstance(source, Formula):
        raise InputError("expected a condition, such as a comparison with <=")
    return source


@dataclass(frozen=True, repr=False)
class Concept:
    """A member of a class. Call it on a point; `str` gives its formula over the class's variables.

    >>> line = ConceptClass("a*x + b*y + c >= 0", vars=["x", "y"]).concept(a=-1, b=0, c=5)
    >>> line, line((5, 7)), line.labels([(0, 0), (6, 0)]).tolist()
    (Concept('-x + 5 >= 0'), True, [True, False])
    """

    family: Family
    parameters: Mapping[str, Fraction | Algebraic]

    @cached_property
    def formula(self) -> Formula:
        """A parameter stays in it only if it is an algebraic number with no simple radical form."""
        values = {x: Num(v) if isinstance(v, Fraction) else radical(v) for x, v in self.parameters.items()}
        return specialise(self.family.formula, {x: v for x, v in values.items() if v is not None})

    @cached_property
    def text(self) -> str:
        roots = [root_text(name, x) for name, x in self._irrational.items() if radical(x) is None]
        return text(self.formula) + (f", where {' and '.join(roots)}" if roots else "")

    @cached_property
    def _irrational(self) -> dict[str, Algebraic]:
        return {name: x for name, x in self.parameters.items() if isinstance(x, Algebraic)}

    def __call__(self, point: Any) -> bool:
        values = dict(zip(self.family.vars, as_point(point, len(self.family.vars)), strict=True))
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
        return cell(concept_lines(self.formula, self.parameters))


def _truth(formula: Formula, sides: Iterator[Any]) -> Any:
    """Each comparison in turn takes its sign from `sides`, which yields numbers or arrays."""
    match formula:
        case Cmp(op):
            return _RELATIONS[op](next(sides), 0)
        case Not(part):
            return np.logical_not(_truth(part, sides))
        case Or(parts):
            return reduce(operator.or_, (_truth(part, sides) for part in parts), False)
    return reduce(operator.and_, (_truth(part, sides) for part in formula.parts), True)
