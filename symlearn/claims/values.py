"""The parts of a counterexample: its coordinates, and the sides of a comparison there."""

from collections.abc import Mapping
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


@dataclass(frozen=True)
class Expression:
    """A term in the claim's constants, or in the indices and earlier members of a sequence."""

    text: str


Scalar = int | Fraction | Irrational | Expression


@dataclass(frozen=True)
class Vector:
    coordinates: tuple[Scalar, ...]


@dataclass(frozen=True)
class Formula:
    """A function, as a term in the coordinates of its argument."""

    coordinates: tuple[str, ...]
    text: str


@dataclass(frozen=True)
class Sample:
    at: Vector
    value: Scalar
    gradient: Vector


@dataclass(frozen=True)
class Samples:
    """A function, by values and gradients that some member of its class is known to take."""

    samples: tuple[Sample, ...]


@dataclass(frozen=True)
class Law:
    """A finite law, as pairs of a value and its probability.

    The variables named in `jointly_with` list the same outcomes in the same order. It is independent of all
    others.
    """

    outcomes: tuple[tuple[Scalar, Scalar], ...]
    jointly_with: tuple[str, ...] = ()


@dataclass(frozen=True)
class NamedLaw:
    """A law that the claim fixes, with its parameters. With a `sign` of 0 the variable is independent of all
    others. The rest are made from one draw of their kind, or with a sign of -1 from its negative."""

    text: str
    sign: int = 0


Entry = Scalar | Vector | Law | NamedLaw


@dataclass(frozen=True)
class Table:
    """A sequence: the members that matter, by their indices, and the rule for the rest if they matter too.

    With `same`, the rest are all one random variable, and not independent copies.
    """

    indices: tuple[str, ...]
    entries: Mapping[tuple[int, ...], Entry]
    rest: Entry | None = None
    same: bool = False


Value = Entry | Matrix | Table | Formula | Samples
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
