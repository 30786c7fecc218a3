"""The rules of logic and of ordered fields. Each gives the reason for its goal's conclusion."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from symlearn.kernel.language.terms import (
    FALSE,
    ZERO,
    Cmp,
    Formula,
    Not,
    Or,
    Term,
    Var,
    add,
    app,
    compare,
    mul,
    substitute,
)
from symlearn.kernel.scalar.algebra import Expr, variable
from symlearn.kernel.scalar.facts import Fact
from symlearn.kernel.scalar.goals import Goal, within
from symlearn.kernel.scalar.logic import bounds, proper
from symlearn.reports.coq.lemmas import gap, integer, ordered, same_order
from symlearn.reports.coq.scope import Known
from symlearn.reports.coq.shapes import against_zero, number, shape, stated
from symlearn.reports.coq.signs import Sign
from symlearn.reports.coq.statements import OutOfReach, domain, whole
from symlearn.reports.coq.steps import Step
from symlearn.reports.coq.work import Work


def conclude(work: Work, goal: Goal, **_: object) -> Step:
    """For rules that only forget or split hypotheses, which `Work` does as it needs."""
    return work.show(stated(goal.show))


def have(work: Work, goal: Goal, claim: Fact) -> Step:
    work.define(shape(claim.expr))
    work.establish(stated(claim))
    return conclude(work, goal)


def cases(work: Work, goal: Goal, on: Fact) -> Step:
    work.define(shape(on.expr))
    return work.cases(stated(on), stated(goal.show))


def contrapose(work: Work, goal: Goal, hypothesis: int, negated: bool) -> Step:
    wanted = stated(goal.show)
    return work.scope.by(wanted, "NNPP _", work.supposing(Not(wanted), lambda inner: inner.show(FALSE)))


def replace_atom(work: Work, target: Term, value: Term, why: Step) -> None:
    """From now on the value stands for the target, which it equals."""
    scope = work.scope
    e, equal = scope.normal(target)
    if e.lone is None:
        work.learn((Cmp("==", target, value), why))
    else:
        work.scope = scope.replacing(
            shape(e), value, scope.by(Cmp("==", shape(e), value), "eq_trans (eq_sym", equal, ")", why)
        )


def rewrite(work: Work, goal: Goal, target: Expr, value: Expr) -> Step:
    work.define(shape(target), shape(value))
    replace_atom(work, shape(target), shape(value), work.show(Cmp("==", shape(target), shape(value))))
    return conclude(work, goal)


def _abbreviate(work: Work, goal: Goal, name: str, value: Expr, *more: Formula) -> list[Step]:
    """Let the name stand for the value, with the range that the kernel gives it. Returns why `more` holds."""
    term = shape(value)
    work.define(term)
    news: list[Known] = []
    for known in within(variable(name), goal.context.range(value).short()):
        news.append((stated(known), work.show(substitute(stated(known), {name: term}))))
    if why := work.scope.whole(term):
        news.append((whole(Var(name)), why))
    reasons = [work.establish(substitute(formula, {name: term})) for formula in more]
    scope = work.scope.abbreviating(name, term)
    news += zip(more, reasons, strict=True)
    news = [(formula, scope.by(formula, why)) for formula, why in news]
    work.scope = scope.knowing(*news)
    return [why for _, why in news[len(news) - len(more) :]]


def generalise(work: Work, goal: Goal, target: Expr, name: str) -> Step:
    _abbreviate(work, goal, name, target)
    replace_atom(work, shape(target), Var(name), work.scope.same(shape(target), Var(name)))
    return conclude(work, goal)


def change(work: Work, goal: Goal, old: str, name: str, forward: Expr, backward: Expr) -> Step:
    back = shape(backward)
    _, equal = _abbreviate(work, goal, name, forward, domain(back), Cmp("==", Var(old), back))
    replace_atom(work, Var(old), back, equal)
    return conclude(work, goal)


def solved(work: Work, goal: Goal, name: str) -> Iterator[tuple[Cmp, Step]]:
    """The hypotheses that are linear in the variable, solved for it."""
    for _, bound in bounds(goal, proper(variable(name))):
        comparison = Cmp(bound.op, Var(name), shape(bound.value))
        if why := work.scope.holds(comparison):
            yield comparison, why


def shadow(work: Work, goal: Goal, name: str) -> list[Known]:
    """Each lower bound on the variable is below each upper one."""
    found, gaps = list(solved(work, goal, name)), list[Known]()
    for low, why_low in found:
        for high, why_high in found:
            if "<" not in low.op and ">" not in high.op:
                gap = Cmp("<=" if "=" in low.op and "=" in high.op else "<", low.right, high.right)
                gaps.append((gap, work.scope.linear(gap, why_low, why_high)))
    return gaps


def eliminate(work: Work, goal: Goal, name: str) -> Step:
    for bound, why in solved(work, goal, name):
        if bound.op == "==":
            replace_atom(work, bound.left, bound.right, why)
            return conclude(work, goal)
    work.learn(*shadow(work, goal, name))
    return conclude(work, goal)


def scale(work: Work, goal: Goal, by: Expr) -> Step:
    work.define(shape(by))
    e, positive = shape(goal.show.expr), work.establish(compare(0, "<", shape(by)))
    ratio = mul(e, app("inv", shape(by)))
    scaled = work.show(against_zero(ratio, goal.show.op))
    order = same_order(work.scope, (ZERO, e), (ZERO, ratio), "order_scale", e, positive)
    return work.scope.linear(stated(goal.show), scaled, order)


def exceeds(work: Work, goal: Goal, bound: Expr, strict: bool) -> Step:
    work.define(shape(bound))
    sign = work.show(against_zero(shape(bound), ">=" if strict else goal.show.op))
    above = work.show(Cmp(">" if strict else ">=", shape(goal.show.expr), shape(bound)))
    return work.scope.linear(stated(goal.show), sign, above)


def tighten(work: Work, goal: Goal) -> Step:
    e = shape(goal.show.expr)
    if goal.show.op == ">":
        return work.scope.linear(stated(goal.show), work.show(compare(e, ">=", 1)))
    apart = gap(work.scope, e, number(-1), work.show(whole(e)), integer(work.scope, number(-1)))
    return work.scope.linear(stated(goal.show), work.show(compare(e, ">", -1)), apart)


def both_sides(work: Work, goal: Goal, right: Expr, function: str, exponent: int) -> Step:
    a, b = add(shape(goal.show.expr), shape(right)), shape(right)
    work.define(b)
    if function != "power":
        needs = [work.establish(compare(0, "<", side)) if function == "ln" else side for side in (a, b)]
        images = app(function, a), app(function, b)
        order = same_order(work.scope, (a, b), images, f"order_{function}", *needs)
        return work.scope.linear(stated(goal.show), work.show(Cmp(goal.show.op, *images)), order)
    signs = [work.establish(compare(0, "<=", side)) for side in ([a] if ">" in goal.show.op else [a, b])]
    images = app("pow", a, exponent), app("pow", b, exponent)
    says = Or((compare(b, "<", 0), ordered((a, b), images)))
    order = work.scope.by(says, "order_pow", exponent - 1, b, signs[0])
    return work.scope.linear(stated(goal.show), work.show(Cmp(goal.show.op, *images)), order, *signs)


def sign_of(work: Work, e: Expr) -> Sign:
    scope = work.scope
    found = scope.sign(e)
    with suppress(OutOfReach):
        simpler, equal = scope.normal(shape(e))
        other = scope.sign(simpler)
        found = scope.both(found, scope.inferred(shape(e), other.signs, other.why, equal))
    return found


def combination(work: Work, goal: Goal, products: list[list[Expr]]) -> Step:
    work.define(*(shape(e) for part in products for e in part))

    def impossible(inner: Work) -> Step:
        scope = inner.scope
        if scope.conflict:
            return scope.conflict
        signs = [
            scope.of_product((sign_of(inner, e), k) for e, k in Counter(part).items()) for part in products
        ]
        if any(-1 in sign.signs for sign in signs):
            raise OutOfReach("no reason was found for the sign of a product in the rule combination")
        entire, strict = add(*(sign.term for sign in signs)), any(sign.signs <= {1} for sign in signs)
        denied = inner.show(against_zero(entire, "<=" if strict else "<"))
        return scope.linear(FALSE, denied, *(sign.why for sign in signs))

    wanted = stated(goal.show)
    return work.scope.by(wanted, "NNPP _", work.supposing(Not(wanted), impossible))
