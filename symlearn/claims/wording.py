"""A counterexample in words, for plain text and LaTeX alike."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from symlearn.claims.values import (
    Entry,
    Formula,
    Law,
    NamedLaw,
    Samples,
    Scalar,
    Table,
    Value,
    Values,
    Vector,
)
from symlearn.kernel.evaluation.matrices import Matrix

_MOST_MEMBERS = 24  # of one sequence


@dataclass(frozen=True)
class Wording:
    """How the pieces are written."""

    words: Callable[[str], str]
    name: Callable[[str], str]
    term: Callable[[str], str]  # of the claim language
    number: Callable[[Scalar], str]
    finite_class: Callable[[Matrix], str]
    member: str  # a format for a name and its indices
    has_law: str

    def facts(self, values: Values) -> list[str]:
        """What the counterexample says of each name, or of each member of a sequence."""
        return [fact for name, x in values.items() for fact in self._meaning(self.name(name), x)]

    def _listed(self, numbers: Iterable[Scalar]) -> str:
        return ", ".join(map(self.number, numbers))

    def _vector(self, x: Vector) -> str:
        return f"({self._listed(x.coordinates)})"

    def _meaning(self, name: str, x: Value) -> Iterator[str]:
        match x:
            case tuple():
                yield f"{name} = {self.finite_class(x)}"
            case Table():
                yield from self._members(name, x)
            case Formula(coordinates, body):
                yield f"{name}({', '.join(map(self.name, coordinates))}) = {self.term(body)}"
            case Samples(()):
                yield name + self.words(" is any function of its class")
            case Samples(samples):
                for one in samples:
                    gradient = self.words(" with gradient ") + self._vector(one.gradient)
                    yield f"{name}{self._vector(one.at)} = {self.number(one.value)}{gradient}"
            case _:
                yield self._entry(name, x)

    def _members(self, name: str, table: Table) -> Iterator[str]:
        for at, x in list(table.entries.items())[:_MOST_MEMBERS]:
            yield self._entry(self.member.format(name, ", ".join(map(str, at))), x)
        if (hidden := len(table.entries) - _MOST_MEMBERS) > 0:
            yield self.words(f"{hidden:,} more members (they are in the JSON)")
        if table.rest is not None:
            indices = ", ".join(map(self.name, table.indices))
            scope = self.words(" otherwise") if table.entries else self.words(" for all ") + indices
            if isinstance(table.rest, Law) and len(table.rest.outcomes) > 1:
                scope += self.words(" (all equal)" if table.same else " (independently)")
            yield self._entry(self.member.format(name, indices), table.rest) + scope

    def _entry(self, name: str, x: Entry) -> str:
        match x:
            case Vector():
                return f"{name} = {self._vector(x)}"
            case NamedLaw(law, sign):
                draw = {0: "", 1: " (from the shared draw)", -1: " (from minus the shared draw)"}[sign]
                return f"{name} {self.has_law} {self.term(law)}{self.words(draw)}"
            case Law(((value, _),)):
                return f"{name} = {self.number(value)}"
            case Law(outcomes, others):
                values = self.words(" or ").join(self.number(value) for value, _ in outcomes)
                chances = self.words(" with probabilities ") + self._listed(p for _, p in outcomes)
                jointly = self.words(f" (in the same order as {', '.join(others)})" if others else "")
                return f"{name} = {values}{chances}{jointly}"
        return f"{name} = {self.number(x)}"
