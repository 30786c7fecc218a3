"""`symlearn learn simulate`, `stair-step` and `wrapper`."""

from random import Random
from typing import Annotated

import typer

from symlearn.cli.common import AsJson
from symlearn.cli.learn.options import (
    Bias,
    Delta,
    Epsilon,
    Seed,
    Target,
    Variables,
    formula,
    independent_bits,
)
from symlearn.cli.learn.report import Report
from symlearn.kernel.errors import InputError, located
from symlearn.kernel.numbers.rationals import rational_text
from symlearn.notation.numbers import number_text
from symlearn.reports import pexact as shown

MAX_STAIRS = 256  # points whose weights are printed
MAX_WRAPPED = 8  # variables
MAX_BOOSTED = 16


def simulate(
    target: Target,
    n: Variables = None,
    bias: Bias = None,
    epsilon: Epsilon = "1/20",
    boost: Annotated[
        bool, typer.Option("--boost", help="Also reach epsilon by boosting Figure 3. For 3 to 16 variables.")
    ] = False,
    delta: Delta = "1/20",
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Theorem 1: run the cross-off learner in each model, from Exact down to PAC."""
    from symlearn.learning import pexact as px
    from symlearn.learning.machines import Concept
    from symlearn.learning.oracles import EquivalenceOracle, Examples
    from symlearn.learning.pexact.boolean import Bits, check_variables

    (concept, n), rng = formula(target, n), Random(seed)
    space = independent_bits(n, bias)
    sampled = px.SampledOracle(Examples(concept, space, rng), epsilon, delta)
    oracles: dict[str, EquivalenceOracle[Concept, Bits]] = {
        "Exact, with the least counterexample": px.OrderedOracle(concept, px.ByWeight(n)),
        "PExact, and so PAExact": px.PExactOracle(concept, space, rng),
        "PAC, with queries answered from examples": sampled,
    }
    report, models = Report([f"One learner on {n} variables, in each model"]), {}
    for (title, oracle), key in zip(oracles.items(), ("exact", "pexact", "pac"), strict=True):
        done = px.run(px.CrossOff(), oracle)
        error = px.error(done.hypothesis, concept, space)
        report.add([title, *shown.transcript_lines(done.transcript), f"error: {number_text(error)}"])
        models[key] = {"transcript": shown.transcript_json(done.transcript), "error": rational_text(error)}
    report.outcome(done.hypothesis, error, done.queries, n + 2, "in any model")
    report.lines.append(f"examples: {sampled.examples:,}")
    if boost:
        check_variables(n, 3, MAX_BOOSTED)
        examples = Examples(concept, space, rng)
        vote = px.boosted_pac(px.parallel_conjunctions(n, "1/4"), examples, epsilon, delta, rng)
        missed = px.error(vote, concept, space)
        title = f"PAC, by boosting the PAExact learner of Figure 3 on {examples.queries:,} examples"
        report.add([title, f"hypothesis: {vote}", f"error: {number_text(missed)}"])
        models["boosted"] = {"hypothesis": str(vote), "error": rational_text(missed)}
    report.reply |= {"examples": sampled.examples, "models": models}
    report.finish(as_json)


def stair_step(
    points: Annotated[int, typer.Option(min=1, max=MAX_STAIRS, metavar="N", help="The number of points.")],
    queries: Annotated[
        int | None, typer.Option(min=0, max=10_000, metavar="M", help="The queries to cover. [default: N]")
    ] = None,
    as_printed: Annotated[
        bool, typer.Option("--as-printed", help="Take the ratio delta/N even for more than N queries.")
    ] = False,
    delta: Delta = "1/20",
    as_json: AsJson = False,
) -> None:
    """Lemma 2: the stair-step weights, and the chance that a reply is not the least counterexample."""
    from symlearn.learning import pexact as px
    from symlearn.learning.distributions import proportion

    confidence, count = proportion(delta, "delta"), points if queries is None else queries
    if confidence.denominator.bit_length() > 256:
        raise InputError("delta has too many digits for its powers to be printed")
    stairs = px.StairStep(range(1, points + 1), confidence, 0 if as_printed else count)
    weights = stairs.weights
    once = 1 - weights[1]  # the worst query is wrong everywhere
    ever = 1 - (1 - once) ** count
    report = Report(
        [f"A stair-step distribution on {points} points, with ratio {rational_text(stairs.ratio)}"]
    )
    report.add(
        shown.short_table(("point", "weight"), [(x, number_text(w)) for x, w in weights.items()]),
        ratio=rational_text(stairs.ratio),
        weights=[rational_text(w) for w in weights.values()],
    )
    side = "at most" if ever <= confidence else "above"
    lines = [
        f"One reply strays from the order with probability up to {number_text(once)}.",
        f"In {count} queries some reply strays with probability up to {number_text(ever)}, "
        f"{side} delta = {rational_text(confidence)}.",
    ]
    report.add(lines, queries=count, strays=rational_text(ever), within_delta=ever <= confidence)
    report.finish(as_json)


def wrapper(target: Target, n: Variables = None, delta: Delta = "1/4", as_json: AsJson = False) -> None:
    """Theorem 3: wrap the perceptron, so that the oracle never gives a counterexample twice."""
    from symlearn.learning import pexact as px
    from symlearn.learning.distributions import proportion
    from symlearn.learning.pexact.boolean import check_variables

    confidence, (concept, n) = proportion(delta, "delta"), formula(target, n)
    check_variables(n, most=MAX_WRAPPED)
    inner, points = px.Perceptron(n), px.cube(n)
    with located("the target is not a halfspace"):
        done = px.run(px.Remembering(inner), px.OrderedOracle(concept, points))
    report = Report([f"The wrapped perceptron on {n} variables, against the first counterexample"])
    report.trace(done)
    error = px.error(done.hypothesis, concept, px.Product(n))
    report.outcome(done.hypothesis, error, done.queries, len(points) + 1, "since no point comes twice")
    # The inner learner has seen an ordered oracle: the points in their order of arrival, then the rest.
    order = list(dict.fromkeys([*(x for _, x in done.transcript if x is not None), *points]))
    count = px.run(inner, px.OrderedOracle(concept, order)).queries
    lines = [f"The perceptron itself asked {count} queries. Under stairs in the order of arrival,"]
    strays = {}
    for key, stairs in (
        ("printed", px.StairStep(order, confidence)),
        ("repaired", px.StairStep(order, confidence, count)),
    ):
        found = px.imitation(inner, concept, stairs).strays
        if found is None:
            raise InputError("delta has too many digits for the weights to be computed")
        side, strays[key] = "at most" if found <= confidence else "above", rational_text(found)
        lines.append(
            f"  with the {key} ratio {rational_text(stairs.ratio)}, it has another run with probability "
            f"{number_text(found)}, {side} delta"
        )
    report.add(lines, inner_queries=count, strays=strays)
    report.finish(as_json)
