"""The parts of a counterexample: its coordinates, and the sides of a comparison there."""

from dataclasses import dataclass
from fractions import Fraction

from symlearn.kernel.evaluation.matrices import Matrix
from symlearn.kernel.numbers.algebraic import Algebraic


@dataclass(frozen=True)
class Irrational:
    """A coordinate that is the root of a polynomial, or that a hypothesis equates to a term."""

    decimal: str
    root: Algebraic | None = None
    equals: str | None = None


Value = int | Fraction | Irrational | Matrix
Values = dict[str, Value]


@dataclass(frozen=True)
class Number:
    decimal: str  # rounded, but to enough digits to tell it from the other side
    exact: Fraction | None


@dataclass(frozen=True)
class Comparison:
    """A comparison of the claim, and its two sides at the counterexample."""

    text: str
    op: str
    left: Number
    right: Number
