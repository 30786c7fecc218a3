"""The least integer that meets a condition, and whether all larger ones do."""

import math
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import takewhile
from time import monotonic, process_time
from typing import Any, Literal

from symlearn.claims.cautions import ClaimWarning, claim_warnings
from symlearn.claims.least.scan import Scan
from symlearn.claims.restrictions import Recorder
from symlearn.claims.statements import as_text, open_claim
from symlearn.kernel.checks.least.check import LARGEST, MAX_DIGITS, Run, run_claim, summary
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import InputError, Outcome, Undecided, excerpt, suggestion
from symlearn.kernel.evaluation.evaluate import Effort
from symlearn.kernel.evidence import Json, certificate
from symlearn.kernel.language.claims import Claim, read_claim
from symlearn.kernel.language.terms import term, variables
from symlearn.notation.latex import cell, latex, symbol, words
from symlearn.notation.spelling import standard_name
from symlearn.runtime.workers import Worker, run

_SHARE = 0.04  # of the timeout, for each of the two ways to settle the larger integers
_HORIZON_BITS = 128  # how far past the answer the scan looks for a failure before the prover has its turn
_ON_TRUST = "the answer rests on Z3's word, which strict checking does not accept"


@dataclass(frozen=True, kw_only=True)
class Least(Outcome):
    """Every field but `reason` has been replayed from the certificate. None means that it is not shown."""

    verdict: Literal["found", "none", "unknown"]
    value: int | None = None
    all_larger: bool | None = None
    next_failure: int | None = None  # the least integer above `value` that does not meet the condition
    holds_from: int | None = None  # the least from which on all do
    fails_from: int | None = None  # the least from which on none does
    undefined_at: int | None = None  # the least at which it has no value, which counts as not meeting it
    relies_on: tuple[str, ...] = ()
    reason: str = ""
    certificate: Json | None = field(default=None, repr=False)

    def _repr_latex_(self) -> str:
        if self.certificate is None:
            return cell([words(self.verdict, "textbf"), words(self.reason)])
        claim = read_claim(self.certificate["claim"])
        n, start = symbol(claim.integers[0]), latex(term(self.certificate["from"]))
        meeting = rf"\left\{{{n} \ge {start} : {latex(claim.show)}\right\}}"
        if self.value is None:
            return cell([rf"{meeting} = \emptyset"], self.relies_on)
        larger = words("every larger integer meets it" if self.all_larger else "larger ones are undecided")
        if self.next_failure is not None:
            larger = words("it fails again at ") + f"{n} = {latex(term(self.next_failure))}"
        return cell([rf"\min {meeting} = {latex(term(self.value))}", larger], self.relies_on)


def least(
    variable: object,
    condition: object,
    *,
    start: int = 1,
    let: Mapping[Any, Any] | None = None,
    log_base: object = None,
    timeout: float = 10,
) -> Least:
    """The least integer from `start` on that meets the condition, which is text or a SymPy relation.

    >>> least("n", "binom_le(n, eps, 0) <= 0.05", let={"eps": "1e-9"}, timeout=60).value
    2995732273
    >>> found = least("n", "2^n >= n^2", timeout=60)
    >>> found.value, found.all_larger, found.next_failure, found.holds_from
    (1, False, 3, 4)
    """
    if not 0 < timeout <= 1e6:
        raise InputError("the timeout must be above 0 and at most 1000000 seconds")
    lets = {str(name): as_text(body, {}) for name, body in (let or {}).items()}
    base = None if log_base is None else as_text(log_base, {})
    claim = condition_claim(standard_name(str(variable)), as_text(condition, {}), lets, base)
    for warning in claim_warnings(claim):
        warnings.warn(warning, ClaimWarning, stacklevel=2)
    return find_least(claim, start, timeout)


