"""Instances of quantified facts, at the indices and vectors that a goal mentions."""

from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache

from symlearn.claims.derive.context import Context, Effort
from symlearn.claims.derive.facts import Fact
from symlearn.claims.derive.shapes import free_parts, is_ground
from symlearn.kernel.language.sorts import is_infinite, is_vector
from symlearn.kernel.language.terms import (
    BINDERS,
    App,
    Formula,
    Not,
    Or,
    Quantified,
    Term,
    Var,
    bound_name,
    children,
    disjunction,
    nodes,
    sub,
    variables,
)
from symlearn.kernel.logic.normal import as_term, expand, normal_term

Position = tuple[Hashable, Term]  # an index or an upper limit, and what it is one of


@lru_cache(maxsize=20_000)
def positions(node: Term | Formula) -> frozenset[Position]:
    """Those that mention no variable which is bound inside the node."""
    found = {place for part in children(node)[2:] for place in positions(part)}
    inner = {place for part in children(node)[:2] for place in positions(part)}
    found |= {place for place in inner if bound_name(node) not in variables(place[1])}
    match node:
        case App("entry" | "vector" | "random", (Var(name), *indices)):
            found |= {((name, slot), normal_term(index)) for slot, index in enumerate(indices)}
        case App(op, (body, _, _, last)) if op in BINDERS and not is_infinite(last):
            names = {
                x.args[0] for x in nodes(body) if isinstance(x, App) and x.op in ("entry", "vector", "random")
            }
            found |= {((op, name), normal_term(last)) for name in names}
    return frozenset(found)


def values_at(every: Quantified, targets: Iterable[App]) -> list[Term]:
    """Where an instance would mention one of the targets, or a part of one."""
    (name,) = variables(every.variable)
    if is_vector(every.variable):
        points = (x.args[1] for target in targets for x in free_parts(target) if x.op in ("call", "grad"))
        named = (x for target in targets for x in free_parts(target) if x.op == "vector")
        return list(dict.fromkeys([*points, *named]))
    if not every.limits:
        return []
    seen = {place for target in targets for place in positions(target)}
    found = set[Term]()
    for key, pattern in positions(every.body):
        for sign in (1, -1):
            rest = as_term(expand(pattern) - expand(Var(name)) * sign)
            if name in variables(pattern) and name not in variables(rest):
                found |= {as_term(expand(sub(index, rest)) * sign) for own, index in seen if own == key}
    return sorted(found, key=repr)


def instance(context: Context, fact: Fact, value: Term) -> Fact | None:
    def derive() -> Fact | None:
        return context.knowing(fact).by("instance", Effort.GLANCE, of=fact.formula, at=value)

    key = "instance", fact.formula, value
    earlier = (outer.memory.get(key) for outer in context.chain())
    return next(filter(None, earlier), None) or context.once(key, derive)


def instances(context: Context, fact: Fact, targets: list[App]) -> Iterator[Fact]:
    """Facts without quantifiers that follow from this one."""
    formula = fact.formula
    if is_ground(formula):
        yield fact
    elif isinstance(formula, Quantified) and formula.every:
        for value in values_at(formula, targets):
            if found := instance(context, fact, value):
                for part in found.parts():
                    yield from instances(context, part, targets)
    elif isinstance(formula, Quantified):
        if found := witnessed(context, fact):
            for part in found.parts():
                yield from instances(context, part, [*targets, *free_parts(part.formula)])
    elif isinstance(formula, Or) and (found := _discharged(context, fact, formula)):
        for part in found.parts():
            yield from instances(context, part, targets)


def witnessed(context: Context, fact: Fact) -> Fact | None:
    """Name a value that exists. Its range becomes known, since other instances will be taken at it."""

    def derive() -> Fact | None:
        inner = context.knowing(fact)
        found = inner.by("obtain", of=fact.formula, name=context.session.new_name("j"))
        if found:
            context.names |= inner.names
            context.learn(found)
        return found

    key = "witness", fact.formula
    earlier = (outer.memory.get(key) for outer in context.chain())
    return next(filter(None, earlier), None) or context.once(key, derive)


def _discharged(context: Context, fact: Fact, formula: Or) -> Fact | None:
    """The last part of an implication, if its premises are at hand."""
    *others, last = formula.parts
    denial = context.once(("denial", formula), lambda: context.prove(Not(disjunction(others)), Effort.GLANCE))
    return context.logic(last, fact, denial)
