"""Invariants of a sequence that is bounded by its previous term: its sign, and the solved recurrence."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from symlearn.claims.derive.context import Context, Effort
from symlearn.claims.derive.facts import Fact, positive
from symlearn.claims.derive.induction import by_induction
from symlearn.claims.derive.instances import instance
from symlearn.claims.derive.shapes import is_ground, margin, offset, solved, unknowns
from symlearn.kernel.language.sorts import is_infinite
from symlearn.kernel.language.terms import (
    ONE,
    ZERO,
    App,
    Cmp,
    Formula,
    Quantified,
    Term,
    Var,
    add,
    app,
    conjuncts,
    mul,
    sub,
    subterms,
)
from symlearn.kernel.logic.normal import as_term, expand, normal_term
from symlearn.kernel.logic.quantifiers import replaced
from symlearn.kernel.logic.sums import term_at
from symlearn.kernel.scalar.algebra import coefficients


class _Recurrence(NamedTuple):
    """`later op rate*before + rest` at each index t, where `before` is the member one place earlier."""

    every: Quantified  # the hypothesis
    before: App
    shift: int  # `before` is the member at t + shift
    op: str
    linear: tuple[Term, Term] | None  # the rate and the rest

    def member(self, index: Term) -> App:
        return App("entry", (self.before.args[0], normal_term(index)))

    @property
    def start(self) -> Term:
        return normal_term(add(self.every.limits[0], self.shift))

    def throughout(self, body: Formula) -> Quantified:
        """For each member that the recurrence reaches."""
        last = self.every.limits[1]
        end = last if is_infinite(last) else normal_term(add(last, self.shift + 1))
        return Quantified(True, body, self.every.variable, (self.start, end))

    def so_far(self, op: str, term: Term, index: Term) -> App:
        """The sum or product over the steps that lead to a member."""
        return app(op, term, self.every.variable, self.every.limits[0], sub(index, self.shift + 1))


def learn_invariants(context: Context) -> None:
    """They are guesses, and each is tried briefly."""
    for fact in list(context.facts()):
        for own in _recurrences(fact.formula):
            for alternatives in _guesses(own):
                guesses = map(own.throughout, alternatives)
                proofs = (context.find(x) or by_induction(context, x, Effort.SIDE) for x in guesses)
                context.learn(*islice(filter(None, proofs), 1))
            if own.linear and own.linear[1] == ZERO and own.every.variable in subterms(own.linear[0]):
                context.learn(
                    *filter(None, [_compounded(context, own, x) for x in _logarithms(own.linear[0])])
                )


def _recurrences(every: Formula) -> Iterator[_Recurrence]:
    if not (isinstance(every, Quantified) and every.every and every.limits) or is_infinite(every.limits[0]):
        return
    for part in conjuncts(positive(every.body)):
        if not is_ground(part) or (compared := margin(part)) is None:
            continue
        entries = [x for x in unknowns(part) if x.op == "entry" and len(x.args) == 2]
        for later in entries:
            before = App("entry", (later.args[0], normal_term(sub(later.args[1], 1))))
            if before not in entries or (shift := offset(before.args[1], every.variable)) is None:
                continue
            if (value := solved(compared[0], later)) is None:
                yield _Recurrence(every, before, shift, "", None)
                continue
            larger = coefficients(compared[0], expand(later).atoms[0])[1].terms[()] < 0
            op = "==" if compared[1] == "==" else "<=" if larger else ">="
            yield _Recurrence(every, before, shift, op, _as_linear(value, before))


def _as_linear(value: Term, before: App) -> tuple[Term, Term] | None:
    parts = coefficients(expand(value), expand(before).atoms[0])
    rate, rest = (as_term(parts[k]) if k in parts else ZERO for k in (1, 0))
    return None if parts.keys() - {0, 1} or before in (*unknowns(rate), *unknowns(rest)) else (rate, rest)


def _guesses(own: _Recurrence) -> Iterator[list[Formula]]:
    """Lists of alternatives, the strongest first."""
    now = own.member(own.every.variable)
    yield [Cmp(op, now, ZERO) for op in (">", ">=")]
    if own.linear and (bound := _solution(own, *own.linear)):
        yield [Cmp(own.op, now, bound)]
    if own.op:
        yield [Cmp(op, now, own.member(own.start)) for op in ("<=", ">=")]


def _solution(own: _Recurrence, rate: Term, rest: Term) -> Term | None:
    t, initial = own.every.variable, own.member(own.start)
    if rate == ONE:
        return add(initial, own.so_far("sum", rest, t))
    if t not in subterms(add(rate, rest)):
        power = app("^", rate, sub(t, own.start))
        geometric = ZERO if rest == ZERO else app("/", mul(rest, sub(1, power)), sub(1, rate))
        return add(mul(power, initial), geometric)
    return mul(initial, own.so_far("prod", rate, t)) if rest == ZERO else None


def _logarithms(rate: Term) -> Iterator[Term]:
    """Terms that may bound ln(rate): its tangent at 1, and its chord if an entry is 0 or 1."""
    if isinstance(rate, App) and rate.op == "exp":
        yield rate.args[0]
        return
    yield sub(rate, 1)
    if len(entries := unknowns(rate)) == 1 and normal_term(replaced(rate, entries[0], ZERO)) == ONE:
        yield mul(entries[0], app("ln", replaced(rate, entries[0], ONE)))


def _compounded(context: Context, own: _Recurrence, x: Term) -> Fact | None:
    """If each step multiplies by at most exp(x), all do by at most exp of the sum; and likewise at least."""
    t, op, initial = own.every.variable, own.op, own.member(own.start)
    step = Cmp(op, own.member(add(t, own.shift + 1)), mul(own.before, app("exp", x)))
    if not (each := context.prove(replace(own.every, body=step), Effort.SIDE)):
        return None

    def advance(here: Context, k: Var) -> Fact | None:
        total, earlier = own.so_far("sum", x, k), own.so_far("sum", x, sub(k, 1))
        last = total.args[3]
        facts = [instance(here, each, normal_term(last)), here.by("peel", of=total, last=True)]
        given = [f"a {op} b*exp(x)", f"b {op} c*exp(r)", "s == r + x"]
        values = {"a": own.member(k), "b": own.member(sub(k, 1)), "c": initial, "x": term_at(total, last)}
        return here.law(given, f"a {op} c*exp(s)", facts, r=earlier, s=total, **values)

    bound = mul(initial, app("exp", own.so_far("sum", x, t)))
    return by_induction(context, own.throughout(Cmp(op, own.member(t), bound)), Effort.SIDE, advance=advance)
