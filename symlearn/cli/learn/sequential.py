"""`symlearn learn cross-off`, `monotone-dnf` and `optimal`."""

from enum import StrEnum
from pathlib import Path
from random import Random
from typing import Annotated

import typer

from symlearn.cli.common import AsJson, Status, Timeout, seconds_left
from symlearn.cli.learn.options import (
    SEARCH_SECONDS,
    STATES,
    Analyse,
    Bias,
    Delta,
    MaxStates,
    MaybeTarget,
    Seed,
    Target,
    Variables,
    Weights,
    Worst,
    formula,
    on_cube,
)
from symlearn.cli.learn.report import Report
from symlearn.cli.reading import MATRIX, announce, reading_options
from symlearn.kernel.errors import InputError
from symlearn.kernel.numbers.rationals import rational_text
from symlearn.readers.tables.options import Reading
from symlearn.reports import pexact as shown

MAX_CONJUNCTION = 10  # variables of the class that `optimal` builds

Irrelevant = Annotated[
    int | None, typer.Option(metavar="L", help="The number of variables that the target leaves out.")
]


class Replies(StrEnum):
    pexact = "pexact"
    ordered = "ordered"
    adversarial = "adversarial"


class Steps(StrEnum):
    pexact = "pexact"
    ordered = "ordered"


def cross_off(
    target: MaybeTarget = None,
    n: Variables = None,
    irrelevant: Irrelevant = None,
    oracle: Annotated[Replies, typer.Option(case_sensitive=False, help="Who replies.")] = Replies.pexact,
    bias: Bias = None,
    weights: Weights = None,
    delta: Delta = "1/20",
    seed: Seed = 0,
    analyse: Analyse = False,
    worst_case: Worst = False,
    max_states: MaxStates = STATES,
    timeout: Timeout = SEARCH_SECONDS,
    as_json: AsJson = False,
) -> None:
    """Example 1: learn a monotone conjunction. Give --target, or --n and --irrelevant."""
    from symlearn.learning import pexact as px
    from symlearn.learning.distributions import proportion
    from symlearn.learning.machines import Concept
    from symlearn.learning.oracles import EquivalenceOracle
    from symlearn.learning.parameters import check_count
    from symlearn.learning.pexact.boolean import Bits

    confidence = proportion(delta, "delta")
    if target is None and n is not None and irrelevant is not None:
        check_count(irrelevant, "--irrelevant", 0, formula("true", n)[1])
        target = f"x1..x{n - irrelevant}" if irrelevant < n else "true"
    elif target is None or irrelevant is not None:
        raise InputError("give --target, or else both --n and --irrelevant")
    elif oracle == Replies.adversarial:
        raise InputError("the adversary picks its own target: give --n and --irrelevant in place of --target")
    concept, n = formula(target, n)
    concept, space, learner = concept.reduced(), on_cube(n, bias, weights), px.CrossOff()
    if not concept.monotone or len(concept.terms) > 1:
        raise InputError(
            "the target is not a monotone conjunction; try `learn parallel` or `learn monotone-dnf`"
        )
    if oracle != Replies.pexact and (analyse or bias is not None or weights is not None):
        raise InputError("--analyse, --bias and --weights are for --oracle pexact")
    spare = n - sum(ones.bit_count() for ones, _ in concept.terms)
    bound, why = spare + 2, "against any oracle"
    replies: EquivalenceOracle[Concept, Bits] = px.PExactOracle(concept, space, Random(seed))
    if oracle == Replies.adversarial:
        replies = px.ConjunctionAdversary(n, spare)
    elif oracle == Replies.ordered:
        replies = px.OrderedOracle(concept, px.ByWeight(n))
    elif isinstance(space, px.Product) and all(2 * p == 1 for p in space.biases):
        bound, why = learner.bound(spare, confidence), f"with probability {rational_text(1 - confidence)}"
    done = px.run(learner, replies)
    report = Report([f"Cross-off on {n} variables, {spare} of them irrelevant, against the {oracle} oracle"])
    report.trace(done)
    report.outcome(done.hypothesis, px.error(done.hypothesis, concept, space), done.queries, bound, why)
    if analyse:
        report.analysis(learner, concept, space, max_states, confidence, bound)
    if worst_case:
        report.worst_case(learner, concept, n, max_states)
    report.finish(as_json)


