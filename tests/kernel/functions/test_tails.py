"""Long tails in balls, against their sums in rationals."""

from math import comb

import pytest
from flint import arb, ctx, fmpq

from symlearn.kernel.functions.binomial_tail import SHORT_TAIL, mass
from symlearn.kernel.functions.registry import REGISTRY


def encloses(name, args, exact):
    """At 64 bits, sizes such as these are past what is kept exact."""
    with ctx.workprec(64):
        found = REGISTRY[name].value(*map(fmpq, args))
    with ctx.workprec(512):
        return isinstance(found, arb) and found.contains(arb(exact)) and found.rel_accuracy_bits() > 30


@pytest.mark.parametrize("last", [3, SHORT_TAIL, SHORT_TAIL + 1, 399, 400, 401, 430, 1199 - SHORT_TAIL])
def test_a_binomial_tail(last):
    terms = [fmpq(comb(1200, k) * 3**k * 7 ** (1200 - k), 10**1200) for k in range(1201)]
    assert encloses("binom_le", (1200, fmpq(3, 10), last), sum(terms[: last + 1]))
    assert encloses("binom_ge", (1200, fmpq(3, 10), last), sum(terms[last:]))


@pytest.mark.parametrize("last", [300, 1199, 1200, 1300])
def test_a_long_sum_of_binomials(last):
    assert encloses("sauer", (2400, last), fmpq(sum(comb(2400, k) for k in range(last + 1))))


@pytest.mark.parametrize("last", [5, 150, 239, 240, 241, 300])
def test_a_hypergeometric_tail(last):
    terms = [fmpq(comb(2000, k) * comb(3000, 600 - k), comb(5000, 600)) for k in range(601)]
    assert encloses("hypergeom_le", (5000, 2000, 600, last), sum(terms[: last + 1]))
    assert encloses("hypergeom_ge", (5000, 600, 2000, last), sum(terms[last:]))


def test_a_tail_at_the_mean_of_very_many_trials():
    """By symmetry it exceeds 1/2 by half of the middle term."""
    n, half = 10**10, fmpq(1, 2)
    with ctx.workprec(128):
        found = REGISTRY["binom_le"].value(fmpq(n), half, n * half)
        assert found.overlaps((1 + mass(n, half, half, n // 2)) / 2) and found.rel_accuracy_bits() > 60
