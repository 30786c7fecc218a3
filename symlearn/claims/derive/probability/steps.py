"""Small steps of proof that all the methods for random variables take."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from typing import TypeVar, cast

from symlearn.claims.derive.context import SIDE_WORK, Context, Effort
from symlearn.claims.derive.direct import as_leaf, conclude
from symlearn.claims.derive.facts import Fact, together
from symlearn.claims.derive.gathering import Reach, gather
from symlearn.claims.derive.probability.library import law
from symlearn.claims.derive.shapes import is_ground
from symlearn.kernel.language.parser import parse_formula
from symlearn.kernel.language.terms import (
    ONE,
    TRUE,
    ZERO,
    And,
    Cmp,
    Formula,
    Not,
    Or,
    Quantified,
    Term,
    Var,
    add,
    app,
    compare,
    indicator,
    mul,
    sub,
    substitute,
    term,
)
from symlearn.kernel.logic.normal import normal

_OVERHEAD = 1500  # the work of preparing a scalar proof
T = TypeVar("T")
Combination = Sequence[tuple[Term | int, Term]]  # weights that are not random, and terms


def chance(event: Formula) -> Term:
    return app("Pr", indicator(event))


def remembered(
    context: Context, key: Hashable, compute: Callable[[Context], T], on: Term | None = None
) -> T | None:
    """Compute once where the last assumption was made, unless there is a result from further out.

    A result `on` a term is first sought as far out as its variables allow, where it serves most often.
    """
    chain = context.chain()
    for outer in chain:
        if found := outer.memory.get(key):
            return cast(T, found)
    busy = chain[0].memory.setdefault("busy", set())
    if key in busy:
        return None
    busy.add(key)
    try:
        for start in (context,) if on is None else (context.home(on), context):
            site = next(
                own for own in reversed(start.chain()) if own.outer is None or own.names or _assumes(own)
            )
            site.memory[key] = found = site.once(
                (key, len(site.known)), partial(compute, site)
            )  # it may learn more
            if found:
                break
    finally:
        busy.discard(key)
    return cast(T | None, found)


def assumed(fact: Fact) -> bool:
    return not fact.rule and all(map(assumed, fact.premises))


def _assumes(context: Context) -> bool:
    return any(
        assumed(fact) and not context.outer.find(fact.formula)
        for fact in context.known.values()
        if context.outer
    )


def step(context: Context, rule: str, facts: Sequence[Fact | None], /, **choices: object) -> Fact | None:
    """Apply a rule, if the facts that it needs were all derived."""
    joined = together(TRUE, *facts)
    return joined and context.knowing(*joined.premises).by(rule, **choices)


def briefly(
    context: Context, goal: Formula, *facts: Fact | None, work: int | None = None, main: bool = False
) -> Fact | None:
    """By one scalar proof, from these facts and from what is known of the unknown terms in them."""
    if (joined := together(TRUE, *facts)) is None:
        return None
    inner = context.knowing(*joined.premises)
    if (found := inner.find(goal)) or not is_ground(goal):
        return found
    own = [part for fact in joined.premises for part in fact.parts() if is_ground(part.formula)]
    context.session.charge(_OVERHEAD)
    inner.focus = [part.formula for part in own]
    near = gather(inner, goal, Reach(2, focused=True, brief=True))
    # The fewer facts a scalar proof has, the better it does, so bounds come in only if they are needed.
    exact = [fact for fact in near if isinstance(fact.formula, Cmp) and fact.formula.op == "=="]
    for others in (exact, near) if own and len(exact) < len(near) else (near,):
        chosen = list({normal(fact.formula): fact for fact in (*others, *own)}.values())
        if main and chosen:
            if found := conclude(inner, goal, chosen, Effort.DIRECT):
                return found
            continue
        leaf = as_leaf(inner, goal, chosen)
        if found := leaf.restore(inner.leaf(leaf.facts, leaf.goal, work)):
            return found
    return None


def plainly(context: Context, goal: Formula) -> Fact | None:
    """A side condition, such as a sign."""
    if not is_ground(goal):
        return context.prove(goal, Effort.SIDE)
    if normal(goal) == Or(()):
        return None
    return context.find(goal) or remembered(
        context, ("plainly", normal(goal)), lambda site: briefly(site, goal, work=SIDE_WORK)
    )


def sign(context: Context, x: Term, ops: Sequence[str] = (">=", "<=")) -> tuple[str, Fact] | None:
    """The first of these relations in which x plainly stands to 0."""
    return next(((op, fact) for op in ops if (fact := plainly(context, Cmp(op, x, ZERO)))), None)


def chained(context: Context, *links: Fact | None) -> Fact | None:
    """From a <= b and b <= c, each written so, that a <= c."""
    first, second = links
    if first is None or second is None:
        return None
    low, high = cast(Cmp, first.formula), cast(Cmp, second.formula)
    return law(context, ["a <= b", "b <= c"], "a <= c", links, a=low.left, b=low.right, c=high.right)


def restated(formula: Formula, fact: Fact | None) -> Fact | None:
    """The fact, written as this formula, which has the same normal form."""
    return together(formula, fact)


def expect(context: Context, parts: Combination, relation: str, *facts: Fact | None) -> Fact | None:
    """Take expectations in `combination relation 0`, which the facts show, with the means finite."""
    weights, terms = [term(weight) for weight, _ in parts], [x for _, x in parts]
    return step(context, "expectation", facts, weights=weights, of=terms, relation=relation)


def switch(context: Context, event: Formula) -> Fact | None:
    """That the indicator is 1 on the event, and 0 off it."""
    return context.by("indicator", of=indicator(event))


def on_event(context: Context, event: Formula) -> Fact | None:
    """That the indicator is 0, or is 1 and the event holds."""
    flag = indicator(event)
    goal = Or((compare(flag, "==", 0), And((compare(flag, "==", 1), event))))
    return context.logic(goal, switch(context, event))


def zero_or_one(context: Context, event: Formula) -> Fact | None:
    flag = indicator(event)
    either = context.logic(Or((compare(flag, "==", 0), compare(flag, "==", 1))), switch(context, event))
    return law(context, ["i == 0 or i == 1"], "0 <= i <= 1", [either], i=flag)


def one_of(context: Context, literals: Sequence[tuple[Formula, bool]], some: Fact | None) -> Fact | None:
    """If one of some events (or, with False, complements) surely holds, their chances add up to 1 or more."""
    flags = [indicator(event) if truth else sub(1, indicator(event)) for event, truth in literals]
    names = [f"i{k}" for k in range(len(flags))]
    given = [*(f"{x} == 0 or {x} == 1" for x in names), " or ".join(f"{x} == 1" for x in names)]
    stated = [Or((compare(x, "==", 0), compare(x, "==", 1))) for x in flags]
    stated.append(Or(tuple(compare(x, "==", 1) for x in flags)))
    cases = context.logic(And(tuple(stated)), some, *(switch(context, event) for event, _ in literals))
    pointwise = law(
        context, given, " + ".join(names) + " >= 1", [cases], **dict(zip(names, flags, strict=True))
    )
    parts = [(1 if truth else -1, indicator(event)) for event, truth in literals]
    return expect(context, [*parts, (sum(not truth for _, truth in literals) - 1, ONE)], ">=", pointwise)


def among_events(
    context: Context,
    given: Sequence[str],
    events: Mapping[str, int],
    constant: int,
    facts: Sequence[Fact | None],
    **values: Term,
) -> Fact | None:
    """That the chance of the first event is a constant plus a combination of the others' chances.

    The events are written in the variables of `values`, each with its weight, which is -1 for the first.
    """
    own = [substitute(parse_formula(event), values) for event in events]
    flags = {f"i{k}": indicator(event) for k, event in enumerate(own)}
    switches = [
        f"({event} and {i} == 1) or (not ({event}) and {i} == 0)"
        for event, i in zip(events, flags, strict=True)
    ]
    total = " + ".join(f"({weight})*{i}" for weight, i in zip(events.values(), flags, strict=True))
    needs = [*facts, *(switch(context, event) for event in own)]
    pointwise = law(context, [*given, *switches], f"{total} + ({constant}) == 0", needs, **values, **flags)
    parts: Combination = [*zip(events.values(), flags.values(), strict=True), (constant, ONE)]
    first, *rest = parts
    value = add(*(mul(weight, app("E", x)) for weight, x in rest))
    return restated(Cmp("==", app("E", first[1]), value), expect(context, parts, "==", pointwise))


def along(
    context: Context,
    limits: Sequence[Term],
    statement: Callable[[Term], Formula],
    base: Callable[[Context, Term], Fact | None],
    then: Callable[[Context, Term, Fact], Fact | None],
) -> Fact | None:
    """Induction on the upper limit of a range, from the empty one. `then` also gets the last case."""
    start, k = sub(limits[0], 1), Var(context.session.new_name("k"))
    goal = Quantified(True, statement(k), k, (start, limits[1]))

    def later(here: Context, _: Formula) -> Fact | None:
        earlier = here.by("instance", of=Quantified(True, goal.body, k, (start, sub(k, 1))), at=sub(k, 1))
        return earlier and then(here, k, earlier)

    def inside(inner: Context, body: Formula) -> Fact | None:
        return inner.cases(compare(k, ">", start), body, later, lambda here, _: base(here, k))

    every = context.within("induction", inside, of=goal, name=k.name)
    return step(context, "instance", [every], of=goal, at=limits[1])


def unless(
    context: Context,
    condition: Formula,
    goal: Formula,
    usual: Callable[[Context], Fact | None],
    otherwise: Callable[[Context], Fact | None],
) -> Fact | None:
    """Prove the goal in the usual way where the condition holds, and otherwise where it may not."""
    if holds := plainly(context, condition):
        return usual(context.knowing(holds))
    if plainly(context, Not(condition)):
        return otherwise(context)
    return context.cases(condition, goal, lambda here, _: usual(here), lambda here, _: otherwise(here))
