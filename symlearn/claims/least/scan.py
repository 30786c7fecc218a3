"""Cover the integers from left to right with ranges on which the kernel finds a condition constant."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

from symlearn.kernel.checks.least.check import LARGEST, MAX_DIGITS, MAX_RANGES, Run
from symlearn.kernel.checks.least.condition import Condition
from symlearn.kernel.errors import Undecided
from symlearn.kernel.evaluation.evaluate import Effort
from symlearn.kernel.language.claims import Claim

_SHORT_PERIOD = 256  # integers, in which a condition comes and goes


class Scan:
    """No integer is skipped, so the condition need not be monotone.

    >>> from symlearn.kernel.language.claims import read_claim
    >>> scan = Scan(read_claim({"int": ["n"], "show": "n^2 > 50"}), Effort(), 1)
    >>> while not scan.complete:
    ...     scan.step()
    >>> scan.merged(scan.runs)
    [Run(first=1, last=7, truth='false'), Run(first=8, last=None, truth='true')]
    """

    def __init__(self, claim: Claim, effort: Effort, start: int, runs: Sequence[Run] = ()) -> None:
        """It goes on from the end of `runs`, if there are any."""
        self.condition, self._rough = Condition(claim, effort), Condition(claim, effort, sharp=False)
        self.runs = list(runs)
        self._changes: list[int] = []  # the first integer of each later stretch
        self.position = start + sum(1 + (run.last or 0) - run.first for run in runs)
        self._width, self._streak, self._patience = 1, 0, 2
        self._leap, self._leaps = self.position, 0  # where the range to infinity is next tried

    @property
    def complete(self) -> bool:
        return bool(self.runs) and self.runs[-1].last is None

    def leap(self) -> bool:
        """Try all the integers that are left."""
        if truth := self.condition.on(self.position, None):
            self.runs.append(Run(self.position, None, truth))
        return self.complete

    def step(self) -> None:
        """Try one range: a wider one follows a success, and a narrower one a failure."""
        first = self.position
        if first >= self._leap:
            self._leap, self._leaps = first + (max(2, abs(first)) << self._leaps // 4) // 2, self._leaps + 1
            if self.leap():
                return
        if first > LARGEST or len(self.runs) >= MAX_RANGES - 1:
            raise Undecided(f"the search is limited to {MAX_DIGITS:,} digits and {MAX_RANGES:,} ranges")
        last = min(first + self._width - 1, LARGEST)
        try:
            truth = (self._rough if self._is_flickering() else self.condition).on(first, last)
        except Undecided as problem:
            raise Undecided(f"at {self.condition.name} = {first}, {problem}") from None
        if truth is None:
            # Where even pairs keep failing, single integers go on for longer before the next try.
            self._patience = min(2 * self._patience, 32) if self._width == 2 else 2
            self._width, self._streak = max(1, self._width // 2), -self._patience
            return
        if self.runs and self.runs[-1].truth != truth:
            self._leap, self._leaps = min(self._leap, last + abs(last) // 4), 0
            self._changes.append(first)
        self.runs.append(Run(first, last, truth))
        self.position, self._streak = last + 1, self._streak + 1
        self._width *= 2 if self._streak > 0 else 1

    def _is_flickering(self) -> bool:
        """Then a range that fails most likely has the next change, and dearer methods would fail too."""
        return len(self._changes) >= 2 and self.position - self._changes[-2] <= _SHORT_PERIOD

    def merged(self, runs: list[Run]) -> list[Run]:
        """Neighbours are joined where the kernel decides them all at once, as if it is monotone."""
        found: list[Run] = []
        for truth, group in groupby(runs, attrgetter("truth")):
            parts = list(group)
            whole = Run(parts[0].first, parts[-1].last, truth)
            joined = len(parts) > 1 and self.condition.on(whole.first, whole.last) == truth
            found += [whole] if joined else parts
        return found
