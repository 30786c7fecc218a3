"""Replace an atom by a bound on it: from a hypothesis, an estimate, or a claim proved earlier."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice, product

from symlearn.claims.prove.methods import estimates
from symlearn.claims.prove.methods.estimates import Instance
from symlearn.claims.prove.methods.plans import DEAD_ENDS, Plan, Proposal, new_name, promising, step, then
from symlearn.claims.prove.methods.sampling import likely, sample, seen
from symlearn.claims.prove.methods.shapes import (
    ALGEBRAIC,
    collected,
    exponent,
    groups,
    is_hard,
    is_inequality,
    limits,
    zeros,
)
from symlearn.claims.prove.methods.tidying import split
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.scalar import calculus, logic, order
from symlearn.kernel.scalar.algebra import ONE, ZERO, Atom, Expr, monomial, raised, together, variable
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.facts import Fact, fact, leaves
from symlearn.kernel.scalar.goals import Goal

_MAX_INSTANCES = 200
_CANCELLED: tuple[Callable[[Atom], bool], ...] = (
    lambda a: a.op == "exp",
    lambda a: a.op in ("var", "ln"),
    lambda a: a.op == "root",
)


def _targets(goal: Goal) -> list[Atom]:
    fit = goal.show.op in (">", ">=")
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
    for a in _targets(goal):
        for value in (*limits(goal, a, below=True), *limits(goal, a, below=False)):
            if (bound := _with(goal, a, value)) is not None:
                yield 0, _weakened(goal, bound, partial(_along, a, value))
    # A multiple of a hypothesis, chosen to cancel an exponential or a product of atoms.
    e = goal.show.expr
    for known in goal.facts if goal.show.op in (">", ">=") else ():
        if known.op in (">", ">=") and len(known.expr.atoms) > 1:
            for mark in _CANCELLED:
                ours, theirs = collected(e, mark), collected(known.expr, mark)
                for m in sorted(ours.keys() & theirs.keys() - {()}):
                    multiple = together(ours[m] / theirs[m])
                    yield 0.5, _weakened(goal, together(e - multiple * known.expr), lambda _: None)
    for m, c in groups(e, ("exp",)).items() if goal.show.op in (">", ">=") else ():
        for value in (ZERO, ONE) if m else ():
            yield 0.5, _weakened(goal, together(e - c * (monomial(m) - value)), lambda _: None)


def by_series(goal: Goal) -> Iterator[Proposal]:
    """Assume what Taylor's theorem says of a partial sum of the exponential series."""
    for a in goal.show.expr.inside:
        if a.op == "sum" and not any(a in known.expr.inside for known in goal.facts):
            for claim, values in estimates.for_series(goal, a):
                if all(likely(goal, need) for need in _stated(goal, (claim, values))[0]):
                    yield 1, step(goal, logic.lemma, claim=claim, values=values)
                    for b in (b for b in goal.show.expr.atoms if a in b.inside()):
                        yield from _used(goal, (claim, values), partial(_replacing, goal, b))


def _stated(goal: Goal, instance: Instance) -> tuple[list[Fact], list[Fact]]:
    """The instance's premises and conclusions."""
    claim, values = instance
    premises = [leaf for given in claim.given for leaf in leaves(PLAIN.condition(given, True, values))]
    return premises, list(leaves(PLAIN.condition(claim.show, True, values)))


def _used(
    goal: Goal,
    instance: Instance,
    candidates: Callable[[Fact], Iterator[tuple[Expr, Callable[[Goal], Plan | None]]]],
) -> Iterator[Proposal]:
    """Plans that use the instance, or that first split off the points where its premises fail."""
    claim, values = instance
    try:
        premises, conclusions = _stated(goal, instance)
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


def _replacing(goal: Goal, a: Atom, conclusion: Fact) -> Iterator[tuple[Expr, Callable[[Goal], Plan | None]]]:
    if parts := logic.linear(goal.context.simplify(conclusion.expr), a):
        value = together(-parts[1] / parts[0])
        if (bound := _with(goal, a, value)) is not None:
            yield bound, partial(_along, a, value)


