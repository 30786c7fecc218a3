"""Budgets of counted work.

A search that stops on a count does the same on every machine, and under any load. The clock only kills it.
"""

from collections.abc import Generator, Iterator
from math import inf
from typing import Generic, TypeVar, cast

T = TypeVar("T")
SECOND = 1_000_000  # the units of work that take about a second on a laptop

# A search written as a generator: it yields the cost of each of its steps, and returns its answer.
Steps = Generator[int, None, T]


class Task(Generic[T]):
    """A search that goes on as far as it is given work. How the work is divided changes nothing.

    >>> def count():
    ...     yield from (10, 10, 10)
    ...     return "done"
    >>> task = Task(count())
    >>> task.run(15), task.run(15), task.run(15), task.spent
    (None, None, 'done', 30)
    """

    def __init__(self, steps: Steps[T]) -> None:
        self._steps, self._granted = steps, 0.0
        self.spent = 0
        self.finished = False
        self._answer: T | None = None

    def run(self, work: float) -> T | None:
        """The answer, or None if more work is needed. What a step overspends comes out of the next grant."""
        self._granted += work
        for _ in self._until(self._granted):
            pass
        return self._answer

    def within(self, work: float) -> Steps[T | None]:
        """Like `run`, as a part of a longer search, which is charged for each step."""
        self._granted += work
        yield from self._until(self._granted)
        return self._answer

    def rest(self) -> Steps[T]:
        """All the steps that are left."""
        return cast(T, (yield from self.within(inf)))

    def _until(self, limit: float) -> Iterator[int]:
        while not self.finished and self.spent < limit:
            try:
                cost = next(self._steps)
            except StopIteration as end:
                self.finished, self._answer = True, end.value
            else:
                self.spent += cost
                yield cost
