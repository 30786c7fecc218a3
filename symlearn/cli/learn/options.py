"""The options that several subcommands share, and what they describe."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symlearn.cli.common import comma_list
from symlearn.kernel.errors import InputError, located

if TYPE_CHECKING:
    from symlearn.concepts.classes import ConceptClass
    from symlearn.learning.pexact import Dnf, Product
    from symlearn.learning.pexact.spaces import Space

_TARGET = "A Boolean formula in x1, x2, ..., such as 'x1 and not x3'. x1..x9 is a conjunction."
Target = Annotated[str, typer.Option(metavar="FORMULA", help=_TARGET)]
MaybeTarget = Annotated[str | None, typer.Option("--target", metavar="FORMULA", help=_TARGET)]
Variables = Annotated[
    int | None, typer.Option("--n", metavar="N", help="The number of variables. [default: the target's last]")
]
Delta = Annotated[str, typer.Option(metavar="P", help="The allowed probability of failure.")]
Epsilon = Annotated[str, typer.Option(metavar="P", help="The allowed error.")]
Seed = Annotated[int, typer.Option(metavar="N", help="Seeds every random choice.")]
Bias = Annotated[
    str | None,
    typer.Option(metavar="P,...", help="The chance of a 1, for all variables or for each. [default: 1/2]"),
]
Weights = Annotated[
    str | None, typer.Option(metavar="W,...", help="The probability of each point, in order. They sum to 1.")
]
Analyse = Annotated[
    bool, typer.Option("--analyse", "--analyze", help="Add the exact distribution over all runs.")
]
Worst = Annotated[bool, typer.Option("--worst-case", help="Add the longest run against any adversary.")]
MaxStates = Annotated[int, typer.Option(min=1, metavar="N", help="Past so many states, give bounds.")]
STATES = 100_000
SEARCH_SECONDS = 60  # the default timeout of a command that gives bounds when time runs out

GridTarget = Annotated[
    str, typer.Option(metavar="FORMULA", help="The function to learn; only the oracle sees it.")
]
Vars = Annotated[str, typer.Option("--vars", metavar="x,y", help="The variables.")]
Side = Annotated[int, typer.Option(metavar="N", help="The domain is {0..N-1}^d.")]
Class = Annotated[str, typer.Option("--class", metavar="C", help="A built-in class or a formula.")]
Where = Annotated[str | None, typer.Option(metavar="COND", help="A condition on the class's parameters.")]
Size = Annotated[int | None, typer.Option(metavar="M", help="The target is a function of M concepts.")]
Save = Annotated[Path | None, typer.Option(metavar="FILE", help="Write the hypothesis as JSON.")]
Trace = Annotated[bool, typer.Option("--trace", help="Include the transcript.")]


def named_class(description: str, names: str, where: str | None) -> ConceptClass:
    from symlearn.concepts.catalogue import resolve

    return resolve(description, comma_list(names), where)


def formula(text: str, n: int | None) -> tuple[Dnf, int]:
    """The target and the number of variables."""
    from symlearn.learning.pexact.boolean import Dnf, check_variables

    with located("--target"):
        target = Dnf.parse(text)
    n = max(1, target.width) if n is None else n
    check_variables(n)
    target.check_width(n)
    return target, n


def independent_bits(n: int, bias: str | None) -> Product:
    from symlearn.learning.pexact import Product

    biases = ["1/2"] if bias is None else comma_list(bias)
    return Product(n, biases[0] if len(biases) == 1 else biases)


def on_cube(n: int, bias: str | None, weights: str | None) -> Space:
    from symlearn.learning import pexact as px

    if weights is None:
        return independent_bits(n, bias)
    if bias is not None:
        raise InputError("give --bias or --weights, not both")
    with located("--weights"):
        return px.Distribution(px.cube(n), comma_list(weights))
