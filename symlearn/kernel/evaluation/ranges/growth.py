"""Orders of growth: compare two terms for all n from some point on, when both tend to 0 or to infinity.

A term, or its logarithm if it grows or falls exponentially, is enclosed as c * n^a * ln(n)^b with c in
a span. The caller has shown that every term is defined there.
"""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from operator import mul

from flint import arb, fmpq

from symlearn.kernel.errors import Undecided
from symlearn.kernel.evaluation.ranges.spanner import Spanner
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.terms import App, Num, Term, Var, add, app, sub, substitute, variables
from symlearn.kernel.language.terms import mul as product
from symlearn.kernel.numbers.arithmetic import ONE, TWO, ZERO
from symlearn.kernel.numbers.spans import INFINITY, NATURAL, REALS, UNIT, Span, between, point

START = 16  # from here on, ln(ln(n))/ln(n) falls
_SHORT = 128
_FAST = ("exp", "factorial", "binomial", "sauer", "binom_le", "binom_ge", "gamma", "erfc", "Phi")


@dataclass(frozen=True)
class Order:
    factor: Span
    power: fmpq = ZERO
    log_power: fmpq = ZERO

    @property
    def scale(self) -> tuple[fmpq, fmpq]:
        return self.power, self.log_power

    def __neg__(self) -> "Order":
        return Order(-self.factor, *self.scale)

    def __mul__(self, other: "Order") -> "Order":
        return Order(self.factor * other.factor, self.power + other.power, self.log_power + other.log_power)

    def __pow__(self, k: fmpq) -> "Order":
        if k.q != 1 and -1 in self.factor.signs:
            raise Undecided("the base of a power may be negative")
        return Order(REGISTRY["^"].enclosure(self.factor, point(k)), self.power * k, self.log_power * k)


def _fast(term: Term) -> bool:
    """Whether the term is better handled by its logarithm. This is only a choice between sound methods."""
    if not isinstance(term, App) or not term.free:
        return False
    if term.op in _FAST or (term.op == "^" and variables(term.args[1])):
        return True
    return term.op in ("+", "neg", "*", "/", "^", "sqrt") and any(map(_fast, term.args))


def _written_out(term: Term) -> Term:
    """With short sums and products spelt out, and binomial(x, 0) as 1."""
    match term if variables(term) else None:
        case App("sum" | "prod" as op, (body, Var(index), Num(first), Num(last))) if (
            0 <= last - first < _SHORT
        ):
            parts = (substitute(body, {index: Num(first + k)}) for k in range(int(last - first) + 1))
            return _written_out((add if op == "sum" else product)(*parts))
        case App("binomial", (_, Num(0))):
            return Num(Fraction(1))
        case App(op, args) if op in REGISTRY:
            return App(op, tuple(map(_written_out, args)))
    return term


