"""Runs of the PExact learners, and their exact analysis, as text and as JSON."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from symlearn.kernel.evidence import Json
from symlearn.kernel.numbers.rationals import rational_text
from symlearn.notation.numbers import number_text
from symlearn.reports.tables import table

if TYPE_CHECKING:
    from symlearn.learning.pexact import Analysis, Bounds, WorstCase

    Transcript = Sequence[tuple[object, Any]]

_WIDTH = 56  # of a cell of a table
_ROWS = 40


def bounds_text(bounds: Bounds) -> str:
    if bounds.upper is None:
        return f"at least {number_text(bounds.lower)}"
    if bounds.lower == bounds.upper:
        return number_text(bounds.lower)
    return f"between {number_text(bounds.lower)} and {number_text(bounds.upper)}"


def bounds_json(bounds: Bounds) -> Json:
    upper = None if bounds.upper is None else rational_text(bounds.upper)
    return {"lower": rational_text(bounds.lower), "upper": upper}


def point_text(point: object) -> str:
    return "".join(map(str, point)) if isinstance(point, tuple) else str(point)


def short_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> list[str]:
    """Long cells and long tables are cut short; the JSON has them whole."""
    return table([header, *rows], most_rows=_ROWS, widest=_WIDTH)


def transcript_lines(transcript: Transcript, show: Callable[[Any], str] = point_text) -> list[str]:
    rows = [(i, asked, "yes" if x is None else show(x)) for i, (asked, x) in enumerate(transcript, 1)]
    return short_table(("query", "hypothesis", "reply"), rows)


def transcript_json(transcript: Transcript) -> list[Json]:
    return [{"hypothesis": str(h), "reply": None if x is None else point_text(x)} for h, x in transcript]


def analysis_lines(analysis: Analysis) -> Iterator[str]:
    if analysis.unknown:
        yield (
            f"Analysis stopped at {analysis.states:,} states. It cut off runs of probability "
            f"{number_text(analysis.unknown)}, so each figure below may be short by that much."
        )
    else:
        yield f"Exact analysis of all runs, in {analysis.states:,} states:"
    rows = [(str(count), number_text(chance)) for count, chance in analysis.queries.items()]
    if (rest := 1 - sum(analysis.queries.values()) - analysis.unknown) > 0:
        rows.append(("more", number_text(rest)))
    yield from short_table(("queries", "probability"), rows)
    yield f"expected queries: {bounds_text(analysis.expected_queries)}"


def analysis_json(analysis: Analysis) -> Json:
    return {
        "states": analysis.states,
        "unknown": rational_text(analysis.unknown),
        "queries": {str(count): rational_text(chance) for count, chance in analysis.queries.items()},
        "expected_queries": bounds_json(analysis.expected_queries),
    }


def worst_case_lines(worst: WorstCase) -> Iterator[str]:
    if worst.repeats_from is not None:
        yield f"An adversary can keep it asking for ever, by going back to query {worst.repeats_from + 1}:"
    elif worst.upper is None:
        yield f"The search stopped at {worst.states:,} states. The longest run that it found:"
    else:
        yield f"An adversary can force {worst.upper} queries and no more, on the target {worst.target}:"
    yield from transcript_lines(worst.play)


def worst_case_json(worst: WorstCase) -> Json:
    found = {"lower": worst.lower, "upper": worst.upper, "states": worst.states, "target": str(worst.target)}
    return found | {"play": transcript_json(worst.play), "repeats_from": worst.repeats_from}
