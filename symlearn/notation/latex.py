"""Terms, formulas and users' text as LaTeX mathematics, in commands that amsmath and MathJax share.

This is for readers only: no check depends on it. Letters outside ASCII appear only inside `\\text`.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise

from symlearn.kernel.evaluation.measures import MEASURES
from symlearn.kernel.functions.registry import CALLED, REGISTRY
from symlearn.kernel.language.printer import trusted_text
from symlearn.kernel.language.sorts import is_infinite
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
    add,
    app,
    fold_parts,
    mul,
    term,
    variables,
)
from symlearn.kernel.numbers.algebraic import Algebraic
from symlearn.kernel.numbers.rationals import rational_text

_FOR_ALL, _OR, _AND, _COMPARISON, _SUM, _FOLD, _PRODUCT, _FRACTION, _POWER, _ATOM = range(10)
_LONGEST = 2000  # characters of one line
_MOST_POINTS = 12

RELATIONS = {"<": "<", "<=": r"\le", "==": "=", "!=": r"\ne", ">=": r"\ge", ">": ">"}
_GREEK = {
    unicodedata.name(c).split()[-1].lower().replace("lamda", "lambda"): c for c in "αβγδζηθικλμνξπρστυφχψω"
}
_GREEK |= {name.title(): c.upper() for name, c in _GREEK.items() if c.upper() in "ΓΔΘΛΞΠΣΥΦΨΩ"}
_GREEK |= {"varepsilon": "ε", "epsilon": "ϵ", "ell": "ℓ"}
# Each character that is special to TeX, to Markdown or to HTML, or that TeX's text fonts lack.
SYMBOLS = {c: rf"\{name}" for name, c in _GREEK.items()} | {c: rf"\{c}" for c in "#$%&_{}"}
SYMBOLS |= {"\\": r"\backslash", "^": r"\hat{\ }", "~": r"\sim", "`": "'", '"': "''", "|": "|", "*": "*"}
SYMBOLS |= {"<": "<", ">": ">", "[": "[", "]": "]", "≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx"}
SYMBOLS |= {"⩽": r"\le", "⩾": r"\ge", "−": "-", "×": r"\times", "·": r"\cdot", "⋅": r"\cdot", "µ": r"\mu"}
SYMBOLS |= {"→": r"\to", "∞": r"\infty", "∈": r"\in", "±": r"\pm", "²": "{}^2", "³": "{}^3", "…": r"\ldots"}
_SPECIAL = re.compile(f"([{re.escape(''.join(SYMBOLS))}])")

_SHAPES = {
    "rademacher": r"\hat{\mathfrak{R}}\left(#0\right)",
    "covering": r"\mathcal{N}\left(#0, #1\right)",
    "packing": r"\mathcal{M}\left(#0, #1\right)",
    "oo": r"\infty",
    "origin": "0",
    "dot": r"\left\langle #0, #1\right\rangle",
    "norm": r"\left\|#0\right\|",
    "call": r"#0\left(#1\right)",
    "grad": r"\nabla #0\left(#1\right)",
    "E": r"\mathbb{E}\left[#0\right]",
    "Var": r"\operatorname{Var}\left[#0\right]",
    "vc": r"\operatorname{VC}\left(#0\right)",
    "littlestone": r"\operatorname{Ldim}\left(#0\right)",
}
_CLOSED = (r"\left", r"\binom")  # a shape that starts so needs no brackets under a power


def words(text: str, font: str = "text") -> str:
    r"""Any text, inert, for use in mathematics.

    >>> print(words("100% of $x"))
    \text{100}{\%}\text{ of }{\$}\text{x}
    """
    pieces = _SPECIAL.split("".join(c if c.isprintable() else " " for c in text))
    return "".join(f"{{{SYMBOLS[x]}}}" if x in SYMBOLS else rf"\{font}{{{x}}}" for x in pieces if x)


def symbol(name: str) -> str:
    r"""
    >>> print(symbol("eps"), symbol("x12"), symbol("mu_max"), symbol("rate"))
    \varepsilon x_{12} \mu_{\text{max}} \textit{rate}
    """
    parts = re.fullmatch(r"([^\W\d_]+)(?:(\d+)|_([^\W\d_]+))?", name)
    if not parts:  # x_1 keeps its underscore, so that it differs from x1
        return words(name, "textit")
    stem, index = parts[1], parts[2] or parts[3]
    if stem in _GREEK or stem == "eps":
        stem = r"\varepsilon" if stem == "eps" else rf"\{stem}"
    elif len(stem) > 1 or not stem.isascii():
        stem = words(stem, "textit")
    if index and not (index.isascii() and (index.isdigit() or len(index) == 1)):
        index = words(index)
    return f"{stem}_{{{index}}}" if index else stem


def latex(node: Term | Formula) -> str:
    r"""
    >>> from symlearn.kernel.language.parser import parse_formula
    >>> print(latex(parse_formula("0 < 2*eps <= sqrt(ln(1/delta)/n)")))
    0 < 2\,\varepsilon \le \sqrt{\frac{\ln\left(\frac{1}{\delta}\right)}{n}}
    """
    return _show(node)[0]


def root(x: Algebraic) -> str:
    r"""
    >>> print(root(Algebraic((-2, 0, 1), Fraction(1), Fraction(2))))
    \text{the root of } t^{2} - 2 \text{ in } \left[1, 2\right]
    """
    parts = []
    for k, c in reversed(list(enumerate(x.coefficients))):
        power = app("^", Var("t"), k) if k > 1 else Var("t")
        part = term(abs(c)) if k == 0 else power if abs(c) == 1 else mul(abs(c), power)
        if c:
            parts.append(part if c > 0 else app("neg", part))
    ends = f"{latex(Num(x.lower))}, {latex(Num(x.upper))}"
    return rf"\text{{the root of }} {latex(add(*parts))} \text{{ in }} \left[{ends}\right]"


def concept_lines(formula: Formula, parameters: Mapping[str, Fraction | Algebraic]) -> list[str]:
    """A concept's formula, and then the algebraic numbers that stay in it as names."""
    roots = {name: x for name, x in parameters.items() if isinstance(x, Algebraic)}
    named = sorted(variables(formula) & roots.keys())
    return [latex(formula), *(rf"\text{{where }} {symbol(x)} \text{{ is }} {root(roots[x])}" for x in named)]


