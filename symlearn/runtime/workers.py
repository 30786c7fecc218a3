"""Run a search in a process that can be killed.

Z3's time limits are advisory and FLINT ignores signals, so only another process can enforce a deadline.
On Linux a worker is a fork: it costs milliseconds, and inherits every module that the parent has
imported. Elsewhere the function and its arguments must be picklable.
"""

import math
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, Generic, Self, TypeVar

from symlearn.kernel.errors import SymlearnError, Undecided

K = TypeVar("K")
T = TypeVar("T")
_CONTEXT: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
_NAME = "symlearn worker"
_LONGEST_WAIT = 3600.0  # longer timeouts overflow on some platforms


class Worker(Generic[T]):
    """A generator running in its own process. What it has yielded survives a time-out or a crash.

    >>> with Worker(range, 3, seconds=60) as worker:
    ...     worker.finish()
    >>> worker.values, worker.interruption
    ([0, 1, 2], None)
    """

    def __init__(self, generate: Callable[..., Iterable[T]], *args: Any, seconds: float) -> None:
        self.values: list[T] = []
        self.interruption: str | None = None  # why it stopped before its end
        self.error: Exception | None = None  # what it raised
        self.done = False
        self.seconds = 0.0  # how long it ran
        self._started = time.monotonic()
        self.deadline = self._started + seconds
        self.connection, writer = _CONTEXT.Pipe(duplex=False)
        parent = multiprocessing.current_process()
        # A worker's own workers stay in its process group, so that one signal ends them all.
        leads = sys.platform != "win32" and parent.name != _NAME
        self._process = _CONTEXT.Process(
            target=_serve, name=_NAME, args=(writer, generate, args, seconds, leads)
        )
        # A pool's process may have no children, lest they be orphaned. Ours end with their parent.
        daemon, parent.daemon = parent.daemon, False
        try:
            self._process.daemon = False
            self._process.start()
        finally:
            parent.daemon = daemon
            writer.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        """Kill the process and all that it started."""
        if not self.done:
            if sys.platform != "win32":
                with suppress(ProcessLookupError, PermissionError):  # it may have no group yet, or any more
                    os.killpg(self._process.pid, signal.SIGKILL)
            self._process.kill()
            self._process.join()
            self.connection.close()
            self.done, self.seconds = True, time.monotonic() - self._started

    def finish(self) -> None:
        """Wait for its end or its deadline, and raise what it raised."""
        next_done([self])
        if self.error:
            raise self.error

    def _receive(self) -> None:
        try:
            kind, payload = self.connection.recv()
        except (EOFError, OSError):
            self.stop()
            self.interruption = f"the search crashed with exit status {self._process.exitcode}"
            return
        if kind == "value":
            self.values.append(payload)
        else:
            self.error = payload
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
    ready = wait([worker.connection for worker in workers], min(max(left, 0), _LONGEST_WAIT))
    for worker in workers:
        late = time.monotonic() - worker.deadline
        # Read what was sent in time, but let no stream of messages put the deadline off.
        if worker.connection in ready and (late < 1 or not worker._process.is_alive()):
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


def run(function: Callable[..., T], *args: Any, seconds: float) -> T:
    """Return `function(*args)` or raise its error; raise Undecided if it crashes or time runs out.

    >>> run(pow, 2, 10, seconds=60)
    1024
    """
    with Worker(_once, function, args, seconds=seconds) as worker:
        worker.finish()
    if not worker.values:
        raise Undecided(worker.interruption)
    result: T = worker.values[0]
    return result


def _once(function: Callable[..., T], args: tuple[Any, ...]) -> Iterator[T]:
    yield function(*args)


class Resident(Generic[T]):
    """Like `run`, but one process takes call after call, so the function keeps its state until one fails.

    >>> from contextlib import closing
    >>> with closing(Resident([1, 2, 3].pop, lifetime=60)) as pop:
    ...     pop(seconds=60), pop(seconds=60)
    (3, 2)
    """

    def __init__(self, function: Callable[..., T], lifetime: float) -> None:
        self.function, self.lifetime = function, lifetime
        self._worker: Worker[T] | None = None

    def __call__(self, *args: Any, seconds: float) -> T:
        if self._worker is None or self._worker.done:
            requests, self._writer = _CONTEXT.Pipe(duplex=False)
            with requests:
                self._worker = Worker(_calls, self.function, requests, seconds=self.lifetime)
        worker = self._worker
        worker.deadline = time.monotonic() + seconds
        self._writer.send(args)
        while not (worker.values or worker.done):
            _listen([worker])
        if not worker.values:
            raise worker.error or Undecided(worker.interruption)
        return worker.values.pop()

    def close(self) -> None:
        if self._worker:
            self._worker.stop()


def _calls(function: Callable[..., T], requests: Connection) -> Iterator[T]:
    while True:
        yield function(*requests.recv())


def _serve(
    writer: Connection,
    generate: Callable[..., Iterable[T]],
    args: tuple[Any, ...],
    seconds: float,
    leads: bool,
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    if leads:
        os.setpgid(0, 0)
    if sys.platform != "win32":
        # If the parent is killed while FLINT holds the interpreter, the operating system ends this.
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(math.ceil(min(seconds, 10**8)) + 5)
    threading.Thread(target=_end_with_parent, args=(leads,), daemon=True).start()
    try:
        for value in generate(*args):
            writer.send(("value", value))
        writer.send(("end", None))
    except MemoryError:
        writer.send(("end", Undecided("memory ran out")))
    except Exception as error:
        if not isinstance(error, SymlearnError):
            error.add_note(f"In the worker:\n{traceback.format_exc()}")
        writer.send(("end", error))


def _end_with_parent(leads: bool) -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        if leads:
            os.killpg(0, signal.SIGKILL)
        os._exit(1)
