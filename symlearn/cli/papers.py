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
    if wanted.html:
        require("latex2mathml")
    papers, files = [read_paper(path, log_base) for path in dict.fromkeys(sources)], read_claim_files(others)
    protect(file for paper in papers for file in paper.files)
    for output in filter(None, (wanted.html, wanted.latex)):  # it may be a file that a paper includes
        check_writable(output)
    for paper in papers:
        if not paper.steps:
            warn(f"no relation was read in {paper.path}")
    origins = {entry: file.path for file in files for entry in file.entries}
    entries, listing = (
        [*origins, *(step for paper in papers for step in in_order(paper) if isinstance(step, Step))],
        _Listing(papers, wanted),
    )
    results = run_claims(entries, options, listing.show, logged=len(entries) >= _LONG_RUN)
    listing.catch_up()
    interrupted, repairs = len(results) < len(entries), dict[Entry, list[Json]]()
    as_settled = {
        entry: replace(entry, claim=result.claim) if isinstance(entry, Step) else entry
        for entry, result in results.items()
    }
    settled = {as_settled[entry]: result for entry, result in results.items()}
    if (options.repair or wanted.html) and not interrupted:
        settings = options.timeout, options.processes, options.strict, options.certificates
        repairs, interrupted = run_repairs(
            settled, *settings, in_file=True, quiet=wanted.as_json or not options.repair
        )
    by_entry = {entry: repairs[own] for entry, own in as_settled.items() if own in repairs}

    def row(entry: Entry, result: Result) -> Json:
        found = (
            step_json(entry, result, wanted.explain)
            if isinstance(entry, Step)
            else {**result_json(entry, result, wanted.explain), "file": str(origins[entry])}
        )
        return {**found, "repairs": by_entry[entry]} if entry in by_entry else found

    if wanted.as_json:
        skipped = [skipped_json(x) for paper in papers for x in paper.skipped]
        emit(
            {
                "results": [row(*pair) for pair in results.items()],
                "skipped": skipped,
                "interrupted": interrupted,
            }
        )
    else:
        say("", summary(papers, results))
    everything = [
        *files,
        *(ClaimFile(x.path, tuple(as_settled.get(step, step) for step in x.steps), x.title) for x in papers),
    ]
    checked = Checked(settled, repairs, wanted.explain, interrupted)
    checked.write(everything, wanted.html if files else None, wanted.latex, options.processes)
    if wanted.html and not files:
        _write_page(
            wanted.html, papers, replace(checked, results=results, repairs=by_entry), options.processes
        )
    leave((entry.as_expected(result) for entry, result in results.items()), interrupted)


def _write_page(path: Path, papers: Sequence[Paper], checked: Checked, jobs: int) -> None:
    from symlearn.reports.documents.displays import Findings, page
    from symlearn.reports.pictures.claims import gallery

    pictures = {} if checked.interrupted else gallery(checked.results, _PICTURE_SECONDS, jobs)
    write_file(
        path,
        page(
            papers, Findings(checked.results, checked.repairs, pictures, checked.explain), checked.interrupted
        ),
    )
