"""What holds for every command, whatever it computes.

The rules go by the names of a command's parameters. A path is an output if its name is listed here, and
otherwise an input. Outputs are checked before the command runs, and inputs are never written to.
"""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from functools import wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typer

from symlearn.cli.common import Certificate, Certificates, Jobs, Status, Timeout
from symlearn.cli.console import Transcript, complain, emit, print_reply, transcript, warn
from symlearn.cli.limits import TIME_RAN_OUT, overdue, start_clock, stop_clock
from symlearn.kernel.errors import InputError, Undecided
from symlearn.reports.files import check_writable, identity, protect

OUTPUT_FILES = ("certificate", "smt2", "save", "plot", "html", "latex")
OUTPUT_FOLDERS = ("certificates", "coq")
TIMED_PER_ITEM = ("check", "prove", "audit", "serve")  # in the others, --timeout bounds the whole run
_DEFAULT_SECONDS = 600
_MOST_NAMED = 10

Arguments = dict[str, Any]


def _added_options(own: Mapping[str, object]) -> list[inspect.Parameter]:
    """Every command has --timeout and --jobs, and both of --certificate and --certificates or neither.

    A command that does not ask for --jobs runs one search at a time, which is within any such limit.
    """
    options: dict[str, tuple[object, object]] = {"timeout": (Timeout, _DEFAULT_SECONDS), "jobs": (Jobs, None)}
    if "certificate" in own or "certificates" in own:
        options |= {"certificate": (Certificate, None), "certificates": (Certificates, None)}
    return [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default)
        for name, (annotation, default) in options.items()
        if name not in own
    ]


def guarded(command: Callable[..., object]) -> Callable[..., None]:
    """The command under these rules, with the options that they add."""
    signature = inspect.signature(command, eval_str=True)
    own = signature.parameters
    parameters = [*own.values(), *_added_options(own)]

    @wraps(command)
    def run(**arguments: Any) -> None:
        copy_context().run(_run, command, own, arguments)

    vars(run)["__signature__"] = signature.replace(parameters=parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _run(command: Callable[..., object], own: Mapping[str, object], arguments: Arguments) -> None:
    name = command.__name__
    if arguments.get("certificate") and arguments.get("certificates"):
        raise InputError("give --certificate FILE or --certificates DIR, not both")
    if "certificates" not in own and (folder := arguments.pop("certificates", None)):
        arguments["certificate"] = folder / f"{name}.json"
    outputs = _checked_outputs(arguments)
    transcript.set(Transcript(writes_files=bool(outputs), holds_reply=name != "serve"))
    if name not in TIMED_PER_ITEM:
        start_clock(arguments["timeout"])
    before = _versions(outputs)
    try:
        with ExitStack() as stack:
            if "certificate" not in own and arguments.get("certificate"):
                arguments["certificates"] = stack.enter_context(_gathering(arguments["certificate"]))
            status = _status(command, {key: x for key, x in arguments.items() if key in own})
        _warn_of_old(before, _versions(outputs))
    finally:
        stop_clock()
        print_reply()
    raise typer.Exit(status)


def _status(command: Callable[..., object], arguments: Arguments) -> int:
    try:
        command(**arguments)
        return Status.ANSWERED
    except typer.Exit as end:
        return end.exit_code
    except KeyboardInterrupt:
        if not overdue():
            raise
        reason = TIME_RAN_OUT
    except MemoryError:
        reason = "memory ran out"
    except Undecided as problem:
        if isinstance(problem, InputError):  # a request past a stated limit
            raise
        reason = str(problem)
    finally:
        stop_clock()
    return give_up(reason, bool(arguments.get("as_json")))


def give_up(reason: str, as_json: bool) -> Status:
    complain(reason)
    if as_json and transcript.get(Transcript()).reply is None:
        emit({"verdict": "unknown", "reason": reason})
    return Status.UNDECIDED


def _checked_outputs(arguments: Arguments) -> dict[str, Path]:
    names = (*OUTPUT_FILES, *OUTPUT_FOLDERS)
    outputs = {name: x for name, x in arguments.items() if name in names and isinstance(x, Path)}
    for name, given in arguments.items():
        if name not in outputs:
            protect(x for x in (given if isinstance(given, list) else [given]) if isinstance(x, Path))
    taken: dict[object, str] = {}
    for name, path in outputs.items():
        check_writable(path, folder=name in OUTPUT_FOLDERS)
        if (file := identity(path)) and (other := taken.setdefault(file, name)) != name:
            raise InputError(f"--{other} and --{name} must be different files")
    return outputs


@contextmanager
def _gathering(file: Path) -> Iterator[Path]:
    """A folder for a command's certificates, which end up in one file."""
    from symlearn.reports.certificates import bundle

    with TemporaryDirectory() as folder:
        yield Path(folder)
        bundle(sorted(Path(folder).glob("*.json")), file)


def _versions(outputs: Mapping[str, Path]) -> dict[Path, tuple[int, int]]:
    """For each file that might be taken for this run's, something that changes when it is written."""
    files = [path for name, path in outputs.items() if name in OUTPUT_FILES]
    if folder := outputs.get("certificates"):
        files += sorted([*folder.glob("*.json"), *folder.glob("repairs/*.json")])
    found = {file: file.stat() for file in files if file.is_file()}
    return {file: (x.st_ino, x.st_mtime_ns) for file, x in found.items() if x.st_size}


def _warn_of_old(before: Mapping[Path, object], after: Mapping[Path, object]) -> None:
    if old := [str(file) for file, version in after.items() if before.get(file) == version]:
        more = f" and {len(old) - _MOST_NAMED:,} more" if len(old) > _MOST_NAMED else ""
        warn(f"left from an earlier run, and no evidence for this one: {', '.join(old[:_MOST_NAMED])}{more}")
