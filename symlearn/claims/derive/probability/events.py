"""Bound the probability of an event from above, by its parts."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import permutations
from typing import cast

from symlearn.claims.derive.context import Context, Effort, Index
from symlearn.claims.derive.equations import without_equations
from symlearn.claims.derive.facts import Fact, together
from symlearn.claims.derive.folds import not_negative
from symlearn.claims.derive.probability import chernoff
from symlearn.claims.derive.probability.closing import by_leads, settled
from symlearn.claims.derive.probability.finiteness import averaged, taken_as_finite
from symlearn.claims.derive.probability.forms import (
    are_independent,
    as_one_sum,
    bound_on,
    edge_of,
    factors,
    is_op,
    linear,
    logarithm,
    names_of,
    outermost,
    simplified,
    summands,
    weighted,
)
from symlearn.claims.derive.probability.library import law, shipped
from symlearn.claims.derive.probability.named import lone_member
from symlearn.claims.derive.probability.products import regrouped, sequence
from symlearn.claims.derive.probability.stated import about
from symlearn.claims.derive.probability.steps import (
    briefly,
    chained,
    chance,
    one_of,
    plainly,
    restated,
    sign,
    step,
    switch,
)
from symlearn.claims.derive.probability.tails import clauses, upper_bounds
from symlearn.claims.derive.probability.values import estimates, known, product_below
from symlearn.claims.derive.shapes import mentions, unknowns
from symlearn.claims.derive.termwise import by_terms
from symlearn.kernel.language.sorts import is_infinite, is_random
from symlearn.kernel.language.terms import (
    ONE,
    ZERO,
    And,
    App,
    Cmp,
    Formula,
    Indicator,
    Not,
    Num,
    Or,
    Quantified,
    Term,
    add,
    app,
    compare,
    indicator,
    mul,
    sub,
    term,
    variables,
)
from symlearn.kernel.logic.definedness import finite
from symlearn.kernel.logic.normal import normal, normal_term
from symlearn.kernel.logic.quantifiers import body_at
from symlearn.kernel.logic.sums import term_at
from symlearn.kernel.logic.theorems import Value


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
    if isinstance(event, Quantified) and event.limits and not is_infinite(event.limits[0]):
        yield _of_all(context, event, bound) if event.every else _of_any(context, event, bound)
    stated = And((goal, *(fact.formula for fact in context.plain_facts(variables(goal)))))
    exponential = mentions(stated, "exp", "ln", "log2", "log", "e", "kl")
    later = exponential and is_gaussian(context, event)  # a scalar proof with Phi is slow to fail
    if not later:
        yield settled(context, goal)
    for other, fact in _stated_events(context, event):
        if other != event and (found := clauses(context, [event, other])):
            yield briefly(context, goal, fact, *found)
    if not exponential:
        yield by_leads(context, goal, upper_bounds(context, event))
    covers = list(_covers(context, event))
    for parts, implied in (*covers, *_all_vanish(context, event)):
        yield _by_cover(context, event, bound, parts, implied)
    if isinstance(event, Cmp) and event.op in (">", ">=") and not covers:
        yield chernoff.tail(context, event, bound, partial(_degenerate, event, bound))
    if later:
        yield settled(context, goal)
    if exponential:
        yield by_leads(context, goal, upper_bounds(context, event))
    if isinstance(event, Cmp) and event.op in (">", ">=") and is_random(event):
        for parts in _inverted(context, event):
            yield _by_cover(context, event, bound, parts, None)
        for parts, implied in _by_terms(context, event):
            yield _by_cover(context, event, bound, parts, implied)


def is_gaussian(context: Context, event: Term | Formula) -> bool:
    return (found := lone_member(context, event)) is not None and found[1].op == "normal"


def _degenerate(event: Cmp, bound: Term, context: Context) -> Fact | None:
    """With no gap or no variance, the bound is often trivial, or the event cannot happen."""
    goal, flag = Cmp("<=", chance(event), bound), indicator(event)
    if found := settled(context, goal):
        return found
    reduced = without_equations(context, normal(Not(event)), known(context, event.left))
    never = reduced.restore(by_terms(context, reduced.goal, Effort.SIDE))
    zero = context.logic(compare(flag, "==", 0), never, switch(context, event))
    null = averaged(context, [(1, flag)], "==", zero)
    return briefly(context, goal, null) or at_most(context, event, bound)


def _stated_events(context: Context, event: Formula) -> Iterator[tuple[Formula, Fact]]:
    """The events about the same variables whose chances a hypothesis speaks of."""
    for fact in about(context, normal_term(indicator(event))):
        for x in unknowns(fact.formula):
            if x.op == "E" and isinstance(flag := x.args[0], Indicator) and names_of(flag) == names_of(event):
                yield flag.condition, fact


def guess(context: Context, event: Formula) -> Term | None:
    """A bound on the chance that is likely to be provable."""
    event = normal(event)
    for other, fact in _stated_events(context, event):
        cases = fact.formula.parts if isinstance(fact.formula, Or) else (fact.formula,)
        for op, value in filter(None, (bound_on(x, normal_term(chance(other))) for x in cases)):
            if isinstance(event, Cmp) and isinstance(other, Cmp) and edge_of(event)[0] == edge_of(other)[0]:
                return simplified(context.scope, sub(1, value) if ">" in op else value)
    covers = [parts for parts, _ in _covers(context, event)]
    if isinstance(event, Cmp) and event.op in (">", ">=") and not covers:
        if found := chernoff.gaussian_bound(context, event):
            return found
        covers = list(_inverted(context, event))
    for parts in covers:
        possible = [x for x in parts if not plainly(context, Not(x))]
        if all(bounds := [guess(context, part) for part in possible]):
            return normal_term(add(*filter(None, bounds)))
    return None


def _inverted(context: Context, event: Cmp) -> Iterator[Sequence[Formula]]:
    """An event on an increasing function of a term, as one on the term."""
    x, edge = edge_of(event)
    inner: Term
    match x:
        case App("^", (base, power)) if not is_random(power):
            even = isinstance(power, Num) and power.value % 2 == 0
            inner, value = app("abs", base) if even else base, app("^", edge, app("/", 1, power))
        case App("sqrt" | "exp" | "ln", (inner,)):
            value = app("^", edge, 2) if x.op == "sqrt" else app("ln" if x.op == "exp" else "exp", edge)
        case App("abs", (base,)) if taken_as_finite(context, x).keys() & {app("^", base, 4)}:
            inner, value = app("^", base, 2), app("^", edge, 2)  # whose variance is then known
        case _:
            return
    yield from ([Cmp(op, inner, simplified(context.scope, value))] for op in _side(context, event))


def _by_terms(context: Context, event: Cmp) -> Iterator[tuple[Sequence[Formula], Fact | None]]:
    """A sum can only be large if one of its terms is. Independent terms are left to Chernoff's method."""
    constant, parts = own = linear(event.left)
    if are_independent(context.scope, names_of(event)):
        return
    if event.op == ">" and (fold := as_one_sum(own.random)):
        share = app("/", constant, add(sub(fold.args[3], fold.args[2]), 1))
        values = sequence(App("sum", (add(fold.args[0], share), *fold.args[1:])))
        if fact := shipped(context, "some-term-is-positive", [], **values):
            small, some = cast(Or, fact.formula).parts
            implied = briefly(context, Or((Not(event), Not(small))))
            yield [some], context.logic(Or((Not(event), some)), fact, implied)
    elif len({names_of(x) for _, x in parts}) == len(parts) > 1:
        yield [Cmp(event.op, add(mul(len(parts), w, x), constant), ZERO) for w, x in parts], None


