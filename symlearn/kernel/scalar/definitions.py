"""Values of functions case by case. Each holds wherever its condition does and the function is defined."""

from functools import cache
from typing import NamedTuple

from symlearn.kernel.evaluation import formulas
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.terms import Formula, Term


class Case(NamedTuple):
    parameters: tuple[str, ...]
    condition: Formula
    value: Term


@cache
def cases(op: str) -> list[Case]:
    if op not in REGISTRY:
        return []
    function = REGISTRY[op]
    return [
        Case(function.parameters, formulas.condition(when), formulas.term(value))
        for when, value in function.cases
    ]
