import json
import shlex
from fractions import Fraction

import pytest

from symlearn.cli.app import run
from symlearn.learning import pexact as px


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "rays.csv").write_text("0,0,0,0\n0,0,0,1\n0,0,1,1\n0,1,1,1\n1,1,1,1\n")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def learn(capsys):
    def output(line, status=0):
        ended, (out, err) = run(["learn", *shlex.split(line)]), capsys.readouterr()
        assert ended == status, err
        if status == 2:
            return err
        return json.loads(out) if "--json" in line else out

    return output


@pytest.mark.parametrize(
    ("line", "hypothesis"),
    [
        ("cross-off --target 'x1 and x3' --n 5 --analyse --worst-case", "x1 and x3"),
        ("cross-off --target false --n 2 --oracle ORDERED", "false"),
        ("cross-off --n 3 --irrelevant 3 --bias 0.1,0.5,0.9", "true"),
        ("cross-off --n 5 --irrelevant 4 --oracle adversarial", "x1"),
        ("cross-off --target x1 --n 2 --weights 1/2,0,0,1/2 --analyse", "x1 and x2"),
        ("monotone-dnf --target 'x1 and x2 or x3' --absorb --analyse --worst-case", "x3 or x1 and x2"),
        ("parallel --target x2 --n 3 --analyse --as-printed", "x2"),
        ("parallel --target 'x1 and not x4' --class conjunctions --jobs 2", "x1 and not x4"),
        ("parallel --target 'x1 and x2 or x3' --class monotone-dnf:2", "x3 or x1 and x2"),
        ("staged rays.csv --target 0011 --weights 0.1,0.2,0.3,0.4 --analyse", "0011"),
        ("simulate --target x1 --n 4 --boost", "x1"),
        ("wrapper --target 'x1 or x2'", "1*x1 + 1*x2 > 0"),
        ("low-degree --target 'x1 xor x2' --degree 2 --examples 200", None),
        ("parities --target 'x1 and x2' --epsilon 1/4", None),
        ("optimal rays.csv --proper", None),
        ("blum --k 4 --epsilon 0.01", None),
    ],
)
def test_a_command_learns_its_target(learn, line, hypothesis):
    reply = learn(f"{line} --json")
    assert reply["format"] == 1 and reply["error"] == "0" and hypothesis in (None, reply["hypothesis"])
    assert reply["bound"] is None or reply["queries"] <= reply["bound"]
    assert reply == learn(f"{line} --json") and reply["hypothesis"] in learn(line)


def test_the_transcript_can_be_checked(learn):
    target = px.Dnf.parse("x2 and x5")
    *refuted, last = learn("cross-off --target 'x2 and x5' --n 30 --seed 4 --json")["transcript"]
    for step in refuted:
        point = tuple(map(int, step["reply"]))
        assert px.Dnf.parse(step["hypothesis"])(point) != target(point)
    assert last == {"hypothesis": str(target), "reply": None} and refuted


def test_the_interval_has_the_error_that_is_reported(learn):
    reply = learn("boost --target 0.25,2/3 --n 10 --json")
    low, high = map(Fraction, reply["hypothesis"].split(" <= x <= "))
    assert 0 < Fraction(reply["error"]) == Fraction(5, 12) - (high - low) < Fraction(1, 1000)


def test_169_in_512(learn):
    line = "stair-step --points 2 --queries 3 --delta 1/4 --json"
    assert learn(f"{line} --as-printed")["strays"] == "169/512" and learn(line)["within_delta"]


def test_a_limit_gives_bounds_and_status_3(learn):
    reply = learn("cross-off --n 9 --irrelevant 8 --analyse --worst-case --max-states 9 --json", status=3)
    assert reply["analysis"]["within_delta"] is None and reply["worst_case"]["upper"] is None
    assert "from" in learn("optimal --conjunctions 4 --max-states 1", status=3)


def test_fractions_of_any_length_are_printed(learn):
    reply = learn("stair-step --points 256 --delta 1e-20 --json")
    assert len(reply["weights"][-1]) > 4300 and "..." in learn("stair-step --points 256 --delta 1e-20")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("cross-off --target x1 --delta 1", "delta must be above 0 and below 1"),
        ("monotone-dnf --target x1 --delta -0.1", "delta"),
        ("boost --target 0,1 --delta five", "delta"),
        ("parallel --target x1 --n 2", "at least 3"),
        ("cross-off --target x1 --weights 1/2,1/3", "sum to 1"),
        ("staged rays.csv --target 0011 --weights 1,1", "4 points but 2 weights"),
        ("staged rays.csv --target 0101", "no row"),
        ("cross-off --target x9 --n 3", "mentions x9"),
        ("cross-off --target 'x1 or x2'", "not a monotone conjunction"),
        ("cross-off --n 3", "both --n and --irrelevant"),
        ("cross-off --target x1 --oracle adversarial", "its own target"),
        ("cross-off --target x1 --n 99999999999", "number of variables"),
        ("monotone-dnf --target 'not x1'", "monotone"),
        ("parallel --target x3 --class cnf", "--class must be"),
        ("wrapper --target 'x1 xor x2'", "not a halfspace"),
        ("optimal", "give a file"),
        ("optimal absent.csv", "absent.csv"),
        ("parities --target x9", "from 1 to 8"),
    ],
)
def test_bad_input(learn, line, message):
    assert message in learn(line, status=2)


def test_strict_keeps_only_the_bound_that_needs_no_search(learn):
    line = "parities --target 'x1..x3' --json"
    assert learn(line)["exact"]["lower"] > 3 == learn(f"{line} --strict", status=3)["exact"]["lower"]
