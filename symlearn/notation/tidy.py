"""Sums and products as a person writes them. A term keeps its value wherever it has one."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import cast

from symlearn.kernel.language.printer import text
from symlearn.kernel.language.sorts import is_infinite, is_vector
from symlearn.kernel.language.terms import (
    ONE,
    OPPOSITE,
    ZERO,
    App,
    Cmp,
    Formula,
    Indicator,
    Node,
    Not,
    Num,
    Term,
    Var,
    add,
    app,
    bound_name,
    children,
    fresh,
    mul,
    substitute,
    variables,
    with_children,
)
from symlearn.notation.numbers import decimal_text

FLIPPED = {"<": ">", "<=": ">=", "==": "==", "!=": "!=", ">=": "<=", ">": "<"}
_GATHERED_POWERS = range(2, 33)
_INDICES = ("i", "j", "l", "m")


def spelt(node: Term | Formula) -> str:
    """As text, where a decimal stays one.

    >>> from symlearn.kernel.language.parser import parse_term
    >>> spelt(parse_term("0.878*x"))
    '0.878*x'
    """

    def visit(part: Term | Formula) -> Term | Formula:
        if isinstance(part, Num) and part.spelling:
            return Var(part.spelling)
        return with_children(part, map(visit, children(part)))

    return text(visit(node))


def with_decimals(node: Node) -> Node:
    """With each fraction spelt as a decimal, if it has a short one."""
    match node:
        case App("/", (Num(top), Num(bottom))) if bottom and "/" not in decimal_text(top / bottom):
            return cast(Node, with_decimals(Num(top / bottom)))
        case Num(x, "") if x > 0 and x.denominator > 1 and "/" not in decimal_text(x):
            return cast(Node, Num(x, decimal_text(x)))
    return with_children(node, map(with_decimals, children(node)))


def _is_product(term: Term) -> bool:
    return isinstance(term, Num) or (isinstance(term, App) and term.op in ("*", "/", "neg", "^"))


def _factors(term: Term, above: bool = True) -> Iterator[tuple[Term, bool]]:
    """Each factor, with whether it stands above the line."""
    match term:
        case App("*", parts):
            for part in parts:
                yield from _factors(part, above)
        case App("/", (top, bottom)):
            yield from (*_factors(top, above), *_factors(bottom, not above))
        case App("neg", (part,)):
            yield from ((Num(Fraction(-1)), True), *_factors(part, above))
        case App("^", (App("/", (top, bottom)), Num() as k)) if top == ONE:
            yield app("^", bottom, k), not above
        case App("^", (base, Num(k))) if k in _GATHERED_POWERS and not _is_product(base):
            yield from [(base, above)] * int(k)
        case _:
            yield term, above


def _split(term: Term) -> tuple[Fraction, list[Term], list[Term]]:
    """The coefficient, and the other factors above and below the line."""
    coefficient, top, bottom = Fraction(1), list[Term](), list[Term]()
    for part, above in _factors(term):
        if isinstance(part, Num) and (above or part.value):
            coefficient *= part.value if above else 1 / part.value
        else:
            (top if above else bottom).append(part)
    return coefficient, top, bottom


def _place(factor: Term) -> int:
    if is_vector(factor):
        return 3
    base = factor.args[0] if isinstance(factor, App) and factor.op == "^" else factor
    if isinstance(base, Var):
        return 0
    return 1 if isinstance(base, App) and base.op in ("+", "entry") else 2


def _line(number: int, factors: Sequence[Term]) -> Term:
    powers = (x if (k := factors.count(x)) == 1 else app("^", x, k) for x in dict.fromkeys(factors))
    return mul(*([] if number == 1 else [number]), *sorted(powers, key=_place))


def product_of(*factors: Term | Fraction) -> Term:
    """One fraction, with its sign in front.

    >>> text(product_of(app("/", 1, Var("x")), Fraction(-3, 2), Var("y"), Var("y")))
    '-3*y^2/(2*x)'
    """
    coefficient, top, bottom = _split(mul(*factors))
    if not coefficient:
        return ZERO
    for shared in (Counter(top) & Counter(bottom)).elements():
        top.remove(shared)
        bottom.remove(shared)
    for root in [x for x in top if isinstance(x, App) and x.op == "sqrt"]:
        if root.args[0] in bottom:
            top.remove(root)
            bottom[bottom.index(root.args[0])] = root
    size = _line(abs(coefficient.numerator), top)
    if bottom or coefficient.denominator != 1:
        size = app("/", size, _line(coefficient.denominator, bottom))
    return size if coefficient > 0 else app("neg", size)


def with_products(node: Node) -> Node:
    """With each product as one fraction. Sums keep their brackets and their order."""
    inner = with_children(node, map(with_products, children(node)))
    return cast(Node, product_of(inner)) if isinstance(inner, App) and inner.op in ("*", "/") else inner


def is_negative(term: Term) -> bool:
    """Whether it is written with a minus sign in front."""
    return isinstance(term, App) and term.op == "neg"


def negated(term: Term) -> Term:
    return term.args[0] if isinstance(term, App) and term.op == "neg" else app("neg", term)


def summands(term: Term) -> Iterator[Term]:
    if isinstance(term, App) and term.op == "+":
        for part in term.args:
            yield from summands(part)
    elif term != ZERO:
        yield term


def sum_of(parts: Iterable[Term]) -> Term:
    """With numbers last, unless the sum would then start with a minus sign."""
    listed = [x for part in parts for x in summands(part)]
    numbers = [x for x in listed if not any(_split(x)[1:])]
    listed = sorted((x for x in listed if x not in numbers), key=is_negative)
    if len(numbers) > 1:
        numbers = list(summands(product_of(sum((_split(x)[0] for x in numbers), Fraction(0)))))
    listed += numbers
    first = next((k for k, x in enumerate(listed) if not is_negative(x)), 0)
    return add(*listed[first : first + 1], *listed[:first], *listed[first + 1 :])


def balanced(parts: Sequence[Term], op: str) -> Cmp:
    """That a sum compares so with 0, with its negative terms on the other side."""
    left = sum_of(x for x in parts if not is_negative(x))
    return Cmp(op, left, sum_of(negated(x) for x in parts if is_negative(x)))


def flipped(comparison: Cmp) -> Cmp:
    return Cmp(FLIPPED[comparison.op], comparison.right, comparison.left)


def _collected(term: App) -> Term:
    """A sum, with like terms gathered."""
    coefficients: dict[Term, Fraction] = {}
    for part in term.args:
        coefficient, top, bottom = _split(part)
        is_bracket = abs(coefficient) == 1 and len(top) == 1 and not bottom
        for inner in summands(top[0]) if is_bracket else (part,):
            own, above, below = _split(inner)
            core = product_of(app("/", mul(*above), mul(*below)))
            coefficients[core] = coefficients.get(core, Fraction(0)) + own * (
                coefficient if is_bracket else 1
            )
    return sum_of(product_of(c, core) for core, c in coefficients.items())


def _is_positive_number(term: Term) -> bool:
    coefficient, top, bottom = _split(term)
    return coefficient > 0 and not top and not bottom


def _simplified(node: Term | Formula) -> Term | Formula:
    match node:
        case App("+"):
            return _collected(node)
        case Num(_, spelling) if spelling:
            return node
        case Num() | App("*" | "/" | "neg") if not is_infinite(node):
            return product_of(node)
        case App("^", (base, exponent)) if ONE in (base, exponent):
            return base
        case App("^", (base, exponent)) if base == ZERO and _is_positive_number(exponent):
            return ZERO
        case App("^", (App("sqrt", (part,)), Num(k))) if k == 2:
            return part
        case App("factorial", (part,)) if part == ZERO:
            return ONE
        case App("sqrt" | "abs" | "factorial", (part,)) if part == ONE:
            return ONE
        case App("E", (Indicator() as event,)):
            return app("Pr", event)
        case App("dot", (u, v)) if u == v:
            return app("^", app("norm", u), 2)
        case Not(Not(part)):
            return part
        case Not(Cmp(op, left, right)):
            return Cmp(OPPOSITE[op], left, right)
    return node


def tidy(node: Node, declared: Collection[str] = (), indices: Sequence[str] = ()) -> Node:
    """The same term or formula without its noise. No bound variable hides another name.

    `indices` are the names to prefer for bound variables.

    >>> from symlearn.kernel.language.parser import parse_term
    >>> text(tidy(parse_term("-1*(1/x)*y + sum(1*k_3, (k_3, 1, (1 + i) - 1)) + 0")))
    'sum(j, (j, 1, i)) - y/x'
    """

    def visit(part: Term | Formula, taken: frozenset[str]) -> Term | Formula:
        inner, bound = list(children(part)), bound_name(part)
        if bound is None:
            return _simplified(with_children(part, (visit(x, taken) for x in inner)))
        names = (bound,) if bound in indices or is_vector(inner[1]) else ()
        name = next((x for x in (*names, *indices, *_INDICES) if x not in taken), fresh("i", taken))
        body, variable = (substitute(x, {bound: Var(name)}) for x in inner[:2])
        return with_children(
            part, [visit(body, taken | {name}), variable, *(visit(x, taken) for x in inner[2:])]
        )

    return visit(node, variables(node).union(declared))  # type: ignore[return-value]
