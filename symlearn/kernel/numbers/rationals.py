"""Rationals to and from text, with bounded cost and past Python's limit of 4,300 digits."""

import re
from fractions import Fraction

from flint import fmpq, fmpz

from symlearn.kernel.errors import InputError, excerpt

MAX_DIGITS = 100_000
MAX_EXPONENT = 10_000

_NUMBER = re.compile(r"([+-]?)(?:(\d+)/(\d+)|(?=\.?\d)(\d*)\.?(\d*)(?:[eE]([+-]?\d+))?)", re.ASCII)


def parse_rational(text: str) -> Fraction:
    """Read an integer, a decimal or a fraction, exactly.

    >>> parse_rational("0.1") + parse_rational("-3/2") + parse_rational("14E-1")
    Fraction(0, 1)
    """
    if len(text) > MAX_DIGITS:
        raise InputError(f"a number has more than {MAX_DIGITS:,} digits")
    found = _NUMBER.fullmatch(text)
    if not found:
        raise InputError(f"{excerpt(text)} is not a number")
    sign, top, bottom, whole, decimals, exponent = found.groups("")
    if top:
        if not fmpz(bottom):
            raise InputError(f"{excerpt(text)} divides by zero")
        value = Fraction(int(fmpz(top)), int(fmpz(bottom)))
    else:
        if len(exponent) > 9 or abs(int(exponent or 0)) > MAX_EXPONENT:
            raise InputError(f"the exponent of {excerpt(text)} is past the limit of {MAX_EXPONENT:,}")
        digits, shift = int(fmpz(whole + decimals)), int(exponent or 0) - len(decimals)
        value = Fraction(digits * 10**shift) if shift >= 0 else Fraction(digits, 10**-shift)
    return -value if sign == "-" else value


def rational_text(value: Fraction | int) -> str:
    """The form that JSON carries, such as "3/2"."""
    return str(to_fmpq(value))


def to_fmpq(value: Fraction | int) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def to_fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))
