"""What the audit says is wrong with a paper, tied to the rows that show it and that check its repair."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from symlearn.claims.results import Fault


@dataclass(frozen=True, kw_only=True)
class Flaw:
    """The papers have real authors, so `fault` is the mildest kind that fits.

    * error: a statement of the paper is itself refuted.
    * gap: a step, a figure or a count in a proof fails, and the result can be saved.
    * implicit: it fails only without an assumption that any reader supplies.
    * copy: a sign or a symbol is wrong, perhaps only in our copy of the text.

    A refuted row that shows no flaw is a remark: a variant that the paper does not claim.
    """

    place: str
    fault: Fault
    summary: str
    shown_by: tuple[str, ...]  # names of claims and experiments
    repair: str
    checked_by: tuple[str, ...]  # those that state the repair as it is worded


def read_flaws(path: Path) -> tuple[Flaw, ...]:
    return tuple(
        Flaw(**table | {key: tuple(table[key]) for key in ("shown_by", "checked_by")})
        for table in tomllib.loads(path.read_text("utf-8"))["flaw"]
    )
