"""Upper bounds for Boolean combinations, by Radon's theorem and a SAT solver.

Each comparison is a halfspace in the space of its features, constants included. Finitely many points can
be moved into general position there without losing a labelling. Then all that matters is the chirotope:
the sign of the determinant of each r points, where r is the dimension. Any r + 1 points have one Radon
partition, which no halfspace cuts. The solver looks for signs that obey the Grassmann-Plücker relations
and leave room for every labelling. Real points would give it such signs, so if there are none, no points
are shattered. The converse fails, and so this method never gives a lower bound.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, islice, product
from math import comb
from typing import cast

import numpy as np

from symlearn.dimensions.formulas.labellings import Refuted, hardest_first
from symlearn.dimensions.formulas.symbolic import listing
from symlearn.kernel.checks.shattering import Subject
from symlearn.kernel.checks.vc.spans import CONSTANT, rank, signed
from symlearn.kernel.errors import Undecided
from symlearn.kernel.language.expansion import expand, normal
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.terms import And, Cmp, Formula, comparisons
from symlearn.kernel.numbers.polynomials import Monomial, Polynomial, collect, combine
from symlearn.solvers.integers import Integers
from symlearn.solvers.sat import Clauses

MAX_PARTITIONS = 60_000
_MAX_DIRECTIONS = 2
_PER_ROUND = 4
Subset = tuple[int, ...]


@dataclass(eq=False)
class _Space:
    """Its elements are the points, and after them the `directions`: monomials whose coefficient matters."""

    features: list[Polynomial]
    rank: int
    directions: list[Monomial] = field(default_factory=list)
    signs: dict[Subset, int] = field(default_factory=dict)  # the variable of each determinant
    partitions: list[tuple[int, Subset, tuple[int, ...]]] = field(default_factory=list)


@dataclass(eq=False)
class _Halfspace:
    space: _Space
    known: dict[Monomial, int]  # the sign of some coefficients


def _known_signs(family: Family, terms: Mapping[Monomial, Polynomial]) -> dict[Monomial, int]:
    """A coefficient that is never negative can be made positive, as the points are moved, at no loss."""
    facts, found = [q for q, _ in signed(family, list(terms.values()))], dict[Monomial, int]()
    for monomial in sorted(terms.keys() - {()}, key=lambda m: (-len(m), m)):
        c = terms[monomial]
        if len(found) < _MAX_DIRECTIONS and all(rank([c, terms[m]]) > 1 for m in found):
            for q in (q for q in facts if rank([c, q]) == 1):
                found[monomial] = 1 if c[min(c)] * q[min(c)] > 0 else -1
    return found


def _halfspace(family: Family, p: Polynomial, spaces: list[_Space]) -> _Halfspace:
    features = [CONSTANT, *collect(p, set(family.parameters)).values()]
    known = _known_signs(family, collect(p, set(family.vars)))
    if len(family.vars) == 1:  # all powers up to the degree, whose chirotope is known
        top = max((m for feature in features for m in feature), key=len)
        features = [{top[:k]: Fraction(1)} for k in range(len(top) + 1)]
        known = {m: sign for m, sign in known.items() if m == top}
    size = rank(features)
    space = next((s for s in spaces if s.rank == size == rank(s.features + features)), None)
    if space is None:
        spaces.append(space := _Space(features, size))
    space.directions += [m for m in known if m not in space.directions]
    return _Halfspace(space, known)


class _Query:
    def __init__(self, family: Family, size: int) -> None:
        self.size, self.formula, self.clauses = size, normal(family.formula), Clauses()
        self.spaces: list[_Space] = []
        self.atoms: dict[Cmp, tuple[_Halfspace, bool]] = {}  # and whether the comparison is its inside
        closed: dict[frozenset[tuple[Monomial, Fraction]], _Halfspace] = {}
        for part in comparisons(self.formula):
            p = combine([(1 if part.op == ">=" else -1, expand(part.left))])  # q > 0 is: not -q >= 0
            if (key := frozenset(p.items())) not in closed:
                closed[key] = _halfspace(family, p, self.spaces)
            self.atoms[part] = closed[key], part.op == ">="
        self.halfspaces = list(closed.values())
        if sum(comb(size + len(s.directions), s.rank + 1) << s.rank for s in self.spaces) > MAX_PARTITIONS:
            raise Undecided("the space of features is too large")
        for space in self.spaces:
            self._chirotope(space)
        if len(family.vars) == 1:  # Vandermonde determinants of points in order, with infinity last
            self.clauses.add([sign] for space in self.spaces for sign in space.signs.values())
        elif self.spaces:
            self._number_points(Counter(h.space for h in self.halfspaces).most_common(1)[0][0])

    def _number_points(self, space: _Space) -> None:
        """Start with a ridge of the convex hull, and go on in the order of rotation about it."""
        if 2 <= space.rank <= self.size:
            ridge = tuple(range(space.rank - 2))
            self.clauses.add([space.signs[ridge + x]] for x in combinations(range(len(ridge), self.size), 2))

    def _chirotope(self, space: _Space) -> None:
        elements, r = range(self.size + len(space.directions)), space.rank
        space.signs = {subset: self.clauses.variable() for subset in combinations(elements, r)}

        def sign(*subset: int) -> int:
            swaps = sum(a > b for a, b in combinations(subset, 2))
            return space.signs[tuple(sorted(subset))] * (-1 if swaps % 2 else 1)

        for rest in combinations(elements, r - 2) if r >= 2 else ():
            for a, b, c, d in combinations([x for x in elements if x not in rest], 4):
                # [ab][cd] + [ac][db] + [ad][bc] = 0, so the three products cannot have one sign.
                u, v, w, x, y, z = (
                    sign(*rest, *ij) for ij in ((a, b), (c, d), (a, c), (d, b), (a, d), (b, c))
                )
                self.clauses.add(
                    [i * u, s * i * v, j * w, s * j * x, k * y, s * k * z]
                    for s, i, j, k in product((1, -1), repeat=4)
                )
        for subset in combinations(elements, r + 1):
            weights = [space.signs[subset[:i] + subset[i + 1 :]] * (-1 if i % 2 else 1) for i in range(r + 1)]
            for sides in ((1, *others) for others in product((1, -1), repeat=r)):
                space.partitions.append((chosen := self.clauses.variable(), subset, sides))
                self._unless(chosen, weights, sides)
                if min(sides) > 0 and subset[-1] < self.size:  # a constant is positive on all the points
                    self.clauses.add([[-chosen]])

    def _unless(self, escape: int, literals: Sequence[int], sides: Sequence[int]) -> None:
        """The literals have neither these signs nor all the opposite ones, unless `escape` holds."""
        signed_literals = [x * side for x, side in zip(literals, sides, strict=True)]
        self.clauses.add([[escape, *signed_literals], [escape, *(-x for x in signed_literals)]])

    def demand(self, labels: str) -> None:
        inside = {}
        for half in self.halfspaces:
            inside[half] = sides = [
                self.clauses.variable() for _ in range(self.size + len(half.space.directions))
            ]
            self.clauses.add(
                [sign * sides[self.size + half.space.directions.index(m)]] for m, sign in half.known.items()
            )
            for chosen, subset, partition in half.space.partitions:
                self._unless(-chosen, [sides[i] for i in subset], partition)

        def implying(formula: Formula, i: int, sign: int) -> int:
            """A literal that makes the formula true at point i, or false if the sign is -1."""
            if isinstance(formula, Cmp):
                half, positive = self.atoms[formula]
                return inside[half][i] * (sign if positive else -sign)
            own, parts = self.clauses.variable(), [implying(x, i, sign) for x in cast(And, formula).parts]
            all_needed = isinstance(formula, And) == (sign > 0)
            self.clauses.add([[-own, part] for part in parts] if all_needed else [[-own, *parts]])
            return own

        self.clauses.add([[implying(self.formula, i, 1 if x == "1" else -1)] for i, x in enumerate(labels)])

    def _cuts(self, half: _Halfspace, true: set[int]) -> Integers:
        """The sets of points that the halfspace can contain, as bit masks."""
        space = half.space
        masks = np.arange(1 << self.size + len(space.directions))
        for monomial, sign in half.known.items():
            masks = masks[masks >> self.size + space.directions.index(monomial) & 1 == (sign > 0)]
        for subset in combinations(range(self.size + len(space.directions)), space.rank + 1):
            positive = (
                (space.signs[subset[:k] + subset[k + 1 :]] in true) ^ k % 2 for k in range(len(subset))
            )
            whole, side = (
                sum(1 << i for i in subset),
                sum(x << i for i, x in zip(subset, positive, strict=True)),
            )
            masks = masks[(masks & whole != side) & (masks & whole != whole ^ side)]
        return np.unique(masks & (1 << self.size) - 1)

    def missed(self, true: set[int]) -> Iterator[str]:
        """The labellings that the class cannot give under these signs."""
        cuts, full = {half: self._cuts(half, true) for half in self.halfspaces}, (1 << self.size) - 1
        uses = Counter(self.atoms[part][0] for part in comparisons(self.formula))
        shared, given = [half for half in uses if uses[half] > 1], set[int]()

        def sets(formula: Formula, options: Mapping[_Halfspace, Integers]) -> Integers:
            if isinstance(formula, Cmp):
                half, positive = self.atoms[formula]
                return options[half] if positive else full ^ options[half]
            join, found = (np.bitwise_and, [full]) if isinstance(formula, And) else (np.bitwise_or, [0])
            for part in cast(And, formula).parts:
                found = np.unique(join.outer(found, sets(part, options))).tolist()
            return np.array(found, int)

        for choice in product(*(cuts[half][:, None] for half in shared)):
            given.update(sets(self.formula, cuts | dict(zip(shared, choice, strict=True))).tolist())
        return (labels for labels in hardest_first(self.size) if int(labels[::-1], 2) not in given)


def refute(subject: Subject, size: int) -> Refuted | None:
    """
    >>> from symlearn.kernel.language.families import parse_family
    >>> wedges = Subject(parse_family("a*x + b*y >= c and d*x + f*y >= g", ["x", "y"]))
    >>> refute(wedges, 5) is None, refute(wedges, 6) is None
    (True, False)
    """
    query, posed = _Query(subject.family, size), list[str]()
    signs = [sign for space in query.spaces for sign in space.signs.values()]
    while (values := query.clauses.solve(signs)) is not None:
        true = {sign for sign, value in zip(signs, values, strict=True) if value}
        if not (new := list(islice(query.missed(true), _PER_ROUND))):
            return None
        for labels in new:
            query.demand(labels)
        posed += new
    return Refuted(f"Radon partitions: Z3 finds that no order type of {size} points allows {listing(posed)}")
