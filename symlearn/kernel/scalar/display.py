"""Normal forms as terms of the claim language, with the same value and the same domain."""

from fractions import Fraction
from functools import lru_cache

from flint import fmpq

from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import App, Term, Var, add, app, mul
from symlearn.kernel.numbers.rationals import to_fmpq
from symlearn.kernel.scalar.algebra import Atom, Exponent, Expr, Monomial


def _power(a: Atom, k: Exponent) -> Term:
    base: Term
    if a.op in ("root", "poly"):
        base = as_term(a.args[0])
    else:
        base = Var(str(a)) if a.op == "var" else App(a.op, tuple(map(as_term, a.args)))
    return base if k == 1 else app("sqrt", base) if k == Fraction(1, 2) else app("^", base, k)


def _exponential(exponent: Expr) -> Term:
    return App("e") if exponent.rational == 1 else app("exp", as_term(exponent))


def _summand(m: Monomial, c: fmpq) -> Term:
    above: list[Term | int] = [int(abs(c.p))] if abs(c.p) != 1 else []
    below: list[Term | int] = [int(c.q)] if c.q != 1 else []
    for a, k in sorted(m, key=lambda power: power[0].op != "var"):
        if a.op == "exp":
            above.append(_exponential(a.args[0] * to_fmpq(k)))
        else:
            (above if k > 0 else below).append(_power(a, max(k, -k)))
    size = app("/", mul(*above), mul(*below)) if below else mul(*above)
    return size if c > 0 else app("neg", size)


@lru_cache(maxsize=20_000)
def as_term(e: Expr) -> Term:
    poles = {tuple(power for power in m if power[0].op == "poly") for m in e.terms}
    if len(e.terms) > 1 and len(poles) == 1 and (shared := poles.pop()):
        top = Expr({tuple(power for power in m if power not in shared): c for m, c in e.terms.items()})
        return app("/", as_term(top), mul(*(_power(a, -k) for a, k in shared)))
    ordered = sorted(e.terms.items(), key=lambda item: (item[1] < 0, not item[0], item[0]))
    return add(*(_summand(m, c) for m, c in ordered))


def as_text(e: Expr) -> str:
    return text(as_term(e))
