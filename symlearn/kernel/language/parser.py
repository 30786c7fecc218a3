"""The claim language: Python's expression syntax, with ^ for powers and exact decimals."""

from __future__ import annotations

from dataclasses import dataclass, replace

from symlearn.kernel.errors import located, suggestion
from symlearn.kernel.functions.registry import CALLED
from symlearn.kernel.language.binders import OVER_A_RANGE, Binders
from symlearn.kernel.language.operators import IMPLIES, NOT, SIGN, Parsed
from symlearn.kernel.language.scope import CONSTANTS as CONSTANTS
from symlearn.kernel.language.scope import Scope as Scope
from symlearn.kernel.language.sorts import (
    MOMENTS,
    Sort,
    is_infinite,
)
from symlearn.kernel.language.terms import (
    CLASS_PREFIX,
    FOLDS,
    App,
    Formula,
    Indicator,
    Not,
    Num,
    Quantified,
    Term,
    Var,
)
from symlearn.kernel.language.tokens import Token
from symlearn.kernel.numbers.rationals import parse_rational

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
_BARE_LOG = "log has no agreed base: write ln(x), log2(x) or log(x, b), or give the claim a log_base"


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


class _Parser(Binders):
    """The last layer: what stands before an operator, and the calls of functions."""

    def prefix(self) -> Parsed:
        token = self.take()
        self.grow(1)
        match token.kind:
            case "number":
                with located(f"column {token.start + 1}"):
                    return Num(parse_rational(token.text), "" if token.text.isdigit() else token.text)
            case "name":
                if self.skip("("):
                    return self.call(token)
                if token.text in CALLED and self.next.kind in ("name", "number") and self.level < 0:
                    raise self.fail(f"a function needs brackets, as in {token.text}(x)", token.start)
                return self.indexed(token) if self.next.kind == "[" else self.name(token)
            case "-":
                return self.build("neg", self.operand(SIGN, "nv"))
            case "+":
                return self.operand(SIGN, "nv")
            case "not":
                return Not(self.condition(NOT))
            case "(":
                inner = self.expression(IMPLIES)
                self.take(")")
                return inner
        advice = "; group with round brackets" if token.kind == "[" else ""
        raise self.fail(f"expected a number, a name or '('{advice}", token.start)

    def call(self, token: Token) -> Parsed:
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
        ranged = extended and op in OVER_A_RANGE and ahead == ["(", "name", ","]
        if ranged or op in (*FOLDS, "integral", "all", "any"):
            return self.binder(token)
        if op == "indicator":
            found = self.event()
            self.take(")")
            return found
        return self.build(op, *self.arguments(token, _ON_VECTORS.get(op) or SIGNATURES[op]))

    def finite(self) -> Term:
        start, inner = self.next.start, self.expression(IMPLIES)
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
        if name in ("log10", "lg"):
            return "; write log(x, 10) or log2(x)"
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
            args.append(by_name[sort]() if sort in by_name else self.operand(IMPLIES, sort))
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
