"""A class on some points, as `and` and `or` of linear inequalities in the monomials of its parameters.

A set of points is an integer with a bit for each. Past the last point comes one more place, at which the
class's condition is asked, so that it needs no code of its own.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from itertools import chain
from typing import cast

import numpy as np

from symlearn.concepts.finite import pack
from symlearn.concepts.points import Points, as_points
from symlearn.kernel.checks.geometry.facts import Choice, Fact, Inequality, content, renamed
from symlearn.kernel.checks.geometry.lifting import Lifting, lifting
from symlearn.kernel.checks.groups import groups
from symlearn.kernel.errors import Undecided
from symlearn.kernel.language.expansion import conjuncts, expand, normal, polynomial_term
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.terms import Cmp, Formula, Or, compare, conjunction, variables
from symlearn.kernel.numbers.polynomials import Monomial, Polynomial, collect, evaluate
from symlearn.solvers.integers import Integers, Mask, products

MAX_ENTRIES = 100_000_000  # points times the terms of all comparisons
Swap = Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Piece:
    """The comparison `side >= 0`. A strict one is the negation of a piece."""

    side: Polynomial
    features: dict[Monomial, Polynomial]  # for each monomial in the parameters

    @cached_property
    def unknowns(self) -> list[Monomial]:
        return [m for m in self.features if m]


class Shape:
    """What does not depend on the points. Its facts are the kernel's, with the variables still in them."""

    def __init__(self, family: Family) -> None:
        self.family, self.names = family, set(family.parameters)
        self.piece_of: dict[Inequality, Piece] = {}
        self._pieces: dict[Hashable, Piece] = {}
        # The facts of a positive point, of a negative one, and of the condition.
        self.facts: dict[bool | None, list[Fact]] = {
            label: self._facts(normal(family.where) if label is None else normal(family.formula, label))
            for label in (True, False, None)
        }
        self.pieces = list(self._pieces.values())
        # Pieces that share an unknown form a block, which is one linear program.
        self.blocks = [[self.pieces[k] for k in group] for group in groups([p.unknowns for p in self.pieces])]
        self.block_of = {piece: k for k, block in enumerate(self.blocks) for piece in block}
        self.unknowns = [list(dict.fromkeys(m for p in block for m in p.unknowns)) for block in self.blocks]
        self.swap, self.mentioned = cache(self._swap), cache(self._mentioned)

    def _facts(self, formula: Formula) -> list[Fact]:
        if isinstance(formula, Or):
            return [Choice([self._facts(part) for part in formula.parts])]
        if not isinstance(formula, Cmp):
            return [fact for part in conjuncts(formula) for fact in self._facts(part)]
        fact = Inequality(expand(formula.left), formula.op == ">")
        side = {m: -c for m, c in fact.side.items()} if fact.strict else fact.side
        if (key := content(Inequality(side, False))) not in self._pieces:
            self._pieces[key] = Piece(side, collect(side, self.names))
        self.piece_of[fact] = self._pieces[key]
        return [fact]

    def _mentioned(self, choice: Choice, part: int) -> list[str]:
        """The parameters of one part, in order of appearance."""
        sides = (fact.side for fact in inequalities(choice.parts[part]))
        return list(dict.fromkeys(x for side in sides for m in side for x in m if x in self.names))

    def _swap(self, choice: Choice, first: int, second: int) -> Swap | None:
        """An exchange of parameters that turns one part into the other, and leaves the class as it is."""
        ours, theirs = self.mentioned(choice, first), self.mentioned(choice, second)
        if len(ours) != len(theirs) or not ours or set(ours) & set(theirs):
            return None
        swap = dict(zip(ours + theirs, theirs + ours, strict=True))

        def maps(before: list[Fact], after: list[Fact]) -> bool:
            return {content(renamed(x, swap)) for x in before} == set(map(content, after))

        symmetric = maps(choice.parts[first], choice.parts[second]) and all(
            maps(x, x) for x in self.facts.values()
        )
        return swap if symmetric else None

    @cached_property
    def curved(self) -> dict[Piece, Lifting] | None:
        """The lifting of each piece that is not linear, such as a ball; None unless each has one.

        Such a piece may share its parameters only with conjuncts of the condition.
        """
        names = [sorted(set(chain(*piece.unknowns))) for piece in self.pieces]
        own = {self.piece_of[x] for x in inequalities(self.facts[True] + self.facts[False])}
        conditions, found = conjuncts(self.family.where), dict[Piece, Lifting]()
        for group in groups([*names, *(sorted(variables(part)) for part in conditions)]):
            pieces = [self.pieces[k] for k in group if k < len(names)]
            if all(len(m) == 1 for piece in pieces for m in piece.unknowns):
                continue
            if len(pieces := [piece for piece in pieces if piece in own]) != 1:
                return None
            where = conjunction(conditions[k - len(names)] for k in group if k >= len(names))
            form = lifting(Family(self.family.vars, compare(polynomial_term(pieces[0].side), ">=", 0), where))
            if form is None:
                return None
            found[pieces[0]] = form
        return found


