"""Set a formula's tokens as TeX would: a row of boxes, each with its arguments and its scripts.

Spacing, sizes and labels go. Braces that only group go too, since a reader of the page cannot see them.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile

from symlearn.notation.tex import symbols
from symlearn.notation.tex.places import NOWHERE, Place
from symlearn.notation.tex.tokens import DIRECTIVE, Stream, Token, Tokens, Unread, joined, written

MAX_DEPTH = 40
MAX_TOKENS = 20_000  # in one formula
_BARS = {"|": "\\lvert", "\\|": "\\lVert"}
_CLOSERS = frozenset(symbols.BRACKETS.values())
_ALIGNED = re.compile(r"\\(begin|end)\{(aligned|alignedat|split|gathered|multlined)\}")
_WITHOUT_ARGUMENT = ("\\over", "\\choose", "\\text", "\\nabla", "\\infty", "\\forall", "\\top", "\\prime")
_UPRIGHT = ("\\mathbb", "\\mathbf", "\\mathcal", "\\operatorname")
_NUMBER = re.compile(r"[0-9]*\.?[0-9]+")
_BETWEEN_OPERANDS = symbols.OPERATORS | symbols.RELATIONS | symbols.ARROWS | {"&", "\\\\", "\\quad", "."}
_LENGTH = re.compile(r"[-+ ]*[0-9.]+ ?(mu|pt|em|ex|cm|mm|in)")
_LONGEST_WORD = 20
_REPEATING = re.compile(r"(?=[A-Za-z][a-z]{4,}$).*(.).+\1.*")  # no product has a letter twice, and apart
_TOO_DEEP = f"the formula is nested more than {MAX_DEPTH} deep"


@dataclass(frozen=True)
class Box:
    """A symbol, a number, a command with its arguments, or a bracket with its contents as the one part."""

    text: str
    place: Place = field(default=NOWHERE, compare=False)
    parts: tuple["Row", ...] = ()
    close: str = ""  # of a bracket
    sub: "Row" = ()
    sup: "Row" = ()
    words: tuple[Token, ...] = field(default=(), compare=False)  # of \text

    @property
    def inside(self) -> "Row":
        return self.parts[0] if self.parts else ()

    @property
    def bare(self) -> "Box":
        return (
            Box(self.text, self.place, self.parts, self.close, words=self.words)
            if self.sub or self.sup
            else self
        )

    @cached_property
    def latex(self) -> str:
        return joined(_texts(self))

    @property
    def is_number(self) -> bool:
        return _NUMBER.fullmatch(self.text) is not None

    @property
    def is_operand(self) -> bool:
        return self.text not in _BETWEEN_OPERANDS


Row = tuple[Box, ...]


def source(row: Iterable[Box]) -> str:
    r"""The same for formulas that look the same.

    >>> from symlearn.notation.tex.tokens import tokenize
    >>> print(source(set_boxes(tokenize(r"\left| {x}^2_{t} \right| \leq \tfrac12"))))
    \lvert x_t^2\rvert\le\frac{1}{2}
    """
    return joined(box.latex for box in row)


def _texts(box: Box) -> Iterator[str]:
    yield box.text
    if box.close:
        yield from (source(box.inside), box.close)
    else:
        yield from (f"{{{source(part)}}}" for part in box.parts)
    for mark, script in ("_", source(box.sub)), ("^", source(box.sup)):
        if script:
            yield mark + (script if len(script) == 1 else f"{{{script}}}")


def split(row: Row, at: Callable[[Box], bool]) -> tuple[list[Row], list[Box]]:
    """The pieces between the boxes that are chosen, and those boxes."""
    cuts = [k for k, box in enumerate(row) if at(box)]
    pieces = [row[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(row)], strict=True)]
    return pieces, [row[k] for k in cuts]


def listed(row: Row) -> list[Row]:
    return split(row, lambda box: box.text == ",")[0]


def every_box(row: Row) -> Iterator[Box]:
    for box in row:
        yield box
        for inner in (*box.parts, box.sub, box.sup):
            yield from every_box(inner)


def set_boxes(tokens: Tokens) -> Row:
    if len(tokens) > MAX_TOKENS:
        raise Unread(f"the formula has more than the limit of {MAX_TOKENS:,} tokens")
    return _row(tokens, 0)


def _row(tokens: Tokens, depth: int) -> Row:
    if depth > MAX_DEPTH:
        raise Unread(_TOO_DEEP)
    stream, found = Stream(tokens), list[Box]()
    for token in stream:
        text = symbols.SYNONYMS.get(token.text, token.text)
        if text in symbols.NUMBERING:
            break
        if text in ("^", "_", "'"):
            _attach(found, token, stream, depth)
        elif text in symbols.OLD_FONTS:
            found.append(Box(symbols.OLD_FONTS[text], token.place, (_row(list(stream), depth + 1),)))
        elif text.isalpha() and (spelt := _typed_word(token, stream)):
            found.append(spelt)
        elif text == "{" and _awaits_argument(found):
            found.append(Box("{", token.place, (_row(stream.until("}"), depth + 1),), "}"))
        else:
            found += _boxes(token._replace(text=text), stream, depth)
    for k, box in enumerate(found):
        if box.text in ("\\over", "\\choose"):
            parts = tuple(_bracketed(_merged(side), depth) for side in (found[:k], found[k + 1 :]))
            return (Box("\\frac" if box.text == "\\over" else "\\binom", box.place, parts),)
    return _bracketed(_merged(found), depth)


def _typed_word(first: Token, stream: Stream) -> Box | None:
    """A word in italics, as in log(x) or Regret, which is then taken from the stream."""
    ahead = stream.ahead(_LONGEST_WORD)
    tail = list(takewhile(str.isalpha, ahead))
    letters = first.text + "".join(tail)
    if letters in symbols.TYPED_NAMES or _REPEATING.fullmatch(letters):
        found = Box("\\mathrm", first.place, (tuple(map(Box, letters)),))
    elif letters in symbols.TYPED_OPERATORS and _starts_operand(ahead[len(tail) :]):
        found = Box(f"\\{letters}", first.place)
    else:
        return None
    stream.drop(len(tail))
    return found


def _starts_operand(texts: list[str]) -> bool:
    first = next((text for text in texts if text not in symbols.IGNORED), "}")
    return first not in ("}", *_CLOSERS) and Box(symbols.SYNONYMS.get(first, first)).is_operand


def _upright(box: Box) -> Box:
    r"""However it is set, the word max is the operator \max."""
    command = "\\" + "".join(part.text for part in box.inside if part.text not in symbols.IGNORED).replace(
        "\\", ""
    )
    is_operator = command in symbols.BIG_OPERATORS or command in ("\\ln", "\\log", "\\exp")
    return Box(command, box.place) if is_operator and command not in ("\\sum", "\\int", "\\prod") else box


def _awaits_argument(found: list[Box]) -> bool:
    """A macro that is not known may have an option, and several arguments."""
    start = len(found)
    while start and found[start - 1].text == "{":
        start -= 1
    if start and found[start - 1].text == "]":
        start = next((k for k in reversed(range(start)) if found[k].text == "["), 0)
    is_function = start > 0 and found[start - 1].text[1:] in symbols.FUNCTIONS
    return start > 0 and _takes_braces(found[start - 1]) and (start == len(found) or not is_function)


def _takes_braces(box: Box) -> bool:
    """After a function, or a macro that is not known, braces hold an argument."""
    known = (symbols.LETTERS, symbols.BIG_OPERATORS, symbols.BRACKETS, _CLOSERS, _BARS, symbols.ARITIES)
    if box.text == "\\operatorname" or box.text == "\\symlearnunread":
        return True
    is_command = re.fullmatch(r"\\[a-zA-Z]+", box.text) and box.text not in _WITHOUT_ARGUMENT
    return bool(is_command) and box.is_operand and not any(box.text in kind for kind in known)


def _argument(stream: Stream, depth: int) -> Row:
    """TeX lets a command with its own arguments stand without braces, as in x_\\mathrm{a}."""
    while stream.peek() in symbols.IGNORED:
        stream.take()
    text = symbols.SYNONYMS.get(stream.peek(), stream.peek())
    takes_more = text in symbols.ARITIES or text in symbols.TRANSPARENT or text == "\\text"
    if takes_more and depth <= MAX_DEPTH and (token := stream.take()):
        return _bracketed(_merged(_boxes(token._replace(text=text), stream, depth + 1)), depth)
    return _row(stream.argument(), depth + 1)


def _attach(found: list[Box], mark: Token, stream: Stream, depth: int) -> None:
    script = (Box("\\prime"),) if mark.text == "'" else _argument(stream, depth)
    last = found.pop() if found else Box("{", mark.place, ((),), "}")
    taken = last.sub if mark.text == "_" else [box for box in last.sup if box.text != "\\prime"]
    if taken and mark.text != "'":
        last = Box("{", last.place, ((last,),), "}")
    found.append(replace(last, sub=script) if mark.text == "_" else replace(last, sup=last.sup + script))


def _boxes(token: Token, stream: Stream, depth: int) -> Sequence[Box]:
    """What one token stands for, with the arguments that it takes."""
    text, place = token.text, token.place
    if text in symbols.IGNORED or text in symbols.SIZES or text[0] == DIRECTIVE:
        return []
    if text == "\\qty" and stream.peek() in ("(", "[", "|"):  # the package physics sizes brackets with it
        return []
    if aligned := _ALIGNED.fullmatch(text):
        if aligned[1] == "begin":
            _position(stream)
            if aligned[2] == "alignedat":
                stream.argument()
        return []
    if text.startswith("\\begin{"):
        inner = stream.until(text.replace("begin", "end", 1))
        return [Box(text, place, (_row(inner, depth + 1),), text.replace("begin", "end", 1))]
    if text in symbols.DROPPED_WITH_ARGUMENT:
        stream.skip("*")
        stream.argument()
        return [Box("\\quad", place)] if text == "\\hspace" else []
    if text in symbols.SKIPS and (length := _LENGTH.match("".join(stream.ahead(_LONGEST_WORD)))):
        stream.drop(length.end())
        return []
    if text == "\\\\":
        _position(stream)
    if text in symbols.LEFTS or text in symbols.RIGHTS:
        return _sized(text in symbols.LEFTS, stream.argument(), place)
    if text == "{" and re.match(r",\}[0-9]{3}(?![0-9])", written(reversed(stream.stack[-6:]))):
        stream.until("}")  # as in 10{,}000
        return []
    if text == "{" or text in symbols.TRANSPARENT:
        return _group(stream.until("}") if text == "{" else stream.argument(), place, stream, depth)
    if text in ("\\underbrace", "\\overbrace", "\\underbracket"):
        inner = stream.argument()
        if stream.skip("_") or stream.skip("^"):
            _ = stream.argument() if stream.peek() == "{" else _argument(stream, depth)
        return _group(inner, place, stream, depth)
    if text in ("\\stackrel", "\\overset", "\\underset"):
        return _stacked(text, stream.argument(), _argument(stream, depth), depth)
    if text in ("\\text", "\\intertext", "\\shortintertext"):
        words = stream.argument()
        return [_upright(Box("\\text", place, (tuple(Box(t.text) for t in words),), words=tuple(words)))]
    if text == "\\operatorname":
        stream.skip("*")
    degree = stream.optional() if text == "\\sqrt" else None
    parts = [_argument(stream, depth) for _ in range(symbols.ARITIES.get(text, 0))]
    if text in ("\\operatorname", "\\mathrm") and len(parts[0]) == 1 and parts[0][0].text in _UPRIGHT:
        return parts[0]  # as in \operatorname{\mathbb{E}}
    if text in ("\\operatorname", "\\mathrm"):
        return [_upright(Box(text, place, tuple(parts)))]
    return [Box(text, place, (*parts, _row(degree, depth + 1)) if degree else tuple(parts))]


def _position(stream: Stream) -> None:
    """Drop an option such as [t] or [2pt]. Any other bracket is part of the formula."""
    ahead = written(reversed(stream.stack[-16:]))
    if re.match(r"\*?\[([tbc]|\s*-?[0-9.]+\s*([a-z]{2}|\\\w+))\]", ahead):
        stream.until("]")


def _sized(opens: bool, delimiter: Tokens, place: Place) -> list[Box]:
    text = symbols.SYNONYMS.get(written(delimiter), written(delimiter))
    if text in _BARS or text == ("<" if opens else ">"):
        text = _BARS.get(text, "\\langle")
        text = text if opens else symbols.BRACKETS[text]
    return [] if text in (".", "") else [Box(text, place)]


def _group(tokens: Tokens, place: Place, stream: Stream, depth: int) -> Row:
    inner = _row(tokens, depth + 1)
    if stream.peek() in ("^", "_", "'") and (len(inner) != 1 or inner[0].sup):
        return (Box("{", place, (inner,), "}"),)
    return inner


def _stacked(command: str, above: Tokens, below: Row, depth: int) -> Row:
    """A mark over a relation is a reference, unless it changes the relation."""
    if len(below) != 1:
        return (Box("\\symlearnunread", parts=(below,)),)
    box, mark = below[0], re.sub(r"\\(text\w*|math\w+|rm|tiny|small)|[{}.\s]", "", written(above))
    if box.text not in symbols.RELATIONS and box.text not in symbols.ARROWS:
        script = _row(above, depth + 1)
        return (replace(box, sub=script) if command == "\\underset" else replace(box, sup=script),)
    if re.fullmatch(r"(?i)def|\\Delta|\\triangle", mark):
        return (replace(box, text=":="),)
    changed = re.fullmatch(r"[dpP?!]|as|whp|iid|law|\\cdot", mark) and box.text != "\\sim"
    return (replace(box, text="\\approx"),) if changed else below


def _merged(found: Sequence[Box]) -> list[Box]:
    """Join the digits of a number, and signs that are typed as several characters."""
    merged: list[Box] = []
    for box in found:
        last = merged[-1] if merged and not (merged[-1].sub or merged[-1].sup) else Box("")
        pair = last.text + box.text
        if last.text and box.is_number and _NUMBER.fullmatch(pair):
            merged.pop()
            if last.text == "." and merged and merged[-1].text.isdigit() and merged[-1] == merged[-1].bare:
                pair = merged.pop().text + pair
            box = replace(box, text=pair, place=last.place)
        elif last.text and pair in (":=", "=:", "<=", ">=", "\\not=", "..", "\\dots."):
            standard = {"<=": "\\le", ">=": "\\ge", "\\not=": "\\ne", "..": "\\dots", "\\dots.": "\\dots"}
            box = replace(merged.pop(), text=standard.get(pair, pair))
        merged.append(box)
    return merged


def _bracketed(found: Sequence[Box], depth: int) -> Row:
    """Pair the brackets. A bar closes if one is open and an operand ends before it; otherwise it opens."""
    open_: list[tuple[Box, list[Box]]] = [(Box(""), [])]

    def abandon() -> None:
        opening, inside = open_.pop()
        open_[-1][1].extend([replace(opening, text="\\mid") if opening.text in _BARS else opening, *inside])

    for box in found:
        if box.close:
            open_[-1][1].append(box)
            continue
        if box.text in _CLOSERS:
            while open_[-1][0].text in _BARS and box.text not in ("\\rvert", "\\rVert"):
                abandon()
        opening, inside = open_[-1]
        ends_bar = box.text in _BARS and opening.text in (box.text, _BARS[box.text])
        if (ends_bar and inside and inside[-1].is_operand) or (box.text in _CLOSERS and len(open_) > 1):
            open_.pop()
            text = _BARS.get(opening.text, opening.text)
            close = symbols.BRACKETS[text] if ends_bar else box.text
            open_[-1][1].append(Box(text, opening.place, (tuple(inside),), close, box.sub, box.sup))
        elif box.text in _BARS or box.text in symbols.BRACKETS:
            open_.append((box, []))
            if len(open_) + depth > MAX_DEPTH:
                raise Unread(_TOO_DEEP)
        else:
            inside.append(box)
    while len(open_) > 1:
        abandon()
    return tuple(open_[0][1])
