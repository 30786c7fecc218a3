"""The general engine: Figure 1 of Bshouty's composition paper, with Z3 as the consistency algorithm.

Figure 1 labels one point after another, and asks which of the two labels can be had. A witness of the
parent already answers for one label, and for as many points as all known witnesses agree on. So one
query asks whether any of those points can take its other label.
"""

from __future__ import annotations

import time
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from fractions import Fraction
from functools import cache, partial

import numpy as np

from symlearn.concepts.concept import Concept
from symlearn.concepts.points import Points
from symlearn.concepts.specialise import constraint
from symlearn.concepts.splittings.witnessed import Witnessed
from symlearn.kernel.errors import Undecided
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.terms import Formula, disjunction
from symlearn.kernel.numbers.algebraic import Algebraic
from symlearn.runtime.executors import WINDOW, results
from symlearn.runtime.workers import run
from symlearn.solvers.z3_bridge import Satisfiable, Solver, Unknown

QUERIES = 200  # in one task
_GRACE = 0.5  # seconds for Z3 to stop by itself

Witnesses = dict[str, Mapping[str, Fraction | Algebraic]]  # labels such as "0110", and parameters for them
_Node = tuple[str, Witnesses]  # the labels of the first points, and what is known below


def batches(
    family: Family, points: Points, executor: Executor | None, deadline: float
) -> Iterator[Witnessed]:
    """The splittings in the order of their labels. Raises Undecided as soon as Z3 cannot tell.

    >>> from symlearn.concepts.points import as_points
    >>> from symlearn.kernel.language.families import built_in
    >>> rays = built_in("thresholds", ["x"])
    >>> next(batches(rays, as_points([1, 2], 1), None, time.monotonic() + 60)).labels.astype(int).tolist()
    [[0, 0], [0, 1], [1, 1]]
    """
    agenda: list[Witnesses | list[_Node]] = [[("", {})]]  # what is found, and stacks still to explore
    while agenda:
        if isinstance(found := agenda[0], dict):
            del agenda[0]
            if found:
                labels = np.array([[label == "1" for label in labels] for labels in found], dtype=bool)
                yield Witnessed(family, list(found.values()), labels, family)
            continue
        due = [(i, item) for i, item in enumerate(agenda) if isinstance(item, list)][
            : WINDOW if executor else 1
        ]
        tasks = (partial(_guarded, family, points, stack, deadline - time.monotonic()) for _, stack in due)
        for (i, _), (done, rest) in reversed(list(zip(due, results(tasks, executor, deadline), strict=True))):
            # The bottom of a stack is the largest part of it, so it becomes a task of its own.
            agenda[i : i + 1] = [done, *filter(None, (rest[1:], rest[:1]))]


def _guarded(
    family: Family, points: Points, stack: list[_Node], seconds: float
) -> tuple[Witnesses, list[_Node]]:
    """Z3 may ignore its time limit, so it runs in a process that can be killed."""
    return run(_explore, family, points, stack, seconds, seconds=seconds + _GRACE)


def _explore(
    family: Family, points: Points, stack: list[_Node], seconds: float
) -> tuple[Witnesses, list[_Node]]:
    """The splittings that so many queries find, and the nodes that are left."""
    oracle, found, stack = _Oracle(family, points, time.monotonic() + seconds), Witnesses(), list(stack)
    while stack and oracle.queries < QUERIES:
        prefix, known = stack.pop()
        agreed = _common(min(known, default=""), max(known, default=""))
        if not known or len(agreed) > len(prefix):
            if other := oracle.other(prefix, agreed if known else None):
                stack.append((prefix, known | other))
            elif known:
                stack.append((agreed, known))
        elif len(prefix) == len(points):
            found |= known
        else:
            for longer in (prefix + "1", prefix + "0"):
                stack.append(
                    (longer, {labels: x for labels, x in known.items() if labels.startswith(longer)})
                )
    return found, stack


def _common(one: str, other: str) -> str:
    """The longest string that begins both."""
    differences = (i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return one[: next(differences, len(other))]


class _Oracle:
    def __init__(self, family: Family, points: Points, deadline: float) -> None:
        self.family, self.points, self.deadline = family, points, deadline
        self.solver, self.posed, self.queries = Solver(), "", 0
        self.solver.add(family.where)
        self.constraint = cache(self._constraint)

    def _constraint(self, i: int, label: bool) -> Formula:
        return constraint(self.family, self.points[i], label)

    def other(self, prefix: str, agreed: str | None) -> Witnesses:
        """A witness whose labels begin with the prefix, but not with `agreed`; empty if there is none."""
        shared = len(_common(self.posed, prefix))
        for _ in self.posed[shared:]:
            self.solver.pop()
        for i in range(shared, len(prefix)):
            self.solver.push()
            self.solver.add(self.constraint(i, prefix[i] == "1"))
        self.posed, self.queries = prefix, self.queries + 1
        self.solver.push()
        if agreed is not None:
            self.solver.add(
                disjunction(self.constraint(i, agreed[i] == "0") for i in range(len(prefix), len(agreed)))
            )
        answer = self.solver.check(self.deadline - time.monotonic())
        self.solver.pop()
        if isinstance(answer, Unknown):
            raise Undecided(answer.reason)
        if not isinstance(answer, Satisfiable):
            return {}
        parameters = {name: answer.model.get(name, Fraction(0)) for name in self.family.parameters}
        labels = "".join("01"[x] for x in Concept(self.family, parameters).labels(self.points).tolist())
        if not labels.startswith(prefix) or (agreed is not None and labels.startswith(agreed)):
            raise Undecided("a witness failed its check")
        return {labels: parameters}
