"""What all certificates share: the envelope, strict reading of JSON, and the result of a check."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NoReturn, TypeVar

from symlearn.kernel.errors import InputError, Outcome, Rejected, excerpt
from symlearn.kernel.numbers.rationals import parse_rational

FORMAT = 1
Json = dict[str, Any]
T = TypeVar("T")


@dataclass(frozen=True)
class Verified(Outcome):
    """What a certificate established."""

    statement: str
    lemmas: tuple[str, ...] = ()  # cited facts that it uses
    unchecked: tuple[str, ...] = ()  # steps that rest on Z3's word or on a search that was not replayed


Checker = Callable[[Json], Verified]


def certificate(kind: str, **fields: Any) -> Json:
    return {"format": FORMAT, "kind": kind, **fields}


def demand(condition: bool, problem: str) -> None:
    """The kernel's `assert`, which `python -O` cannot remove."""
    if not condition:
        raise Rejected(problem)


def typed(found: object, kind: type[T], role: str) -> T:
    if type(found) is not kind:  # exactly, since True is an int
        raise InputError(f"{role} must be of type {kind.__name__}, not {type(found).__name__}")
    return found


def field(table: Json, key: str, kind: type[T], default: T | None = None) -> T:
    if key not in table and default is None:
        raise InputError(f"the key {key!r} is missing")
    return typed(table.get(key, default), kind, repr(key))


def items(table: Json, key: str, kind: type[T], required: bool = True) -> list[T]:
    found = field(table, key, list, None if required else [])
    return [typed(item, kind, f"each item of {key!r}") for item in found]


def rationals(found: object, role: str) -> tuple[Fraction, ...]:
    return tuple(parse_rational(typed(x, str, f"each number in {role}")) for x in typed(found, list, role))


def load_json(source: str) -> Json:
    """Read one object, refusing what lenient readers disagree on: repeated keys, floats and NaN."""

    def table(pairs: list[tuple[str, Any]]) -> Json:
        if len(found := dict(pairs)) != len(pairs):
            raise InputError("an object has a repeated key")
        return found

    def inexact(number: str) -> NoReturn:
        raise InputError(f"write the number {excerpt(number)} as a string, so that it is exact")

    try:
        found = json.loads(source, object_pairs_hook=table, parse_float=inexact, parse_constant=inexact)
    except RecursionError:
        raise InputError("the JSON is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"cannot read the JSON: {error}") from None
    return typed(found, dict, "the JSON value")
