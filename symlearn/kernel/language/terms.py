"""Terms and formulas of the claim language, as immutable trees.

Nothing is simplified on construction: x/x keeps its division, and with it its undefined point.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import count
from typing import Any, NoReturn, TypeVar, cast

from symlearn.kernel.errors import Undecided

FOLDS = ("sum", "prod")
BINDERS = (*FOLDS, "maximum", "minimum", "integral")
CLASS_PREFIX = "class:"
SIGNS = {"<": (-1,), "<=": (-1, 0), "==": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}
OPPOSITE = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}


@dataclass(frozen=True, slots=True)
class Num:
    value: Fraction
    spelling: str = field(default="", repr=False, compare=False)  # a decimal as its author wrote it


@dataclass(frozen=True, slots=True)
class Var:
    name: str


@dataclass(frozen=True, slots=True)
class App:
    """An operator applied to terms.

    `+` and `*` take any number of arguments, `neg` one, `/` and `^` two, `e` and `pi` none; functions go
    by their names. Each of BINDERS has the arguments (body, variable, first, last). The class that
    `restrict` takes is the constant `class:NAME`. `sorts.py` lists the operators on other sorts.
    """

    op: str
    args: tuple[Term, ...] = ()
    # Abbreviations share subtrees, so these are kept rather than recomputed.
    free: frozenset[str] = field(init=False, repr=False, compare=False)
    size: int = field(init=False, repr=False, compare=False)
    depth: int = field(init=False, repr=False, compare=False)
    _hash: int = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        names = [variables(arg) for arg in self.args]
        if self.op in BINDERS:
            names = [names[0] - names[1], *names[2:]]
        inner = [arg for arg in self.args if isinstance(arg, App)]
        object.__setattr__(self, "free", frozenset().union(*names))
        object.__setattr__(self, "size", 1 + len(self.args) + sum(arg.size - 1 for arg in inner))
        object.__setattr__(self, "depth", 1 + max((arg.depth for arg in inner), default=0))
        object.__setattr__(self, "_hash", hash((self.op, self.args)))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Callable[..., App], tuple[object, ...]]:
        return App, (self.op, self.args)  # hashes of strings differ between processes


Term = Num | Var | App


@dataclass(frozen=True, slots=True)
class Cmp:
    op: str
    left: Term
    right: Term


@dataclass(frozen=True, slots=True)
class And:
    """Each part guards those on its right. A chain `a < b < c` is one of these."""

    parts: tuple[Formula, ...]


@dataclass(frozen=True, slots=True)
class Or:
    parts: tuple[Formula, ...]


@dataclass(frozen=True, slots=True)
class Not:
    part: Formula


@dataclass(frozen=True, slots=True)
class Quantified:
    """`all` or `any`, over the integers between two limits; with no limits, over all reals or vectors."""

    every: bool
    body: Formula
    variable: Term  # a Var, or a vector without an index
    limits: tuple[Term, ...] = ()

    @property
    def parts(self) -> NoReturn:
        """Code for numbers alone takes any other formula for an And or an Or. This stops it."""
        raise Undecided("a quantifier cannot be read as a condition on numbers")


Formula = Cmp | And | Or | Not | Quantified
Node = TypeVar("Node", bound=Term | Formula)

TRUE, FALSE = And(()), Or(())
ZERO, ONE = Num(Fraction(0)), Num(Fraction(1))


@dataclass(frozen=True, slots=True)
class Indicator(App):
    """1 where the condition is true, and 0 where it is false. Build one with `indicator`."""

    condition: Formula = TRUE

    def __post_init__(self) -> None:
        parts = list(nodes(self.condition))
        object.__setattr__(self, "free", variables(self.condition))
        object.__setattr__(self, "size", 1 + len(parts))
        object.__setattr__(self, "depth", 2 + max((p.depth for p in parts if isinstance(p, App)), default=0))
        object.__setattr__(self, "_hash", hash(self.condition))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Callable[..., App], tuple[object, ...]]:
        return indicator, (self.condition,)


def indicator(condition: Formula) -> Indicator:
    return Indicator("indicator", (), condition)


def term(value: Term | Fraction | int) -> Term:
    return value if isinstance(value, Num | Var | App) else Num(Fraction(value))


def app(op: str, *args: Term | Fraction | int) -> App:
    return App(op, tuple(map(term, args)))


def add(*parts: Term | Fraction | int) -> Term:
    return app("+", *parts) if len(parts) > 1 else term(parts[0]) if parts else ZERO


def mul(*parts: Term | Fraction | int) -> Term:
    return app("*", *parts) if len(parts) > 1 else term(parts[0]) if parts else ONE


def sub(left: Term | Fraction | int, right: Term | Fraction | int) -> Term:
    return add(left, app("neg", right))


def compare(left: Term | Fraction | int, op: str, right: Term | Fraction | int) -> Cmp:
    return Cmp(op, term(left), term(right))


def conjunction(parts: Iterable[Formula]) -> Formula:
    found = tuple(parts)
    return found[0] if len(found) == 1 else And(found)


def disjunction(parts: Iterable[Formula]) -> Formula:
    found = tuple(parts)
    return found[0] if len(found) == 1 else Or(found)


def conjuncts(formula: Formula) -> Iterator[Formula]:
    """The parts of a conjunction, however it is bracketed; any other formula is its own only part."""
    if isinstance(formula, And):
        for part in formula.parts:
            yield from conjuncts(part)
    else:
        yield formula


def implication(premise: Formula, conclusion: Formula) -> Formula:
    return conclusion if premise == TRUE or conclusion == TRUE else Or((Not(premise), conclusion))


def comparisons(formula: Formula) -> Iterator[Cmp]:
    """Those under a quantifier may mention its variable."""
    match formula:
        case Cmp():
            yield formula
        case Not(part) | Quantified(_, part):
            yield from comparisons(part)
        case And(parts) | Or(parts):
            for part in parts:
                yield from comparisons(part)


def children(node: Term | Formula) -> tuple[Term | Formula, ...]:
    """The parts of a node. One that binds a variable has its body first, and then that variable."""
    match node:
        case Indicator():
            return (node.condition,)
        case App(_, parts) | And(parts) | Or(parts):
            return parts
        case Cmp(_, left, right):
            return left, right
        case Not(part):
            return (part,)
        case Quantified(_, body, variable, limits):
            return body, variable, *limits
    return ()


def with_children(node: Node, parts: Iterable[Term | Formula]) -> Node:
    """The same kind of node, with other parts of the same sorts."""
    new: tuple[Any, ...] = tuple(parts)
    made: Term | Formula = node
    match node:
        case Indicator():
            made = indicator(*new)
        case App(op):
            made = App(op, new)
        case Cmp(op):
            made = Cmp(op, *new)
        case And() | Or():
            made = type(node)(new)
        case Not():
            made = Not(*new)
        case Quantified(every):
            made = Quantified(every, new[0], new[1], new[2:])
    return cast(Node, made)


def bound_name(node: Term | Formula) -> str | None:
    """The variable that the node binds in its body, if it binds one."""
    if isinstance(node, Quantified) or (isinstance(node, App) and node.op in BINDERS):
        (name,) = variables(children(node)[1])
        return name
    return None


def nodes(node: Term | Formula) -> Iterator[Term | Formula]:
    """Every term and formula inside, parents first and left to right."""
    yield node
    for child in children(node):
        yield from nodes(child)


def subterms(node: Term | Formula) -> Iterator[Term]:
    """Every term inside, parents first and left to right; those under a sum may mention its index."""
    return (part for part in nodes(node) if isinstance(part, Num | Var | App))


def variables(node: Term | Formula) -> frozenset[str]:
    """The free variables, with the names of sequences, vectors, functions and random variables."""
    match node:
        case Num():
            return frozenset()
        case Var(name):
            return frozenset((name,))
        case App():
            return node.free
        case Quantified(_, body, variable, limits):
            return (variables(body) - variables(variable)).union(*map(variables, limits))
    return frozenset().union(*map(variables, children(node)))


def map_comparisons(formula: Formula, change: Callable[[Cmp], Formula]) -> Formula:
    match formula:
        case Cmp():
            return change(formula)
        case Not(part):
            return Not(map_comparisons(part, change))
        case Quantified():
            return replace(formula, body=map_comparisons(formula.body, change))
    return type(formula)(tuple(map_comparisons(part, change) for part in formula.parts))


def fresh(stem: str, taken: Iterable[str]) -> str:
    used = set(taken)
    return next(name for k in count() if (name := f"{stem}{k or ''}") not in used)


def substitute(node: Node, values: Mapping[str, Term]) -> Node:
    """Replace free variables all at once, renaming a bound variable that would capture one.

    A vector or random variable without an index may be replaced by any term of its sort. A name with an
    index, or that of a function, may only be replaced by another name.
    """
    return cast(Node, _substitute(node, values))


def _substitute(node: Term | Formula, values: Mapping[str, Term]) -> Term | Formula:
    match node:
        case Var(name):
            return values.get(name, node)
        case App() if node.free.isdisjoint(values):
            return node
        case App("vector" | "random", (Var(name),)) if not isinstance(values[name], Var):
            return values[name]
    index = bound_name(node)
    if index is None:
        return with_children(node, (_substitute(part, values) for part in children(node)))
    body, variable, *limits = children(node)
    others = variables(body) - {index}
    inner = {name: values[name] for name in others if name in values}
    inner[index] = Var(fresh(index, others.union(*map(variables, inner.values()))))
    parts = [_substitute(body, inner), _substitute(variable, inner)]
    return with_children(node, [*parts, *(_substitute(limit, values) for limit in limits)])


def fold_parts(fold: App) -> tuple[Term, str, Term, Term]:
    """The body, the name of the bound variable and the limits of a sum, a product or the like."""
    body, index, first, last = fold.args
    return body, cast(Var, index).name, first, last
