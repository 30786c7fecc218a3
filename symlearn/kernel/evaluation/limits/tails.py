"""Enclose the integral or the sum of a term from some point to infinity, or show that it diverges.

The term is compared with c * t^a * ln(t)^b, whose integral converges just if (a, b) is below (-1, -1).
"""

from contextlib import suppress
from fractions import Fraction
from functools import reduce
from operator import add
from typing import NamedTuple

from flint import arb, fmpq

from symlearn.kernel.errors import Undecided, Undefined
from symlearn.kernel.evaluation.limits.ranges import NAME, Values
from symlearn.kernel.evaluation.ranges.growth import START, Growth, Order
from symlearn.kernel.evaluation.ranges.spanner import Ranges, gaps_of
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.terms import SIGNS, App, Cmp, Num, Term, Var, app, mul, substitute, variables
from symlearn.kernel.numbers.arithmetic import ONE, ZERO
from symlearn.kernel.numbers.spans import REALS, SIGNED_UNIT, Span, between, point

_T = Var(NAME)
_BORDER = (-ONE, -ONE)  # the scale of the first integral to diverge
_HIGHEST_ZERO = 6  # the order of a zero at infinity that Taylor's theorem looks for
_EXPONENTIAL = ("exp", "factorial", "gamma", "erfc", "Phi")
_NOTHING = Order(point(0))


class _Lenient(Values):
    """For terms that are known to have values, although plain spans may not show it."""

    def _application(self, term: App, ranges: Ranges, sharp: bool) -> Span:
        try:
            return super()._application(term, ranges, sharp)
        except Undecided:
            return REALS


class _Size(NamedTuple):
    """A term as slow * exp(exponent), or as that with either sign if it `alternates`."""

    slow: Order
    exponent: Order
    alternates: bool = False


