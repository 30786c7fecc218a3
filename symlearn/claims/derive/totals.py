"""Potentials for sums whose terms are a[t]*h(S), where S is the running total of a, as in AdaGrad's lemma.

Such a sum is a Riemann sum of h, so an antiderivative of h bounds it.
"""

from collections.abc import Iterator
from typing import NamedTuple

from symlearn.claims.derive.bounds import about_each_index, guesses, index_knowing
from symlearn.claims.derive.context import Context, Index
from symlearn.claims.derive.shapes import folds, is_finite_sum, is_plain, offset, unknowns
from symlearn.kernel.language.terms import (
    TRUE,
    ZERO,
    App,
    Cmp,
    Formula,
    Term,
    Var,
    add,
    app,
    mul,
    sub,
    substitute,
    subterms,
    variables,
)
from symlearn.kernel.logic.normal import as_term, expand, normal_term, term_of
from symlearn.kernel.logic.quantifiers import replaced
from symlearn.kernel.logic.sums import over, term_at
from symlearn.kernel.scalar.algebra import Expr, coefficients, monomial


class _Riemann(NamedTuple):
    h: Term  # in `s`
    s: Var
    total: App  # the running total, up to any limit
    step: Term
    lags: bool  # whether the total leaves out the current step

    def at(self, f: Term, last: Term | None) -> Term:
        """f of the total up to `last`, or of no steps."""
        value = ZERO if last is None else over(self.total, self.total.args[2], last)
        return substitute(f, {self.s.name: value})


def invariants(context: Context, e: Expr, k: Var, last: Term) -> Iterator[Formula]:
    """For a goal e >= 0 about the first k terms, bounds on its sums that an induction may prove."""
    for atom in e.atoms:
        fold = term_of(atom)
        if not (isinstance(fold, App) and is_finite_sum(fold) and fold.args[3] == k and folds(fold.args[0])):
            continue
        index = index_knowing(context, about_each_index(context, TRUE), fold.args[2], last)
        if (own := _as_riemann_sum(index, fold)) is None:
            continue
        above = all(c < 0 for c in coefficients(e, atom).get(1, e).terms.values())
        # A lagging total costs the greatest step times the whole fall of h.
        steps = [x for x in guesses(index, own.step) if is_plain(x)] if own.lags and above else []
        if normal_term(own.at(own.s, k)) in unknowns(as_term(e)):  # the goal has its own potential
            yield from (Cmp(">=", as_term(e), mul(step, own.at(own.h, k))) for step in steps)
            yield Cmp(">=", as_term(e), ZERO)
        if (steps or not (own.lags and above)) and (area := _antiderivative(own.h, own.s)):
            for potential in [sub(area, mul(step, own.h)) for step in steps] or [area]:
                yield from (Cmp("<=" if above else ">=", fold, x) for x in _bounds(own, fold, potential))


def _bounds(own: _Riemann, fold: App, potential: Term) -> Iterator[Term]:
    """The potential's gain. It may have no value at 0, as ln has none; then the first step is apart."""
    first, last = fold.args[2:]
    yield sub(own.at(potential, last), own.at(potential, None))
    yield add(term_at(fold, first), sub(own.at(potential, last), own.at(potential, first)))


def _as_riemann_sum(index: Index, fold: App) -> _Riemann | None:
    t, term = index.variable, expand(term_at(fold, index.variable))
    totals = [x for x in unknowns(as_term(term)) if is_finite_sum(x) and offset(x.args[3], t) in (0, -1)]
    if len(totals) != 1 or len(term.terms) != 1:
        return None
    step = normal_term(term_at(totals[0], t))
    (powers,), (own,) = term.terms, expand(step).terms
    if not set(own) <= set(powers):
        return None
    s = Var(index.outer.session.new_name("s"))
    h = replaced(as_term(monomial(tuple(p for p in powers if p not in own))), totals[0], s)
    return (
        _Riemann(h, s, totals[0], step, totals[0].args[3] != t)
        if is_plain(h) and t.name not in variables(h)
        else None
    )


def _antiderivative(h: Term, s: Var) -> Term | None:
    """Where h is g(max(c, s)), it is G(max(c, s)) + g(c)*min(c, s)."""
    from symlearn.solvers.summation import antiderivative  # SymPy is slow to load

    for clipped in (x for x in subterms(h) if isinstance(x, App) and x.op == "max" and s in x.args):
        g, (c,) = replaced(h, clipped, s), (x for x in clipped.args[:2] if x != s)
        area = antiderivative(g, s.name)
        return area and add(
            substitute(area, {s.name: clipped}), mul(substitute(g, {s.name: c}), app("min", c, s))
        )
    return antiderivative(h, s.name)
