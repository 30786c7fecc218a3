"""All that a command prints: lines, warnings, progress and JSON."""

import json
import os
import re
import sys
import time
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TextIO

from symlearn.cli.limits import paused
from symlearn.kernel.errors import InputError
from symlearn.kernel.evidence import FORMAT, Json
from symlearn.kernel.numbers.rationals import rational_text

_EXACT_IN_A_DOUBLE = 2**53
_TOO_LONG_FOR_PYTHON = 10**4300
_LONG_NUMBER = re.compile(r"\d{16}")
_REDRAW_SECONDS, _LOG_SECONDS = 0.2, 5


class PipeClosed(BaseException):
    """Nobody reads the output any more, and no file was asked for."""


@dataclass
class Transcript:
    """What one run of a command has to report."""

    writes_files: bool = False
    holds_reply: bool = False  # until the command ends, so that the reply has every warning
    reply: Json | None = None
    list_is_open: bool = False
    warnings: list[str] = field(default_factory=list)
    progress_width: int = 0  # of the line that is on the terminal


transcript: ContextVar[Transcript] = ContextVar("transcript")


def _current() -> Transcript:
    return transcript.get(None) or Transcript()


def printable(text: str) -> str:
    r"""Escape control characters, so that users' text can neither drive the terminal nor begin a line.

    >>> print(printable("Lemma 1: valid\nξ"))
    Lemma 1: valid\nξ
    """
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def _send(stream: TextIO, text: str) -> None:
    run = _current()
    if run.progress_width:
        width, run.progress_width = run.progress_width, 0
        _aside(" " * width + "\r")
    try:
        with paused():  # a slow reader, such as a pager, uses none of the time
            print(text, end="", file=stream, flush=True)
    except OSError:
        with open(os.devnull, "wb") as nowhere:  # or Python would fail again as it exits
            os.dup2(nowhere.fileno(), stream.fileno())
        raise


def _aside(text: str) -> None:
    with suppress(OSError):
        _send(sys.stderr, text)


def put(text: str) -> None:
    """Write to standard output as it is: for long listings that hold no free text of the user's."""
    try:
        _send(sys.stdout, text)
    except BrokenPipeError:
        if not _current().writes_files:
            raise PipeClosed from None
    except OSError as error:
        raise InputError(f"cannot write the output: {error.strerror}") from None


def say(*lines: str) -> None:
    """Print each argument as one line."""
    put("".join(f"{printable(line)}\n" for line in lines))


def remark(line: str) -> None:
    """A line on standard error that is no warning."""
    _aside(f"{printable(line)}\n")


def complain(problem: object) -> None:
    """An error. Any later lines are indented, so that none can pass for a verdict."""
    first, *rest = str(problem).split("\n")
    for line in (f"symlearn: {first}", *(f"  | {line}" for line in rest)):
        remark(line)


def warn(text: str) -> None:
    """A warning goes to standard error, and into the JSON under `warnings`."""
    warnings = _current().warnings
    if text not in warnings:
        warnings.append(text)
        remark(f"warning: {text}")


def _portable(value: object) -> object:
    """
    >>> _portable({"n": 2**53 + 1, "k": 3})
    {'n': 9007199254740993, 'k': 3, 'n_text': '9007199254740993'}
    """
    if isinstance(value, dict):
        large = {key: x for key, x in value.items() if type(x) is int and abs(x) > _EXACT_IN_A_DOUBLE}
        twins = {f"{key}_text": rational_text(x) for key, x in large.items()}
        return {key: _portable(x) for key, x in (value | twins).items()}
    if isinstance(value, list | tuple):
        return [_portable(x) for x in value]
    return rational_text(value) if type(value) is int and abs(value) >= _TOO_LONG_FOR_PYTHON else value


def _json_text(reply: Json) -> str:
    """An integer that a reader with doubles would round is also given as text, under KEY_text."""
    with suppress(ValueError):  # an integer is too long for Python's json
        if not _LONG_NUMBER.search(text := json.dumps(reply)):
            return text
    return json.dumps(_portable(reply))


def emit_items(key: str, items: str) -> None:
    """Stream a long list in the JSON, a few encoded items at a time. `emit` gives the other keys."""
    run = _current()
    opening = ",\n" if run.list_is_open else f'{{"format": {FORMAT}, "{key}": [\n'
    run.list_is_open = True
    put(opening + items)


def emit(reply: Json) -> None:
    """Give the command's JSON."""
    run = _current()
    if run.holds_reply:
        run.reply = reply
    else:
        warnings = {"warnings": run.warnings} if run.warnings else {}
        put(_json_text({"format": FORMAT, **reply, **warnings}) + "\n")
        run.warnings = []


def print_reply() -> None:
    run = _current()
    if run.reply is not None:
        whole = {**run.reply, "warnings": run.warnings}
        with suppress(PipeClosed):  # the work is done, so the exit status still tells its outcome
            if run.list_is_open:
                put(f"\n], {_json_text(whole)[1:]}\n")
            else:
                put(_json_text({"format": FORMAT, **whole}) + "\n")


class Progress:
    """A counter on standard error: redrawn on a terminal, and now and then in a log if that is asked for."""

    def __init__(self, total: int | None, noun: str, logged: bool = False) -> None:
        self.total, self.noun, self.logged, self.done = total, noun, logged, 0
        self.live, self.shown = sys.stderr.isatty(), time.monotonic()

    def advance(self, steps: int = 1) -> None:
        self.done += steps
        if self.live:
            due = time.monotonic() > self.shown + _REDRAW_SECONDS
        elif self.total:
            due = self.logged and self.done * 4 % self.total < 4  # at each quarter
        else:
            due = self.logged and time.monotonic() > self.shown + _LOG_SECONDS
        if due:
            count = f"{self.done:,} of {self.total:,}" if self.total else f"{self.done:,}"
            line, self.shown = f"{count} {self.noun}{'' if self.total else ' so far'}", time.monotonic()
            _aside(line + ("\r" if self.live else "\n"))
            _current().progress_width = len(line) if self.live else 0

    def clear(self) -> None:
        """Whatever is printed next does this too."""
        _aside("")
