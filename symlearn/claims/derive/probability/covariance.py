"""The covariance of two sums of independent terms is the sum of the covariances (Bienaymé's identity)."""

from symlearn.claims.derive.context import Context
from symlearn.claims.derive.equations import without_equations
from symlearn.claims.derive.facts import Fact, together
from symlearn.claims.derive.probability.finiteness import combined, factorised
from symlearn.claims.derive.probability.forms import are_independent, linear, names_of
from symlearn.claims.derive.probability.steps import Combination, along, remembered
from symlearn.claims.derive.shapes import mentions
from symlearn.kernel.language.terms import (
    ONE,
    And,
    App,
    Cmp,
    Formula,
    Term,
    Var,
    add,
    app,
    fresh,
    mul,
    sub,
    variables,
)
from symlearn.kernel.logic.probability import integrable as is_integrable
from symlearn.kernel.logic.probability import mean
from symlearn.kernel.logic.quantifiers import replaced
from symlearn.kernel.logic.sums import over, term_at


def covariance(context: Context, first: App, second: App) -> Fact | None:
    """That the mean of the product is finite, and its value."""
    usable = first.args[2:] == second.args[2:] and are_independent(
        context.scope, names_of(mul(first, second))
    )
    usable = usable and all(len(linear(x.args[0]).parts) == 1 for x in (first, second))
    return (
        remembered(context, ("covariance", first, second), lambda site: _by_induction(site, first, second))
        if usable
        else None
    )


def _by_induction(context: Context, first: App, second: App) -> Fact | None:
    start, i = first.args[2], Var(fresh("i", variables(mul(first, second))))
    (c, x), (d, y) = (linear(term_at(fold, i)).parts[0] for fold in (first, second))
    total = app("sum", mul(c, d, mean(mul(sub(x, mean(x)), sub(y, mean(y))))), i, *first.args[2:])

    def upto(k: Term) -> list[App]:
        return [over(fold, start, k) for fold in (first, second, total)]

    def statement(k: Term) -> Formula:
        s, t, v = upto(k)
        return And((is_integrable(mul(s, t)), Cmp("==", mean(mul(s, t)), add(mul(mean(s), mean(t)), v))))

    def rewritten(
        here: Context, goal: Formula, equations: list[Fact | None], rest: Fact | None
    ) -> Fact | None:
        """From the goal with the right side of each equation for its left."""
        if not equations:
            return together(goal, rest)
        if (equation := equations[0]) is None or not isinstance(equation.formula, Cmp):
            return None
        old, new = equation.formula.left, equation.formula.right
        return here.rewritten(
            goal, old, new, equation, rewritten(here, replaced(goal, old, new), equations[1:], rest)
        )

    def base(here: Context, k: Term) -> Fact | None:
        return rewritten(here, statement(k), [here.by("empty", of=fold) for fold in upto(k)], Fact(And(())))

    def then(here: Context, k: Term, earlier: Fact) -> Fact | None:
        (s, t, v), g, h = upto(sub(k, 1)), term_at(first, k), term_at(second, k)
        (c, x), (d, y) = linear(g).parts[0], linear(h).parts[0]
        crossed = [factorised(here, s, y), factorised(here, x, t)]
        if not all(crossed):
            return None
        inner = here.knowing(earlier, *filter(None, crossed))
        product = combined(inner, [(1, mul(s, t)), (d, mul(s, y)), (c, mul(x, t)), (mul(c, d), mul(x, y))])
        centred: Combination = [
            (1, mul(x, y)),
            (app("neg", mean(y)), x),
            (app("neg", mean(x)), y),
            (mul(mean(x), mean(y)), ONE),
        ]
        facts = [
            product,
            earlier,
            *crossed,
            combined(inner, centred),
            combined(inner, [(1, s), (c, x)]),
            combined(inner, [(1, t), (d, y)]),
        ]
        if not all(facts):
            return None
        whole = mul(add(s, g), add(t, h))
        goal = Cmp("==", mean(whole), add(mul(mean(add(s, g)), mean(add(t, h))), v, term_at(total, k)))
        own = [
            part for fact in facts if fact for part in fact.parts() if not mentions(part.formula, "finite")
        ]
        reduced = without_equations(here, goal, own)
        value = reduced.restore(here.find(reduced.goal))
        peeled = [here.by("peel", of=fold, last=True) for fold in upto(k)]
        return rewritten(
            here, statement(k), peeled, together(And((is_integrable(whole), goal)), product, value)
        )

    return along(context, first.args[2:], statement, base, then)
