"""Upper bounds on the VC dimension of a class, each derived from the formula alone."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import comb, prod

from flint import fmpz_mat

from symlearn.kernel.errors import Undecided
from symlearn.kernel.language.expansion import conjuncts, expand, normal
from symlearn.kernel.language.families import Family, degree
from symlearn.kernel.language.terms import ONE, Cmp, Formula, comparisons, sub, substitute, variables
from symlearn.kernel.numbers.polynomials import Polynomial, collect, combine, plainly_nonnegative, whole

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
    terms = collect(expand(sub(first.left, first.right)), set(family.vars))
    coefficients = list(terms.values())
    size, varying = rank(coefficients), [c for m, c in terms.items() if m]
    space = f"the polynomials span {size} dimension(s)"
    has_constants = first.op not in ("==", "!=") and rank(varying) < size
    for q, strict in signed(family, coefficients):
        if spans(coefficients, q) if strict else has_constants and spans(varying, q):
            return Bound(size - 1, f"linear dependence: {space}, and one coordinate keeps its sign")
    return Bound(size, f"linear dependence: {space}")


def _directions(part: Formula, names: Sequence[str]) -> list[Polynomial] | None:
    """Fixed functions f of the point, such that the part is always an intersection of sets f >= threshold."""
    if not isinstance(part, Cmp):
        return None
    f = {m: c for m, c in collect(expand(part.left), set(names)).items() if m}
    if all(list(c) == [()] for c in f.values()):
        return [{m: c[()] / abs(f[min(f)][()]) for m, c in f.items()}] if f else []
    x = min(f)[0]
    concave = (x, x) in f and plainly_nonnegative(combine([(-1, f[x, x])]))
    # A concave quadratic in one variable holds on an interval.
    return [{(x,): Fraction(s)} for s in (1, -1)] if concave and f.keys() <= {(x,), (x, x)} else None


def extremes(family: Family) -> Bound | None:
    """An intersection of sets f(x) >= threshold, with each f fixed: to leave out one point alone, that
    point must be the only least one under some f. A union is the complement of such a class.

    >>> from symlearn.kernel.language.families import built_in
    >>> extremes(built_in("boxes", ["x", "y", "z"])).value
    6
    """
    for truth in (True, False):
        found = [_directions(part, family.vars) for part in conjuncts(normal(family.formula, truth))]
        if None not in found:
            size = len({frozenset(f.items()) for directions in found for f in directions or ()})
            return Bound(max(size, 1), f"each point must be the extreme one in one of {size} directions")
    return None


def alternation(family: Family) -> Bound | None:
    """On a line, a comparison of degree d changes its truth at most d times, or 2d if it is an equation.

    >>> from symlearn.kernel.language.families import built_in
    >>> alternation(built_in("intervals:2", ["x"])).value
    5
    """
    if len(family.vars) != 1:
        return None
    changes = 0
    for part in set(comparisons(family.formula)):
        powers = collect(expand(sub(part.left, part.right)), set(family.vars))
        changes += max(map(len, powers), default=0) * (2 if part.op in ("==", "!=") else 1)
    return Bound(changes + 1, f"along the line, the label changes at most {changes} time(s)")


def _last(possible: Callable[[int], bool], start: int) -> int:
    """A size whose successor is impossible. Subsets of a shattered set are shattered, so any such will do."""
    low, high = start, 2 * start + 1
    while possible(high):
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if possible(middle) else (low, middle)
    return low


def sauer(family: Family) -> Bound | None:
    """A labelling is fixed by those of the comparisons, and Sauer's lemma bounds the number of each.

    >>> from symlearn.kernel.language.families import built_in
    >>> sauer(built_in("intervals:2", ["x"])).value
    16
    """
    parts = [dependence(Family(family.vars, c, family.where)) for c in set(comparisons(family.formula))]
    sizes = [part.value for part in parts if part]
    value = _last(lambda n: prod(sum(comb(n, k) for k in range(d + 1)) for d in sizes) >= 2**n, sum(sizes))
    reason = (
        f"Sauer's lemma: {len(sizes)} comparisons give fewer than 2^{value + 1} labellings of so many points"
    )
    return Bound(value, reason, ("Sauer's lemma",))


def warren(family: Family) -> Bound:
    """m >= k polynomials of degree at most d in k unknowns have at most (8edm/k)^k patterns of signs.

    >>> from symlearn.kernel.language.families import parse_family
    >>> warren(parse_family("(x - t)^9 > x", ["x"])).value
    11
    """
    parts, k = set(comparisons(family.formula)), len(variables(family.formula) - set(family.vars))
    fixed = dict.fromkeys(family.vars, ONE)
    d = max([1, *(degree(substitute(sub(c.left, c.right), fixed)) for c in parts)])
    value = _last(lambda n: (22 * d * len(parts) * n) ** k >= 2**n * k**k, k)  # 22 > 8e
    reason = f"Warren's bound on the signs of {len(parts)} polynomial(s) of degree {d} in {k} parameter(s)"
    return Bound(value, reason, ("Warren's theorem, in the form of Goldberg and Jerrum",))


RULES: dict[str, Callable[[Family], Bound | None]] = {
    "dependence": dependence,
    "extremes": extremes,
    "alternation": alternation,
    "sauer": sauer,
    "warren": warren,
}


def derived(family: Family) -> dict[str, Bound]:
    """The bound of each rule that applies. Warren's always does.

    >>> from symlearn.kernel.language.families import built_in
    >>> {rule: bound.value for rule, bound in derived(built_in("thresholds", ["x"])).items()}
    {'dependence': 1, 'extremes': 1, 'alternation': 2, 'sauer': 1, 'warren': 7}
    """
    found = {}
    for name, rule in RULES.items():
        with suppress(Undecided):
            if bound := rule(family):
                found[name] = bound
    return found
