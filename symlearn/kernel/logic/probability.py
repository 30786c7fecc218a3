"""Rules for expectations. That Pr is the mean of an indicator, and E[c] is c, is in the normal form."""

from typing import cast

from symlearn.kernel.errors import Rejected
from symlearn.kernel.evidence import demand
from symlearn.kernel.language.scope import Scope
from symlearn.kernel.language.sorts import INFINITY, MOMENTS, is_infinite
from symlearn.kernel.language.terms import (
    ZERO,
    And,
    App,
    Cmp,
    Formula,
    Node,
    Quantified,
    Term,
    Var,
    add,
    app,
    children,
    compare,
    fresh,
    indicator,
    mul,
    subterms,
    variables,
    with_children,
)
from symlearn.kernel.logic import laws
from symlearn.kernel.logic.definedness import finite
from symlearn.kernel.logic.independence import Binder, apart, inside, occurrences, throughout
from symlearn.kernel.logic.inference import Inference, not_random, whole
from symlearn.kernel.logic.sums import each, term_at


def mean(body: Term) -> App:
    return app("E", body)


def integrable(body: Term) -> Formula:
    return finite(mean(body))


def _combination(weights: list[Term], terms: list[Term]) -> Term:
    demand(len(weights) == len(terms), "each term needs one weight")
    not_random(*weights)
    return add(*map(mul, weights, terms))


def linear(_: Scope, weights: list[Term], of: list[Term]) -> Inference:
    """A combination of terms with finite means has a finite mean: that combination of theirs."""
    both = _combination(weights, of)
    equation = Cmp("==", mean(both), _combination(weights, list(map(mean, of))))
    return Inference(list(map(integrable, of)), And((integrable(both), equation)))


def expectation(_: Scope, weights: list[Term], of: list[Term], relation: str) -> Inference:
    """Monotonicity: if a combination of terms has a sign, so has that of their finite means."""
    demand(relation in (">=", ">", "=="), "the relation must be >=, > or ==")
    premises = [*map(integrable, of), Cmp(relation, _combination(weights, of), ZERO)]
    return Inference(premises, Cmp(relation, _combination(weights, list(map(mean, of))), ZERO))


def dominated(_: Scope, of: Term, weights: list[Term], by: list[Term]) -> Inference:
    """A term has a finite mean if its size is at most a combination of the sizes of terms that have one."""
    bound = _combination(weights, [app("abs", part) for part in by])
    return Inference([*map(integrable, by), Cmp("<=", app("abs", of), bound)], integrable(of))


def vanishing(_: Scope, of: Term) -> Inference:
    """A term that is never negative is 0 almost surely, or has a positive mean."""
    premises = [integrable(of), Cmp(">=", of, ZERO), Cmp("<=", mean(of), ZERO)]
    return Inference(premises, Cmp("==", of, ZERO))


def _fold(term: Term, op: str) -> App:
    if not isinstance(term, App) or term.op != op or any(map(is_infinite, term.args[2:])):
        raise Rejected(f"the rule needs a {op} with finite limits")
    not_random(*term.args[2:])
    return term


def _commutes(fold: App, premises: list[Formula]) -> Inference:
    body = fold.args[0]
    equation = Cmp("==", mean(fold), app(fold.op, mean(body), *fold.args[1:]))
    return Inference([each(fold, integrable(body)), *premises], And((integrable(fold), equation)))


def mean_of_sum(_: Scope, of: Term) -> Inference:
    """The mean of a finite sum is the sum of the means."""
    return _commutes(_fold(of, "sum"), [])


def mean_of_product(scope: Scope, of: Term) -> Inference:
    """The mean of a product of independent factors is the product of the means."""
    fold = _fold(of, "prod")
    first, last = fold.args[2:]
    i = Var(fresh("i", {*scope.sorts, *variables(fold)}))
    j = Var(fresh("j", {*scope.sorts, *variables(fold)}))
    pairs = Binder(i, (first, last)), Binder(j, (add(i, 1), last))
    premises = apart(inside(scope, pairs), term_at(fold, i), term_at(fold, j))
    return _commutes(fold, [throughout(pairs, premise) for premise in premises])