class _Tail(Growth):
    def __init__(self, values: Values, first: fmpq) -> None:
        super().__init__(_Lenient(values.evaluate, whole=not values.reals), NAME, first)
        self.values = values

    def demand_values(self, term: Term) -> None:
        """Raise Undecided unless the term has a value throughout. Orders of growth take that for granted."""
        with suppress(Undecided):
            self.values.span(term, self.ranges)
            return
        if not isinstance(term, App) or term.op not in REGISTRY or not term.free:
            raise Undecided("a term may have no value")
        for arg in term.args:
            self.demand_values(arg)
        if not all(any(map(self._never, gap)) for gap in gaps_of(term)):
            raise Undecided("a term may have no value")

    def _never(self, part: Cmp) -> bool:
        if self.enclosure.truth(part, self.ranges) is False:
            return True
        with suppress(Undecided):
            if part.right == Num(Fraction(0)) and self.log(part.left).factor.bounded:
                return 1 not in SIGNS[part.op]
        return self.signs(part.left, part.right).isdisjoint(SIGNS[part.op])

    def _direct(self, term: Term) -> Order:
        found = super()._direct(term)
        if variables(term) and 0 in found.factor.signs:
            with suppress(Undecided):
                return self._by_taylor(term)
        return found

    def order(self, term: Term) -> Order:
        found = super().order(term)
        if isinstance(term, App) and term.free and found.scale == (ZERO, ZERO) and 0 in found.factor.signs:
            with suppress(Undecided):
                return self._by_taylor(term)
        return found

    def _by_taylor(self, term: Term) -> Order:
        """If g has a zero of order m at 0, then g(1/t) is 1/t^m times its m-th coefficient near 0."""
        g = _of_inverse(term)
        near = self.values.taylor(g, arb(0).union(1 / arb(self.first)), _HIGHEST_ZERO)
        if self.values.span(substitute(g, {NAME: Num(Fraction(0))}), {}).exact != 0:
            raise Undecided("the term may not tend to 0")
        exactly = self.values.taylor(g, arb(0), _HIGHEST_ZERO)
        m = next((j for j in range(1, _HIGHEST_ZERO) if not exactly[j].is_zero()), _HIGHEST_ZERO)
        return Order(point(near[m]), fmpq(-m))

    def size(self, term: Term) -> _Size:
        match term if variables(term) else None:
            case App("neg", (x,)):
                return self.size(mul(-1, x))
            case App("*", factors):
                return reduce(self._times, map(self.size, factors))
            case App("/", (top, bottom)):
                below = self.size(bottom)
                return self._times(self.size(top), _Size(below.slow**-ONE, -below.exponent, below.alternates))
            case App("^", (base, exponent)) if self.enclosure.span(exponent, self.ranges).exact is None:
                signs = self.order(base).factor.signs
                if signs == {0} and self.order(exponent).factor.low > 0:
                    return _Size(_NOTHING, _NOTHING)
                if signs == {-1}:  # the exponent is an integer, of either parity
                    return _Size(Order(point(1)), self.log(app("neg", base)) * self.order(exponent), True)
                return _Size(Order(point(1)), self.log(base) * self.order(exponent))
            case App("^", (base, Num(k))):
                inner, power = self.size(base), fmpq(k.numerator, k.denominator)
                return _Size(inner.slow**power, inner.exponent * Order(point(power)), inner.alternates)
            case App(op, parts) if op in (*_EXPONENTIAL, "+"):
                signed = (app("neg", -x.value) if isinstance(x, Num) and x.value < 0 else x for x in parts)
                with suppress(Undecided):
                    log = self.log(App(op, tuple(signed)))
                    if log.scale > (ZERO, ONE) and 0 not in log.factor.signs:
                        return _Size(Order(point(1)), log)
            case App("min" | "max" as op, (x, y)):
                signs = (self.enclosure.span(x, self.ranges) - self.enclosure.span(y, self.ranges)).signs
                if len(signs := signs & self.signs(x, y) - {0}) == 1:
                    return self.size(x if (signs == {1}) == (op == "max") else y)
            case App("abs", (x,)):
                inner = self.size(x)
                return _Size(Order(abs(inner.slow.factor), *inner.slow.scale), inner.exponent)
            case App("cosh", (x,)):
                return self.size(app("/", app("+", app("exp", x), app("exp", app("neg", x))), 2))
        return _Size(self.order(term), _NOTHING)

    def _times(self, x: _Size, y: _Size) -> _Size:
        return _Size(x.slow * y.slow, self.total(x.exponent, y.exponent), x.alternates or y.alternates)

    def powers(self, size: _Size) -> Span:
        """The exponents a for which the exponential part may be t^a."""
        factor, power, log_power = size.exponent.factor, *size.exponent.scale
        return factor if factor.exact == 0 else self.span(Order(factor, power, log_power - 1))

    def diverges(self, term: Term) -> bool:
        """Whether that is shown: by its own size, or by one summand that diverges while the rest converge."""
        with suppress(Undecided):
            if self._too_large(self.size(term)):
                return True
        if len(parts := _summands(term)) == 1:
            return False
        doubtful = [part for part in parts if not self._converges(part)]
        return len(doubtful) == 1 and self.diverges(doubtful[0])

    def _converges(self, term: Term) -> bool:
        try:
            return self.total_of(term).bounded
        except Undecided:
            return False

    def _too_large(self, size: _Size) -> bool:
        if 0 in size.slow.factor.signs:
            return False
        powers = self.powers(size) + point(size.slow.power)
        return bool(powers.low > -1 or (powers.low >= -1 and size.slow.log_power >= -1))

    def total_of(self, term: Term) -> Span:
        """The integral or the sum. A term is multiplied out where its parts are easier."""
        with suppress(Undecided):
            return self._compared(self.size(term))
        if len(parts := _summands(term)) == 1:
            raise Undecided("a tail is not shown to converge")
        return reduce(add, map(self.total_of, parts))

    def _compared(self, size: _Size) -> Span:
        if size.slow.factor.exact == 0:
            return point(0)
        powers, b = self.powers(size) + point(size.slow.power), size.slow.log_power
        start, log = arb(self.first), arb(self.first).log()
        # Since ln(t)/ln(start) lies between 1 and (t/start)^(1/ln(start)), a logarithm only bends a power.
        bend = between(ZERO, ONE) * point(b / log)
        slopes = powers + bend

        def area(a: arb | fmpq, slope: arb | fmpq) -> arb:
            return start ** (arb(a) + 1) * log**b / -(arb(slope) + 1)

        if slopes.high < -1:
            most = area(powers.high, slopes.high)
        elif powers.high == -1 and b < -1:
            most = log ** (b + 1) / -arb(b + 1)
        else:
            raise Undecided("a tail is not shown to converge")
        least = area(powers.low, slopes.low) if powers.bounded and slopes.low < -1 else arb(0)
        if not self.values.reals:  # a falling function's sum exceeds its integral by at most the first term
            most += start ** arb(powers.high) * log**b
        found = size.slow.factor * between(least, most)
        if not found.bounded:
            raise Undecided("a tail is not shown to converge")
        return found * SIGNED_UNIT if size.alternates else found


def _of_inverse(term: Term) -> Term:
    """The g with g(1/t) equal to the term."""
    match term:
        case App("/", (top, Var())):
            return mul(_of_inverse(top), _T)
        case App("/", (top, App("^", (Var(), Num() as power)))):
            return mul(_of_inverse(top), app("^", _T, power))
        case App(op, args) if term.free and op in REGISTRY:
            return App(op, tuple(map(_of_inverse, args)))
    if variables(term):
        raise Undecided("the term is not a function of 1/t")
    return term


def _summands(term: Term) -> list[Term]:
    """The term with its first sum multiplied out."""
    match term if variables(term) else None:
        case App("+", parts):
            return list(parts)
        case App("neg" | "/" as op, (top, *rest)):
            return [app(op, part, *rest) for part in _summands(top)]
        case App("*", factors):
            for k, factor in enumerate(factors):
                if len(own := _summands(factor)) > 1:
                    return [mul(*factors[:k], part, *factors[k + 1 :]) for part in own]
    return [term]


def tail(term: Term, first: fmpq, values: Values) -> Span:
    """The integral from `first` to infinity; or the sum, if the variable of `values` is an integer.

    Raise Undefined if it does not converge absolutely, and Undecided if neither is shown.
    """
    if first < START:
        raise Undecided("a tail starts too early")
    own = _Tail(values, first)
    own.demand_values(term)
    try:
        found, diverges = own.total_of(term), False
    except Undecided:
        if not own.diverges(term):
            raise
        found, diverges = REALS, True
    if own.lemmas:
        raise Undecided("a tail is known only by a cited theorem")
    if diverges:
        raise Undefined("a series or an integral does not converge absolutely")
    return found
