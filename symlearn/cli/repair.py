"""`--repair`, for `check` and `prove`."""

from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

import typer

from symlearn.claims.results import Entry, Result
from symlearn.cli.common import say
from symlearn.kernel.evidence import Json
from symlearn.reports.certificates import file_name, write_certificate
from symlearn.reports.repairs import repair_lines, repairs_json

Repair = Annotated[
    bool, typer.Option("--repair", help="For each false claim, search for the nearest true ones.")
]


def run_repairs(
    results: Mapping[Entry, Result],
    seconds: float,
    jobs: int,
    strict: bool,
    certificates: Path | None,
    *,
    in_file: bool,
    quiet: bool,
) -> tuple[dict[Entry, list[Json]], bool]:
    """The repairs of each false claim, printed as they come, and whether Ctrl-C cut the search short."""
    from symlearn.claims.repair.search import repair_all

    rows = {}
    with suppress(KeyboardInterrupt), closing(repair_all(results, seconds, jobs, strict)) as finished:
        for entry, repairs in finished:
            rows[entry] = repairs_json(entry, repairs, in_file)
            if not quiet:
                say("", *repair_lines(entry, repairs, in_file))
            for number, repair in enumerate(repairs, 1):
                if certificates and repair.certificate:  # apart, since they settle no claim of the file
                    name = f"{entry.name}-{number}"
                    write_certificate(certificates / "repairs" / file_name(name), name, repair.certificate)
        return rows, False
    return rows, True
