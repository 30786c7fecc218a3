"""The ways in which symlearn declines to answer."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import NoReturn


class SymlearnError(Exception):
    """The base of every error that symlearn raises on purpose."""


class InputError(SymlearnError, ValueError):
    """The input is malformed or past a stated limit."""


class Rejected(SymlearnError):
    """The evidence does not establish what it says."""


class Undefined(SymlearnError):
    """The evaluator's verdict that the term which it was given has no real value at the point, as 1/0."""


class Undecided(SymlearnError):
    """Time, precision or a budget ran out. Never a "no"."""


class NoValue(Undecided):
    """A computation met an operation that has no value, such as a division by zero.

    The operation may be an auxiliary one, so this says nothing of anyone's term, and settles nothing.
    """


class Outcome:
    """The base of results: `if result:` would take "unknown" for an answer, so it raises."""

    __slots__ = ()

    def __bool__(self) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} is neither true nor false; test one of its fields")


@contextmanager
def located(place: str) -> Iterator[None]:
    """Prefix the place to any input error raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about a misspelt word; empty if nothing is close."""
    by_lower = {name.lower(): name for name in known}
    close = get_close_matches(word[:80].lower(), by_lower, n=1)
    return f"; did you mean {by_lower[close[0]]!r}?" if close else ""


def excerpt(text: str, limit: int = 60) -> str:
    """Users' text for a message: quoted, short, and with control characters escaped."""
    return repr(text if len(text) <= limit else text[:limit] + "...")
