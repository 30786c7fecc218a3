"""The rules that rest on the mean value theorem. A derivative is built from one lemma for each operation."""

from collections.abc import Callable, Iterable

from symlearn.kernel.language.terms import (
    ONE,
    ZERO,
    App,
    Cmp,
    Formula,
    Num,
    Or,
    Term,
    Var,
    add,
    app,
    compare,
    fresh,
    mul,
    substitute,
    variables,
)
from symlearn.kernel.scalar import algebra, calculus
from symlearn.kernel.scalar.algebra import Expr, coefficients, together, variable
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.facts import Fact
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.logic import linear, proper
from symlearn.reports.coq.rules import shadow, solved
from symlearn.reports.coq.scope import Known
from symlearn.reports.coq.shapes import against_zero, shape, stated
from symlearn.reports.coq.statements import OutOfReach, domain
from symlearn.reports.coq.steps import Lambda, Piece, Step, block, new_variable
from symlearn.reports.coq.work import Work


def _outer_slope(work: Work, term: App, at: Term) -> tuple[Term, list[Piece]]:
    """The derivative of a function of one argument, and why."""

    def needing(op: str) -> Step:
        return work.establish(against_zero(at, op))

    match term:
        case App("exp"):
            return app("exp", at), ["derivable_pt_lim_exp", at]
        case App("sin"):
            return app("cos", at), ["derivable_pt_lim_sin", at]
        case App("cos"):
            return app("neg", app("sin", at)), ["derivable_pt_lim_cos", at]
        case App("atan"):
            return app("inv", App("+", (ONE, app("pow", at, 2)))), ["derivable_pt_lim_atan", at]
        case App("ln"):
            return app("inv", at), ["slope_ln", needing(">")]
        case App("xlnx"):
            return add(app("ln", at), 1), ["slope_xlnx", needing(">")]
        case App("inv"):
            return app("neg", app("pow", app("inv", at), 2)), ["slope_inv", needing("!=")]
        case App("pow", (_, Num(k))):
            return mul(k, app("pow", at, k - 1)), ["slope_pow", int(k) - 1, at]
        case App("root", (_, k)):
            return mul(k, app("root", at, k), app("inv", at)), ["slope_root", k, needing(">")]
    raise OutOfReach(f"the derivative of {term.op} is not translated")


def _halves(term: App) -> tuple[Term, Term]:
    return term.args[0] if len(term.args) == 2 else App(term.op, term.args[:-1]), term.args[-1]


def _slope(work: Work, term: Term, name: str) -> tuple[Term, list[Piece]]:
    x = Var(name)
    if not isinstance(term, App) or name not in term.free:
        return (ONE, ["(slope_id", x, ")"]) if term == x else (ZERO, ["(slope_const", term, x, ")"])
    if term.op in ("+", "*"):
        f, g = _halves(term)
        (d, first), (e, second) = _slope(work, f, name), _slope(work, g, name)
        if term.op == "+":
            return add(d, e), ["(slope_plus", *first, *second, ")"]
        return add(mul(d, g), mul(f, e)), ["(slope_mult", *first, *second, ")"]
    d, inner = _slope(work, term.args[0], name)
    e, outer = _outer_slope(work, term, term.args[0])
    return mul(e, d), ["(slope_after", *inner, "(", *outer, "))"]


def slope(work: Work, term: Term, name: str) -> tuple[Term, Step]:
    """The derivative at the variable's value, and why."""
    d, proof = _slope(work, term, name)
    return d, work.scope.by(["slope", Lambda(name, term), Var(name), d], *proof)


def _continuity(work: Work, term: Term, name: str, end: Term) -> list[Piece]:
    if not isinstance(term, App) or name not in term.free:
        lemma: list[Piece] = ["slope_id"] if term == Var(name) else ["slope_const", term]
        return ["(continuous_slope (", *lemma, end, "))"]
    if term.op in ("+", "*"):
        f, g = (_continuity(work, part, name, end) for part in _halves(term))
        return ["(continuous_plus" if term.op == "+" else "(continuous_mult", *f, *g, ")"]
    inner, at = _continuity(work, term.args[0], name, end), substitute(term.args[0], {name: end})
    if term.op in ("root", "xlnx"):
        signs = [
            work.establish(compare(0, op, x)) for op, x in (*(("<", k) for k in term.args[1:]), ("<=", at))
        ]
        outer: list[Piece] = [f"continuous_{term.op}", *signs]
    else:
        outer = ["continuous_slope (", *_outer_slope(work, term, at)[1], ")"]
    return ["(continuous_after", *inner, "(", *outer, "))"]


def continuous(work: Work, term: Term, name: str, end: Term) -> Step:
    """At one end, where the term is then known to have a value."""
    proof = _continuity(work, term, name, end)
    work.define(substitute(term, {name: end}))
    return work.scope.by(["continuous", Lambda(name, term), end], *proof)


