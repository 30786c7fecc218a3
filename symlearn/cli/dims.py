"""`symlearn dims`."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symlearn.cli.common import AsJson, Status, Strict, Timeout, comma_list, emit, say, seconds_left, warn
from symlearn.cli.consistent import ClassOption, Listed, Where
from symlearn.cli.reading import POINTS, announce, class_over, reading_options
from symlearn.cli.splits import exact_rows, insist_on_completeness
from symlearn.kernel.checks.finite_dimensions import AT_A_RADIUS, TITLES
from symlearn.kernel.errors import InputError, Undecided, excerpt, located, suggestion
from symlearn.kernel.evidence import Json
from symlearn.kernel.numbers.rationals import rational_text
from symlearn.notation.numbers import number_text
from symlearn.readers.tables.options import Reading

if TYPE_CHECKING:
    from symlearn.concepts.finite import FiniteClass
    from symlearn.readers.tables.points import Table
    from symlearn.readers.tables.summary import Summary


@reading_options(POINTS)
def dims(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A 0/1 matrix with a concept in each row.")],
    reading: Reading,
    graph: Annotated[
        bool,
        typer.Option(
            "--graph", help="FILE has edges or an adjacency matrix; the concepts are closed neighbourhoods."
        ),
    ] = False,
    open_: Annotated[bool, typer.Option("--open", help="With --graph: open neighbourhoods.")] = False,
    description: ClassOption = None,
    where: Where = None,
    only: Annotated[Listed, typer.Option(metavar="NAME,...", help=f"Some of {', '.join(TITLES)}.")] = None,
    growth: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Add the growth function, up to N points.")
    ] = None,
    rademacher: Annotated[
        bool, typer.Option("--rademacher", help="Add the exact Rademacher average.")
    ] = False,
    radius: Annotated[
        str | None,
        typer.Option(metavar="EPS", help="Add the covering and packing numbers at this share of the points."),
    ] = None,
    witnesses: Annotated[bool, typer.Option("--witnesses", help="Print more of each witness.")] = False,
    certificates: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a certificate for each dimension.")
    ] = None,
    strict: Strict = False,
    timeout: Timeout = 60,
    as_json: AsJson = False,
) -> None:
    """The dimensions of a finite class. With --class, FILE has points, to which that class is restricted."""
    from symlearn.dimensions import api
    from symlearn.readers.tables.points import read_points
    from symlearn.reports.dimensions import finite_json, finite_lines, growth_json, growth_lines

    if (open_ and not graph) or (where and not description) or (graph and description):
        raise InputError("--open goes with --graph, and --where with --class; those two exclude each other")
    measures = _measures(comma_list(only))
    searches = {name: getattr(api, f"{name}_dimension") for name in measures}
    if radius is not None:
        searches |= {
            name: partial(getattr(api, f"{name}_number"), radius=api.as_radius(radius))
            for name in AT_A_RADIUS
        }
    if description:
        table = read_points(file, reading, algebraic=True)
        announce(summary := table.summary, as_json)
        concepts = _restricted(table, description, where, strict)
    else:
        concepts, summary = _read(file, reading, graph, open_)
        announce(summary, as_json)
    reply: Json = {
        "concepts": len(concepts),
        "points": len(concepts.points),
        "merged": concepts.merged,
        "read": summary.json(),
    }
    tell = (lambda *_: None) if as_json else say
    merged = f" ({concepts.merged:,} equal to an earlier one merged)" if concepts.merged else ""
    tell(f"{len(concepts):,} concept(s){merged} on {len(concepts.points):,} point(s)")
    jobs, results = len(searches) + rademacher + bool(growth), []
    for done, (measure, search) in enumerate(searches.items()):
        results.append(result := search(concepts, timeout=seconds_left() / (jobs - done)))
        reply[measure] = finite_json(result)
        tell(*finite_lines(measure, result, witnesses))
    if rademacher:
        reply["rademacher"], line = _rademacher(concepts, seconds_left() / (2 if growth else 1))
        tell(line)
    if growth:
        rows = api.growth_function(concepts, growth, timeout=seconds_left())
        reply["growth"], results = growth_json(rows), [*results, *rows]
        tell(*growth_lines(rows))
    if as_json:
        emit(reply)
    if certificates:
        from symlearn.reports.certificates import write_certificate

        for measure, result in zip(searches, results, strict=False):
            write_certificate(certificates / f"{measure}.json", measure, result.certificate)
    if strict and any("search" in result.relies_on for result in results):
        warn(
            "an upper bound rests on a search that the kernel does not replay, which --strict does not accept"
        )
        raise typer.Exit(Status.UNDECIDED)
    if not all(result.exact for result in results) or (rademacher and reply["rademacher"] is None):
        raise typer.Exit(Status.UNDECIDED)


def _rademacher(concepts: FiniteClass, seconds: float) -> tuple[str | None, str]:
    """For the JSON, and as a line."""
    from symlearn.dimensions.api import rademacher_average

    try:
        average = rademacher_average(concepts, timeout=seconds)
    except Undecided as problem:
        return None, f"Rademacher average: unknown, since {problem}"
    return rational_text(average), f"Rademacher average, with labels -1 and 1: {number_text(average)}"


def _measures(names: list[str]) -> list[str]:
    wanted = [name.lower().replace("-", "_") for name in names]
    for name in wanted:
        if name not in TITLES:
            hint = suggestion(name, TITLES) or f"; choose from {', '.join(TITLES)}"
            raise InputError(f"{excerpt(name)} is not a dimension{hint}")
    return [name for name in TITLES if name in wanted or not wanted]


def _read(file: Path, reading: Reading, graph: bool, open_: bool) -> tuple[FiniteClass, Summary]:
    from symlearn.concepts.finite import FiniteClass
    from symlearn.readers.tables.edges import read_graph
    from symlearn.readers.tables.matrices import read_matrix

    if not graph:
        return read_matrix(file, reading)
    edges, summary = read_graph(file, reading)
    neighbourhoods = {v: near if open_ else [v, *near] for v, near in edges.items()}
    with located(str(file)):
        return FiniteClass.from_sets(neighbourhoods, edges), summary


def _restricted(table: Table, description: str, where: str | None, strict: bool) -> FiniteClass:
    """A point is named by its coordinates, and a concept by its labels."""
    from symlearn.concepts.finite import FiniteClass
    from symlearn.concepts.queries.splittings import splittings

    concepts, points = class_over(table, description, where), list(dict.fromkeys(exact_rows(table)))
    listed = splittings(concepts, points, timeout=seconds_left())
    if strict and listed.engine == "z3":
        insist_on_completeness(listed.certificate(seconds_left()))
    found = FiniteClass(listed.labels)
    names = (", ".join(x if isinstance(x, str) else rational_text(x) for x in point) for point in points)
    return FiniteClass(found.labels, points=[f"({name})" for name in names], names=found.rows)
