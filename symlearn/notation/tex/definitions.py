"""Write out the definitions in a problem."""

from collections.abc import Mapping
from dataclasses import replace

from symlearn.kernel.language.sorts import Sort
from symlearn.notation.tex.nodes import BINDERS, CONSTANTS, MOMENTS, Node, substituted, walk
from symlearn.notation.tex.problems import Problem
from symlearn.notation.tex.tokens import Unread

MAX_STEPS = 15_000
_ARITHMETIC = ("number", "+", "*", "neg", "/", "^", "call")


class _Rewriter:
    """A letter in the subscript or the brackets of a head is a parameter."""

    def __init__(self, definitions: Mapping[Node, Node]) -> None:
        self.definitions, self.steps = definitions, 0

    def rewrite(self, node: Node, bound: frozenset[Node] = frozenset()) -> Node:
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise Unread("with its definitions written out, the statement is too long")
        if node in bound:
            return node
        if node.op in BINDERS:
            body, variable, *limits = node.args
            limits = [self.rewrite(limit, bound) for limit in limits]
            node = replace(node, args=(self.rewrite(body, bound | {variable}), variable, *limits))
        elif node.op not in ("name", "unread"):
            kept = node.args[:1] if node.op in ("apply", "grad") else ()  # the function's own name
            node = replace(node, args=(*kept, *(self.rewrite(x, bound) for x in node.args[len(kept) :])))
        for head, body in self.definitions.items():
            if _outline(head) == _outline(node):
                values = dict(zip(_arguments(head), _arguments(node), strict=True))
                return self.rewrite(substituted(body, values), bound)
        return node


def _outline(node: Node) -> tuple[object, ...]:
    """All that a use has in common with the head of its definition."""
    return node.op, node.text, len(node.args), *(_outline(node.args[0]) if node.op == "apply" else ())


def _arguments(node: Node) -> tuple[Node, ...]:
    return (*node.args[0].args, *node.args[1:]) if node.op == "apply" else node.args


def with_definitions_written_out(problem: Problem) -> Problem:
    """Those of plain numbers stay, as abbreviations, so that the statement keeps the author's names."""
    if not problem.definitions:
        return problem
    indices = {x.args[1] for node in problem.nodes for x in walk(node) if x.op in BINDERS}
    kept = {
        head: body for head, body in problem.definitions.items() if head.is_letter and head not in indices
    }
    has_sorts = any(x.op in ("norm", "dot", "grad", *MOMENTS) for x in walk(problem.show))

    def is_plain(node: Node) -> bool:
        if not node.is_letter:
            return node.op in _ARITHMETIC and all(map(is_plain, node.args))
        if node in problem.definitions or node in indices:
            return node in kept
        if node.text in problem.sorts:
            return problem.sorts[node.text] in (Sort.REAL, Sort.INT)
        return node in CONSTANTS or node.text in problem.fixed or not has_sorts

    while dropped := [head for head, body in kept.items() if not is_plain(body)]:
        kept.pop(dropped[0])
    others = {head: body for head, body in problem.definitions.items() if head not in kept}
    return replace(problem, definitions=kept).rewritten(_Rewriter(others).rewrite)
