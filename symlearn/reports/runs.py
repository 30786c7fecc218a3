"""A run of one of the composition paper's learners, as text."""

from collections.abc import Iterator
from fractions import Fraction

from symlearn.learning.composition.results import Quantity, Run
from symlearn.notation.numbers import number_text
from symlearn.reports.tables import table

_NAMES = {"points": "|Q|", "hypotheses": "t", "points_as_printed": "|Q|", "queries_as_printed": "queries"}
_LITERALS = 40  # a larger table is not written out as a formula


def _shown(value: int | Fraction | str | None) -> str:
    if value is None:
        return "unknown"
    return value if isinstance(value, str) else number_text(value)


def _against_bound(quantity: Quantity) -> str:
    """Only a bound that the paper promises for this very run can be said to break."""
    value, bound = _shown(quantity.value), _shown(quantity.bound)
    if quantity.bound is None:
        return value
    if quantity.holds is not False:
        return f"{value} {quantity.relation} {bound}  [{quantity.rule}]"
    if quantity.caveat:
        return f"{value} > {bound}  [{quantity.rule}; no contradiction, as {quantity.caveat}]"
    return f"{value} BREAKS {quantity.relation} {bound}  [{quantity.rule}]"


def run_lines(run: Run, trace: bool = False) -> Iterator[str]:
    """
    >>> from symlearn.learning.composition import lower_bound
    >>> list(run_lines(lower_bound(1, 1)))[:2]
    ['hypothesis  x1 < 1 or x1 >= 1', 'error       0']
    """
    if trace:
        yield from (f"{number:>5}  {step}" for number, step in enumerate(run.transcript, 1))
    concepts, ones = len(run.hypothesis.concepts), len(run.hypothesis.cells)
    brief = f"{ones:,} positive cell(s) of {concepts:,} concept(s); --save or --json writes it out"
    rows = [("hypothesis", str(run.hypothesis) if concepts * ones <= _LITERALS else brief)]
    if "error" not in run.quantities:
        rows.append(("error", _shown(run.error) + (", on Z3's word" if run.relies_on else "")))
    for name, quantity in run.quantities.items():
        rows.append((_NAMES.get(name, name.replace("_", " ")), _against_bound(quantity)))
    if run.relies_on and "error" in run.quantities:
        rows.append(("relies on", "Z3's word for D"))
    rows += [(name.replace("_", " "), _shown(value)) for name, value in run.parameters.items()]
    yield from table(rows)