def _all_vanish(context: Context, event: Formula) -> Iterator[tuple[Sequence[Formula], Fact | None]]:
    """Terms that are never negative add up to 0 only if each is 0. No finite exponent of Chernoff's fits."""
    if not (isinstance(event, Cmp) and event.op == ">=" and (fold := as_one_sum(app("neg", event.left)))):
        return
    if fact := shipped(context, "each-term-vanishes", [not_negative(context, fold)], **sequence(fold)):
        yield [cast(Or, fact.formula).parts[-1]], fact


def _side(context: Context, event: Cmp) -> Iterator[str]:
    """How the event's term compares with its edge, if that is plain."""
    if own := sign(context, weighted(linear(event.left).random)[0], (">", "<")):
        yield event.op if own[0] == ">" else event.op.replace(">", "<")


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
        piece, rest = cast(App, x), normal_term(sub(event.left, mul(weight, x)))
        some = (own[0] == ">") == (piece.op in ("abs", "max", "maximum"))
        if piece.op in ("maximum", "minimum"):
            if not is_random(rest):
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
    never = {x: fact for x in parts if not is_random(x) and (fact := plainly(context, Not(x)))}
    parts = [x for x in parts if x not in never]
    for shares in _shares(bound, len(parts)) if parts else ():
        found = []
        for part, share in zip(parts, shares, strict=True):
            if (fact := at_most(context, part, share)) is None:
                break
            found.append(fact)
        else:
            some = Or((Not(event), *parts))
            sure = context.logic(some, *filter(None, [implied]), *never.values()) or briefly(context, some)
            union = one_of(context, [(event, False), *((part, True) for part in parts)], sure)
            values = {"p": chance(event)}
            for k, (part, share) in enumerate(zip(parts, shares, strict=True)):
                values |= {f"p{k}": chance(part), f"b{k}": share}
            ours, theirs = (" + ".join(f"{x}{k}" for k in range(len(parts))) for x in "pb")
            given = [f"p <= {ours}", *(f"p{k} <= b{k}" for k in range(len(parts)))]
            return law(context, given, f"p <= {theirs}", [union, *found], **values)
    return None


