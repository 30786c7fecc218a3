"""Check the learners' parameters, and compute their sample sizes without floating point."""

from fractions import Fraction

from symlearn.kernel.errors import InputError, Undecided
from symlearn.kernel.evaluation.evaluate import value
from symlearn.kernel.language.parser import parse_term

Number = Fraction | float | str  # read as it prints: 0.05, "0.05" and "1/20" are one number


def check_count(count: int, name: str, least: int, most: int | None = None) -> None:
    """
    >>> check_count(2, "n", 3)
    Traceback (most recent call last):
    symlearn.kernel.errors.InputError: n must be a whole number, at least 3, not 2
    """
    if not isinstance(count, int) or count < least or (most is not None and count > most):
        allowed = f"at least {least}" if most is None else f"from {least} to {most:,}"
        raise InputError(f"{name} must be a whole number, {allowed}, not {count!r}")


def ceiling(formula: str, **values: Fraction | int) -> int:
    """
    >>> ceiling("log2(x)", x=2**53 + 1)
    54
    """
    found = value(parse_term(f"ceil({formula})"), values)
    if not isinstance(found, Fraction):
        raise Undecided(f"ceil({formula}) could not be computed")
    return int(found)
