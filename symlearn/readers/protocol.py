"""Requests to the consistency oracle, one JSON object to a line."""

import json
from collections.abc import Iterator
from typing import BinaryIO, NoReturn

from symlearn.kernel.errors import InputError, excerpt, suggestion
from symlearn.kernel.evidence import FORMAT, Json, field, typed

MAX_LINE = 100_000_000  # bytes


class _Written(str):
    """A number as its text, which no float has rounded."""


_NUMBER = (int, _Written)
_KEYS: dict[str, dict[str, tuple[type, ...]]] = {
    "new": {"class": (str,), "vars": (list,), "where": (str,), "engine": (str,)},
    "add": {"positive": (list,), "negative": (list,)},
    "check": {"timeout": _NUMBER, "certificate": (bool,)},
    "labels": {"point": (list,), "timeout": _NUMBER, "certificate": (bool,)},
    "push": {},
    "pop": {},
}
_COMMON: dict[str, tuple[type, ...]] = {"op": (str,), "id": (int, str), "format": (int,)}
_TYPES = {str: "a string", list: "an array", bool: "true or false", int: "an integer", _Written: "a decimal"}


def lines(stream: BinaryIO, limit: int = MAX_LINE) -> Iterator[bytes | None]:
    """Each line that is not blank, as soon as it is complete; None for one that is too long.

    >>> import io
    >>> list(lines(io.BytesIO(b"ab\\n\\nmuch too long\\ncd"), limit=4))
    [b'ab\\n', None, b'cd']
    """
    while line := stream.readline(limit + 1):
        if len(line) > limit:
            while line and not line.endswith(b"\n"):
                line = stream.readline(2**20)
            yield None
        elif line.strip():
            yield line


def read_request(line: bytes | None) -> Json:
    """The object on a line. A number means exactly what is written, and a null is as good as no key.

    >>> read_request(b'{"op": "add", "positive": [[0.1]], "negative": null}')
    {'op': 'add', 'positive': [['0.1']]}
    """

    def table(pairs: list[tuple[str, object]]) -> Json:
        if len(found := dict(pairs)) != len(pairs):
            raise InputError("an object has a repeated key")
        return {key: x for key, x in found.items() if x is not None}

    def integer(digits: str) -> int | _Written:
        return int(digits) if len(digits) < 100 else _Written(digits)

    def refuse(constant: str) -> NoReturn:
        raise InputError(f"{constant} is not a number")

    if line is None:
        raise InputError(f"the request is longer than {MAX_LINE:,} bytes; add the points in several requests")
    try:
        source = line.decode("utf-8-sig")
        found = json.loads(
            source, object_pairs_hook=table, parse_float=_Written, parse_int=integer, parse_constant=refuse
        )
    except RecursionError:
        raise InputError("the request is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"cannot read the request as one line of JSON: {error}") from None
    return typed(found, dict, "a request")


def operation(request: Json) -> str:
    """The operation, once every key is known to it and has the right type. A misspelt key would drop points.

    >>> operation({"op": "add", "positve": []})
    Traceback (most recent call last):
    symlearn.kernel.errors.InputError: add takes no key 'positve'; did you mean 'positive'?
    """
    op = field(request, "op", str)
    if op not in _KEYS:
        raise InputError(f"{excerpt(op)} is not an operation; choose from {', '.join(_KEYS)}")
    known = _COMMON | _KEYS[op]
    for key, found in request.items():
        if key not in known:
            raise InputError(f"{op} takes no key {excerpt(key)}{suggestion(key, known)}")
        if type(found) not in known[key]:
            raise InputError(f"{key!r} must be {' or '.join(_TYPES[kind] for kind in known[key])}")
    if request.get("format", FORMAT) != FORMAT:
        raise InputError(f"this release reads requests of format {FORMAT}")
    return op
