"""Either answer carries its own proof, so the tests check the evidence."""

import time
from random import Random

import numpy as np
import pytest
from flint import fmpz_mat

from symlearn.kernel.errors import Undecided
from symlearn.solvers import simplex
from symlearn.solvers.float_guess import Guess
from symlearn.solvers.integers import compact, products
from symlearn.solvers.simplex import Farkas, Solution, separate, solve_exactly


def check(rows, strict, found):
    rows = rows.tolist()
    if isinstance(found, Solution):
        for row, is_strict in zip(rows, strict, strict=True):
            assert sum(a * w for a, w in zip(row, found.weights, strict=True)) >= int(is_strict)
        return
    y = found.multipliers
    assert min(y.values()) > 0 and any(strict[i] for i in y)
    assert all(sum(y[i] * rows[i][j] for i in y) == 0 for j in range(len(rows[0])))
    assert fmpz_mat([rows[i] for i in y]).rank() == len(y) - 1  # no row is spare


def system(seed):
    """Few distinct entries make ties; columns differ hugely in size, repeat or vanish."""
    rng = Random(seed)
    width, size = rng.randint(1, 8), rng.choice([1, 2, 1000])
    rows = [[rng.randint(-size, size) for _ in range(width)] for _ in range(rng.choice([1, 3, 8, 60]))]
    if rng.random() < 0.6:
        hidden = [rng.randint(-2, 2) for _ in range(width)]
        rows = [[-x for x in row] if np.dot(row, hidden) < 0 else row for row in rows]
    scales = [rng.choice([0, 1, 1, 1, 1, 10**30, 10**200]) for _ in range(width)]
    shear, share = rng.choice([0, 1, 10**30]), rng.choice([0.2, 0.5, 1])
    rows = [[*(x * k + shear * row[0] for x, k in zip(row, scales, strict=True)), row[0]] for row in rows]
    return compact(np.array(rows, dtype=object)), np.array([rng.random() < share for _ in rows])


def test_degenerate_systems_with_and_without_floats():
    kinds = set()
    for seed in range(200):
        rows, strict = system(seed)
        check(rows, strict, found := separate(rows, strict))
        kinds.add(type(found))
        if strict.any():
            check(rows, strict, plain := solve_exactly(rows, strict, tidy=False))
            assert type(plain) is type(found)
    assert kinds == {Solution, Farkas}


@pytest.mark.parametrize("weights", [None, (1, 1, 1)])
def test_a_wrong_guess_is_overruled(monkeypatch, weights):
    monkeypatch.setattr(simplex, "guess", lambda *_, **__: Guess(weights, [0, 1, 2, 3], [0]))
    rows = np.random.default_rng(0).integers(-99, 100, (200, 3))
    for tried in (rows, rows * np.where(rows @ [7, -2, 1] < 0, -1, 1)[:, None]):
        check(tried, strict := np.arange(200) == 0, separate(tried, strict))


def test_columns_that_are_dependent_only_modulo_the_prime():
    rows = np.array([[1] + [0] * 30, [-1, simplex._PRIME] + [0] * 29], dtype=object)
    check(rows, strict := np.ones(2, bool), found := separate(rows, strict))
    assert isinstance(found, Solution)


@pytest.mark.parametrize("degree", [23, 24])
def test_high_powers_are_stretched_until_floats_cope(monkeypatch, degree):
    monkeypatch.delattr(simplex, "solve_exactly")
    rows = np.array(
        [[(-1) ** (x // 4) * (1000 + x) ** k for k in range(degree + 1)] for x in range(100)], object
    )
    check(rows, strict := np.ones(100, bool), found := separate(rows, strict, tidy=False))
    assert isinstance(found, Solution) == (degree == 24)


def test_a_feature_that_only_one_row_has():
    rows = np.random.default_rng(0).integers(1, 100, (5000, 3)) * [1, 1, 0]
    rows[4321] = [-5, -5, 1]
    check(rows, strict := np.ones(5000, bool), found := separate(rows, strict))
    assert isinstance(found, Solution)


def test_small_weights_are_found_where_they_exist():
    rows = np.random.default_rng(0).integers(-1000, 1001, (3000, 5))
    rows *= np.sign(rows @ [3, -7, 2, 11, -1])[:, None]
    rows = rows[rows.any(axis=1)]
    assert max(map(abs, separate(rows, np.ones(len(rows), bool)).weights)) <= 11


@pytest.mark.parametrize("count", [3, 300])
def test_a_deadline_is_no_answer(count):
    rows = np.random.default_rng(0).integers(-9, 10, (count, 3))
    with pytest.raises(Undecided):
        separate(rows, np.ones(count, bool), deadline=time.monotonic() - 1)


def test_products_do_not_overflow():
    assert products(np.array([[2**31, 2**31]]), [2**31, 2**31]).tolist() == [2**63]


@pytest.mark.parametrize("width", [23, 24, 45])
@pytest.mark.parametrize("flips", [0, 20])
def test_wide_systems_on_both_sides_of_least_squares_and_of_lifting(monkeypatch, width, flips):
    monkeypatch.delattr(simplex, "solve_exactly")
    rng = np.random.default_rng(width)
    rows = rng.integers(-99, 100, (400, width))
    rows *= np.where(rows @ rng.normal(size=width) < 0, -1, 1)[:, None]
    rows[:flips] *= -1
    check(rows, strict := np.ones(400, bool), found := separate(rows, strict))
    assert isinstance(found, Farkas) == bool(flips)
