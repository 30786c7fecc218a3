from itertools import pairwise, product

import pytest

import symlearn as sl
from symlearn.kernel.checks.verify import verify


def test_on_a_line_it_is_the_number_of_changes_of_label():
    for labels in product([False, True], repeat=5):
        found = sl.least_degree(
            1, *([k * k for k in range(5) if labels[k] == side] for side in (True, False))
        )
        assert found.degree == sum(a != b for a, b in pairwise(labels))
        assert verify(found.certificate).statement.startswith(f"{found.degree} is the least degree")


@pytest.mark.parametrize(("n", "engine"), [(3, "z3"), (4, "auto")])
def test_parity_needs_full_degree(n, engine):
    """Minsky and Papert's theorem."""
    sides = ([p for p in product([0, 1], repeat=n) if sum(p) % 2 == side] for side in (0, 1))
    found = sl.least_degree(n, *sides, engine=engine)
    assert found.degree == n and not verify(found.certificate).unchecked


def test_a_point_with_both_labels():
    found = sl.least_degree(2, [(0, 0), ("1/2", 10**30)], [("0.50", 10**30), (1, 1)])
    assert (found.verdict, found.positive, found.negative) == ("inconsistent", (1,), (0,))


def test_past_the_limit_it_says_what_is_known():
    corners = [[0] * 100, [2] + [0] * 99]
    found = sl.least_degree(100, corners, [[1] + [0] * 99])
    assert found.verdict == "unknown" and "no polynomial of degree below 2" in found.reason
