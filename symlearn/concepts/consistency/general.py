"""The general engine: Z3 sees only the points that some earlier candidate got wrong."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import TypeVar

import numpy as np

from symlearn.concepts.concept import Concept
from symlearn.concepts.consistency.answers import Found, Sample
from symlearn.concepts.consistency.combined import searcher
from symlearn.concepts.consistency.guesses import descended
from symlearn.concepts.consistency.pieces import bits
from symlearn.concepts.consistency.proofs import Refutation
from symlearn.concepts.deadlines import check_time
from symlearn.concepts.finite import members
from symlearn.concepts.specialise import constraint
from symlearn.kernel.errors import Undecided
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.terms import And, Num, comparisons, substitute
from symlearn.runtime.workers import run
from symlearn.solvers.smtlib import translate
from symlearn.solvers.z3_bridge import Satisfiable, Solver, Unknown, Unsatisfiable

T = TypeVar("T")
_MOST_AT_FIRST = 100  # points
_DESCENTS = 200
_RELAXED_CASES = 500
_FIRST_TURN = 1.0  # seconds
_PATIENCE = 5.0  # seconds
_GRACE = 0.5  # seconds for Z3 to stop by itself


def search(family: Family, sample: Sample, start: Sequence[int], deadline: float) -> Found:
    """Raise Undecided if Z3 cannot tell.

    >>> from symlearn.kernel.language.families import built_in
    >>> search(built_in("thresholds", ["x"]), Sample.of([1], [0, 2], 1), [], time.monotonic() + 60).support
    [0, 2]
    """
    began = time.monotonic()
    anywhere = dict.fromkeys(family.vars, Num(Fraction(1)))
    parts = comparisons(And((substitute(family.formula, anywhere), family.where)))
    linear = all(translate(part)[1] <= 1 for part in parts)

    def ask(job: Callable[..., T], points: Sequence[int], until: float) -> T:
        """On nonlinear queries Z3 may ignore its time limit, so they run in a worker."""
        args = family, sample, points, (seconds := until - time.monotonic())
        return job(*args) if linear else run(job, *args, seconds=max(seconds, 0) + _GRACE)

    try:
        # Z3 answers most nonlinear queries at once or never, so it has a short turn before the guesses.
        turn = deadline if linear else began + min(_FIRST_TURN, (deadline - began) / 4)
        found = ask(_answer, start, turn)
    except Undecided:
        if guessed := None if linear else guess(family, sample, (time.monotonic() + deadline) / 2):
            return guessed
        found = ask(_answer, start, deadline)
    if found.concept:
        return found
    # A conflict that is known is worth more than one that is minimal, so this gets only a share.
    now, points = time.monotonic(), found.support
    with suppress(Undecided):
        points = ask(_minimal, points, min(now + _PATIENCE + 4 * (now - began), (now + deadline) / 2))
    return Found(None, sorted(points))


def guess(family: Family, sample: Sample, deadline: float) -> Found | None:
    """A conflict that holds even with each monomial as an unknown of its own, or a concept from a descent.

    >>> from symlearn.kernel.language.families import parse_family
    >>> parabolas = parse_family("y >= a*(x - b)^2", ["x", "y"], "a > 0")
    >>> guess(parabolas, Sample.of([(0, 1), (2, 1)], [(1, 1)], 2), float("inf")).support
    [0, 1, 2]
    """
    with suppress(Undecided):
        positive, negative = bits(sample.labels), bits(~sample.labels)
        found = searcher(family, sample.points).solve(positive, negative, deadline, _RELAXED_CASES)
        if isinstance(found, Refutation):
            return Found(None, sorted(members(found.points & (positive | negative))))
    concept = descended(family, sample, _DESCENTS, deadline)
    return Found(concept, []) if concept else None


def _answer(family: Family, sample: Sample, start: Sequence[int], seconds: float) -> Found:
    deadline, solver = time.monotonic() + seconds, Solver()
    solver.add(family.where)
    order, posed = np.random.default_rng(0).permutation(len(sample)).tolist(), list[int]()
    entering = list(start) or order[: min(len(family.parameters), _MOST_AT_FIRST) + 1]
    while True:
        posed += entering
        for i in entering:
            check_time(deadline)
            solver.add(constraint(family, sample.points[i], bool(sample.labels[i])))
        answer = solver.check(deadline - time.monotonic())
        if isinstance(answer, Unknown):
            raise Undecided(answer.reason)
        if not isinstance(answer, Satisfiable):
            return Found(None, posed)
        concept = Concept(family, {x: answer.model.get(x, Fraction(0)) for x in family.parameters})
        if not (entering := _mislabelled(concept, sample, order)[: 2 + len(posed) // 8]):
            return Found(concept, posed)


def _mislabelled(concept: Concept, sample: Sample, order: list[int]) -> list[int]:
    """Early candidates fail on many points, so a few points are tried before all of them."""
    first = 0
    while block := order[first : 8 * first + 256]:
        part = sample.take(block)
        if len(wrong := np.flatnonzero(concept.labels(part.points) != part.labels)):
            return [block[i] for i in wrong]
        first += len(block)
    return []


def _minimal(family: Family, sample: Sample, conflict: list[int], seconds: float) -> list[int]:
    """Junker's QuickXplain. A point stays wherever Z3 cannot tell in time that the others conflict."""
    deadline, solver = time.monotonic() + seconds, Solver()
    solver.add(family.where)
    posed = {i: constraint(family, sample.points[i], bool(sample.labels[i])) for i in conflict}

    def needed(suspects: list[int], given: list[int]) -> list[int]:
        """The suspects that conflict with the given points and all before them; together, they do."""
        solver.push()
        solver.add(*(posed[i] for i in given))
        if isinstance(solver.check((deadline - time.monotonic()) / 6), Unsatisfiable):
            suspects = []
        elif len(suspects) > 1:
            left, right = suspects[: len(suspects) // 2], suspects[len(suspects) // 2 :]
            kept = needed(right, left)
            suspects = needed(left, kept) + kept
        solver.pop()
        return suspects

    return needed(conflict[::-1], [])  # the last to enter are the likeliest to matter
