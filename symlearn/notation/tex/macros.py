"""Expand an author's macros by substitution. Nothing is executed, and a macro that computes stays unread."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from symlearn.kernel.errors import InputError
from symlearn.notation.tex.symbols import STANDARD
from symlearn.notation.tex.tokens import SPACE, Stream, Token, Tokens, tokenize, written

MAX_PER_USE = 100_000  # tokens that one use of a macro may produce
MAX_IN_ALL = 3_000_000

# Documents restyle these, but their meaning stays.
_KEPT = re.compile(
    r"\\(left|right|begin|end|[\[\]()]|label|ref|eqref|item|par|(sub)*(section|paragraph)|chapter|input|"
    r"include|footnote|qed|(end)?(proof|document|itemize|enumerate|equation|align|eqnarray)\*?|"
    r"(normal|footnote|script)size|small|tiny|(?i:large|huge)|maketitle|title|author|caption|cite\w*|appendix)"
)
_COMPUTING = re.compile(r"\\(if(?!f$).*|If.*|@if.*|csname|expandafter|futurelet|loop|foreach|advance)")
_CONDITIONAL = re.compile(r"\\if(?!f$|thenelse$|toggle$|bool$|strempty$|strequal$|def$).*")
# Tests of an argument, each with the branch that an empty one takes.
_TESTS = {
    **dict.fromkeys(("\\ifthenelse", "\\ifblank", "\\ifstrempty", "\\IfNoValueTF"), 0),
    **dict.fromkeys(("\\IfValueTF", "\\IfBooleanTF"), 1),
}
_IS_EMPTY = re.compile(r"\\equal\{(.*)\}\{\}|\\equal\{\}\{(.*)\}|\\isempty\{(.*)\}")
# What packages and habit provide, unless the document says otherwise.
_USUAL = r"""
\DeclarePairedDelimiter\abs\lvert\rvert \DeclarePairedDelimiter\norm\lVert\rVert
\DeclarePairedDelimiter\ceil\lceil\rceil \DeclarePairedDelimiter\floor\lfloor\rfloor
\def\hyperref[#1]#2{\ref{#1}}
\def\ensuremath#1{\symlearnmath{#1}} \def\texorpdfstring#1#2{#1} \def\xspace{} \def\relax{} \def\protect{}
\def\textcolor#1#2{#2} \def\color#1{} \def\bgroup{} \def\egroup{} \def\mathchoice#1#2#3#4{#1}
"""

Loader = Callable[[Token, Stream], Tokens]  # reads a command such as \input, and gives the file's tokens


@dataclass(frozen=True)
class _Macro:
    body: Tokens
    # For each parameter: "m" for an argument, "o" for an optional one, "s" for a star, or the token that ends
    # it.
    parameters: tuple[str, ...] = ()
    defaults: dict[int, Tokens] = field(default_factory=dict)
    opening: tuple[str, ...] = ()  # tokens that must follow the name
    paired: bool = False


class Expander:
    def __init__(self, loaders: dict[str, Loader] | None = None) -> None:
        self.macros: dict[str, _Macro] = {}
        self.loaders, self.produced = loaders or {}, 0
        self.switches: dict[str, bool] = {"\\iftrue": True, "\\iffalse": False}
        self.definers: dict[str, Callable[[str, Stream], None]] = {
            **dict.fromkeys(("\\newcommand", "\\renewcommand", "\\providecommand"), self._new_command),
            **dict.fromkeys(("\\DeclareRobustCommand", "\\newrobustcmd"), self._new_command),
            **dict.fromkeys(("\\def", "\\gdef", "\\edef", "\\xdef"), self._def),
            **dict.fromkeys(("\\NewDocumentCommand", "\\RenewDocumentCommand"), self._document_command),
            **dict.fromkeys(("\\DeclareDocumentCommand", "\\ProvideDocumentCommand"), self._document_command),
            **dict.fromkeys(("\\newenvironment", "\\renewenvironment"), self._new_environment),
            **dict.fromkeys(("\\DeclarePairedDelimiter", "\\DeclarePairedDelimiterX"), self._paired),
            "\\DeclarePairedDelimiterXPP": self._paired,
            "\\DeclareMathOperator": self._operator,
            "\\let": self._let,
            "\\newif": self._new_switch,
            **dict.fromkeys(_TESTS, self._choose),
        }
        list(self.expand(tokenize(_USUAL)))
        self.usual = dict(self.macros)

    def expand(self, tokens: Tokens) -> Iterator[Token]:
        r"""An environment's begin and end each become one token.

        >>> print(written(Expander().expand(tokenize(r"\newcommand\sq[1]{(#1)^2}\sq{a+b}"))))
        (a+b)^2
        """
        stream = Stream(tokens)
        floor, allowed, outermost = len(tokens), 0, None  # below `floor`, the stack is as the author wrote it
        for token in stream:
            is_written = len(stream.stack) < floor
            floor = min(floor, len(stream.stack))
            if not token.is_macro or token.final:
                yield token
                continue
            if is_written:
                allowed, outermost = self.produced + MAX_PER_USE, token
            name = token.text
            if name in ("\\begin", "\\end"):
                environment = stream.word()
                token = token._replace(text=f"{name}{{{environment}}}")
                name = f"\\{environment}" if name == "\\begin" else f"\\end{environment}"
                name = name if f"\\end{environment}" in self.macros else token.text
            if name in self.definers:
                self.definers[name](name, stream)
            elif name in self.loaders:
                stream.push(self.loaders[name](token, stream))
                floor = len(stream.stack)
            elif name in self.switches:
                _choose_branch(self.switches[name], stream)
            elif (
                switch := re.fullmatch(r"\\(.+)(true|false)", name)
            ) and f"\\if{switch[1]}" in self.switches:
                self.switches[f"\\if{switch[1]}"] = switch[2] == "true"
            elif name in self.macros:
                body = _substituted(self.macros[name], token, stream)
                floor = min(floor, len(stream.stack))
                # Arguments are the author's own text, so a long one raises the allowance by its length.
                allowed += len(body) if is_written else 0
                self.produced += len(body) + 1
                self._check_limits(allowed, outermost or token)
                stream.push(body)
            else:
                yield token

    def _check_limits(self, allowed: int, use: Token) -> None:
        if self.produced > min(allowed, MAX_IN_ALL):
            limit = f"{MAX_PER_USE:,} tokens" if self.produced > allowed else f"{MAX_IN_ALL:,} tokens in all"
            place = f"{use.place}: " if use.place.file else ""
            raise InputError(f"{place}the macro {use.text[:60]} expands past the limit of {limit}")

    def _define(self, name: str, macro: _Macro) -> None:
        if not name.startswith("\\") or _KEPT.fullmatch(name):
            return
        texts = {token.text for token in macro.body}
        # A package's macro may hand its own name to one of LaTeX's, as in \@setfontsize\tiny.
        names_itself = name in texts and any(x.startswith("\\@") and x not in self.macros for x in texts)
        if not names_itself and not any(map(_COMPUTING.fullmatch, texts.difference(_TESTS))):
            self.macros[name] = macro
        elif not (name in self.macros and self.macros[name].paired):  # a known trick swaps its starred form
            self.macros[name] = _Macro(tokenize(f"\\symlearnunread{{{name[1:]}}}"))

    def _new_command(self, command: str, stream: Stream) -> None:
        stream.skip("*")
        name, macro = stream.word(), _with_parameters(stream)
        is_defined = name in STANDARD or self.macros.get(name) is not self.usual.get(name)
        if command != "\\providecommand" or not is_defined:
            self._define(name, macro)

    def _new_environment(self, _: str, stream: Stream) -> None:
        stream.skip("*")
        name, begin, end = stream.word(), _with_parameters(stream), _Macro(stream.argument())
        # Only one that wraps another environment or a display adds anything to its own name.
        if any(token.text in ("\\begin", "\\[", "$", "\\equation", "\\align") for token in begin.body):
            wrapped = re.search(
                r"\\\[|\$\$|\\begin\{(equation|align|eqnarray|gather|multline)", written(begin.body)
            )
            if wrapped and not _KEPT.fullmatch(f"\\{name}"):
                self.macros[f"\\{name}"], self.macros[f"\\end{name}"] = begin, end

    def _def(self, _: str, stream: Stream) -> None:
        name, pattern = stream.word(), "".join(f"\0{t.text}" for t in stream.until("{") if t.text != SPACE)
        opening, *ends = (part.split("\0")[1:] for part in re.split("\0#\0[1-9]", pattern))
        body = stream.until("}")
        if all(len(end) <= 1 for end in ends):
            parameters = tuple(f"until {end[0]}" if end else "m" for end in ends)
            self._define(name, _Macro(body, parameters, opening=tuple(opening)))

    def _document_command(self, _: str, stream: Stream) -> None:
        name, wanted, body = stream.word(), Stream(stream.argument()), stream.argument()
        parameters, defaults = list[str](), {}
        while token := wanted.take():
            if token.text == "O":
                defaults[len(parameters)] = wanted.argument()
            parameters.append(token.text.lower())
        if set(parameters) <= set("mos"):
            self._define(name, _Macro(body, tuple(parameters), defaults))

    def _operator(self, _: str, stream: Stream) -> None:
        stream.skip("*")
        name, body = stream.word(), stream.argument()
        self._define(name, _Macro([*tokenize("\\operatorname{"), *body, *tokenize("}")]))

    def _paired(self, command: str, stream: Stream) -> None:
        """The star and the size come first, so the author's #1 is the third parameter."""
        name, count = stream.word(), _count(stream.optional()) or 1
        before = stream.argument() if command.endswith("PP") else []
        left, right = stream.argument(), stream.argument()
        after = stream.argument() if command.endswith("PP") else []
        inside = stream.argument() if "X" in command else tokenize("#1")
        shifted = [
            token._replace(text=str(int(token.text) + 2))
            if last.text == "#" and token.text.isdigit()
            else token
            for last, token in zip(tokenize("{") + inside, inside, strict=False)
        ]
        body = [*before, *tokenize("\\left"), *left, *shifted, *tokenize("\\right"), *right, *after]
        self._define(name, _Macro(body, ("s", "o", *["m"] * count), paired=True))

    def _let(self, _: str, stream: Stream) -> None:
        name, _equals, old = stream.word(), stream.skip("="), stream.take()
        if old and not _KEPT.fullmatch(name):
            if old.text in ("\\relax", "\\undefined"):  # to make room for a new definition
                self.macros.pop(name, None)
            else:
                self.macros[name] = self.macros.get(old.text) or _Macro([old._replace(final=True)])

    def _choose(self, command: str, stream: Stream) -> None:
        """Only whether an argument was given is decided here. Any other test leaves its result unread."""
        tested, branches = stream.argument(), (stream.argument(), stream.argument())
        text = written(tested)
        if command == "\\ifthenelse":
            if not (found := _IS_EMPTY.fullmatch(text)):
                stream.push(_undecided(tested, [*branches[0], *branches[1]]))
                return
            text = "".join(found.groups(""))
        stream.push(branches[1 - _TESTS[command] if text else _TESTS[command]])

    def _new_switch(self, _: str, stream: Stream) -> None:
        self.switches[stream.word()] = False


def _undecided(test: Tokens, branches: Tokens) -> Tokens:
    """Both branches are read if they are parts of the paper. Parts of a formula become one unknown."""
    if not test or any(token.text in ("\\begin", "\\[", "$", "\\input") for token in branches):
        return branches
    command, left, right = (Token(text, test[0].place) for text in ("\\symlearnunread", "{", "}"))
    return [command, left, *test, *branches, right]


def _count(tokens: Tokens | None) -> int:
    return int(text) if re.fullmatch("[0-9]", text := written(tokens or [])) else 0


def _with_parameters(stream: Stream) -> _Macro:
    count, default = _count(stream.optional()), stream.optional()
    if default is None or not count:
        return _Macro(stream.argument(), ("m",) * count)
    return _Macro(stream.argument(), ("o", *["m"] * (count - 1)), {0: default})


def _substituted(macro: _Macro, use: Token, stream: Stream) -> Tokens:
    """The body's own tokens take the place of the use, and the arguments keep theirs."""
    for text in macro.opening:
        stream.skip(text)
    values: dict[str, Tokens] = {"#": [Token("#", use.place)]}
    for k, kind in enumerate(macro.parameters):
        if kind == "o":
            given = stream.optional()
            value = (
                [t._replace(place=use.place) for t in macro.defaults.get(k, [])] if given is None else given
            )
        elif kind == "s":
            value = [Token("*", use.place)] if stream.skip("*") else []
        else:
            value = stream.argument() if kind == "m" else stream.until(kind.removeprefix("until "))
        values[str(k + 1)] = value
    found, body = Tokens(), iter(macro.body)
    for token in body:
        if token.text == "#":
            found += values.get(next(body, token).text, [])
        else:
            found.append(Token(token.text, use.place, token.final))
        if len(found) > MAX_IN_ALL:
            break
    return found


def _choose_branch(holds: bool, stream: Stream) -> None:
    branches, depth = [Tokens()], 0
    for token in stream:
        if token.text == "\\fi" and not depth:
            break
        if token.text == "\\else" and not depth:
            branches.append([])
            continue
        if token.text == "\\fi":
            depth -= 1
        elif _CONDITIONAL.fullmatch(token.text):
            depth += 1
        branches[-1].append(token)
    stream.push(branches[0] if holds else [token for branch in branches[1:] for token in branch])
