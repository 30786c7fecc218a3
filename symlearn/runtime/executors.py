"""Where independent tasks run: in this process, in local processes, or on a Dask cluster."""

import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, wait
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, ParamSpec, TypeVar, cast

from symlearn.kernel.errors import InputError, SymlearnError, Undecided, excerpt
from symlearn.runtime.processes import CONTEXT, end_with_parent

if TYPE_CHECKING:
    from pebble import ProcessPool

P = ParamSpec("P")
T = TypeVar("T")
WINDOW = 64  # tasks in flight
_ATTEMPTS = 3
_ALONE = 0.5  # seconds of work before processes are worth starting
_CONNECT = 10  # seconds


def results(tasks: Iterable[Callable[[], T]], executor: Executor | None, deadline: float) -> Generator[T]:
    """The tasks' results in order. A task whose process is lost runs again; past the deadline, Undecided.

    >>> list(results([int, str], None, float("inf")))
    [0, '']
    """
    running = deque[tuple[Callable[[], T], Future[T]]]()
    try:
        for task in tasks:
            if time.monotonic() > deadline:
                raise Undecided("time ran out")
            if executor is None:
                yield task()
                continue
            running.append((task, executor.submit(task)))
            while running and (len(running) >= WINDOW or running[0][1].done()):
                yield _first(running, executor, deadline)
        while executor and running:
            yield _first(running, executor, deadline)
    finally:
        for _, future in running:
            future.cancel()


def _first(running: deque[tuple[Callable[[], T], Future[T]]], executor: Executor, deadline: float) -> T:
    for attempt in range(_ATTEMPTS):
        task, future = running[0]
        if attempt:
            running[0] = task, future = task, executor.submit(task)
        if not future.done() and not wait([future], min(deadline - time.monotonic(), 1e6)).done:
            raise Undecided("time ran out")
        error = "it was cancelled" if future.cancelled() else future.exception()
        if error is None:
            return running.popleft()[1].result()
        if isinstance(error, SymlearnError):
            raise error
    raise Undecided(f"a task failed {_ATTEMPTS} times: {error!r}")


class _Processes(Executor):
    """Pebble's pool survives the death of a process, and can kill those that are busy."""

    def __init__(self, jobs: int, stack: ExitStack) -> None:
        self._jobs, self._stack, self._started = jobs, stack, time.monotonic()
        self._pool: ProcessPool | None = None

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        future = Future[T]()
        if time.monotonic() < self._started + _ALONE:
            future.set_result(fn(*args, **kwargs))
            return future
        if self._pool is None:
            from pebble import ProcessPool

            self._pool = ProcessPool(self._jobs, initializer=end_with_parent, context=CONTEXT)
            self._stack.callback(self._pool.join)
            self._stack.callback(self._pool.stop)
        return cast(Future[T], self._pool.schedule(fn, args, kwargs))


@contextmanager
def processes(jobs: int | None = None) -> Iterator[Executor | None]:
    """So many local processes, or one for each core. A job that ends at once starts none.

    >>> with processes(2) as executor:
    ...     executor.submit(pow, 2, 5).result()
    32
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with ExitStack() as stack:
        yield _Processes(count, stack) if (count := jobs or cores or 1) > 1 else None


@contextmanager
def cluster(address: str) -> Iterator[Executor]:
    """The workers of the Dask scheduler at this address. They need the same release of symlearn."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "a scheduler needs Dask: install symlearn with its extra, symlearn[cluster]"
        ) from None
    if not address.strip():  # Dask would start a cluster of its own, or take one from its configuration
        raise InputError("the scheduler's address is empty")
    try:
        client = Client(address, timeout=_CONNECT, set_as_default=False)
    except (OSError, ValueError) as problem:
        raise InputError(f"cannot reach a Dask scheduler at {excerpt(address)}: {problem}") from None
    with client:
        executor = client.get_executor(pure=False)
        try:
            yield executor
        finally:
            executor.shutdown(wait=False)
