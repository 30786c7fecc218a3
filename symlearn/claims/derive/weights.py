"""Exponential weights, exp(x(1) + ... + x(t - 1)) at step t. The logarithm of their total is a potential.

Each step raises it by about the average of x, and in the end it is at least the exponent of any one weight.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from symlearn.claims.derive import folds
from symlearn.claims.derive.context import Context, Effort, Index
from symlearn.claims.derive.facts import Fact
from symlearn.claims.derive.induction import by_induction
from symlearn.claims.derive.instances import instance
from symlearn.claims.derive.shapes import is_finite_sum, offset, skeleton, unknowns
from symlearn.claims.derive.termwise import by_terms
from symlearn.kernel.language.parser import parse_formula, parse_term
from symlearn.kernel.language.terms import (
    ONE,
    ZERO,
    App,
    Cmp,
    Formula,
    Quantified,
    Term,
    Var,
    add,
    app,
    mul,
    sub,
    substitute,
)
from symlearn.kernel.logic.normal import normal, normal_term
from symlearn.kernel.logic.quantifiers import replaced
from symlearn.kernel.logic.sums import term_at


class _Weights(NamedTuple):
    """The weight of i at step t is prior*exp(rate*(loss(first) + ... + loss(t - 1)))."""

    steps: Index
    experts: Index
    total: App
    prior: Term
    rate: Term
    loss: Term

    def at(self, term: Term, step: Term) -> Term:
        return normal_term(substitute(term, {self.steps.variable.name: step}))

    def mean(self, term: Term) -> App:
        """Not yet divided by the total weight."""
        return self.experts.sum(mul(term_at(self.total, self.experts.variable), term))

    def losses(self, last: Term) -> App:
        return app("sum", self.loss, self.steps.variable, self.steps.first, last)


class _Growth(NamedTuple):
    """In one step, the potential rises by at most the average of `varying`, plus `fixed`."""

    varying: Term
    fixed: Term
    fact: Fact


def by_total_weight(context: Context, goal: Formula, _: Effort) -> Fact | None:
    sums = filter(is_finite_sum, unknowns(goal))
    found = list(filter(None, (_as_weights(context, x) for x in sums)))
    for growth in filter(None, _growths(found[0], second_order=len(found) > 1) if found else ()):
        if (regret := _against_each(found[0], growth)) and (
            done := context.using(regret).prove(goal, Effort.DIRECT)
        ):
            return done
    return None


def _as_weights(context: Context, fold: App) -> _Weights | None:
    steps = context.index(*fold.args[2:])
    below = (x.args[1] for x in skeleton(term_at(fold, steps.variable)) if x.op == "/")
    for total in (x for x in below if isinstance(x, App) and is_finite_sum(x)):
        experts = steps.inner.index(*total.args[2:])
        weight = term_at(total, experts.variable)
        for factor in (x for x in skeleton(weight) if x.op == "exp" and len(unknowns(x)) == 1):
            (past,) = unknowns(factor)
            prior, rate = (
                normal_term(replaced(a, b, ONE)) for a, b in ((weight, factor), (factor.args[0], past))
            )
            if is_finite_sum(past) and offset(past.args[3], steps.variable) == -1:
                return _Weights(steps, experts, total, prior, rate, term_at(past, steps.variable))
    return None


def _growths(own: _Weights, second_order: bool) -> Iterator[_Growth | None]:
    """By the chord of exp between the losses 0 and 1, and by Taylor's formula."""
    inner, x = own.experts.inner, mul(own.rate, own.loss)
    if not second_order:
        slope = sub(app("exp", own.rate), 1)
        chord = inner.law(
            ["0 <= l <= 1"],
            "exp(c*l) <= 1 + (exp(c) - 1)*l",
            [_known(inner, "0 <= x <= 1", own.loss)],
            c=own.rate,
            l=own.loss,
        )
        if total := _next_total(own, mul(slope, own.loss), chord):
            yield _by_hoeffding(own, total)
            yield _by_the_tangent(own, mul(slope, own.loss), ZERO, total)
    size = own.loss if second_order else ONE
    bounded = _known(inner, "x <= 0", sub(mul(own.loss, own.loss), mul(size, size)))
    square = mul(own.rate, own.rate, size, size)
    squares = inner.law(["l^2 <= b^2"], "(c*l)^2 <= (c*b)^2", [bounded], l=own.loss, b=size, c=own.rate)
    for condition, c in (("x <= 0", Fraction(1, 2)), ("x <= 1", 1)):
        facts = [squares, squares and _known(inner, condition, x)]
        taylor = inner.law([condition, "x^2 <= y"], f"exp(x) <= 1 + x + {c}*y", facts, x=x, y=square)
        varying, fixed = (add(x, mul(c, square)), ZERO) if second_order else (x, mul(c, square))
        if total := _next_total(own, add(varying, fixed), taylor):
            yield _by_the_tangent(own, varying, fixed, total)


def _known(context: Context, condition: str, x: Term) -> Fact | None:
    return context.prove(substitute(parse_formula(condition), {"x": x}), Effort.SIDE)


