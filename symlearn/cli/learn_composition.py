"""`symlearn learn ...`, for the composition paper."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import symlearn
from symlearn.cli.common import AsJson, Timeout, comma_list, emit, say
from symlearn.cli.outputs import Plot, draw
from symlearn.kernel.errors import located
from symlearn.kernel.evidence import FORMAT, load_json
from symlearn.kernel.numbers.rationals import rational_text
from symlearn.readers.files import read_text
from symlearn.reports.files import write_file

if TYPE_CHECKING:
    from symlearn.concepts.classes import ConceptClass
    from symlearn.learning.composition import Run

commands = typer.Typer(rich_markup_mode=None)

MAX_SAVED = 200_000_000  # bytes

Target = Annotated[
    str, typer.Option(metavar="FORMULA", help="The function to learn; only the oracle sees it.")
]
Vars = Annotated[str, typer.Option("--vars", metavar="x,y", help="The variables.")]
Side = Annotated[int, typer.Option(metavar="N", help="The domain is {0..N-1}^d.")]
Class = Annotated[str, typer.Option("--class", metavar="C", help="A built-in class or a formula.")]
Where = Annotated[str | None, typer.Option(metavar="COND", help="A condition on the class's parameters.")]
Oracle = Annotated[str, typer.Option(metavar="random|first|adversarial", help="Which counterexample.")]
Engine = Annotated[str, typer.Option(metavar="auto|scan|z3", help="How the oracle finds counterexamples.")]
Base = Annotated[str, typer.Option(metavar="auto|halving|random-halving", help="The base learner.")]
Size = Annotated[int | None, typer.Option(metavar="M", help="The target is a function of M concepts.")]
R = Annotated[int, typer.Option("--r", "-r", metavar="N", help="Examples to split.")]
S = Annotated[int, typer.Option("--s", "-s", metavar="N", help="Examples for the cells.")]
Eta = Annotated[str, typer.Option(metavar="P", help="The noise rate, below 1/2.")]
Beta = Annotated[str, typer.Option(metavar="P", help="The error allowed above the least possible.")]
Delta = Annotated[str, typer.Option(metavar="P", help="The chance of failure.")]
Columns = Annotated[str | None, typer.Option(metavar="COL,...", help="The coordinates, by name or position.")]
Seed = Annotated[int, typer.Option(metavar="N", help="Equal seeds give equal runs.")]
Save = Annotated[Path | None, typer.Option(metavar="FILE", help="Write the hypothesis as JSON.")]
Trace = Annotated[bool, typer.Option("--trace", help="Include the transcript.")]


def _concepts(description: str, names: str, where: str | None) -> ConceptClass:
    from symlearn.concepts.catalogue import resolve

    return resolve(description, comma_list(names), where)


def _report(run: Run, save: Path | None, trace: bool, as_json: bool) -> None:
    from symlearn.reports.runs import run_lines

    if as_json:
        emit(run.json(transcript=trace))
    else:
        say("\n".join(run_lines(run, trace)))
    if save:
        write_file(save, json.dumps({"format": FORMAT, **run.hypothesis.json()}, indent=1) + "\n")


@commands.command()
def compose(
    target: Target,
    names: Vars,
    grid: Side,
    concepts: Class,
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
    trace: Trace = False,
    timeout: Timeout = 600,
    as_json: AsJson = False,
) -> None:
    """Learn any function of a class's concepts exactly (Figure 2)."""
    from symlearn.learning import composition

    run = composition.compose(
        _concepts(concepts, names, where), grid, target, oracle=oracle, size=size, variant=variant,
        learner=learner, consistency=consistency, engine=engine, seed=seed, timeout=timeout,
    )  # fmt: skip
    _report(run, save, trace, as_json)
    draw(plot, lambda: symlearn.plot_learned(run, target, grid))


@commands.command()
def exact(
    target: Target,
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
    trace: Trace = False,
    timeout: Timeout = 600,
    as_json: AsJson = False,
) -> None:
    """Learn one concept by bisection, cutting planes or halving."""
    from symlearn.learning.composition import learn_exact

    found = _concepts(concepts, names, where)
    run = learn_exact(
        found, grid, target, oracle=oracle, learner=learner, engine=engine, seed=seed, timeout=timeout
    )
    _report(run, save, trace, as_json)
    draw(plot, lambda: symlearn.plot_learned(run, target, grid))


@commands.command()
def growth(
    names: Vars = "x,y",
    concepts: Class = "halfspaces",
    bits: Annotated[int, typer.Option(min=4, max=64, metavar="K", help="Go from n = 2^4 to 2^K.")] = 20,
    targets: Annotated[int, typer.Option(metavar="N", help="Random targets for each n.")] = 3,
    seed: Seed = 0,
    timeout: Timeout = 600,
    as_json: AsJson = False,
) -> None:
    """Count a base learner's queries on {0..n}^d against an adversary."""
    from symlearn.learning import composition

    powers = sorted({*range(4, bits, 4), bits})
    found = _concepts(concepts, names, None)
    counts = composition.growth(
        found, [2**k + 1 for k in powers], targets=targets, seed=seed, timeout=timeout
    )
    rows = [{"n": side - 1, "queries": count.value, "bound": count.bound} for side, count in counts.items()]
    if as_json:
        return emit({"results": rows})
    say(f"{'n':<6}{'queries':>8}{'bound q':>9}")
    for k, row in zip(powers, rows, strict=True):
        say(f"2^{k:<4}{row['queries']:>8}{row['bound']:>9}")
    return None


