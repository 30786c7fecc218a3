"""The measures of a finite class that a claim may use, one record each."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpq

from symlearn.kernel.errors import Undefined
from symlearn.kernel.evaluation import matrices, metric
from symlearn.kernel.evaluation.matrices import Matrix
from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers.arithmetic import ONE, ZERO, Value
from symlearn.kernel.numbers.intervals import NATURAL, POSITIVE, Interval, between
from symlearn.kernel.numbers.rationals import to_fmpq

_COUNTING = POSITIVE.whole()


@dataclass(frozen=True)
class Measure:
    """Stored proofs depend on `within` and `integer`."""

    of: Callable[..., int | Fraction]  # the rows, and then the radius if there is one
    within: Interval
    integer: bool
    has_radius: bool  # a second argument, which must not be negative; otherwise it is total

    def value(self, rows: Matrix, radius: Value | None = None) -> fmpq:
        """Distances are multiples of 1/points up to 1, so the radius is rounded down to one of those.

        >>> MEASURES["packing"].value(("00", "01", "11"), fmpq(2, 3))
        2
        """
        if radius is None:
            return to_fmpq(self.of(rows))
        if real.sign(radius) < 0:
            raise Undefined("the radius of a covering or packing is negative")
        points = len(rows[0])
        steps = points if radius >= 1 else int(real.floor(radius * points).p)
        return to_fmpq(self.of(rows, Fraction(steps, points)))


MEASURES = {
    "concepts": Measure(len, _COUNTING, integer=True, has_radius=False),
    "points": Measure(lambda rows: len(rows[0]), _COUNTING, integer=True, has_radius=False),
    "vc": Measure(matrices.vc, NATURAL, integer=True, has_radius=False),
    "littlestone": Measure(matrices.littlestone, NATURAL, integer=True, has_radius=False),
    "rademacher": Measure(metric.rademacher, between(ZERO, ONE), integer=False, has_radius=False),
    "covering": Measure(metric.covering, _COUNTING, integer=True, has_radius=True),
    "packing": Measure(metric.packing, _COUNTING, integer=True, has_radius=True),
}
