"""The audit of a paper, and its form as a referee's report."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, cast

from symlearn.claims.results import Entry, Fault, Result
from symlearn.kernel.evidence import Json
from symlearn.reports.verdicts import details, explanation, result_json, tally

if TYPE_CHECKING:
    from symlearn.papers.audit import Audit
    from symlearn.papers.flaws import Flaw

FAULTS: dict[Fault, str] = {
    "error": "false as printed",
    "gap": "gap in the proof",
    "implicit": "unstated assumption",
    "copy": "perhaps damage in our copy",
}
_GROUPS: dict[Fault, str] = {
    "error": "False as printed",
    "gap": "A step of the proof fails, and the result can be saved",
    "implicit": "False only without an assumption that a reader supplies",
    "copy": "Perhaps damage in our copy of the text",
}
_REMARK = "a remark, not claimed by the paper"
_WIDTH = 110
_INDENT = " " * 14


@dataclass(frozen=True)
class Finding:
    """One row of the report: a claim, an experiment, or something out of reach."""

    name: str
    statement: str
    verdict: str
    note: str
    details: tuple[str, ...]
    reply: Json  # its JSON
    met: bool | None  # whether it is as expected; None if that is undecided
    fault: Fault | None = None  # only once it has shown one
    repair: str = ""
    claim: tuple[Entry, Result] | None = None
    remark: bool = False  # it is false, but the paper does not claim it

    @property
    def label(self) -> str:
        if self.fault:
            return FAULTS[self.fault]
        return _REMARK if self.remark else ""


@dataclass(frozen=True)
class Paper:
    title: str
    statements: dict[str, list[Finding]]

    @classmethod
    def of(cls, title: str, order: Sequence[str], findings: Sequence[Finding]) -> Paper:
        groups: dict[str, list[Finding]] = {statement: [] for statement in order}
        for finding in findings:
            groups.setdefault(finding.statement, []).append(finding)
        return cls(title, {statement: group for statement, group in groups.items() if group})

    @property
    def findings(self) -> list[Finding]:
        return [finding for group in self.statements.values() for finding in group]


def claim_finding(entry: Entry, result: Result, explain: bool = False) -> Finding:
    # An open claim has no `expect`, and its being unknown contradicts nothing.
    met = True if result.verdict == "unknown" and not entry.expect else entry.as_expected(result)
    lines = (entry.claim.sentence(), *details(result), *(explanation(result) if explain else ()))
    fault, repair = (entry.fault, entry.repair) if result.counterexample is not None else (None, "")
    reply = result_json(entry, result, explain)
    row = Finding(entry.name, entry.statement, result.verdict, entry.note, lines, reply, met)
    return replace(row, fault=fault, repair=repair, claim=(entry, result))


def _finding(audit: Audit, name: str, explain: bool) -> Finding:
    from symlearn.papers.experiments import Experiment, Trial

    found, flaw = audit[name], audit.flaw_of(name)
    row, result = found.row, found.result
    if isinstance(row, Entry):
        shown = claim_finding(row, cast(Result, result), explain)
    else:
        detail: str = getattr(result, "detail", row.note)
        reply: Json = {"name": name, "verdict": found.verdict, "seconds": round(found.seconds, 3)}
        reply |= {"counterexample": None, "relies_on": [], "detail": detail}
        lines = [] if result is None else [detail]
        if isinstance(row, Experiment):
            reply |= {"expect": row.expect, "twin": row.twin.change}
            if isinstance(result, Trial):
                reply["runs"] = result.runs
                if found.met:
                    lines.append(f"It {'fails' if row.expect == 'tested' else 'holds'} if {row.twin.change}.")
        shown = Finding(name, row.statement, found.verdict, row.note, tuple(lines), reply, found.met)
    if flaw:
        return replace(shown, fault=flaw.fault, repair=_repair(audit, flaw))
    return replace(shown, remark=found.met is True and found.verdict in ("refuted", "undefined"))


def _repair(audit: Audit, flaw: Flaw) -> str:
    return flaw.repair if audit.repaired(flaw) else f"{flaw.repair} (This run did not confirm that.)"


def audited_papers(audit: Audit, explain: bool = False) -> list[Paper]:
    return [
        Paper.of(
            paper.title,
            paper.statements,
            [_finding(audit, row.name, explain) for row in paper.rows if row.name in audit],
        )
        for paper in audit.papers
    ]


def audit_json(audit: Audit, papers: Sequence[Paper]) -> Json:
    results = [
        {**f.reply, "paper": paper.title, "statement": f.statement, "note": f.note}
        | {"fault": f.fault, "repair": f.repair or None, "remark": f.remark}
        for paper in papers
        for f in paper.findings
    ]
    flaws = [
        {"paper": paper.title, **asdict(flaw), "repair_confirmed": audit.repaired(flaw)}
        for paper in audit.papers
        for flaw in paper.flaws
        if flaw in audit.flaws
    ]
    return {"results": results, "flaws": flaws}


def _wrapped(line: str, indent: str = _INDENT) -> list[str]:
    own = indent + " " * (len(line) - len(line.lstrip()))
    wrapper = textwrap.TextWrapper(_WIDTH, own, own + "  ", break_long_words=False, break_on_hyphens=False)
    return wrapper.wrap(line.lstrip())


def _finding_lines(finding: Finding) -> Iterator[str]:
    remarks = [finding.label] if finding.label else []
    remarks += [f"EXPECTED: {finding.reply['expect'] or 'proved'}"] if not finding.met else []
    yield f"  {finding.verdict:<10}{finding.name}" + "".join(f" [{remark}]" for remark in remarks)
    for line in (finding.note, *finding.details, finding.repair and f"Repair: {finding.repair}"):
        yield from _wrapped(line)


def row_lines(papers: Sequence[Paper]) -> Iterator[str]:
    """Every row, with its evidence and its repair."""
    for paper in papers:
        yield from (paper.title, "=" * len(paper.title))
        for statement, findings in paper.statements.items():
            yield from ("", statement)
            for finding in findings:
                yield from _finding_lines(finding)
        yield ""


def _flaw_lines(flaws: Sequence[Flaw]) -> Iterator[str]:
    """A line for each error and each gap, and only the places of the lesser flaws."""
    width = max((len(flaw.place) for flaw in flaws if flaw.fault in ("error", "gap")), default=0)
    for fault, heading in _GROUPS.items():
        if not (group := [flaw for flaw in flaws if flaw.fault == fault]):
            continue
        if fault in ("error", "gap"):
            yield f"  {heading}:"
            yield from (f"    {flaw.place:<{width}}  {flaw.summary}" for flaw in group)
        else:
            yield from _wrapped(f"{heading}: {', '.join(flaw.place for flaw in group)}", "  ")


def summary_lines(audit: Audit, papers: Sequence[Paper]) -> Iterator[str]:
    """The flaws and the counts, on about one screen."""
    for audited, paper in zip(audit.papers, papers, strict=True):
        yield paper.title
        yield from _flaw_lines([flaw for flaw in audited.flaws if flaw in audit.flaws])
        yield from (f"  {len(paper.findings)} checks: {tally(f.verdict for f in paper.findings)}", "")
    yield "The counts include variants and repairs. tested: held on every run, which is no proof."
    yield "Verdicts are computed. Our reading of the papers is model-labelled, from a damaged copy."
    if doubtful := [flaw.place for flaw in audit.flaws if not audit.repaired(flaw)]:
        yield from _wrapped(f"This run did not confirm the repairs of: {', '.join(doubtful)}", "")
    if surprises := [name for name, finding in audit.items() if not finding.met]:
        yield from _wrapped(f"Not as expected: {', '.join(surprises)}", "")
    else:
        yield "No verdict contradicts what was expected."
