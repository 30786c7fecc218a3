"""`symlearn least`."""

from pathlib import Path
from typing import Annotated

import typer

from symlearn.cli.common import AsJson, Status, Timeout, emit, say
from symlearn.cli.stating import Lets, LogBase, abbreviations


def least(
    name: Annotated[str, typer.Argument(metavar="n", help="The integer variable.")],
    condition: Annotated[
        str, typer.Argument(metavar="COND", help="A condition on it; need not be monotone.")
    ],
    start: Annotated[int, typer.Option("--from", metavar="N", help="Where the search starts.")] = 1,
    let: Lets = None,
    log_base: LogBase = None,
    certificate: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a certificate.")] = None,
    timeout: Timeout = 10,
    as_json: AsJson = False,
) -> None:
    """The least integer that meets a condition, and whether all larger ones do."""
    from symlearn.claims.least.search import condition_claim, find_least
    from symlearn.reports.certificates import write_certificate
    from symlearn.reports.sizes import least_json, least_lines

    found = find_least(condition_claim(name, condition, abbreviations(let), log_base), start, timeout)
    if as_json:
        emit({"variable": name, "from": start, **least_json(found)})
    else:
        say(*least_lines(name, start, found))
    if certificate and found.certificate:
        write_certificate(certificate, certificate.stem, found.certificate)
    if found.verdict == "unknown":
        raise typer.Exit(Status.UNDECIDED)
