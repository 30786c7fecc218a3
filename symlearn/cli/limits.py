"""Make --timeout bound a whole run.

A search watches the clock itself, so that it can report what it has found. Reading, setting up and native
code do not. So the command runs in a second process, which the first interrupts, and if need be kills.
"""

import math
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from ctypes import c_double
from multiprocessing.process import BaseProcess

from symlearn.kernel.errors import Undecided

TIME_RAN_OUT = "time ran out"
_GRACE_SECONDS, _GRACE_SHARE = 1.5, 0.05  # for a search that stopped on time to report
_SECONDS_TO_TIDY = 1.0  # between the interruption and the kill
_POLL_SECONDS = 0.1

_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)
_cutoff: ContextVar[c_double | None] = ContextVar("cutoff", default=None)  # shared with the first process


def _move_cutoff(moment: float) -> float:
    """Set when the run is to be interrupted, and return when that was."""
    if (cutoff := _cutoff.get()) is None:
        return math.inf
    before, cutoff.value = cutoff.value, moment
    return before


def start_clock(seconds: float) -> None:
    _deadline.set(time.monotonic() + seconds)
    _move_cutoff(_deadline.get() + _GRACE_SECONDS + _GRACE_SHARE * seconds)


def stop_clock() -> None:
    """Only the answer is left to write."""
    _move_cutoff(math.inf)


def seconds_left() -> float:
    """What remains of --timeout, to pass to a search. It is never zero, which a search would refuse."""
    return max(_deadline.get() - time.monotonic(), 1e-3)


def overdue() -> bool:
    return time.monotonic() > _deadline.get()


@contextmanager
def paused() -> Iterator[None]:
    """The run is not interrupted within the block, and the time spent there is given back."""
    left = _move_cutoff(math.inf) - time.monotonic()
    try:
        yield
    finally:
        _move_cutoff(time.monotonic() + left)


def _end_with(parent: BaseProcess) -> None:
    parent.join()
    os._exit(1)


def _supervised(run: Callable[[list[str]], int], arguments: list[str], cutoff: c_double) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the first process passes Ctrl-C on, once
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    threading.Thread(target=_end_with, args=(multiprocessing.parent_process(),), daemon=True).start()
    _cutoff.set(cutoff)
    sys.exit(run(arguments))


def _stop(process: BaseProcess, cutoff: c_double) -> None:
    cutoff.value = time.monotonic()
    process.terminate()
    process.join(_SECONDS_TO_TIDY)
    if cutoff.value == math.inf:  # it is writing its answer
        process.join()


def supervise(run: Callable[[list[str]], int], arguments: list[str]) -> int:
    """The exit status of `run`, in a second process. Undecided if that had to be killed, or crashed."""
    context = (
        multiprocessing.get_context("fork")
        if sys.platform == "linux"
        else multiprocessing.get_context("spawn")
    )
    cutoff = context.RawValue(c_double, math.inf)
    process = context.Process(target=_supervised, args=(run, arguments, cutoff))
    process.start()
    handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        while process.is_alive() and time.monotonic() < cutoff.value:
            process.join(_POLL_SECONDS)
        if late := process.is_alive():
            _stop(process, cutoff)
    except KeyboardInterrupt:
        _stop(process, cutoff)
        raise
    finally:
        process.kill()
        process.join()
        signal.signal(signal.SIGTERM, handler)
    if process.exitcode is None or process.exitcode < 0:
        raise Undecided(TIME_RAN_OUT if late else f"the run crashed with exit status {process.exitcode}")
    return process.exitcode
