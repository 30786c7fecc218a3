"""Write a whole file."""

import os
from pathlib import Path

from symlearn.kernel.errors import InputError


def write_file(path: Path, content: str | bytes) -> None:
    """Write all of it or nothing, so that an interruption leaves no half-written file."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot write: {error.strerror}") from None
