"""Text as LaTeX that stays text, in the characters of TeX's standard fonts."""

import re
import unicodedata

from symlearn.notation.latex import SYMBOLS

_LONGEST = 10_000  # characters of one text; TeX's buffers are finite
_ESCAPES = {c: rf"\ensuremath{{{{{command}}}}}" for c, command in SYMBOLS.items()}
_ESCAPES |= {c: rf"\{c}" for c in "#%&_"} | {c: f"{{{c}}}" for c in "[]*"}
_ESCAPES |= {"^": r"\^{}", "~": r"\~{}", '"': "''", "`": "{`}"}
_LETTERS = {"‘": "`", "’": "'", "“": "``", "”": "''", "–": "--", "—": "---", "ß": r"\ss", "æ": r"\ae"}
_LETTERS |= {"ø": r"\o", "Ø": r"\O", "ł": r"\l", "Ł": r"\L", "ı": r"\i", "§": r"\S"}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def escaped(text: str) -> str:
    r"""Users' text for a paragraph.

    >>> print(escaped("5% of a_1\n\n\\par"))
    5\% of a\_1  \ensuremath{{\backslash}}par
    """
    short = unicodedata.normalize("NFC", text[:_LONGEST]) + (" ..." if len(text) > _LONGEST else "")
    return "".join(_ESCAPES.get(c, c) if c.isprintable() else " " for c in short)


def _ascii(found: re.Match[str]) -> str:
    """A character that TeX's standard fonts lack is given by its code point."""
    base, *marks = list(unicodedata.normalize("NFD", found[0]))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return rf"\{_ACCENTS[marks[0]]}{{{base}}}"
    return f"{{{_LETTERS.get(found[0], f'[U+{ord(found[0]):04X}]')}}}"


def in_ascii(source: str) -> str:
    return re.sub(r"[^\x00-\x7f]", _ascii, source)
