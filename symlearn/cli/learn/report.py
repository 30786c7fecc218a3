"""What a subcommand prints, and its exit status."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

import typer

import symlearn
from symlearn.cli.common import Status, emit, say, seconds_left
from symlearn.cli.outputs import draw
from symlearn.kernel.errors import Undecided
from symlearn.kernel.evidence import FORMAT, Json
from symlearn.kernel.numbers.rationals import rational_text
from symlearn.notation.numbers import number_text
from symlearn.reports import pexact as shown
from symlearn.reports.files import write_file

if TYPE_CHECKING:
    from symlearn.learning import composition
    from symlearn.learning.machines import Concept, Learner
    from symlearn.learning.pexact import Run
    from symlearn.learning.pexact.spaces import Space


@dataclass
class Report:
    """Collects the text and the JSON of a command, and prints one of them."""

    lines: list[str]
    reply: Json = field(default_factory=lambda: dict.fromkeys(("queries", "bound", "error", "hypothesis")))
    status: Status = Status.ANSWERED

    def add(self, lines: Iterable[str], **reply: object) -> None:
        """A paragraph, and the keys that say the same."""
        self.lines += ["", *lines]
        self.reply |= reply

    def trace(self, done: Run) -> None:
        self.add(shown.transcript_lines(done.transcript), transcript=shown.transcript_json(done.transcript))

    def outcome(self, hypothesis: object, error: Fraction, queries: int, bound: int | None, why: str) -> None:
        limit = f" ({why})" if bound is None else f" (at most {bound} {why})"
        lines = [
            f"hypothesis: {hypothesis}",
            f"error: {number_text(error)}",
            f"queries: {queries}{limit}",
        ]
        self.add(lines, queries=queries, bound=bound, error=rational_text(error), hypothesis=str(hypothesis))

    def analysis(
        self,
        learner: Learner,
        target: Concept,
        space: Space,
        max_states: int,
        delta: Fraction,
        bound: int | None,
    ) -> None:
        """Without a bound on the queries the learner is staged, and its own bound on the error is tried."""
        from symlearn.learning.pexact import Staged, analyse

        # The figures that are asked for below may take as long again as the analysis.
        found = analyse(learner, target, space, max_states=max_states, timeout=seconds_left() / 2)
        failure, within = found.failure(bound, learner.accurate if isinstance(learner, Staged) else 0), None
        try:
            within = failure.at_most(delta)
        except Undecided:
            self.status = Status.UNDECIDED
        event = "an error past the bound" if bound is None else f"not exact within {bound} queries"
        side = {True: "at most", False: "above", None: "too wide to compare with"}[within]
        line = f"failure ({event}): {shown.bounds_text(failure)}, {side} delta = {rational_text(delta)}"
        reply = shown.analysis_json(found) | {"failure": shown.bounds_json(failure), "within_delta": within}
        self.add([*shown.analysis_lines(found), line], analysis=reply)

    def worst_case(self, learner: Learner, target: Concept, n: int, max_states: int) -> None:
        from symlearn.learning.pexact import Product, worst_case

        worst = worst_case(learner, target, Product(n), max_states=max_states, timeout=seconds_left())
        self.add(shown.worst_case_lines(worst), worst_case=shown.worst_case_json(worst))
        if worst.upper is None and worst.repeats_from is None:
            self.status = Status.UNDECIDED

    def finish(self, as_json: bool) -> None:
        if as_json:
            emit(self.reply)
        else:
            say(*self.lines)
        raise typer.Exit(self.status)


@dataclass(frozen=True)
class Output:
    """What to do with a run of one of the composition paper's learners."""

    as_json: bool
    trace: bool
    save: Path | None = None
    plot: Path | None = None
    strict: bool = False

    def show(
        self, run: composition.Run, target: str | None = None, grid: int | None = None, **more: object
    ) -> None:
        from symlearn.reports.runs import run_lines

        if self.strict and run.relies_on:
            raise Undecided("the run rests on Z3's word")
        if self.as_json:
            emit(run.json(transcript=self.trace) | more)
        else:
            say(*run_lines(run, self.trace))
        if self.save:
            write_file(self.save, json.dumps({"format": FORMAT, **run.hypothesis.json()}, indent=1) + "\n")
        if grid is not None:
            draw(self.plot, lambda: symlearn.plot_learned(run, target, grid))
