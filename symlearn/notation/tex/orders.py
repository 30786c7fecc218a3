r"""Replace \lesssim, O(...) and their like by positive constants that are to be found."""

from dataclasses import replace

from symlearn.kernel.language.sorts import Sort
from symlearn.kernel.language.terms import fresh
from symlearn.notation.tex.nodes import Node, compare, families, make, name, summands, walk
from symlearn.notation.tex.problems import Problem
from symlearn.notation.tex.tokens import Unread

_MIRRORED = {">=": "<=", ">": "<", "\\gtrsim": "\\lesssim"}


def has_order(node: Node) -> bool:
    return any(part.op == "O" or (part.op == "compare" and part.text[0] == "\\") for part in walk(node))


def with_constants(problem: Problem) -> Problem:
    if problem.show.op != "compare" or not has_order(problem.show):
        return problem
    large, small = (name(fresh(letter, families(*problem.nodes))) for letter in "Cc")
    (left, right), sign = problem.show.args, problem.show.text
    if sign in _MIRRORED:
        left, sign, right = right, _MIRRORED[sign], left
    show = _explicit(left, sign, right, large, small)
    if has_order(show):
        raise Unread("an order of growth is read only as a term of a bound")
    constants = dict.fromkeys((large.text, small.text), Sort.CONSTANT)
    return replace(problem, show=show, sorts={**problem.sorts, **constants})


def _explicit(left: Node, sign: str, right: Node, large: Node, small: Node) -> Node:
    """The sign is an equation, or one that says less."""
    order = next((x.text for x in (*walk(right), *walk(left)) if x.op == "O"), "")
    if (left.op, left.text, right.op, right.text) == ("O",) * 4 and sign in ("<=", "=="):
        return compare(left.args[0], "<=", make("*", large, right.args[0]))
    if sign == "\\asymp" or (sign == "==" and right.op == "O" and order == "Theta"):
        size = right.args[0] if right.op == "O" else right
        return make(
            "and", compare(make("*", small, size), "<=", left), compare(left, "<=", make("*", large, size))
        )
    if sign == "\\lesssim":
        return compare(left, "<=", make("*", large, right))
    if order == "Omega" and sign != "!=":
        greater, lesser = (left, right) if sign == "==" else (right, left)
        return compare(greater, ">=", _bounded(lesser, order, small))
    if sign == "==" and has_order(right):  # a = b + O(c) bounds the distance from a to b
        gap = [left, *(make("neg", x) if s > 0 else x for s, x in summands(right) if not has_order(x))]
        errors = [_bounded(x, "O", large) for _, x in summands(right) if has_order(x)]
        return compare(Node("call", (make("+", *gap),), "abs"), "<=", make("+", *errors))
    return compare(left, sign, _bounded(right, "O", large) if sign[0] == "<" else right)


def _bounded(node: Node, order: str, constant: Node) -> Node:
    """Only in sums and products does a larger constant give a larger term."""
    if node.op == "O" and node.text == order:
        return make("*", constant, node.args[0])
    return (
        replace(node, args=tuple(_bounded(x, order, constant) for x in node.args))
        if node.op in ("+", "*")
        else node
    )
