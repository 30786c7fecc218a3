"""Audit the two bundled papers: settle their claims, run their experiments, and name what fails."""

import os
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from symlearn.claims.results import Entry, Result
from symlearn.claims.settle import settle_all
from symlearn.kernel.errors import InputError
from symlearn.papers import composition, pexact
from symlearn.papers.experiments import Experiment, Outside, Trial
from symlearn.papers.flaws import Flaw
from symlearn.readers.claim_files import read_claim_files
from symlearn.runtime.workers import Worker, each_done

FOLDER = Path(__file__).parent
EXPERIMENT_SECONDS = 120

Row = Entry | Experiment | Outside
R = TypeVar("R", bound=Row)


@dataclass(frozen=True)
class Paper:
    """What there is to check in a paper, and the flaws that this is expected to show."""

    title: str
    statements: Sequence[str]  # in the paper's order
    rows: Sequence[Row]
    flaws: Sequence[Flaw]


def bundled() -> list[Paper]:
    files = read_claim_files([FOLDER / "composition.toml", FOLDER / "pexact.toml"])
    return [
        Paper(file.title, file.statements, [*file.entries, *own.EXPERIMENTS, *own.OUTSIDE], own.FLAWS)
        for file, own in zip(files, (composition, pexact), strict=True)
    ]


@dataclass(frozen=True)
class Unfinished:
    """An experiment that gave no verdict."""

    detail: str
    verdict = "unknown"


@dataclass(frozen=True)
class Finding:
    """One row of the audit. `result` is None for a statement that computation does not reach."""

    row: Row = field(repr=False)
    result: Result | Trial | Unfinished | None
    seconds: float = field(default=0.0, repr=False)

    @property
    def verdict(self) -> str:
        return "outside" if self.result is None else self.result.verdict

    @property
    def met(self) -> bool | None:
        """Whether the verdict is the expected one, or None if that is undecided."""
        if isinstance(self.row, Outside):
            return True
        if self.verdict == "unknown":  # an open claim has no `expect`, and this contradicts nothing
            return None if self.row.expect else True
        return (self.verdict in ("refuted", "undefined")) == (self.row.expect == "refuted")


@dataclass(frozen=True, eq=False)
class Audit(Mapping[str, Finding]):
    """A mapping from the name of each claim and experiment to its finding."""

    papers: Sequence[Paper] = field(repr=False)
    findings: Mapping[str, Finding] = field(repr=False)

    @classmethod
    def of(
        cls, papers: Sequence[Paper], results: Mapping[Entry, Result], trials: Sequence[Finding]
    ) -> "Audit":
        """With the findings in the order of the papers' rows."""
        settled = [Finding(entry, result, result.seconds) for entry, result in results.items()]
        outside = [Finding(row, None) for row in rows(papers, Outside)]
        named = {finding.row.name: finding for finding in (*settled, *trials, *outside)}
        names = (row.name for paper in papers for row in paper.rows)
        return cls(papers, {name: named[name] for name in names if name in named})

    def __getitem__(self, name: str) -> Finding:
        return self.findings[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.findings)

    def __len__(self) -> int:
        return len(self.findings)

    @cached_property
    def flaws(self) -> tuple[Flaw, ...]:
        """Only those for which this run found evidence."""
        listed = (flaw for paper in self.papers for flaw in paper.flaws)
        return tuple(flaw for flaw in listed if any(map(self._confirmed, flaw.shown_by)))

    def repaired(self, flaw: Flaw) -> bool:
        """Whether this run confirmed every row that checks the flaw's repair."""
        return all(map(self._confirmed, flaw.checked_by))

    def flaw_of(self, name: str) -> Flaw | None:
        """The flaw that this row showed."""
        shown = (flaw for flaw in self.flaws if name in flaw.shown_by)
        return next(shown, None) if self._confirmed(name) else None

    def _confirmed(self, name: str) -> bool:
        return name in self and self[name].met is True


def audit(*, timeout: float = 10, jobs: int | None = None, strict: bool = False) -> Audit:
    """Check both papers, statement by statement. The timeout, in seconds, is for each claim.

    `audit()["chernoff-upper-for-any-xi"].result` is that claim's result, and `audit().flaws` what is wrong.
    """
    if not 0 < timeout <= 1e6:
        raise InputError("the timeout must be above 0 and at most 1000000 seconds")
    papers, jobs = bundled(), jobs or os.cpu_count() or 1
    results = dict(settle_all(rows(papers, Entry), timeout, jobs, strict))
    return Audit.of(papers, results, list(run_experiments(rows(papers, Experiment), jobs)))


def rows(papers: Sequence[Paper], kind: type[R]) -> list[R]:
    return [row for paper in papers for row in paper.rows if isinstance(row, kind)]


def run_experiments(experiments: Sequence[Experiment], jobs: int) -> Generator[Finding]:
    """Each in a process of its own, and as soon as it ends."""

    def start(experiment: Experiment) -> Worker[Trial]:
        return Worker(_trial, experiment, seconds=EXPERIMENT_SECONDS)

    with closing(each_done(experiments, start, jobs)) as finished:
        for experiment, worker in finished:
            stopped = Unfinished(worker.interruption or str(worker.error))
            yield Finding(experiment, worker.values[0] if worker.values else stopped, worker.seconds)


def _trial(experiment: Experiment) -> Iterator[Trial]:
    yield experiment.run()
