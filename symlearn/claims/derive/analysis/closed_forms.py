"""Exact values: from the table of standard series and integrals, by an antiderivative, or by telescoping."""

from collections.abc import Iterator
from fractions import Fraction
from typing import cast

from symlearn.claims.derive.analysis.convergence import convergent
from symlearn.claims.derive.analysis.steps import Known, apply, body_and_name, exactly, guesses, with_body
from symlearn.claims.derive.context import Context
from symlearn.claims.derive.facts import Fact
from symlearn.claims.derive.shapes import mentions, offset
from symlearn.kernel.language.parser import parse_formula
from symlearn.kernel.language.scope import Scope
from symlearn.kernel.language.sorts import INFINITY
from symlearn.kernel.language.terms import (
    ONE,
    ZERO,
    App,
    Cmp,
    Formula,
    Num,
    Term,
    Var,
    add,
    app,
    comparisons,
    fresh,
    mul,
    sub,
    substitute,
)
from symlearn.kernel.logic.analysis.quantities import STANDARD
from symlearn.kernel.logic.normal import normal_term
from symlearn.kernel.logic.sums import over, term_at

_SHIFTS = (0, 1, -1, 2)
_MOST_PEELED = 8
# The degree in x of the ratio of successive terms.
_SERIES = {
    "exponential-series": 1,
    "cosh-series": 2,
    "sinh-series": 2,
    "logarithm-series": 1,
    "basel-series": 0,
    "zeta-four": 0,
}


def last_comparison(formula: Formula) -> Cmp:
    return list(comparisons(formula))[-1]


def closed_form(context: Context, quantity: App) -> Known | None:
    if quantity.op == "sum":
        factorials = mentions(quantity, "factorial")
        return (None if factorials else _by_primitive(context, quantity)) or _standard_series(
            context, quantity
        )
    return _standard_integral(context, quantity, early=True) or (
        _by_primitive(context, quantity) or _standard_integral(context, quantity, early=False)
    )


def _by_primitive(context: Context, quantity: App) -> Known | None:
    for guess in _primitives(context, quantity):
        rule = "telescope" if quantity.op == "sum" else "antiderivative"
        converges = convergent(context, quantity)
        if fact := apply(context, rule, converges, of=quantity, by=with_body(quantity, guess), relation="=="):
            return exactly(quantity, last_comparison(fact.formula).right, converges, fact)
    return None


def _primitives(context: Context, quantity: App) -> Iterator[Term]:
    body, name = body_and_name(quantity)
    guess = (guesses(context).remainder if quantity.op == "sum" else guesses(context).primitive)(body, name)
    if guess is not None:
        yield guess
        if mentions(guess, "ln") and (joined := guesses(context).joined_logarithms(guess, name)) not in (
            None,
            guess,
        ):
            yield joined


def _entry(fact: str, values: list[Term]) -> tuple[App, Term]:
    """The quantity of a fact of the table, and its value."""
    known = STANDARD[fact]
    shown = last_comparison(parse_formula(known.show, Scope(declared={})))
    left, right = (
        substitute(x, dict(zip(known.parameters, values, strict=True))) for x in (shown.left, shown.right)
    )
    return cast(App, left), right


def _weight(context: Context, quantity: App, model: App) -> Term | None:
    """The constant that the body of the model must be multiplied by."""
    k = Var(fresh("k", quantity.free | model.free))
    found: Term | None = guesses(context).constant(app("/", term_at(quantity, k), term_at(model, k)), k.name)
    return found


def _standard_integral(context: Context, quantity: App, early: bool) -> Known | None:
    """The table comes early where an antiderivative is unlikely."""
    body, name = body_and_name(quantity)
    if (
        quantity.args[2] != ZERO
        or quantity.args[3] not in (ONE, INFINITY)
        or early != (quantity.args[3] == INFINITY)
    ):
        return None
    fact = "gamma-integral" if early else "beta-integral"
    values = (guesses(context).gamma_shape if early else guesses(context).beta_shape)(body, name)
    if values is None:
        return None
    model, value = _entry(fact, list(values))
    if (weight := _weight(context, quantity, model)) is None:
        return None
    known = apply(context, "standard", fact=fact, at=list(values))
    same = apply(context, "combination", known, of=quantity, weights=[weight], by=[model])
    return exactly(quantity, mul(weight, value), same, rewritten(context, same, model, value, known))


