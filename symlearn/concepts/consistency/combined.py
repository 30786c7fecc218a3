"""The engine `cases`, for Boolean combinations of balls and of pieces that are linear in their parameters."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import count

import numpy as np

from symlearn.concepts.concept import Concept
from symlearn.concepts.consistency import linear
from symlearn.concepts.consistency.annealing import Annealer, suits
from symlearn.concepts.consistency.answers import Found, Sample
from symlearn.concepts.consistency.cases import OutOfCases, Relaxed, Search
from symlearn.concepts.consistency.guesses import descended
from symlearn.concepts.consistency.pieces import Pieces, bits, shape
from symlearn.concepts.consistency.proofs import Refutation, step_json
from symlearn.concepts.deadlines import share
from symlearn.concepts.finite import members, unpack
from symlearn.concepts.points import Points
from symlearn.kernel.errors import Undecided
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.families import Family
from symlearn.kernel.numbers.algebraic import Algebraic

MAX_CASES = 20_000  # in the refutation of a conflict that another engine has found
_FIRST_TURN = 200  # cases, before a local search has its first turn
_DESCENTS = 4  # in that turn, if the pieces are slanted
_MOVES = 30  # of annealing for each threshold, if they are not


def serves(family: Family) -> bool:
    """
    >>> from symlearn.kernel.language.families import built_in
    >>> serves(built_in("boxes", ["x", "y"]))
    True
    """
    return (found := shape(family)) is not None and found.curved is not None


def searcher(family: Family, points: Points) -> Search:
    if (found := shape(family)) is None:
        raise Undecided("a polynomial is too large to multiply out")
    return Search(Pieces(found, points))


def search(family: Family, sample: Sample, start: Sequence[int], deadline: float) -> Found:
    """Cases are quick to refute, but slow to place many pieces well. So a local search takes turns with them.

    >>> from symlearn.kernel.language.families import built_in
    >>> search(built_in("intervals", ["x"]), Sample.of([1, 3], [0, 5], 1), (), float("inf")).concept
    Concept('1 <= x <= 3')
    """
    cases, positive, negative = searcher(family, sample.points), bits(sample.labels), bits(~sample.labels)
    cases.activity.update(start)
    runs, guesses = cases.runs(positive, negative, deadline), _guesses(family, sample, deadline)
    while (found := next(runs)) is None:
        if cases.cases >= _FIRST_TURN and (concept := next(guesses)):
            return Found(concept, [])
    if isinstance(found, Relaxed):
        return Found(as_concept(cases, found, deadline), [])
    found = minimal(
        cases, found, (positive, negative), positive | negative, cases.cases, share(deadline, 0.5)
    )
    inside, outside = (sorted(members(side & found.points)) for side in (positive, negative))
    return Found(None, sorted(inside + outside), step_json(found.step, cases.pieces, inside, outside))


def _guesses(family: Family, sample: Sample, deadline: float) -> Iterator[Concept | None]:
    """Local searches, of which each is twice as long as the one before, like the runs of the cases."""
    own = searcher(family, sample.points)
    annealer = Annealer(own, bits(sample.labels), deadline) if suits(own.shape) else None
    for turn in count():
        if annealer:
            errors = annealer.cool((_MOVES << turn) * len(annealer.moves), share(deadline, 0.5))
            yield None if errors else annealer.concept()
        else:
            yield descended(family, sample, _DESCENTS << turn, share(deadline, 0.5), seed=turn + 1)


def as_concept(cases: Search, relaxed: Relaxed, deadline: float) -> Concept:
    """A piece that is not linear gets parameters of its own that give the points the same labels."""
    family, size = cases.shape.family, cases.pieces.condition
    values: dict[str, Fraction | Algebraic] = {
        x: relaxed.values.get((x,), Fraction(0)) for x in family.parameters
    }
    for piece, form in (cases.shape.curved or {}).items():
        labels = unpack([relaxed.truth[piece]], size + 1)[0, :size]
        own = linear.search(form, Sample(cases.pieces.points.take(slice(size)), labels), (), deadline).concept
        if own is None:
            raise Undecided("a piece cannot label the points as its monomials do")
        values |= own.parameters
    return Concept(family, values)


def minimal(
    cases: Search, found: Refutation, sides: tuple[int, int], suspects: int, spent: int, deadline: float
) -> Refutation:
    """Leave out each suspect in turn. One stays unless about `spent` cases refute the rest."""
    with suppress(Undecided):
        for point in members(suspects & found.points):
            if found.points >> point & 1:
                positive, negative = (side & (found.points | ~suspects) & ~(1 << point) for side in sides)
                with suppress(OutOfCases):
                    less = cases.solve(positive, negative, deadline, _FIRST_TURN + 2 * spent)
                    found = less if isinstance(less, Refutation) else found
    return found


def refutation(family: Family, conflict: Sample, deadline: float) -> Json | None:
    """The "refutation" of a certificate, or None if none is found.

    With each monomial as an unknown of its own, that is complete for classes that `serves` or have a lifting.

    >>> from symlearn.kernel.language.families import built_in
    >>> refutation(built_in("thresholds", ["x"]), Sample.of([1], [2], 1), float("inf"))
    {'sum': [['1', 0], ['1', 1]]}
    """
    with suppress(Undecided):
        cases, sides = searcher(family, conflict.points), (conflict.labels, ~conflict.labels)
        if isinstance(found := cases.solve(bits(sides[0]), bits(sides[1]), deadline, MAX_CASES), Refutation):
            inside, outside = (np.flatnonzero(side).tolist() for side in sides)
            return step_json(found.step, cases.pieces, inside, outside)
    return None
