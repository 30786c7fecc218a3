"""`symlearn prove`."""

from pathlib import Path
from typing import Annotated

import typer

import symlearn
from symlearn.claims.results import Entry
from symlearn.claims.statements import checked_invariants, open_claim
from symlearn.cli.claims import Explain, Options, report
from symlearn.cli.common import AsJson, Certificates, Jobs, Scheduler, Strict, Timeout
from symlearn.cli.outputs import Checked, Html, Latex, Plot, draw
from symlearn.cli.repair import Repair
from symlearn.cli.stating import (
    Classes,
    Constants,
    Functions,
    Given,
    Independent,
    Integers,
    Lets,
    LogBase,
    Randoms,
    Reals,
    Repeated,
    Show,
    Vectors,
    abbreviations,
)
from symlearn.kernel.errors import InputError
from symlearn.readers.claim_files import ClaimFile


def prove(
    show: Show,
    integers: Integers = None,
    classes: Classes = None,
    real: Reals = None,
    vector: Vectors = None,
    function: Functions = None,
    random: Randoms = None,
    independent: Independent = None,
    exists: Constants = None,
    given: Given = None,
    let: Lets = None,
    log_base: LogBase = None,
    invariant: Annotated[Repeated, typer.Option(metavar="COND", help="A hint for an induction.")] = None,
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
    claim = open_claim(
        show, given or (), integers or (), classes or (), abbreviations(let), log_base,
        real=real, vector=vector, function=function, random=random, independent=independent, exists=exists,
    )  # fmt: skip
    if along is not None:
        from symlearn.claims.profile import check_variable

        if not plot:
            raise InputError("--along needs --plot FILE")
        check_variable(claim, along)
    entry = Entry("claim", claim, invariants=checked_invariants(claim, invariant or ()))
    options = Options(timeout, jobs, certificates, strict, scheduler, repair)

    def keep(checked: Checked) -> None:
        checked.write([ClaimFile(Path(), (entry,), "One claim")], html, latex, options.processes)
        if not checked.interrupted:
            draw(plot, lambda: symlearn.plot_claim(checked.results[entry], along))

    report([entry], options, explain, as_json, {}, keep)
