"""Certificates of mirrored cases, fewest errors and margins, and near misses of each."""

import pytest

from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import InputError, Rejected


def both(first, second):
    return {"sum": [["1", first], ["1", second]]}


# The facts are: 1 <= a or 1 <= b; a < 0; b < 0.
MIRRORED = {
    "format": 1, "kind": "inconsistent", "class": {"vars": ["x"], "formula": "x <= a or x <= b"},
    "positive": [["1"]], "negative": [["0"]],
    "refutation": {"split": 0, "cases": [both(1, 3), {"like": 0, "swap": [["a", "b"]]}]},
}  # fmt: skip
RAYS = {"vars": ["x"], "formula": "x >= t"}
CLASH = {"refutation": both(0, 1)}
ERRORS = {
    "format": 1, "kind": "fewest-errors", "class": RAYS,
    "positive": [["1"], ["2"]], "negative": [["3"], ["4"]],
    "parameters": {"t": "0"}, "lower": 2, "upper": 2, "tree": [[0, 1]],
    "conflicts": [
        {"positive": [0], "negative": [2], **CLASH},
        {"positive": [1], "negative": [3], **CLASH},
        {"positive": [0], "negative": [3], **CLASH},
        {"positive": [0], "negative": [1], **CLASH},
    ],
}  # fmt: skip
BRANCHED = ERRORS | {"tree": [0, 1, [0, 2], [3], [1]]}
SWEPT = ERRORS | {"conflicts": [], "tree": "sweep"}
# The first coordinate costs a stump one error, and the second two.
STUMPS = SWEPT | {
    "class": {"vars": ["x", "y"], "formula": "j == 1 and x >= t or j == 2 and y >= t"},
    "positive": [["1", "1"], ["4", "2"]], "negative": [["2", "3"], ["3", "4"]],
    "parameters": {"j": "2", "t": "0"}, "lower": 1,
}  # fmt: skip
MARGIN = {
    "format": 1, "kind": "margin", "class": {"vars": ["x", "y"], "formula": "w0 + w1*x + w2*y >= 0"},
    "positive": [["0", "0"], ["0", "2"]], "negative": [["3", "1"]], "lower": "3/2", "upper": "3/2",
    "parameters": {"w0": "3", "w1": "-2", "w2": "0"}, "weights": [[0, "1"], [1, "1"], [2, "7"]],
}  # fmt: skip


def mirrored(*cases):
    return MIRRORED | {"refutation": {"split": 0, "cases": list(cases)}}


@pytest.mark.parametrize("certificate", [MIRRORED, ERRORS, BRANCHED, SWEPT, STUMPS, MARGIN])
def test_valid(certificate):
    assert not verify(certificate).unchecked


def test_the_statements():
    assert verify(ERRORS | {"lower": 1}).statement == (
        "the least number of errors of a concept {(x) : x >= t}, if it should contain (1), (2) and exclude "
        "(3), (4), is at least 1 and at most 2"
    )
    assert verify(MARGIN | {"upper": "2"}).statement.endswith("(3, 1) is at least 3/2 and at most 2")


def test_a_conflict_on_z3s_word_is_reported():
    conflicts = [x | {"refutation": "z3"} for x in ERRORS["conflicts"]]
    assert verify(ERRORS | {"conflicts": conflicts}).unchecked