def condition_claim(
    name: str, condition: str, let: Mapping[str, str] | None = None, log_base: str | None = None
) -> Claim:
    """
    >>> condition_claim("n", "n*eps > 1")
    Traceback (most recent call last):
    symlearn.kernel.errors.InputError: 'eps' has no value: only n may vary, so set it with let
    """
    try:
        claim = open_claim(condition, (), [name], (), let, log_base)
    except InputError as error:
        raise InputError(str(error).replace("show: ", "the condition: ", 1)) from None
    if not claim.is_scalar:
        raise InputError("the condition may use only numbers, functions, and finite sums and products")
    if name not in variables(claim.show):
        raise InputError(f"the condition does not mention {excerpt(name)}{suggestion(name, claim.reals)}")
    if claim.reals:
        raise InputError(f"{excerpt(claim.reals[0])} has no value: only {name} may vary, so set it with let")
    return claim


def find_least(claim: Claim, start: int, seconds: float, strict: bool = False) -> Least:
    """
    >>> find_least(condition_claim("n", "n^2 < 0"), 1, 60).verdict
    'none'
    """
    if type(start) is not int or abs(start) > LARGEST:
        raise InputError(f"the search must start from an integer of at most {MAX_DIGITS:,} digits")
    found = _searched(claim, start, seconds)
    return Least(verdict="unknown", reason=_ON_TRUST) if strict and "z3" in found.relies_on else found


def _searched(claim: Claim, start: int, seconds: float) -> Least:
    began = monotonic()
    found, runs = _stage(_up_to_the_answer, claim, start, [], seconds, seconds)
    if found.verdict != "found" or runs[-1].last is None:
        return found
    # The integer was asked for, so the larger ones must not keep it waiting for long. Their share is of
    # CPU time, so that a busy machine gives the same certificate.
    spent = monotonic() - began
    share = min(max(_SHARE * seconds, 3 * spent), (seconds - spent) / 2)
    later, _ = _stage(_past_the_answer, claim, start, runs, share, min(seconds - spent, 5 * share))
    return replace(found, reason=later.reason) if later.verdict == "unknown" else later


_Step = tuple[Least, list[Run]]
_Stage = Callable[["_Search", float], Iterator[_Step]]


def _stage(stage: _Stage, claim: Claim, start: int, runs: list[Run], share: float, limit: float) -> _Step:
    """Each step supersedes the one before, so that a worker that is killed keeps what it had."""
    with Worker(_steps, stage, claim, start, runs, share, seconds=max(0.0, limit)) as worker:
        worker.finish()
    found, runs = worker.values[-1] if worker.values else (Least(verdict="unknown"), runs)
    if worker.interruption and found.verdict == "unknown":
        found = replace(found, reason="; ".join(filter(None, (worker.interruption, found.reason))))
    return found, runs


def _steps(stage: _Stage, claim: Claim, start: int, runs: list[Run], seconds: float) -> Iterator[_Step]:
    return stage(_Search(claim, start, runs), seconds)


def _up_to_the_answer(search: "_Search", seconds: float) -> Iterator[_Step]:
    scan, report, doubt = search.scan, process_time(), process_time() + 0.4 * seconds
    try:
        while not scan.complete and not (scan.runs and scan.runs[-1].truth == "true"):
            scan.step()
            if process_time() > report:
                yield Least(verdict="unknown", reason=search.progress()), []
                report = process_time() + seconds / 20
            if process_time() > doubt:  # perhaps no integer meets it
                doubt = math.inf
                if step := search.by_proof(seconds / 10):
                    yield step
                    return
    except Undecided as problem:
        yield Least(verdict="unknown", reason=f"{problem}; {search.progress()}"), []
        yield from filter(None, [search.by_proof(seconds / 4)])
        return
    if not scan.complete:
        scan.leap()
    yield search.answer(scan.runs)