def _next_total(own: _Weights, rise: Term, bound: Fact | None) -> list[Fact | None] | None:
    """From exp(rate*loss) <= 1 + rise, the same for the totals; and that both are positive."""
    if bound is None:
        return None
    inner, t = own.experts.inner, own.steps.variable
    now, before = own.losses(t), own.losses(sub(t, 1))
    facts = [bound, inner.by("peel", of=now, last=True), _known(inner, "x > 0", own.prior)]
    values = {"p": own.prior, "c": own.rate, "l": own.loss, "s": now, "r": before, "b": add(1, rise)}
    show = "p*exp(c*r)*b - p*exp(c*s) >= 0"
    each = inner.law(["exp(c*l) <= b", "s == r + l", "p > 0"], show, facts, **values)
    gap = substitute(parse_term(show.removesuffix(" >= 0")), values)
    signs = [_known(own.steps.inner, "x > 0", own.at(own.total, step)) for step in (t, add(t, 1))]
    return [own.experts.summed(gap, ">=", each), *signs]


def _totals(own: _Weights) -> dict[str, Term]:
    return {"w": own.total, "v": own.at(own.total, add(own.steps.variable, 1))}


def _by_the_tangent(own: _Weights, varying: Term, fixed: Term, total: list[Fact | None]) -> _Growth | None:
    given, show = ["v <= w + a + d*w", "w > 0", "v > 0"], "ln(v) <= ln(w) + a/w + d"
    found = own.steps.inner.law(given, show, total, a=own.mean(varying), d=fixed, **_totals(own))
    return _Growth(varying, fixed, found) if found else None


def _by_hoeffding(own: _Weights, total: list[Fact | None]) -> _Growth | None:
    """Hoeffding's lemma, for the law that the weights put on the losses."""
    here, a, c = own.steps.inner, own.mean(own.loss), own.rate
    weight = term_at(own.total, own.experts.variable)
    parts = [mul(weight, own.loss), mul(weight, sub(1, own.loss))]
    facts = [*total, *(own.experts.summed(x, ">=", _known(own.experts.inner, "x >= 0", x)) for x in parts)]
    share = here.law(["0 <= a <= w", "w > 0"], "0 <= a/w <= 1", facts, a=a, w=own.total)
    mean = app("/", a, own.total)
    lemma = here.law(["0 <= p <= 1"], "ln(1 - p + p*exp(c)) <= c*p + c^2/8", [share], p=mean, c=c)
    given = ["v <= w + (exp(c) - 1)*a", "w > 0", "v > 0", "ln(1 - a/w + a/w*exp(c)) <= r"]
    fixed = mul(Fraction(1, 8), c, c)
    rise = add(mul(c, mean), fixed)
    found = here.law(given, "ln(v) <= ln(w) + r", [*total, lemma], a=a, c=c, r=rise, **_totals(own))
    return _Growth(mul(c, own.loss), fixed, found) if found else None


def _all_steps(own: _Weights, growth: _Growth) -> Fact | None:
    """The potential's rise, added up over the steps."""
    if (step := own.steps.every(growth.fact.formula, growth.fact)) is None:
        return None
    context, t, first = own.steps.outer, own.steps.variable, own.steps.first
    average = app("/", own.mean(growth.varying), own.total)

    def gains(last: Term) -> App:
        return app("sum", average, t, first, last)

    def slack(last: Term) -> Term:
        start, end = (app("ln", own.at(own.total, x)) for x in (first, add(last, 1)))
        return sub(add(start, gains(last), mul(growth.fixed, add(sub(last, first), 1))), end)

    def advance(here: Context, k: Var) -> Fact | None:
        facts = [instance(here, step, k), here.by("peel", of=gains(k), last=True)]
        peeled = sub(gains(k), add(gains(sub(k, 1)), own.at(average, k)))
        values = {"a": slack(sub(k, 1)), "b": sub(sub(slack(k), slack(sub(k, 1))), peeled), "c": peeled}
        return here.law(["a >= 0", "b >= 0", "c == 0"], "a + b + c >= 0", facts, **values)

    before, k = sub(first, 1), Var(context.session.new_name("k"))
    start = context.law(["x == 0"], "x >= 0", [context.by("empty", of=gains(before))], x=gains(before))
    every = Quantified(True, Cmp(">=", slack(k), ZERO), k, (before, own.steps.last))
    found = start and by_induction(context, every, Effort.DIRECT, start, advance)
    return found and instance(context, found, own.steps.last)


def _against_each(own: _Weights, growth: _Growth) -> Fact | None:
    """For each i: ln of its last weight is at most ln of the first total, plus all the growth."""
    context, first, last = own.steps.outer, own.steps.first, own.steps.last
    start, end = own.at(own.total, first), own.at(own.total, add(last, 1))
    size = ONE if own.prior != ONE else normal_term(add(sub(own.experts.last, own.experts.first), 1))
    summed, small = _all_steps(own, growth), by_terms(context, Cmp("<=", start, size), Effort.DIRECT)
    below = isinstance(end, App) and folds.term_below_sum(context, end)
    if not (summed and small and below and isinstance(summed.formula, Cmp)):
        return None
    index = context.index(own.experts.first, own.experts.last)
    prior, losses = (
        substitute(x, {own.experts.variable.name: index.variable}) for x in (own.prior, own.losses(last))
    )
    gains = add(sub(summed.formula.left, app("ln", start)), app("ln", end))
    facts = [summed, small, instance(index.inner, below, index.variable)]
    facts += [index.inner.prove(Cmp(">", x, ZERO), Effort.SIDE) for x in (prior, start)]
    weight, show = ("exp(x)", "x") if prior == ONE else ("p*exp(x)", "ln(p) + x")
    given = ["ln(v) <= ln(u) + g", "u <= s", f"{weight} <= v", "p > 0", "u > 0"]
    values = {"v": end, "u": start, "g": gains, "s": size, "p": prior, "x": mul(own.rate, losses)}
    found = index.inner.law(given, f"{show} <= ln(s) + g", facts, **values)
    return found and index.every(normal(found.formula), found)
