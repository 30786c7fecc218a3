"""Farkas's lemma with parameters: write a goal as a combination of facts that are linear in the unknowns.

A linear program at one value of the parameters chooses the facts. Elimination then gives each multiplier as a
formula in the parameters, whose sign is left to a scalar proof.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from math import inf, log2
from typing import NamedTuple

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from symlearn.claims.derive.common_supports import MOST_SUBSETS, System, common_supports
from symlearn.claims.derive.context import SIDE_WORK, Context
from symlearn.claims.derive.facts import Fact, Lead
from symlearn.claims.derive.gathering import relevant, with_values
from symlearn.claims.derive.leaves import Names
from symlearn.claims.derive.shapes import is_unknown, margin, offset, plain_names, skeleton, unknowns
from symlearn.claims.prove.methods.plans import DEAD_ENDS
from symlearn.claims.prove.methods.sampling import Point, sample
from symlearn.kernel.language.sorts import Sort
from symlearn.kernel.language.terms import (
    BINDERS,
    ONE,
    ZERO,
    App,
    Cmp,
    Formula,
    Term,
    add,
    app,
    mul,
    substitute,
    variables,
)
from symlearn.kernel.logic import normal
from symlearn.kernel.scalar import algebra, display
from symlearn.kernel.scalar.algebra import Expr, Monomial, together
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.facts import ABSURD
from symlearn.kernel.scalar.goals import goals
from symlearn.solvers.highs import Program

_TRIES, _POINTS = 5, 12
_TOLERANCE, _TIE_BREAK = 1e-7, 1e-5
Row = dict[Monomial, Expr]  # for each product of unknowns, its coefficient; the empty product is the rest


class Column(NamedTuple):
    lead: Lead
    margin: Expr
    op: str
    row: Row


class Solution(NamedTuple):
    weights: list[tuple[Column, Term]]
    rest: Term  # what is left of the target, in the parameters alone


def split(e: Expr, parameters: Collection[App]) -> dict[Monomial, Expr]:
    """For each product of unknowns that are not parameters, its coefficient."""
    parts: dict[Monomial, dict[Monomial, fmpq]] = {}
    for m, c in e.terms.items():
        moving = tuple(p for p in m if any(x not in parameters for x in unknowns(normal.term_of(p[0]))))
        parts.setdefault(moving, {})[tuple(p for p in m if p not in moving)] = c
    return {m: Expr(terms) for m, terms in parts.items()}


class Cone:
    """The combinations of some facts. `parameters` are unknown terms that count as plain numbers here."""

    def __init__(self, context: Context, leads: Sequence[Lead], parameters: Collection[App] = ()) -> None:
        self.context, self.parameters, self.names = context, set(parameters), Names(context.scope)
        applications = (x for lead in leads for x in skeleton(normal.normal(lead.formula)))
        self.powers = list(dict.fromkeys(x for x in applications if x.op == "^" and variables(x.args[1])))
        self.known: list[Fact] = []
        self.columns: list[Column] = []
        self.coefficients: dict[Monomial, Expr] = {}
        for lead in {normal.normal(lead.formula): lead for lead in reversed(leads)}.values():
            if set(unknowns(lead.formula)) <= self.parameters:
                self.known += filter(None, [lead.fact])
            elif (compared := margin(lead.formula)) and compared[1] != "!=":
                with suppress(*DEAD_ENDS):
                    self.columns.append(Column(lead, *compared, self.row(compared[0])))
        context.session.charge(500 * len(leads))

    def row(self, e: Expr) -> Row:
        def scalar(m: Monomial) -> Expr:
            if m not in self.coefficients:
                self.coefficients[m] = PLAIN.expr(
                    self.names.term(self._lowered(normal.as_term(algebra.monomial(m))))
                )
            return self.coefficients[m]

        parts = split(e, self.parameters).items()
        return {m: algebra.total(scalar(n) * c for n, c in part.terms.items()) for m, part in parts}

    def _lowered(self, term: Term) -> Term:
        """Write b^(k + 1) as b*b^k if the facts have b^k, so that the two can cancel."""
        if not isinstance(term, App) or is_unknown(term) or term.op in BINDERS:
            return term
        if term.op == "^":
            for other in self.powers:
                if other.args[0] == term.args[0] and (gap := offset(term.args[1], other.args[1]) or 0) > 0:
                    return mul(self._lowered(other), app("^", term.args[0], gap))
        return App(term.op, tuple(map(self._lowered, term.args)))

    def _term(self, e: Expr) -> Term:
        return substitute(display.as_term(e), self.names.values)

    def _facts(self, term: Term | Formula) -> list[Fact]:
        names = plain_names(term).union(*(plain_names(fact.formula) for fact in self.known))
        return list(dict.fromkeys([*self.context.plain_facts(names), *self.known]))

    def _sample(self) -> list[Point]:
        """The tamest points first: floats are accurate there, and no coefficient vanishes by chance."""
        given = [PLAIN.condition(self.names.formula(f.formula)) for f in self._facts(add(*self.names.of))]
        integers = frozenset(name for name, sort in self.names.sorts.items() if sort == Sort.INT)
        found = goals(integers, given, ABSURD)
        if not found:
            return []
        sizes = [*map(algebra.variable, self.names.values), *(f.expr for f in found[0].facts if f.op != "==")]

        def wildness(point: Point) -> tuple[bool, float]:
            values = [abs(float(point.value(e))) for e in sizes]
            return point.plain, sum(abs(log2(x)) ** 2 if 0 < x < inf else 400 for x in values)

        whole = [Point(point.number, integers) for point in sample(found[0])]
        for new, old in zip(whole, sample(found[0]), strict=True):
            new.atoms = dict(old.atoms)
        return sorted(whole, key=wildness)

    def solutions(self, target: Expr, closing: bool = True) -> Iterator[Solution]:
        """Multipliers that cancel each unknown of the target. If `closing`, the rest looks >= 0."""
        try:
            wanted = self.row(target)
            points = self._sample()
        except DEAD_ENDS:
            return
        if not wanted.keys() - {()} <= {m for column in self.columns for m in column.row}:
            return
        if not points or (shortest := self._support(wanted, points[0], False, closing)) is None:
            return  # a goal that no combination reaches at one point is given up
        left_out: set[Lead] = set()
        tried: set[tuple[int, ...]] = set()

        def best() -> Iterator[tuple[int, ...] | None]:  # there is none where the facts conflict at the point
            return (self._support(wanted, point, True, closing, left_out) for point in points[:_POINTS])

        def common() -> Iterator[tuple[int, ...]]:  # if the best facts change with the parameters
            if closing and left_out:
                yield from islice(self._common(wanted, points[:_POINTS], set().union(*tried)), _TRIES)

        for support in chain(islice((x for x in best() if x is not None), _TRIES), [shortest], common()):
            if support not in tried:
                tried.add(support)
                with suppress(*DEAD_ENDS):
                    match self._solution(wanted, [self.columns[j] for j in support], points, closing):
                        case Solution() as found:
                            yield found
                        case Column() as wrong:
                            left_out.add(wrong.lead)

    def _common(self, wanted: Row, points: Sequence[Point], pool: set[int]) -> Iterator[tuple[int, ...]]:
        """Facts that suffice at all the points, among those of the pool and those that suffice at one."""
        points = [point for point in points if not point.plain]  # at a tie, facts coincide
        for point in points:
            if (support := self._support(wanted, point, False, True)) is None:
                return
            pool = pool.union(support)
        rows, own = self._rows(wanted), sorted(pool)
        self.context.session.charge(20 * min(2 ** len(own), MOST_SUBSETS))
        systems = [
            System(
                np.array([_scaled(_vector(self.columns[j].row, rows, point)) for j in own]).T,
                _scaled(_vector(wanted, rows, point)),
            )
            for point in points
        ]
        if systems and all(np.isfinite(system.columns).all() for system in systems):
            for subset in common_supports(systems, [self.columns[j].op != "==" for j in own]):
                yield tuple(own[k] for k in subset)

    def _rows(self, wanted: Row) -> dict[Monomial, int]:
        return {m: k for k, m in enumerate({(): 0, **wanted} | {m: 0 for c in self.columns for m in c.row})}

    def _support(
        self, wanted: Row, point: Point, best: bool, closing: bool, left_out: Collection[Lead] = ()
    ) -> tuple[int, ...] | None:
        """The facts that leave the greatest rest at the point if `best`, and else the fewest that suffice."""
        rows = self._rows(wanted)
        vectors = [
            (j, _vector(x.row, rows, point)) for j, x in enumerate(self.columns) if x.lead not in left_out
        ]
        vectors = [(j, v / abs(v).max()) for j, v in vectors if np.isfinite(v).all() and abs(v).max() > 1e-12]
        vectors += [(j, -v) for j, v in vectors if self.columns[j].op == "=="]
        target, rest = _vector(wanted, rows, point), np.eye(1, len(rows))[0]
        self.context.session.charge(1000 + 100 * len(vectors))
        if not np.isfinite(target).all() or not vectors:
            return None
        program = Program(_scaled(target))
        costs = np.array([1 + len(self.columns[j].row) / 10 + j / 1000 for j, _ in vectors])
        program.add(np.array([v for _, v in vectors]), costs * _TIE_BREAK if best else costs)
        program.add(np.array([rest]), np.array([-1.0 if best else 0.0]))
        if not closing:
            program.add(np.array([-rest]), np.array([1.0]))
        if (optimum := program.solve()) is None:
            return None
        return tuple(
            sorted({j for (j, _), x in zip(vectors, optimum.values, strict=False) if x > _TOLERANCE})
        )

    def _solution(
        self, wanted: Row, used: list[Column], points: list[Point], closing: bool
    ) -> Solution | Column | None:
        """The multipliers of these facts; or one of them whose multiplier is negative somewhere."""
        self.context.session.charge(500 * len(used))
        weights = _eliminate(wanted, [column.row for column in used])
        if weights is None:
            return None
        zero = algebra.ZERO
        rest = together(
            wanted.get((), zero)
            - algebra.total(w * c.row.get((), zero) for w, c in zip(weights, used, strict=True))
        )
        for weight, column in zip(weights, used, strict=True):
            if column.op != "==" and any(point.sign(weight) == -1 for point in points):
                return column
        if closing and any(point.sign(rest) == -1 for point in points):
            return None
        return Solution(
            [(c, self._term(w)) for c, w in zip(used, weights, strict=True) if w.terms], self._term(rest)
        )

    def prove(self, goal: Formula) -> Fact | None:
        if (compared := margin(goal)) is None or compared[1] not in (">", ">="):
            return None
        return next(
            filter(None, (self.derive(*compared, found) for found in self.solutions(compared[0]))), None
        )

    def bound(self, target: Expr) -> Fact | None:
        """The best lower bound on the target in terms of the parameters."""
        for found in self.solutions(target, closing=False):
            if fact := self.derive(target - normal.expand(found.rest), ">=", found):
                return fact
        return None

    def derive(self, target: Expr, op: str, solution: Solution) -> Fact | None:
        """The target is a sum of products, each of which has a sign."""
        context = self.context
        left = target - algebra.total(
            normal.expand(mul(w, normal.as_term(c.margin))) for c, w in solution.weights
        )
        parts = split(left, self.parameters)
        products: list[tuple[Term, Term, str, Fact | None]] = []
        rest = normal.as_term(parts.pop((), algebra.ZERO))
        strict = op == ">" and self._sign(rest, ">", None)
        if not (signed := strict or self._sign(rest, ">=", None)):
            return None
        products.append((ONE, rest, ">" if strict else ">=", signed))
        products += [(w, normal.as_term(c.margin), c.op, c.lead.fact) for c, w in solution.weights]
        for m, part in parts.items():  # it is 0, but only after cancelling
            zero = normal.as_term(part)
            products.append(
                (normal.as_term(algebra.monomial(m)), zero, "==", self._sign(zero, "==", SIDE_WORK))
            )
        products.sort(key=lambda product: product[2])  # so that few laws serve all proofs
        given, facts, values = [], [], dict[str, Term]()
        for k, (weight, factor, own, fact) in enumerate(products):
            given.append(f"h{k} {own} 0")
            facts.append(fact)
            values |= {f"w{k}": weight, f"h{k}": factor}
            if own != "==":
                positive = self._sign(weight, ">", SIDE_WORK) if op == own == ">" else None
                given.append(f"w{k} {'>' if positive else '>='} 0")
                facts.append(positive or self._sign(weight, ">=", None))
        found = context.law(
            given, " + ".join(f"w{k}*h{k}" for k in range(len(products))) + f" {op} 0", facts, **values
        )
        return found and replace(found, formula=Cmp(op, normal.as_term(target), ZERO))

    def _sign(self, term: Term, op: str, work: int | None) -> Fact | None:
        goal = Cmp(op, term, ZERO)
        if found := self.context.find(goal):
            return found
        facts = with_values(self.context, goal, relevant(goal, self.known))
        return self.context.leaf(facts, goal, work)


def _vector(row: Row, places: dict[Monomial, int], point: Point) -> NDArray[np.float64]:
    found = np.zeros(len(places))
    for m, c in row.items():
        found[places[m]] = float(point.value(c))
    return found


def _scaled(vector: NDArray[np.float64]) -> NDArray[np.float64]:
    return vector / max(float(abs(vector).max()), 1e-12)


def _eliminate(wanted: Row, columns: list[Row]) -> list[Expr] | None:
    """Gauss-Jordan elimination over the rational functions of the parameters."""
    zero, size = algebra.ZERO, len(columns)
    monomials = dict.fromkeys(m for row in (*columns, wanted) for m in row if m)
    rows = [[together(row.get(m, zero)) for row in (*columns, wanted)] for m in monomials]
    solved: dict[int, list[Expr]] = {}
    while pivots := [
        (len(row[j].key), sum(bool(x.terms) for x in row), k, j)
        for k, row in enumerate(rows)
        for j in range(size)
        if row[j].terms
    ]:
        *_, k, j = min(pivots, key=lambda p: (p[1], p[0]))
        inverse = algebra.inverse(rows[k][j])
        pivot = [together(x * inverse) if x.terms else x for x in rows.pop(k)]
        for row in (*rows, *solved.values()):
            if (scale := row[j]).terms:
                row[:] = [together(x - scale * y) if y.terms else x for x, y in zip(row, pivot, strict=True)]
        solved[j] = pivot
    if any(row[size].terms for row in rows):
        return None
    return [solved[j][size] if j in solved else zero for j in range(size)]
