"""The rules that close polynomial goals. Both write a polynomial as a sum of products of known sign."""

from collections.abc import Callable, Sequence
from itertools import permutations
from typing import NamedTuple

from flint import fmpq

from symlearn.kernel.language.terms import FALSE, Cmp, Not, Var, add, compare, mul
from symlearn.kernel.numbers.intervals import End, Interval
from symlearn.kernel.scalar.algebra import ONE, Expr, factor, variable
from symlearn.kernel.scalar.differences import Form, Subdivision
from symlearn.kernel.scalar.facts import Fact
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.order import univariate
from symlearn.reports.coq.rules import sign_of
from symlearn.reports.coq.scope import Scope
from symlearn.reports.coq.shapes import number, shape, stated
from symlearn.reports.coq.signs import Sign
from symlearn.reports.coq.statements import OutOfReach
from symlearn.reports.coq.steps import Step, block
from symlearn.reports.coq.work import Work

MAX_PRODUCTS = 600  # over all the forms of one step
MAX_PIECES = 40  # of the real line
_POSITIVE, _NOT_NEGATIVE = frozenset([1]), frozenset([0, 1])


class _Wall(NamedTuple):
    expr: Expr
    sign: Sign


class _Differences:
    """The kernel's subdivision, with a case for each order of the walls."""

    def __init__(self, work: Work, goal: Goal, simplices: list[list[Expr]]) -> None:
        self.subdivision, self.wanted = Subdivision(goal, simplices), stated(goal.show)
        self.polynomial, self.products = shape(goal.show.expr), 0
        work.define(*(shape(wall) for simplex in simplices for wall in simplex))
        signed = {wall: work.show(compare(0, "<=", shape(wall))) for wall in self.subdivision.walls}
        self.scope: Scope = work.scope
        self.walls = []
        for wall in (wall for simplex in simplices for wall in simplex):
            known = Sign(shape(wall), _NOT_NEGATIVE, signed[wall]) if wall in signed else Sign(shape(wall))
            seen = sign_of(work, wall)
            self.walls.append(_Wall(wall, seen if seen.signs == _POSITIVE else known))

    def either(self, on: Cmp, true: Callable[[Step], Step], false: Callable[[Step], Step]) -> Step:
        yes, no = self.scope.assumed(on), self.scope.assumed(Not(on))
        return self.scope.by(self.wanted, "by_cases", block([yes], true(yes)), block([no], false(no)))

    def proof(self, form: Form, walls: list[_Wall], done: int = 0) -> Step:
        if self.subdivision.settled(form):
            return self.summed(form, walls)
        group = self.subdivision.groups[done % len(self.subdivision.groups)]
        forms = dict(zip(permutations(group), self.subdivision.ordered(form, group), strict=True))

        def inserted(order: tuple[int, ...], place: int, known: list[Step]) -> Step:
            """Find the place of the next wall among those in order. It is above all before this place."""
            if len(order) == len(group):
                return self.proof(forms[order], self.gaps(walls, group, order, known), done + 1)
            new = group[len(order)]
            if place == len(order):
                return inserted((*order, new), 0, known)
            return self.either(
                Cmp("<=", walls[new].sign.term, walls[order[place]].sign.term),
                lambda why: inserted((*order[:place], new, *order[place:]), 0, [*known, why]),
                lambda why: inserted(order, place + 1, [*known, why]),
            )

        return inserted((), 0, [])

    def gaps(
        self, walls: list[_Wall], group: list[int], order: Sequence[int], known: list[Step]
    ) -> list[_Wall]:
        """The least of the walls, and the difference of each later one from that before."""
        found = list(walls)
        found[group[0]] = walls[order[0]]
        for j, lower, upper in zip(group[1:], order[:-1], order[1:], strict=True):
            gap = walls[upper].expr - walls[lower].expr
            why = self.scope.linear(compare(0, "<=", shape(gap)), *known)
            found[j] = _Wall(gap, Sign(shape(gap), _NOT_NEGATIVE, why))
        return found

    def summed(self, form: Form, walls: list[_Wall]) -> Step:
        self.products += len(form.polynomial) + 1
        if self.products > MAX_PRODUCTS:
            raise OutOfReach(f"a polynomial as a sum of over {MAX_PRODUCTS} products is not translated")
        products = [
            self.scope.of_product((wall.sign, int(k)) for wall, k in zip(walls, row, strict=True) if k)
            for row in form.polynomial.monoms()
        ]
        if self.subdivision.strict and not any(x.signs == _POSITIVE for x in products):
            for some in sorted(map(sorted, form.nonzero)):
                if all(walls[j].sign.signs == _NOT_NEGATIVE for j in some):
                    return self.one_positive(form, walls, some, [])
        parts = [mul(number(c), x.term) for c, x in zip(form.polynomial.coeffs(), products, strict=True)]
        equal = self.scope.identity(self.polynomial, add(*parts))
        return self.scope.linear(self.wanted, equal, *(x.why for x in products))

    def one_positive(self, form: Form, walls: list[_Wall], some: list[int], vanishing: list[Step]) -> Step:
        """These walls cannot all vanish, so take each in turn as the positive one."""
        if not some:
            return self.scope.linear(self.wanted, *vanishing, *(x.sign.why for x in (*walls, *self.walls)))
        j, (e, sign) = some[0], walls[some[0]]
        return self.either(
            compare(0, "<", sign.term),
            lambda why: self.summed(
                form, [*walls[:j], _Wall(e, Sign(sign.term, _POSITIVE, why)), *walls[j + 1 :]]
            ),
            lambda why: self.one_positive(form, walls, some[1:], [*vanishing, why]),
        )


