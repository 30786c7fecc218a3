"""Compare quantities with each other, or with a bound, through their bodies."""

from collections.abc import Iterator, Sequence
from functools import partial

from symlearn.claims.derive.analysis.closed_forms import written_out
from symlearn.claims.derive.analysis.estimates import estimate
from symlearn.claims.derive.analysis.steps import Known, apply, body_and_name, place_for, with_body
from symlearn.claims.derive.context import Context, Effort
from symlearn.claims.derive.facts import Fact, positive
from symlearn.claims.derive.shapes import folds, is_plain, margin, offset, solved
from symlearn.kernel.language.sorts import INFINITY, is_infinite
from symlearn.kernel.language.terms import (
    ONE,
    App,
    Cmp,
    Formula,
    Quantified,
    Term,
    Var,
    add,
    app,
    conjuncts,
    fresh,
    sub,
    substitute,
    subterms,
    variables,
)
from symlearn.kernel.logic.definedness import finite
from symlearn.kernel.logic.normal import as_term, expand, normal, normal_term
from symlearn.kernel.logic.quantifiers import body_at, replaced
from symlearn.kernel.logic.sums import over, term_at
from symlearn.kernel.scalar.algebra import ZERO as NOTHING
from symlearn.kernel.scalar.algebra import coefficients

_MINUS_ONE = app("neg", ONE)
_MOST_PEELED = 4


def weight_of(goal: Formula, quantity: App) -> Term | None:
    """What the quantity is multiplied by in the goal's margin, if that is linear in it."""
    if (compared := margin(goal)) is None or compared[1] == "!=":
        return None
    powers = coefficients(compared[0], expand(quantity).atoms[0])
    return as_term(powers[1]) if 1 in powers and powers.keys() <= {0, 1} else None


def converges(context: Context, quantity: App) -> Fact | None:
    return context.prove(finite(quantity), Effort.SIDE)


def by_bodies(context: Context, goal: Formula, quantities: Sequence[App]) -> list[Fact | None]:
    """Facts from comparing the bodies point by point. Series are first cut to a common start."""
    weights = [weight_of(goal, x) for x in quantities]
    if None in weights:
        return []
    facts, parts = [converges(context, x) for x in quantities], list(quantities)
    if all(x.op == "sum" for x in quantities):
        gaps = [offset(x.args[2], quantities[0].args[2]) for x in quantities]
        known = [gap for gap in gaps if gap is not None]
        if len(known) < len(gaps) or max(known) - min(known) > _MOST_PEELED:
            return []
        start = normal_term(add(quantities[0].args[2], max(known)))
        parts = [over(x, start, INFINITY) for x in quantities]
        for x, own, gap in zip(quantities, list(facts), known, strict=True):
            if gap < max(known):
                facts += [
                    apply(context, "cut", own, of=x, at=start),
                    written_out(context, over(x, x.args[2], sub(start, 1))),
                ]
    op = (margin(goal) or (NOTHING, ""))[1]
    compare = partial(apply, context, "pointwise", *facts, of=parts)
    found = [
        (op == ">" and compare(weights=weights, relation=">")) or compare(weights=weights, relation=">=")
    ]
    if op == "==":
        found.append(found[0] and compare(weights=[app("neg", w) for w in weights if w], relation=">="))
    return [*facts, *found]


def by_the_bound(context: Context, goal: Formula, quantity: App) -> Iterator[list[Fact | None]]:
    """Take the bound, as a function of a limit, for an antiderivative or the remainder of a telescope."""
    if (compared := margin(goal)) is None or (weight := weight_of(goal, quantity)) is None:
        return
    bound = normal_term(app("/", as_term(expand(weight) * expand(quantity) - compared[0]), weight))
    x, relation = Var(fresh("x", variables(goal))), "==" if compared[1] == "==" else ""
    if not relation:
        relation = ">=" if context.prove(Cmp(">=", weight, app("neg", weight)), Effort.GLANCE) else "<="
    for place, limit in enumerate(quantity.args[2:]):
        for name in sorted(variables(limit) & variables(bound)):
            if (value := solved(expand(sub(limit, x)), Var(name))) is None:  # type: ignore[arg-type]
                continue
            guess = substitute(bound, {name: value})
            guess = app("neg", guess) if quantity.op == "integral" and place == 0 else guess
            by, rule = (
                app(quantity.op, guess, x, *quantity.args[2:]),
                "telescope" if quantity.op == "sum" else "antiderivative",
            )
            yield [apply(context, rule, converges(context, quantity), of=quantity, by=by, relation=relation)]


