"""The discrete choices behind a model, simplest first. What is left to choose is then only numbers."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from itertools import count
from typing import Any

from symlearn.kernel.errors import Undecided, Undefined
from symlearn.kernel.evaluation.evaluate import Effort, holds
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.sorts import Sort, is_infinite, is_scalar
from symlearn.kernel.language.terms import (
    BINDERS,
    And,
    App,
    Formula,
    Num,
    Quantified,
    children,
    conjuncts,
    nodes,
    variables,
)

_QUICK = Effort((128,), terms=1000)
# How far an integer is past its least value, and what that costs.
_STEPS = {0: 0, 1: 1, 2: 2, 3: 3, 4: 5, 5: 5, 7: 6, 11: 7, 15: 8, 23: 10, 31: 12, 47: 14}
_FRACTIONS = (Fraction(1, 2), Fraction(1, 3), Fraction(1, 5), Fraction(1, 10))
_LONG = 12  # a least integer at which listing the members is slow
_DEAREST = 40


class Rule(Enum):
    """The form of the members of a sequence that have no entry of their own."""

    ZERO = auto()
    CONSTANT = auto()
    SPIKE = auto()  # constant, but for the member at 1
    LINEAR = auto()
    POWER = auto()
    GEOMETRIC = auto()
    ALTERNATING = auto()
    TIGHT = auto()  # a recurrence that meets an inequality of the hypotheses with equality


class Atoms(Enum):
    """The form of a finite law."""

    ONE = auto()
    SYMMETRIC = auto()  # a and -a
    FAIR = auto()
    TWO = auto()
    CENTRED = auto()  # two, with mean 0
    TRIDENT = auto()  # -a, 0 and a, symmetric
    THREE = auto()
    FOUR = auto()


@dataclass(frozen=True)
class Shape:
    listed: bool = True  # whether each member has an entry, and each integer is fixed
    fixed: tuple[tuple[str, Fraction], ...] = ()
    margin: int | None = None  # under an endless range, how far the entries go past the fixed integers
    dimension: int = 1
    rule: Rule = Rule.ZERO
    sampled: bool = False  # whether functions are given by samples, or are quadratics
    atoms: Atoms = Atoms.TWO
    alike: bool = False  # whether the members of an independent sequence have one law
    coupling: int = 0  # of variables that need not be independent: 1 if they move together, -1 if oppositely
    flipped: int | None = None  # the number of a guess that goes the unlikely way
    seed: int = 0  # chooses among the roots of equations


Axis = tuple[str, Sequence[tuple[int, Any]]]  # a field or a variable, and its options with their costs


class Shapes:
    """Only the choices that can matter to the claim are varied."""

    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        self.parts = list(dict.fromkeys(nodes(And((*claim.given, claim.show)))))
        self.indexed = {name for name, own in claim.sorts.items() if own.indices}
        self.plain = [part for part in conjuncts(And(claim.given)) if is_scalar(part)]
        ranges = [
            p for p in self.parts if isinstance(p, Quantified) or (isinstance(p, App) and p.op in BINDERS)
        ]
        limits = [x for p in ranges if variables(p) & self.indexed for x in children(p)[2:]]
        members = [p for p in self.parts if isinstance(p, App) and p.op in ("entry", "vector", "random")]
        placing = frozenset().union(*map(variables, (*limits, *(i for p in members for i in p.args[1:]))))
        self.endless = any(isinstance(x, App) and is_infinite(x) for x in limits)
        reals = [name for name in claim.reals if name in placing]
        self.discrete = [name for name in (*claim.integers, *reals) if name not in self.indexed]

    def _allows(self, point: dict[str, Fraction]) -> bool:
        for part in self.plain:
            with suppress(Undecided, Undefined):
                if variables(part) <= point.keys() and not holds(part, point, _QUICK):
                    return False
        return True

    def _values(self, name: str) -> list[tuple[int, Fraction]]:
        literals = sorted({Fraction(int(p.value)) for p in self.parts if isinstance(p, Num)}, key=abs)
        tried = [*map(Fraction, (1, 0, 2, 3, -1)), *(x + step for x in literals for step in (0, 1, -1))]
        start = next((x for x in tried if self._allows({name: x})), Fraction(1))
        found = [(cost, start + step) for step, cost in _STEPS.items()]
        found += [(1, start - 1), (3, start - 2), (6, start - 3)]
        if name in self.claim.reals:
            found += list(enumerate(_FRACTIONS))
        return [(cost, x) for cost, x in found if self._allows({name: x})]

    def _axes(self, listed: bool) -> Iterator[Axis]:
        claim, named = self.claim, self.claim.named
        sequences = self.indexed - set(named(Sort.RANDOM))
        free = [name for name in named(Sort.RANDOM) if claim.sorts[name].law is None]
        loose = [name for name in named(Sort.RANDOM) if name not in claim.independent]
        several = len(named(Sort.RANDOM)) > 1 or bool(self.indexed.intersection(loose))
        if any(isinstance(p, App) and p.op in ("vector", "origin") for p in self.parts):
            yield "dimension", [(0, 1), (1, 2), (4, 3), (7, 4), (10, 6)]
        if named(Sort.FUNCTION):
            yield "sampled", [(0, False), (1, True)]
        if free:
            costs = {Atoms.ONE: 0, Atoms.SYMMETRIC: 0, Atoms.TWO: 1, Atoms.FAIR: 2, Atoms.CENTRED: 2}
            costs |= {Atoms.THREE: 3, Atoms.TRIDENT: 3, Atoms.FOUR: 6} if listed or not self.indexed else {}
            yield "atoms", [(cost, atoms) for atoms, cost in costs.items()]
        if listed and self.indexed.intersection(free, claim.independent):
            yield "alike", [(0, True), (1, False)]
        if several and not (listed and set(loose) <= set(free)) and loose:
            yield "coupling", [(0, 0), (1, 1), (2, -1)]
        if any(own.law or own.properties for own in claim.sorts.values()) or (free and not listed):
            yield "flipped", [(0, None), (2, 0), (3, 1), (4, 2), (6, 3)]
        yield "seed", [(0, 0), (2, 1), (5, 2)]
        if listed and self.endless:
            yield "margin", [(0, 1), (2, 2), (4, 4), (7, 8)]
            yield (
                "rule",
                [(0, Rule.ZERO), (1, Rule.CONSTANT), (1, Rule.TIGHT), (2, Rule.GEOMETRIC), (3, Rule.POWER)],
            )
        elif not listed and sequences:
            costs_of = {Rule.CONSTANT: 0, Rule.POWER: 2, Rule.GEOMETRIC: 2, Rule.SPIKE: 3, Rule.LINEAR: 3}
            yield "rule", [(cost, rule) for rule, cost in (costs_of | {Rule.ALTERNATING: 4}).items()]

    def __iter__(self) -> Iterator[Shape | None]:
        """None marks a place to pause."""
        values: list[Axis] = [(name, self._values(name)) for name in self.discrete]
        axes = {listed: list(self._axes(listed)) for listed in (True, False)}
        # Without sequences there is no need to fix the integers; with them, rules are the longer shot.
        start = {True: 0, False: 2} if self.indexed else {False: 0, True: 3 if values else _DEAREST}
        if any(min(x for _, x in options) > _LONG for _, options in values if options):
            start = {False: 0, True: 4}
        if self.claim.named(Sort.CONSTANT):  # an integer will mostly have to grow with the constants
            start = {False: 0, True: 1 if self.indexed else _DEAREST}
        for total in count():
            if total >= _DEAREST:
                return
            for listed, offset in start.items():
                for spent in range(total - offset + 1) if listed else (0,):
                    for point in filter(self._allows, _choices(values, spent)) if listed else ({},):
                        for choice in _choices(axes[listed], total - offset - spent):
                            yield Shape(listed, tuple(point.items()), **choice)
                    yield None


def _choices(axes: Sequence[Axis], total: int) -> Iterator[dict[str, Any]]:
    """The ways to choose one option on each axis at exactly this cost.

    >>> list(_choices([("a", [(0, "x"), (1, "y")]), ("b", [(0, 5), (1, 6)])], 1))
    [{'a': 'x', 'b': 6}, {'a': 'y', 'b': 5}]
    """
    if not axes:
        if total == 0:
            yield {}
        return
    (name, options), rest = axes[0], axes[1:]
    for cost, option in options:
        if cost <= total:
            yield from ({name: option, **others} for others in _choices(rest, total - cost))


def hypothesis_ranges(claim: Claim) -> Iterator[tuple[Quantified, Formula]]:
    """Each condition that a hypothesis states for all indices of a range, with its quantifier."""
    for part in conjuncts(And(claim.given)):
        if isinstance(part, Quantified) and part.every and part.limits:
            yield from ((part, condition) for condition in conjuncts(part.body))
