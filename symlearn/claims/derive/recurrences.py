"""Invariants of a sequence that is bounded by its previous term: its sign, and the solved recurrence."""

from collections.abc import Iterator

from symlearn.claims.derive.context import Context, Effort
from symlearn.claims.derive.facts import positive
from symlearn.claims.derive.induction import by_induction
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
    add,
    app,
    conjuncts,
    mul,
    sub,
    variables,
)
from symlearn.kernel.logic.normal import as_term, expand, normal_term
from symlearn.kernel.logic.quantifiers import replaced
from symlearn.kernel.scalar.algebra import coefficients


def learn_invariants(context: Context) -> None:
    """They are guesses, and each is tried briefly."""
    for fact in list(context.facts()):
        for alternatives in _guesses(fact.formula):
            proofs = (
                context.find(guess) or by_induction(context, guess, Effort.SIDE) for guess in alternatives
            )
            if found := next(filter(None, proofs), None):
                context.learn(found)


def _guesses(every: Formula) -> Iterator[list[Quantified]]:
    """Lists of alternatives, the strongest first."""
    if not (isinstance(every, Quantified) and every.every and every.limits) or is_infinite(every.limits[0]):
        return
    t, (first, last) = every.variable, every.limits
    for part in conjuncts(positive(every.body)):
        if not is_ground(part) or (compared := margin(part)) is None:
            continue
        entries = [x for x in unknowns(part) if x.op == "entry" and len(x.args) == 2]
        for later in entries:
            before = App("entry", (later.args[0], normal_term(sub(later.args[1], 1))))
            if before in entries and (shift := offset(before.args[1], t)) is not None:
                start = normal_term(add(first, shift))
                limits = start, last if is_infinite(last) else normal_term(add(last, shift + 1))
                now, initial = (App("entry", (later.args[0], index)) for index in (t, start))
                guesses = [[Cmp(op, now, ZERO) for op in (">", ">=")]]
                if (value := solved(compared[0], later)) is not None:
                    larger = coefficients(compared[0], expand(later).atoms[0])[1].terms[()] < 0
                    op = "==" if compared[1] == "==" else "<=" if larger else ">="
                    guesses += (
                        [Cmp(op, now, bound)] for bound in _solutions(value, before, initial, t, start, shift)
                    )
                    guesses.append([Cmp(side, now, initial) for side in ("<=", ">=")])
                yield from ([Quantified(True, guess, t, limits) for guess in own] for own in guesses)


def _solutions(value: Term, before: App, initial: Term, t: Term, start: Term, shift: int) -> Iterator[Term]:
    """Where the next term is rate*before + rest."""
    parts = coefficients(expand(value), expand(before).atoms[0])
    rate, rest = (as_term(parts[k]) if k in parts else ZERO for k in (1, 0))
    if parts.keys() - {0, 1} or before in (*unknowns(rate), *unknowns(rest)):
        return
    (name,), steps = variables(t), sub(t, start)
    limits = sub(start, shift), sub(t, shift + 1)
    if rate == ONE:
        yield add(initial, app("sum", rest, t, *limits))
    elif name not in variables(add(rate, rest)):
        power = app("^", rate, steps)
        yield add(
            mul(power, initial), ZERO if rest == ZERO else app("/", mul(rest, sub(1, power)), sub(1, rate))
        )
    elif rest == ZERO:
        yield from (mul(initial, app("exp", app("sum", x, t, *limits))) for x in _logarithms(rate))
        yield mul(initial, app("prod", rate, t, *limits))


def _logarithms(rate: Term) -> Iterator[Term]:
    """Terms that may bound ln(rate): its tangent at 1, and its chord if an entry is 0 or 1."""
    if isinstance(rate, App) and rate.op == "exp":
        yield rate.args[0]
        return
    yield sub(rate, 1)
    if len(entries := unknowns(rate)) == 1 and normal_term(replaced(rate, entries[0], ZERO)) == ONE:
        yield mul(entries[0], app("ln", replaced(rate, entries[0], ONE)))
