"""`least`, `samples`, `best` and `--repair`, as a user runs them."""

import json
import shlex

import pytest

from symlearn.cli.app import run


def test_least_writes_a_certificate_that_verifies(symlearn, tmp_path):
    path = tmp_path / "n.json"
    arguments = "n", "2^n >= n^k", "--let", "k=2", "--from", 2, "--certificate", path, "--timeout", 200
    reply = symlearn("least", *arguments, "--json").reply
    assert (reply["value"], reply["all_larger"], reply["holds_from"]) == (2, False, 4)
    assert "2 is the least integer n >= 2" in symlearn("verify", path).stdout


def test_least_exits_3_when_it_does_not_know(capsys):
    """In this process, nothing interrupts a slow start."""
    status = run(["least", "n", "n*pi - floor(n*pi) < 1e-40", "--timeout", "0.3", "--json"])
    reply = json.loads(capsys.readouterr().out)
    assert (status, reply["verdict"], reply["value"]) == (3, "unknown", None)


def test_samples_of_a_class(symlearn, tmp_path):
    arguments = "--eps", 0.1, "--delta", 0.05, "--failures", 2, "--class", "halfspaces", "--vars", "x,y"
    reply = symlearn("samples", *arguments, "--certificates", tmp_path, "--timeout", 200, "--json").reply
    sizes = {row["name"]: row["value"] for row in reply["results"]}
    assert sizes == {"binomial": 61, "hoeffding": 185, "lemma-7": 1899}
    assert [row["valid"] for row in symlearn("verify", tmp_path, "--json").reply["results"]] == [True] * 4


@pytest.mark.parametrize(
    ("extra", "message"),
    [(("--delta", "95"), "0.05 for a confidence of 95%"), (("--delta", "0.1", "--vc", "2.5"), "an integer")],
)
def test_samples_refuses_values_out_of_range(symlearn, extra, message):
    done = symlearn("samples", "--eps", "0.1", *extra)
    assert done.returncode == 2 and message in done.stderr


def test_a_repaired_table_can_be_pasted(symlearn, tmp_path):
    path = tmp_path / "claims.toml"
    path.write_text(
        '[[claim]]\nname = "a \\"b\\""\nreal = ["x"]\nlet."ε" = "floor(x)"\nshow = "ε >= x"\n', "utf-8"
    )
    done = symlearn("check", path, "--repair", "--certificates", tmp_path, "--timeout", 100, "--json")
    assert done.returncode == 1  # the claim as written is still false
    repair = done.reply["results"][0]["repairs"][0]
    assert (repair["change"], repair["verdict"]) == ("write ceil for floor", "proved")
    path.write_text(repair["paste"], "utf-8")
    assert symlearn("verify", tmp_path / "repairs" / "a %22b%22-1.json", "--claims", path).returncode == 0


def test_a_repaired_command_can_be_pasted(symlearn):
    done = symlearn("prove", "n^2 > 0", "--int", "n", "--repair", "--timeout", 100)
    pasted = next(line for line in done.stdout.splitlines() if "symlearn prove" in line)
    assert symlearn(*shlex.split(pasted)[1:], "--timeout", 100).returncode == 0


def test_best_as_json(symlearn, tmp_path):
    reply = symlearn(
        "best", "c", "x^2 + c >= x", "--certificates", tmp_path, "--timeout", 200, "--json"
    ).reply
    assert (reply["verdict"], reply["lower"], reply["upper"]) == ("enclosed", "249/1000", "1/4")
    assert sorted(path.stem for path in tmp_path.iterdir()) == ["beyond", "fails", "holds"]
