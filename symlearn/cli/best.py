"""`symlearn best`."""

from typing import Annotated

import typer

from symlearn.claims.statements import open_claim
from symlearn.cli.common import AsJson, Certificates, Status, Strict, Timeout, emit, say, seconds_left, warn
from symlearn.cli.stating import (
    Classes,
    Constants,
    Functions,
    Given,
    Independent,
    Integers,
    Lets,
    LogBase,
    Randoms,
    Reals,
    Show,
    Vectors,
    abbreviations,
)


def best(
    name: Annotated[str, typer.Argument(metavar="c", help="The name of the constant.")],
    show: Show,
    integers: Integers = None,
    classes: Classes = None,
    real: Reals = None,
    vector: Vectors = None,
    function: Functions = None,
    random: Randoms = None,
    independent: Independent = None,
    exists: Constants = None,
    given: Given = None,
    let: Lets = None,
    log_base: LogBase = None,
    digits: Annotated[int, typer.Option(metavar="N", help="Significant digits of the enclosure.")] = 3,
    certificates: Certificates = None,
    strict: Strict = False,
    timeout: Timeout = 30,
    as_json: AsJson = False,
) -> None:
    """Enclose the best constant in a claim, between a value that is proved and one that is refuted."""
    from symlearn.claims.repair.best import best as search
    from symlearn.reports.certificates import write_certificates
    from symlearn.reports.repairs import best_json, best_lines

    claim = open_claim(
        show, given or (), integers or (), classes or (), abbreviations(let), log_base,
        real=real, vector=vector, function=function, random=random, independent=independent, exists=exists,
    )  # fmt: skip
    found = search(claim, name, digits, seconds_left(), strict)
    if as_json:
        emit({"constant": name, **best_json(found)})
    else:
        say(*best_lines(name, found))
    for warning in found.warnings:
        warn(warning)
    write_certificates(certificates, found.certificates)
    if not found.beyond:
        raise typer.Exit(Status.UNDECIDED)
