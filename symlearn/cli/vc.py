"""`symlearn vc`."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import symlearn
from symlearn.cli.common import (
    AsJson,
    Certificate,
    Jobs,
    Status,
    Strict,
    Timeout,
    comma_list,
    emit,
    say,
    seconds_left,
    warn,
)
from symlearn.cli.consistent import Listed, Where
from symlearn.cli.outputs import Plot, draw
from symlearn.cli.reading import POINTS, announce, reading_options
from symlearn.kernel.errors import InputError, excerpt, located
from symlearn.kernel.evidence import Json
from symlearn.readers.tables.options import Reading

if TYPE_CHECKING:
    from symlearn.concepts.consistency.answers import Unknown
    from symlearn.dimensions.formulas.results import NotShattered, Shattered
    from symlearn.dimensions.formulas.vc import FormulaVC
    from symlearn.kernel.checks.shattering import Point


@reading_options(POINTS)
def vc(
    description: Annotated[str, typer.Argument(metavar="C", help="A formula, or a built-in class.")],
    names: Annotated[
        list[str], typer.Option("--vars", metavar="x,y", help="The coordinates; other names are parameters.")
    ],
    reading: Reading,
    where: Where = None,
    dual: Annotated[bool, typer.Option("--dual", help="Let points and parameters change places.")] = False,
    file: Annotated[
        Path | None, typer.Option("--points", metavar="FILE", help="Say whether these points are shattered.")
    ] = None,
    point: Annotated[
        Listed, typer.Option(metavar="X,Y", help="The same; give it once for each point.")
    ] = None,
    growth: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=1000, help="Add the growth function, up to N points."),
    ] = None,
    certificate: Certificate = None,
    plot: Plot = None,
    jobs: Jobs = None,
    strict: Strict = False,
    timeout: Timeout = 60,
    as_json: AsJson = False,
) -> None:
    """The VC dimension of a formula: a shattered set, and the reason why no larger one exists."""
    from symlearn.concepts.catalogue import resolve
    from symlearn.concepts.consistency.answers import Unknown
    from symlearn.concepts.deadlines import deadline_after, share
    from symlearn.dimensions.formulas.points import shatters
    from symlearn.dimensions.formulas.results import NotShattered
    from symlearn.dimensions.formulas.vc import vc as search
    from symlearn.kernel.checks.shattering import Subject
    from symlearn.kernel.language.terms import variables
    from symlearn.reports.certificates import write_certificate

    if growth and (file or point):
        raise InputError(
            "--growth is for all sets of points; `symlearn splits --count` counts the labellings of one"
        )
    concepts = resolve(description, comma_list(names), where)
    if unused := [name for name in concepts.vars if name not in variables(concepts.family.written)]:
        parameters = ", ".join(concepts.parameters) or "none"
        warn(f"the class ignores {', '.join(unused)}; its parameters are {parameters}")
    subject, deadline = Subject(concepts.family, dual), deadline_after(seconds_left())
    reply: Json = {"vars": subject.family.vars, "parameters": subject.family.parameters}
    result: FormulaVC | Shattered | NotShattered | Unknown
    if file or point:
        points = _typed(point or [], len(subject.family.vars))
        if file:
            points = [*_from_file(file, reading, subject.family.vars, reply, as_json), *points]
        result = shatters(subject, points, deadline)
        if strict and isinstance(result, NotShattered) and result.why.relies_on:
            result = Unknown("Z3 reports a conflict that the kernel could not check", result.why.engine)
        _report(result, reply, as_json)
        settled = not isinstance(result, Unknown)
    else:
        result = search(subject, share(deadline, 0.4 if growth else 1), strict, jobs)
        settled = _report_dimension(result, growth, deadline, reply, as_json)
    if not isinstance(result, Unknown):
        if certificate:
            write_certificate(certificate, certificate.stem, result.certificate)
        draw(plot, partial(symlearn.plot_shattering, result))
    if not settled:
        raise typer.Exit(Status.UNDECIDED)


def _report_dimension(
    found: FormulaVC, largest: int | None, deadline: float, reply: Json, as_json: bool
) -> bool:
    """Return whether every figure is exact."""
    from symlearn.dimensions.formulas.growth import growth
    from symlearn.reports import dimensions as report

    points, witnesses = found.shattered, found.witnesses
    if not as_json:
        say(*report.formula_lines("dual_vc" if witnesses.subject.dual else "vc", found, points, witnesses))
    rows = list(growth(found, largest or 0, deadline)) if largest else []
    if as_json:
        reply = {
            **report.bounds_json(found),
            "rule": found.rule,
            **reply,
            "shattered": report.points_json(points),
        }
        reply["witnesses"] = report.witnesses_json(points, witnesses)
        emit(reply | {"growth": report.growth_json(rows, report.points_json)} if rows else reply)
    elif rows:
        say(*report.growth_lines(rows, "from the best points tried and by counting"))
    return found.exact and all(row.exact for row in rows)


def _from_file(
    file: Path, reading: Reading, names: tuple[str, ...], reply: Json, as_json: bool
) -> list[Point]:
    """Columns go by name if the header has the variables, and else by position."""
    from symlearn.readers.tables.points import read_points

    table = read_points(file, reading)
    announce(table.summary, as_json)
    reply["read"], columns = table.summary.json(), [name.casefold() for name in table.names]
    if all(name in table.names or columns.count(name.casefold()) == 1 for name in names):
        order = [table.names.index(x) if x in table.names else columns.index(x.casefold()) for x in names]
    elif len(columns) == len(names):
        order = list(range(len(names)))
    else:
        raise InputError(f"{file}: expected the columns {', '.join(names)}, not {', '.join(table.names)}")
    return [tuple(point[j] for j in order) for point in table.points]


def _typed(texts: list[str], dimension: int) -> list[Point]:
    from symlearn.concepts.points import as_point

    points = []
    for text in texts:
        with located(f"--point {excerpt(text)}"):
            points.append(as_point(text.strip("() ").replace("−", "-").split(","), dimension))
    return points


def _report(answer: Shattered | NotShattered | Unknown, reply: Json, as_json: bool) -> None:
    from symlearn.dimensions.formulas.results import NotShattered, Shattered
    from symlearn.reports.conflicts import answer_json, conflict_lines
    from symlearn.reports.dimensions import points_json, witness_lines, witnesses_json

    reply = {"verdict": answer.verdict, **reply}
    if isinstance(answer, Shattered):
        lines = ["shattered. Each labelling has a concept:", *witness_lines(answer.points, answer.witnesses)]
        if as_json:
            reply |= {
                "points": points_json(answer.points),
                "witnesses": witnesses_json(answer.points, answer.witnesses),
            }
    elif isinstance(answer, NotShattered):
        reply = {
            **answer_json(answer.why),
            **reply,
            "points": points_json(answer.points),
            "labelling": answer.labelling,
        }
        sides = [[i for i, x in enumerate(answer.labelling, 1) if x == label] for label in "10"]
        places = [sides[0][i] for i in answer.why.positive] + [sides[1][i] for i in answer.why.negative]
        lines = [f"not shattered. No concept gives the labelling {answer.labelling}:"]
        lines += conflict_lines(answer.why, places, noun="point")
    else:
        reply["reason"], lines = answer.reason, [f"unknown: {answer.reason}"]
    emit(reply) if as_json else say(*lines)
