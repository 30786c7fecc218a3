"""All that can be found out about one quantity: its value, or else bounds, perhaps by way of simpler ones."""

from collections.abc import Iterator, Sequence
from functools import partial

from symlearn.claims.derive.analysis.closed_forms import closed_form, last_comparison, rewritten, written_out
from symlearn.claims.derive.analysis.convergence import convergent, enclosed
from symlearn.claims.derive.analysis.kinks import branches, kink_points
from symlearn.claims.derive.analysis.steps import (
    Known,
    apply,
    body_and_name,
    exactly,
    guesses,
    is_bounded,
    is_ordered,
    place_for,
    with_body,
)
from symlearn.claims.derive.context import Context
from symlearn.claims.derive.facts import Fact
from symlearn.kernel.language.sorts import INFINITY, MINUS_INFINITY, is_infinite
from symlearn.kernel.language.terms import (
    ONE,
    ZERO,
    App,
    Not,
    Or,
    Term,
    Var,
    add,
    app,
    compare,
    conjunction,
    fresh,
    mul,
    sub,
    variables,
)
from symlearn.kernel.logic.definedness import finite
from symlearn.kernel.logic.normal import expand, normal, normal_term
from symlearn.kernel.logic.sums import over, term_at

_DEPTH = 4  # of reductions to simpler quantities


def estimate(context: Context, quantity: App, depth: int = _DEPTH) -> Known | None:
    home = place_for(context, quantity)
    return home.once(("estimate", normal_term(quantity)), partial(_estimate, home, quantity, depth))


def _estimate(context: Context, quantity: App, depth: int) -> Known | None:
    if quantity.op == "integral" and not is_ordered(context, *quantity.args[2:]):
        return _out_of_order(context, quantity, depth)
    if depth and (found := _by_branches(context, quantity, depth - 1)):
        return found
    if found := closed_form(context, quantity):
        return found
    if depth:
        for reduction in (_by_terms, _by_rescaling):
            if (found := reduction(context, quantity, depth - 1)) and (quantity.free or found.value):
                return found
    if fact := enclosed(context, quantity):
        return Known([fact])
    if not (converges := convergent(context, quantity)):
        return None
    bounds = (
        (_integral_test if quantity.op == "sum" else _widened)(context, quantity, depth - 1) if depth else ()
    )
    signs = (
        apply(context, "pointwise", converges, weights=[ONE], of=[quantity], relation=op)
        for op in (">", ">=")
    )
    return Known([converges, *filter(None, [next(filter(None, signs), None), *bounds])])


def _joined(
    context: Context, quantity: App, fact: Fact | None, parts: Sequence[tuple[App, Known]]
) -> Known | None:
    """From a fact that the quantity converges and equals a term in the parts, with their values put in."""
    equation, rest = fact, list[Fact]()
    for part, known in parts:
        if known.value is None:
            rest += known.facts
        else:
            equation = rewritten(context, equation, part, known.value, known.facts[0])
    if equation is None:
        return None
    found = exactly(quantity, last_comparison(equation.formula).right, fact, equation)
    return found and (Known([*found.facts, *rest]) if rest else found)


def _through(
    context: Context, quantity: App, parts: Sequence[App], depth: int, rule: str, **choices: object
) -> Known | None:
    """By a rule that writes the quantity in terms of these parts."""
    found = []
    for part in parts:
        if (known := estimate(context, part, depth)) is None:
            return None
        found.append((part, known))
    facts = (fact for _, known in found for fact in known.facts)
    return _joined(context, quantity, apply(context, rule, *facts, of=quantity, **choices), found)


def _by_terms(context: Context, quantity: App, depth: int) -> Known | None:
    """Take parameters out, and sums apart."""
    pairs = guesses(context).separated(*body_and_name(quantity))
    if not pairs or (len(pairs) == 1 and pairs[0][0] == ONE):
        return None
    parts = [with_body(quantity, core) for _, core in pairs]
    return _through(context, quantity, parts, depth, "combination", weights=[w for w, _ in pairs], by=parts)


def _by_rescaling(context: Context, quantity: App, depth: int) -> Known | None:
    """Move a bounded range with parameters to [0, 1], and a half line to [0, oo)."""
    first, last = quantity.args[2:]
    if quantity.op == "sum" or (first, last) in ((ZERO, ONE), (ZERO, INFINITY)):
        return None
    if (first, last) == (MINUS_INFINITY, INFINITY):
        return _cut(context, quantity, ZERO, depth)
    u = Var(fresh("u", quantity.free))
    origin, scale = (first, normal_term(sub(last, first))) if is_bounded(quantity) else (first, ONE)
    if first == MINUS_INFINITY:
        return _reflected(context, quantity, depth)
    body = guesses(context).tidied(mul(scale, term_at(quantity, add(origin, mul(scale, u)))), u.name)
    if body is None:
        return None
    new = app("integral", body, u, 0, ONE if is_bounded(quantity) else INFINITY)
    pairs = guesses(context).separated(body, u.name) or ()
    if is_bounded(quantity) and not (quantity.free and all(variables(core) <= {u.name} for _, core in pairs)):
        return None
    found = _through(context, quantity, [new], depth, "rescale", to=new, origin=origin, scale=scale)
    return found if found and (found.value or is_bounded(quantity)) else None


