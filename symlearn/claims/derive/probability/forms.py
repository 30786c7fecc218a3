"""The forms of random terms: combinations, independent blocks, logarithms. Nothing here proves anything."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple, cast

from symlearn.claims.derive.leaves import Names
from symlearn.claims.derive.shapes import is_unknown, margin, unknowns
from symlearn.claims.prove.methods.plans import DEAD_ENDS
from symlearn.kernel.language.parser import ProofScope
from symlearn.kernel.language.scope import Scope
from symlearn.kernel.language.sorts import is_infinite, is_random
from symlearn.kernel.language.terms import (
    ONE,
    ZERO,
    App,
    Cmp,
    Formula,
    Node,
    Num,
    Term,
    Var,
    add,
    app,
    children,
    fresh,
    mul,
    sub,
    substitute,
    variables,
    with_children,
)
from symlearn.kernel.logic.definedness import random_members
from symlearn.kernel.logic.independence import occurrences
from symlearn.kernel.logic.normal import as_term, expand, normal_term, term_of
from symlearn.kernel.logic.sums import term_at
from symlearn.kernel.scalar import algebra, display
from symlearn.kernel.scalar.algebra import Expr, Monomial
from symlearn.kernel.scalar.context import PLAIN

_ARITHMETIC = ("+", "*", "neg", "/", "^")


class Linear(NamedTuple):
    """constant + the sum of weight*part, where only the parts are random, and each is a product of atoms."""

    constant: Term
    parts: list[tuple[Term, Term]]

    @property
    def random(self) -> Term:
        return add(*(mul(weight, part) for weight, part in self.parts))


def linear(term: Term) -> Linear:
    weights: dict[Monomial, list[Expr]] = {(): []}
    for m, c in expand(term).terms.items():
        moving = tuple(power for power in m if is_random(term_of(power[0])))
        weights.setdefault(moving, []).append(Expr({tuple(x for x in m if x not in moving): c}))
    found = {m: as_term(algebra.total(own)) for m, own in sorted(weights.items())}
    return Linear(found.pop(()), [(weight, as_term(algebra.monomial(m))) for m, weight in found.items()])


def summands(term: Term) -> list[Term]:
    return [as_term(Expr({m: c})) for m, c in expand(term).terms.items()]


def factors(product: Term) -> list[tuple[Term, int]]:
    """The atoms of a product of atoms, and their powers."""
    (m,) = expand(product).terms
    return [(term_of(a), int(k)) for a, k in m]


def degree(term: Term) -> int:
    return max((sum(k for _, k in factors(part)) for _, part in linear(term).parts), default=0)


def is_op(term: Term | Formula, *ops: str) -> bool:
    return isinstance(term, App) and term.op in ops


def body_of(mean: Term) -> Term:
    return cast(App, mean).args[0]


def members(node: Term | Formula) -> list[App]:
    """The random variables outside E, Var and Pr whose indices are not bound in the node."""
    found = occurrences(node, variables(node))
    return list(dict.fromkeys(member for member, _ in found if member.free <= variables(node)))


def only_member(node: Term | Formula) -> App | None:
    """The random variable of which the node is a function, if there is just one."""
    found = {member for member, _ in occurrences(node, variables(node))}
    return found.pop() if len(found) == 1 and members(node) else None


def names_of(node: Term | Formula) -> frozenset[str]:
    """The random variables outside E, Var and Pr."""
    return frozenset().union(*(variables(member.args[0]) for member in random_members(node)))


def are_independent(scope: Scope, names: frozenset[str]) -> bool:
    return isinstance(scope, ProofScope) and names <= set(scope.independent)


def is_finite_fold(term: Term, op: str) -> bool:
    return isinstance(term, App) and term.op == op and not any(map(is_infinite, term.args[2:]))


def blocks(scope: Scope, parts: list[Term], join: Callable[..., Term]) -> list[Term]:
    """Join the random terms into groups that seem independent of each other."""
    if not are_independent(scope, frozenset().union(*map(names_of, parts))):
        return [join(*parts)]
    groups: list[list[Term]] = []
    for part in parts:
        near = [group for group in groups if any(_places(part) & _places(other) for other in group)]
        groups = [*(x for x in groups if x not in near), [*(x for group in near for x in group), part]]
    return [join(*group) for group in groups]


def _places(node: Term | Formula) -> set[object]:
    """Members, with the ranges of their bound indices."""
    if is_op(node, "random"):
        return {node}
    if not is_random(node):
        return set()
    inner = {place for part in children(node) for place in _places(part)}
    if is_op(node, "sum", "prod", "maximum", "minimum"):
        fold = cast(App, node)
        return {(place, fold.args[2:]) for place in _places(term_at(fold, Var("_")))}
    return inner


def as_one_sum(term: Term) -> App | None:
    """A combination of random sums over one range, as a single sum."""
    constant, parts = linear(term)
    sums = [cast(App, part) for _, part in parts if is_finite_fold(part, "sum")]
    if constant != ZERO or len(sums) != len(parts) or len({x.args[2:] for x in sums}) != 1:
        return None
    i = Var(fresh("i", variables(term)))
    return app(
        "sum",
        add(*(mul(w, term_at(x, i)) for (w, _), x in zip(parts, sums, strict=True))),
        i,
        *sums[0].args[2:],
    )


def weighted(term: Term) -> tuple[Term, Term]:
    """A random term with no constant as a weight times the rest, which is as simple as it can be."""
    weight, _ = linear(term).parts[0]
    scale = expand(weight)
    ratios = [(_ratio(expand(own), scale), part) for own, part in linear(term).parts]
    if any(ratio is None for ratio, _ in ratios):
        return ONE, term
    return weight, normal_term(add(*(mul(cast(Term, ratio), part) for ratio, part in ratios)))


def edge_of(event: Cmp) -> tuple[Term, Term]:
    """The random term that an event in normal form compares, and the value at which it turns."""
    weight, x = weighted(linear(event.left).random)
    return x, app("/", app("neg", linear(event.left).constant), weight)


def _ratio(top: Expr, bottom: Expr) -> Term | None:
    """The quotient, if it is a polynomial."""
    if bottom.rational:
        return as_term(top * (1 / bottom.rational))
    if len(bottom.terms) == 1:
        ((m, c),) = bottom.terms.items()
        rest = [{**dict(own)} for own in top.terms]
        if all(own.get(a, 0) >= k for own in rest for a, k in m):
            lower = dict(m)
            cut = (
                tuple((a, k - lower.get(a, 0)) for a, k in own if k != lower.get(a, 0)) for own in top.terms
            )
            return as_term(Expr({own: x / c for own, x in zip(cut, top.terms.values(), strict=True)}))
    (scale, core), (other, same) = algebra.primitive(top), algebra.primitive(bottom)
    return as_term(algebra.lift(scale / other)) if core == same else None


def solved_for(e: Term, name: str) -> Term | None:
    """The value of a variable, not random, that makes e vanish identically."""
    rest, slope = (
        substitute(e, {name: ZERO}),
        normal_term(sub(substitute(e, {name: ONE}), substitute(e, {name: ZERO}))),
    )
    ours, theirs = linear(slope), linear(app("neg", rest))
    if ours.parts:
        weight, part = ours.parts[0]
        value = _ratio(expand(next((w for w, x in theirs.parts if x == part), ZERO)), expand(weight))
    else:
        value = None if slope == ZERO else _ratio(expand(theirs.constant), expand(slope))
    return value if value is not None and normal_term(substitute(e, {name: value})) == ZERO else None


def isolated(formula: Formula, x: Term) -> tuple[Term, Term, str] | None:
    """A comparison as `weight*x + rest op 0`, where neither the weight nor the rest has x as an unknown."""
    if (compared := margin(formula)) is None or not (atom := expand(x).lone):
        return None
    own = algebra.coefficients(compared[0], atom)
    if not {1} <= own.keys() <= {0, 1}:
        return None
    weight, rest = as_term(own[1]), as_term(own.get(0, algebra.ZERO))
    return None if x in (*unknowns(weight), *unknowns(rest)) else (weight, rest, compared[1])


def bound_on(formula: Formula, x: Term) -> tuple[str, Term] | None:
    """A comparison as `x op value`, if the weight of x is a number."""
    if (found := isolated(formula, x)) is None or not isinstance(found[0], Num | App):
        return None
    weight, rest, op = found
    if not (q := expand(weight).rational):
        return None
    return op if q > 0 else op.replace(">", "<"), as_term(expand(rest) * (-1 / q))


def outermost(node: Node, values: Mapping[Term, Term]) -> Node:
    """Replace parts of a normal form, but nothing inside an unknown term."""
    if node in values:
        return cast(Node, values[cast(Term, node)])
    if isinstance(node, App) and is_unknown(node):
        return node
    return with_children(node, (outermost(part, values) for part in children(node)))


def pathwise(node: Node, old: Term, new: Term) -> Node:
    """Replace a random part of a normal form, outside E."""
    if node == old:
        return cast(Node, new)
    return with_children(node, (pathwise(x, old, new) for x in children(node))) if is_random(node) else node


def random_parts(node: Term | Formula) -> Iterator[App]:
    """The random applications, from the outside in, but not those under a binder."""
    if is_random(node):
        if isinstance(node, App):
            yield node
        if not is_op(node, "sum", "prod", "maximum", "minimum", "integral"):
            yield from (x for part in children(node) for x in random_parts(part))


def logarithm(x: Term) -> Term:
    """The logarithm of a product, if its factors are positive."""
    match x:
        case App("exp", (inner,)):
            return inner
        case App("e"):
            return ONE
        case App("*", parts) if not any(
            is_op(part, "neg") or (isinstance(part, Num) and part.value <= 0) for part in parts
        ):
            return add(*map(logarithm, parts))
        case App("/", (top, bottom)):
            return sub(logarithm(top), logarithm(bottom))
        case App("^", (base, exponent)):
            return mul(exponent, logarithm(base))
    return ZERO if x == ONE else app("ln", x)


class _Whole(Names):
    """Names for the values of functions too, unless they move with one variable."""

    def __init__(self, scope: Scope, moving: str) -> None:
        super().__init__(scope)
        self.moving = moving

    def term(self, term: Term) -> Term:
        whole = isinstance(term, App) and term.op not in _ARITHMETIC and self.moving not in term.free
        return self._name(term) if whole else super().term(term)


class Scalars:
    """Terms as expressions of the scalar algebra, which can cancel and differentiate, and back.

    If only one variable is `moving`, the logarithms and roots of the others stay as they were written.
    """

    def __init__(self, scope: Scope, moving: str | None = None) -> None:
        self.names = Names(scope) if moving is None else _Whole(scope, moving)

    def expr(self, term: Term) -> Expr:
        return algebra.together(PLAIN.expr(self.names.term(normal_term(term))))

    def name(self, term: Term) -> str:
        return cast(Var, self.names.term(term)).name

    def term(self, e: Expr) -> Term:
        return substitute(display.as_term(algebra.together(e)), self.names.values)


def simplified(scope: Scope, term: Term) -> Term:
    """With what cancels where it has a value cancelled."""
    scalars = Scalars(scope)
    with suppress(*DEAD_ENDS):
        return scalars.term(scalars.expr(term))
    return term