def independent(scope: Scope, first: Term, second: Term) -> Inference:
    """The same for two factors."""
    both = mul(first, second)
    equation = Cmp("==", mean(both), mul(mean(first), mean(second)))
    premises = [integrable(first), integrable(second), *apart(scope, first, second)]
    return Inference(premises, And((integrable(both), equation)))


def union(_: Scope, of: Formula) -> Inference:
    """Boole's inequality, for finitely or countably many events."""
    if not isinstance(of, Quantified) or of.every or not of.limits:
        raise Rejected("the rule needs a formula any(..., (i, first, last))")
    not_random(*of.limits)
    chances = app("sum", app("Pr", indicator(of.body)), of.variable, *of.limits)
    premises = [finite(chances)] if any(map(is_infinite, of.limits)) else []
    return Inference(premises, Cmp("<=", app("Pr", indicator(of)), chances))


def _same_quantity(expected: App, other: App) -> Formula:
    return And((Cmp("==", app("finite", expected), app("finite", other)), Cmp("==", expected, other)))


def tail(_: Scope, of: Term) -> Inference:
    """The mean of a term that is never negative is the integral of its tail. Both are finite, or neither."""
    t = Var(fresh("t", variables(of)))
    area = app("integral", app("Pr", indicator(compare(of, ">", t))), t, 0, INFINITY)
    return Inference([Cmp(">=", of, ZERO)], _same_quantity(mean(of), area))


def _declared_law(scope: Scope, member: Term) -> tuple[App, list[Formula]]:
    """The law of a random variable, and the premises under which it has it."""
    if not (isinstance(member, App) and member.op == "random" and (found := laws.law_of(member, scope))):
        raise Rejected("the rule needs a random variable that is declared with a law")
    not_random(*member.args[1:])
    return found, [*whole(scope, *member.args[1:]), *laws.in_range(found, scope)]


def law(scope: Scope, of: Term, fact: str, at: Term) -> Inference:
    """A fact from the table of laws."""
    own, premises = _declared_law(scope, of)
    demand(fact in laws.LAWS[own.op].facts, f"the law {own.op} has no such fact")
    not_random(at)
    show, given = (laws.stated(source, own, X=of, t=at) for source in laws.LAWS[own.op].facts[fact])
    means = [side for side in _left_sides(show) if isinstance(side, App) and side.op == "E"]
    cited = "" if fact in laws.DEFINITIONS else f"{own.op}-{fact}"
    return Inference([*premises, given], And((show, *map(finite, means))), cited=cited)


def _left_sides(formula: Formula) -> list[Term]:
    parts = formula.parts if isinstance(formula, And) else (formula,)
    return [part.left for part in parts if isinstance(part, Cmp)]


def density(scope: Scope, of: Term) -> Inference:
    """The mean of a function of one variable is its integral against the density, or the like sum."""
    found = list(occurrences(of, frozenset(scope.sorts)))
    demand(len({own.member for own in found}) == 1, "the term must have just one random variable")
    member = found[0].member
    demand(variables(member) <= scope.sorts.keys(), "the index of the random variable must not be bound")
    own, premises = _declared_law(scope, member)
    whole_mass = laws.total(own)
    if not isinstance(whole_mass, App):
        raise Rejected(f"the law {own.op} has no density")
    x = Var(fresh("x", {*scope.sorts, *variables(whole_mass), *_names(of)}))
    weighted = mul(with_value(of, x), term_at(whole_mass, x))
    quantity = app(whole_mass.op, weighted, x, *whole_mass.args[2:])
    if own.op == "binomial":
        return Inference(premises, And((integrable(of), Cmp("==", mean(of), quantity))))
    return Inference(premises, _same_quantity(mean(of), quantity))


def _names(term: Term) -> set[str]:
    return {part.name for part in subterms(term) if isinstance(part, Var)}


def with_value(node: Node, value: Term) -> Node:
    """With the value for each random variable outside E, Var and Pr."""
    if isinstance(node, App) and node.op in ("random", *MOMENTS):
        return cast(Node, value if node.op == "random" else node)
    return with_children(node, (with_value(part, value) for part in children(node)))
