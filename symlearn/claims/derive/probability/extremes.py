"""The mean of a maximum or a minimum over a range, against the means of its terms."""

from collections.abc import Iterator

from symlearn.claims.derive import folds
from symlearn.claims.derive.context import Context, Effort
from symlearn.claims.derive.facts import Fact, together
from symlearn.claims.derive.instances import instance
from symlearn.claims.derive.probability.finiteness import averaged, termwise
from symlearn.claims.derive.probability.library import shipped
from symlearn.claims.derive.probability.products import sequence
from symlearn.kernel.language.terms import And, App, Cmp, Formula
from symlearn.kernel.logic.probability import mean
from symlearn.kernel.logic.sums import term_at


def by_its_terms(context: Context, goal: Formula, extreme: App) -> Fact | None:
    def attempts() -> Iterator[Fact | None]:
        yield _beyond_each(context, extreme)
        yield _below_the_sum(context, extreme) if extreme.op == "maximum" else None

    proofs = (context.using(fact).prove(goal, Effort.DIRECT) for fact in filter(None, attempts()))
    return next(filter(None, proofs), None)


def _beyond_each(context: Context, extreme: App) -> Fact | None:
    """The mean of a maximum is at least that of each term, and that of a minimum at most."""
    if (bounds := folds.extreme(context, extreme)) is None:
        return None
    index, way = context.index(*extreme.args[2:]), 1 if extreme.op == "maximum" else -1
    term, each = term_at(extreme, index.variable), instance(index.inner, next(bounds.parts()), index.variable)
    found = averaged(index.inner, [(way, extreme), (-way, term)], ">=", each)
    return index.every(Cmp(">=" if way == 1 else "<=", mean(extreme), mean(term)), found)


def _below_the_sum(context: Context, maximum: App) -> Fact | None:
    total = App("sum", maximum.args)
    pointwise = shipped(
        context, "maximum-below-sum", [folds.not_negative(context, total)], **sequence(maximum)
    )
    found = averaged(context, [(1, total), (-1, maximum)], ">=", pointwise)
    swapped = found and termwise(context, total)
    return found and swapped and together(And((found.formula, swapped.formula)), found, swapped)
