"""The functions of the language on arrays of floats.

They twin the registry's only for speed: NumPy takes a few nanoseconds for a term, and a ball a microsecond.
Nothing that they compute is evidence.
"""

import math
from collections.abc import Callable
from functools import partial, reduce

import numpy as np
from flint import arb
from numpy.typing import NDArray

from symlearn.kernel.errors import Undecided
from symlearn.kernel.functions.record import Function
from symlearn.kernel.functions.registry import REGISTRY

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


def on_floats(op: str) -> Callable[..., Floats]:
    """The twin of a function. A smooth one that has none is computed from its record, point by point.

    >>> on_floats("gamma")(np.array([4.0, -1.0]))
    array([ 6., nan])
    """
    if op in FUNCTIONS:
        return FUNCTIONS[op]
    if op in ("kl", "entropy"):
        return _divergence if op == "kl" else _entropy
    if op in REGISTRY and REGISTRY[op].derivative and REGISTRY[op].arity == 1:
        return np.vectorize(partial(_recorded, REGISTRY[op]), otypes=[float])
    raise Undecided(f"floats cannot compute {op}")


def _recorded(function: Function, x: float) -> float:
    try:
        return float(arb(function.value(arb(x)))) if math.isfinite(x) else math.nan
    except Undecided:
        return math.nan


def _divergence(p: Floats, q: Floats) -> Floats:
    from scipy.special import rel_entr  # most claims never need it

    found: Floats = rel_entr(p, q) + rel_entr(1 - p, 1 - q)
    return found


def _entropy(p: Floats) -> Floats:
    from scipy.special import entr

    found: Floats = (entr(p) + entr(1 - p)) / math.log(2)
    return found
