"""Terms as polynomials and back, and formulas as `and` and `or` of comparisons with 0."""

from collections import Counter
from fractions import Fraction
from functools import reduce

from symlearn.kernel.errors import InputError, Undecided, excerpt
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.scope import CONSTANTS
from symlearn.kernel.language.terms import (
    FALSE,
    OPPOSITE,
    TRUE,
    And,
    App,
    Cmp,
    Formula,
    Not,
    Num,
    Or,
    Term,
    Var,
    add,
    app,
    comparisons,
    mul,
    sub,
)
from symlearn.kernel.numbers.polynomials import Polynomial, combine, times


def degree(term: Term) -> int:
    """A bound on the total degree; a term that is no polynomial is refused."""
    found = _degree(term)
    if isinstance(found, int):
        return found
    hint = " (e and pi are constants, so name parameters otherwise)" if found.op in CONSTANTS else ""
    raise InputError(
        f"a class must be polynomial, apart from abs, min, max, sign, sqrt and division, "
        f"and {excerpt(text(found))} is not{hint}"
    )


def is_polynomial(node: Term | Formula) -> bool:
    """
    >>> is_polynomial(app("/", Var("x"), 2)), is_polynomial(app("/", 2, Var("x")))
    (True, False)
    """
    if isinstance(node, Num | Var | App):
        return isinstance(_degree(node), int)
    return all(is_polynomial(c.left) and is_polynomial(c.right) for c in comparisons(node))


def _degree(term: Term) -> int | App:
    """The bound, or else the first part that is no polynomial."""
    match term:
        case Num():
            return 0
        case Var():
            return 1
        case App("+" | "neg" | "*" as op, args):
            total = 0
            for part in map(_degree, args):
                if not isinstance(part, int):
                    return part
                total = total + part if op == "*" else max(total, part)
            return total
        case App("/", (top, Num(bottom))) if bottom:
            return _degree(top)
        case App("^", (Num() as small, Num(n))) if n in range(1001) and len(text(small)) < 30:
            return 0
        case App("^", (base, Num(n))) if n.denominator == 1 and n >= 0:
            return max(1, inner) * int(n) if isinstance(inner := _degree(base), int) else inner
    return term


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


def polynomial_term(p: Polynomial) -> Term:
    """The terms in order of degree.

    >>> text(polynomial_term({("x", "x", "y"): Fraction(-1), (): Fraction(2)}))
    '2 - x^2*y'
    """
    terms: list[Term] = []
    for monomial, c in sorted(p.items(), key=lambda item: (len(item[0]), item[0])):
        powers = [Var(x) if n == 1 else app("^", Var(x), n) for x, n in Counter(monomial).items()]
        if powers and abs(c) == 1:
            terms.append(mul(*powers) if c > 0 else app("neg", mul(*powers)))
        else:
            terms.append(mul(c, *powers))
    return add(*terms)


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


def negation(formula: Formula) -> Formula:
    """
    >>> negation(TRUE) == FALSE
    True
    """
    return FALSE if formula == TRUE else TRUE if formula == FALSE else Not(formula)
