"""Follow a learner through every reply of the oracle, merging equal states."""

import heapq
import time
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from flint import fmpq

from symlearn.kernel.errors import InputError
from symlearn.kernel.numbers.rationals import to_fmpq
from symlearn.learning.machines import Chance, Concept, Learner, Scripted, Stop, as_machine
from symlearn.learning.parameters import check_count
from symlearn.learning.pexact.chains import Chain, Masses
from symlearn.learning.pexact.spaces import Induced, Space, error, induced

MAX_STATES = 100_000
# One state may have 2^1000 replies, so time and memory have limits too: these, times the limit on states.
REPLIES_PER_STATE = 200
EDGES_PER_STATE = 20  # an edge with a long reply counts as several


@dataclass(frozen=True)
class _Confirmed:
    """The end that a "yes" leads to from this node."""

    node: int


@dataclass
class Graph:
    """Node i stands for `states[i]`. Leaving a node costs one query."""

    states: list[Hashable] = field(default_factory=list)
    moves: dict[int, Concept] = field(default_factory=dict)  # what it asks, or its output at an end
    errors: dict[int, Fraction] = field(default_factory=dict)  # of the ends
    start: Masses = field(default_factory=dict)
    edges: list[Masses] = field(default_factory=list)
    replies: list[dict[int, object]] = field(default_factory=list)  # one that leads along each edge
    complete: bool = True

    @property
    def chain(self) -> Chain:
        return Chain(self.start, self.edges, frozenset(self.errors))


class Explorer:
    """Likely states come first, so that what a limit cuts off has little probability."""

    def __init__(self, learner: Learner, target: Concept, space: Space, max_states: int, deadline: float):
        check_count(max_states, "the limit on states", 1)
        self.machine, self.target, self.space = as_machine(learner), target, space
        self.max_states, self.deadline, self.budget = max_states, deadline, max_states * REPLIES_PER_STATE
        self.room, self.graph = max_states * EDGES_PER_STATE, Graph()
        self.hears_yes = isinstance(self.machine, Scripted)  # a function may go on after one
        self.nodes: dict[Hashable, int] = {}

    def explore(self) -> Graph:
        graph = self.graph
        graph.start = self.follow(iter([(None, 1, self.machine.start())]), 1, {})
        queue = [(-float(chance), node) for node, chance in graph.start.items()]
        heapq.heapify(queue)
        while queue and not self.spent():
            priority, node = heapq.heappop(queue)
            known = len(graph.states)
            self.expand(node)
            for child, chance in graph.edges[node].items():
                if child >= known and child not in graph.errors:
                    heapq.heappush(queue, (priority * float(chance), child))
        return graph

    def spent(self) -> bool:
        if self.budget <= 0 or self.room <= 0 or time.monotonic() > self.deadline:
            self.graph.complete = False
            return True
        return False

    def expand(self, node: int) -> None:
        graph, state = self.graph, self.graph.states[node]
        move = self.machine.ask(state)
        if isinstance(move, Stop):
            graph.moves[node] = move.hypothesis
            graph.errors[node] = error(move.hypothesis, self.target, self.space)
            return
        graph.moves[node] = move
        if (mistakes := induced(self.space, self.target, move)) is not None:
            graph.edges[node] = self.follow(
                self.outcomes(state, mistakes), mistakes.total, graph.replies[node]
            )
        elif self.hears_yes:
            after = self.machine.update(state, None)
            graph.edges[node] = self.follow(iter([(None, 1, after)]), 1, graph.replies[node])
        else:
            end = self.add(_Confirmed(node))
            graph.moves[end], graph.errors[end] = move, Fraction(0)
            graph.edges[node], graph.replies[node] = {end: fmpq(1)}, {end: None}

    def outcomes(self, state: Hashable, mistakes: Induced[object]) -> Iterator[tuple[object, int, Hashable]]:
        for point, weight in mistakes.weights():
            if self.spent():
                return
            self.budget -= 1
            yield point, weight, self.machine.update(state, point)

    def follow(
        self, outcomes: Iterator[tuple[object, int, Hashable]], total: int, replies: dict[int, object]
    ) -> Masses:
        weights: dict[int, Fraction | int] = defaultdict(int)
        for point, weight, after in outcomes:
            for state, chance in after.distribution if isinstance(after, Chance) else ((after, 1),):
                if (child := self.node(state)) is not None:
                    weights[child] += weight * chance
                    if child not in replies:
                        replies[child] = point
                        self.room -= 1 + (len(point) // 16 if isinstance(point, tuple) else 0)
        return {child: to_fmpq(weight) / total for child, weight in weights.items()}

    def node(self, state: Hashable) -> int | None:
        try:
            found = self.nodes.get(state)
        except TypeError:
            raise InputError(
                f"a state must be hashable, such as a tuple, not {type(state).__name__}"
            ) from None
        if found is None and len(self.nodes) < self.max_states:
            found = self.nodes[state] = self.add(state)
        self.graph.complete &= found is not None
        return found

    def add(self, state: Hashable) -> int:
        self.graph.states.append(state)
        self.graph.edges.append({})
        self.graph.replies.append({})
        return len(self.graph.states) - 1
