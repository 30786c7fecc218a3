"""`check`, `prove` and `verify`, as a user runs them."""

import json
import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest

CLAIMS = """
title = "A paper"
statements = ["Lemma 1", "Lemma 2"]

[[claim]]
name = "../square"
statement = "Lemma 2"
real = ["x"]
show = "x^2 >= 0"

[[claim]]
name = "power"
statement = "Lemma 1"
int = ["n"]
given = ["n >= 1"]
show = "2^n >= n^2"
expect = "refuted"
fault = "error"
repair = "Require n >= 4."

[[claim]]
name = "rays"
statement = "Lemma 2"
show = "concepts(restrict(thresholds, grid(3, 1))) == 4"
"""
# Goldbach's conjecture, with Wilson's test for a prime: no release will settle it.
OPEN = """
[[claim]]
name = "open"
int = ["n"]
let.a = "(factorial(k - 1) + 1)/k"
let.b = "(factorial(2*n - k - 1) + 1)/(2*n - k)"
given = ["n >= 2"]
show = "sum((1 + floor(a) - ceil(a))*(1 + floor(b) - ceil(b)), (k, 2, n)) >= 1"
"""
WITHOUT_SOLVERS = (
    "import sys; sys.modules.update(dict.fromkeys(['z3', 'sympy', 'numpy', 'networkx', 'highspy']))\n"
    "from symlearn.cli.app import main; main()"
)


@pytest.fixture(scope="module")
def checked(symlearn, tmp_path_factory):
    folder = tmp_path_factory.mktemp("claims")
    (folder / "paper.toml").write_text(CLAIMS)
    done = symlearn("check", folder, "--certificates", folder / "evidence", "--timeout", 60, "--json")
    return SimpleNamespace(done=done, file=folder / "paper.toml", evidence=folder / "evidence")


def test_check_reports_in_order_and_writes_only_inside_the_folder(checked):
    results = checked.done.reply["results"]
    assert checked.done.returncode == 0
    assert [(r["name"], r["verdict"], r["counterexample"]) for r in results] == [
        ("../square", "proved", None),
        ("power", "refuted", {"n": "3"}),
        ("rays", "proved", None),
    ]
    assert len(list(checked.evidence.iterdir())) == 3


def test_verify_needs_no_solver_and_no_assert(checked):
    arguments = ["verify", checked.evidence, "--claims", checked.file, "--json"]
    done = subprocess.run(
        [sys.executable, "-O", "-c", WITHOUT_SOLVERS, *arguments], capture_output=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    assert [result["valid"] for result in json.loads(done.stdout)["results"]] == [True] * 3


def test_verify_rejects_a_false_certificate_and_one_for_another_claim(symlearn, checked, tmp_path):
    genuine = json.loads((checked.evidence / "power.json").read_text())
    (tmp_path / "a.json").write_text(json.dumps(genuine | {"point": {"n": "4"}}))
    (tmp_path / "b.json").write_text(json.dumps(genuine | {"claim": genuine["claim"] | {"given": []}}))
    done = symlearn("verify", tmp_path, "--claims", checked.file)
    assert done.returncode == 1
    assert "the claim holds at the point" in done.stdout
    assert "says something else" in done.stdout


def test_verify_names_malformed_files_and_goes_on(symlearn, checked, tmp_path):
    for k, source in enumerate(["", "[]", '{"format": 2, "kind": "proof"}', '{"format": 1.0}', "[" * 10**5]):
        (tmp_path / f"{k}.json").write_text(source)
    done = symlearn("verify", tmp_path, checked.evidence / "power.json", "--json")
    assert done.returncode == 2
    assert [result["valid"] for result in done.reply["results"]] == [False] * 5 + [True]
    assert done.stderr.count(str(tmp_path)) == 5


def test_verify_is_undecided_on_the_word_of_z3(symlearn, tmp_path):
    proof = {"claim": {"real": ["x"], "show": "x^3 >= x"}, "then": [0], "steps": [{"rule": "z3"}]}
    (tmp_path / "a.json").write_text(json.dumps({"format": 1, "kind": "proof", **proof}))
    done = symlearn("verify", tmp_path / "a.json")
    assert done.returncode == 3
    assert "unchecked: Z3's word" in done.stdout


def test_prove_exits_1_on_a_false_claim(symlearn):
    done = symlearn("prove", "p >= n^2", "--int", "n", "--let", "p=2^n", "--given", "n >= 1", "--timeout", 60)
    assert done.returncode == 1
    assert "at n = 3\n  left side = 8, right side = 9" in done.stdout


def test_an_open_claim_is_unknown(symlearn, tmp_path):
    (tmp_path / "a.toml").write_text(OPEN)
    done = symlearn("check", tmp_path, "--timeout", 1)
    assert done.returncode == 3
    assert "open: unknown" in done.stdout
    assert "exact instance" in done.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_an_interruption_keeps_what_had_finished_and_leaves_no_process(tmp_path):
    (tmp_path / "a.toml").write_text('[[claim]]\nname = "quick"\nshow = "1 < 0"\n' + OPEN)
    start = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    command = [sys.executable, "-c", start + "from symlearn.cli.app import main; main()", "check", tmp_path]
    options = ["--jobs", "2", "--timeout", "600", "--certificates", tmp_path / "evidence"]
    with subprocess.Popen(
        [*command, *options], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        assert run.stdout.readline() == "quick: refuted\n"
        run.send_signal(signal.SIGINT)
        errors = run.communicate(timeout=60)[1]  # the workers share the pipes, so they have ended too
    assert (run.returncode, "interrupted" in errors, "Traceback" in errors) == (130, True, False)
    assert [path.name for path in (tmp_path / "evidence").iterdir()] == ["quick.json"]


def test_least_loads_no_solver_where_a_scan_will_do():
    arguments = ["least", "n", "binom_le(n, 0.01, 0) <= 0.05", "--timeout", "100", "--json"]
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_SOLVERS, *arguments], capture_output=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["value"] == 299