def points(listed: Sequence[Sequence[Fraction]]) -> str:
    r"""
    >>> print(points([(1, 2)]))
    \left\{\left(1, 2\right)\right\}
    """
    shown = [[latex(Num(x)) for x in point] for point in listed[:_MOST_POINTS]]
    parts = [_bracketed(", ".join(point)) if len(point) > 1 else point[0] for point in shown]
    if len(listed) > _MOST_POINTS:
        parts.append(r"\ldots")
    return rf"\left\{{{', '.join(parts)}\right\}}"


def fitted(line: str) -> str:
    r"""
    >>> print(fitted("9" * 10**6))
    \text{(a line too long to typeset)}
    """
    return line if len(line) <= _LONGEST else words("(a line too long to typeset)")


def cell(lines: Iterable[str], relies_on: Iterable[str] = ()) -> str:
    r"""What `_repr_latex_` returns. Nothing that the kernel did not replay goes unmentioned.

    >>> print(cell(["1"], ["z3"]))
    $\begin{array}{l} \displaystyle 1 \\ \displaystyle \text{relies on: Z3's word} \end{array}$
    """
    trusted = trusted_text(relies_on)
    shown = list(map(fitted, lines))
    if trusted:
        shown.append(words(f"relies on: {trusted}"))
    body = r" \\ ".join(rf"\displaystyle {line}" for line in shown)
    return rf"$\begin{{array}}{{l}} {body} \end{{array}}$"


def _bracketed(shown: str) -> str:
    return rf"\left({shown}\right)"


def _at(level: int, node: Term | Formula) -> str:
    shown, own = _show(node)
    return shown if own >= level else _bracketed(shown)


def _natural(n: int) -> tuple[str, int]:
    digits = rational_text(n)
    stem = digits.rstrip("0")
    if (zeros := len(digits) - len(stem)) < 7:
        return digits, _ATOM
    return (f"10^{{{zeros}}}", _POWER) if stem == "1" else (rf"{stem} \cdot 10^{{{zeros}}}", _PRODUCT)


def _number(x: Fraction) -> tuple[str, int]:
    if x < 0:
        return f"-{_number(-x)[0]}", _SUM
    if x.denominator == 1:
        return _natural(x.numerator)
    return rf"\frac{{{_natural(x.numerator)[0]}}}{{{_natural(x.denominator)[0]}}}", _FRACTION


def _summand(part: Term) -> str:
    shown, level = _show(part)
    if isinstance(part, App) and part.op == "+":
        return f" + {_bracketed(shown)}"
    return f" - {shown[1:]}" if level == _SUM else f" + {shown}"


