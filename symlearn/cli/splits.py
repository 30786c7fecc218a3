"""`symlearn splits`."""

from __future__ import annotations

import json
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symlearn.cli.common import AsJson, Status, Timeout, comma_list, emit, say, warn
from symlearn.cli.consistent import ClassOption, Engine, Listed, Where, note_unused
from symlearn.kernel.errors import InputError, Undecided
from symlearn.kernel.evidence import FORMAT, Json

if TYPE_CHECKING:
    from symlearn.concepts.splittings.listing import Job


def splits(
    points: Annotated[
        Path, typer.Argument(metavar="POINTS", help="A CSV or TSV file with a point in each row.")
    ],
    description: ClassOption = None,
    where: Where = None,
    columns: Annotated[Listed, typer.Option(metavar="COL,...", help="The coordinates; else all.")] = None,
    count: Annotated[
        bool, typer.Option("--count", help="Count the splittings without listing them.")
    ] = False,
    engine: Engine = "auto",
    certificate: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a certificate that the list is complete.")
    ] = None,
    smt2: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write, in SMT-LIB, the query for a further splitting."),
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=1024, metavar="N", help="Processes; else one for each core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run the tasks on this Dask scheduler.")
    ] = None,
    timeout: Timeout = 600,
    as_json: AsJson = False,
) -> None:
    """List or count the labellings that a class gives the points, with a concept for each."""
    from symlearn.concepts.catalogue import resolve
    from symlearn.concepts.splittings.listing import Job, whole_count
    from symlearn.readers.tables import read_points
    from symlearn.runtime.executors import cluster, processes

    if description is None:
        raise InputError("give --class with a formula or a built-in name, such as halfspaces")
    if jobs and scheduler is not None:
        raise InputError("give --jobs or --scheduler, not both")
    outputs = [path.resolve() for path in (certificate, smt2) if path]
    if len({points.resolve(), *outputs}) <= len(outputs):
        raise InputError("the points, --certificate and --smt2 must be different files")
    table = read_points(points, comma_list(",".join(columns or ())))
    concepts = resolve(description, table.names, where)
    note_unused(concepts)
    for heading, name in list(table.renamed.items())[:10]:
        warn(f"note: {name} is the column {heading!r}")

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    output = _Output(as_json, listed=not count)
    with processes(jobs) if scheduler is None else cluster(scheduler) as executor:
        job = Job.of(concepts, table.points, engine, timeout, executor)
        reply: Json = {"count": None, "engine": job.engine, "vars": table.names, "points": len(job.points)}
        parts = (
            job.summands() if count and job.form and not outputs else _listed(job, output, certificate, smt2)
        )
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
        self.live, self.shown = sys.stderr.isatty(), time.monotonic()

    def write(self, listing: str) -> None:
        self.clear()
        if self.as_json:
            sys.stdout.write(",\n" if self.begun else f'{{"format": {FORMAT}, "splittings": [\n')
        print(listing, end="" if self.as_json else "\n", flush=True)  # formulas have no control characters
        self.begun = True

    def advance(self, part: Fraction | int) -> None:
        self.total += part
        if time.monotonic() > self.shown + (0.2 if self.live else 5):
            line = f"{int(self.total):,} splittings so far"
            print(line, end="\r" if self.live else "\n", file=sys.stderr, flush=True)
            self.shown = time.monotonic()

    def clear(self) -> None:
        if self.live:
            print(" " * 50, end="\r", file=sys.stderr, flush=True)

    def finish(self, reply: Json) -> None:
        self.clear()
        if not self.as_json:
            say(_summary(reply))
        elif self.begun:
            print(f"\n], {json.dumps(reply)[1:]}", flush=True)
        else:
            emit({"splittings": [], **reply} if self.listed else reply)


def _listed(job: Job, output: _Output, certificate: Path | None, smt2: Path | None) -> Iterator[int]:
    """Write each batch wherever it is wanted, and yield its size."""
    from symlearn.reports.splittings import Wanted, drafting, smt2_heading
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
        if certificate:
            ending = json.dumps(job.ending(output.labellings, job.deadline))[1:-1]
            add_to_evidence(f"\n]{', ' * bool(ending)}{ending}}}\n")


def _bounds(job: Job, labellings: list[str]) -> Json:
    """Sauer's bound needs a VC dimension: a linear class's rank, or that of the labellings found."""
    from math import comb, inf

    import numpy as np

    from symlearn.concepts.lifting import choose
    from symlearn.concepts.splittings.linear import bounds
    from symlearn.solvers.arrangements.arithmetic import primitive

    homogeneous = np.column_stack([job.points.numerators, job.points.denominators])
    distinct = len(set(map(tuple, primitive(homogeneous, axis=1).tolist())))
    if form := choose(job.concepts, "auto"):
        vc, cover = bounds(form, job.points, inf)
    else:
        from symlearn.dimensions.api import vc_dimension

        vc, cover = vc_dimension(labellings, timeout=2).upper if labellings and distinct else 0, None
    return {"vc": vc, "sauer": sum(comb(distinct, k) for k in range(vc + 1)), "cover": cover}


def _summary(reply: Json) -> str:
    scope = f"of {reply['points']:,} point{'s' * (reply['points'] != 1)}, {reply['engine']} engine"
    if reply["count"] is None:
        return f"unknown: {reply['reason']}. There are at least {reply['at_least']:,} splittings {scope}."
    found = reply["bounds"]
    lines = [
        f"{reply['count']:,} splitting{'s' * (reply['count'] != 1)} {scope}.",
        f"Sauer's bound for VC dimension at most {found['vc']} is {found['sauer']:,}.",
        *([f"Cover's bound is {found['cover']:,}."] if found["cover"] else []),
    ]
    return "\n".join(lines)
