"""Read a whole file."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from symlearn.kernel.errors import InputError, excerpt, located

UNPACKERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def read_bytes(path: Path, limit: int) -> bytes:
    """The contents, unpacked if the name says that they are compressed. The limit holds after unpacking."""
    try:
        with UNPACKERS.get(path.suffix.lower(), open)(path, "rb") as file:
            data: bytes = file.read(limit + 1)
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(
            getattr(error, "strerror", None) or f"the file cannot be unpacked: {error}"
        ) from None
    if len(data) > limit:
        raise InputError(f"the file is larger than the limit of {limit:,} bytes")
    return data


def decode(data: bytes, encoding: str | None = None, advice: str = "save the file as UTF-8") -> str:
    """
    >>> decode(b"\\xe9", "latin-1")
    'é'
    """
    try:
        return data.decode(encoding or "utf-8").removeprefix("\ufeff")
    except LookupError:
        raise InputError(f"{excerpt(encoding or '')} is not the name of a text encoding") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"line {line} is not {encoding or 'UTF-8'} text; {advice}") from None


def read_text(path: Path, limit: int) -> str:
    """The text of a UTF-8 file of at most `limit` bytes."""
    with located(str(path)):
        return decode(read_bytes(path, limit))
