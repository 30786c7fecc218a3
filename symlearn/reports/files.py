"""Write files: whole or not at all, never over an input, and through links, pipes and devices."""

import os
import shutil
import stat
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO

from symlearn.kernel.errors import InputError

_STANDARD_STREAMS = (1, 2)
_inputs: ContextVar[frozenset[object]] = ContextVar("inputs", default=frozenset())


def _meant(path: Path) -> Path:
    """A path such as absent/../data.csv, or a link to nothing, still names a file."""
    return path if os.path.exists(path) else Path(os.path.realpath(path))


def identity(path: Path) -> object:
    """What all the names of one file share. None for a pipe or a device, which holds nothing to lose."""
    try:
        found = _meant(path).stat()
    except OSError:
        return _meant(path)
    return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) else None


def protect(inputs: Iterable[Path]) -> None:
    """For the rest of this context, refuse to write to these files under any name."""
    _inputs.set(_inputs.get() | {identity(path) for path in inputs} - {None})


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot write: {error.strerror}") from None


def check_writable(path: Path, folder: bool = False) -> None:
    """Refuse now what could not be written later. Nothing is created."""
    if identity(path) in _inputs.get():
        raise InputError(f"{path}: an input and an output must be different files")
    with _writing(path):
        with suppress(FileNotFoundError, NotADirectoryError):
            path.stat()  # fails for a name that is too long, or a loop of links
        target = _meant(path)
        nearest = next(place for place in (target, *target.parents) if place.exists())
    if nearest == target and target.is_dir() != folder:
        raise InputError(f"{path}: cannot write: it is {'not ' if folder else ''}a folder")
    if nearest != target and not nearest.is_dir():
        raise InputError(f"{path}: cannot write: {nearest} is not a folder")
    if not os.access(nearest, os.W_OK):
        raise InputError(f"{path}: cannot write: Permission denied")


def _stream_of(path: Path) -> int | None:
    """Standard output or error, if the path is another name for it, as /dev/stdout is."""
    for stream in _STANDARD_STREAMS:
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(stream)):
                return stream
    return None


def _replaceable(path: Path) -> bool:
    """Whether a new file can take its place without anyone's noticing."""
    if not path.exists():
        return True
    alone = path.is_file() and path.stat().st_nlink == 1 and _stream_of(path) is None
    return alone and os.access(path.resolve().parent, os.W_OK)


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".symlearn-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            yield file
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _filling(path: Path) -> Iterator[BinaryIO]:
    with tempfile.TemporaryFile() as draft:
        yield draft
        draft.seek(0)
        stream = _stream_of(path)
        with open(path if stream is None else os.dup(stream), "wb") as file:
            shutil.copyfileobj(draft, file)


@contextmanager
def drafting(path: Path) -> Iterator[Callable[[str | bytes], object]]:
    """A function that appends to the file, which changes only if the block ends without an error."""
    check_writable(path)
    with _writing(path), (_replacing if _replaceable(_meant(path)) else _filling)(_meant(path)) as draft:
        yield lambda content: draft.write(content.encode() if isinstance(content, str) else content)


def write_file(path: Path, content: str | bytes) -> None:
    """Write all of it or nothing, so that an interruption leaves no half-written file."""
    with drafting(path) as write:
        write(content)
