"""Enclose an infinite series: add its first terms, and bound the rest by comparison."""

from contextlib import suppress
from fractions import Fraction

from flint import arb, fmpq

from symlearn.kernel.errors import Undecided
from symlearn.kernel.evaluation import long_sums
from symlearn.kernel.evaluation.limits.ranges import NAME, Values
from symlearn.kernel.evaluation.limits.tails import tail
from symlearn.kernel.language.terms import Num, Term, Var, app, substitute
from symlearn.kernel.numbers.arithmetic import Value
from symlearn.kernel.numbers.spans import REALS, Span, point

_FIRST_RUN, _MOST_ADDED = 32, 4096  # terms that are added one by one
_ADDED_IF_SMOOTH, _LEAP = 256, 2**8  # past so many, runs go by blocks and grow by this factor
_WORK_OF_A_LEAP, _WORK_OF_A_SETBACK = 200, 100
_MOST_SETBACKS = 48  # blocks that were too wide, in all
_PROBES = (2**6, 2**12, 2**20)


def _has_tail(body: Term, first: int, values: Values) -> bool:
    """Whether some tail within reach is bounded. One that diverges raises Undefined."""
    for start in _PROBES:
        with suppress(Undecided):
            return tail(body, fmpq(max(first, 0) + start), values).bounded
    return False


def series(body: Term, first: int, values: Values, bits: int) -> tuple[Span, int]:
    """An enclosure that aims at so many bits, and the work that it took, in terms.

    Every term of the series is reached, so the Undefined of one is passed on.
    """
    smooth = long_sums.is_smooth(body, NAME)
    head, best, start, length, work = point(0), REALS, first, _FIRST_RUN, 0
    setbacks = 0

    def term_at(k: int) -> Value:
        return values.evaluate(substitute(body, {NAME: Num(Fraction(k))}))

    def setback() -> None:
        nonlocal setbacks
        if (setbacks := setbacks + 1) > _MOST_SETBACKS:
            raise Undecided("the terms change too fast for blocks")

    longest = (2 ** (2 * bits) if smooth else _MOST_ADDED) if _has_tail(body, first, values) else _FIRST_RUN
    while length <= longest:
        run = app("sum", body, Var(NAME), start, start + length - 1)
        part = None
        if length > _MOST_ADDED:
            part = long_sums.enclose(run, start, start + length - 1, values.constant, term_at, setback)
            if part is None:
                break
        work += _WORK_OF_A_LEAP if part is not None else length
        head, start = head + point(values.evaluate(run) if part is None else part), start + length
        with suppress(Undecided):
            best = best.meet(head + tail(body, fmpq(start), values))
        if best.bounded and arb(best.high - best.low) * 2**bits <= abs(best).high:
            break
        length *= _LEAP if smooth and length >= _ADDED_IF_SMOOTH else 2
    return best, work + _WORK_OF_A_SETBACK * setbacks
