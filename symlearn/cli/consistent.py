"""`symlearn consistent`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symlearn.cli.common import AsJson, Status, Timeout, comma_list, emit, say, warn
from symlearn.cli.outputs import Plot, draw
from symlearn.kernel.errors import InputError

if TYPE_CHECKING:
    from symlearn.concepts.classes import ConceptClass
    from symlearn.concepts.consistency.answers import Answer, Impossible, Sample
    from symlearn.readers.tables import Table

_BUILT_IN = "halfspaces, polynomials:K, balls, boxes, thresholds, intervals[:K]"
ClassOption = Annotated[str | None, typer.Option("--class", metavar="C", help=f"A formula, or {_BUILT_IN}.")]
Where = Annotated[str | None, typer.Option(metavar="COND", help="A condition on the class's parameters.")]
Engine = Annotated[str, typer.Option(metavar="auto|z3|linear", help="auto takes linear wherever it applies.")]
Listed = list[str] | None


def consistent(
    data: Annotated[Path, typer.Argument(metavar="DATA", help="A CSV or TSV file of labelled points.")],
    description: ClassOption = None,
    where: Where = None,
    least_degree: Annotated[
        bool,
        typer.Option("--least-degree", help="In place of a class: find the least polynomials:K that fits."),
    ] = False,
    label: Annotated[
        str | None, typer.Option(metavar="COL", help="The column of labels; else the last.")
    ] = None,
    positive: Annotated[Listed, typer.Option(metavar="V,...", help="The labels of positive rows.")] = None,
    negative: Annotated[Listed, typer.Option(metavar="V,...", help="The labels of negative rows.")] = None,
    columns: Annotated[
        Listed, typer.Option(metavar="COL,...", help="The coordinates; else all others.")
    ] = None,
    engine: Engine = "auto",
    certificate: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a certificate.")] = None,
    smt2: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the query in SMT-LIB.")] = None,
    plot: Plot = None,
    timeout: Timeout = 60,
    as_json: AsJson = False,
) -> None:
    """Find a concept that fits labelled points, or a few rows that none fits."""
    from symlearn.concepts.catalogue import resolve
    from symlearn.concepts.consistency.answers import Impossible, Unknown
    from symlearn.concepts.consistency.decide import deadline_after, decide, query
    from symlearn.concepts.consistency.degree import LeastDegree, search_degree
    from symlearn.concepts.lifting import choose
    from symlearn.readers.tables import read_sample
    from symlearn.reports.certificates import write_certificate
    from symlearn.reports.conflicts import answer_json, conflict_lines
    from symlearn.reports.files import write_file

    if least_degree and (where or smt2 or description not in (None, "polynomials")):
        raise InputError("--least-degree chooses the class itself, so it takes no --class, --where or --smt2")
    if not least_degree and description is None:
        raise InputError(f"give --least-degree, or --class with a formula or one of {_BUILT_IN}")
    outputs = [path.resolve() for path in (certificate, smt2) if path]
    if len({data.resolve(), *outputs}) <= len(outputs):
        raise InputError("the data, --certificate and --smt2 must be different files")
    ones, zeros, chosen = (comma_list(",".join(x or ())) for x in (positive, negative, columns))
    table, sample = read_sample(data, label, ones, zeros, chosen)
    found: Answer | LeastDegree
    if least_degree:
        found = search_degree(table.names, sample, engine, deadline_after(timeout))
    else:
        concepts = resolve(description or "", table.names, where)
        form = choose(concepts, engine)
        note_unused(concepts)
        if smt2:
            write_file(smt2, query(concepts, sample))
        found = decide(concepts, form, sample, (), deadline_after(timeout))[0]

    answer: Answer = found.realized if isinstance(found, LeastDegree) else found
    reply = {**answer_json(answer), "vars": table.names}
    report = [_headline(answer, sample, least_degree)]
    if isinstance(answer, Impossible):
        reply["lines"] = lines = _lines(answer, table, sample)
        report += conflict_lines(answer, lines["positive"] + lines["negative"])[: 3 if least_degree else None]
    elif not isinstance(answer, Unknown):
        report.append(f"  {answer.concept}")
    if isinstance(found, LeastDegree):
        reply |= {"degree": found.degree, "below": None}
        report.append(f"The least degree is {found.degree}.")
        if found.below is not None:
            lines = _lines(found.below, table, sample)
            reply["below"] = {**answer_json(found.below), "lines": lines}
            report[-1] += f" No polynomial of degree {found.degree - 1} fits these rows:"
            report += conflict_lines(found.below, lines["positive"] + lines["negative"])
    report += [table.note] * bool(table.note)
    report += [f"{name} is the column {heading!r}." for heading, name in table.renamed.items()][:10]
    emit(reply) if as_json else say("\n".join(report))
    if isinstance(found, Unknown):
        raise typer.Exit(Status.UNDECIDED)
    if certificate:
        write_certificate(certificate, data.stem, found.certificate)
    if plot and not isinstance(answer, Unknown):
        from symlearn.reports.pictures.classes import separator

        draw(plot, lambda: separator(answer, sample, table.names))


def note_unused(concepts: ConceptClass) -> None:
    """A misspelt column becomes a parameter, and so changes the question."""
    from symlearn.kernel.language.terms import variables

    used = variables(concepts.family.formula)
    if unused := [name for name in concepts.vars if name not in used]:
        warn(
            f"note: the class ignores the column(s) {', '.join(unused[:10])}; "
            f"its parameters are {', '.join(concepts.parameters[:20]) or 'none'}"
        )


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


def _lines(conflict: Impossible, table: Table, sample: Sample) -> dict[str, list[int]]:
    """Where the rows of a conflict are in the file."""
    import numpy as np

    lines = np.array(table.lines)
    return {
        "positive": lines[sample.labels][list(conflict.positive)].tolist(),
        "negative": lines[~sample.labels][list(conflict.negative)].tolist(),
    }
