"""A statement with its hypotheses, declarations and definitions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from symlearn.notation.tex.nodes import (
    Node,
)


@dataclass(frozen=True)
class Problem:
    show: Node
    given: tuple[Node, ...] = ()
    sorts: Mapping[str, str] = field(default_factory=dict)  # these four go by family
    laws: Mapping[str, tuple[Node, Node]] = field(default_factory=dict)  # a member, and its law
    properties: Mapping[str, tuple[Node, ...]] = field(default_factory=dict)
    independent: tuple[str, ...] = ()
    definitions: Mapping[Node, Node] = field(default_factory=dict)  # of eta, eta_t or g(x)
    fixed: frozenset[str] = frozenset()  # letters that stand for one value, even in a subscript
    log_base: str | None = None
    sequences: frozenset[str] = frozenset()  # families that stay sequences, even if no index is bound

    @property
    def nodes(self) -> tuple[Node, ...]:
        described = [x for _, x in self.laws.values()] + [x for own in self.properties.values() for x in own]
        return (self.show, *self.given, *self.definitions.values(), *described)

    def rewritten(self, change: Callable[[Node], Node]) -> "Problem":
        return replace(
            self,
            show=change(self.show),
            given=tuple(map(change, self.given)),
            definitions={head: change(body) for head, body in self.definitions.items()},
            laws={family: (member, change(law)) for family, (member, law) in self.laws.items()},
            properties={family: tuple(map(change, own)) for family, own in self.properties.items()},
        )