def monotone_dnf(
    target: Target,
    n: Variables = None,
    oracle: Annotated[Steps, typer.Option(case_sensitive=False, help="Who replies.")] = Steps.pexact,
    absorb: Annotated[
        bool, typer.Option("--absorb", help="Drop the terms that a new one makes redundant.")
    ] = False,
    delta: Delta = "1/20",
    seed: Seed = 0,
    analyse: Analyse = False,
    worst_case: Worst = False,
    max_states: MaxStates = STATES,
    timeout: Timeout = SEARCH_SECONDS,
    as_json: AsJson = False,
) -> None:
    """Theorem 6: learn a monotone DNF, under a stair-step distribution that favours few ones."""
    from symlearn.learning import pexact as px
    from symlearn.learning.distributions import proportion

    confidence, (concept, n) = proportion(delta, "delta"), formula(target, n)
    concept, stairs, learner = concept.reduced(), px.StairStep(px.ByWeight(n), "1/2"), px.MonotoneDnf(absorb)
    if not concept.monotone:
        raise InputError("the target negates a variable; write it as a monotone formula")
    if oracle == Steps.ordered:
        if analyse:
            raise InputError("--analyse is for --oracle pexact")
        done = px.run(learner, px.OrderedOracle(concept, stairs.order))
        bound, why = len(concept.terms) + 1, "against this oracle"
    else:
        done = px.run(learner, px.PExactOracle(concept, stairs, Random(seed)))
        bound = learner.bound(len(concept.terms), confidence)
        why = f"with probability {rational_text(1 - confidence)}"
    report = Report(
        [f"Figure 2 on {n} variables and {len(concept.terms)} term(s), against the {oracle} oracle"]
    )
    report.trace(done)
    report.outcome(done.hypothesis, px.error(done.hypothesis, concept, stairs), done.queries, bound, why)
    minimal = done.hypothesis == concept
    report.lines.append(f"minimal: {'yes' if minimal else 'no'}")
    report.reply["minimal"] = minimal
    if analyse:
        report.analysis(learner, concept, stairs, max_states, confidence, bound)
    if worst_case:
        report.worst_case(learner, concept, n, max_states)
    report.finish(as_json)


@reading_options(MATRIX)
def optimal(
    reading: Reading,
    file: Annotated[Path | None, typer.Argument(help="A 0/1 matrix with a concept in each row.")] = None,
    conjunctions: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=MAX_CONJUNCTION,
            metavar="N",
            help="In place of a file: the monotone conjunctions of N variables.",
        ),
    ] = None,
    irrelevant: Irrelevant = None,
    proper: Annotated[bool, typer.Option("--proper", help="Ask only about concepts of the class.")] = False,
    max_states: MaxStates = STATES,
    timeout: Timeout = SEARCH_SECONDS,
    as_json: AsJson = False,
) -> None:
    """The fewest equivalence queries that learn a finite class against every adversary."""
    from symlearn.concepts.finite import FiniteClass
    from symlearn.learning import pexact as px
    from symlearn.learning.parameters import check_count
    from symlearn.learning.pexact.boolean import monomial
    from symlearn.readers.tables.matrices import read_matrix

    if file is not None and conjunctions is None and irrelevant is None:
        concepts, summary = read_matrix(file, reading)
        announce(summary, as_json)
    elif file is None and conjunctions is not None:
        check_count(irrelevant or 0, "--irrelevant", 0, conjunctions)
        points = px.cube(conjunctions)
        terms = [
            monomial(t) for t in range(len(points)) if irrelevant in (None, conjunctions - t.bit_count())
        ]
        rows = [[term(x) for x in points] for term in terms]
        concepts = FiniteClass(rows, points=map(shown.point_text, points), names=map(str, terms))
    else:
        raise InputError("give a file, or else --conjunctions with or without --irrelevant")
    found = px.optimal_queries(concepts, proper=proper, max_states=max_states, timeout=seconds_left())
    exact, kind = found.lower == found.upper, "A proper learner" if proper else "A learner"
    report = Report(
        [f"{len(concepts):,} concepts on {len(concepts.points):,} points; states searched: {found.states:,}"]
    )
    count = found.upper if exact else f"from {found.lower} to {found.upper}"
    report.add(
        [f'{kind} needs {count} queries in the worst case, the final "yes" included.'],
        queries=found.upper if exact else None,
        bound=found.upper,
        lower=found.lower,
        upper=found.upper,
        states=found.states,
    )
    names, play = dict(zip(map(px.Subset.of, concepts.masks), map(str, concepts.names), strict=True)), []
    for asked, x in found.learner.longest_play():
        text = (
            names.get(asked)
            or "{" + ", ".join(str(concepts.points[j]) for j in sorted(asked.positives)) + "}"
        )
        play.append((text, None if x is None else str(concepts.points[x])))
    report.add(
        [
            "The best learner found, against replies that leave it the most to do:",
            *shown.transcript_lines(play),
        ],
        transcript=shown.transcript_json(play),
    )
    report.reply |= {"error": "0", "hypothesis": play[-1][0]}
    report.status = Status.ANSWERED if exact else Status.UNDECIDED
    report.finish(as_json)
