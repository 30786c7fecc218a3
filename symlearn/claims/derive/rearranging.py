"""Equations between sums that the normal form does not see, since they need a condition or an exchange."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import permutations

from symlearn.claims.derive.context import Context, Effort
from symlearn.claims.derive.facts import Fact
from symlearn.claims.derive.shapes import is_finite_sum, offset, unknowns
from symlearn.kernel.language.terms import ZERO, App, Cmp, Formula, Term, Var, app, fresh, mul, sub, variables
from symlearn.kernel.logic.normal import expand, normal, normal_term, term_of
from symlearn.kernel.logic.quantifiers import replaced
from symlearn.kernel.logic.sums import term_at


def _factors(fold: App, i: Var) -> dict[Term, int]:
    """Those of the term of a sum in normal form, with their powers."""
    return {term_of(a): int(k) for m in expand(term_at(fold, i)).terms for a, k in m}


def _with_terms(context: Context, fold: App, body: Term, i: Var) -> Fact | None:
    """That the sum equals the one with other terms."""
    index = context.index(*fold.args[2:])
    other = app("sum", body, i, *fold.args[2:])
    difference = sub(term_at(fold, index.variable), term_at(other, index.variable))
    found = index.summed(difference, "==", index.inner.prove(Cmp("==", difference, ZERO), Effort.SIDE))
    return found and Fact(Cmp("==", fold, normal_term(other)), premises=(found,))


def cancelled(context: Context, fold: App) -> Fact | None:
    """The sum with x/x and sqrt(x)^2 simplified in its terms."""
    if not is_finite_sum(fold):
        return None
    i = Var(fresh("i", fold.free))
    before, powers = _factors(fold, i), dict[Term, int]()
    for factor, k in before.items():
        if isinstance(factor, App) and factor.op == "/":
            factor, k = factor.args[1], -k
        if isinstance(factor, App) and factor.op in ("sqrt", "abs") and (total := k + powers.pop(factor, 0)):
            pairs = int(total / 2)
            powers[factor.args[0]] = powers.get(factor.args[0], 0) + pairs * (1 if factor.op == "sqrt" else 2)
            k = total - 2 * pairs
        elif isinstance(factor, App) and factor.op in ("sqrt", "abs"):
            continue
        powers[factor] = powers.get(factor, 0) + k
    body = mul(*(app("^", factor, k) for factor, k in powers.items() if k))
    return None if expand(body) == expand(term_at(fold, i)) else _with_terms(context, fold, body, i)


def by_cancelling(context: Context, goal: Formula, effort: Effort) -> Fact | None:
    return _by_rewriting(context, goal, effort, (cancelled(context, x) for x in unknowns(goal)))


def by_exchanging(context: Context, goal: Formula, effort: Effort) -> Fact | None:
    """Exchange the order of a double sum, once."""
    if any(outer.memory.get("exchanged") for outer in context.chain()):
        return None
    inner = context.knowing()
    inner.memory["exchanged"] = True
    return _by_rewriting(inner, goal, effort, (_exchanged(context, x) for x in unknowns(goal)))


def _by_rewriting(
    context: Context, goal: Formula, effort: Effort, equations: Iterator[Fact | None]
) -> Fact | None:
    equation = next(filter(None, equations), None)
    if equation is None or not isinstance(equation.formula, Cmp):
        return None
    old, new, before = equation.formula.left, equation.formula.right, normal(goal)
    return context.rewritten(before, old, new, equation, context.prove(replaced(before, old, new), effort))


def _exchanged(context: Context, fold: App) -> Fact | None:
    if not is_finite_sum(fold):
        return None
    i = Var(fresh("i", fold.free))
    factors = _factors(fold, i)
    for inner in factors:
        if isinstance(inner, App) and is_finite_sum(inner) and factors[inner] == 1:
            j = Var(fresh("j", fold.free | {i.name}))
            body = mul(term_at(inner, j), *(app("^", x, k) for x, k in factors.items() if x != inner))
            if found := context.by(
                "swap", of=app("sum", app("sum", body, j, *inner.args[2:]), i, *fold.args[2:])
            ):
                return found
    return None


def proportional(context: Context, listed: Sequence[App]) -> Iterator[Fact]:
    """Two sums whose terms differ by a fixed factor, as discounted sums do from one step to the next."""
    for a, b in permutations([x for x in listed if is_finite_sum(x)], 2):
        if a.args[2] == b.args[2] and (offset(a.args[3], b.args[3]) or 0) <= 0:
            i = Var(fresh("i", a.free | b.free))
            ratio = _ratio(_factors(b, i), _factors(a, i))
            if ratio is not None and i.name not in variables(ratio):
                shorter = app("sum", *b.args[:3], a.args[3])
                body = mul(ratio, term_at(a, i))
                if found := context.once(("ratio", a, b), partial(_with_terms, context, shorter, body, i)):
                    yield found


def _ratio(top: dict[Term, int], bottom: dict[Term, int]) -> Term | None:
    """Where they differ in one power or exponential."""
    own, other = (
        [x for x, k in one.items() if two.get(x) != k] for one, two in ((top, bottom), (bottom, top))
    )
    match own, other:
        case [App("^", (base, x))], [App("^", (same, y))] if base == same:
            return app("^", base, normal_term(sub(x, y)))
        case [App("exp", (x,))], [App("exp", (y,))]:
            return app("exp", normal_term(sub(x, y)))
    return None
