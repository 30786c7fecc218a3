"""Terms, formulas, names and comments in the syntax of Coq."""

import re
from collections.abc import Mapping
from enum import IntEnum
from fractions import Fraction

from symlearn.kernel.language.terms import (
    FOLDS,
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
    fold_parts,
)
from symlearn.kernel.numbers.rationals import rational_text

_SAME_NAME = (
    "exp", "ln", "log", "log2", "sqrt", "sinh", "cosh", "tanh", "floor", "ceil", "sign", "entropy", "kl",
    "factorial", "binomial", "sauer", "binom_ge", "binom_le", "sin", "cos", "tan", "atan",
)  # fmt: skip
# The functions of the claim language, by their names in Coq's library or in the prelude.
FUNCTIONS = {name: name for name in _SAME_NAME} | {
    "^": "power", "abs": "Rabs", "min": "Rmin", "max": "Rmax", "pi": "PI",
}  # fmt: skip
NAMES = FUNCTIONS | {"sum": "Sum", "prod": "Product", "inv": "Rinv", "root": "root", "xlnx": "xlnx"}
_WORDS = (
    "_ as at by cofix else end exists exists2 fix for forall fun if IF in is isn of let match mod nosimpl "
    "return then using where with Prop Set SProp Type Axiom CoFixpoint Definition Fixpoint Hypothesis "
    "Parameter Theorem Variable Inline"
)
KEYWORDS = frozenset(_WORDS.split())
# What a statement may mention, also behind a notation, where Coq would print a variable of that name renamed.
_MENTIONED = (
    "R IZR whole slope continuous True False S O Z0 Zpos Zneg xH xI xO eq not and or pow "
    "Rplus Rminus Rmult Rdiv Ropp Rlt Rle Rgt Rge"
)
_RESERVED = KEYWORDS.union(NAMES.values(), _MENTIONED.split())
_RELATIONS = {"==": "=", "!=": "<>"}
Names = Mapping[str, str]  # the text of each free variable


class _Level(IntEnum):
    """How loosely a phrase binds."""

    ATOM = 0
    APPLICATION = 1
    POWER = 2
    PRODUCT = 3
    SUM = 4
    RELATION = 5
    AND = 6
    OR = 7
    IMPLIES = 8


def safe_name(name: str, also_reserved: str = "") -> str:
    """The name itself if Coq can take it. No name of a claim has a prime, so distinct names stay distinct.

    >>> [safe_name(name) for name in ("eps", "ε", "fun", "R", "ℓ", "中")]
    ['eps', 'ε', "fun'", "R'", 'ℓ', "u'4e2d'"]
    """
    plain = re.sub(r"[^A-Za-z0-9_À-ÖØ-öø-ÿα-ωΑ-ΡΣ-ΩϑϕϵА-яℓ]", lambda found: f"u'{ord(found[0]):x}'", name)
    generated = plain[0] == plain[-1] == "_"  # a library that Interval loads keeps such names for itself
    return f"{plain}'" if generated or plain in _RESERVED or plain == also_reserved else plain


def comment(text: str) -> str:
    """Coq reads nested comments and strings inside a comment, so neither may start or end in the text.

    >>> print(comment('a*) "b'))
    (* a* ) 'b *)
    """
    printable = "".join(c if c.isprintable() else " " for c in text)
    return "(* " + printable.replace("(*", "( *").replace("*)", "* )").replace('"', "'") + " *)"


def _binder(name: str, names: Names) -> str:
    """A bound name that hides no other, since Coq's binders may reach further than the claim's."""
    bound = safe_name(name)
    while any(bound == used.rpartition(" ")[2] for used in names.values()):
        bound += "'"
    return bound


def _within(phrase: tuple[str, _Level], level: int) -> str:
    return phrase[0] if phrase[1] <= level else f"({phrase[0]})"


def _number(value: Fraction) -> tuple[str, _Level]:
    level = _Level.SUM if value < 0 else _Level.ATOM if value.denominator == 1 else _Level.PRODUCT
    return rational_text(value).replace("/", " / "), level


def _subtracted(summand: Term) -> Term | None:
    """To Coq, a + -1 is a - 1 by definition. Not so for a fraction, whose sign is in its numerator."""
    if isinstance(summand, Num) and summand.value < 0 and summand.value.denominator == 1:
        return Num(-summand.value)
    return summand.args[0] if isinstance(summand, App) and summand.op == "neg" else None


