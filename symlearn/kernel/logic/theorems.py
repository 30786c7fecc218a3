"""What a proof of a claim must show, and what a proved claim lets a later proof conclude."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import combinations_with_replacement
from typing import NamedTuple, cast

from symlearn.kernel.errors import Rejected
from symlearn.kernel.evidence import demand
from symlearn.kernel.language.claims import Claim, split_demands
from symlearn.kernel.language.parser import ProofScope
from symlearn.kernel.language.scope import Scope
from symlearn.kernel.language.sorts import INFINITY, MINUS_INFINITY, MOMENTS, Declared, Sort, is_vector
from symlearn.kernel.language.terms import (
    FALSE,
    TRUE,
    And,
    App,
    Cmp,
    Formula,
    Node,
    Num,
    Or,
    Quantified,
    Term,
    Var,
    app,
    bound_name,
    children,
    compare,
    conjunction,
    fresh,
    implication,
    nodes,
    substitute,
    variables,
    with_children,
)
from symlearn.kernel.logic.definedness import defined, surely, taken_as_finite
from symlearn.kernel.logic.independence import Binder, apart, inside, throughout
from symlearn.kernel.logic.inference import Inference, not_random, whole
from symlearn.kernel.logic.laws import law_of
from symlearn.kernel.logic.vectors import in_range


@dataclass(frozen=True)
class Theorem:
    """A claim with values for its constants."""

    sorts: Mapping[str, Declared]
    independent: tuple[str, ...]
    given: tuple[Formula, ...]
    show: Formula
    demands: tuple[Formula, ...] = ()  # on the constants

    @property
    def scope(self) -> Scope:
        """A proof's formulas use no abbreviations, so that each step can be read alone."""
        classes = frozenset(name for name, own in self.sorts.items() if own.sort == Sort.CLASS)
        return ProofScope((), classes, declared=self.sorts, independent=self.independent)


def theorem(claim: Claim, constants: Mapping[str, Fraction]) -> Theorem:
    demand(not claim.families, "format 2 takes no class that a claim defines, since a name could mean two")
    demand(constants.keys() == set(claim.named(Sort.CONSTANT)), "each constant needs one value")
    demand(all(value > 0 for value in constants.values()), "a constant must be positive")
    values = {name: Num(value) for name, value in constants.items()}
    sorts = {
        name: replace(
            own,
            law=own.law and substitute(own.law, {x: v for x, v in values.items() if x not in own.indices}),
            properties=tuple(substitute(part, values) for part in own.properties),
        )
        for name, own in claim.sorts.items()
        if name not in constants
    }
    demands, given = (tuple(substitute(part, values) for part in parts) for parts in split_demands(claim))
    return Theorem(sorts, claim.independent, given, substitute(claim.show, values), demands)


def assumptions(statement: Theorem) -> list[Formula]:
    """All that is known at first: no hypothesis is false. Each is true once it is shown to have a value."""
    scope = statement.scope
    return [
        *(implication(surely(defined(part, scope)), part) for part in statement.given),
        *finiteness(statement),
    ]


def finiteness(statement: Theorem) -> list[Formula]:
    """The expectations that the claim takes as finite. The conclusion is reached after the hypotheses."""
    scope = statement.scope
    early = [taken_as_finite(part, scope) for part in statement.given]
    late = taken_as_finite(statement.show, scope)
    found: list[Formula] = [And((part,)) for part in early if part != TRUE]
    if late != TRUE:
        valued = surely(conjunction(defined(part, scope) for part in statement.given))
        found.append(implication(valued, And((late,))))
    return found


def obligations(statement: Theorem) -> list[Formula]:
    """The hypotheses and parameters have values, and the conclusion is defined and true."""
    scope = statement.scope
    single = [
        app("random", Var(name)) for name, own in statement.sorts.items() if own.law and not own.indices
    ]
    parameters = [x for own in statement.sorts.values() for part in own.properties for x in part.args]
    stated = [*(compare(x, ">=", 0) for x in parameters), statement.show]
    valued = [defined(part, scope) for part in (*statement.given, *single, *stated)]
    return [*valued, *stated]


def demanded(statement: Theorem) -> list[Formula]:
    """What must be shown of the constants, without the hypotheses: too large a constant may void those."""
    return [*(defined(part, statement.scope) for part in statement.demands), *statement.demands]


class Value(NamedTuple):
    """The value of a lemma's variable: a term, in which the names of its indices may occur."""

    body: Term
    indices: tuple[str, ...] = ()


def instantiated(node: Node, values: Mapping[str, Value]) -> Node:
    """Replace every free name at once. A member of a sequence becomes the value at its indices."""
    return cast(Node, _instantiated(node, values))


def _instantiated(node: Term | Formula, values: Mapping[str, Value]) -> Term | Formula:
    match node:
        case Var(name):
            return values[name].body
        case App("entry" | "vector" | "random", (Var(name), *indices)):
            body, own = values[name]
            at = {i: instantiated(x, values) for i, x in zip(own, indices, strict=True)}
            not_random(*at.values())  # an expectation in the value would average over the index
            return substitute(body, at)
    parts, bound = children(node), bound_name(node)
    if bound is None:
        return with_children(node, (_instantiated(part, values) for part in parts))
    taken = (variables(values[name].body) - set(values[name].indices) for name in variables(node))
    new = substitute(cast(Term, parts[1]), {bound: Var(fresh(bound, frozenset().union(*taken)))})
    inner = _instantiated(parts[0], {**values, bound: Value(new)})
    return with_children(node, [inner, new, *(_instantiated(limit, values) for limit in parts[2:])])


