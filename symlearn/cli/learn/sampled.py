"""`symlearn learn occam`, `noisy`, `sq`, `sizes`, `from-csv` and `predict`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from symlearn.cli.common import AsJson, Strict, emit, say, seconds_left
from symlearn.cli.learn.options import (
    Class,
    Delta,
    Epsilon,
    GridTarget,
    Save,
    Seed,
    Side,
    Size,
    Trace,
    Vars,
    Where,
    named_class,
)
from symlearn.cli.learn.report import Output
from symlearn.cli.outputs import Plot
from symlearn.cli.reading import LABELLED, POINTS, announce, class_over, reading_options
from symlearn.kernel.errors import located
from symlearn.kernel.evidence import load_json
from symlearn.kernel.numbers.rationals import rational_text
from symlearn.readers.files import read_text
from symlearn.readers.tables.options import Reading

MAX_SAVED = 200_000_000  # bytes

R = Annotated[int, typer.Option("--r", "-r", metavar="N", help="Examples to split.")]
S = Annotated[int, typer.Option("--s", "-s", metavar="N", help="Examples for the cells.")]
Eta = Annotated[str, typer.Option(metavar="P", help="The noise rate, below 1/2.")]
Beta = Annotated[str, typer.Option(metavar="P", help="The error allowed above the least possible.")]


def occam(
    target: GridTarget,
    names: Vars,
    grid: Side,
    concepts: Class,
    where: Where = None,
    epsilon: Epsilon = "0.1",
    delta: Delta = "0.05",
    vc: Annotated[int | None, typer.Option(metavar="D", help="The class's VC dimension, if known.")] = None,
    seed: Seed = 0,
    save: Save = None,
    plot: Plot = None,
    strict: Strict = False,
    trace: Trace = False,
    as_json: AsJson = False,
) -> None:
    """Fit one concept to random examples (Lemma 7)."""
    from symlearn.learning.composition import learn_occam
    from symlearn.learning.composition.bounds import dimensions

    found = named_class(concepts, names, where)
    if strict and vc is None:  # the search for a better bound may rest on Z3's word
        vc = dimensions(found)[0]
    run = learn_occam(
        found, grid, target, epsilon=epsilon, delta=delta, vc=vc, seed=seed, timeout=seconds_left()
    )
    Output(as_json, trace, save, plot, strict).show(run, target, grid)


def noisy(
    target: GridTarget,
    names: Vars,
    grid: Side,
    concepts: Class,
    where: Where = None,
    r: R = 16,
    s: S = 30_000,
    eta: Eta = "0.1",
    beta: Beta = "0.1",
    delta: Delta = "0.05",
    size: Size = None,
    model: Annotated[str, typer.Option(metavar="sample|online", help="What the adversary sees.")] = "sample",
    adversary: Annotated[str, typer.Option(metavar="greedy|flip", help="What it does.")] = "greedy",
    seed: Seed = 0,
    save: Save = None,
    plot: Plot = None,
    trace: Trace = False,
    as_json: AsJson = False,
) -> None:
    """Learn under malicious noise (Figure 3)."""
    from symlearn.learning.composition import learn_noisy

    run = learn_noisy(
        named_class(concepts, names, where), grid, target, r=r, s=s, eta=eta, beta=beta, delta=delta,
        size=size, model=model, adversary=adversary, seed=seed, timeout=seconds_left(),
    )  # fmt: skip
    Output(as_json, trace, save, plot).show(run, target, grid)


def sq(
    target: GridTarget,
    names: Vars,
    grid: Side,
    concepts: Class,
    where: Where = None,
    r: R = 16,
    s: S = 30_000,
    beta: Beta = "0.1",
    tolerance: Annotated[str | None, typer.Option(metavar="P", help="By default beta/(3 cells).")] = None,
    answers: Annotated[str, typer.Option(metavar="worst|exact|high|low", help="How they stray.")] = "worst",
    seed: Seed = 0,
    save: Save = None,
    plot: Plot = None,
    trace: Trace = False,
    as_json: AsJson = False,
) -> None:
    """Learn from statistical queries (Figure 3)."""
    from symlearn.learning.composition import learn_statistical

    run = learn_statistical(
        named_class(concepts, names, where), grid, target, r=r, s=s, beta=beta, tolerance=tolerance,
        answers=answers, seed=seed, timeout=seconds_left(),
    )  # fmt: skip
    Output(as_json, trace, save, plot).show(run, target, grid)


def sizes(
    size: Annotated[int, typer.Option(metavar="M", help="The target is a function of M concepts.")],
    vc: Annotated[int, typer.Option(metavar="D", help="The VC dimension.")],
    dual_vc: Annotated[int, typer.Option(metavar="V", help="That of the dual class.")],
    eta: Eta = "0.1",
    beta: Beta = "0.1",
    delta: Delta = "0.05",
    as_json: AsJson = False,
) -> None:
    """Work out the sample sizes of Figure 3, as printed and repaired."""
    from symlearn.learning.composition import paper_sizes

    reply = {}
    for name in ("printed", "repaired"):
        found = paper_sizes(size, vc, dual_vc, eta=eta, beta=beta, delta=delta, printed=name == "printed")
        reply[name] = {"lambda": rational_text(found.lambda_), "r": found.r, "s": found.s}
        if not as_json:
            missing = "too large to write out" if found.lambda_ else "undefined"
            r, s = (f"{count:,}" if count else missing for count in (found.r, found.s))
            say(f"{name}: lambda = {reply[name]['lambda']}", f"  r = {r}", f"  s = {s}")
    if as_json:
        emit(reply)


@reading_options(LABELLED)
def from_csv(
    data: Annotated[Path, typer.Argument(metavar="DATA", help="A labelled point in each row.")],
    concepts: Class,
    reading: Reading,
    where: Where = None,
    r: R = 6,
    s: Annotated[
        int | None, typer.Option("--s", "-s", metavar="N", help="Rows that vote; by default the rest.")
    ] = None,
    seed: Seed = 0,
    save: Save = None,
    trace: Trace = False,
    as_json: AsJson = False,
) -> None:
    """Learn from a file of labelled points (Figure 3)."""
    from symlearn.learning.composition import learn_from_sample
    from symlearn.readers.tables.points import read_sample

    read, sample = read_sample(data, reading)
    announce(read.summary, as_json)
    found = class_over(read, concepts, where)
    run = learn_from_sample(found, sample.points, sample.labels, r=r, s=s, seed=seed, timeout=seconds_left())
    Output(as_json, trace, save).show(run, read=read.summary.json())


@reading_options(POINTS)
def predict(
    hypothesis: Annotated[Path, typer.Argument(metavar="HYPOTHESIS", help="Written by --save or --json.")],
    points: Annotated[Path, typer.Argument(metavar="POINTS", help="A point in each row.")],
    reading: Reading,
    as_json: AsJson = False,
) -> None:
    """Label points with a saved hypothesis. By default its variables name the columns."""
    from symlearn.learning.composition import Composition
    from symlearn.readers.tables.points import read_points

    source = read_text(hypothesis, MAX_SAVED)
    with located(str(hypothesis)):
        saved = load_json(source)
        found = Composition.from_json(saved.get("hypothesis", saved))
    read = read_points(points, replace(reading, columns=reading.columns or found.vars))
    announce(read.summary, as_json)
    with located(str(points)):
        labels = [int(label) for label in found.labels(read.points)]
    if as_json:
        emit({"labels": labels, "read": read.summary.json()})
    else:
        say(*map(str, labels))
