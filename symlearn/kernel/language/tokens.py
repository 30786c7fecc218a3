"""Split the text of a formula into tokens."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from symlearn.kernel.errors import InputError, excerpt

MAX_LENGTH = 1_000_000
KEYWORDS = ("and", "or", "not")

_DIGITS = r"[0-9]+(?:_[0-9]+)*"
_TOKEN = re.compile(
    rf"(?P<number>(?:{_DIGITS}\.?(?:{_DIGITS})?|\.{_DIGITS})(?:[eE][+\-−]?[0-9]+)?)"
    r"|(?P<name>\w+)|(?P<sign>\*\*|[<>=!]=|[-+*/^<>(),:\[\]~≤≥≠⩽⩾−×·⋅])|(?P<other>\S)"
)
_PASTED = {
    "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "−": "-", "×": "*", "·": "*", "⋅": "*", "**": "^",
}  # fmt: skip
_ADVICE = {
    "=": "write == for equality",
    "!": "write factorial(n), or not",
    "|": "write abs(x), or or",
    "&": "write and",
    "√": "write sqrt(x)",
    "\\": "write names such as eps or ε; a claim may also be LaTeX between dollars",
    **dict.fromkeys("{}", "use round brackets"),
    **dict.fromkeys("⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ", "write powers with ^"),
    **dict.fromkeys("\b\t\f", "in TOML, use single quotes around text with backslashes"),
}


class Token(NamedTuple):
    kind: str  # "number", "name", "end", or the sign or keyword itself
    text: str
    start: int


def error_at(text: str, start: int, problem: str) -> InputError:
    place = f"at {excerpt(text[start:], 20)}" if text[start:].strip() else "at the end"
    return InputError(f"column {start + 1}, {place}: {problem}")


def tokens(text: str) -> Iterator[Token]:
    if len(text) > MAX_LENGTH:
        raise InputError(f"the formula is longer than {MAX_LENGTH:,} characters")
    for found in _TOKEN.finditer(text):
        word, start = found[0], found.start()
        if found.lastgroup == "number":
            yield Token("number", word.replace("_", "").replace("−", "-"), start)
        elif found.lastgroup == "sign":
            yield Token(_PASTED.get(word, word), word, start)
        elif word.isidentifier() and "ⁿ" not in word:
            yield Token(word if word in KEYWORDS else "name", word, start)
        else:
            bad = next((c for c in word if c in _ADVICE or not f"x{c}".isidentifier()), word[0])
            advice = f"; {_ADVICE[bad]}" if bad in _ADVICE else ""
            raise error_at(text, start + word.index(bad), f"unexpected character {bad!r}{advice}")
    yield Token("end", "", len(text))
