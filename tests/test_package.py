"""The package as a user gets it."""

import json
import os
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

import symlearn as sl
from symlearn.readers.claim_files import read_claim_files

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


def test_the_audit_runs_from_a_wheel_outside_the_checkout(tmp_path):
    python("-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    with ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    there = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(tmp_path / "site")}}
    folder = python("-c", "from symlearn.cli.audit import proofs_folder as f; print(f())", **there).stdout
    assert Path(folder.strip()).is_relative_to(tmp_path.resolve())

    # `pytest proofs` gives each claim its time, so here a slow one may stay unknown: status 3.
    command = [sys.executable, "-m", "symlearn", "audit", "--json", "--timeout", "2"]
    done = subprocess.run(command, capture_output=True, text=True, **there)
    assert done.returncode in (0, 3), done.stderr
    rows = json.loads(done.stdout)["results"]
    assert {"proved", "refuted", "tested", "outside"} <= {row["verdict"] for row in rows}
    for file in read_claim_files([Path(folder.strip())]):
        assert {row["statement"] for row in rows if row["paper"] == file.title} == set(file.statements)
