"""Rules for integers, sums and products."""

from symlearn.kernel.evidence import demand
from symlearn.kernel.language.terms import FOLDS, Term, fresh, substitute
from symlearn.kernel.scalar.algebra import Atom, Expr, lift, total, variable
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.display import as_term
from symlearn.kernel.scalar.domains import defined
from symlearn.kernel.scalar.facts import Fact, fact, free
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.logic import linear, proper, replaced
from symlearn.kernel.scalar.order import inequality

MAX_VALUES = 1000


def _moved(e: Expr, name: str, value: Expr) -> Term:
    """Substituted as a term, so that no cancellation hides an undefined part."""
    return substitute(as_term(e), {name: as_term(value)})


def values(goal: Goal, target: Expr) -> list[Goal]:
    """Take each value of a bounded integer in turn."""
    a, (low, high) = proper(target), goal.context.range(target).whole()
    demand(goal.context.is_integer(target), "only an integer has a list of values")
    demand(not (low.infinite or high.infinite) and high.value - low.value < MAX_VALUES, "too many values")

    def case(k: Expr) -> list[Goal]:
        # Unlike a variable, a function's value says something about its arguments.
        equal = [] if a.op == "var" else [fact(target - k, "==")]
        if a.op in ("floor", "ceil"):
            gap = (a.args[0] - k) * (1 if a.op == "floor" else -1)
            equal = [fact(gap, ">="), fact(gap - 1, "<")]
        return replaced(goal, {a: k}, *equal)

    every = range(int(low.value.p), int(high.value.p) + 1)
    return defined(goal, target) + [found for k in every for found in case(lift(k))]


def induction(goal: Goal, name: str, base: Expr, rising: bool) -> list[Goal]:
    """Induct up from the base, or down. The step also shows that the hypotheses held one value earlier."""
    n, sign = variable(name), 1 if rising else -1
    demand(name in goal.integers, f"{name} is not an integer")
    demand(
        name not in base.free and goal.context.is_integer(base),
        "the base must be an integer without the variable",
    )
    moving = [known for known in goal.given if name in free(known)]
    earlier = [known for known in moving if isinstance(known, Fact)]
    demand(earlier == moving, "split the disjunctions about the variable first")

    checks = [*defined(goal, base), *goal.asking(fact((n - base) * sign, ">="))]
    checks += replaced(goal, {name: base})
    # The step is stated from n to n + sign, which reads better than from n - sign to n.
    later = [PLAIN.instance(known, {name: n + sign}) for known in goal.given]
    show = fact(PLAIN.substitute(goal.show.expr, {name: n + sign}), goal.show.op)
    step = Goal(goal.integers, (*later, fact((n - base) * sign, ">=")), show)
    checks += defined(step, goal.show.expr, *(known.expr for known in earlier))
    checks += [check for known in earlier for check in step.asking(known)]
    return checks + step.assuming(*earlier, goal.show)


def _fold(target: Expr) -> Atom:
    demand(proper(target).op in FOLDS, "the rule needs a sum or a product")
    return proper(target)


def _each_index(goal: Goal, a: Atom, *others: Expr) -> tuple[Expr, Goal]:
    """A new index, and the goal with that index in the range of the sum."""
    name = fresh("i", goal.free.union(goal.integers, a.free, *(e.free for e in others)))
    i, (_, _, first, last) = variable(name), a.args
    return i, Goal(
        goal.integers | {name}, (*goal.given, fact(i - first, ">="), fact(last - i, ">=")), goal.show
    )


def _body(a: Atom, i: Expr) -> Expr:
    return PLAIN.substitute(a.args[0], {proper(a.args[1]): i})


def cut(goal: Goal, target: Expr, after: Expr) -> list[Goal]:
    """Cut a sum or product in two."""
    a = _fold(target)
    body, index, first, last = a.args
    demand(goal.context.is_integer(after), "the cut must be at an integer")
    checks = [*defined(goal, target, after), *goal.asking(fact(after - first + 1, ">="))]
    checks += goal.asking(fact(last - after, ">="))
    head, tail = (PLAIN.apply(a.op, body, index, *ends) for ends in ((first, after), (after + 1, last)))
    whole = head + tail if a.op == "sum" else head * tail
    return checks + replaced(goal, {a: whole})


def logarithms(goal: Goal, target: Expr) -> list[Goal]:
    """A product of positive factors is the exponential of a sum."""
    a = _fold(target)
    demand(a.op == "prod", "the rule needs a product")
    i, each = _each_index(goal, a)
    whole = PLAIN.apply("exp", PLAIN.apply("sum", PLAIN.apply("ln", a.args[0]), *a.args[1:]))
    checks = [*defined(goal, target), *each.asking(fact(_body(a, i), ">"))]
    return checks + replaced(goal, {a: whole})


def termwise(goal: Goal, target: Expr, name: str, partial: Expr) -> list[Goal]:
    """Bound the sums over the target's range by a telescope: `partial` is its value before index `name`."""
    a, e = _fold(target), inequality(goal)
    first, last = a.args[2:]
    i, each = _each_index(goal, a, partial)
    terms = []
    for b in e.atoms:
        if b.op == "sum" and b.args[2:] == (first, last) and (parts := linear(e, b)):
            terms.append(parts[0] * _body(b, i))
            e = parts[1]
    demand(bool(terms), "the conclusion is not linear in the sum")
    here, after, start, end = (_moved(partial, name, x) for x in (i, i + 1, first, last + 1))
    checks = [
        *goal.asking(fact(last - first + 1, ">=")),
        *defined(each, here, after),
        *defined(goal, start, end),
    ]
    checks += each.asking(fact(total(terms) - PLAIN.expr(after) + PLAIN.expr(here), ">="))
    return checks + goal.asking(fact(e + PLAIN.expr(end) - PLAIN.expr(start), goal.show.op))
