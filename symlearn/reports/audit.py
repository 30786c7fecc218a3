"""The audit of a paper, and its form as a referee's report."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symlearn.claims.results import Entry, Fault, Result
from symlearn.kernel.evidence import Json
from symlearn.papers.experiments import Experiment, Outside, Trial
from symlearn.reports.verdicts import details, explanation, result_json, tally

FAULTS: dict[Fault, str] = {
    "error": "error",
    "gap": "gap in the proof",
    "implicit": "unstated assumption",
    "copy": "damage in our copy",
}
_GROUPS: dict[Fault, str] = {
    "error": "False as printed",
    "gap": "The proof fails, and the result can be saved",
    "implicit": "False only without an assumption that a reader supplies",
    "copy": "Probably damage in our copy of the text",
}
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
    fault: Fault | None = None  # only once it is refuted
    repair: str = ""
    claim: tuple[Entry, Result] | None = None


@dataclass(frozen=True)
class Paper:
    title: str
    statements: dict[str, list[Finding]]

    @classmethod
    def of(cls, title: str, order: Sequence[str], findings: Sequence[Finding]) -> "Paper":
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
    return Finding(
        entry.name,
        entry.statement,
        result.verdict,
        entry.note,
        lines,
        reply,
        met,
        fault,
        repair,
        (entry, result),
    )


def experiment_finding(experiment: Experiment, trial: Trial | str, seconds: float) -> Finding:
    """`trial` is text if the experiment did not finish, and says why."""
    verdict, detail = ("unknown", trial) if isinstance(trial, str) else (trial.verdict, trial.detail)
    met = None if isinstance(trial, str) else verdict == experiment.expect
    reply = _reply(experiment.name, verdict, seconds, detail) | {"expect": experiment.expect}
    reply |= {} if isinstance(trial, str) else {"runs": trial.runs}
    fault, repair = (experiment.fault, experiment.repair or "") if verdict == "refuted" else (None, "")
    return Finding(
        experiment.name,
        experiment.statement,
        verdict,
        experiment.summary,
        (detail,),
        reply,
        met,
        fault,
        repair,
    )


def outside_finding(part: Outside) -> Finding:
    return Finding(
        part.name, part.statement, "outside", part.why, (), _reply(part.name, "outside", 0, part.why), True
    )


def _reply(name: str, verdict: str, seconds: float, detail: str) -> Json:
    shared: Json = {"seconds": round(seconds, 3), "counterexample": None, "relies_on": []}
    return {"name": name, "verdict": verdict, **shared, "detail": detail}


def audit_json(papers: Sequence[Paper]) -> list[Json]:
    return [
        {
            **f.reply,
            "paper": paper.title,
            "statement": f.statement,
            "note": f.note,
            "fault": f.fault,
            "repair": f.repair or None,
        }
        for paper in papers
        for f in paper.findings
    ]


def _wrapped(line: str, indent: str = _INDENT) -> list[str]:
    own = indent + " " * (len(line) - len(line.lstrip()))
    wrapper = textwrap.TextWrapper(_WIDTH, own, own + "  ", break_long_words=False, break_on_hyphens=False)
    return wrapper.wrap(line.lstrip())


def _finding_lines(finding: Finding) -> Iterator[str]:
    remarks = [FAULTS[finding.fault]] if finding.fault else []
    remarks += [f"EXPECTED: {finding.reply['expect'] or 'proved'}"] if not finding.met else []
    yield f"  {finding.verdict:<10}{finding.name}" + "".join(f" [{remark}]" for remark in remarks)
    for line in (finding.note, *finding.details, finding.repair and f"Repair: {finding.repair}"):
        yield from _wrapped(line)


def _summary_lines(paper: Paper) -> Iterator[str]:
    yield paper.title
    yield f"  {tally(finding.verdict for finding in paper.findings)}"
    for fault, heading in _GROUPS.items():
        if places := dict.fromkeys(f.statement for f in paper.findings if f.fault == fault):
            yield from _wrapped(f"{heading}: {'; '.join(places)}", "  ")


def audit_lines(papers: Sequence[Paper]) -> Iterator[str]:
    for paper in papers:
        yield from (paper.title, "=" * len(paper.title))
        for statement, findings in paper.statements.items():
            yield from ("", statement)
            for finding in findings:
                yield from _finding_lines(finding)
        yield ""
    yield from ("Summary", "=======", "")
    for paper in papers:
        yield from (*_summary_lines(paper), "")
    yield "tested: held on every run, which is no proof. outside: beyond the reach of computation."
    surprises = [finding.name for paper in papers for finding in paper.findings if not finding.met]
    yield (
        f"Not as expected: {', '.join(surprises)}"
        if surprises
        else "No verdict contradicts what was expected."
    )
