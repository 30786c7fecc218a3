"""The term that stands for each of the kernel's normal forms in Coq."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

from flint import fmpq

from symlearn.kernel.language.terms import ZERO, App, Cmp, Num, Term, Var, add, app, mul
from symlearn.kernel.numbers.rationals import to_fmpq, to_fraction
from symlearn.kernel.scalar.algebra import Atom, Exponent, Expr, Monomial, lift, product, total
from symlearn.kernel.scalar.facts import Fact
from symlearn.reports.coq.statements import OutOfReach
from symlearn.reports.coq.syntax import NAMES

MAX_EXPONENT = 2000  # Coq counts it in unary


def number(q: fmpq | Exponent) -> Num:
    return Num(to_fraction(q) if isinstance(q, fmpq) else Fraction(q))


def power(base: Term, k: int) -> Term:
    if abs(k) > MAX_EXPONENT:
        raise OutOfReach(f"a power above {MAX_EXPONENT:,} would have to be multiplied out")
    signed = app("inv", base) if k < 0 else base
    return signed if abs(k) == 1 else app("pow", signed, abs(k))


def leaf(a: Atom, k: Exponent = 1) -> Term:
    """A power of an atom."""
    if a.op == "exp":
        return app("exp", shape(a.args[0] * to_fmpq(k)))
    if a.op == "root":
        return app("root", shape(a.args[0]), k)
    if a.op in ("var", "poly"):
        return power(Var(str(a)) if a.op == "var" else shape(a.args[0]), int(k))
    if a.op not in NAMES:
        raise OutOfReach(f"the function {a.op} is not translated")
    return power(App(a.op, tuple(map(shape, a.args))), int(k))


def summand(m: Monomial, c: fmpq | int = 1) -> Term:
    return mul(*([] if c == 1 else [number(c)]), *(leaf(a, k) for a, k in m))


def summands(e: Expr) -> list[Term]:
    return [summand(m, c) for m, c in sorted(e.terms.items())]


@lru_cache(maxsize=20_000)
def shape(e: Expr) -> Term:
    return add(*summands(e))


def against_zero(term: Term, op: str) -> Cmp:
    """`term op 0`, turned as the lemmas of the prelude have it."""
    return Cmp(op.replace(">", "<"), ZERO, term) if ">" in op else Cmp(op, term, ZERO)


def stated(known: Fact) -> Cmp:
    return against_zero(shape(known.expr), known.op)


def evaluated(term: Term, leaves: Callable[[Term], Expr]) -> Expr:
    """The value of a term that is built by the operations of a ring. Dividing is multiplying by a leaf."""
    match term:
        case Num(value):
            return lift(to_fmpq(value))
        case App("+" | "*" as op, args):
            return (total if op == "+" else product)([evaluated(arg, leaves) for arg in args])
        case App("neg", (arg,)):
            return -evaluated(arg, leaves)
        case App("pow", (base, Num(k))):
            return evaluated(base, leaves) ** int(k)
        case App("/", (top, Num(bottom))) if bottom:
            return evaluated(top, leaves) * to_fmpq(1 / bottom)
        case App("/", (top, bottom)):
            return evaluated(top, leaves) * leaves(app("inv", bottom))
    return leaves(term)
