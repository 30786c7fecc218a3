"""Clear roots from a conclusion: by naming them, by Hölder's inequality, or by their tangents (AM-GM)."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from math import lcm

from flint import arb, fmpq

from symlearn.claims.prove.methods.budgets import one_by_one
from symlearn.claims.prove.methods.plans import DEAD_ENDS, Plan, Proposal, new_name, step, then
from symlearn.claims.prove.methods.sampling import Point, likely, sample, seen
from symlearn.claims.prove.methods.shapes import degree, groups, is_inequality, units
from symlearn.kernel.scalar import logic
from symlearn.kernel.scalar.algebra import (
    ONE,
    Expr,
    factor,
    lift,
    monomial,
    product,
    together,
    total,
    variable,
)
from symlearn.kernel.scalar.calculus import derivative
from symlearn.kernel.scalar.facts import fact
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.means import MAX_EXPONENT, holder

_MAX_TERMS = 5
_TOLERANCE = arb(2) ** -100


def root_variables(goal: Goal) -> Iterator[Proposal]:
    """Where only variables stand under roots, let each be a power of a new variable."""
    roots = [a for a in goal.show.expr.atoms if a.op == "root" and a.free]
    if len(roots) > 1 and all(a.args[0].lone in a.free - goal.integers for a in roots):
        yield 0, _named_roots(goal)


def _named_roots(goal: Goal) -> Plan | None:
    for unit in units([goal.show.expr]):
        ((a, k),) = next(iter(unit.terms))
        if a.op == "root" and (old := a.args[0].lone) and old.op == "var":
            name = new_name(goal)
            plan = step(
                goal,
                logic.change,
                old=str(old),
                name=name,
                forward=unit,
                backward=variable(name) ** k.denominator,
            )
            return then(plan, _named_roots) or plan
    return None


def _radical_terms(goal: Goal) -> tuple[list[Expr], list[Expr]]:
    """The terms with roots that are added to the conclusion, and those that are subtracted from it."""
    terms = [together(monomial(m) * c) for m, c in groups(goal.show.expr, ("root",)).items() if m]
    if not is_inequality(goal) or len(terms) > 2 * _MAX_TERMS:
        return [], []
    return [t for t in terms if -1 not in seen(goal, t)], [-t for t in terms if 1 not in seen(goal, t)]


def _order(terms: Sequence[Expr]) -> int:
    """The least power that clears the roots of each term."""
    return lcm(*(k.denominator for t in terms for m in t.terms for a, k in m if a.op == "root" and a.free))


def _parts(goal: Goal, power: Expr, q: int) -> tuple[Expr, Expr, Expr]:
    """Write a term's q-th power as a constant times outer^q * above / below."""
    powers = {
        part * min(goal.context.signs(part) - {0}, default=1): k
        for part, k in factor(power)[1].items()
        if part.free
    }
    whole = {part: int(k / q) for part, k in powers.items()}
    left = {part: k - q * whole[part] for part, k in powers.items()}
    return (
        product(part**k for part, k in whole.items()),
        product(part**k for part, k in left.items() if k > 0),
        product(part**-k for part, k in left.items() if k < 0),
    )


def _weights(goal: Goal, terms: Sequence[Expr], q: int) -> Iterator[list[Expr]]:
    """The usual weights: what stands outside the root, times what stands under it or a linear form."""
    parts = [_parts(goal, together(t**q), q) for t in terms]
    everything = total(map(variable, sorted(set[str]().union(*(t.free for t in terms)))))
    yield [ONE] * len(terms)
    yield [outer for outer, _, _ in parts]
    yield [above for _, above, _ in parts]
    yield [outer * above for outer, above, _ in parts]
    yield [outer / below for outer, _, below in parts]
    yield [outer * above / below for outer, above, below in parts]
    for own in ([outer * above for outer, above, _ in parts], [below for _, _, below in parts]):
        for share in (-1, fmpq(-1, 2), 1, 2) if all(degree(x) == 1 for x in own) else ():
            forms = [everything + x * share for x in own]
            yield from ([outer * above * x for (outer, above, _), x in zip(parts, forms, strict=True)], forms)
            yield [outer * above / x for (outer, above, _), x in zip(parts, forms, strict=True)]


