"""Divide a budget, such as epsilon, among several terms, and bound each by its own share."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from flint import fmpq

from symlearn.claims.prove.methods.plans import Plan, Proposal, each, step
from symlearn.claims.prove.methods.sampling import likely, sample, seen
from symlearn.claims.prove.methods.shapes import COMBINATORIAL, collected, is_inequality, is_transcendental
from symlearn.kernel.numbers.rationals import to_fmpq
from symlearn.kernel.scalar import order
from symlearn.kernel.scalar.algebra import Atom, Expr, monomial, together, total
from symlearn.kernel.scalar.facts import fact
from symlearn.kernel.scalar.goals import Goal

_MAX_COSTS = 6
_DENOMINATORS = (4, 6, 8, 10, 12, 20, 100)  # of the shares that authors choose
_ROUNDING = 1e-12


def _marks(goal: Goal) -> list[Callable[[Atom], bool]]:
    """Kinds of atom that tell one term from the next."""
    sizes = goal.integers.union(a for m in goal.show.expr.terms for a, k in m if k < 0)
    return [
        lambda a: a.op in COMBINATORIAL,
        lambda a: a in sizes if a.op == "var" else a.op not in ("ln", "poly"),
        lambda a: a.op == "exp",
        lambda a: a.op not in ("var", "ln", "poly"),
    ]


def _allotted(goal: Goal, budget: Expr, costs: list[Expr]) -> Iterator[list[fmpq]]:
    """Shares that total 1 and cover each cost on the sample: equal ones, and the simplest others."""
    ratios = ([point.value(cost) / point.value(budget) for point in sample(goal)] for cost in costs)
    needs = [max((float(x) for x in own if x.is_finite()), default=0) - _ROUNDING for own in ratios]
    if sum(needs) > 1 or seen(goal, budget) - {0} != {1}:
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


def _one_kind(e: Expr, mark: Callable[[Atom], bool]) -> bool:
    return len({a.op for a in e.atoms if a.free and mark(a)}) == 1


def shares(goal: Goal) -> Iterator[Proposal]:
    """A budget that has functions of its own is a guess, and is divided only among terms of one kind."""
    e = goal.show.expr
    for mark in _marks(goal) if is_inequality(goal) else ():
        parts = (monomial(m) * c for m, c in collected(e, mark).items() if m)
        costs = [together(-part) for part in parts if 1 not in seen(goal, part)]
        if 2 <= len(costs) <= _MAX_COSTS:
            budget = together(e + total(costs))
            if is_transcendental(budget) and not _one_kind(e, mark):
                continue
            allotments = dict.fromkeys(map(tuple, _allotted(goal, budget, costs)))
            for allotted in allotments:
                margins = [
                    together(budget * share - cost) for share, cost in zip(allotted, costs, strict=True)
                ]
                if all(likely(goal, fact(margin, ">=")) for margin in margins):
                    yield 1 if is_transcendental(budget) else 0, one_by_one(goal, margins)
            if allotments:
                return
