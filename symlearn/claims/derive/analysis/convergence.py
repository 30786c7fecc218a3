"""Show that a series or an integral converges, and enclose one that has no variables."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from flint import arb

from symlearn.claims.derive.analysis.steps import apply, body_and_name, guesses, place_for, with_body
from symlearn.claims.derive.context import Context
from symlearn.claims.derive.facts import Fact
from symlearn.kernel.errors import Undecided, Undefined
from symlearn.kernel.evaluation.evaluate import Effort, value
from symlearn.kernel.language.terms import ONE, App, Num, Quantified, Term, comparisons, sub, variables
from symlearn.kernel.logic.definedness import finite
from symlearn.kernel.logic.normal import normal
from symlearn.kernel.numbers.rationals import to_fraction
from symlearn.runtime.budget import SECOND

_COARSE, _FINE = Effort(precisions=(128,)), Effort(precisions=(512,))
_ENCLOSURE_WORK = SECOND // 20
_SMALLEST = Fraction(1, 10**300)


def enclosed(context: Context, quantity: App) -> Fact | None:
    """Between short decimals. Only the later rounds of the search pay for many digits."""
    if quantity.free:
        return None
    context.session.charge(_ENCLOSURE_WORK)
    with suppress(Undecided, Undefined):
        found = value(quantity, {}, _FINE if context.session.leaf_work >= SECOND else _COARSE)
        if isinstance(found, Fraction):
            return context.by("enclosure", of=quantity, low=Num(found), high=Num(found))
        if abs(found) < 1 / arb(float(_SMALLEST)):
            low, high = _decimals(found)
            return context.by("enclosure", of=quantity, low=Num(low), high=Num(high))
    return None


def _decimals(ball: arb) -> tuple[Fraction, Fraction]:
    """With room to spare, so that a checker whose enclosure is a little wider still agrees."""
    width = max(ball.rad().upper(), (abs(ball) / 2**64).upper())
    unit = Fraction(10) ** int((width.max(arb(float(_SMALLEST))).log() / arb(10).log()).mid().ceil().fmpq().p)
    centre = to_fraction(ball.mid().fmpq()) // unit if abs(ball.mid()) > float(_SMALLEST) else 0
    return (centre - 2) * unit, (centre + 3) * unit


def convergent(context: Context, quantity: App) -> Fact | None:
    """By the growth of the body at the ends, or by its enclosure."""
    home = place_for(context, quantity)
    attempt = partial(_convergent, home, quantity)
    return context.find(finite(quantity)) or home.once(("converges", normal(finite(quantity))), attempt)


def _convergent(context: Context, quantity: App) -> Fact | None:
    if found := apply(context, "converges", of=quantity) or enclosed(context, quantity):
        return found
    body = guesses(context).tidied(*body_and_name(quantity))  # parts may cancel
    if body is None or normal(finite(other := with_body(quantity, body))) == normal(finite(quantity)):
        return None
    return apply(
        context, "combination", apply(context, "converges", of=other), of=quantity, weights=[ONE], by=[other]
    )


def few_exceptions(context: Context, some: Quantified) -> Fact | None:
    """That only finitely many points meet a condition: the zeros of its comparisons."""
    points = dict.fromkeys(_zeros(context, some))
    return apply(context, "finitely-many", of=some, points=list(points)) if points else None


def _zeros(context: Context, some: Quantified) -> Iterator[Term]:
    (name,) = variables(some.variable)
    for part in comparisons(normal(some.body)):
        if name in variables(part) and part.op in ("==", ">="):
            yield from guesses(context).zeros(sub(part.left, part.right), name) or ()
