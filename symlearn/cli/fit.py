"""`symlearn fit`."""

from pathlib import Path
from typing import Annotated

import typer

from symlearn.cli.common import AsJson, Certificate, Status, Strict, Timeout, emit, say, seconds_left, warn
from symlearn.cli.consistent import ClassOption, Engine, Where, file_lines
from symlearn.cli.reading import LABELLED, announce, class_over, reading_options
from symlearn.kernel.errors import InputError
from symlearn.notation.numbers import counted
from symlearn.readers.tables.options import Reading

_MOST_LINES = 30  # that are named in the text


@reading_options(LABELLED)
def fit(
    data: Annotated[Path, typer.Argument(metavar="DATA", help="A table of labelled points.")],
    reading: Reading,
    description: ClassOption = None,
    where: Where = None,
    engine: Engine = "auto",
    certificate: Certificate = None,
    strict: Strict = False,
    timeout: Timeout = 60,
    as_json: AsJson = False,
) -> None:
    """Find the concept that gets the fewest rows wrong, and show that none does better."""
    from symlearn.concepts.deadlines import deadline_after
    from symlearn.concepts.fitting.errors import fewest_errors
    from symlearn.kernel.checks.finite_dimensions import range_text
    from symlearn.readers.tables.points import read_sample
    from symlearn.reports.certificates import write_certificate

    if description is None:
        raise InputError("give --class with a formula or a built-in name, such as halfspaces")
    table, sample = read_sample(data, reading)
    announce(table.summary, as_json)
    family = class_over(table, description, where).family
    found = fewest_errors(family, sample, engine, deadline_after(seconds_left()))
    lines = file_lines(found, table, sample)
    if as_json:
        emit(
            {
                "errors": {"lower": found.lower, "upper": found.upper},
                "concept": str(found.concept),
                "parameters": found.certificate["parameters"],
                "lines": lines,
                "engine": found.engine,
                "relies_on": found.relies_on,
                "vars": table.names,
                "read": table.summary.json(),
            }
        )
    else:
        errors, rows = range_text(found.lower, found.upper), counted(len(sample), "row")
        say(f"fewest errors: {errors} ({rows}, {found.engine} engine). This concept makes {found.upper}:")
        say(f"  {found.concept}")
        if wrong := sorted(lines["positive"] + lines["negative"]):
            listed = ", ".join(map(str, wrong[:_MOST_LINES]))
            more = f" and {len(wrong) - _MOST_LINES:,} more" if len(wrong) > _MOST_LINES else ""
            say(f"It is wrong on {'lines' if wrong[1:] else 'line'} {listed}{more}.")
        if found.relies_on:
            say("The lower bound rests on Z3's word.")
    if certificate:
        write_certificate(certificate, data.stem, found.certificate)
    if strict and found.relies_on:
        warn("the lower bound rests on Z3's word, which --strict does not accept")
    if not found.exact or (strict and found.relies_on):
        raise typer.Exit(Status.UNDECIDED)
