"""Run a search in a process that can be killed.

Z3's time limits are advisory and FLINT ignores signals, so only another process can enforce a deadline.
"""

import time
from collections.abc import Callable, Generator, Iterable, Iterator
from multiprocessing.connection import wait
from typing import Generic, Self, TypeVar

from symlearn.kernel.errors import Undecided
from symlearn.runtime import processes
from symlearn.runtime.processes import Child, Job

K = TypeVar("K")
T = TypeVar("T")
_LONGEST_WAIT = 3600.0  # longer timeouts overflow on some platforms
_START_UP = 120.0  # seconds that a spawned process may take to load, before its clock starts
_CAREER = 30.0  # seconds of work after which a process is not used again, so that its memory is freed


class Crew:
    """Processes that wait for another job. One that fails, crashes or overruns is not kept.

    >>> import os
    >>> with Crew() as crew:
    ...     run(os.getpid, seconds=60, crew=crew) == run(os.getpid, seconds=60, crew=crew)
    True
    """

    def __init__(self) -> None:
        self.idle: list[Child] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        while self.idle:
            self.idle.pop().kill()

    def give(self, job: Job) -> Child:
        while self.idle:
            child = self.idle.pop()
            try:
                child.connection.send(job)
                return child
            except Exception:  # it died while it waited, or the job can reach a child only by a fork
                child.kill()
        return Child(job)


class Worker(Generic[T]):
    """A generator running in another process. What it has yielded survives a time-out or a crash.

    Its `seconds` start when the process is ready.

    >>> with Worker(range, 3, seconds=60) as worker:
    ...     worker.finish()
    >>> worker.values, worker.interruption
    ([0, 1, 2], None)
    """

    def __init__(
        self, generate: Callable[..., Iterable[T]], *args: object, seconds: float, crew: Crew | None = None
    ) -> None:
        self.values: list[T] = []
        self.interruption: str | None = None  # why it stopped before its end
        self.error: Exception | None = None  # what it raised
        self.done = False
        self.seconds = 0.0  # how long it ran
        self._job, self._crew = Job(generate, args, seconds), crew
        self._started = time.monotonic()
        forked = processes.CONTEXT.get_start_method() == "fork"
        self.deadline = self._started + seconds + (0 if forked else _START_UP)
        self._child = crew.give(self._job) if crew else Child(self._job)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        """Kill the process and all that it started."""
        if not self.done:
            self._child.kill()
            self.done, self.seconds = True, time.monotonic() - self._started

    def finish(self) -> None:
        """Wait for its end or its deadline, and raise what it raised."""
        next_done([self])
        if self.error:
            raise self.error

    def _receive(self) -> None:
        try:
            kind, payload = self._child.connection.recv()
        except (EOFError, OSError):
            self.stop()
            self.interruption = f"the search crashed with exit status {self._child.process.exitcode}"
            return
        if kind == "ready":
            self._started = time.monotonic()
            self.deadline = self._started + self._job.seconds
        elif kind == "value":
            self.values.append(payload)
        else:
            self.error = payload
            self._release()

    def _release(self) -> None:
        seconds = time.monotonic() - self._started
        self._child.busy_for += seconds
        if self._crew and not self.error and self._child.busy_for < _CAREER:
            self._crew.idle.append(self._child)
            self.done, self.seconds = True, seconds
        else:
            self.stop()


def next_done(workers: list[Worker[T]]) -> Worker[T]:
    """Wait until one of the workers has ended, or has been killed at its deadline.

    >>> with Worker(range, 1, seconds=60) as worker:
    ...     next_done([worker]).values
    [0]
    """
    while not any(worker.done for worker in workers):
        _listen(workers)
    return next(worker for worker in workers if worker.done)


def _listen(workers: list[Worker[T]]) -> None:
    left = min(worker.deadline for worker in workers) - time.monotonic()
    ready = wait([worker._child.connection for worker in workers], min(max(left, 0), _LONGEST_WAIT))
    for worker in workers:
        late = time.monotonic() - worker.deadline
        # Read what was sent in time, but let no stream of messages put the deadline off.
        if worker._child.connection in ready and (late < 1 or not worker._child.process.is_alive()):
            worker._receive()
        elif late >= 0:
            worker.stop()
            worker.interruption = "time ran out"


def each_done(
    keys: Iterable[K], start: Callable[[K], Worker[T] | None], jobs: int
) -> Generator[tuple[K, Worker[T]]]:
    """Run a worker for each key, so many at once. `start` gives None while a key must wait for another.

    >>> [(n, worker.values) for n, worker in each_done([1, 2], lambda n: Worker(range, n, seconds=60), 1)]
    [(1, [0]), (2, [0, 1])]
    """
    waiting, running = dict(enumerate(keys)), dict[Worker[T], K]()
    try:
        while waiting or running:
            for number, key in list(waiting.items()):
                if len(running) == jobs:
                    break
                if (worker := start(key)) is not None:
                    running[worker] = waiting.pop(number)
            worker = next_done(list(running))
            yield running.pop(worker), worker
    finally:
        for worker in running:
            worker.stop()


def run(function: Callable[..., T], *args: object, seconds: float, crew: Crew | None = None) -> T:
    """Return `function(*args)` or raise its error; raise Undecided if it crashes or time runs out.

    >>> run(pow, 2, 10, seconds=60)
    1024
    """
    with Worker(_once, function, args, seconds=seconds, crew=crew) as worker:
        worker.finish()
    if not worker.values:
        raise Undecided(worker.interruption)
    result: T = worker.values[0]
    return result


def _once(function: Callable[..., T], args: tuple[object, ...]) -> Iterator[T]:
    yield function(*args)
