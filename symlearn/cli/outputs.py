"""The options that write pictures and reports. A fault in one is found before any search."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symlearn.cli.common import warn
from symlearn.cli.limits import paused
from symlearn.kernel.errors import Undecided
from symlearn.reports.files import write_file
from symlearn.reports.pictures.canvas import FORMATS, require, save

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from symlearn.claims.results import Entry, Result
    from symlearn.kernel.evidence import Json
    from symlearn.readers.claim_files import ClaimFile
    from symlearn.reports.audit import Paper

_PICTURE_SECONDS = 5  # for each picture in a page


def _checked(suffixes: tuple[str, ...], *packages: str) -> Callable[[Path | None], Path | None]:
    def check(path: Path | None) -> Path | None:
        if path is not None:
            # The suffix also keeps a forgotten file name from costing the input that follows it.
            if path.suffix.lower() not in suffixes:
                raise typer.BadParameter(f"the file's name must end in {' or '.join(suffixes)}")
            require(*packages)
        return path

    return check


def _option(help: str, suffixes: tuple[str, ...], *packages: str) -> object:
    return typer.Option(metavar="FILE", dir_okay=False, callback=_checked(suffixes, *packages), help=help)


Plot = Annotated[Path | None, _option("Draw the answer, as PNG, SVG or PDF.", FORMATS, "matplotlib")]
Html = Annotated[
    Path | None, _option("Write a report in one page.", (".html", ".htm"), "jinja2", "matplotlib")
]
Latex = Annotated[Path | None, _option("Write a referee's letter, and the proofs.", (".tex",))]


def draw(path: Path | None, picture: Callable[[], Figure]) -> None:
    """An answer that has no picture is still an answer, so that leaves the exit status alone."""
    try:
        if path:
            with paused():  # a picture has a time limit of its own
                save(picture(), path)
    except Undecided as problem:
        warn(f"{path} was not written: {problem}")


def write_reports(
    papers: Sequence[Paper],
    interrupted: bool,
    html: Path | None,
    latex: Path | None,
    jobs: int,
    proofs: bool = False,
) -> None:
    if latex:
        from symlearn.reports.documents.letter import letter

        write_file(latex, letter(papers, interrupted, proofs and not interrupted))
    if html:
        from symlearn.reports.documents.page import page
        from symlearn.reports.pictures.claims import gallery

        claims = dict(finding.claim for paper in papers for finding in paper.findings if finding.claim)
        pictures = {} if interrupted else gallery(claims, _PICTURE_SECONDS, jobs)
        write_file(html, page(papers, pictures, interrupted))


@dataclass(frozen=True)
class Checked:
    """What `check` or `prove` found."""

    results: Mapping[Entry, Result]
    repairs: Mapping[Entry, list[Json]]
    explain: bool
    interrupted: bool

    def write(self, files: Sequence[ClaimFile], html: Path | None, latex: Path | None, jobs: int) -> None:
        if html or latex:
            write_reports(list(map(self._paper, files)), self.interrupted, html, latex, jobs, proofs=True)

    def _paper(self, file: ClaimFile) -> Paper:
        from symlearn.reports.audit import Paper, claim_finding

        found = {
            x: claim_finding(x, self.results[x], self.explain) for x in file.entries if x in self.results
        }
        findings = [
            replace(f, reply={**f.reply, "repairs": self.repairs.get(x, [])}) for x, f in found.items()
        ]
        return Paper.of(file.title or file.path.name, file.statements, findings)
