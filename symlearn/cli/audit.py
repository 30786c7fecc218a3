"""`symlearn audit`."""

from contextlib import closing, suppress
from typing import Annotated

import typer

from symlearn.claims.results import Entry
from symlearn.cli.claims import Explain, Options, leave, run_claims
from symlearn.cli.common import AsJson, Certificates, Jobs, Progress, Scheduler, Strict, Timeout, emit, say
from symlearn.cli.outputs import Html, Latex, write_reports
from symlearn.reports.audit import audit_json, audited_papers, row_lines, summary_lines

Full = Annotated[bool, typer.Option("--full", help="Print every check, with its evidence and its repair.")]


def audit(
    timeout: Timeout = 10,
    jobs: Jobs = None,
    certificates: Certificates = None,
    strict: Strict = False,
    full: Full = False,
    explain: Explain = False,
    scheduler: Scheduler = None,
    html: Html = None,
    latex: Latex = None,
    as_json: AsJson = False,
) -> None:
    """Check the two bundled papers, statement by statement. The timeout is per claim."""
    from symlearn.papers.audit import Audit, bundled, rows, run_experiments
    from symlearn.papers.experiments import Experiment

    options, bundle = Options(timeout, jobs, certificates, strict, scheduler), bundled()
    entries, experiments, trials = rows(bundle, Entry), rows(bundle, Experiment), []
    results = run_claims(entries, options, logged=True)
    if len(results) == len(entries):
        progress = Progress(len(experiments), "experiments", logged=True)
        with suppress(KeyboardInterrupt), closing(run_experiments(experiments, options.processes)) as running:
            for trial in running:
                trials.append(trial)
                progress.advance()
        progress.clear()
    found, interrupted = Audit.of(bundle, results, trials), len(trials) < len(experiments)
    papers = audited_papers(found, explain)
    if as_json:
        emit(audit_json(found, papers) | {"interrupted": interrupted})
    elif full or explain:
        say(*row_lines(papers), *summary_lines(found, papers))
    else:
        say(*summary_lines(found, papers), "`symlearn audit --full` prints each counterexample and repair.")
    write_reports(papers, interrupted, html, latex, options.processes, proofs=explain)
    leave((finding.met for finding in found.values()), interrupted)
