"""The rules for integers, sums and products."""

from collections.abc import Callable

from symlearn.kernel.language.terms import (
    App,
    Cmp,
    Formula,
    Not,
    Or,
    Term,
    Var,
    add,
    app,
    compare,
    fresh,
    mul,
    sub,
    substitute,
)
from symlearn.kernel.scalar.algebra import Atom, Expr
from symlearn.kernel.scalar.facts import free
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.logic import linear, proper
from symlearn.reports.coq.lemmas import specified
from symlearn.reports.coq.rules import conclude, replace_atom
from symlearn.reports.coq.shapes import leaf, number, shape, stated
from symlearn.reports.coq.statements import all_of, domain, whole
from symlearn.reports.coq.steps import Lambda, Piece, Step, block, new_variable
from symlearn.reports.coq.syntax import NAMES
from symlearn.reports.coq.work import Work


def each_value(
    work: Work, term: Term, low: int, high: int, wanted: Formula, then: Callable[[Work], Step]
) -> Step:
    """Halve the range of an integer until it has one value, which then stands for it."""
    if low < high:
        middle = (low + high) // 2
        on = compare(term, "<=", middle)
        lower = work.supposing(on, lambda inner: each_value(inner, term, low, middle, wanted, then))
        upper = work.supposing(Not(on), lambda inner: each_value(inner, term, middle + 1, high, wanted, then))
        return work.scope.by(wanted, "by_cases", lower, upper)
    if not work.scope.conflict:
        equal = work.establish(compare(term, "==", low))
        if isinstance(term, App) and term.op in ("floor", "ceil"):
            gap = sub(term.args[0], low) if term.op == "floor" else sub(low, term.args[0])
            sides = compare(gap, ">=", 0), compare(gap, "<", 1)
            work.learn(
                *((side, work.scope.linear(side, equal, specified(work.scope, term))) for side in sides)
            )
        replace_atom(work, term, number(low), equal)
    return then(work)


def values(work: Work, goal: Goal, target: Expr) -> Step:
    work.define(shape(target))
    low, high = (int(end.value) for end in goal.context.range(target).whole())
    return each_value(work, shape(target), low, high, stated(goal.show), lambda inner: conclude(inner, goal))


def induction(work: Work, goal: Goal, name: str, base: Expr, rising: bool) -> Step:
    """The property: the conclusion holds if it has a value, and the hypotheses have values and hold."""
    n, start = Var(name), shape(base)
    moving = [known for known in goal.facts if name in free(known)]
    premise = all_of(
        [*(x for f in moving for x in (domain(shape(f.expr)), stated(f))), domain(shape(goal.show.expr))]
    )
    claim = Or((Not(premise), stated(goal.show)))
    work.define(start)
    side = Cmp("<=", start, n) if rising else Cmp("<=", n, start)
    needs = [work.show(whole(start)), work.show(whole(n)), work.establish(side)]

    text = new_variable(name)
    apart = work.within(work.scope.binding(name, text))
    first = apart.supposing(
        substitute(premise, {name: start}),
        lambda inner: inner.show(substitute(stated(goal.show), {name: start})),
    )
    following = {name: add(n, 1 if rising else -1)}
    assumptions = [apart.scope.assumed(x) for x in (whole(n), side, claim, substitute(premise, following))]
    apart.learn(
        (whole(n), assumptions[0]), (side, assumptions[1]), (substitute(premise, following), assumptions[3])
    )
    earlier = apart.scope.by(stated(goal.show), assumptions[2], apart.establish(premise))
    apart.learn((stated(goal.show), earlier))
    step = block(assumptions, apart.show(substitute(stated(goal.show), following)), [text])
    lemma = "induction_up" if rising else "induction_down"
    return work.scope.by(
        stated(goal.show), lemma, Lambda(name, claim), *needs, first, step, work.show(premise)
    )


def _parts(a: Atom) -> tuple[Lambda, Term, Term]:
    body, index, first, last = a.args
    return Lambda(str(proper(index)), shape(body)), shape(first), shape(last)


def _at(a: Atom, i: Term) -> Term:
    return substitute(shape(a.args[0]), {str(proper(a.args[1])): i})


def cut(work: Work, goal: Goal, target: Expr, after: Expr) -> Step:
    a, middle = proper(target), shape(after)
    (function, first, last), body, index = _parts(a), shape(a.args[0]), shape(a.args[1])
    work.define(leaf(a), middle)
    needs = [work.show(whole(x)) for x in (first, middle, last)]
    needs += [work.establish(Cmp("<=", first, add(middle, 1))), work.establish(Cmp("<=", middle, last))]
    halves = app(a.op, body, index, first, middle), app(a.op, body, index, add(middle, 1), last)
    value = add(*halves) if a.op == "sum" else mul(*halves)
    why = work.scope.by(Cmp("==", leaf(a), value), f"{NAMES[a.op]}_cut", function, *needs)
    replace_atom(work, leaf(a), value, why)
    return conclude(work, goal)


def logarithms(work: Work, goal: Goal, target: Expr) -> Step:
    a = proper(target)
    (function, first, last), i = _parts(a), Var(fresh("i", goal.free | goal.integers))
    work.define(leaf(a))
    positive = work.for_each(i.name, first, last, compare(0, "<", _at(a, i)))
    value = app("exp", app("sum", app("ln", _at(a, i)), i, first, last))
    why = work.scope.by(Cmp("==", leaf(a), value), "Product_exp", function, work.show(whole(first)), positive)
    replace_atom(work, leaf(a), value, why)
    return conclude(work, goal)


def termwise(work: Work, goal: Goal, target: Expr, name: str, partial: Expr) -> Step:
    a, rest = proper(target), goal.show.expr
    _, first, last = _parts(a)
    i = Var(fresh("i", goal.free.union(goal.integers, a.free, partial.free)))
    bodies, sums, proof = list[Term](), list[Term](), list[Piece]()
    for b in rest.atoms:
        if b.op == "sum" and b.args[2:] == a.args[2:] and (parts := linear(rest, b)):
            weight, rest = shape(parts[0]), parts[1]
            bodies.append(mul(weight, _at(b, i)))
            sums.append(mul(weight, leaf(b)))
            own: list[Piece] = ["(Sum_scaled", weight, _parts(b)[0], first, last, ")"]
            proof = ["(Sum_plus", *proof, *own, ")"] if proof else own
    body = add(*bodies)
    entire = app("sum", body, i, first, last)
    equal = work.scope.by(Cmp("==", entire, add(*sums)), *proof)

    here, after, start, end = (
        substitute(shape(partial), {name: x}) for x in (i, add(i, 1), first, add(last, 1))
    )
    needs = [work.show(whole(first)), work.show(whole(last)), work.establish(Cmp("<=", first, add(last, 1)))]
    work.define(start, end)
    each = work.for_each(i.name, first, last, Cmp("<=", sub(after, here), body), here, after)
    functions = Lambda(name, shape(partial)), Lambda(i.name, body)
    bound = work.scope.by(Cmp("<=", sub(end, start), entire), "telescope", *functions, *needs, each)
    enough = work.show(compare(add(shape(rest), sub(end, start)), goal.show.op, 0))
    return work.scope.linear(stated(goal.show), equal, bound, enough)
