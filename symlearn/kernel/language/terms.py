"""Terms and formulas of the claim language, as immutable trees.

Nothing is simplified on construction: x/x keeps its division, and with it its undefined point.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count
from typing import TypeVar, cast

FOLDS = ("sum", "prod")
CLASS_PREFIX = "class:"
SIGNS = {"<": (-1,), "<=": (-1, 0), "==": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}
OPPOSITE = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}


@dataclass(frozen=True, slots=True)
class Num:
    value: Fraction


@dataclass(frozen=True, slots=True)
class Var:
    name: str


@dataclass(frozen=True, slots=True)
class App:
    """An operator applied to terms.

    `+` and `*` take any number of arguments, `neg` one, `/` and `^` two, `e` and `pi` none; functions go
    by their names. A sum or product has the arguments (body, index, first, last). The class that
    `restrict` takes is the constant `class:NAME`.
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
        if self.op in FOLDS:
            names = [names[0] - names[1], *names[2:]]
        inner = [arg for arg in self.args if isinstance(arg, App)]
        object.__setattr__(self, "free", frozenset().union(*names))
        object.__setattr__(self, "size", 1 + len(self.args) + sum(arg.size - 1 for arg in inner))
        object.__setattr__(self, "depth", 1 + max((arg.depth for arg in inner), default=0))
        object.__setattr__(self, "_hash", hash((self.op, self.args)))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[type[App], tuple[str, tuple[Term, ...]]]:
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


Formula = Cmp | And | Or | Not
Node = TypeVar("Node", bound=Term | Formula)

TRUE, FALSE = And(()), Or(())
ZERO, ONE = Num(Fraction(0)), Num(Fraction(1))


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


def comparisons(formula: Formula) -> Iterator[Cmp]:
    match formula:
        case Cmp():
            yield formula
        case Not(part):
            yield from comparisons(part)
        case And(parts) | Or(parts):
            for part in parts:
                yield from comparisons(part)


def subterms(node: Term | Formula) -> Iterator[Term]:
    """Every term inside, parents first and left to right; those under a sum may mention its index."""
    if isinstance(node, Num | Var | App):
        yield node
        children = node.args if isinstance(node, App) else ()
    else:
        children = tuple(side for part in comparisons(node) for side in (part.left, part.right))
    for child in children:
        yield from subterms(child)


def variables(node: Term | Formula) -> frozenset[str]:
    """The free variables."""
    match node:
        case Num():
            return frozenset()
        case Var(name):
            return frozenset((name,))
        case App():
            return node.free
    return frozenset().union(*(variables(part.left) | variables(part.right) for part in comparisons(node)))


def map_comparisons(formula: Formula, change: Callable[[Cmp], Formula]) -> Formula:
    match formula:
        case Cmp():
            return change(formula)
        case Not(part):
            return Not(map_comparisons(part, change))
    return type(formula)(tuple(map_comparisons(part, change) for part in formula.parts))


def fresh(stem: str, taken: Iterable[str]) -> str:
    used = set(taken)
    return next(name for k in count() if (name := f"{stem}{k or ''}") not in used)


def substitute(node: Node, values: Mapping[str, Term]) -> Node:
    """Replace free variables all at once, renaming an index that would capture one."""
    if isinstance(node, Num | Var | App):
        return cast(Node, _substitute(node, values))
    return cast(
        Node,
        map_comparisons(node, lambda c: Cmp(c.op, _substitute(c.left, values), _substitute(c.right, values))),
    )


def _substitute(node: Term, values: Mapping[str, Term]) -> Term:
    if isinstance(node, Var):
        return values.get(node.name, node)
    if isinstance(node, Num) or node.free.isdisjoint(values):
        return node
    if node.op not in FOLDS:
        return App(node.op, tuple(_substitute(arg, values) for arg in node.args))
    body, index, first, last = fold_parts(node)
    inner = {name: values[name] for name in variables(body) - {index} if name in values}
    incoming = frozenset().union(*map(variables, inner.values()))
    renamed = Var(fresh(index, incoming | (variables(body) - {index})))
    body = _substitute(body, {**inner, index: renamed})
    return App(node.op, (body, renamed, _substitute(first, values), _substitute(last, values)))


def fold_parts(fold: App) -> tuple[Term, str, Term, Term]:
    """The body, the name of the index and the limits of a sum or product."""
    body, index, first, last = fold.args
    return body, cast(Var, index).name, first, last
