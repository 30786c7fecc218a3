"""The package as a user gets it."""

import json
import os
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

import symlearn as sl

ROOT = Path(__file__).parent.parent
SOLVERS = {"z3", "sympy", "numpy", "networkx", "highspy", "matplotlib", "distributed"}


def python(*args, **options):
    return subprocess.run(
        [sys.executable, *map(str, args)], capture_output=True, text=True, check=True, **options
    )


@pytest.mark.parametrize("args", [("-c", "import symlearn"), ("-m", "symlearn", "--help")])
def test_starting_loads_no_solver(args):
    loaded = {line.split("|")[-1].strip() for line in python("-X", "importtime", *args).stderr.splitlines()}
    assert "symlearn" in loaded
    assert not loaded & SOLVERS


def test_each_public_name_loads_and_is_documented():
    assert [name for name in sl.__all__ if not getattr(sl, name).__doc__] == []


def test_a_wheel_has_the_papers_and_the_provers_data(tmp_path):
    python("-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    with ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    there = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(tmp_path / "site")}}
    folder = python(
        "-c", "from symlearn.papers.audit import FOLDER, bundled; bundled(); print(FOLDER)", **there
    )
    assert Path(folder.stdout.strip()).is_relative_to(tmp_path.resolve())

    prelude = python("-c", "from symlearn.reports.coq.sources import prelude; print(prelude())", **there)
    assert "Definition kl" in prelude.stdout

    # The proof needs a lemma that ships as a certificate, and the page a template.
    arguments = "prove", "1 + x <= exp(x)", "--html", "a.html", "--timeout", 120, "--json"
    assert (
        json.loads(python("-m", "symlearn", *arguments, **there).stdout)["results"][0]["verdict"] == "proved"
    )