@pytest.mark.parametrize(
    "certificate",
    [
        mirrored(both(1, 3), {"like": 0, "swap": []}),
        mirrored(both(1, 3), {"like": 1, "swap": [["a", "b"]]}),
        mirrored(both(1, 3), {"like": -1, "swap": [["a", "b"]]}),
        mirrored({"like": 0, "swap": []}, both(2, 3)),
        mirrored(both(1, 3), {"like": 0, "swap": [["a", "b"], ["a", "c"]]}),
        mirrored(both(1, 3), {"like": 0, "swap": [["a", "c"]]}),
        MIRRORED | {"class": {"vars": ["x"], "formula": "x <= a or x^2 >= b"}},
        MIRRORED | {"class": {"vars": ["x"], "formula": "x <= a or x <= b", "where": "a < 1"}, "negative": [],
                    "refutation": {"split": 0, "cases": [both(1, 2), {"like": 0, "swap": [["a", "b"]]}]}},
        ERRORS | {"upper": 1, "lower": 1},
        ERRORS | {"upper": 3},
        ERRORS | {"lower": 3},
        ERRORS | {"tree": [[0]]},
        ERRORS | {"tree": [[0, 0]]},
        ERRORS | {"tree": [[0, 2]]},
        ERRORS | {"tree": [[0, -3]]},
        ERRORS | {"tree": [[3]], "lower": 1},
        ERRORS | {"tree": []},
        ERRORS | {"tree": [[0, 1], []]},
        ERRORS | {"tree": [0, [0, 2]]},
        ERRORS | {"tree": [0, [0, 2], [0]]},
        ERRORS | {"tree": [0, [0, 2], []]},
        ERRORS | {"tree": [0, [0, 2], 0, [0, 2], [1]]},
        ERRORS | {"tree": [-1, [0, 1], [0, 1]]},
        ERRORS | {"tree": [0, 1, [3], [3], [1]]},
        ERRORS | {"negative": [["3"], ["3/2"]]},
        ERRORS | {"conflicts": [{"positive": [0], "negative": [0], **CLASH}], "tree": [[0]], "lower": 1},
        ERRORS | {"conflicts": [{"positive": [0], "negative": [-1], **CLASH}], "tree": [[0]], "lower": 1},
        ERRORS | {"class": RAYS | {"where": "t > 0"}},
        SWEPT | {"negative": [["3"], ["3/2"]], "positive": [["2"], ["4"]]},
        SWEPT | {"class": {"vars": ["x"], "formula": "s*x >= t"}, "parameters": {"s": "1", "t": "0"}},
        SWEPT | {"class": {"vars": ["x"], "formula": "t <= x <= s"}, "parameters": {"s": "9", "t": "0"}},
        SWEPT | {"class": {"vars": ["x"], "formula": "x^2 - 5*x >= t"}, "parameters": {"t": "-9"}},
        STUMPS | {"lower": 2},
        STUMPS | {"class": {"vars": ["x", "y"], "formula": "j*y + x >= t"}, "lower": 0},
        STUMPS | {"class": {"vars": ["x", "y"], "formula": "j == 2 and y >= t or j > 2 and y <= t"}},
        STUMPS | {"class": {"vars": ["x", "y"], "formula": "j == 2 and y >= t or j^2 == 2 and y <= t"}},
        STUMPS | {"class": {"vars": ["x", "y"], "formula": "j*y >= t", "where": "j^2 == 4"}},
        MARGIN | {"lower": "1.5000001", "upper": "2"},
        MARGIN | {"lower": "1", "upper": "1.4999999"},
        MARGIN | {"lower": "-2", "upper": "-2"},
        MARGIN | {"parameters": {"w0": "-3", "w1": "2", "w2": "0"}},
        MARGIN | {"parameters": {"w0": "1", "w1": "0", "w2": "0"}},
        MARGIN | {"weights": [[0, "1"], [2, "1"]]},
        MARGIN | {"weights": [[0, "1"], [1, "1"]]},
        MARGIN | {"weights": [[0, "1"], [1, "1"], [-1, "1"]]},
        MARGIN | {"weights": [[0, "-1"], [1, "-1"], [2, "1"]]},
        MARGIN | {"class": {"vars": ["x", "y"], "formula": "w0 + w1*x + w2*y^2 >= 0"}},
    ],
)  # fmt: skip
def test_near_misses(certificate):
    with pytest.raises(Rejected):
        verify(certificate)


@pytest.mark.parametrize("certificate", [MIRRORED, BRANCHED, STUMPS, MARGIN])
def test_any_part_of_the_wrong_type_is_refused_cleanly(certificate, damaged):
    for key in certificate:
        for part in damaged(certificate[key]):
            with pytest.raises((InputError, Rejected)):
                verify(certificate | {key: part})
