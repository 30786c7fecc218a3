"""A proof of format 1: each line states a goal and how it is reduced, with side goals indented."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from symlearn.kernel.language.terms import Formula, Term, Var, conjunction, substitute
from symlearn.kernel.scalar.algebra import ONE, Expr, together, vanishes
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.facts import ABSURD, Condition, Fact
from symlearn.kernel.scalar.goals import Goal, goals
from symlearn.kernel.scalar.replay import Inference, Replay, Task
from symlearn.notation.authors import Phrasing, Vocabulary
from symlearn.reports.proofs.lines import Line, Mathematics, Words, listed, say
from symlearn.reports.proofs.reasons import reason, scaling
from symlearn.reports.proofs.roles import cases_of, ends_of, estimate_of, main_of

BY_SIGNS = "by algebra, and the signs and ranges that the hypotheses give"
_ROOT, _NEED = ("show",), ("need",)
_MOST_CASES = 4  # up to so many, a case that needs no step still has its line


@dataclass(frozen=True)
class _Place:
    """Where a goal stands in the explanation."""

    head: Words  # such as "then", or "case x > 0"
    depth: int
    known: Vocabulary
    hidden: tuple[tuple[str, Term], ...]  # variables that are shown as the terms they stand for
    given: tuple[Condition, ...]  # the hypotheses that the reader has
    shown: Mathematics | None = None  # the goal that the reader has in mind
    is_case: bool = False  # its hypotheses follow from the head

    def unhidden(self, node: Mathematics) -> Mathematics:
        for name, value in reversed(self.hidden):
            node = substitute(node, {name: value})
        return node

    def line(self, *words: str | Mathematics) -> Line:
        return Line(self.depth, words).changed(self.unhidden)

    def news(self, goal: Goal) -> list[Condition]:
        """The goal's hypotheses that do not plainly follow from the reader's."""
        context = Goal(goal.integers, self.given, ABSURD).context
        new = (x for x in goal.given if x not in self.given and not self.is_case)
        return [x for x in new if not (isinstance(x, Fact) and context.shows(x))]


def acted_on(proof: Replay) -> set[str]:
    """The variables that a step speaks of as variables: it differentiates in them, say, or inducts."""
    steps = (x for x, _ in proof.inferences.values() if x.rule not in ("generalise", "eliminate"))
    return {x.choices[key] for x in steps for key in ("name", "old") if key in x.choices}


class _Narrator:
    def __init__(self, proof: Replay) -> None:
        self.proof, self.told, self.acted_on = proof, set[Task](), acted_on(proof)

    def lines(self, task: Task, place: _Place) -> Iterator[Line]:
        goal, parts = task[1], self.proof.inferences[task][1]
        phrasing = Phrasing(place.known, goal.context, goal.free)
        if len(parts) == 1 and (silent := self._silently(task, place, phrasing)):
            yield from self.lines(parts[0], silent)
            return
        run, smaller = self._run(task), None
        if place.head == _NEED and self._is_routine(task):
            run, reasons = [], say("by algebra")
        elif task in self.told and parts:
            run, reasons = [], say("as above")
        else:
            smaller, reasons = self._reasons(run, place, phrasing)
        self.told.update(run)
        show = _stated(goal, place, phrasing, smaller)
        is_split_alone = bool(run) and not parts and bool(cases_of(goal, self.proof.inferences[task][0]))
        ending = ["; each case is immediate"] if is_split_alone else []
        line = place.line(*_label(goal, place, show), ": ", *reasons, *ending)
        yield replace(line, has_claim=place.head == _ROOT)
        if not parts:
            return
        after = replace(place, given=goal.given, shown=place.unhidden(show), is_case=False)
        for step in run:
            inference = self.proof.inferences[step][0]
            if inference.rule in ("change", "generalise"):
                after = replace(after, known=after.known.without(inference.choices["name"]))
            yield from self._branches(step, after, phrasing)
            main = main_of(step[1], inference)
            if main and inference.rule in ("lemma", "have", "both_sides"):  # each has said what it adds
                after = replace(after, given=main.given)
        if run and (rest := self._following(run[-1])):
            head = ("then", *_at(run[-1][1], inference, rest[1], phrasing, " "))
            yield from self.lines(rest, replace(after, head=head))

    def _branches(self, step: Task, place: _Place, phrasing: Phrasing) -> Iterator[Line]:
        """The side goals of a step, and then its cases."""
        goal, (inference, parts) = step[1], self.proof.inferences[step]
        main, cases = main_of(goal, inference), cases_of(goal, inference)
        inside = replace(place, depth=place.depth + 1)
        for part in dict.fromkeys(parts):
            if part[1] == main or any(part[1] in left for _, left in cases):
                continue
            if inference.rule == "exceeds" and [part[1]] == goal.asking(used := estimate_of(goal, inference)):
                shown = place.unhidden(phrasing.comparison(used))
                yield from self.lines(part, replace(inside, head=("for that",), shown=shown))
            elif at := _at(goal, inference, part[1], phrasing):
                yield from self.lines(part, replace(inside, head=at))
            else:
                needed = self._rescaled(part) if inference.rule in ("monotone", "concave") else part
                yield from self.lines(needed, replace(inside, head=_NEED, shown=None))
        for condition, left in cases:
            case = replace(inside, head=say("case {x}", x=phrasing.formula(condition)), is_case=True)
            for part in dict.fromkeys(x for x in parts if x[1] in left):
                yield from self.lines(part, case)
            if not left and len(cases) <= _MOST_CASES:
                yield case.line(*case.head, ": immediate")
        if len(cases) > _MOST_CASES and not all(left for _, left in cases):
            yield inside.line("the other cases are immediate")

    def _silently(self, task: Task, place: _Place, phrasing: Phrasing) -> _Place | None:
        """The place of the next goal, if the step to it goes without saying."""
        goal, (inference, (rest,)) = task[1], self.proof.inferences[task]
        c, is_same = inference.choices, rest[1].show == goal.show
        if inference.rule == "generalise" and c["name"] not in self.acted_on | place.known.names:
            hidden = (*place.hidden, (c["name"], phrasing.term(c["target"])))
            is_plain = place.head != _ROOT and not place.news(goal)
            return replace(place, hidden=hidden, given=rest[1].given) if is_plain else None
        return place if is_same and inference.rule in ("forget", "eliminate", "scale", "exceeds") else None

    def _following(self, task: Task) -> Task | None:
        inference, parts = self.proof.inferences[task]
        main = main_of(task[1], inference)
        return next((part for part in parts if part[1] == main), None)

    def _run(self, task: Task) -> list[Task]:
        """The steps that share a line: those that rescale and one that applies a function, or else lemmas."""
        run, rules = [task], [self.proof.inferences[task][0].rule]
        while following := self._following(run[-1]):
            rules.append(self.proof.inferences[following][0].rule)
            rescales = {*rules} <= {"scale", "both_sides"} and rules.count("both_sides") <= 1
            if not rescales and ({*rules} != {"lemma"} or following[1].show != task[1].show):
                break
            run.append(following)
        return run

    def _reasons(self, run: Sequence[Task], place: _Place, phrasing: Phrasing) -> tuple[Expr | None, Words]:
        """The smaller side of the first goal, if a step depends on the choice of sides, and the steps."""
        reasons, by, smaller = list[Words](), ONE, None
        for step in run:
            goal, inference = step[1], self.proof.inferences[step][0]
            if inference.rule == "scale":
                by = together(by * inference.choices["by"])
                continue
            reasons += [] if by == ONE else [scaling(by, phrasing)]
            if inference.rule == "both_sides":
                smaller = together(inference.choices["right"] * by)
                quoted = phrasing.quoted(run[0][1].show) if place.head == _ROOT else None
                if quoted and not vanishes(quoted[1] - smaller):
                    reasons.append(
                        say("write it as {x}", x=phrasing.sides(goal.show, inference.choices["right"]))
                    )
                smaller = None if quoted else smaller
            reasons.append(reason(goal, inference, phrasing))
            by = ONE
        reasons += [] if by == ONE and reasons else [scaling(by, phrasing)]
        return smaller, listed(reasons, last=", and ")

    def _rescaled(self, task: Task) -> Task:
        """A slope has been shown already, so its sign is taken up without the factors that are positive."""
        inference, parts = self.proof.inferences[task]
        only_scales = inference.rule == "scale" and [x[1] for x in parts] == [main_of(task[1], inference)]
        return self._rescaled(parts[0]) if only_scales else task

    def _is_routine(self, task: Task) -> bool:
        """Whether the kernel showed it from the signs of rational functions alone."""
        inference, parts = self.proof.inferences[task]
        rational = all(a.op in ("var", "poly") or not a.free for a in task[1].show.expr.inside)
        return rational and inference.rule not in ("z3", "lemma") and all(map(self._is_routine, parts))


def _at(goal: Goal, inference: Inference, part: Goal, phrasing: Phrasing, space: str = "") -> Words:
    end = ends_of(goal, inference).get(part)
    if end is None:
        return (" for the step,",) if inference.rule == "induction" and space else ()
    return say(space + "at {x} = {end},", x=Var(inference.choices["name"]), end=phrasing.term(end))


def _stated(goal: Goal, place: _Place, phrasing: Phrasing, smaller: Expr | None) -> Formula:
    if smaller is not None:
        return phrasing.sides(goal.show, smaller)
    return phrasing.formula(goal.show) if place.head == _ROOT else phrasing.comparison(goal.show)


def _label(goal: Goal, place: _Place, show: Formula) -> Words:
    new = place.news(goal)
    plain = Phrasing(place.known, PLAIN, goal.free if new else ())
    given = say(" if {x}", x=conjunction(map(plain.formula, new))) if new else ()
    if place.unhidden(show) == place.shown:
        return (*place.head, *given)
    return (
        *place.head,
        ", " if place.is_case else " ",
        "a contradiction" if goal.show == ABSURD else show,
        *given,
    )


def scalar_lines(proof: Replay, known: Vocabulary) -> list[Line]:
    if proof.instances is not None:
        points = f" at all {proof.instances:,} points" if proof.claim.variables else ""
        return [Line(0, (f"by exact evaluation{points}",))]
    narrator = _Narrator(proof)
    start = goals(frozenset(proof.claim.integers), map(PLAIN.condition, proof.claim.given), ABSURD)
    place = _Place(_ROOT, 0, known, (), start[0].given if start else ())
    # The goals that show each term to be defined come first in a certificate, and last here.
    lines = [line for task in reversed(proof.roots) for line in narrator.lines(task, place)]
    return lines or [Line(0, (BY_SIGNS,))]
