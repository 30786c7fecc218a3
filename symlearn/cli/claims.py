"""What `check`, `prove` and `audit` share: their options, and running claims with progress."""

import os
import signal
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from symlearn.claims.results import Entry, Result
from symlearn.cli.common import Progress, Status, emit, remark, say, warn
from symlearn.cli.outputs import Checked
from symlearn.cli.repair import run_repairs
from symlearn.kernel.evidence import Json
from symlearn.reports.certificates import certificate_paths, replacement_warnings, write_certificate
from symlearn.reports.verdicts import details, explanation, headline, result_json, tally

Explain = Annotated[bool, typer.Option("--explain", help="Print each proof.")]


@dataclass(frozen=True)
class Options:
    timeout: float
    jobs: int | None = None
    certificates: Path | None = None
    strict: bool = False
    scheduler: str | None = None
    repair: bool = False

    @property
    def processes(self) -> int:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return self.jobs or cores or 1


def run_claims(
    entries: Sequence[Entry],
    options: Options,
    show: Callable[[Entry, Result], None] | None = None,
    logged: bool = False,
) -> dict[Entry, Result]:
    """The results in order, each shown as soon as its turn comes. After Ctrl-C, those that had finished."""
    paths = certificate_paths(entries, options.certificates) if options.certificates else {}
    from symlearn.reports.review import settle_steps

    results, shown = dict[Entry, Result](), 0
    progress = Progress(len(entries), "claims", logged)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        executor = None
        if options.scheduler:
            from symlearn.runtime.executors import cluster

            executor = stack.enter_context(cluster(options.scheduler))
        finished = settle_steps(entries, options.timeout, options.processes, options.strict, executor)
        for entry, result in stack.enter_context(closing(finished)):
            if paths and result.certificate:
                for warning in replacement_warnings(paths[entry], result.certificate):
                    warn(warning)
                write_certificate(paths[entry], entry.name, result.certificate)
            results[entry] = result
            while show and shown < len(entries) and entries[shown] in results:
                shown += 1
                show(entries[shown - 1], results[entries[shown - 1]])
            progress.advance()
    progress.clear()
    for entry in entries[shown:]:
        if show and entry in results:
            show(entry, results[entry])
    return {entry: results[entry] for entry in entries if entry in results}


def leave(met: Iterable[bool | None], interrupted: bool) -> NoReturn:
    """Exit by whether each verdict was as expected, where None means undecided."""
    if interrupted:
        remark("symlearn: interrupted; only what had finished is reported")
        raise typer.Exit(Status.INTERRUPTED)
    seen = set(met)
    raise typer.Exit(Status.FALSE if False in seen else Status.UNDECIDED if None in seen else Status.ANSWERED)


def report(
    entries: Sequence[Entry],
    options: Options,
    explain: bool,
    as_json: bool,
    origins: Mapping[Entry, Path],
    keep: Callable[[Checked], None],
) -> NoReturn:
    """Run the claims, print their results, let `keep` write its files, and exit."""
    several = len(set(origins.values())) > 1

    def show(entry: Entry, result: Result) -> None:
        head = headline(entry, result) if origins else result.verdict
        stated = [] if origins else [entry.claim.sentence()]
        lines = (*stated, *details(result), *(explanation(result) if explain else ()))
        say(f"{origins[entry]}: {head}" if several else head, *(f"  {line}" for line in lines))

    def row(entry: Entry, result: Result) -> Json:
        origin = {"file": str(origins[entry])} if origins else {}
        return (
            result_json(entry, result, explain)
            | origin
            | ({"repairs": repairs[entry]} if entry in repairs else {})
        )

    def tell(entry: Entry, result: Result) -> None:
        if not as_json:
            show(entry, result)
        for warning in result.warnings:
            warn(f"{entry.name}: {warning}" if origins else warning)

    results = run_claims(entries, options, tell)
    interrupted, repairs = len(results) < len(entries), dict[Entry, list[Json]]()
    if options.repair and not interrupted:
        settings = options.timeout, options.processes, options.strict, options.certificates
        repairs, interrupted = run_repairs(results, *settings, in_file=bool(origins), quiet=as_json)
    if as_json:
        emit({"results": [row(*pair) for pair in results.items()], "interrupted": interrupted})
    elif len(results) > 1:
        say("", f"{len(results)} claims: {tally(result.verdict for result in results.values())}")
    keep(Checked(results, repairs, explain, interrupted))
    leave((entry.as_expected(result) for entry, result in results.items()), interrupted)
