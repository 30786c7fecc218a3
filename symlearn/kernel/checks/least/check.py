"""Check a certificate of a least integer: consecutive ranges, on each of which the condition is constant."""

from collections.abc import Sequence
from typing import NamedTuple

from symlearn.kernel.checks import proof as proofs
from symlearn.kernel.checks import restrictions
from symlearn.kernel.checks.least.condition import Condition, Truth
from symlearn.kernel.errors import InputError
from symlearn.kernel.evaluation.evaluate import Effort
from symlearn.kernel.evidence import Checker, Json, Verified, demand, field, items
from symlearn.kernel.language.claims import Claim, read_scalar_claim

MAX_DIGITS = 1000
MAX_RANGES = 1_000_000
LARGEST = 10**MAX_DIGITS


class Run(NamedTuple):
    """Integers at which the condition has one truth value. `last` is None if they never end."""

    first: int
    last: int | None
    truth: Truth


class Summary(NamedTuple):
    value: int | None  # the least integer that meets the condition
    next_failure: int | None  # the least one above it that does not
    holds_from: int | None  # the least one from which on all do
    fails_from: int | None  # or from which on none does


def summary(runs: Sequence[Run]) -> Summary:
    """What consecutive runs show; None where they do not.

    >>> summary([Run(1, 2, "true"), Run(3, 3, "false"), Run(4, None, "true")])
    Summary(value=1, next_failure=3, holds_from=4, fails_from=None)
    """
    changes = [run for k, run in enumerate(runs) if not k or _met(run) != _met(runs[k - 1])]
    value = next((run.first for run in changes if _met(run)), None)
    failure = next((run.first for run in changes[1:] if not _met(run)), None)
    if not runs or runs[-1].last is not None:
        return Summary(value, failure, None, None)
    final = changes[-1].first
    return Summary(value, failure, *((final, None) if _met(runs[-1]) else (None, final)))


def _met(run: Run) -> bool:
    return run.truth == "true"


def run_claim(claim: Claim, run: Run) -> Claim:
    """The claim that a proof of a true or false run must establish.

    >>> run_claim(read_scalar_claim({"int": ["n"], "show": "n < 3"}), Run(3, None, "false")).sentence()
    'for all integer n with n >= 3: not (n < 3)'
    """
    name, show = claim.integers[0], claim.table["show"]
    given = [f"{name} >= {run.first}"]
    if run.last is not None:
        given.append(f"{name} <= {run.last}")
    return read_scalar_claim({**claim.table, "given": given, "show": show if _met(run) else f"not ({show})"})


def _bounded(table: Json, key: str) -> int:
    found = field(table, key, int)
    if abs(found) > LARGEST:
        raise InputError(f"{key!r} has more than {MAX_DIGITS:,} digits")
    return found


def _statement(claim: Claim, start: int, found: Summary) -> str:
    name, condition = claim.integers[0], claim.sentence().partition(": ")[2]
    if found.value is None:
        demand(found.fails_from is not None, "the ranges neither reach a solution nor go on for ever")
        return f"no integer {name} >= {start} has {condition}"
    parts = [f"{found.value} is the least integer {name} >= {start} with {condition}"]
    if found.next_failure is not None:
        parts.append(f"it next fails at {found.next_failure}")
    if found.holds_from is not None:
        parts.append(f"it holds for every {name} >= {found.holds_from}")
    if found.fails_from is not None:
        parts.append(f"it holds for no {name} >= {found.fails_from}")
    return "; ".join(parts)


def _check(certificate: Json) -> Verified:
    claim, start = read_scalar_claim(field(certificate, "claim", dict)), _bounded(certificate, "from")
    tables, holes = restrictions.replay(claim, items(certificate, "restrictions", dict, required=False))
    condition, ranges = Condition(claim, Effort(restrictions=tables)), items(certificate, "ranges", dict)
    demand(len(ranges) <= MAX_RANGES, f"there are more than {MAX_RANGES:,} ranges")
    runs, unchecked, first = list[Run](), list(holes), start
    for number, entry in enumerate(ranges, 1):
        last, truth = _bounded(entry, "to") if "to" in entry else None, field(entry, "truth", str)
        demand(last is not None or number == len(ranges), "only the last range may go on for ever")
        demand(last is None or first <= last, f"range {number} is empty")
        found: Truth | None
        if "proof" in entry:
            found, proof = "true" if truth == "true" else "false", proofs.replay(field(entry, "proof", dict))
            wanted = run_claim(claim, Run(first, last, found))
            demand(proof.claim == wanted, f"the proof for range {number} is of something else")
            condition.lemmas |= proof.lemmas
            unchecked += proof.unchecked
        else:
            found = condition.on(first, last)
        demand(
            found == truth, f"the condition is not shown to be {truth[:20]} on range {number}, from {first}"
        )
        runs.append(Run(first, last, found or "undefined"))
        first = first if last is None else last + 1
    statement = _statement(claim, start, summary(runs))
    return Verified(statement, tuple(sorted(condition.lemmas)), tuple(dict.fromkeys(unchecked)))


CHECKERS: dict[str, Checker] = {"least": _check}
