"""Rounding, induction and recurrences."""

from collections.abc import Iterator
from functools import partial

from flint import fmpq

from symlearn.claims.prove.methods.plans import Plan, Proposal, new_name, step, then
from symlearn.claims.prove.methods.sampling import likely
from symlearn.claims.prove.methods.shapes import limits, symbol
from symlearn.claims.prove.methods.tidying import atoms, split
from symlearn.kernel.language.terms import FOLDS
from symlearn.kernel.scalar import discrete, logic, order
from symlearn.kernel.scalar.algebra import ZERO, Atom, Expr, raised, together, variable
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.facts import fact, leaves
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.library import lemma_claim

_RECURSIVE = (*FOLDS, "factorial", "binomial", "sauer", "^", "exp")


def rounding(goal: Goal) -> Iterator[Proposal]:
    e = goal.show.expr
    if goal.show.op == ">=" and any(a.op in ("floor", "ceil") for a in e.atoms):
        yield 0, step(goal, order.tighten)


def _remainders(gap: Expr, count: int, goal: Goal) -> Plan | None:
    plan = split(goal, fact(gap, ">")) if count > 1 else None
    return then(plan, partial(_remainders, gap - 1, count - 1)) or plan


def residues(goal: Goal) -> Iterator[Proposal]:
    """Name floor(n/2) or the like, and take each remainder in turn."""
    for a in goal.show.expr.inside:
        if a.op in ("floor", "ceil") and a.free:
            x, name = a.args[0], new_name(goal, "k")
            for q in [q for q in (2, 3, 4) if goal.context.is_integer(x * q)][:1]:
                plan = step(goal, logic.lemma, claim=lemma_claim(a.op), values={"x": x})
                plan = then(plan, partial(_named, a, name))
                gap = (x - variable(name)) * (q if a.op == "floor" else -q)
                yield 0, then(plan, partial(_remainders, gap, q))


def _named(a: Atom, name: str, goal: Goal) -> Plan | None:
    return step(goal, logic.generalise, target=raised(a), name=name)


def induction(goal: Goal) -> Iterator[Proposal]:
    assumed = {a for known in goal.facts for a in known.expr.inside}
    for name in sorted(goal.integers & goal.show.expr.free):
        recursive = [a for a in goal.show.expr.inside if a.op in _RECURSIVE and name in a.free]
        if recursive and not any(a.op in _RECURSIVE and name in a.free for a in assumed):
            # The step is likely to work only if it sets something beside its neighbour.
            steady = [
                a for a in recursive if a.op != "exp" and (a.op != "sauer" or name not in a.args[0].free)
            ]
            penalty = 0 if steady else 2 if all(a.op == "exp" for a in recursive) else 5
            for rising in (True, False):
                for base in limits(goal, symbol(name), below=rising):
                    yield (
                        penalty if rising else penalty + 1,
                        step(goal, discrete.induction, name=name, base=base, rising=rising),
                    )


def by_identity(goal: Goal, name: str, a: Atom, values: dict[str, Expr]) -> Plan | None:
    """Rewrite an atom by the recurrence that defines it."""
    claim = lemma_claim(name)
    for need in (leaf for given in claim.given for leaf in leaves(PLAIN.condition(given, True, values))):
        if not likely(goal, need):
            return split(goal, need)
    parts = logic.linear(next(leaves(PLAIN.condition(claim.show, True, values))).expr, a)
    if parts is None:
        return None
    plan = step(goal, logic.lemma, claim=claim, values=values)
    return then(
        plan, lambda rest: step(rest, logic.rewrite, target=raised(a), value=together(-parts[1] / parts[0]))
    )


def negative_bases(goal: Goal) -> Iterator[Proposal]:
    """Take the sign out of a whole power of a negative number."""
    for a in atoms(goal):
        if a.op == "^" and goal.context.signs(a.args[0]) == {-1} and goal.context.is_integer(a.args[1]):
            yield 0, by_identity(goal, "negative-base", a, {"x": a.args[0], "k": a.args[1]})
            return


def cut(goal: Goal, a: Atom, after: Expr) -> Plan | None:
    first, last = a.args[2:]
    for need in (fact(after - first + 1, ">="), fact(last - after, ">=")):
        if not likely(goal, need):
            return then(
                split(goal, need), lambda rest: step(rest, discrete.cut, target=raised(a), after=after)
            )
    return step(goal, discrete.cut, target=raised(a), after=after)


def _gap(x: Expr, y: Expr) -> fmpq:
    return (x - y).rational or fmpq(0)


def neighbours(goal: Goal) -> Iterator[Proposal]:
    """Express a sum by a shorter one that the goal also mentions."""
    every = atoms(goal)
    for a in (a for a in every if a.op in FOLDS or a in goal.show.expr.inside):
        for b in (b for b in every if b.op == a.op and b != a):
            if a.op in FOLDS and a.args[:2] == b.args[:2]:
                if a.args[2] == b.args[2] and _gap(a.args[3], b.args[3]) > 0:
                    yield 0, cut(goal, a, b.args[3])
                elif a.args[3] == b.args[3] and _gap(b.args[2], a.args[2]) > 0:
                    yield 0, cut(goal, a, b.args[2] - 1)
            elif a.op == "binomial" and all(
                (x - y).rational is not None for x, y in zip(a.args, b.args, strict=True)
            ):
                yield 0, _factorials(goal)
                return
            elif a.op == "sauer" and _gap(a.args[0], b.args[0]) > 0:
                yield 0, by_identity(goal, "pascal", a, {"n": a.args[0], "d": a.args[1]})
            elif a.op == "sauer" and a.args[0] == b.args[0] and _gap(a.args[1], b.args[1]) > 0:
                yield 0, by_identity(goal, "sauer", a, {"n": a.args[0], "d": a.args[1]})
    for a in every:
        if (
            a.op in FOLDS
            and _gap(a.args[3], ZERO) == 0
            and not likely(goal, need := fact(a.args[3] - a.args[2] + 1, ">="))
        ):
            yield 0, split(goal, need)


def _factorials(goal: Goal) -> Plan | None:
    """Write every binomial coefficient by factorials, so that neighbours cancel."""
    a = next((a for a in atoms(goal) if a.op == "binomial"), None)
    plan = by_identity(goal, "binomial", a, {"n": a.args[0], "k": a.args[1]}) if a else None
    return (then(plan, _factorials) or plan) if plan and plan.rule is logic.lemma else plan


def unfolding(goal: Goal) -> Iterator[Proposal]:
    yield 0, _factorials(goal)
    for a in goal.show.expr.inside:
        if a.op == "sauer":
            yield 2, by_identity(goal, "sauer", a, {"n": a.args[0], "d": a.args[1]})
        elif a.op == "prod":
            yield 1, step(goal, discrete.logarithms, target=raised(a))
