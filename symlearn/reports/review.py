"""Settle the steps of a paper, and accuse it only of what is false under all that it assumes."""

import re
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, replace
from typing import NamedTuple

from symlearn.claims.results import Entry, IllDefined, Proved, Refuted, Result, Unsettled
from symlearn.claims.settle import settle_all
from symlearn.kernel.language.claims import Claim, read_claim
from symlearn.kernel.language.terms import variables
from symlearn.readers.latex.steps import Step
from symlearn.reports.verdicts import point_text

_BRIEF = 2.0  # seconds for a search that can only improve the wording of an `unknown`
_BELOW_ONE = re.compile(r"(var)?epsilon|delta|gamma|rho|[pq]")
_AT_LEAST_ONE = re.compile(r"[A-Zdkmnt]|kappa")
_VACUOUS = "the hypotheses, as they were read, contradict each other"


@dataclass(frozen=True, kw_only=True)
class Doubted(Unsettled):
    """The step is false as it was read, but the paper may assume more."""

    assuming: tuple[str, ...] = ()  # with these hypotheses, it is proved

    @property
    def remark(self) -> str:
        return self.reason


class _Question(NamedTuple):
    claim: Claim
    is_brief: bool = False


class _Assumption(NamedTuple):
    name: str
    condition: str = ""  # if empty, the variable is an integer

    def __str__(self) -> str:
        return self.condition or f"{self.name} is an integer"


_Review = Generator[_Question, Result, Result]


def _is_false(result: Result) -> bool:
    return isinstance(result, Refuted | IllDefined)


def _is_true(result: Result) -> bool:
    return isinstance(result, Proved) and not result.vacuous


def _assuming(claim: Claim, assumptions: Sequence[_Assumption]) -> Claim:
    whole, table = [x.name for x in assumptions if not x.condition and x.name in claim.reals], claim.table
    return read_claim(
        {
            **table,
            "int": [*table.get("int", ()), *whole],
            "real": [name for name in table.get("real", ()) if name not in whole],
            "given": [*(x.condition for x in assumptions if x.condition), *table.get("given", ())],
        }
    )


def _conventions(step: Step, claim: Claim, strong: bool = False) -> list[_Assumption]:
    """What authors take for granted: that a step size is positive, or that n is an integer."""
    found = [_Assumption(name) for name in step.counting if name in claim.reals]
    # With further hypotheses, a name of the step may turn out to be a vector.
    for name in (x for x in step.unbounded if x in (*claim.integers, *claim.reals)):
        if claim.sorts[name].indices:
            continue
        is_large = name in claim.integers or (strong and _AT_LEAST_ONE.fullmatch(name))
        found.append(_Assumption(name, f"{name} >= 1" if is_large else f"{name} > 0"))
        if strong and _BELOW_ONE.fullmatch(name):
            found.append(_Assumption(name, f"{name} < 1"))
    return found


def _review(step: Step) -> _Review:
    core = step.core()
    is_core_easier = core is not None and core.is_scalar and not step.claim.is_scalar
    result = yield _Question(core if core and is_core_easier else step.claim)
    if is_core_easier and _is_false(result):
        result = yield _Question(step.claim)
    elif core and not is_core_easier and not isinstance(result, Refuted) and not _is_true(result):
        # A hypothesis that has no bearing on the step may have no value, or may distract the search.
        result = simpler if _is_true(simpler := (yield _Question(core, is_brief=True))) else result
    if isinstance(result, Proved):
        return Unsettled(claim=result.claim, reason=_VACUOUS) if result.vacuous else result
    doubts = [*step.doubts, *(_excuses(result) if isinstance(result, IllDefined) else ())]
    if _is_false(result) and not doubts:
        usual = step.usual() or step.claim
        if (usual := _assuming(usual, _conventions(step, usual))) == step.claim:
            return result
        if _is_false(even_so := (yield _Question(usual))):
            return even_so
        doubts.append("the author may take more for granted")
    if (informed := step.with_facts()) and _is_true(better := (yield _Question(informed, _is_false(result)))):
        return better
    if not _is_false(result):
        return result
    assuming = yield from _sufficient(step)
    at = f" at {point_text(result.counterexample)}" if result.counterexample else ""
    failure = f"{result.term} has no value" if isinstance(result, IllDefined) else "it fails"
    reason = f"as far as it was read, {failure}{at}; but {doubts[0]}"
    if assuming:
        reason += f". It is true if {' and '.join(assuming)}"
    return Doubted(claim=step.claim, reason=reason, assuming=assuming)


