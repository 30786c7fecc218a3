"""Bounds from the space of polynomials in which one comparison moves."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpz_mat

from symlearn.kernel.errors import Undecided
from symlearn.kernel.language.expansion import conjuncts, expand, normal
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.terms import Cmp, comparisons, sub, variables
from symlearn.kernel.numbers.polynomials import (
    Monomial,
    Polynomial,
    collect,
    combine,
    plainly_nonnegative,
    whole,
)

MAX_ENTRIES = 4_000_000  # of a matrix of coefficients
CONSTANT: Polynomial = {(): Fraction(1)}


@dataclass(frozen=True)
class Bound:
    value: int
    reason: str
    lemmas: tuple[str, ...] = ()


def rank(polynomials: Sequence[Polynomial]) -> int:
    """The dimension of their span.

    >>> rank([CONSTANT, CONSTANT, {}])
    1
    """
    monomials = {m for p in polynomials for m in p}
    if len(monomials) * len(polynomials) > MAX_ENTRIES:
        raise Undecided("a polynomial has too many terms")
    rows = [whole([p.get(m, Fraction(0)) for m in monomials]) for p in polynomials]
    return int(fmpz_mat(rows).rank()) if monomials else 0


def spans(polynomials: Sequence[Polynomial], p: Polynomial) -> bool:
    """
    >>> spans([{("x",): Fraction(1)}], CONSTANT)
    False
    """
    return rank([*polynomials, p]) == rank(polynomials)


def signed(family: Family, coefficients: Sequence[Polynomial]) -> Iterator[tuple[Polynomial, bool]]:
    """Nonzero polynomials in the parameters that are never negative, and whether they are never zero.

    >>> from symlearn.kernel.language.families import parse_family
    >>> [strict for _, strict in signed(parse_family("a*x > 0", ["x"], "a >= 0"), [])]
    [True, False]
    """
    facts = [(expand(f.left), f.op == ">") for f in conjuncts(normal(family.where)) if isinstance(f, Cmp)]
    yield from ((q, strict) for q, strict in [(CONSTANT, True), *facts] if q)
    # Sums of squares, and of products of parameters that have a sign.
    positive = {m[0]: strict for q, strict in facts for m, c in q.items() if len(q) == len(m) == 1 and c > 0}
    for q in (combine([(sign, p)]) for p in coefficients if p for sign in (1, -1)):
        rest = {m: tuple(x for x in m if x not in positive) for m in q}
        if all(plainly_nonnegative({rest[m]: c}) for m, c in q.items()):
            yield q, any(all(positive.get(x, False) for x in m) for m in q)


def dependence(family: Family) -> Bound | None:
    """One comparison, p(x) against 0, where p stays in a space of dimension r as the parameters vary.

    Any r + 1 points have weights, one of them positive, with sum(weight * p(point)) = 0 for every p, and
    so p cannot have the sign opposite to each weight. If a linear function of p is always positive, any r
    points that have no such weights have weights whose sum is that function, to the same effect. "Never
    negative" is enough if the function is 0 on the constants: then the weights have both signs.

    >>> from symlearn.kernel.language.families import built_in
    >>> dependence(built_in("balls", ["x", "y"])).value
    3
    """
    first, *others = comparisons(family.formula) if variables(family.formula) else [None]
    if first is None or others:
        return None
    terms = by_variables(first, family)
    coefficients = list(terms.values())
    size, varying = rank(coefficients), [c for m, c in terms.items() if m]
    space = f"the polynomials span {size} dimension(s)"
    has_constants = first.op not in ("==", "!=") and rank(varying) < size
    for q, strict in signed(family, coefficients):
        if spans(coefficients, q) if strict else has_constants and spans(varying, q):
            return Bound(size - 1, f"linear dependence: {space}, and one coordinate keeps its sign")
    return Bound(size, f"linear dependence: {space}")


def by_variables(part: Cmp, family: Family) -> dict[Monomial, Polynomial]:
    """Left minus right: for each monomial in the variables, its coefficient in the parameters."""
    return collect(expand(sub(part.left, part.right)), set(family.vars))


def features(parts: Iterable[Cmp], family: Family) -> list[Polynomial]:
    """Functions of the point, without constant terms, of which each comparison is an affine function."""
    sides = (collect(expand(sub(part.left, part.right)), set(family.parameters)) for part in parts)
    varying = ({m: c for m, c in feature.items() if m} for side in sides for feature in side.values())
    return list({frozenset(f.items()): f for f in varying if f}.values())
