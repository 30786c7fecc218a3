"""Enclosures over ranges, against evaluation at each integer."""

import random
from fractions import Fraction
from math import comb

import pytest
from flint import arb, ctx, fmpq

from symlearn.kernel.checks.least.condition import Condition
from symlearn.kernel.errors import Undecided, Undefined
from symlearn.kernel.evaluation.enclosure import Enclosure
from symlearn.kernel.evaluation.evaluate import Effort, holds, value
from symlearn.kernel.evaluation.ranges.growth import Growth
from symlearn.kernel.functions.binomial_tail import at_most
from symlearn.kernel.language.claims import read_claim
from symlearn.kernel.language.parser import parse_term
from symlearn.kernel.numbers.rationals import to_fmpq
from symlearn.kernel.numbers.spans import INFINITY, between

CHEAP = Effort((256,), terms=3000)
LEAVES = ["n", "n", "n", "2", "3", "0", "1", "(1/3)", "(-2)", "(n - 20)", "(30 - n)", "(1/n)", "e", "(n/7)"]
SHAPES = [
    "({} + {})", "({} - {})", "({}*{})", "({}/{})", "({})^2", "({})^3", "({})^(-1)", "({})^(1/2)", "{}^{}",
    "exp(-{})", "ln({})", "log2({})", "log({}, {})", "sqrt({})", "abs({})", "max({}, {})", "min({}, {})",
    "floor({})", "ceil({})", "tanh({})", "sinh({}/50)", "cosh({}/50)", "(9/10)^{}", "(-1)^n", "2^n",
    "factorial(n)", "factorial(floor({}))", "binomial(n, floor({}))", "binomial(2*n, n)", "sauer(n, 3)",
    "sauer(n, floor(n/4))", "binom_le(n, 1/3, {})", "binom_ge(n, 1/5, {})", "binom_le(40, 1/n, {})",
    "binom_ge(2*n, 1/2, 1.3*n)", "binom_le(n, 1/2, n/3)", "kl(1/n, 1/9)", "entropy(3/n)", "kl({}, 1/2)",
    "sum(1/i, (i, 1, n))", "sum(i - {}, (i, 3, 6))", "sum(30 - i, (i, n, 2*n))", "prod(1 - i/25, (i, 1, n))",
    "sum(ln(i)/n, (i, n - 5, 40))", "prod({}, (i, 1, 3))", "sum(binomial(n, i), (i, 0, 2))",
    "sin({})", "cos({}/9)", "tan({}/20)", "asin({}/30)", "acos(1/{})", "atan({})", "erf({}/9)", "erfc({}/9)",
    "Phi(-{}/9)", "Phi({}/9)", "gamma({})", "lambertw({})", "sign({})", "polygamma(1, {})",
    "hypergeom_le(60, 20, n, {})", "hypergeom_ge(2*n, n, 10, {})",
]  # fmt: skip


def random_term(rng, depth):
    if not depth:
        return rng.choice(LEAVES)
    return "(" + rng.choice(SHAPES).format(*(random_term(rng, rng.randrange(depth)) for _ in "ab")) + ")"


def ball_at(term, n):
    """None if it has no value, and False if that is not known."""
    try:
        found = value(term, {"n": n}, CHEAP)
    except Undefined:
        return None
    except Undecided:
        return False
    return to_fmpq(found) if isinstance(found, Fraction) else found


def check_spans(seed, rounds):
    rng, compared = random.Random(seed), 0
    for _ in range(rounds):
        source = random_term(rng, 3)
        term, first = parse_term(source), rng.choice([-9, 0, 1, 5, 18, 40, 300])
        last = rng.choice([first, first + 1, first + 6, first + 70, None])
        ranges = {"n": between(fmpq(first), INFINITY if last is None else fmpq(last))}
        with ctx.workprec(192):
            try:
                span = Enclosure(CHEAP).span(term, ranges, sharp=last is not None)
            except Undecided:
                if not Enclosure(CHEAP).has_no_value(term, ranges):
                    continue
                span = None
        end = first + 500 if last is None else last
        for n in {first, end, *(rng.randint(first, end) for _ in range(3))}:
            if (x := ball_at(term, n)) is not False:
                assert (x is None) == (span is None), (source, first, last, n)
                assert x is None or not (x < span.low or x > span.high), (source, first, last, n)
                compared += 1
    return compared


