"""Split a document's tokens into words, formulas, and the marks of its structure."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from symlearn.notation.tex.boxes import Row, set_boxes
from symlearn.notation.tex.places import Place
from symlearn.notation.tex.symbols import RELATIONS
from symlearn.notation.tex.tokens import DIRECTIVE, PARAGRAPH, SPACE, Stream, Token, Tokens, Unread, written

_DISPLAYS = re.compile(
    r"(equation|align|alignat|flalign|eqnarray|multline|gather|displaymath|dmath|IEEEeqnarray|empheq)\*?"
)
_WITH_ARGUMENT = ("alignat", "IEEEeqnarray", "empheq")
_CLOSING = {"\\[": "\\]", "\\(": "\\)", "\\begin{math}": "\\end{math}"}
_PICTURES = re.compile(r"(tikzpicture|tikzcd|picture|tabular[xy]?|thebibliography|figure|table)\*?")
_REFERENCES = ("\\ref", "\\eqref", "\\cref", "\\Cref", "\\autoref", "\\nameref", "\\vref")
_HEADING = re.compile(r"\\(part|chapter|(sub)*section|(sub)?paragraph)")
_UNSPOKEN = re.compile(  # commands whose argument is no part of the sentence
    r"\\(cite\w*|footnote(text)?|caption|todo|marginpar|index|[vh]space|includegraphics|bibliography\w*|"
    r"documentclass|author|date|thanks|lean|uses|proves|theoremstyle|setcounter|setlength|hypersetup|"
    r"symlearnunread)"
)
_MAX_NESTING = 20


class Kind(Enum):
    WORD = auto()
    MARK = auto()  # punctuation
    MATH = auto()  # a formula in the text, or one of those that make up a display
    DISPLAY = auto()
    ARROW = auto()  # an implication between two formulas
    RESUME = auto()  # a remark beside a display has ended
    REFERENCE = auto()
    LABEL = auto()
    DIRECTIVE = auto()
    PARAGRAPH = auto()
    ITEM = auto()
    HEADING = auto()
    BEGIN = auto()
    END = auto()
    THEOREM = auto()  # \newtheorem
    TITLE = auto()


@dataclass(frozen=True)
class Item:
    kind: Kind
    text: str
    place: Place
    row: Row = ()
    tokens: tuple[Token, ...] = ()  # of a display
    title: tuple["Item", ...] = ()  # of a heading or an environment
    display: int | None = None  # for a formula of a display, that display's number
    is_aside: bool = False  # it follows words within its display
    is_capital: bool = False


def scan(tokens: Tokens, depth: int = 0) -> Iterator[Item]:
    r"""
    >>> from symlearn.notation.tex.tokens import tokenize
    >>> [item.text or item.kind.name for item in scan(tokenize(r"Let $f$ be $L$-smooth."))]
    ['let', 'MATH', 'be', 'MATH', '-smooth', '.']
    """
    stream = Stream(tokens if depth < _MAX_NESTING else [])
    for token in stream:
        text, place = token.text, token.place
        if text[0] == DIRECTIVE:
            yield Item(Kind.DIRECTIVE, text[1:], place)
        elif text.isalnum() or text == "-":
            yield from _word(token, stream)
        elif text in (".", ",", ";", ":", "?", "!", "(", ")"):
            yield Item(Kind.MARK, text, place)
        elif text == "$" and stream.stack and stream.stack[-1].text == "$":
            stream.take()
            yield Item(Kind.DISPLAY, "equation", place, tokens=tuple(_formula(stream, "$")))
            stream.skip("$")
        elif text == "\\[":
            yield Item(Kind.DISPLAY, "equation", place, tokens=tuple(_formula(stream, "\\]")))
        elif text in ("$", "\\symlearnmath", *_CLOSING):
            yield inline(
                stream.argument() if text == "\\symlearnmath" else _formula(stream, _CLOSING.get(text, "$")),
                place,
            )
        elif token.is_macro:
            yield from _command(token, stream, depth + 1)


def inline(tokens: Tokens, place: Place) -> Item:
    try:
        return Item(Kind.MATH, "", place, set_boxes(tokens))
    except Unread:
        return Item(Kind.WORD, "unread", place)


def states_relation(items: Iterable[Item]) -> bool:
    return any(box.text in RELATIONS for item in items for box in item.row)


def _formula(stream: Stream, closing: str) -> Tokens:
    """A formula that is left open ends with its paragraph, so that it spoils nothing else."""
    found, depth = Tokens(), 0
    for token in stream:
        depth += {"{": 1, "}": -1}.get(token.text, 0)
        if token.text == closing and (depth <= 0 or closing != "$"):
            break
        if token.text == "\\end{document}" or (token.text == PARAGRAPH and closing in ("$", "\\)")):
            stream.push([token])
            return [*found, Token("?", token.place)]
        found.append(token)
    return _without_array(found)


def _without_array(formula: Tokens) -> Tokens:
    """An array that is the whole formula only aligns it."""
    stream = Stream(formula)
    if not stream.skip("\\begin{array}"):
        return formula
    _ = stream.optional(), stream.argument()
    inside, rest = stream.until("\\end{array}"), list(stream)
    return [*inside, *rest] if written(rest) in ("", ".", ",") else formula


def _word(first: Token, stream: Stream) -> Iterator[Item]:
    """Stops within abbreviations such as i.i.d. belong to the word."""
    letters, stack = [first.text], stream.stack
    while re.match(r"[^\W_]|[-']|\.[^\W_]", "".join(token.text for token in reversed(stack[-2:]))):
        letters.append(stack.pop().text)
    text = "".join(letters)
    is_abbreviation = re.fullmatch(r"(?i)([a-z]\.)+[a-z]|eqs?|eqn|cf|resp|thm|lem|fig|sec|al|vs", text)
    if is_abbreviation and stack and stack[-1].text == ".":
        stack.pop()
    if text.strip("-"):
        spelt = text.replace(".", "") if is_abbreviation else text
        yield Item(Kind.WORD, spelt.lower(), first.place, is_capital=text[0].isupper())


def _command(token: Token, stream: Stream, depth: int) -> Iterator[Item]:
    text, place = token.text, token.place
    if text == PARAGRAPH:
        yield Item(Kind.PARAGRAPH, "", place)
    elif text == "\\item":
        label = list(scan(stream.optional() or [], depth))
        yield Item(Kind.ITEM, "", place)
        if states_relation(label):  # it names a case
            yield from (Item(Kind.WORD, "if", place), *(x for x in label if x.kind == Kind.MATH))
            yield Item(Kind.MARK, ",", place)
    elif text == "\\label":
        yield Item(Kind.LABEL, stream.word(), place)
    elif text in _REFERENCES:
        stream.skip("*")
        yield from (Item(Kind.REFERENCE, label.strip(), place) for label in stream.word().split(","))
    elif _HEADING.fullmatch(text):
        _ = stream.skip("*"), stream.optional()
        yield Item(Kind.HEADING, text[1:], place, title=tuple(scan(stream.argument(), depth)))
    elif text == "\\title":
        stream.optional()
        yield Item(
            Kind.TITLE, " ".join(re.sub(r"\\\w+|[\\{}$~]", " ", written(stream.argument())).split()), place
        )
    elif text == "\\newtheorem":
        _, name, _, title = stream.skip("*"), stream.word(), stream.optional(), stream.argument()
        yield Item(Kind.THEOREM, name, place, title=tuple(scan(title, depth)))
    elif _UNSPOKEN.fullmatch(text):
        _ = stream.skip("*"), stream.optional(), stream.optional()
        if re.search("(?i)assum|suppos", written(stream.argument())) and text.startswith("\\footnote"):
            yield Item(Kind.WORD, "footnote", place)
    elif text.startswith("\\begin{"):
        yield from _environment(text[7:-1], place, stream, depth)
    elif text.startswith("\\end{"):
        yield Item(Kind.END, text[5:-1], place)
    elif text in ("\\dots", "\\ldots"):
        yield Item(Kind.WORD, "dots", place)


def _environment(name: str, place: Place, stream: Stream, depth: int) -> Iterator[Item]:
    if _DISPLAYS.fullmatch(name):
        if name.startswith(_WITH_ARGUMENT):
            _ = stream.optional(), stream.argument()
        yield Item(Kind.DISPLAY, name.rstrip("*"), place, tokens=tuple(_formula(stream, f"\\end{{{name}}}")))
    elif _PICTURES.fullmatch(name):
        _formula(stream, f"\\end{{{name}}}")
    else:
        title = stream.optional() or []
        if name.startswith("restatable"):
            yield Item(Kind.THEOREM, name, place, title=(Item(Kind.WORD, stream.word(), place),))
            stream.argument()
        elif name.startswith("proofof") and stream.peek() == "{":
            title = stream.argument()
        yield Item(Kind.BEGIN, name, place, title=tuple(scan([*title, Token(SPACE, place)], depth)))
