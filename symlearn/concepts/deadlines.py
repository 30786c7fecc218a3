"""The clock of the searches on classes. A deadline is a moment by `time.monotonic`."""

import time
from numbers import Real

from symlearn.kernel.errors import InputError, Undecided

TIMEOUT = 60.0


def deadline_after(timeout: float) -> float:
    """
    >>> deadline_after(60) > time.monotonic()
    True
    """
    if not isinstance(timeout, Real) or not timeout > 0:
        raise InputError("the timeout must be a positive number of seconds")
    return time.monotonic() + min(timeout, 1e8)


def check_time(deadline: float) -> None:
    """
    >>> check_time(float("inf"))
    """
    if time.monotonic() > deadline:
        raise Undecided("time ran out")


def share(deadline: float, part: float) -> float:
    """The moment when this part of the remaining time is over.

    >>> share(time.monotonic() + 100, 0.5) <= time.monotonic() + 50
    True
    """
    now = time.monotonic()
    return now + (deadline - now) * part
