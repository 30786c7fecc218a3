"""When terms are independent: they use different members of the variables that are declared so."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from symlearn.kernel.evidence import demand
from symlearn.kernel.language.parser import ProofScope
from symlearn.kernel.language.scope import Scope
from symlearn.kernel.language.sorts import MOMENTS, Sort, is_random, is_vector
from symlearn.kernel.language.terms import (
    App,
    Cmp,
    Formula,
    Quantified,
    Term,
    Var,
    bound_name,
    children,
    disjunction,
    fresh,
    substitute,
    variables,
)
from symlearn.kernel.logic.inference import not_random, whole


class Binder(NamedTuple):
    variable: Term
    limits: tuple[Term, ...]  # none, for all reals or vectors


class Occurrence(NamedTuple):
    """A random variable in a term, and the variables that are bound around it, from the outside in."""

    member: App
    binders: tuple[Binder, ...]


def occurrences(node: Term | Formula, taken: frozenset[str]) -> Iterator[Occurrence]:
    """Those outside E, Var and Pr. No bound variable has a name that is taken."""
    if isinstance(node, App) and node.op == "random":
        not_random(*node.args[1:])
        yield Occurrence(node, ())
    elif (name := bound_name(node)) is not None and is_random(node):
        new = fresh(name, taken | variables(node))
        body, variable = (substitute(part, {name: Var(new)}) for part in children(node)[:2])
        limits = node.limits if isinstance(node, Quantified) else _whole_limits(node)
        not_random(*children(node)[2:])
        if not isinstance(variable, Formula):
            for member, binders in occurrences(body, taken | {new}):
                yield Occurrence(member, (Binder(variable, limits), *binders))
    elif not (isinstance(node, App) and node.op in MOMENTS):
        for part in children(node):
            yield from occurrences(part, taken)


def _whole_limits(fold: Term | Formula) -> tuple[Term, ...]:
    return fold.args[2:] if isinstance(fold, App) and fold.op != "integral" else ()


def throughout(binders: Sequence[Binder], formula: Formula) -> Formula:
    for variable, limits in reversed(binders):
        formula = Quantified(True, formula, variable, limits)
    return formula


def inside(scope: Scope, binders: Sequence[Binder]) -> Scope:
    for variable, limits in binders:
        (name,) = variables(variable)
        scope = scope.with_name(
            name, Sort.INT if limits else Sort.VECTOR if is_vector(variable) else Sort.REAL
        )
    return scope


def apart(scope: Scope, first: Term, second: Term) -> list[Formula]:
    """The premises under which two terms share no member, and use only independent ones."""
    taken = frozenset(scope.sorts) | variables(first) | variables(second)
    left = list(dict.fromkeys(occurrences(first, taken)))
    taken = taken.union(*(variables(binder.variable) for own in left for binder in own.binders))
    right = list(dict.fromkeys(occurrences(second, taken)))
    if not left or not right:
        return []
    independent = scope.independent if isinstance(scope, ProofScope) else ()
    premises = []
    for member, binders in (*left, *right):
        (name,) = variables(member.args[0])
        demand(name in independent, f"{name} is not declared independent")
        premises += [throughout(binders, x) for x in whole(inside(scope, binders), *member.args[1:])]
    for a, b in product(left, right):
        if a.member.args[0] == b.member.args[0]:
            differ = (Cmp("!=", i, j) for i, j in zip(a.member.args[1:], b.member.args[1:], strict=True))
            premises.append(throughout((*a.binders, *b.binders), disjunction(differ)))
    return list(dict.fromkeys(premises))
