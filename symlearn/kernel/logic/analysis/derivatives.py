"""Derivatives of terms, and the conditions under which a term is analytic, or continuous, in a variable."""

from collections.abc import Iterator

from symlearn.kernel.errors import Rejected
from symlearn.kernel.evaluation import formulas
from symlearn.kernel.functions.record import ALWAYS, Derivative
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.terms import (
    ONE,
    ZERO,
    App,
    Formula,
    Node,
    Term,
    add,
    app,
    compare,
    mul,
    sub,
    substitute,
    variables,
)
from symlearn.kernel.logic.definedness import in_domain
from symlearn.kernel.logic.normal import expand

_ARITHMETIC = ("+", "*", "neg", "/", "^")
_KINKED = ("abs", "min", "max")


def _at(node: Node, term: App) -> Node:
    return substitute(node, dict(zip(REGISTRY[term.op].parameters, term.args, strict=True)))


def spelt_out(term: Term, x: str) -> Term:
    """With the functions that are defined by others, such as log, cosh, erf and sqrt, written in those."""
    if not isinstance(term, App) or x not in term.free or term.op not in REGISTRY:
        return term
    inner = App(term.op, tuple(spelt_out(arg, x) for arg in term.args))
    if term.op in ("sqrt", "log2", "log", "sinh", "cosh", "erf", "Phi"):
        (source,) = (case.value for case in REGISTRY[term.op].cases if case.when == ALWAYS)
        return _at(formulas.term(source), inner)
    return inner


def recorded(term: App, x: str) -> Derivative:
    """The derivative of a function in its last argument, which alone may have the variable."""
    found = REGISTRY[term.op].derivative if term.op in REGISTRY else None
    if found is None or any(x in variables(arg) for arg in term.args[:-1]):
        raise Rejected(f"{term.op} cannot be differentiated")
    return found


def _moving(term: Term, x: str) -> Iterator[App]:
    if isinstance(term, App) and x in term.free:
        for arg in term.args if term.op in REGISTRY else ():
            yield from _moving(arg, x)
        yield term


def analytic(term: Term, x: str) -> list[Formula]:
    """Near a point where all of these hold, the term is analytic in x, and `derivative` is right."""
    needs: list[Formula] = []
    for part in _moving(spelt_out(term, x), x):
        if part.op == "/" and x in variables(part.args[1]):
            needs.append(compare(part.args[1], "!=", 0))
        elif part.op == "^":
            base, n = part.args[0], expand(part.args[1]).rational
            if n is None or n.q != 1:
                needs.append(compare(base, ">", 0))
            elif n <= 0:
                needs.append(compare(base, "!=", 0))
        elif part.op not in _ARITHMETIC:
            needs.append(_at(formulas.condition(recorded(part, x).where), part))
            needs += in_domain(part) if len(part.args) > 1 else []
    return list(dict.fromkeys(needs))


def continuous(term: Term, x: str) -> list[Formula]:
    """Where all of these hold throughout an interval, the term is continuous in x on it."""
    needs: list[Formula] = []
    for part in _moving(spelt_out(term, x), x):
        if part.op not in (*_ARITHMETIC, *_KINKED):
            recorded(part, x)  # a function with a derivative is continuous on its whole domain
        moving_exponent = part.op == "^" and x in variables(part.args[1])
        needs += [compare(part.args[0], ">", 0)] if moving_exponent else in_domain(part)
    return list(dict.fromkeys(needs))


def derivative(term: Term, x: str) -> Term:
    """
    >>> from symlearn.kernel.language.parser import parse_term
    >>> expand(derivative(parse_term("x^2*exp(a*x)"), "x")) == expand(parse_term("(2*x + a*x^2)*exp(a*x)"))
    True
    """
    return _derivative(spelt_out(term, x), x)


def _derivative(term: Term, x: str) -> Term:
    if x not in variables(term):
        return ZERO
    match term:
        case App("+" | "neg" as op, parts):
            return app(op, *(_derivative(part, x) for part in parts))
        case App("*", parts):
            moving = (k for k, part in enumerate(parts) if x in variables(part))
            return add(*(mul(*parts[:k], _derivative(parts[k], x), *parts[k + 1 :]) for k in moving))
        case App("/", (top, bottom)):
            falling = app("/", mul(top, _derivative(bottom, x)), mul(bottom, bottom))
            return sub(app("/", _derivative(top, x), bottom), falling)
        case App("^", (base, exponent)):
            if (n := expand(exponent).rational) is not None and n.q == 1:
                return mul(exponent, app("^", base, int(n.p) - 1), _derivative(base, x))
            by_base = app("/", mul(exponent, _derivative(base, x)), base)
            return mul(term, add(by_base, mul(_derivative(exponent, x), app("ln", base))))
        case App(_, parts):
            outer = _at(formulas.term(recorded(term, x).formula), term)
            return mul(outer, _derivative(parts[-1], x))
    return ONE
