"""The named laws: their ranges, tails, densities and moments.

A variable with a named law is a centre plus a scale times a standard draw.
"""

from collections.abc import Callable
from fractions import Fraction
from math import factorial, prod
from typing import NamedTuple

from symlearn.kernel.checks.models.folding import (
    HALF,
    applied,
    both,
    minus,
    negative,
    over,
    plus,
    power,
    relation,
    times,
)
from symlearn.kernel.checks.models.model import Atom
from symlearn.kernel.language.sorts import INFINITY, MINUS_INFINITY
from symlearn.kernel.language.terms import (
    ONE,
    TRUE,
    ZERO,
    App,
    Formula,
    Num,
    Term,
    Var,
    app,
    fresh,
    variables,
)

SYMMETRIC = ("normal", "laplace", "uniform")
_DISCRETE = ("binomial", "poisson")
_MINUS_ONE = Num(Fraction(-1))


def in_range(law: App) -> Formula:
    match law.op, law.args:
        case "normal" | "laplace", (centre, spread):
            return both((relation(centre, "==", centre), relation(spread, ">", 0)))
        case "exponential" | "chi2" | "poisson", (size,):
            return relation(size, ">", 0)
        case "uniform", (low, high):
            return relation(low, "<", high)
        case "bernoulli", (p,):
            return both((relation(0, "<=", p), relation(p, "<=", 1)))
        case "binomial", (n, p):
            natural = relation(n, ">=", 0), relation(applied("floor", n), "==", n)
            return both((*natural, in_range(app("bernoulli", p))))
    return TRUE


def two_points(law: App) -> tuple[Atom, ...]:
    """The atoms of a law on two points, and none for any other. A probability may be 0."""
    match law.op, law.args:
        case "bernoulli", (p,):
            return Atom(minus(1, p), ZERO), Atom(p, ONE)
        case "rademacher", _:
            return Atom(HALF, _MINUS_ONE), Atom(HALF, ONE)
    return ()


class Standardised(NamedTuple):
    centre: Term
    scale: Term
    draw: App  # normal, laplace or exponential with scale 1, uniform on [-1, 1], or another law as it is


def standardised(law: App) -> Standardised:
    match law.op, law.args:
        case "normal", (mean, variance):
            return Standardised(mean, applied("sqrt", variance), App("normal"))
        case "laplace", (centre, scale):
            return Standardised(centre, scale, App("laplace"))
        case "exponential", (rate,):
            return Standardised(ZERO, over(1, rate), App("exponential"))
        case "uniform", (low, high):
            return Standardised(times(HALF, plus(low, high)), times(HALF, minus(high, low)), App("uniform"))
    return Standardised(ZERO, ONE, law)


def _exp(x: Term) -> Term:
    return applied("exp", x)


def _density(draw: App, x: Term) -> tuple[Term, Term, Term]:
    """The density or the mass at x, and the ends of the support."""
    match draw.op, draw.args:
        case "normal", _:
            bell = _exp(negative(over(power(x, 2), 2)))
            return over(bell, applied("sqrt", times(2, App("pi")))), MINUS_INFINITY, INFINITY
        case "laplace", _:
            return times(HALF, _exp(negative(applied("abs", x)))), MINUS_INFINITY, INFINITY
        case "exponential", _:
            return _exp(negative(x)), ZERO, INFINITY
        case "uniform", _:
            return HALF, _MINUS_ONE, ONE
        case "chi2", (k,):
            top = times(power(x, minus(over(k, 2), 1)), _exp(negative(over(x, 2))))
            return over(top, times(power(2, over(k, 2)), applied("gamma", over(k, 2)))), ZERO, INFINITY
        case "poisson", (mean,):
            return over(times(_exp(negative(mean)), power(mean, x)), applied("factorial", x)), ZERO, INFINITY
    n, p = draw.args
    return times(applied("binomial", n, x), power(p, x), power(minus(1, p), minus(n, x))), ZERO, n


