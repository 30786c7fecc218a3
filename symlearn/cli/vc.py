"""`symlearn vc`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import symlearn
from symlearn.cli.common import AsJson, Status, Timeout, comma_list, emit, say, warn
from symlearn.cli.consistent import Listed, Where
from symlearn.cli.outputs import Plot, draw
from symlearn.kernel.errors import InputError, excerpt, located

if TYPE_CHECKING:
    from symlearn.concepts.consistency.answers import Unknown
    from symlearn.dimensions.formulas.results import NotShattered, Shattered
    from symlearn.kernel.checks.shattering import Point

_POLYNOMIAL = (
    "Only polynomial comparisons, joined by and, or and not, have a VC dimension that can be computed here. "
    "Write abs(u) <= r as -r <= u <= r, and square away a sqrt."
)


def vc(
    description: Annotated[str, typer.Argument(metavar="C", help="A formula, or a built-in class.")],
    names: Annotated[
        list[str], typer.Option("--vars", metavar="x,y", help="The coordinates; other names are parameters.")
    ],
    where: Where = None,
    dual: Annotated[bool, typer.Option("--dual", help="Let points and parameters change places.")] = False,
    file: Annotated[
        Path | None, typer.Option("--points", metavar="FILE", help="Say whether these points are shattered.")
    ] = None,
    point: Annotated[
        Listed, typer.Option(metavar="X,Y", help="The same; give it once for each point.")
    ] = None,
    certificate: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a certificate.")] = None,
    plot: Plot = None,
    timeout: Timeout = 60,
    as_json: AsJson = False,
) -> None:
    """The VC dimension of a formula: a shattered set, and the reason why no larger one exists."""
    from symlearn.concepts.catalogue import resolve
    from symlearn.concepts.consistency.answers import Unknown
    from symlearn.concepts.deadlines import deadline_after
    from symlearn.dimensions.api import shatters
    from symlearn.dimensions.formulas.vc import vc as search
    from symlearn.kernel.checks.shattering import Subject
    from symlearn.kernel.language.terms import variables
    from symlearn.reports.dimensions import bounds_json, formula_lines, points_json, witnesses_json

    if file and certificate and file.resolve() == certificate.resolve():
        raise InputError("--points and --certificate must be different files")
    try:
        concepts = resolve(description, comma_list(",".join(names)), where)
    except InputError as error:
        calls = re.search(r"\b(?!(?:and|or|not)\b)[a-z]{2,}\d*\(", description)
        raise InputError(f"{error}\n{_POLYNOMIAL}" if calls else error) from None
    if unused := [name for name in concepts.vars if name not in variables(concepts.family.formula)]:
        parameters = ", ".join(concepts.parameters) or "none"
        warn(f"the class ignores {', '.join(unused)}; its parameters are {parameters}")
    subject = Subject(concepts.family, dual)
    reply: dict[str, Any] = {"vars": subject.family.vars, "parameters": subject.family.parameters}
    result: Any
    if file or point:
        result = shatters(concepts, _points(file, point or [], reply["vars"]), dual=dual, timeout=timeout)
        _report(result, reply, as_json)
        settled = not isinstance(result, Unknown)
    else:
        result = search(subject, deadline_after(timeout))
        points, witnesses, settled = result.shattered, result.witnesses, result.exact
        if as_json:
            listed = {"shattered": points_json(points), "witnesses": witnesses_json(points, witnesses)}
            emit({**bounds_json(result), "rule": result.rule, **reply, **listed})
        else:
            say(*formula_lines("dual_vc" if dual else "vc", result, points, witnesses))
    if certificate and not isinstance(result, Unknown):
        from symlearn.reports.certificates import write_certificate

        write_certificate(certificate, certificate.stem, result.certificate)
    if not isinstance(result, Unknown):
        draw(plot, lambda: symlearn.plot_shattering(result))
    if not settled:
        raise typer.Exit(Status.UNDECIDED)


def _points(file: Path | None, typed: list[str], names: tuple[str, ...]) -> list[Point]:
    from symlearn.concepts.points import as_point
    from symlearn.readers.tables.points import read_points

    points = []
    if file:
        table = read_points(file)
        columns = [name.casefold() for name in table.names]
        # Columns go by name if the header has the variables, and else by position.
        if all(name in table.names or columns.count(name.casefold()) == 1 for name in names):
            order = [table.names.index(x) if x in table.names else columns.index(x.casefold()) for x in names]
        elif len(columns) == len(names):
            order = list(range(len(names)))
        else:
            raise InputError(f"{file}: expected the columns {', '.join(names)}, not {', '.join(table.names)}")
        points += [tuple(point[j] for j in order) for point in table.points]
    for text in typed:
        with located(f"--point {excerpt(text)}"):
            points.append(as_point(text.strip("() ").replace("−", "-").split(","), len(names)))
    return points


def _report(answer: Shattered | NotShattered | Unknown, reply: dict[str, Any], as_json: bool) -> None:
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
