"""Real algebraic numbers."""

from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import cast

from flint import acb, arb, fmpq, fmpq_poly, fmpz_poly

from symlearn.kernel.errors import InputError
from symlearn.kernel.numbers.arithmetic import Imprecise, Value
from symlearn.kernel.numbers.rationals import to_fmpq

MAX_DEGREE = 144


@dataclass(frozen=True)
class Algebraic:
    """The only root in [lower, upper] of a polynomial, whose constant coefficient comes first."""

    coefficients: tuple[int, ...]
    lower: Fraction
    upper: Fraction

    def __post_init__(self) -> None:
        if not 1 <= fmpz_poly(list(self.coefficients)).degree() <= MAX_DEGREE:
            raise InputError(f"an algebraic number needs a polynomial of degree 1 to {MAX_DEGREE}")

    def value(self) -> Value:
        lower, upper, found = to_fmpq(self.lower), to_fmpq(self.upper), list[Value]()
        for factor, _ in fmpz_poly(list(self.coefficients)).factor()[1]:
            # FLINT isolates all roots, and gives the real ones an imaginary part of exactly zero.
            isolated = cast(list[tuple[acb, int]], factor.complex_roots())
            roots: list[Value] = [z.real for z, _ in isolated if z.imag.is_zero()]
            for root in [fmpq(-factor[0], factor[1])] if factor.degree() == 1 else roots:
                if root >= lower and root <= upper:
                    found.append(root)
                elif not (root < lower or root > upper):
                    raise Imprecise("a root is too close to the end of its interval")
        if len(found) != 1:
            raise InputError(f"the interval of an algebraic number holds {len(found)} roots, not one")
        return found[0]


def polynomial_at(p: fmpq_poly, ball: arb) -> arb:
    return reduce(lambda total, c: total * ball + c, reversed(p.coeffs()), arb(0))