class Growth:
    """
    >>> from symlearn.kernel.evaluation.evaluate import Effort
    >>> from symlearn.kernel.evaluation.enclosure import Enclosure
    >>> from symlearn.kernel.language.parser import parse_term
    >>> Growth(Enclosure(Effort()), "n", 100).signs(parse_term("n^10"), parse_term("2^n"))
    frozenset({-1})
    """

    def __init__(self, enclosure: Spanner, name: str, first: fmpq | int) -> None:
        self.enclosure, self.first = enclosure, fmpq(first)
        self.ranges = {name: between(self.first, INFINITY)}
        self.lemmas: set[str] = set()
        self._logs: dict[Term, Order | None] = {}
        self._orders: dict[Term, Order] = {}

    def signs(self, left: Term, right: Term) -> frozenset[int]:
        """The signs that left - right may have."""
        found = REALS.signs
        if self.first >= START:
            left, right = _written_out(left), _written_out(right)
            with suppress(Undecided):
                found &= self.order(sub(left, right)).factor.signs
            with suppress(Undecided):
                found &= self.total(self.log(left), -self.log(right)).factor.signs
        return found

    def span(self, x: Order) -> Span:
        a, b = x.scale
        rising, log = x.scale > (ZERO, ZERO), arb(self.first).log()
        start = point(ONE if not (a or b) else arb(self.first) ** a * log**b)
        slope = a + b / log  # of the logarithm of the scale, against ln(n); it tends to a
        if not (a or b):
            return x.factor
        if rising:
            return x.factor * (Span(start.low, INFINITY) if slope >= 0 else NATURAL)
        return x.factor * (Span(ZERO, start.high) if slope <= 0 else NATURAL)

    def joined(self, op: str, parts: list[Order]) -> Order:
        """A sum, maximum or minimum, on the largest of the scales."""
        a, b = max(part.scale for part in parts)
        spans = (self.span(Order(part.factor, part.power - a, part.log_power - b)) for part in parts)
        return Order(REGISTRY[op].enclosure(*spans), a, b)

    def total(self, *parts: Order) -> Order:
        return self.joined("+", [part for part in parts if part.factor.exact != 0] or [parts[0]])

    def order(self, term: Term) -> Order:
        if term not in self._orders:
            self._orders[term] = self._order(term)
        return self._orders[term]

    def _order(self, term: Term) -> Order:
        if isinstance(term, App) and _fast(term) and term.op not in ("+", "neg"):
            found = self.enclosure.span(term, self.ranges)
            with suppress(Undecided):
                found = found.meet(self.span(self.log(term)).exp())
            if term.op in ("binom_le", "binom_ge"):  # the two tails add up to at least 1
                with suppress(Undecided):
                    other = app("binom_ge" if term.op == "binom_le" else "binom_le", *term.args)
                    found = found.meet(point(1) - self.span(self.log(other)).exp() + NATURAL)
            return Order(found)
        return self._direct(term)

    def _direct(self, term: Term) -> Order:
        order = self.order
        match term if variables(term) else None:
            case Var():
                return Order(point(1), ONE)
            case App("+", parts):
                return self.total(*map(order, parts))
            case App("max" | "min" as op, parts):
                return self.joined(op, list(map(order, parts)))
            case App("neg", (x,)):
                return -order(x)
            case App("abs", (x,)):
                return Order(abs(order(x).factor), *order(x).scale)
            case App("*", parts):
                return reduce(mul, map(order, parts))
            case App("/", (top, bottom)):
                return order(top) * order(bottom) ** -ONE
            case App("sqrt", (x,)):
                return order(x) ** (ONE / 2)
            case App("^", (x, y)) if (k := self.enclosure.span(y, self.ranges).exact) is not None:
                return order(x) ** k
            case App("ln", (x,)):
                return self.log(x)
            case App("log2", (x,)):
                return self.log(x) * Order(point(1) / point(2).ln())
            case App("log", (x, base)):
                return self.log(x) * self.log(base) ** -ONE
            case App("floor" | "ceil" as op, (x,)) if order(x).scale > (ZERO, ZERO):
                return self.total(order(x), Order(UNIT if op == "ceil" else -UNIT))
            case App("lambertw", (x,)) if self.span(order(x)).low >= 3:  # ln(x)/2 <= W(x) <= ln(x) from e on
                return self.log(x) * Order(between(ONE / 2, ONE))
            case App(op, parts) if op in REGISTRY and op != "^" and not _fast(term):
                found = self.enclosure.span(term, self.ranges)
                with suppress(Undecided):
                    found = found.meet(REGISTRY[op].enclosure(*(self.span(order(x)) for x in parts)))
                return Order(found)
        return Order(self.enclosure.span(term, self.ranges))

    def log(self, term: Term) -> Order:
        """Of a term that this shows not to be negative. Where it may be zero, the lower end is infinite."""
        if term not in self._logs:
            self._logs[term] = None
            for method in (self._log_by_parts, self._log_of_order):
                with suppress(Undecided):
                    self._logs[term] = self._logs[term] or method(term)
        if (found := self._logs[term]) is None:
            raise Undecided("a term may be negative")
        return found

    def _log_of_order(self, term: Term) -> Order:
        x, log = self._direct(term), arb(self.first).log()
        if -1 in x.factor.signs:
            raise Undecided("a term may be negative")
        if not (x.power or x.log_power):
            return Order(x.factor.ln())
        loglog = between(ZERO, log.log() / log) * point(x.log_power)
        return self.total(Order(x.factor.ln()), Order(point(x.power) + loglog, ZERO, ONE))

    def _log_by_parts(self, term: Term) -> Order:
        log, order = self.log, self.order
        match term if _fast(term) else None:
            case App("*", parts):
                return self.total(*map(log, parts))
            case App("/", (top, bottom)):
                return self.total(log(top), -log(bottom))
            case App("^", (x, y)):
                return log(x) * order(y)
            case App("sqrt", (x,)):
                return log(x) * Order(point(ONE / 2))
            case App("exp", (x,)):
                return order(x)
            case App("+", parts):
                return self._log_of_sum(parts)
            case App("factorial", (x,)) if self.span(order(x)).low >= 1:  # (x/e)^x <= x! <= x^x
                return order(x) * self.total(log(x), Order(-UNIT))
            case App("gamma", (x,)) if self.span(order(x)).low >= 2:  # the same bounds hold between integers
                return order(sub(x, 1)) * self.total(log(sub(x, 1)), Order(-UNIT))
            case App("erfc", (x,)) if self.span(order(x)).low >= 1:  # exp(-2*x^2) <= erfc(x) <= exp(-x^2)
                return order(x) * order(x) * Order(between(-TWO, -ONE))
            case App("Phi", (x,)):
                return log(app("/", app("erfc", app("/", app("neg", x), app("sqrt", 2))), 2))
            case App("binomial" | "sauer", (x, k)):  # (x/k)^k <= both <= (e*x/k)^k, for 1 <= k <= x
                ratio = log(app("/", x, k))
                if self.span(order(k)).low >= 1 and ratio.factor.low >= 0:
                    self.lemmas |= {"binomial-ratios", "sauer-moment"}
                    return order(k) * self.total(ratio, Order(UNIT))
            case App("binom_le" | "binom_ge" as op, (x, chance, t)):
                p, share = self.span(order(chance)), self.span(order(t) * order(x) ** -ONE)
                p, share = (p, share) if op == "binom_le" else (point(1) - p, point(1) - share)
                if share.high < p.low:
                    rate = REGISTRY["kl"].enclosure(point(share.high).max(point(0)), point(p.low))
                    self.lemmas.add("tail-divergence")
                    return order(x) * Order(-Span(rate.low, INFINITY))
        raise Undecided("no rule gives the logarithm")

    def _log_of_sum(self, parts: tuple[Term, ...]) -> Order:
        """That of a summand that the others do not outgrow, plus that of the sum divided by it."""
        logs = []
        for part in parts:
            negated = isinstance(part, App) and part.op == "neg"
            logs.append((negated, self.log(part.args[0] if negated and isinstance(part, App) else part)))
        for k, (_, lead) in enumerate(logs):
            ratio = point(0)
            for j, (negated, other) in enumerate(logs):
                share = point(1) if j == k else self.span(self.total(other, -lead)).exp()
                ratio += -share if negated else share
            if ratio.bounded and ratio.low > 0:
                return self.total(lead, Order(ratio.ln()))
        raise Undecided("no summand outgrows the others")
