"""What the names in a formula mean."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from symlearn.kernel.errors import InputError, excerpt
from symlearn.kernel.language.sorts import Declared, Sort
from symlearn.kernel.language.terms import Term
from symlearn.kernel.language.tokens import KEYWORDS

CONSTANTS = ("e", "pi")
_HEAD = re.compile(r"([^\[\]]*)(?:\[([^\[\]]*)\]\s*)?")


class Abbreviation(NamedTuple):
    parameters: tuple[str, ...]
    body: str


@dataclass(frozen=True)
class Scope:
    """With `numbers` left as None, any other name is a variable.

    With `declared` left as None, only the language of format 1 is read: no index, quantifier, vector,
    expectation or infinite limit.
    """

    numbers: Collection[str] | None = None
    classes: Collection[str] = ()
    lets: Mapping[str, str] = field(default_factory=dict)  # a key may take indices, as S[t] does
    log_base: Term | None = None
    declared: Mapping[str, Declared] | None = None

    @property
    def sorts(self) -> Mapping[str, Declared]:
        return self.declared or {}

    @cached_property
    def abbreviations(self) -> Mapping[str, Abbreviation]:
        heads = map(split_head, self.lets)
        return {
            name: Abbreviation(own, body) for (name, own), body in zip(heads, self.lets.values(), strict=True)
        }

    @cached_property
    def indexed_abbreviations(self) -> Collection[str]:
        return {name for name, found in self.abbreviations.items() if found.parameters}

    def with_name(self, name: str, sort: Sort) -> "Scope":
        """The scope with one more variable, which hides any other of that name."""
        classes = frozenset(self.classes) - {name}
        return replace(self, classes=classes, declared={**self.sorts, name: Declared(sort)})

    def declaration(self, name: str) -> Declared | None:
        if name in self.sorts:
            return self.sorts[name]
        if name in self.classes:
            return Declared(Sort.CLASS)
        return Declared(Sort.REAL) if name in (self.numbers or ()) else None


def split_head(text: str) -> tuple[str, tuple[str, ...]]:
    """
    >>> split_head("L[t, i]"), split_head("x")
    (('L', ('t', 'i')), ('x', ()))
    """
    found = _HEAD.fullmatch(text)
    if found is None or found[2] is None:
        check_names([text])
        return text, ()
    name, *indices = names = [found[1].strip(), *(index.strip() for index in found[2].split(","))]
    check_names(names)
    return name, tuple(indices)


def check_names(names: Collection[str]) -> None:
    seen = set()
    for name in names:
        if not name.isidentifier() or name in (*CONSTANTS, *KEYWORDS):
            raise InputError(f"{excerpt(name)} cannot be a name: use an identifier other than e and pi")
        if name in seen:
            raise InputError(f"the name {excerpt(name)} is declared twice")
        seen.add(name)