def _past_the_answer(search: "_Search", seconds: float) -> Iterator[_Step]:
    scan = search.scan
    # If orders of growth say nothing by the first horizon, the prover has its turn before the scan goes on.
    for horizon in ((abs(scan.position) + 1) << _HORIZON_BITS, LARGEST):
        end, trouble = process_time() + seconds, ""
        try:
            while not scan.complete and scan.position < horizon and process_time() < end:
                scan.step()
        except Undecided as problem:
            trouble = f"{problem}; "
        if scan.complete:
            yield search.answer(scan.runs)
            return
        found, runs = search.answer(search.to_next_failure())
        yield replace(found, reason=trouble + search.progress()), runs
        if horizon < LARGEST and (step := search.by_proof(seconds)):
            yield step
            return
        if scan.position < horizon:
            return


class _Search:
    def __init__(self, claim: Claim, start: int, runs: list[Run]) -> None:
        self.claim, self.start, self.recorder = claim, start, Recorder(claim)
        self.scan = Scan(claim, Effort(restrictions=self.recorder), start, runs)
        for part in runs if self.recorder.needed else ():  # to record the evidence for them again
            self.scan.condition.on(part.first, part.last)

    def final_stretch(self) -> list[Run]:
        runs = self.scan.runs
        return list(takewhile(lambda part: part.truth == runs[-1].truth, reversed(runs)))[::-1]

    def progress(self) -> str:
        if not (stretch := self.final_stretch()):
            return "no integer was decided"
        last = _shown(self.scan.position - 1)
        if summary(self.scan.runs).value is None:
            return f"no integer up to {last} meets it"
        return f"it {'holds' if stretch[0].truth == 'true' else 'fails'} from {stretch[0].first:,} to {last}"

    def to_next_failure(self) -> list[Run]:
        """The ranges after it would show nothing."""
        found = summary(self.scan.runs)
        end = found.value if found.next_failure is None else found.next_failure
        return [part for part in self.scan.runs if end is not None and part.first <= end]

    def by_proof(self, seconds: float) -> _Step | None:
        """Ask the prover whether the condition stays as it has been for a long while."""
        stretch = self.final_stretch()
        if not stretch or stretch[0].truth == "undefined" or self.scan.position < 2 * stretch[0].first + 8:
            return None
        rest = stretch[0]._replace(last=None)
        with suppress(Undecided):
            if proof := run(_proof, run_claim(self.claim, rest), seconds, seconds=2 * seconds + 1):
                return self.answer(self.scan.runs[: -len(stretch)], (rest, proof))
        return None

    def answer(self, runs: list[Run], proved: tuple[Run, Json] | None = None) -> _Step:
        runs = self.scan.merged(runs)
        ranges: list[Json] = [{"truth": r.truth} | ({} if r.last is None else {"to": r.last}) for r in runs]
        if proved:
            runs, ranges = [*runs, proved[0]], [*ranges, {"truth": proved[0].truth, "proof": proved[1]}]
        evidence = certificate("least", claim=self.claim.table, **{"from": self.start}, ranges=ranges)
        evidence |= {"restrictions": self.recorder.evidence} if self.recorder.needed else {}
        verified, found = verify(evidence), summary(runs)
        settled = found.value is not None and (found.next_failure, found.holds_from) != (None, None)
        result = Least(
            verdict="none" if found.value is None else "found",
            **found._asdict(),
            all_larger=found.next_failure is None if settled else None,
            undefined_at=next((part.first for part in runs if part.truth == "undefined"), None),
            relies_on=(*verified.lemmas, "z3") if verified.unchecked else verified.lemmas,
            certificate=evidence,
        )
        return result, runs


def _proof(claim: Claim, seconds: float) -> Json | None:
    # Most conditions never need the prover, and it is slow to load.
    from symlearn.claims.prove.strategy import Stuck, find_proof

    found = find_proof(claim, seconds)
    return None if isinstance(found, Stuck) else found


def _shown(n: int) -> str:
    """Rounded down, if it is long."""
    return f"{n:,}" if n < 10**24 else f"10^{len(str(n)) - 1}"
