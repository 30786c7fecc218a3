"""Show what a rule needs: by signs where the kernel dropped the goal, and else by the step that proves it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from symlearn.kernel.language.terms import (
    And,
    Cmp,
    Formula,
    Not,
    Or,
    Quantified,
    Term,
    Var,
    disjunction,
    fresh,
    substitute,
    variables,
)
from symlearn.kernel.scalar.facts import ABSURD, Fact, condition_text
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.replay import Task
from symlearn.reports.coq.scope import Known, Scope
from symlearn.reports.coq.shapes import shape, stated
from symlearn.reports.coq.statements import OutOfReach, all_of, domain, negation
from symlearn.reports.coq.steps import Step, block

_MAX_SPLITS = 3  # nested splits of disjunctions, for one comparison


@dataclass
class Work:
    scope: Scope
    tasks: Sequence[Task]  # the goals that the certificate proves here
    follow: Callable[[Task, Scope], Step]  # why the conclusion of one holds, where its hypotheses do
    splits: int = _MAX_SPLITS

    def within(self, scope: Scope) -> Work:
        return replace(self, scope=scope)

    def learn(self, *news: Known) -> None:
        self.scope = self.scope.knowing(*news)

    def establish(self, formula: Formula) -> Step:
        """Show it, and know it from now on."""
        why = self.show(formula)
        self.learn((formula, why))
        return why

    def define(self, *terms: Term) -> None:
        self.establish(all_of(map(domain, terms)))
        self.bound_tails(*terms)

    def bound_tails(self, *nodes: Term | Formula) -> None:
        if news := [known for node in nodes for known in self.scope.tail_ranges(node)]:
            self.learn(*news)

    def supposing(self, formula: Formula, then: Callable[[Work], Step]) -> Step:
        assumption = self.scope.assumed(formula)
        return block([assumption], then(self.within(self.scope.knowing((formula, assumption)))))

    def cases(self, on: Formula, wanted: Formula, then: Callable[[Work], Step] | None = None) -> Step:
        branches = [self.supposing(case, then or (lambda work: work.show(wanted))) for case in (on, Not(on))]
        return self.scope.by(wanted, "by_cases", *branches)

    def show(self, formula: Formula) -> Step:
        if why := self.scope.plainly(formula):
            return why
        if conflict := self.scope.conflict:
            return self.scope.by(formula, "False_ind _", conflict)
        match formula:
            case Cmp() | Or(()):
                return self._from_tasks(formula)
            case Not(part):
                return self.scope.moved_out(part, self.show(negation(part)))
            case And(parts):
                reasons = [*map(self.establish, parts[:-1]), self.show(parts[-1])]
                return self.scope.logic(formula, *reasons)
            case Or((first, *others)):
                opposite = first.part if isinstance(first, Not) else Not(first)
                return self.scope.logic(
                    formula, self.supposing(opposite, lambda work: work.show(disjunction(others)))
                )
            case Quantified(_, body, Var(index), (first, last)):
                name = fresh(index, variables(formula))
                return self.scope.by(
                    formula, self.for_each(name, first, last, substitute(body, {index: Var(name)}))
                )
        raise OutOfReach("a quantifier is not translated")

    def for_each(self, name: str, first: Term, last: Term, formula: Formula, *terms: Term) -> Step:
        """Show a formula for each index in a range, after showing that the terms have values there."""
        each = self.scope.each_index(name, first, last)
        inner = self.within(each.scope)
        inner.define(*terms)
        return each.closed(inner.show(formula))

    def _from_tasks(self, wanted: Formula) -> Step:
        before, problem = self.scope, None
        self.bound_tails(wanted)
        if self.scope is not before and (why := self.scope.plainly(wanted)):
            return why
        for task in self._likeliest_first(wanted):
            try:
                if entered := self._entered(task[1]):
                    self.tasks = [other for other in self.tasks if other is not task]
                    why = self.follow(task, entered)
                    self.scope = self.scope.with_facts({task[1].show: why})
                    if self.scope.plainly(wanted) or self.scope.conflict:
                        return self.show(wanted)
            except OutOfReach as error:
                problem = problem or error
        if problem:
            raise problem
        if isinstance(wanted, Cmp):
            denial = self.scope.assumed(Not(wanted))
            if conflict := self.scope.knowing((Not(wanted), denial)).conflict:
                return self.scope.by(wanted, "NNPP _", block([denial], conflict))
        for formula in self.scope.knowledge.waiting if self.splits else ():
            if isinstance(formula, Or):
                with suppress(OutOfReach):
                    return replace(self, splits=self.splits - 1).cases(formula.parts[0], wanted)
        missing = self.scope.compared(wanted)[0] if isinstance(wanted, Cmp) else None
        raise OutOfReach(
            f"no reason was found for {condition_text(missing) if missing else 'a contradiction'}"
        )

    def _likeliest_first(self, wanted: Formula) -> Iterator[Task]:
        """Goals that conclude just this, then those about the same atoms, and then the others."""

        def distance(task: Task) -> int:
            try:
                goal = self.scope.compared(stated(task[1].show))[0] if self._speaks_of(task[1]) else ABSURD
                target = self.scope.compared(wanted)[0] if isinstance(wanted, Cmp) else ABSURD
            except OutOfReach:
                return 3
            return 0 if goal == target else 1 if goal.expr.atoms == target.expr.atoms else 2

        return iter(sorted(self.tasks, key=distance))

    def _speaks_of(self, goal: Goal) -> bool:
        return goal.show.expr.free <= self.scope.names.keys()

    def _entered(self, goal: Goal) -> Scope | None:
        """The scope with the goal's hypotheses, if they plainly hold and its conclusion has a value."""
        scope = self.scope
        if not goal.free <= scope.names.keys() or not all(
            scope.whole(Var(n)) for n in goal.integers & goal.free
        ):
            return None
        facts: dict[Fact, Step] = {}
        for known in goal.facts:
            if (why := scope.shown(known) or scope.holds(stated(known))) is None:
                return None
            facts[known] = why
        inner = Work(scope.with_facts(facts), (), self.follow, 0)
        try:
            inner.define(shape(goal.show.expr))
        except OutOfReach:
            return None
        return inner.scope
