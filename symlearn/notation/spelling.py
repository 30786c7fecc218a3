"""Mathematics as people type and paste it, rewritten in the spelling that the kernel reads.

Text that the kernel reads already is left as it is. What could be read in two ways is refused.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from symlearn.kernel.errors import InputError
from symlearn.kernel.language.parser import parse_formula
from symlearn.kernel.language.sorts import Declared, Sort
from symlearn.kernel.language.terms import Formula
from symlearn.kernel.language.tokens import MAX_LENGTH, error_at
from symlearn.notation.typed_grammar import Rewriter
from symlearn.notation.typed_words import Piece, flatten, split_words

_MAY_DIFFER = re.compile(r"[^\x00-\x7f]|[|&,]|!(?!=(?!=))|//|[=-]>|Q\.")
_COLUMN = re.compile(r"column (\d+)")


@dataclass(frozen=True)
class Spelt:
    typed: str
    text: str  # in the standard spelling
    pieces: tuple[Piece, ...] = ()  # of `text`, if it differs

    def origin(self, position: int) -> int:
        """Where the character at this position of the standard text was typed."""
        for piece in self.pieces:
            if position < len(piece.text):
                return piece.start
            position -= len(piece.text)
        return len(self.typed)

    def hypotheses(self) -> list[str]:
        """The parts that were separated by commas."""
        parts: list[list[str]] = [[]]
        for piece in self.pieces:
            if piece.separates:
                parts.append([])
            else:
                parts[-1].append(piece.text)
        return ["".join(part).strip() for part in parts] if self.pieces else [self.text]


@dataclass
class Speller:
    """Rewrites the formulas of one claim or class.

    >>> Speller().spelt("√x ≤ x²/2 + |⌈x⌉ – n!| + ½").text
    'sqrt(x) ≤ x^2/2 + abs(ceil(x) - factorial(n)) + (1/2)'
    """

    declared: Mapping[str, Declared] = field(default_factory=dict)
    rewritten: list[Spelt] = field(default_factory=list)

    def spelt(self, typed: str, commas: bool = False) -> Spelt:
        """With `commas`, the text may list several conditions."""
        if len(typed) > MAX_LENGTH or not _MAY_DIFFER.search(typed):
            return Spelt(typed, typed)
        words = split_words(typed, self.declared)
        pieces = tuple(flatten(Rewriter(typed, self.declared).formula(words, commas)))
        text = "".join(piece.text for piece in pieces) + typed[len(typed.rstrip()) :]
        if text == typed:
            return Spelt(typed, typed)
        self.rewritten.append(found := Spelt(typed, text, pieces))
        return found

    @contextmanager
    def pointing_back(self) -> Iterator[None]:
        """Make the parser's errors point into the text as it was typed."""
        try:
            yield
        except InputError as error:
            message = str(error)
            start = int(column[1]) - 1 if (column := _COLUMN.search(message)) else 0
            for spelt in self.rewritten:
                if (place := str(error_at(spelt.text, start, ""))) in message:
                    original = str(error_at(spelt.typed, spelt.origin(start), ""))
                    raise InputError(message.replace(place, original)) from None
            raise


def standard_name(name: str) -> str:
    """
    >>> standard_name("x₁₂")
    'x12'
    """
    return re.sub("[₀-₉]+", lambda digits: unicodedata.normalize("NFKC", digits[0]), name)


def read_formula(typed: str, names: tuple[str, ...] = (), commas: bool = False) -> Formula:
    """A condition on numbers, such as the formula of a class. `names` are those known to be variables.

    >>> read_formula("x₁² <= r²") == parse_formula("x1^2 <= r^2")
    True
    """
    speller = Speller(dict.fromkeys(names, Declared(Sort.REAL)))
    text = speller.spelt(typed, commas).text
    with speller.pointing_back():
        return parse_formula(text)
