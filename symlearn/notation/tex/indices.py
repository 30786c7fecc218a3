"""Apply a hypothesis that holds at every index to the members that a statement reaches."""

from collections.abc import Iterator
from dataclasses import replace

from symlearn.notation.tex.nodes import (
    BINDERS,
    INFINITY,
    ONE,
    ZERO,
    Node,
    free_names,
    make,
    substituted,
)
from symlearn.notation.tex.problems import Problem

ANY = Node("any")  # a limit that the author left unsaid
INDEX_LETTERS = frozenset("ijklmnstr")
_ROUNDS = 3  # one hypothesis may reach members to which another applies

Occurrence = tuple[Node, tuple[tuple[Node, ...], ...]]  # a member of a sequence, and the ranges around it


def _occurrences(node: Node, around: tuple[tuple[Node, ...], ...] = ()) -> Iterator[Occurrence]:
    if node.op == "name" and node.args:
        yield node, around
    for k, arg in enumerate(node.args):
        yield from _occurrences(arg, (*around, node.args[1:]) if node.op in BINDERS and not k else around)


def index_letters(node: Node) -> list[Node]:
    """The letters in subscripts that nothing binds."""
    free = set(free_names(node))
    found = (x for member, _ in _occurrences(node) for arg in member.args for x in free_names(arg))
    return [x for x in dict.fromkeys(found) if x.is_letter and x in free and x.text in INDEX_LETTERS]


def with_indices_settled(problem: Problem) -> Problem:
    """A hypothesis such as a_t > 0 holds at every index. Apply it to those that the statement reaches."""
    typical = [x for x in index_letters(problem.show) if x.text not in problem.fixed]
    has_zero = any(ZERO in member.args for node in problem.nodes for member, _ in _occurrences(node))
    settled, pointwise = list[Node](), list[tuple[Node, Node, Node]]()
    for formula in problem.given:
        if formula.op != "all" and (
            loose := [x for x in index_letters(formula) if x.text not in problem.fixed]
        ):
            formula = make("all", formula, loose[0], ANY, ANY) if len(loose) == 1 else formula
        if formula.op != "all" or not (formula.args[2] == ANY or typical):
            settled.append(formula)
            continue
        body, index = formula.args[:2]
        if all(member.args == (index,) for member, _ in _occurrences(body) if index in free_names(member)):
            pointwise.append((body, index, formula.args[2]))
        elif len(typical) == 1 and not any(around for _, around in _occurrences(problem.show)):
            settled.append(substituted(body, {index: typical[0]}))
        else:
            endless = make("all", body, index, ZERO if has_zero else ONE, INFINITY)
            settled.append(endless if formula.args[2] == ANY else formula)
    instances: dict[Node, None] = {}
    for _ in range(_ROUNDS):
        reached = [found for node in (problem.show, *settled, *instances) for found in _occurrences(node)]
        for body, index, first in pointwise:
            own = {member.family for member, _ in _occurrences(body) if index in member.args}
            for member, around in reached:
                if member.family in own and len(member.args) == 1 and not _is_before(member.args[0], first):
                    instances[_instance(body, index, member.args[0], around)] = None
    return replace(problem, given=(*instances, *settled))


def _is_before(index: Node, first: Node) -> bool:
    return index.text.isdecimal() and first.text.isdecimal() and int(index.text) < int(first.text)


def _instance(body: Node, index: Node, at: Node, around: tuple[tuple[Node, ...], ...]) -> Node:
    found = substituted(body, {index: at})
    for variable, first, last in reversed(around):
        if variable in free_names(found):
            found = make("all", found, variable, first, last)
    return found
