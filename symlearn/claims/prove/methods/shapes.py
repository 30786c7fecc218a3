"""Questions about the shape of an expression, which several methods ask."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from math import lcm

from flint import fmpq

from symlearn.kernel.errors import Undecided, Undefined
from symlearn.kernel.numbers.rationals import to_fmpq
from symlearn.kernel.scalar.algebra import (
    Atom,
    Expr,
    Monomial,
    factor,
    lift,
    monomial,
    raised,
    together,
    total,
    variable,
)
from symlearn.kernel.scalar.calculus import SMOOTH
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.logic import Bound, bounds, linear, proper

ALGEBRAIC = ("var", "poly", "root")
COMBINATORIAL = ("sum", "prod", "factorial", "binomial", "sauer", "binom_ge", "hypergeom_ge")


def symbol(name: str) -> Atom:
    return proper(variable(name))


def is_smooth(e: Expr, name: str) -> bool:
    return all(a.op in SMOOTH for a in e.inside if name in a.free)


def is_transcendental(e: Expr) -> bool:
    return any(a.free and a.op not in ALGEBRAIC for a in e.inside)


def is_polynomial(e: Expr) -> bool:
    """Whether it has no denominator. Any function's value counts as a variable."""
    return all(k > 0 for m in e.terms for _, k in m)


def is_affine(e: Expr) -> bool:
    return all(len(m) <= 1 and all(k == 1 for _, k in m) for m in e.terms)


def monomial_degree(m: Monomial) -> Fraction:
    """A root has its share of its argument's degree, and any other atom has degree 1."""
    return Fraction(sum(k * degree(a.args[0]) if a.op == "root" else k for a, k in m))


def degree(e: Expr) -> Fraction:
    return max(map(monomial_degree, e.terms), default=Fraction(0))


def units(expressions: Iterable[Expr]) -> list[Expr]:
    """For each atom, the power of which all its powers here are whole powers. Roots bring their arguments."""
    denominators: dict[Atom, int] = {}
    pending = list(expressions)
    while pending:
        for a, k in (power for m in pending.pop().terms for power in m):
            if a.op == "root" and a not in denominators:
                pending.append(a.args[0])
            denominators[a] = lcm(denominators.get(a, 1), k.denominator)
    return [raised(a, Fraction(1, q)) for a, q in sorted(denominators.items()) if a.op != "poly"]


def is_combinatorial(e: Expr) -> bool:
    return any(a.free and a.op in COMBINATORIAL for a in e.atoms)


def is_hard(a: Atom) -> bool:
    """Whether it is, or holds, a function that is not algebraic."""
    return any(b.free and b.op not in ALGEBRAIC for b in a.inside()) and a.op != "poly"


def is_inequality(goal: Goal) -> bool:
    return goal.show.op in (">", ">=")


def groups(e: Expr, ops: tuple[str, ...], name: str | None = None) -> dict[Monomial, Expr]:
    """Collect by the powers of the atoms with these operators that vary (with this variable, if named)."""
    return collected(e, lambda a: a.op in ops and (name is None or name in a.free))


def collected(e: Expr, chosen: Callable[[Atom], bool]) -> dict[Monomial, Expr]:
    """Collect by the powers of the chosen atoms, except constants."""
    found: dict[Monomial, dict[Monomial, fmpq]] = {}
    for m, c in e.terms.items():
        key = tuple((a, k) for a, k in m if a.free and chosen(a))
        found.setdefault(key, {})[tuple(power for power in m if power not in key)] = c
    return {key: together(Expr(terms)) for key, terms in found.items()}


def exponent(m: Monomial) -> Expr:
    """The u of a product of `exp` atoms that equals exp(u)."""
    return together(total(a.args[0] * to_fmpq(k) for a, k in m))


def negative_terms(e: Expr) -> Expr:
    return Expr({m: -c for m, c in e.terms.items() if c < 0})


def at(goal: Goal, e: Expr, name: str, value: Expr) -> Expr | None:
    try:
        return goal.context.simplify(goal.context.substitute(e, {name: value}))
    except (Undefined, Undecided):
        return None


def limits(goal: Goal, a: Atom, below: bool) -> list[Expr]:
    """Lower or upper bounds on an atom: those of the hypotheses, symbolic ones first, and then its range."""
    side = "<" if below else ">"
    found: list[Bound] = [b for _, b in bounds(goal, a) if side not in b.op]
    values = sorted((b.value for b in found), key=lambda value: not value.atoms)
    end = goal.context.range(monomial(((a, 1),)))[0 if below else 1]
    if not end.infinite and end.value.height_bits() < 64:
        values.append(lift(end.value))
    return list(dict.fromkeys(values))


def zeros(goal: Goal, e: Expr, name: str) -> Iterator[Expr]:
    """Values of the variable at which a factor of e may vanish."""
    for part, k in factor(e)[1].items():
        if k > 0 and name in part.free and 0 in goal.context.signs(part):
            try:
                yield from _solved(goal, part, name)
            except (Undefined, Undecided):
                continue


def _solved(goal: Goal, e: Expr, name: str) -> Iterator[Expr]:
    context = goal.context
    if parts := linear(e, symbol(name)):
        yield context.simplify(together(-parts[1] / parts[0]))
        return
    for op in ("ln", "exp", "root"):
        found = groups(e, (op,), name)
        if len(found) > 2 or any(name in c.free for c in found.values()):
            continue
        (m, c), (n, d) = sorted([*found.items(), ((), lift(0))][:2], key=lambda item: not item[0])
        if op == "exp" and d.terms:
            yield from zeros(goal, exponent(m) - exponent(n) - context.apply("ln", -d / c), name)
        elif op == "root" and len(m) == 1 and not n:
            yield from zeros(
                goal, m[0][0].args[0] - context.power(together(-d / c), 1 / Fraction(m[0][1])), name
            )
        elif op == "ln" and len(m) == 1 and m[0][1] == 1 and not n:
            yield from zeros(goal, m[0][0].args[0] - context.apply("exp", -d / c), name)
    squares, square = groups(e, ("var",), name), ((symbol(name), 2),)
    if squares.keys() == {(), square} and not any(name in c.free for c in squares.values()):
        root = context.apply("sqrt", -squares[()] / squares[square])
        yield from (root, -root)