def _of_any(context: Context, event: Quantified, bound: Term) -> Fact | None:
    """The union bound over a range, which may be endless."""
    index = context.index(*event.limits)
    each = body_at(event, index.variable)
    total = index.sum(chance(each))
    for share in dict.fromkeys(map(normal_term, _portions(index, each, bound))):
        enough = Cmp("<=", index.sum(share), bound)
        rest = context.prove(enough, Effort.DIRECT) if is_infinite(index.last) else settled(context, enough)
        if rest and (summed := _summed(index, chance(each), share, at_most(index.inner, each, share))):
            union = step(context, "union", [summed], of=event)
            below = restated(Cmp("<=", total, index.sum(share)), summed)
            return chained(context, chained(context, union, below), restated(enough, rest))
    whole = None if is_infinite(index.last) else settled(context, Cmp("<=", total, bound))
    return whole and chained(context, context.by("union", of=event), restated(Cmp("<=", total, bound), whole))


def _portions(index: Index, event: Formula, bound: Term) -> Iterator[Term]:
    """The bound for one event: its own term of the whole bound, an equal share, or its likely bound."""
    atoms = (x for part in summands(bound) for x, _ in factors(part) if isinstance(x, App) and x.op == "sum")
    limits = index.first, index.last
    if sums := {cast(Term, x): term_at(x, index.variable) for x in atoms if x.args[2:] == limits}:
        yield outermost(bound, sums)
    elif not is_infinite(index.last):
        yield app("/", bound, add(sub(index.last, index.first), 1))
    if (own := guess(index.inner, event)) and index.variable.name in variables(own):
        yield own


def _summed(index: Index, small: Term, large: Term, each: Fact | None) -> Fact | None:
    """From a bound on each term that is not negative, one on the sum, which converges if it is endless."""
    if each is None or not is_infinite(index.last):
        return index.summed(sub(large, small), ">=", each)
    context, series = index.outer, [index.sum(large), index.sum(small)]
    facts = [context.prove(finite(series[0]), Effort.DIRECT), index.every(each.formula, each)]
    size = And((Cmp("<=", app("neg", large), small), Cmp("<=", small, large)))
    positive = plainly(index.inner, compare(small, ">=", 0))
    between = law(index.inner, ["0 <= x <= y"], "-y <= x", [positive, each], x=small, y=large)
    facts.append(index.every(size, together(size, between, each)))
    converges = step(context, "majorant", facts, of=series[1], by=series[0])
    below = step(context, "pointwise", [*facts, converges], weights=[ONE, term(-1)], of=series, relation=">=")
    return converges and below and together(And((converges.formula, below.formula)), converges, below)


def _of_all(context: Context, event: Quantified, bound: Term) -> Fact | None:
    """Independent events: a known chance q is at most exp(q - 1), and any other gets a root of the bound."""
    if is_infinite(event.limits[1]) or regrouped(context, normal_term(indicator(event))) is None:
        return None
    index = context.index(*event.limits)
    each = chance(body_at(event, index.variable))
    goal, stated = Cmp("<=", chance(event), bound), estimates(index.inner, each)[0]
    if mentions(stated, "E"):
        root = app("exp", app("/", logarithm(bound), add(sub(index.last, index.first), 1)))
        rare = at_most(index.inner, body_at(event, index.variable), root)
        return briefly(context, goal, product_below(index, each, root, rare))
    facts = [plainly(index.inner, compare(each, ">=", 0)), briefly(index.inner, Cmp("<=", each, stated))]
    small = law(index.inner, ["0 <= p <= q"], "0 <= p <= exp(q - 1)", facts, p=each, q=stated)
    values = sequence(app("prod", each, index.variable, *event.limits))
    exponent = Value(sub(stated, 1), (index.variable.name,))
    every = small and index.every(small.formula, small)
    if (below := shipped(context, "product-of-exponentials", [every], **values, b=exponent)) is None:
        return None
    first = Cmp("<=", chance(event), height := cast(Cmp, below.formula).right)
    if (enough := restated(Cmp("<=", height, bound), briefly(context, Cmp("<=", height, bound)))) is None:
        return None
    reduced = without_equations(context, first, [*known(context, chance(event)), below])
    found = reduced.restore(context.knowing(*reduced.facts).find(reduced.goal)) or briefly(
        context, first, below
    )
    return chained(context, restated(first, found), enough)
