"""A base learner may use a wider class than it was given, and learn a target that the class lacks.

These checks look for a proof of that. They give up after a few seconds: the hypothesis is right either way.
"""

import time

import numpy as np

from symlearn.concepts.classes import ConceptClass
from symlearn.concepts.consistency.answers import Impossible, Realized
from symlearn.concepts.points import Points, as_point
from symlearn.concepts.queries.consistency import consistent
from symlearn.kernel.checks.geometry.lifting import lifting
from symlearn.kernel.language.expansion import normal
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.terms import TRUE, comparisons
from symlearn.learning.composition.cells import mixed
from symlearn.learning.composition.figure2 import inseparable
from symlearn.learning.composition.grid import tidy
from symlearn.learning.oracles import OutsideClass
from symlearn.solvers.integers import Mask

SECONDS = 5.0


def widened(concepts: ConceptClass) -> bool:
    """False if each inequality is linear in parameters of its own, one of which is a free constant term.

    >>> widened(ConceptClass("a <= x <= b", ["x"])), widened(ConceptClass("a*x + b*y >= 0", ["x", "y"]))
    (False, True)
    """
    parts = [Family(concepts.vars, part) for part in comparisons(normal(concepts.family.formula))]
    shared = sum(len(part.parameters) for part in parts) > len(concepts.parameters)
    if concepts.family.where != TRUE or shared:
        return True
    return not all(
        form and any(slot and list(p) == [()] for slot, p in zip(form.slots, form.features, strict=True))
        for form in map(lifting, parts)
    )


def require_concept(concepts: ConceptClass, points: Points, labels: Mask) -> None:
    """Raise OutsideClass if no concept gives the points these labels.

    >>> from symlearn.concepts.points import as_points
    >>> require_concept(ConceptClass("x >= t", ["x"]), as_points([1, 2], 1), np.array([False, True]))
    """
    answer = consistent(concepts, points.take(labels), points.take(~labels), timeout=SECONDS)
    if isinstance(answer, Impossible):
        ones, zeros = (
            [tidy(as_point(x, concepts.dimension)) for x in answer.conflict[side]]
            for side in ("positive", "negative")
        )
        raise OutsideClass(f"the target is outside the class: no concept is 1 on {ones} and 0 on {zeros}")


def require_composition(concepts: ConceptClass, points: Points, labels: Mask) -> None:
    """Raise OutsideClass if no function of concepts does: if no concept parts two points of different labels.

    >>> from symlearn.concepts.points import as_points
    >>> require_composition(ConceptClass("x >= t", ["x"]), as_points([1, 2], 1), np.array([True, False]))
    """
    stop = time.monotonic() + SECONDS
    rows, groups = mixed(np.arange(len(labels)), np.zeros(len(labels), np.intp), labels)
    while len(rows) and (left := stop - time.monotonic()) > 0:
        group = rows[groups == np.bincount(groups).argmax()]
        sides = (group[labels[group] == label] for label in (True, False))
        a, b = (tidy(points[int(side[len(side) // 2])]) for side in sides)
        answer = consistent(concepts, [a], [b], timeout=left)
        if isinstance(answer, Impossible):
            answer = consistent(concepts, [b], [a], timeout=left)
        if isinstance(answer, Impossible):
            raise inseparable(a, b)
        if not isinstance(answer, Realized):
            return
        rows, groups = mixed(rows, 2 * groups + answer.concept.labels(points.take(rows)), labels)