def _suffices(
    point: Point, e: Expr, terms: Sequence[Expr], weights: Sequence[Expr], q: int, larger: bool
) -> bool:
    """Whether Hölder's bound leaves the conclusion true here. This is cheaper than applying the rule."""
    ts, ws = ([point.value(x) for x in xs] for xs in (terms, weights))
    power = -q if larger else q
    mean = sum((w * (t / w) ** power for t, w in zip(ts, ws, strict=True)), arb(0)) / sum(ws)
    loss = abs(sum(ws) * mean ** (arb(1) / power) - sum(ts))
    return not (any(w <= 0 for w in ws) or point.value(e) - loss < -_TOLERANCE)


def means(goal: Goal) -> Iterator[Proposal]:
    for larger, terms in zip((True, False), _radical_terms(goal), strict=True):
        if 2 <= len(terms) <= _MAX_TERMS and (q := _order(terms)) <= MAX_EXPONENT:
            options = dict.fromkeys(tuple(map(together, weights)) for weights in _weights(goal, terms, q))
            fitting = [
                weights
                for weights in options
                if all(_suffices(point, goal.show.expr, terms, weights, q, larger) for point in sample(goal))
            ]
            for weights in fitting[:2]:
                yield 0, step(goal, holder, terms=terms, weights=list(weights), exponent=q, larger=larger)


def _centres(goal: Goal) -> Iterator[dict[str, Expr]]:
    """Points where all variables are equal and the conclusion is tight, or failing that, is least."""
    names = sorted(goal.show.expr.free)
    found = []
    for x in (fmpq(1), *(fmpq(p, q) for p in range(1, 5) for q in range(1, 5))):
        point = Point(0, goal.integers)
        for name in goal.free:
            point = point.moved(name, arb(x))
        if all(map(point.meets, goal.given)) and (margin := point.value(goal.show.expr)).is_finite():
            found.append((not abs(margin) < _TOLERANCE, x))
    for _, x in sorted(found, key=lambda item: item[0])[:1]:
        yield dict.fromkeys(names, lift(x))


def _tangent_bounds(goal: Goal, term: Expr, centre: dict[str, Expr]) -> Iterator[Expr]:
    """Expressions without roots that touch the term at the centre."""
    at = partial(goal.context.substitute, values=centre)
    value = at(term)
    yield together(
        value + total(at(derivative(term, x)) * (variable(x) - centre[x]) for x in sorted(term.free))
    )
    # AM-GM: u^(1/q) <= (u/w^(q - 1) + (q - 1)*w)/q, where w is the root's value or is of its degree.
    q = _order([term])
    outer, above, below = _parts(goal, together(term**q), q)
    everything = total(map(variable, centre))
    for shape in dict.fromkeys(
        [outer, *(outer * everything**k for k in _whole((degree(above) - degree(below)) / q))]
    ):
        w = shape * value / at(shape)
        yield together((term**q / w ** (q - 1) + w * (q - 1)) / q)


def _whole(k: Fraction) -> list[int]:
    return [int(k)] if k.denominator == 1 else []


def tangents(goal: Goal) -> Iterator[Proposal]:
    """Replace each term with a root by a tangent, all of one kind as far as that is sound on the sample."""
    added, subtracted = _radical_terms(goal)
    signed = [*((1, t) for t in added), *((-1, t) for t in subtracted)]
    for centre in _centres(goal) if len(goal.show.expr.free) > 1 and signed else ():
        gaps = []
        for sign, term in signed:
            with suppress(*DEAD_ENDS):
                own = (together((term - bound) * sign) for bound in _tangent_bounds(goal, term, centre))
                gaps.append([gap for gap in own if likely(goal, fact(gap, ">="))])
        for kind in range(max(map(len, gaps), default=0)):
            chosen = [own[min(kind, len(own) - 1)] for own in gaps if own]
            rest = together(goal.show.expr - total(chosen))
            if likely(goal, fact(rest, goal.show.op)):
                yield 0, one_by_one(goal, [*chosen, rest])
