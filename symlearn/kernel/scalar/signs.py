"""What a set of facts shows at a glance: ranges by interval arithmetic, signs, and integrality.

Each answer about an expression is for the points where the facts hold and the expression is defined.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Literal

from flint import arb, ctx, fmpq

from symlearn.kernel.errors import Undecided, Undefined
from symlearn.kernel.evaluation import evaluate
from symlearn.kernel.evaluation.measures import MEASURES
from symlearn.kernel.functions.record import ALWAYS, Function
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.numbers.intervals import (
    NATURAL,
    ORIGIN,
    POSITIVE,
    PRECISION,
    REALS,
    Interval,
    between,
    exactly,
    from_span,
    to_span,
)
from symlearn.kernel.numbers.rationals import to_fmpq
from symlearn.kernel.scalar.algebra import ONE, Atom, Expr, Monomial, coefficients, factor, primitive, raised
from symlearn.kernel.scalar.display import as_term
from symlearn.kernel.scalar.facts import Condition, Fact

MAX_REGROUPED = 8
_COUNTING = POSITIVE.whole()
_SOLUTIONS = {">": POSITIVE, ">=": NATURAL, "==": Interval(ORIGIN, ORIGIN), "!=": REALS}
_EFFORT = evaluate.Effort(precisions=(PRECISION, 2048), terms=200_000)


@lru_cache(maxsize=4096)
def closed_value(a: Atom) -> fmpq | arb | Literal["undefined", "out of reach"]:
    """What the evaluator says of an atom without variables."""
    try:
        found = evaluate.value(as_term(raised(a)), {}, _EFFORT)
    except Undefined:
        return "undefined"
    except Undecided:
        return "out of reach"
    return to_fmpq(found) if isinstance(found, Fraction) else found


@lru_cache(maxsize=20_000)
def affine(e: Expr) -> tuple[fmpq, Expr, fmpq]:
    """Write e, which is no constant, as scale*core + shift, so that facts about one core can meet."""
    shift = e.terms.get((), fmpq(0))
    return *primitive(e - shift), shift


def solutions(known: Fact) -> tuple[Expr, Interval]:
    scale, core, shift = affine(known.expr)
    return core, _SOLUTIONS[known.op].plus(between(-shift, -shift)).scaled(1 / scale)


class Signs:
    def __init__(self, integers: frozenset[str], facts: Iterable[Fact], box: Mapping[Expr, Interval] = {}):
        self.integers, self.bounds = integers, dict(box)
        self._ranges: dict[Monomial, Interval] = {}
        self._signs: dict[Expr, frozenset[int]] = {}
        useful = [known for known in facts if known.expr.atoms]
        self.nonzero = {primitive(known.expr)[1] for known in useful if known.op == "!="}
        for known in useful:
            self._narrow(*solutions(known))
        relations = [known for known in useful if len(known.expr.atoms) > 1 and known.op != "!="]
        for _ in range(3):
            if not sum(self._propagate(known) for known in relations):
                break

    def _narrow(self, core: Expr, allowed: Interval) -> bool:
        before = self.bounds.get(core, REALS)
        after = before.meet(allowed.whole() if core.lone in self.integers else allowed)
        if after != before:
            self.bounds[core], self._ranges = after, {}
        return after != before

    def _propagate(self, known: Fact) -> int:
        """Bound each variable x of slope*x + rest by the ranges of the other two."""
        changed = 0
        for a in known.expr.atoms:
            if a.op == "var" and (parts := coefficients(known.expr, a)).keys() == {0, 1}:
                slope = self.range(parts[1])
                if 0 not in slope.signs:
                    allowed = _SOLUTIONS[known.op].plus(self.range(-parts[0])).times(slope.reciprocal())
                    changed += self._narrow(raised(a), allowed)
        return changed

    def range(self, e: Expr) -> Interval:
        found = _SOLUTIONS["=="]
        for m, c in e.terms.items():
            found = found.plus(self._monomial(m).scaled(c))
        if len(e.terms) > 1:
            scale, core, shift = affine(e)
            if core in self.bounds:
                found = found.meet(self.bounds[core].scaled(scale).plus(between(shift, shift)))
        return REALS if found.empty else found

    def _monomial(self, m: Monomial) -> Interval:
        if m not in self._ranges:
            if len(m) != 1:
                found = reduce(Interval.times, (self._monomial((p,)) for p in m)) if m else exactly(fmpq(1))
            elif (a := m[0][0]).op == "exp":
                found = self.range(a.args[0]).scaled(to_fmpq(m[0][1])).exp()
            elif a.op in ("root", "poly"):
                found = self.range(a.args[0]).power(m[0][1])
            else:
                found = self._atom(a) if m[0][1] == 1 else self._monomial(((a, 1),)).power(m[0][1])
            found = found.meet(self.bounds.get(Expr({m: fmpq(1)}), REALS))
            self._ranges[m] = REALS if found.empty else found
        return self._ranges[m]

    def _atom(self, a: Atom) -> Interval:
        if a.op == "pi":
            with ctx.workprec(PRECISION):
                return exactly(arb.pi())
        if a.op == "ln":
            return self.range(a.args[0]).ln()
        if not a.free and not isinstance(value := closed_value(a), str):
            return exactly(value)
        if a.op in ("abs", "max", "min", "floor", "ceil"):
            return _piecewise(a.op, *map(self.range, a.args))
        if a.op == "^" and self.range(a.args[0]).low >= ORIGIN:
            return NATURAL
        if a.op in ("binomial", "sauer") and self.range(a.args[1]).low >= ORIGIN:
            within = a.op == "sauer" or self.range(a.args[0] - a.args[1]).low >= ORIGIN
            return _COUNTING if within else NATURAL
        if a.op in MEASURES:
            return MEASURES[a.op].within
        return self._recorded(a, REGISTRY[a.op]) if a.op in REGISTRY else REALS

    def _recorded(self, a: Atom, function: Function) -> Interval:
        """The range that the function's record gives."""
        found = REALS
        if function.enclosed_in_proofs:
            spans = [to_span(self.range(arg)) for arg in a.args]
            with suppress(Undecided), ctx.workprec(PRECISION):
                found = from_span(function.enclosure(*spans))
        for when, within in function.ranges:
            if when == ALWAYS or self._meets(when, dict(zip(function.parameters, a.args, strict=True))):
                found = found.meet(within)
        return found

    def _meets(self, condition: str, values: Mapping[str, Expr]) -> bool:
        """Whether a condition in a record plainly holds. Only a `Context` can read one."""
        return False

    def signs(self, e: Expr) -> frozenset[int]:
        if e not in self._signs:
            found = self._plain_signs(e)
            if len(found) > 1:
                constant, powers = factor(e)
                parts = [(self._plain_signs(part), k) for part, k in powers.items()]
                found &= product_signs([(exactly(constant).signs, 1), *parts])
            self._signs[e] = found
        return self._signs[e]

    def _plain_signs(self, e: Expr) -> frozenset[int]:
        found = self.range(e).signs
        for a in e.atoms if 2 < len(e.terms) <= MAX_REGROUPED else ():
            # Written once, a variable cannot take two values: p*(x - 1) + 1, not p*x - p + 1.
            if len(found) > 1 and a.op == "var" and len(parts := coefficients(e, a)) < len(e.terms):
                ranges = (self.range(c).times(self.range(raised(a, k))) for k, c in parts.items())
                found &= reduce(Interval.plus, ranges).signs
        return found - {0} if self.nonzero and e.atoms and primitive(e)[1] in self.nonzero else found

    def shows(self, condition: Condition) -> bool:
        """Whether it is true wherever it is defined."""
        if isinstance(condition, Fact):
            return self.signs(condition.expr) <= condition.signs
        return (all if condition.every else any)(map(self.shows, condition.parts))

    def is_integer(self, e: Expr) -> bool:
        return all(c.q == 1 and all(self._whole(a, k) for a, k in m) for m, c in e.terms.items())

    def _whole(self, a: Atom, k: int | Fraction) -> bool:
        if k < 0 or k.denominator != 1:
            return False
        if a.op == "exp":  # b^n, written as exp(n*ln(b))
            logs = [b for b in a.args[0].atoms if b.op == "ln" and self.is_integer(b.args[0])]
            powers = [coefficients(a.args[0], b).get(1, -ONE) for b in logs]
            return any(self.is_integer(n) and self.range(n).low >= ORIGIN for n in powers)
        if a.op == "^":
            return all(map(self.is_integer, a.args)) and self.range(a.args[1]).low >= ORIGIN
        if a.op in REGISTRY:
            integer = REGISTRY[a.op].integer
            return integer == "always" or (integer == "on integers" and all(map(self.is_integer, a.args)))
        return a in self.integers or (a.op in MEASURES and MEASURES[a.op].integer)


def product_signs(parts: Iterable[tuple[frozenset[int], int]]) -> frozenset[int]:
    """The possible signs of a product of powers, from those of the bases."""
    found = {1}
    for signs, k in parts:
        found = {s * (t if k % 2 else t * t) for s in found for t in signs if t or k > 0}
    return frozenset(found)


def _piecewise(op: str, x: Interval, y: Interval = REALS) -> Interval:
    if op == "abs":
        return x.magnitude()
    if op in ("max", "min"):
        pick = max if op == "max" else min
        return Interval(pick(x.low, y.low), pick(x.high, y.high))
    gap = Interval(POSITIVE.low._replace(value=fmpq(-1)), ORIGIN)  # floor(x) - x lies in (-1, 0]
    return x.plus(gap if op == "floor" else gap.scaled(fmpq(-1))).whole()