def _reflected(context: Context, quantity: App, depth: int) -> Known | None:
    """The integral from minus infinity, as one to plus infinity."""
    u, backwards = Var(fresh("u", quantity.free)), over(quantity, quantity.args[3], MINUS_INFINITY)
    body = app("neg", term_at(quantity, app("neg", u)))
    new = app("integral", body, u, normal_term(app("neg", quantity.args[3])), INFINITY)
    known = _through(context, backwards, [new], depth, "rescale", to=new, origin=ZERO, scale=app("neg", ONE))
    return _turned(context, quantity, known)


def _cut(context: Context, quantity: App, at: Term, depth: int) -> Known | None:
    first, last = quantity.args[2:]
    return _through(
        context, quantity, [over(quantity, first, at), over(quantity, at, last)], depth, "cut", at=at
    )


def _by_branches(context: Context, quantity: App, depth: int) -> Known | None:
    """Cut where an absolute value, a minimum or an indicator changes, and take the branch of each piece."""
    if quantity.op == "integral":
        first, last = quantity.args[2:]
        for point in kink_points(context, quantity):
            inside = all(is_infinite(end) or expand(end) != expand(point) for end in (first, last))
            if inside and is_ordered(context, first, point) and is_ordered(context, point, last):
                return _cut(context, quantity, point, depth + 1)
    for body, facts in branches(context, quantity):
        other = with_body(quantity, body)
        if known := estimate(context, other, depth):
            same = apply(context, "combination", *facts, *known.facts, of=quantity, weights=[ONE], by=[other])
            return _joined(context, quantity, same, [(other, known)])
    return None


def _reversed(context: Context, quantity: App, depth: int) -> Known | None:
    return _turned(
        context, quantity, estimate(context, over(quantity, quantity.args[3], quantity.args[2]), depth)
    )


def _turned(context: Context, quantity: App, known: Known | None) -> Known | None:
    """From what is known of the integral with its limits reversed."""
    other = over(quantity, quantity.args[3], quantity.args[2])
    if known is None:
        return None
    turned = apply(context, "reverse", of=quantity)
    converges = apply(
        context,
        "equal",
        turned,
        *known.facts,
        old=app("finite", quantity),
        new=app("finite", other),
        then=finite(quantity),
    )
    fact = (
        converges
        and turned
        and Fact(
            conjunction([finite(quantity), last_comparison(turned.formula)]), premises=(converges, turned)
        )
    )
    return _joined(context, quantity, fact, [(other, known)])


def _out_of_order(context: Context, quantity: App, depth: int) -> Known | None:
    """Where the order of the limits is not known, both cases usually give the same closed form."""
    first, last = quantity.args[2:]
    if is_ordered(context, last, first):
        return _reversed(context, quantity, depth)
    if not is_bounded(quantity):
        return None
    cases = []
    for case, find in ((compare(first, "<=", last), _estimate), (Not(compare(first, "<=", last)), _reversed)):
        if (known := find(context.knowing(Fact(case)), quantity, depth)) is None:
            return None
        shown = known.facts[0].formula if known.value else finite(quantity)
        block = Fact(shown, premises=tuple(known.facts))
        cases.append(
            (known, Fact(Or((Not(case), shown)), "assume", {"that": case, "then": shown}, (), block))
        )
    (one, forwards), (other, backwards) = cases
    if one.value and normal(one.facts[0].formula) == normal(other.facts[0].formula):
        return exactly(quantity, one.value, context.logic(one.facts[0].formula, forwards, backwards))
    fact = context.logic(finite(quantity), forwards, backwards)
    return Known([fact, forwards, backwards]) if fact else None


def _integral_test(context: Context, series: App, depth: int) -> Iterator[Fact | None]:
    """A falling series lies between its integrals from the first index and from the one before it."""
    first = series.args[2]
    rest = over(series, normal_term(add(first, 1)), INFINITY)
    for own, before in ((series, False), (series, True), (rest, True)):
        area = app("integral", *series.args[:2], normal_term(sub(own.args[2], int(before))), INFINITY)
        known = estimate(context, area, depth)
        fact = known and apply(context, "integral-test", *known.facts, of=own, falling=True, before=before)
        if not (known and fact):
            continue
        yield from (
            [rewritten(context, fact, area, known.value, known.facts[0])]
            if known.value
            else (fact, *known.facts)
        )
        if own is rest:
            yield apply(context, "cut", fact, of=series, at=rest.args[2])
            yield written_out(context, over(series, first, first))


def _widened(context: Context, quantity: App, depth: int) -> Iterator[Fact | None]:
    """An integral of something that is not negative is at most that from 0."""
    first, last = quantity.args[2:]
    if not variables(first) or not is_ordered(context, ZERO, first):
        return
    whole, head = over(quantity, ZERO, last), over(quantity, ZERO, first)
    if known := estimate(context, whole, depth):
        cut = apply(context, "cut", *known.facts, of=whole, at=first)
        yield from (
            *known.facts,
            cut,
            apply(context, "pointwise", cut, weights=[ONE], of=[head], relation=">="),
        )
