"""Check the learners' counts, choices and time, and compute their sample sizes without floating point."""

import time
from collections.abc import Callable, Collection
from fractions import Fraction
from functools import lru_cache
from numbers import Integral
from typing import ParamSpec, TypeVar, cast

from symlearn.kernel.errors import InputError, Undecided, excerpt, suggestion
from symlearn.kernel.evaluation.evaluate import value
from symlearn.kernel.language.parser import parse_term

MAX_EXAMPLES = 10_000_000
T = TypeVar("T")
Arguments = ParamSpec("Arguments")
Number = Fraction | float | str  # read as it prints: 0.05, "0.05" and "1/20" are one number


def check_count(count: object, name: str, least: int, most: int | None = None) -> None:
    """
    >>> check_count(2, "n", 3)
    Traceback (most recent call last):
    symlearn.kernel.errors.InputError: n must be a whole number, at least 3, not 2
    """
    if type(count) is not int or count < least or (most is not None and count > most):
        allowed = f"at least {least}" if most is None else f"from {least} to {most:,}"
        raise InputError(f"{name} must be a whole number, {allowed}, not {count!r}")


def whole_number(value: object, name: str, least: int, most: int) -> int:
    """The same check, for a count that may also be one of NumPy's integers."""
    count = int(value) if isinstance(value, Integral) and not isinstance(value, bool) else value
    check_count(count, name, least, most)
    return cast(int, count)


def choice(word: object, role: str, known: Collection[str]) -> str:
    """
    >>> choice("First", "the oracle", ["first", "random"])
    'first'
    """
    if (name := str(word).strip().lower()) not in known:
        hint = suggestion(name, known) or f"; choose from {', '.join(known)}"
        raise InputError(f"{role} cannot be {excerpt(str(word))}{hint}")
    return name


def time_left(deadline: float) -> float:
    """In seconds. If there is none, Undecided is raised.

    >>> time_left(time.monotonic() + 600) > 0
    True
    """
    if (left := deadline - time.monotonic()) <= 0:
        raise Undecided("time ran out")
    return left


def timed(oracle: Callable[Arguments, T], deadline: float) -> Callable[Arguments, T]:
    """The oracle, until the deadline.

    >>> timed(abs, time.monotonic() + 600)(-1)
    1
    """

    def ask(*args: Arguments.args, **kwargs: Arguments.kwargs) -> T:
        time_left(deadline)
        return oracle(*args, **kwargs)

    return ask


@lru_cache(maxsize=1024)
def ceiling(formula: str, **values: Fraction | int) -> int:
    """
    >>> ceiling("log2(x)", x=2**53 + 1)
    54
    """
    found = value(parse_term(f"ceil({formula})"), values)
    if not isinstance(found, Fraction):
        raise Undecided(f"ceil({formula}) could not be computed")
    return int(found)
