"""These names have moved; import them from their own modules."""

from symlearn.kernel.language.expansion import conjuncts, expand, normal
from symlearn.kernel.numbers.polynomials import Monomial, Polynomial, collect, combine, evaluate, times

__all__ = [
    "Monomial",
    "Polynomial",
    "collect",
    "combine",
    "conjuncts",
    "evaluate",
    "expand",
    "normal",
    "times",
]
