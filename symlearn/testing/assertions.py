"""Assertions about claims. An unknown verdict fails both, and neither needs pytest."""

from typing import Any

import symlearn
from symlearn.claims.results import IllDefined, Proved, Refuted, Result
from symlearn.reports.verdicts import details

_VACUOUS = "proved only because its hypotheses contradict each other"


def complaint(result: Result, expect: str) -> str | None:
    """Why the result fails a test that expects "proved" or "refuted", if it does.

    >>> complaint(symlearn.prove("2 < 1", timeout=60), "refuted") is None
    True
    """
    # A slip in a hypothesis must not turn a test green.
    vacuous = isinstance(result, Proved) and result.vacuous
    if isinstance(result, Proved if expect == "proved" else Refuted | IllDefined) and not vacuous:
        return None
    headline = f"expected {expect}, but the claim is {_VACUOUS if vacuous else result.verdict}"
    cautions = [f"warning: {warning}" for warning in result.warnings]
    return "\n  ".join([headline, result.claim.sentence(), *details(result), *cautions])


def assert_proved(show: object, given: object = (), **options: Any) -> Proved:
    """Fail unless the claim is proved. It takes the arguments of `symlearn.prove`, and returns its result.

    >>> assert_proved("2^n >= n^2", given="n >= 1", integers="n", timeout=60)
    Traceback (most recent call last):
    AssertionError: expected proved, but the claim is refuted
      for all integer n with n >= 1: 2^n >= n^2
      at n = 3
      left side = 8, right side = 9
    """
    __tracebackhide__ = True
    result: Result = symlearn.prove(show, given, **options)
    if (message := complaint(result, "proved")) or not isinstance(result, Proved):
        raise AssertionError(message)
    return result


def assert_refuted(show: object, given: object = (), **options: Any) -> Refuted | IllDefined:
    """Fail unless the claim is false or undefined at some point. The result has that point.

    >>> assert_refuted("2^n >= n^2", given="n >= 1", integers="n", timeout=60).counterexample
    {'n': 3}
    """
    __tracebackhide__ = True
    result: Result = symlearn.prove(show, given, **options)
    if not isinstance(result, Refuted | IllDefined):
        raise AssertionError(complaint(result, "refuted"))
    return result
