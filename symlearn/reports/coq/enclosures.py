"""Interval arithmetic in which each end comes with its reason."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from flint import arb, ctx, fmpq

from symlearn.kernel.language.terms import Cmp, Formula, Not, Or, Term, Var, app, compare, mul, substitute
from symlearn.kernel.numbers.intervals import HIGHEST, LOWEST, ORIGIN, POSITIVE, REALS, End, Interval, exactly
from symlearn.reports.coq.lemmas import same_order
from symlearn.reports.coq.shapes import number
from symlearn.reports.coq.steps import Piece, Place, Step

U, V = Var("u"), Var("v")
_ABSTRACT = Place({"u": "u", "v": "v"})
Reasons = Sequence[Step | None]
Premise = tuple[Formula, Step]  # about u and v


class Enclosure(NamedTuple):
    term: Term
    interval: Interval = REALS
    low: Step | None = None
    high: Step | None = None


def above(term: Term, end: End) -> Cmp:
    return Cmp("<" if end.nudge else "<=", number(end.value), term)


def below(term: Term, end: End) -> Cmp:
    return Cmp("<" if end.nudge else "<=", term, number(end.value))


def quadratic(place: Place, conclusion: Formula, premises: Sequence[Premise], u: Term, v: Term) -> Step:
    """A fact about two numbers that follows from the products of pairs of the premises."""
    body = conclusion
    for formula, _ in reversed(premises):
        body = Or((Not(formula), body))
    general = _ABSTRACT.tactic(["forall u v : R,", body], "quadratic")
    return place.by(substitute(conclusion, {"u": u, "v": v}), general, u, v, *(why for _, why in premises))


def _premises(x: Enclosure, name: Var) -> list[Premise]:
    ends = [(above(name, x.interval.low), x.low), (below(name, x.interval.high), x.high)]
    return [(formula, why) for formula, why in ends if why]


def _weakened(x: Enclosure) -> list[Enclosure]:
    low, high = x.interval
    return [
        Enclosure(x.term, Interval(LOWEST, high), None, x.high),
        Enclosure(x.term, Interval(low, HIGHEST), x.low),
    ]


class Arithmetic(Place):
    digits: int  # of irrational ends. With 0, those give way to plain ones such as 1 <= exp(x) for 0 <= x

    def enclosed(
        self, term: Term, interval: Interval, low: Reasons, high: Reasons | None = None
    ) -> Enclosure:
        """By linear arithmetic. The reasons for the lower end serve for both, unless `high` is given."""
        return Enclosure(
            term,
            interval,
            None if interval.low.infinite else self.linear(above(term, interval.low), *low),
            None
            if interval.high.infinite
            else self.linear(below(term, interval.high), *(low if high is None else high)),
        )

    def combined(
        self, term: Term, parts: Sequence[tuple[fmpq, Enclosure]], shift: fmpq | int = 0
    ) -> Enclosure:
        """The term is this linear combination."""
        interval = exactly(fmpq(shift))
        for c, part in parts:
            interval = interval.plus(part.interval.scaled(c))
        if len(parts) == 1 and parts[0][1].term == term:
            return parts[0][1]
        lows, highs = (
            [x.low if c > 0 else x.high for c, x in parts],
            [x.high if c > 0 else x.low for c, x in parts],
        )
        return self.enclosed(term, interval, lows, highs)

    def times(self, x: Enclosure, y: Enclosure) -> Enclosure:
        interval = x.interval.times(y.interval)

        def reason(side: int) -> Step | None:
            if interval[side].infinite:
                return None
            # An end that is not needed would cost a proof of its own.
            a = next((z for z in _weakened(x) if z.interval.times(y.interval)[side] == interval[side]), x)
            b = next((z for z in _weakened(y) if a.interval.times(z.interval)[side] == interval[side]), y)
            claim = (above, below)[side](mul(U, V), interval[side])
            return quadratic(self, claim, [*_premises(a, U), *_premises(b, V)], x.term, y.term)

        return Enclosure(mul(x.term, y.term), interval, reason(0), reason(1))

    def raised(self, x: Enclosure, k: int) -> Enclosure:
        if k == 1:
            return x
        if k % 2:
            found = self.times(self.raised(x, k - 1), x)
        else:
            half = self.raised(x, k // 2)
            found = self.times(half, half) if not half.interval.signs >= {-1, 1} else self._square(half)
        return self.combined(app("pow", x.term, k), [(fmpq(1), found)])

    def _square(self, x: Enclosure) -> Enclosure:
        """Of something that may have either sign."""
        interval, high = x.interval.power(2), None
        if not interval.high.infinite:
            high = quadratic(self, below(mul(U, U), interval.high), _premises(x, U), x.term, x.term)
        low = quadratic(self, above(mul(U, U), ORIGIN), [], x.term, x.term)
        return Enclosure(mul(x.term, x.term), interval, low, high)

    def reciprocal(self, x: Enclosure) -> Enclosure:
        term = app("inv", x.term)
        if x.interval.signs not in ({1}, {-1}):
            return Enclosure(term)
        positive, interval = x.interval.signs == {1}, x.interval.reciprocal()
        near = x.low if positive else x.high

        def sign(of: Term) -> Cmp:
            return compare(0, "<", of) if positive else compare(of, "<", 0)

        lemma = "Rinv_0_lt_compat _" if positive else "Rinv_lt_0_compat _"
        own = self.by(sign(term), lemma, self.linear(sign(x.term), near))
        unit = self.by(
            compare(mul(x.term, term), "==", 1), "Rinv_r _", self.linear(compare(x.term, "!=", 0), near)
        )

        def reason(side: int) -> Step | None:
            if interval[side].infinite or not interval[side].value:
                return None if interval[side].infinite else own
            premises = [
                (sign(V), own),
                (compare(mul(U, V), "==", 1), unit),
                *_premises(_weakened(x)[side], U),
            ]
            return quadratic(self, (above, below)[side](V, interval[side]), premises, x.term, term)

        return Enclosure(term, interval, reason(0), reason(1))

    def rounded(self, value: Callable[[], arb], direction: int) -> fmpq | None:
        """A short rational beyond the value, by a margin that Coq's `interval` can see, if there is one."""
        with ctx.workprec(8 * self.digits + 64):
            x = value()
            if not (x.is_finite() and arb(2) ** -1000 < abs(x) < arb(2) ** 1000):
                return None
            if x.rel_accuracy_bits() < 6 * self.digits + 32:  # as for the logarithm of nearly 1
                return None
            places = self.digits - int((abs(x).log() / arb(10).log()).mid().floor().fmpq().p)
            unit = fmpq(10) ** -places
            return ((x / unit).mid().floor().fmpq() + (2 if direction > 0 else -1)) * unit

    def numerically(self, formula: Formula) -> Step:
        return self.tactic(
            formula, f"clear; rewrite ?root_exp by lra; interval with (i_prec {8 * self.digits + 64})"
        )

    def image(self, x: Enclosure, function: "Rising") -> Enclosure:
        (low, why_low), (high, why_high) = (self._image_end(x, function, side) for side in (0, 1))
        return Enclosure(function.of(x.term), Interval(low, high), why_low, why_high)

    def _image_end(self, x: Enclosure, f: "Rising", side: int) -> tuple[End, Step | None]:
        end, why, direction = x.interval[side], (x.low, x.high)[side], 2 * side - 1
        bound = (above, below)[side]
        nothing = ((LOWEST, HIGHEST)[side], None)
        if end.infinite or (f.inside is not None and end.value <= 0):
            return nothing
        place, value, lemma = f.landmark
        at, gap = number(end.value), (place - end.value) * direction
        near = self.rounded(lambda: f.value(arb(end.value)), direction) if self.digits and gap else None
        # Next to the landmark, its exact value may be the better bound.
        if near is not None and not (gap > 0 and (near - value) * direction >= 0):
            found = End(0, near, -direction)
            exact = self.numerically(bound(f.of(at), found))
        elif gap >= 0:
            found, at = End(0, value, -direction if gap else end.nudge), number(place)
            exact = self.by(Cmp("==", f.of(at), number(value)), *lemma)
        else:
            return nothing
        pair: list[Piece] = [at, x.term]
        if f.inside is not None:
            pair = [self.linear(compare(0, f.inside[0], at)), f.inside[1]]
        order = same_order(self, (at, x.term), (f.of(at), f.of(x.term)), f.lemma, *f.leading, *pair)
        return found, self.linear(bound(f.of(x.term), found), why, order, exact)


class Rising(NamedTuple):
    """A strictly increasing function, with what the prelude knows of it."""

    of: Callable[[Term], Term]
    value: Callable[[arb], arb]
    landmark: tuple[fmpq, fmpq, Sequence[Piece]]  # an argument, the exact value there, and why
    lemma: str
    leading: Sequence[Piece] = ()
    inside: tuple[str, Step] | None = None  # how 0 compares with any argument, and why it does with this one


def positive(term: Term, why: Step) -> Enclosure:
    return Enclosure(term, POSITIVE, why)
