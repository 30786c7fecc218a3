"""SymPy's guesses about integrands and the terms of series. They are only hints, which the kernel checks."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

import sympy
from sympy.integrals.manualintegrate import manualintegrate
from sympy.integrals.rationaltools import ratint
from sympy.polys.polyerrors import BasePolynomialError

from symlearn.kernel.errors import InputError
from symlearn.kernel.language.sorts import is_scalar
from symlearn.kernel.language.terms import App, Term, Var, substitute, variables
from symlearn.solvers.summation import antidifference
from symlearn.solvers.sympy_bridge import from_sympy, to_sympy

T = TypeVar("T")
_MOST_OPERATIONS = 14  # in an integrand that is left to SymPy's rules, which can be very slow


class _Symbols:
    """All are positive, which spares us the degenerate cases. A fixed part such as E[X] is one symbol."""

    def __init__(self, name: str) -> None:
        self.name, self.x = name, sympy.Symbol(name, positive=True)
        self.hidden: dict[Term, str] = {}

    def _plain(self, term: Term) -> Term:
        if not isinstance(term, App) or is_scalar(term):
            return term
        if self.name not in term.free:
            return Var(self.hidden.setdefault(term, f"fixed__{len(self.hidden)}"))
        if not is_scalar(App(term.op)):
            raise InputError("SymPy does not know the term")
        return App(term.op, tuple(map(self._plain, term.args)))

    def enter(self, term: Term) -> Any:
        plain = self._plain(term)
        return to_sympy(plain, {x: sympy.Symbol(x, positive=True) for x in variables(plain)})

    def leave(self, found: Any) -> Term:
        return substitute(cast(Term, from_sympy(found)), {name: term for term, name in self.hidden.items()})


def _guess(method: Callable[[Any, _Symbols], T | None]) -> Callable[[Term, str], T | None]:
    @lru_cache(maxsize=1024)
    @wraps(method)
    def guess(term: Term, name: str) -> T | None:
        symbols = _Symbols(name)
        try:
            return method(symbols.enter(term), symbols)
        except (InputError, NotImplementedError, BasePolynomialError, ValueError, TypeError):
            return None

    return guess


def _separated(f: Any, x: Any) -> dict[Any, Any]:
    """As a combination: each part that has the variable, with its weight."""
    found: dict[Any, Any] = {}
    expanded = sympy.expand(
        f.rewrite([sympy.sinh, sympy.cosh], sympy.exp), deep=False, power_exp=False, log=False
    )
    for part in sympy.Add.make_args(expanded):
        weight, core = sympy.expand_power_base(sympy.factor_terms(part)).as_independent(x, as_Add=False)
        core = sympy.powsimp(core, combine="exp")
        found[core] = found.get(core, 0) + weight
    return found


@_guess
def separated(f: Any, own: _Symbols) -> tuple[tuple[Term, Term], ...]:
    """Pairs of a weight without the variable and a part with it, whose products add up to the term."""
    return tuple((own.leave(w), own.leave(core)) for core, w in _separated(f, own.x).items() if w != 0)


@_guess
def tidied(f: Any, own: _Symbols) -> Term:
    return own.leave(sympy.powsimp(sympy.factor_terms(sympy.together(f, deep=True))))


@_guess
def zeros(f: Any, own: _Symbols) -> tuple[Term, ...]:
    x = sympy.Symbol(own.name, real=True)
    found = sympy.solve(f.subs(own.x, x), x, check=False)
    return tuple(own.leave(root) for root in found if not root.has(sympy.I))


def _exponent(core: Any, x: Any) -> tuple[Any, Any]:
    """The rest and the q of a product rest * exp(q)."""
    powers = [f for f in sympy.Mul.make_args(core) if not (f.as_base_exp()[0].has(x)) and f.has(x)]
    q = sympy.Add(*(sympy.log(base) * k for base, k in (f.as_base_exp() for f in powers)))
    return sympy.Mul(*(f for f in sympy.Mul.make_args(core) if f not in powers)), sympy.expand(q)


def _by_parts(rest: Any, q: Any, x: Any) -> Any:
    """Of a polynomial times exp(q), for a q of degree 1 or 2. What is left over is a Gaussian integral."""
    slope, left, found = sympy.Poly(q.diff(x), x), sympy.Poly(rest, x), sympy.Integer(0)
    while not left.is_zero and left.degree() >= slope.degree():
        top = left.LC() / slope.LC() * x ** (left.degree() - slope.degree())
        found += top
        left = sympy.Poly(sympy.expand(left.as_expr() - top * slope.as_expr() - top.diff(x)), x)
    if left.is_zero:
        return found * sympy.exp(q)
    a, b, c = sympy.Poly(q, x).all_coeffs()
    area = sympy.sqrt(-sympy.pi / a) / 2 * sympy.exp(sympy.expand(c - b**2 / (4 * a)))
    return found * sympy.exp(q) - left.as_expr() * area * sympy.erfc(sympy.sqrt(-a) * (x + b / (2 * a)))


def _primitive(core: Any, x: Any) -> Any:
    rest, q = _exponent(core, x)
    if q != 0 and rest.is_polynomial(x) and q.is_polynomial(x) and sympy.degree(q, x) <= 2:
        return _by_parts(rest, q, x)
    base, k = core.as_base_exp()
    if not k.has(x) and k != -1 and base.has(x) and not (slope := base.diff(x)).has(x):
        return base ** (k + 1) / (slope * (k + 1))
    if k == sympy.S.Half and not (fall := sympy.simplify(-x * base.diff(x))).has(
        x
    ):  # as in Dudley's integral
        height = sympy.simplify(sympy.exp(base.subs(x, 1) / fall))
        return x * core + sympy.sqrt(sympy.pi * fall) / 2 * height * sympy.erfc(sympy.sqrt(base / fall))
    if sympy.count_ops(core) > _MOST_OPERATIONS:
        raise NotImplementedError
    found = ratint(core, x, real=True) if core.is_rational_function(x) else manualintegrate(core, x)
    return found.replace(sympy.Piecewise, lambda *branches: branches[0].expr)


@_guess
def primitive(f: Any, own: _Symbols) -> Term:
    """An antiderivative.

    >>> from symlearn.kernel.language.parser import parse_term
    >>> from symlearn.kernel.language.printer import text
    >>> text(primitive(parse_term("2*x*exp(-x^2)"), "x"))
    '-exp(-x^2)'
    """
    return own.leave(sympy.Add(*(w * _primitive(core, own.x) for core, w in _separated(f, own.x).items())))


@_guess
def joined_logarithms(f: Any, own: _Symbols) -> Term:
    """A difference of logarithms may have a limit where neither has."""
    logs = sympy.Add(*(part for part in sympy.Add.make_args(sympy.expand_mul(f)) if part.has(sympy.log)))
    weight, rest = sympy.factor_terms(logs).as_independent(own.x, as_Add=False)
    return own.leave(sympy.expand_mul(f - logs) + weight * sympy.logcombine(rest, force=True))


@_guess
def remainder(f: Any, own: _Symbols) -> Term | None:
    """A term G with G(k) - G(k + 1) equal to the given one."""
    rest, q = _exponent(f := sympy.powsimp(sympy.factor(f)), k := own.x)
    if q != 0 and rest.is_polynomial(k) and not q.diff(k).has(k):
        # With the shift S, the inverse of 1 - ratio*S is a finite series in the differences of a polynomial.
        power = f / rest
        ratio, found, weight = sympy.powsimp(power.subs(k, k + 1) / power, force=True).expand(), 0, 1
        while rest != 0:
            found, weight = found + weight * rest / (1 - ratio), weight * ratio / (1 - ratio)
            rest = sympy.expand(rest.subs(k, k + 1) - rest)
        return own.leave(found * power)
    summed = antidifference(cast(Term, from_sympy(f)), own.name)
    return None if summed is None else own.leave(-sympy.factor(own.enter(summed)))


@_guess
def growth(f: Any, own: _Symbols) -> Term | None:
    """The ratio of the next term to this one, if that is a rational function."""
    ratio = sympy.powsimp(sympy.expand_power_exp(f.subs(own.x, own.x + 1) / f), force=True)
    found = sympy.factor(sympy.combsimp(ratio))
    return own.leave(found) if found.is_rational_function(own.x) else None


@_guess
def constant(f: Any, own: _Symbols) -> Term | None:
    """The same term without the variable, if that cancels."""
    found = sympy.factor(
        sympy.combsimp(sympy.powsimp(sympy.expand_power_base(sympy.powdenest(f)), force=True))
    )
    found = sympy.simplify(found) if found.has(own.x) and not found.is_rational_function(own.x) else found
    return None if found.has(own.x) else own.leave(found)


@_guess
def gamma_shape(f: Any, own: _Symbols) -> tuple[Term, ...] | None:
    """The s, c and p of a multiple of x^(s - 1)*exp(-c*x^p)."""
    rest, q = _exponent(sympy.powsimp(sympy.factor_terms(f)), x := own.x)
    if (moving := q.as_independent(x, as_Add=True)[1]) == 0:
        return None
    s, p = (sympy.simplify(x * part.diff(x) / part) for part in (x * rest, moving))
    return None if s.has(x) or p.has(x) else tuple(map(own.leave, (s, -moving.subs(x, 1), p)))


@_guess
def beta_shape(f: Any, own: _Symbols) -> tuple[Term, ...] | None:
    """The a and b of a multiple of x^(a - 1)*(1 - x)^(b - 1)."""
    line = sympy.simplify(own.x * (1 - own.x) * f.diff(own.x) / f)
    if not line.is_polynomial(own.x) or sympy.degree(line, own.x) > 1:
        return None
    return own.leave(1 + line.subs(own.x, 0)), own.leave(1 - line.subs(own.x, 1))
