"""The options that state a claim. Each has the name of a claim file's key."""

from typing import Annotated

import typer

from symlearn.kernel.errors import InputError, excerpt

Repeated = list[str] | None
Show = Annotated[str, typer.Argument(metavar="SHOW", help="The claim. Undeclared names are real.")]
Integers = Annotated[Repeated, typer.Option("--int", metavar="n,d", help="Integer variables.")]
Classes = Annotated[Repeated, typer.Option("--class", metavar="H", help="Finite classes.")]
Reals = Annotated[Repeated, typer.Option(metavar="x,a[t]", help="Real variables and sequences.")]
Vectors = Annotated[Repeated, typer.Option(metavar="u,x[t]", help="Vectors of one inner-product space.")]
Functions = Annotated[Repeated, typer.Option(metavar="f", help="A function, such as 'f: convex, smooth(b)'.")]
Randoms = Annotated[Repeated, typer.Option(metavar="X", help="Random variables, such as 'Z ~ normal(0, 1)'.")]
Independent = Annotated[Repeated, typer.Option(metavar="X,Y", help="Those that are mutually independent.")]
Constants = Annotated[Repeated, typer.Option(metavar="C", help="Positive constants, to be found.")]
Given = Annotated[Repeated, typer.Option(metavar="COND", help="A hypothesis; may be repeated.")]
Lets = Annotated[Repeated, typer.Option(metavar="a=EXPR", help="An abbreviation; may be repeated.")]
LogBase = Annotated[str | None, typer.Option(metavar="B", help="The base of a bare log(x).")]


def abbreviations(lets: Repeated) -> dict[str, str]:
    """
    >>> abbreviations(["t = 2*n"])
    {'t': '2*n'}
    """
    found: dict[str, str] = {}
    for let in lets or ():
        name, _, body = (part.strip() for part in let.partition("="))
        if not body or name in found:
            raise InputError(f"--let {excerpt(let)}: write NAME=EXPR, once for each name")
        found[name] = body
    return found
