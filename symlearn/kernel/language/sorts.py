"""The sorts of variables and of terms.

A term shows its own sort, so no table of names is needed to tell a vector from a number:

    entry(a, i, ...)     a[i, ...], a member of a sequence of numbers
    vector(x, i, ...)    the vector x, or x[i, ...]; `origin` is the zero vector
    random(X, i, ...)    the random variable X, or X[i, ...]
    call(f, u)           f(u); also grad(f, u), dot(u, v) and norm(u)
    E(x), Var(x)         constants, like Pr(indicator), whatever is inside

The first argument of the first four is a Var that holds the name. `+`, `neg`, `*`, `/` and `sum` act on
vectors too. `oo` and its negation occur only as limits.
"""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.terms import (
    App,
    Formula,
    Num,
    Quantified,
    Term,
    Var,
    app,
    children,
    nodes,
)

INFINITY, ORIGIN = App("oo"), App("origin")
MINUS_INFINITY = app("neg", INFINITY)
NAMED = ("entry", "vector", "random", "call", "grad")  # operators whose first argument is a declared name
MOMENTS = ("E", "Var", "Pr")
_BEYOND_SCALARS = {
    *NAMED,
    *MOMENTS,
    "dot",
    "norm",
    "origin",
    "indicator",
    "maximum",
    "minimum",
    "integral",
    "oo",
}
_KEEP_INTEGERS = {name for name, own in REGISTRY.items() if own.integer == "on integers"} - {"^"}
_ALWAYS_INTEGERS = {"indicator", *(name for name, own in REGISTRY.items() if own.integer == "always")}


class Sort(StrEnum):
    """Each value is the key under which a claim declares it."""

    CONSTANT = "exists"
    CLASS = "class"
    INT = "int"
    REAL = "real"
    VECTOR = "vector"
    FUNCTION = "function"
    RANDOM = "random"


@dataclass(frozen=True)
class Declared:
    """What a claim says of one name."""

    sort: Sort
    indices: tuple[str, ...] = ()  # as in a[t]; only a law may mention them
    law: App | None = None  # of a random variable, such as normal(0, s^2)
    properties: tuple[App, ...] = ()  # of a function, such as convex and smooth(beta)


def is_vector(node: Term | Formula) -> bool:
    """
    >>> is_vector(app("*", 2, app("vector", Var("x")))), is_vector(app("norm", ORIGIN))
    (True, False)
    """
    match node:
        case App("vector" | "grad" | "origin"):
            return True
        case App("+" | "neg" | "/" | "sum", (first, *_)):
            return is_vector(first)
        case App("*", factors):
            return any(map(is_vector, factors))
    return False


def is_random(node: Term | Formula) -> bool:
    """Whether a random variable occurs outside E, Var and Pr.

    >>> x = app("random", Var("X"))
    >>> is_random(app("exp", x)), is_random(app("E", x))
    (True, False)
    """
    if isinstance(node, App) and node.op in ("random", *MOMENTS):
        return node.op == "random"
    return any(map(is_random, children(node)))


def is_scalar(node: Term | Formula) -> bool:
    """Whether it is in the language of format 1: numbers and finite classes, with no quantifier."""
    return not any(
        isinstance(part, Quantified) or (isinstance(part, App) and part.op in _BEYOND_SCALARS)
        for part in nodes(node)
    )


def may_index(term: Term, integers: Collection[str]) -> bool:
    return is_integer(term, integers, powers=True)


def is_infinite(limit: Term) -> bool:
    return limit in (INFINITY, MINUS_INFINITY)


def is_integer(term: Term, integers: Collection[str], powers: bool = False) -> bool:
    """Whether the form of the term makes it an integer. `powers` admits 2^n too, which may be a fraction.

    >>> is_integer(app("+", Var("n"), 1), ["n"]), is_integer(app("^", 2, Var("n")), ["n"])
    (True, False)
    """
    match term:
        case Num(value):
            return value.denominator == 1
        case Var(name) | App("entry", (Var(name), *_)):
            return name in integers
        case App("sum" | "prod" | "maximum" | "minimum", (body, Var(index), *_)):
            return is_integer(body, {*integers, index}, powers)
        case App("^", (base, Num(exponent))) if exponent >= 0 and exponent.denominator == 1:
            return is_integer(base, integers, powers)
        case App(op, args) if op in _KEEP_INTEGERS or (powers and op == "^"):
            return all(is_integer(arg, integers, powers) for arg in args)
    return isinstance(term, App) and term.op in _ALWAYS_INTEGERS
