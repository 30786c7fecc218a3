"""Induction on an upper limit or an index, with the goal itself or a stronger formula for the invariant."""

from collections.abc import Callable, Iterator

from symlearn.claims.derive import totals
from symlearn.claims.derive.bounds import by_bounds
from symlearn.claims.derive.context import Context, Effort
from symlearn.claims.derive.facts import Fact
from symlearn.claims.derive.instances import positions
from symlearn.claims.derive.shapes import folds, margin, mentions, offset
from symlearn.claims.derive.slack import slacks
from symlearn.kernel.language.sorts import Sort, is_infinite, is_integer
from symlearn.kernel.language.terms import (
    BINDERS,
    ZERO,
    App,
    Cmp,
    Formula,
    Node,
    Quantified,
    Term,
    Var,
    children,
    compare,
    sub,
    substitute,
    variables,
    with_children,
)
from symlearn.kernel.logic.normal import as_term, expand, normal, normal_term
from symlearn.kernel.logic.quantifiers import body_at
from symlearn.kernel.logic.sums import EXTREMES


def by_induction(
    context: Context,
    goal: Quantified,
    effort: Effort,
    start: Fact | None = None,
    advance: Callable[[Context, Var], Fact | None] | None = None,
) -> Fact | None:
    """The first value is a case of its own. The step knows the formula one value earlier.

    `start` is the first case and `advance` proves the step, if the caller knows how.
    """
    if not goal.limits or is_infinite(first := goal.limits[0]):
        return None
    k = Var(context.session.new_name("k"))

    def inside(inner: Context, body: Formula) -> Fact | None:
        def base(here: Context, _: Formula) -> Fact | None:
            ends = (x for x in goal.limits[1:] if not is_infinite(x))
            occupied = filter(None, (here.prove(compare(first, "<=", x), Effort.GLANCE) for x in ends))
            found = start or _base(here.knowing(*occupied), body_at(goal, first), effort)
            return found and here.rewritten(body, k, first, found)

        def step(here: Context, _: Formula) -> Fact | None:
            here.role = "the step of the induction"
            earlier = Quantified(True, goal.body, goal.variable, (first, sub(k, 1)))
            previous = here.by("instance", of=earlier, at=sub(k, 1))
            if previous is None:
                return None
            return advance(here.using(previous), k) if advance else here.using(previous).prove(body, effort)

        return inner.cases(compare(k, "<=", first), body, base, step)

    return context.within("induction", inside, of=goal, name=k.name)


def _base(context: Context, goal: Formula, effort: Effort) -> Fact | None:
    inner = context.knowing()
    inner.role = "the base of the induction"
    return inner.prove(goal, effort)


def on_a_limit(context: Context, goal: Formula, effort: Effort) -> Fact | None:
    k = Var(context.session.new_name("k"))
    context.session.scope = context.scope.with_name(k.name, Sort.INT)
    for last in _counters(context, goal):
        tried = set()
        for invariant in _invariants(context, goal, last, k):
            if normal(invariant) in tried:
                continue
            tried.add(normal(invariant))
            for first in _starts(context, last):
                if not (start := _base(context, substitute(invariant, {k.name: first}), effort)):
                    continue
                if mentions(normal(invariant), "dot"):  # such a step is costly even where it is plain
                    context.session.extend(context.session.method_work // 2)
                every = Quantified(True, invariant, k, (first, last))
                if found := by_induction(context, every, effort, start):
                    context.session.extend(context.session.method_work)
                    final = context.knowing(found).by("instance", of=every, at=last)
                    if final and (done := _concluded(context.using(final), goal, effort)):
                        return done
                break
    return None


def _concluded(context: Context, goal: Formula, effort: Effort) -> Fact | None:
    """The invariant may bound the goal's sum by another, whose terms are bounded."""
    return context.prove(goal, effort) or by_bounds(context, goal, effort)


def _counters(context: Context, goal: Formula) -> list[Var]:
    """The integer variables in upper limits or, if there are none, in indices."""
    limits = [x.args[3] for x in folds(normal(goal)) if variables(x.args[3])]
    names = frozenset().union(*map(variables, limits or [index for _, index in positions(normal(goal))]))
    return [Var(name) for name in sorted(names) if context.scope.sorts[name].sort == Sort.INT]


def _starts(context: Context, last: Var) -> Iterator[Term]:
    """The counter's lower bounds; and one less, where the step may be easier than the first case."""
    bounds = []
    for fact in context.plain_facts(variables(last)):
        if (compared := margin(fact.formula)) and compared[1] in (">", ">="):
            rest = as_term(expand(last) - compared[0] + int(compared[1] == ">"))
            integers = [x for x in variables(rest) if context.scope.sorts[x].sort == Sort.INT]
            if last.name not in variables(rest) and is_integer(rest, integers):
                bounds.append(rest)
    bounds.sort(key=lambda bound: (len(variables(bound)), -(offset(bound, ZERO) or 0)))
    for bound in bounds[:1]:
        yield from (bound, normal_term(sub(bound, 1)))


def _invariants(context: Context, goal: Formula, last: Var, k: Var) -> Iterator[Formula]:
    """The counter may also be a parameter, such as the horizon in a step size, which must then stay."""

    def moved(node: Node, stays: Callable[[App], bool], outside: bool) -> Node:
        if isinstance(node, App) and stays(node):
            return node
        if isinstance(node, App) and node.op in (*BINDERS, "entry", "vector", "random"):
            fixed = 2 if node.op in BINDERS else 1
            head = [
                moved(part, stays, False) if last not in node.args[1:fixed] else part
                for part in node.args[:fixed]
            ]
            return with_children(
                node, [*head, *(substitute(part, {last.name: k}) for part in node.args[fixed:])]
            )
        if node == last and outside:
            return substitute(node, {last.name: k})
        return with_children(node, (moved(part, stays, outside) for part in children(node)))

    found = [substitute(goal, {last.name: k})]
    for outside in (True, False):
        found += [moved(goal, stays, outside) for stays in (lambda _: False, lambda x: x.op in EXTREMES)]
    plain = list({normal(x): x for x in found if k.name in variables(x)}.values())
    stronger = (
        Cmp(compared[1], sub(as_term(compared[0]), slack), ZERO)
        for compared in filter(None, map(margin, plain[:2]))
        if compared[1] in (">", ">=")
        for slack in slacks(context, compared[0], k, last)
    )
    yield from stronger  # there is one only where the terms telescope, and then it is needed
    own = margin(plain[0]) if plain else None
    if own and own[1] in (">", ">="):
        yield from totals.invariants(context, own[0], k, last)
    yield from plain
