"""The words of typed mathematics, each of which remembers where it was typed."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from symlearn.kernel.language.sorts import Declared
from symlearn.kernel.language.tokens import KEYWORDS

_ONE_FOR_ONE = str.maketrans(
    dict.fromkeys("–—‐‑‒", "-") | dict.fromkeys("÷∕", "/") | dict.fromkeys("∗∙•", "*") | {"∣": "|", "∥": "‖"}
)
_IMPLIES = " implies "
_SYNONYMS = {
    **dict.fromkeys(("=>", "==>", "->", "⇒", "⟹", "→"), _IMPLIES),
    **{"∧": " and ", "&&": " and ", "∨": " or ", "¬": " not ", "≦": "<=", "≧": ">=", "∞": "oo"},
}
_WORD = re.compile(
    r"(?P<number>(?:[0-9][0-9_]*\.?[0-9_]*|\.[0-9][0-9_]*)(?:[eE][-+−]?[0-9]+)?)"
    r"|(?P<letters>[\w⁺⁻⁽⁾₊₋]+)|=?=>|->|&&|//|\*\*|[<>=]=|!=(?!=)|\S"
)


class Piece(NamedTuple):
    text: str
    start: int  # in the typed text
    separates: bool = False  # two hypotheses


@dataclass
class Word:
    """`kind` is "number", "name", "operand", "power" or "index", or else the sign itself."""

    kind: str
    start: int
    parts: list[Piece | Word]
    space: str = ""  # typed before it
    text: str = ""  # of a word that is one token
    raised: bool = False  # it ends in a superscript or a factorial sign

    @classmethod
    def of(cls, kind: str, text: str, start: int, space: str = "") -> Word:
        return cls(kind, start, [Piece(text, start)], space, text)

    @property
    def is_operand(self) -> bool:
        return self.kind in ("number", "name", "operand")


def flatten(words: Iterable[Word]) -> Iterator[Piece]:
    pending: list[Piece | Word] = [*reversed(list(words))]
    while pending:
        if isinstance(item := pending.pop(), Piece):
            yield item
        else:
            pending += [*item.parts[::-1], Piece(item.space, item.start)]


def script(letter: str) -> str:
    """How Unicode says that the letter is set: "<super>", "<sub>", "<fraction>", or else ""."""
    tag = unicodedata.decomposition(letter).partition(" ")[0]
    return tag if tag in ("<super>", "<sub>", "<fraction>") and letter not in "ªº" else ""


def _lowered(script: str) -> str:
    """A superscript or subscript as a term. In it, each letter is a variable."""
    plain = unicodedata.normalize("NFKC", script).replace("−", "-")
    return re.sub(r"(?<=[\w)])(?=[^\W\d]|\()|(?<=\))(?=\d)", "*", plain)


def _letters(run: str, start: int, declared: Mapping[str, Declared]) -> Iterator[Word]:
    """The words in a run of letters, such as x₁²."""
    if run.isascii() or run in declared:
        yield Word.of(run if run in (*KEYWORDS, "implies") else "name", run, start)
        return
    groups = [(tag, "".join(letters)) for tag, letters in groupby(run, script)]
    name: Word | None = None
    for tag, letters in groups:
        plain = unicodedata.normalize("NFKC", letters)
        if tag == "<super>":
            name, power = None, _lowered(letters)
            yield Word.of("power", f"^{power}" if power.isalnum() else f"^({power})", start)
        elif tag == "<fraction>":
            name = None
            yield Word.of("operand", f"({plain.replace('⁄', '/')})", start)
        elif name is None:
            yield (name := Word.of("name", letters, start))
        elif tag and _is_index(name.text, letters, declared):
            name = None
            yield Word.of("index", f"[{_lowered(letters)}]", start)
        else:
            suffix = plain if tag and plain.isdigit() else letters
            name.text += f"_{suffix}" if tag and f"{name.text}_{suffix}" in declared else suffix
            name.parts = [Piece(name.text, name.start)]
        start += len(letters)


def _is_index(name: str, subscript: str, declared: Mapping[str, Declared]) -> bool:
    indexed = name in declared and bool(declared[name].indices)
    return name + subscript not in declared and (indexed or "₊" in subscript or "₋" in subscript)


def split_words(typed: str, declared: Mapping[str, Declared]) -> list[Word]:
    words, end = list[Word](), 0
    for found in _WORD.finditer(typed.translate(_ONE_FOR_ONE)):
        text, start = _SYNONYMS.get(found[0], found[0]), found.start()
        if found.lastgroup == "letters":
            new = list(_letters(text, start, declared))
        else:
            new = [Word.of(found.lastgroup or ("name" if text == "oo" else text.strip()), text, start)]
        new[0].space, end = typed[end:start], found.end()
        words += new
    return words
