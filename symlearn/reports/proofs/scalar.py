"""A proof of format 1: each line states a goal and how it is reduced, with side goals indented."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from symlearn.kernel.language.terms import Formula, Term, Var, conjunction, substitute
from symlearn.kernel.scalar.algebra import ONE, Expr, product, together, vanishes
from symlearn.kernel.scalar.calculus import derivative
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.facts import ABSURD, Condition, Fact
from symlearn.kernel.scalar.goals import Goal, goals, refuting
from symlearn.kernel.scalar.replay import Inference, Replay, Task
from symlearn.notation.authors import Phrasing, Vocabulary
from symlearn.reports.proofs.lines import Line, Mathematics, Words, listed, say
from symlearn.reports.proofs.reasons import bare_estimate, instance, reason, scaling
from symlearn.reports.proofs.roles import (
    cases_of,
    ends_of,
    estimate_of,
    is_routine,
    main_of,
    remainder_of,
    step_of,
)

BY_SIGNS = "by algebra, and the signs and ranges that the hypotheses give"
_ROOT, _NEED, _DEFINED = ("show",), ("need",), ("for each term to have a value, show",)
_ROOTS = (*_ROOT, *_DEFINED)
_OPEN_ABOUT_HYPOTHESES = ("lemma", "have", "both_sides", "generalise", "rewrite")  # each says what it adds
_ROUND = 1000  # a bound with larger numbers only encloses an irrational one
_MOST_CASES = 4  # up to so many, a case that needs no step still has its line


@dataclass(frozen=True)
class _Place:
    """Where a goal stands in the explanation."""

    head: Words  # such as "then", or "case x > 0"
    depth: int
    known: Vocabulary
    hidden: tuple[tuple[str, Term], ...]  # variables that are shown as the terms they stand for
    given: tuple[Condition, ...]  # the hypotheses that the reader has
    shown: tuple[Fact | Mathematics, ...] = ()  # the goal that the reader has in mind, in either form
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
        if rest := self._unchanged_after(run):
            yield from self.lines(
                rest, replace(place, shown=(*place.shown, rest[1].show) if goal.show in place.shown else ())
            )
            return
        if place.head == _NEED and _is_rational(goal) and is_routine(self.proof, [task]):
            run, reasons = [], say("by algebra")
        elif task in self.told and parts:
            run, reasons = [], say("as above")
        else:
            smaller, reasons = self._reasons(run, place, phrasing)
        self.told.update(run)
        show = _stated(goal, place, phrasing, smaller)
        is_split_alone = bool(run) and not parts and bool(cases_of(goal, self.proof.inferences[task][0]))
        ending = ["; each case is immediate"] if is_split_alone else []
        line = place.line(*_label(goal, place, show, smaller is not None), ": ", *reasons, *ending)
        yield replace(line, is_final=place.head == _ROOT)
        if is_split_alone or not run:
            return
        after = replace(place, given=goal.given, shown=(goal.show, place.unhidden(show)), is_case=False)
        # What remains of a case or a side goal is indented with that goal's own side goals.
        onwards = place.depth if place.head[0] in (*_ROOTS, "then") else place.depth + 1
        for step in run:
            inference = self.proof.inferences[step][0]
            if inference.rule in ("change", "generalise"):
                after = replace(after, known=after.known.without(inference.choices["name"]))
            yield from self._branches(step, after, phrasing)
            main = main_of(step[1], inference)
            if main and inference.rule in _OPEN_ABOUT_HYPOTHESES:
                after = replace(after, given=main.given)
            if main and inference.rule == "change":
                after = _after_change(after, inference, main, phrasing)
        last = run[-1][1]
        if rest := self._following(run[-1]):
            head = ("then", *_at(last, inference, rest[1], phrasing, " "))
            yield from self.lines(rest, replace(after, head=head, depth=onwards))
        elif clear := _left_to_signs(last, inference):
            why = "by signs and ranges" if clear.expr.free else "by evaluation"
            yield replace(after, depth=onwards).line("then", " ", phrasing.comparison(clear), ": ", why)

    def _branches(self, step: Task, place: _Place, phrasing: Phrasing) -> Iterator[Line]:
        """The side goals of a step, and then its cases."""
        goal, (inference, parts) = step[1], self.proof.inferences[step]
        main, cases = main_of(goal, inference), cases_of(goal, inference)
        inside = replace(place, depth=place.depth + 1)
        if inference.rule == "induction" and not ends_of(goal, inference):
            base = phrasing.term(inference.choices["base"])
            yield inside.line(*say("at {n} = {base}: immediate", n=Var(inference.choices["name"]), base=base))
        for part in dict.fromkeys(parts):
            if part[1] == main or any(part[1] in left for _, left in cases):
                continue
            if part[1].show.op == "!=" and _is_rational(part[1]) and is_routine(self.proof, [part]):
                continue
            if part == self._estimate(step):
                if not self._is_one_lemma(part):
                    yield from self.lines(part, replace(inside, head=("for that",), shown=(part[1].show,)))
            elif part[1] == step_of(goal, inference):
                yield from self.lines(part, replace(inside, head=("for the step,",), shown=()))
            elif at := _at(goal, inference, part[1], phrasing):
                yield from self.lines(part, replace(inside, head=at))
            else:
                needed = self._rescaled(part) if inference.rule in ("monotone", "concave") else part
                yield from self.lines(needed, replace(inside, head=_NEED, shown=()))
        if inference.rule == "induction" and not step_of(goal, inference):
            yield inside.line("for the step: by algebra, signs and the induction hypothesis")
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

    def _unchanged_after(self, run: Sequence[Task]) -> Task | None:
        """The next goal, if the steps only multiply and divide by the same factors."""
        steps = [self.proof.inferences[step] for step in run]
        if any(inference.rule != "scale" or len(parts) != 1 for inference, parts in steps):
            return None
        by = together(product(inference.choices["by"] for inference, _ in steps))
        return self._following(run[-1]) if by == ONE else None

    def _estimate(self, step: Task) -> Task | None:
        """The goal that an estimate holds, if it takes a step."""
        inference, parts = self.proof.inferences[step]
        own = step[1].asking(estimate_of(step[1], inference)) if inference.rule == "exceeds" else []
        return next((part for part in parts if [part[1]] == own), None)

    def _is_one_lemma(self, task: Task) -> bool:
        inference, parts = self.proof.inferences[task]
        return inference.rule == "lemma" and not parts

    def _using(self, step: Task, phrasing: Phrasing) -> Words:
        """An estimate, or the lemma that gives it at once."""
        goal, inference, argued = step[1], self.proof.inferences[step][0], self._estimate(step)
        if argued and self._is_one_lemma(argued):
            return ("use ", *instance(self.proof.inferences[argued][0], phrasing))
        used = estimate_of(goal, inference) if argued else bare_estimate(goal, inference)
        return ("use ", phrasing.formula(used))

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
            cites = {*rules[:-1]} == {"lemma"} and rules[-1] in ("lemma", "rewrite")
            if not rescales and not (cites and following[1].show == task[1].show):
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
            if inference.rule == "exceeds":
                reasons.append(self._using(step, phrasing))
            elif inference.rule != "rewrite" or step == run[0]:  # else the lemma has stated the equation
                reasons.append(reason(goal, inference, phrasing))
            by = ONE
        reasons += [] if by == ONE else [scaling(by, phrasing)]
        return smaller, listed(reasons, last=", and ") or ("put it over one denominator",)

    def _rescaled(self, task: Task) -> Task:
        """A slope has been shown already, so its sign is taken up without the factors that are positive."""
        inference, parts = self.proof.inferences[task]
        only_scales = inference.rule == "scale" and [x[1] for x in parts] == [main_of(task[1], inference)]
        return self._rescaled(parts[0]) if only_scales else task


def _after_change(place: _Place, inference: Inference, main: Goal, phrasing: Phrasing) -> _Place:
    """The reader rewrites the hypotheses, and is only told the range of the new variable."""
    c = inference.choices
    known = place.known.changed(c["old"], phrasing.term(c["backward"]))

    def is_range(x: Condition) -> bool:
        is_plain = isinstance(x, Fact) and all(abs(k) < _ROUND for k in x.expr.terms.values())
        return is_plain and isinstance(x, Fact) and list(x.expr.atoms) == [c["name"]]

    return replace(place, known=known, given=tuple(x for x in main.given if not is_range(x)))


def _left_to_signs(goal: Goal, inference: Inference) -> Fact | None:
    """What remains of a goal and needs no step, unless it is only a comparison of numbers."""
    left = remainder_of(goal, inference)
    if left is None or left == goal.show or (margin := goal.context.try_simplify(left.expr)) is None:
        return None
    return Fact(margin, left.op) if margin.atoms else None


def _is_rational(goal: Goal) -> bool:
    return all(a.op in ("var", "poly") or not a.free for a in goal.show.expr.inside)


def _at(goal: Goal, inference: Inference, part: Goal, phrasing: Phrasing, space: str = "") -> Words:
    end = ends_of(goal, inference).get(part)
    if end is None:
        return ()
    if inference.rule == "monotone" and not derivative(goal.show.expr, inference.choices["name"]).atoms:
        return ()  # the step has stated the bound
    return say(space + "at {x} = {end},", x=Var(inference.choices["name"]), end=phrasing.term(end))


def _stated(goal: Goal, place: _Place, phrasing: Phrasing, smaller: Expr | None) -> Formula:
    if smaller is not None:
        return phrasing.sides(goal.show, smaller)
    return phrasing.formula(goal.show) if place.head == _ROOT else phrasing.comparison(goal.show)


def _label(goal: Goal, place: _Place, show: Formula, is_split: bool) -> Words:
    """With `is_split`, the step needs the goal's sides as they are shown here."""
    new = place.news(goal)
    plain = Phrasing(place.known, PLAIN, goal.free if new else ())
    given = say(" if {x}", x=conjunction(map(plain.formula, new))) if new else ()
    if place.unhidden(show) in place.shown or (goal.show in place.shown and not is_split):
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
    integers, given = frozenset(proof.claim.integers), list(map(PLAIN.condition, proof.claim.given))
    start = goals(integers, given, ABSURD)
    place = _Place(_ROOT, 0, known, (), start[0].given if start else ())
    # The goals that show each term to be defined come first in a certificate, and last here.
    asked = refuting(integers, given, PLAIN.condition(proof.claim.show, False))
    lines = [line for task in proof.roots if task[1] in asked for line in narrator.lines(task, place)]
    defined = replace(place, head=_DEFINED)
    others = [line for task in proof.roots if task[1] not in asked for line in narrator.lines(task, defined)]
    once = (line for line, _ in groupby((lines or [Line(0, (BY_SIGNS,))]) + others))
    return [line.changed(known.in_style) for line in once]
