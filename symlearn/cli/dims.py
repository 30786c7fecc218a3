"""`symlearn dims`."""

from __future__ import annotations

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from symlearn.cli.common import AsJson, Status, Timeout, comma_list, emit, say, warn
from symlearn.cli.consistent import ClassOption, Listed, Where, note_unused
from symlearn.kernel.checks.finite_dimensions import TITLES
from symlearn.kernel.errors import InputError, excerpt, located, suggestion

if TYPE_CHECKING:
    from symlearn.concepts.finite import FiniteClass


def dims(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A 0/1 matrix with a concept in each row.")],
    graph: Annotated[
        bool, typer.Option("--graph", help="FILE lists edges; the concepts are closed neighbourhoods.")
    ] = False,
    open_: Annotated[bool, typer.Option("--open", help="With --graph: open neighbourhoods.")] = False,
    description: ClassOption = None,
    where: Where = None,
    only: Annotated[Listed, typer.Option(metavar="NAME,...", help=f"Some of {', '.join(TITLES)}.")] = None,
    growth: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Add the growth function, up to N points.")
    ] = None,
    witnesses: Annotated[bool, typer.Option("--witnesses", help="Print more of each witness.")] = False,
    certificates: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a certificate for each dimension.")
    ] = None,
    timeout: Timeout = 60,
    as_json: AsJson = False,
) -> None:
    """The dimensions of a finite class. With --class, FILE has points, to which that class is restricted."""
    from symlearn.dimensions import api
    from symlearn.reports.dimensions import finite_json, finite_lines, growth_json, growth_lines

    if (open_ and not graph) or (where and not description) or (graph and description):
        raise InputError("--open goes with --graph, and --where with --class; those two exclude each other")
    measures = _measures(comma_list(",".join(only or ())))
    concepts = _restricted(file, description, where, timeout) if description else _read(file, graph, open_)
    reply: dict[str, Any] = {
        "concepts": len(concepts),
        "points": len(concepts.points),
        "merged": concepts.merged,
    }
    tell = (lambda _: None) if as_json else say
    merged = f" ({concepts.merged:,} equal to an earlier one merged)" if concepts.merged else ""
    tell(f"{len(concepts):,} concept(s){merged} on {len(concepts.points):,} point(s)")
    deadline, jobs, results = time.monotonic() + timeout, len(measures) + bool(growth), []
    for done, measure in enumerate(measures):
        seconds = max(deadline - time.monotonic(), 1e-3) / (jobs - done)
        results.append(result := getattr(api, f"{measure}_dimension")(concepts, timeout=seconds))
        reply[measure] = finite_json(result)
        tell("\n".join(finite_lines(measure, result, witnesses)))
    if growth:
        rows = api.growth_function(concepts, growth, timeout=max(deadline - time.monotonic(), 1e-3))
        reply["growth"], results = growth_json(rows), [*results, *rows]
        tell("\n".join(growth_lines(rows)))
    if as_json:
        emit(reply)
    if certificates:
        from symlearn.reports.certificates import write_certificate

        for measure, result in zip(measures, results, strict=False):
            write_certificate(certificates / f"{measure}.json", measure, result.certificate)
    if not all(result.exact for result in results):
        raise typer.Exit(Status.UNDECIDED)


def _measures(names: list[str]) -> list[str]:
    wanted = [name.lower().replace("-", "_") for name in names]
    for name in wanted:
        if name not in TITLES:
            hint = suggestion(name, TITLES) or f"; choose from {', '.join(TITLES)}"
            raise InputError(f"{excerpt(name)} is not a dimension{hint}")
    return [name for name in TITLES if name in wanted or not wanted]


def _read(file: Path, graph: bool, open_: bool) -> FiniteClass:
    from symlearn.concepts.finite import FiniteClass
    from symlearn.readers.edges import lookalikes, read_edges
    from symlearn.readers.matrices import read_matrix

    if not graph:
        return read_matrix(file)
    edges = read_edges(file)
    if pair := lookalikes(edges):
        warn(f"note: {excerpt(pair[0])} and {excerpt(pair[1])} are read as different nodes")
    with located(str(file)):
        return FiniteClass.from_sets({v: near if open_ else [v, *near] for v, near in edges.items()}, edges)


def _restricted(file: Path, description: str, where: str | None, timeout: float) -> FiniteClass:
    """A point is named by its coordinates, and a concept by its labels."""
    from symlearn.concepts.catalogue import resolve
    from symlearn.concepts.finite import FiniteClass
    from symlearn.concepts.splittings.listing import splittings
    from symlearn.kernel.checks.shattering import point_text
    from symlearn.readers.tables import read_points

    table = read_points(file)
    concepts, points = resolve(description, table.names, where), list(dict.fromkeys(table.points))
    note_unused(concepts)
    found = FiniteClass(splittings(concepts, points, timeout=timeout).labels)
    return FiniteClass(found.labels, points=map(point_text, points), names=found.rows)
