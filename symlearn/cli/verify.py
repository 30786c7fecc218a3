"""`symlearn verify`, which loads no solver."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from symlearn.claims.results import Entry
from symlearn.cli.common import AsJson, Status, Timeout, emit, say, seconds_left, warn
from symlearn.cli.console import complain
from symlearn.cli.limits import TIME_RAN_OUT, overdue
from symlearn.kernel.errors import InputError, Rejected, Undecided, located
from symlearn.kernel.evidence import Json
from symlearn.readers.certificates import matching_entry, read_certificates
from symlearn.readers.claim_files import read_claim_files

_WORST_FIRST = (Status.BAD_INPUT, Status.FALSE, Status.UNDECIDED, Status.ANSWERED)


class _Replayed(NamedTuple):
    status: Status
    row: Json
    settles: Entry | None = None


def _replay(name: str, certificate: Json, path: Path, entries: Sequence[Entry] | None) -> _Replayed:
    from symlearn.kernel.checks.verify import verify as replay
    from symlearn.runtime.workers import run

    row: Json = {"name": name, "valid": False, "file": str(path)}
    try:
        if overdue():
            raise Undecided(TIME_RAN_OUT)
        with located(str(path)):
            verified = run(replay, certificate, seconds=seconds_left())
        entry = None if entries is None else matching_entry(name, certificate, entries)
    except InputError as problem:
        return _Replayed(Status.BAD_INPUT, {**row, "reason": str(problem)})
    except Rejected as problem:
        return _Replayed(Status.FALSE, {**row, "reason": str(problem)})
    except Undecided as problem:
        return _Replayed(Status.UNDECIDED, {**row, "valid": None, "reason": str(problem)})
    row |= {"name": entry.name if entry else name, "statement": verified.statement}
    row |= {"lemmas": verified.lemmas, "unchecked": verified.unchecked}
    if verified.unchecked:  # a certificate with a hole is neither valid nor invalid
        return _Replayed(Status.UNDECIDED, {**row, "valid": None}, entry)
    return _Replayed(Status.ANSWERED, {**row, "valid": True}, entry)


def _replay_file(path: Path, entries: Sequence[Entry] | None) -> Iterator[_Replayed]:
    try:
        certificates = read_certificates(path)
    except InputError as problem:
        row = {"name": path.stem, "valid": False, "file": str(path), "reason": str(problem)}
        yield _Replayed(Status.BAD_INPUT, row)
    else:
        yield from (_replay(name, certificate, path, entries) for name, certificate in certificates)


def _lines(row: Json) -> list[str]:
    if "reason" in row:
        verdict, facts = "rejected" if row["valid"] is False else "not replayed", [row["reason"]]
    else:
        verdict, facts = (
            "valid" if row["valid"] else "valid only if the unchecked steps are",
            [row["statement"]],
        )
        if row["lemmas"]:
            facts.append(f"relies on: {', '.join(row['lemmas'])}")
        facts += [f"unchecked: {step}" for step in row["unchecked"]]
    return [f"{row['name']}: {verdict}", *(f"  {fact}" for fact in facts)]


def verify(
    sources: Annotated[
        list[Path], typer.Argument(metavar="CERTIFICATE...", help="Files, or folders of them.")
    ],
    claims: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Each must settle a claim of this file.")
    ] = None,
    timeout: Timeout = 600,
    as_json: AsJson = False,
) -> None:
    """Replay certificates with the kernel alone."""
    entries = [entry for file in read_claim_files([claims]) for entry in file.entries] if claims else None
    paths = [file for p in sources for file in (sorted(p.glob("*.json")) if p.is_dir() else []) or [p]]
    results = []
    for result in (result for path in paths for result in _replay_file(path, entries)):
        results.append(result)
        if result.status is Status.BAD_INPUT:
            complain(result.row["reason"])
        elif not as_json:
            say(*_lines(result.row))
    if missing := len(set(entries or ()) - {result.settles for result in results}):
        warn(f"no certificate settles {missing} of the claims in {claims}")
    if as_json:
        emit({"results": [result.row for result in results]})
    raise typer.Exit(min((result.status for result in results), key=_WORST_FIRST.index))
