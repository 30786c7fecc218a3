"""What labelled points demand of the parameters of a class."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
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


def renamed(fact: Fact, names: Mapping[str, str]) -> Fact:
    """The fact after a permutation of names.

    >>> renamed(Inequality({("a", "c"): Fraction(1)}, True), {"a": "d", "d": "a"}).side
    {('c', 'd'): Fraction(1, 1)}
    """
    if isinstance(fact, Choice):
        return Choice([[renamed(x, names) for x in part] for part in fact.parts])
    return Inequality(
        {tuple(sorted(names.get(x, x) for x in m)): c for m, c in fact.side.items()}, fact.strict
    )


def content(fact: Fact) -> Hashable:
    """Equal for two facts exactly if they are the same but for the order of their parts.

    >>> content(Inequality({}, True)) == content(Inequality({}, False))
    False
    """
    if isinstance(fact, Choice):
        return frozenset(frozenset(map(content, part)) for part in fact.parts)
    return fact.strict, frozenset((m, *c.as_integer_ratio()) for m, c in fact.side.items())


def facts(family: Family, examples: Sequence[Example]) -> list[Fact]:
    """The facts of each example in turn, and then those of `where`.

    >>> from symlearn.kernel.language.families import built_in
    >>> facts(built_in("thresholds", ["x"]), [((Fraction(2),), False)])
    [Inequality(side={('t',): Fraction(1, 1), (): Fraction(-2, 1)}, strict=True)]
    """
    return facts_of(family)(examples)


def facts_of(family: Family) -> Callable[[Sequence[Example]], list[Fact]]:
    """`facts` for many samples of one class: no formula or example is worked out twice."""
    parameters = set(family.parameters)
    at = cache(lambda label: _facts_at(normal(family.formula, label), parameters))
    of_example = cache(lambda point, label: at(label)(dict(zip(family.vars, point, strict=True))))
    conditions = _facts_at(normal(family.where), parameters)({})
    return lambda examples: [fact for example in examples for fact in of_example(*example)] + conditions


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
    used = {name for feature in features.values() for names in feature for name in names}

    def side(point: _Point) -> Polynomial:
        value = {name: to_fmpq(point[name]) for name in used}.__getitem__
        sums = {m: sum((prod(map(value, names), start=c) for c, names in table[m]), fmpq()) for m in table}
        return {m: to_fraction(c) for m, c in sums.items() if c}

    return side
