"""Least integers and sample sizes, as text and as JSON."""

from collections.abc import Mapping
from textwrap import wrap

from symlearn.claims.least.samples import Bound
from symlearn.claims.least.search import Least
from symlearn.concepts.bounds import Bounds
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.printer import trusted_text
from symlearn.reports.tables import table


def least_json(found: Least) -> Json:
    """
    >>> least_json(Least(verdict="found", value=3))["value"]
    3
    """
    fields = {key: x for key, x in vars(found).items() if key != "certificate"}
    return {**fields, "relies_on": list(found.relies_on), "reason": found.reason or None}


def least_lines(name: str, start: int, found: Least) -> list[str]:
    """
    >>> least_lines("n", 1, Least(verdict="found", value=299, all_larger=True, holds_from=299))
    ['n = 299', '  no smaller n >= 1 meets the condition', '  every larger n meets it']
    """
    if found.verdict == "unknown":
        return ["unknown", f"  {found.reason}"]
    lines = []
    if found.verdict == "found":
        if found.value != start:
            lines.append(f"no smaller {name} >= {start} meets the condition")
        lines += _larger(name, found)
    if found.undefined_at is not None:
        lines.append(f"a term has no value at {name} = {found.undefined_at}, which counts as failing")
    if found.relies_on:
        lines.append(f"relies on: {trusted_text(found.relies_on)}")
    head = f"no {name} >= {start} meets the condition" if found.value is None else f"{name} = {found.value}"
    return [head, *(f"  {line}" for line in lines)]


def _larger(name: str, found: Least) -> list[str]:
    if found.all_larger:
        return [f"every larger {name} meets it"]
    if found.all_larger is None:
        return [f"unknown whether every larger {name} meets it: {found.reason}"]
    again = f"it fails again at {name} = {found.next_failure}"
    if found.holds_from is not None:
        return [again, f"every {name} >= {found.holds_from} meets it, and {found.holds_from - 1} does not"]
    if found.fails_from is not None:
        never = f"no {name} >= {found.fails_from} meets it"
        return [never] if found.fails_from == found.next_failure else [again, never]
    return [again, f"unknown whether it holds for all large {name}"]


def sizes_json(sizes: Mapping[Bound, Least]) -> list[Json]:
    """
    >>> from symlearn.claims.least.samples import BOUNDS
    >>> sizes_json({BOUNDS[0]: Least(verdict="found", value=299)})[0]["name"]
    'binomial'
    """
    keys = ("name", "condition", "gives", "assumes")
    return [{key: getattr(bound, key) for key in keys} | least_json(found) for bound, found in sizes.items()]


def dimension_line(vc: Bounds) -> str:
    size = f"{vc.upper}" if vc.lower == vc.upper else f"at most {vc.upper}"
    relied = f"; relies on: {trusted_text(vc.relies_on)}" if vc.relies_on else ""
    return f"  the class has VC dimension {size}{relied}"


def sizes_lines(values: Mapping[str, str], sizes: Mapping[Bound, Least]) -> list[str]:
    """A table, and under it what each size gives and assumes.

    >>> from symlearn.claims.least.samples import BOUNDS
    >>> sizes_lines({"eps": "0.01", "k": "0"}, {BOUNDS[0]: Least(verdict="found", value=299)})[3]
    'exact binomial  299  binom_le(n, eps, k) <= delta'
    """
    rows = [("bound", "n", "the least n with")]
    for bound, found in sizes.items():
        rows.append((bound.title, "unknown" if found.value is None else f"{found.value:,}", bound.condition))
    lines = [", ".join(f"{name} = {x}" for name, x in values.items()), ""]
    lines += table(rows, "<><")
    lines += ["", "With probability at least 1 - delta, over independent samples from one distribution:"]
    for bound, found in sizes.items():
        lines += ["", bound.title]
        for note in (f"gives {bound.gives}", f"assumes {bound.assumes}", found.reason):
            lines += wrap(note, 100, initial_indent="  ", subsequent_indent="    ")
    return lines
