"""A run of one of the composition paper's learners, as text."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from symlearn.kernel.numbers.rationals import rational_text
from symlearn.learning.composition.results import Run

_NAMES = {"points": "|Q|", "hypotheses": "t", "points_as_printed": "|Q|", "queries_as_printed": "queries"}
_LITERALS = 40  # a larger table is not written out as a formula


def _number(value: object) -> str:
    if isinstance(value, Fraction) and value.denominator > 1:
        return f"{rational_text(value)} ({Decimal(value.numerator) / value.denominator:.3g})"
    if isinstance(value, int | Fraction):
        return f"{int(value):,}" if value < 10**15 else f"{Decimal(int(value)):.2e}"
    return "unknown" if value is None else str(value)


def run_lines(run: Run, trace: bool = False) -> Iterator[str]:
    """
    >>> from symlearn.learning.composition import lower_bound
    >>> list(run_lines(lower_bound(1, 1)))[:2]
    ['hypothesis  x1 < 1 or x1 >= 1', 'error       0']
    """
    if trace:
        yield from (f"{number:>5}  {step}" for number, step in enumerate(run.transcript, 1))
    concepts, ones = len(run.hypothesis.concepts), len(run.hypothesis.cells)
    table = f"{ones:,} positive cell(s) of {concepts:,} concept(s); --save or --json writes it out"
    rows = [("hypothesis", str(run.hypothesis) if concepts * ones <= _LITERALS else table)]
    if "error" not in run.quantities:
        rows.append(("error", _number(run.error) + (", on Z3's word" if run.relies_on else "")))
    for name, quantity in run.quantities.items():
        relation = quantity.relation if quantity.holds is not False else f"BREAKS {quantity.relation}"
        bound = "" if quantity.bound is None else f" {relation} {_number(quantity.bound)}  [{quantity.rule}]"
        rows.append((_NAMES.get(name, name.replace("_", " ")), _number(quantity.value) + bound))
    rows += [(name.replace("_", " "), _number(value)) for name, value in run.parameters.items()]
    width = max(len(name) for name, _ in rows) + 2
    yield from (f"{name:<{width}}{shown}" for name, shown in rows)
