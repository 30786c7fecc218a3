"""`symlearn samples`."""

from pathlib import Path
from typing import Annotated

import typer

from symlearn.cli.common import AsJson, Status, Timeout, comma_list, emit, say
from symlearn.cli.consistent import ClassOption, Where
from symlearn.kernel.errors import InputError, Undecided
from symlearn.kernel.evidence import Json

_Count = str | None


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
    certificates: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each size's evidence to DIR/NAME.json.")
    ] = None,
    timeout: Timeout = 10,
    as_json: AsJson = False,
) -> None:
    """Certified sample sizes side by side, each with its assumptions. The timeout is per size."""
    from symlearn.claims.least.samples import BOUNDS, check_values, questions
    from symlearn.claims.least.search import find_least
    from symlearn.reports.certificates import write_certificate
    from symlearn.reports.sizes import sizes_json, sizes_lines

    given = {"eps": eps, "delta": delta, "k": failures, "m": scenario, "H": hypotheses, "d": dimension}
    values = {name: x for name, x in given.items() if x is not None}
    check_values(values)
    if description is not None and dimension is not None:
        raise InputError("give either --class or --vc")
    if (description is None) != (not names) or (where and description is None):
        raise InputError("--class and --vars go together, and --where needs both")
    measured, evidence = None, dict[str, Json | None]()
    if description is not None:
        measured, evidence["vc-dimension"] = _measure(description, names or [], where, timeout)
        values["d"] = str(measured["upper"])
    sizes = {bound: find_least(claim, 1, timeout) for bound, claim in questions(values).items()}
    if as_json:
        emit({"values": values, "vc": measured, "results": sizes_json(sizes)})
    else:
        say("\n".join(sizes_lines(values, sizes)))
        if measured:
            relied = f"; relies on: {', '.join(measured['relies_on'])}" * bool(measured["relies_on"])
            exact = "" if measured["lower"] == measured["upper"] else "at most "
            say(f"  the class has VC dimension {exact}{measured['upper']}{relied}")
        flags = {"m": "--scenario", "H": "--hypotheses", "d": "--vc or --class"}
        if more := dict.fromkeys(flags[x] for bound in BOUNDS for x in bound.uses if x not in values):
            say(f"\nFor more sizes, give {', '.join(more)}.")
    evidence |= {bound.name: found.certificate for bound, found in sizes.items()}
    for name, certificate in evidence.items():
        if certificates and certificate:
            write_certificate(certificates / f"{name}.json", name, certificate)
    if any(found.value is None for found in sizes.values()):
        raise typer.Exit(Status.UNDECIDED)


def _measure(description: str, names: list[str], where: str | None, timeout: float) -> tuple[Json, Json]:
    """Bounds on the VC dimension of a class, and their certificate."""
    from symlearn.concepts.catalogue import resolve
    from symlearn.concepts.consistency.decide import deadline_after
    from symlearn.dimensions.formulas.vc import vc
    from symlearn.kernel.checks.shattering import Subject

    concepts = resolve(description, comma_list(",".join(names)), where)
    found = vc(Subject(concepts.family, False), deadline_after(timeout))
    if found.upper is None:
        raise Undecided("no upper bound on the VC dimension was found; give one with --vc")
    return {"lower": found.lower, "upper": found.upper, "relies_on": list(found.relies_on)}, found.certificate
