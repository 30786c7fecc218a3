"""Use the equations among some facts to remove unknown terms, so that a leaf has few variables."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, cast

from symlearn.claims.derive.context import Context
from symlearn.claims.derive.facts import Fact
from symlearn.claims.derive.shapes import all_unknowns, margin, solved, unknowns
from symlearn.kernel.language.sorts import is_vector
from symlearn.kernel.language.terms import TRUE, App, Cmp, Formula, Term, subterms
from symlearn.kernel.logic.normal import expand, normal, normal_term
from symlearn.kernel.logic.quantifiers import replaced


class Reduced(NamedTuple):
    goal: Formula
    facts: list[Fact]
    restore: Callable[[Fact | None], Fact | None]  # from this goal to the one that was asked


def without_equations(
    context: Context, goal: Formula, facts: Sequence[Fact], only: Callable[[App], bool] = lambda _: True
) -> Reduced:
    has_norms = any(x.op == "norm" for x in all_unknowns([goal, *(fact.formula for fact in facts)]))
    for equation in facts:
        if (solution := _solution(equation.formula, has_norms)) is None or not only(solution[0]):
            continue
        old, new = solution
        rest = [_rewritten(fact, old, new, equation) for fact in facts if fact is not equation]
        distinct = {normal(fact.formula): fact for fact in reversed(rest)}
        before = normal(goal)
        inner = without_equations(
            context,
            replaced(before, old, new),
            [distinct[x] for x in reversed(distinct) if x != TRUE],
            only,
        )
        if old not in unknowns(goal) and normal(replaced(before, old, new)) == before:
            return inner

        def restore(found: Fact | None) -> Fact | None:
            shown = inner.restore(found)  # noqa: B023
            return shown and Fact(goal, "equal", {"old": old, "new": new, "then": before}, (equation, shown))  # noqa: B023

        return inner._replace(restore=restore)
    return Reduced(goal, list(facts), lambda found: found)


def defines_a_vector(formula: Formula) -> bool:
    return isinstance(formula, Cmp) and formula.op == "==" and is_vector(formula.left)


def _solution(formula: Formula, has_norms: bool) -> tuple[App, Term] | None:
    """The unknown on the left if there is one, as in a recurrence. A norm's square must keep its products."""
    if isinstance(formula, Cmp) and formula.op == "==" and is_vector(formula.left):
        old = normal_term(formula.left)
        fits = isinstance(old, App) and expand(old).lone and old not in subterms(normal_term(formula.right))
        return (cast(App, old), formula.right) if fits else None
    if (compared := margin(formula)) is None or compared[1] != "==":
        return None
    left = normal_term(formula.left) if isinstance(formula, Cmp) else None
    for x in sorted(unknowns(formula), key=lambda x: (x != left, -x.size)):
        if not (has_norms and x.op in ("dot", "norm")) and (value := solved(compared[0], x)) is not None:
            return x, value
    return None


def _rewritten(fact: Fact, old: Term, new: Term, equation: Fact) -> Fact:
    # The normal form of an equation between vectors no longer says which it defines.
    before = fact.formula if defines_a_vector(fact.formula) else normal(fact.formula)
    if (after := replaced(before, old, new)) == before or normal(after) == normal(before):
        return fact
    return Fact(after, "rewrite", {"old": old, "new": new, "of": before}, (equation, fact))
