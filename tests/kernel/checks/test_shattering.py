"""Certificates that hold, each beside near misses that must not."""

import pytest

from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import InputError, Rejected
from symlearn.kernel.evidence import certificate

RAYS = {"vars": ["x"], "formula": "x >= t"}
LINES = {"vars": ["x"], "formula": "a*x + b >= 0"}
WITNESSES = {"0": {"t": "1"}, "1": {"t": "0"}}
FORMULA = certificate("vc-dimension", points=[["0"]], witnesses=WITNESSES, upper=1, rule="dependence")
FORMULA["class"] = RAYS
LINEAR = {**FORMULA, "class": LINES, "points": [["0"], ["1"]], "witnesses": "independent", "upper": 2}
DUAL = {**FORMULA, "dual": True, "witnesses": {"0": {"x": "-1"}, "1": {"x": "0"}}}
CHAIN = certificate("finite-dimension", points=3, concepts=[[], [2], [1, 2], [0, 1, 2]])
VC = {**CHAIN, "measure": "vc", "shattered": [0], "lower": 1, "upper": 2}
TREE = {**CHAIN, "measure": "littlestone", "tree": [1, [2, 0, 1], [0, 2, 3]], "lower": 2, "upper": 2}
PLAN = {**CHAIN, "measure": "recursive_teaching", "lower": 1, "upper": 1}
PLAN["teaching_sets"] = [[0, [2]], [1, [1]], [2, [0]], [3, []]]


@pytest.mark.parametrize("valid", [FORMULA, LINEAR, DUAL, VC, TREE, PLAN, {**FORMULA, "kind": "shattered"}])
def test_valid(valid):
    assert verify(valid).unchecked == ()


def test_what_is_not_replayed_is_named():
    assert "Z3" in verify({**FORMULA, "rule": "z3"}).unchecked[0]
    assert "Warren" in verify({**FORMULA, "rule": "warren", "upper": 7}).lemmas[0]
    assert "search" in verify({**VC, "upper": 1}).unchecked[0]
    assert "search" in verify({**PLAN, "lower": 2, "upper": 2}).unchecked[0]


@pytest.mark.parametrize(
    ("valid", "change"),
    [
        (FORMULA, {"witnesses": {"0": {"t": "0"}, "1": {"t": "0"}}}),
        (FORMULA, {"witnesses": {"1": {"t": "0"}}}),
        (FORMULA, {"witnesses": {"0": {"t": "1"}, "00": {"t": "1"}}}),
        (FORMULA, {"witnesses": {**WITNESSES, "1": {"t": "0", "x": "0"}}}),
        (FORMULA, {"class": {**RAYS, "formula": "x > t"}}),
        (FORMULA, {"class": {**RAYS, "where": "t > 0"}}),
        (FORMULA, {"class": {**RAYS, "formula": "t <= x <= t + 1"}}),
        (FORMULA, {"class": {**RAYS, "formula": "t <= x <= t + 1"}, "rule": "extremes"}),
        (FORMULA, {"upper": 0, "rule": "z3"}),
        (FORMULA, {"rule": "warren", "upper": 6}),
        (FORMULA, {"rule": "trust me"}),
        (FORMULA, {"points": [["0", "0"]]}),
        (FORMULA, {"points": [["0"]] * 10_000}),
        (LINEAR, {"points": [["0"]], "upper": 1}),
        (LINEAR, {"points": [["1"], ["1"]]}),
        (LINEAR, {"class": {**LINES, "where": "a >= 0"}}),
        (LINEAR, {"class": {**LINES, "formula": "a^2*x + b^4 >= 0"}}),
        (DUAL, {"class": {**RAYS, "where": "t > 0"}}),
        (DUAL, {"dual": False}),
        (VC, {"shattered": [0, 1], "lower": 2}),
        (VC, {"shattered": [0, 0], "lower": 2}),
        (VC, {"shattered": [3]}),
        (VC, {"shattered": [True]}),
        (VC, {"lower": 10**30, "upper": 10**30}),
        (VC, {"concepts": [[], [], [0], [0]]}),
        (VC, {"measure": "dual_vc", "shattered": [0]}),
        (VC, {"measure": "size"}),
        (TREE, {"tree": [1, [2, 1, 0], [0, 2, 3]]}),
        (TREE, {"tree": [1, 0, [0, 2, 3]]}),
        (TREE, {"tree": [1, [1, 0, 2], [1, 0, 2]]}),
        (PLAN, {"measure": "teaching"}),
        (PLAN, {"teaching_sets": PLAN["teaching_sets"][:3]}),
        (PLAN, {"teaching_sets": PLAN["teaching_sets"][::-1]}),
        (PLAN, {"lower": 0, "upper": 0}),
        ({k: x for k, x in PLAN.items() if k != "teaching_sets"}, {}),
    ],
)
def test_near_misses(valid, change):
    with pytest.raises((Rejected, InputError)):
        verify({**valid, **change})
