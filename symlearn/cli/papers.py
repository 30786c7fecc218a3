"""`symlearn check`, when a file is a LaTeX paper."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NoReturn

from symlearn.claims.results import Entry, Result
from symlearn.cli.claims import Options, leave, run_claims
from symlearn.cli.common import emit, say, warn
from symlearn.cli.outputs import Checked
from symlearn.cli.repair import run_repairs
from symlearn.kernel.evidence import Json
from symlearn.readers.claim_files import ClaimFile, read_claim_files
from symlearn.readers.latex.paper import Paper, read_paper
from symlearn.readers.latex.steps import Skipped, Step
from symlearn.reports.files import check_writable, protect, write_file
from symlearn.reports.pictures.canvas import require
from symlearn.reports.steps import in_order, skipped_json, skipped_lines, step_details, step_json, summary
from symlearn.reports.verdicts import details, explanation, headline, result_json

_PICTURE_SECONDS = 5
_LONG_RUN = 40  # claims; so many get a count of progress even in a log


@dataclass(frozen=True)
class Wanted:
    """The forms of output."""

    explain: bool
    as_json: bool
    html: Path | None
    latex: Path | None


class _Listing:
    """Print each result in its turn, and what was skipped in between."""

    def __init__(self, papers: Sequence[Paper], wanted: Wanted) -> None:
        self.waiting, self.wanted = deque(found for paper in papers for found in in_order(paper)), wanted

    def catch_up(self, step: Step | None = None) -> None:
        while self.waiting and (found := self.waiting.popleft()) is not step:
            if isinstance(found, Skipped) and not self.wanted.as_json:
                say(*skipped_lines(found))

    def show(self, entry: Entry, result: Result) -> None:
        if isinstance(entry, Step):
            self.catch_up(entry)
            head, lines = f"{entry.place}: {result.verdict}", step_details(entry, result)
        else:
            head, lines = headline(entry, result), details(result)
            for warning in result.warnings:
                warn(f"{entry.name}: {warning}")
        if not self.wanted.as_json:
            lines += explanation(result) if self.wanted.explain else []
            say(head, *(f"  {line}" for line in lines))


def check_papers(
    sources: list[Path], others: list[Path], log_base: str | None, options: Options, wanted: Wanted
) -> NoReturn:
    """`others` are claim files that were named beside the papers."""
    papers, files = _read(sources, log_base, wanted), read_claim_files(others)
    origins = {entry: file.path for file in files for entry in file.entries}
    steps = [step for paper in papers for step in in_order(paper) if isinstance(step, Step)]
    entries, listing = [*origins, *steps], _Listing(papers, wanted)
    results = run_claims(entries, options, listing.show, logged=len(entries) >= _LONG_RUN)
    listing.catch_up()
    checked = Checked(results, {}, wanted.explain, interrupted=len(results) < len(entries))
    if (options.repair or wanted.html) and not checked.interrupted:
        checked = _repaired(checked, options, quiet=wanted.as_json or not options.repair)
    if wanted.as_json:
        rows = [_row(entry, checked, origins.get(entry)) for entry in results]
        skipped = [skipped_json(x) for paper in papers for x in paper.skipped]
        emit({"results": rows, "skipped": skipped, "interrupted": checked.interrupted})
    else:
        say("", summary(papers, results))
    # Claim files have no displays, so beside them a paper gets their kind of page.
    everything = [*files, *(ClaimFile(paper.path, paper.steps, paper.title) for paper in papers)]
    checked.write(everything, wanted.html if files else None, wanted.latex, options.processes)
    if wanted.html and not files:
        _write_page(wanted.html, papers, checked, options.processes)
    leave((entry.as_expected(result) for entry, result in results.items()), checked.interrupted)


def _read(sources: list[Path], log_base: str | None, wanted: Wanted) -> list[Paper]:
    if wanted.html:
        require("latex2mathml")
    papers = [read_paper(path, log_base) for path in dict.fromkeys(sources)]
    protect(file for paper in papers for file in paper.files)
    for output in filter(None, (wanted.html, wanted.latex)):  # it may be a file that a paper includes
        check_writable(output)
    for paper in papers:
        if not paper.steps:
            warn(f"no relation was read in {paper.path}")
    return papers


def _repaired(checked: Checked, options: Options, quiet: bool) -> Checked:
    """What is repaired is the claim that was refuted, which may assume more than the step."""
    settled = {
        replace(entry, claim=result.claim) if isinstance(entry, Step) else entry: entry
        for entry, result in checked.results.items()
    }
    results = {own: checked.results[entry] for own, entry in settled.items()}
    settings = options.timeout, options.processes, options.strict, options.certificates
    repairs, interrupted = run_repairs(results, *settings, in_file=True, quiet=quiet)
    return replace(checked, repairs={settled[own]: x for own, x in repairs.items()}, interrupted=interrupted)


def _row(entry: Entry, checked: Checked, origin: Path | None) -> Json:
    result = checked.results[entry]
    if isinstance(entry, Step):
        found = step_json(entry, result, checked.explain)
    else:
        found = {**result_json(entry, result, checked.explain), "file": str(origin)}
    return {**found, "repairs": checked.repairs[entry]} if entry in checked.repairs else found


def _write_page(path: Path, papers: Sequence[Paper], checked: Checked, jobs: int) -> None:
    from symlearn.reports.documents.displays import Findings, page
    from symlearn.reports.pictures.claims import gallery

    pictures = {} if checked.interrupted else gallery(checked.results, _PICTURE_SECONDS, jobs)
    findings = Findings(checked.results, checked.repairs, pictures, checked.explain)
    write_file(path, page(papers, findings, checked.interrupted))
