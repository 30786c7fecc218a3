import subprocess
import sys
from xml.etree import ElementTree

import pytest

CLAIMS = """
[[claim]]
name = "square"
real = ["x"]
show = "x^2 >= 0"

[[claim]]
name = "wrong"
int = ["n"]
given = ["n >= 1"]
show = "2^n >= n^2"

[[claim]]
name = "known to be false"
show = "1/0 > 0"
expect = "refuted"

[[claim]]
name = "not false"
show = "1 < 2"
expect = "refuted"

[[claim]]
name = "vacuous"
real = ["x"]
given = ["x > 1", "x < 0"]
show = "x == 7"

[[claim]]
name = "corollary"
real = ["x"]
show = "x^2 + 1 > 0"
using = ["square"]
"""
FERMAT = """
[[claim]]
name = "{}"
int = ["a", "b", "c", "n"]
given = ["a >= 1", "b >= 1", "c >= 1", "n >= 3"]
show = "a^n + b^n != c^n"
"""
OPT_IN = "[pytest]\nsymlearn_claims = *.toml\nsymlearn_timeout = 120\n"


@pytest.fixture
def project(tmp_path):
    """Run pytest in a new project. `outcomes` maps each test to its outcome and message."""

    def run(files, *args):
        for name, content in files.items():
            (tmp_path / name).write_text(content)
        command = [sys.executable, "-m", "pytest", "--junitxml=out.xml", "-p", "no:hypothesispytest", *args]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
        cases = ElementTree.parse(out).iter("testcase") if (out := tmp_path / "out.xml").exists() else ()
        done.outcomes = {c.get("name"): (c[0].tag, c[0].text) if len(c) else ("passed", "") for c in cases}
        return done

    return run


def test_each_claim_is_a_test_under_xdist(project):
    found = project({"pytest.ini": OPT_IN, "claims.toml": CLAIMS}, "-n", "2").outcomes
    passed = {name for name, (outcome, _) in found.items() if outcome == "passed"}
    assert passed == {"square", "known to be false", "corollary"} and len(found) == 6
    assert "at n = 3\n  left side = 8, right side = 9" in found["wrong"][1]
    assert "expected refuted, but the claim is proved" in found["not false"][1]
    assert "contradict" in found["vacuous"][1]


def test_a_claim_run_alone_gets_its_lemmas_proved_once(project):
    spy = """
import symlearn.claims.settle as module
settle = module.settle
def spy(claim, seconds, using, *rest):
    print("settling", claim.table["show"], "with", [proof["claim"]["show"] for proof in using])
    return settle(claim, seconds, using, *rest)
module.settle = spy
"""
    files = {"pytest.ini": OPT_IN, "claims.toml": CLAIMS, "conftest.py": spy}
    done = project(files, "-s", "claims.toml::corollary", "claims.toml::square")
    assert done.returncode == 0 and done.stdout.count("settling") == 2
    assert "settling x^2 + 1 > 0 with ['x^2 >= 0']" in done.stdout


def test_unknown_fails_unless_the_claim_is_open(project):
    claims = FERMAT.format("open") + FERMAT.format("promised") + 'expect = "proved"\n'
    files = {"pytest.ini": "[pytest]\nsymlearn_claims = *.toml\nsymlearn_timeout = 0.2\n", "a.toml": claims}
    assert [outcome for outcome, _ in project(files).outcomes.values()] == ["failure", "failure"]
    found = project(files, "-o", "symlearn_open_timeout=0.2").outcomes
    assert found["open"][0] == "skipped" and "the claim is unknown" in found["promised"][1]


def test_an_open_claim_that_is_false_fails(project):
    files = {"pytest.ini": OPT_IN + "symlearn_open_timeout = 120\n", "claims.toml": CLAIMS}
    assert project(files, "-k", "wrong").outcomes["wrong"][0] == "failure"


def test_other_projects_are_untouched(project):
    test = """
import sys
def test_nothing_is_loaded():
    assert not {"z3", "flint", "numpy", "sympy", "matplotlib"} & sys.modules.keys()
    assert {name for name in sys.modules if "symlearn" in name} == {"symlearn", "symlearn.pytest_plugin"}
"""
    done = project({"claims.toml": CLAIMS, "test_it.py": test})
    assert done.outcomes == {"test_nothing_is_loaded": ("passed", "")} and "warning" not in done.stdout


@pytest.mark.parametrize(
    ("setting", "claims", "message"),
    [
        ("symlearn_claims=claim/*.toml", CLAIMS, "matches no .toml file"),
        ("symlearn_timeout=soon", CLAIMS, "symlearn_timeout: give seconds"),
        ("symlearn_strict=true", CLAIMS.replace("given", "givn"), "did you mean 'given'"),
    ],
    ids=["pattern", "timeout", "key"],
)
def test_bad_input_is_named(project, setting, claims, message):
    done = project({"pytest.ini": OPT_IN, "claims.toml": claims}, "-o", setting)
    assert done.returncode in (2, 4) and message in done.stdout + done.stderr
    assert "Traceback" not in done.stdout + done.stderr