def differences(work: Work, goal: Goal, simplices: list[list[Expr]], rounds: int) -> Step:
    search = _Differences(work, goal, simplices)
    return search.proof(search.subdivision.start, search.walls)


def _inner_point(side: Interval) -> fmpq:
    low, high = side.low.value, side.high.value
    if side.bounded:
        return (low + high) / 2
    if side.low.infinite:
        return fmpq(0) if side.high.infinite else high - 1 - abs(high)
    return low + 1 + abs(low)


def _learn_sign(work: Work, p: Expr, name: str, side: Interval) -> None:
    """On a short enough range without a root, all of a polynomial's Bernstein coefficients have one sign."""
    x, (low, high) = variable(name), side
    walls = [ONE if low.infinite else x - low.value, ONE if high.infinite else -x + high.value]
    for signed in (p, -p) if walls != [ONE, ONE] else ():
        goal = Goal(frozenset(), (), Fact(signed, ">"))
        subdivision = Subdivision(goal, [walls])
        if subdivision.settled(subdivision.start):
            work.learn((stated(goal.show), differences(work, goal, [walls], 0)))


def roots(work: Work, goal: Goal, name: str) -> Step:
    """Cut the line at the rational roots, and then until the signs of the other factors show a conflict."""
    known = [
        f.expr for f in (*goal.facts, goal.show) if f.expr.atoms and univariate(f.expr, name) is not None
    ]
    factors = {part: p for e in known for part in factor(e)[1] if (p := univariate(part, name)) is not None}
    rational = sorted(End(0, -p[0] / p[1], 0) for p in factors.values() if p.degree() == 1)
    x, pieces = Var(name), iter(range(MAX_PIECES))

    def impossible(inner: Work) -> Step:
        if inner.scope.conflict:
            return inner.scope.conflict
        side = inner.scope.ranges().range(variable(name)).interval
        if side.low == side.high or next(pieces, None) is None:
            raise OutOfReach(f"no reason was found for the rule roots on at most {MAX_PIECES} ranges")
        if root := next((r for r in rational if side.low <= r <= side.high), None):
            return inner.cases(
                Cmp(">" if root == side.low else "<", x, number(root.value)), FALSE, impossible
            )
        for part, p in factors.items():
            if p.degree() > 1:
                _learn_sign(inner, part, name, side)
        return inner.scope.conflict or inner.cases(Cmp("<", x, number(_inner_point(side))), FALSE, impossible)

    wanted = stated(goal.show)
    return work.scope.by(wanted, "NNPP _", work.supposing(Not(wanted), impossible))
