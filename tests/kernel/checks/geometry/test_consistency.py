"""Certificates written out by hand, and near misses of each."""

import pytest

from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import InputError, Rejected

LINES = {"vars": ["x"], "formula": "w0 + w1*x >= 0"}
FITS = {
    "format": 1, "kind": "consistent", "class": {**LINES, "where": "w1 < 0"},
    "parameters": {"w0": "1", "w1": "-1"}, "positive": [["0"], ["1"]], "negative": [["3/2"]],
}  # fmt: skip
SUM = {
    "format": 1, "kind": "inconsistent", "class": LINES, "positive": [["0"], ["3"]], "negative": [["1"]],
    "refutation": {"sum": [["2", 0], ["1", 1], ["3", 2]]},
}  # fmt: skip
LEFT, RIGHT = {"sum": [["1", 0], ["1", 5]]}, {"sum": [["1", 3], ["1", 5]]}
SPLIT = SUM | {
    "class": {"vars": ["x"], "formula": "a <= x <= b"},
    "refutation": {"split": 4, "cases": [LEFT, RIGHT]},
}
SQUARE = SUM | {
    "class": {"vars": ["x"], "formula": "x >= r^2", "where": "r > 0"},
    "positive": [["0"]], "negative": [], "refutation": {"sum": [["1", 0], ["1", 1, 1]]},
}  # fmt: skip
PARABOLA = FITS | {
    "class": {"vars": ["x"], "formula": "w0 + w1*x + w2*x^2 >= 0"},
    "parameters": {"w0": "0", "w1": "-3", "w2": "1"}, "positive": [["0"], ["3"]], "negative": [["1"]],
}  # fmt: skip
LEAST = {"format": 1, "kind": "least-degree", "degree": 2, "consistent": PARABOLA, "inconsistent": SUM}
ROOT = {"polynomial": ["-2", "0", "1"], "lower": "1", "upper": "2"}
IRRATIONAL = FITS | {
    "class": {"vars": ["x"], "formula": "x == a^2"}, "parameters": {"a": ROOT}, "positive": [["2"]],
}  # fmt: skip


@pytest.mark.parametrize("certificate", [FITS, SUM, SPLIT, SQUARE, LEAST, IRRATIONAL])
def test_valid(certificate):
    assert not verify(certificate).unchecked


def test_a_formula_too_large_to_multiply_out_except_at_a_point():
    large = {"vars": ["x", "y", "z", "u"], "formula": "(1 + x + y + z + u)^9*(1 - x - y - z + u)^9 >= t"}
    same = {"class": large, "positive": [["1"] * 4], "negative": [["1"] * 4]}
    assert not verify(SUM | same | {"refutation": {"sum": [["1", 0], ["1", 1]]}}).unchecked


def test_z3s_word_is_reported_as_such():
    assert verify(hole := SUM | {"refutation": "z3"}).unchecked
    assert verify(LEAST | {"inconsistent": hole}).unchecked


def summed(*summands):
    return SUM | {"refutation": {"sum": list(summands)}}


@pytest.mark.parametrize(
    "certificate",
    [
        FITS | {"negative": [["1"]]},
        FITS | {"positive": [["1.000000000000000000000001"]]},
        FITS | {"class": {**LINES, "where": "w1 > 0"}},
        FITS | {"parameters": {"w0": "1"}},
        FITS | {"parameters": {"w0": "1", "w1": "-1", "x": "0"}},
        IRRATIONAL | {"parameters": {"a": "1.4142135623730950488"}},
        summed(),
        summed(["2", 0], ["1", 1], ["4", 2]),
        summed(["2", 0], ["1", 1], ["3", -1]),
        summed(["2", 0], ["1", 1], ["3", 3]),
        summed(["0", 2]),
        summed(["-2", 0], ["-1", 1], ["-3", 2]),
        summed(["-1", 2], ["1", 2]),
        summed(["1"]),
        SUM | {"negative": [["4"]]},
        SQUARE | {"class": {**SQUARE["class"], "where": "r >= 0"}},
        SQUARE | {"refutation": {"sum": [["1", 0]]}},
        SQUARE | {"class": {"vars": ["x"], "formula": "x > r^3"}, "refutation": {"sum": [["1", 0]]}},
        SQUARE | {"class": {"vars": ["x"], "formula": "x > r*s"}, "refutation": {"sum": [["1", 0]]}},
        SPLIT | {"refutation": {"split": 4, "cases": [LEFT]}},
        SPLIT | {"refutation": {"split": 4, "cases": [LEFT, LEFT]}},
        SPLIT | {"refutation": {"split": 0, "cases": []}},
        SPLIT | {"refutation": {"sum": [["1", 4]]}},
        LEAST | {"degree": 3},
        LEAST | {"consistent": PARABOLA | {"negative": [["2"]]}},
        LEAST | {"consistent": PARABOLA | {"parameters": {"w0": "0", "w1": "3", "w2": "1"}}},
        LEAST | {"inconsistent": SPLIT},
        LEAST | {"inconsistent": summed(["1", 0])},
    ],
)
def test_near_misses(certificate):
    with pytest.raises(Rejected):
        verify(certificate)


@pytest.mark.parametrize("certificate", [FITS, SUM, SPLIT, LEAST, IRRATIONAL])
def test_any_part_of_the_wrong_type_is_refused_cleanly(certificate, damaged):
    for key in certificate:
        for part in damaged(certificate[key]):
            with pytest.raises((InputError, Rejected)):
                verify(certificate | {key: part})


def test_the_statement_shows_the_terms_that_were_checked():
    family = {"vars": ["x"], "formula": "(x < w0 or\nx < w1)and(x >= 0)", "where": "w1 < 0 or w0 < 0"}
    found = verify(FITS | {"class": family, "positive": [["0"]]}).statement
    assert "{(x) : (x < w0 or x < w1) and x >= 0} (where w1 < 0 or w0 < 0) contains (0)" in found
