"""The least degree of a polynomial that separates labelled points."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from symlearn.concepts.catalogue import default_names
from symlearn.concepts.concept import Concept
from symlearn.concepts.consistency.answers import Found, Impossible, Realized, Sample, Unknown
from symlearn.concepts.consistency.engines import choose, decide, impossible
from symlearn.concepts.deadlines import TIMEOUT, deadline_after
from symlearn.kernel.errors import InputError, Outcome
from symlearn.kernel.evidence import Json, certificate
from symlearn.kernel.language.families import built_in
from symlearn.notation.latex import cell, latex, words


@dataclass(frozen=True)
class LeastDegree(Outcome):
    """A polynomial of this degree fits the points, and `below` shows that none of a lower degree does."""

    verdict: ClassVar[str] = "consistent"
    degree: int
    realized: Realized
    below: Impossible | None  # None for degree 0

    @property
    def concept(self) -> Concept:
        return self.realized.concept

    @property
    def certificate(self) -> Json:
        lower = {} if self.below is None else {"inconsistent": self.below.certificate}
        return certificate("least-degree", degree=self.degree, consistent=self.realized.certificate, **lower)

    def _repr_latex_(self) -> str:
        lines = [words("least degree") + f" = {self.degree}", latex(self.concept.formula)]
        return cell(lines, () if self.below is None else self.below.relies_on)


def least_degree(
    dimension: int, positive: Any = (), negative: Any = (), *, engine: str = "auto", timeout: float = TIMEOUT
) -> LeastDegree | Impossible | Unknown:
    """The least K for which `polynomials(dimension, K)` is consistent with the points.

    There is one unless a point has both labels. Then that point is the conflict.

    >>> least_degree(2, positive=[(0, 0), (1, 1)], negative=[(0, 1), (1, 0)]).degree
    2
    """
    names, deadline = default_names(dimension), deadline_after(timeout)
    return search_degree(names, Sample.of(positive, negative, len(names)), engine, deadline)


def search_degree(
    names: Sequence[str], sample: Sample, engine: str, deadline: float
) -> LeastDegree | Impossible | Unknown:
    """Degrees are tried in turn, since each costs several times the one before.

    >>> search_degree(["x"], Sample.of([1, 2], [2], 1), "auto", deadline_after(60)).positive
    (1,)
    """
    degree, below, start = -1, None, list[int]()
    used = choose(built_in("polynomials:0", names), engine)
    while True:
        degree += 1
        known = f"no polynomial of degree below {degree} fits, and " if degree else ""
        try:
            family = built_in(f"polynomials:{degree}", names)
            if not degree and (pair := _both_labels(sample)):
                return impossible(family, sample, Found(None, pair), used, float("inf"))
            answer, start = decide(family, engine, sample, start, deadline)
        except InputError as limit:
            return Unknown(f"{known}{limit}", used)
        if isinstance(answer, Unknown):
            return Unknown(known + answer.reason, used)
        if isinstance(answer, Realized):
            return LeastDegree(degree, answer, below)
        below = answer


def _both_labels(sample: Sample) -> list[int]:
    """The two places of a point that has both labels, if there is one."""
    table = np.column_stack([sample.points.denominators, sample.points.numerators])
    table //= np.gcd.reduce(table, axis=1)[:, None]
    first: dict[tuple[int, ...], int] = {}
    for index, row in enumerate(table.tolist()):
        earlier = first.setdefault(tuple(row), index)
        if sample.labels[earlier] != sample.labels[index]:
            return [earlier, index]
    return []
