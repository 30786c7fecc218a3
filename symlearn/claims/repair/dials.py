"""Turn a number in a claim until the claim stops being false, and prove it there."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from symlearn.claims.repair.trials import QUICK, THOROUGH, Guess, Trials, established
from symlearn.claims.results import Result
from symlearn.kernel.language.claims import Claim

_SMALLEST = -15  # the exponent of the least positive number that is tried
_RETREATS = 3  # to looser values, when a proof fails
_MISSES = 8  # halvings without a plausible value


def _at(rank: int, digits: int) -> Fraction:
    """The numbers with so many significant digits, in order, with zero at rank 0."""
    if rank <= 0:
        return -_at(-rank, digits) if rank else Fraction(0)
    exponent, offset = divmod(rank - 1, 9 * 10 ** (digits - 1))
    unit: Fraction = Fraction(10) ** (exponent + _SMALLEST - digits + 1)
    return Fraction(10 ** (digits - 1) + offset) * unit


def _rank(x: Fraction, digits: int) -> int:
    """Of the greatest such number that is at most x."""
    low, high = -1, 1
    while _at(low, digits) > x or _at(high, digits) <= x:
        low, high = 2 * low, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if _at(middle, digits) <= x else (low, middle)
    return low


def between(a: Fraction, b: Fraction, digits: int | None) -> Fraction | None:
    """A round number strictly between two others, of at most so many digits; an integer if that is None.

    >>> [between(Fraction(2), Fraction(b), 2) for b in (10, 3, "2.1")]
    [Fraction(6, 1), Fraction(5, 2), None]
    """
    low, high = sorted((a, b))
    if digits is None:
        middle = Fraction((low + high) // 2)
        return middle if low < middle < high else None
    if low < 0 < high:
        return Fraction(0)
    for count in range(1, digits + 1):
        first, last = _rank(low, count) + 1, -_rank(-high, count) - 1
        if first <= last:
            if not (low and high):  # from zero, the middle rank would be absurdly small
                return _at(max(first, last - 4) if high else min(last, first + 4), count)
            return _at((first + last) // 2, count)
    return None


@dataclass
class Dial:
    """Claims that differ in one number. It is false at `false`; only the search assumes that it is monotone.

    >>> from symlearn.kernel.language.claims import read_claim
    >>> dial = Dial(lambda c: read_claim({"real": ["x"], "show": f"x^2 + {c} >= x"}), Fraction(0), 3)
    >>> dial.seek(Trials(dial.claim(Fraction(0)), 60), [Fraction(1)])
    Fraction(1, 4)
    """

    claim: Callable[[Fraction], Claim]
    false: Fraction
    digits: int | None  # None for an integer
    inside: Callable[[Fraction], Claim] | None = None  # a variant whose hypotheses must be met too
    plausible: list[Fraction] = field(default_factory=list)  # ever nearer to `false`

    def guess(self, trials: Trials, x: Fraction) -> Guess:
        found = trials.guess(self.claim(x))
        if (
            found is Guess.PLAUSIBLE
            and self.inside
            and trials.guess(self.inside(x), QUICK // 6) is Guess.EMPTY
        ):
            return Guess.EMPTY
        return found

    def seek(self, trials: Trials, ladder: Iterable[Fraction]) -> Fraction | None:
        """The plausible value that is nearest to `false`. The ladder leads away from it."""
        for x in ladder:
            if self.guess(trials, x) is not Guess.FALSE:
                return self._bisect(trials, x)
            self.false = x
        return None

    def _bisect(self, trials: Trials, far: Fraction) -> Fraction | None:
        x: Fraction | None = far
        misses = 0
        while x is not None and misses < _MISSES:
            guess = self.guess(trials, x)
            self.false, far = (x, far) if guess is Guess.FALSE else (self.false, x)
            if guess is Guess.PLAUSIBLE and x not in self.plausible:
                self.plausible.append(x)
            misses = 0 if self.plausible else misses + 1  # it may be false right up to the empty range
            x = between(self.false, far, self.digits)
        return self.plausible[-1] if self.plausible else None

    def _refuted(self, trials: Trials, x: Fraction) -> None:
        """It was plausible, so the bisection starts again from there."""
        self.false = x
        while self.plausible and trials.guess(self.claim(self.plausible[-1])) is Guess.FALSE:
            self.false = self.plausible.pop()
        if self.plausible:
            self._bisect(trials, self.plausible[-1])

    def _fraction(self) -> list[Fraction]:
        """A simple fraction, such as 1/3, in the gap that the decimals leave."""
        low, high = sorted((self.false, self.plausible[-1]))
        near = [((low + high) / 2).limit_denominator(9)]
        near += [Fraction(1, round(2 / (low + high)))] if low > Fraction(1, 200) and high < 1 else []
        return [x for x in near if low < x < high and (self.digits or 0) > 2][:1]

    def proofs(self, trials: Trials) -> Iterator[tuple[Fraction, Result]]:
        """Attempts at values that are not refuted, from the nearest on, until one is proved."""
        retreats, fraction_tried = 0, False
        while self.plausible and retreats <= _RETREATS:
            x = self.plausible[-1]
            if not retreats and not fraction_tried and (simple := self._fraction()):
                x, fraction_tried = simple[0], True
            claim = self.claim(x)
            result = trials.settle(claim) if trials.guess(claim, THOROUGH) is not Guess.FALSE else None
            if result is None or claim in trials.witnesses:
                self._refuted(trials, x)
                continue
            yield x, result
            if established(result):
                return
            if x == self.plausible[-1]:  # with more slack, it may be easier
                retreats += 1
                del self.plausible[-min(retreats, max(1, len(self.plausible) - 1)) :]
