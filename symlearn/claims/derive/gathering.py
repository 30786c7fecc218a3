"""Gather the facts that may bear on a goal, by following its unknown terms."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from symlearn.claims.derive import folds, squares, vectors
from symlearn.claims.derive.analysis import method as analysis
from symlearn.claims.derive.context import GLANCE_WORK, Context
from symlearn.claims.derive.facts import Fact
from symlearn.claims.derive.instances import instances
from symlearn.claims.derive.rearranging import proportional
from symlearn.claims.derive.shapes import (
    all_unknowns,
    is_ground,
    margin,
    plain_names,
    skeleton,
    unknowns,
)
from symlearn.claims.derive.shapes import folds as folds_in
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.terms import FOLDS, TRUE, App, Formula, Indicator, variables
from symlearn.kernel.logic.definedness import in_domain
from symlearn.kernel.logic.normal import expand, normal, term_of
from symlearn.kernel.logic.sums import EXTREMES

_MOST_FACTS = 150


class Reach(NamedTuple):
    """How far to go."""

    rounds: int
    brief: bool = False  # leave out vectors, and look only into the terms of the goal itself
    focused: bool = False  # start from the context's focus too
    wide: bool = False  # start from all that is known without quantifiers, and compare sums with each other


Source = Callable[[Context, App], Iterable[Fact | None]]


def _of_fold(context: Context, term: App) -> Iterator[Fact | None]:
    if term.op in FOLDS:
        yield from folds.written_out(context, term)
        yield from folds.sign(context, term)
        yield from folds.single_term(context, term)
        if closed := folds.closed_form(context, term):
            yield closed.fact
    if term.op in EXTREMES:
        yield folds.extreme(context, term)


def _of_indicator(context: Context, term: App) -> Iterator[Fact | None]:
    if isinstance(term, Indicator):
        yield context.by("indicator", of=term)


SOURCES: list[Source] = [_of_fold, _of_indicator, vectors.of_unknown, analysis.of_unknown]


def gather(context: Context, goal: Formula, reach: Reach) -> list[Fact]:
    """Facts without quantifiers. They may mention unknown terms that the goal does not."""
    found: dict[Formula, Fact] = {}
    own: dict[App, list[Fact]] = {}
    start = [
        goal,
        *(context.focus if reach.focused else ()),
        *(f.formula for f in context.facts() if reach.wide and is_ground(f.formula)),
    ]

    def add(facts: Iterable[Fact]) -> None:
        for fact in facts:
            for part in fact.parts():
                if is_ground(part.formula) and len(found) < _MOST_FACTS:
                    found.setdefault(normal(part.formula), part)

    # The normal form splits a sum of squares, say, into sums that have no sign.
    written = [x for x in folds_in(goal) if x.op == "sum" and not expand(x).lone]
    add(fact for x in written for fact in context.once(("sign", x), partial(_sign, context, x)) or ())
    for turn in range(reach.rounds):
        formulas = [*start, *found]
        sums = list(dict.fromkeys(x for formula in formulas for x in folds_in(normal(formula))))
        deep = turn == 0 or not reach.brief
        add(folds.related(context, sums) if deep else ())
        add(() if reach.brief else proportional(context, sums))
        add(() if reach.brief else vectors.about(context, list(found.values()), start))
        targets = list(all_unknowns([*start, *found]))
        for term in dict.fromkeys([*targets, *sums]):
            if term not in own and deep:
                own[term] = context.once(("facts of", term), partial(_facts_of, context, term)) or []
        about = [fact for facts in own.values() for fact in facts]
        if reach.wide:
            add(folds.compared(context, sums))
            add(squares.among_sums(context, [*written, *(x for x in sums if x in all_unknowns(start))]))
            about += filter(None, (folds.term_below_sum(context, x) for x in sums))
        names = frozenset().union(*(x.free for x in targets))
        for fact in (*about, *context.facts()):
            if fact in about or not (free := variables(fact.formula)) or not free.isdisjoint(names):
                derived = (
                    x for x in instances(context, fact, targets) if unknowns(x.formula) or fact in about
                )
                add(
                    x
                    for x in derived
                    if x is not fact or fact in about or set(unknowns(x.formula)) & set(targets)
                )
        context.session.charge(400 * len(found))
    return list(found.values())


def _sign(context: Context, fold: App) -> list[Fact]:
    return list(folds.sign(context, fold))


def _facts_of(context: Context, term: App) -> list[Fact]:
    return [
        part
        for source in (*SOURCES, *context.session.sources)
        for fact in source(context, term)
        if fact
        for part in fact.parts()
    ]


def relevant(goal: Formula, facts: Sequence[Fact]) -> list[Fact]:
    """Drop what cannot help: a fact that some unknown can always meet, or that is not linked to the goal."""
    strict = {compared[0] for fact in facts if (compared := margin(fact.formula)) and compared[1] == ">"}
    kept = [f for f in facts if not ((own := margin(f.formula)) and own[1] != ">" and own[0] in strict)]
    wanted = set(unknowns(goal))
    while True:
        pulls = Counter(pull for fact in kept for pull in _pulls(fact.formula))
        uses = Counter(x for fact in kept for x in unknowns(fact.formula))

        def idle(fact: Fact) -> bool:
            return any(
                x not in wanted and (uses[x] == 1 or (way and pulls[x, way] == uses[x]))  # noqa: B023
                for x, way in _pulls(fact.formula)
            )

        if len(rest := [fact for fact in kept if not idle(fact)]) == len(kept):
            return _linked(goal, kept)
        kept = rest


def _linked(goal: Formula, facts: Sequence[Fact]) -> list[Fact]:
    def marks(formula: Formula) -> set[object]:
        return {*unknowns(formula), *plain_names(normal(formula))}

    reached, found = marks(goal), set[Fact]()
    if not reached:  # only a contradiction can help
        return list(facts)
    while near := [fact for fact in facts if fact not in found and marks(fact.formula) & reached]:
        found.update(near)
        reached.update(*(marks(fact.formula) for fact in near))
    return [fact for fact in facts if fact in found]


def _pulls(formula: Formula) -> Iterator[tuple[App, int]]:
    """Each unknown that occurs once and linearly, with 1 if the fact wants it large, -1 small, 0 exact."""
    if (compared := margin(formula)) is None or compared[1] == "!=":
        return
    e, op = compared
    uses = Counter(x for m in e.terms for a, _ in m for x in unknowns(term_of(a)))
    for m, c in e.terms.items():
        if len(m) == 1 and m[0][1] == 1 and isinstance(x := term_of(m[0][0]), App) and uses[x] == 1:
            yield x, 0 if op == "==" else 1 if c > 0 else -1


def with_values(context: Context, goal: Formula, facts: Sequence[Fact]) -> list[Fact]:
    """The facts for a leaf: with those on plain numbers, and without any that it could not show defined."""
    names = frozenset().union(*(plain_names(normal(x)) for x in (goal, *(f.formula for f in facts))))
    listed = list({normal(f.formula): f for f in (*context.plain_facts(names), *facts)}.items())
    needs = {formula: _needs(formula) for formula, _ in listed}
    safe = [fact for formula, fact in listed if not needs[formula]]
    doubtful = [fact for formula, fact in listed if needs[formula]]
    while doubtful:
        met = [f for f in doubtful if all(_shown(context, safe, need) for need in needs[normal(f.formula)])]
        if not met:
            break
        safe, doubtful = safe + met, [fact for fact in doubtful if fact not in met]
    return safe


def _needs(formula: Formula) -> list[Formula]:
    found = (normal(need) for part in skeleton(formula) if part.op in REGISTRY for need in in_domain(part))
    return [need for need in dict.fromkeys(found) if need != TRUE]


def _shown(context: Context, facts: Sequence[Fact], need: Formula) -> bool:
    wanted = set(unknowns(need))
    near = [
        fact for fact in facts if wanted and unknowns(fact.formula) and wanted >= set(unknowns(fact.formula))
    ]
    if context.leaf([*context.plain_facts(plain_names(need)), *near], need, GLANCE_WORK):
        return True
    return bool(wanted and context.leaf(relevant(need, facts), need, GLANCE_WORK))
