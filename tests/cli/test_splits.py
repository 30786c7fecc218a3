import itertools
import json
import subprocess
import sys
import time

import pytest
import z3
from typer.testing import CliRunner

import symlearn as sl
from symlearn.cli.app import build
from symlearn.concepts.splittings import general
from symlearn.concepts.splittings.jobs import Job
from symlearn.kernel.checks.verify import verify

SQUARE = [(0, 0), (0, 1), (1, 0), (1, 1)]


def table(folder, points):
    path = folder / "points.csv"
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in ["xyz"[: len(points[0])], *points]))
    return path


@pytest.fixture
def splits():
    """In this process, which is much quicker than starting the command."""
    app = build("splits")
    return lambda *args: CliRunner().invoke(app, ["splits", *map(str, args)], catch_exceptions=False)


def answer(script):
    solver = z3.Solver()
    solver.from_string(script)
    return solver.check()


@pytest.mark.parametrize(
    ("name", "engine", "used", "count", "bounds"),
    [
        ("halfspaces", "auto", "linear", 14, {"vc": 3, "sauer": 15, "cover": 14}),
        ("halfspaces", "z3", "z3", 14, {"vc": 3, "sauer": 15, "cover": 14}),
        ("balls", "auto", "linear", 14, {"vc": 3, "sauer": 15, "cover": 14}),
        ("boxes", "auto", "z3", 10, {"vc": 2, "sauer": 11, "cover": None}),
    ],
)
def test_the_list_the_certificate_and_the_query(splits, tmp_path, name, engine, used, count, bounds):
    certificate, query = tmp_path / "all.json", tmp_path / "all.smt2"
    arguments = [table(tmp_path, SQUARE), "--class", name, "--engine", engine, "--json"]
    reply = json.loads(splits(*arguments, "--certificate", certificate, "--smt2", query).stdout)
    listed = reply.pop("splittings")
    assert reply["read"]["columns"] == ["x", "y"]
    assert reply == {
        "read": reply["read"],
        "warnings": [],
        "format": 1,
        "count": count,
        "engine": used,
        "vars": ["x", "y"],
        "points": 4,
        "bounds": bounds,
    }
    assert json.loads(splits(*arguments, "--count").stdout) == reply
    assert len({x["labels"] for x in listed}) == len(listed) == count
    for splitting in listed:
        concept = sl.ConceptClass(splitting["concept"], ["x", "y"]).concept()
        assert "".join("01"[concept(point)] for point in SQUARE) == splitting["labels"]
    assert verify(json.loads(certificate.read_text())).unchecked == ()
    lines = query.read_text().splitlines()
    assert answer("\n".join(lines)) == z3.unsat
    assert answer("\n".join(lines[:-2])) == z3.sat


def test_covers_bound_is_not_shown_where_it_fails(splits, tmp_path):
    done = splits(table(tmp_path, [(1, 0), (0, 1), (-1, -1)]), "--class", "a*x + b*y >= 0", "--count")
    assert done.stdout.startswith("7 splittings") and "Cover" not in done.stdout


def test_an_empty_class_has_no_splittings(splits, tmp_path):
    path, certificate = table(tmp_path, SQUARE), tmp_path / "none.json"
    for where in ("a > 0 and a < 0", "a^4 < 0"):
        done = splits(path, "--class", "a*x > y", "--where", where, "--json", "--certificate", certificate)
        assert (json.loads(done.stdout)["splittings"], done.exit_code) == ([], 0)
        assert "exactly the 0 ways" in verify(json.loads(certificate.read_text())).statement


def test_an_unfinished_list_is_valid_json_with_no_count_and_no_certificate(splits, tmp_path, monkeypatch):
    calls, guarded = itertools.count(), general._guarded

    def failing(*args):
        if next(calls) == 2:
            raise sl.Undecided("a mock gave up")
        return guarded(*args)

    monkeypatch.setattr(general, "QUERIES", 8)
    monkeypatch.setattr(general, "_guarded", failing)
    path, query = table(tmp_path, [[k] for k in range(6)]), tmp_path / "rest.smt2"
    files = ["--certificate", tmp_path / "all.json", "--smt2", query]
    done = splits(path, "--class", "intervals", "--json", "--jobs", 1, *files)
    reply = json.loads(done.stdout)
    assert (done.exit_code, reply["count"], reply["reason"]) == (3, None, "a mock gave up")
    assert 0 < reply["at_least"] == len(reply["splittings"]) < 22
    assert set(tmp_path.iterdir()) == {path, query}
    assert answer(query.read_text()) == z3.sat


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give --class"),
        (["--class", "boxes", "--engine", "linear"], "linear engine needs"),
        (["--class", "balls", "--certificate", "points.csv"], "different files"),
        (["--class", "balls", "--certificate", "."], "cannot write"),
        (["--class", "balls", "--smt2", "points.csv/query"], "cannot write"),
        (["--class", "polynomials:4", "--certificate", "all.json"], "an estimated"),
    ],
)
def test_bad_requests_are_refused_before_any_output(splits, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    path = table(tmp_path, list(itertools.product(range(9), repeat=2)))
    with pytest.raises(sl.InputError, match=message):
        splits(path.name, *arguments)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("stop", ["terminate", "close the pipe"])
def test_stopping_early_leaves_no_file_no_process_and_no_traceback(tmp_path, stop):
    path = table(tmp_path, [(t, t**2, t**3) for t in range(100)])
    command = [sys.executable, "-m", "symlearn", "splits", path, "--class", "halfspaces", "--jobs", "2"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    if stop == "terminate":  # a closed pipe would not stop a run that has a file to write
        command += ["--certificate", tmp_path / "all.json"]
    with subprocess.Popen(command, **pipes) as running:
        running.stdout.readline()
        time.sleep(1)  # long enough for it to hand the rest to other processes
        running.stdout.read(2_000_000)
        running.terminate() if stop == "terminate" else running.stdout.close()
        # Standard error ends only when every process that inherited it has gone.
        errors = running.communicate(timeout=300)[1] if stop == "terminate" else running.stderr.read()
    assert running.returncode != 0 and b"Traceback" not in errors
    assert list(tmp_path.iterdir()) == [path]


def test_strict_needs_a_check_that_the_list_is_complete(splits, tmp_path, monkeypatch):
    arguments = [table(tmp_path, [[0], [1], [2]]), "--class", "intervals", "--count", "--strict", "--jobs", 1]
    assert splits(*arguments).stdout.startswith("7 splittings")
    monkeypatch.setattr(Job, "ending", lambda *_: {"conflicts": [{"refutation": "z3"}]})
    done = splits(*arguments)
    assert done.exit_code == 3 and "Z3's word" in done.stdout


def test_a_column_that_was_left_out_does_not_become_a_parameter(splits, tmp_path):
    (path := tmp_path / "p.csv").write_text("id,x\n7,0\n3,1\n")
    done = splits(path, "--class", "thresholds", "--count")
    assert "coordinates x; left out 1 column: id" in done.stderr and done.stdout.startswith("3 splittings")
    with pytest.raises(sl.InputError, match="column id, which was left out"):
        splits(path, "--class", "x + id >= t")
