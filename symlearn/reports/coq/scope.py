"""All that is known at one place in a proof, kept in normal form as more becomes known."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from symlearn.kernel.language.terms import (
    FALSE,
    FOLDS,
    And,
    App,
    Cmp,
    Formula,
    Not,
    Or,
    Quantified,
    Term,
    Var,
    add,
    app,
    compare,
    disjunction,
    fold_parts,
    fresh,
    mul,
    sub,
    substitute,
    subterms,
    variables,
)
from symlearn.kernel.scalar.algebra import ONE, atom, raised, variable
from symlearn.kernel.scalar.facts import ABSURD, Fact
from symlearn.kernel.scalar.shapes import common_factor
from symlearn.reports.coq import syntax
from symlearn.reports.coq.identities import Equations
from symlearn.reports.coq.normal import Normal, Normaliser, Rewriting
from symlearn.reports.coq.shapes import number, shape, stated
from symlearn.reports.coq.statements import OutOfReach, negation, whole
from symlearn.reports.coq.steps import Block, Lambda, Piece, Step, block, new_variable
from symlearn.reports.coq.syntax import Names

Known = tuple[Formula, Step]
MAX_WRITTEN_OUT = 64  # terms of a sum or product
_MAX_ROUNDS = 8
_TAILS = ("binom_ge", "binom_le")
_OPERATIONS = {"sum": "Rplus 0", "prod": "Rmult 1"}


@dataclass(frozen=True)
class Knowledge:
    names: Names
    facts: Mapping[Fact, Step] = field(default_factory=dict)
    wholes: Mapping[Term, Step] = field(default_factory=dict)
    equations: Equations = field(default_factory=dict)
    # Disjunctions, facts about each index, and comparisons whose terms are not yet known to have values.
    waiting: Mapping[Formula, Step] = field(default_factory=dict)
    superseded: frozenset[Fact] = frozenset()  # facts that have a simpler form among the others


class Scope(Normaliser):
    def __init__(self, knowledge: Knowledge) -> None:
        super().__init__(knowledge.names, knowledge.facts, knowledge.wholes, knowledge.equations)
        self.knowledge = knowledge

    def binding(self, name: str, text: str) -> Scope:
        """The name stands for something new, so all that was known of it is forgotten."""
        old = self.knowledge
        return Scope(
            Knowledge(
                {**old.names, name: text},
                {known: why for known, why in old.facts.items() if name not in known.expr.free},
                {term: why for term, why in old.wholes.items() if name not in variables(term)},
                {
                    x: found
                    for x, found in old.equations.items()
                    if name not in variables(x) | variables(found[0])
                },
                {formula: why for formula, why in old.waiting.items() if name not in variables(formula)},
            )
        )

    def abbreviating(self, name: str, value: Term) -> Scope:
        return self.binding(name, syntax.argument(value, self.names))

    def replacing(self, term: Term, value: Term, why: Step) -> Scope:
        return Scope(replace(self.knowledge, equations={**self.equations, term: (value, why)})).knowing()

    def with_facts(self, facts: Mapping[Fact, Step]) -> Scope:
        if facts.keys() <= self.facts.keys():
            return self
        return Scope(replace(self.knowledge, facts={**facts, **self.facts})).knowing()

    def knowing(self, *news: Known) -> Scope:
        scope = self
        for _ in range(_MAX_ROUNDS):
            grown = scope._grown([*scope.knowledge.waiting.items(), *news])
            if grown == scope.knowledge:
                break
            scope, news = Scope(grown), ()
        return scope

    def _grown(self, formulas: Iterable[Known]) -> Knowledge:
        facts, wholes, superseded = dict(self.facts), dict(self.wholes), set(self.knowledge.superseded)
        waiting: dict[Formula, Step] = {}
        for formula, why in (part for known in formulas for part in self._parts(*known)):
            if formula == FALSE:
                facts.setdefault(ABSURD, self.linear(stated(ABSURD), why))
            elif isinstance(formula, Cmp) and formula == whole(formula.right):
                with suppress(OutOfReach):
                    e, equal = self.normal(formula.right)
                    wholes.setdefault(shape(e), self.by(whole(shape(e)), "whole_is (eq_sym", equal, ")", why))
            elif not (isinstance(formula, Cmp) and self._read(formula, why, facts)):
                waiting.setdefault(formula, why)
        for known, why in self.facts.items():
            with suppress(OutOfReach):
                if known not in superseded and (simpler := self._read(stated(known), why, facts)):
                    if simpler != known:
                        superseded.add(known)
                    else:
                        facts = self.consequences(known, why) | facts
        return Knowledge(self.names, facts, wholes, self.equations, waiting, frozenset(superseded))

    def _read(self, comparison: Cmp, why: Step, facts: dict[Fact, Step]) -> Fact | None:
        try:
            known, equal = self.compared(comparison)
        except OutOfReach:
            return None
        constant = known.expr.rational
        if known not in facts and (constant is None or (constant > 0) - (constant < 0) not in known.signs):
            facts[known] = why if stated(known) == comparison else self.linear(stated(known), why, equal)
        return known

    def _parts(self, formula: Formula, why: Step) -> Iterator[Known]:
        """Split conjunctions, and drop from a disjunction what is plainly false."""
        if isinstance(formula, Not):
            if not isinstance(formula.part, Quantified):
                yield from self._parts(negation(formula.part), self.moved_in(formula.part, why))
        elif isinstance(formula, And):
            for part in formula.parts:
                yield from self._parts(part, self.logic(part, why))
        elif not isinstance(formula, Or) or not formula.parts:
            yield formula, why
        elif not self.plainly(formula):
            refuted = {part: found for part in formula.parts if (found := self.plainly(Not(part)))}
            rest = disjunction(part for part in formula.parts if part not in refuted)
            yield from (
                self._parts(rest, self.logic(rest, why, *refuted.values())) if refuted else [(formula, why)]
            )

    def moved_in(self, formula: Formula, false: Step) -> Step:
        """From `not formula` to its negation."""
        return (self.linear if isinstance(formula, Cmp) else self.logic)(negation(formula), false)

    def moved_out(self, formula: Formula, opposite: Step) -> Step:
        return (self.linear if isinstance(formula, Cmp) else self.logic)(Not(formula), opposite)

    def plainly(self, formula: Formula) -> Step | None:
        """Why the formula holds, if that needs no new assumption."""
        match formula:
            case Cmp():
                with suppress(OutOfReach):
                    if formula == whole(formula.right) and (why := self.whole(formula.right)):
                        return why
                return self.holds(formula)
            case Not(Quantified()) | Quantified():
                return self.knowledge.waiting.get(formula)
            case Not(part):
                return (why := self.plainly(negation(part))) and self.moved_out(part, why)
            case Or(parts):
                return (why := next(filter(None, map(self.plainly, parts)), None)) and self.logic(
                    formula, why
                )
        reasons = []
        for part in formula.parts:
            if (why := self.plainly(part)) is None:
                return None
            reasons.append(why)
        return self.logic(formula, *reasons)

    def each_index(self, name: str, first: Term, last: Term) -> Index:
        """A new integer between the limits, which do not mention its name."""
        i, text = Var(name), new_variable(name)
        inner = self.binding(name, text)
        needs = [whole(i), Cmp("<=", first, i), Cmp("<=", i, last)]
        assumptions = [inner.assumed(need) for need in needs]
        inner = inner.knowing(*zip(needs, assumptions, strict=True))
        instances = []
        for formula, why in inner.knowledge.waiting.items():
            if isinstance(formula, Quantified) and isinstance(formula.variable, Var):
                low, high = (
                    inner.holds(Cmp("<=", formula.limits[0], i)),
                    inner.holds(Cmp("<=", i, formula.limits[1])),
                )
                if low and high:
                    body = substitute(formula.body, {formula.variable.name: i})
                    instances.append((body, inner.by(body, why, i, assumptions[0], low, high)))
        return Index(inner.knowing(*instances), text, assumptions)

    def fold(self, term: App) -> Normal:
        body, index, first, last = fold_parts(term)
        function, operation = Lambda(index, body), _OPERATIONS[term.op]
        a, b = self.normal(first), self.normal(last)
        if (shape(a.expr), shape(b.expr)) != (first, last):
            plain = app(term.op, body, Var(index), shape(a.expr), shape(b.expr))
            return self.through(
                term,
                self.rewriting(term, plain, "f_equal2 (", syntax.NAMES[term.op], function, ")", a.why, b.why),
            )
        length, unit = add(sub(last, first), 1), number(0 if term.op == "sum" else 1)
        if why := self.holds(Cmp("<=", length, number(0))):
            return self.through(term, self.rewriting(term, unit, "fold_empty", operation, function, why))
        n, counted = self.normal(length)
        if (q := n.rational) is not None and q.q == 1 and q <= MAX_WRITTEN_OUT:
            value: Term = unit
            places = [first]
            while len(places) < q:
                places.append(add(places[-1], 1))
            for place in reversed(places):
                value = (add if term.op == "sum" else mul)(substitute(body, {index: place}), value)
            return self.through(
                term, self.rewriting(term, value, "fold_unrolled", operation, function, int(q), counted)
            )
        return self._long_fold(term)

    def _without_folds(self) -> Scope:
        """To read facts about a sum inside its own body would never end."""

        def plain(formula: Formula) -> bool:
            return not any(isinstance(x, App) and x.op in FOLDS for x in subterms(formula))

        facts = {known: why for known, why in self.facts.items() if plain(stated(known))}
        waiting = {formula: why for formula, why in self.knowledge.waiting.items() if plain(formula)}
        return Scope(replace(self.knowledge, facts=facts, waiting=waiting))

    def _of_binomials(self, term: App, start: Step) -> Rewriting | None:
        """A sum of consecutive binomial coefficients is a difference of two values of `sauer`."""
        body, index, first, last = fold_parts(term)
        if term.op != "sum" or not isinstance(body, App) or body.op != "binomial":
            return None
        n, k = body.args
        end, occupied = self.whole(last), self.holds(Cmp("<=", first, last))
        if k != Var(index) or index in variables(n) or end is None or occupied is None:
            return None
        value = App("+", (app("sauer", n, last), app("neg", app("sauer", n, sub(first, 1)))))
        return self.rewriting(term, value, "sauer_between", n, start, end, occupied)

    def tail_ranges(self, node: Term | Formula) -> Iterator[Known]:
        """Each binomial tail in it lies between 0 and 1."""
        for tail in subterms(node):
            if isinstance(tail, App) and tail.op in _TAILS and tail.free <= self.names.keys():
                n, p, t = tail.args
                if tail.op == "binom_le":
                    p, t = App("+", (number(1), app("neg", p))), App("+", (n, app("neg", t)))
                needs = [whole(n), compare(0, "<=", n), compare(0, "<=", p), compare(p, "<=", 1)]
                if len(reasons := list(filter(None, map(self.plainly, needs)))) == len(needs):
                    between = And((compare(0, "<=", tail), compare(tail, "<=", 1)))
                    yield between, self.by(between, "tail_range", t, *reasons)

    def _long_fold(self, term: App) -> Normal:
        """Put the body in normal form, and take out of a sum what does not depend on the index."""
        body, index, first, last = fold_parts(term)
        name = fresh("i", term.free)
        if index != name:
            renamed = app(term.op, substitute(body, {index: Var(name)}), Var(name), first, last)
            return self.through(term, (renamed, self.same(term, renamed)))
        if (start := self.whole(first)) is None:
            raise OutOfReach("a limit of a sum or product is not known to be an integer")
        each = self._without_folds().each_index(name, first, last)
        e, equal = each.scope.normal(body)
        common, rest = common_factor(e, variable(name).atoms[0], True) if term.op == "sum" else (ONE, e)
        plain = app(term.op, shape(rest), Var(name), first, last)
        if plain == term and common == ONE:
            if rewriting := self._of_binomials(term, start):
                return self.through(term, rewriting)
            limits = self.normal(first).expr, self.normal(last).expr
            return Normal(raised(atom(term.op, e, variable(name), *limits)), self.same(term))
        target = shape(e) if common == ONE else mul(shape(common), shape(rest))
        termwise = each.closed(each.scope.linear(Cmp("==", body, target), equal))
        proof: list[Piece] = [
            "(fold_same",
            _OPERATIONS[term.op],
            Lambda(name, body),
            Lambda(name, target),
            start,
            termwise,
            ")",
        ]
        if common == ONE:
            return self.through(term, self.rewriting(term, plain, *proof))
        scaled: list[Piece] = ["(Sum_scaled", shape(common), Lambda(name, shape(rest)), first, last, ")"]
        return self.through(
            term, self.rewriting(term, mul(shape(common), plain), "eq_trans", *proof, *scaled)
        )


@dataclass(frozen=True)
class Index:
    scope: Scope
    text: str
    assumptions: list[Step]

    def closed(self, result: Step) -> Block:
        return block(self.assumptions, result, [self.text])