def against_integrals(
    context: Context, goal: Formula, integrals: Sequence[App], series: Sequence[App]
) -> Iterator[Fact | None]:
    """The integral test, for each sum whose body is that of an integral in the goal."""
    for area in integrals:
        for total in (*folds(normal(goal)), *series):
            i = Var(fresh("i", area.free | total.free))
            if total.op != "sum" or expand(term_at(total, i)) != expand(term_at(area, i)):
                continue
            first, last = total.args[2:]
            lead, end = offset(first, area.args[2]), 0 if last == INFINITY else offset(area.args[3], last)
            for before in (True, False):
                if lead is None or end is None:
                    continue
                start = normal_term(add(area.args[2], int(before)))
                stop = last if is_infinite(last) else normal_term(sub(area.args[3], int(not before)))
                own = over(total, start, stop)
                tests = (
                    apply(
                        context,
                        "integral-test",
                        converges(context, area),
                        of=own,
                        falling=falling,
                        before=before,
                    )
                    for falling in (True, False)
                )
                if fact := next(filter(None, tests), None):
                    yield fact
                    yield from _related(context, total, own, fact)


def _related(context: Context, total: App, own: App, fact: Fact) -> Iterator[Fact | None]:
    """How two series with the same body and nearby starts differ. The search does this for finite sums."""
    gap = offset(own.args[2], total.args[2])
    if total.args[3] == INFINITY and gap and abs(gap) <= _MOST_PEELED:
        longer, shorter = (total, own) if gap > 0 else (own, total)
        yield apply(context, "cut", fact, of=longer, at=shorter.args[2])
        yield written_out(context, over(longer, longer.args[2], sub(shorter.args[2], 1)))


def against_partial_sums(context: Context, goal: Formula, series: Sequence[App]) -> Iterator[Fact | None]:
    """Cut each series where a finite sum of the goal ends, and bound what is left of it."""
    for total in folds(normal(goal)):
        for whole in series if total.op == "sum" and not is_infinite(total.args[3]) else ():
            after = normal_term(add(total.args[3], 1))
            if cut := apply(context, "cut", converges(context, whole), of=whole, at=after):
                rest = over(whole, after, INFINITY)
                yield cut
                yield apply(context, "pointwise", cut, weights=[ONE], of=[rest], relation=">=")
                yield from (estimate(context.knowing(cut), rest) or Known([])).facts


def _stated_bounds(context: Context, series: App) -> Iterator[Term]:
    """The body, with a bound from the hypotheses in place of a member of a sequence, or of its size."""
    body, name = body_and_name(series)
    i = Var(fresh("i", {*context.scope.sorts, name}))
    body = term_at(series, i)
    for fact in context.facts():
        if isinstance(every := fact.formula, Quantified) and every.every and every.limits:
            for part in conjuncts(positive(body_at(every, i))):
                if isinstance(part, Cmp) and part.op != "!=":
                    for member, bound in ((part.left, part.right), (part.right, part.left)):
                        inner = member.args[0] if isinstance(member, App) and member.op == "abs" else member
                        if is_plain(bound) and not is_plain(inner) and inner in subterms(body):
                            yield substitute(replaced(body, inner, bound), {i.name: Var(name)})


def by_hypotheses(context: Context, series: App) -> Known | None:
    """A series in unknown terms, against the one that their bounds give."""
    home = place_for(context, series)

    def attempt() -> Known | None:
        for body in _stated_bounds(home, series):
            other = with_body(series, body)
            known = estimate(home, other) if expand(body).terms and is_plain(body) else None
            if known and (fact := apply(home, "majorant", *known.facts, of=series, by=other)):
                compare = partial(apply, home, "pointwise", fact, *known.facts, of=[other, series])
                sides = (compare(weights=[ONE, sign], relation=">=") for sign in (_MINUS_ONE, ONE))
                return Known([fact, *known.facts, *filter(None, sides)])
        return None

    return home.once(("bounded by hypotheses", normal_term(series)), attempt)
