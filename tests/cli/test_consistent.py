import json
from fractions import Fraction
from pathlib import Path

import pytest
import z3

from symlearn.cli.app import run

DATA = Path(__file__).parent.parent / "data"
TWO_SPECIES = (DATA / "iris.csv", "--positive", "versicolor", "--negative", "virginica")


@pytest.mark.parametrize("engine", ["linear", "z3"])
def test_versicolor_and_virginica_are_inseparable(symlearn, tmp_path, engine):
    files = ("--certificate", tmp_path / "c.json", "--smt2", tmp_path / "q.smt2")
    done = symlearn("consistent", *TWO_SPECIES, "--class", "halfspaces", "--engine", engine, "--json", *files)
    reply, rows, sums = done.reply, (DATA / "iris.csv").read_text().splitlines(), []
    assert (done.returncode, reply["verdict"], reply["engine"]) == (0, "inconsistent", engine)
    for side, species in (("positive", "versicolor"), ("negative", "virginica")):
        cells = [rows[line - 1].split(",") for line in reply["lines"][side]]
        assert {row[-1] for row in cells} == {species}
        points = [[Fraction(x) for x in row[:-1]] for row in cells]
        assert reply["conflict"][side] == [list(map(str, point)) for point in points]
        weighted = [
            [int(w) * x for x in (1, *p)] for w, p in zip(reply["weights"][side], points, strict=True)
        ]
        sums.append([sum(column) for column in zip(*weighted, strict=True)])
    assert sums[0] == sums[1] and sums[0][0] > 0
    assert symlearn("verify", tmp_path / "c.json").returncode == 0
    solver = z3.Solver(ctx=z3.Context())
    solver.from_file(str(tmp_path / "q.smt2"))
    assert len(solver.assertions()) == 100 and solver.check() == z3.unsat


def test_least_degree(symlearn, tmp_path):
    done = symlearn("consistent", *TWO_SPECIES, "--least-degree", "--certificate", tmp_path / "c.json")
    assert "The least degree is 2. No polynomial of degree 1 fits" in done.stdout
    assert "2 is the least degree" in symlearn("verify", tmp_path / "c.json").stdout


def test_breast_cancer_is_separable(symlearn, tmp_path):
    options = ("--class", "halfspaces", "--positive", "malignant", "--certificate", tmp_path / "c.json")
    assert symlearn("consistent", DATA / "breast_cancer.csv", *options).stdout.startswith("consistent")
    written = json.loads((tmp_path / "c.json").read_text())
    bias, *weights = (int(written["parameters"][f"w{i}"]) for i in range(31))
    for row in (DATA / "breast_cancer.csv").read_text().splitlines()[1:]:
        *point, label = row.split(",")
        total = bias + sum(w * Fraction(x) for w, x in zip(weights, point, strict=True))
        assert (total >= 0) == (label == "malignant")


def test_unknown_leaves_the_query_and_no_certificate(tmp_path, capsys):
    """In this process, nothing interrupts a slow start."""
    files = ("--certificate", tmp_path / "c.json", "--smt2", tmp_path / "q.smt2")
    arguments = ("consistent", *TWO_SPECIES, "--class", "boxes", "--timeout", "1e-9", "--json", *files)
    assert run(list(map(str, arguments))) == 3 and json.loads(capsys.readouterr().out)["verdict"] == "unknown"
    assert [path.name for path in tmp_path.iterdir()] == ["q.smt2"]


def test_headings_stay_text(symlearn, tmp_path):
    (data := tmp_path / "data.csv").write_text("w\x1b[2J,other,label\n1,0,1\n2,0,0\n")
    done = symlearn("consistent", data, "--class", "w_2J <= t")
    assert done.stdout.startswith("consistent") and "\x1b" not in done.stdout
    assert "ignores the column(s) other" in done.stderr


@pytest.mark.parametrize(
    ("options", "word"),
    [
        ([], "--class"),
        (["--least-degree", "--class", "balls"], "--least-degree"),
        (["--class", "balls", "--certificate", "data.csv"], "different files"),
    ],
)
def test_refusals(symlearn, tmp_path, options, word):
    (data := tmp_path / "data.csv").write_text("1,1\n")
    done = symlearn("consistent", data, *options, cwd=tmp_path)
    assert done.returncode == 2 and word in done.stderr and data.read_text() == "1,1\n"
