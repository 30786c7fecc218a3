"""`symlearn samples`."""

from typing import Annotated

import typer

from symlearn.cli.common import (
    AsJson,
    Certificates,
    Status,
    Strict,
    Timeout,
    comma_list,
    emit,
    say,
    seconds_left,
)
from symlearn.cli.consistent import ClassOption, Where
from symlearn.kernel.errors import InputError

_Count = str | None
_FLAGS = {"m": "--scenario", "H": "--hypotheses", "d": "--vc or --class"}


def samples(
    eps: Annotated[str, typer.Option("--eps", metavar="E", help="The error, such as 0.01.")],
    delta: Annotated[
        str, typer.Option("--delta", metavar="D", help="One minus the confidence, such as 0.05.")
    ],
    failures: Annotated[str, typer.Option(metavar="K", help="How many trials of a test may fail.")] = "0",
    scenario: Annotated[_Count, typer.Option(metavar="M", help="The variables of a convex program.")] = None,
    hypotheses: Annotated[
        _Count, typer.Option(metavar="H", help="A finite class's size, such as 2^20.")
    ] = None,
    dimension: Annotated[_Count, typer.Option("--vc", metavar="D", help="A class's VC dimension.")] = None,
    description: ClassOption = None,
    names: Annotated[list[str] | None, typer.Option("--vars", metavar="x,y", help="Its coordinates.")] = None,
    where: Where = None,
    certificates: Certificates = None,
    strict: Strict = False,
    timeout: Timeout = 60,
    as_json: AsJson = False,
) -> None:
    """Certified sample sizes side by side, each with its assumptions."""
    from symlearn import library
    from symlearn.claims.least.samples import BOUNDS
    from symlearn.reports.certificates import write_certificates
    from symlearn.reports.sizes import dimension_line, sizes_json, sizes_lines

    if description is not None and dimension is not None:
        raise InputError("give either --class or --vc")
    if (description is None) != (not names) or (where and description is None):
        raise InputError("--class and --vars go together, and --where needs both")
    concepts = None
    if description is not None:
        from symlearn.concepts.catalogue import resolve

        concepts = resolve(description, comma_list(names), where)
    found = library.samples(
        eps, delta, failures=failures, scenario=scenario, hypotheses=hypotheses, vc=dimension,
        concepts=concepts, timeout=seconds_left(), strict=strict,
    )  # fmt: skip
    evidence, measured = {name: size.certificate for name, size in found.items()}, None
    if (vc := found.dimension) is not None:
        measured = {"lower": vc.lower, "upper": vc.upper, "relies_on": list(vc.relies_on)}
        evidence["vc-dimension"] = vc.certificate
    if as_json:
        emit({"values": found.inputs, "vc": measured, "results": sizes_json(found.sizes)})
    else:
        say(*sizes_lines(found.inputs, found.sizes), *([] if vc is None else [dimension_line(vc)]))
        if more := dict.fromkeys(_FLAGS[x] for bound in BOUNDS for x in bound.uses if x not in found.inputs):
            say("", f"For more sizes, give {', '.join(more)}.")
    write_certificates(certificates, evidence)
    if any(size.value is None for size in found.values()):
        raise typer.Exit(Status.UNDECIDED)
