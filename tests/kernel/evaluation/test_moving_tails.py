"""A tail whose threshold moves, on a range, against its value at each integer."""

from fractions import Fraction
from random import Random

import pytest
from flint import ctx, fmpq

from symlearn.kernel.evaluation.enclosure import Enclosure
from symlearn.kernel.evaluation.evaluate import Effort, value
from symlearn.kernel.evaluation.range_truth import Judge
from symlearn.kernel.language.parser import parse_formula, parse_term
from symlearn.kernel.numbers.rationals import to_fmpq
from symlearn.kernel.numbers.spans import Span

THRESHOLDS = ["{s}*n", "floor({s}*n)", "ceil({s}*n) - 1", "n - floor({s}*n)", "{s}*n - sqrt(n)", "ln(n)"]


@pytest.mark.parametrize("op", ["binom_le", "binom_ge"])
def test_the_enclosure_holds_every_value(op):
    rng, sharper = Random(op), 0
    for _ in range(80):
        chance = rng.choice(["1/2", "1/10", "9/10", "1/2 + 1/(n + 2)", "1/e"])
        threshold = rng.choice(THRESHOLDS).format(s=rng.choice([0.02, 0.08, 0.35, 0.45, 0.5, 0.55, 0.93]))
        term = parse_term(f"{op}({rng.choice(['n', 'n', '2*n - 1'])}, {chance}, {threshold})")
        first = rng.choice([1, 3, 20, 70, 400])
        last = first + rng.choice([1, 4, 12])
        with ctx.workprec(192):
            ranges = {"n": Span(fmpq(first), fmpq(last))}
            corners, sharp = (Enclosure(Effort()).span(term, ranges, choice) for choice in (False, True))
            sharper += bool(sharp.high - sharp.low < (corners.high - corners.low) / 2)
            for n in range(first, last + 1):
                x = value(term, {"n": n})
                x = to_fmpq(x) if isinstance(x, Fraction) else x
                assert not (x < sharp.low or x > sharp.high), (term, first, last, n)
    assert sharper > 10


def test_a_range_near_the_mean_can_be_long():
    judge = Judge(parse_formula("binom_le(n, 0.5, 0.499*n) <= 0.05"), "n", whole=True, effort=Effort())
    assert judge.on(fmpq(400_000), fmpq(500_000)) == "false"
    assert judge.on(fmpq(800_000), fmpq(900_000)) == "true"
    assert judge.on(fmpq(675_000), fmpq(675_501)) is None  # it first holds at the last of these