def test_a_span_holds_every_value_and_knows_where_there_is_none():
    assert check_spans(0, 600) > 800


def check_growth(seed, rounds):
    rng, decided = random.Random(seed), 0
    for _ in range(rounds):
        sources, first = [random_term(rng, rng.randint(1, 3)) for _ in "lr"], rng.choice([16, 35, 200])
        sides, enclosure = list(map(parse_term, sources)), Enclosure(CHEAP)
        with ctx.workprec(192):
            try:
                left, right = (enclosure.span(x, {"n": between(fmpq(first), INFINITY)}) for x in sides)
            except (Undecided, Undefined):
                continue
            signs = Growth(enclosure, "n", first).signs(*sides)
            if signs >= (left - right).signs:
                continue
            decided += 1
            for n in (first, first + 1, 2 * first, 7 * first, 2500):
                x, y = (ball_at(side, n) for side in sides)
                if x is not False and y is not False:
                    sure = {-1: x < y, 0: x == y, 1: x > y}
                    assert all(sign in signs for sign in sure if sure[sign]), (sources, first, n)
    return decided


def test_orders_of_growth_agree_with_values():
    assert check_growth(1, 400) > 20


def test_what_is_decided_roughly_is_decided_alike_in_full():
    claim = read_claim({"int": ["n"], "show": "binom_le(n, 0.01, 0.008*n) <= 1e-6"})
    ranges = [(2**k, 2 ** (k + 1) - 1) for k in range(18)]
    full, rough = (
        [Condition(claim, Effort(), sharp).on(*ends) for ends in ranges] for sharp in (True, False)
    )
    assert all(x in (None, y) for x, y in zip(rough, full, strict=True))
    assert full.count(None) < rough.count(None) < len(ranges)


def test_a_condition_on_a_range_agrees_with_each_integer():
    rng, seen = random.Random(2), set()

    def comparison():
        return f"{random_term(rng, 1)} {rng.choice(['<', '<=', '==', '!=', '>'])} {random_term(rng, 1)}"

    for _ in range(200):
        shape = rng.choice(["{} and {}", "{} or {}", "not ({} and {})"])
        claim = read_claim({"int": ["n"], "show": shape.format(comparison(), comparison())})
        first = rng.randint(-3, 35)
        if truth := Condition(claim, CHEAP).on(first, first + 5):
            seen.add(truth)
            for n in range(first, first + 6):
                try:
                    assert truth == ("true" if holds(claim.show, {"n": n}, CHEAP) else "false"), claim.table
                except Undefined:
                    assert truth == "undefined", claim.table
                except Undecided:
                    pass
    assert seen == {"true", "false", "undefined"}


@pytest.mark.parametrize("bits", [1, 12, 60])
def test_the_continued_fraction_encloses_the_sum(bits):
    rng = random.Random(bits)
    for _ in range(50):
        n, p = rng.choice([1, 2, 9, 60, 900]), fmpq(rng.randint(0, 20), 20)
        k = rng.choice([rng.randint(-1, n), int((n * p).floor()) + rng.randint(-3, 3)])
        with ctx.workprec(192):
            found = arb(at_most(n, p, 1 - p, k, bits))
        exact = sum((comb(n, j) * p**j * (1 - p) ** (n - j) for j in range(min(k, n) + 1)), fmpq(0))
        with ctx.workprec(512):
            assert found.contains(arb(exact)), (n, p, k)
        assert found.rad() < 2.0**-bits


@pytest.mark.parametrize(
    "source", ["sum(1/i, (i, 1, n))", "prod(1 + 1/i^2, (i, 7, n))", "sum(floor(log2(i)), (i, 1, n))"]
)
def test_blocks_of_a_long_sum_enclose_it_tightly(source):
    term = parse_term(source)
    with ctx.workprec(192):
        span = Enclosure(Effort()).span(term, {"n": between(fmpq(2999), fmpq(2999))})
        exact = arb(ball_at(term, 2999))
        assert not (exact < span.low or exact > span.high)
        assert arb(span.high - span.low) < 1e-15
