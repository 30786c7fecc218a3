import json

import pytest

from symlearn.cli.app import run

TASK = ["--target", "3 <= x < 11", "--vars", "x", "--grid", "16", "--class", "thresholds"]
ONE = ["--target", "x >= 11", *TASK[2:]]


@pytest.fixture
def learn(capsys):
    def output(*args, status=0):
        """What a command prints; if it is to fail, on standard error."""
        ended, (out, err) = run(["learn", *map(str, args)]), capsys.readouterr()
        assert ended == status, err
        if status:
            return err
        return json.loads(out) if "--json" in args else out

    return output


@pytest.mark.parametrize(
    "args",
    [
        ["compose", *TASK],
        ["exact", *ONE],
        ["occam", *ONE],
        ["sq", *TASK, "-r", 90, "-s", 200],
        ["noisy", *TASK, "-r", 90, "-s", 200, "--adversary", "flip", "--eta", "1/100"],
        ["lower-bound", "-m", 3, "-d", 2],
    ],
    ids=lambda args: args[0],
)
def test_every_learner(learn, args):
    reply, lines = learn(*args, "--json", "--trace"), learn(*args, "--trace").splitlines()
    assert reply["format"] == 1 and reply["error"] == "0" and reply["quantities"]["queries"]["holds"]
    assert type(reply["queries"]) is type(reply["bound"]) is int and reply["hypothesis"]["ones"]
    assert lines[len(reply["transcript"])].startswith("hypothesis")


def test_only_a_promised_bound_breaks(learn):
    hard = ["compose", *TASK, "--target", "9 < x < 40 or x > 50", "--grid", 63, "--oracle", "adversarial"]
    assert "BREAKS" in learn(*hard, "--variant", "printed")
    for args in (
        [*hard, "--variant", "printed", "--consistency", "solver"],
        [*hard, "--variant", "printed", "--consistency", "sorted", "--size", 1],
        ["noisy", *TASK, "-r", 1, "-s", 50],
    ):
        shown = learn(*args)
        assert "BREAKS" not in shown and "no contradiction" in shown


def test_strict_occam_takes_a_dimension_that_needs_no_search(learn):
    reply = learn("occam", *ONE, "--class", "intervals:2", "--epsilon", "1/2", "--strict", "--json")
    assert reply["relies_on"] == [] and reply["parameters"]["D"] >= 4


def test_growth_and_sizes(learn):
    assert [
        row["bound"]
        for row in learn("growth", "--vars", "x", "--class", "thresholds", "--bits", 9, "--json")["results"]
    ] == [5, 9, 10]
    assert learn("sizes", "--size", 2, "--vc", 3, "--dual-vc", 2, "--json")["printed"]["r"] == 2843667
    assert "undefined" in learn("sizes", "--size", 2, "--vc", 3, "--dual-vc", 2, "--eta", 0)


def test_learn_save_and_predict(learn, tmp_path):
    data, saved, whole = tmp_path / "data.csv", tmp_path / "saved.json", tmp_path / "whole.json"
    data.write_text("length (cm);kind\n" + "0,5;no\n1,5;yes\n2,5;no\n" * 20)
    reply = learn("from-csv", data, "--class", "thresholds", "-r", 20, "--save", saved, "--json")
    whole.write_text(json.dumps(reply))
    assert reply["error"] == "0"
    assert learn("predict", saved, data, "--json")["labels"] == [0, 1, 0] * 20
    assert learn("predict", whole, data) == "0\n1\n0\n" * 20
    assert "data.csv" in learn("predict", data, data, status=2)
    before = data.read_bytes()
    learn("from-csv", data, "--class", "thresholds", "--save", data, status=2)
    assert data.read_bytes() == before


def test_compose_on_the_points_of_a_file(learn, tmp_path):
    data, saved = tmp_path / "data.csv", tmp_path / "saved.json"
    data.write_text("works,dose\nno,-0.5\nyes,1.25\nyes,?\nyes,1.5\nno,1.75\nyes,90\n", "utf-16")
    reading = ["--encoding", "utf-16", "--skip-missing"]
    task = ["compose", "--points", data, "--class", "thresholds", "--save", saved, "--json", *reading]
    assert learn(*task, "--label", "works")["error"] == "0"
    assert learn("predict", saved, data, *reading).split() == list("01101")
    assert learn(*task, "--columns", "dose", "--target", "dose < 1.3")["read"]
    assert learn("predict", saved, data, *reading).split() == list("11000")
    assert "--grid" in learn(*task, "--grid", 4, status=2)


@pytest.mark.parametrize(
    "args, status, message",
    [
        (["noisy", *TASK, "--eta", "0.5"], 2, "below 1/2"),
        (["compose", *TASK, "--vars", "x,y", "--class", "y >= t"], 2, "outside the class"),
        (["compose", *TASK[2:]], 2, "give --target"),
        (["compose", *TASK, "--label", "y"], 2, "need --points"),
        (["exact", *ONE, "--engine", "z3", "--strict"], 3, "Z3's word"),
        (["compose", *TASK, "--grid", 10**9, "--timeout", "1e-9"], 3, "time ran out"),
    ],
)
def test_failures(learn, args, status, message):
    assert message in learn(*args, status=status)
