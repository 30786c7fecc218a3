"""Build scalar terms and formulas, working out the parts that are rational.

Each result has a value exactly where the plain term has one, and the same value.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from math import prod

from symlearn.kernel.errors import Undecided, Undefined
from symlearn.kernel.evaluation.evaluate import Effort, value
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.terms import (
    FALSE,
    ONE,
    SIGNS,
    TRUE,
    ZERO,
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
    children,
    conjunction,
    disjunction,
    indicator,
    mul,
    term,
)

Operand = Term | Fraction | int
Vector = tuple[Term, ...]

NO_VALUE = app("/", 1, 0)
HALF = Num(Fraction(1, 2))
_QUICK = Effort((128,), terms=1000)
_MOST_BITS = 4096  # of a rational that is worked out


def _split(parts: Iterable[Operand]) -> tuple[list[Fraction], list[Term]]:
    numbers, others = [], []
    for part in map(term, parts):
        if (
            isinstance(part, Num)
            and part.value.denominator.bit_length() + int(part.value).bit_length() < _MOST_BITS
        ):
            numbers.append(part.value)
        else:
            others.append(part)
    return numbers, others


def plus(*parts: Operand) -> Term:
    numbers, others = _split(parts)
    total = sum(numbers, Fraction(0))
    return add(*others, total) if total else add(*others)


def times(*parts: Operand) -> Term:
    """
    >>> times(2, Var("x"), HALF), times(0, Var("x")) == ZERO, times(0, NO_VALUE) == ZERO
    (Var(name='x'), True, False)
    """
    numbers, others = _split(parts)
    factor = prod(numbers, start=Fraction(1))
    if factor == 0:
        others = [part for part in others if not isinstance(part, Var)]
    if abs(factor) != 1:
        return mul(factor, *others)
    return mul(*others) if factor == 1 else negative(mul(*others))


def negative(x: Operand) -> Term:
    match x := term(x):
        case Num(number):
            return Num(-number)
        case App("neg", (inner,)):
            return inner
    return app("neg", x)


def minus(x: Operand, y: Operand) -> Term:
    return plus(x, negative(y))


def applied(op: str, *operands: Operand) -> Term:
    args = tuple(map(term, operands))
    match op, args:
        case "+", _:
            return plus(*args)
        case "*", _:
            return times(*args)
        case "neg", (x,):
            return negative(x)
        case "/" | "^", (x, y) if y == ONE:
            return x
        case "min" | "max", (only,):
            return only
    made = App(op, args)
    if args and all(isinstance(arg, Num) for arg in args):
        with suppress(Undecided, Undefined):
            if isinstance(found := value(made, {}, _QUICK), Fraction):
                return Num(found)
    return made


def over(x: Operand, y: Operand) -> Term:
    return applied("/", x, y)


def power(x: Operand, y: Operand) -> Term:
    return applied("^", x, y)


def dot(u: Vector, v: Vector) -> Term:
    return plus(*(power(x, 2) if x == y else times(x, y) for x, y in zip(u, v, strict=True)))


def norm(u: Vector) -> Term:
    kept = tuple(x for x in u if x != ZERO) or (ZERO,)
    return applied("abs", *kept) if len(kept) == 1 else applied("sqrt", dot(kept, kept))


def difference(u: Vector, v: Vector) -> Vector:
    return tuple(minus(x, y) for x, y in zip(u, v, strict=True))


def relation(left: Operand, op: str, right: Operand) -> Formula:
    """Equal sides are seen to be equal, which no evaluation of an irrational number could show."""
    x, y = term(left), term(right)
    if x == y:
        x, y = times(0, x), ZERO
    if isinstance(x, Num) and isinstance(y, Num):
        sign = 0 if x == y else 1 if x.value > y.value else -1
        return TRUE if sign in SIGNS[op] else FALSE
    return Cmp(op, x, y)


def _reached(parts: Iterable[Formula], neutral: Formula, decisive: Formula) -> list[Formula]:
    kept = []
    for part in parts:
        if part != neutral:
            kept.append(part)
        if part == decisive:
            break
    return kept


def both(parts: Iterable[Formula]) -> Formula:
    """Their conjunction. Those after one that is plainly false are not even built."""
    return conjunction(_reached(parts, TRUE, FALSE))


def either(parts: Iterable[Formula]) -> Formula:
    return disjunction(_reached(parts, FALSE, TRUE))


def negation(formula: Formula) -> Formula:
    match formula:
        case Not(part):
            return part
        case And(()) | Or(()):
            return FALSE if formula == TRUE else TRUE
    return Not(formula)


def one_if(condition: Formula) -> Term:
    return ONE if condition == TRUE else ZERO if condition == FALSE else indicator(condition)


def equal(u: Vector, v: Vector) -> Formula:
    """Every coordinate needs a value, even if an earlier one differs."""
    defined = [relation(x, "==", x) for x in (*u[1:], *v[1:]) if isinstance(x, App)]
    return both([*defined, *(relation(x, "==", y) for x, y in zip(u, v, strict=True))])


def partial_terms(node: Term | Formula) -> Iterator[Term]:
    """Parts such that the node has a value if they all have one. A divisor counts by its inverse."""
    match node:
        case Num() | Var():
            return
        case App("/", (top, bottom)):
            yield from partial_terms(top)
            if not isinstance(inverse := over(1, bottom), Num):
                yield inverse
        case App("^", (base, Num(k))) if k.denominator == 1 and k >= 0:
            yield from partial_terms(base)
        case App(op) if op not in REGISTRY or REGISTRY[op].gaps:
            yield node
        case _:
            for part in children(node):
                yield from partial_terms(part)
