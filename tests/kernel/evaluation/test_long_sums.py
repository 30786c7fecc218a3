from fractions import Fraction

import pytest
from flint import arb, ctx

from symlearn.kernel.errors import Undefined
from symlearn.kernel.evaluation.evaluate import Effort, holds, value
from symlearn.kernel.evaluation.long_sums import enclose
from symlearn.kernel.language.parser import parse_formula, parse_term
from symlearn.kernel.numbers.rationals import to_fmpq


def at(term, **point):
    found = value(term, point, Effort((256,)))
    return to_fmpq(found) if isinstance(found, Fraction) else found


def by_blocks(fold, first, last):
    with ctx.workprec(128):
        return enclose(fold, first, last, at, lambda k: at(fold.args[0], k=k))


@pytest.mark.parametrize(
    ("op", "body", "first"),
    [
        ("sum", "1/k", 1),
        ("sum", "ln(k)/sqrt(k) - log2(k)^2/k", 1),
        ("sum", "(k - 7)^3/(k^2 + 10^8)", -4000),
        ("sum", "abs(k - 4000.5) + min(k, 7000) - max(k/2, 900)", 0),
        ("sum", "1/(k - 5000.5)", 1),
        ("sum", "k*0.9999^k + exp(-k/3000)", 0),
        ("sum", "1 + exp(-(k - 6000)^2)", 1),
        ("sum", "log(k + 5, k + 1)", 1),
        ("sum", "sin(k/3000)*atan(k/500)", 1),
        ("prod", "1 - 1/(3*k)", 1),
        ("prod", "1 - 7/(2*k)", 1),
    ],
)
def test_blocks_enclose_the_sum_of_the_terms(op, body, first):
    fold = parse_term(f"{op}({body}, (k, {first}, {first + 19_999}))")
    ball = by_blocks(fold, first, first + 19_999)
    with ctx.workprec(256):
        assert ball.overlaps(arb(at(fold)))
    assert ball.rel_accuracy_bits() > 55


def test_a_pole_is_not_stepped_over():
    with pytest.raises(Undefined):
        by_blocks(parse_term("sum(1/(k - 123456789)^2, (k, 1, n))"), 1, 10**12)


@pytest.mark.parametrize("body", ["floor(k/3)", "(-1)^k/k", "2^k"])
def test_blocks_decline_what_is_not_smooth_or_too_steep(body):
    assert by_blocks(parse_term(f"sum({body}, (k, 1, n))"), 1, 3000) is None


def test_the_evaluator_reaches_far_sums_and_still_settles_ties():
    gamma = "0.5772156649 < sum(1/k, (k, 1, n)) - ln(n) < 0.577215665"
    assert holds(parse_formula(gamma), {"n": 10**30})
    assert holds(parse_formula("sum(k, (k, 1, n)) == n*(n + 1)/2"), {"n": 30_000})
