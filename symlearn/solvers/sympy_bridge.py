"""Between SymPy's expressions and the kernel's terms. SymPy is never given text, which it would execute.

SymPy simplifies as it builds (x/x is 1) and has other conventions for empty sums and binomials, so what
`to_sympy` returns is good for hints only.
"""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

import sympy

from symlearn.kernel.errors import InputError, Undecided, excerpt
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.parser import SIGNATURES
from symlearn.kernel.language.scope import check_names
from symlearn.kernel.language.sorts import INFINITY, MINUS_INFINITY
from symlearn.kernel.language.terms import (
    FALSE,
    FOLDS,
    TRUE,
    And,
    App,
    Cmp,
    Formula,
    Not,
    Num,
    Or,
    Quantified,
    Term,
    Var,
    add,
    app,
    compare,
    fold_parts,
    fresh,
    mul,
    sub,
    variables,
)
from symlearn.solvers.sympy_assumptions import SIGNS, conditions, expressible

_TWINS = {name: getattr(sympy, record.sympy) for name, record in REGISTRY.items() if record.sympy}
_NAMES = {twin: name for name, twin in _TWINS.items()}
_SPELT_OUT: dict[str, Callable[..., Any]] = {
    "neg": operator.neg,
    "/": operator.truediv,
    "log2": lambda x: sympy.log(x) / sympy.log(2),
    "log": lambda x, base: sympy.log(x) / sympy.log(base),
    "kl": lambda p, q: _x_ln(p, q) + _x_ln(1 - p, 1 - q),
    "entropy": lambda p: -(_x_ln(p, 1) + _x_ln(1 - p, 1)) / sympy.log(2),
    "Phi": lambda x: sympy.erfc(-x / sympy.sqrt(2)) / 2,
}
_MAX_POWER_BITS = 10**6


def _x_ln(x: Any, y: Any) -> Any:
    return x if x == 0 else x * sympy.log(x / y)


def to_sympy(node: Term | Formula, symbols: Mapping[str, Any] | None = None) -> Any:
    """A variable becomes its entry in `symbols`, or else a real symbol.

    A function that SymPy lacks, such as `sauer`, becomes an undefined function of that name.

    >>> from symlearn.kernel.language.parser import parse_formula
    >>> to_sympy(parse_formula("ln(1 + x) <= sauer(n, 2)/2"))
    log(x + 1) <= sauer(n, 2)/2
    """
    known = symbols or {}
    match node:
        case Num(value):
            return sympy.Rational(value.numerator, value.denominator)
        case Var(name):
            return known[name] if name in known else sympy.Symbol(name, real=True)
        case Cmp(op, left, right):
            return sympy.Rel(to_sympy(left, known), to_sympy(right, known), op, evaluate=False)
        case Not(part):
            return sympy.Not(to_sympy(part, known))
        case Quantified():
            raise Undecided("SymPy has no quantifiers")
        case And(parts) | Or(parts):
            return (sympy.And if isinstance(node, And) else sympy.Or)(*(to_sympy(x, known) for x in parts))
    if node.op in FOLDS:
        body, name, first, last = fold_parts(node)
        index = sympy.Symbol(name, integer=True)
        limits = (index, to_sympy(first, known), to_sympy(last, known))
        return (sympy.Sum if node.op == "sum" else sympy.Product)(
            to_sympy(body, {**known, name: index}), limits
        )
    args = [to_sympy(arg, known) for arg in node.args]
    if node.op in _TWINS:
        return _TWINS[node.op](*args, evaluate=not _explosive(node.op, args)) if args else _TWINS[node.op]
    return (_SPELT_OUT.get(node.op) or sympy.Function(node.op))(*args)


def _explosive(op: str, args: list[Any]) -> bool:
    """Whether SymPy would at once work out a huge number, as for 9^9^9."""
    if op == "^" and args[1].is_Rational:
        bits = sum(x.p.bit_length() + x.q.bit_length() for x in args[0].atoms(sympy.Rational))
        return bool(abs(args[1]) * bits > _MAX_POWER_BITS)
    return op in ("factorial", "binomial", "gamma") and bool(args[-1].is_Rational and abs(args[-1]) > 10_000)


Follows = Callable[[Formula, list[str]], bool]  # whether it holds, for all values of these integers too


