"""What a user can say about a table that the file itself may not settle."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reading:
    """None leaves a matter to the file."""

    label: str | None = None
    positive: tuple[str, ...] = ()
    negative: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    header: bool | None = None
    encoding: str | None = None
    decimal_comma: bool | None = None
    skip_missing: bool = False
    sheet: str | None = None


DEFAULT = Reading()
