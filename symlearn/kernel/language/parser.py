"""The claim language: Python's expression syntax, with ^ for powers and exact decimals."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import cast

from symlearn.kernel.errors import InputError, located, suggestion
from symlearn.kernel.functions.registry import CALLED
from symlearn.kernel.language.cursor import Cursor
from symlearn.kernel.language.scope import CONSTANTS as CONSTANTS
from symlearn.kernel.language.scope import Scope as Scope
from symlearn.kernel.language.sorts import (
    INFINITY,
    MINUS_INFINITY,
    MOMENTS,
    ORIGIN,
    Declared,
    Sort,
    is_infinite,
    is_random,
    is_vector,
    may_index,
)
from symlearn.kernel.language.terms import (
    CLASS_PREFIX,
    FOLDS,
    SIGNS,
    ZERO,
    And,
    App,
    Cmp,
    Formula,
    Indicator,
    Not,
    Num,
    Or,
    Quantified,
    Term,
    Var,
    children,
    conjunction,
    indicator,
    substitute,
)
from symlearn.kernel.language.tokens import Token
from symlearn.kernel.numbers.rationals import parse_rational

MAX_DEPTH = 100
MAX_SIZE = 200_000

# The sorts of each function's arguments: n a number, c a finite class, f a class by name, p points.
SIGNATURES = {
    **{name: "n" * function.arity for name, function in CALLED.items()},
    "cube": "n",
    "grid": "nn",
    **dict.fromkeys(["concepts", "points", "vc", "littlestone", "rademacher", "dual"], "c"),
    **dict.fromkeys(["covering", "packing"], "cn"),
    "restrict": "fp",
}
_ON_VECTORS = {"dot": "vv", "norm": "v", "grad": "gv"}  # v is a vector, and g a declared function
_OTHER_FORMS = (*_ON_VECTORS, "all", "any", "indicator", "integral")
_OVER_A_RANGE = {"max": "maximum", "min": "minimum"}
_RESULTS = {"dual": "c", "restrict": "c", "grid": "p", "cube": "p"}
_SORTS = {
    "n": "a number", "v": "a vector", "c": "a finite class", "p": "grid(n, d) or cube(d)", "b": "a condition",
}  # fmt: skip
_LEAVES = {Sort.VECTOR: "vector", Sort.RANDOM: "random"}
_IMPLIES, _OR, _AND, _NOT, _COMPARISON, _SUM, _PRODUCT, _SIGN, _POWER = range(9)
_LEVELS = {"or": _OR, "and": _AND, "+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "^": _POWER}
_LEVELS |= dict.fromkeys(SIGNS, _COMPARISON)
_BARE_LOG = "log has no agreed base: write ln(x), log2(x) or log(x, b), or give the claim a log_base"
_Parsed = Term | Formula


@dataclass(frozen=True)
class ProofScope(Scope):
    """That of a step of a proof, which may also write `finite(...)`."""

    independent: tuple[str, ...] = ()


def parse_formula(text: str, scope: Scope | None = None) -> Formula:
    """
    >>> parse_formula("0 < x")
    Cmp(op='<', left=Num(value=Fraction(0, 1)), right=Var(name='x'))
    """
    parser = _Parser(text, scope or Scope(), {})
    return parser.formula(parser.whole(), 0)


def parse_term(text: str, scope: Scope | None = None, sort: str = "n") -> Term:
    """`sort` has a letter for each sort that is allowed: n for a number, v a vector, c a finite class."""
    parser = _Parser(text, scope or Scope(), {})
    return parser.term(parser.whole(), 0, sort)


def check_abbreviations(scope: Scope) -> None:
    """Refuse a malformed or circular `let`, even one that is never used."""
    for name in scope.abbreviations:
        _Parser("", replace(scope, numbers=None), {}).expand(name)


class _Parser(Cursor):
    def __init__(self, text: str, scope: Scope, expanded: dict[object, _Parsed | None]) -> None:
        super().__init__(text)
        self.scope, self.expanded = scope, expanded
        self.bound: Mapping[str, Sort] = {}
        self.nesting = self.size = 0

    def whole(self) -> _Parsed:
        node = self.expression(_IMPLIES)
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

    def sort(self, node: _Parsed) -> str:
        if isinstance(node, Var):
            return "c" if node.name in self.scope.classes and node.name not in self.bound else "n"
        if isinstance(node, App):
            return "v" if is_vector(node) else _RESULTS.get(node.op, "n")
        return "n" if isinstance(node, Num) else "b"

    def term(self, node: _Parsed, start: int, sorts: str = "n") -> Term:
        if sorts == "v" and node == ZERO:
            return ORIGIN
        if not isinstance(node, Num | Var | App) or self.sort(node) not in sorts:
            raise self.fail(f"expected {_SORTS[sorts[0]]}, not {_SORTS[self.sort(node)]}", start)
        return node

    def formula(self, node: _Parsed, start: int) -> Formula:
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
        return _IMPLIES if self.next.text == "implies" else _LEVELS.get(self.next.kind, -1)

    def expression(self, least: int) -> _Parsed:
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

    def connected(self, level: int, left: _Parsed, start: int) -> Formula:
        conditions = [self.formula(left, start)]
        while self.level == level:
            self.take()
            conditions.append(self.condition(level + 1))
        if level == _IMPLIES:
            return Or((*map(Not, conditions[:-1]), conditions[-1]))
        return (Or if level == _OR else And)(tuple(conditions))

    def infix(self, level: int, left: _Parsed, start: int) -> _Parsed:
        terms, ops = [self.term(left, start, "nv")], list[Token]()
        while self.level == level:
            ops.append(self.take())
            terms.append(self.operand(_SIGN if level == _POWER else level + 1, "nv"))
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

    def prefix(self) -> _Parsed:
        token = self.take()
        self.grow(1)
        match token.kind:
            case "number":
                with located(f"column {token.start + 1}"):
                    return Num(parse_rational(token.text), "" if token.text.isdigit() else token.text)
            case "name":
                if self.skip("("):
                    return self.call(token)
                return self.indexed(token) if self.next.kind == "[" else self.name(token)
            case "-":
                return self.build("neg", self.operand(_SIGN, "nv"))
            case "+":
                return self.operand(_SIGN, "nv")
            case "not":
                return Not(self.condition(_NOT))
            case "(":
                inner = self.expression(_IMPLIES)
                self.take(")")
                return inner
        advice = "; group with round brackets" if token.kind == "[" else ""
        raise self.fail(f"expected a number, a name or '('{advice}", token.start)

    def name(self, token: Token, indices: tuple[Term, ...] = ()) -> _Parsed:
        name, scope = token.text, self.scope
        declared = self.declared(name)
        if declared is None and name in scope.abbreviations:
            parameters = scope.abbreviations[name].parameters
            self.count(token, parameters, indices)
            return substitute(self.expand(name), dict(zip(parameters, indices, strict=True)))
        if declared is None and name in (*CONSTANTS, "π") and not indices:
            return App("e" if name == "e" else "pi")
        if declared is None and scope.numbers is not None:
            hint = suggestion(name, [*scope.numbers, *scope.classes, *scope.abbreviations, *scope.sorts])
            raise self.fail(f"{name[:60]!r} is not declared under int, real, class or let{hint}", token.start)
        if declared is not None:
            if declared.sort == Sort.FUNCTION:
                raise self.fail(f"{name} is a function; write {name}(u) or grad({name}, u)", token.start)
            self.count(token, declared.indices, indices)
            if declared.sort in _LEAVES:
                return self.build(_LEAVES[declared.sort], Var(name), *indices)
        return self.build("entry", Var(name), *indices) if indices else Var(name)

    def count(self, token: Token, wanted: tuple[str, ...], indices: tuple[Term, ...]) -> None:
        if len(wanted) != len(indices):
            form = f"as {token.text}[{', '.join(wanted)}]" if wanted else "without an index"
            raise self.fail(f"{token.text} is declared {form}", token.start)

    def indexed(self, token: Token) -> _Parsed:
        if self.scope.declared is None:
            raise self.fail("there are no sequences or expectations here; group with round brackets")
        self.take("[")
        declared = self.declared(token.text)
        own = (declared is not None and declared.indices) or token.text in self.scope.indexed_abbreviations
        if token.text in MOMENTS and not own:
            body = self.event() if token.text == "Pr" else self.operand(_IMPLIES)
            self.take("]")
            return self.build(token.text, body)
        indices = [self.index()]
        while self.skip(","):
            indices.append(self.index())
        self.take("]")
        found = self.name(token, tuple(indices))
        if isinstance(found, App) and token.text in self.scope.indexed_abbreviations:
            self.grow(self.shallow(found).size)
        return found

    def index(self) -> Term:
        start, term = self.next.start, self.fixed("an index")
        sorts = {**{name: own.sort for name, own in self.scope.sorts.items()}, **self.bound}
        integers = {name for name, sort in sorts.items() if sort == Sort.INT}
        if self.scope.numbers is not None and not may_index(term, integers):
            raise self.fail(
                "an index must be an integer; declare its variables under int, or round it", start
            )
        return term

    def fixed(self, role: str) -> Term:
        start, term = self.next.start, self.operand(_IMPLIES)
        if is_random(term):
            raise self.fail(f"{role} cannot be random", start)
        return term

    def event(self) -> Term:
        return self.shallow(indicator(self.condition(_IMPLIES)))

    def expand(self, name: str) -> _Parsed:
        """An abbreviation may mention the index of a sum around its use."""
        parameters, body = self.scope.abbreviations[name]
        bound = {**self.bound, **dict.fromkeys(parameters, Sort.INT)}
        key = name, frozenset(bound.items())
        if key not in self.expanded:
            self.expanded[key] = None
            with located(f"let {name}"):
                inner = _Parser(body, self.scope, self.expanded)
                inner.bound, inner.nesting = bound, self.nesting + 1
                self.expanded[key] = inner.whole()
        found = self.expanded[key]
        if found is None:
            raise InputError(f"{name} is defined in terms of itself")
        self.grow(_size(found))
        return found

    def call(self, token: Token) -> _Parsed:
        op, extended = token.text, self.scope.declared is not None
        if (declared := self.declared(op)) and declared.sort == Sort.FUNCTION:
            return self.build("call", Var(op), *self.arguments(token, "v"))
        if op == "finite" and isinstance(self.scope, ProofScope):
            return self.finite()
        if op not in (*SIGNATURES, *FOLDS) and not (extended and op in _OTHER_FORMS):
            raise self.fail(f"{op[:60]!r} is not a function{self.advice(op)}", token.start)
        ahead = [part.kind for part in self.second_argument()]
        if op in ("all", "any") and ahead[:2] == ["name", ")"]:
            return self.unlimited(op)
        ranged = extended and op in _OVER_A_RANGE and ahead == ["(", "name", ","]
        if ranged or op in (*FOLDS, "integral", "all", "any"):
            return self.binder(token)
        if op == "indicator":
            found = self.event()
            self.take(")")
            return found
        return self.build(op, *self.arguments(token, _ON_VECTORS.get(op) or SIGNATURES[op]))

    def finite(self) -> Term:
        start, inner = self.next.start, self.expression(_IMPLIES)
        self.take(")")
        match inner:
            case Indicator(condition=Quantified(False, _, Var(), ())) | App("E" | "integral"):
                return self.build("finite", inner)
            case App("sum", args) if any(map(is_infinite, args)):
                return self.build("finite", inner)
        raise self.fail("finite takes an expectation, a series, an integral or indicator(any(...))", start)

    def advice(self, name: str) -> str:
        """A short or declared name before a bracket is a factor more often than a misspelt function."""
        if name in MOMENTS:
            return f"; write {name}[...]"
        if name in ("O", "Omega", "Theta"):
            return "; declare a constant C under exists, and multiply by it"
        if (declared := self.declared(name)) and declared.indices:
            return f"; write {name}[{', '.join(declared.indices)}]"
        close = "" if declared or len(name) < 3 else suggestion(name, [*SIGNATURES, *FOLDS, *_OTHER_FORMS])
        return close or f"; write a product as {name[:60]}*(...)"

    def arguments(self, token: Token, sorts: str) -> list[Term]:
        args: list[Term] = []
        while not args or self.skip(","):
            sort = sorts[min(len(args), len(sorts) - 1)]
            by_name = {"f": self.family, "g": self.function}
            args.append(by_name[sort]() if sort in by_name else self.operand(_IMPLIES, sort))
        self.take(")")
        op = token.text
        if op == "log" and len(args) == 1 and sorts != "v":
            if self.scope.log_base is None:
                raise self.fail(_BARE_LOG, token.start)
            args.append(self.scope.log_base)
        variadic = op in CALLED and CALLED[op].variadic and sorts != "v"
        if len(args) != len(sorts) and not (variadic and len(args) > len(sorts)):
            raise self.fail(f"{op} takes {len(sorts)} argument(s), not {len(args)}", token.start)
        return args

    def function(self) -> Term:
        token = self.take("name")
        if not ((declared := self.declared(token.text)) and declared.sort == Sort.FUNCTION):
            raise self.fail(f"{token.text[:60]!r} is not declared under function", token.start)
        return Var(token.text)

    def family(self) -> Term:
        name = self.take("name").text
        if self.next.kind in (":", "("):
            bracket = self.take().kind == "("
            name += ":" + self.take("number").text
            if bracket:
                self.take(")")
        return App(CLASS_PREFIX + name)

    def binder(self, token: Token) -> _Parsed:
        """The variable is named after the body that uses it, so look ahead for it."""
        op, head = token.text, self.second_argument()
        if [part.kind for part in head[:2]] != ["(", "name"] or head[1].text in CONSTANTS:
            first_part = "condition" if op in ("all", "any") else "term"
            raise self.fail(
                f"write {op}({first_part}, (i, first, last)), where i is not e or pi", token.start
            )
        name, start = head[1].text, self.next.start
        with self.binding(name, Sort.REAL if op == "integral" else Sort.INT):
            body = self.expression(_IMPLIES)
            if op not in ("all", "any"):
                self.term(body, start, "nv" if op == "sum" else "n")
        for kind in (",", "(", "name", ","):
            self.take(kind)
        first = self.limit(op, INFINITY)
        self.take(",")
        last = self.limit(op, MINUS_INFINITY)
        for kind in "))":
            self.take(kind)
        if op in ("all", "any"):
            return Quantified(op == "all", self.formula(body, start), Var(name), (first, last))
        if is_vector(body) and (is_infinite(first) or is_infinite(last)):
            raise self.fail("a sum of vectors must be finite", token.start)
        return self.build(_OVER_A_RANGE.get(op, op), cast(Term, body), Var(name), first, last)

    def limit(self, op: str, backwards: Term) -> Term:
        """An undeclared `oo` or `inf` is infinity. Only an integral may run backwards from it or to it."""
        place = self.position + 1 if self.next.kind in ("+", "-") else self.position
        word, after = (self.tokens[min(k, len(self.tokens) - 1)] for k in (place, place + 1))
        known = (
            self.declared(word.text) or word.text in self.scope.abbreviations or self.scope.declared is None
        )
        if known or word.text not in ("oo", "inf") or after.kind not in (",", ")"):
            return self.fixed("a limit")
        found = MINUS_INFINITY if self.next.kind == "-" else INFINITY
        if op in ("prod", *_OVER_A_RANGE):
            raise self.fail(f"the range of {op} must be finite")
        if found == backwards and op != "integral":
            raise self.fail("a range cannot start at oo or end at -oo")
        self.position = place + 1
        return found

    def unlimited(self, op: str) -> Formula:
        """A quantifier over the reals or, if the body can only be read so, over the vectors."""
        token, start, nesting = self.second_argument()[0], self.position, self.nesting
        if token.text in CONSTANTS:
            raise self.fail("the variable of a quantifier cannot be e or pi", token.start)
        failures = []
        for sort in (Sort.REAL, Sort.VECTOR):
            self.position, self.nesting = start, nesting
            try:
                with self.binding(token.text, sort):
                    body, variable = self.condition(_IMPLIES), self.term(self.name(token), 0, "nv")
            except InputError as problem:
                failures.append((self.position, problem))
                if self.size > MAX_SIZE or self.nesting > 2 * MAX_DEPTH:
                    raise
                self.expanded = {key: node for key, node in self.expanded.items() if node is not None}
                continue
            for kind in (",", "name", ")"):
                self.take(kind)
            return Quantified(op == "all", body, variable)
        raise max(failures, key=lambda failure: failure[0])[1]


def _size(node: _Parsed) -> int:
    return node.size if isinstance(node, App) else 1 + sum(map(_size, children(node)))
