"""Tables as people save them: points, labelled points, 0/1 matrices and graphs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from symlearn.readers.tables.options import Reading


def read_points(path: Path, columns: Sequence[str] = ()) -> Any:
    """For callers that have not moved to `points.read_points`."""
    from importlib import import_module

    return import_module(f"{__name__}.points").read_points(path, Reading(columns=tuple(columns)))


def read_sample(
    path: Path,
    label: str | None = None,
    positive: Sequence[str] = (),
    negative: Sequence[str] = (),
    columns: Sequence[str] = (),
) -> Any:
    """For callers that have not moved to `points.read_sample`."""
    from importlib import import_module

    reading = Reading(label, tuple(positive), tuple(negative), tuple(columns))
    return import_module(f"{__name__}.points").read_sample(path, reading)
