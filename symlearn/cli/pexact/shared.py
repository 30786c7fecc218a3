"""The options and the report that the subcommands share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated

import typer

from symlearn.cli.common import Status, comma_list, emit, say
from symlearn.kernel.errors import InputError, Undecided, located
from symlearn.kernel.evidence import Json
from symlearn.kernel.numbers.rationals import rational_text
from symlearn.reports import pexact as shown

if TYPE_CHECKING:
    from symlearn.learning.pexact import Analysis, Dnf, Run, WorstCase
    from symlearn.learning.pexact.spaces import Space

_TARGET = "A Boolean formula in x1, x2, ..., such as 'x1 and not x3'. x1..x9 is a conjunction."
Target = Annotated[str, typer.Option(metavar="FORMULA", help=_TARGET)]
MaybeTarget = Annotated[str | None, typer.Option("--target", metavar="FORMULA", help=_TARGET)]
Variables = Annotated[
    int | None, typer.Option("--n", metavar="N", help="The number of variables. [default: the target's last]")
]
Delta = Annotated[str, typer.Option(metavar="NUMBER", help="The allowed probability of failure.")]
Epsilon = Annotated[str, typer.Option(metavar="NUMBER", help="The allowed error.")]
Seed = Annotated[int, typer.Option(metavar="N", help="Seeds every random choice.")]
Bias = Annotated[
    str | None,
    typer.Option(metavar="P,...", help="The chance of a 1, for all variables or for each. [default: 1/2]"),
]
Weights = Annotated[
    str | None, typer.Option(metavar="W,...", help="The probability of each point, in order. They sum to 1.")
]
Analyse = Annotated[
    bool, typer.Option("--analyse", "--analyze", help="Add the exact distribution over all runs.")
]
Worst = Annotated[bool, typer.Option("--worst-case", help="Add the longest run against any adversary.")]
MaxStates = Annotated[int, typer.Option(min=1, metavar="N", help="Past so many states, give bounds.")]
STATES = 100_000


def formula(text: str, n: int | None) -> tuple[Dnf, int]:
    """The target and the number of variables."""
    from symlearn.learning.pexact.boolean import Dnf, check_variables

    with located("--target"):
        target = Dnf.parse(text)
    n = max(1, target.width) if n is None else n
    check_variables(n)
    target.check_width(n)
    return target, n


def on_cube(n: int, bias: str | None, weights: str | None) -> Space:
    from symlearn.learning import pexact as px

    if weights is None:
        biases = ["1/2"] if bias is None else comma_list(bias)
        return px.Product(n, biases[0] if len(biases) == 1 else biases)
    if bias is not None:
        raise InputError("give --bias or --weights, not both")
    with located("--weights"):
        return px.Distribution(px.cube(n), comma_list(weights))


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
            f"error: {shown.number_text(error)}",
            f"queries: {queries}{limit}",
        ]
        self.add(lines, queries=queries, bound=bound, error=rational_text(error), hypothesis=str(hypothesis))

    def analysis(
        self,
        found: Analysis,
        delta: Fraction,
        queries: int | None,
        error: Callable[[Fraction], bool] | int = 0,
    ) -> None:
        failure, within = found.failure(queries, error), None
        try:
            within = failure.at_most(delta)
        except Undecided:
            self.status = Status.UNDECIDED
        event = "an error past the bound" if queries is None else f"not exact within {queries} queries"
        side = {True: "at most", False: "above", None: "too wide to compare with"}[within]
        line = f"failure ({event}): {shown.bounds_text(failure)}, {side} delta = {rational_text(delta)}"
        reply = shown.analysis_json(found) | {"failure": shown.bounds_json(failure), "within_delta": within}
        self.add([*shown.analysis_lines(found), line], analysis=reply)

    def worst_case(self, worst: WorstCase) -> None:
        self.add(shown.worst_case_lines(worst), worst_case=shown.worst_case_json(worst))
        if worst.upper is None and worst.repeats_from is None:
            self.status = Status.UNDECIDED

    def finish(self, as_json: bool) -> None:
        if as_json:
            emit(self.reply)
        else:
            say("\n".join(self.lines))
        raise typer.Exit(self.status)
