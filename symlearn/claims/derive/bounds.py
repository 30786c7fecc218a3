"""Bound a sum by putting, in each of its terms, the bound that is known on an entry for that entry."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import filterfalse, product

from symlearn.claims.derive import folds
from symlearn.claims.derive.context import Context, Effort, Index
from symlearn.claims.derive.facts import Fact
from symlearn.claims.derive.instances import instance, positions
from symlearn.claims.derive.shapes import (
    all_unknowns,
    is_cumulative,
    is_finite_sum,
    is_ground,
    is_plain,
    margin,
    skeleton,
    solved,
    unknowns,
)
from symlearn.kernel.language.sorts import is_infinite, is_random, is_vector
from symlearn.kernel.language.terms import (
    ZERO,
    App,
    Cmp,
    Formula,
    Quantified,
    Term,
    app,
    mul,
    sub,
    variables,
)
from symlearn.kernel.logic.normal import as_term, expand, normal, normal_term
from symlearn.kernel.logic.quantifiers import replaced
from symlearn.kernel.logic.sums import EXTREMES, term_at
from symlearn.kernel.scalar.algebra import coefficients

_MOST_SUMS, _MOST_GUESSES = 4, 6  # in a goal, and for each sum


def by_bounds(context: Context, goal: Formula, _: Effort) -> Fact | None:
    sums = [x for x in all_unknowns([goal, *context.focus]) if is_finite_sum(x)][:_MOST_SUMS]
    if not context.focus and any(map(is_cumulative, sums)):
        return None
    every = about_each_index(context, goal)
    found = [
        fact
        for x in filterfalse(is_cumulative, sums)
        for fact in context.once(("bounds", x, len(every)), partial(_of_sum, context, x, every)) or ()
    ]
    inner = context.using(*found)
    inner.focus += context.focus
    return inner.prove(goal, Effort.DIRECT) if found else None


def about_each_index(context: Context, goal: Formula) -> list[Fact]:
    """The facts about each index in a range: the hypotheses, and that the goal's maxima bound their terms."""
    extremes = filter(None, (folds.extreme(context, x) for x in unknowns(goal) if x.op in EXTREMES))
    facts = (*context.facts(), *(part for fact in extremes for part in fact.parts()))
    return [f for f in facts if isinstance(f.formula, Quantified) and f.formula.every and f.formula.limits]


def index_knowing(context: Context, every: Sequence[Fact], first: Term, last: Term) -> Index:
    """A new index, at which the facts about each index are known."""
    index = context.index(first, last)
    index.inner.learn(*filter(None, (instance(index.inner, fact, index.variable) for fact in every)))
    return index


def _of_sum(context: Context, fold: App, every: Sequence[Fact]) -> list[Fact]:
    index = index_knowing(context, every, *fold.args[2:])
    term, found = term_at(fold, index.variable), []
    for guess in guesses(index, term):
        for gap in (sub(guess, term), sub(term, guess)):
            if fact := index.summed(gap, ">=", index.inner.prove(Cmp(">=", gap, ZERO), Effort.SIDE)):
                found.append(fact)
                break
    return found


def guesses(index: Index, term: Term) -> list[Term]:
    """Terms that may bound this one, from above or from below."""
    found: list[Term] = []
    for entry in (x for x in unknowns(term) if index.variable.name in x.free and x.op != "sum"):
        ends = list(dict.fromkeys(_ends(index, entry)))
        found += [replaced(term, entry, end) for end in ends]
        found += _chords(term, entry, ends)
    usable = (x for x in map(normal_term, found) if x != ZERO)
    return list(dict.fromkeys(usable))[:_MOST_GUESSES]


def _ends(index: Index, entry: App) -> Iterator[Term]:
    """What the entry, its absolute value or, for a squared norm, the norm is compared with."""
    length = app("norm", entry.args[0]) if entry.op == "dot" and entry.args[0] == entry.args[1] else None
    own = {key for key, _ in positions(entry)}
    for fact in index.inner.known.values():
        if not is_ground(fact.formula) or (compared := margin(fact.formula)) is None:
            continue
        sizes = [x for x in skeleton(normal(fact.formula)) if x.op == "abs" and x.args[0] == entry]
        for size in (entry, *sizes, *filter(None, [length])):
            end = solved(compared[0], size)
            if end is not None and own.isdisjoint(key for key, _ in positions(end)):  # it is no recurrence
                yield app("^", end, 2) if size == length else end
                yield from [app("neg", end)] if size in sizes else []


def _chords(term: Term, entry: App, ends: Sequence[Term]) -> Iterator[Term]:
    """A square lies below its chord: between a and b, x^2 <= (a + b)*x - a*b."""
    parts = coefficients(expand(term), expand(entry).atoms[0])
    if max(parts, default=0) == 2:
        for a, b in product(ends[:1], ends[1:2]):
            yield sub(term, mul(as_term(parts[2]), sub(entry, a), sub(entry, b)))


def learn_signs(context: Context) -> None:
    """What the hypotheses say of plain numbers, as `0 <= a[t] <= B` for some t says that B >= 0."""
    for fact in list(context.facts()):
        formula, inner = fact.formula, context.knowing(fact)
        if isinstance(formula, Quantified) and formula.every and formula.limits:
            if is_infinite(formula.limits[0]) or not (first := instance(inner, fact, formula.limits[0])):
                continue
            inner = context.knowing(first)
        for bound in [f for f in inner.known.values() if is_ground(f.formula) and unknowns(f.formula)]:
            context.learn(*filter(None, [_sign(context, inner, bound)]))


def _sign(context: Context, inner: Context, bound: Fact) -> Fact | None:
    match bound.formula:
        case Cmp("<" | "<=" | "==" as op, x, number) | Cmp(">" | ">=" as op, number, x):
            given = f"x {op.replace('>', '<')} y"
        case _:
            return None
    if is_random(bound.formula) or is_vector(x) or not is_plain(number):
        return None
    if not variables(number) or context.prove(Cmp(">=", number, ZERO), Effort.GLANCE):
        return None
    for side in (">", ">="):
        if sign := inner.prove(Cmp(side, x, ZERO), Effort.SIDE):
            return inner.law([given, f"x {side} 0"], f"y {side} 0", [sign], x=x, y=number)
    return None
