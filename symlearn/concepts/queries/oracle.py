"""Consistency queries on a sample that grows and shrinks, for counterexample-guided loops."""

import time
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from symlearn.concepts.classes import ConceptClass, family_of
from symlearn.concepts.consistency.answers import Answer, Impossible, PossibleLabels, Realized, Sample
from symlearn.concepts.consistency.engines import choose, decide
from symlearn.concepts.deadlines import TIMEOUT, deadline_after
from symlearn.concepts.points import Point, as_point
from symlearn.kernel.errors import InputError

_LEAST_SECONDS = 1e-9


@dataclass(frozen=True)
class _State:
    """Immutable, so that a push costs nothing and a call that fails changes nothing."""

    parts: tuple[Sample, ...]  # each under half the size of the one before
    size: int = 0
    answer: Realized | Impossible | None = None
    answered: int = 0  # the answer is for so many of the first points
    start: tuple[int, ...] = ()  # the points that mattered to it


class Oracle:
    """The incremental form of `consistent`. Its length is the number of points that it holds.

    >>> oracle = Oracle(ConceptClass("x >= t", vars=["x"]))
    >>> oracle.add(positive=[5], negative=[1])
    >>> oracle.push()
    >>> oracle.add(negative=[7])
    >>> oracle.check().conflict
    {'positive': ((Fraction(5, 1),),), 'negative': ((Fraction(7, 1),),)}
    >>> oracle.pop()
    >>> oracle.check().verdict, len(oracle)
    ('consistent', 2)
    """

    def __init__(self, concepts: ConceptClass, *, engine: str = "auto") -> None:
        self._asked, self._engine = engine, choose(family_of(concepts), engine)
        self._concepts = concepts
        self._state = _State((Sample.of((), (), concepts.dimension),))
        self._saved: list[_State] = []

    @property
    def concepts(self) -> ConceptClass:
        return self._concepts

    @property
    def engine(self) -> str:
        """The engine in use: "linear", "cases" or "z3"."""
        return self._engine

    @property
    def depth(self) -> int:
        """The number of pushes that have not been popped."""
        return len(self._saved)

    def __len__(self) -> int:
        return self._state.size

    def add(self, *, positive: Any = (), negative: Any = ()) -> None:
        """Add all of the points or, if one is malformed, none."""
        new, parts = Sample.of(positive, negative, self._concepts.dimension), list(self._state.parts)
        size = len(self) + len(new)
        while parts and len(parts[-1]) <= 2 * len(new):
            new = parts.pop() + new
        self._state = replace(self._state, parts=(*parts, new), size=size)

    def check(self, *, timeout: float = TIMEOUT) -> Answer:
        """Answer for all points held. The last concept is kept for as long as it fits."""
        deadline, state = deadline_after(timeout), self._state
        if isinstance(state.answer, Impossible):
            return state.answer
        if state.answer is not None and all(part.fits(state.answer.concept) for part in self._unseen()):
            kept = Realized(state.answer.concept, self.engine, state.parts)
            self._state = replace(state, answer=kept, answered=state.size)
            return kept
        sample = reduce(Sample.__add__, state.parts)
        answer, support = decide(self._concepts.family, self._asked, sample, state.start, deadline)
        if isinstance(answer, Realized | Impossible):
            self._state = _State((sample,), state.size, answer, state.size, tuple(support))
        return answer

    def possible_labels(self, point: object, *, timeout: float = TIMEOUT) -> PossibleLabels:
        """Which labels a concept that fits the points held can give a new point, which is not kept.

        >>> oracle = Oracle(ConceptClass("x >= t", vars=["x"]))
        >>> oracle.add(positive=[5], negative=[1])
        >>> [oracle.possible_labels(x).labels for x in (0, 3, 6)]
        [(False,), (False, True), (True,)]
        """
        deadline, new = deadline_after(timeout), [as_point(point, self._concepts.dimension)]

        def answer(**labelled: list[Point]) -> Answer:
            self.push()
            try:
                self.add(**labelled)
                return self.check(timeout=max(deadline - time.monotonic(), _LEAST_SECONDS))
            finally:
                self.pop()

        self.check(timeout=timeout)  # its concept answers for one label, here and for later points
        return PossibleLabels(positive=answer(positive=new), negative=answer(negative=new))

    def _unseen(self) -> list[Sample]:
        skip, found = self._state.answered, []
        for part in self._state.parts:
            if skip < len(part):
                found.append(part.take(slice(max(skip, 0), None)))
            skip -= len(part)
        return found

    def push(self) -> None:
        """Mark the points held now, for `pop`."""
        self._saved.append(self._state)

    def pop(self) -> None:
        """Forget the points added since the last `push`."""
        if not self._saved:
            raise InputError("there is no push to pop")
        later, state = self._state, self._saved.pop()
        if state.answered < state.size <= later.answered and isinstance(later.answer, Realized):
            # What fits more points fits these.
            start = tuple(i for i in later.start if i < state.size)
            state = replace(state, answer=later.answer, answered=state.size, start=start)
        self._state = state
