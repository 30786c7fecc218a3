import json
from dataclasses import replace

import pytest

from symlearn.claims.results import Entry
from symlearn.cli.app import run
from symlearn.kernel.language.claims import read_claim
from symlearn.papers import audit
from symlearn.papers.experiments import Outside, Trial
from symlearn.papers.flaws import Flaw
from symlearn.papers.pexact.models import singletons
from symlearn.reports.audit import audited_papers, summary_lines

BUNDLED = audit.bundled()


def claim(name, least, expect):
    table = {"int": ["n"], "given": [f"n >= {least}"], "show": "n^2 > n"}
    return Entry(name, read_claim(table), expect=expect, statement="Lemma 1", note=f"From {least} on.")


ROWS = [
    claim("printed", 0, "refuted"),
    claim("variant", 1, "refuted"),
    claim("mended", 2, "proved"),
    singletons,
    Outside("cited", "Lemma 3", "It is cited."),
]
FLAW = Flaw(
    place="Lemma 1",
    fault="error",
    summary="Small n fail.",
    shown_by=("printed",),
    repair="Require n >= 2.",
    checked_by=("mended",),
)


@pytest.fixture
def audited(monkeypatch, capsys):
    def report(*options, rows=ROWS):
        monkeypatch.setattr(audit, "bundled", lambda: [audit.Paper("A paper", ["Lemma 1"], rows, [FLAW])])
        return run(["audit", "--jobs", "1", "--timeout", "60", *map(str, options)]), capsys.readouterr().out

    return report


def test_the_summary_and_the_full_report(audited, tmp_path):
    status, summary = audited("--latex", tmp_path / "letter.tex")
    assert (
        status == 0 and "False as printed:\n    Lemma 1  Small n fail." in summary and "at n =" not in summary
    )
    assert "variant; a remark" in (tmp_path / "letter.tex").read_text()
    full = audited("--full")[1]
    parts = [
        "printed [false as printed]",
        "at n =",
        "Repair: Require",
        "variant [a remark",
        "It fails if",
        "cited",
    ]
    assert [full.index(part) for part in parts] == sorted(map(full.index, parts))


def test_json_and_python_agree(audited):
    reply = json.loads(audited("--json")[1])
    rows, found = {row["name"]: row for row in reply["results"]}, audit.audit(jobs=1, timeout=60)
    assert {name: row["verdict"] for name, row in rows.items()} == {
        name: x.verdict for name, x in found.items()
    }
    assert [(rows[name]["fault"], rows[name]["remark"]) for name in ("printed", "variant", "mended")] == [
        ("error", False),
        (None, True),
        (None, False),
    ]
    assert found.flaws == (FLAW,) and reply["flaws"][0]["repair_confirmed"]


def test_no_accusation_without_evidence(audited):
    status, summary = audited(rows=[claim("printed", 2, "refuted"), *ROWS[1:]])
    assert status == 1 and "Not as expected: printed" in summary and FLAW.summary not in summary


def test_a_false_repair_is_not_passed_off_as_checked(audited):
    status, summary = audited(rows=[ROWS[0], claim("mended", 1, "proved")])
    assert status == 1 and "did not confirm the repairs of: Lemma 1" in summary


def test_an_experiment_that_misses_its_twin_is_unknown(audited):
    blind = replace(singletons, checks=lambda **twin: singletons.checks())
    status, report = audited("--full", rows=[blind])
    assert status == 3 and "the check shows nothing" in report


def test_every_flaw_of_both_papers_fits_on_about_a_screen():
    rows = [row for paper in BUNDLED for row in paper.rows if not isinstance(row, Outside)]
    trials = [Trial("refuted" if row.expect == "refuted" else "tested", 1, "") for row in rows]
    found = audit.Audit.of(BUNDLED, {}, list(map(audit.Finding, rows, trials)))
    lines = list(summary_lines(found, audited_papers(audit.Audit.of(BUNDLED, {}, []))))
    assert all(flaw.place in "\n".join(lines) for paper in BUNDLED for flaw in paper.flaws)
    assert len(lines) <= 45 and max(map(len, lines)) <= 110
