"""Replace an atom by a bound on it: from a hypothesis, an estimate, or a remainder of a series."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import filterfalse

from symlearn.claims.prove.methods import estimates
from symlearn.claims.prove.methods.estimates import Instance
from symlearn.claims.prove.methods.hypotheses import alternatives, consequences
from symlearn.claims.prove.methods.plans import DEAD_ENDS, Plan, Proposal, new_name, step, then
from symlearn.claims.prove.methods.sampling import likely, sample, seen
from symlearn.claims.prove.methods.shapes import (
    ALGEBRAIC,
    collected,
    exponent,
    groups,
    is_inequality,
    limits,
)
from symlearn.claims.prove.methods.tidying import split
from symlearn.kernel.scalar import calculus, logic, order
from symlearn.kernel.scalar.algebra import ONE, ZERO, Atom, Expr, monomial, raised, together
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.facts import Fact, fact, leaves
from symlearn.kernel.scalar.goals import Goal

_MAX_SKIPPED = 10  # first terms that a series may lack
_CANCELLED: tuple[Callable[[Atom], bool], ...] = (
    lambda a: a.op == "exp",
    lambda a: a.op in ("var", "ln"),
    lambda a: a.op == "root",
)


def targets(goal: Goal) -> list[Atom]:
    fit = is_inequality(goal)
    return [a for a in goal.show.expr.inside if fit and a.free and a.op not in (*ALGEBRAIC, "exp")]


def _along(a: Atom, value: Expr, goal: Goal) -> Plan | None:
    """Show that the conclusion is no worse at the atom than at its bound, which a hypothesis gives."""
    name, rising = new_name(goal), -1 not in seen(goal, raised(a) - value)
    if a not in goal.show.expr.inside or logic.linear(goal.show.expr, a):
        return None
    move = partial(step, name=name, anchor=value, rising=rising, strict=goal.show.op == ">", kept=[])
    return then(
        step(goal, logic.generalise, target=raised(a), name=name), lambda g: move(g, calculus.monotone)
    )


def _weakened(goal: Goal, bound: Expr, justify: Callable[[Goal], Plan | None]) -> Plan | None:
    gap = goal.show.expr - bound
    if not likely(goal, fact(gap, ">=")) or not likely(goal, fact(bound, ">=")):
        return None
    strict = not likely(goal, fact(bound, goal.show.op))
    plan = step(goal, order.exceeds, bound=bound, strict=strict)
    return (then(plan, justify) or plan) if goal.asking(fact(gap, ">" if strict else ">=")) else plan


def _with(goal: Goal, a: Atom, value: Expr) -> Expr | None:
    try:
        return goal.context.simplify(goal.context.substitute(goal.show.expr, {a: value}))
    except DEAD_ENDS:
        return None


def by_hypotheses(goal: Goal) -> Iterator[Proposal]:
    for a in targets(goal):
        for value in (*limits(goal, a, below=True), *limits(goal, a, below=False)):
            if (bound := _with(goal, a, value)) is not None:
                yield 0, _weakened(goal, bound, partial(_along, a, value))
    # A multiple of a hypothesis, chosen to cancel an exponential or a product of atoms.
    e = goal.show.expr
    for known in goal.facts if is_inequality(goal) else ():
        if known.op in (">", ">=") and len(known.expr.atoms) > 1:
            for mark in _CANCELLED:
                ours, theirs = collected(e, mark), collected(known.expr, mark)
                for m in sorted(ours.keys() & theirs.keys() - {()}):
                    multiple = together(ours[m] / theirs[m])
                    yield 0.5, _weakened(goal, together(e - multiple * known.expr), lambda _: None)
    for m, c in groups(e, ("exp",)).items() if is_inequality(goal) else ():
        for value in (ZERO, ONE) if m else ():
            yield 0.5, _weakened(goal, together(e - c * (monomial(m) - value)), lambda _: None)


def by_series(goal: Goal) -> Iterator[Proposal]:
    """Assume what Taylor's theorem says of a partial sum of the exponential series."""
    for a in goal.show.expr.inside:
        if a.op == "sum" and not any(a in known.expr.inside for known in goal.facts):
            body, index, first, last = a.args
            instances = list(estimates.for_series(a))
            if instances and first.rational in range(1, _MAX_SKIPPED):  # put the missing terms in
                whole, head = (PLAIN.apply("sum", body, index, ZERO, end) for end in (last, first - 1))
                yield 0, step(goal, logic.rewrite, target=raised(a), value=whole - head)
                return
            for claim, values in instances:
                if all(likely(goal, need) for need in stated((claim, values))[0]):
                    yield 1, step(goal, logic.lemma, claim=claim, values=values)
                    for b in (b for b in goal.show.expr.atoms if a in b.inside()):
                        yield from applying(goal, (claim, values), partial(replacing, goal, b))


