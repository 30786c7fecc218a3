from itertools import product
from random import Random

import pytest
from flint import fmpq, fmpq_mpoly_ctx

from symlearn.solvers.semidefinite import sum_of_squares

RING = fmpq_mpoly_ctx.get(("x", "y", "z"), "lex")
X, Y, Z = RING.gens()
ONE = RING.constant(1)
MOTZKIN = X**4 * Y**2 + X**2 * Y**4 + Z**6 - 3 * X**2 * Y**2 * Z**2


def monomials(degree):
    return [
        X**i * Y**j * Z ** (degree - i - j)
        for i, j in product(range(degree + 1), repeat=2)
        if i + j <= degree
    ]


def decomposes(target, *blocks, free=()):
    """Whether a decomposition is found. One that is found must be exact."""
    tables = [[[(g * p * q).to_dict() for q in basis] for p in basis] for g, basis in blocks]
    found = sum_of_squares(target.to_dict(), tables, [h.to_dict() for h in free])
    if found is None:
        return False
    total = sum(h * c for h, c in zip(free, found.free, strict=True))
    for (g, basis), squares in zip(blocks, found.blocks, strict=True):
        for weight, coefficients in squares:
            assert weight > 0
            total += g * weight * sum(m * c for m, c in zip(basis, coefficients, strict=True)) ** 2
    assert total == target
    return True


def test_a_form_with_a_point_of_equality():
    form = X**4 + Y**4 + Z**4 - X * Y * Z * (X + Y + Z)
    assert decomposes(form, (ONE, monomials(2)))
    assert not decomposes(form - X**4 / 10**9, (ONE, monomials(2)))


def test_motzkins_form_needs_a_multiplier():
    assert not decomposes(MOTZKIN, (ONE, monomials(3)))
    assert decomposes(MOTZKIN * (X**2 + Y**2 + Z**2), (ONE, monomials(4)))


def test_inequalities_and_equations():
    assert decomposes(X - X**2, (X, [ONE, X]), (1 - X, [ONE, X]))
    assert not decomposes(X - X**2, (X, [ONE, X]))
    assert decomposes(1 - 2 * X * Y, (ONE, [ONE, X, Y]), free=[X**2 + Y**2 - 1])
    assert not decomposes(1 - 3 * X * Y, (ONE, [ONE, X, Y]), free=[X**2 + Y**2 - 1])


def test_nothing_to_work_with():
    assert decomposes(X - X) and not decomposes(X)
    assert sum_of_squares({0: fmpq(10) ** 400}, [[[{0: fmpq(1)}]]]) is None


@pytest.mark.parametrize("rank", [1, 6])
def test_random_sums_of_squares(rank):
    rng, basis = Random(rank), monomials(2)
    for _ in range(3):
        target = sum(sum(m * rng.randint(-2, 2) for m in basis) ** 2 for _ in range(rank))
        assert decomposes(target, (ONE, basis))
