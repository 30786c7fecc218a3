"""Rules for finite sums, products, maxima and minima, and for indicators.

Each ranges over the integers between its limits. Linearity needs no rule: it is part of the normal form.
"""

from symlearn.kernel.errors import Rejected
from symlearn.kernel.evidence import demand
from symlearn.kernel.language.scope import Scope
from symlearn.kernel.language.sorts import ORIGIN, is_infinite, is_vector
from symlearn.kernel.language.terms import (
    FOLDS,
    ONE,
    ZERO,
    And,
    App,
    Cmp,
    Formula,
    Indicator,
    Not,
    Or,
    Quantified,
    Term,
    Var,
    add,
    app,
    compare,
    fold_parts,
    fresh,
    sub,
    substitute,
    variables,
)
from symlearn.kernel.logic.inference import Inference, not_random, whole

EXTREMES = ("maximum", "minimum")
_JOINED_BY = {"sum": "+", "prod": "*", "maximum": "max", "minimum": "min"}


def _finite(term: Term, *ops: str) -> App:
    if not isinstance(term, App) or term.op not in ops or any(map(is_infinite, term.args[2:])):
        raise Rejected(f"the rule needs a {' or '.join(ops)} with finite limits")
    return term


def term_at(fold: App, index: Term) -> Term:
    body, name, _, _ = fold_parts(fold)
    return substitute(body, {name: index})


def over(fold: App, first: Term, last: Term) -> App:
    """The same body, on another range."""
    return App(fold.op, (*fold.args[:2], first, last))


def each(fold: App, condition: Formula, every: bool = True) -> Quantified:
    """That a condition on the fold's own index holds throughout its range, or somewhere in it."""
    return Quantified(every, condition, fold.args[1], fold.args[2:])


def empty(_: Scope, of: Term) -> Inference:
    """An empty sum is 0, and an empty product 1."""
    fold = _finite(of, *FOLDS)
    unit = ONE if fold.op == "prod" else ORIGIN if is_vector(fold) else ZERO
    return Inference([compare(fold.args[3], "<", fold.args[2])], Cmp("==", fold, unit))


def peel(scope: Scope, of: Term, last: bool) -> Inference:
    """Take off the last term, or the first. What is left of a maximum or minimum must not be empty."""
    fold = _finite(of, *_JOINED_BY)
    low, high = fold.args[2:]
    end, rest = (high, over(fold, low, sub(high, 1))) if last else (low, over(fold, add(low, 1), high))
    premises = [*whole(scope, low, high), compare(low, "<=" if fold.op in FOLDS else "<", high)]
    return Inference(premises, Cmp("==", fold, app(_JOINED_BY[fold.op], rest, term_at(fold, end))))


def split(scope: Scope, of: Term, after: Term) -> Inference:
    """Cut a sum or product in two."""
    fold = _finite(of, *FOLDS)
    low, high = fold.args[2:]
    parts = app(_JOINED_BY[fold.op], over(fold, low, after), over(fold, add(after, 1), high))
    premises = [*whole(scope, after), compare(sub(low, 1), "<=", after), compare(after, "<=", high)]
    return Inference(premises, Cmp("==", fold, parts))


def reindex(scope: Scope, of: Term, by: Term, reverse: bool) -> Inference:
    """Write the old index as `by + i`, or as `by - i`."""
    fold = _finite(of, *_JOINED_BY)
    not_random(by)  # an expectation in the body would average over it
    low, high = fold.args[2:]
    i = Var(fresh("i", variables(fold) | variables(by)))
    index, limits = (
        (sub(by, i), (sub(by, high), sub(by, low)))
        if reverse
        else (add(by, i), (sub(low, by), sub(high, by)))
    )
    return Inference(whole(scope, by), Cmp("==", fold, app(fold.op, term_at(fold, index), i, *limits)))


def swap(_: Scope, of: Term) -> Inference:
    """Exchange two finite sums whose ranges do not depend on each other."""
    outer = _finite(of, "sum")
    i = Var(fresh("i", variables(outer)))
    inner = _finite(term_at(outer, i), "sum")
    demand(all(i.name not in variables(limit) for limit in inner.args[2:]), "the inner range must be fixed")
    j = Var(fresh("j", variables(outer) | {i.name}))
    swapped = app("sum", app("sum", term_at(inner, j), i, *outer.args[2:]), j, *inner.args[2:])
    return Inference((), Cmp("==", outer, swapped))


def count(scope: Scope, first: Term, last: Term) -> Inference:
    """The sum of 1 over a range is its length."""
    length = add(sub(last, first), 1)
    premises = [*whole(scope, first, last), compare(length, ">=", 0)]
    return Inference(premises, Cmp("==", app("sum", 1, Var("i"), first, last), length))


def termwise(scope: Scope, of: Term, relation: str) -> Inference:
    """If each term is >= 0, or == 0, so is the sum. If each is > 0, so is a sum that is not empty."""
    fold = _finite(of, "sum")
    demand(
        relation in (">=", ">", "==") and not is_vector(fold), "the relation must be >=, > or ==, on numbers"
    )
    low, high = fold.args[2:]
    occupied = [*whole(scope, low), compare(low, "<=", high)] if relation == ">" else []
    return Inference([each(fold, Cmp(relation, fold.args[0], ZERO)), *occupied], Cmp(relation, fold, ZERO))


def logarithms(_: Scope, of: Term) -> Inference:
    """A product of positive factors is the exponential of a sum."""
    fold = _finite(of, "prod")
    body, *index_and_limits = fold.args
    whole_product = app("exp", app("sum", app("ln", body), *index_and_limits))
    return Inference([each(fold, Cmp(">", body, ZERO))], Cmp("==", fold, whole_product))


def extreme(scope: Scope, of: Term) -> Inference:
    """The maximum over a range that is not empty bounds each term, and equals one; likewise the minimum."""
    fold = _finite(of, *EXTREMES)
    low, high = fold.args[2:]
    i = Var(fresh("i", variables(fold)))
    member = term_at(fold, i)
    bound = Quantified(True, Cmp("<=" if fold.op == "maximum" else ">=", member, fold), i, (low, high))
    attained = Quantified(False, Cmp("==", member, fold), i, (low, high))
    return Inference([*whole(scope, low), compare(low, "<=", high)], And((bound, attained)))


def indicator(_: Scope, of: Term) -> Inference:
    """An indicator is 1 where its condition holds, and 0 elsewhere."""
    if not isinstance(of, Indicator):
        raise Rejected("the rule needs an indicator")
    holds, fails = And((of.condition, Cmp("==", of, ONE))), And((Not(of.condition), Cmp("==", of, ZERO)))
    return Inference((), Or((holds, fails)))