@lru_cache(maxsize=16)
def shape(family: Family) -> Shape | None:
    """None if a polynomial is too large to multiply out.

    >>> from symlearn.kernel.language.families import built_in
    >>> shape(built_in("intervals", ["x"])).unknowns
    [[('a1',)], [('b1',)]]
    """
    try:
        return Shape(family)
    except Undecided:
        return None


def inequalities(facts: Sequence[Fact]) -> Iterator[Inequality]:
    for fact in facts:
        yield from [fact] if isinstance(fact, Inequality) else inequalities(list(chain(*fact.parts)))


def bits(mask: Mask) -> int:
    """
    >>> bits(np.array([True, False, True]))
    5
    """
    return pack(mask[None])[0]


class Pieces:
    """A shape on some points. Each piece has a row for each, over 1 and the unknowns of its block."""

    def __init__(self, shape: Shape, points: Points) -> None:
        self.shape, self.condition = shape, len(points)
        self.points = points + as_points([[0] * len(shape.family.vars)], len(shape.family.vars))
        widths = (1 + len(shape.unknowns[shape.block_of[piece]]) for piece in shape.pieces)
        if len(points) * sum(widths) > MAX_ENTRIES:
            raise Undecided(f"points times the terms of the class is past the limit of {MAX_ENTRIES:,}")
        self._tables = cache(self._table)
        self._places = {piece: k for block in shape.blocks for k, piece in enumerate(block)}
        self.scale, self._point = cache(self._scale), cache(self.points.__getitem__)

    def _columns(self, piece: Piece) -> list[Polynomial]:
        unknowns = self.shape.unknowns[self.shape.block_of[piece]] or [("",)]  # a system needs an unknown
        return [piece.features.get(m, {}) for m in [(), *unknowns]]

    def _table(self, block: int) -> Integers:
        """The rows of one piece after another."""
        names = self.shape.family.vars
        return np.vstack(
            [self.points.values(names, self._columns(piece)) for piece in self.shape.blocks[block]]
        )

    def rows(self, piece: Piece) -> Integers:
        size, k = len(self.points), self._places[piece]
        return self._tables(self.shape.block_of[piece])[k * size : (k + 1) * size]

    def truths(self, block: int, weights: Sequence[int]) -> list[int]:
        """For each piece of the block, the set of points at which the weights make it true."""
        return pack((products(self._tables(block), weights) >= 0).reshape(-1, len(self.points)))

    def _scale(self, piece: Piece, point: int) -> Fraction:
        """The row divided by the piece's own coefficients at the point."""
        row = self.rows(piece)[point].tolist()
        if (k := next((k for k, x in enumerate(row) if x), None)) is None:
            return Fraction(1)
        place = dict(zip(self.shape.family.vars, self._point(point), strict=True))
        return cast(int, row[k]) / evaluate(self._columns(piece)[k], place)
