"""The functions of the language on arrays of floats.

They twin the registry's only for speed: NumPy takes a few nanoseconds for a term, and a ball a microsecond.
Nothing that they compute is evidence.
"""

import math
from collections.abc import Callable
from functools import reduce

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64] | np.float64 | float
_SMALL_FACTORIALS = np.array([math.lgamma(n + 1) for n in range(200)])


def ln_factorial(n: Floats) -> Floats:
    """From a table, or Stirling's series. It is infinite below zero, which makes a binomial vanish."""
    x = np.maximum(n, 1.0)
    correction = (1 / 12 - (1 / 360 - 1 / (1260 * x * x)) / (x * x)) / x
    series = x * np.log(x) - x + np.log(2 * np.pi * x) / 2 + correction
    table = _SMALL_FACTORIALS[np.clip(np.nan_to_num(n), 0, 199).astype(int)]
    return np.where(n < 0, np.inf, np.where(n < 200, table, series))


def ln_binomial(n: Floats, k: Floats) -> Floats:
    return ln_factorial(n) - ln_factorial(k) - ln_factorial(n - k)


FUNCTIONS: dict[str, Callable[..., Floats]] = {
    "+": lambda *xs: reduce(np.add, xs),
    "*": lambda *xs: reduce(np.multiply, xs),
    "min": lambda *xs: reduce(np.minimum, xs),
    "max": lambda *xs: reduce(np.maximum, xs),
    "neg": np.negative,
    "/": np.divide,
    "^": np.power,
    "ln": np.log,
    "log": lambda x, base: np.log(x) / np.log(base),
    "factorial": lambda n: np.exp(ln_factorial(n)),
    "binomial": lambda n, k: np.exp(ln_binomial(n, k)),
    **{name: getattr(np, name) for name in ("exp", "log2", "sqrt", "abs", "floor", "ceil", "sign")},
    **{
        name: getattr(np, name)
        for name in ("sinh", "cosh", "tanh", "sin", "cos", "tan", "asin", "acos", "atan")
    },
}
