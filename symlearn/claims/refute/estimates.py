"""Floating-point estimates of long sums, products and binomial tails. Their radii are guesses."""

import math
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from flint import arb

from symlearn.kernel.language.terms import App, Term, fold_parts, subterms, variables
from symlearn.kernel.numbers.arithmetic import Value

_ROUNDING = 2e-15
_STEEP = ("^", "exp", "factorial", "binomial")
_SMALL_FACTORIALS = np.array([math.lgamma(n + 1) for n in range(200)])


def _ln_factorial(n: Any) -> Any:
    """From a table, or Stirling's series. It is infinite below zero, which makes a binomial vanish."""
    x = np.maximum(n, 1.0)
    series = (
        x * np.log(x)
        - x
        + np.log(2 * np.pi * x) / 2
        + (1 / 12 - (1 / 360 - 1 / (1260 * x * x)) / (x * x)) / x
    )
    table = _SMALL_FACTORIALS[np.clip(np.nan_to_num(n), 0, 199).astype(int)]
    return np.where(n < 0, np.inf, np.where(n < 200, table, series))


def _ln_binomial(n: Any, k: Any) -> Any:
    return _ln_factorial(n) - _ln_factorial(k) - _ln_factorial(n - k)


_ARRAY_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "+": lambda *xs: reduce(np.add, xs),
    "*": lambda *xs: reduce(np.multiply, xs),
    "min": lambda *xs: reduce(np.minimum, xs),
    "max": lambda *xs: reduce(np.maximum, xs),
    "neg": np.negative,
    "/": np.divide,
    "^": np.power,
    "ln": np.log,
    "log": lambda x, base: np.log(x) / np.log(base),
    "factorial": lambda n: np.exp(_ln_factorial(n)),
    "binomial": lambda n, k: np.exp(_ln_binomial(n, k)),
    **{name: getattr(np, name) for name in ("exp", "log2", "sqrt", "abs", "floor", "ceil")},
    **{name: getattr(np, name) for name in ("sinh", "cosh", "tanh")},
}


def array_cost(term: Term, index: str) -> float:
    """The cost of one summand, in operations on balls; infinite if arrays cannot compute it."""
    if not isinstance(term, App) or index not in term.free:
        return 0.002
    own = 0.05 if term.op in ("factorial", "binomial") else 0.004 if term.op in _ARRAY_FUNCTIONS else math.inf
    return own + sum(array_cost(arg, index) for arg in term.args)


class _Arrays:
    """The parts of a summand at every value of the index."""

    def __init__(self, index: str, first: int, last: int, constant: Callable[[Term], Value]) -> None:
        self.index, self.constant = index, constant
        self.indices = np.arange(first, last + 1, dtype=float)
        self.largest = 1.0  # of the logarithms met, whose rounding errors the result inherits

    def plain(self, node: Term) -> Any:
        if self.index not in variables(node):
            return np.float64(float(arb(self.constant(node))))
        return (
            _ARRAY_FUNCTIONS[node.op](*map(self.plain, node.args)) if isinstance(node, App) else self.indices
        )

    def logarithmic(self, node: Term) -> tuple[Any, Any]:
        """The signs, and the logarithms of the magnitudes, which floats hold where the values overflow."""
        signs, logs = self._logarithmic(node)
        self.largest = max(self.largest, float(np.max(np.abs(logs), where=np.isfinite(logs), initial=0)))
        return signs, logs

    def _logarithmic(self, node: Term) -> tuple[Any, Any]:
        if self.index not in variables(node):
            x = arb(self.constant(node)).mid()
            return (0.0, -np.inf) if x == 0 else (1.0 if x > 0 else -1.0, float(abs(x).log()))
        match node:
            case App("*", args):
                signs, logs = zip(*map(self.logarithmic, args), strict=True)
                return reduce(np.multiply, signs), reduce(np.add, logs)
            case App("/", (top, bottom)):
                (s, x), (t, y) = self.logarithmic(top), self.logarithmic(bottom)
                return s * t, x - y
            case App("^", (base, exponent)):
                (s, x), y = self.logarithmic(base), self.plain(exponent)
                return np.power(s, y), np.where(y == 0, 0.0, x * y)
            case App("exp", (exponent,)):
                return 1.0, self.plain(exponent)
            case App("factorial", (n,)):
                return 1.0, _ln_factorial(self.plain(n))
            case App("binomial", (n, k)):
                return 1.0, _ln_binomial(self.plain(n), self.plain(k))
        values = self.plain(node)
        return np.sign(values), np.log(np.abs(values))


def fold(term: App, first: int, last: int, constant: Callable[[Term], Value]) -> arb | None:
    """A sum or product, given the values of the parts without its index; None if floats cannot hold it."""
    body, index, _, _ = fold_parts(term)
    arrays, shift = _Arrays(index, first, last, constant), 0.0
    signs: Any
    with np.errstate(all="ignore"):
        if term.op == "sum" and not any(isinstance(t, App) and t.op in _STEEP for t in subterms(body)):
            signs, addends = 1.0, np.broadcast_to(arrays.plain(body), arrays.indices.shape)
        else:
            signs, addends = (np.broadcast_to(x, arrays.indices.shape) for x in arrays.logarithmic(body))
            if term.op == "sum":
                addends = signs * np.exp(addends - (shift := float(addends.max())))
        total, weight = float(addends.sum()), float(np.abs(addends).sum())
    if not 1e-250 < weight < 1e250 or np.isnan(signs).any():
        return None
    if term.op == "sum":
        return arb(total, weight * arrays.largest * _ROUNDING) * arb(shift).exp()
    sign = -1 if np.count_nonzero(np.less(signs, 0)) % 2 else 1
    return sign * arb(total, (weight + math.sqrt(last - first) * arrays.largest) * _ROUNDING).exp()


def tail_length(n: int, p: arb, q: arb, last: int) -> int:
    """About how many terms of Pr[Bin(n, p) <= last] matter, where q = 1 - p.

    >>> tail_length(10**12, arb(0.5), arb(0.5), 10**11) < 50
    True
    """
    spread, decay = (n * p * q).sqrt(), (last * q / ((n - last + 1) * p)).log()
    limits = [arb(last if decay < 0 else n - last if decay > 0 else n), 10 * spread + 40, 40 / abs(decay) + 2]
    return int(min([1e18, *(float(x.upper()) for x in limits if x.is_finite())])) + 1


def tail(n: int, p: arb, q: arb, last: int, length: int) -> arb:
    """Pr[Bin(n, p) <= last] for 0 <= last < n and q = 1 - p, summed on the side where the terms fall."""
    if last * q > (n - last + 1) * p:
        return 1 - tail(n, q, p, n - last - 1, length)
    ways = arb(n + 1).lgamma() - arb(last + 1).lgamma() - arb(n - last + 1).lgamma()
    largest = (ways + last * p.log() + (n - last) * q.log()).exp()
    steps = np.arange(min(last, length), dtype=float)
    ratios = (1 - steps * (1 / max(last, 1))) / (1 + steps * (1 / (n - last + 1)))
    total = 1 + float(np.cumprod(ratios * float(last * q / ((n - last + 1) * p))).sum())
    return largest * arb(total, total * total * _ROUNDING)
