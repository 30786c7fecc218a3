"""Choose an engine for a consistency query, and check what it finds."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from symlearn.concepts.consistency import combined, linear
from symlearn.concepts.consistency.answers import Answer, Found, Impossible, Realized, Sample, Unknown
from symlearn.concepts.deadlines import check_time, share
from symlearn.concepts.lifting import required_lifting
from symlearn.kernel.checks.geometry.consistency import CHECKERS
from symlearn.kernel.checks.geometry.lifting import lifting
from symlearn.kernel.errors import InputError, Undecided, excerpt
from symlearn.kernel.evaluation.evaluate import holds
from symlearn.kernel.evidence import certificate
from symlearn.kernel.language.expansion import normal
from symlearn.kernel.language.families import Family, family_json
from symlearn.kernel.language.terms import TRUE, Cmp
from symlearn.kernel.numbers.rationals import parse_rational

ENGINES = ("auto", "z3", "linear", "cases")
_SHARE_OF_CASES = 0.6  # of the time, under auto; Z3 learns clauses, and so wins on some hard queries


def choose(family: Family, engine: str) -> str:
    """The engine that goes first.

    >>> from symlearn.kernel.language.families import parse_family
    >>> [choose(parse_family(formula, ["x"]), "auto") for formula in ("x >= a", "a <= x <= b", "x >= a^3")]
    ['linear', 'cases', 'z3']
    """
    if engine not in ENGINES:
        raise InputError(f"{excerpt(str(engine))} is not an engine; choose from {', '.join(ENGINES)}")
    if engine == "auto":
        return "linear" if lifting(family) else "cases" if combined.serves(family) else "z3"
    if engine == "linear":
        required_lifting(family)
    if engine == "cases" and not combined.serves(family):
        raise InputError(
            "the engine cases needs comparisons that are linear in their parameters, or balls with "
            "parameters of their own; use the engine z3 or auto"
        )
    return engine


def decide(
    family: Family, engine: str, sample: Sample, start: Sequence[int], deadline: float
) -> tuple[Answer, list[int]]:
    """The answer, and the points that mattered to it: a good `start` for the next query.

    >>> from symlearn.kernel.language.families import built_in
    >>> decide(built_in("thresholds", ["x"]), "auto", Sample.of([3], [1], 1), (), float("inf"))[0]
    Realized(concept=Concept('x >= 2'), engine='linear')
    """
    used = choose(family, engine)
    try:
        if (engine, used) == ("auto", "cases"):
            with suppress(Undecided):
                return _checked(family, used, sample, start, share(deadline, _SHARE_OF_CASES))
            check_time(deadline)
            used = "z3"
        return _checked(family, used, sample, start, deadline)
    except Undecided as problem:
        return Unknown(str(problem), used), list(start)


def _search(family: Family, engine: str, sample: Sample, start: Sequence[int], deadline: float) -> Found:
    if engine == "linear":
        return linear.search(required_lifting(family), sample, start, deadline)
    if engine == "cases":
        return combined.search(family, sample, start, deadline)
    from symlearn.concepts.consistency import general  # Z3 is slow to load

    return general.search(family, sample, start, deadline)


def _checked(
    family: Family, engine: str, sample: Sample, start: Sequence[int], deadline: float
) -> tuple[Answer, list[int]]:
    found = _search(family, engine, sample, start, deadline)
    if (concept := found.concept) is None:
        return impossible(family, sample, found, engine, deadline), found.support
    # No engine is trusted: the formula itself must agree on every point.
    allowed = family.where == TRUE or holds(family.where, concept.parameters)
    if not allowed or not sample.fits(concept):
        raise Undecided("the concept that was found failed its check")
    return Realized(concept, engine, (sample,)), found.support


def impossible(family: Family, sample: Sample, found: Found, engine: str, deadline: float) -> Impossible:
    """Certify the conflict that an engine has found.

    >>> from symlearn.kernel.language.families import built_in
    >>> rays, sample = built_in("thresholds", ["x"]), Sample.of([1], [0, 2], 1)
    >>> impossible(rays, sample, Found(None, [0, 2]), "linear", float("inf")).negative
    (1,)
    """
    inside, outside = ([i for i in found.support if sample.labels[i] == label] for label in (True, False))
    conflict = sample.take(inside + outside)
    points, proof = (
        tuple(conflict.points),
        found.refutation or combined.refutation(family, conflict, deadline),
    )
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
                return impossible(family, sample, Found(None, needed), engine, deadline)
    positive, negative = (
        tuple(np.searchsorted(np.flatnonzero(sample.labels == label), chosen).tolist())
        for label, chosen in ((True, inside), (False, outside))
    )
    sides = {"positive": points[: len(inside)], "negative": points[len(inside) :]}
    return Impossible(positive, negative, weights, engine, () if proof else ("z3",), sides, evidence)
