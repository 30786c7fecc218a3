"""Bound a mean by the area under a stated bound on its tail."""

from collections.abc import Iterator
from typing import NamedTuple

from symlearn.claims.derive.context import Context, Effort
from symlearn.claims.derive.facts import Fact
from symlearn.claims.derive.probability.finiteness import integrable
from symlearn.claims.derive.probability.forms import bound_on, summands
from symlearn.claims.derive.probability.library import law
from symlearn.claims.derive.probability.stated import about
from symlearn.claims.derive.probability.steps import briefly, chance, one_of, plainly, step
from symlearn.kernel.language.sorts import INFINITY, Sort
from symlearn.kernel.language.terms import (
    ONE,
    ZERO,
    Cmp,
    Formula,
    Quantified,
    Term,
    Var,
    add,
    app,
    compare,
    conjunction,
    implication,
    indicator,
    substitute,
    term,
)
from symlearn.kernel.logic.definedness import finite
from symlearn.kernel.logic.normal import normal_term
from symlearn.kernel.logic.probability import mean


class _Tail(NamedTuple):
    """By a hypothesis, Pr[x op t] <= bound for each t > 0."""

    t: Var
    op: str
    bound: Term


def _stated(context: Context, x: Term) -> Iterator[_Tail]:
    t = Var(context.session.new_name("r"))
    context.session.scope = context.scope.with_name(t.name, Sort.REAL)
    inner = context.knowing(Fact(compare(t, ">", 0)))
    inner.names.add(t.name)
    for op in (">", ">="):
        for fact in about(inner, normal_term(indicator(Cmp(op, x, t)))):
            if (found := bound_on(fact.formula, normal_term(chance(Cmp(op, x, t))))) and "<" in found[0]:
                yield _Tail(t, op, found[1])


def by_its_tail(context: Context, x: Term, bound: Term) -> Fact | None:
    """E[x] <= c + the area beyond c, where c is 0 or a term of the bound."""
    for tail in _stated(context, x):
        for start in (ZERO, *(part for part in summands(bound) if part != bound)):
            area = app("integral", tail.bound, tail.t, start, INFINITY)
            enough = context.prove(Cmp("<=", add(start, area), bound), Effort.DIRECT)
            if enough and (found := _below(context, x, tail, start)):
                values = {"y": mean(x), "a": add(start, area), "b": bound}
                return law(context, ["y <= a", "a <= b"], "y <= b", [found, enough], **values)
    return None


def _below(context: Context, x: Term, tail: _Tail, start: Term) -> Fact | None:
    t, height = tail.t, chance(Cmp(">", x, tail.t))
    whole = app("integral", height, t, 0, INFINITY)
    equal = step(context, "tail", [plainly(context, compare(x, ">=", 0))], of=x)
    flags = {"a": app("finite", mean(x)), "b": app("finite", whole)}
    converges = law(context, ["a == b", "a == 1"], "b == 1", [equal, integrable(context, x)], **flags)
    later = plainly(context, compare(start, ">=", 0))
    if (parts := step(context, "cut", [converges, later], of=whole, at=start)) is None:
        return None

    def at_a_point(here: Context, goal: Formula, value: Term) -> Fact | None:
        events = [(Cmp(">", x, value), False), (Cmp(">=", x, value), True)]
        implied = law(here, [], "not (x > t) or x >= t", [], x=x, t=value)
        return briefly(here, goal, *([one_of(here, events, implied)] if tail.op == ">=" else []))

    def compared(top: Term, first: Term, last: Term) -> Fact | None:
        """That the area under the tail is at most that under `top`."""
        inside = conjunction([Cmp("<", first, t), *([Cmp("<", t, last)] if last != INFINITY else [])])
        goal = Cmp("<=", height, top)

        def anywhere(inner: Context, _: Formula, value: Term) -> Fact | None:
            that, then = (substitute(part, {t.name: value}) for part in (inside, goal))
            return inner.within("assume", lambda here, _: at_a_point(here, then, value), that=that, then=then)

        areas = [app("integral", body, t, first, last) for body in (top, height)]
        facts = [parts, later, context.for_all(Quantified(True, implication(inside, goal), t), anywhere)]
        facts.append(context.prove(finite(areas[0]), Effort.DIRECT))
        return step(context, "pointwise", facts, weights=[ONE, term(-1)], of=areas, relation=">=")

    box, area = app("integral", 1, t, 0, start), app("integral", tail.bound, t, start, INFINITY)
    facts = [equal, parts, compared(ONE, ZERO, start), compared(tail.bound, start, INFINITY)]
    facts.append(context.prove(Cmp("<=", box, start), Effort.DIRECT))
    given = ["y == w", "w == p + q", "p <= b", "q <= a", "b <= c"]
    head, rest = app("integral", height, t, 0, start), app("integral", height, t, start, INFINITY)
    return law(
        context, given, "y <= c + a", facts, y=mean(x), w=whole, p=head, q=rest, b=box, a=area, c=start
    )
