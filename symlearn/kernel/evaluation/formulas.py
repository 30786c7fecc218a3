"""The formulas in the records of the registry, parsed."""

from functools import cache
from typing import NamedTuple

from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.parser import parse_formula, parse_term
from symlearn.kernel.language.terms import TRUE, Cmp, Formula, Term, comparisons


class Gap(NamedTuple):
    """The function has no value where all of the comparisons hold."""

    comparisons: tuple[Cmp, ...]
    problem: str


@cache
def condition(source: str) -> Formula:
    return parse_formula(source) if source else TRUE


@cache
def term(source: str) -> Term:
    return parse_term(source)


@cache
def gaps(name: str) -> tuple[Gap, ...]:
    """
    >>> [gap.problem for gap in gaps("/")]
    ['division by zero']
    """
    return tuple(Gap(tuple(comparisons(condition(gap.when))), gap.problem) for gap in REGISTRY[name].gaps)
