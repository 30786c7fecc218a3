"""Floating-point estimates of long sums and products. Their radii are guesses."""

import math
from collections.abc import Callable
from functools import reduce

import numpy as np
from flint import arb

from symlearn.claims.refute.floats import FUNCTIONS, Floats, ln_binomial, ln_factorial
from symlearn.kernel.language.terms import App, Term, fold_parts, subterms, variables
from symlearn.kernel.numbers.arithmetic import Value

_ROUNDING = 2e-15
_STEEP = ("^", "exp", "factorial", "binomial")


def array_cost(term: Term, index: str) -> float:
    """The cost of one summand, in operations on balls; infinite if arrays cannot compute it."""
    if not isinstance(term, App) or index not in term.free:
        return 0.002
    own = 0.05 if term.op in ("factorial", "binomial") else 0.004 if term.op in FUNCTIONS else math.inf
    return own + sum(array_cost(arg, index) for arg in term.args)


class _Arrays:
    """The parts of a summand at every value of the index."""

    def __init__(self, index: str, first: int, last: int, constant: Callable[[Term], Value]) -> None:
        self.index, self.constant = index, constant
        self.indices = np.arange(first, last + 1, dtype=float)
        self.largest = 1.0  # of the logarithms met, whose rounding errors the result inherits

    def plain(self, node: Term) -> Floats:
        if self.index not in variables(node):
            return np.float64(float(arb(self.constant(node))))
        return FUNCTIONS[node.op](*map(self.plain, node.args)) if isinstance(node, App) else self.indices

    def logarithmic(self, node: Term) -> tuple[Floats, Floats]:
        """The signs, and the logarithms of the magnitudes, which floats hold where the values overflow."""
        signs, logs = self._logarithmic(node)
        self.largest = max(self.largest, float(np.max(np.abs(logs), where=np.isfinite(logs), initial=0)))
        return signs, logs

    def _logarithmic(self, node: Term) -> tuple[Floats, Floats]:
        if self.index not in variables(node):
            c = arb(self.constant(node)).mid()
            return (0.0, -np.inf) if c == 0 else (1.0 if c > 0 else -1.0, float(abs(c).log()))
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
                return 1.0, ln_factorial(self.plain(n))
            case App("binomial", (n, k)):
                return 1.0, ln_binomial(self.plain(n), self.plain(k))
        values = self.plain(node)
        return np.sign(values), np.log(np.abs(values))


def fold(term: App, first: int, last: int, constant: Callable[[Term], Value]) -> arb | None:
    """A sum or product, given the values of the parts without its index; None if floats cannot hold it."""
    body, index, _, _ = fold_parts(term)
    arrays, shift = _Arrays(index, first, last, constant), 0.0
    signs: Floats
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
