"""Divide a budget, such as epsilon, among several terms, and bound each by its own share."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from flint import fmpq

from symlearn.claims.prove.methods.plans import Plan, Proposal, each, step
from symlearn.claims.prove.methods.sampling import likely, sample, seen
from symlearn.claims.prove.methods.shapes import COMBINATORIAL, collected, is_hard, is_inequality
from symlearn.kernel.numbers.rationals import to_fmpq
from symlearn.kernel.scalar import order
from symlearn.kernel.scalar.algebra import Atom, Expr, monomial, together, total
from symlearn.kernel.scalar.facts import fact
from symlearn.kernel.scalar.goals import Goal

_MAX_COSTS = 6
_DENOMINATORS = (4, 6, 8, 10, 12, 20, 100)  # of the shares that authors choose
_ROUNDING = 1e-12

# What tells one term from the next, coarsest first.
_MARKS: tuple[Callable[[Atom], bool], ...] = (
    lambda a: a.op in COMBINATORIAL,
    lambda a: a.op == "exp",
    lambda a: is_hard(a) and a.op != "ln",
    lambda a: is_hard(a) or a.op == "root",
)


def _allotted(goal: Goal, budget: Expr, costs: list[Expr]) -> Iterator[list[fmpq]]:
    """Shares that total 1 and cover each cost on the sample: equal ones, and the simplest others."""
    ratios = ([point.value(cost) / point.value(budget) for point in sample(goal)] for cost in costs)
    needs = [max((float(x) for x in own if x.is_finite()), default=0) - _ROUNDING for own in ratios]
    if sum(needs) > 1:
        return
    if max(needs) * len(needs) <= 1:
        yield [fmpq(1, len(needs))] * len(needs)
    for denominator in _DENOMINATORS:
        parts = [max(1, -(-Fraction(need) * denominator // 1)) for need in needs]
        if sum(parts) <= denominator:
            yield [to_fmpq(Fraction(part, sum(parts))) for part in parts]
            return


def one_by_one(goal: Goal, margins: list[Expr]) -> Plan | None:
    """The conclusion is the sum of the margins. Leave a goal for each; only the last need be strict."""
    if len(margins) == 1:
        return None
    rest = together(total(margins[1:]))
    following = goal.asking(fact(rest, goal.show.op))
    plan = step(goal, order.exceeds, bound=rest, strict=False)
    return each(plan, lambda part: one_by_one(part, margins[1:]) if part in following else None)


def shares(goal: Goal) -> Iterator[Proposal]:
    e = goal.show.expr
    for mark in _MARKS if is_inequality(goal) else ():
        parts = (monomial(m) * c for m, c in collected(e, mark).items() if m)
        costs = [together(-part) for part in parts if 1 not in seen(goal, part)]
        if 2 <= len(costs) <= _MAX_COSTS:
            budget = together(e + total(costs))
            for allotted in dict.fromkeys(map(tuple, _allotted(goal, budget, costs))):
                margins = [
                    together(budget * share - cost) for share, cost in zip(allotted, costs, strict=True)
                ]
                if all(likely(goal, fact(margin, ">=")) for margin in margins):
                    yield 0, one_by_one(goal, margins)