def stated(instance: Instance) -> tuple[list[Fact], list[Fact]]:
    """The instance's premises and conclusions."""
    claim, values = instance
    premises = [leaf for given in claim.given for leaf in leaves(PLAIN.condition(given, True, values))]
    return premises, list(leaves(PLAIN.condition(claim.show, True, values)))


def applying(
    goal: Goal,
    instance: Instance,
    candidates: Callable[[Fact], Iterator[tuple[Expr, Callable[[Goal], Plan | None]]]],
) -> Iterator[Proposal]:
    """Plans that use the instance, or that first split off the points where its premises fail."""
    claim, values = instance
    try:
        premises, conclusions = stated(instance)
        # A value that is a ratio needs a denominator that is not zero.
        poles = [
            a.args[0] if a.op == "poly" else raised(a)
            for v in values.values()
            for m in v.terms
            for a, k in m
            if k < 0 and a.op != "exp"
        ]
        premises = [*(Fact(pole, "!=") for pole in poles), *premises]
        inside = [point for point in sample(goal) if all(map(point.meets, premises))]
        failing = next((need for need in premises if not likely(goal, need)), None)
        for conclusion in conclusions if inside else ():
            for bound, finish in candidates(conclusion):
                gap = goal.show.expr - bound
                if any(point.sign(bound) == -1 or point.sign(gap) == -1 for point in inside):
                    continue
                if failing:
                    yield 1.5, split(goal, failing)
                    return

                def justify(rest: Goal, finish: Callable[[Goal], Plan | None] = finish) -> Plan | None:
                    plan = step(rest, logic.lemma, claim=claim, values=values)
                    return then(plan, finish) or plan

                yield 0, _weakened(goal, bound, justify)
    except DEAD_ENDS:
        return


def replacing(goal: Goal, a: Atom, conclusion: Fact) -> Iterator[tuple[Expr, Callable[[Goal], Plan | None]]]:
    """What the conclusion becomes with the atom at each bound that a lemma's conclusion sets on it."""
    implied = [] if a in conclusion.expr.atoms else consequences(goal, conclusion)
    for known in implied or [conclusion]:
        if parts := logic.linear(goal.context.simplify(known.expr), a):
            value = together(-parts[1] / parts[0])
            if (bound := _with(goal, a, value)) is not None:
                yield bound, _unpacked if implied else partial(_along, a, value)


def _unpacked(goal: Goal) -> Plan | None:
    return next(alternatives(goal), (0, None))[1]


def _subtracting(
    goal: Goal, c: Expr, conclusion: Fact
) -> Iterator[tuple[Expr, Callable[[Goal], Plan | None]]]:
    for sign in (1, -1):
        bound = together(goal.show.expr - c * conclusion.expr * sign)
        if len(groups(bound, ("exp",)).keys() - {()}) < len(groups(goal.show.expr, ("exp",)).keys() - {()}):
            yield bound, lambda _: None


def _is_elementary(a: Atom) -> bool:
    return a.op == "ln" and all(b.op != "gamma" for b in a.args[0].atoms)


def _estimated(goal: Goal, chosen: Iterable[Atom]) -> Iterator[Proposal]:
    for a in chosen:
        for instance in estimates.for_atom(goal, a):
            yield from applying(goal, instance, partial(replacing, goal, a))


def by_estimates(goal: Goal) -> Iterator[Proposal]:
    """Bound a tail, a count or a special function."""
    return _estimated(goal, filterfalse(_is_elementary, targets(goal)))


def absorbed_logarithms(goal: Goal) -> Iterator[Proposal]:
    """Show x >= a*ln(x) + b from a threshold on x that has logarithms: a tangent gives ln(x) half of x."""
    for a in targets(goal):
        x = a.args[0].lone if a.op == "ln" else None
        if x and any(groups(value, ("ln",)).keys() - {()} for value in limits(goal, x, below=True)):
            for c in estimates.balanced(goal, a):
                tangent = estimates.estimate("ln-tangent"), {"x": a.args[0], "c": c}
                yield from applying(goal, tangent, partial(replacing, goal, a))


def by_elementary_estimates(goal: Goal) -> Iterator[Proposal]:
    """Bound a logarithm or an exponential."""
    yield from _estimated(goal, filter(_is_elementary, targets(goal)))
    for m, c in groups(goal.show.expr, ("exp",)).items() if is_inequality(goal) else ():
        for instance in estimates.for_exponential(exponent(m)) if m else ():
            yield from applying(goal, instance, partial(_subtracting, goal, c))
