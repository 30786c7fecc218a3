"""What users stored must open in every later release. Add to these files, and never regenerate them."""

from pathlib import Path

import pytest

from symlearn.kernel.checks.verify import CHECKERS, verify
from symlearn.kernel.evidence import load_json
from symlearn.kernel.scalar.replay import RULES
from symlearn.readers.certificates import matching_entry
from symlearn.readers.claim_files import read_claim_files

HERE = Path(__file__).parent
# Each line has a `certificate`, and the number of its steps that are `unchecked`.
ROWS = [load_json(line) for line in (HERE / "format-1.jsonl").read_text("utf-8").splitlines()]
CERTIFICATES = {row["certificate"]["name"]: row["certificate"] for row in ROWS}


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["certificate"]["name"])
def test_a_stored_certificate_is_still_valid(row):
    assert len(verify(row["certificate"]).unchecked) <= row["unchecked"]


def test_every_kind_and_rule_is_stored():
    assert {found["kind"] for found in CERTIFICATES.values()} == CHECKERS.keys()
    assert {
        step["rule"] for found in CERTIFICATES.values() for step in found.get("steps", ())
    } == RULES.keys()


def test_a_stored_claim_file_still_says_what_its_certificates_settle():
    (file,) = read_claim_files([HERE / "format-1.toml"])
    assert (file.title, len(file.entries)) == ("Every key of a claim file", 7)
    for entry in file.entries:
        assert matching_entry(entry.name, CERTIFICATES[entry.name], file.entries) is entry
