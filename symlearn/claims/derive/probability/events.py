"""Bound the probability of an event from above, by its parts."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import cast

from symlearn.claims.derive.context import Context
from symlearn.claims.derive.facts import Fact
from symlearn.claims.derive.probability import chernoff
from symlearn.claims.derive.probability.closing import by_leads, settled
from symlearn.claims.derive.probability.forms import factors, is_op, linear, logarithm, outermost, summands
from symlearn.claims.derive.probability.library import law, shipped
from symlearn.claims.derive.probability.products import regrouped, sequence
from symlearn.claims.derive.probability.steps import briefly, chained, chance, one_of, restated, sign
from symlearn.claims.derive.probability.tails import upper_bounds
from symlearn.claims.derive.probability.values import product_below
from symlearn.claims.derive.shapes import mentions
from symlearn.kernel.language.sorts import is_infinite, is_random
from symlearn.kernel.language.terms import (
    ZERO,
    And,
    App,
    Cmp,
    Formula,
    Not,
    Or,
    Quantified,
    Term,
    add,
    app,
    indicator,
    mul,
    sub,
    variables,
)
from symlearn.kernel.logic.normal import normal, normal_term
from symlearn.kernel.logic.quantifiers import body_at
from symlearn.kernel.logic.sums import term_at


def at_most(context: Context, event: Formula, bound: Term) -> Fact | None:
    event, bound = normal(event), normal_term(bound)
    goal = Cmp("<=", chance(event), bound)
    return context.once(
        ("at most", goal), lambda: restated(goal, next(filter(None, _attempts(context, event, bound)), None))
    )


def at_least(context: Context, event: Formula, bound: Term) -> Fact | None:
    """By the complement."""
    if (rare := at_most(context, Not(event), sub(1, bound))) is None:
        return None
    total = one_of(context, [(event, True), (Not(event), True)], context.logic(Or((event, Not(event)))))
    values = {"p": chance(event), "q": chance(Not(event)), "b": bound}
    return law(context, ["p + q >= 1", "q <= 1 - b"], "p >= b", [total, rare], **values)


def _attempts(context: Context, event: Formula, bound: Term) -> Iterator[Fact | None]:
    goal = Cmp("<=", chance(event), bound)
    yield settled(context, goal)
    stated = And((goal, *(fact.formula for fact in context.plain_facts(variables(goal)))))
    exponential = mentions(stated, "exp", "ln", "log2", "log", "e", "kl")
    if not exponential:
        yield by_leads(context, goal, upper_bounds(context, event))
    covers = list(_covers(context, event))
    for parts, implied in covers:
        yield _by_cover(context, event, bound, parts, implied)
    if isinstance(event, Quantified) and event.limits and not any(map(is_infinite, event.limits)):
        yield _of_all(context, event, bound) if event.every else _of_any(context, event, bound)
    if isinstance(event, Cmp) and event.op in (">", ">=") and not covers:
        yield chernoff.tail(context, event, bound, lambda here: at_most(here, event, bound))
    if exponential:
        yield by_leads(context, goal, upper_bounds(context, event))


def _covers(context: Context, event: Formula) -> Iterator[tuple[Sequence[Formula], Fact | None]]:
    """Events of which one holds whenever this one does, and a fact that shows it if a scalar proof cannot."""
    if isinstance(event, Or):
        yield event.parts, None
    elif isinstance(event, And):
        yield from (([part], None) for part in event.parts)
    elif isinstance(event, Cmp) and event.op in ("==", "!="):
        sides = [Cmp(">=" if event.op == "==" else ">", mul(k, event.left), ZERO) for k in (1, -1)]
        yield from (([side], None) for side in sides) if event.op == "==" else [(sides, None)]
    elif isinstance(event, Cmp):
        yield from _pieces(context, event)


def _pieces(context: Context, event: Cmp) -> Iterator[tuple[Sequence[Formula], Fact | None]]:
    for weight, x in linear(event.left).parts:
        if not is_op(x, "abs", "max", "min", "maximum", "minimum") or not (
            own := sign(context, weight, (">", "<"))
        ):
            continue
        piece, rest = cast(App, x), sub(event.left, mul(weight, x))
        some = (own[0] == ">") == (piece.op in ("abs", "max", "maximum"))
        if piece.op in ("maximum", "minimum"):
            if not is_random(rest := normal_term(rest)):
                name = (
                    f"{piece.op}-{'attained' if some else 'bounds'}{'-strictly' if event.op == '>' else ''}"
                )
                fact = shipped(context, name, [own[1]], **sequence(piece), w=weight, c=rest)
                yield from [([cast(Or, fact.formula).parts[-1]], fact)] if fact else ()
            return
        values = (piece.args[0], app("neg", piece.args[0])) if piece.op == "abs" else piece.args
        sides = [Cmp(event.op, add(mul(weight, value), rest), ZERO) for value in values]
        given, shape = [f"w {own[0]} 0"], "abs(x)" if piece.op == "abs" else f"{piece.op}(x, y)"
        either = (" or " if some else " and ").join(
            f"w*{z} + c {event.op} 0" for z in ("x", "(-x)" if piece.op == "abs" else "y")
        )
        show = f"not (w*{shape} + c {event.op} 0) or ({either})"
        fact = (
            law(context, given, show, [own[1]], w=weight, c=rest, x=values[0], y=values[-1])
            if len(values) == 2
            else None
        )
        yield from [(sides, fact)] if some else (([side], fact) for side in sides)
        return


def _shares(bound: Term, count: int) -> Iterator[Sequence[Term]]:
    own = summands(bound)
    if len(own) == count <= 3:
        yield from permutations(own)
    if count > 1 or len(own) != 1:
        yield [app("/", bound, count)] * count


def _by_cover(
    context: Context, event: Formula, bound: Term, parts: Sequence[Formula], implied: Fact | None
) -> Fact | None:
    """Boole's inequality, with the bound shared among the parts."""
    for shares in _shares(bound, len(parts)):
        found = []
        for part, share in zip(parts, shares, strict=True):
            if (fact := at_most(context, part, share)) is None:
                break
            found.append(fact)
        else:
            some = Or((Not(event), *parts))
            sure = context.logic(some, *filter(None, [implied])) or briefly(context, some)
            union = one_of(context, [(event, False), *((part, True) for part in parts)], sure)
            values = {"p": chance(event)}
            for k, (part, share) in enumerate(zip(parts, shares, strict=True)):
                values |= {f"p{k}": chance(part), f"b{k}": share}
            ours, theirs = (" + ".join(f"{x}{k}" for k in range(len(parts))) for x in "pb")
            given = [f"p <= {ours}", *(f"p{k} <= b{k}" for k in range(len(parts)))]
            return law(context, given, f"p <= {theirs}", [union, *found], **values)
    return None


