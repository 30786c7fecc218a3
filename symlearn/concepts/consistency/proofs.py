"""Refutations as the search by cases finds them, and as a certificate numbers them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import prod

from symlearn.concepts.consistency.pieces import Pieces, Swap
from symlearn.kernel.checks.geometry.facts import Choice, Fact, Inequality
from symlearn.kernel.errors import Undecided
from symlearn.kernel.evidence import Json
from symlearn.kernel.numbers.polynomials import whole
from symlearn.kernel.numbers.rationals import rational_text
from symlearn.solvers.rounding import primitive

MAX_DEPTH = 150  # of cases within cases, which JSON and the kernel read by recursion


@dataclass(frozen=True)
class Summand:
    multiplier: int  # of the row
    point: int
    factors: tuple[Inequality, ...]  # several only for the condition


@dataclass(frozen=True)
class Like:
    """An earlier case of the same split, with parameters exchanged."""

    case: int
    swap: Swap


@dataclass(frozen=True)
class Split:
    point: int
    choice: Choice
    cases: Sequence[Step | Like]


Step = Split | tuple[Summand, ...]


@dataclass(frozen=True)
class Refutation:
    step: Step
    points: int  # those that it cites, as a set
    levels: int  # likewise the cases that it assumes, by their depth


def step_json(step: Step, pieces: Pieces, positive: Sequence[int], negative: Sequence[int]) -> Json:
    """The "refutation" of a certificate that lists these points, which include all that the step cites."""
    labelled = [*((i, True) for i in positive), *((i, False) for i in negative), (pieces.condition, None)]
    given = [(point, fact) for point, label in labelled for fact in pieces.shape.facts[label]]
    numbers: dict[tuple[int, Fact], int] = {key: k for k, key in enumerate(given)}

    def written(step: Step | Like, count: int, depth: int) -> Json:
        if isinstance(step, Like):
            return {"like": step.case, "swap": [[a, b] for a, b in step.swap.items() if a < b]}
        if not isinstance(step, Split):
            weights = primitive(whole([x.multiplier * _scale(x, pieces) for x in step]))
            cited = ([numbers[x.point, fact] for fact in x.factors] for x in step)
            summands = sorted(zip(cited, weights, strict=True))
            return {"sum": [[rational_text(weight), *indices] for indices, weight in summands]}
        if depth == MAX_DEPTH:
            raise Undecided(f"the refutation has cases more than {MAX_DEPTH} deep")
        cases, own = [], numbers[step.point, step.choice]
        for part, case in zip(step.choice.parts, step.cases, strict=True):
            numbers.update(((step.point, fact), k) for k, fact in enumerate(part, count))
            cases.append(written(case, count + len(part), depth + 1))
        return {"split": own, "cases": cases}

    return written(step, len(given), 0)


def _scale(summand: Summand, pieces: Pieces) -> Fraction:
    if len(summand.factors) == 1:
        return pieces.scale(pieces.shape.piece_of[summand.factors[0]], summand.point)
    # The row of a product is a bare monomial, and each factor is a multiple of a parameter.
    return Fraction(1) / prod(c for factor in summand.factors for c in factor.side.values())


def sum_json(weights: Sequence[Fraction]) -> Json:
    """The refutation of one inequality, with no condition, from a weight for each point in turn.

    >>> sum_json([Fraction(1, 2), Fraction(3, 2)])
    {'sum': [['1', 0], ['3', 1]]}
    """
    return {"sum": [[rational_text(weight), k] for k, weight in enumerate(primitive(whole(weights)))]}
