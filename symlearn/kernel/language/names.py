"""The second layer of the parser: variables, indices, expectations and abbreviations."""

from __future__ import annotations

from symlearn.kernel.errors import InputError, located, suggestion
from symlearn.kernel.language.operators import IMPLIES, Operators, Parsed
from symlearn.kernel.language.scope import CONSTANTS
from symlearn.kernel.language.sorts import (
    MOMENTS,
    Sort,
    is_random,
    may_index,
)
from symlearn.kernel.language.terms import (
    App,
    Term,
    Var,
    children,
    indicator,
    substitute,
)
from symlearn.kernel.language.tokens import Token

_LEAVES = {Sort.VECTOR: "vector", Sort.RANDOM: "random"}


class Names(Operators):
    def name(self, token: Token, indices: tuple[Term, ...] = ()) -> Parsed:
        name, scope = token.text, self.scope
        declared = self.declared(name)
        if declared is None and name in scope.abbreviations:
            parameters = scope.abbreviations[name].parameters
            self.count(token, parameters, indices)
            return substitute(self.expand(name), dict(zip(parameters, indices, strict=True)))
        if declared is None and name in (*CONSTANTS, "π") and not indices:
            return App("e" if name == "e" else "pi")
        if declared is None and scope.numbers is not None:
            hint = suggestion(name, [*scope.numbers, *scope.classes, *scope.abbreviations, *scope.sorts])
            raise self.fail(f"{name[:60]!r} is not declared under int, real, class or let{hint}", token.start)
        if declared is not None:
            if declared.sort == Sort.FUNCTION:
                raise self.fail(f"{name} is a function; write {name}(u) or grad({name}, u)", token.start)
            self.count(token, declared.indices, indices)
            if declared.sort in _LEAVES:
                return self.build(_LEAVES[declared.sort], Var(name), *indices)
        return self.build("entry", Var(name), *indices) if indices else Var(name)

    def count(self, token: Token, wanted: tuple[str, ...], indices: tuple[Term, ...]) -> None:
        if len(wanted) != len(indices):
            form = f"as {token.text}[{', '.join(wanted)}]" if wanted else "without an index"
            raise self.fail(f"{token.text} is declared {form}", token.start)

    def indexed(self, token: Token) -> Parsed:
        if self.scope.declared is None:
            raise self.fail("there are no sequences or expectations here; group with round brackets")
        self.take("[")
        declared = self.declared(token.text)
        own = (declared is not None and declared.indices) or token.text in self.scope.indexed_abbreviations
        if token.text in MOMENTS and not own:
            body = self.event() if token.text == "Pr" else self.operand(IMPLIES)
            self.take("]")
            return self.build(token.text, body)
        indices = [self.index()]
        while self.skip(","):
            indices.append(self.index())
        self.take("]")
        found = self.name(token, tuple(indices))
        if isinstance(found, App) and token.text in self.scope.indexed_abbreviations:
            self.grow(self.shallow(found).size)
        return found

    def index(self) -> Term:
        start, term = self.next.start, self.fixed("an index")
        sorts = {**{name: own.sort for name, own in self.scope.sorts.items()}, **self.bound}
        integers = {name for name, sort in sorts.items() if sort == Sort.INT}
        if self.scope.numbers is not None and not may_index(term, integers):
            raise self.fail(
                "an index must be an integer; declare its variables under int, or round it", start
            )
        return term

    def fixed(self, role: str) -> Term:
        start, term = self.next.start, self.operand(IMPLIES)
        if is_random(term):
            raise self.fail(f"{role} cannot be random", start)
        return term

    def event(self) -> Term:
        return self.shallow(indicator(self.condition(IMPLIES)))

    def expand(self, name: str) -> Parsed:
        """An abbreviation may mention the index of a sum around its use."""
        parameters, body = self.scope.abbreviations[name]
        bound = {**self.bound, **dict.fromkeys(parameters, Sort.INT)}
        key = name, frozenset(bound.items())
        if key not in self.expanded:
            self.expanded[key] = None
            with located(f"let {name}"):
                inner = type(self)(body, self.scope, self.expanded)
                inner.bound, inner.nesting = bound, self.nesting + 1
                self.expanded[key] = inner.whole()
        found = self.expanded[key]
        if found is None:
            raise InputError(f"{name} is defined in terms of itself")
        self.grow(_size(found))
        return found


def _size(node: Parsed) -> int:
    return node.size if isinstance(node, App) else 1 + sum(map(_size, children(node)))
