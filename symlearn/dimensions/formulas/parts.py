"""A union or intersection of classes with separate parameters labels points as its parts do, joined.

Each part has few labellings, so listing those is far cheaper than a query for each labelling of the whole.
"""

from collections.abc import Sequence

import networkx as nx

from symlearn.concepts.classes import ConceptClass
from symlearn.concepts.finite import pack
from symlearn.concepts.splittings.listing import splittings
from symlearn.dimensions.formulas.labellings import Found, all_labellings
from symlearn.kernel.checks.shattering import Parameters, Point, check_witnesses
from symlearn.kernel.language.expansion import conjuncts
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.terms import TRUE, And, Or, variables


def separate_parts(family: Family) -> list[Family]:
    """The parts, if there are several and each has parameters, none of which another has.

    >>> from symlearn.kernel.language.families import built_in
    >>> [part.parameters for part in separate_parts(built_in("intervals:2", ["x"]))]
    [('a1', 'b1'), ('a2', 'b2')]
    """
    formula = family.formula
    if not isinstance(formula, And | Or) or family.where != TRUE:
        return []
    pieces = conjuncts(formula) if isinstance(formula, And) else list(formula.parts)
    uses = [variables(piece) - set(family.vars) for piece in pieces]
    graph = nx.Graph((i, name) for i, names in enumerate(uses) for name in names)
    groups = [[x for i, x in enumerate(pieces) if i in nodes] for nodes in nx.connected_components(graph)]
    if len(groups) < 2 or not all(uses):
        return []
    return [
        Family(family.vars, group[0] if len(group) == 1 else type(formula)(tuple(group))) for group in groups
    ]


def shatter_by_parts(family: Family, parts: Sequence[Family], points: Sequence[Point]) -> Found | None:
    """
    >>> from symlearn.kernel.language.families import built_in
    >>> two = built_in("intervals:2", ["x"])
    >>> len(shatter_by_parts(two, separate_parts(two), [(0,), (1,), (2,)]).witnesses)
    8
    """
    join, start = (int.__and__, 2 ** len(points) - 1) if isinstance(family.formula, And) else (int.__or__, 0)
    reached: dict[int, Parameters] = {start: {}}
    for part in parts:
        found = splittings(ConceptClass.of(part), points)
        own = {mask: found[k].concept.parameters for k, mask in enumerate(pack(found.labels))}
        pairs = {join(old, new): (old, new) for old in reached for new in own}
        reached = {mask: {**reached[old], **own[new]} for mask, (old, new) in pairs.items()}
    if len(reached) < 2 ** len(points):
        return None
    witnesses = {labels: reached[int(labels[::-1], 2)] for labels in all_labellings(len(points))}
    check_witnesses(family, points, witnesses)
    return Found(tuple(points), witnesses)
