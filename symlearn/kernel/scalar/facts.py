"""Conditions on normal forms. A fact holds at a point if it is defined and true there."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import OPPOSITE, SIGNS, Cmp, Formula, conjunction, disjunction
from symlearn.kernel.scalar.algebra import ZERO, Expr, together
from symlearn.kernel.scalar.display import as_term


class Fact(NamedTuple):
    """`expr op 0`, where op is one of > >= == !=."""

    expr: Expr
    op: str

    @property
    def signs(self) -> frozenset[int]:
        return frozenset(SIGNS[self.op])

    @property
    def opposite(self) -> Fact:
        return fact(self.expr, OPPOSITE[self.op])


class Junction(NamedTuple):
    """All of the parts hold, or one of them. With no negation above it, an undefined part is just false."""

    every: bool
    parts: tuple[Condition, ...]


Condition = Fact | Junction
ALWAYS, NEVER, ABSURD = Junction(True, ()), Junction(False, ()), Fact(ZERO, ">")


def fact(e: Expr, op: str) -> Fact:
    return Fact(together(-e), op.replace("<", ">")) if "<" in op else Fact(together(e), op)


def join(every: bool, parts: Iterable[Condition]) -> Condition:
    flat: list[Condition] = []
    for part in parts:
        if part == Junction(not every, ()):
            return part
        flat += part.parts if isinstance(part, Junction) and part.every == every else [part]
    distinct = tuple(dict.fromkeys(flat))
    return distinct[0] if len(distinct) == 1 else Junction(every, distinct)


def leaves(condition: Condition) -> Iterator[Fact]:
    if isinstance(condition, Fact):
        yield condition
    else:
        for part in condition.parts:
            yield from leaves(part)


def free(condition: Condition) -> frozenset[str]:
    return frozenset().union(*(leaf.expr.free for leaf in leaves(condition)))


def rewritten(condition: Condition, change: Callable[[Fact], Condition]) -> Condition:
    if isinstance(condition, Junction):
        return join(condition.every, (rewritten(part, change) for part in condition.parts))
    return change(condition)


def mapped(condition: Condition, change: Callable[[Expr], Expr | None]) -> Condition:
    """A fact whose expression is changed to None has no value anywhere, and so never holds."""
    return rewritten(condition, lambda leaf: NEVER if (e := change(leaf.expr)) is None else fact(e, leaf.op))


def as_formula(condition: Condition) -> Formula:
    if isinstance(condition, Junction):
        return (conjunction if condition.every else disjunction)(map(as_formula, condition.parts))
    e = condition.expr
    right = Expr({m: -c for m, c in e.terms.items() if c < 0})
    if not (e + right).atoms and right.atoms:
        return Cmp(condition.op.replace(">", "<"), as_term(right), as_term(e + right))
    return Cmp(condition.op, as_term(e + right), as_term(right))


def condition_text(condition: Condition) -> str:
    return text(as_formula(condition))
