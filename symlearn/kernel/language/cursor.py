"""A place in the tokens of a formula."""

from symlearn.kernel.errors import InputError
from symlearn.kernel.language.tokens import Token, error_at, tokens

_NESTING = {"(": 1, "[": 1, ")": -1, "]": -1}


class Cursor:
    def __init__(self, text: str) -> None:
        self.text, self.tokens, self.position = text, list(tokens(text)), 0
        # For each opening bracket, where the first comma directly inside it is.
        self.commas: dict[int, int] = {}
        opened: list[int] = []
        for position, token in enumerate(self.tokens):
            if _NESTING.get(token.kind) == 1:
                opened.append(position)
            elif opened and token.kind in _NESTING:
                opened.pop()
            elif opened and token.kind == ",":
                self.commas.setdefault(opened[-1], position)

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    def fail(self, problem: str, start: int | None = None) -> InputError:
        return error_at(self.text, self.next.start if start is None else start, problem)

    def take(self, kind: str | None = None) -> Token:
        token = self.next
        if kind is not None and token.kind != kind:
            raise self.fail(f"expected {'an operator' if kind == 'end' else repr(kind)}")
        if token.kind != "end":
            self.position += 1
        return token

    def skip(self, kind: str) -> bool:
        """Take the next token if it is of this kind."""
        found = self.next.kind == kind
        if found:
            self.take()
        return found

    def second_argument(self) -> list[Token]:
        """Just after a call's opening bracket: the three tokens after its first comma, if it has one."""
        comma = self.commas.get(self.position - 1)
        return [] if comma is None else self.tokens[comma + 1 : comma + 4]
