"""`symlearn consistent`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symlearn.cli.common import AsJson, Certificate, Status, Strict, Timeout, emit, say, seconds_left
from symlearn.cli.outputs import Plot, draw
from symlearn.cli.reading import LABELLED, announce, class_over, reading_options
from symlearn.kernel.errors import InputError
from symlearn.kernel.numbers.rationals import rational_text
from symlearn.notation.numbers import decimal_text
from symlearn.readers.tables.options import Reading

if TYPE_CHECKING:
    from symlearn.concepts.consistency.answers import Answer, Impossible, Sample
    from symlearn.concepts.fitting.errors import Fit
    from symlearn.readers.tables.points import Table

_BUILT_IN = (
    "halfspaces, polynomials:K, balls, boxes, thresholds, intervals[:K], stumps, polygons:K, trees:DEPTH"
)
ClassOption = Annotated[str | None, typer.Option("--class", metavar="C", help=f"A formula, or {_BUILT_IN}.")]
Where = Annotated[str | None, typer.Option(metavar="COND", help="A condition on the class's parameters.")]
Engine = Annotated[
    str, typer.Option(metavar="auto|linear|cases|z3", help="auto takes the first that applies.")
]
Listed = list[str] | None


@reading_options(LABELLED)
def consistent(
    data: Annotated[Path, typer.Argument(metavar="DATA", help="A table of labelled points.")],
    reading: Reading,
    description: ClassOption = None,
    where: Where = None,
    least_degree: Annotated[
        bool,
        typer.Option("--least-degree", help="In place of a class: find the least polynomials:K that fits."),
    ] = False,
    widest: Annotated[
        bool, typer.Option("--widest", help="With halfspaces: find the greatest Euclidean margin.")
    ] = False,
    engine: Engine = "auto",
    certificate: Certificate = None,
    smt2: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the query in SMT-LIB.")] = None,
    plot: Plot = None,
    strict: Strict = False,
    timeout: Timeout = 60,
    as_json: AsJson = False,
) -> None:
    """Find a concept that fits labelled points, or a few rows that none fits."""
    from symlearn.concepts.consistency.answers import Impossible, Unknown
    from symlearn.concepts.consistency.engines import decide
    from symlearn.concepts.deadlines import deadline_after
    from symlearn.concepts.fitting.margin import Widest, search_widest
    from symlearn.concepts.queries.consistency import query
    from symlearn.concepts.queries.degree import LeastDegree, search_degree
    from symlearn.readers.tables.points import read_sample
    from symlearn.reports.certificates import write_certificate
    from symlearn.reports.conflicts import answer_json, conflict_lines
    from symlearn.reports.files import write_file

    if least_degree and (where or smt2 or description not in (None, "polynomials")):
        raise InputError("--least-degree chooses the class itself, so it takes no --class, --where or --smt2")
    if widest and (least_degree or where or (description or "halfspaces").strip().lower() != "halfspaces"):
        raise InputError("--widest is for --class halfspaces, with no --where or --least-degree")
    if not (least_degree or widest) and description is None:
        raise InputError(f"give --least-degree, or --class with a formula or one of {_BUILT_IN}")
    table, sample = read_sample(data, reading)
    announce(table.summary, as_json)
    found: Answer | LeastDegree | Widest
    if least_degree:
        found = search_degree(table.names, sample, engine, deadline_after(seconds_left()))
    else:
        concepts = class_over(table, description or "halfspaces", where)
        if smt2:
            write_file(smt2, query(concepts, sample))
        deadline = deadline_after(seconds_left())
        if widest:
            found = search_widest(concepts.vars, sample, engine, deadline)
        else:
            found = decide(concepts.family, engine, sample, (), deadline)[0]
    conflict = found.below if isinstance(found, LeastDegree) else found
    if strict and isinstance(conflict, Impossible) and conflict.relies_on:
        found = Unknown("Z3 reports a conflict that the kernel could not check", conflict.engine)

    answer: Answer = found.realized if isinstance(found, LeastDegree | Widest) else found
    reply = {**answer_json(answer), "vars": table.names, "read": table.summary.json()}
    report = [_headline(answer, sample, least_degree)]
    if isinstance(answer, Impossible):
        reply["lines"] = lines = file_lines(answer, table, sample)
        report += conflict_lines(answer, lines["positive"] + lines["negative"])[: 3 if least_degree else None]
    elif not isinstance(answer, Unknown):
        report.append(f"  {answer.concept}")
    if isinstance(found, LeastDegree):
        reply |= {"degree": found.degree, "below": None}
        report.append(f"The least degree is {found.degree}.")
        if found.below is not None:
            lines = file_lines(found.below, table, sample)
            reply["below"] = {**answer_json(found.below), "lines": lines}
            report[-1] += f" No polynomial of degree {found.degree - 1} fits these rows:"
            report += conflict_lines(found.below, lines["positive"] + lines["negative"])
    if isinstance(found, Widest):
        reply["margin"] = {"lower": rational_text(found.lower), "upper": rational_text(found.upper)}
        lower, upper = decimal_text(found.lower), decimal_text(found.upper)
        report.append(f"Its margin is at least {lower}, and no halfspace has more than {upper}.")
    emit(reply) if as_json else say(*report)
    if isinstance(found, Unknown):
        raise typer.Exit(Status.UNDECIDED)
    if certificate:
        write_certificate(certificate, data.stem, found.certificate)
    if plot and not isinstance(answer, Unknown):
        from symlearn.reports.pictures.classes import separator

        draw(plot, lambda: separator(answer, sample, table.names))
    if isinstance(found, Widest) and not found.tight:
        raise typer.Exit(Status.UNDECIDED)


def _headline(answer: Answer, sample: Sample, any_degree: bool) -> str:
    from symlearn.concepts.consistency.answers import Impossible, Unknown

    ones = int(sample.labels.sum())
    rows = f"{ones:,} positive and {len(sample) - ones:,} negative rows, {answer.engine} engine"
    if isinstance(answer, Unknown):
        return f"unknown ({rows}): {answer.reason}"
    if not isinstance(answer, Impossible):
        return f"consistent ({rows}). This concept fits them all:"
    problem = (
        "No degree fits, since one point has both labels" if any_degree else "No concept fits these rows"
    )
    return f"inconsistent ({rows}). {problem}:"


def file_lines(rows: Impossible | Fit, table: Table, sample: Sample) -> dict[str, list[int]]:
    """Where the rows of a conflict, or the errors of a concept, are in the file."""
    import numpy as np

    lines = np.array(table.lines)
    return {
        "positive": lines[sample.labels][list(rows.positive)].tolist(),
        "negative": lines[~sample.labels][list(rows.negative)].tolist(),
    }
