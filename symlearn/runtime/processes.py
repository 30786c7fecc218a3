"""A child process that runs one generator after another, and ends with its parent.

On Linux it is a fork: it costs milliseconds, and inherits every module that the parent has imported.
Elsewhere, and for every job but the first, the function and its arguments must be picklable.
"""

import math
import multiprocessing
import os
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import NamedTuple

from symlearn.kernel.errors import SymlearnError, Undecided
from symlearn.runtime.collector import collect_rarely

CONTEXT = (
    multiprocessing.get_context("fork") if sys.platform == "linux" else multiprocessing.get_context("spawn")
)
_NAME = "symlearn worker"
_ALARM_MARGIN = 5  # seconds


class Job(NamedTuple):
    generate: Callable[..., Iterable[object]]
    args: tuple[object, ...]
    seconds: float


class Child:
    """For each job it sends ("ready", None), ("value", x) for each value, and ("end", an error or None)."""

    def __init__(self, first: Job) -> None:
        self.busy_for = 0.0  # seconds, over the jobs that have ended
        self.connection, theirs = CONTEXT.Pipe()
        parent = multiprocessing.current_process()
        # A child's own children stay in its process group, so that one signal ends them all.
        leads = sys.platform != "win32" and parent.name != _NAME
        self.process = CONTEXT.Process(target=_serve, name=_NAME, args=(theirs, first, leads))
        # A pool's process may have no children, lest they be orphaned. Ours end with their parent.
        daemon, parent.daemon = parent.daemon, False
        try:
            self.process.daemon = False
            with warnings.catch_warnings():
                # Python warns that a fork beside threads may hang. A child that hangs is killed in time.
                warnings.filterwarnings("ignore", r".*use of fork\(\)", DeprecationWarning)
                self.process.start()
        finally:
            parent.daemon = daemon
            theirs.close()

    def kill(self) -> None:
        """End the process and all that it started."""
        if sys.platform != "win32" and self.process.pid:
            with suppress(ProcessLookupError, PermissionError):  # it may have no group yet, or any more
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.process.join()
        self.connection.close()


def _serve(connection: Connection, job: Job, leads: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    if leads:
        os.setpgid(0, 0)
    end_with_parent(group=leads)
    collect_rarely()
    with suppress(EOFError, ConnectionError):  # the parent has gone
        while True:
            # If the parent is killed while FLINT holds the interpreter, the operating system ends this.
            _set_alarm(math.ceil(min(job.seconds, 10**8)) + _ALARM_MARGIN)
            connection.send(("ready", None))
            connection.send(("end", _error_of(job, connection)))
            _set_alarm(0)
            job = connection.recv()


def _error_of(job: Job, connection: Connection) -> Exception | None:
    """Run the job, and send its values."""
    try:
        for value in job.generate(*job.args):
            connection.send(("value", value))
    except MemoryError:
        return Undecided("memory ran out")
    except Exception as error:
        if not isinstance(error, SymlearnError):
            error.add_note(f"In the worker:\n{traceback.format_exc()}")
        return error
    return None


def _set_alarm(seconds: int) -> None:
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(max(seconds, 0))


def end_with_parent(group: bool = False) -> None:
    """From now on this process, or its whole group, ends when its parent does."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            if group:
                os.killpg(0, signal.SIGKILL)
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
