"""Steps that lose nothing: use equations, settle piecewise functions, drop what is irrelevant."""

from collections.abc import Iterator
from functools import partial

from symlearn.claims.prove.methods.plans import Plan, Proposal, each, forgetting, promising, step, then
from symlearn.claims.prove.methods.sampling import sample, seen
from symlearn.claims.prove.methods.shapes import is_affine, is_transcendental, symbol
from symlearn.kernel.scalar import definitions, logic
from symlearn.kernel.scalar.algebra import Atom, factor, raised
from symlearn.kernel.scalar.facts import ABSURD, Fact, Junction, fact, free, leaves
from symlearn.kernel.scalar.goals import Goal

_PIECEWISE = ("^", "abs", "max", "min", "kl", "entropy")


def atoms(goal: Goal) -> list[Atom]:
    """Those of the conclusion, innermost first, and then those of the hypotheses."""
    every = (goal.show, *(leaf for known in goal.given for leaf in leaves(known)))
    return list(dict.fromkeys(a for known in every for a in known.expr.inside))


def equations(goal: Goal) -> Iterator[Proposal]:
    solved = [
        (name, b) for name in sorted(goal.free) for _, b in logic.bounds(goal, symbol(name)) if b.op == "=="
    ]
    solved.sort(key=lambda item: item[0] in goal.integers and not goal.context.is_integer(item[1].value))
    if solved:
        yield 0, step(goal, logic.eliminate, name=solved[0][0])
    for a in goal.show.expr.inside:
        for _, bound in logic.bounds(goal, a):
            if bound.op == "==" and a.op not in ("var", "exp", "root", "poly"):
                yield 0, step(goal, logic.rewrite, target=raised(a), value=bound.value)


def irrelevant(goal: Goal) -> Iterator[Proposal]:
    """Eliminate variables that the conclusion lacks: first only where that is exact, then all."""
    if goal.show == ABSURD or not sample(goal):
        return
    for exact in (True, False):
        plan = _eliminated(goal, exact)
        if promising(plan):
            yield 0, plan
            return


def _eliminated(goal: Goal, exact: bool) -> Plan | None:
    linked = set(goal.show.expr.free)
    for _ in goal.given:
        linked = linked.union(*(free(known) for known in goal.given if free(known) & linked))
    for name in sorted(goal.free - goal.show.expr.free):
        solved = len(list(logic.bounds(goal, symbol(name))))
        if not exact or name not in linked or solved == sum(name in free(known) for known in goal.given):
            plan = step(goal, logic.eliminate, name=name)
            return then(plan, lambda rest: _eliminated(rest, exact)) or plan
    return None


def leftovers(goal: Goal) -> Iterator[Proposal]:
    """Forget a constant bound on a Sauer sum or the like, which an induction would have to prove again."""
    for k, known in enumerate(goal.given):
        if (
            isinstance(known, Fact)
            and len(known.expr.atoms) == 1
            and known.expr.atoms[0].op in ("sauer", "binomial")
        ):
            yield 0, step(goal, logic.forget, hypothesis=k)
            return


def disjunctions(goal: Goal) -> Iterator[Proposal]:
    for k, known in enumerate(goal.given):
        if isinstance(known, Junction):
            if promising(without := step(goal, logic.forget, hypothesis=k)):
                yield 0, without
            yield 0, step(goal, logic.either, hypothesis=k)
            return


def split(goal: Goal, on: Fact) -> Plan | None:
    """Cases, without assuming anything from the sample: a case that it lacks is refuted in its turn."""
    plan = step(goal, logic.cases, on=on)
    return plan if plan and goal not in plan.holes() else None


def open_conditions(goal: Goal, a: Atom) -> Iterator[Fact]:
    """Comparisons on which the atom's definition turns, and which the context leaves open."""
    context = goal.context
    for case in definitions.cases(a.op):
        needs = list(
            leaves(context.condition(case.condition, True, dict(zip(case.parameters, a.args, strict=True))))
        )
        if all(context.signs(need.expr) & need.signs for need in needs):
            yield from (need for need in needs if not context.shows(need))


def _questions(goal: Goal, a: Atom) -> Iterator[Fact]:
    if a.op in _PIECEWISE:
        yield from open_conditions(goal, a)
    if a.op in ("ln", "root") and a.free and list((powers := factor(a.args[0])[1]).values()) != [1]:
        for part in sorted(powers, key=lambda part: len(part.terms)):
            if goal.context.signs(part) >= {-1, 1}:
                yield fact(part, "<=" if seen(goal, part) <= {-1, 0} else ">=")


def _without_case(goal: Goal, case: Goal) -> Plan | None:
    """A bound on abs(u) holds for u and for -u everywhere, so the hard condition of the case can go."""
    new = [known for known in case.facts if known not in goal.given]
    return plan if len(new) == 1 and promising(plan := forgetting(new[0], case)) else None


def pieces(goal: Goal) -> Iterator[Proposal]:
    """Settle the piecewise functions of the conclusion."""
    return _pieces(goal, everywhere=False)


def all_pieces(goal: Goal) -> Iterator[Proposal]:
    """Settle those of the hypotheses too."""
    return _pieces(goal, everywhere=True)


def _pieces(goal: Goal, everywhere: bool) -> Iterator[Proposal]:
    for a in atoms(goal) if everywhere else goal.show.expr.inside:
        for question in _questions(goal, a):
            if plan := split(goal, question):
                lasting = everywhere or a.op != "abs" or not is_transcendental(question.expr)
                yield 0, plan if lasting else each(plan, partial(_without_case, goal))
                return


def plain_conflicts(goal: Goal) -> Iterator[Proposal]:
    """Were the conclusion false, the ranges alone would refute a nonlinear hypothesis."""
    curved = [
        k for k, known in enumerate(goal.given) if isinstance(known, Fact) and not is_affine(known.expr)
    ]
    for k in curved[:4] if len(goal.show.expr.atoms) == 1 else ():
        if (plan := step(goal, logic.contrapose, hypothesis=k, negated=True)) and not plan.parts:
            yield 0, plan


def contradiction(goal: Goal) -> Iterator[Proposal]:
    """With no point in sight, some hypothesis is probably false wherever the others hold."""
    if not sample(goal):
        for k in range(len(goal.given)):
            plan = step(goal, logic.contrapose, hypothesis=k, negated=False)
            if plan and all(map(sample, plan.holes())):
                yield 0, plan


def relations(goal: Goal) -> Iterator[Proposal]:
    """Equality is two inequalities, and `!=` is one."""
    e = goal.show.expr
    if goal.show.op == "==":
        yield (
            1,
            then(
                step(goal, logic.have, claim=fact(e, ">=")),
                lambda g: step(g, logic.have, claim=fact(e, "<=")),
            ),
        )
    elif goal.show.op == "!=":
        for op in "><":
            yield 0, step(goal, logic.have, claim=fact(e, op))
        yield 1, split(goal, goal.show)
