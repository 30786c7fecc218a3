"""Does a class have a concept that fits labelled points?"""

import time
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from symlearn.concepts.classes import ConceptClass
from symlearn.concepts.concept import Concept
from symlearn.concepts.consistency.answers import Answer, Impossible, Realized, Sample, Unknown
from symlearn.concepts.consistency.refutation import refutation
from symlearn.concepts.lifting import choose, lift
from symlearn.kernel.checks.geometry.consistency import CHECKERS
from symlearn.kernel.checks.geometry.lifting import Lifting
from symlearn.kernel.errors import InputError, Undecided
from symlearn.kernel.evaluation.evaluate import holds
from symlearn.kernel.evidence import certificate
from symlearn.kernel.language.expansion import normal
from symlearn.kernel.language.families import family_json
from symlearn.kernel.language.terms import TRUE, Cmp
from symlearn.kernel.numbers.rationals import parse_rational
from symlearn.solvers.integers import compact
from symlearn.solvers.simplex import Solution, separate
from symlearn.solvers.smtlib import to_smt2

__all__ = ["Answer", "Impossible", "Realized", "Unknown", "consistent", "deadline_after", "decide", "query"]

TIMEOUT = 60.0


def consistent(
    concepts: ConceptClass,
    positive: Any = (),
    negative: Any = (),
    *,
    engine: str = "auto",
    timeout: float = TIMEOUT,
) -> Answer:
    """Find a concept that contains the positive points and no negative one, or a few points that none fits.

    >>> from symlearn.concepts.catalogue import halfspaces
    >>> consistent(halfspaces(2), positive=[(0, 0), (2, 1)], negative=[(3, 3)]).concept((1, 1))
    True
    >>> consistent(halfspaces(1), positive=[0, 3, 9], negative=[1, 20]).verdict
    'inconsistent'
    """
    form, deadline = choose(concepts, engine), deadline_after(timeout)
    return decide(concepts, form, Sample.of(positive, negative, concepts.dimension), (), deadline)[0]


def deadline_after(timeout: float) -> float:
    """
    >>> deadline_after(60) > time.monotonic()
    True
    """
    if not isinstance(timeout, Real) or not timeout > 0:
        raise InputError("the timeout must be a positive number of seconds")
    return time.monotonic() + min(timeout, 1e8)


def decide(
    concepts: ConceptClass, form: Lifting | None, sample: Sample, start: Sequence[int], deadline: float
) -> tuple[Answer, list[int]]:
    """The answer, by Z3 if there is no lifting, and the points that mattered: the next query's `start`.

    >>> line = ConceptClass("x >= t", vars=["x"])
    >>> decide(line, choose(line, "auto"), Sample.of([3], [1], 1), (), deadline_after(60))[0]
    Realized(concept=Concept('x >= 2'), engine='linear')
    """
    engine = "linear" if form else "z3"
    try:
        if form:
            concept, support = _linear(form, sample, start, deadline)
        else:
            from symlearn.concepts.consistency.general import search

            concept, support = search(concepts, sample, start, deadline)
        if concept is None:
            return impossible(concepts, sample, support, engine, deadline), support
        # Neither the lifting nor Z3 is trusted: the formula itself must agree on every point.
        allowed = concepts.family.where == TRUE or holds(concepts.family.where, concept.parameters)
        if not allowed or not sample.fits(concept):
            raise Undecided("the concept that was found failed its check")
        return Realized(concept, engine, (sample,)), support
    except Undecided as problem:
        return Unknown(str(problem), engine), list(start)


def _linear(
    form: Lifting, sample: Sample, start: Sequence[int], deadline: float
) -> tuple[Concept | None, list[int]]:
    lifted = lift(form, sample.points)
    rows = lifted.rows * (sample.labels.view(np.int8) * 2 - 1)[:, None]
    strict = sample.labels == form.strict
    if form.conditions:
        rows = np.vstack([rows, compact(np.array([c.row for c in form.conditions], dtype=object))])
        strict = np.append(strict, [c.strict for c in form.conditions])
    found = separate(rows, strict, start=start, deadline=deadline)
    if isinstance(found, Solution):
        return lifted.concept(found.weights), [i for i in found.support if i < len(sample)]
    conflict, conditions = list(found.multipliers), list(range(len(sample), len(rows)))
    points = [i for i in conflict if i < len(sample)]
    if len(conflict) - len(points) < len(conditions):
        # No row of the conflict can go, unless a condition that it does not use takes its place.
        for suspect in list(points):
            rest = [i for i in points if i != suspect]
            kept = rest + conditions
            if not isinstance(separate(rows[kept], strict[kept], deadline=deadline, tidy=False), Solution):
                points = rest
    return None, points


def impossible(
    concepts: ConceptClass, sample: Sample, support: list[int], engine: str, deadline: float
) -> Impossible:
    """Certify the conflict that an engine has found among the points in `support`.

    >>> line = ConceptClass("x >= t", vars=["x"])
    >>> impossible(line, Sample.of([1], [0, 2], 1), [0, 2], "linear", deadline_after(60)).negative
    (1,)
    """
    family = concepts.family
    inside, outside = ([i for i in support if sample.labels[i] == label] for label in (True, False))
    conflict = sample.take(inside + outside)
    points = tuple(conflict.points)
    proof = refutation(family, list(zip(points, conflict.labels.tolist(), strict=True)), deadline)
    if proof is None and engine != "z3":
        raise Undecided("time ran out before the conflict was certified")
    evidence = certificate(
        "inconsistent", **{"class": family_json(family)}, **conflict.json(), refutation=proof or "z3"
    )
    CHECKERS["inconsistent"](evidence)
    weights = None
    if proof and "sum" in proof and isinstance(normal(family.formula), Cmp):
        summands = {tuple(factors): int(parse_rational(weight)) for weight, *factors in proof["sum"]}
        if all(len(factors) == 1 or factors[0] >= len(points) for factors in summands):
            weights = tuple(summands.get((i,), 0) for i in range(len(points)))
            if not all(weights):
                needed = [i for i, weight in zip(inside + outside, weights, strict=True) if weight]
                return impossible(concepts, sample, needed, engine, deadline)
    positive, negative = (
        tuple(np.searchsorted(np.flatnonzero(sample.labels == label), chosen).tolist())
        for label, chosen in ((True, inside), (False, outside))
    )
    sides = {"positive": points[: len(inside)], "negative": points[len(inside) :]}
    return Impossible(positive, negative, weights, engine, () if proof else ("z3",), sides, evidence)


def query(concepts: ConceptClass, sample: Sample) -> str:
    """The whole question as an SMT-LIB script.

    >>> query(ConceptClass("x >= t", vars=["x"]), Sample.of([3], [], 1)).splitlines()[-2]
    '(assert (>= 3.0 t))'
    """
    where = [] if concepts.family.where == TRUE else [concepts.family.where]
    constraints = map(concepts.constraint, sample.points, sample.labels.tolist())
    return to_smt2([*where, *constraints], comment=f"sat if the points are consistent with {concepts!r}")
