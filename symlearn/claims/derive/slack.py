"""Terms that strengthen an invariant: what a telescope has left over after its last step."""

from collections.abc import Iterator

from symlearn.claims.derive import vectors
from symlearn.claims.derive.combination import Cone
from symlearn.claims.derive.context import Context, Index
from symlearn.claims.derive.direct import parameter_sets
from symlearn.claims.derive.facts import Lead, lead
from symlearn.claims.derive.gathering import Reach, gather
from symlearn.claims.derive.shapes import is_ground, margin, offset, unknowns
from symlearn.kernel.language.terms import (
    ZERO,
    App,
    Cmp,
    Formula,
    Quantified,
    Term,
    Var,
    add,
    app,
    mul,
    nodes,
    sub,
    substitute,
    variables,
)
from symlearn.kernel.logic.normal import as_term, expand, normal_term, term_of
from symlearn.kernel.logic.quantifiers import body_at
from symlearn.kernel.logic.sums import term_at
from symlearn.kernel.scalar.algebra import Expr, coefficients, total


def slacks(context: Context, e: Expr, k: Var, last: Term) -> Iterator[Term]:
    """For an invariant e >= 0 about the first k terms.

    If the term at t is at most A*V(t) - B(t)*V(t + 1) and a plain number, the slack is B(k)*V(k + 1).
    """
    sums = [
        (x, coefficients(e, a).get(1)) for a in e.atoms if isinstance(x := term_of(a), App) and x.op == "sum"
    ]
    moving = [(x, c) for x, c in sums if c is not None and offset(x.args[3], k) == 0 and unknowns(x)]
    if not moving or any(k.name in variables(as_term(c)) for _, c in moving):
        return
    index = context.index(moving[0][0].args[2], last)
    t = index.variable
    step = total(c * expand(term_at(x, t)) for x, c in moving)
    if k.name in variables(as_term(step)):
        return
    for state in _states(index, as_term(step)):
        later = substitute(state, {t.name: add(t, 1)})
        goal = Cmp(">=", sub(as_term(step), mul(later, 3)), ZERO)
        facts = [f for f in gather(index.inner, goal, Reach(2)) if not _bounds(f.formula, state, later)]
        ends = [Lead(Cmp(">=", x, ZERO), lambda: None) for x in (later, app("neg", state))]
        for parameters in parameter_sets(goal, [fact.formula for fact in facts]):
            for solution in Cone(index.inner, [*ends, *map(lead, facts)], parameters).solutions(
                step, closing=False
            ):
                for column, weight in solution.weights:
                    if column.lead is ends[0]:
                        yield normal_term(substitute(mul(weight, as_term(column.margin)), {t.name: k}))
                break


def _bounds(formula: Formula, *states: Term) -> bool:
    """Whether the fact only bounds a state, which would let the step do without a telescope."""
    return any(set(unknowns(formula)) == set(unknowns(state)) for state in states) and _is_inequality(formula)


def _is_inequality(formula: Formula) -> bool:
    return (compared := margin(formula)) is not None and compared[1] != "=="


def _states(index: Index, step: Term) -> Iterator[Term]:
    """Entries that the step has at t and at t + 1, and squared distances of a recursively defined vector."""
    t = index.variable
    in_step = unknowns(step)
    yield from (
        x for x in in_step if t.name in x.free and normal_term(substitute(x, {t.name: add(t, 1)})) in in_step
    )
    stated = [
        f.formula for f in index.outer.facts() if isinstance(f.formula, Quantified) and f.formula.limits
    ]
    bodies = [body_at(formula, t) for formula in stated]
    later = {
        normal_term(x) for body in bodies for x in nodes(body) if isinstance(x, App) and x.op == "vector"
    }
    fixed = [u for u in vectors.directions([Cmp(">=", step, ZERO)]) if t.name not in variables(u)]
    fixed += [x.args[1] for x in in_step if x.op == "call" and t.name not in x.free]
    for u in sorted(later, key=repr):
        if t.name in variables(u) and normal_term(substitute(u, {t.name: add(t, 1)})) in later:
            yield from (app("dot", sub(u, v), sub(u, v)) for v in dict.fromkeys(fixed))
    for x in (x for body in bodies for x in nodes(body) if isinstance(x, App) and x.op == "entry"):
        ahead = normal_term(substitute(x, {t.name: add(t, 1)}))
        if (
            t.name in x.free
            and x not in in_step
            and any(ahead in unknowns(body) for body in bodies if is_ground(body))
        ):
            yield x
