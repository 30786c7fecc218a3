"""Claims with finitely many instances, which are proved by evaluating each."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from math import prod

from symlearn.kernel.errors import Rejected, Undecided
from symlearn.kernel.evaluation.evaluate import Effort, admissible, holds
from symlearn.kernel.evidence import demand
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.numbers.rationals import rational_text, to_fraction
from symlearn.kernel.scalar.algebra import variable
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.domains import is_total
from symlearn.kernel.scalar.facts import ABSURD
from symlearn.kernel.scalar.goals import goals

MAX_INSTANCES = 2_000_000
Axes = dict[str, Sequence[int | Fraction]]


def axes(claim: Claim) -> Axes | None:
    """Values for each variable, outside which a hypothesis is false; None if there are too many."""
    usable = []
    for hypothesis in claim.given:
        with suppress(Undecided):
            usable += [PLAIN.condition(hypothesis)] if is_total(hypothesis, claim) else []
    scope = goals(frozenset(claim.integers), usable, ABSURD)
    if not scope:  # the hypotheses conflict
        return {name: [] for name in claim.variables}
    found: Axes = {}
    for name in claim.variables:
        side, whole = scope[0].context.range(variable(name)), name in claim.integers
        low, high = (end.value for end in (side.whole() if whole else side))
        if not side.bounded or high - low > (MAX_INSTANCES if whole else 0):
            return None
        found[name] = range(int(low.p), int(high.p) + 1) if whole else [to_fraction(low)]
    return found if prod(map(len, found.values())) <= MAX_INSTANCES else None


def instances(found: Axes) -> Iterator[dict[str, int | Fraction]]:
    return (dict(zip(found, values, strict=True)) for values in product(*found.values()))


def exhaust(claim: Claim, effort: Effort) -> int:
    """Evaluate the claim wherever its hypotheses hold, and return the number of such points."""
    found, count = axes(claim), 0
    if found is None:
        raise Rejected(f"the hypotheses do not confine the claim to {MAX_INSTANCES:,} instances")
    for point in instances(found):
        if admissible(claim.given, point, effort):
            place = ", ".join(f"{name} = {rational_text(x)}" for name, x in point.items())
            problem = f"the claim is false at {place}" if place else "the claim is false"
            demand(holds(claim.show, point, effort), problem)
            count += 1
    return count
