"""`symlearn learn parallel`, `staged` and `boost`."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Annotated, Any

import typer

from symlearn.cli.common import AsJson, Timeout, comma_list
from symlearn.cli.pexact.shared import (
    STATES,
    Analyse,
    Bias,
    Delta,
    MaxStates,
    Report,
    Seed,
    Target,
    Variables,
    Weights,
    formula,
    on_cube,
)
from symlearn.kernel.errors import InputError, excerpt, located, suggestion
from symlearn.kernel.numbers.rationals import rational_text
from symlearn.reports import pexact as shown

if TYPE_CHECKING:
    from symlearn.learning.pexact import Intervals, Staged
    from symlearn.learning.pexact.spaces import Concept, Space

Jobs = Annotated[int, typer.Option(min=1, max=1024, metavar="N", help="Processes that share each batch.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run the batches on this Dask scheduler.")
]
_CLASSES = "monotone-conjunctions, conjunctions, monotone-dnf:K or dnf:K"


def _report(
    title: str,
    learner: Staged,
    target: Concept,
    space: Space,
    seed: int,
    jobs: int,
    scheduler: str | None,
    show: Callable[[Any], object] = str,
    brief: Callable[[Any], object] = str,
) -> Report:
    from symlearn.learning import pexact as px
    from symlearn.runtime.executors import cluster, processes

    with processes(jobs) if scheduler is None else cluster(scheduler) as executor:
        done = px.run_parallel(learner, px.PExactOracle(target, space, Random(seed)), executor)
    errors = [px.error(hypothesis, target, space) for hypothesis in done.hypotheses]
    stages = list(zip(map(show, done.hypotheses), errors, strict=True))
    report = Report([f"{title}: up to {learner.stages} stages of {learner.batch:,} counterexamples"])
    report.add(
        shown.table(
            ("stage", "error", "hypothesis"),
            [(i, shown.decimal(e), brief(h)) for i, (h, e) in enumerate(stages)],
        ),
        stages=[{"hypothesis": str(h), "error": rational_text(e)} for h, e in stages],
    )
    report.outcome(
        brief(stages[-1][0]), errors[-1], done.queries, learner.bound, "on all processors together"
    )
    report.reply["hypothesis"] = str(stages[-1][0])
    accurate, limit = learner.accurate(errors[-1]), shown.decimal(Fraction(learner.approximate_error_bound))
    report.lines += [
        f"error bound: {learner.error_bound} ({limit}), {'met' if accurate else 'MISSED'}",
        f"rounds of queries: {done.rounds}; with the merging trees, depth {done.depth}",
        f"processors: {done.processors:,}",
    ]
    report.reply |= {
        "error_bound": learner.error_bound,
        "within_error_bound": accurate,
        "batch": learner.batch,
    }
    report.reply |= {"rounds": done.rounds, "depth": done.depth, "processors": done.processors}
    return report


def parallel(
    target: Target,
    n: Variables = None,
    kind: Annotated[
        str, typer.Option("--class", metavar="CLASS", help=f"One of {_CLASSES}.")
    ] = "monotone-conjunctions",
    as_printed: Annotated[
        bool, typer.Option("--as-printed", help="Take the batch size of Figure 3.")
    ] = False,
    bias: Bias = None,
    weights: Weights = None,
    delta: Delta = "1/20",
    seed: Seed = 0,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    analyse: Analyse = False,
    max_states: MaxStates = STATES,
    timeout: Timeout = 60,
    as_json: AsJson = False,
) -> None:
    """Theorem 7: learn a conjunction or a k-DNF almost exactly, in few rounds of many queries."""
    from symlearn.learning import pexact as px
    from symlearn.learning.distributions import proportion

    confidence, (concept, n) = proportion(delta, "delta"), formula(target, n)
    named = re.fullmatch(r"(monotone-)?(?:conjunctions?|dnf:(\d{1,6}))", kind.strip().lower())
    if not named:
        raise InputError(f"--class must be {_CLASSES}, not {excerpt(kind)}")
    monotone, space = bool(named[1]), on_cube(n, bias, weights)
    if named[2]:
        learner = px.parallel_dnf(n, int(named[2]), confidence, monotone=monotone, as_printed=as_printed)
    else:
        learner = px.parallel_conjunctions(n, confidence, monotone=monotone, as_printed=as_printed)
    title = f"Figure 3 for {named[0]} on {n} variables"
    report = _report(title, learner, concept, space, seed, jobs, scheduler, px.Dnf.reduced)
    if analyse:
        found = px.analyse(learner, concept, space, max_states=max_states, timeout=timeout)
        report.analysis(found, confidence, None, learner.accurate)
    report.finish(as_json)


def staged(
    file: Annotated[Path, typer.Argument(help="A 0/1 matrix of concepts, closed under intersection.")],
    target: Annotated[str, typer.Option(metavar="ROW", help="A row's name, or its entries, such as 0110.")],
    n: Annotated[
        int | None,
        typer.Option("--n", metavar="N", help="Sets the accuracy. [default: the number of points, or 3]"),
    ] = None,
    weights: Weights = None,
    delta: Delta = "1/20",
    seed: Seed = 0,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    analyse: Analyse = False,
    max_states: MaxStates = STATES,
    timeout: Timeout = 60,
    as_json: AsJson = False,
) -> None:
    """Theorem 8: learn in stages, each taking the least concept that holds the counterexamples."""
    from symlearn.learning import pexact as px
    from symlearn.learning.distributions import proportion
    from symlearn.readers.matrices import read_matrix

    confidence, concepts = proportion(delta, "delta"), read_matrix(file)
    names, width = list(map(str, concepts.names)), len(concepts.points)
    labelled = zip([*names, *concepts.rows], concepts.masks * 2, strict=True)
    rows = {mask for label, mask in labelled if label == target.strip()}
    if not rows:
        raise InputError(f"{file} has no row {excerpt(target)}{suggestion(target, names)}")
    if len(rows) > 1:
        raise InputError(f"{file}: {excerpt(target)} is the name of one row and the entries of another")
    with located("--weights"):
        space = px.Distribution(range(width), None if weights is None else comma_list(weights))
    learner = px.closure_learner(concepts, max(3, width) if n is None else n, confidence)
    concept, title = (
        px.Subset.of(rows.pop()),
        f"Theorem 8 for {len(concepts):,} concepts on {width:,} points",
    )
    report = _report(
        title,
        learner,
        concept,
        space,
        seed,
        jobs,
        scheduler,
        lambda h: "".join(str(int(h(x))) for x in range(width)),
    )
    if analyse:
        found = px.analyse(learner, concept, space, max_states=max_states, timeout=timeout)
        report.analysis(found, confidence, None, learner.accurate)
    report.finish(as_json)


def boost(
    target: Annotated[str, typer.Option(metavar="A,B", help="The ends of a closed interval.")],
    n: Annotated[int, typer.Option("--n", metavar="N", help="Sets the accuracy, N^-ceil(ln N).")] = 100,
    ends: Annotated[
        str, typer.Option(metavar="X,...", help="The distribution is uniform between each two of these.")
    ] = "0,1",
    weights: Annotated[
        str | None, typer.Option(metavar="W,...", help="The probability of each such piece. [default: equal]")
    ] = None,
    delta: Delta = "1/20",
    seed: Seed = 0,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Theorem 9: learn a real interval almost exactly, by boosting the tightest fit."""
    from symlearn.learning import pexact as px

    if len(given := comma_list(target)) != 2:
        raise InputError("--target must be the two ends of an interval, such as 1/4,2/3")
    concept = px.Intervals((given[0], given[1]))
    space = px.Density(comma_list(ends), None if weights is None else comma_list(weights))
    learner = px.interval_booster(n, delta)
    title = f"Theorem 9 for {concept}"
    _report(title, learner, concept, space, seed, jobs, scheduler, lambda h: h, _rounded).finish(as_json)


def _rounded(intervals: Intervals) -> str:
    ends = ((shown.decimal(a, 20), shown.decimal(b, 20)) for a, b in intervals.pieces)
    return " or ".join(f"{low} <= x <= {high}" for low, high in ends) or "false"
