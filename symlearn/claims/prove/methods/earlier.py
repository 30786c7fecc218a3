"""Apply the claims that were proved earlier, and are named under `using`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, product

from symlearn.claims.prove.methods.bounding import applying, replacing, stated, targets
from symlearn.claims.prove.methods.estimates import Instance
from symlearn.claims.prove.methods.plans import DEAD_ENDS, Plan, Proposal, new_name, promising, step
from symlearn.claims.prove.methods.sampling import Point, likely, sample
from symlearn.claims.prove.methods.shapes import (
    collected,
    is_hard,
    is_inequality,
    zeros,
)
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.scalar import logic
from symlearn.kernel.scalar.algebra import Atom, Expr, together, variable
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.facts import Fact, leaves
from symlearn.kernel.scalar.goals import Goal

_MAX_INSTANCES, _MAX_USES = 200, 3


def _cancelling(goal: Goal, conclusion: Fact) -> Iterator[tuple[Expr, Callable[[Goal], Plan | None]]]:
    """The conclusion less the multiple of a lemma's that takes away one of its terms."""
    margin = goal.context.simplify(conclusion.expr)
    ours, theirs = (collected(e, lambda a: is_hard(a) or a.op == "root") for e in (goal.show.expr, margin))
    for m in sorted(ours.keys() & theirs.keys() - {()})[:1] if is_inequality(goal) else ():
        yield together(goal.show.expr - ours[m] / theirs[m] * margin), lambda _: None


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


def _may_apply(goal: Goal, premises: Sequence[Fact], values: dict[str, Expr]) -> bool:
    """Whether a lemma's premises hold at a few sample points. This is cheaper than stating the instance."""
    for point in sample(goal)[:3]:
        image = Point(point.number, frozenset())
        image.atoms = {name: point.value(x) for name, x in values.items()}
        if any(image.sign(need.expr) not in (*need.signs, None) for need in premises):
            return False
    return True


def _relevant(goal: Goal, claim: Claim) -> Iterator[tuple[int, Plan, Instance, set[Atom]]]:
    """Instances about the goal's functions: a penalty, the plan that assumes one, it, and its functions."""
    ours = _functions(known.expr for known in (goal.show, *goal.facts))
    general = stated((claim, {}))[0]
    for values in _matches(goal, claim):
        if _may_apply(goal, general, values):
            with suppress(*DEAD_ENDS):
                premises, conclusions = stated((claim, values))
                theirs = _functions(goal.context.simplify(known.expr) for known in conclusions)
                if (theirs & ours or not theirs) and all(likely(goal, need) for need in premises):
                    plan = step(goal, logic.lemma, claim=claim, values=values)
                    if plan and promising(plan) and goal not in plan.holes():
                        yield (0 if theirs <= ours else 1), plan, (claim, values), theirs


def _functions(expressions: Iterable[Expr]) -> set[Atom]:
    return {a for e in expressions for a in e.inside if a.op != "var" and a.free}


def by_earlier_claims(claims: Sequence[Claim], goal: Goal) -> Iterator[Proposal]:
    for claim in claims:
        for penalty, plan, instance, functions in islice(_relevant(goal, claim), _MAX_USES):
            yield penalty, plan
            yield from applying(goal, instance, partial(_cancelling, goal))
            for a in sorted(functions.intersection(targets(goal))):
                yield from applying(goal, instance, partial(replacing, goal, a))
