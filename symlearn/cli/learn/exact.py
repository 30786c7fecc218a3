"""`symlearn learn compose`, `exact`, `growth` and `lower-bound`."""

from functools import partial
from pathlib import Path
from typing import Annotated, cast

import typer

from symlearn.cli.common import AsJson, Strict, emit, say, seconds_left
from symlearn.cli.learn.options import (
    Class,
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
from symlearn.cli.reading import LABELLED, announce, class_over, reading_options
from symlearn.kernel.errors import InputError
from symlearn.readers.tables.options import DEFAULT, Reading
from symlearn.reports.tables import table

Oracle = Annotated[str, typer.Option(metavar="random|first|adversarial", help="Which counterexample.")]
Engine = Annotated[str, typer.Option(metavar="auto|scan|z3", help="How the oracle finds counterexamples.")]
Base = Annotated[str, typer.Option(metavar="auto|halving|random-halving", help="The base learner.")]


@reading_options(LABELLED)
def compose(
    reading: Reading,
    concepts: Class,
    target: Annotated[str | None, typer.Option(metavar="FORMULA", help="The function to learn.")] = None,
    names: Annotated[str | None, typer.Option("--vars", metavar="x,y", help="The grid's variables.")] = None,
    grid: Annotated[int | None, typer.Option(metavar="N", help="The domain is {0..N-1}^d.")] = None,
    points: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The domain is the file's rows, labelled unless --target is given."
        ),
    ] = None,
    where: Where = None,
    oracle: Oracle = "random",
    size: Size = None,
    variant: Annotated[
        str | None, typer.Option(metavar="repaired|printed|compact", help="What a restart keeps.")
    ] = None,
    learner: Base = "auto",
    consistency: Annotated[
        str, typer.Option(metavar="replay|sorted|pac|solver|z3", help="The routine CON.")
    ] = "replay",
    engine: Engine = "auto",
    seed: Seed = 0,
    save: Save = None,
    plot: Plot = None,
    strict: Strict = False,
    trace: Trace = False,
    as_json: AsJson = False,
) -> None:
    """Learn any function of a class's concepts exactly (Figure 2)."""
    from symlearn.learning import composition
    from symlearn.readers.tables.points import read_points, read_sample

    learn = partial(
        composition.compose, oracle=oracle, size=size, variant=variant, learner=learner,
        consistency=consistency, engine=engine, seed=seed,
    )  # fmt: skip
    output = Output(as_json, trace, save, plot, strict)
    if points is None:
        if target is None or names is None or grid is None:
            raise InputError("give --target, --vars and --grid, or else --points")
        if reading != DEFAULT:
            raise InputError("the options for reading a table need --points")
        output.show(
            learn(named_class(concepts, names, where), grid, target, timeout=seconds_left()), target, grid
        )
        return
    if names is not None or grid is not None or plot is not None:
        raise InputError(
            "--vars, --grid and --plot are for a grid; with --points, --columns picks the variables"
        )
    if target is None:
        read, sample = read_sample(points, reading)
        rows, wanted = sample.points, cast(object, sample.labels)
    elif reading.label or reading.positive or reading.negative:
        raise InputError("give --target or the options for labels, not both")
    else:
        read = read_points(points, reading)
        rows, wanted = read.points, target
    announce(read.summary, as_json)
    run = learn(class_over(read, concepts, where), rows, wanted, timeout=seconds_left())
    output.show(run, read=read.summary.json())


def exact(
    target: GridTarget,
    names: Vars,
    grid: Side,
    concepts: Class,
    where: Where = None,
    oracle: Oracle = "random",
    learner: Base = "auto",
    engine: Engine = "auto",
    seed: Seed = 0,
    save: Save = None,
    plot: Plot = None,
    strict: Strict = False,
    trace: Trace = False,
    as_json: AsJson = False,
) -> None:
    """Learn one concept by bisection, cutting planes or halving."""
    from symlearn.learning.composition import learn_exact

    found = named_class(concepts, names, where)
    run = learn_exact(
        found, grid, target, oracle=oracle, learner=learner, engine=engine, seed=seed, timeout=seconds_left()
    )
    Output(as_json, trace, save, plot, strict).show(run, target, grid)


def growth(
    names: Vars = "x,y",
    concepts: Class = "halfspaces",
    bits: Annotated[int, typer.Option(min=4, max=64, metavar="K", help="Go from n = 2^4 to 2^K.")] = 20,
    targets: Annotated[int, typer.Option(metavar="N", help="Random targets for each n.")] = 3,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Count a base learner's queries on {0..n}^d against an adversary."""
    from symlearn.learning import composition

    powers = sorted({*range(4, bits, 4), bits})
    found = named_class(concepts, names, None)
    counts = composition.growth(
        found, [2**k + 1 for k in powers], targets=targets, seed=seed, timeout=seconds_left()
    )
    rows = [{"n": side - 1, "queries": count.value, "bound": count.bound} for side, count in counts.items()]
    if as_json:
        emit({"results": rows})
    else:
        cells = [(f"2^{k}", row["queries"], row["bound"]) for k, row in zip(powers, rows, strict=True)]
        say(*table([("n", "queries", "bound q"), *cells], "<>>"))


def lower_bound(
    m: Annotated[int, typer.Option("--m", "-m", help="The size of the target.")],
    d: Annotated[int, typer.Option("--d", "-d", help="The VC dimension.")],
    trace: Trace = False,
    as_json: AsJson = False,
) -> None:
    """Run Figure 2 against the adversary of Theorem 5."""
    from symlearn.learning import composition

    Output(as_json, trace).show(composition.lower_bound(m, d, timeout=seconds_left()))
