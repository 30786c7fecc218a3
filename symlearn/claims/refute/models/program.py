"""Scalar terms as one straight-line program on floats, which runs at many points at once."""

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

import numpy as np
from flint import arb
from numpy.typing import NDArray

from symlearn.claims.refute.floats import FUNCTIONS, Floats, on_floats
from symlearn.kernel.errors import Undecided, Undefined
from symlearn.kernel.evaluation.evaluate import Effort, value
from symlearn.kernel.language.terms import (
    SIGNS,
    And,
    App,
    Cmp,
    Formula,
    Indicator,
    Not,
    Num,
    Term,
    Var,
    comparisons,
    fold_parts,
    substitute,
)
from symlearn.kernel.numbers.rationals import to_fmpq

Array = NDArray[np.float64]
_QUICK = Effort((128,), terms=10_000)
_LONGEST = 64  # a sum that is written out
_TIE = 1e-12  # floats that are relatively nearer than this are taken to be equal
_JOINS = {"sum": "+", "prod": "*", "maximum": "max", "minimum": "min"}
# An optimiser steps outside the domain now and then, and must find its way back.
_SAFE: dict[str, Callable[..., Floats]] = {
    "sqrt": lambda x: np.sqrt(np.maximum(x, 0)),
    "ln": lambda x: np.log(np.maximum(x, 1e-300)),
    "exp": lambda x: np.exp(np.minimum(x, 300)),
}
_BINARY = {"+": np.add, "*": np.multiply}


class Program:
    """Each distinct term has a slot. The first slots hold the unknowns.

    >>> from symlearn.kernel.language.parser import parse_term
    >>> program = Program(["x"])
    >>> k = program.slot(parse_term("x*x + 1/2"))
    >>> program.run(np.array([[1.0, 2.0]]))[k]
    array([1.5, 4.5])
    """

    def __init__(self, names: Sequence[str]) -> None:
        self.slots: dict[Term, int] = {Var(name): k for k, name in enumerate(names)}
        self.indicators: dict[int, Formula] = {}
        self._start: list[Floats] = [0.0] * len(names)
        self._steps: list[tuple[int, str, Callable[..., Floats], list[int]]] = []

    @property
    def length(self) -> int:
        return sum(max(1, len(args) - 1) for *_, args in self._steps)

    def slot(self, term: Term) -> int:
        """Raises Undecided for a term that floats cannot compute."""
        if term not in self.slots:
            self.slots[term] = self._add(term)
        return self.slots[term]

    def include(self, formula: Formula) -> None:
        for part in comparisons(formula):
            self.slot(part.left), self.slot(part.right)

    def _constant(self, x: float) -> int:
        self._start.append(np.float64(x))
        return len(self._start) - 1

    def _add(self, term: Term) -> int:
        if isinstance(term, Num):
            return self._constant(float(arb(to_fmpq(term.value))))
        if isinstance(term, Var):
            raise Undecided(f"{term.name} is not an unknown")
        if not term.free and term.op not in FUNCTIONS and not isinstance(term, Indicator):
            try:
                found = value(term, {}, _QUICK)
            except Undefined:
                return self._constant(math.nan)
            return self._constant(float(arb(to_fmpq(found)) if isinstance(found, Fraction) else found))
        if term.op in _JOINS:
            return self.slot(_written_out(term))
        if isinstance(term, Indicator):
            self.include(term.condition)
            self.indicators[k := self._constant(0.0)] = term.condition
            self._steps.append((k, term.op, float, []))
            return k
        args = list(map(self.slot, term.args))
        function = _BINARY.get(term.op) if len(args) == 2 else None
        self._steps.append((k := self._constant(0.0), term.op, function or on_floats(term.op), args))
        return k

    def run(self, points: Array, frozen: Mapping[int, bool] | None = None, safe: bool = True) -> list[Floats]:
        """The value of each slot, for points that are columns. `frozen` fixes the indicators."""
        values = self._start.copy()
        values[: len(points)] = points
        with np.errstate(all="ignore"):
            for k, op, function, args in self._steps:
                if op == "indicator":
                    truth = self.truth(self.indicators[k], values) if frozen is None else frozen[k]
                    values[k] = np.where(truth, 1.0, 0.0)
                else:
                    values[k] = (_SAFE.get(op, function) if safe else function)(*[values[j] for j in args])
        return values

    def truth(self, formula: Formula, values: list[Floats]) -> NDArray[np.bool_]:
        """As exact arithmetic would likely find it. A comparison with no value is false."""
        match formula:
            case Cmp(op, left, right):
                x, y = values[self.slots[left]], values[self.slots[right]]
                with np.errstate(all="ignore"):
                    tied = np.abs(x - y) < _TIE * (np.abs(x) + np.abs(y) + 0.01)
                    signs = {-1: (x < y) & ~tied, 0: tied, 1: (x > y) & ~tied}
                return np.logical_or.reduce([signs[sign] for sign in SIGNS[op]])  # type: ignore[no-any-return]
            case Not(part):
                return ~self.truth(part, values)
        found = np.array(isinstance(formula, And))
        for part in formula.parts:
            found = (
                found & self.truth(part, values)
                if isinstance(formula, And)
                else found | self.truth(part, values)
            )
        return found


def _written_out(fold: App) -> Term:
    body, index, first, last = fold_parts(fold)
    if not (isinstance(first, Num) and isinstance(last, Num) and 0 <= last.value - first.value < _LONGEST):
        raise Undecided("a sum cannot be written out")
    indices = range(int(first.value), int(last.value) + 1)
    return App(_JOINS[fold.op], tuple(substitute(body, {index: Num(Fraction(k))}) for k in indices))
