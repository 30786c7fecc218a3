"""The most queries that an adversary can draw from a learner, and how."""

import time
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from symlearn.kernel.errors import InputError, Outcome
from symlearn.learning.distributions import Distribution
from symlearn.learning.machines import Concept, Learner, Run
from symlearn.learning.pexact.exploration import MAX_STATES, Explorer, Graph
from symlearn.learning.pexact.spaces import Product, Space

_ENDLESS = float("inf")


@dataclass(frozen=True)
class WorstCase(Outcome):
    lower: int  # the queries of `play`, the final "yes" included
    upper: int | None  # None if the learner can be kept asking for ever, or a limit was reached
    target: Concept
    play: tuple[tuple[Concept, Any], ...]  # the longest run on that target: each query with its reply
    repeats_from: int | None  # if the run is endless: after its last query comes this one again, from 0
    strategy: Mapping[Hashable, object] = field(
        repr=False
    )  # the adversary's best reply in each state of the learner
    mistaken: tuple[Concept, Run] | None  # a target and a run that ends with a wrong hypothesis, if found
    states: int


def worst_case(
    learner: Learner,
    targets: Concept | Iterable[Concept],
    domain: Product | Distribution[Any] | Iterable[Any],
    *,
    max_states: int = MAX_STATES,
    timeout: float = 60,
) -> WorstCase:
    """The adversary picks the target and every counterexample, and the coins of a randomised learner too.

    The domain is a collection of points, or the support of a distribution. `max_states` is for each target.

    >>> from symlearn.learning.pexact import CrossOff, Dnf
    >>> found = worst_case(CrossOff(), Dnf.parse("x1"), Product(3))
    >>> found.upper, [reply for _, reply in found.play]
    (4, [(1, 1, 1), (1, 0, 1), (1, 0, 0), None])
    """
    listed = [targets] if callable(targets) else list(targets)
    if not listed:
        raise InputError("there must be at least one target")
    space: Space = (
        domain
        if isinstance(domain, Distribution | Product) or not isinstance(domain, Iterable)
        else Distribution(domain)
    )
    deadline, states, complete, mistaken, worst = time.monotonic() + timeout, 0, True, None, None
    for target in listed:
        explorer = Explorer(learner, target, space, max_states, deadline)
        graph = explorer.explore()
        states, complete = states + len(explorer.nodes), complete and graph.complete
        lengths, choices = _longest(graph)
        if mistaken is None and (wrong := _mistaken(graph)) is not None:
            mistaken = target, wrong
        first = max(graph.start, key=lengths.__getitem__)
        if worst is None or lengths[first] > worst[0]:
            worst = lengths[first], target, graph, first, choices
    assert worst is not None
    _, target, graph, node, choices = worst
    path: dict[int, int] = {}
    while node in choices and node not in path:
        path[node], node = len(path), choices[node]
    play = tuple((graph.moves[at], graph.replies[at][choices[at]]) for at in path)
    strategy = {graph.states[at]: graph.replies[at][child] for at, child in choices.items()}
    upper = len(play) if complete and node not in path else None
    return WorstCase(len(play), upper, target, play, path.get(node), strategy, mistaken, states)


def _longest(graph: Graph) -> tuple[list[float], dict[int, int]]:
    """The length of the longest walk from each node, and its next node."""
    chain, lengths, choices = graph.chain, [0.0] * len(graph.states), {}
    for component in reversed(chain.components()):
        if chain.cyclic(component):
            for node in component:
                lengths[node] = _ENDLESS
        for node in component:
            if graph.edges[node]:
                choices[node] = max(graph.edges[node], key=lengths.__getitem__)
                lengths[node] = 1 + lengths[choices[node]]
    return lengths, choices


def _mistaken(graph: Graph) -> Run | None:
    end = next((node for node, error in graph.errors.items() if error), None)
    if end is None:
        return None
    # A node's first parent has a smaller number, since that is where it was met.
    parents = {child: node for node in reversed(range(end)) for child in graph.edges[node] if child > node}
    steps, node = [], end
    while node not in graph.start:
        steps.append((graph.moves[parents[node]], graph.replies[parents[node]][node]))
        node = parents[node]
    return Run(graph.moves[end], tuple(reversed(steps)))
