"""Settle claims: share the time between refutation and proof, in workers that can be killed."""

import time
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import closing
from dataclasses import replace
from functools import partial

from symlearn.claims.prove.strategy import Prover, Stuck, find_proof
from symlearn.claims.refute.confirm import Counterexample, Scene
from symlearn.claims.refute.refuter import Refuter
from symlearn.claims.results import Entry, IllDefined, Proved, Refuted, Result, Unsettled
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import SymlearnError, Undecided
from symlearn.kernel.evidence import Json, Verified
from symlearn.kernel.language.claims import Claim, read_claim
from symlearn.runtime.workers import Resident, Worker, each_done, next_done

_QUICK_WORK = 60_000  # about a tenth of a second
_BRIEF = 20.0  # the first turns are shares of so many seconds at most
_GRACE = 1.0  # seconds past a deadline before a worker is killed
_ON_TRUST = "the evidence rests on Z3's word, which strict checking does not accept"


class _Attempt:
    """The work on one claim. Each result that it yields supersedes the one before."""

    def __init__(self, claim: Claim, seconds: float, using: Sequence[Json], strict: bool) -> None:
        self.claim, self.seconds, self.strict = claim, seconds, strict
        # In a worker of its own, so that a solver that hangs takes no time from the later stages.
        self.prover = Resident(partial(_checked_proof, using, strict, []), lifetime=seconds + _GRACE)
        self.deadline, self.refuter = time.monotonic() + seconds, Refuter(claim)
        self.stuck, self.hopeless = Stuck("time ran out", ""), False

    @property
    def left(self) -> float:
        return max(0.0, self.deadline - time.monotonic())

    def results(self) -> Iterator[Result]:
        refuter, brief, deadline = self.refuter, min(self.seconds, _BRIEF), self.deadline
        # Most false claims fall at once and most proofs are short, so each side first gets a brief turn.
        for stage in (
            lambda: refuter.search(0.2 * brief, deadline, _QUICK_WORK),
            lambda: self.try_proof(0.2 * brief),
            lambda: refuter.ask_z3(min(0.07 * brief, self.left), deadline),
            lambda: refuter.search(0.15 * brief, deadline),
            lambda: self.try_proof(0.8 * self.left),
            lambda: refuter.ask_z3(0.4 * self.left, deadline),
            lambda: refuter.search(self.left, deadline),
        ):
            match stage():
                case Counterexample() as found:
                    yield from self.refuted(found)
                    return
                case (certificate, verified):
                    yield from self.proved(certificate, verified)
                    return
                case Stuck() as stuck if stuck.subgoal or not self.stuck.subgoal:
                    self.stuck = stuck
            yield self.unsettled(self.stuck.reason, self.stuck.subgoal)

    def unsettled(self, reason: str, subgoal: str = "") -> Unsettled:
        return Unsettled(claim=self.claim, reason=reason, subgoal=subgoal, instances=self.refuter.instances)

    def try_proof(self, seconds: float) -> tuple[Json, Verified] | Stuck:
        """A search that gave up with time to spare is not repeated."""
        if self.hopeless:
            return self.stuck
        start, found = time.monotonic(), self.prove(self.claim, seconds)
        self.hopeless = time.monotonic() - start < seconds / 4
        return found

    def prove(self, claim: Claim, seconds: float) -> tuple[Json, Verified] | Stuck:
        if seconds <= 0:
            return Stuck("time ran out", "")
        try:
            limit = min(2 * seconds, self.left) + _GRACE / 2  # replaying the proof takes time too
            return self.prover(claim, seconds, seconds=limit)
        except Undecided as problem:
            return Stuck(str(problem), "")
        except Exception as error:  # one faulty method must not cost the refutation, or the other claims
            return Stuck(_fault(error), "")

    def proved(self, certificate: Json, verified: Verified) -> Iterator[Result]:
        if self.strict and verified.unchecked:
            yield self.unsettled(_ON_TRUST, verified.unchecked[0])
            return
        relies_on = (*verified.lemmas, *["z3"] * bool(verified.unchecked))
        result = Proved(claim=self.claim, certificate=certificate, relies_on=relies_on)
        if self.refuter.admissible or not self.claim.given:
            yield result
            return
        yield replace(result, vacuous=None)
        absurd = read_claim({**self.claim.table, "show": "1 < 0"})
        if not isinstance(self.prove(absurd, min(self.left, 0.2 * self.seconds)), Stuck):
            yield replace(result, vacuous=True)
            return
        self.refuter.search(min(self.left, 0.1 * self.seconds), self.deadline, 5 * _QUICK_WORK)
        if self.refuter.admissible:
            yield result

    def refuted(self, found: Counterexample) -> Iterator[Result]:
        if self.strict and found.unchecked:
            yield self.unsettled(_ON_TRUST, found.unchecked[0])
            return
        scene = Scene(self.claim, found, self.refuter.restrictions)
        result = Refuted(
            claim=self.claim,
            certificate=found.certificate,
            relies_on=("z3",) * bool(found.unchecked),
            counterexample=scene.values(),
        )
        if found.certificate["verdict"] == "undefined":
            term, reason = scene.undefined()
            shared = {key: x for key, x in vars(result).items() if key != "failures"}
            yield IllDefined(**shared, term=term, reason=reason)
        else:
            yield result  # the sides of a sum of a million terms may not be ready in time
            yield replace(result, failures=scene.failures())


