"""All that the kernel knows of one function. Formulas are text in the claim language, over its parameters."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from flint import arb, arb_series, fmpq

from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers.arithmetic import Value
from symlearn.kernel.numbers.intervals import Interval
from symlearn.kernel.numbers.spans import Span

ALWAYS = ""  # as a condition


class Gap(NamedTuple):
    """Arguments at which the function has no value. `when` is one comparison, or several joined by `and`."""

    when: str
    problem: str


class Derivative(NamedTuple):
    """With respect to the last parameter. The function is analytic in it wherever `where` holds.

    Only a function that is continuous on the whole of its domain may have one.
    """

    formula: str
    where: str


class Case(NamedTuple):
    """Wherever the condition holds and the function has a value, `value` has that value."""

    when: str
    value: str


class Range(NamedTuple):
    """Wherever the condition holds and the function has a value, that lies within the interval."""

    when: str
    within: Interval


class Symmetry(NamedTuple):
    """Of an f(x) with a symmetric domain. They are f(-x), and f(x + pi/2) if 2*pi is a period."""

    mirrored: str
    turned: str | None


class Lemma(NamedTuple):
    """A fact that proofs may use without proof. In it n, k, d, N and K are integers, and H is a class."""

    given: str
    show: str
    citation: str = ""  # empty for a definition


@dataclass(frozen=True, kw_only=True)
class Function:
    """No field has a default, so that a forgotten domain cannot pass for a total function.

    Stored proofs depend on `gaps`, `cases`, `symmetry`, `ranges` and `facts`, and on `enclosure` where it is
    `enclosed_in_proofs`. Once a function is released these do not change, except that facts may be added.
    """

    name: str
    parameters: tuple[str, ...]
    variadic: bool  # whether it takes further arguments like its last
    gaps: tuple[Gap, ...]  # its domain is all that these leave
    integer: Literal["always", "on integers", "no"]  # when its value is sure to be an integer
    value: Callable[..., Value]  # at the working precision; it raises NoValue in a gap
    enclosure: Callable[..., Span]  # of its values on the part of the spans where it has any
    series: Callable[..., arb_series] | None  # composes with Taylor series, or raises Imprecise if not smooth
    derivative: Derivative | None
    cases: tuple[Case, ...]  # a normal form takes the first whose condition is plain
    symmetry: Symmetry | None
    ranges: tuple[Range, ...]
    enclosed_in_proofs: bool  # whether the signs that simplify a goal use `enclosure` as well as `ranges`
    facts: Mapping[str, Lemma]  # by the names that certificates use
    latex: str  # #0, #1, ... stand for the arguments, and #* for all of them with commas between
    sympy: str | None  # the name in SymPy of the same function

    @property
    def arity(self) -> int:
        return len(self.parameters)


def count_gaps(parameter: str, role: str) -> tuple[Gap, Gap]:
    """For a parameter that must be a natural number."""
    return Gap(f"{parameter} < 0", f"{role} is negative"), fraction_gap(parameter, role)


def fraction_gap(parameter: str, role: str) -> Gap:
    return Gap(f"floor({parameter}) != {parameter}", f"{role} is not an integer")


def probability_gaps(parameter: str) -> tuple[Gap, Gap]:
    problem = "a probability is outside [0, 1]"
    return Gap(f"{parameter} < 0", problem), Gap(f"{parameter} > 1", problem)


def total(function: Callable[[arb], arb], at_zero: fmpq) -> Callable[[Value], Value]:
    """The value of a function on all the reals, which is kept exact at 0."""
    return lambda x: at_zero if real.equals(x, real.ZERO) else function(arb(x))