@commands.command("lower-bound")
def lower_bound(
    m: Annotated[int, typer.Option("--m", "-m", help="The size of the target.")],
    d: Annotated[int, typer.Option("--d", "-d", help="The VC dimension.")],
    trace: Trace = False,
    timeout: Timeout = 600,
    as_json: AsJson = False,
) -> None:
    """Run Figure 2 against the adversary of Theorem 5."""
    from symlearn.learning import composition

    _report(composition.lower_bound(m, d, timeout=timeout), None, trace, as_json)


@commands.command()
def occam(
    target: Target,
    names: Vars,
    grid: Side,
    concepts: Class,
    where: Where = None,
    epsilon: Annotated[str, typer.Option(metavar="P", help="The error allowed.")] = "0.1",
    delta: Delta = "0.05",
    vc: Annotated[int | None, typer.Option(metavar="D", help="The class's VC dimension, if known.")] = None,
    seed: Seed = 0,
    save: Save = None,
    plot: Plot = None,
    trace: Trace = False,
    timeout: Timeout = 600,
    as_json: AsJson = False,
) -> None:
    """Fit one concept to random examples (Lemma 7)."""
    from symlearn.learning.composition import learn_occam

    found = _concepts(concepts, names, where)
    run = learn_occam(found, grid, target, epsilon=epsilon, delta=delta, vc=vc, seed=seed, timeout=timeout)
    _report(run, save, trace, as_json)
    draw(plot, lambda: symlearn.plot_learned(run, target, grid))


@commands.command()
def noisy(
    target: Target,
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
    timeout: Timeout = 600,
    as_json: AsJson = False,
) -> None:
    """Learn under malicious noise (Figure 3)."""
    from symlearn.learning.composition import learn_noisy

    run = learn_noisy(
        _concepts(concepts, names, where), grid, target, r=r, s=s, eta=eta, beta=beta, delta=delta,
        size=size, model=model, adversary=adversary, seed=seed, timeout=timeout,
    )  # fmt: skip
    _report(run, save, trace, as_json)
    draw(plot, lambda: symlearn.plot_learned(run, target, grid))


@commands.command()
def sq(
    target: Target,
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
    timeout: Timeout = 600,
    as_json: AsJson = False,
) -> None:
    """Learn from statistical queries (Figure 3)."""
    from symlearn.learning.composition import learn_statistical

    run = learn_statistical(
        _concepts(concepts, names, where), grid, target, r=r, s=s, beta=beta, tolerance=tolerance,
        answers=answers, seed=seed, timeout=timeout,
    )  # fmt: skip
    _report(run, save, trace, as_json)
    draw(plot, lambda: symlearn.plot_learned(run, target, grid))


@commands.command()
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
            say(f"{name}: lambda = {reply[name]['lambda']}\n  r = {r}\n  s = {s}")
    if as_json:
        emit(reply)


@commands.command("from-csv")
def from_csv(
    data: Annotated[Path, typer.Argument(metavar="DATA", help="A labelled point in each row.")],
    concepts: Class,
    where: Where = None,
    label: Annotated[str | None, typer.Option(metavar="COL", help="By default the last column.")] = None,
    positive: Annotated[str | None, typer.Option(metavar="V,...", help="The positive labels.")] = None,
    negative: Annotated[str | None, typer.Option(metavar="V,...", help="The negative labels.")] = None,
    columns: Columns = None,
    r: R = 6,
    s: Annotated[
        int | None, typer.Option("--s", "-s", metavar="N", help="Rows that vote; by default the rest.")
    ] = None,
    seed: Seed = 0,
    save: Save = None,
    trace: Trace = False,
    timeout: Timeout = 600,
    as_json: AsJson = False,
) -> None:
    """Learn from a file of labelled points (Figure 3)."""
    from symlearn.concepts.catalogue import resolve
    from symlearn.learning.composition import learn_from_sample
    from symlearn.readers.tables import read_sample

    table, sample = read_sample(data, label, comma_list(positive), comma_list(negative), comma_list(columns))
    found = resolve(concepts, table.names, where)
    run = learn_from_sample(found, sample.points, sample.labels, r=r, s=s, seed=seed, timeout=timeout)
    _report(run, save, trace, as_json)


@commands.command()
def predict(
    hypothesis: Annotated[Path, typer.Argument(metavar="HYPOTHESIS", help="Written by --save or --json.")],
    points: Annotated[Path, typer.Argument(metavar="POINTS", help="A point in each row.")],
    columns: Columns = None,
    as_json: AsJson = False,
) -> None:
    """Label points with a saved hypothesis. By default its variables name the columns."""
    from symlearn.learning.composition import Composition
    from symlearn.readers.tables import read_points

    source = read_text(hypothesis, MAX_SAVED)
    with located(str(hypothesis)):
        saved = load_json(source)
        found = Composition.from_json(saved.get("hypothesis", saved))
    table = read_points(points, comma_list(columns) or found.vars)
    with located(str(points)):
        labels = [int(label) for label in found.labels(table.points)]
    if as_json:
        emit({"labels": labels})
    else:
        say("\n".join(map(str, labels)))