def _term(term: Term, names: Names) -> tuple[str, _Level]:
    def part(arg: Term, level: _Level) -> str:
        return _within(_term(arg, names), level)

    match term:
        case Num(value):
            return _number(value)
        case Var(name):
            return names[name], _Level.APPLICATION if " " in names[name] else _Level.ATOM
        case App("+", (first, *others)):
            words = [part(first, _Level.SUM)]
            for other in others:
                size = _subtracted(other)
                words += ["+" if size is None else "-", part(other if size is None else size, _Level.PRODUCT)]
            return " ".join(words), _Level.SUM
        case App("*" | "/" as op, (first, *others)):
            factors = [part(first, _Level.PRODUCT), *(part(other, _Level.POWER) for other in others)]
            return f" {op} ".join(factors), _Level.PRODUCT
        case App("neg", (Num(value),)) if not value:
            return "Ropp 0", _Level.APPLICATION  # Coq reads -0 as the numeral 0
        case App("neg" | "inv" as op, (arg,)):
            return f"{'-' if op == 'neg' else '/'} {part(arg, _Level.APPLICATION)}", _Level.SUM
        case App("pow", (base, exponent)):
            return f"{part(base, _Level.APPLICATION)} ^ {part(exponent, _Level.ATOM)}", _Level.POWER
    if term.op in FOLDS:
        body, index, *limits = fold_parts(term)
        arguments = [function(index, body, names), *(part(limit, _Level.ATOM) for limit in limits)]
    else:
        arguments = [part(arg, _Level.ATOM) for arg in term.args]
    return " ".join([NAMES[term.op], *arguments]), _Level.APPLICATION if arguments else _Level.ATOM


def _formula(formula: Formula, names: Names) -> tuple[str, _Level]:
    def part(one: Formula, level: _Level) -> str:
        return _within(_formula(one, names), level)

    match formula:
        case Cmp("==", App("floor", (inner,)), right) if inner == right:
            return f"whole {argument(right, names)}", _Level.APPLICATION
        case Cmp(op, left, right):
            return (
                f"{_term(left, names)[0]} {_RELATIONS.get(op, op)} {_term(right, names)[0]}",
                _Level.RELATION,
            )
        case Not(inner):
            return f"~ {part(inner, _Level.APPLICATION)}", _Level.RELATION
        case And(()) | Or(()):
            return str(isinstance(formula, And)), _Level.ATOM
        case Or((Not(premise), conclusion)):
            return f"{part(premise, _Level.OR)} -> {part(conclusion, _Level.IMPLIES)}", _Level.IMPLIES
        case Or(parts):
            return r" \/ ".join(part(one, _Level.AND) for one in parts), _Level.OR
        case And(parts):
            return r" /\ ".join(part(one, _Level.RELATION) for one in parts), _Level.AND
        case Quantified(True, body, Var(name), (first, last)):
            i = _binder(name, names)
            within = f"whole {i} -> {_term(first, names)[0]} <= {i} -> {i} <= {_term(last, names)[0]}"
            return f"forall {i} : R, {within} -> {_formula(body, {**names, name: i})[0]}", _Level.IMPLIES
    raise TypeError(f"{formula} has no counterpart in Coq")


def text(node: Term | Formula, names: Names) -> str:
    """
    >>> from symlearn.kernel.language.parser import parse_formula
    >>> text(parse_formula("abs(x - 1)/2 != -n"), {"x": "x", "n": "IZR n"})
    'Rabs (x - 1) / 2 <> - IZR n'
    """
    return _phrase(node, names)[0]


def _phrase(node: Term | Formula, names: Names) -> tuple[str, _Level]:
    return _term(node, names) if isinstance(node, Num | Var | App) else _formula(node, names)


def argument(node: Term | Formula, names: Names) -> str:
    return _within(_phrase(node, names), _Level.ATOM)


def premise(formula: Formula, names: Names) -> str:
    return _within(_formula(formula, names), _Level.OR)


def function(name: str, body: Term | Formula, names: Names) -> str:
    bound = _binder(name, names)
    return f"(fun {bound} : R => {text(body, {**names, name: bound})})"
