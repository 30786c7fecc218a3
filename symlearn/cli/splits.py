"""`symlearn splits`."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import ExitStack, closing
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symlearn.cli.common import (
    AsJson,
    Jobs,
    Progress,
    Scheduler,
    Status,
    Strict,
    Timeout,
    emit,
    emit_items,
    put,
    say,
    seconds_left,
)  # fmt: skip
from symlearn.cli.consistent import ClassOption, Where
from symlearn.cli.reading import POINTS, announce, class_over, reading_options
from symlearn.kernel.errors import InputError, Undecided
from symlearn.kernel.evidence import Json
from symlearn.notation.numbers import counted
from symlearn.readers.tables.options import Reading

if TYPE_CHECKING:
    from symlearn.concepts.points import Points
    from symlearn.concepts.splittings.jobs import Job
    from symlearn.readers.tables.points import Table


@reading_options(POINTS)
def splits(
    points: Annotated[Path, typer.Argument(metavar="POINTS", help="A table with a point in each row.")],
    reading: Reading,
    description: ClassOption = None,
    where: Where = None,
    count: Annotated[
        bool, typer.Option("--count", help="Count the splittings without listing them.")
    ] = False,
    open_: Annotated[
        bool, typer.Option("--open", help="Only those with no point on the boundary: the regions.")
    ] = False,
    engine: Annotated[
        str, typer.Option(metavar="auto|z3|linear", help="auto takes linear wherever it applies.")
    ] = "auto",
    certificate: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a certificate that the list is complete.")
    ] = None,
    smt2: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write, in SMT-LIB, the query for a further splitting."),
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    strict: Strict = False,
    timeout: Timeout = 600,
    as_json: AsJson = False,
) -> None:
    """List or count the labellings that a class gives the points, with a concept for each."""
    from symlearn.concepts.splittings.jobs import Job, whole_count
    from symlearn.readers.tables.points import read_points
    from symlearn.runtime.executors import cluster, processes

    if description is None:
        raise InputError("give --class with a formula or a built-in name, such as halfspaces")
    if jobs and scheduler is not None:
        raise InputError("give --jobs or --scheduler, not both")
    table = read_points(points, reading, algebraic=True)
    announce(table.summary, as_json)
    concepts = class_over(table, description, where)

    output = _Output(as_json, listed=not count)
    with processes(jobs) if scheduler is None else cluster(scheduler) as executor:
        job = Job.of(concepts.family, exact_rows(table), engine, seconds_left(), executor, open_)
        reply: Json = {"count": None, "engine": job.engine, "vars": table.names, "points": len(job.points)}
        reply["read"] = table.summary.json()
        only_counted = count and job.form and not certificate and not smt2
        parts = job.summands() if only_counted else _listed(job, output, certificate, smt2, strict)
        try:
            for part in parts:
                output.advance(part)
            reply |= {"count": whole_count(output.total), "bounds": _bounds(job, output.labellings)}
        except InputError:
            raise
        except Undecided as problem:
            reply |= {"at_least": int(output.total), "reason": str(problem)}
    output.finish(reply)
    if reply["count"] is None:
        raise typer.Exit(Status.UNDECIDED)


class _Output:
    """The listing on standard output, and progress on standard error, which is rare in a log."""

    def __init__(self, as_json: bool, listed: bool) -> None:
        self.as_json, self.listed, self.begun = as_json, listed, False
        self.total, self.labellings = Fraction(0), list[str]()
        self.progress = Progress(None, "splittings", logged=True)

    def write(self, listing: str) -> None:
        if self.as_json:
            emit_items("splittings", listing)
        else:
            put(f"{listing}\n")
        self.begun = True

    def advance(self, part: Fraction | int) -> None:
        self.total += part
        self.progress.advance(int(self.total) - self.progress.done)

    def finish(self, reply: Json) -> None:
        if self.as_json:
            emit({"splittings": [], **reply} if self.listed and not self.begun else reply)
        else:
            say(*_summary(reply))


def exact_rows(table: Table) -> Points | list[tuple[Fraction | str, ...]]:
    """The points, with the text of each cell such as sqrt(3)/2."""
    if not table.irrational:
        return table.points
    return [
        tuple(table.irrational.get((i, j), x) for j, x in enumerate(point))
        for i, point in enumerate(table.points)
    ]


def insist_on_completeness(ending: Json) -> None:
    """For --strict: the kernel must be able to check that no labelling is missing."""
    if any(conflict["refutation"] == "z3" for conflict in ending.get("conflicts", ())):
        raise Undecided("that there is no other splitting rests on Z3's word")


def _listed(
    job: Job, output: _Output, certificate: Path | None, smt2: Path | None, strict: bool
) -> Iterator[int]:
    """Write each batch wherever it is wanted, and yield its size."""
    from symlearn.reports.files import drafting
    from symlearn.reports.splittings import Wanted, smt2_heading
    from symlearn.runtime.executors import results

    listing = ("json" if output.as_json else "text") if output.listed else None
    wanted, separator = Wanted(listing, bool(certificate), bool(smt2), labellings=not job.form), ""
    tasks = (partial(wanted.render, part) for batch in job.batches() for part in batch.parts())
    with ExitStack() as script, ExitStack() as evidence:
        if smt2:
            (add_to_script := script.enter_context(drafting(smt2)))(smt2_heading(job))
        if certificate:
            add_to_evidence = evidence.enter_context(drafting(certificate))
            add_to_evidence(f'{json.dumps(job.heading())[:-1]}, "splittings": [\n')
        failure = None
        try:
            with closing(results(tasks, job.executor if job.form else None, job.deadline)) as batches:
                for batch in batches:
                    if listing:
                        output.write(batch.listing)
                    if smt2:
                        add_to_script(batch.smt2)
                    if certificate:
                        add_to_evidence(separator + batch.certificate)
                    separator = ",\n"
                    output.labellings += batch.labellings
                    yield batch.count
        except Undecided as problem:
            failure = problem
        if smt2:  # the query is most useful when Z3 could not finish
            add_to_script("(check-sat)\n")
            script.close()
        if failure:
            raise failure
        ending = job.ending(output.labellings, job.deadline) if certificate or strict else {}
        if strict:
            insist_on_completeness(ending)
        if certificate:
            add_to_evidence(f"\n], {json.dumps(ending)[1:]}\n" if ending else "\n]}\n")


def _bounds(job: Job, labellings: list[str]) -> Json:
    """Sauer's bound needs a VC dimension: a linear class's rank, or that of the labellings found."""
    from math import comb, inf

    import numpy as np

    from symlearn.concepts.splittings.linear import bounds
    from symlearn.kernel.checks.geometry.lifting import lifting
    from symlearn.solvers.arrangements.arithmetic import primitive

    homogeneous = np.column_stack([job.points.numerators, job.points.denominators])
    distinct = len(set(map(tuple, primitive(homogeneous, axis=1).tolist())))
    if form := lifting(job.family):
        vc, cover = bounds(form, job.points, inf)
    else:
        from symlearn.dimensions.api import vc_dimension

        vc, cover = vc_dimension(labellings, timeout=2).upper if labellings and distinct else 0, None
    return {"vc": vc, "sauer": sum(comb(distinct, k) for k in range(vc + 1)), "cover": cover}


def _summary(reply: Json) -> list[str]:
    scope = f"of {counted(reply['points'], 'point')}, {reply['engine']} engine"
    if reply["count"] is None:
        return [f"unknown: {reply['reason']}. There are at least {reply['at_least']:,} splittings {scope}."]
    found = reply["bounds"]
    return [
        f"{counted(reply['count'], 'splitting')} {scope}.",
        f"Sauer's bound for VC dimension at most {found['vc']} is {found['sauer']:,}.",
        *([f"Cover's bound is {found['cover']:,}."] if found["cover"] else []),
    ]
