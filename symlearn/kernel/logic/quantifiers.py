"""The rules of logic: propositions, quantifiers, induction and equality."""

from functools import lru_cache
from typing import cast

from symlearn.kernel.errors import Rejected
from symlearn.kernel.evidence import demand
from symlearn.kernel.language.scope import Scope, check_names
from symlearn.kernel.language.sorts import ORIGIN, Sort, is_infinite, is_vector
from symlearn.kernel.language.terms import (
    FALSE,
    TRUE,
    ZERO,
    And,
    App,
    Cmp,
    Formula,
    Node,
    Not,
    Num,
    Or,
    Quantified,
    Term,
    Var,
    bound_name,
    children,
    fresh,
    sub,
    substitute,
    variables,
    with_children,
)
from symlearn.kernel.logic.inference import Block, Inference, not_random, whole, within
from symlearn.kernel.logic.normal import expand, normal, normal_term

MAX_BRANCHES = 20_000


def logic(_: Scope, given: list[Formula], then: Formula) -> Inference:
    """`then` follows from `given` by the meaning of `and`, `or` and `not` alone."""
    pending = [normal(And((*given, Not(then))))]
    for _branch in range(MAX_BRANCHES):
        if not pending:
            return Inference(given, then)
        formula = pending.pop()
        demand(formula != TRUE, "the conclusion does not follow by logic alone")
        if formula != FALSE:
            literal = _first_literal(formula)
            pending += (normal(_supposing(formula, case)) for case in (literal, normal(literal, False)))
    raise Rejected("the step has too many cases")


def _first_literal(formula: Formula) -> Formula:
    while isinstance(formula, And | Or):
        formula = min(formula.parts, key=lambda part: len(part.parts) if isinstance(part, And | Or) else 0)
    return formula


def _supposing(formula: Formula, literal: Formula) -> Formula:
    if isinstance(formula, And | Or):
        return with_children(formula, (_supposing(part, literal) for part in formula.parts))
    return TRUE if formula == literal else FALSE if formula == normal(literal, False) else formula


def assume(_: Scope, that: Formula, then: Formula) -> Inference:
    """Prove an implication. Nothing random is assumed, since the block would take it as almost sure."""
    not_random(that)
    return Inference((), Or((Not(that), then)), block=Block((that,), then))


def _quantifier(formula: Formula, every: bool) -> Quantified:
    if not isinstance(formula, Quantified) or formula.every != every:
        raise Rejected(f"the rule needs a formula that starts with {'all' if every else 'any'}")
    return formula


def body_at(formula: Quantified, value: Term) -> Formula:
    demand(is_vector(value) == is_vector(formula.variable), "the value has the wrong sort")
    (name,) = variables(formula.variable)
    return substitute(formula.body, {name: value})


def _admissible(scope: Scope, formula: Quantified, value: Term) -> list[Formula]:
    not_random(value)  # an expectation in the body would average over it
    return [*whole(scope, value), *within(value, formula.limits)] if formula.limits else []


def instance(scope: Scope, of: Formula, at: Term) -> Inference:
    """What holds for all values holds for one."""
    every = _quantifier(of, True)
    return Inference([of, *_admissible(scope, every, at)], body_at(every, at))


def witness(scope: Scope, of: Formula, at: Term) -> Inference:
    """What holds for one value holds for some."""
    some = _quantifier(of, False)
    return Inference([body_at(some, at), *_admissible(scope, some, at)], of)


def _new_variable(scope: Scope, formula: Quantified, name: str) -> tuple[Term, tuple[str, Sort]]:
    check_names([name])
    demand(scope.declaration(name) is None, f"the name {name} is taken")
    if is_vector(formula.variable):
        return App("vector", (Var(name),)), (name, Sort.VECTOR)
    return Var(name), (name, Sort.INT if formula.limits else Sort.REAL)


def obtain(scope: Scope, of: Formula, name: str) -> Inference:
    """Name a value for which the formula holds."""
    some = _quantifier(of, False)
    not_random(some)  # the value would be random
    value, variable = _new_variable(scope, some, name)
    return Inference([of], And((*within(value, some.limits), body_at(some, value))), variable)


def generalise(scope: Scope, of: Formula, name: str) -> Inference:
    """What holds for a new variable holds for all values."""
    every = _quantifier(of, True)
    if not every.limits:
        not_random(every)  # uncountably many null sets may cover everything
    value, variable = _new_variable(scope, every, name)
    return Inference((), of, variable, Block(within(value, every.limits), body_at(every, value)))


def induction(scope: Scope, of: Formula, name: str) -> Inference:
    """Strong induction: the same, knowing that the formula holds for all earlier values."""
    every = _quantifier(of, True)
    demand(bool(every.limits) and not is_infinite(every.limits[0]), "induction needs a least value")
    value, variable = _new_variable(scope, every, name)
    earlier = Quantified(True, every.body, every.variable, (every.limits[0], sub(value, 1)))
    return Inference((), of, variable, Block([*within(value, every.limits), earlier], body_at(every, value)))


def equal(_: Scope, old: Term, new: Term, then: Formula) -> Inference:
    """A formula holds if it does with a term replaced by an equal one."""
    new = _like(old, new)
    return Inference([Cmp("==", old, new), replaced(then, old, new)], then)


def rewrite(_: Scope, old: Term, new: Term, of: Formula) -> Inference:
    """The same forwards: a formula that holds still does with a term replaced by an equal one."""
    new = _like(old, new)
    return Inference([Cmp("==", old, new), of], replaced(of, old, new))


def _like(old: Term, new: Term) -> Term:
    """The new term, which must have the sort of the old one. The zero vector is written 0."""
    read = ORIGIN if is_vector(old) and new == ZERO else new
    demand(is_vector(old) == is_vector(read), "a vector cannot equal a number")
    return read


@lru_cache(maxsize=1000)
def _variables_kept(term: Term) -> frozenset[str]:
    return variables(normal_term(term))


def replaced(node: Node, old: Term, new: Term) -> Node:
    """Replace each part that has the normal form of `old`, and whose variables are not bound around it."""
    if not _variables_kept(old) <= variables(node):
        return node
    comparable = isinstance(node, Num | Var | App) and is_vector(node) == is_vector(old)
    if comparable and not is_infinite(term := cast(Term, node)) and expand(term) == expand(old):
        return cast(Node, new)
    if isinstance(node, App) and node.op == "finite":  # an equal quantity need not converge as this one does
        return cast(Node, App("finite", (_replaced_inside(node.args[0], old, new),)))
    return _replaced_inside(node, old, new)


def _replaced_inside(node: Node, old: Term, new: Term) -> Node:
    parts, bound = list(children(node)), bound_name(node)
    if bound is None:
        return with_children(node, (replaced(part, old, new) for part in parts))
    renaming = {bound: Var(fresh(bound, (variables(parts[0]) - {bound}) | variables(old) | variables(new)))}
    body, variable = (substitute(part, renaming) for part in parts[:2])
    return with_children(
        node, [replaced(body, old, new), variable, *(replaced(x, old, new) for x in parts[2:])]
    )
