"""Polynomial formulas as SMT-LIB text: what Z3 is given, and what `--smt2` exports."""

import re
from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction

from symlearn.kernel.errors import Undecided, excerpt
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import And, App, Cmp, Formula, Not, Num, Term, Var, variables
from symlearn.kernel.numbers.rationals import rational_text

MAX_DEGREE = 200  # above this, Z3 ignores its time limit
_RESERVED = re.compile(
    "true|false|not|and|or|xor|ite|distinct|let|forall|exists|match|par|as|lambda|abs|div|mod|rem|to_real"
    "|to_int|is_int|pi|euler|exp|a?(sin|cos|tan)h?|assert|push|pop|exit|echo|reset|implies|iff|equals|if"
    "|select|store|const|default|map|[A-Z]{3,}|sqrt|(arc)?(sec|csc|cot)|arc(sin|cos|tan)|divisible|concat"
    "|fp|NaN|bag|tuple|is|update|char|iand|sep|pto|wand|bv[a-z]+"
)


def symbol(name: str) -> str:
    """A name that no solver reads as anything else. Different names stay different.

    SMT-LIB keeps names that start with a dot or @ for solvers, so ours have their dots further on.

    >>> symbol("w1"), symbol("ε"), symbol("true")
    ('w1', 'v.3b5', 'v.74.72.75.65')
    """
    if re.fullmatch("[A-Za-z][A-Za-z0-9_]*", name) and not _RESERVED.fullmatch(name):
        return name
    return "v" + "".join(f".{ord(c):x}" for c in name)


def _number(value: Fraction) -> str:
    top, bottom = rational_text(abs(value.numerator)), rational_text(value.denominator)
    size = f"{top}.0" if bottom == "1" else f"(/ {top}.0 {bottom}.0)"
    return f"(- {size})" if value < 0 else size


def _term(term: Term, integers: Collection[str]) -> tuple[str, int]:
    """The text and the degree. Powers are multiplied out, since Z3's own differ between releases."""
    match term:
        case Num(value):
            return _number(value), 0
        case Var(name):
            return f"(to_real {symbol(name)})" if name in integers else symbol(name), 1
        case App("+" | "*" | "neg" as op, args):
            parts, degrees = zip(*(_term(arg, integers) for arg in args), strict=True)
            return f"({'-' if op == 'neg' else op} {' '.join(parts)})", (sum if op == "*" else max)(degrees)
        case App("/", (top, Num(bottom))) if bottom:
            shown, degree = _term(top, integers)
            return f"(* {_number(1 / bottom)} {shown})", degree
        case App("^", (Num(value), Num(n))) if n.denominator == 1 and 0 <= n * len(_number(value)) < 10**5:
            return _number(value ** int(n)), 0
        case App("^", (base, Num(n))) if n.denominator == 1 and n >= 0:
            shown, degree = _term(base, integers)
            if (degree := max(degree, 1) * int(n)) > MAX_DEGREE:
                raise Undecided(f"the degree is above {MAX_DEGREE}")
            return f"(let ((base.0 {shown})) (* 1.0{' base.0' * int(n)}))" if n else "1.0", degree
    raise Undecided(f"{excerpt(text(term))} is not a polynomial")


def translate(formula: Formula, integers: Collection[str] = ()) -> tuple[str, int]:
    """The formula's text and a bound on its degree. Raise Undecided if it is not polynomial.

    >>> translate(Cmp("!=", Var("n"), Num(Fraction(-1, 2))), integers=["n"])
    ('(distinct (to_real n) (- (/ 1.0 2.0)))', 1)
    """
    match formula:
        case Cmp(op, left, right):
            head, parts = (
                {"==": "=", "!=": "distinct"}.get(op, op),
                [_term(x, integers) for x in (left, right)],
            )
        case Not(part):
            head, parts = "not", [translate(part, integers)]
        case _:
            head = "and" if isinstance(formula, And) else "or"
            parts = [translate(part, integers) for part in formula.parts]
            if len(parts) < 2:
                return parts[0] if parts else ("true" if head == "and" else "false", 0)
    return f"({head} {' '.join(shown for shown, _ in parts)})", max(degree for _, degree in parts)


def declarations(names: Iterable[str], integers: Collection[str] = ()) -> str:
    """
    >>> declarations(["x"])
    '(declare-const x Real)\\n'
    """
    return "".join(f"(declare-const {symbol(x)} {'Int' if x in integers else 'Real'})\n" for x in names)


def to_smt2(formulas: Sequence[Formula], *, integers: Collection[str] = (), comment: str = "") -> str:
    """A script that asks any SMT solver whether the formulas hold together.

    >>> from symlearn.kernel.language.parser import parse_formula
    >>> print(to_smt2([parse_formula("2*a > 1")], comment="An example"), end="")
    ; An example
    (set-logic QF_LRA)
    (declare-const a Real)
    (assert (> (* 2.0 a) 1.0))
    (check-sat)
    """
    parts = [translate(formula, integers) for formula in formulas]
    logic = "ALL" if integers else "QF_NRA" if any(degree > 1 for _, degree in parts) else "QF_LRA"
    return "".join(
        [
            *(f"; {line.encode('unicode_escape').decode()}\n" for line in comment.splitlines()),
            f"(set-logic {logic})\n",
            declarations(sorted(variables(And(tuple(formulas)))), integers),
            *(f"(assert {shown})\n" for shown, _ in parts),
            "(check-sat)\n",
        ]
    )
