"""`symlearn learn parallel`, `staged` and `boost`."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Annotated, Any

import typer

from symlearn.cli.common import AsJson, Jobs, Scheduler, comma_list, seconds_left
from symlearn.cli.learn.options import (
    STATES,
    Analyse,
    Bias,
    Delta,
    MaxStates,
    Seed,
    Target,
    Variables,
    Weights,
    formula,
    on_cube,
)
from symlearn.cli.learn.report import Report
from symlearn.cli.reading import MATRIX, announce, reading_options
from symlearn.kernel.errors import InputError, excerpt, located, suggestion
from symlearn.kernel.numbers.rationals import rational_text
from symlearn.notation.numbers import rounded_text
from symlearn.readers.tables.options import Reading
from symlearn.reports import pexact as shown

if TYPE_CHECKING:
    from symlearn.learning.machines import Concept
    from symlearn.learning.pexact import Intervals, Staged
    from symlearn.learning.pexact.spaces import Space

_CLASSES = "monotone-conjunctions, conjunctions, monotone-dnf:K or dnf:K"


def _report(
    title: str,
    learner: Staged,
    target: Concept,
    space: Space,
    seed: int,
    jobs: int | None,
    scheduler: str | None,
    show: Callable[[Any], object] = str,
    brief: Callable[[Any], object] = str,
) -> Report:
    from symlearn.learning import pexact as px
    from symlearn.runtime.executors import cluster, processes

    with processes(jobs) if scheduler is None else cluster(scheduler) as executor:
        done = px.run_parallel(
            learner, px.PExactOracle(target, space, Random(seed)), executor, timeout=seconds_left()
        )
    errors = [px.error(hypothesis, target, space) for hypothesis in done.hypotheses]
    stages = list(zip(map(show, done.hypotheses), errors, strict=True))
    report = Report([f"{title}: up to {learner.stages} stages of {learner.batch:,} counterexamples"])
    report.add(
        shown.short_table(
            ("stage", "error", "hypothesis"),
            [(i, rounded_text(e), brief(h)) for i, (h, e) in enumerate(stages)],
        ),
        stages=[{"hypothesis": str(h), "error": rational_text(e)} for h, e in stages],
    )
    report.outcome(
        brief(stages[-1][0]), errors[-1], done.queries, learner.bound, "on all processors together"
    )
    report.reply["hypothesis"] = str(stages[-1][0])
    accurate, limit = learner.accurate(errors[-1]), rounded_text(Fraction(learner.approximate_error_bound))
    verdict = "met" if accurate else "missed, as it may be with probability delta"
    report.lines += [
        f"error bound: {learner.error_bound} ({limit}), {verdict}",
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
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    analyse: Analyse = False,
    max_states: MaxStates = STATES,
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
        report.analysis(learner, concept, space, max_states, confidence, None)
    report.finish(as_json)


@reading_options(MATRIX)
def staged(
    file: Annotated[Path, typer.Argument(help="A 0/1 matrix of concepts, closed under intersection.")],
    target: Annotated[str, typer.Option(metavar="ROW", help="A row's name, or its entries, such as 0110.")],
    reading: Reading,
    n: Annotated[
        int | None,
        typer.Option("--n", metavar="N", help="Sets the accuracy. [default: the number of points, or 3]"),
    ] = None,
    weights: Weights = None,
    delta: Delta = "1/20",
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    analyse: Analyse = False,
    max_states: MaxStates = STATES,
    as_json: AsJson = False,
) -> None:
    """Theorem 8: learn in stages, each taking the least concept that holds the counterexamples."""
    from symlearn.learning import pexact as px
    from symlearn.learning.distributions import proportion
    from symlearn.readers.tables.matrices import read_matrix

    confidence, (concepts, summary) = proportion(delta, "delta"), read_matrix(file, reading)
    announce(summary, as_json)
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
    concept = px.Subset.of(rows.pop())
    title = f"Theorem 8 for {len(concepts):,} concepts on {width:,} points"

    def row(hypothesis: Concept) -> str:
        return "".join("1" if hypothesis(x) else "0" for x in range(width))

    report = _report(title, learner, concept, space, seed, jobs, scheduler, row)
    if analyse:
        report.analysis(learner, concept, space, max_states, confidence, None)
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
    jobs: Jobs = None,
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
    ends = ((rounded_text(a, 20), rounded_text(b, 20)) for a, b in intervals.pieces)
    return " or ".join(f"{low} <= x <= {high}" for low, high in ends) or "false"
