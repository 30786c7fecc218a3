"""What a run reports."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from symlearn.kernel.errors import Outcome
from symlearn.kernel.evidence import Json
from symlearn.kernel.numbers.rationals import rational_text
from symlearn.learning.composition.grid import Point
from symlearn.learning.composition.hypotheses import Composition
from symlearn.notation.numbers import decimal_text

Exact = int | Fraction


def _json(value: object) -> object:
    if isinstance(value, tuple):
        return [rational_text(x) for x in value]
    return rational_text(value) if isinstance(value, Fraction) else value


def point_text(point: Point) -> str:
    return f"({', '.join(map(decimal_text, point))})"


@dataclass(frozen=True, slots=True)
class Step:
    """An example or a counterexample. With a `partner`, the two share a cell, join Q, and cause a restart."""

    point: Point
    label: bool
    partner: Point | None = None

    def __str__(self) -> str:
        restart = f", in the cell of {point_text(self.partner)}: restart" if self.partner else ""
        return f"{point_text(self.point)} is {int(self.label)}{restart}"

    def json(self) -> Json:
        return {"point": _json(self.point), "label": self.label, "partner": _json(self.partner)}


@dataclass(frozen=True, slots=True)
class Estimate:
    """The answers for the cell of a point: its mass and, unless that is negligible, its positive mass."""

    point: Point
    mass: Fraction
    positive: Fraction | None

    def __str__(self) -> str:
        rest = "is disregarded" if self.positive is None else f"{self.positive} of it is positive"
        return f"the cell of {point_text(self.point)} weighs {self.mass}, and {rest}"

    def json(self) -> Json:
        return {"point": _json(self.point), "mass": _json(self.mass), "positive": _json(self.positive)}


@dataclass(frozen=True)
class Quantity:
    """What was measured, beside its bound and the bound's formula. Either number is None if unknown.

    >>> Quantity(9, 8, "2qm").holds, Quantity(9, 8, "(m/d)^d", ">=").holds, Quantity(9).holds
    (False, True, None)
    """

    value: Exact | None
    bound: Exact | None = None
    rule: str = ""
    relation: str = "<="
    caveat: str = ""  # why the paper does not promise the bound for this run, if it does not

    @property
    def holds(self) -> bool | None:
        if self.value is None or self.bound is None:
            return None
        return self.value <= self.bound if self.relation == "<=" else self.value >= self.bound

    def json(self) -> Json:
        numbers = {"value": _json(self.value), "relation": self.relation, "bound": _json(self.bound)}
        return {**numbers, "rule": self.rule, "holds": self.holds, "caveat": self.caveat or None}


@dataclass(frozen=True)
class Run(Outcome):
    """`error` is exact, or None without a target. `relies_on` is ("z3",) if it rests on Z3's word."""

    hypothesis: Composition
    error: Fraction | None
    quantities: Mapping[str, Quantity]
    parameters: Mapping[str, Exact | str | None]
    transcript: Sequence[Step | Estimate] = field(repr=False)
    relies_on: tuple[str, ...] = ()

    @property
    def queries(self) -> int:
        """Queries or examples."""
        return int(self.quantities["queries"].value or 0)

    @property
    def bound(self) -> Exact | None:
        return self.quantities["queries"].bound

    def json(self, transcript: bool = False) -> Json:
        return {
            "queries": self.queries,
            "bound": _json(self.bound),
            "error": _json(self.error),
            "hypothesis": self.hypothesis.json(),
            "quantities": {name: quantity.json() for name, quantity in self.quantities.items()},
            "parameters": {name: _json(value) for name, value in self.parameters.items()},
            "relies_on": list(self.relies_on),
            **({"transcript": [step.json() for step in self.transcript]} if transcript else {}),
        }
