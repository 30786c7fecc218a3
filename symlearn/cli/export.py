"""`symlearn export`, which does not need Coq."""

from pathlib import Path
from typing import Annotated

import typer

from symlearn.cli.common import AsJson, Status, Timeout, emit, say, seconds_left, warn

_WORST_FIRST = {"malformed": Status.BAD_INPUT, "rejected": Status.FALSE, "out of reach": Status.UNDECIDED}


def export(
    sources: Annotated[
        list[Path], typer.Argument(metavar="CERTIFICATE...", help="Files, or folders of them.")
    ],
    coq: Annotated[Path, typer.Option(metavar="DIR", help="Write DIR/NAME.v, and the prelude Symlearn.v.")],
    timeout: Timeout = 600,
    as_json: AsJson = False,
) -> None:
    """Translate certificates into proofs for Coq to check."""
    from symlearn.reports.coq.folders import export_all, gather

    rows, warnings = [], list[str]()
    for result in export_all(gather(sources), coq, seconds_left(), warnings):
        file = result.file and str(result.file)
        rows.append({**vars(result), "file": file})
        if not as_json:
            say(f"{result.name}: {result.verdict}", f"  {file or result.reason}")
            if result.premises:
                say(f"  assumes: {', '.join(result.premises)}")
    for warning in warnings:
        warn(warning)
    if as_json:
        emit({"results": rows})
    verdicts = {row["verdict"] for row in rows}
    raise typer.Exit(next((x for verdict, x in _WORST_FIRST.items() if verdict in verdicts), Status.ANSWERED))
