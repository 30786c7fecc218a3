"""`symlearn extract`."""

from pathlib import Path
from typing import Annotated

import typer

from symlearn.cli.common import AsJson, emit, say, warn
from symlearn.cli.stating import LogBase


def extract(
    paper: Annotated[Path, typer.Argument(metavar="PAPER.tex", help="The main file of a paper.")],
    log_base: LogBase = None,
    as_json: AsJson = False,
) -> None:
    """Print the displayed relations of a LaTeX paper as a claim file, for editing."""
    from symlearn.readers.latex.paper import read_paper
    from symlearn.reports.steps import extracted_json, extracted_lines

    found = read_paper(paper, log_base)
    if not found.steps:
        warn(f"no relation was read in {paper}")
    emit(extracted_json(found)) if as_json else say(*extracted_lines(found))
