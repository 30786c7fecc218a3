"""A shorter proof of format 1: a step is dropped if a proof that follows it also works without it."""

from dataclasses import replace
from functools import cache

from symlearn.kernel.errors import SymlearnError
from symlearn.kernel.evidence import Json
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.replay import Replay, Task, infer

_MOST_TRIALS = 400  # of a step on a goal that it was not written for


class _Pruner:
    """The kernel derives the goals of each step that is moved, so what results is a checked proof."""

    def __init__(self, proof: Replay, steps: list[Json]) -> None:
        self.steps, self.trials = steps, 0
        self.proof = replace(proof, inferences=dict(proof.inferences), lemmas=set(), unchecked=[])
        self.proves, self.pruned = cache(self._proves), cache(self._pruned)

    def _proves(self, task: Task) -> bool:
        if task in self.proof.inferences:
            return True
        step, self.trials = self.steps[task[0]], self.trials + 1
        if step["rule"] == "z3" or self.trials > _MOST_TRIALS:  # a hole would fit any goal
            return False
        try:
            inference = infer(step, task[1], self.proof)
        except SymlearnError:
            return False
        parts = []
        for goal in inference.subgoals:
            if (part := self._by_a_part(step, goal)) is None:
                return False
            parts.append(part)
        self.proof.inferences[task] = inference, parts
        return True

    def _by_a_part(self, step: Json, goal: Goal) -> Task | None:
        return next(filter(self.proves, ((k, goal) for k in dict.fromkeys(step.get("then", ())))), None)

    def _pruned(self, task: Task) -> Task:
        if shortcut := self._by_a_part(self.steps[task[0]], task[1]):
            return self.pruned(shortcut)
        inference, parts = self.proof.inferences[task]
        self.proof.inferences[task] = inference, list(map(self.pruned, parts))
        return task


def shortened(proof: Replay, certificate: Json) -> Replay:
    """
    >>> from symlearn.kernel.checks.proof import replay
    >>> idle, roots = {"rule": "cases", "on": "x > 2", "then": [1, 1]}, {"rule": "roots", "name": "x"}
    >>> found = {"claim": {"real": ["x"], "show": "x^4 + 1 > x"}, "then": [0], "steps": [idle, roots]}
    >>> [inference.rule for inference, _ in shortened(replay(found), found).inferences.values()]
    ['roots']
    """
    pruner = _Pruner(proof, certificate.get("steps", []))
    roots = list(map(pruner.pruned, proof.roots))
    kept, pending = {}, list(roots)
    while pending:
        if (task := pending.pop()) not in kept:
            kept[task] = pruner.proof.inferences[task]
            pending += kept[task][1]
    return replace(proof, roots=roots, inferences=kept)
