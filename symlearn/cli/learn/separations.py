"""`symlearn learn blum`, `low-degree` and `parities`."""

from fractions import Fraction
from random import Random
from typing import Annotated

import typer

from symlearn.cli.common import AsJson, Status, Strict, Timeout, seconds_left
from symlearn.cli.learn.options import (
    SEARCH_SECONDS,
    Delta,
    Epsilon,
    Seed,
    Target,
    Variables,
    formula,
)
from symlearn.cli.learn.report import Report
from symlearn.kernel.numbers.rationals import rational_text
from symlearn.notation.numbers import number_text, rounded_text
from symlearn.reports import pexact as shown

ASSUMPTION = "Assumed, not shown: SHAKE-256 is pseudorandom, so that no efficient learner does much better."
MAX_TRIED = 8  # bits of a seed, if every seed is to be tried


def blum(
    k: Annotated[int, typer.Option("--k", min=1, max=10, metavar="BITS", help="The length of a seed.")] = 6,
    epsilon: Epsilon = "1/10",
    delta: Delta = "1/20",
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Theorem 4: a class that is easy to learn in the PAC model and, we assume, hard to learn exactly."""
    from symlearn.learning import pexact as px
    from symlearn.learning.oracles import Examples

    rng = Random(seed)
    concept, learner = px.BlumConcept(k, rng.getrandbits(k)), px.Earliest(k)
    leaves = px.Distribution(map(concept.point, range(2**k)))
    examples = Examples(concept, leaves, rng)
    hypothesis = learner.pac(examples, epsilon, delta)
    report = Report(
        [f"Blum's class on {concept.n} bits: {len(concept.positives)} of {2**k} leaves are positive"]
    )
    report.lines.append("First PAC, under the uniform distribution on the leaves")
    error = px.error(hypothesis, concept, leaves)
    report.outcome(
        hypothesis, error, examples.queries, learner.sample_size(epsilon, delta), "examples, for any k"
    )

    reduced, stairs = px.exact_from_pexact(lambda _: learner, px.Descending(concept.n), delta)
    drawn = px.run(learner, px.PExactOracle(concept, stairs, rng))
    ordered = px.imitation(reduced, concept, stairs)
    same = "the same" if drawn.transcript == ordered.run.transcript else "another"
    lines = [
        "Then PExact, under stairs that descend in lexicographic order",
        *shown.transcript_lines(drawn.transcript, lambda x: f"leaf {x >> k * k}"),
        f"The ordered oracle gives {same} run, of {ordered.run.queries} queries. "
        f"They differ with probability at most {rounded_text(ordered.at_most)}.",
    ]
    report.add(
        lines,
        pexact_queries=drawn.queries,
        exact_queries=ordered.run.queries,
        strays_at_most=rational_text(ordered.at_most),
    )
    lines, tried = [ASSUMPTION], None
    if k <= MAX_TRIED:
        halving = px.Halving(px.BlumConcept(k, other).positives for other in range(2**k))
        tried = px.run(halving, px.OrderedOracle(concept, stairs.order)).queries
        lines.append(f"Queries alone are no obstacle: halving asks {tried}, after trying all {2**k} seeds.")
    report.add(lines, assumption=ASSUMPTION, halving_queries=tried)
    report.finish(as_json)


def low_degree(
    target: Target,
    degree: Annotated[int, typer.Option(min=0, metavar="T", help="The most variables in a parity.")],
    n: Variables = None,
    examples: Annotated[
        int | None,
        typer.Option(
            min=1, max=10**6, metavar="M", help="Estimate from M uniform examples. [default: be exact]"
        ),
    ] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Theorem 5: the low-degree learner, which takes the sign of the first Fourier coefficients."""
    from symlearn.learning import pexact as px
    from symlearn.learning.oracles import Examples
    from symlearn.learning.pexact.boolean import check_variables, mask
    from symlearn.learning.pexact.fourier import MAX_SPECTRUM, parity_text

    concept, n = formula(target, n)
    check_variables(n, most=MAX_SPECTRUM)
    truth = [(x, concept(x)) for x in px.cube(n)]
    exact = px.low_degree(truth, n, degree)
    found = (
        exact
        if examples is None
        else px.low_degree(Examples(concept, px.Product(n), Random(seed)).sample(examples), n, degree)
    )
    margins, weights, coefficients = found.margins(n), dict(found.weights), dict(exact.weights)
    error = Fraction(sum((margins[mask(x)] > 0) != label for x, label in truth), 2**n)
    rows = [(parity_text(s), coefficients.get(s, 0), weights.get(s, 0)) for s in coefficients | weights]
    report = Report([f"The low-degree learner on {n} variables, up to degree {degree}; true is +1"])
    report.add(
        shown.short_table(("parity", "coefficient", "weight"), rows),
        coefficients={parity_text(s): rational_text(c) for s, c in exact.weights},
    )
    report.outcome(found, error, examples or 2**n, None, "examples" if examples else "every point once")
    # By Parseval's identity, this is the mean square distance from the target, which bounds the error.
    distance = 1 - sum(2 * coefficients.get(s, Fraction(0)) * w - w * w for s, w in found.weights)
    report.lines += [
        f"error bound, by Parseval: {number_text(Fraction(distance))}",
        f"parities: {len(weights)}",
    ]
    report.reply |= {"error_bound": rational_text(distance), "parities": len(weights)}
    report.finish(as_json)


def parities(
    target: Target,
    n: Variables = None,
    epsilon: Epsilon = "1/8",
    strict: Strict = False,
    timeout: Timeout = SEARCH_SECONDS,
    as_json: AsJson = False,
) -> None:
    """Theorem 5: the fewest parities whose threshold is the target, and the fewest that approximate it."""
    from symlearn.learning import pexact as px
    from symlearn.learning.distributions import proportion

    allowed, (concept, n) = proportion(epsilon, "epsilon"), formula(target, n)
    report = Report([f"Thresholds of parities on {n} variables; the constant counts as a parity"])
    for key, error in (("approximate", allowed), ("exact", Fraction(0))):
        found = px.least_parities(concept, n, error=error, timeout=seconds_left() / (2 if error else 1))
        if strict:
            found = found.unaided()
        count = found.upper if found.lower == found.upper else f"from {found.lower} to {found.upper}"
        trust = list(found.relies_on)
        lines = [
            f"{f'Error at most {rational_text(error)}' if error else 'Exact'}: {count}"
            + (" (the lower bound rests on Z3's word)" if trust else ""),
            f"  {found.witness}",
            f"  error: {number_text(found.error)}",
        ]
        witness = {"hypothesis": str(found.witness), "error": rational_text(found.error)}
        report.add(
            lines,
            **witness,
            **{key: {"lower": found.lower, "upper": found.upper, "relies_on": trust, **witness}},
        )
        if found.lower < found.upper:
            report.status = Status.UNDECIDED
    report.finish(as_json)
