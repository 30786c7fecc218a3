"""Turn nodes into terms of the claim language. A part that the language cannot express becomes an unknown."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from symlearn.kernel.language import terms
from symlearn.kernel.language.parser import parse_term
from symlearn.kernel.language.sorts import INFINITY, MINUS_INFINITY, ORIGIN, Sort
from symlearn.kernel.language.terms import App, Formula, Num, Term, Var
from symlearn.kernel.numbers.rationals import parse_rational
from symlearn.notation.tex import nodes
from symlearn.notation.tex.conditions import OTHER
from symlearn.notation.tex.nodes import BINDERS, CONSTANTS, MOMENTS, ZERO, Node, free_names, make, walk
from symlearn.notation.tex.problems import Problem
from symlearn.notation.tex.sorts import Sorts
from symlearn.notation.tex.tokens import Unread

LEAF = "leaf"  # App(LEAF, (Var(key), *indices)) stands for a symbol until all its uses are known
NO_BASE = "\\log has no agreed base; name one with --log-base"
_INDEX_LETTERS = "ijklmnrstKNT"
_FRACTIONAL = ("sqrt", "exp", "ln", "log", "log2")


class Ambiguous(Unread):
    """Authors differ on what it means."""


@dataclass
class Symbol:
    """A variable of the claim: a name of the author's, or a term that is not read."""

    node: Node  # where it was first met
    sort: str
    is_unknown: bool
    bounds: tuple[int, ...] = ()  # the least and the greatest value, as far as its form shows them
    uses: dict[tuple[Term, ...], Node] = field(default_factory=dict)  # by their indices


