"""Find the general term of a list that is written with dots."""

from collections.abc import Sequence
from dataclasses import replace

from symlearn.kernel.language.terms import fresh
from symlearn.notation.tex.nodes import ONE, Node, free_names, name, number, substituted
from symlearn.notation.tex.tokens import Unread


def general_term(first: Sequence[Node], last: Node) -> tuple[Node, Node, Node, Node]:
    """The term, its index, and the index's first and last values. The index must count up by one.

    >>> a = lambda k: Node("name", (k,), "a")
    >>> [x.text for x in general_term([a(ONE), a(number(2))], a(name("n")))]
    ['a', 'i', '1', 'n']
    """
    taken = {found.text for node in (*first, last) for found in free_names(node)}
    index = name(next((x for x in "ijk" if x not in taken), fresh("i", taken)))
    for place in reversed(range(len(first))):  # a term such as 1 or 1/1 may be written in a shorter way
        ends = set[tuple[Node, Node]]()
        term = _generalised(first[place], last, index, ends)
        if len(ends) != 1:
            continue
        (shown, end), *_ = ends
        # One term does not settle the step, except in a subscript.
        if len(first) == 1 and index in free_names(term, subscripts=False):
            break
        if len(first) == 1:
            return term, index, shown, end
        if shown.op == "number" and shown.text.isdigit() and (start := int(shown.text) - place) >= 0:
            expected = [substituted(term, {index: number(start + k)}) for k in range(len(first))]
            if all(x == _shortened(y) or x == y for x, y in zip(first, expected, strict=True)):
                return term, index, number(start), end
    raise Unread("the general term is not clear")


def _generalised(first: Node, last: Node, index: Node, ends: set[tuple[Node, Node]]) -> Node:
    if first == last:
        return first
    if (first.op, first.text, len(first.args)) != (last.op, last.text, len(last.args)):
        ends.add((first, last))
        return index
    return replace(
        last, args=tuple(_generalised(*pair, index, ends) for pair in zip(first.args, last.args, strict=True))
    )


def _shortened(node: Node) -> Node:
    """As people write x^0, x^1, 1^2 and 1/1."""
    args = tuple(map(_shortened, node.args))
    if node.op == "^" and (args[1] == number(0) or args[0] == ONE):
        return ONE
    if (node.op in ("^", "/") and args[1] == ONE) or (node.text == "sqrt" and args == (ONE,)):
        return args[0]
    return replace(node, args=args)
