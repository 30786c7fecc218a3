"""What was read from a table and what was left out, as one line and as JSON."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from symlearn.kernel.evidence import Json
from symlearn.notation.numbers import counted

NOT_CHOSEN = "not chosen"
_ROWS = {  # why a row is left out, and what to call one and several
    "title": ("title line", "title lines"),
    "comment": ("comment line", "comment lines"),
    "repeated_header": ("repeated header", "repeated headers"),
    "total": ("row of totals", "rows of totals"),
    "missing_value": ("row with a missing value", "rows with a missing value"),
    "other_label": ("row with another label", "rows with another label"),
}


@dataclass
class Summary:
    """Each stage of reading adds what it decided."""

    file: str
    format: str = "text"
    header: bool = False
    rows: int = 0
    role: str = "coordinates"  # what the columns that were used stand for
    columns: Sequence[str] = ()
    label: str | None = None
    positive: Sequence[str] = ()
    negative: Sequence[str] = ()
    skipped_rows: Counter[str] = field(default_factory=Counter)  # by the reasons in _ROWS
    skipped_columns: list[tuple[str, str]] = field(default_factory=list)  # a heading, and the reason
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def line(self) -> str:
        """
        >>> Summary("a.csv", rows=2, columns=["x"], skipped_columns=[("id", "identifiers")]).line()
        'read 2 rows of a.csv: coordinates x; left out 1 column: id (identifiers)'
        """
        parts = [f"{self.role} {_listed(self.columns)}"]
        if self.label is not None:
            sides = f"positive {_listed(self.positive)}; negative {_listed(self.negative)}"
            parts.append(f"label column {_listed([self.label])} ({sides})")
        left = [counted(count, *_ROWS[reason]) for reason, count in self.skipped_rows.items() if count]
        if self.skipped_columns:
            named = [x if why == NOT_CHOSEN else f"{x[:20]} ({why})" for x, why in self.skipped_columns]
            left.append(f"{counted(len(named), 'column')}: {_listed(named)}")
        if left:
            parts.append(f"left out {', '.join(left)}")
        return f"read {counted(self.rows, 'row')} of {self.file}: {'; '.join(parts + self.notes)}"

    def json(self) -> Json:
        labels = {"column": self.label, "positive": list(self.positive), "negative": list(self.negative)}
        return {
            "format": self.format,
            "header": self.header,
            "rows": self.rows,
            "columns": list(self.columns),
            "labels": None if self.label is None else labels,
            "rows_left_out": dict(+self.skipped_rows),
            "columns_left_out": [{"column": x, "reason": why} for x, why in self.skipped_columns],
        }


def _listed(names: Sequence[str]) -> str:
    """On one line, and short."""
    shown = names if len(names) <= 6 else [*names[:3], "...", f"{names[-1][:25]} ({len(names):,} in all)"]
    return ", ".join(" ".join(name[:50].split()) for name in shown) or "(no row)"
