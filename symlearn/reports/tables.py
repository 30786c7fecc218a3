"""Tables as lines of text."""

from collections.abc import Iterable, Sequence

_LAST_ROWS = 5  # that a shortened table keeps


def clipped(text: str, width: int) -> str:
    """
    >>> clipped("x1 and x2 and x3", 12)
    'x1 and x2...'
    """
    return text if len(text) <= width else text[: width - 3] + "..."


def table(
    rows: Iterable[Sequence[object]],
    align: str = "",
    *,
    most_rows: int | None = None,
    widest: int | None = None,
) -> list[str]:
    """Rows in columns; a header is just the first row. `align` has < or > for each column, by default <.

    >>> print(*table([("bound", "n"), ("binomial", 299)], "<>"), sep="\\n")
    bound       n
    binomial  299
    """
    listed = list(rows)
    if most_rows and len(listed) > most_rows + 1:
        listed[most_rows - _LAST_ROWS : -_LAST_ROWS] = [["..."] * len(listed[0])]
    cells = [[clipped(str(cell), widest) if widest else str(cell) for cell in row] for row in listed]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    layout = [f"{side}{width}" for side, width in zip(align.ljust(len(widths), "<"), widths, strict=False)]
    return ["  ".join(map(format, row, layout)).rstrip() for row in cells]
