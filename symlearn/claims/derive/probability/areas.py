"""Bound a mean by the area under a bound on its tail."""

from itertools import islice
from typing import NamedTuple, cast

from symlearn.claims.derive.context import Context, Effort
from symlearn.claims.derive.facts import Fact
from symlearn.claims.derive.probability import events
from symlearn.claims.derive.probability.finiteness import integrable
from symlearn.claims.derive.probability.forms import logarithm, simplified, summands
from symlearn.claims.derive.probability.library import law
from symlearn.claims.derive.probability.steps import chance, plainly, step
from symlearn.claims.refute.landmarks import solve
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
    substitute,
    term,
)
from symlearn.kernel.logic.definedness import finite
from symlearn.kernel.logic.normal import normal_term
from symlearn.kernel.logic.probability import mean


class _Tail(NamedTuple):
    """It is likely that Pr[x > t] <= bound, at least for large t."""

    t: Var
    bound: Term


def by_its_tail(context: Context, x: Term, bound: Term) -> Fact | None:
    """E[x] <= c + the area beyond c, where c is 0, a term of the bound, or where the tail's bound is 1."""
    t = Var(context.session.new_name("r"))
    context.session.scope = context.scope.with_name(t.name, Sort.REAL)
    inner = context.knowing(Fact(compare(t, ">", 0)))
    inner.names.add(t.name)
    if not plainly(context, compare(x, ">=", 0)) or not (height := events.guess(inner, Cmp(">", x, t))):
        return None
    own = [part for part in summands(bound) if part != bound]
    crossing = [simplified(context.scope, c) for c in islice(solve(t.name, logarithm(height), ZERO), 1)]
    for start in dict.fromkeys(map(normal_term, (ZERO, *own, *crossing, ONE))):
        area = app("integral", height, t, start, INFINITY)
        enough = context.prove(Cmp("<=", add(start, area), bound), Effort.DIRECT)
        if enough and (found := _below(context, x, _Tail(t, height), start)):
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
        return events.at_most(here, Cmp(">", x, value), cast(Cmp, goal).right)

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
