"""The options of every command that reads a table, and the line that says what was read."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any

import typer

from symlearn.cli.common import comma_list, remark, warn
from symlearn.kernel.errors import InputError
from symlearn.readers.tables.options import DEFAULT, Reading

if TYPE_CHECKING:
    from symlearn.concepts.classes import ConceptClass
    from symlearn.readers.tables.points import Table
    from symlearn.readers.tables.summary import Summary

Command = Callable[..., None]
_Listed = list[str] | None
_OPTIONS: dict[str, object] = {  # one for each field of Reading
    "label": Annotated[str | None, typer.Option(metavar="COL", help="The column of labels; else the last.")],
    "positive": Annotated[_Listed, typer.Option(metavar="V,...", help="The labels of positive rows.")],
    "negative": Annotated[_Listed, typer.Option(metavar="V,...", help="The labels of negative rows.")],
    "columns": Annotated[
        _Listed,
        typer.Option(metavar="COL,...", help="The columns to read: names, positions or ranges as 2-10."),
    ],
    "header": Annotated[
        bool | None, typer.Option("--header/--no-header", help="Whether the first row names the columns.")
    ],
    "skip_missing": Annotated[
        bool, typer.Option("--skip-missing", help="Leave out rows with a missing value.")
    ],
    "decimal_comma": Annotated[
        bool | None,
        typer.Option(
            "--decimal-comma/--decimal-point", help="The decimal mark; the other separates thousands."
        ),
    ],
    "encoding": Annotated[str | None, typer.Option(metavar="NAME", help="The file's encoding; else UTF-8.")],
    "sheet": Annotated[str | None, typer.Option(metavar="NAME", help="The sheet of a workbook.")],
}
_LISTS = ("positive", "negative", "columns")

LABELLED = tuple(_OPTIONS)
POINTS = ("columns", "header", "skip_missing", "decimal_comma", "encoding", "sheet")
MATRIX = ("columns", "header", "skip_missing", "encoding", "sheet")


def reading_options(names: Sequence[str]) -> Callable[[Command], Command]:
    """Give a command these options, gathered in its parameter `reading`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**arguments: Any) -> None:
            given = {name: arguments.pop(name) for name in names}
            given |= {name: tuple(comma_list(given[name])) for name in _LISTS if name in given}
            command(**arguments, reading=Reading(**given))

        signature, kind = inspect.signature(command, eval_str=True), inspect.Parameter.KEYWORD_ONLY
        parameters = [x.replace(kind=kind) for x in signature.parameters.values() if x.name != "reading"]
        for name in names:
            default = None if name in _LISTS else getattr(DEFAULT, name)
            parameters.append(inspect.Parameter(name, kind, annotation=_OPTIONS[name], default=default))
        vars(run)["__signature__"] = signature.replace(parameters=parameters)
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


def announce(summary: Summary, as_json: bool) -> None:
    """On standard error, so that a listing on standard output holds nothing else."""
    if not as_json:
        remark(summary.line())
    for text in summary.warnings:
        warn(text)


def class_over(table: Table, description: str, where: str | None) -> ConceptClass:
    """The class whose variables are the table's. A name that is no column is a parameter, misspelt or not."""
    from symlearn.concepts.catalogue import resolve
    from symlearn.kernel.language.terms import variables

    concepts = resolve(description, table.names, where)
    named = set(concepts.parameters) & set(re.findall(r"\w+", description))
    if clash := [name for name in table.set_aside if name in named]:
        raise InputError(f"the class names the column {clash[0]}, which was left out; list it with --columns")
    used = variables(concepts.family.formula)
    if unused := [name for name in concepts.vars if name not in used]:
        warn(
            f"the class ignores the column(s) {', '.join(unused[:10])}; "
            f"its parameters are {', '.join(concepts.parameters[:20]) or 'none'}"
        )
    return concepts
