"""Split LaTeX into tokens that know their file and line, and take arguments from them as TeX does."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream
from pylatexenc.macrospec import LatexContextDb

from symlearn.kernel.errors import InputError
from symlearn.notation.tex.places import Place

SPACE, PARAGRAPH, DIRECTIVE = " ", "\\par", "%"
_VERBATIM = re.compile(
    r"\\begin\s*\{((?:[vV]erbatim|lstlisting|minted|comment|filecontents)\*?)\}.*?(?:\\end\s*\{\1\}|\Z)"
    r"|\\verb\*?([^a-zA-Z\s])[^\n]*?\2|\\(?:url|href)\{[^{}\n]*\}",
    re.DOTALL,
)
_INTERNAL = re.compile(r"\\[a-zA-Z]*@[a-zA-Z@]+")  # a package's own macro
_DIRECTIVE = re.compile(r"(?i)[%\s]*symlearn\s*:(.*)")
_PROSE = re.compile(r"[\w.,;:()+=-]+")


class Token(NamedTuple):
    """One character, a macro with its backslash, or a comment `% symlearn:` without those words."""

    text: str
    place: Place
    final: bool = False  # it is not expanded, even if a macro has its name

    @property
    def is_macro(self) -> bool:
        return self.text[0] == "\\"


Tokens = list[Token]


class Unread(InputError):
    """LaTeX that has no reading."""


def tokenize(source: str, file: str = "") -> Tokens:
    r"""
    >>> [token.text for token in tokenize(r"\frac12 x % a remark")]
    ['\\frac', '1', '2', ' ', 'x', ' ']
    """
    source = re.sub(r"(?m)^[ \t]+$", "", re.sub(r"\r\n?", "\n", source))
    walker = LatexWalker(source, latex_context=LatexContextDb())
    state, found = walker.make_parsing_state(), Tokens()
    position, place = 0, Place(file, 1)
    while position < len(source):
        start = position
        if run := _PROSE.match(source, position):  # most of a paper, and several times faster
            texts, position = list(run[0]), run.end()
        elif source[position].isspace():
            while position < len(source) and source[position].isspace():
                position += 1
            texts = [PARAGRAPH if source.count("\n", start, position) > 1 else SPACE]
        elif skipped := _VERBATIM.match(source, position):
            texts, position = [SPACE], skipped.end()
        elif internal := _INTERNAL.match(source, position):
            texts, position = [internal[0]], internal.end()
        else:
            try:
                token = walker.get_token(position, environments=False, parsing_state=state)
            except LatexWalkerEndOfStream:
                break
            texts, position = _texts(token.tok, token.arg), token.pos + token.len
        found += [Token(text, place) for text in texts]
        if lines := source.count("\n", start, position):
            place = Place(file, place.line + lines)
    return found


def _texts(kind: str, content: str) -> list[str]:
    if kind == "comment":
        return [DIRECTIVE + found[1].strip()] if (found := _DIRECTIVE.match(content)) else []
    if kind == "macro":
        return ["\\ " if content.isspace() else f"\\{content}"]
    return ["$", "$"] if content == "$$" else [content]


def written(tokens: Iterable[Token]) -> str:
    r"""
    >>> print(written(tokenize(r"\alpha x + \beta_1")))
    \alpha x + \beta_1
    """
    return joined(token.text for token in tokens if token.text[0] != DIRECTIVE)


def joined(texts: Iterable[str]) -> str:
    """With a space wherever a letter would run into a macro's name."""
    parts: list[str] = []
    for text in filter(None, texts):
        if parts and text[0].isalpha() and _ends_in_macro(parts[-1]):
            parts.append(" ")
        parts.append(text)
    return "".join(parts).strip()


def _ends_in_macro(text: str) -> bool:
    _, backslash, name = text.rpartition("\\")
    return bool(backslash) and name.isalpha()


class Stream:
    """Tokens to be read in order. More can be put in front."""

    def __init__(self, tokens: Tokens) -> None:
        self.stack = tokens[::-1]

    def __iter__(self) -> Iterator[Token]:
        while self.stack:
            yield self.stack.pop()

    def push(self, tokens: Tokens) -> None:
        self.stack += reversed(tokens)

    def peek(self) -> str:
        """The next token that is not a space, or nothing at the end."""
        return next((token.text for token in reversed(self.stack) if token.text != SPACE), "")

    def ahead(self, count: int) -> list[str]:
        return [token.text for token in reversed(self.stack[-count:])]

    def drop(self, count: int) -> None:
        del self.stack[len(self.stack) - count :]

    def take(self) -> Token | None:
        return next((token for token in self if token.text != SPACE), None)

    def skip(self, text: str) -> bool:
        return self.peek() == text and self.take() is not None

    def until(self, closing: str) -> Tokens:
        """The tokens before the next `closing` that is outside braces. That one is dropped."""
        found, depth = Tokens(), 0
        for token in self:
            if token.text == closing and not depth:
                break
            if token.text in "{}":
                depth += 1 if token.text == "{" else -1
                if depth < 0:  # the group around it ends first
                    self.push([token])
                    break
            found.append(token)
        return found

    def argument(self) -> Tokens:
        r"""One token, or what is inside a pair of braces.

        >>> stream = Stream(tokenize("1{2{3}}"))
        >>> written(stream.argument()), written(stream.argument())
        ('1', '2{3}')
        """
        if self.peek() == "}" or (token := self.take()) is None:
            return []
        return self.until("}") if token.text == "{" else [token]

    def optional(self) -> Tokens | None:
        return self.until("]") if self.skip("[") else None

    def word(self) -> str:
        """An argument that is a name, such as that of an environment, a label or a file."""
        return written(self.argument())