class Translator:
    def __init__(self, problem: Problem, choice: int | None = None) -> None:
        """`choice` picks a reading wherever there are two."""
        self.problem, self.choice, self.sorts = problem, choice, Sorts(problem)
        self.symbols: dict[str, Symbol] = {}
        self.keys: dict[tuple[Node, bool], str] = {}
        self.bound: dict[Node, bool] = {}  # whether each is an integer
        self.in_moment = False
        binders = (x for node in problem.nodes for x in walk(node) if x.op in BINDERS)
        self.indices = {x.args[1] for x in binders if x.op != "integral"}

    @contextmanager
    def binding(self, variable: Node, is_integer: bool) -> Iterator[None]:
        outer, self.bound = self.bound, {**self.bound, variable: is_integer}
        try:
            yield
        finally:
            self.bound = outer

    def formula(self, node: Node) -> Formula:
        if node.op == "compare":
            is_vector = node.text in ("==", "!=") and any(map(self.sorts.is_vector, node.args))
            left, right = map(self.vector if is_vector else self.number, node.args)
            return terms.Cmp(node.text, left, right)
        if node.op in ("and", "or"):
            return (terms.And if node.op == "and" else terms.Or)(tuple(map(self.formula, node.args)))
        if node.op == "not":
            return terms.Not(self.formula(node.args[0]))
        if node.op == "all":
            with self.binding(node.args[1], True):
                body = self.formula(node.args[0])
            return terms.Quantified(True, body, Var(node.args[1].text), tuple(map(self.limit, node.args[2:])))
        raise Unread(f"{node.source} is not a condition that can be read")

    def limit(self, node: Node) -> Term:
        endless = {nodes.INFINITY: INFINITY, make("neg", nodes.INFINITY): MINUS_INFINITY}
        return endless[node] if node in endless else self.number(node)

    def chosen(self, node: Node) -> Node:
        if self.choice is None:
            raise Ambiguous(node.text)
        return node.args[self.choice]

    def number(self, node: Node) -> Term:
        op, args = node.op, node.args
        if op == "either":
            return self.number(self.chosen(node))
        if op == "plain":  # a parameter of a law or a property
            return terms.substitute(parse_term(node.text), {x.text: self.number(x) for x in args})
        if op == "number":
            return Num(parse_rational(node.text), "" if node.text.isdigit() else node.text)
        if op in ("infinity", "O"):
            raise Unread(
                "infinity is read only as a limit"
                if op == "infinity"
                else "an order of growth is not read here"
            )
        if node in self.bound:
            return Var(node.text)
        if node in CONSTANTS and node.text not in self.problem.sorts:
            return App(node.text)
        if self.sorts.is_vector(node) or (op == "name" and self.sorts.of(node) in (OTHER, Sort.FUNCTION)):
            return self.symbol(node, is_unknown=True)
        if op == "name":
            return self.symbol(node, is_unknown=False)
        if op == "*":
            return self.product(node)
        if op in ("+", "neg", "/", "^"):
            return (
                self.symbol(node, True)
                if self.has_other(args[0]) and op in "/^"
                else App(op, tuple(map(self.number, args)))
            )
        if op == "call":
            return self.call(node)
        if op in BINDERS:
            return self.binder(node)
        if op in (*MOMENTS, "indicator"):
            return self.moment(node)
        if op in ("norm", "dot") and not node.text and self.are_vectors(*args):
            return App(op, tuple(map(self.vector, args)))
        if op == "apply" and self.sorts.is_function(node) and self.are_vectors(args[1]):
            return App("call", (self.symbol(args[0], False), self.vector(args[1])))
        return self.symbol(node, True, bounds=(0,) if op == "norm" else ())

    def has_other(self, node: Node) -> bool:
        return node.op == "transpose" or (
            any(map(self.has_other, node.args))
            if node.op in ("+", "neg", "*", "^")
            else node.op == "name" and self.sorts.of(node) == OTHER
        )

    def are_vectors(self, *args: Node) -> bool:
        """The claim language has no random vectors."""
        is_random = any(self.sorts.of(x) == Sort.RANDOM for arg in args for x in free_names(arg, False))
        return (
            not self.in_moment and not is_random and all(self.sorts.is_vector(x) or x == ZERO for x in args)
        )

    def product(self, node: Node) -> Term:
        """Only numbers may change places, so the other factors together are one unknown."""
        if not any(self.sorts.is_vector(x) or self.has_other(x) for x in node.args):
            return terms.mul(*map(self.number, node.args))
        others = [x for x in node.args if self.has_other(x) or not self.sorts.is_scalar_factor(x)]
        numbers = [self.number(x) for x in node.args if x not in others]
        if len(others) == 2 and "\\cdot" in node.source and self.are_vectors(*others):
            return terms.mul(*numbers, App("dot", tuple(map(self.vector, others))))
        return terms.mul(*numbers, self.symbol(_product(others), True))

    def call(self, node: Node) -> Term:
        if node.text == "abs" and self.sorts.is_vector(node.args[0]):
            return self.number(Node("norm", node.args, source=node.source))
        args = tuple(map(self.number, node.args))
        if node.text == "log" and len(args) == 1:
            if self.problem.log_base is None:
                raise Unread(NO_BASE)
            return App({"e": "ln", "2": "log2"}.get(self.problem.log_base, "log"), args)
        return App(node.text, args)

    def binder(self, node: Node) -> Term:
        body, variable, first, last = node.args
        try:
            with self.binding(variable, node.op != "integral"):
                inner = self.number(body)
        except _Hidden:
            if node.op != "integral":
                raise
            return self.symbol(node, True)
        if node.op != "integral":  # a sum up to n/2 has the integers that far
            first, last = _rounded("ceil", first), _rounded("floor", last)
        return App(node.op, (inner, Var(variable.text), self.limit(first), self.limit(last)))

    def moment(self, node: Node) -> Term:
        bounds = {"E": (), "Var": (0,)}.get(node.op, (0, 1))
        is_event = node.op in ("Pr", "indicator")
        if node.text or (is_event and node.args[0].op == "unread"):
            return self.symbol(node, True, bounds=bounds)
        outer, self.in_moment = self.in_moment, self.in_moment or node.op != "indicator"
        try:
            inner = terms.indicator(self.formula(node.args[0])) if is_event else self.number(node.args[0])
        finally:
            self.in_moment = outer
        if node.op == "indicator":
            return inner
        if not any(x in self.symbols and self.symbols[x].sort == Sort.RANDOM for x in terms.variables(inner)):
            return self.symbol(
                node, True, bounds=bounds
            )  # something in it must be random, and we do not know what
        return App(node.op, (inner,))

    def vector(self, node: Node) -> Term:
        op, args = node.op, node.args
        if op == "either":
            return self.vector(self.chosen(node))
        if node == ZERO:
            return ORIGIN
        if op == "name" and self.sorts.is_vector(node):
            return self.symbol(node, False, is_vector=True)
        if op in ("+", "neg"):
            return App(op, tuple(map(self.vector, args)))
        if op == "/":
            return App(op, (self.vector(args[0]), self.number(args[1])))
        others = [x for x in args if not self.sorts.is_scalar_factor(x)] if op == "*" else []
        if 0 < len(others) < len(args):
            numbers = [self.number(x) for x in args if self.sorts.is_scalar_factor(x)]
            return terms.mul(*numbers, self.vector(_product(others)))
        if op == "sum" and args[3] != nodes.INFINITY:
            with self.binding(args[1], True):
                body = self.vector(args[0])
            return App(op, (body, Var(args[1].text), self.limit(args[2]), self.limit(args[3])))
        if op == "^" and args[0].op == "name" and self.sorts.is_vector(args[0]):  # the iterate x^k
            iterate = Node("name", (*args[0].args, args[1]), f"{args[0].text}_up", node.source)
            return self.symbol(iterate, False, is_vector=True)
        if op == "grad" and self.sorts.is_function(node) and self.are_vectors(args[1]):
            return App("grad", (self.symbol(args[0], False), self.vector(args[1])))
        return self.symbol(node, True, is_vector=True)

    def may_be_random(self, unknown: Node) -> bool:
        """An expectation is a constant, unless it is conditional and inside another."""
        if unknown.op in MOMENTS:
            return self.in_moment and bool(unknown.text)
        return self.in_moment or any(self.sorts.of(x) == Sort.RANDOM for x in free_names(unknown))

    def is_index(self, node: Node) -> bool:
        def is_integer(x: Node) -> bool:
            if x in self.bound:
                return self.bound[x]
            sort = self.problem.sorts.get(x.text)
            return x.is_letter and (
                sort == Sort.INT or x in self.indices or (x.text in _INDEX_LETTERS and not sort)
            )

        return all(x.op in ("+", "neg", "*") or x.text.isdigit() or is_integer(x) for x in walk(node))

    def shape(self, node: Node, holes: list[Node], shared: bool) -> Node:
        """The node with a hole for each index, so that a_t and a_{t+1} are members of one sequence."""

        def hole(index: Node) -> Node:
            if not shared or index not in holes:
                holes.append(index)
            return Node("hole", text=str(holes.index(index) if shared else len(holes)))

        def shaped(part: Node, inner: frozenset[Node], in_subscript: bool) -> Node:
            if part in self.bound and part not in inner:
                if not self.bound[part]:
                    raise _Hidden(f"{node.source} is not read")
                return hole(part)
            if in_subscript and self.is_index(part) and inner.isdisjoint(free_names(part)):
                return hole(part)
            inner |= {part.args[1]} if part.op in BINDERS else set()
            return replace(part, args=tuple(shaped(x, inner, part.op == "name") for x in part.args))

        return shaped(node, frozenset(), False)

    def symbol(
        self, node: Node, is_unknown: bool, is_vector: bool = False, bounds: tuple[int, ...] = ()
    ) -> Term:
        holes: list[Node] = []
        key = self.keys.setdefault((self.shape(node, holes, is_unknown), is_vector), f"#{len(self.keys)}")
        sort = Sort.VECTOR if is_vector else Sort.REAL if is_unknown else self.sorts.of(node)
        found = self.symbols.setdefault(key, Symbol(node, sort, is_unknown, bounds))
        if is_unknown and not is_vector and self.may_be_random(node):
            found.sort = Sort.RANDOM
        indices = tuple(map(self.number, holes))
        found.uses.setdefault(indices, node)
        return App(LEAF, (Var(key), *indices))


class _Hidden(Unread):
    """An unknown term depends on the variable of an integral."""


def _rounded(rounding: str, limit: Node) -> Node:
    def is_fractional(node: Node) -> bool:
        if node.op == "name" or node.text in ("floor", "ceil"):
            return False
        return node.op == "/" or node.text in _FRACTIONAL or any(map(is_fractional, node.args))

    return Node("call", (limit,), rounding) if is_fractional(limit) else limit


def _product(factors: list[Node]) -> Node:
    return (
        factors[0]
        if len(factors) == 1
        else replace(make("*", *factors), source=" ".join(x.source for x in factors))
    )
