"""What the learners return: a table over the cells of some concepts."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from symlearn.concepts.points import as_points
from symlearn.kernel.errors import InputError, excerpt, located
from symlearn.kernel.evidence import Json, items, typed
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.scope import check_names
from symlearn.kernel.language.terms import Formula, Not, conjunction, disjunction
from symlearn.learning.composition.cells import Arrangement, Cell, pack, separating
from symlearn.learning.composition.regions import Inequality, Region, Terms, atoms, is_polynomial, read_region
from symlearn.solvers.integers import Mask


class Composition:
    """A point is positive if its pattern under `concepts`, such as "0110", is in `ones`.

    >>> h = Composition.from_json({"vars": ["x"], "concepts": ["x >= 2", "x > 5"], "ones": ["10"]})
    >>> h(3), h.labels([1, 5, "5.5"]).tolist()
    (True, [False, True, False])
    >>> print(h)
    x >= 2 and x <= 5
    >>> h.sympy()
    (x >= 2) & (x <= 5)
    """

    def __init__(self, arrangement: Arrangement, cells: Iterable[Cell]) -> None:
        self.arrangement, self.cells = arrangement, frozenset(cells)

    @property
    def vars(self) -> tuple[str, ...]:
        return self.arrangement.vars

    @property
    def concepts(self) -> tuple[Region, ...]:
        return self.arrangement.concepts

    @cached_property
    def ones(self) -> tuple[str, ...]:
        digits = self.arrangement.bits(sorted(self.cells)).view(np.uint8) + np.uint8(ord("0"))
        return tuple(row.tobytes().decode() for row in digits)

    def __call__(self, point: object) -> bool:
        return self.arrangement.cell(point) in self.cells

    def labels(self, points: object) -> Mask:
        """The label of each of many points."""
        numbers, index = self.arrangement.split(as_points(points, len(self.vars)))
        filled = np.zeros(len(numbers) + 1, bool)
        filled[[numbers.get(cell, -1) for cell in self.cells]] = True
        return filled[index]

    @cached_property
    def formula(self) -> Formula:
        """A conjunction for each pattern in `ones`. Of parallel inequalities, it keeps the tightest."""
        sides = [(~h, h) if isinstance(h, Inequality) else (Not(h.formula), h.formula) for h in self.concepts]
        rows = self.arrangement.bits(sorted(self.cells)).tolist()
        return disjunction(_cell([pair[bit] for pair, bit in zip(sides, row, strict=True)]) for row in rows)

    def sympy(self, symbols: Mapping[str, Any] | None = None) -> Any:
        """The formula in SymPy. A variable becomes its entry in `symbols`, or else a real symbol."""
        from symlearn.solvers.sympy_bridge import to_sympy

        return to_sympy(self.formula, symbols).doit()

    def simplified(self, points: object) -> Composition:
        """With the same labels on these points, from a few of the inequalities inside the concepts."""
        found = as_points(points, len(self.vars))
        labels = self.labels(found)

        def shortened(arrangement: Arrangement) -> Composition:
            numbers, index = arrangement.split(found)
            positive = np.zeros(len(numbers), bool)
            positive[index[labels]] = True
            return fit(arrangement, list(numbers), positive)

        short = shortened(self.arrangement)
        formulas = [h.formula for h in short.concepts]
        if not all(is_polynomial(formula, self.vars) for formula in formulas):
            return short
        inner = dict.fromkeys(part for formula in formulas for part in atoms(formula, self.vars))
        return shortened(Arrangement(self.vars, list(inner)))

    def json(self) -> Json:
        concepts = [text(h.formula) for h in self.concepts]
        return {"vars": list(self.vars), "concepts": concepts, "ones": list(self.ones)}

    @classmethod
    def from_json(cls, saved: Json) -> Composition:
        names = items(typed(saved, dict, "a hypothesis"), "vars", str)
        if not names:
            raise InputError("a hypothesis needs at least one variable")
        check_names(names)
        concepts = []
        for number, source in enumerate(items(saved, "concepts", str), 1):
            with located(f"concept {number}"):
                concepts.append(read_region(source, names))
        for pattern in (ones := items(saved, "ones", str)):
            if len(pattern) != len(concepts) or pattern.strip("01"):
                raise InputError(f"the pattern {excerpt(pattern)} must have a 0 or a 1 for each concept")
        return cls(Arrangement(names, concepts), (pack([bit == "1" for bit in one]) for one in ones))

    def __str__(self) -> str:
        return text(self.formula)

    def __repr__(self) -> str:
        return f"<Composition of {len(self.concepts)} concept(s) with {len(self.cells)} positive cell(s)>"


def _cell(sides: Sequence[Inequality | Formula]) -> Formula:
    tightest: dict[Terms, Inequality] = {}
    for side in sides:
        if isinstance(side, Inequality):
            rival = tightest.setdefault(side.direction[0], side)
            if (side.direction[1], not side.strict) < (rival.direction[1], not rival.strict):
                tightest[side.direction[0]] = side
    others = [side for side in sides if not isinstance(side, Inequality)]
    return conjunction([*(side.formula for side in tightest.values()), *others])


def fit(arrangement: Arrangement, cells: Sequence[Cell], labels: Mask) -> Composition:
    """A table that gives the cells these labels, over as few of the concepts as a greedy choice needs.

    >>> cuts = Arrangement(["x"], [read_region(f"x >= {t}", ["x"]) for t in range(9)])
    >>> print(fit(cuts, [cuts.cell(3), cuts.cell(4)], np.array([True, False])))
    x < 4
    """
    bits = arrangement.bits(cells)
    chosen = separating(bits, labels)
    smaller = Arrangement(arrangement.vars, [arrangement.concepts[k] for k in chosen])
    return Composition(smaller, map(pack, bits[:, chosen][labels]))


def alone(region: Region, names: Sequence[str]) -> Composition:
    """
    >>> alone(read_region("x >= 1", ["x"]), ["x"]).ones
    ('1',)
    """
    return Composition(Arrangement(names, [region]), [pack([True])])
