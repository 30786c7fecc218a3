"""The lines of an explanation: words and mathematics, kept apart so that each can be typeset."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from string import Formatter

from symlearn.kernel.language.terms import Formula, Term
from symlearn.notation.tidy import spelt

Mathematics = Term | Formula
Words = tuple[str | Mathematics, ...]


class Citation(str):
    """The name of a lemma that the library takes on trust."""

    __slots__ = ()


@dataclass(frozen=True)
class Line:
    depth: int
    words: Words
    is_final: bool = False  # no term in it gets a letter, as when it states the claim

    def __str__(self) -> str:
        return "  " * self.depth + "".join(map(_shown, self.words))

    def changed(self, change: Callable[[Mathematics], Mathematics]) -> "Line":
        return replace(self, words=tuple(x if isinstance(x, str) else change(x) for x in self.words))


def _shown(word: str | Mathematics) -> str:
    if isinstance(word, Citation):
        return f" [{word}]"
    return word if isinstance(word, str) else spelt(word)


def say(template: str, **values: str | Mathematics | Words) -> Words:
    """
    >>> from symlearn.kernel.language.terms import Var
    >>> print(Line(1, say("induct on {k}", k=Var("n"))))
      induct on n
    """
    words: list[str | Mathematics] = []
    for literal, key, _, _ in Formatter().parse(template):
        value = values[key] if key else ()
        words += [literal, *(value if isinstance(value, tuple) else (value,))]
    return tuple(x for x in words if x != "")


def listed(items: Iterable[Words], comma: str = ", ", last: str = " and ") -> Words:
    *others, final = list(items) or [()]
    head = tuple(x for item in others for x in (*item, comma))
    return (*head[:-1], last, *final) if head else final


def mathematics(lines: Iterable[Line]) -> Iterator[Mathematics]:
    return (x for line in lines for x in line.words if not isinstance(x, str))
