"""Sparse polynomials with rational coefficients. A class may have thousands of parameters."""

from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from functools import reduce
from math import prod

from symlearn.kernel.errors import Undecided, excerpt
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import OPPOSITE, And, App, Cmp, Formula, Not, Num, Or, Term, Var, sub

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


def expand(term: Term) -> Polynomial:
    """Multiply out a term of a class, whose degree `Family` has bounded.

    >>> from symlearn.kernel.language.parser import parse_term
    >>> expand(parse_term("(x + 1)^2 - x*x"))
    {('x',): Fraction(2, 1), (): Fraction(1, 1)}
    """
    match term:
        case Num(value):
            return {(): value} if value else {}
        case Var(name):
            return {(name,): Fraction(1)}
        case App("+" | "neg" as op, args):
            return combine((1 if op == "+" else -1, expand(arg)) for arg in args)
        case App("*", args):
            return reduce(times, map(expand, args))
        case App("/", (top, Num(bottom))) if bottom:
            return combine([(1 / bottom, expand(top))])
        case App("^", (Num(value), Num(n))) if n.denominator == 1 and 0 <= n <= 1000:
            return expand(Num(value ** int(n)))
        case App("^", (base, Num(n))) if n.denominator == 1 and 0 <= n <= 1000:
            return reduce(times, [expand(base)] * int(n), {(): Fraction(1)})
    raise Undecided(f"{excerpt(text(term))} is not a polynomial")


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


def normal(formula: Formula, truth: bool = True) -> Formula:
    """The formula, or its negation, as `and` and `or` of comparisons `term >= 0` and `term > 0`.

    >>> from symlearn.kernel.language.parser import parse_formula
    >>> text(normal(parse_formula("x == a and x < b"), truth=False))
    'a - x > 0 or x - a > 0 or x - b >= 0'
    """
    match formula:
        case Not(part):
            return normal(part, not truth)
        case Cmp(op, left, right):
            op = op if truth else OPPOSITE[op]
            if op in ("==", "!="):
                return normal(And((Cmp(">=", left, right), Cmp("<=", left, right))), op == "==")
            difference = sub(left, right) if op[0] == ">" else sub(right, left)
            return Cmp(">" + op[1:], difference, Num(Fraction(0)))
    kind = And if isinstance(formula, And) == truth else Or
    inner = (normal(part, truth) for part in formula.parts)
    parts = tuple(x for part in inner for x in (part.parts if isinstance(part, kind) else (part,)))
    return parts[0] if len(parts) == 1 else kind(parts)


def conjuncts(formula: Formula) -> list[Formula]:
    """
    >>> conjuncts(And((And(()), Or(()))))
    [Or(parts=())]
    """
    return [x for part in formula.parts for x in conjuncts(part)] if isinstance(formula, And) else [formula]