def _checked_proof(
    using: Sequence[Json], strict: bool, searches: list[Prover], claim: Claim, seconds: float
) -> tuple[Json, Verified] | Stuck:
    found = find_proof(claim, seconds, using=using, strict=strict, searches=searches)
    if isinstance(found, Stuck):
        return found
    try:
        if found["kind"] != "proof" or read_claim(found["claim"]) != claim:
            return Stuck("the search gave a certificate of something else", "")
        return found, verify(found)
    except SymlearnError as problem:
        return Stuck(f"the kernel rejected the proof that was found: {problem}", "")


def _fault(error: Exception) -> str:
    return str(error) if isinstance(error, SymlearnError) else f"a fault in symlearn: {error!r}"


def _results(claim: Claim, seconds: float, using: Sequence[Json], strict: bool) -> Iterator[Result]:
    attempt = _Attempt(claim, seconds, using, strict)
    with closing(attempt.prover):
        yield from attempt.results()


def _start(claim: Claim, seconds: float, using: Sequence[Json], strict: bool) -> Worker[Result]:
    return Worker(_results, claim, seconds, using, strict, seconds=seconds + _GRACE)


def _last(claim: Claim, worker: Worker[Result]) -> Result:
    trouble = _fault(worker.error) if worker.error else worker.interruption
    result = worker.values[-1] if worker.values else Unsettled(claim=claim, reason="time ran out")
    if trouble and isinstance(result, Unsettled):
        result = replace(result, reason=trouble)
    return replace(result, seconds=worker.seconds)


def settle(claim: Claim, seconds: float, using: Sequence[Json] = (), strict: bool = False) -> Result:
    """Prove or refute the claim, with the certificates of earlier proofs as lemmas.

    >>> settle(read_claim({"int": ["n"], "given": ["n >= 1"], "show": "2^n >= n^2"}), 60).counterexample
    {'n': 3}
    """
    with _start(claim, seconds, using, strict) as worker:
        return _last(claim, next_done([worker]))


def settle_all(
    entries: Sequence[Entry],
    seconds: float,
    jobs: int = 1,
    strict: bool = False,
    executor: Executor | None = None,
) -> Generator[tuple[Entry, Result]]:
    """Each entry with its result, as they finish. One that uses others waits for them.

    >>> [result.verdict for _, result in settle_all([Entry("a", read_claim({"show": "1 < 0"}))], 60)]
    ['refuted']
    """
    done: dict[Entry, Result] = {}

    def arguments(entry: Entry) -> tuple[Claim, float, list[Json], bool] | None:
        if any(lemma not in done for lemma in entry.using):
            return None
        proofs = [done[lemma].certificate for lemma in entry.using if isinstance(done[lemma], Proved)]
        return entry.claim, seconds, list(filter(None, proofs)), strict

    def local() -> Generator[tuple[Entry, Result]]:
        with closing(each_done(entries, lambda e: _start(*a) if (a := arguments(e)) else None, jobs)) as ends:
            yield from ((entry, _last(entry.claim, worker)) for entry, worker in ends)

    def remote(executor: Executor) -> Generator[tuple[Entry, Result]]:
        waiting, running = dict.fromkeys(entries), dict[Future[Result], Entry]()
        try:
            while waiting or running:
                for entry in list(waiting):
                    if ready := arguments(entry):
                        running[executor.submit(settle, *ready)] = entry
                        del waiting[entry]
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    entry, error = running.pop(future), future.exception()
                    lost = Unsettled(claim=entry.claim, reason=f"the cluster failed: {error!r}")
                    yield entry, lost if error else future.result()
        finally:
            for future in running:
                future.cancel()

    with closing(remote(executor) if executor else local()) as finished:
        for entry, result in finished:
            unproved = [lemma.name for lemma in entry.using if not isinstance(done[lemma], Proved)]
            if unproved and isinstance(result, Unsettled):
                result = replace(
                    result, reason=f"{result.reason}; it uses the unproved {', '.join(unproved)}"
                )
            done[entry] = result
            yield entry, result
