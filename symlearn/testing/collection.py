"""A claim file as pytest sees it."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from symlearn.claims.cautions import ClaimWarning
from symlearn.claims.results import Entry, Proved, Result, Unsettled
from symlearn.kernel.errors import InputError
from symlearn.readers.claim_files import read_claim_files
from symlearn.readers.latex.steps import Step
from symlearn.testing.assertions import complaint


@dataclass(frozen=True)
class Settings:
    timeout: float
    open_timeout: float | None  # if set, a claim with no `expect` may stay unknown
    strict: bool
    log_base: str | None = None


class ClaimCollector(pytest.File):
    def __init__(self, *, settings: Settings, **node: Any) -> None:
        super().__init__(**node)
        self.settings, self.entries = settings, tuple[Entry, ...]()
        self._tried: dict[Entry, tuple[Result, float]] = {}

    def collect(self) -> Iterator[pytest.Item]:
        try:
            (file,) = read_claim_files([self.path], self.settings.log_base)
        except InputError as error:
            raise self.CollectError(str(error)) from None
        self.entries = file.entries
        for warning in file.warnings:
            self.caution(warning)
        for entry in self.entries:
            yield ClaimItem.from_parent(self, name=entry.name, entry=entry, file=self)

    def caution(self, warning: str) -> None:
        warnings.warn_explicit(warning, ClaimWarning, str(self.path), 0)

    def results(self, goal: Entry, seconds: float) -> dict[Entry, Result]:
        """The claim's result and its lemmas', since their tests may be deselected or in another process."""
        from symlearn.claims.settle import settle  # collection alone loads no solver
        from symlearn.reports.review import settle_steps

        if isinstance(goal, Step):
            return dict(settle_steps([goal], seconds, 1, self.settings.strict))
        needed, found = {goal}, dict[Entry, Result]()
        for entry in reversed(self.entries):
            needed.update(entry.using if entry in needed else ())
        for entry in (entry for entry in self.entries if entry in needed):
            result, allowed = self._tried.get(entry, (None, 0.0))
            if result is None or (isinstance(result, Unsettled) and allowed < seconds):
                lemmas = (found[lemma] for lemma in entry.using)
                proofs = [x.certificate for x in lemmas if isinstance(x, Proved) and x.certificate]
                result = settle(entry.claim, seconds, proofs, self.settings.strict, entry.invariants)
                self._tried[entry] = result, seconds
            found[entry] = result
        return found


class ClaimItem(pytest.Item):
    def __init__(self, *, entry: Entry, file: ClaimCollector, **node: Any) -> None:
        super().__init__(**node)
        self.entry, self.file = entry, file

    def runtest(self) -> None:
        entry, settings = self.entry, self.file.settings
        brief = None if entry.expect else settings.open_timeout
        results = self.file.results(entry, brief or settings.timeout)
        for warning in results[entry].warnings:
            self.file.caution(f"{entry.name}: {warning}")
        if brief and isinstance(results[entry], Unsettled):
            pytest.xfail(f"open: no verdict in {brief:g} s")
        if message := complaint(results[entry], entry.expect or "proved"):
            lemmas = [f"  its lemma {x.name} is {results[x].verdict}" for x in entry.using]
            pytest.fail("\n".join([message, *lemmas]), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return (
            self.path,
            self.entry.place.line - 1 if isinstance(self.entry, Step) else 0,
            f"claim {self.name}",
        )
