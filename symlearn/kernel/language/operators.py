"""The first layer of the parser: operators by precedence, and the sorts of their operands."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from symlearn.kernel.language.cursor import Cursor
from symlearn.kernel.language.scope import Scope
from symlearn.kernel.language.sorts import (
    ORIGIN,
    Declared,
    Sort,
    is_vector,
)
from symlearn.kernel.language.terms import (
    SIGNS,
    ZERO,
    And,
    App,
    Cmp,
    Formula,
    Not,
    Num,
    Or,
    Term,
    Var,
    conjunction,
)
from symlearn.kernel.language.tokens import Token

MAX_DEPTH = 100
MAX_SIZE = 200_000
_RESULTS = {"dual": "c", "restrict": "c", "grid": "p", "cube": "p"}
_SORTS = {
    "n": "a number", "v": "a vector", "c": "a finite class", "p": "grid(n, d) or cube(d)", "b": "a condition",
}  # fmt: skip
IMPLIES, _OR, _AND, NOT, _COMPARISON, _SUM, _PRODUCT, SIGN, _POWER = range(9)
_LEVELS = {"or": _OR, "and": _AND, "+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "^": _POWER}
_LEVELS |= dict.fromkeys(SIGNS, _COMPARISON)
Parsed = Term | Formula


class Operators(Cursor, ABC):
    def __init__(self, text: str, scope: Scope, expanded: dict[object, Parsed | None]) -> None:
        super().__init__(text)
        self.scope, self.expanded = scope, expanded
        self.bound: Mapping[str, Sort] = {}
        self.nesting = self.size = 0

    def whole(self) -> Parsed:
        try:
            node = self.expression(IMPLIES)
        except RecursionError:  # calls use more of Python's stack than brackets do
            raise self.fail(f"the formula is nested more than {MAX_DEPTH} deep") from None
        self.take("end")
        return node

    @contextmanager
    def binding(self, name: str, sort: Sort) -> Iterator[None]:
        outer, self.bound = self.bound, {**self.bound, name: sort}
        try:
            yield
        finally:
            self.bound = outer

    def declared(self, name: str) -> Declared | None:
        return Declared(self.bound[name]) if name in self.bound else self.scope.declaration(name)

    def sort(self, node: Parsed) -> str:
        if isinstance(node, Var):
            return "c" if node.name in self.scope.classes and node.name not in self.bound else "n"
        if isinstance(node, App):
            return "v" if is_vector(node) else _RESULTS.get(node.op, "n")
        return "n" if isinstance(node, Num) else "b"

    def term(self, node: Parsed, start: int, sorts: str = "n") -> Term:
        if sorts == "v" and node == ZERO:
            return ORIGIN
        if not isinstance(node, Num | Var | App) or self.sort(node) not in sorts:
            raise self.fail(f"expected {_SORTS[sorts[0]]}, not {_SORTS[self.sort(node)]}", start)
        return node

    def formula(self, node: Parsed, start: int) -> Formula:
        if isinstance(node, Num | Var | App):
            raise self.fail("expected a condition, such as a comparison with <= or ==", start)
        return node

    def operand(self, level: int, sorts: str = "n") -> Term:
        start = self.next.start
        return self.term(self.expression(level), start, sorts)

    def condition(self, level: int) -> Formula:
        start = self.next.start
        return self.formula(self.expression(level), start)

    def build(self, op: str, *args: Term) -> Term:
        match op, args:
            case "neg", (Num(value, spelling),):
                return Num(-value, spelling)
            case "/", (Num(top), Num(bottom)) if bottom:
                return Num(top / bottom)
            case "+" | "*", (only,):
                return only
        return self.shallow(App(op, args))

    def shallow(self, node: App) -> App:
        if node.depth > MAX_DEPTH:
            raise self.fail(f"the formula is nested more than {MAX_DEPTH} deep")
        return node

    def grow(self, size: int) -> None:
        self.size += size
        if self.size > MAX_SIZE:
            raise self.fail(f"the formula, written out, has more than {MAX_SIZE:,} parts")

    @property
    def level(self) -> int:
        """That of the next operator. `implies` is no keyword, since it may be a variable's name."""
        return IMPLIES if self.next.text == "implies" else _LEVELS.get(self.next.kind, -1)

    def expression(self, least: int) -> Parsed:
        self.nesting += 1
        if self.nesting > 2 * MAX_DEPTH:
            raise self.fail(f"the formula is nested more than {MAX_DEPTH} deep")
        start, left = self.next.start, self.prefix()
        while (level := self.level) >= least:
            left = self.connected(level, left, start) if level <= _AND else self.infix(level, left, start)
        if self.next.kind in ("name", "number", "(") and self.level < 0:
            raise self.fail("an operator is missing; write products with *, as in 2*m*q")
        self.nesting -= 1
        return left

    def connected(self, level: int, left: Parsed, start: int) -> Formula:
        conditions = [self.formula(left, start)]
        while self.level == level:
            self.take()
            conditions.append(self.condition(level + 1))
        if level == IMPLIES:
            return Or((*map(Not, conditions[:-1]), conditions[-1]))
        return (Or if level == _OR else And)(tuple(conditions))

    def infix(self, level: int, left: Parsed, start: int) -> Parsed:
        terms, ops = [self.term(left, start, "nv")], list[Token]()
        while self.level == level:
            ops.append(self.take())
            terms.append(self.operand(SIGN if level == _POWER else level + 1, "nv"))
        if any(map(is_vector, terms)):
            terms = self.among_vectors(terms, ops)
        if level == _COMPARISON:
            return conjunction(map(Cmp, (op.kind for op in ops), terms, terms[1:]))
        parts = terms[:1]
        for op, right in zip(ops, terms[1:], strict=True):
            if op.kind in ("/", "^"):
                parts = [self.build(op.kind, self.build("*", *parts), right)]
            else:
                parts.append(self.build("neg", right) if op.kind == "-" else right)
        return self.build("+" if level == _SUM else "*", *parts)

    def among_vectors(self, terms: list[Term], ops: list[Token]) -> list[Term]:
        """Check the operands of a sum, product or chain that has a vector, and read 0 as a vector there."""
        if ops[0].kind not in ("*", "/", "^"):
            terms = [ORIGIN if term == ZERO else term for term in terms]
        vector = is_vector(terms[0])
        for op, right in zip(ops, map(is_vector, terms[1:]), strict=True):
            if op.kind in ("+", "-", "==", "!=") and vector != right:
                raise self.fail(f"{op.text} has a vector on one side and a number on the other", op.start)
            if op.kind == "*" and vector and right:
                raise self.fail("two vectors cannot be multiplied; write dot(u, v)", op.start)
            if (op.kind == "/" and right) or op.kind in ("^", "<", "<=", ">", ">="):
                raise self.fail(f"{op.text} needs a number, not a vector; its length is norm(u)", op.start)
            vector = vector or right
        return terms

    @abstractmethod
    def prefix(self) -> Parsed:
        """What stands before the next operator."""
