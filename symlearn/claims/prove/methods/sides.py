"""Take logarithms, exponentials or powers of both sides, of the conclusion or of a hypothesis."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from math import lcm

from symlearn.claims.prove.methods.plans import Plan, Proposal, forgetting, step, then
from symlearn.claims.prove.methods.sampling import likely, seen
from symlearn.claims.prove.methods.shapes import (
    groups,
    is_affine,
    is_combinatorial,
    is_inequality,
    negative_terms,
    symbol,
)
from symlearn.claims.prove.methods.tidying import split
from symlearn.kernel.scalar import logic, order
from symlearn.kernel.scalar.algebra import (
    Expr,
    Monomial,
    coefficients,
    lift,
    monomial,
    primitive,
    raised,
    together,
    total,
)
from symlearn.kernel.scalar.facts import Fact, fact
from symlearn.kernel.scalar.goals import Goal

_MULTIPLICATIVE = ("exp", "factorial", "prod", "gamma")


def _right_sides(goal: Goal, e: Expr, ops: tuple[str, ...]) -> Iterator[Expr]:
    """Ways to read e as left - right, with one side a single product of such atoms."""
    found = groups(e, ops)
    if any(found) and 2 <= len(found) <= 4:
        for m, c in found.items():
            alone = together(monomial(m) * c)
            signs = seen(goal, alone)
            if m and -1 in signs:
                yield -alone
            if m and 1 in signs:
                yield together(alone - e)


def _applied(goal: Goal, right: Expr, function: str, exponent: int = 1) -> Plan | None:
    return step(goal, order.both_sides, right=right, function=function, exponent=exponent)


def logarithms(goal: Goal) -> Iterator[Proposal]:
    e = goal.show.expr
    crowd = len(groups(e, _MULTIPLICATIVE)) - 2
    for right in dict.fromkeys(_right_sides(goal, e, _MULTIPLICATIVE)):
        if likely(goal, fact(right, ">")):
            yield crowd, _applied(goal, right, "ln")
        elif 1 in seen(goal, right):  # where the smaller side is not positive, there is little to prove
            yield (
                crowd + 0.5,
                then(split(goal, fact(right, ">")), partial(_applied, right=right, function="ln")),
            )


def _roots(e: Expr) -> set[Monomial]:
    return groups(e, ("root",)).keys() - {()}


def powers(goal: Goal) -> Iterator[Proposal]:
    e = goal.show.expr
    degree = lcm(*(k.denominator for m in e.terms for a, k in m if a.op == "root" and a.free))
    if 1 < degree <= 12:
        for right in dict.fromkeys([negative_terms(e), *_right_sides(goal, e, ("root",))]):
            if len(_roots((e + right) ** degree - right**degree)) >= len(_roots(e)):
                continue
            if likely(goal, fact(right, ">=")):
                yield 0, _applied(goal, right, "power", degree)
            elif 1 in seen(goal, right):
                yield 1, split(goal, fact(right, ">="))


def irrational_constants(goal: Goal) -> Iterator[Proposal]:
    """Square away a constant such as sqrt(2), with which no rational sum of squares is tight."""
    e = goal.show.expr
    roots = [a for a in e.atoms if a.op == "root"]
    if len(roots) == 1 and not roots[0].free and len(e.atoms) > 2:
        parts = coefficients(e, roots[0])
        if parts.keys() == {0, Fraction(1, 2)}:
            right = -parts[0] if -1 not in seen(goal, parts[Fraction(1, 2)]) else together(parts[0] - e)
            yield 0, _applied(goal, right, "power", 2)


def _is_logarithmic(e: Expr) -> bool:
    """Whether its exponential is a product of powers with constant exponents, or has such a factor."""
    found = groups(e, ("ln",))
    return any(found) and all(
        len(m) == 1 and m[0][1] == 1 and c.rational is not None for m, c in found.items() if m
    )


def exponentials(goal: Goal) -> Iterator[Proposal]:
    e = goal.show.expr
    if _is_logarithmic(e):
        unit = abs(primitive(total(monomial(m) * c for m, c in groups(e, ("ln",)).items() if m))[0])
        plan = step(goal, order.scale, by=lift(unit))
        yield 0, then(plan, lambda rest: _applied(rest, negative_terms(rest.show.expr), "exp"))


def only_logarithms(goal: Goal) -> Iterator[Proposal]:
    """The same, early, if nothing varies outside the logarithms, so that no exponential is left."""
    found = groups(goal.show.expr, ("ln",))
    if is_inequality(goal) and not any(c.free for c in found.values()):
        weights = [c.rational for m, c in found.items() if m]
        if len(weights) > 1 and all(w is not None and abs(w) == abs(weights[0] or 0) for w in weights):
            yield from exponentials(goal)


def exposure(goal: Goal) -> Iterator[Proposal]:
    """Bring a sum, tail or the like out from under a logarithm."""
    for a in goal.show.expr.atoms:
        parts = logic.linear(goal.show.expr, a) if a.op == "ln" and is_combinatorial(a.args[0]) else None
        if parts and (c := parts[0].rational):
            right = raised(a) if c < 0 else -parts[1] / c
            yield (
                0,
                then(
                    step(goal, order.scale, by=lift(abs(c))), partial(_applied, right=right, function="exp")
                ),
            )
            return


def _restated(goal: Goal, known: Fact) -> Iterator[Fact]:
    e, context = known.expr, goal.context
    if len(groups(e, ("exp",))) == 2:
        for right in _right_sides(goal, e, ("exp",)):
            if context.signs(right) == {1}:
                yield fact(context.apply("ln", e + right) - context.apply("ln", right), known.op)
                break
    elif _is_logarithmic(e):
        right = negative_terms(e)
        yield fact(context.apply("exp", e + right) - context.apply("exp", right), known.op)
    elif len(groups(e, ("root",))) == 2:
        for right in _right_sides(goal, e, ("root",)):
            if -1 not in context.signs(right):
                yield fact((e + right) ** 2 - right**2, known.op)
                break


def hypotheses(goal: Goal) -> Iterator[Proposal]:
    """Restate a hypothesis, if that brings out an atom of the conclusion."""
    wanted = set(goal.show.expr.atoms)
    for known in goal.facts:
        for other in _restated(goal, known) if known.op in (">", ">=") else ():
            if (set(other.expr.atoms) - set(known.expr.atoms)) & wanted:
                yield 0, then(step(goal, logic.have, claim=other), partial(forgetting, known))


def _is_range(known: Fact) -> bool:
    return len(known.expr.atoms) == 1 and known.expr.atoms[0].op == "var" and is_affine(known.expr)


def contraposition(goal: Goal) -> Iterator[Proposal]:
    """Suppose that the conclusion fails, and refute a hypothesis that is harder to use than to prove."""
    for k, known in enumerate(goal.given):
        if isinstance(known, Fact) and not _is_range(known) and is_inequality(goal):
            yield 0, step(goal, logic.contrapose, hypothesis=k, negated=True)


def inversion(goal: Goal) -> Iterator[Proposal]:
    """The same, early, if the conclusion bounds a variable that a hypothesis holds inside a function."""
    explicit = {a for a in goal.show.expr.atoms if a.op == "var" and logic.linear(goal.show.expr, a)}
    for k, known in enumerate(goal.given):
        if isinstance(known, Fact) and is_inequality(goal):
            inner = {name for a in known.expr.inside if a.op not in ("var", "poly") for name in a.free}
            if explicit & inner:
                direct = any(logic.linear(known.expr, symbol(name)) for name in goal.show.expr.free)
                yield 4 if direct else 0, step(goal, logic.contrapose, hypothesis=k, negated=True)
