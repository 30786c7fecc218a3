"""`symlearn check`."""

from pathlib import Path
from typing import Annotated

import typer

from symlearn.cli.claims import Explain, Options, report
from symlearn.cli.common import AsJson, Certificates, Jobs, Scheduler, Strict, Timeout
from symlearn.cli.outputs import Checked, Html, Latex
from symlearn.cli.repair import Repair
from symlearn.kernel.errors import InputError
from symlearn.readers.claim_files import read_claim_files


def check(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Claim files, folders of them, or LaTeX papers.")
    ],
    log_base: Annotated[
        str | None, typer.Option(metavar="B", help="The base of a bare \\log in a paper.")
    ] = None,
    timeout: Timeout = 10,
    jobs: Jobs = None,
    certificates: Certificates = None,
    strict: Strict = False,
    explain: Explain = False,
    repair: Repair = False,
    scheduler: Scheduler = None,
    html: Html = None,
    latex: Latex = None,
    as_json: AsJson = False,
) -> None:
    """Prove or refute the claims in files. The timeout is per claim."""
    options = Options(timeout, jobs, certificates, strict, scheduler, repair)
    if papers := [path for path in paths if path.suffix.lower() == ".tex"]:
        from symlearn.cli.papers import Wanted, check_papers

        others = [path for path in paths if path not in papers]
        check_papers(papers, others, log_base, options, Wanted(explain, as_json, html, latex))
    if log_base is not None:
        raise InputError("--log-base is for a paper; in a claim file, give the claim a log_base")
    files = read_claim_files(paths)
    origins = {entry: file.path for file in files for entry in file.entries}

    def keep(checked: Checked) -> None:
        checked.write(files, html, latex, options.processes)

    report(list(origins), options, explain, as_json, origins, keep)
