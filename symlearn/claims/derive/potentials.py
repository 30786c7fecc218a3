"""Potentials: add up the facts about one step over all steps, and let the sums telescope.

Each fact is summed with a few weights. A linear program finds the combination, which is the potential.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import cast

from symlearn.claims.derive import folds, vectors
from symlearn.claims.derive.bounds import about_each_index, index_knowing
from symlearn.claims.derive.combination import Cone
from symlearn.claims.derive.context import Context, Effort, Index
from symlearn.claims.derive.direct import combined, conclude
from symlearn.claims.derive.facts import Fact, Lead, lead, together
from symlearn.claims.derive.gathering import Reach, gather
from symlearn.claims.derive.instances import instance, positions
from symlearn.claims.derive.shapes import (
    all_unknowns,
    free_parts,
    is_ground,
    margin,
    mentions,
    offset,
    skeleton,
    unknowns,
)
from symlearn.kernel.language.sorts import Sort, is_infinite, is_vector
from symlearn.kernel.language.terms import (
    ONE,
    TRUE,
    ZERO,
    And,
    App,
    Cmp,
    Formula,
    Quantified,
    Term,
    add,
    app,
    children,
    mul,
    sub,
    substitute,
    subterms,
    variables,
)
from symlearn.kernel.logic.normal import as_term, expand, normal, normal_term
from symlearn.kernel.logic.quantifiers import replaced
from symlearn.kernel.logic.sums import EXTREMES, term_at
from symlearn.kernel.scalar.algebra import monomial

_MOST_RANGES, _MOST_BOUNDED = 3, 8


def by_summing_vectors(context: Context, goal: Formula, _: Effort) -> Fact | None:
    """With vectors this is the likeliest method, and with numbers a late one."""
    return _by_summing(context, goal) if _is_likeliest(context, goal) else None


def by_summing(context: Context, goal: Formula, _: Effort) -> Fact | None:
    return None if _is_likeliest(context, goal) else _by_summing(context, goal)


def _is_geometric(goal: Formula) -> bool:
    """Whether it has a rate to the power of an index. Polynomial weights give no such bound."""
    counters = frozenset().union(*(variables(index) for _, index in positions(normal(goal))))
    return any(x.op in ("^", "exp") and variables(x.args[-1]) & counters for x in skeleton(normal(goal)))


def _is_likeliest(context: Context, goal: Formula) -> bool:
    """Step sizes that change call for an induction, unless the goal adds them up."""
    summed = (x for x in unknowns(goal) if x.op == "sum" and not mentions(x, "vector"))
    return _has_vectors(context) and (any(summed) or not any(_step_sizes(context, ZERO)))


def _step_sizes(context: Context, index: Term) -> Iterator[Term]:
    """The changing coefficients of vectors in the hypotheses about each step."""
    for every in (fact.formula for fact in context.facts() if isinstance(fact.formula, Quantified)):
        (t,) = variables(every.variable)
        for x in subterms(every.body):
            if isinstance(x, App) and x.op in ("*", "/") and is_vector(x):
                changing = (c for c in x.args if not is_vector(c) and t in variables(c))
                yield from (substitute(c if x.op == "*" else app("/", 1, c), {t: index}) for c in changing)


def _has_vectors(context: Context) -> bool:
    return any(own.sort == Sort.VECTOR and own.indices for own in context.session.declared.values())


def _by_summing(context: Context, goal: Formula) -> Fact | None:
    if margin(goal) is None or _is_geometric(goal):
        return None
    for first, last in _ranges(context, goal):
        index = index_knowing(context, about_each_index(context, goal), first, last)
        steps = _step_facts(index, goal)
        if not steps:
            continue
        leads: list[Lead] = []
        for weights in _weights(index, goal):
            leads += [_summed(index, fact, weight) for fact in steps for weight in weights]
            everything = _with_ends(index, goal, leads)
            if found := combined(context, goal, everything):
                return found
            if (
                weights == [ONE]
                and not mentions(goal, "call")
                and (found := _by_summaries(context, goal, everything, last))
            ):
                return found
    return None


def _inner_sums(inner: Context) -> Iterator[Lead]:
    """A fact about each pair of indices, added up over the second."""
    for fact in list(inner.known.values()):
        every = fact.formula
        if (
            isinstance(every, Quantified)
            and every.every
            and every.limits
            and not any(map(is_infinite, every.limits))
        ):
            index = inner.index(*every.limits)
            for part in found.parts() if (found := instance(index.inner, fact, index.variable)) else ():
                if is_ground(part.formula) and (compared := margin(part.formula)) and compared[1] != "!=":
                    yield _summed(index, lead(part), ONE)


def _ranges(context: Context, goal: Formula) -> list[tuple[Term, Term]]:
    """Those of the goal's sums, or those that end just before its indices; and those of the hypotheses."""
    stated = [
        f.formula.limits for f in context.facts() if isinstance(f.formula, Quantified) and f.formula.limits
    ]
    ends = sorted({index for _, index in positions(normal(goal)) if variables(index)}, key=repr)
    found = [x.args[2:] for x in free_parts(normal(goal)) if x.op in ("sum", *EXTREMES)]
    found = found or [(first, sub(end, 1)) for first, _ in stated for end in ends]
    finite = (limits for limits in (*found, *stated) if not any(map(is_infinite, limits)))
    return list(dict.fromkeys((normal_term(first), normal_term(last)) for first, last in finite))[
        :_MOST_RANGES
    ]


