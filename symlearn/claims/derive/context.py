"""What is known at one place in a proof, and the ways to derive more there."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, TypeVar, cast

from symlearn.claims.derive.facts import Fact, Lemma, together
from symlearn.claims.derive.leaves import Leaves, proved_law
from symlearn.claims.derive.shapes import is_ground, is_plain
from symlearn.kernel.errors import Rejected
from symlearn.kernel.language.scope import Scope
from symlearn.kernel.language.sorts import Declared, Sort
from symlearn.kernel.language.terms import (
    TRUE,
    ZERO,
    And,
    App,
    Cmp,
    Formula,
    Not,
    Or,
    Quantified,
    Term,
    Var,
    app,
    fresh,
    substitute,
    variables,
)
from symlearn.kernel.logic.inference import within
from symlearn.kernel.logic.normal import normal
from symlearn.kernel.logic.rules import RULES
from symlearn.kernel.logic.theorems import Value
from symlearn.runtime.budget import SECOND

T = TypeVar("T")
_SMALL, _BONUS = 8, 6  # a leaf with so few hypotheses gets so many times the work
GLANCE_WORK, SIDE_WORK = SECOND // 100, SECOND // 25


class Effort(IntEnum):
    GLANCE = 0  # from what is known of plain numbers, such as the range of an index
    SIDE = 1  # from instances of the hypotheses, briefly, such as the sign of a sum
    DIRECT = 2  # the same, with all the work that a leaf may have
    METHOD = 3  # by one method, such as induction, whose own goals are direct
    NESTED = 4  # by a method within a method


class OutOfWork(Exception):
    """An attempt has used up its work."""


@dataclass
class Session:
    """One round of the search. Its variables are numbered apart, so one scope serves all its blocks."""

    scope: Scope
    declared: Mapping[str, Declared]  # by the claim
    leaves: Leaves
    search: Callable[[Context, Formula, Effort], Fact | None]
    leaf_work: int
    method_work: int
    total: int  # the round ends when so much work has been spent in all
    lemmas: Sequence[Lemma] = ()  # the user's, of format 2
    sources: Sequence[Callable[[Context, App], Iterable[Fact | None]]] = ()  # of facts about an unknown term
    witnesses: dict[str, Fact] = field(default_factory=dict)
    obstacles: list[tuple[int, str, Formula]] = field(default_factory=list)  # work, role and goal

    limit: int = field(init=False)  # the same for the current attempt

    def __post_init__(self) -> None:
        self.limit = self.total

    def charge(self, work: int) -> None:
        self.leaves.spent += work
        if self.leaves.spent > self.limit:
            raise OutOfWork

    def extend(self, work: int) -> None:
        """Give the current attempt more work, since it is making progress."""
        self.limit = min(self.limit + work, self.total)

    def at_most(self, work: int, attempt: Callable[[], T | None]) -> T | None:
        """Give up an attempt after so much work, so that the next one gets its turn."""
        outer, self.limit = self.limit, min(self.limit, self.leaves.spent + work)
        try:
            return attempt()
        except OutOfWork:
            if self.leaves.spent > outer:
                raise
            self.leaves.cut_short = True
            return None
        finally:
            self.limit = outer

    def new_name(self, stem: str) -> str:
        return fresh(f"{stem}_{len(self.scope.sorts)}", self.scope.sorts)


class Context:
    def __init__(self, session: Session, facts: Sequence[Fact] = (), outer: Context | None = None) -> None:
        self.session, self.outer = session, outer
        self.role: str = (
            outer.role if outer else ""
        )  # what the goals here are for, such as a step of an induction
        self.focus: list[Formula] = list(outer.focus) if outer else []  # facts that a proof here must use
        self.names: set[str] = set()  # the variables that are new here
        self.known: dict[Formula, Fact] = {}
        self.memory: dict[Hashable, Any] = {}
        self.learn(*facts)

    @property
    def scope(self) -> Scope:
        return self.session.scope

    def chain(self) -> list[Context]:
        """From the outermost context to this one."""
        return [*self.outer.chain(), self] if self.outer else [self]

    def facts(self) -> Iterator[Fact]:
        return (fact for context in self.chain() for fact in list(context.known.values()))

    def learn(self, *facts: Fact) -> None:
        for part in (part for fact in facts for part in fact.parts()):
            if (key := normal(part.formula)) != TRUE:
                self.known.setdefault(key, part)

    def knowing(self, *facts: Fact) -> Context:
        return Context(self.session, facts, self)

    def using(self, *facts: Fact) -> Context:
        """Knowing these facts too, from which the next goal should follow."""
        inner = self.knowing(*facts)
        inner.focus = [part.formula for fact in facts for part in fact.parts() if is_ground(part.formula)]
        return inner

    def home(self, node: Term | Formula) -> Context:
        """The outermost context that has all its variables. What is derived there serves most often."""
        free = variables(node)
        return next(c for c in reversed(self.chain()) if c.outer is None or not free.isdisjoint(c.names))

    def once(self, key: Hashable, compute: Callable[[], T]) -> T | None:
        """Remember a result. While it is being computed it is None, so no search can loop."""
        if key not in self.memory:
            self.memory[key] = None
            try:
                self.memory[key] = compute()
            except OutOfWork:
                del self.memory[key]
                raise
        return cast(T | None, self.memory[key])

    def find(self, formula: Formula) -> Fact | None:
        """The formula, if the kernel would take it as known."""
        key = normal(formula)
        for context in self.chain():
            if key in context.known:
                return context.known[key]
        if isinstance(key, And):
            return together(formula, *map(self.find, key.parts))
        if isinstance(key, Or):
            return together(formula, next(filter(None, map(self.find, key.parts)), None))
        return None

    def prove(self, goal: Formula, effort: Effort) -> Fact | None:
        return self.find(goal) or self.session.search(self, goal, effort)

    def plain_facts(self, names: frozenset[str]) -> list[Fact]:
        """What is known of plain numbers, as far as it is connected with these variables."""
        left = [fact for fact in self.facts() if is_ground(fact.formula) and is_plain(normal(fact.formula))]
        found: list[Fact] = []
        while near := [f for f in left if not variables(f.formula) or variables(f.formula) & names]:
            found, left = found + near, [fact for fact in left if fact not in near]
            names = names.union(*(variables(fact.formula) for fact in near))
        return found

    def leaf(self, facts: Sequence[Fact], goal: Formula, work: int | None = None) -> Fact | None:
        """By a scalar proof from just these facts, which must also show that each has a value."""
        session, work = self.session, work or self.session.leaf_work
        # A small main goal that no sample point breaks is most likely on the way to a proof.
        promising = work == session.leaf_work and len(facts) <= _SMALL
        before = session.leaves.spent
        found = session.leaves.prove(self.scope, facts, goal, _BONUS * work if promising else work)
        if promising and (spent := session.leaves.spent - before) > SIDE_WORK:
            session.extend(spent)
        if found is None:
            session.charge(50 * len(facts))
        return found

    def by(self, rule: str, effort: Effort = Effort.GLANCE, /, **choices: Any) -> Fact | None:
        """Apply a rule that has no block, and prove its premises."""
        self.session.charge(300)
        read = {key: x.statement if isinstance(x, Lemma) else x for key, x in choices.items()}
        try:
            inference = RULES[rule].infer(self.scope, **read)
        except Rejected:
            return None
        premises = []
        for premise in inference.premises:
            if (found := self.prove(premise, effort)) is None:
                return None
            premises.append(found)
        fact = Fact(inference.conclusion, rule, choices, tuple(premises))
        if inference.variable:
            self.session.scope = self.scope.with_name(*inference.variable)
            self.session.witnesses[inference.variable[0]] = fact
            self.names.add(inference.variable[0])
        return fact

    def within(
        self, rule: str, inside: Callable[[Context, Formula], Fact | None], /, **choices: Any
    ) -> Fact | None:
        """Apply a rule that has a block. `inside` proves the block's goal in the block's context."""
        try:
            inference = RULES[rule].infer(self.scope, **choices)
        except Rejected:
            return None
        if inference.block is None:
            return None
        inner = self.knowing(*map(Fact, inference.block.assumed))
        if inference.variable:
            self.session.scope = self.scope.with_name(*inference.variable)
            inner.names.add(inference.variable[0])
        found = inside(inner, inference.block.goal)
        return found and Fact(inference.conclusion, rule, choices, (), found)

    def for_all(
        self, goal: Quantified, inside: Callable[[Context, Formula, Term], Fact | None]
    ) -> Fact | None:
        """`inside` also gets the new variable."""
        (stem,) = variables(goal.variable)
        name = self.session.new_name(stem.rstrip("_0123456789") or "i")
        value = substitute(goal.variable, {stem: Var(name)})
        return self.within("generalise", lambda inner, body: inside(inner, body, value), of=goal, name=name)

    def index(self, first: Term, last: Term) -> Index:
        """A new index in a range, for when the formula to prove of it is not yet chosen."""
        i = Var(self.session.new_name("t"))
        self.session.scope = self.scope.with_name(i.name, Sort.INT)
        inner = self.knowing(*map(Fact, within(i, (first, last))))
        inner.names.add(i.name)
        return Index(self, inner, i, first, last)

    def logic(self, goal: Formula, *facts: Fact | None) -> Fact | None:
        """By the meaning of `and`, `or` and `not`, if all the facts were derived."""
        if (joined := together(goal, *facts)) is None:
            return None
        return self.knowing(*joined.premises).by(
            "logic", given=[f.formula for f in joined.premises], then=goal
        )

    def cases(
        self, on: Formula, goal: Formula, *insides: Callable[[Context, Formula], Fact | None]
    ) -> Fact | None:
        """Prove the goal where the condition holds by the first function, and elsewhere by the last."""
        holds = self.within("assume", insides[0], that=on, then=goal)
        return holds and self.logic(goal, holds, self.within("assume", insides[-1], that=Not(on), then=goal))

    def rewritten(self, goal: Formula, old: Term, new: Term, *facts: Fact | None) -> Fact | None:
        """From `old == new`, and from the goal with the new term for the old."""
        joined = together(goal, *facts)
        return joined and self.knowing(*joined.premises).by("equal", old=old, new=new, then=goal)

    def law(
        self, given: Sequence[str], show: str, facts: Sequence[Fact | None], **values: Term
    ) -> Fact | None:
        """An instance of a fact about numbers, which is proved once. In it m and n are integers."""
        if (joined := together(TRUE, *facts)) is None:
            return None
        lemma = proved_law(tuple(given), show, tuple(values))
        if lemma is None:
            return None
        chosen = {name: Value(term) for name, term in values.items()}
        return self.knowing(*joined.premises).by("lemma", claim=lemma, values=chosen)


Prove = Callable[[Context, Formula, Effort], Fact | None]


@dataclass(frozen=True)
class Index:
    outer: Context
    inner: Context
    variable: Var
    first: Term
    last: Term

    def sum(self, body: Term) -> App:
        return app("sum", body, self.variable, self.first, self.last)

    def every(self, body: Formula, fact: Fact | None) -> Fact | None:
        """From a fact about the index, that it holds throughout the range."""
        goal = Quantified(True, body, self.variable, (self.first, self.last))
        return fact and Fact(goal, "generalise", {"of": goal, "name": self.variable.name}, (), fact)

    def summed(self, body: Term, op: str, fact: Fact | None) -> Fact | None:
        """From `body op 0` for the index, the same for the sum."""
        every = self.every(Cmp(op, body, ZERO), fact)
        return every and self.outer.knowing(every).by("termwise", of=self.sum(body), relation=op)