def _extended(e: Expr, name: str, ends: Iterable[Expr]) -> Term:
    """The conclusion, with u*ln(u) as one continuous function where u vanishes at an end."""
    parts = []
    for a in e.atoms:
        if a.op != "ln" or not linear(u := a.args[0], proper(variable(name))):
            continue
        if any(not PLAIN.substitute(u, {name: end}).terms for end in ends):
            powers = coefficients(e, a)
            if max(powers) > 1:
                raise OutOfReach("the limit of a power of a logarithm is not translated")
            e = powers.get(0, algebra.ZERO)
            parts.append(mul(shape(together(powers[1] / u)), app("xlnx", shape(u))))
    return add(shape(e), *parts)


def _throughout(
    work: Work,
    goal: Goal,
    name: str,
    ends: tuple[Term, Term],
    kept: list[Formula],
    then: Callable[[Work], Step],
) -> Step:
    """Something about the variable, wherever it is strictly between the ends and what is kept holds."""
    work.learn(*shadow(work, goal, name))
    t, text = Var(fresh(name, work.scope.names)), new_variable(name)
    way = work.within(work.scope.binding(t.name, text))
    inside = [Cmp("<", ends[0], t), Cmp("<", t, ends[1])]
    assumptions = [way.scope.assumed(side) for side in inside]
    news: list[Known] = [
        (substitute(side, {t.name: Var(name)}), why)
        for side, why in zip(inside, assumptions, strict=True)
        if name not in variables(side)
    ]
    for bound, why in solved(work, goal, name):
        for op, end, assumption in zip("><", ends, assumptions, strict=True):
            if op in bound.op and end == Var(name):
                news.append(
                    (
                        Cmp(op, Var(name), bound.right),
                        way.scope.linear(Cmp(op, t, bound.right), why, assumption),
                    )
                )
    if kept:
        way.learn(*zip(inside, assumptions, strict=True))
        news += [(formula, way.establish(substitute(formula, {name: t}))) for formula in kept]
    moved = work.scope.binding(name, text)
    inner = work.within(moved.knowing(*((formula, moved.by(formula, why)) for formula, why in news)))
    return block(assumptions, then(inner), [text])


def with_slope(work: Work, f: Lambda, why: Step, condition: Lambda, met: Step) -> Step:
    """The function has a derivative at the variable's value, and that meets the condition."""
    says: list[Piece] = ["exists d'0 : R, slope", f, Var(f.name), "d'0 /\\", condition, "d'0"]
    return work.scope.by(says, "with_slope", condition, why, met)


def _signed_slope(work: Work, f: Term, name: str, op: str) -> Step:
    d, why = slope(work, f, name)
    sign = work.show(against_zero(d, op))
    return with_slope(work, Lambda(name, f), why, Lambda("d", against_zero(Var("d"), op)), sign)


def monotone(
    work: Work, goal: Goal, name: str, anchor: Expr, rising: bool, strict: bool, kept: list[Fact]
) -> Step:
    x, start, f = Var(name), shape(anchor), _extended(goal.show.expr, name, [anchor])
    work.define(start)
    ends = (start, x) if rising else (x, start)
    order = work.establish(Cmp("<" if strict else "<=", *ends))
    continuities = [continuous(work, f, name, end) for end in ends]
    op = (">" if rising else "<") + ("" if strict else "=")
    keeping = [formula for known in kept for formula in (domain(shape(known.expr)), stated(known))]
    slopes = _throughout(work, goal, name, ends, keeping, lambda inner: _signed_slope(inner, f, name, op))
    lemma = ("rises" if rising else "falls") + ("_strictly" if strict else "")
    first = substitute(f, {name: start})
    improves = work.scope.by(Cmp("<" if strict else "<=", first, f), lemma, order, *continuities, slopes)
    at_first = work.show(against_zero(first, ">=" if strict else goal.show.op))
    return work.scope.linear(
        stated(goal.show), improves, at_first, work.show(Cmp("==", f, shape(goal.show.expr)))
    )


def concave(work: Work, goal: Goal, name: str, low: Expr, high: Expr) -> Step:
    x, ends, f = Var(name), (shape(low), shape(high)), _extended(goal.show.expr, name, [low, high])
    g = shape(calculus.derivative(goal.show.expr, name))
    work.define(*ends)
    order = [work.establish(Cmp("<=", ends[0], x)), work.establish(Cmp("<=", x, ends[1]))]
    continuities = [continuous(work, f, name, end) for end in ends]

    def bends(inner: Work) -> Step:
        d, why = slope(inner, f, name)
        second = _signed_slope(inner, g, name, "<=")
        first = inner.scope.by(["slope", Lambda(name, f), x, g], "slope_is", why, inner.show(Cmp("==", d, g)))
        return inner.scope.by([first, "/\\", second], "conj", first, second)

    slopes = _throughout(work, goal, name, ends, [], bends)
    values = [substitute(f, {name: end}) for end in ends]
    says = Or((Cmp("<=", values[0], f), Cmp("<=", values[1], f)))
    least = work.scope.by(says, "concave", Lambda(name, g), *order, *continuities, slopes)
    at_ends = [work.show(against_zero(value, goal.show.op)) for value in values]
    return work.scope.linear(
        stated(goal.show), least, *at_ends, work.show(Cmp("==", f, shape(goal.show.expr)))
    )
