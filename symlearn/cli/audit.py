"""`symlearn audit`."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from importlib import import_module
from pathlib import Path

from symlearn.cli.claims import (
    Certificates,
    Explain,
    Jobs,
    Options,
    Progress,
    Scheduler,
    Strict,
    leave,
    run_claims,
)
from symlearn.cli.common import AsJson, Timeout, emit, say
from symlearn.cli.outputs import Html, Latex, write_reports
from symlearn.papers.experiments import Experiment, Outside, Trial
from symlearn.readers.claim_files import read_claim_files
from symlearn.reports.audit import (
    Finding,
    Paper,
    audit_json,
    audit_lines,
    claim_finding,
    experiment_finding,
    outside_finding,
)

PAPERS = ("composition", "pexact")  # each names a claim file, and a package of learners
_EXPERIMENT_SECONDS = 120


def proofs_folder() -> Path:
    return Path(__file__).parent.parent / "papers"


def _trial(experiment: Experiment) -> Iterator[Trial]:
    yield experiment.run()


def _run_experiments(experiments: Sequence[Experiment], jobs: int) -> dict[Experiment, Finding]:
    """After Ctrl-C, those that had finished."""
    from symlearn.runtime.workers import Worker, each_done

    findings, progress = {}, Progress(len(experiments), "experiments", logged=True)
    finished = each_done(experiments, lambda e: Worker(_trial, e, seconds=_EXPERIMENT_SECONDS), jobs)
    with suppress(KeyboardInterrupt), closing(finished):
        for experiment, worker in finished:
            trial = worker.values[0] if worker.values else worker.interruption or repr(worker.error)
            findings[experiment] = experiment_finding(experiment, trial, worker.seconds)
            progress.advance()
    progress.clear()
    return findings


def audit(
    timeout: Timeout = 10,
    jobs: Jobs = None,
    certificates: Certificates = None,
    strict: Strict = False,
    explain: Explain = False,
    scheduler: Scheduler = None,
    html: Html = None,
    latex: Latex = None,
    as_json: AsJson = False,
) -> None:
    """Check the two bundled papers, statement by statement. The timeout is per claim."""
    options = Options(timeout, jobs, certificates, strict, scheduler)
    files = read_claim_files(proofs_folder() / f"{paper}.toml" for paper in PAPERS)
    rows = [import_module(f"symlearn.papers.{paper}.experiments").STATEMENTS for paper in PAPERS]
    entries = [entry for file in files for entry in file.entries]
    experiments = [row for own in rows for row in own if isinstance(row, Experiment)]
    results = run_claims(entries, options, logged=True)
    trials = _run_experiments(experiments, options.processes) if len(results) == len(entries) else {}
    papers = []
    for file, own in zip(files, rows, strict=True):
        findings = [
            claim_finding(entry, results[entry], explain) for entry in file.entries if entry in results
        ]
        findings += [trials[row] for row in own if row in trials]
        findings += [outside_finding(row) for row in own if isinstance(row, Outside)]
        papers.append(Paper.of(file.title, file.statements, findings))
    interrupted = len(results) + len(trials) < len(entries) + len(experiments)
    if as_json:
        emit({"results": audit_json(papers), "interrupted": interrupted})
    else:
        say("\n".join(audit_lines(papers)))
    write_reports(papers, interrupted, html, latex, options.processes)
    leave((finding.met for paper in papers for finding in paper.findings), interrupted)
