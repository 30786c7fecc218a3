"""Concept classes given by a formula."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from symlearn.concepts.concept import Concept
from symlearn.concepts.finite import FiniteClass
from symlearn.concepts.points import Point, rational
from symlearn.concepts.specialise import constraint
from symlearn.kernel.errors import InputError, located
from symlearn.kernel.evaluation.evaluate import holds
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import TRUE, And, Formula
from symlearn.kernel.numbers.algebraic import Algebraic
from symlearn.notation.spelling import read_formula, standard_name


class ConceptClass:
    """The sets of points that satisfy a formula, one for each value of its parameters that meets `where`.

    The formula is text or a SymPy relation. Every name in it that is not in `vars` is a parameter.

    >>> discs = ConceptClass("(x - a)^2 + (y - b)^2 <= r^2", vars=["x", "y"], where="r > 0")
    >>> discs.parameters
    ('a', 'b', 'r')
    >>> print(discs.concept(a=0, b=-1, r="1.5"))
    x^2 + (y + 1)^2 <= 9/4
    """

    def __init__(self, formula: object, vars: Iterable[Any], where: object = None) -> None:
        listed: list[Any] = (
            [name.strip() for name in vars.split(",")] if isinstance(vars, str) else list(vars)
        )
        symbols: dict[str, Any] = {x.name: x for x in listed if hasattr(x, "is_Symbol")}
        names = tuple(getattr(x, "name", x) for x in listed)
        if not names or not all(isinstance(name, str) for name in names):
            raise InputError("vars must list at least one name or SymPy symbol")
        if isinstance(formula, str):
            names = tuple(map(standard_name, names))
        body = _formula(formula, names, symbols)
        with located("where"):
            condition = TRUE if where is None else _formula(where, names, symbols, commas=True)
        if assumed := [x for name, x in symbols.items() if name not in names]:
            from symlearn.solvers.sympy_bridge import assumptions

            extra = [part for x in assumed for part in assumptions(x)]
            condition = And((*([] if condition == TRUE else [condition]), *extra))
        self.family = Family(names, body, condition)

    @classmethod
    def of(cls, family: Family) -> ConceptClass:
        return cls(family.written, family.vars, family.condition)

    @property
    def vars(self) -> tuple[str, ...]:
        return self.family.vars

    @property
    def dimension(self) -> int:
        """The number of coordinates of a point."""
        return len(self.vars)

    @property
    def parameters(self) -> tuple[str, ...]:
        return self.family.parameters

    def concept(self, values: Mapping[str, object] | None = None, /, **named: object) -> Concept:
        """The member with these parameters."""
        given = {str(name): x for name, x in {**(values or {}), **named}.items()}
        if given.keys() != set(self.parameters):
            raise InputError(f"give a value for exactly these parameters: {', '.join(self.parameters)}")
        exact = {x: v if isinstance(v := given[x], Algebraic) else rational(v) for x in self.parameters}
        if not holds(self.family.where, exact):
            raise InputError(f"the parameters do not meet the condition {text(self.family.condition)}")
        return Concept(self.family, exact)

    def constraint(self, point: Point, label: bool) -> Formula:
        """What the parameters must satisfy, besides `family.where`, to give the point this label."""
        return constraint(self.family, point, label)

    def dual(self) -> ConceptClass:
        """The class in which parameters and variables have changed places.

        >>> ConceptClass("x >= t", vars=["x"]).dual()
        ConceptClass('x >= t', vars=['t'])
        """
        if self.family.where != TRUE or not self.parameters:
            raise InputError("only a class with parameters, and no condition on them, has a dual")
        return ConceptClass(self.family.written, self.parameters)

    def restrict(self, points: Any) -> FiniteClass:
        """The finite class of the labellings that this class gives the points."""
        from symlearn.concepts.splittings.jobs import TIMEOUT, Job, Splittings  # the solvers are slow to load

        return FiniteClass(Splittings(Job.of(self.family, points, "auto", TIMEOUT, None)).labels)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ConceptClass) and self.family == other.family

    def __hash__(self) -> int:
        return hash(self.family)

    def __repr__(self) -> str:
        where = "" if self.family.condition == TRUE else f", where={text(self.family.condition)!r}"
        return f"ConceptClass({text(self.family.written)!r}, vars={list(self.vars)}{where})"


def family_of(concepts: object) -> Family:
    """Refuse what is no class.

    >>> family_of(ConceptClass("x >= t", vars=["x"])).parameters
    ('t',)
    """
    if not isinstance(concepts, ConceptClass):
        raise InputError(f"expected a ConceptClass, such as halfspaces(2), not {type(concepts).__name__}")
    return concepts.family


def _formula(
    source: object, names: tuple[str, ...], symbols: dict[str, Any], commas: bool = False
) -> Formula:
    if isinstance(source, str):
        return read_formula(source, names, commas=commas)
    if not isinstance(source, Formula):
        from symlearn.solvers.sympy_bridge import from_sympy

        if isinstance(source, bool):
            raise InputError("the formula is a bool; compare SymPy terms with Eq and Ne, not == and !=")
        source = from_sympy(source, symbols)
    if not isinstance(source, Formula):
        raise InputError("expected a condition, such as a comparison with <=")
    return source