def from_sympy(
    expression: Any, symbols: dict[str, Any] | None = None, follows: Follows | None = None
) -> Term | Formula:
    """The same term or formula for the kernel. The symbols that it meets are entered in `symbols`.

    For SymPy a sum from 5 to 2 is minus the sum from 3 to 4. It is written so, unless the assumptions of the
    symbols or `follows` show that its range is never reversed.

    >>> from symlearn.kernel.language.printer import text
    >>> x, y, i, n = sympy.symbols("x y i n")
    >>> text(from_sympy(sympy.sqrt(x) / y >= sympy.Sum(i, (i, 1, n))))
    'sqrt(x)/y >= sum(i, (i, 1, n)) - sum(i, (i, 1 + n, 0))'
    """
    if not isinstance(expression, sympy.Basic):
        raise InputError(f"expected text or a SymPy expression, not {type(expression).__name__}")
    symbols = {} if symbols is None else symbols
    reader = _Reader(symbols, follows, {}, ())
    try:
        return reader.term(expression) if isinstance(expression, sympy.Expr) else reader.formula(expression)
    except RecursionError:
        raise InputError("the SymPy expression is nested too deeply") from None


def declare(symbol: Any, symbols: dict[str, Any]) -> None:
    """Enter what is named in a declaration. The index of a[i] only shows the shape there."""
    if isinstance(symbol, sympy.IndexedBase):
        raise InputError(f"declare a sequence by one of its members, such as {symbol}[i]")
    if isinstance(symbol, sympy.Indexed):
        _Reader(symbols, None, {}, ()).variable(symbol)
    else:
        from_sympy(symbol, symbols)


def has_range(expression: Any) -> bool:
    return bool(expression.has(sympy.Sum, sympy.Product))


def is_decided(condition: object) -> bool:
    """SymPy makes p > 0 into True as it is written, if p is a positive symbol."""
    return condition is sympy.true or condition is sympy.false


def _name(symbol: Any) -> str:
    name = str(symbol.base if isinstance(symbol, sympy.Indexed) else symbol)
    check_names([name])
    return name


