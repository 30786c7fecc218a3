"""`symlearn prove`."""

from pathlib import Path
from typing import Annotated

import typer

import symlearn
from symlearn.claims.results import Entry
from symlearn.claims.statements import open_claim
from symlearn.cli.claims import Certificates, Explain, Jobs, Options, Scheduler, Strict, report
from symlearn.cli.common import AsJson, Timeout, comma_list
from symlearn.cli.outputs import Checked, Html, Latex, Plot, draw
from symlearn.cli.repair import Repair
from symlearn.kernel.errors import InputError, excerpt
from symlearn.readers.claim_files import ClaimFile

Repeated = list[str] | None
Integers = Annotated[Repeated, typer.Option("--int", metavar="n,d", help="Integer variables.")]
Classes = Annotated[Repeated, typer.Option("--class", metavar="H", help="Finite classes.")]
Given = Annotated[Repeated, typer.Option(metavar="COND", help="A hypothesis; may be repeated.")]
Lets = Annotated[Repeated, typer.Option(metavar="a=EXPR", help="An abbreviation; may be repeated.")]
LogBase = Annotated[str | None, typer.Option(metavar="B", help="The base of a bare log(x).")]


def abbreviations(lets: list[str]) -> dict[str, str]:
    """
    >>> abbreviations(["t = 2*n"])
    {'t': '2*n'}
    """
    found: dict[str, str] = {}
    for let in lets:
        name, _, body = (part.strip() for part in let.partition("="))
        if not body or name in found:
            raise InputError(f"--let {excerpt(let)}: write NAME=EXPR, once for each name")
        found[name] = body
    return found


def prove(
    show: Annotated[str, typer.Argument(metavar="SHOW", help="The claim. Undeclared names are real.")],
    integers: Integers = None,
    classes: Classes = None,
    given: Given = None,
    let: Lets = None,
    log_base: LogBase = None,
    timeout: Timeout = 10,
    jobs: Jobs = None,
    certificates: Certificates = None,
    strict: Strict = False,
    explain: Explain = False,
    repair: Repair = False,
    scheduler: Scheduler = None,
    plot: Plot = None,
    along: Annotated[str | None, typer.Option(metavar="x", help="The variable that --plot moves.")] = None,
    html: Html = None,
    latex: Latex = None,
    as_json: AsJson = False,
) -> None:
    """Prove or refute one claim."""
    whole, finite = (comma_list(",".join(names or ())) for names in (integers, classes))
    claim = open_claim(show, given or (), whole, finite, abbreviations(let or []), log_base)
    if along is not None:
        from symlearn.claims.profile import check_variable

        if not plot:
            raise InputError("--along needs --plot FILE")
        check_variable(claim, along)
    entry, options = Entry("claim", claim), Options(timeout, jobs, certificates, strict, scheduler, repair)

    def keep(checked: Checked) -> None:
        checked.write([ClaimFile(Path(), (entry,), "One claim")], html, latex, options.processes)
        if not checked.interrupted:
            draw(plot, lambda: symlearn.plot_claim(checked.results[entry], along))

    report([entry], options, explain, as_json, {}, keep)
