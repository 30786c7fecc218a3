"""`symlearn least`."""

from typing import Annotated

import typer

from symlearn.cli.common import AsJson, Certificate, Status, Strict, Timeout, emit, say, seconds_left, warn
from symlearn.cli.stating import Lets, LogBase, abbreviations


def least(
    name: Annotated[str, typer.Argument(metavar="n", help="The integer variable.")],
    condition: Annotated[
        str, typer.Argument(metavar="COND", help="A condition on it; need not be monotone.")
    ],
    start: Annotated[int, typer.Option("--from", metavar="N", help="Where the search starts.")] = 1,
    let: Lets = None,
    log_base: LogBase = None,
    certificate: Certificate = None,
    strict: Strict = False,
    timeout: Timeout = 10,
    as_json: AsJson = False,
) -> None:
    """The least integer that meets a condition, and whether all larger ones do."""
    from symlearn.claims.cautions import claim_warnings
    from symlearn.claims.least.search import condition_claim, find_least
    from symlearn.notation.spelling import standard_name
    from symlearn.reports.certificates import write_certificate
    from symlearn.reports.sizes import least_json, least_lines

    name = standard_name(name)
    claim = condition_claim(name, condition, abbreviations(let), log_base)
    for warning in claim_warnings(claim):
        warn(warning)
    found = find_least(claim, start, seconds_left(), strict)
    if as_json:
        emit({"variable": name, "from": start, **least_json(found)})
    else:
        say(*least_lines(name, start, found))
    if certificate and found.certificate:
        write_certificate(certificate, certificate.stem, found.certificate)
    if found.verdict == "unknown":
        raise typer.Exit(Status.UNDECIDED)
