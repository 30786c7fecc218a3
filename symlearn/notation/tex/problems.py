"""A statement with its hypotheses, and the steps that make it ready for the claim language."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from symlearn.kernel.language.sorts import Sort
from symlearn.notation.tex.nodes import (
    BINDERS,
    INFINITY,
    ONE,
    ZERO,
    Node,
    compare,
    families,
    free_names,
    make,
    name,
    substituted,
    summands,
    walk,
)  # fmt: skip
from symlearn.notation.tex.tokens import Unread

ANY = Node("any")  # a limit that the author left unsaid
MAX_SIZE = 5000  # nodes, with the definitions written out
_ROUNDS = 3
_MIRRORED = {">=": "<=", ">": "<", "\\gtrsim": "\\lesssim"}


@dataclass(frozen=True)
class Problem:
    show: Node
    given: tuple[Node, ...] = ()
    sorts: Mapping[str, str] = field(default_factory=dict)  # these four go by family
    laws: Mapping[str, tuple[Node, Node]] = field(default_factory=dict)  # a member, and its law
    properties: Mapping[str, tuple[Node, ...]] = field(default_factory=dict)
    independent: tuple[str, ...] = ()
    definitions: Mapping[Node, Node] = field(default_factory=dict)  # of eta, eta_t or g(x)
    fixed: frozenset[str] = frozenset()  # letters that stand for one value, even in a subscript
    log_base: str | None = None
    sequences: frozenset[str] = frozenset()  # families that stay sequences, even if no index is bound

    @property
    def nodes(self) -> tuple[Node, ...]:
        described = [x for _, x in self.laws.values()] + [x for own in self.properties.values() for x in own]
        return (self.show, *self.given, *self.definitions.values(), *described)

    def rewritten(self, change: "Rewrite") -> "Problem":
        return replace(
            self,
            show=change(self.show),
            given=tuple(map(change, self.given)),
            definitions={head: change(body) for head, body in self.definitions.items()},
            laws={family: (member, change(law)) for family, (member, law) in self.laws.items()},
            properties={family: tuple(map(change, own)) for family, own in self.properties.items()},
        )


class Rewrite:
    """Write out definitions. A letter in the subscript or the brackets of a head is a parameter."""

    def __init__(self, definitions: Mapping[Node, Node]) -> None:
        self.definitions, self.size = definitions, 0

    def __call__(self, node: Node, bound: frozenset[Node] = frozenset()) -> Node:
        self.size += 1
        if self.size > MAX_SIZE * _ROUNDS:
            raise Unread("with its definitions written out, the statement is too long")
        if node in bound:
            return node
        inner = bound | {node.args[1]} if node.op in BINDERS else bound
        if node.op not in ("name", "unread"):
            args = (self(x, inner if k < 2 else bound) for k, x in enumerate(node.args))
            node = replace(
                node, args=(node.args[0], *list(args)[1:]) if node.op in ("apply", "grad") else tuple(args)
            )
        for head, body in self.definitions.items():
            if (values := _match(head, node)) is not None:
                return self(substituted(body, values), bound)
        return node


def _match(head: Node, node: Node) -> dict[Node, Node] | None:
    if (head.op, head.text, len(head.args)) != (node.op, node.text, len(node.args)):
        return None
    values: dict[Node, Node] = {}
    for k, (formal, actual) in enumerate(zip(head.args, node.args, strict=True)):
        if formal.is_letter and (head.op == "name" or k):
            values[formal] = actual
        elif (
            inner := _match(formal, actual)
            if head.op == "apply" and not k
            else {}
            if formal == actual
            else None
        ) is None:
            return None
        else:
            values |= inner
    return values


def with_definitions_written_out(problem: Problem) -> Problem:
    """Those of plain numbers stay, as abbreviations, so that the statement keeps the author's names."""
    indices = {x.args[1] for node in problem.nodes for x in walk(node) if x.op in BINDERS}
    kept = {
        head: body for head, body in problem.definitions.items() if head.is_letter and head not in indices
    }

    def is_plain(body: Node) -> bool:
        return all(
            x.op in ("number", "+", "*", "neg", "/", "^", "call")
            or (
                x.is_letter
                and x not in indices
                and problem.sorts.get(x.text, Sort.REAL) in (Sort.REAL, Sort.INT)
            )
            for x in walk(body)
        ) and all(x in kept or x not in problem.definitions for x in free_names(body))

    has_sorts = any(x.op in ("norm", "dot", "grad", "E", "Var", "Pr") for x in walk(problem.show))
    while dropped := [
        head
        for head, body in kept.items()
        if not is_plain(body) or (has_sorts and _may_be_vector(body, problem))
    ]:
        kept.pop(dropped[0])
    others = {head: body for head, body in problem.definitions.items() if head not in kept}
    return replace(problem, definitions=kept).rewritten(Rewrite(others))