def _step_facts(index: Index, goal: Formula) -> list[Lead]:
    inner, t = index.inner, index.variable
    own = [x for x in free_parts(normal(goal)) if x.op == "sum" and not is_vector(x)]
    seeds = [term_at(x, t) for x in own] + [
        x for x in unknowns(goal) if x.op == "call" and not _moves(x, index)
    ]
    stated = [fact.formula for fact in inner.known.values() if is_ground(fact.formula)]
    # The value of a function at the next point, and the products with the vectors that stay.
    for u in vectors.directions(stated):
        if isinstance(u, App) and u.op == "grad" and t.name in u.free:
            implicit = any(offset(i, t) == 1 for _, i in positions(u))  # as in a proximal step
            shifts = (-1, 0) if implicit else (0, 1)
            seeds += [app("call", *substitute(u, {t.name: add(t, k)}).args) for k in shifts]
    outer = [fact.formula for fact in index.outer.facts() if is_ground(fact.formula)]
    seeds += [app("dot", u, u) for u in vectors.directions([goal, *outer]) if not positions(u)]
    seed = And((*stated, *(Cmp("!=", x, ZERO) for x in seeds)))
    facts = [*inner.known.values(), *gather(inner, seed, Reach(2))]
    leads = [lead(fact) for fact in facts if is_ground(fact.formula)]
    leads += _inner_sums(inner)
    leads += vectors.squares(inner, TRUE, [x.formula for x in leads])
    moving = (
        x
        for x in leads
        if any(t.name in u.free for u in unknowns(x.formula)) and (margin(x.formula) or (0, "!="))[1] != "!="
    )
    return list({normal(x.formula): x for x in moving}.values())


def _moves(term: Term, index: Index) -> bool:
    """Whether the term is about the last step."""
    return not any(x.op == "sum" for x in free_parts(term)) and any(
        offset(i, index.last) is not None for _, i in positions(term)
    )


def _weights(index: Index, goal: Formula) -> Iterator[list[Term]]:
    """None; the step size and its square; the factors in the goal's own sums; and powers of the index."""
    t = index.variable
    yield [ONE]
    if sizes := list(dict.fromkeys(_step_sizes(index.outer, t)))[:1]:
        yield [*sizes, app("^", *sizes, 2)]
    factors = []
    for x in (x for x in free_parts(normal(goal)) if x.op == "sum"):
        for m in expand(term_at(x, t)).terms:
            parts = [as_term(monomial((power,))) for power in m]
            numbers = [part for part in parts if all(u.op == "entry" for u in unknowns(part))]
            factors += (
                [mul(*numbers)]
                if numbers and len(numbers) < len(parts)
                else numbers
                if len(parts) > 1
                else []
            )
    if own := [
        factor for factor in dict.fromkeys(factors) if index.inner.prove(Cmp(">=", factor, ZERO), Effort.SIDE)
    ]:
        yield own
    yield [sub(t, index.first)]
    yield [app("^", sub(t, index.first), 2)]