def _of_any(context: Context, event: Quantified, bound: Term) -> Fact | None:
    """The union bound over a range. Each event gets its own term of the bound, or an equal share."""
    union, index = context.by("union", of=event), context.index(*event.limits)
    each = body_at(event, index.variable)
    total = index.sum(chance(each))
    if found := settled(context, Cmp("<=", total, bound)):
        return chained(context, union, restated(Cmp("<=", total, bound), found))
    atoms = (x for part in summands(bound) for x, _ in factors(part) if isinstance(x, App) and x.op == "sum")
    sums: dict[Term, Term] = {x: term_at(x, index.variable) for x in atoms if x.args[2:] == event.limits}
    share = outermost(bound, sums) if sums else app("/", bound, add(sub(index.last, index.first), 1))
    summed = index.summed(sub(share, chance(each)), ">=", at_most(index.inner, each, share))
    rest = summed and restated(
        Cmp("<=", index.sum(share), bound), briefly(context, Cmp("<=", index.sum(share), bound))
    )
    return rest and chained(
        context, chained(context, union, restated(Cmp("<=", total, index.sum(share)), summed)), rest
    )


def _of_all(context: Context, event: Quantified, bound: Term) -> Fact | None:
    """Independent events: each gets the same root of the bound."""
    if regrouped(context, normal_term(indicator(event))) is None:
        return None
    index = context.index(*event.limits)
    each, root = (
        body_at(event, index.variable),
        app("exp", app("/", logarithm(bound), add(sub(index.last, index.first), 1))),
    )
    below = product_below(index, chance(each), root, at_most(index.inner, each, root))
    return below and briefly(context, Cmp("<=", chance(event), bound), below)