def _may_be_vector(body: Node, problem: Problem) -> bool:
    return any(x.text not in problem.sorts and x.text not in problem.fixed for x in free_names(body))


def with_constants(problem: Problem) -> Problem:
    r"""Replace \lesssim and O(...) by constants that are to be found."""
    show, taken = problem.show, families(*problem.nodes)
    if show.op != "compare" or not (show.text[0] == "\\" or any(x.op == "O" for x in walk(show))):
        return problem
    large, small = (
        name(next(x for x in (letter, f"{letter}0", f"{letter}00") if x not in taken)) for letter in "Cc"
    )
    sign, (left, right) = (
        _MIRRORED.get(show.text, show.text),
        show.args[:: -1 if show.text in _MIRRORED else 1],
    )
    if left.op == right.op == "O" and left.text == right.text == "O" and sign in ("<=", "=="):
        sign, left, right = "\\lesssim", left.args[0], right.args[0]
    order = next((x.text for x in (*walk(right), *walk(left)) if x.op == "O"), "")
    if sign == "\\asymp" or (order == "Theta" and right.op == "O" and sign == "=="):
        size = right.args[0] if order else right
        show = make(
            "and", compare(make("*", small, size), "<=", left), compare(left, "<=", make("*", large, size))
        )
    elif sign == "\\lesssim" and not order:
        show = compare(left, "<=", make("*", large, right))
    elif order == "O" and sign == "==":
        exact = [
            x if s > 0 else make("neg", x)
            for s, x in summands(right)
            if not any(y.op == "O" for y in walk(x))
        ]
        errors = [_bounded(x, "O", large) for _, x in summands(right) if any(y.op == "O" for y in walk(x))]
        if not errors:
            raise Unread("O(...) is on the left of an equation")
        gap = make("+", left, make("neg", make("+", *exact))) if exact else left
        show = compare(Node("call", (gap,), "abs"), "<=", make("+", *errors))
    elif order == "Omega" and sign == "==":
        show = compare(left, ">=", _bounded(right, "Omega", small))
    elif order == "Omega" and sign in ("<=", "<"):
        show = compare(right, ">=", _bounded(left, "Omega", small))
    elif sign in ("<=", "<"):
        show = compare(left, sign, _bounded(right, "O", large))
    if any(x.op == "O" for x in walk(show)) or show.text[:1] == "\\":
        raise Unread("an order of growth is read only as a term of a bound")
    return replace(
        problem, show=show, sorts={**problem.sorts, large.text: Sort.CONSTANT, small.text: Sort.CONSTANT}
    )


def _bounded(node: Node, order: str, constant: Node) -> Node:
    """Only in sums and products does a larger constant give a larger term."""
    if node.op == "O" and node.text == order:
        return make("*", constant, node.args[0])
    return (
        replace(node, args=tuple(_bounded(x, order, constant) for x in node.args))
        if node.op in ("+", "*")
        else node
    )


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
    return [x for x in dict.fromkeys(found) if x.is_letter and x in free and x.text in "ijklmnstr"]


def with_indices_settled(problem: Problem) -> Problem:
    """A hypothesis such as a_t > 0 holds at every index. Apply it to those that the statement reaches."""
    typical = [x for x in index_letters(problem.show) if x.text not in problem.fixed]
    has_zero = any(ZERO in member.args for node in problem.nodes for member, _ in _occurrences(node))
    settled, pointwise = list[Node](), list[tuple[Node, Node]]()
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
            pointwise.append((body, index))
        elif len(typical) == 1 and not any(around for _, around in _occurrences(problem.show)):
            settled.append(substituted(body, {index: typical[0]}))
        else:
            endless = make("all", body, index, ZERO if has_zero else ONE, INFINITY)
            settled.append(endless if formula.args[2] == ANY else formula)
    instances: dict[Node, None] = {}
    for _ in range(_ROUNDS):
        reached = [found for node in (problem.show, *settled, *instances) for found in _occurrences(node)]
        for body, index in pointwise:
            own = {member.family for member, _ in _occurrences(body) if index in member.args}
            for member, around in reached:
                if member.family in own and len(member.args) == 1:
                    instances[_instance(body, index, member.args[0], around)] = None
    return replace(problem, given=(*instances, *settled))


def _instance(body: Node, index: Node, at: Node, around: tuple[tuple[Node, ...], ...]) -> Node:
    found = substituted(body, {index: at})
    for variable, first, last in reversed(around):
        if variable in free_names(found):
            found = make("all", found, variable, first, last)
    return found
