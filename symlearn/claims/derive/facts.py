"""Formulas together with the steps that derive them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from symlearn.kernel.evidence import Json
from symlearn.kernel.language.terms import (
    OPPOSITE,
    And,
    Cmp,
    Formula,
    Not,
    Or,
    Quantified,
    conjuncts,
)
from symlearn.kernel.logic.theorems import Theorem


@dataclass(frozen=True, eq=False)
class Lemma:
    """A proved claim."""

    statement: Theorem
    certificate: Json


@dataclass(frozen=True, eq=False)
class Fact:
    """Without a rule, the formula is assumed, or is plain from the premises."""

    formula: Formula
    rule: str = ""
    choices: Mapping[str, Any] = field(default_factory=dict)
    premises: tuple[Fact, ...] = ()
    block: Fact | None = None  # the goal of the rule's block

    def parts(self) -> Iterator[Fact]:
        """Each conjunct, with `not` pushed inwards."""
        for part in conjuncts(positive(self.formula)):
            yield self if part == self.formula else Fact(part, premises=(self,))


@dataclass(frozen=True, eq=False)
class Lead:
    """A formula that is likely to be derivable. The work is done only if it turns out to be of use."""

    formula: Formula
    derive: Callable[[], Fact | None]

    @cached_property
    def fact(self) -> Fact | None:
        return self.derive()


def lead(fact: Fact) -> Lead:
    return Lead(fact.formula, lambda: fact)


def together(formula: Formula, *facts: Fact | None) -> Fact | None:
    """A formula that is plain from the facts, if they were all derived."""
    found = tuple(fact for fact in facts if fact is not None)
    return Fact(formula, premises=found) if len(found) == len(facts) else None


def positive(formula: Formula, truth: bool = True) -> Formula:
    """The formula or its negation, with no `not`, and with its terms and their order as they were."""
    match formula:
        case Not(part):
            return positive(part, not truth)
        case Cmp(op, left, right):
            return formula if truth else Cmp(OPPOSITE[op], left, right)
        case Quantified(every, body, variable, limits):
            return Quantified(every == truth, positive(body, truth), variable, limits)
    kind = And if isinstance(formula, And) == truth else Or
    parts: list[Formula] = []
    for part in (positive(part, truth) for part in formula.parts):
        parts += part.parts if isinstance(part, kind) else [part]
    return parts[0] if len(parts) == 1 else kind(tuple(parts))
