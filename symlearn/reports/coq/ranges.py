"""The ranges that some facts give, as the kernel's `Signs` finds them, with a reason for each end."""

from collections.abc import Mapping
from fractions import Fraction
from functools import reduce

from flint import arb, fmpq

from symlearn.kernel.language.terms import (
    FALSE,
    And,
    App,
    Cmp,
    Num,
    Term,
    Var,
    app,
    compare,
    mul,
    subterms,
    variables,
)
from symlearn.kernel.numbers.intervals import NATURAL, ORIGIN, POSITIVE, REALS, End, Interval, between
from symlearn.kernel.numbers.rationals import to_fmpq
from symlearn.kernel.scalar.algebra import (
    Atom,
    Exponent,
    Expr,
    Monomial,
    coefficients,
    monomial,
    raised,
    variable,
)
from symlearn.kernel.scalar.facts import Fact
from symlearn.kernel.scalar.signs import affine, solutions
from symlearn.reports.coq import angles
from symlearn.reports.coq.enclosures import Arithmetic, Enclosure, Rising, above, below, positive
from symlearn.reports.coq.identities import is_ring
from symlearn.reports.coq.lemmas import gap, integer, specified
from symlearn.reports.coq.shapes import evaluated, leaf, number, shape, summand
from symlearn.reports.coq.statements import whole
from symlearn.reports.coq.steps import Step
from symlearn.reports.coq.syntax import Names

_ONE, _ZERO = fmpq(1), fmpq(0)
_ALLOWED = {">": POSITIVE, ">=": NATURAL, "==": Interval(ORIGIN, ORIGIN)}
_KEEP_WHOLE = {"+": "plus", "*": "mult", "neg": "opp"} | {
    op: op for op in ("abs", "max", "min", "binomial", "sauer")
}


