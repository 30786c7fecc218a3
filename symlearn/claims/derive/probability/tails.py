"""The bounds of Markov, Chebyshev and Cantelli on a probability, and those that follow from logic."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, product

from symlearn.claims.derive.context import Context
from symlearn.claims.derive.facts import Fact, Lead, together
from symlearn.claims.derive.probability.finiteness import (
    averaged,
    combined,
    compared,
    integrable,
    taken_as_finite,
)
from symlearn.claims.derive.probability.forms import body_of, is_op, linear, pathwise, weighted
from symlearn.claims.derive.probability.library import law, shipped
from symlearn.claims.derive.probability.steps import briefly, chance, on_event, one_of, plainly, step
from symlearn.claims.derive.probability.supports import support
from symlearn.kernel.language.sorts import is_random
from symlearn.kernel.language.terms import (
    ONE,
    ZERO,
    And,
    Cmp,
    Formula,
    Not,
    Or,
    add,
    app,
    compare,
    indicator,
    mul,
    sub,
)
from symlearn.kernel.logic.normal import normal_term
from symlearn.kernel.logic.probability import mean

_MOST_EVENTS, _LONGEST_CLAUSE = 6, 4


def upper_bounds(context: Context, event: Formula) -> Iterator[Lead]:
    """For an event in normal form."""
    if isinstance(event, Cmp) and is_random(event):
        if event.op in (">", ">="):
            yield from _by_second_moment(context, event)
        yield from _markov(context, event)


def _markov(context: Context, event: Cmp) -> Iterator[Lead]:
    """On the event, a term with a finite mean is at least as far from its bound as at the event's edge."""
    constant = linear(event.left).constant
    weight, x = weighted(linear(event.left).random)
    edge, flag = app("/", app("neg", constant), weight), indicator(event)
    at_edge = [(x, edge)]
    if is_op(x, "abs") and len((inner := linear(body_of(x))).parts) == 1:
        at_edge.append((inner.parts[0][1], app("/", sub(edge, inner.constant), inner.parts[0][0])))
    for g in dict.fromkeys(map(normal_term, (x, *taken_as_finite(context, x)))):
        values = (normal_term(edge if g == x else pathwise(g, old, new)) for old, new in at_edge)
        if (value := next((y for y in values if not is_random(y)), None)) is None:
            continue
        for way, end in zip((1, -1), support(context, g), strict=True):
            if end is not None:
                own = [(way, g), (mul(-way, end.value), ONE), (mul(way, sub(end.value, value)), flag)]
                formula = Cmp(">=", add(*(mul(w, mean(y)) for w, y in own)), ZERO)
                yield Lead(formula, partial(compared, context, own))


def _by_second_moment(context: Context, event: Cmp) -> Iterator[Lead]:
    """Chebyshev's inequality for `abs(z) >= t`, and Cantelli's for `z >= t` where z has mean 0."""
    (constant, _), flag, p = linear(event.left), indicator(event), chance(event)
    u, x = weighted(linear(event.left).random)
    two_sided = is_op(x, "abs") and plainly(context, compare(u, ">", 0)) is not None
    centred = body_of(x) if two_sided else sub(x, mean(x))
    t = app("neg", constant if two_sided else add(constant, mul(u, mean(x))))
    square, size = app("^", centred, 2), mul(u, x) if two_sided else mul(u, centred)
    v = mul(u, u, mean(square))
    if plainly(context, compare(t, "<", 0)) or not integrable(context, square):
        return
    happens = f"i == 0 or (i == 1 and z {event.op} t)"

    def squared(here: Context) -> Fact | None:
        """That size^2 is u^2*square."""
        return law(here, [], "(u*abs(x))^2 == u^2*x^2", [], u=u, x=centred) if two_sided else Fact(And(()))

    def bound(here: Context, _: Formula) -> Fact | None:
        values = {"i": flag, "z": size, "t": t, "q": mul(u, u, square)}
        given, facts = ["t >= 0", happens, "z^2 == q"], [on_event(here, event), squared(here)]
        if two_sided:
            return averaged(
                here,
                [(mul(u, u), square), (mul(-1, t, t), flag)],
                ">=",
                law(here, given, "t^2*i <= q", facts, **values),
            )
        spread = averaged(here, [(mul(u, u), square)], ">=", law(here, [], "z^2 >= 0", [], z=size))
        pointwise = law(
            here,
            [*given, "v >= 0"],
            "(t^2 + v)^2*i <= t^2*q + 2*t*v*z + v^2",
            [*facts, spread],
            **values,
            v=v,
        )
        parts = [
            (mul(t, t, u, u), square),
            (mul(2, t, v, u), x),
            (sub(mul(v, v), mul(2, t, v, u, mean(x))), ONE),
        ]
        total = averaged(here, [*parts, (mul(-1, app("^", add(mul(t, t), v), 2)), flag)], ">=", pointwise)
        return shipped(here, "cantelli", [spread, total], t=t, v=v, p=p)

    def null(here: Context, _: Formula) -> Fact | None:
        """With no variance, a strict event cannot happen."""
        whole = mul(u, u, square)
        linked = combined(here, [(mul(u, u), square)])
        small = law(here, ["a == v", "v <= 0"], "a <= 0", [linked], a=mean(whole), v=v)
        none = step(
            here, "vanishing", [linked, small, law(here, [], "z^2 >= 0", [], z=mul(u, centred))], of=whole
        )
        given, facts = ["t >= 0", happens, "z^2 == q", "q == 0"], [on_event(here, event), squared(here), none]
        return averaged(
            here, [(-1, flag)], ">=", law(here, given, "i <= 0", facts, i=flag, z=size, t=t, q=whole)
        )

    main = Cmp("<=", mul(mul(t, t) if two_sided else add(mul(t, t), v), p), v)
    cases: list[tuple[Formula, Formula, Callable[[Context, Formula], Fact | None]]]
    cases = [(compare(t, ">=", 0), main, bound)]
    if event.op == ">" and not plainly(context, compare(t, ">", 0)):
        cases.append((And((compare(t, ">=", 0), compare(v, "<=", 0))), compare(p, "<=", 0), null))
    if len(cases) == 1 and (holds := plainly(context, cases[0][0])):
        yield Lead(main, lambda: bound(context.knowing(holds), main))
        return
    formula = And(tuple(Or((Not(that), then)) for that, then, _ in cases))
    blocks = (context.within("assume", inside, that=that, then=then) for that, then, inside in cases)
    yield Lead(formula, lambda: together(formula, *blocks))


def clauses(context: Context, events: Sequence[Formula]) -> list[Fact]:
    """For each least set of these events or their complements of which one must hold, Boole's inequality."""
    found: dict[frozenset[tuple[Formula, bool]], Fact] = {}
    for size in range(2, _LONGEST_CLAUSE + 1):
        for chosen in combinations(events[:_MOST_EVENTS], size):
            for truths in product((True, False), repeat=size):
                literals = list(zip(chosen, truths, strict=True))
                if not any(shorter <= set(literals) for shorter in found):
                    some = Or(tuple(event if truth else Not(event) for event, truth in literals))
                    sure = context.logic(some) or briefly(context, some)
                    if fact := sure and one_of(context, literals, sure):
                        found[frozenset(literals)] = fact
    return list(found.values())
