"""Absolute values, minima, maxima and indicators in a body: where they change, and which branch holds."""

from collections.abc import Iterator

from symlearn.claims.derive.analysis.steps import body_and_name, guesses
from symlearn.claims.derive.context import Context, Effort
from symlearn.claims.derive.facts import Fact
from symlearn.kernel.language.terms import (
    ONE,
    ZERO,
    App,
    Cmp,
    Indicator,
    Term,
    app,
    comparisons,
    sub,
    subterms,
)
from symlearn.kernel.logic.analysis.quantities import range_of
from symlearn.kernel.logic.normal import normal_term
from symlearn.kernel.logic.quantifiers import replaced
from symlearn.kernel.logic.sums import term_at


def _first_kink(body: Term, name: str) -> App | None:
    """An innermost one."""
    found = [
        part
        for part in subterms(body)
        if isinstance(part, App) and part.op in ("abs", "min", "max", "indicator") and name in part.free
    ]
    return min(found, key=lambda part: part.size, default=None)


def kink_points(context: Context, quantity: App) -> Iterator[Term]:
    body, name = body_and_name(quantity)
    match _first_kink(body, name):
        case Indicator(condition=condition):
            gaps = [sub(part.left, part.right) for part in comparisons(condition)]
        case App("abs", (u,)):
            gaps = [u]
        case App(_, (u, v, *_)):
            gaps = [sub(u, v)]
        case _:
            gaps = []
    for gap in gaps:
        yield from map(normal_term, guesses(context).zeros(gap, name) or ())


def branches(context: Context, quantity: App) -> Iterator[tuple[Term, list[Fact]]]:
    """The body with a branch in place of a kink, and the fact that this is the same throughout the range."""
    body, name = body_and_name(quantity)
    if (kink := _first_kink(body, name)) is None:
        return
    options = {"indicator": (ONE, ZERO), "abs": (*kink.args, app("neg", *kink.args))}.get(kink.op, kink.args)
    own, (here,) = range_of(context.scope, [quantity])
    for option in options:
        new = normal_term(replaced(body, kink, option))
        there = term_at(App(quantity.op, (new, *quantity.args[1:])), own.x)
        if fact := context.prove(own.throughout([Cmp("==", here, there)]), Effort.DIRECT):
            yield new, [fact]