def _excuses(result: IllDefined) -> Iterator[str]:
    """The conventions by which a term without a value is no error."""
    if re.match(r"(ln|log2?)\(", result.term) and _vanishes(result):
        yield "the author may take 0 ln 0 to be 0"
    if re.match(r"(binomial|factorial)\(.*/", result.term):
        yield "the author may take the fraction to be whole"
    if re.search(r"/(\(\d+\*|sqrt\()?(sum\(|norm\(|Var\[)", result.term):
        yield "the author may leave out the degenerate case in which a denominator is 0"


def _vanishes(result: IllDefined) -> bool:
    """Whether the point is one at which x ln x or (1 - x) ln(1 - x) is commonly given a value."""
    return (
        any(x in (0, 1) for x in (result.counterexample or {}).values())
        and "*l" in result.claim.table["show"]
    )


def _sufficient(step: Step) -> Generator[_Question, Result, tuple[str, ...]]:
    """A few assumptions under which the step is proved, or none."""
    tried = {step.claim}
    for base, strong in ((step.claim, False), (step.claim, True), (step.with_cases(), False)):
        needed = _conventions(step, base, strong) if base else []
        if not base or (claim := _assuming(base, needed)) in tried:
            continue
        tried.add(claim)
        if not _is_true((yield _Question(claim, is_brief=True))):
            continue
        for assumption in list(needed) if len(needed) > 1 or base != step.claim else ():
            fewer = [x for x in needed if x != assumption]
            is_idle = assumption.name not in variables(base.show).union(*map(variables, base.given))
            if is_idle or _is_true((yield _Question(_assuming(base, fewer), is_brief=True))):
                needed = fewer
        known = step.claim.table.get("given", ())
        return (*map(str, needed), *(x for x in base.table.get("given", ()) if x not in known))
    return ()


def settle_steps(
    entries: Sequence[Entry],
    seconds: float,
    jobs: int = 1,
    strict: bool = False,
    executor: Executor | None = None,
) -> Generator[tuple[Entry, Result]]:
    """Like `settle_all`. A step's result may be about a claim with other hypotheses than the step's."""
    others = [entry for entry in entries if not isinstance(entry, Step)]
    if others:
        yield from settle_all(others, seconds, jobs, strict, executor)
    steps = [entry for entry in entries if isinstance(entry, Step)]
    # A batch is finished before the next begins, so that results come nearly in the paper's order.
    size = len(steps) if executor else 16 * jobs
    for start in range(0, len(steps), max(size, 1)):
        reviews = {step: _review(step) for step in steps[start : start + size]}
        asked = {step: next(review) for step, review in reviews.items()}
        spent = dict.fromkeys(reviews, 0.0)
        while asked:
            is_brief = all(question.is_brief for question in asked.values())
            batch = {Entry(step.name, x.claim): step for step, x in asked.items() if x.is_brief == is_brief}
            limit = min(seconds, _BRIEF) if is_brief else seconds
            with closing(settle_all(list(batch), limit, jobs, strict, executor)) as finished:
                for entry, result in finished:
                    step = batch[entry]
                    spent[step] += result.seconds
                    try:
                        asked[step] = reviews[step].send(result)
                    except StopIteration as end:
                        del asked[step]
                        yield step, replace(end.value, seconds=spent[step])
