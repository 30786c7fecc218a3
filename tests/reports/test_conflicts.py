import pytest

import symlearn as sl
from symlearn.reports.conflicts import conflict_lines


def words(formula, positive, negative, where=None):
    answer = sl.consistent(sl.ConceptClass(formula, ["x"], where), positive, negative)
    return "\n".join(conflict_lines(answer, range(1, 1 + len(answer.positive + answer.negative))))


def test_the_sums_are_those_of_the_weights():
    shown = words("a*x - b > 0", ["0.5", 2], [1])
    assert "  x: 3\n  1: 3\n" in shown and "> 0 on each positive row and <= 0" in shown


def test_each_case_is_spelt_out():
    shown = words("a <= x <= b", [0, 2], [1])
    assert shown.count("If ") == shown.count("which is false") == 2


@pytest.mark.parametrize(
    ("formula", "where", "expected"),
    [("x + 1 >= r^2", "r > 0", "where:  r > 0, squared"), ("x + 1 > (a^2 - 2)^2", None, "Z3's word")],
)
def test_what_the_conflict_rests_on(formula, where, expected):
    assert expected in words(formula, [-1], [], where)
