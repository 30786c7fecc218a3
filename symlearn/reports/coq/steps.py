"""A proof as a graph of small steps. Many are made on the way that the result will not need."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple, cast

from symlearn.kernel.errors import Undecided
from symlearn.kernel.language.terms import Cmp, Formula, Term
from symlearn.reports.coq import syntax
from symlearn.reports.coq.syntax import Names

MAX_MADE = 400_000
_serials = count(1)
_allowance: ContextVar[Iterator[int]] = ContextVar("allowance")


class TooLong(Undecided):
    """Unlike a missing reason, this ends the whole translation."""


@contextmanager
def counting() -> Iterator[None]:
    token = _allowance.set(iter(range(MAX_MADE)))
    try:
        yield
    finally:
        _allowance.reset(token)


class Lambda(NamedTuple):
    name: str
    body: Term | Formula


@dataclass(frozen=True, eq=False)
class Step:
    """A statement and the tactic that proves it. A plain step without one is an assumption of some block."""

    says: tuple[Piece, ...]
    tactic: tuple[Piece, ...]
    names: Names

    def __post_init__(self) -> None:
        if (left := _allowance.get(None)) is not None and next(left, None) is None:
            raise TooLong(f"the search for reasons passed its limit of {MAX_MADE:,} steps")

    @property
    def formula(self) -> Formula:
        (only,) = self.says
        return cast(Formula, only)

    @cached_property
    def statement(self) -> str:
        if len(self.says) == 1 and not isinstance(only := self.says[0], str | int | Step | Lambda):
            return syntax.text(only, self.names)
        return " ".join(
            piece.statement if isinstance(piece, Step) else self.word(piece) for piece in self.says
        )

    def word(self, piece: str | int | Term | Formula | Lambda) -> str:
        if isinstance(piece, Lambda):
            return syntax.function(piece.name, piece.body, self.names)
        return str(piece) if isinstance(piece, str | int) else syntax.argument(piece, self.names)


# In a tactic, a step stands for its name; in a statement, for what it says.
Piece = str | int | Term | Formula | Lambda | Step


@dataclass(frozen=True, eq=False)
class Linear(Step):
    """One formula that follows from those of its reasons by linear arithmetic."""

    reasons: tuple[Step, ...]


@dataclass(frozen=True, eq=False)
class Block(Step):
    """For all values of the variables, the assumptions give the result."""

    variables: tuple[str, ...]
    assumptions: tuple[Step, ...]
    result: Step


def block(
    assumptions: Sequence[Step], result: Step, reals: Sequence[str] = (), integers: Sequence[str] = ()
) -> Block:
    says: list[Piece] = [f"forall {name} : Z," for name in integers]
    says += [f"forall {name} : R," for name in reals]
    for assumption in assumptions:
        says += ["(", assumption, ") ->"]
    return Block((*says, result), (), {}, (*integers, *reals), tuple(assumptions), result)


def new_variable(name: str) -> str:
    """A name that nothing else has. The script numbers these afresh."""
    return f"{syntax.safe_name(name)}'#{next(_serials)}"


class Place:
    """Makes steps in which each variable of the kernel stands for some text in Coq."""

    def __init__(self, names: Names) -> None:
        self.names = names

    def assumed(self, formula: Formula) -> Step:
        return Step((formula,), (), self.names)

    def tactic(self, says: Formula | list[Piece], *tactic: Piece) -> Step:
        return Step(tuple(says) if isinstance(says, list) else (says,), tactic, self.names)

    def by(self, says: Formula | list[Piece], *proof: Piece) -> Step:
        return self.tactic(says, "exact (", *proof, ")")

    def same(self, left: Term, right: Term | None = None) -> Step:
        """The two are equal by definition."""
        return self.by(Cmp("==", left, right or left), "eq_refl")

    def linear(self, formula: Formula, *reasons: Step | None) -> Step:
        """By linear arithmetic on monomials."""
        return Linear((formula,), (), self.names, tuple(filter(None, reasons)))

    def logic(self, formula: Formula, *reasons: Step) -> Step:
        return self.tactic(formula, *given(reasons), "clear; tauto")


def given(reasons: Sequence[Step]) -> list[Piece]:
    return ["generalize", *reasons, ";"] if reasons else []
