"""The `symlearn` command. A command's module imports its solvers only when it runs."""

import io
import sys
from importlib import import_module
from typing import Annotated

import typer

import symlearn
from symlearn.cli.common import Status
from symlearn.cli.console import PipeClosed, complain, say
from symlearn.cli.guard import TIMED_PER_ITEM, give_up, guarded
from symlearn.cli.limits import supervise
from symlearn.kernel.errors import InputError, Rejected, SymlearnError, Undecided
from symlearn.runtime.collector import collect_rarely

# Each is the function of that name in the module of that name.
COMMANDS = (
    "audit", "check", "extract", "prove", "verify", "export", "least", "samples", "best",
    "consistent", "fit", "splits", "serve", "vc", "dims",
)  # fmt: skip
_TAKE_A_FORMULA = ("prove", "least", "best", "vc")  # which may start with a minus sign


def _print_version(asked: bool) -> None:
    if asked:
        say(f"symlearn {symlearn.__version__}")
        raise typer.Exit


_VERSION = typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")


def _top(version: Annotated[bool, _VERSION] = False) -> None:
    """Proofs and exact counterexamples for learning theory."""


def build(wanted: str | None = None) -> typer.Typer:
    """The application. It starts faster if it needs only the one command that is wanted."""
    app = typer.Typer(
        no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    app.callback()(_top)
    for name in [wanted] if wanted in COMMANDS else COMMANDS:
        command = guarded(getattr(import_module(f"symlearn.cli.{name}"), name))
        app.command(name, context_settings={"ignore_unknown_options": name in _TAKE_A_FORMULA})(command)
    if wanted not in COMMANDS:
        app.add_typer(_guarded_group(import_module("symlearn.cli.learn").commands), name="learn")
    return app


def _guarded_group(group: typer.Typer) -> typer.Typer:
    copy = typer.Typer(help=group.info.help, no_args_is_help=True, rich_markup_mode=None)
    for command in group.registered_commands:
        if command.callback:
            copy.command(command.name)(guarded(command.callback))
    for inner in group.registered_groups:
        if inner.typer_instance:
            copy.add_typer(_guarded_group(inner.typer_instance))
    return copy


def run(arguments: list[str]) -> int:
    """Run a command in this process, and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a console may lack Greek letters
    try:
        build(arguments[0] if arguments else None)(arguments, prog_name="symlearn")
    except SystemExit as end:
        return int(end.code or 0)
    except PipeClosed:
        return Status.PIPE_CLOSED
    except (InputError, OSError) as error:
        complain(error)
        return Status.BAD_INPUT
    except SymlearnError as error:
        complain(error)
        return Status.FALSE if isinstance(error, Rejected) else Status.UNDECIDED
    return Status.ANSWERED


def main() -> None:
    arguments = sys.argv[1:]
    collect_rarely()
    try:
        unsupervised = not arguments or arguments[0] in TIMED_PER_ITEM
        sys.exit(run(arguments) if unsupervised else supervise(run, arguments))
    except Undecided as problem:
        sys.exit(give_up(str(problem), "--json" in arguments))
    except KeyboardInterrupt:
        sys.exit(Status.INTERRUPTED)
