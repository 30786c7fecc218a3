"""Goals that imply the one asked, and whose terms are easier to compare."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from symlearn.claims.derive.bounds import by_bounds
from symlearn.claims.derive.context import Context, Effort, Prove
from symlearn.claims.derive.facts import Fact
from symlearn.claims.derive.shapes import (
    folds,
    is_cumulative,
    is_finite_sum,
    is_ground,
    margin,
    plain_names,
    solved,
    unknowns,
)
from symlearn.claims.derive.termwise import by_mixed_terms, by_terms
from symlearn.claims.derive.vectors import is_product_of_sums, term_by_term
from symlearn.kernel.language.parser import parse_formula
from symlearn.kernel.language.terms import (
    App,
    Formula,
    Term,
    Var,
    add,
    app,
    fresh,
    sub,
    substitute,
    subterms,
    variables,
)
from symlearn.kernel.logic.normal import as_term, expand, normal, term_of
from symlearn.kernel.logic.quantifiers import replaced
from symlearn.kernel.logic.sums import EXTREMES, term_at
from symlearn.kernel.scalar.algebra import coefficients

_DEPTH = 2


class _Inversion(NamedTuple):
    """c*f(x) + r >= 0 follows from the conditions and the inverted inequality; and likewise for >."""

    function: str
    conditions: tuple[str, ...]
    inverted: str


_INVERSIONS = (
    _Inversion("sqrt", ("c >= 0", "x >= 0"), "c^2*x {op} r^2"),
    _Inversion("sqrt", ("r >= 0", "x >= 0"), "r^2 {op} c^2*x"),
    _Inversion("exp", ("c > 0", "r < 0"), "x {op} ln(-r/c)"),
    _Inversion("exp", ("c < 0", "r > 0"), "ln(-r/c) {op} x"),
)


class _Stronger(NamedTuple):
    goal: Formula
    conclude: Callable[[Fact], Fact | None]


def by_a_stronger_goal(context: Context, goal: Formula, effort: Effort) -> Fact | None:
    return _by((by_terms, by_bounds), context, goal, effort, _DEPTH)


def by_mixed_terms_of_a_stronger_goal(context: Context, goal: Formula, effort: Effort) -> Fact | None:
    return _by((by_mixed_terms,), context, goal, effort, _DEPTH)


def _by(methods: Sequence[Prove], context: Context, goal: Formula, effort: Effort, depth: int) -> Fact | None:
    if not depth or not folds(normal(goal)) or any(map(is_cumulative, folds(normal(goal)))):
        return None
    for own in (*_implying(context, goal), *_inverted(context, goal)):
        attempts = (method(context, own.goal, effort) for method in methods)
        found = next(filter(None, attempts), None) or _by(methods, context, own.goal, effort, depth - 1)
        if found and (done := own.conclude(found)):
            return done
    return None


def _implying(context: Context, goal: Formula) -> Iterator[_Stronger]:
    def conclude(fact: Fact) -> Fact | None:
        return context.using(fact).prove(goal, Effort.DIRECT)

    for old, new in (*_stated_totals(context, goal), *_soft_extremes(goal), *_tangents(goal)):
        yield _Stronger(replaced(normal(goal), old, new), conclude)


def _stated_totals(context: Context, goal: Formula) -> Iterator[tuple[Term, Term]]:
    """A number of the goal that a hypothesis compares with a sum, as a horizon is the sum of the counts."""
    for fact in context.facts():
        if (
            is_ground(fact.formula)
            and (compared := margin(fact.formula))
            and len(own := unknowns(fact.formula)) == 1
        ):
            number = solved(compared[0], own[0]) if is_finite_sum(own[0]) else None
            if isinstance(number, Var) and number.name in plain_names(normal(goal)) - _in_sums(goal):
                yield number, own[0]


def _in_sums(goal: Formula) -> frozenset[str]:
    return frozenset().union(*(x.free for x in unknowns(goal)))


def _soft_extremes(goal: Formula) -> Iterator[tuple[Term, Term]]:
    """For the sum Z of exp(c*x), ln(Z)/c bounds the greatest x if c > 0, and the least if c < 0."""
    for extreme in (x for x in unknowns(goal) if x.op in EXTREMES):
        for total in (x for x in unknowns(goal) if is_finite_sum(x) and x.args[2:] == extreme.args[2:]):
            i = Var(fresh("i", total.free | extreme.free))
            weight, entry = term_at(total, i), expand(term_at(extreme, i))
            if isinstance(weight, App) and weight.op == "exp" and entry.lone:
                parts = coefficients(expand(weight.args[0]), entry.lone)
                if parts.keys() == {1} and i.name not in variables(rate := as_term(parts[1])):
                    yield extreme, app("/", app("ln", total), rate)


def _tangents(goal: Formula) -> Iterator[tuple[Term, Term]]:
    """The inner product of two sums is its own tangent, in which each sum is taken term by term."""
    for product in filter(is_product_of_sums, unknowns(goal)):
        u, v = product.args
        yield product, sub(add(term_by_term(u, v), term_by_term(v, u)), product)


def _inverted(context: Context, goal: Formula) -> Iterator[_Stronger]:
    """Free the sums under a root or an exponential."""
    if (compared := margin(goal)) is None or compared[1] not in (">", ">="):
        return
    e, op = compared
    for atom in e.atoms:
        f, parts = term_of(atom), coefficients(e, atom)
        if not isinstance(f, App) or parts.keys() != {0, 1} or not any(map(is_finite_sum, unknowns(f))):
            continue
        values = {"c": as_term(parts[1]), "x": f.args[0], "r": as_term(parts[0])}
        if f in (*subterms(values["c"]), *subterms(values["r"])):
            continue
        usable = (_by_inversion(context, own, op, values) for own in _INVERSIONS if own.function == f.op)
        yield from islice(filter(None, usable), 1)


def _by_inversion(context: Context, own: _Inversion, op: str, values: dict[str, Term]) -> _Stronger | None:
    signs = [context.prove(substitute(parse_formula(x), values), Effort.SIDE) for x in own.conditions]
    inverted, show = own.inverted.format(op=op), f"c*{own.function}(x) + r {op} 0"

    def conclude(fact: Fact) -> Fact | None:
        return context.law([*own.conditions, inverted], show, [*signs, fact], **values)

    return _Stronger(substitute(parse_formula(inverted), values), conclude) if all(signs) else None
