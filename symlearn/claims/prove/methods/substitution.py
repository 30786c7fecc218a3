"""Changes of variable that remove a variable, a root or an infinite end."""

from collections.abc import Iterator
from functools import reduce

from flint import fmpq

from symlearn.claims.prove.methods.monotonicity import divisors
from symlearn.claims.prove.methods.plans import Plan, Proposal, new_name, step
from symlearn.claims.prove.methods.sampling import likely
from symlearn.claims.prove.methods.shapes import is_affine, is_smooth, is_transcendental, symbol, zeros
from symlearn.claims.prove.methods.tidying import split
from symlearn.kernel.numbers.rationals import to_fmpq
from symlearn.kernel.scalar import logic
from symlearn.kernel.scalar.algebra import (
    ONE,
    Atom,
    Expr,
    as_exponent,
    coefficients,
    factor,
    monomial,
    raised,
    together,
    variable,
)
from symlearn.kernel.scalar.calculus import derivative
from symlearn.kernel.scalar.facts import fact
from symlearn.kernel.scalar.goals import Goal

_LONG, _SHORTER = 14, 0.8  # a goal of so many terms is worth a change that shrinks it to this share


def _changed(goal: Goal, old: str, forward: Expr) -> Plan | None:
    name = new_name(goal)
    backward = next(zeros(goal, together(forward - variable(name)), old), None)
    if backward is None:
        return None
    return step(goal, logic.change, old=old, name=name, forward=forward, backward=backward)


def _varying(goal: Goal) -> set[str]:
    """The variables of the factors whose sign is in question."""
    parts = (part for part in factor(goal.show.expr)[1] if goal.context.signs(part) >= {-1, 1})
    return {name for part in parts for a in part.atoms if a.op != "var" for name in a.free}


def _length(goal: Goal) -> int:
    return sum(len(f.expr.terms) for f in (*goal.facts, goal.show) if len(f.expr.terms) > 2)


def shifts(goal: Goal) -> Iterator[Proposal]:
    """Name a factor such as 1 - gamma, if its powers have been multiplied out at length."""
    if (before := _length(goal)) < _LONG:
        return
    known = (*goal.facts, goal.show)
    inner = (a.args[0] for f in known for a in f.expr.inside if a.op in ("poly", "ln", "root"))
    for forward in dict.fromkeys(
        u for u in inner if len(u.terms) == 2 and len(u.atoms) == 1 and is_affine(u)
    ):
        x = forward.atoms[0]
        if (
            x.op == "var"
            and x not in goal.integers
            and any(max(coefficients(f.expr, x), default=0) > 2 for f in known)
        ):
            plan = _changed(
                goal, min(forward.free), -forward if 1 not in goal.context.signs(forward) else forward
            )
            if plan and plan.parts and _length(list(plan.holes())[-1]) <= _SHORTER * before:
                yield 0, plan
                return


def compounds(goal: Goal) -> Iterator[Proposal]:
    """Name a product, ratio or sum through which several variables enter."""
    candidates = []
    for a in goal.show.expr.inside:
        if a.op in ("exp", "ln", "root") and len(a.free) > 1 and not is_transcendental(u := a.args[0]):
            varying = [monomial(m) for m in u.terms]
            candidates += (
                [together(varying[0] / varying[1]), together(varying[1] / varying[0])]
                if len(varying) == 2
                else []
            )
            candidates.append(u)
    for forward in dict.fromkeys(candidates):
        for old in sorted(forward.free - goal.integers) or sorted(forward.free):
            plan = _changed(goal, old, forward)
            if plan and plan.parts and len(_varying(list(plan.holes())[-1])) < len(_varying(goal)):
                yield 0, plan


def atoms(goal: Goal) -> Iterator[Proposal]:
    """Let a logarithm, exponential or root be the variable."""
    e = goal.show.expr
    for a in e.inside:
        if not a.free or a.op in ("var", "poly"):
            continue
        rest = frozenset().union(*(b.free for b in e.inside if b.op == "var" and _outside(e, b, a)))
        if a.op in ("exp", "root"):
            unit = reduce(fmpq.gcd, (to_fmpq(k) for k in coefficients(e, a) if k), fmpq(0)) or fmpq(1, 2)
            forward = raised(a, as_exponent(unit))
            for old in sorted(a.free):
                if a.op == "root" or old not in rest:
                    yield 0.5 if old in rest else 0, _changed(goal, old, forward)
        else:
            yield (
                1 if a.free <= rest else 0,
                step(goal, logic.generalise, target=raised(a), name=new_name(goal)),
            )


def _outside(e: Expr, x: Atom, a: Atom) -> bool:
    """Whether the variable occurs other than inside the atom."""
    return any(b == x or (b != a and any(_outside(arg, x, a) for arg in b.args)) for b in e.atoms)


def infinity(goal: Goal) -> Iterator[Proposal]:
    """If the margin falls all the way to an infinite end, bring that end to zero."""
    e = goal.show.expr
    for name in sorted(e.free) if is_transcendental(e) else ():
        x, (low, high) = variable(name), goal.context.range(variable(name))
        for sign, end in ((1, high), (-1, low)):
            open_ended = not any(
                ("<" if sign > 0 else ">") in b.op for _, b in logic.bounds(goal, symbol(name))
            )
            if end.infinite and open_ended and is_smooth(e, name):
                forms = (e, *(together(e / divisor) for divisor in divisors(goal, name)))
                if any(likely(goal, fact(derivative(form, name) * sign, "<=")) for form in forms):
                    if any(a.op == "exp" and a.args[0] == x for a in e.inside):
                        yield 0, _changed(goal, name, goal.context.apply("exp", x * -sign))
                    elif goal.context.signs(x) == {sign}:
                        yield 0, _changed(goal, name, ONE / x * sign)
                    else:
                        yield 1, split(goal, fact(x * sign - 1, ">="))
