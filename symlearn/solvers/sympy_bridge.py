"""Between SymPy's expressions and the kernel's terms. SymPy is never given text, which it would execute.

SymPy simplifies as it builds (x/x is 1) and has other conventions for empty sums and binomials, so what
`to_sympy` returns is good for hints only.
"""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import sympy

from symlearn.kernel.errors import InputError, excerpt
from symlearn.kernel.language.families import check_names
from symlearn.kernel.language.parser import SIGNATURES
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
    Term,
    Var,
    app,
    compare,
    fold_parts,
    mul,
)

_SAME = {
    "+": sympy.Add, "*": sympy.Mul, "^": sympy.Pow, "exp": sympy.exp, "ln": sympy.log, "abs": sympy.Abs,
    "min": sympy.Min, "max": sympy.Max, "floor": sympy.floor, "ceil": sympy.ceiling, "sinh": sympy.sinh,
    "cosh": sympy.cosh, "tanh": sympy.tanh, "factorial": sympy.factorial, "binomial": sympy.binomial,
}  # fmt: skip
_NAMES = {function: name for name, function in _SAME.items()}
_SPELT_OUT: dict[str, Callable[..., Any]] = {
    "e": lambda: sympy.E,
    "pi": lambda: sympy.pi,
    "neg": operator.neg,
    "/": operator.truediv,
    "sqrt": sympy.sqrt,
    "log2": lambda x: sympy.log(x) / sympy.log(2),
    "log": lambda x, base: sympy.log(x) / sympy.log(base),
    "kl": lambda p, q: _x_ln(p, q) + _x_ln(1 - p, 1 - q),
    "entropy": lambda p: -(_x_ln(p, 1) + _x_ln(1 - p, 1)) / sympy.log(2),
}
_SIGN_ASSUMPTIONS = {
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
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
    if node.op in _SAME:
        return _SAME[node.op](*args, evaluate=not _explosive(node.op, args))
    return (_SPELT_OUT.get(node.op) or sympy.Function(node.op))(*args)


def _explosive(op: str, args: list[Any]) -> bool:
    """Whether SymPy would at once work out a huge number, as for 9^9^9."""
    if op == "^" and args[1].is_Rational:
        bits = sum(x.p.bit_length() + x.q.bit_length() for x in args[0].atoms(sympy.Rational))
        return bool(abs(args[1]) * bits > _MAX_POWER_BITS)
    return op in ("factorial", "binomial") and bool(args[-1].is_Rational and abs(args[-1]) > 10_000)


def from_sympy(expression: Any, symbols: dict[str, Any] | None = None) -> Term | Formula:
    """The same term or formula for the kernel. The symbols that it meets are entered in `symbols`.

    >>> from symlearn.kernel.language.printer import text
    >>> x, y = sympy.symbols("x y")
    >>> text(from_sympy(sympy.sqrt(x) / y >= sympy.Rational(1, 2)))
    'sqrt(x)/y >= 1/2'
    """
    if not isinstance(expression, sympy.Basic):
        raise InputError(f"expected text or a SymPy expression, not {type(expression).__name__}")
    symbols = {} if symbols is None else symbols
    for symbol in sorted(expression.free_symbols, key=str):
        if symbols.setdefault(str(symbol), symbol) != symbol:
            raise InputError(f"two different SymPy symbols are named {excerpt(str(symbol))}")
    try:
        return _term(expression) if isinstance(expression, sympy.Expr) else _formula(expression)
    except RecursionError:
        raise InputError("the SymPy expression is nested too deeply") from None


def _formula(node: Any) -> Formula:
    if node is sympy.true or node is sympy.false:
        return TRUE if node else FALSE
    if node.is_Relational:
        return Cmp(node.rel_op, _term(node.lhs), _term(node.rhs))
    if isinstance(node, sympy.And | sympy.Or):
        return (And if isinstance(node, sympy.And) else Or)(tuple(map(_formula, node.args)))
    if isinstance(node, sympy.Not):
        return Not(_formula(node.args[0]))
    if isinstance(node, sympy.Implies | sympy.Equivalent | sympy.Xor | sympy.ITE):
        return _formula(node.to_nnf(simplify=False))
    raise InputError(f"{excerpt(str(node))} is not a condition")


def _term(node: Any) -> Term:
    if isinstance(node, sympy.Rational):
        return Num(Fraction(int(node.p), int(node.q)))
    if isinstance(node, sympy.Float):
        raise InputError(f"the float {node} is not exact; write it with sympy.Rational")
    if isinstance(node, sympy.Symbol):
        check_names([str(node)])
        return Var(str(node))
    if node is sympy.E or node is sympy.pi:
        return App("e" if node is sympy.E else "pi")
    if isinstance(node, sympy.Sum | sympy.Product):
        body = _term(node.function)
        for limits in node.limits:
            body = app("sum" if isinstance(node, sympy.Sum) else "prod", body, *map(_term, limits))
        return body
    if isinstance(node, sympy.Mul | sympy.Pow):
        factors = sympy.Mul.make_args(node)
        if below := [x for x in factors if x.is_Pow and x.exp.is_Rational and x.exp < 0]:
            top = mul(*(_term(x) for x in factors if x not in below))
            return app("/", top, mul(*(_term(x.base**-x.exp) for x in below)))
        if node.is_Pow and node.exp == sympy.S.Half:
            return app("sqrt", _term(node.base))
    name = _NAMES.get(node.func) or node.func.__name__
    if node.func in _NAMES or len(SIGNATURES.get(name, ())) == len(node.args) > 0:
        return app("log" if name == "ln" and len(node.args) == 2 else name, *map(_term, node.args))
    if name.startswith("class:"):
        return App(name)
    raise InputError(f"the claim language has nothing like {excerpt(str(node))}")


def assumptions(symbol: Any) -> list[Formula]:
    """What a symbol's assumptions say of a real parameter. SymPy has already simplified with them.

    >>> assumptions(sympy.Symbol("r", positive=True)) == [compare(Var("r"), ">", 0)]
    True
    """
    if symbol.is_rational or symbol.is_irrational or symbol.is_real is False:
        raise InputError(f"the parameter {symbol} must range over the reals, or those of one sign")
    signs = [op for name, op in _SIGN_ASSUMPTIONS.items() if getattr(symbol, f"is_{name}")]
    return [compare(Var(symbol.name), op, 0) for op in (["=="] if symbol.is_zero else signs[:1])]
