"""Does a class shatter these points?"""

from collections.abc import Sequence
from itertools import chain

from symlearn.concepts.consistency.answers import Impossible, Realized, Sample, Unknown
from symlearn.concepts.consistency.engines import choose, decide
from symlearn.concepts.deadlines import check_time
from symlearn.dimensions.formulas.labellings import MAX_LISTED, Found, hardest_first
from symlearn.dimensions.formulas.linear import Solved, dependent_labellings
from symlearn.dimensions.formulas.results import NotShattered, Shattered, Witnesses
from symlearn.kernel.checks.geometry.lifting import lifting
from symlearn.kernel.checks.shattering import Parameters, Point, Subject, independent, point_text
from symlearn.kernel.errors import InputError, Undecided

_MOST_SEARCHED = 2 * MAX_LISTED  # points; past them, only an impossible labelling can be found


def shatters(
    subject: Subject, points: Sequence[Point], deadline: float
) -> Shattered | NotShattered | Unknown:
    """
    >>> from symlearn.kernel.language.families import built_in
    >>> shatters(Subject(built_in("thresholds", ["x"])), [(0,), (1,)], float("inf")).labelling
    '10'
    """
    family, points = subject.family, tuple(points)
    for point in points:
        if not subject.admits(point):
            raise InputError(f"the parameters {point_text(point)} do not meet the class's condition")
    form = lifting(family)
    if form and points and independent(family, points):
        return Shattered(points, Witnesses(subject, Found(points, Solved(form, points))))
    # If some of the points are not shattered, then all of them are not.
    some = points[: len(form.features) + 1 if form else _MOST_SEARCHED]
    likely = dependent_labellings(form, some) if form and some else []
    witnesses: dict[str, Parameters] = {}
    unknown: Unknown | None = None
    try:
        for labels in chain(_separating_twins(some), likely, hardest_first(len(some))):
            check_time(deadline)
            positive, negative = ([p for p, x in zip(some, labels, strict=True) if x == y] for y in "10")
            match decide(family, "auto", Sample.of(positive, negative, len(family.vars)), (), deadline)[0]:
                case Impossible() as why:
                    return NotShattered(points, labels.ljust(len(points), "0"), why)
                case Realized(concept):
                    witnesses[labels] = concept.parameters
                case Unknown() as answer:
                    unknown = answer
    except Undecided as problem:
        unknown = Unknown(str(problem), choose(family, "auto"))
    if unknown is None and len(some) < len(points):
        unknown = Unknown(f"the first {len(some)} points are shattered, and no more were tried", "z3")
    return Shattered(points, Witnesses(subject, Found(points, witnesses))) if unknown is None else unknown


def _separating_twins(points: Sequence[Point]) -> list[str]:
    repeats = "".join("01"[point in points[:i]] for i, point in enumerate(points))
    return [repeats] if "1" in repeats else []
