"""Terms and formulas as text that parses back to the same meaning."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise

from symlearn.kernel.language.terms import (
    BINDERS,
    CLASS_PREFIX,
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
)
from symlearn.kernel.numbers.rationals import rational_text

_OR, _AND, _NOT, _COMPARISON, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(9)
_SPELLINGS = {"maximum": "max", "minimum": "min", "origin": "0"}


def text(node: Term | Formula) -> str:
    """
    >>> from symlearn.kernel.language.parser import parse_formula
    >>> text(parse_formula("0 ≤ (x) < -y**2 − 1/(2·z)"))
    '0 <= x < -y^2 - 1/(2*z)'
    """
    return _show(node)[0]


def _at(level: int, node: Term | Formula) -> str:
    shown, own = _show(node)
    return shown if own >= level else f"({shown})"


def _number(value: Fraction) -> tuple[str, int]:
    if value.denominator != 1:
        return rational_text(value), _PRODUCT
    return rational_text(value), _SIGN if value < 0 else _ATOM


def _summand(part: Term) -> str:
    if isinstance(part, App) and part.op == "neg":
        return f" - {_at(_PRODUCT, part.args[0])}"
    shown = _at(_PRODUCT, part)
    return f" - {shown[1:]}" if shown.startswith("-") else f" + {shown}"


def _conjunction(parts: tuple[Formula, ...]) -> tuple[str, int]:
    links = [part for part in parts if isinstance(part, Cmp)]
    if len(links) == len(parts) and all(a.right == b.left for a, b in pairwise(links)):
        return text(links[0].left) + "".join(f" {c.op} {text(c.right)}" for c in links), _COMPARISON
    return " and ".join(_at(_NOT, part) for part in parts), _AND


def _show(node: Term | Formula) -> tuple[str, int]:
    match node:
        case Num(value):
            return _number(value)
        case Var(name):
            return name, _ATOM
        case Cmp(op, left, right):
            return f"{text(left)} {op} {text(right)}", _COMPARISON
        case And(parts):
            return _conjunction(parts) if parts else ("0 <= 1", _COMPARISON)
        case Or(parts):
            return " or ".join(_at(_NOT, part) for part in parts) or "1 <= 0", _OR
        case Not(part):
            return f"not {_at(_SUM, part)}", _NOT
        case Quantified(every, body, variable, limits):
            scope = f"({_listed((variable, *limits))})" if limits else text(variable)
            return f"{'all' if every else 'any'}({text(body)}, {scope})", _ATOM
        case Indicator():
            return f"indicator({text(node.condition)})", _ATOM
        case App("Pr", (Indicator() as event,)):
            return f"Pr[{text(event.condition)}]", _ATOM
        case App("E" | "Var" as op, (inner,)):
            return f"{op}[{text(inner)}]", _ATOM
        case App("entry" | "vector" | "random", (head, *indices)):
            return text(head) + (f"[{_listed(indices)}]" if indices else ""), _ATOM
        case App("call", (head, point)):
            return f"{text(head)}({text(point)})", _ATOM
        case App("+", (first, *rest)):
            return _at(_PRODUCT, first) + "".join(map(_summand, rest)), _SUM
        case App("*", (first, *rest)):
            return "*".join([_at(_PRODUCT, first), *(_at(_POWER, part) for part in rest)]), _PRODUCT
        case App("/", (top, bottom)):
            return f"{_at(_PRODUCT, top)}/{_at(_POWER, bottom)}", _PRODUCT
        case App("^", (base, exponent)):
            return f"{_at(_ATOM, base)}^{_at(_ATOM, exponent)}", _POWER
        case App("neg", (App("*" | "/") as product,)) if not (shown := text(product)).startswith("-"):
            return f"-{shown}", _PRODUCT
        case App("neg", (part,)):
            return f"-{_at(_POWER, part)}", _SIGN
        case App(op, (inner, *ends)) if op in BINDERS:
            return f"{_SPELLINGS.get(op, op)}({text(inner)}, ({_listed(ends)}))", _ATOM
    arguments = f"({_listed(node.args)})" if node.args else ""
    return _SPELLINGS.get(node.op, node.op.removeprefix(CLASS_PREFIX)) + arguments, _ATOM


def _listed(terms: Iterable[Term]) -> str:
    return ", ".join(map(text, terms))


def trusted_text(relies_on: Iterable[str]) -> str:
    """
    >>> trusted_text(["markov", "z3"])
    "markov, Z3's word"
    """
    return ", ".join("Z3's word" if name == "z3" else name for name in relies_on)
