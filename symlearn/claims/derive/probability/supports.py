"""Where a random term takes its values: bounds that hold almost surely, and laws on a few points."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple, cast

from symlearn.claims.derive.context import Context
from symlearn.claims.derive.facts import Fact
from symlearn.claims.derive.gathering import with_values
from symlearn.claims.derive.instances import instances
from symlearn.claims.derive.probability.forms import (
    body_of,
    bound_on,
    factors,
    is_op,
    linear,
    members,
    only_member,
)
from symlearn.claims.derive.probability.library import law, shipped
from symlearn.claims.derive.probability.named import Citation, cite
from symlearn.claims.derive.probability.stated import about
from symlearn.claims.derive.probability.steps import (
    briefly,
    plainly,
    remembered,
    step,
    switch,
    zero_or_one,
)
from symlearn.claims.derive.shapes import mentions, unknowns
from symlearn.kernel.language.sorts import is_random
from symlearn.kernel.language.terms import (
    ONE,
    ZERO,
    App,
    Cmp,
    Formula,
    Indicator,
    Not,
    Or,
    Term,
    add,
    app,
    compare,
    indicator,
    mul,
    sub,
    term,
)
from symlearn.kernel.logic.laws import law_of
from symlearn.kernel.logic.normal import expand, normal, normal_term
from symlearn.kernel.logic.probability import with_value

_MOST_POINTS = 4


class Bound(NamedTuple):
    value: Term
    fact: Fact


class Support(NamedTuple):
    low: Bound | None
    high: Bound | None


class Points(NamedTuple):
    """A law on finitely many values."""

    values: list[Term]
    masses: list[Fact]
    cases: Fact  # the variable has one of the values, and just that value's indicator is 1


def points(context: Context, member: App) -> Points | None:
    """From a law, or from hypotheses that give the masses."""
    return remembered(context, ("points", member), lambda site: _points(site, member), member)


def _points(context: Context, member: App) -> Points | None:
    own = law_of(member, context.scope)
    few = own is not None and own.op in ("bernoulli", "rademacher")
    mass = cite(context, Citation(member, "mass")) if few else None
    masses: dict[Term, Fact] = {}
    for fact in mass.parts() if mass else about(context, member):
        for x in unknowns(fact.formula):
            if x.op == "E" and isinstance(flag := x.args[0], Indicator):
                where = bound_on(flag.condition, member)
                size = bound_on(fact.formula, x)
                if where and where[0] == "==" and not is_random(where[1]) and size and "<" not in size[0]:
                    masses[where[1]] = fact
    events = [compare(member, "==", value) for value in masses]
    if not 0 < len(events) <= _MOST_POINTS:
        return None
    flags = list(map(indicator, events))
    missing = sub(1, add(*flags))
    parts = [(1, ONE), *((-1, flag) for flag in flags)]
    both = step(context, "linear", [], weights=[term(w) for w, _ in parts], of=[x for _, x in parts])
    # Gathering more facts would ask for the variable's support, which waits for these points.
    small, sums = compare(app("E", missing), "<=", 0), list(both.parts())[-1:] if both else []
    none = context.leaf(with_values(context, small, [*sums, *masses.values()]), small)
    values: dict[str, Term] = {"x": member}
    for k, (value, flag) in enumerate(zip(masses, flags, strict=True)):
        values |= {f"a{k}": value, f"i{k}": flag}
    places = range(len(events))
    given = [f"a{j} != a{k}" for j, k in combinations(places, 2)]
    given += [f"(x == a{k} and i{k} == 1) or (x != a{k} and i{k} == 0)" for k in places]
    total, switches = " + ".join(f"i{k}" for k in places), [switch(context, event) for event in events]
    apart = none and law(context, given, f"{total} <= 1", switches, **values)
    sure = step(context, "vanishing", [both, none, apart], of=missing)
    each = (" and ".join([f"x == a{k}", *(f"i{j} == {int(j == k)}" for j in places)]) for k in places)
    cases = sure and law(context, [*given, f"{total} == 1"], " or ".join(each), [*switches, sure], **values)
    return Points(list(masses), list(masses.values()), cases) if cases else None


def _sure(context: Context, member: App) -> list[Fact]:
    """The events that are stated to have probability 1, and the terms that vanish as their means do."""

    def derive(site: Context) -> Iterator[Fact | None]:
        for fact in about(site, member):
            own = unknowns(fact.formula)
            if len(own) != 1 or own[0].op != "E" or (bound := bound_on(fact.formula, own[0])) is None:
                continue
            body = own[0].args[0]
            event: Formula | None
            if bound in (("==", ZERO), ("<=", ZERO)):
                rest, event = body, Not(body.condition) if isinstance(body, Indicator) else None
            elif bound in (("==", ONE), (">=", ONE)) and isinstance(body, Indicator):
                rest, event = sub(1, body), body.condition
            else:
                continue
            if not is_op(body, "random") and (signed := plainly(site, compare(rest, ">=", 0))):
                both = step(site, "linear", [], weights=[ONE, term(-1)], of=[ONE, body]) if event else None
                facts = [*filter(None, [both]), *about(site, body, finiteness=True), signed]
                small = site.leaf([fact, *filter(None, [both])], compare(app("E", rest), "<=", 0))
                zero = step(site, "vanishing", [*facts, small], of=rest)
                yield zero if event is None else _event(site, body, event, zero)

    return remembered(context, ("sure", member), lambda site: list(filter(None, derive(site))), member) or []


def _event(context: Context, flag: Term, event: Formula, zero: Fact | None) -> Fact | None:
    condition = cast(Indicator, flag).condition
    other = int(event != condition)
    differs = law(context, [f"i == {1 - other}"], f"i != {other}", [zero], i=flag)
    return context.logic(event, differs, switch(context, condition))


def _declared(context: Context, member: App) -> list[Fact]:
    return [*filter(None, [cite(context, Citation(member, "support"))]), *_sure(context, member)]


def of_member(context: Context, member: App) -> Iterator[Fact | None]:
    """What its law says of its values."""
    yield from _declared(context, member)
    if own := points(context, member):
        yield context.logic(Or(tuple(compare(member, "==", value) for value in own.values)), own.cases)


def support(context: Context, x: Term) -> Support:
    """Bounds that are not random."""
    x = normal_term(x)
    return remembered(context, ("support", x), lambda site: _support(site, x), x) or Support(None, None)


def _support(context: Context, x: Term) -> Support | None:
    if isinstance(x, Indicator):
        both = zero_or_one(context, x.condition)
        return Support(Bound(ZERO, both), Bound(ONE, both)) if both else None
    found: dict[str, Bound] = {}
    if is_op(x, "exp") and (positive := law(context, [], "exp(x) >= 0", [], x=body_of(x))):
        found[">="] = Bound(ZERO, positive)
    for op, value, fact in _stated(context, x):
        if op not in found and not is_random(value) and (own := briefly(context, Cmp(op, x, value), fact)):
            found[op] = Bound(value, own)
    for op, value in dict.fromkeys(_guesses(context, x)) if len(found) < 2 else ():
        if op not in found and (own := plainly(context, Cmp(op, x, value))):
            found[op] = Bound(value, own)
    return Support(found.get(">="), found.get("<=")) if found else None


def _stated(context: Context, x: Term) -> Iterator[tuple[str, Term, Fact]]:
    own = members(x)
    stated = [y for fact in context.facts() if is_random(fact.formula) for y in instances(context, fact, own)]
    stated += [y for member in own for fact in _declared(context, member) for y in fact.parts()]
    for fact in (y for whole in stated for y in (whole, *_without_sizes(context, whole))):
        yield from ((op, value, fact) for op, value in _implied(fact.formula, x))


def _guesses(context: Context, x: Term) -> Iterator[tuple[str, Term]]:
    own = members(x)
    if is_op(x, "abs", "sqrt"):
        yield ">=", ZERO
    if only_member(x) and not is_op(x, "exp") and not mentions(x, "E"):
        if few := points(context, own[0]):
            ends = few.values
        else:
            ends = [] if x == own[0] else [bound.value for bound in support(context, own[0]) if bound]
        values = [normal_term(with_value(x, end)) for end in ends]
        yield from ((op, value) for value in values for op in (">=", "<="))
        yield from (("<=", app("max", *values)), (">=", app("min", *values))) if len(values) > 1 else ()
    elif len(parts := linear(x).parts) == 1 and parts[0][1] == x and len(listed := factors(x)) == 2:
        both = [[bound.value for bound in support(context, app("^", *own)) if bound] for own in listed]
        yield from ((op, normal_term(mul(a, b))) for a in both[0] for b in both[1] for op in (">=", "<="))
    if not is_op(x, "random"):
        yield ">=", ZERO
        yield from (("<=", ONE), (">=", term(-1))) if is_op(x, "sign", "sin", "cos", "max", "min") else ()


def _without_sizes(context: Context, fact: Fact) -> Iterator[Fact]:
    """From a bound on a random abs(x), the two on x."""
    for part in linear(made.left).parts if isinstance(made := normal(fact.formula), Cmp) else ():
        if is_op(part[1], "abs") and (bound := bound_on(made, part[1])) and "<" in bound[0]:
            both = law(
                context, [f"abs(x) {bound[0]} a"], "-a <= x <= a", [fact], x=body_of(part[1]), a=bound[1]
            )
            yield from both.parts() if both else ()


def _implied(formula: Formula, x: Term) -> Iterator[tuple[str, Term]]:
    """The bounds on x in a comparison whose random part is a multiple of that of x, or in one of several."""
    if isinstance(made := normal(formula), Or):
        yield from (bound for part in made.parts for bound in _implied(part, x))
    if not isinstance(made, Cmp) or not linear(x).parts:
        return
    weight, part = linear(x).parts[0]
    theirs = next((w for w, y in linear(made.left).parts if y == part), ZERO)
    if (a := expand(weight).rational) and (b := expand(theirs).rational) and made.op != "!=":
        value = normal_term(sub(x, app("/", mul(made.left, weight), theirs)))
        ops = (">=", "<=") if made.op == "==" else (">=",) if a * b > 0 else ("<=",)
        yield from ((op, value) for op in ops)


def magnitude(context: Context, x: Term) -> Bound | None:
    """A bound on abs(x) that is not random, by the form of x."""
    return remembered(context, ("magnitude", x), lambda site: _magnitude(site, x), x)


_GROWTH = {  # abs of the left is at most the right, if abs(x) <= a and abs(y) <= b
    "+": ("x + y", "a + b"),
    "*": ("x*y", "a*b"),
    "max": ("max(x, y)", "a + b"),
    "min": ("min(x, y)", "a + b"),
    "neg": ("-x", "a"),
    "abs": ("abs(x)", "a"),
    "exp": ("exp(x)", "exp(a)"),
}


def _magnitude(context: Context, x: Term) -> Bound | None:
    if not is_random(x):
        return Bound(app("abs", x), Fact(Cmp("<=", app("abs", x), app("abs", x))))
    op, args = cast(App, x).op, cast(App, x).args
    if op == "^" and len(listed := factors(x)) == 1 and listed[0][1] > 1:
        op, args = "*", (listed[0][0], app("^", listed[0][0], listed[0][1] - 1))
    if op in ("+", "*") and len(args) > 2:
        args = args[0], App(op, args[1:])
    if op in _GROWTH and len(args) <= 2:
        inner = [magnitude(context, normal_term(arg)) for arg in args]
        if all(inner):
            sizes = cast(list[Bound], inner)
            given = ["abs(x) <= a", "abs(y) <= b"][: len(args)]
            values = dict(zip("xy", args, strict=False)) | dict(
                zip("ab", (b.value for b in sizes), strict=False)
            )
            facts, show = [b.fact for b in sizes], "abs({}) <= {}".format(*_GROWTH[op])
            found = (
                shipped(context, "size-of-product", facts, **values)
                if op == "*"
                else law(context, given, show, facts, **values)
            )
            return Bound(cast(Cmp, found.formula).right, found) if found else None
    low, high = support(context, x)
    if low is None or high is None:
        return None
    show = "abs(x) <= abs(a) + abs(b)"
    found = law(context, ["a <= x <= b"], show, [low.fact, high.fact], x=x, a=low.value, b=high.value)
    return Bound(cast(Cmp, found.formula).right, found) if found else None
