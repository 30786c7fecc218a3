"""Bisection with Taylor models, which see the cancellation in an approximation's error."""

from contextlib import suppress

from flint import arb, arb_series, ctx

from symlearn.kernel.errors import Rejected, Undecided
from symlearn.kernel.evidence import demand
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.numbers import series
from symlearn.kernel.numbers.intervals import Interval
from symlearn.kernel.numbers.rationals import to_fmpq
from symlearn.kernel.scalar.algebra import Atom, Exponent, Expr, raised, variable
from symlearn.kernel.scalar.calculus import SMOOTH, halves, settles, starting_box
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.order import inequality

MAX_ORDER = 40
PRECISION = 256


class _Expansion:
    """Power series of expressions in one variable, about every point of a ball. Undecided unless smooth."""

    def __init__(self, centre: arb, length: int) -> None:
        self.centre, self.length = centre, length
        self.powers: dict[tuple[Atom, Exponent], arb_series] = {}

    def of(self, e: Expr) -> arb_series:
        found = self.constant(arb(0))
        for m, c in e.terms.items():
            term = self.constant(arb(c))
            for power in m:
                if power not in self.powers:
                    self.powers[power] = self.power(*power)
                term *= self.powers[power]
            found += term
        if found.prec < self.length or not all(c.is_finite() for c in found.coeffs()):
            raise Undecided("a series has no finite coefficients")
        return found

    def constant(self, x: arb) -> arb_series:
        return arb_series([x], prec=self.length)

    def power(self, a: Atom, k: Exponent) -> arb_series:
        if not a.free:
            low, high = side = PLAIN.range(raised(a, k))
            if not side.bounded:
                raise Undecided("a constant is out of reach")
            return self.constant(arb(low.value).union(arb(high.value)))
        if a.op == "exp":
            return (self.of(a.args[0]) * arb(to_fmpq(k))).exp()
        if a.op == "root":
            return (series.ln(self.of(a.args[0])) * arb(to_fmpq(k))).exp()
        base = self.atom(a) if k > 0 else series.inverse(self.atom(a))
        found = base
        for bit in bin(abs(int(k)))[3:]:  # FLINT's power fails on a ball around zero
            found = found * found * base if bit == "1" else found * found
        return found

    def atom(self, a: Atom) -> arb_series:
        if a.op == "var":
            return arb_series([self.centre, 1], prec=self.length)
        if a.op == "poly":
            return self.of(a.args[0])
        compose = REGISTRY[a.op].series if a.op in SMOOTH else None
        if compose is None or any(arg.free for arg in a.args[:-1]):
            raise Undecided(f"{a.op} has no series")
        return compose(*map(self.of, a.args))


def is_positive(e: Expr, side: Interval, order: int) -> bool:
    """Whether Taylor's theorem shows that e, in one variable, is positive on the whole interval.

    The coefficients below the order are taken at the centre. The last is Lagrange's, anywhere between.
    """
    if len(e.free) != 1 or not side.bounded:
        return False
    low, high = side.low.value, side.high.value
    cap, ctx.cap = ctx.cap, order + 1
    try:
        with ctx.workprec(PRECISION), suppress(Undecided):
            radius = arb((high - low) / 2)
            over = _Expansion(arb(low).union(arb(high)), order + 1).of(e)
            near = _Expansion(arb((low + high) / 2), order + 1).of(e)
            spread = sum(abs(near[j]) * radius**j for j in range(1, order)) + abs(over[order]) * radius**order
            return bool(near[0] > spread)
    finally:
        ctx.cap = cap
    return False


def taylor(goal: Goal, name: str, order: int, tree: list[bool]) -> list[Goal]:
    """The tree lists, in preorder, whether each interval of the variable is halved or is settled."""
    e, boxes = inequality(goal), [starting_box(goal)]
    demand(1 <= order <= MAX_ORDER, f"the order must be from 1 to {MAX_ORDER}")
    demand(e.free == {name}, "the conclusion must have this variable and no other")
    for halved in tree:
        demand(bool(boxes), "the bisection tree is too long")
        box = boxes.pop()
        if halved:
            boxes += reversed(halves(box, name))
        elif not is_positive(e, side := box[variable(name)], order) and not settles(goal, box):
            raise Rejected(f"no Taylor model settles {side.low.value} <= {name} <= {side.high.value}")
    demand(not boxes, "the bisection tree leaves an interval out")
    return []
