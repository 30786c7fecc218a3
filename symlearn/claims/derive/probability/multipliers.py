"""Lagrange's multipliers, a goal's derivatives in its means, turn it into a claim on each outcome."""

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import filterfalse

from symlearn.claims.derive.context import Context
from symlearn.claims.derive.facts import Fact
from symlearn.claims.derive.probability.finiteness import averaged
from symlearn.claims.derive.probability.forms import (
    Scalars,
    body_of,
    bound_on,
    is_op,
    members,
    pathwise,
    summands,
)
from symlearn.claims.derive.probability.steps import Combination, briefly
from symlearn.claims.derive.shapes import margin, plain_names, unknowns
from symlearn.claims.prove.methods.plans import DEAD_ENDS
from symlearn.kernel.language.sorts import is_random
from symlearn.kernel.language.terms import (
    BINDERS,
    ONE,
    ZERO,
    Cmp,
    Formula,
    Term,
    Var,
    add,
    app,
    mul,
    sub,
    subterms,
)
from symlearn.kernel.logic.normal import as_term, normal_term
from symlearn.kernel.logic.probability import mean
from symlearn.kernel.scalar import algebra
from symlearn.kernel.scalar.calculus import derivative


def by_multipliers(context: Context, goal: Formula, hypothesis: Fact | None) -> Fact | None:
    if (compared := margin(goal)) is None or compared[1] == "!=":
        return None
    with suppress(*DEAD_ENDS):
        for parts in _combinations(Scalars(context.scope), as_term(compared[0]), hypothesis):
            each = briefly(context, Cmp(compared[1], add(*(mul(w, x) for w, x in parts)), ZERO))
            found = averaged(context, parts, compared[1], each)
            if found and (done := briefly(context, goal, found, *filter(None, [hypothesis]))):
                return done
    return None


def _combinations(scalars: Scalars, target: Term, hypothesis: Fact | None) -> Iterator[Combination]:
    """Random terms whose means are at most the target, where the hypothesis holds."""
    carrier = _density(hypothesis)
    for own in _less_a_multiple(scalars, target, hypothesis) if hypothesis and carrier == ONE else [target]:
        means = [x for x in unknowns(own) if x.op == "E"]
        if not means or any(is_random(y) and is_op(y, *BINDERS) for x in means for y in subterms(body_of(x))):
            continue
        slopes = [scalars.term(derivative(scalars.expr(own), scalars.name(x))) for x in means]
        rest = normal_term(sub(own, add(*map(mul, slopes, means))))
        tangent = [*zip(slopes, map(body_of, means), strict=True), (rest, carrier)]
        yield tangent
        for weight, body in tangent if hypothesis is None else ():
            yield from ([*tangent, *moved] for moved in _other_centres(weight, body))


def _density(hypothesis: Fact | None) -> Term:
    """The term that the hypothesis says has mean 1, or else 1. It carries what the multipliers leave."""
    own = unknowns(hypothesis.formula) if hypothesis else ()
    fits = hypothesis and len(own) == 1 and bound_on(hypothesis.formula, own[0]) == ("==", ONE)
    return own[0].args[0] if fits and is_op(own[0].args[0], "random") else ONE


def _less_a_multiple(scalars: Scalars, target: Term, hypothesis: Fact) -> Iterator[Term]:
    """Take off so much of the hypothesis that a variable of both cancels, or else the part without means."""
    if (own := margin(hypothesis.formula)) is None:
        return
    h = as_term(own[0])
    shared = [scalars.name(Var(x)) for x in sorted(plain_names(h) & plain_names(target))]
    ratios = [derivative(scalars.expr(target), x) / derivative(scalars.expr(h), x) for x in shared[:1]]
    if not ratios:
        wanted, offered = (scalars.expr(_without_means(x)) for x in (target, h))
        ratios = [algebra.ONE, *([wanted / offered] if wanted.terms and offered.terms else [])]
    for ratio in dict.fromkeys(ratios):
        yield scalars.term(scalars.expr(sub(target, mul(scalars.term(ratio), h))))


def _without_means(term: Term) -> Term:
    return add(*filterfalse(unknowns, summands(term)))


def _other_centres(weight: Term, body: Term) -> Iterator[Combination]:
    """If the body is (f(X) - E[f(X)])^2, what moves its centre to f(E[X]) or to 0. That raises its mean."""
    for m in (x for x in unknowns(body) if x.op == "E"):
        y = body_of(m)
        if y not in members(y) and normal_term(app("^", sub(y, m), 2)) == normal_term(body):
            at_the_mean = reduce(lambda term, x: pathwise(term, x, mean(x)), members(y), y)
            for centre in (at_the_mean, ZERO):
                shift = mul(weight, sub(m, centre))
                yield [(mul(2, shift), y), (mul(-1, shift, add(m, centre)), ONE)]