def lemma(scope: Scope, claim: Theorem, values: Mapping[str, Value]) -> Inference:
    """Where a proved claim's hypotheses are true none is false, so its conclusion is true.

    A claim that does not speak of chance holds at each outcome, so its values may be random.
    """
    demand(values.keys() == claim.sorts.keys(), "a lemma needs a value for each of its variables")
    if _speaks_of_chance(claim):
        not_random(*(values[name].body for name, own in claim.sorts.items() if own.sort != Sort.RANDOM))
    premises: list[Formula] = []
    for name, declared in claim.sorts.items():
        body, indices = values[name]
        demand(len(indices) == len(declared.indices), f"{name} takes {len(declared.indices)} indices")
        demand(is_vector(body) == (declared.sort == Sort.VECTOR), f"the value of {name} has the wrong sort")
        if declared.sort == Sort.INT:
            premises += _always_whole(scope, values[name])
        if declared.sort == Sort.FUNCTION:
            premises += _same_class(scope, body, [instantiated(part, values) for part in declared.properties])
        if declared.law is not None:
            premises += _same_law(scope, claim, name, values)
    premises += _independent(scope, claim, values)
    premises += (instantiated(part, values) for part in (*claim.given, *finiteness(claim)))
    return Inference(premises, instantiated(claim.show, values))


def _speaks_of_chance(claim: Theorem) -> bool:
    properties = (part for own in claim.sorts.values() for part in own.properties)
    parts = (x for part in (*claim.given, claim.show, *properties) for x in nodes(part))
    declared = any(own.sort == Sort.RANDOM for own in claim.sorts.values())
    return declared or any(isinstance(x, App) and x.op in MOMENTS for x in parts)


def _member(scope: Scope, claim: Theorem, name: str) -> tuple[App, list[Binder]]:
    """Any member of a lemma's random variable, at new indices that range over all integers."""
    binders: list[Binder] = []
    for _ in claim.sorts[name].indices:
        index = fresh("i", {*inside(scope, binders).sorts, *claim.sorts})
        binders.append(Binder(Var(index), (MINUS_INFINITY, INFINITY)))
    return app("random", Var(name), *(binder.variable for binder in binders)), binders


def _with_indices(node: App, binders: list[Binder], values: Mapping[str, Value]) -> App:
    own = {name: Value(Var(name)) for binder in binders for name in variables(binder.variable)}
    return instantiated(node, {**values, **own})


def _same_law(scope: Scope, claim: Theorem, name: str, values: Mapping[str, Value]) -> list[Formula]:
    """The premises under which the value of a random variable has the law that the lemma declares."""
    member, binders = _member(scope, claim, name)
    wanted, value = law_of(member, claim.scope), _with_indices(member, binders, values)
    own = law_of(value, scope) if isinstance(value, App) and value.op == "random" else None
    if own is None or wanted is None or own.op != wanted.op:
        raise Rejected(f"the value of {name} must be a random variable that is declared with its law")
    equal = (
        Cmp("==", x, y) for x, y in zip(own.args, _with_indices(wanted, binders, values).args, strict=True)
    )
    return [throughout(binders, x) for x in (*whole(inside(scope, binders), *value.args[1:]), *equal)]


def _independent(scope: Scope, claim: Theorem, values: Mapping[str, Value]) -> list[Formula]:
    """The premises under which no two of the lemma's independent members have values that share a member."""
    premises = []
    for one, other in combinations_with_replacement(claim.independent, 2):
        a, outer = _member(scope, claim, one)
        b, inner = _member(inside(scope, outer), claim, other)
        if a == b:
            continue
        same = conjunction(map(partial(Cmp, "=="), a.args[1:], b.args[1:])) if one == other else FALSE
        binders = [*outer, *inner]
        needs = apart(inside(scope, binders), *(_with_indices(x, binders, values) for x in (a, b)))
        premises += [throughout(binders, Or((same, need))) for need in needs]
    return premises


def _always_whole(scope: Scope, value: Value) -> list[Formula]:
    for index in value.indices:
        scope = scope.with_name(index, Sort.INT)
    premises = whole(scope, value.body)
    for index in value.indices:
        premises = [Quantified(True, part, Var(index), (MINUS_INFINITY, INFINITY)) for part in premises]
    return premises


def _same_class(scope: Scope, function: Term, wanted: list[App]) -> list[Formula]:
    """The premises under which a declared function has each of these properties."""
    declared = scope.sorts.get(function.name) if isinstance(function, Var) else None
    if declared is None or declared.sort != Sort.FUNCTION:
        raise Rejected("the value of a function must be a declared function")
    premises: list[Formula] = []
    for need in wanted:
        ops = ("convex", "strongly_convex") if need.op == "convex" else (need.op,)
        own = next((part for part in declared.properties if part.op in ops), None)
        if own is None:
            raise Rejected(f"the function is not declared {need.op}")
        premises += in_range(scope, own)
        premises += (Cmp("==", x, y) for x, y in zip(own.args, need.args, strict=False))
    return premises