def _subtracting(
    goal: Goal, c: Expr, conclusion: Fact
) -> Iterator[tuple[Expr, Callable[[Goal], Plan | None]]]:
    for sign in (1, -1):
        bound = together(goal.show.expr - c * conclusion.expr * sign)
        if len(groups(bound, ("exp",)).keys() - {()}) < len(groups(goal.show.expr, ("exp",)).keys() - {()}):
            yield bound, lambda _: None


def _cancelling(goal: Goal, conclusion: Fact) -> Iterator[tuple[Expr, Callable[[Goal], Plan | None]]]:
    """The conclusion less the multiple of a lemma's that takes away one of its terms."""
    stated = goal.context.simplify(conclusion.expr)
    ours, theirs = (collected(e, lambda a: is_hard(a) or a.op == "root") for e in (goal.show.expr, stated))
    for m in sorted(ours.keys() & theirs.keys() - {()})[:1] if is_inequality(goal) else ():
        yield together(goal.show.expr - ours[m] / theirs[m] * stated), lambda _: None


def _is_elementary(a: Atom) -> bool:
    return a.op == "ln" and all(b.op != "gamma" for b in a.args[0].atoms)


def by_estimates(elementary: bool, goal: Goal) -> Iterator[Proposal]:
    """Elementary estimates are those of ln and exp."""
    for a in _targets(goal):
        for instance in estimates.for_atom(goal, a) if _is_elementary(a) == elementary else ():
            yield from _used(goal, instance, partial(_replacing, goal, a))
    for m, c in (
        groups(goal.show.expr, ("exp",)).items() if elementary and goal.show.op in (">", ">=") else ()
    ):
        for instance in estimates.for_exponential(exponent(m)) if m else ():
            yield from _used(goal, instance, partial(_subtracting, goal, c))


def _matches(goal: Goal, claim: Claim) -> Iterator[dict[str, Expr]]:
    """Values for the claim's variables: namesakes, then what makes its atoms ours, then any variables."""
    theirs = [
        a for leaf in leaves(PLAIN.condition(claim.show)) for a in leaf.expr.inside if a.args and a.free
    ]
    options = {name: [variable(name)] if name in goal.free else [] for name in claim.variables}
    hole = new_name(goal, "x")
    for a, b in product(theirs, goal.show.expr.inside):
        for pattern, actual in zip(a.args, b.args, strict=True) if a.op == b.op else ():
            if len(pattern.free) == 1 and (name := min(pattern.free)) in options:
                options[name] += zeros(
                    goal, together(PLAIN.substitute(pattern, {name: variable(hole)}) - actual), hole
                )
    others = [*map(variable, sorted(goal.free)), *(a.args[0] for a in goal.show.expr.inside if a.op == "exp")]
    choices = [list(dict.fromkeys([*own, *others])) for own in options.values()]
    places = islice(product(*(range(len(c)) for c in choices)), 50 * _MAX_INSTANCES)
    for place in sorted(places, key=sum)[:_MAX_INSTANCES]:
        yield {name: c[k] for name, c, k in zip(options, choices, place, strict=True)}


def by_earlier_claims(claims: Sequence[Claim], goal: Goal) -> Iterator[Proposal]:
    ours = {a for known in (goal.show, *goal.facts) for a in known.expr.inside if a.op != "var" and a.free}
    for claim in claims:
        found = 0
        for values in _matches(goal, claim):
            try:
                premises, conclusions = _stated(goal, (claim, values))
                theirs = {
                    a
                    for f in conclusions
                    for a in goal.context.simplify(f.expr).inside
                    if a.op != "var" and a.free
                }
            except DEAD_ENDS:
                continue
            if (
                found >= 3
                or (theirs and not theirs & ours)
                or not all(likely(goal, need) for need in premises)
            ):
                continue
            plan = step(goal, logic.lemma, claim=claim, values=values)
            if plan and promising(plan) and goal not in plan.holes():
                found += 1
                yield (0 if theirs <= ours else 1), plan
                yield from _used(goal, (claim, values), partial(_cancelling, goal))
                for a in sorted(theirs.intersection(_targets(goal))):
                    yield from _used(goal, (claim, values), partial(_replacing, goal, a))
