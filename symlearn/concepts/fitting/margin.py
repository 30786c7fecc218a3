"""The halfspace that separates labelled points with the greatest Euclidean margin."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, ClassVar, cast

import numpy as np

from symlearn.concepts.catalogue import default_names
from symlearn.concepts.concept import Concept
from symlearn.concepts.consistency.answers import Impossible, Realized, Sample, Unknown
from symlearn.concepts.consistency.engines import decide
from symlearn.concepts.deadlines import TIMEOUT, check_time, deadline_after, share
from symlearn.concepts.lifting import least_ratio
from symlearn.kernel.checks.fitting.margin import CHECKERS
from symlearn.kernel.errors import InputError, Outcome, Undecided
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.families import built_in
from symlearn.kernel.numbers.polynomials import whole
from symlearn.kernel.numbers.rationals import rational_text
from symlearn.solvers.hulls import Exact, Rounded, Weights, approach
from symlearn.solvers.integers import products
from symlearn.solvers.rounding import primitive

_DIGITS = 10  # of the bounds
_CLOSE = Fraction(1, 10**8)  # the gap between the bounds, as a part of them, that is aimed at
_ROUNDINGS = (2, 4, 8, 12, 16, 24, 48, 96, 384)  # digits of the halfspace and of the weights


@dataclass(frozen=True)
class Widest(Outcome):
    """`concept` has a margin of at least `lower`, and no halfspace has one of more than `upper`."""

    verdict: ClassVar[str] = "consistent"
    lower: Fraction
    upper: Fraction
    realized: Realized
    _weights: Weights = field(repr=False, compare=False)  # by position in the certificate

    @property
    def concept(self) -> Concept:
        return self.realized.concept

    @property
    def tight(self) -> bool:
        """Whether the bounds agree to eight digits, as they do unless time ran out."""
        return self.upper - self.lower <= _CLOSE * self.upper

    @property
    def certificate(self) -> Json:
        return self.realized.certificate | {
            "kind": "margin",
            "lower": rational_text(self.lower),
            "upper": rational_text(self.upper),
            "weights": [[i, rational_text(x)] for i, x in sorted(self._weights.items())],
        }


def widest(
    dimension: int, positive: Any = (), negative: Any = (), *, timeout: float = TIMEOUT
) -> Widest | Impossible | Unknown:
    """The separating halfspace of the greatest margin, with rationals on both sides of that margin.

    >>> found = widest(2, positive=[(0, 0), (0, 2)], negative=[(3, 1), (5, 5)])
    >>> found.concept, found.lower, found.upper
    (Concept('3 - 2*x1 >= 0'), Fraction(3, 2), Fraction(3, 2))
    """
    names, deadline = default_names(dimension), deadline_after(timeout)
    return search_widest(names, Sample.of(positive, negative, len(names)), "auto", deadline)


def search_widest(
    names: Sequence[str], sample: Sample, engine: str, deadline: float
) -> Widest | Impossible | Unknown:
    if sample.labels.all() or not sample.labels.any():
        raise InputError("a margin needs a positive point and a negative one")
    sample = sample.take(np.argsort(~sample.labels, kind="stable"))
    answer = decide(built_in("halfspaces", names), engine, sample, (), deadline)[0]
    if not isinstance(answer, Realized):
        return answer
    weights, deadline = {0: Fraction(1), len(sample) - 1: Fraction(1)}, share(deadline, 0.8)
    first, points = weights, sample.points
    with (
        suppress(Undecided, ArithmeticError, ValueError, np.linalg.LinAlgError),
        np.errstate(all="raise", under="ignore"),
    ):
        floats = (points.numerators / points.denominators[:, None]).astype(np.float64)
        for weights in approach(Rounded(floats, sample.labels), sample.labels, first):  # noqa: B007
            check_time(deadline)
    found = _enclosure(answer, sample, weights)
    for start in (weights, first):
        with suppress(Undecided, ZeroDivisionError):
            if not found.tight:
                check_time(deadline)
                for weights in approach(Exact(list(points), sample.labels), sample.labels, start):  # noqa: B007
                    check_time(deadline)
        found = found if found.tight else _enclosure(found.realized, sample, weights)
    CHECKERS["margin"](found.certificate)
    return found


def _enclosure(fallback: Realized, sample: Sample, weights: Weights) -> Widest:
    """The bounds that these weights give, with as few digits as make them tight."""
    gap = _gap(sample, weights)
    slopes = whole([cast(Fraction, x) for x in list(fallback.parameters.values())[1:]])
    lower, concept = _halfspace(fallback.concept, sample, slopes)
    for digits in _ROUNDINGS:
        short = {
            i: Fraction(x)
            for i, x in zip(weights, _rounded(list(weights.values()), digits), strict=True)
            if x
        }
        short = short if len(set(sample.labels[list(short)])) == 2 else weights
        upper = _root(sum((x * x for x in _gap(sample, short)), Fraction(0)) / 4, up=True)
        tried = _halfspace(fallback.concept, sample, _rounded(gap, digits))
        lower, concept = max((lower, concept), tried, key=lambda pair: pair[0])
        if (found := Widest(lower, upper, replace(fallback, concept=concept), short)).tight:
            break
    return found


def _rounded(vector: Sequence[Fraction], digits: int) -> tuple[int, ...]:
    """A multiple in integers of at most so many digits: an exact one if there is one."""
    exact = primitive(whole(vector))
    if (largest := max(map(abs, exact))) < 10**digits:
        return exact
    return primitive([(2 * x * 10**digits + largest) // (2 * largest) for x in exact])


def _gap(sample: Sample, weights: Weights) -> list[Fraction]:
    """From the weighted mean of the negative points to that of the positive ones."""
    totals = {
        label: sum(x for i, x in weights.items() if sample.labels[i] == label) for label in (True, False)
    }
    shares = [x / totals[True] if sample.labels[i] else -x / totals[False] for i, x in weights.items()]
    columns = zip(*(sample.points[i] for i in weights), strict=True)
    return [sum((x * y for x, y in zip(shares, column, strict=True)), Fraction(0)) for column in columns]


def _halfspace(like: Concept, sample: Sample, slopes: Sequence[int]) -> tuple[Fraction, Concept]:
    """The one with these slopes that lies midway between the sides, and its margin if it separates them."""
    tops, bottoms = products(sample.points.numerators, slopes), sample.points.denominators
    inside = least_ratio(tops[sample.labels], bottoms[sample.labels])
    outside = least_ratio(-tops[~sample.labels], bottoms[~sample.labels])
    if inside is None or outside is None or inside + outside <= 0:
        return Fraction(0), like
    margin = _root((inside + outside) ** 2 / (4 * sum(x * x for x in slopes)), up=False)
    values = primitive(whole([(outside - inside) / 2, *map(Fraction, slopes)]))
    return margin, Concept(like.family, dict(zip(like.family.parameters, map(Fraction, values), strict=True)))


def _root(square: Fraction, up: bool) -> Fraction:
    """The square root if it is a short rational, and else a decimal just above or below it."""
    top, bottom = math.isqrt(square.numerator), math.isqrt(square.denominator)
    if Fraction(top, bottom) ** 2 == square and bottom < 10**_DIGITS:
        return Fraction(top, bottom)
    size = (square.numerator.bit_length() - square.denominator.bit_length()) * math.log10(2) / 2
    unit = Fraction(10) ** (math.floor(size) - _DIGITS)
    below = math.isqrt(math.floor(square / unit**2))
    return (below + 1 if up else below) * unit
