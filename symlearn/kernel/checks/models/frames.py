"""Where a term stands while it is grounded: the variables bound around it, and the outcomes drawn."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import prod

from symlearn.kernel.checks.models.folding import Vector
from symlearn.kernel.errors import Undecided
from symlearn.kernel.language.terms import App, Formula, Num, Term, Var, variables


class NeedsIndex(Undecided):
    """A term cannot be grounded for all values of an index at once. It may be for each by itself."""


@dataclass(frozen=True)
class Frame:
    bound: Mapping[str, Vector] = field(default_factory=dict)  # by their names in the claim
    reals: frozenset[str] = frozenset()  # those of these names that may not be integers
    # The variables that stay bound in the grounded term, each with its least value if that is known.
    symbols: Mapping[str, int | None] = field(default_factory=dict)
    inner: frozenset[str] = frozenset()  # those of them that are bound inside the nearest expectation
    drawn: Mapping[Hashable, int] = field(default_factory=dict)  # the outcome of some finite laws
    endless: str | None = None  # the variable of the nearest `all` that runs to infinity

    def binding(self, name: str, value: Vector, whole: bool = True) -> "Frame":
        reals = self.reals - {name} if whole else self.reals | {name}
        return replace(self, bound={**self.bound, name: value}, reals=reals)

    def opening(self, symbol: str, least: int | None = None) -> "Frame":
        return replace(self, symbols={**self.symbols, symbol: least}, inner=self.inner | {symbol})

    def drawing(self, key: Hashable, outcome: int) -> "Frame":
        return replace(self, drawn={**self.drawn, key: outcome})

    def declaring(self, names: tuple[str, ...], indices: Vector) -> "Frame":
        """The frame of a law or a rest, which sees the indices of its declaration and nothing else."""
        bound = {name: (i,) for name, i in zip(names, indices, strict=True)}
        return replace(self, bound=bound, reals=frozenset())

    def varies(self, *parts: Term | Formula) -> bool:
        return any(not variables(part).isdisjoint(self.symbols) for part in parts)

    def least(self, term: Term) -> Fraction | int | None:
        """A lower bound, if one is plain."""
        match term:
            case Num(value):
                return value
            case Var(name):
                return self.symbols.get(name)
            case App("+" | "*" as op, args):
                known = [x for arg in args if (x := self.least(arg)) is not None]
                if len(known) == len(args) and (op == "+" or min(known) >= 0):
                    return sum(known) if op == "+" else prod(known)
        return None


def offset(index: Term, symbol: str | None) -> int | None:
    """c, if the index is the symbol plus an integer c."""
    match index:
        case Var(name) if name == symbol:
            return 0
        case App("+", (inner, Num(c))) if c.denominator == 1 and (found := offset(inner, symbol)) is not None:
            return found + int(c)
    return None
