"""`symlearn best`."""

from pathlib import Path
from typing import Annotated

import typer

from symlearn.claims.statements import open_claim
from symlearn.cli.claims import Strict
from symlearn.cli.common import AsJson, Status, Timeout, comma_list, emit, say
from symlearn.cli.stating import Classes, Given, Integers, Lets, LogBase, abbreviations


def best(
    name: Annotated[str, typer.Argument(metavar="c", help="The name of the constant.")],
    show: Annotated[str, typer.Argument(metavar="SHOW", help="The claim. Undeclared names are real.")],
    integers: Integers = None,
    classes: Classes = None,
    given: Given = None,
    let: Lets = None,
    log_base: LogBase = None,
    digits: Annotated[int, typer.Option(metavar="N", help="Significant digits of the enclosure.")] = 3,
    certificates: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write holds.json, fails.json and beyond.json there.")
    ] = None,
    strict: Strict = False,
    timeout: Timeout = 30,
    as_json: AsJson = False,
) -> None:
    """Enclose the best constant in a claim, between a value that is proved and one that is refuted."""
    from symlearn.claims.repair.best import best as search
    from symlearn.reports.certificates import write_certificate
    from symlearn.reports.repairs import best_json, best_lines

    whole, finite = (comma_list(",".join(names or ())) for names in (integers, classes))
    claim = open_claim(show, given or (), whole, finite, abbreviations(let or []), log_base)
    found = search(claim, name, digits, timeout, strict)
    if as_json:
        emit({"constant": name, **best_json(found)})
    else:
        say(*best_lines(name, found))
    for part, certificate in found.certificates.items():
        if certificates:
            write_certificate(certificates / f"{part}.json", part, certificate)
    if not found.beyond:
        raise typer.Exit(Status.UNDECIDED)
