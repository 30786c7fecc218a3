import copy
import json

import pytest

import symlearn as sl
from symlearn.kernel.checks.geometry.splittings import restriction
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import InputError, Rejected

SQUARE = [(0, 0), (0, 1), (1, 0), (1, 1)]
JOBS = {
    "halfplanes": (sl.halfspaces(2), SQUARE),
    "discs": (sl.balls(2), SQUARE),
    "boundary": (sl.ConceptClass("a*x + b*y >= 0", ["x", "y"]), [(1, 0), (-1, 0), (0, 1), (-1, -1)]),
    "monotone": (sl.ConceptClass("a*x + b*y > c", ["x", "y"], "a >= 0 and b >= 0"), SQUARE),
    "intervals": (sl.intervals(), [1, 2, 3, 4]),
}


@pytest.fixture(scope="module")
def certificates():
    return {name: json.loads(json.dumps(sl.splittings(*job).certificate())) for name, job in JOBS.items()}


@pytest.mark.parametrize("name", JOBS)
def test_no_splitting_can_be_dropped_repeated_or_relabelled(certificates, name):
    good, listed = certificates[name], certificates[name]["splittings"]
    assert verify(good).unchecked == ()
    assert restriction(good).labellings == tuple(x["labels"] for x in listed)
    for k, splitting in enumerate(listed):
        rest = listed[:k] + listed[k + 1 :]
        flipped = {**splitting, "labels": "10"[int(splitting["labels"][0])] + splitting["labels"][1:]}
        for wrong in (rest, [*rest, rest[0]], [*rest, flipped], [*rest, {**splitting, "labels": "0"}]):
            with pytest.raises(Rejected):
                verify({**good, "splittings": wrong})


def test_a_witness_must_meet_the_condition(certificates):
    wrong = copy.deepcopy(certificates["monotone"])
    (empty,) = (x for x in wrong["splittings"] if x["labels"] == "0000")
    empty["parameters"] = {"a": "-1", "b": "0", "c": "1"}
    with pytest.raises(Rejected, match="condition"):
        verify(wrong)


def test_the_list_does_not_pass_for_a_larger_class(certificates):
    good = certificates["monotone"]
    with pytest.raises(Rejected, match="more splittings"):
        verify({**good, "class": {**good["class"], "where": "a >= 0"}})


def test_every_conflict_is_needed_and_checked(certificates):
    good = certificates["intervals"]
    first, *others = good["conflicts"]
    swapped = {**first, "positive": first["negative"], "negative": first["positive"]}
    for changed in ([], [swapped], [{**first, "negative": [-1]}], [{**first, "negative": first["positive"]}]):
        with pytest.raises(Rejected):
            verify({**good, "conflicts": changed + others})
    with pytest.raises(Rejected, match="needs conflicts"):
        verify({key: x for key, x in good.items() if key != "conflicts"})
    assert verify({**good, "conflicts": [{**first, "refutation": "z3"}, *others]}).unchecked


def test_a_short_list_for_a_huge_job_is_rejected_without_counting_it_all():
    points = [[str(t**k) for k in range(1, 11)] for t in range(100)]
    empty = sl.splittings(sl.halfspaces(10), []).certificate()
    with pytest.raises(Rejected, match="more splittings"):
        verify({**empty, "points": points, "splittings": []})


@pytest.mark.parametrize(
    "change",
    [
        {"points": [["1"]]},
        {"points": [[0, 0]]},
        {"points": None},
        {"splittings": ["0110"]},
        {"splittings": [{"labels": "0000"}]},
        {"splittings": [{"labels": 0, "parameters": {}}]},
        {"splittings": [{"labels": "0000", "parameters": {"w0": 1, "w1": "0", "w2": "0"}}]},
        {"conflicts": [{"positive": [True], "negative": []}]},
        {"conflicts": [{"positive": [0], "negative": []}]},
    ],
)
def test_a_malformed_certificate_is_refused(certificates, change):
    with pytest.raises(InputError):
        verify({**certificates["halfplanes"], **change})
