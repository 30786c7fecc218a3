"""All the ways in which the concepts of a class split a finite set of points."""

from collections.abc import Iterator
from concurrent.futures import Executor
from typing import Any

from symlearn.concepts.classes import ConceptClass, family_of
from symlearn.concepts.splittings.jobs import TIMEOUT, Job, Splitting, Splittings, strings, whole_count

__all__ = ["Splitting", "Splittings", "count_splittings", "iter_splittings", "splittings", "strings"]


def splittings(
    concepts: ConceptClass,
    points: Any,
    *,
    engine: str = "auto",
    timeout: float = TIMEOUT,
    executor: Executor | None = None,
    open: bool = False,
) -> Splittings:
    """Every labelling that the class gives the points, with a concept for each; or else Undecided.

    With `open`, only those with no point on the boundary. A coordinate may be algebraic, such as "sqrt(3)/2".

    >>> found = splittings(ConceptClass("x >= t", vars=["x"]), [0, 4])
    >>> found.labels.astype(int).tolist(), found[1].concept
    ([[1, 1], [0, 1], [0, 0]], Concept('x >= 1'))
    """
    return Splittings(Job.of(family_of(concepts), points, engine, timeout, executor, open))


def iter_splittings(
    concepts: ConceptClass,
    points: Any,
    *,
    engine: str = "auto",
    timeout: float = TIMEOUT,
    executor: Executor | None = None,
    open: bool = False,
) -> Iterator[Splitting]:
    """The same one at a time, in bounded memory. The timeout includes the time that the caller takes.

    >>> next(iter_splittings(ConceptClass("x >= t", vars=["x"]), [0, 4]))
    Splitting(labels=(True, True), concept=Concept('x >= -1'))
    """
    batches = Job.of(family_of(concepts), points, engine, timeout, executor, open).batches()
    return (
        Splitting(tuple(labels), part.concept(k))
        for batch in batches
        for part in batch.parts()
        for k, labels in enumerate(part.labels.tolist())
    )


def count_splittings(
    concepts: ConceptClass,
    points: Any,
    *,
    engine: str = "auto",
    timeout: float = TIMEOUT,
    executor: Executor | None = None,
    open: bool = False,
) -> int:
    """The exact number of splittings; or else Undecided.

    >>> square = [(0, 0), (0, 1), (1, 0), (1, 1)]
    >>> count_splittings(ConceptClass("a + b*x + c*y >= 0", vars=["x", "y"]), square)
    14
    """
    return whole_count(sum(Job.of(family_of(concepts), points, engine, timeout, executor, open).summands()))
