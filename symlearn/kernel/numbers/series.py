"""Taylor series whose coefficients are balls. Each operation raises Imprecise where it may not be smooth."""

from collections.abc import Callable

from flint import arb, arb_series

from symlearn.kernel.numbers.arithmetic import Imprecise


def positive(x: arb_series) -> arb_series:
    if not x[0] > 0:
        raise Imprecise("a term may not be smooth on a block")
    return x


def inverse(x: arb_series) -> arb_series:
    return -positive(-x).inv() if x[0] < 0 else positive(x).inv()


def ln(x: arb_series) -> arb_series:
    return positive(x).log()


def from_ends(coefficients: Callable[[arb], list[arb]], x: arb_series) -> arb_series:
    """Compose with a function whose Taylor coefficients are all monotone, so that the ends bound them."""
    pairs = zip(coefficients(x[0].lower()), coefficients(x[0].upper()), strict=True)
    outer = arb_series([low.union(high) for low, high in pairs], prec=x.prec)
    inner = arb_series([0, *x.coeffs()[1:]], prec=x.prec)
    return outer(inner) if inner.length() else arb_series([outer[0]], prec=x.prec)
