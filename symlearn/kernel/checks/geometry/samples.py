"""Labelled points in a certificate, and the labels that a concept gives them. There may be millions."""

import operator
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, repeat
from typing import Any, cast

from flint import fmpq

from symlearn.kernel.checks.geometry.facts import Example
from symlearn.kernel.checks.reals import read_real
from symlearn.kernel.errors import InputError, Undecided
from symlearn.kernel.evaluation.evaluate import holds
from symlearn.kernel.evidence import Json, demand, field, items
from symlearn.kernel.language.expansion import expand, normal
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.terms import And, Cmp, Formula, Num, Or, substitute
from symlearn.kernel.numbers.algebraic import Algebraic
from symlearn.kernel.numbers.polynomials import whole
from symlearn.kernel.numbers.rationals import parse_rational, rational_text, to_fmpq

Number = Any  # an int or an fmpq, which mix, and are far quicker than a Fraction
Parameters = Mapping[str, Fraction | Algebraic]
_PLAIN = re.compile(r"-?[0-9]{1,300}(/[1-9][0-9]{0,299})?")
_MOST_SHOWN = 8


@dataclass(frozen=True)
class Examples:
    """The positive points and then the negative ones, numbered from 0, as a column for each variable."""

    columns: list[list[Number]]
    labels: list[bool]

    def __len__(self) -> int:
        return len(self.labels)

    def point(self, index: int) -> tuple[Fraction, ...]:
        return tuple(Fraction(int(x[index].numerator), int(x[index].denominator)) for x in self.columns)

    def listed(self) -> list[Example]:
        return [(self.point(i), label) for i, label in enumerate(self.labels)]

    def side_text(self, label: bool) -> str:
        places = [i for i, own in enumerate(self.labels) if own == label]
        if len(places) > _MOST_SHOWN:
            return f"the {len(places):,} points in the certificate"
        return ", ".join(point_text(self.point(i)) for i in places) or "none"

    def __str__(self) -> str:
        return f"contains {self.side_text(True)} and excludes {self.side_text(False)}"


def point_text(point: Sequence[Fraction]) -> str:
    """
    >>> point_text((Fraction(1, 2), Fraction(3)))
    '(1/2, 3)'
    """
    return f"({', '.join(map(rational_text, point))})"


def read_examples(table: Json, family: Family) -> Examples:
    """
    >>> from symlearn.kernel.language.families import built_in
    >>> print(read_examples({"positive": [["0.5"]], "negative": []}, built_in("thresholds", ["x"])))
    contains (1/2) and excludes none
    """
    positive, negative, width = (
        items(table, "positive", list),
        items(table, "negative", list),
        len(family.vars),
    )
    if not width or set(map(len, positive + negative)) - {width}:
        raise InputError("each point must have one coordinate for each variable")
    texts = list(chain(*positive, *negative))
    if set(map(type, texts)) - {str}:
        raise InputError("each number in a point must be of type str")
    values = {text: _number(text) for text in set(texts)}
    numbers = list(map(values.__getitem__, texts))
    return Examples(
        [numbers[k::width] for k in range(width)], [True] * len(positive) + [False] * len(negative)
    )


def _number(text: str) -> Number:
    if not _PLAIN.fullmatch(text):
        return to_fmpq(parse_rational(text))
    top, _, bottom = text.partition("/")
    return fmpq(int(top), int(bottom)) if bottom else int(top)


def read_parameters(table: Json, family: Family) -> Parameters:
    """The `parameters` of a member of the class."""
    given = field(table, "parameters", dict)
    demand(given.keys() == set(family.parameters), "the parameters are not those of the class")
    values = {name: read_real(given, name) for name in given}
    demand(holds(family.where, values), "the parameters do not meet the class's condition")
    return values


def mislabelled(family: Family, values: Parameters, examples: Examples) -> list[int]:
    """The numbers of the points that the concept gets wrong."""
    rational = {name: Num(x) for name, x in values.items() if isinstance(x, Fraction)}
    formula, rest = (
        substitute(family.formula, rational),
        {x: values[x] for x in values.keys() - rational.keys()},
    )
    found = None
    if not rest:
        with suppress(Undecided):  # a polynomial may be too large to multiply out
            found = _truths(
                normal(formula), dict(zip(family.vars, examples.columns, strict=True)), len(examples)
            )
    if found is None:
        points = (dict(zip(family.vars, examples.point(i), strict=True)) for i in range(len(examples)))
        found = [holds(formula, rest | point) for point in points]
    return [i for i, (given, label) in enumerate(zip(found, examples.labels, strict=True)) if given != label]


def _truths(formula: Formula, columns: Mapping[str, list[Number]], count: int) -> list[bool]:
    """A formula in normal form, at all of the points at once."""
    if isinstance(formula, Cmp):
        p = expand(formula.left)
        totals = weighted_sums(dict(zip(p, whole(list(p.values())), strict=True)), columns, count)
        return list(map(operator.gt if formula.op == ">" else operator.ge, totals, repeat(0)))
    neutral = isinstance(formula, And)
    found, join = [neutral] * count, operator.and_ if neutral else operator.or_
    for part in cast(And | Or, formula).parts:
        found = list(map(join, found, _truths(part, columns, count)))
    return found


def weighted_sums(
    p: Mapping[tuple[str, ...], int], columns: Mapping[str, list[Number]], count: int
) -> list[Number]:
    """The value of a polynomial at each point.

    >>> weighted_sums({("x", "x"): 2, (): 1}, {"x": [0, 3]}, 2)
    [1, 19]
    """
    totals = [0] * count
    for monomial, c in p.items():
        terms: Iterable[Number] = repeat(c)
        for name in monomial:
            terms = map(operator.mul, columns[name], terms)
        totals = list(map(operator.add, terms, totals))
    return totals