def integrated(body: Term, name: str, draw: App) -> Term:
    """The mean of a term in one draw, by its definition."""
    density, first, last = _density(draw, Var(name))
    return app("sum" if draw.op in _DISCRETE else "integral", times(body, density), Var(name), first, last)


def _chi2_above(k: Term, t: Term, index: Var) -> Term:
    """For a whole k, by parts: Q(a + 1, y) = Q(a, y) + y^a e^-y/gamma(a + 1), from Q(0) = 0 or Q(1/2)."""
    y, pairs = over(applied("max", t, 0), 2), applied("floor", over(k, 2))
    odd = minus(k, times(2, pairs))
    a = plus(index, over(odd, 2))
    steps = app("sum", over(power(y, a), applied("gamma", plus(a, 1))), index, 0, minus(pairs, 1))
    return plus(times(odd, applied("erfc", applied("sqrt", y))), times(_exp(negative(y)), steps))


def tail(draw: App, op: str, t: Term) -> Term:
    """The probability that the draw is <, <=, >= or > t. A chi2 must have a whole parameter."""
    upwards, index = op in (">", ">="), Var(fresh("j", variables(t) | draw.free))
    if draw.op in SYMMETRIC and not upwards:
        return tail(draw, ">", negative(t))
    if draw.op in _DISCRETE:
        last = minus(applied("ceil", t), 1) if op in ("<", ">=") else applied("floor", t)
        if draw.op == "binomial":
            return (
                applied("binom_ge", *draw.args, plus(last, 1))
                if upwards
                else applied("binom_le", *draw.args, last)
            )
        below = app("sum", _density(draw, index)[0], index, 0, last)
        return minus(1, below) if upwards else below
    decay = _exp(negative(applied("max", t, 0)))
    match draw.op:
        case "normal":
            above = applied("Phi", negative(t))
        case "laplace":
            above = times(HALF, plus(decay, minus(1, _exp(applied("min", t, 0)))))
        case "uniform":
            above = applied("min", 1, applied("max", 0, times(HALF, minus(1, t))))
        case "exponential":
            above = decay
        case _:
            above = _chi2_above(draw.args[0], t, index)
    return above if upwards else minus(1, above)


def moment(draw: App, k: int) -> Term | None:
    """The mean of the draw's k-th power, for k >= 1, where it has a short form."""
    if draw.op in SYMMETRIC and k % 2:
        return ZERO
    match draw.op, draw.args:
        case "normal", _:
            return Num(Fraction(prod(range(1, k, 2))))
        case "laplace" | "exponential", _:
            return Num(Fraction(factorial(k)))
        case "uniform", _:
            return Num(Fraction(1, k + 1))
        case "chi2", (degrees,):
            return times(*(plus(degrees, 2 * j) for j in range(k)))
        case "poisson", (mean,) if k <= 2:
            return mean if k == 1 else times(mean, plus(mean, 1))
        case "binomial", (n, p) if k <= 2:
            return times(n, p) if k == 1 else times(n, p, plus(minus(1, p), times(n, p)))
    return None


def exponential_moment(draw: App, s: Term, holds: Callable[[Formula], bool]) -> Term | None:
    """The mean of exp(s*draw), if `holds` grants the condition under which it has this form."""
    match draw.op, draw.args:
        case "normal", _:
            return _exp(over(power(s, 2), 2))
        case "laplace", _ if holds(relation(power(s, 2), "<", 1)):
            return over(1, minus(1, power(s, 2)))
        case "exponential", _ if holds(relation(s, "<", 1)):
            return over(1, minus(1, s))
        case "uniform", _ if holds(relation(s, "!=", 0)):
            return over(applied("sinh", s), s)
        case "chi2", (k,) if holds(relation(s, "<", HALF)):
            return power(minus(1, times(2, s)), negative(over(k, 2)))
        case "poisson", (mean,):
            return _exp(times(mean, minus(_exp(s), 1)))
        case "binomial", (n, p):
            return power(plus(minus(1, p), times(p, _exp(s))), n)
    return None