def rewritten(context: Context, fact: Fact | None, old: Term, new: Term, equal: Fact | None) -> Fact | None:
    """The last equation of a fact, with one term for another."""
    if fact is None:
        return None
    return apply(context, "rewrite", fact, equal, old=old, new=new, of=last_comparison(fact.formula))


def _standard_series(context: Context, series: App) -> Known | None:
    """Match the ratio of successive terms, after a shift of the index."""
    k, first = Var(fresh("k", series.free | {"x"})), offset(series.args[2], ZERO)
    if first is None or (ratio := guesses(context).growth(term_at(series, k), k.name)) is None:
        return None
    for fact, degree in _SERIES.items():
        unit, _ = _entry(fact, [ONE] if degree else [])
        if mentions(unit, "factorial") != mentions(series, "factorial"):
            continue
        own = guesses(context).growth(term_at(unit, k), k.name)
        for shift in _SHIFTS:
            power = guesses(context).constant(
                app("/", substitute(ratio, {k.name: add(k, shift)}), own), k.name
            )
            if power is None or (degree == 0 and power != ONE):
                continue
            root = power if degree == 1 else guesses(context).tidied(app("sqrt", power), k.name)
            if found := _from_entry(context, series, fact, [root] if degree else [], shift):
                return found
    return None


def _from_entry(context: Context, series: App, fact: str, values: list[Term], shift: int) -> Known | None:
    """Both series are cut where their terms correspond, and the first terms are written out."""
    model, value = _entry(fact, values)
    starts = [offset(series.args[2], Num(Fraction(shift))) or 0, offset(model.args[2], ZERO) or 0]
    if max(starts) - min(starts) > _MOST_PEELED:
        return None
    start = Num(Fraction(max(starts)))
    rest, model_rest = over(series, normal_term(add(start, shift)), INFINITY), over(model, start, INFINITY)
    k = Var(fresh("k", series.free))
    moved = app("sum", term_at(series, add(k, shift)), k, start, INFINITY)
    if (weight := _weight(context, moved, model_rest)) is None:
        return None
    known = apply(context, "standard", fact=fact, at=values)
    cut = apply(context, "cut", known, of=model, at=start)
    same = apply(context, "combination", cut, of=moved, weights=[weight], by=[model_rest])
    shifted = apply(context, "shift", of=rest, by=Num(Fraction(shift)))
    if not (known and cut and same and shifted):
        return None
    converges = apply(
        context,
        "equal",
        shifted,
        same,
        old=app("finite", rest),
        new=app("finite", moved),
        then=Cmp("==", app("finite", rest), ONE),
    )
    whole = apply(context, "cut", converges, of=series, at=rest.args[2])
    heads = [over(x, x.args[2], sub(y.args[2], 1)) for x, y in ((series, rest), (model, model_rest))]
    head, model_head = map(_written_out, heads)
    total = add(head, mul(weight, sub(value, model_head)))
    equal = context.law(
        ["s == h + r", "r == u", "u == w*v", "z == g + v", "z == y", "h == a", "g == b"],
        "s == a + w*(y - b)",
        [whole, shifted, same, cut, known, *(written_out(context, x) for x in heads)],
        s=series,
        h=heads[0],
        r=rest,
        u=moved,
        w=weight,
        v=model_rest,
        z=model,
        g=heads[1],
        y=value,
        a=head,
        b=model_head,
    )
    return exactly(series, total, whole, equal)


def _written_out(short: App) -> Term:
    length = (offset(short.args[3], short.args[2]) or 0) + 1
    return add(*(term_at(short, normal_term(add(short.args[2], k))) for k in range(length)))


def written_out(context: Context, short: App) -> Fact | None:
    """That a sum of a few terms is what `_written_out` gives."""
    if offset(short.args[3], short.args[2]) == -1:
        return context.by("empty", of=short)
    before = over(short, short.args[2], sub(short.args[3], 1))
    return context.law(
        ["s == r + x", "r == y"],
        "s == y + x",
        [context.by("peel", of=short, last=True), written_out(context, before)],
        s=short,
        r=before,
        x=term_at(short, short.args[3]),
        y=_written_out(before),
    )
