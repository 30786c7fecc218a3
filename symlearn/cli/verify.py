"""`symlearn verify`, which loads no solver."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from symlearn.claims.results import Entry
from symlearn.cli.common import AsJson, Status, Timeout, emit, say, warn
from symlearn.kernel.errors import InputError, Rejected, Undecided, located
from symlearn.kernel.evidence import Json
from symlearn.readers.certificates import matching_entry, read_certificate
from symlearn.readers.claim_files import read_claim_files

_WORST_FIRST = (Status.BAD_INPUT, Status.FALSE, Status.UNDECIDED, Status.ANSWERED)


def _replay(path: Path, entries: Sequence[Entry] | None, seconds: float) -> tuple[Status, Json]:
    from symlearn.kernel.checks.verify import verify as replay
    from symlearn.runtime.workers import run

    row: Json = {"name": path.stem, "valid": False, "file": str(path)}
    try:
        row["name"], certificate = read_certificate(path)
        with located(str(path)):
            verified = run(replay, certificate, seconds=seconds)
        if entries is not None:
            row["name"] = matching_entry(row["name"], certificate, entries).name
    except InputError as problem:
        return Status.BAD_INPUT, {**row, "reason": str(problem)}
    except Rejected as problem:
        return Status.FALSE, {**row, "reason": str(problem)}
    except Undecided as problem:
        return Status.UNDECIDED, {**row, "valid": None, "reason": str(problem)}
    row |= {"statement": verified.statement, "lemmas": verified.lemmas, "unchecked": verified.unchecked}
    # A certificate with a hole is neither valid nor invalid.
    return (
        (Status.UNDECIDED, {**row, "valid": None})
        if verified.unchecked
        else (Status.ANSWERED, {**row, "valid": True})
    )


def _lines(row: Json) -> list[str]:
    if "reason" in row:
        return [f"{row['name']}: {'rejected' if row['valid'] is False else 'not replayed'}", row["reason"]]
    verdict = "valid" if row["valid"] else "valid only if the unchecked steps are"
    cited = [f"relies on: {', '.join(row['lemmas'])}"] * bool(row["lemmas"])
    return [
        f"{row['name']}: {verdict}",
        row["statement"],
        *cited,
        *(f"unchecked: {s}" for s in row["unchecked"]),
    ]


def verify(
    certificates: Annotated[
        list[Path], typer.Argument(metavar="CERTIFICATE...", help="Files, or folders of them.")
    ],
    claims: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Each must settle a claim of this file.")
    ] = None,
    timeout: Timeout = 600,
    as_json: AsJson = False,
) -> None:
    """Replay certificates with the kernel alone. The timeout is per certificate."""
    entries = [entry for file in read_claim_files([claims]) for entry in file.entries] if claims else None
    paths = [file for p in certificates for file in (sorted(p.glob("*.json")) if p.is_dir() else []) or [p]]
    statuses, rows = set(), []
    for path in paths:
        status, row = _replay(path, entries, timeout)
        statuses.add(status)
        rows.append(row)
        if status is Status.BAD_INPUT:
            warn(f"symlearn: {row['reason']}")
        elif not as_json:
            say("\n  ".join(_lines(row)))
    if missing := len({entry.name for entry in entries or ()} - {row["name"] for row in rows}):
        warn(f"no certificate was given for {missing} of the claims in {claims}")
    if as_json:
        emit({"results": rows})
    raise typer.Exit(min(statuses, key=_WORST_FIRST.index))
