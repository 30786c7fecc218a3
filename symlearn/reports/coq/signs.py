"""Reasons for the signs that the kernel sees at a glance: by ranges, and by factors."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from symlearn.kernel.language.terms import FALSE, SIGNS, TRUE, App, Formula, Term, app, compare, mul
from symlearn.kernel.scalar.algebra import Expr, coefficients, factor, lift, primitive, product, together
from symlearn.kernel.scalar.facts import Fact
from symlearn.kernel.scalar.signs import MAX_REGROUPED, product_signs
from symlearn.reports.coq.angles import ANGULAR
from symlearn.reports.coq.enclosures import Enclosure, U, V, quadratic
from symlearn.reports.coq.identities import Equations, identity
from symlearn.reports.coq.ranges import Ranges
from symlearn.reports.coq.shapes import against_zero, number, power, shape
from symlearn.reports.coq.statements import OutOfReach
from symlearn.reports.coq.steps import Place, Step
from symlearn.reports.coq.syntax import Names

ANY = frozenset((-1, 0, 1))
_OPS = {frozenset(signs): op for op, signs in SIGNS.items()}
_RECIPROCALS = {
    frozenset([1]): "Rinv_0_lt_compat",
    frozenset([-1]): "Rinv_lt_0_compat",
    frozenset([-1, 1]): "Rinv_neq_0_compat",
}
DIGITS, _DIGITS_OF_CONSTANTS = 15, 45
_IRRATIONAL = ("exp", "ln", "root", "pi", *ANGULAR)


class Sign(NamedTuple):
    term: Term
    signs: frozenset[int] = ANY
    why: Step | None = None


def saying(term: Term, signs: frozenset[int]) -> Formula:
    return against_zero(term, _OPS[signs]) if signs in _OPS else TRUE if signs else FALSE


class Signs(Place):
    def __init__(self, names: Names, facts: Mapping[Fact, Step], wholes: Mapping[Term, Step]) -> None:
        super().__init__(names)
        self.facts, self.wholes = facts, wholes
        self._ranges: dict[int, Ranges] = {}
        self._signs: dict[tuple[Expr, int], Sign] = {}

    def ranges(self, digits: int = 0) -> Ranges:
        if digits not in self._ranges:
            self._ranges[digits] = Ranges(self.names, self.facts, self.wholes, digits)
        return self._ranges[digits]

    def signer(self, term: Term, op: str) -> Step:
        """Why a term compares so with 0."""
        raise NotImplementedError

    def identity(self, left: Term, right: Term, equations: Equations | None = None) -> Step:
        return identity(self, left, right, self.signer, equations or {})

    @cached_property
    def _nonzero(self) -> dict[Expr, Step]:
        return {primitive(f.expr)[1]: why for f, why in self.facts.items() if f.op == "!=" and f.expr.atoms}

    @cached_property
    def _irrational(self) -> bool:
        return any(a.op in _IRRATIONAL for known in self.facts for a in known.expr.inside)

    def precisions(self, e: Expr) -> list[int]:
        """Plain bounds come first, since they make the shortest proofs."""
        if not e.free:
            return [0, DIGITS, _DIGITS_OF_CONSTANTS] if e.atoms else [0]
        return [0, DIGITS] if self._irrational or any(a.op in _IRRATIONAL for a in e.inside) else [0]

    def sign(self, e: Expr, enough: frozenset[int] = frozenset()) -> Sign:
        found = Sign(shape(e))
        for digits in self.precisions(e):
            if len(found.signs) > 1 and not found.signs <= enough:
                found = self.both(found, self._sign(e, digits))
        return found

    def shown(self, known: Fact) -> Step | None:
        if known in self.facts:
            return self.facts[known]
        found = self.sign(known.expr, known.signs)
        return self.weakened(found, known.op) if found.signs <= known.signs else None

    def weakened(self, sign: Sign, op: str) -> Step:
        wanted = against_zero(sign.term, op)
        return sign.why if sign.why and sign.why.says == (wanted,) else self.linear(wanted, sign.why)

    def both(self, x: Sign, y: Sign) -> Sign:
        if x.signs <= y.signs or y.signs <= x.signs:
            return x if x.signs <= y.signs else y
        return self.inferred(x.term, x.signs & y.signs, x.why, y.why)

    def inferred(self, term: Term, signs: frozenset[int], *reasons: Step | None) -> Sign:
        wanted = saying(term, signs)
        ready = next((why for why in reasons if why and why.says == (wanted,)), None)
        return Sign(term) if signs == ANY else Sign(term, signs, ready or self.linear(wanted, *reasons))

    def _of_range(self, x: Enclosure) -> Sign:
        signs = x.interval.signs
        return self.inferred(x.term, signs, None if -1 in signs else x.low, None if 1 in signs else x.high)

    def _plain(self, e: Expr, digits: int) -> Sign:
        ranges = self.ranges(digits)
        found = self._of_range(ranges.range(e))
        for a in e.atoms if 2 < len(e.terms) <= MAX_REGROUPED else ():
            if len(found.signs) > 1 and a.op == "var" and len(coefficients(e, a)) < len(e.terms):
                found = self.both(found, self._of_range(ranges.regrouped(e, a)))
        if e.atoms and (why := self._nonzero.get(primitive(e)[1])):
            found = self.both(found, self.inferred(found.term, frozenset((-1, 1)), why))
        return found

    def _sign(self, e: Expr, digits: int) -> Sign:
        if (e, digits) not in self._signs:
            found = self._signs[e, digits] = self._plain(e, digits)
            if len(found.signs) > 1:
                try:
                    self._signs[e, digits] = self.both(found, self._by_factors(e, digits))
                except OutOfReach:  # some denominator is not known to differ from 0
                    return found
        return self._signs[e, digits]

    def _by_factors(self, e: Expr, digits: int) -> Sign:
        constant, powers = factor(e)
        if list(powers.values()) == [1] and next(iter(powers)) * constant == e:
            return Sign(shape(e))
        signs = {part: self._plain(part, digits) for part in powers}
        parts = [(signs[part], k) for part, k in powers.items()]
        found = self.of_product([(self._plain(lift(constant), 0), 1), *parts])
        vague = {part: k for part, k in powers.items() if signs[part].signs not in ({1}, {-1})}
        if len(found.signs) > 1 and 1 < len(vague) < len(powers):  # a fact may speak of their product
            rest = self._plain(together(product(part**k for part, k in vague.items())), digits)
            clear = [(signs[part], k) for part, k in powers.items() if part not in vague]
            other = self.of_product([(self._plain(lift(constant), 0), 1), *clear, (rest, 1)])
            found = other if other.signs < found.signs else found
        if found.signs == ANY:
            return Sign(shape(e))
        return self.inferred(shape(e), found.signs, found.why, self.identity(shape(e), found.term))

    def of_product(self, parts: Iterable[tuple[Sign, int]]) -> Sign:
        first, *others = (self._raised(sign, k) for sign, k in parts)
        for other in others:
            first = self._times(first, other)
        return first

    def _times(self, x: Sign, y: Sign) -> Sign:
        term, signs = mul(x.term, y.term), product_signs([(x.signs, 1), (y.signs, 1)])
        if signs == ANY:
            return Sign(term)
        premises = [(saying(name, z.signs), z.why) for name, z in ((U, x), (V, y)) if z.why]
        return Sign(term, signs, quadratic(self, saying(mul(U, V), signs), premises, x.term, y.term))

    def _reciprocal(self, x: Sign) -> Sign:
        term = app("inv", x.term)
        if x.why is None or x.signs not in _RECIPROCALS:
            return Sign(term)
        return Sign(term, x.signs, self.by(saying(term, x.signs), _RECIPROCALS[x.signs], x.term, x.why))

    def _raised(self, x: Sign, k: int) -> Sign:
        if k < 0:
            return self._raised(self._reciprocal(x), -k)
        if k == 1:
            return x
        term, signs = power(x.term, k), product_signs([(x.signs, k)])
        if k % 2:
            return self.inferred(term, signs, self._times(self._raised(x, k - 1), x).why)
        half = self._raised(x, k // 2)
        premises = [(saying(U, half.signs), half.why)] if half.why else []
        return self.inferred(
            term, signs, quadratic(self, saying(mul(U, U), signs), premises, half.term, half.term)
        )

    def consequences(self, known: Fact, why: Step) -> dict[Fact, Step]:
        """No factor of a non-zero product is 0, and factors of known sign divide out."""
        constant, powers = factor(known.expr)
        if not powers or (list(powers.values()) == [1] and next(iter(powers)) * constant == known.expr):
            return {}
        found, entire = {}, shape(known.expr)
        signs = {part: self.sign(part) for part in powers}
        for part, k in powers.items():
            if 0 not in known.signs and k > 0 and 0 in signs[part].signs:
                rest = mul(number(constant), *(power(shape(p), j - (p == part)) for p, j in powers.items()))
                premise = self.linear(
                    compare(mul(shape(part), rest), "!=", 0),
                    why,
                    self.identity(entire, mul(shape(part), rest)),
                )
                found[Fact(part, "!=")] = self.by(compare(shape(part), "!=", 0), "factor_nonzero", premise)
        clear = {part: k for part, k in powers.items() if signs[part].signs in ({1}, {-1})}
        if clear and known.op != "!=":
            unit = self.of_product(
                [(self._plain(lift(constant), 0), 1), *((signs[p], k) for p, k in clear.items())]
            )
            if len(unit.signs) == 1 and unit.why:
                direction = min(unit.signs)
                kept = together(
                    product(part**k for part, k in powers.items() if part not in clear) * direction
                )
                factored = mul(unit.term, direction, shape(kept))
                premise = self.linear(against_zero(factored, known.op), why, self.identity(entire, factored))
                premises = [
                    (saying(U, unit.signs), unit.why),
                    (against_zero(mul(U, direction, V), known.op), premise),
                ]
                found[Fact(kept, known.op)] = quadratic(
                    self, against_zero(V, known.op), premises, unit.term, shape(kept)
                )
        elif known.op == "==" and len(powers) == 1 and (k := max(powers.values())) > 1:
            (part,) = powers
            vanishing = self.linear(
                compare(App("pow", (shape(part), number(k))), "==", 0),
                why,
                self.identity(entire, mul(number(constant), power(shape(part), k))),
            )
            found[Fact(part, "==")] = self.by(compare(shape(part), "==", 0), "power_vanishes", k, vanishing)
        return found

    @cached_property
    def conflict(self) -> Step | None:
        """Why the facts cannot all hold, if their signs show it."""
        for known, why in self.facts.items():
            for digits in self.precisions(known.expr):
                found = self._sign(known.expr, digits)
                if not found.signs & known.signs:
                    return self.linear(FALSE, why, found.why)
                if conflict := self.ranges(digits).conflict:
                    return conflict
        return None
