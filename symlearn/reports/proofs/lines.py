"""The lines of an explanation: words and mathematics, kept apart so that each can be typeset."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from string import Formatter

from symlearn.kernel.language.printer import text
from symlearn.kernel.language.sorts import is_vector
from symlearn.kernel.language.terms import (
    App,
    Formula,
    Term,
    Var,
    bound_name,
    children,
    nodes,
    with_children,
)

Mathematics = Term | Formula
Words = tuple[str | Mathematics, ...]

_SHORT, _SAVING = 15, 40  # a term is named if its repetitions exceed that length by so much in all
_LETTERS = "ABCDFGKLMQRSUVW"


@dataclass(frozen=True)
class Line:
    depth: int
    words: Words
    has_claim: bool = False  # then it stays in its author's terms

    def __str__(self) -> str:
        return "  " * self.depth + "".join(x if isinstance(x, str) else text(x) for x in self.words)

    def changed(self, change: Callable[[Mathematics], Mathematics]) -> "Line":
        return replace(self, words=tuple(x if isinstance(x, str) else change(x) for x in self.words))


def say(template: str, **values: str | Mathematics | Words) -> Words:
    """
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


def _mathematics(lines: Iterable[Line]) -> Iterator[Mathematics]:
    return (x for line in lines for x in line.words if not isinstance(x, str))


def _nameable(node: Mathematics, bound: frozenset[str] = frozenset()) -> Iterator[App]:
    if isinstance(node, App) and node.op != "neg" and not node.free & bound and not is_vector(node):
        yield node
    name = bound_name(node)
    for place, part in enumerate(children(node)):
        yield from _nameable(part, bound | {name} if name and place < 2 else bound)


def _named(node: Mathematics, term: App, name: Var) -> Mathematics:
    if node == term:
        return name
    kept = 2 if bound_name(node) in term.free else 0  # there the same letters mean something else
    parts = children(node)
    return with_children(node, [*parts[:kept], *(_named(x, term, name) for x in parts[kept:])])


def with_names(lines: Sequence[Line], taken: Collection[str]) -> list[Line]:
    """Give a letter to each long term that recurs."""
    found, used = list(lines), {*taken}
    for part in (x for whole in _mathematics(lines) for x in nodes(whole) if isinstance(x, Var)):
        used.add(part.name)
    for letter in (x for x in _LETTERS if x not in used):
        counts = Counter(
            term for x in _mathematics(x for x in found if not x.has_claim) for term in _nameable(x)
        )
        savings = {term: (n - 1) * (len(text(term)) - _SHORT) for term, n in counts.items() if n > 1}
        if max(savings.values(), default=0) < _SAVING:
            break
        found = _naming(found, max(savings, key=savings.__getitem__), Var(letter))
    return found


def _naming(lines: Sequence[Line], term: App, name: Var) -> list[Line]:
    """The definition stands before the first use, outside any block that does not hold all the uses."""
    shorter = [line if line.has_claim else line.changed(lambda x: _named(x, term, name)) for line in lines]
    uses = [k for k, line in enumerate(lines) if line != shorter[k]]
    depth = min(line.depth for line in lines[uses[0] : uses[-1] + 1])
    start = max(k for k in range(uses[0] + 1) if lines[k].depth <= depth)
    definition = Line(depth, say("write {name} for {term}", name=name, term=term))
    return [*shorter[:start], definition, *shorter[start:]]
