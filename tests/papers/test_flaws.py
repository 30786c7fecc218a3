"""What the audit may say of real authors."""

from pathlib import Path
from typing import get_args

import pytest

from symlearn.claims.results import Fault
from symlearn.papers.audit import bundled
from symlearn.papers.experiments import Outside

PAPERS = bundled()
ROWS = {row.name: row for paper in PAPERS for row in paper.rows}
FLAWS = [flaw for paper in PAPERS for flaw in paper.flaws]


def test_each_row_has_a_name_a_place_and_a_note_and_each_statement_a_row():
    assert len(ROWS) == sum(len(paper.rows) for paper in PAPERS)
    for paper in PAPERS:
        assert {row.statement for row in paper.rows} == set(paper.statements)
        assert all(row.note for row in paper.rows)


@pytest.mark.parametrize("flaw", FLAWS, ids=lambda flaw: flaw.place)
def test_a_flaw_has_evidence_and_a_checked_repair(flaw):
    assert flaw.fault in get_args(Fault)
    assert flaw.shown_by and all(ROWS[name].expect for name in flaw.shown_by)
    assert {ROWS[name].expect for name in flaw.checked_by} in ({"proved"}, {"tested"}, {"proved", "tested"})


def test_only_refuted_statements_of_the_papers_are_false_as_printed():
    errors = [flaw for flaw in FLAWS if flaw.fault == "error"]
    assert [flaw.place for flaw in errors] == ["Lemma 1", "Claim 3", "Lemma 6", "Example 1"]
    assert all(ROWS[name].expect == "refuted" for flaw in errors for name in flaw.shown_by)


def test_what_the_paper_does_not_claim_is_no_flaw():
    false = {name for name, row in ROWS.items() if not isinstance(row, Outside) and row.expect == "refuted"}
    blamed = [name for flaw in FLAWS for name in flaw.shown_by]
    assert len(set(blamed)) == len(blamed)
    assert false - set(blamed) == {"run-claim5-any-routine", "queries-over-all-restarts"}


def test_the_manual_gives_each_flaw_in_the_words_of_the_audit():
    page = (Path(__file__).parents[2] / "docs/findings.md").read_text("utf-8").replace("\\", "")
    rows = [line for line in page.splitlines() if line.startswith("| ") and line.count(" | ") == 3]
    assert [row for row in rows if not row.startswith("| Place")] == [
        f"| {flaw.place} | {flaw.fault} | {flaw.summary} | {flaw.repair} |" for flaw in FLAWS
    ]