def _product(parts: tuple[Term, ...]) -> tuple[str, int]:
    first, level = _show(parts[0])
    signed = level == _SUM and not (isinstance(parts[0], App) and parts[0].op == "+")
    open_ended = re.search(r"\\(sum|prod|int|max|min)_", first)
    shown = first if signed and not open_ended else _at(_PRODUCT, parts[0])
    for part in parts[1:]:
        factor = _at(_PRODUCT, part)
        # Side by side, 2 and 3 would read as 23, and 2 and 1/2 as two and a half.
        shown += (r" \cdot " if factor[0].isdigit() or factor.startswith(r"\frac") else r"\,") + factor
    return shown, _SUM if shown.startswith("-") else _PRODUCT


def _conjunction(parts: tuple[Formula, ...]) -> tuple[str, int]:
    links = [part for part in parts if isinstance(part, Cmp)]
    if len(links) == len(parts) and all(a.right == b.left for a, b in pairwise(links)):
        chain = (f" {RELATIONS[link.op]} {latex(link.right)}" for link in links)
        return latex(links[0].left) + "".join(chain), _COMPARISON
    return r" \text{ and } ".join(_at(_AND, part) for part in parts), _AND


def _between(variable: Term, first: Term, last: Term) -> str:
    low = "" if is_infinite(first) else rf"{latex(first)} \le "
    high = "" if is_infinite(last) else rf" \le {latex(last)}"
    return low + latex(variable) + high if low or high else rf"{latex(variable)} \in \mathbb{{Z}}"


def _binder(node: App) -> str:
    body, index, first, last = fold_parts(node)
    if node.op == "integral":
        return rf"\int_{{{latex(first)}}}^{{{latex(last)}}} {_at(_FOLD, body)}\,d{symbol(index)}"
    if node.op in ("maximum", "minimum"):
        return rf"\{node.op[:3]}_{{{_between(Var(index), first, last)}}} {_at(_FOLD, body)}"
    return rf"\{node.op}_{{{symbol(index)} = {latex(first)}}}^{{{latex(last)}}} {_at(_FOLD, body)}"


def _show(node: Term | Formula) -> tuple[str, int]:
    match node:
        case Num(_, spelling) if re.fullmatch(r"\d*\.\d{1,30}", spelling):
            return spelling, _ATOM
        case Num(value):
            return _number(value)
        case Var(name):
            return symbol(name), _ATOM
        case Cmp():
            return _conjunction((node,))
        case And(parts):
            return _conjunction(parts) if parts else (words("true"), _ATOM)
        case Or(parts):
            return r" \text{ or } ".join(_at(_COMPARISON, part) for part in parts) or words("false"), _OR
        case Not(part):
            return rf"\text{{not }} {_at(_ATOM, part)}", _COMPARISON
        case App("+", (first, *rest)):
            return latex(first) + "".join(map(_summand, rest)), _SUM
        case App("*", factors):
            return _product(factors)
        case App("/", (top, bottom)):
            return rf"\frac{{{latex(top)}}}{{{latex(bottom)}}}", _FRACTION
        case App("^", (base, exponent)):
            return f"{_at(_ATOM, base)}^{{{latex(exponent)}}}", _POWER
        case App("neg", (part,)):
            return f"-{_at(_FOLD, part)}", _SUM
        case App("factorial", (part,)):
            return f"{_at(_ATOM, part)}!", _POWER
        case App(op) if op in BINDERS:
            return _binder(node), _FOLD
        case Quantified(every, body, variable, limits):
            scope = _between(variable, *limits) if limits else latex(variable)
            return rf"{_at(_AND, body)} \text{{ for {'all' if every else 'some'} }} {scope}", _FOR_ALL
        case Indicator():
            return rf"\mathbf{{1}}\left\{{{latex(node.condition)}\right\}}", _ATOM
        case App("Pr", (Indicator() as event,)):
            return rf"\Pr\left[{latex(event.condition)}\right]", _ATOM
        case App("entry" | "vector" | "random", (head, *indices)):
            stem = f"{{{latex(head)}}}" if "_" in latex(head) else latex(head)
            return f"{stem}_{{{', '.join(map(latex, indices))}}}" if indices else stem, _ATOM
    args = [latex(arg) for arg in node.args]
    shape = REGISTRY[node.op].latex if node.op in REGISTRY else _SHAPES.get(node.op, "")
    if shape and (args or "#" not in shape):  # the law `rademacher` has the name of the measure
        places = {"*": ", ".join(args), **{str(k): arg for k, arg in enumerate(args)}}
        shown = re.sub(r"#([\d*])", lambda place: places[place[1]], shape)
        is_function = node.op in CALLED or node.op in MEASURES
        return shown, _POWER if is_function and not shape.startswith(_CLOSED) else _ATOM
    if not args:
        return words(node.op.removeprefix(CLASS_PREFIX)), _ATOM
    return rf"\operatorname{{{node.op}}}" + _bracketed(", ".join(args)), _POWER
