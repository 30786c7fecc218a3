"""Options, exit statuses and output that the commands share."""

from enum import IntEnum
from pathlib import Path
from typing import Annotated

import typer

from symlearn.cli.console import Progress, emit, emit_items, put, remark, say, warn
from symlearn.cli.limits import seconds_left

__all__ = [
    "AsJson", "Certificate", "Certificates", "Jobs", "Progress", "Scheduler", "Status", "Strict", "Timeout",
    "comma_list", "emit", "emit_items", "put", "remark", "say", "seconds_left", "warn",
]  # fmt: skip


class Status(IntEnum):
    ANSWERED = 0
    FALSE = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    INTERRUPTED = 130  # as a shell reports Ctrl-C
    PIPE_CLOSED = 141  # as a shell reports SIGPIPE


def _positive(seconds: float | None) -> float | None:
    if seconds is not None and not 0 < seconds <= 1e6:
        raise typer.BadParameter("give a number of seconds above 0 and at most 1000000")
    return seconds


AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Timeout = Annotated[float, typer.Option(metavar="SECONDS", callback=_positive, help="When to give up.")]
Jobs = Annotated[
    int | None,
    typer.Option(
        min=1, max=1024, metavar="N", help="At most so many searches at once. [default: one per core]"
    ),
]
Strict = Annotated[bool, typer.Option("--strict", help="Answer unknown rather than rest on Z3's word.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler.")]
Certificate = Annotated[Path | None, typer.Option(metavar="FILE", help="Write the evidence to FILE.")]
Certificates = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Write each answer's evidence to DIR/NAME.json.")
]


def comma_list(text: str | list[str] | None) -> list[str]:
    """The items of an option, which may have been repeated.

    >>> comma_list(["n, d", "k"])
    ['n', 'd', 'k']
    """
    joined = text if isinstance(text, str) else ",".join(text or ())
    return [item.strip() for item in joined.split(",") if item.strip()]
