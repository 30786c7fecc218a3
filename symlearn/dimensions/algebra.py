"""New classes from old ones. Each operation acts on concepts, and takes formulas or finite classes."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, TypeVar, cast

import numpy as np

from symlearn.concepts.classes import ConceptClass
from symlearn.concepts.concept import Concept
from symlearn.concepts.finite import FiniteClass, members
from symlearn.concepts.points import as_points
from symlearn.concepts.specialise import partial
from symlearn.dimensions.api import as_finite
from symlearn.kernel.checks.shattering import Subject
from symlearn.kernel.errors import InputError, excerpt
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.terms import (
    TRUE,
    Formula,
    Not,
    Var,
    conjunction,
    disjunction,
    fresh,
    substitute,
)

C = TypeVar("C", bound=ConceptClass | FiniteClass)
MAX_INPUTS = 12  # of a Boolean function, whose table is written out
MAX_COMBINATIONS = 10_000_000


def _finite(classes: Sequence[object]) -> list[FiniteClass] | None:
    """None if they are all formulas."""
    if not classes:
        raise InputError("give at least one class")
    if all(isinstance(c, ConceptClass) for c in classes):
        return None
    found = list(map(as_finite, classes))
    if any(c.points != found[0].points for c in found):
        raise InputError("the classes must have the same points, in the same order")
    return found


def _from_masks(masks: Iterable[int], like: FiniteClass) -> FiniteClass:
    return FiniteClass.from_masks(sorted(set(masks)), like.points)


def _limit(combinations: int) -> None:
    if combinations > MAX_COMBINATIONS:
        raise InputError(
            f"{combinations:,} combinations of concepts is past the limit of {MAX_COMBINATIONS:,}"
        )


def _joined(classes: Sequence[ConceptClass], join: Callable[[list[Formula]], Formula]) -> ConceptClass:
    """Each class keeps parameters of its own, and all take the variables of the first."""
    names, formulas, conditions = classes[0].vars, [], []
    taken = set(names)
    for k, own in enumerate(classes, 1):
        if own.dimension != len(names):
            raise InputError("the classes must have the same number of variables")
        same_names = set(own.vars) == set(names)
        renamed = {} if same_names else dict(zip(own.vars, map(Var, names), strict=True))
        for parameter in own.parameters:
            taken.add(name := fresh(f"{parameter}_{k}" if len(classes) > 1 else parameter, taken))
            renamed[parameter] = Var(name)
        formulas.append(substitute(_total(own.family), renamed))
        if own.family.condition != TRUE:
            conditions.append(substitute(own.family.condition, renamed))
    return ConceptClass(join(formulas), names, conjunction(conditions))


def _total(family: Family) -> Formula:
    """The formula as written, unless it may be undefined: then its negation would not be the complement."""
    return family.formula if partial(family.written) else family.written


def complement(concepts: C) -> C:
    """
    >>> complement(ConceptClass("x >= t", vars=["x"])), complement(FiniteClass(["01"])).rows
    (ConceptClass('not (x >= t)', vars=['x']), ('10',))
    """
    if (finite := _finite([concepts])) is None:
        return cast(C, _joined([cast(ConceptClass, concepts)], lambda parts: Not(parts[0])))
    (own,), full = finite, (1 << len(finite[0].points)) - 1
    return cast(C, FiniteClass.from_masks([full ^ mask for mask in own.masks], own.points, own.names))


def _fold(classes: Sequence[Any], on_masks: Callable[[int, int], int], join: Callable[..., Formula]) -> Any:
    if (finite := _finite(classes)) is None:
        return _joined(classes, join)
    masks = set(finite[0].masks)
    for other in finite[1:]:
        _limit(len(masks) * len(other))
        masks = {on_masks(a, b) for a in masks for b in other.masks}
    return _from_masks(masks, finite[0])


def union(*classes: C) -> C:
    """The unions of one concept from each class.

    >>> rays = ConceptClass("x >= t", vars=["x"])
    >>> union(rays, complement(rays))
    ConceptClass('x >= t_1 or not (x >= t_2)', vars=['x'])
    """
    return cast(C, _fold(classes, int.__or__, disjunction))


def intersection(*classes: C) -> C:
    """The intersections of one concept from each class.

    >>> intersection(FiniteClass(["110", "011"]), FiniteClass(["101"])).rows
    ('100', '001')
    """
    return cast(C, _fold(classes, int.__and__, conjunction))


def _ones(f: Callable[..., object] | Iterable[str], inputs: int) -> list[str]:
    if inputs > MAX_INPUTS:
        raise InputError(f"a composition is limited to {MAX_INPUTS} classes")
    if callable(f):
        return ["".join("01"[x] for x in bits) for bits in product((False, True), repeat=inputs) if f(*bits)]
    ones = list(dict.fromkeys([f] if isinstance(f, str) else f))
    for pattern in ones:
        if not isinstance(pattern, str) or len(pattern) != inputs or pattern.strip("01"):
            raise InputError(f"{excerpt(str(pattern))} is not a string of {inputs} 0s and 1s")
    return ones


def compose(f: Callable[..., object] | Iterable[str], *classes: C) -> C:
    """The concepts f(g1, ..., gm), with each g from its class.

    `f` takes m truth values, or is the list of the patterns, such as "01", on which it is true.

    >>> rays = FiniteClass(["00", "01", "11"])
    >>> compose(lambda p, q: p != q, rays, rays).rows
    ('00', '10', '01', '11')
    """
    finite, ones = _finite(classes), _ones(f, len(classes))

    def join(parts: list[Formula]) -> Formula:
        cells = [conjunction(g if x == "1" else Not(g) for g, x in zip(parts, p, strict=True)) for p in ones]
        return disjunction(cells or [conjunction([parts[0], Not(parts[0])])])

    if finite is None:
        return cast(C, _joined(cast(Sequence[ConceptClass], classes), join))
    _limit(prod(map(len, finite)) * max(len(ones), 1))
    full = (1 << len(finite[0].points)) - 1

    def apply(masks: tuple[int, ...]) -> int:
        found = 0
        for pattern in ones:
            cell = full
            for mask, x in zip(masks, pattern, strict=True):
                cell &= mask if x == "1" else ~mask
            found |= cell
        return found

    return cast(C, _from_masks(map(apply, product(*(c.masks for c in finite))), finite[0]))


def cells(concepts: Any, points: Any = None, *, timeout: float = 60) -> dict[str, Any]:
    """The cells that m concepts cut: each pattern, such as "011", that some point has, with such a point.

    The concepts are the distinct rows of a finite class, or members of one ConceptClass. Those cut the given
    points, or else all of space: then the points found may be algebraic, and Undecided may be raised.

    >>> line = ConceptClass("a*x + b*y + c >= 0", vars=["x", "y"])
    >>> len(cells([line.concept(a=1, b=0, c=0), line.concept(a=0, b=1, c=0), line.concept(a=1, b=1, c=-1)]))
    7
    >>> cells(FiniteClass(["0011", "0111"]))
    {'00': 0, '01': 1, '11': 2}
    """
    if (
        not isinstance(concepts, Sequence)
        or not concepts
        or not all(isinstance(g, Concept) for g in concepts)
    ):
        finite, found = as_finite(concepts), dict[str, Any]()
        for j in range(len(finite.points)) if points is None else finite.positions(points):
            found.setdefault(f"{finite.columns[j]:0{len(finite)}b}"[::-1], finite.points[j])
        return found
    family = concepts[0].family
    if any(g.family != family for g in concepts):
        raise InputError("the concepts must be members of one class")
    if points is not None:
        listed = as_points(points, len(family.vars))
        dual = FiniteClass(np.array([g.labels(listed) for g in concepts]).T)
        return {pattern: listed[cast(int, i)] for pattern, i in zip(dual.rows, dual.names, strict=True)}
    from symlearn.concepts.queries.splittings import splittings

    # The cells are the splittings of the concepts by the dual class.
    chosen = [[g.parameters[name] for name in family.parameters] for g in concepts]
    cut = splittings(ConceptClass.of(Subject(family, dual=True).family), chosen, timeout=timeout)
    return {
        "".join("01"[x] for x in labels): tuple(
            cut[k].concept.parameters.get(x, Fraction(0)) for x in family.vars
        )
        for k, labels in enumerate(cut.labels.tolist())
    }


def one_inclusion_graph(concepts: Any) -> Any:
    """A networkx graph on the names of the concepts. An edge joins two that differ in one `point` alone.

    >>> list(one_inclusion_graph(["00", "01", "11"]).edges(data="point"))
    [(0, 1, 1), (1, 2, 0)]
    """
    import networkx as nx

    finite, graph = as_finite(concepts), nx.Graph()
    names: dict[int, Hashable] = dict(zip(finite.masks, finite.names, strict=True))
    graph.add_nodes_from(finite.names)
    for mask, name in names.items():
        smaller = ((mask ^ 1 << j, finite.points[j]) for j in members(mask))
        graph.add_edges_from((names[other], name, {"point": x}) for other, x in smaller if other in names)
    return graph
