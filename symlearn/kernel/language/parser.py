"""The claim language: Python's expression syntax, with ^ for powers and exact decimals."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from symlearn.kernel.errors import InputError, located, suggestion
from symlearn.kernel.language.terms import (
    CLASS_PREFIX,
    FOLDS,
    SIGNS,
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
from symlearn.kernel.language.tokens import Token, error_at, tokens
from symlearn.kernel.numbers.rationals import parse_rational

MAX_DEPTH = 100
MAX_SIZE = 200_000
CONSTANTS = ("e", "pi")

# The sorts of each function's arguments: n a number, c a finite class, f a class by name, p points.
SIGNATURES = {
    **dict.fromkeys(["exp", "ln", "log2", "sqrt", "abs", "floor", "ceil", "sinh", "cosh", "tanh"], "n"),
    **dict.fromkeys(["factorial", "entropy", "cube"], "n"),
    **dict.fromkeys(["log", "min", "max", "binomial", "sauer", "kl", "grid"], "nn"),
    **dict.fromkeys(["binom_ge", "binom_le"], "nnn"),
    **dict.fromkeys(["concepts", "points", "vc", "littlestone", "dual"], "c"),
    "restrict": "fp",
}
_RESULTS = {"dual": "c", "restrict": "c", "grid": "p", "cube": "p"}
_SORTS = {"n": "a number", "c": "a finite class", "p": "grid(n, d) or cube(d)", "b": "a condition"}
_OR, _AND, _NOT, _COMPARISON, _SUM, _PRODUCT, _SIGN, _POWER = range(8)
_LEVELS = {"or": _OR, "and": _AND, "+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "^": _POWER}
_LEVELS |= dict.fromkeys(SIGNS, _COMPARISON)
_BARE_LOG = "log has no agreed base: write ln(x), log2(x) or log(x, b), or give the claim a log_base"


@dataclass(frozen=True)
class Scope:
    """What the names in a formula mean. With `numbers` left as None, any other name is a variable."""

    numbers: Collection[str] | None = None
    classes: Collection[str] = ()
    lets: Mapping[str, str] = field(default_factory=dict)
    log_base: Term | None = None


def parse_formula(text: str, scope: Scope | None = None) -> Formula:
    """
    >>> parse_formula("0 < x")
    Cmp(op='<', left=Num(value=Fraction(0, 1)), right=Var(name='x'))
    """
    parser = _Parser(text, scope or Scope(), {})
    return parser.formula(parser.whole(), 0)


def parse_term(text: str, scope: Scope | None = None, sort: str = "n") -> Term:
    parser = _Parser(text, scope or Scope(), {})
    return parser.term(parser.whole(), 0, sort)


def check_abbreviations(scope: Scope) -> None:
    """Refuse a malformed or circular `let`, even one that is never used."""
    for name in scope.lets:
        _Parser(name, replace(scope, numbers=None), {}).whole()


class _Parser:
    def __init__(self, text: str, scope: Scope, expanded: dict[object, Term | None]) -> None:
        self.text, self.scope, self.expanded = text, scope, expanded
        self.indices: frozenset[str] = frozenset()
        self.nesting = self.size = 0
        self.tokens, self.position = list(tokens(text)), 0

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    def fail(self, problem: str, start: int | None = None) -> InputError:
        return error_at(self.text, self.next.start if start is None else start, problem)

    def take(self, kind: str | None = None) -> Token:
        token = self.next
        if kind is not None and token.kind != kind:
            raise self.fail(f"expected {'an operator' if kind == 'end' else repr(kind)}")
        self.position += token.kind != "end"
        return token

    def whole(self) -> Term | Formula:
        node = self.expression(_OR)
        self.take("end")
        return node

    def sort(self, node: Term | Formula) -> str:
        if isinstance(node, Var):
            return "c" if node.name in self.scope.classes and node.name not in self.indices else "n"
        return _RESULTS.get(node.op, "n") if isinstance(node, App) else "n" if isinstance(node, Num) else "b"

    def term(self, node: Term | Formula, start: int, sort: str = "n") -> Term:
        if not isinstance(node, Num | Var | App) or self.sort(node) != sort:
            raise self.fail(f"expected {_SORTS[sort]}, not {_SORTS[self.sort(node)]}", start)
        return node

    def formula(self, node: Term | Formula, start: int) -> Formula:
        if isinstance(node, Num | Var | App):
            raise self.fail("expected a condition, such as a comparison with <= or ==", start)
        return node

    def operand(self, level: int, sort: str = "n") -> Term:
        start = self.next.start
        return self.term(self.expression(level), start, sort)

    def condition(self, level: int) -> Formula:
        start = self.next.start
        return self.formula(self.expression(level), start)

    def build(self, op: str, *args: Term) -> Term:
        match op, args:
            case "neg", (Num(value),):
                return Num(-value)
            case "/", (Num(top), Num(bottom)) if bottom:
                return Num(top / bottom)
            case "+" | "*", (only,):
                return only
        node = App(op, args)
        if node.depth > MAX_DEPTH:
            raise self.fail(f"the formula is nested more than {MAX_DEPTH} deep")
        return node

    def expression(self, least: int) -> Term | Formula:
        self.nesting += 1
        if self.nesting > 2 * MAX_DEPTH:
            raise self.fail(f"the formula is nested more than {MAX_DEPTH} deep")
        start, left = self.next.start, self.prefix()
        while (level := _LEVELS.get(self.next.kind, -1)) >= least:
            left = self.infix(level, left, start)
        if self.next.kind in ("name", "number", "("):
            raise self.fail("an operator is missing; write products with *, as in 2*m*q")
        self.nesting -= 1
        return left

    def infix(self, level: int, left: Term | Formula, start: int) -> Term | Formula:
        if level <= _AND:
            conditions = [self.formula(left, start)]
            while _LEVELS.get(self.next.kind) == level:
                self.take()
                conditions.append(self.condition(level + 1))
            return (Or if level == _OR else And)(tuple(conditions))
        parts, links = [self.term(left, start)], []
        while _LEVELS.get(self.next.kind) == level:
            op = self.take().kind
            right = self.operand(_SIGN if op == "^" else level + 1)
            if op in SIGNS:
                links.append(Cmp(op, parts[-1], right))
            if op in ("/", "^"):
                parts = [self.build(op, self.build("*", *parts), right)]
            else:
                parts.append(self.build("neg", right) if op == "-" else right)
        return conjunction(links) if links else self.build("+" if level == _SUM else "*", *parts)

    def prefix(self) -> Term | Formula:
        token = self.take()
        self.grow(1)
        match token.kind:
            case "number":
                with located(f"column {token.start + 1}"):
                    return Num(parse_rational(token.text))
            case "name":
                return self.call(token) if self.next.kind == "(" else self.name(token)
            case "-":
                return self.build("neg", self.operand(_SIGN))
            case "+":
                return self.operand(_SIGN)
            case "not":
                return Not(self.condition(_NOT))
            case "(":
                inner = self.expression(_OR)
                self.take(")")
                return inner
        raise self.fail("expected a number, a name or '('", token.start)

    def grow(self, size: int) -> None:
        self.size += size
        if self.size > MAX_SIZE:
            raise self.fail(f"the formula, written out, has more than {MAX_SIZE:,} parts")

    def name(self, token: Token) -> Term:
        name, scope = token.text, self.scope
        if name in self.indices or name in scope.classes or name in (scope.numbers or ()):
            return Var(name)
        if name in scope.lets:
            return self.expand(name)
        if name in (*CONSTANTS, "π"):
            return App("e" if name == "e" else "pi")
        if scope.numbers is None:
            return Var(name)
        hint = suggestion(name, [*scope.numbers, *scope.classes, *scope.lets])
        raise self.fail(f"{name[:60]!r} is not declared under int, real, class or let{hint}", token.start)

    def expand(self, name: str) -> Term:
        """An abbreviation may mention the index of a sum around its use."""
        key = name, self.indices
        if key not in self.expanded:
            self.expanded[key] = None
            with located(f"let {name}"):
                inner = _Parser(self.scope.lets[name], self.scope, self.expanded)
                inner.indices, inner.nesting = self.indices, self.nesting + 1
                node = inner.whole()
                self.expanded[key] = inner.term(node, 0, inner.sort(node).replace("b", "n"))
        found = self.expanded[key]
        if found is None:
            raise InputError(f"{name} is defined in terms of itself")
        self.grow(found.size if isinstance(found, App) else 1)
        return found

    def call(self, token: Token) -> Term:
        op = token.text
        if op not in SIGNATURES and op not in FOLDS:
            hint = suggestion(op, [*SIGNATURES, *FOLDS]) or "; write products with *"
            raise self.fail(f"{op[:60]!r} is not a function{hint}", token.start)
        self.take("(")
        if op in FOLDS:
            return self.fold(op)
        sorts, args = SIGNATURES[op], []
        for place in range(MAX_SIZE):
            sort = sorts[min(place, len(sorts) - 1)]
            args.append(self.family() if sort == "f" else self.operand(_OR, sort))
            if self.next.kind != ",":
                break
            self.take()
        self.take(")")
        if op == "log" and len(args) == 1:
            if self.scope.log_base is None:
                raise self.fail(_BARE_LOG, token.start)
            args.append(self.scope.log_base)
        if len(args) != len(sorts) and not (op in ("min", "max") and len(args) > 2):
            raise self.fail(f"{op} takes {len(sorts)} argument(s), not {len(args)}", token.start)
        return self.build(op, *args)

    def family(self) -> Term:
        name = self.take("name").text
        if self.next.kind in (":", "("):
            bracket = self.take().kind == "("
            name += ":" + self.take("number").text
            if bracket:
                self.take(")")
        return App(CLASS_PREFIX + name)

    def fold(self, op: str) -> Term:
        outer, index = self.indices, self.index_ahead(op)
        self.indices = outer | {index}
        body = self.operand(_OR)
        self.indices = outer
        for kind in (",", "(", "name", ","):
            self.take(kind)
        first = self.operand(_OR)
        self.take(",")
        last = self.operand(_OR)
        for kind in "))":
            self.take(kind)
        return self.build(op, body, Var(index), first, last)

    def index_ahead(self, op: str) -> str:
        """The index is named after the body that uses it, so look ahead for it."""
        start, depth = self.position, 0
        while self.next.kind != "end" and depth >= 0 and (depth or self.next.kind != ","):
            depth += (self.next.kind == "(") - (self.next.kind == ")")
            self.take()
        head = [self.take() for _ in range(3)]
        if [token.kind for token in head] != [",", "(", "name"] or head[2].text in CONSTANTS:
            raise self.fail(f"write {op}(term, (i, first, last)), where i is not e or pi", head[0].start)
        self.position = start
        return head[2].text
