"""`symlearn check`."""

from pathlib import Path
from typing import Annotated

import typer

from symlearn.cli.claims import Explain, Options, report
from symlearn.cli.common import AsJson, Certificates, Jobs, Scheduler, Strict, Timeout
from symlearn.cli.outputs import Checked, Html, Latex
from symlearn.cli.repair import Repair
from symlearn.readers.claim_files import read_claim_files


def check(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Claim files, or folders of them.")],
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
    files = read_claim_files(paths)
    origins = {entry: file.path for file in files for entry in file.entries}
    options = Options(timeout, jobs, certificates, strict, scheduler, repair)

    def keep(checked: Checked) -> None:
        checked.write(files, html, latex, options.processes)

    report(list(origins), options, explain, as_json, origins, keep)
