"""The commands about the fit, the margin and the measures of a class, run in this process."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

from symlearn.cli.app import run

IRIS = Path(__file__).parent.parent / "data/iris.csv"
TWO_SPECIES = (IRIS, "--positive", "versicolor", "--negative", "virginica")


@pytest.fixture
def ask(capsys):
    def asked(*args):
        status = run([*map(str, args), "--json"])
        return status, json.loads(capsys.readouterr().out or "null")

    return asked


def test_fit_names_the_rows_that_it_gets_wrong(ask, tmp_path):
    status, reply = ask("fit", *TWO_SPECIES, "--class", "halfspaces", "--certificate", tmp_path / "c.json")
    assert (status, reply["errors"], reply["relies_on"]) == (0, {"lower": 1, "upper": 1}, [])
    ((side, (line,)),) = [(side, lines) for side, lines in reply["lines"].items() if lines]
    *cells, species = IRIS.read_text().splitlines()[line - 1].split(",")
    value = sum(
        Fraction(w) * Fraction(x) for w, x in zip(reply["parameters"].values(), [1, *cells], strict=True)
    )
    assert (species == "versicolor") == (side == "positive") == (value < 0)
    assert ask("verify", tmp_path / "c.json")[1]["results"][0]["valid"]


def test_strictly_no_bound_rests_on_z3(ask, tmp_path):
    (data := tmp_path / "d.csv").write_text("x,label\n-1,1\n-2,0\n")
    arguments = "fit", data, "--class", "x >= (a^2 - 2)^2"
    assert ask(*arguments)[1]["relies_on"] == ["z3"] and ask(*arguments, "--strict")[0] == 3


def test_the_widest_margin_of_setosa(ask, tmp_path):
    arguments = "consistent", IRIS, "--positive", "setosa", "--widest"
    status, reply = ask(*arguments, "--class", "halfspaces", "--certificate", tmp_path / "c.json")
    lower, upper = (Fraction(reply["margin"][end]) for end in ("lower", "upper"))
    assert status == 0 and 0 < lower <= upper < lower * (1 + Fraction(1, 10**7))
    assert "margin" in ask("verify", tmp_path / "c.json")[1]["results"][0]["statement"]
    assert ask(*arguments, "--class", "balls")[0] == 2
    assert ask("consistent", *TWO_SPECIES, "--widest")[1]["verdict"] == "inconsistent"


def test_open_and_algebraic_splittings_reach_the_commands(ask, tmp_path):
    (data := tmp_path / "d.csv").write_text("x,y\n1,0\n0,1\n-1,-1\n")
    assert ask("splits", data, "--class", "a*x + b*y >= 0", "--open", "--count")[1]["count"] == 6
    data.write_text("x\nsqrt(2)\n1.4142135623730951\n2/sqrt(2)\n")
    assert ask("splits", data, "--class", "thresholds", "--certificate", tmp_path / "c.json")[1]["count"] == 3
    assert ask("verify", tmp_path / "c.json")[0] == 0
    reply = ask("dims", data, "--class", "thresholds", "--only", "vc", "--rademacher", "--radius", "1/3")[1]
    assert (reply["concepts"], reply["rademacher"], reply["covering"]["upper"]) == (3, "7/12", 2)
