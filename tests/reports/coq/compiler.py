"""Have Coq check many files in one process, since loading its libraries takes longer than most proofs."""

import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

from symlearn.reports.coq.sources import PRELUDE, prelude


def _has_interval():
    if not shutil.which("coqc"):
        return False
    libraries = subprocess.run(["coqc", "-where"], capture_output=True, text=True).stdout.strip()
    return Path(libraries, "user-contrib", "Interval").is_dir()


needs_coq = pytest.mark.skipif(
    not _has_interval(), reason="it needs Coq: Debian's coq, libcoq-coquelicot and libcoq-interval"
)
HOLES = re.compile(
    r"\b(Admitted|admit|Axioms?|Parameters?|Conjecture|Hypothes[ie]s|Variables?|Abort|Unset)\b"
)


class Checked(NamedTuple):
    error: str | None
    output: str


def compile_file(path):
    done = subprocess.run(["coqc", "-Q", ".", "", path.name], cwd=path.parent, capture_output=True, text=True)
    return Checked(done.stderr if done.returncode else None, done.stdout)


def compile_prelude(folder):
    (folder / f"{PRELUDE}.v").write_text(prelude(), "utf-8")
    assert compile_file(folder / f"{PRELUDE}.v").error is None


def check_all(texts, folder):
    """What Coq says of each text, by name. The folder must hold the compiled prelude."""
    commands = ['Set Warnings "-all".']
    for k, text in enumerate(texts.values()):
        (folder / f"part{k}.v").write_text(text + "\nDefinition reached := tt.\n", "utf-8")
        commands += [f"Module M{k}.", f"Load part{k}.", f"End M{k}.", f"Check M{k}.reached.", "Locate mark."]
    done = subprocess.run(
        ["coqtop", "-q", "-Q", ".", ""],
        input="\n".join(commands),
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    *parts, _ = done.stdout.split("No object of basename mark")
    found = [Checked(None if "Error" not in part and ": unit" in part else part, part) for part in parts]
    return dict(zip(texts, found, strict=True))
