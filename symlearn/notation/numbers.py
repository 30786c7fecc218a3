"""Numbers for people to read. JSON and certificates use the kernel's `rational_text`."""

from decimal import MAX_EMAX, MIN_EMIN, Context
from fractions import Fraction

from symlearn.kernel.numbers.rationals import rational_text

_MOST_PLACES = 40
_FEWEST_ZEROS = 7  # that are written as an exponent
_LONGEST_EXACT = 40  # characters
_CLOSE = Fraction(1, 10**4)
_VERY_CLOSE = Fraction(1, 10**6)


def trimmed(decimal: str) -> str:
    """A decimal without the zeros that say nothing.

    >>> trimmed("2.500e+30"), trimmed("100")
    ('2.5e30', '100')
    """
    mantissa, mark, exponent = decimal.lower().partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + mark + exponent.lstrip("+")


def rounded_text(x: Fraction | int | float, digits: int = 4) -> str:
    """To so many significant digits, however far it is past the range of floats.

    >>> rounded_text(Fraction(1, 3)), rounded_text(Fraction(1, 2**5000))
    ('0.3333', '7.080e-1506')
    """
    return f"{Context(prec=digits, Emin=MIN_EMIN, Emax=MAX_EMAX).divide(*x.as_integer_ratio()):g}"


def fraction_text(x: Fraction | int) -> str:
    """Exactly and briefly, as the claim language reads it back.

    >>> fraction_text(Fraction(1, 9)), fraction_text(1 - Fraction(3, 10**300))
    ('1/9', '1 - 3/1e300')
    """
    whole, plain = round(x), "/".join(map(_with_exponent, rational_text(x).split("/")))
    if whole and 0 < (gap := abs(Fraction(x) - whole)) < _VERY_CLOSE:
        return min(plain, f"{fraction_text(whole)} {'+' if x > whole else '-'} {fraction_text(gap)}", key=len)
    return plain


def _with_exponent(digits: str) -> str:
    stem = digits.rstrip("0")
    zeros = len(digits) - len(stem)
    return digits if zeros < _FEWEST_ZEROS else f"{stem}e{zeros}"


def decimal_text(x: Fraction | int) -> str:
    """Exactly: as a decimal if there is a short one, as a user will have typed it, and else as a fraction.

    >>> [decimal_text(Fraction(x)) for x in ("9/5", "1/3", "-100", "-1/20", "1e-9")]
    ['1.8', '1/3', '-100', '-0.05', '1e-9']
    """
    places = next((k for k in range(_MOST_PLACES) if 10**k % x.denominator == 0), 0)
    return rounded_text(x, len(rational_text(x * 10**places))) if places else rational_text(x)


def number_text(x: Fraction | int) -> str:
    """A result: exactly if that is short, and with its decimal value.

    >>> [number_text(x) for x in (12345, Fraction(169, 512), Fraction(1, 3**99), 1 - Fraction(1, 3**99))]
    ['12,345', '169/512 (0.3301)', 'about 5.821e-48', 'about 1 - 5.821e-48']
    """
    exact = rational_text(x)
    if len(exact) <= _LONGEST_EXACT:
        return f"{x.numerator:,}" if x.denominator == 1 else f"{exact} ({rounded_text(x)})"
    return f"about 1 - {rounded_text(1 - x)}" if 0 < 1 - x < _CLOSE else f"about {rounded_text(x)}"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """
    >>> counted(1, "row"), counted(1200, "row"), counted(2, "query", "queries")
    ('1 row', '1,200 rows', '2 queries')
    """
    return f"{number_text(count)} {noun if count == 1 else plural or noun + 's'}"