@dataclass(frozen=True)
class _Reader:
    symbols: dict[str, Any]  # a sequence is entered as one of its members
    follows: Follows | None
    indices: Mapping[str, Any]  # of the sums and integrals around
    ranges: tuple[Formula, ...]  # in which the indices of sums lie

    def formula(self, node: Any) -> Formula:
        if is_decided(node):
            return TRUE if node else FALSE
        if node.is_Relational:
            return Cmp(node.rel_op, self.term(node.lhs), self.term(node.rhs))
        if isinstance(node, sympy.And | sympy.Or):
            return (And if isinstance(node, sympy.And) else Or)(tuple(map(self.formula, node.args)))
        if isinstance(node, sympy.Not):
            return Not(self.formula(node.args[0]))
        if isinstance(node, sympy.Implies | sympy.Equivalent | sympy.Xor | sympy.ITE):
            return self.formula(node.to_nnf(simplify=False))
        if isinstance(node, sympy.AppliedPredicate):
            if (op := SIGNS.get(str(node.function.name))) is None:
                raise InputError(f"{node}: write a comparison, or make it an assumption of the symbol")
            return compare(self.term(node.arguments[0]), op, 0)
        raise InputError(f"{excerpt(str(node))} is not a condition")

    def variable(self, symbol: Any) -> Var:
        name = _name(symbol)
        first = self.indices[name] if name in self.indices else self.symbols.setdefault(name, symbol)
        if getattr(first, "base", first) != getattr(symbol, "base", symbol):
            raise InputError(f"two different SymPy symbols are named {excerpt(name)}")
        return Var(name)

    def term(self, node: Any) -> Term:
        if isinstance(node, sympy.Rational):
            return Num(Fraction(int(node.p), int(node.q)))
        if isinstance(node, sympy.Float):
            raise InputError(f"the float {node} is not exact; write it with sympy.Rational")
        if isinstance(node, sympy.Symbol | sympy.Idx):
            return self.variable(node)
        if isinstance(node, sympy.Indexed):
            return app("entry", self.variable(node), *map(self.term, node.indices))
        if node is sympy.E or node is sympy.pi:
            return App("e" if node is sympy.E else "pi")
        if isinstance(node, sympy.Sum | sympy.Product | sympy.Integral):
            return self.binder(node, node.limits)
        if isinstance(node, sympy.Mul | sympy.Pow):
            factors = sympy.Mul.make_args(node)
            if factors[0] == -1:
                return app("neg", self.term(sympy.Mul(*factors[1:], evaluate=False)))
            if below := [x for x in factors if x.is_Pow and x.exp.is_Rational and x.exp < 0]:
                top = mul(*(self.term(x) for x in factors if x not in below))
                return app("/", top, mul(*(self.term(x.base**-x.exp) for x in below)))
            if node.is_Pow and node.exp == sympy.S.Half:
                return app("sqrt", self.term(node.base))
        name = _NAMES.get(node.func) or node.func.__name__
        name = "log" if name == "ln" and len(node.args) == 2 else name
        if len(SIGNATURES.get(name, ())) == len(node.args) > 0 or (
            name in REGISTRY and (REGISTRY[name].variadic or node.is_Pow)
        ):
            return app(name, *map(self.term, node.args))
        if name.startswith("class:"):
            return App(name)
        raise InputError(f"the claim language has nothing like {excerpt(str(node))}")

    def limit(self, node: Any) -> Term:
        return {sympy.oo: INFINITY, -sympy.oo: MINUS_INFINITY}.get(node) or self.term(node)

    def binder(self, node: Any, limits: tuple[Any, ...]) -> Term:
        """SymPy lists the innermost limits first."""
        if not limits:
            return self.term(node.function)
        if len(limits[-1]) != 3:
            raise InputError(f"{excerpt(str(node))} needs both of its limits")
        symbol, low, high = limits[-1]
        name, first, last = _name(symbol), self.limit(low), self.limit(high)
        inner, index = replace(self, indices={**self.indices, name: symbol}), Var(name)
        if isinstance(node, sympy.Integral):
            return app("integral", replace(inner, follows=None).binder(node, limits[:-1]), index, first, last)
        forwards = self.runs_forwards(low, high)
        if name in self.indices or name in variables(add(first, last)):
            inner = replace(inner, follows=None)  # what is known of that name is not about this index
        elif forwards:
            ends = [
                compare(a, "<=", b)
                for a, b in ((first, index), (index, last))
                if not {a, b} & {INFINITY, MINUS_INFINITY}
            ]
            inner = replace(inner, ranges=(*self.ranges, *ends))
        op, body = "sum" if isinstance(node, sympy.Sum) else "prod", inner.binder(node, limits[:-1])
        whole = app(op, body, index, first, last)
        if forwards:
            return whole
        backwards = app(op, body, index, self.limit(high + 1), self.limit(low - 1))
        return sub(whole, backwards) if op == "sum" else app("/", whole, backwards)

    def runs_forwards(self, low: Any, high: Any) -> bool:
        if high is sympy.oo or low is -sympy.oo or (high - low + 1).is_nonnegative:
            return True
        if self.follows is None or (high - low).is_number:
            return False
        demand = Or((*map(Not, self.ranges), compare(self.term(high - low + 1), ">=", 0)))
        return self.follows(demand, list(self.indices))


class Declaration(NamedTuple):
    head: str  # such as n or a[i]
    is_integer: bool
    facts: list[Formula]


def declaration(symbol: Any) -> Declaration:
    """All that the assumptions of a symbol say, however they are spelt. SymPy has simplified with them.

    >>> declaration(sympy.Symbol("r", negative=False)).facts == [compare(Var("r"), ">=", 0)]
    True
    """
    name = _name(symbol)
    stated = (
        {"integer": True}
        if isinstance(symbol, sympy.Idx)
        else dict(getattr(symbol, "base", symbol).assumptions0)
    )
    kept = expressible(name, stated)
    indices = [Var(fresh(f"i{k or ''}", [name])) for k in range(len(getattr(symbol, "indices", ())))]
    x = app("entry", Var(name), *indices) if indices else Var(name)
    facts = conditions(x, kept)
    if isinstance(symbol, sympy.Idx) and symbol.lower is not None:
        ends = ((symbol.lower, "<="), (symbol.upper, ">="))
        facts += [compare(_Reader({}, None, {}, ()).term(end), op, x) for end, op in ends if end.is_finite]
    for index in indices:
        facts = [Quantified(True, fact, index, (MINUS_INFINITY, INFINITY)) for fact in facts]
    head = f"{name}[{', '.join(index.name for index in indices)}]" if indices else name
    return Declaration(head, "integer" in kept, facts)


def assumptions(symbol: Any) -> list[Formula]:
    """What a symbol's assumptions say of a real parameter of a class.

    >>> assumptions(sympy.Symbol("r", positive=True)) == [compare(Var("r"), ">", 0)]
    True
    """
    found = declaration(symbol)
    if found.is_integer or symbol.is_integer is False:
        raise InputError(f"the parameter {symbol} must range over the reals, or those of one sign")
    return found.facts
