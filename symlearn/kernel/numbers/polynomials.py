"""Sparse polynomials with rational coefficients, in named variables.

FLINT's store an exponent for every variable of the ring, and a class may have thousands of parameters.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from math import lcm, prod

from symlearn.kernel.errors import Undecided

MAX_PRODUCT = 200_000  # pairs of terms in one multiplication

Monomial = tuple[str, ...]  # sorted, each name as often as its exponent
Polynomial = dict[Monomial, Fraction]  # no coefficient is zero


def combine(parts: Iterable[tuple[Fraction | int, Polynomial]]) -> Polynomial:
    """A linear combination.

    >>> combine([(2, {("x",): Fraction(1)}), (-1, {("x",): Fraction(2)})])
    {}
    """
    total: Polynomial = {}
    for weight, part in parts:
        for monomial, c in part.items() if weight == 1 else ((m, c * weight) for m, c in part.items()):
            total[monomial] = total[monomial] + c if monomial in total else c
    return {monomial: c for monomial, c in total.items() if c}


def times(p: Polynomial, q: Polynomial) -> Polynomial:
    """
    >>> times({("y",): Fraction(2)}, {("x", "y"): Fraction(3)})
    {('x', 'y', 'y'): Fraction(6, 1)}
    """
    if len(p) * len(q) > MAX_PRODUCT:
        raise Undecided("a polynomial is too large to multiply out")
    if len(p) == len(q) == 1:  # by far the commonest case
        ((m, c),), ((n, d),) = p.items(), q.items()
        return {tuple(sorted(m + n)): c * d}
    return combine((c, {tuple(sorted(m + n)): d for n, d in q.items()}) for m, c in p.items())


def collect(p: Polynomial, names: Collection[str]) -> dict[Monomial, Polynomial]:
    """For each monomial in the given names, its coefficient: a polynomial in the others.

    >>> collect({("a", "x"): Fraction(2)}, {"a"})
    {('a',): {('x',): Fraction(2, 1)}}
    """
    found: dict[Monomial, Polynomial] = {}
    for monomial, c in p.items():
        inside, outside = (tuple(x for x in monomial if (x in names) == side) for side in (True, False))
        found.setdefault(inside, {})[outside] = c
    return found


def evaluate(p: Polynomial, point: Mapping[str, Fraction]) -> Fraction:
    """
    >>> evaluate({("x", "x"): Fraction(2)}, {"x": Fraction(3)})
    Fraction(18, 1)
    """
    return sum((c * prod(point[x] for x in monomial) for monomial, c in p.items()), Fraction(0))


def plainly_nonnegative(p: Polynomial) -> bool:
    """Whether each term is a positive multiple of a square.

    >>> plainly_nonnegative({("x", "x"): Fraction(1)}), plainly_nonnegative({("x", "y"): Fraction(1)})
    (True, False)
    """
    return all(c > 0 and monomial[::2] == monomial[1::2] for monomial, c in p.items())


def whole(row: Sequence[Fraction]) -> tuple[int, ...]:
    """The row times its common denominator.

    >>> whole([Fraction(1, 2), Fraction(1, 3)])
    (3, 2)
    """
    scale = lcm(*(x.denominator for x in row))
    return tuple(x.numerator * (scale // x.denominator) for x in row)
