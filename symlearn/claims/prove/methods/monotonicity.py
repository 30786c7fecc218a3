"""Move a variable to a bound or to a critical point, by the sign of a derivative."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations, product

from flint import fmpq

from symlearn.claims.prove.methods.plans import Plan, Proposal, each, promising, step
from symlearn.claims.prove.methods.sampling import likely, sample, seen
from symlearn.claims.prove.methods.shapes import (
    at,
    groups,
    is_combinatorial,
    is_inequality,
    is_smooth,
    is_transcendental,
    limits,
    symbol,
    zeros,
)
from symlearn.claims.prove.methods.tidying import split
from symlearn.kernel.scalar import calculus, logic, order
from symlearn.kernel.scalar.algebra import (
    ONE,
    ZERO,
    Expr,
    coefficients,
    lift,
    monomial,
    raised,
    together,
    variable,
)
from symlearn.kernel.scalar.calculus import derivative
from symlearn.kernel.scalar.facts import fact
from symlearn.kernel.scalar.goals import Goal

_MAX_TERMS = 150
_INTEGRALS = ("ln", "asin", "acos", "atan", "erfc")  # functions that a derivative removes


def divisors(goal: Goal, name: str) -> list[Expr]:
    """Positive divisors after which a derivative has one logarithm or exponential fewer."""
    e, found = goal.show.expr, []
    for a in e.atoms:
        if a.op in _INTEGRALS and name in a.free:
            parts = coefficients(e, a)
            found.append(together(parts[max(parts)]))
    exponentials = groups(e, ("exp",), name)
    if len(exponentials) > 1:
        found += [monomial(m) for m in exponentials]
    found += [raised(a) for a in e.atoms if a.op == "cos" and name in a.free]
    if any(found):
        found.append(variable(name))
    signed = ((c, seen(goal, c)) for c in dict.fromkeys(found) if name in c.free)
    return [c * min(signs) for c, signs in signed if signs in ({1}, {-1})]


def moved(goal: Goal, name: str, anchor: Expr, rising: bool) -> Plan | None:
    start = at(goal, goal.show.expr, name, anchor)
    if start is not None and not likely(goal, fact(start, ">=")):
        return None
    solved = {known for known, _ in logic.bounds(goal, symbol(name))}
    curved = [known for known in goal.facts if name in known.expr.free and known not in solved]
    for kept, strict in product(
        [[], curved] if curved else [[]], (False, True) if goal.show.op == ">" else (False,)
    ):
        plan = step(
            goal, calculus.monotone, name=name, anchor=anchor, rising=rising, strict=strict, kept=kept
        )
        if promising(plan):
            return plan
    return None


def ties(goal: Goal, name: str) -> Iterator[Expr]:
    """Natural places for a point of equality: small numbers, and where logarithms vanish or cancel."""
    e = goal.show.expr
    yield from (ZERO, ONE, lift(fmpq(1, 2)), *map(variable, sorted(e.free - {name})))
    if any(a.op in ("sin", "cos") for a in e.inside):
        yield from (goal.context.apply("pi") * fmpq(k, 4) for k in (1, 2, 4, -2))
    arguments = [ONE, *(a.args[0] for a in e.inside if a.op == "ln" and a.free)]
    for p, q in combinations(arguments, 2):
        yield from zeros(goal, p - q, name)
    if len(goal.free) == 1:
        lowest = min(sample(goal), key=lambda point: float(point.value(e).mid()), default=None)
        if lowest and abs(x := lowest.value(variable(name))) < 1000:
            yield from (lift(fmpq(round(float(x) * q), q)) for q in (1, 2, 3, 4))


def _critical(goal: Goal, name: str, slope: Expr) -> list[Expr]:
    guesses = (
        c
        for c in dict.fromkeys(ties(goal, name))
        if not any(point.moved(name, point.value(c)).sign(slope) for point in sample(goal)[:2])
        and at(goal, slope, name, c) == ZERO
    )
    return list(dict.fromkeys([*zeros(goal, slope, name), *guesses]))


def _from_centre(name: str, centre: Expr, goal: Goal) -> Plan | None:
    signs = goal.context.signs(variable(name) - centre)
    return None if signs >= {-1, 1} else moved(goal, name, centre, rising=-1 not in signs)


def _plans(goal: Goal, name: str) -> Iterator[Proposal]:
    x, slope = variable(name), derivative(goal.show.expr, name)
    signs = seen(goal, slope) - {0}
    if len(signs) < 2:
        rising = -1 not in signs
        anchors = limits(goal, symbol(name), below=rising)
        plans = [plan for anchor in anchors if (plan := moved(goal, name, anchor, rising))]
        yield from ((0, plan) for plan in plans)
        if plans:
            return
        for p, q in combinations(anchors, 2):
            if seen(goal, p - q) >= {-1, 1}:
                yield 2, split(goal, fact(p - q, ">="))
    for centre in _critical(goal, name, slope):
        side = seen(goal, x - centre)
        if side >= {-1, 1}:
            valley = likely(goal, fact(slope * (x - centre), ">="))
            plan = split(goal, fact(x - centre, ">="))
            yield (0, each(plan, partial(_from_centre, name, centre))) if valley else (2, plan)
        elif side:
            yield 0.5, moved(goal, name, centre, rising=-1 not in side)
    if len(signs) == 2 or len(slope.terms) < 20:
        ends = list(product(limits(goal, symbol(name), below=True), limits(goal, symbol(name), below=False)))
        if ends and likely(goal, fact(derivative(slope, name), "<=")):
            yield from (
                (0, step(goal, calculus.concave, name=name, low=low, high=high)) for low, high in ends
            )


def _movable(goal: Goal) -> list[str]:
    e = goal.show.expr
    fit = is_inequality(goal) and len(e.terms) <= _MAX_TERMS
    return [name for name in sorted(e.free) if fit and is_smooth(e, name)]


def thresholds(goal: Goal) -> Iterator[Proposal]:
    """Move a variable, such as a sample size, to the one threshold that a hypothesis sets for it."""
    for name in _movable(goal):
        stated = [known for known in goal.facts if name in known.expr.free and len(known.expr.free) > 1]
        found = [bound for known, bound in logic.bounds(goal, symbol(name)) if known in stated]
        if len(stated) == len(found) == 1 and is_transcendental(found[0].value):
            rising = ">" in found[0].op
            if likely(goal, fact(derivative(goal.show.expr, name), ">=" if rising else "<=")):
                yield 0, moved(goal, name, found[0].value, rising)


def counted_thresholds(goal: Goal) -> Iterator[Proposal]:
    """The same, early, if the threshold is a count or a tail, which no other method would bring in."""
    if any(is_combinatorial(known.expr) for known in goal.facts) and not is_combinatorial(goal.show.expr):
        yield from thresholds(goal)


def derivatives(goal: Goal) -> Iterator[Proposal]:
    for name in _movable(goal):
        yield from _plans(goal, name)


def scaled_derivatives(goal: Goal) -> Iterator[Proposal]:
    for name in _movable(goal):
        for divisor in divisors(goal, name):
            scaled = step(goal, order.scale, by=divisor)
            if scaled and scaled.parts and isinstance(rest := scaled.parts[-1], Goal):
                for penalty, plan in _plans(rest, name):
                    # A bare split would only be scaled back.
                    if plan and penalty < 2:
                        yield penalty, replace(scaled, parts=(*scaled.parts[:-1], plan))
