"""`symlearn serve`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from symlearn.cli.common import AsJson, Timeout, comma_list, emit
from symlearn.cli.consistent import ClassOption, Engine, Where
from symlearn.kernel.errors import InputError, SymlearnError
from symlearn.kernel.evidence import Json, field, items
from symlearn.readers.protocol import lines, operation, read_request

if TYPE_CHECKING:
    from symlearn.concepts.consistency.answers import Answer
    from symlearn.concepts.queries.oracle import Oracle


def serve(
    description: ClassOption = None,
    names: Annotated[str | None, typer.Option("--vars", metavar="x,y", help="The class's variables.")] = None,
    where: Where = None,
    engine: Engine = "auto",
    timeout: Timeout = 60,
    as_json: AsJson = False,
) -> None:
    """Answer consistency queries over JSON lines, on standard input and output.

    \b
    {"op": "new", "class": "halfspaces", "vars": ["x", "y"]}   unless --class is given
    {"op": "add", "positive": [[0, 0]], "negative": [[1, "1/2"]]}
    {"op": "check"}
    {"op": "labels", "point": [2, 0]}
    {"op": "push"}
    {"op": "pop"}
    """
    if (description is None) != (names is None) or (where and description is None):
        raise InputError("give both --class and --vars, or neither and then a request with the op new")
    oracle = None if description is None else _new(description, comma_list(names), where, engine)
    for line in lines(sys.stdin.buffer):
        echo: Json = {}
        try:
            request = read_request(line)
            echo = {"id": request["id"]} if type(request.get("id")) in (int, str) else {}
            oracle, reply = _respond(oracle, request, engine, timeout)
            emit({**echo, "ok": True, **reply})
        except SymlearnError as error:
            emit({**echo, "ok": False, "error": str(error)})
        except MemoryError:
            emit({**echo, "ok": False, "error": "memory ran out"})


def _new(description: str, names: list[str], where: str | None, engine: str) -> Oracle:
    from symlearn.concepts.catalogue import resolve
    from symlearn.concepts.queries.oracle import Oracle

    return Oracle(resolve(description, names, where), engine=engine)


def _answer(answer: Answer, certified: bool) -> Json:
    from symlearn.concepts.consistency.answers import Unknown
    from symlearn.reports.conflicts import answer_json

    if certified and not isinstance(answer, Unknown):
        return {**answer_json(answer), "certificate": answer.certificate}
    return answer_json(answer)


def _respond(oracle: Oracle | None, request: Json, engine: str, timeout: float) -> tuple[Oracle, Json]:
    op = operation(request)
    if op == "new":
        description, names = field(request, "class", str), items(request, "vars", str)
        oracle = _new(description, names, request.get("where"), request.get("engine", engine))
        return oracle, {"engine": oracle.engine, "parameters": oracle.concepts.parameters}
    if oracle is None:
        raise InputError("there is no class yet; start with a request whose op is new")
    seconds, certified = float(request.get("timeout", timeout)), bool(request.get("certificate"))
    if op == "check":
        return oracle, _answer(oracle.check(timeout=seconds), certified)
    if op == "labels":
        found = oracle.possible_labels(field(request, "point", list), timeout=seconds)
        sides = {
            "positive": _answer(found.positive, certified),
            "negative": _answer(found.negative, certified),
        }
        unknown = any(side["verdict"] == "unknown" for side in sides.values())
        return oracle, {"labels": None if unknown else found.labels, **sides}
    if op == "add":
        oracle.add(positive=request.get("positive", ()), negative=request.get("negative", ()))
    else:
        (oracle.push if op == "push" else oracle.pop)()
    return oracle, {"points": len(oracle), "depth": oracle.depth}
