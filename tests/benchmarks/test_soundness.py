"""The long run of tests/soundness, and whether it finds the faults of the first release. Run with -s.

SOUNDNESS_CASES sets the length of the long run. If SOUNDNESS_RESULTS names a file, the run goes on from it.
"""

import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FIRST_RELEASE = "ec4eb44"


def generate(results, cases, *options, kernel=ROOT):
    """Each batch's record. -P keeps the working folder's package from hiding that of `kernel`."""
    command = [sys.executable, "-P", "-m", "tests.soundness", str(results), "--cases", str(cases), *options]
    path = os.pathsep.join(map(str, [kernel, ROOT]))
    done = subprocess.run(command, env={**os.environ, "PYTHONPATH": path}, stdout=subprocess.PIPE, text=True)
    print("\n" + done.stdout.partition("{")[0])
    records = [json.loads(line) for line in Path(results).read_text("utf-8").splitlines()]
    assert sum(sum(row["cases"].values()) for row in records) >= cases
    return records


def numbered_faults(records):
    before = 0
    for row in records:
        yield from ((before + fault["case"], fault) for fault in row["faults"])
        before += sum(row["cases"].values())


@pytest.fixture(scope="module")
def first_release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first-release")
    archive = folder / "symlearn.tar"
    subprocess.run(["git", "archive", "--output", archive, FIRST_RELEASE, "symlearn"], cwd=ROOT, check=True)
    with tarfile.open(archive) as files:
        files.extractall(folder, filter="data")
    return folder


def test_a_million_cases(tmp_path):
    cases = int(os.environ.get("SOUNDNESS_CASES", 10**6))
    records = generate(os.environ.get("SOUNDNESS_RESULTS", tmp_path / "results.jsonl"), cases)
    assert list(numbered_faults(records)) == []
    assert sum(sum(row["compared"].values()) for row in records) > cases / 2


def test_a_long_run_of_format_2(tmp_path):
    records = generate(tmp_path / "results.jsonl", 100_000, "--format", "2")
    assert list(numbered_faults(records)) == []
    assert sum(sum(row["compared"].values()) for row in records) > 50_000


@pytest.mark.parametrize(
    ("fold", "other", "cases", "options"),
    [
        pytest.param("prod(", "sum(", 2000, [], id="a long product with a factor that is not positive"),
        pytest.param("sum(", "prod(", 4000, ["--only", "degenerate_folds"], id="an empty sum with a pole"),
    ],
)
def test_it_finds_a_hole_of_the_first_release(first_release, tmp_path, fold, other, cases, options):
    faults = numbered_faults(generate(tmp_path / "results.jsonl", cases, *options, kernel=first_release))
    found = [(k, fault) for k, fault in faults if fold in (text := str(fault["input"])) and other not in text]
    assert found
    print(f"found at case {found[0][0]:,}: {found[0][1]}")
