"""The normal form under which two terms, or two formulas, count as the same.

A term becomes a polynomial in *atoms*, whose own parts are in normal form. It uses only identities that
hold everywhere: the laws of a ring, 1/(x*y) = (1/x)*(1/y), the linearity of finite sums, the bilinearity
of `dot`, norm(u)^2 = dot(u, u), E[c] = c if c is not random, and the values of floor and ceil at rational
numbers. Nothing cancels in x/x, which is 0 at x = 0.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import cast

from symlearn.kernel.errors import Undecided
from symlearn.kernel.language.sorts import NAMED, ORIGIN, is_infinite, is_random, is_vector
from symlearn.kernel.language.terms import (
    BINDERS,
    FALSE,
    OPPOSITE,
    SIGNS,
    TRUE,
    ZERO,
    And,
    App,
    Cmp,
    Formula,
    Indicator,
    Not,
    Num,
    Or,
    Quantified,
    Term,
    Var,
    add,
    app,
    fold_parts,
    fresh,
    indicator,
    mul,
    sub,
    substitute,
    variables,
)
from symlearn.kernel.numbers.rationals import to_fmpq, to_fraction
from symlearn.kernel.scalar.algebra import (
    Atom,
    Expr,
    Monomial,
    factor,
    lift,
    monomial,
    primitive,
    product,
    total,
)

MAX_POWER = 8  # a higher power stays an atom
MAX_SIZE = 100_000  # of one atom


class Opaque(Atom):
    """An atom, which the scalar algebra takes for a variable."""

    term: Term


def _atom(term: Term) -> Expr:
    if isinstance(term, App) and term.size > MAX_SIZE:
        raise Undecided("a term is too large to expand")
    made = Opaque(repr(term))
    made.op, made.args, made.free, made.term = "var", (), variables(term), term
    return monomial(((made, 1),))


def term_of(a: Atom) -> Term:
    return cast(Opaque, a).term


def _is(a: Atom, op: str) -> bool:
    return isinstance(term := term_of(a), App) and term.op == op


@lru_cache(maxsize=20_000)
def as_term(e: Expr, zero: Term = ZERO) -> Term:
    """The term whose normal form this is. `zero` tells the sort, if there is nothing else to show it."""
    parts = []
    for m, c in sorted(e.terms.items()):
        factors = [term_of(a) if k == 1 else _repeated(term_of(a), int(k)) for a, k in m]
        parts.append(mul(*factors) if c == 1 else mul(to_fraction(c), *factors))
    return add(*parts) if parts else zero


def _repeated(term: Term, times: int) -> Term:
    return app("^", term, times) if times <= MAX_POWER else mul(*[term] * times)


def normal_term(term: Term) -> Term:
    """
    >>> from symlearn.kernel.language.parser import parse_term
    >>> from symlearn.kernel.language.printer import text
    >>> text(normal_term(parse_term("sum((k + c)*k, (k, 1, n + 1 - 1))")))
    'sum(i^2, (i, 1, n)) + sum(i, (i, 1, n))*c'
    """
    return term if is_infinite(term) else as_term(expand(term), ORIGIN if is_vector(term) else ZERO)


@lru_cache(maxsize=100_000)
def expand(term: Term) -> Expr:
    """The polynomial. That of a vector is linear in the atoms that are vectors."""
    match term:
        case Num(value):
            return lift(to_fmpq(value))
        case Var():
            return _atom(term)
        case Indicator():
            condition = normal(term.condition)
            return lift(int(condition == TRUE)) if condition in (TRUE, FALSE) else _atom(indicator(condition))
        case App("origin"):
            return lift(0)
        case App("+", parts):
            return total(map(expand, parts))
        case App("neg", (part,)):
            return -expand(part)
        case App("*", parts):
            return _without_squared_norms(product(map(expand, parts)))
        case App("/", (top, bottom)):
            return _without_squared_norms(expand(top) * _inverse(expand(bottom)))
        case App("^", (base, exponent)) if (n := _small(expand(exponent))) is not None:
            return _without_squared_norms((expand(base) if n >= 0 else _inverse(expand(base))) ** abs(n))
        case App("floor" | "ceil" as op, (part,)) if (q := expand(part).rational) is not None:
            return lift(int(q.floor() if op == "floor" else q.ceil()))
        case App("dot", (u, v)):
            return _dot(expand(u), expand(v))
        case App("norm", (u,)):
            return _norm(expand(u))
        case App("finite", (App() as quantity,)):
            return _finite(quantity)
        case App("E", (body,)):
            inner = normal_term(body)
            return _atom(app("E", inner)) if is_random(inner) else expand(body)
        case App("Pr", (event,)):
            return expand(app("E", event))
        case App("Var", (x,)):
            return expand(app("E", app("^", sub(x, app("E", x)), 2)))
        case App("sum", (_, _, first, last)) if not (is_infinite(first) or is_infinite(last)):
            return _sum(term)
        case App(op) if op in BINDERS:
            return _atom(_binder(term))
        case App(op, (name, *rest)) if op in NAMED:
            return _atom(app(op, name, *map(normal_term, rest)))
    return _atom(App(term.op, tuple(map(normal_term, term.args))))


def _finite(quantity: App) -> Expr:
    """Only the parts are put in normal form: two quantities may be equal though just one converges."""
    match quantity:
        case App("E", (body,)):
            inner = normal_term(body)
            bounded = isinstance(inner, Indicator) or not is_random(inner)
            return lift(1) if bounded else _atom(app("finite", app("E", inner)))
        case Indicator(condition=Quantified() as some):
            made = normal(some)
            return lift(1) if made == FALSE else _atom(app("finite", indicator(made)))
        case App("sum" | "integral"):
            return _atom(app("finite", _binder(quantity)))
    raise Undecided("finite needs an expectation, a series or an integral")


def _small(e: Expr) -> int | None:
    q = e.rational
    return int(q.p) if q is not None and q.q == 1 and abs(q) <= MAX_POWER else None


def _inverse(e: Expr) -> Expr:
    """With 1/0 = 0, the inverse of a product is the product of the inverses, and 1/(1/x) is x."""
    constant, powers = factor(e)
    if not constant:
        return lift(0)
    parts = [lift(1 / constant)]
    for part, k in powers.items():
        a = part.lone
        inverted = a is not None and _is(a, "/")
        parts.append(
            (expand(cast(App, as_term(part)).args[1]) if inverted else _atom(app("/", 1, as_term(part)))) ** k
        )
    return product(parts)


def _without_squared_norms(e: Expr) -> Expr:
    if not any(k > 1 and _is(a, "norm") for m in e.terms for a, k in m):
        return e

    def reduced(a: Atom, k: int) -> Expr:
        if not _is(a, "norm"):
            return monomial(((a, k),))
        u = expand(cast(App, term_of(a)).args[0])
        return _dot(u, u) ** (k // 2) * monomial(((a, 1),)) ** (k % 2)

    parts = (product(reduced(a, int(k)) for a, k in m) * c for m, c in e.terms.items())
    return _without_squared_norms(total(parts))


def components(vector: Expr) -> Iterator[tuple[Expr, Term]]:
    """A vector as a sum of numbers times atoms."""
    for m, c in vector.terms.items():
        (direction,) = (a for a, _ in m if is_vector(term_of(a)))
        yield Expr({tuple(power for power in m if power[0] != direction): c}), term_of(direction)


def _dot(u: Expr, v: Expr) -> Expr:
    parts = (a * b * _dot_of_atoms(x, y) for a, x in components(u) for b, y in components(v))
    return _without_squared_norms(total(parts))


@lru_cache(maxsize=20_000)
def _dot_of_atoms(x: Term, y: Term) -> Expr:
    """A product with one sum goes inside it. That of two sums stays whole, and is easier to induct on."""
    sums = [u for u in (x, y) if isinstance(u, App) and u.op == "sum"]
    if len(sums) != 1:
        return _atom(app("dot", *sorted((x, y), key=repr)))
    other, (body, index, first, last) = y if sums[0] == x else x, fold_parts(sums[0])
    i = Var(fresh("i", variables(x) | variables(y)))
    return expand(app("sum", app("dot", substitute(body, {index: i}), other), i, first, last))


def _norm(u: Expr) -> Expr:
    if not u.terms:
        return u
    scale, direction = primitive(u)
    return _atom(app("norm", as_term(direction))) * abs(scale)


def _renamed(fold: App) -> tuple[Term, Var]:
    """The body, with a bound variable whose name depends only on the free ones."""
    body, index, _, _ = fold_parts(fold)
    i = Var(fresh("i", variables(body) - {index}))
    return substitute(body, {index: i}), i


def _binder(fold: App) -> App:
    body, i = _renamed(fold)
    made = app(fold.op, normal_term(body), i, *map(normal_term, fold.args[2:]))
    return made if _renamed(made)[1] == i else _binder(made)  # a free variable may have cancelled


def _sum(fold: App) -> Expr:
    body, i = _renamed(fold)
    parts = []
    for m, c in expand(body).terms.items():
        moving: Monomial = tuple(power for power in m if i.name in power[0].free)
        fixed = Expr({tuple(power for power in m if power not in moving): c})
        parts.append(fixed * _atom(_binder(app("sum", as_term(monomial(moving)), i, *fold.args[2:]))))
    return total(parts)


@lru_cache(maxsize=100_000)
def normal(formula: Formula, truth: bool = True) -> Formula:
    """The formula, or its negation, with no `not`. Each comparison is `term op 0` with op in > >= == !=.

    >>> from symlearn.kernel.language.parser import parse_formula
    >>> normal(parse_formula("not (2*x < 2*y or 1 < 0)")) == normal(parse_formula("y <= x"))
    True
    """
    match formula:
        case Not(part):
            return normal(part, not truth)
        case Cmp(op, left, right):
            difference = expand(left) - expand(right)
            if is_vector(left) or is_vector(right):
                difference = _dot(difference, difference)
            return _comparison(difference, op if truth else OPPOSITE[op])
        case Quantified():
            return _quantified(formula, truth)
    kind = And if isinstance(formula, And) == truth else Or
    parts = set[Formula]()
    for part in (normal(part, truth) for part in formula.parts):
        parts.update(part.parts if isinstance(part, kind) else (part,))
    if (decisive := FALSE if kind is And else TRUE) in parts:
        return decisive
    return parts.pop() if len(parts) == 1 else kind(tuple(sorted(parts, key=repr)))


def _comparison(e: Expr, op: str) -> Formula:
    if (q := e.rational) is not None:
        return TRUE if (q > 0) - (q < 0) in SIGNS[op] else FALSE
    if "<" in op:
        e, op = -e, op.replace("<", ">")
    scale, core = primitive(e)
    return Cmp(op, as_term(-core if scale < 0 and ">" in op else core), ZERO)


def _quantified(formula: Quantified, truth: bool) -> Formula:
    (name,) = variables(formula.variable)
    renaming = {name: Var(i := fresh("i", variables(formula.body) - {name}))}
    every, body = formula.every == truth, normal(substitute(formula.body, renaming), truth)
    if body == (TRUE if every else FALSE):
        return body
    limits = tuple(map(normal_term, formula.limits))
    made = Quantified(every, body, substitute(formula.variable, renaming), limits)
    return made if fresh("i", variables(body) - {i}) == i else _quantified(made, True)