def _summed(index: Index, step: Lead, weight: Term) -> Lead:
    e, op = margin(step.formula) or (expand(ZERO), ">=")
    h, relation = as_term(e), "==" if op == "==" else ">="

    def derive() -> Fact | None:
        inner = index.inner
        sign = inner.prove(Cmp(">=", weight, ZERO), Effort.SIDE)
        each = inner.law([f"h {op} 0", "w >= 0"], f"w*h {relation} 0", [step.fact, sign], w=weight, h=h)
        return index.summed(mul(weight, h), relation, each)

    index.outer.session.charge(1000 * len(e.terms) // 2)
    found = Lead(Cmp(relation, index.sum(mul(weight, h)), ZERO), derive)
    for x in unknowns(found.formula):
        if closed := folds.closed_form(index.outer, x):
            found = _rewritten(index.outer, found, closed)
    return found


def _rewritten(context: Context, known: Lead, equation: Lead) -> Lead:
    before, (old, new) = normal(known.formula), children(equation.formula)

    def derive() -> Fact | None:
        facts = together(TRUE, known.fact, equation.fact)
        return facts and context.knowing(*facts.premises).by("rewrite", old=old, new=new, of=before)

    return Lead(replaced(before, cast(Term, old), cast(Term, new)), derive)


def _with_ends(index: Index, goal: Formula, summed: Sequence[Lead]) -> list[Lead]:
    """Add the equations that bring all sums to one range, and what is known of the terms that this frees."""
    context = index.outer
    stated = [fact for fact in context.facts() if is_ground(fact.formula)]
    formulas = [goal, *(x.formula for x in summed), *(fact.formula for fact in stated)]
    sums = [x for x in all_unknowns(formulas) if x.op == "sum"]
    links = list(
        filter(
            None, (context.once(("link", x, index.first, index.last), partial(_link, index, x)) for x in sums)
        )
    )
    in_play = all_unknowns([goal, *(x.formula for x in (*summed, *links))])
    closed = filter(None, (folds.closed_form(context, x) for x in in_play))
    ends = [x for x in in_play if x.op != "sum" or x in unknowns(goal)]
    seed = And(tuple(Cmp("!=", x, ZERO) for x in ends))
    facts = context.once(("ends", seed), lambda: gather(context, seed, Reach(1))) or []
    around = vectors.about(context, [*facts, *stated], [seed])
    return [*summed, *links, *closed, *(lead(part) for f in (*facts, *stated, *around) for part in f.parts())]


def _link(index: Index, fold: App) -> Lead | None:
    """The sum as one of terms at the index itself, over the range of the steps, and the terms at the ends."""
    t, context = index.variable, index.outer
    shifts = [offset(i, t) for _, i in positions(term_at(fold, t))]
    by = -min((shift for shift in shifts if shift is not None), default=0)
    target = index.sum(term_at(fold, add(t, by)))
    low, high = offset(sub(fold.args[2], by), index.first), offset(sub(fold.args[3], by), index.last)
    if low is None or high is None or (by, low, high) == (0, 0, 0) or abs(low) + abs(high) > 3:
        return None

    def signed(start: Term, steps: int) -> Term:
        """The terms from `start` on, or those just before it with a minus sign."""
        terms = [term_at(target, add(start, k)) for k in range(min(steps, 0), max(steps, 0))]
        return add(*terms) if steps > 0 else app("neg", add(*terms))

    equation = Cmp("==", fold, sub(add(target, signed(add(index.last, 1), high)), signed(index.first, low)))

    def derive() -> Fact | None:
        return combined(context, equation, list(map(lead, folds.aligned(context, fold, target, by))))

    return Lead(equation, derive)


def _by_summaries(context: Context, goal: Formula, leads: Sequence[Lead], last: Term) -> Fact | None:
    """Bound each quantity after the last step on its own, and conclude from these bounds by any means."""
    final = [
        x
        for x in all_unknowns(x.formula for x in leads)
        if x.op not in ("sum", "norm") and {offset(i, last) for _, i in positions(x)} == {1}
    ]
    if not final or len(final) > _MOST_BOUNDED:
        return None
    cone = Cone(context, leads, [x for x in unknowns(goal) if x.op == "sum"])
    bounds = list(filter(None, (cone.bound(expand(x) * sign) for x in final for sign in (1, -1))))
    stated = [
        f
        for f in context.facts()
        if is_ground(f.formula) and not positions(f.formula) and unknowns(f.formula)
    ]
    facts = [*bounds, *stated, *(part for f in vectors.squared(context, stated) for part in f.parts())]
    facts = [fact for fact in facts if not mentions(normal(fact.formula), "norm")]
    lengths = (context.by("length", of=x.args[0]) for x in unknowns(goal) if x.op == "norm")
    facts += [part for fact in filter(None, lengths) for part in fact.parts()]
    return conclude(context, goal, facts, Effort.DIRECT)
