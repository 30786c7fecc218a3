"""What labelled points demand of the parameters of a class."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import cast

from flint import fmpq

from symlearn.kernel.errors import Undecided
from symlearn.kernel.language.expansion import expand, normal
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.terms import And, Cmp, Formula, Num, Or, Term, substitute
from symlearn.kernel.numbers.polynomials import Polynomial, collect
from symlearn.kernel.numbers.rationals import to_fmpq, to_fraction

Example = tuple[tuple[Fraction, ...], bool]
_Point = Mapping[str, Fraction]


@dataclass(frozen=True, eq=False)
class Inequality:
    """side > 0 if strict, and else side >= 0."""

    side: Polynomial
    strict: bool


@dataclass(frozen=True, eq=False)
class Choice:
    """All the facts of at least one part hold."""

    parts: list[list[Fact]]


Fact = Inequality | Choice


def facts(family: Family, examples: Sequence[Example]) -> list[Fact]:
    """The facts of each example in turn, and then those of `where`.

    >>> from symlearn.kernel.language.families import built_in
    >>> facts(built_in("thresholds", ["x"]), [((Fraction(2),), False)])
    [Inequality(side={('t',): Fraction(1, 1), (): Fraction(-2, 1)}, strict=True)]
    """
    parameters, found = set(family.parameters), []
    at = {label: _facts_at(normal(family.formula, label), parameters) for label in {x for _, x in examples}}
    for point, label in examples:
        found += at[label](dict(zip(family.vars, point, strict=True)))
    return found + _facts_at(normal(family.where), parameters)({})


def _facts_at(formula: Formula, parameters: set[str]) -> Callable[[_Point], list[Fact]]:
    if isinstance(formula, Cmp):
        side = _side_at(formula.left, parameters)
        return lambda point: [Inequality(side(point), formula.op == ">")]
    parts = [_facts_at(part, parameters) for part in cast(And | Or, formula).parts]
    if isinstance(formula, Or):
        return lambda point: [Choice([part(point) for part in parts])]
    return lambda point: [fact for part in parts for fact in part(point)]


def _side_at(term: Term, parameters: set[str]) -> Callable[[_Point], Polynomial]:
    """The term is multiplied out once for all points, unless it is small enough only at each."""
    try:
        features = collect(expand(term), parameters)
    except Undecided:
        return lambda point: expand(substitute(term, {name: Num(x) for name, x in point.items()}))
    table = {m: [(to_fmpq(c), names) for names, c in feature.items()] for m, feature in features.items()}

    def side(point: _Point) -> Polynomial:
        value = {name: to_fmpq(x) for name, x in point.items()}.__getitem__
        sums = {m: sum((prod(map(value, names), start=c) for c, names in table[m]), fmpq()) for m in table}
        return {m: to_fraction(c) for m, c in sums.items() if c}

    return side