class Ranges(Arithmetic):
    def __init__(
        self, names: Names, facts: Mapping[Fact, Step], wholes: Mapping[Term, Step], digits: int
    ) -> None:
        super().__init__(names)
        self.wholes, self.digits = wholes, digits
        self.conflict: Step | None = None
        self._bounds: dict[Expr, Enclosure] = {}
        self._monomials: dict[Monomial, Enclosure] = {}
        self._ranges: dict[Expr, Enclosure] = {}
        useful = {known: why for known, why in facts.items() if known.expr.atoms}
        for known, why in useful.items():
            if known.op != "!=":
                core, allowed = solutions(known)
                self._narrow(core, self.enclosed(shape(core), allowed, [why]))
        for core in list(self._bounds):  # a later fact may have shown that a power in it is an integer
            self._narrow(core, self._bounds[core])
        for known, why in useful.items():
            if known.op == "!=":
                self._exclude(known, why)
        relations = [(f, why) for f, why in useful.items() if len(f.expr.atoms) > 1 and f.op != "!="]
        for _ in range(3):
            changed = [self._propagate(known, why) for known, why in relations]
            if not any(changed):
                break

    def whole(self, term: Term) -> Step | None:
        """Why the term is an integer, if its form shows that."""
        if term in self.wholes:
            return self.wholes[term]
        match term:
            case Num(value) if value.denominator == 1:
                return integer(self, term)
            case App("floor" | "ceil" | "factorial" as op, (arg,)):
                return self.by(whole(term), f"whole_{op}", arg)
            case App("pow", (base, Num(k))) if why := self.whole(base):
                return self.by(whole(term), "whole_pow", int(k), why)
            case App("^", (base, exponent)) if reasons := self._whole_power(base, exponent):
                return self.by(whole(term), "whole_power", *reasons)
            case App("exp", (App("*") as product,)):
                return self._whole_exponential(product)
            case App(op, args) if op in _KEEP_WHOLE:
                parts = args if len(args) <= 2 else (App(op, args[:-1]), args[-1])
                reasons = [why for part in parts if (why := self.whole(part))]
                if len(reasons) == len(parts):
                    return self.by(whole(term), f"whole_{_KEEP_WHOLE[op]}", *reasons)
        return None

    def _whole_exponential(self, exponent: App) -> Step | None:
        """The normal form writes b^n as exp(n*ln(b))."""
        for k, part in enumerate(exponent.args):
            n = mul(*exponent.args[:k], *exponent.args[k + 1 :])
            if isinstance(part, App) and part.op == "ln" and (reasons := self._whole_power(part.args[0], n)):
                equal = self.linear(Cmp("==", exponent, App("*", (n, part))))
                return self.by(whole(app("exp", exponent)), "whole_exp", equal, *reasons)
        return None

    def _whole_power(self, base: Term, exponent: Term) -> list[Step]:
        """Why both are integers and the exponent, a polynomial in variables, is not negative; or nothing."""
        if not all(isinstance(x, Var) or is_ring(x) for x in subterms(exponent)):
            return []
        if not (of_base := self.whole(base)) or not (of_exponent := self.whole(exponent)):
            return []
        found = self.range(evaluated(exponent, lambda x: variable(*variables(x))))
        if -1 in found.interval.signs:
            return []
        return [of_base, of_exponent, self.linear(compare(0, "<=", exponent), found.low)]

    def meet(self, x: Enclosure, y: Enclosure | None) -> Enclosure:
        if y is None:
            return x
        low = y if y.interval.low > x.interval.low else x
        high = y if y.interval.high < x.interval.high else x
        found = Enclosure(x.term, Interval(low.interval.low, high.interval.high), low.low, high.high)
        if found.interval.empty:
            self.conflict = self.conflict or self.linear(FALSE, found.low, found.high)
            return x
        return found

    def _integral(self, x: Enclosure) -> Enclosure:
        """Round the ends inwards if the term is an integer."""
        if (inner := x.interval.whole()) == x.interval or (why := self.whole(x.term)) is None:
            return x
        before, last = number(inner.low.value - 1), number(inner.high.value + 1)
        low = gap(self, x.term, before, why, integer(self, before))
        high = gap(self, last, x.term, integer(self, last), why)
        return self.meet(x, self.enclosed(x.term, inner, [x.low, low], [x.high, high]))

    def _narrow(self, core: Expr, allowed: Enclosure) -> bool:
        before = self._bounds.get(core, Enclosure(shape(core)))
        after = self._integral(self.meet(before, allowed))
        if after.interval != before.interval:
            self._bounds[core], self._monomials, self._ranges = after, {}, {}
        return after.interval != before.interval

    def _exclude(self, known: Fact, why: Step) -> None:
        core, (point, _) = solutions(Fact(known.expr, "=="))
        x = self.range(core)
        if point == x.interval.low:
            self._narrow(
                core, self.enclosed(x.term, REALS._replace(low=point._replace(nudge=1)), [why, x.low])
            )
        if point == x.interval.high:
            self._narrow(
                core, self.enclosed(x.term, REALS._replace(high=point._replace(nudge=-1)), [why, x.high])
            )

    def _propagate(self, known: Fact, why: Step) -> bool:
        """Bound each variable x of slope*x + rest by the ranges of the other two."""
        changed = False
        for a in known.expr.atoms:
            if a.op == "var" and (parts := coefficients(known.expr, a)).keys() == {0, 1}:
                slope, x = self.range(parts[1]), Var(str(a))
                if 0 in slope.interval.signs:
                    continue
                entire = self.enclosed(shape(known.expr), _ALLOWED[known.op], [why])
                scaled = self.combined(mul(slope.term, x), [(_ONE, entire), (-_ONE, self.range(parts[0]))])
                if (c := parts[1].rational) is not None:
                    found = self.combined(x, [(1 / c, scaled)])
                else:
                    ratio = self.times(scaled, self.reciprocal(slope))
                    side = slope.low if slope.interval.signs == {1} else slope.high
                    nonzero = self.linear(compare(slope.term, "!=", 0), side)
                    equal = self.by(Cmp("==", x, ratio.term), "divided", x, nonzero)
                    found = self.enclosed(x, ratio.interval, [ratio.low, equal], [ratio.high, equal])
                changed |= self._narrow(raised(a), found)
        return changed

    def range(self, e: Expr) -> Enclosure:
        if e not in self._ranges:
            parts = [(c, self._monomial(m)) for m, c in e.terms.items() if m]
            found = self.combined(shape(e), parts, e.terms.get((), 0))
            if len(parts) > 1:
                scale, core, shift = affine(e)
                if core in self._bounds:
                    found = self.meet(found, self.combined(found.term, [(scale, self._bounds[core])], shift))
            self._ranges[e] = found
        return self._ranges[e]

    def regrouped(self, e: Expr, a: Atom) -> Enclosure:
        """The range of e as a polynomial in one variable, each power of which is then written once."""
        groups = coefficients(e, a).items()
        parts = [
            self.times(self.range(c), self.range(raised(a, k))) if k else self.range(c) for k, c in groups
        ]
        return self.combined(shape(e), [(_ONE, part) for part in parts])

    def _monomial(self, m: Monomial) -> Enclosure:
        if m not in self._monomials:
            found = (
                self._power(*m[0]) if len(m) == 1 else reduce(self.times, (self._monomial((p,)) for p in m))
            )
            self._monomials[m] = self.meet(found._replace(term=summand(m)), self._bounds.get(monomial(m)))
        return self._monomials[m]

    def _power(self, a: Atom, k: Exponent) -> Enclosure:
        if a.op == "exp":
            return self._exp(self.range(a.args[0] * to_fmpq(k)))
        if a.op == "root":
            return self._root(self.range(a.args[0]), Fraction(k))
        if k == 1:
            return self._atom(a)
        base = self.range(a.args[0]) if a.op == "poly" else self._monomial(((a, 1),))
        return self.raised(self.reciprocal(base) if k < 0 else base, abs(int(k)))

    def _exp(self, x: Enclosure) -> Enclosure:
        term = app("exp", x.term)
        found = self.image(x, Rising(lambda t: app("exp", t), arb.exp, (_ZERO, _ONE, ["exp_0"]), "order_exp"))
        return self.meet(positive(term, self.by(compare(0, "<", term), "exp_pos", x.term)), found)

    def _root(self, x: Enclosure, k: Fraction) -> Enclosure:
        term = app("root", x.term, k)
        if x.interval.signs == {1}:
            why = self.by(
                compare(0, "<", term), "root_pos", Num(k), self.linear(compare(0, "<", x.term), x.low)
            )
            plain = positive(term, why)
        else:
            plain = Enclosure(term, NATURAL, self.by(compare(0, "<=", term), "root_nonneg", x.term, Num(k)))
        if -1 in x.interval.signs:
            return plain
        function = Rising(
            lambda t: app("root", t, k),
            lambda t: t ** arb(to_fmpq(k)),
            (_ONE, _ONE, ["root_1", Num(k)]),
            "order_root",
            [self.linear(compare(0, "<", k))],
            ("<=", self.linear(compare(0, "<=", x.term), x.low)),
        )
        return self.meet(plain, self.image(x, function))

    def _atom(self, a: Atom) -> Enclosure:
        term = leaf(a)
        if a.op in ("var", "sum", "prod"):
            return Enclosure(term)
        if a.op == "pi":
            return self._pi(term)
        if a.op in angles.ANGULAR:
            return reduce(self.meet, angles.enclosures(self, a, self.range))
        x, *others = map(self.range, a.args)
        if a.op == "ln" and x.interval.signs == {1}:
            inside = ("<", self.linear(compare(0, "<", x.term), x.low))
            return self.image(
                x, Rising(lambda t: app("ln", t), arb.log, (_ONE, _ZERO, ["ln_1"]), "order_ln", (), inside)
            )
        if a.op in ("abs", "max", "min", "floor", "ceil", "sign"):
            return self._piecewise(a.op, term, [x, *others])
        if a.op == "^" and -1 not in x.interval.signs:
            why = self.linear(compare(0, "<=", x.term), x.low)
            return Enclosure(
                term, NATURAL, self.by(compare(0, "<=", term), "power_nonneg", others[0].term, why)
            )
        if a.op == "factorial":
            return Enclosure(
                term, POSITIVE.whole(), self.by(compare(1, "<=", term), "factorial_least", x.term)
            )
        if a.op in ("binomial", "sauer"):
            return self._counted(a, x, others[0])
        return Enclosure(term)

    def _counted(self, a: Atom, n: Enclosure, k: Enclosure) -> Enclosure:
        """A number of subsets is not negative, and is at least 1 if there is a subset of such a size."""
        term = leaf(a)
        room = self.range(a.args[0] - a.args[1]) if a.op == "binomial" else n
        if -1 not in k.interval.signs | room.interval.signs:
            size = self.linear(compare(0, "<=", k.term), k.low)
            if a.op == "binomial":
                fits = self.linear(Cmp("<=", k.term, n.term), room.low)
                some = self.by(compare(0, "<", term), "binomial_pos", size, fits)
                return self._integral(positive(term, some))
            if why := self.whole(k.term):
                exists = self.linear(compare(0, "<=", n.term), n.low)
                least = self.by(compare(1, "<=", term), "sauer_least", why, exists, size)
                return Enclosure(term, POSITIVE.whole(), least)
        return Enclosure(term, NATURAL, self.by(compare(0, "<=", term), f"{a.op}_nonneg", n.term, k.term))

    def _pi(self, term: Term) -> Enclosure:
        low, high = (self.rounded(arb.pi, direction) if self.digits else None for direction in (-1, 1))
        if low is None or high is None:
            why = self.by(And((compare(3, "<", term), compare(term, "<=", 4))), "PI_spec")
            return self.enclosed(term, Interval(End(0, fmpq(3), 1), End(0, fmpq(4), 0)), [why])
        ends = between(low, high)
        return Enclosure(
            term, ends, self.numerically(above(term, ends.low)), self.numerically(below(term, ends.high))
        )

    def _piecewise(self, op: str, term: Term, parts: list[Enclosure]) -> Enclosure:
        x, y = parts[0].interval, parts[-1].interval
        if op in ("floor", "ceil"):
            loss = Interval(End(0, -_ONE, 1), ORIGIN)
            interval = x.plus(loss if op == "floor" else loss.scaled(-_ONE))
        elif op in ("max", "min"):
            pick = max if op == "max" else min
            interval = Interval(pick(x.low, y.low), pick(x.high, y.high))
        else:
            interval = x.magnitude() if op == "abs" else between(fmpq(min(x.signs)), fmpq(max(x.signs)))
        spec = specified(self, app(op, *(part.term for part in parts)))
        lows, highs = [part.low for part in parts], [part.high for part in parts]
        if op in ("abs", "sign"):
            return self.enclosed(term, interval, [spec, *lows, *highs])
        return self._integral(self.enclosed(term, interval, [spec, *lows], [spec, *highs]))
