"""The numbers of the second evaluator: a Fraction where that is easy, and otherwise an mpmath interval."""

from fractions import Fraction
from math import floor as fraction_floor

from mpmath import MPContext, libmp
from mpmath.ctx_iv import MPIntervalContext

# Contexts of our own, because SymPy shares the global ones.
iv, mp = MPIntervalContext(), MPContext()
iv.prec, mp.prec = 100, 140
MAX_EXACT_BITS = 1500


class NoValue(Exception):
    """The term is undefined at the point."""


class Unsure(Exception):
    """The second evaluator cannot tell, and so says nothing."""


def need(condition):
    if not condition:
        raise NoValue


def exact(x):
    return type(x) is Fraction


def interval(x):
    return iv.mpf(x.numerator) / x.denominator if exact(x) else x


def ends(x):
    """The least and the greatest value that x may have, as Fractions."""
    if exact(x):
        return x, x
    if any(abs(exponent) > 100_000 or bits < 0 for _, _, exponent, bits in x._mpi_):  # huge, tiny or infinite
        raise Unsure
    return tuple(Fraction(*libmp.to_rational(end)) for end in x._mpi_)


def moderate(x):
    return interval(x) if exact(x) and max(abs(x.numerator), x.denominator) >> MAX_EXACT_BITS else x


def sign(x):
    if exact(x):
        return (x > 0) - (x < 0)
    if (x > 0) is True:
        return 1
    if (x < 0) is True:
        return -1
    raise Unsure


def add(x, y):
    return moderate(x + y) if exact(x) and exact(y) else interval(x) + interval(y)


def subtract(x, y):
    return add(x, -y)


def multiply(x, y):
    if exact(x) and exact(y):
        return moderate(x * y)
    if any(exact(z) and z == 0 for z in (x, y)):
        return Fraction(0)
    return interval(x) * interval(y)


def divide(x, y):
    need(sign(y) != 0)
    return multiply(x, 1 / y)


def floor(x):
    low, high = map(fraction_floor, ends(x))
    if low != high:
        raise Unsure
    return Fraction(low)


def integer(x):
    whole = floor(x)
    need(sign(subtract(x, whole)) == 0)
    return int(whole)


def natural(x):
    need(sign(x) >= 0)
    return integer(x)


def at_most(size, limit):
    """Keep the evaluator from work that would take long."""
    if size > limit:
        raise Unsure
    return size


def bounded(x, limit=10_000):
    at_most(max(map(abs, ends(x))), limit)
    return interval(x)


def monotone(function, x):
    """The image of x under a monotone function that mpmath has for points only, with 30 bits of margin."""
    images = sorted(function(mp.make_mpf(end)) for end in bounded(x)._mpi_)
    margin = iv.mpf([-1, 1]) / 2**110 + 1
    return iv.mpf([images[0], images[1]]) * margin


def exp(x):
    return Fraction(1) if exact(x) and x == 0 else iv.exp(bounded(x))


def ln(x):
    need(sign(x) > 0)
    return Fraction(0) if exact(x) and x == 1 else iv.ln(interval(x))


def power(x, y):
    """0^0 is 1, and a negative base takes only integer exponents."""
    if exact(y) and y == 0:
        return Fraction(1)
    if sign(x) == 0:
        need(sign(y) > 0)
        return Fraction(0)
    if sign(x) < 0 or (exact(y) and y.denominator == 1):
        n = integer(y)
        at_most(abs(n), 10**7)
        if exact(x) and abs(n) * (max(abs(x.numerator), x.denominator).bit_length() - 1) <= MAX_EXACT_BITS:
            return x**n
        return interval(x) ** n
    if exact(x) and exact(y) and y.denominator <= 12 and max(x.numerator, x.denominator) < 2**50:
        root = Fraction(*(round(part ** (1 / y.denominator)) for part in (x.numerator, x.denominator)))
        if root**y.denominator == x:
            return power(root, Fraction(y.numerator))
    return exp(multiply(y, ln(x)))
