"""Settle claims: refutation and proof take turns of counted work, in a worker that the clock can kill."""

import time
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import closing
from dataclasses import replace
from itertools import chain, islice, repeat
from typing import NamedTuple

from symlearn.claims.derive.deriver import Deriver
from symlearn.claims.prove.strategy import Prover, Stuck
from symlearn.claims.refute.confirm import Counterexample, Scene
from symlearn.claims.refute.refuter import Refuter
from symlearn.claims.results import Entry, IllDefined, Proved, Refuted, Result, Unsettled
from symlearn.claims.statements import with_constants
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import SymlearnError
from symlearn.kernel.evidence import Json, Verified
from symlearn.kernel.language.claims import Claim, read_claim
from symlearn.runtime.budget import SECOND
from symlearn.runtime.caches import clear_caches
from symlearn.runtime.workers import Crew, Worker, each_done, next_done

_GRACE = 1.0  # seconds past a deadline before a worker is killed
_ON_TRUST = "the evidence rests on Z3's word, which strict checking does not accept"
_VACUITY_ROUNDS = 8


class _Round(NamedTuple):
    """The work of each side."""

    refuting: float
    proving: float


# Most false claims fall at once and most proofs are short, so the first turns are brief. Those proofs are
# done before the refuter's third turn, in which it starts Z3. The last round is repeated.
_SCALAR_ROUNDS = (
    _Round(refuting=SECOND / 500, proving=SECOND / 50),
    _Round(refuting=SECOND / 10, proving=SECOND * 3 / 4),
    _Round(refuting=SECOND / 3, proving=SECOND / 5),
    _Round(refuting=SECOND / 20, proving=SECOND / 5),
)
# A model takes longer to find than a point does, and a round of the search for format 2 cannot be paused.
_OTHER_ROUNDS = (
    _Round(refuting=SECOND / 4, proving=SECOND / 50),
    _Round(refuting=SECOND / 10, proving=SECOND / 10),
    _Round(refuting=SECOND / 5, proving=SECOND / 5),
    _Round(refuting=SECOND / 6, proving=SECOND / 5),
)


def _rounds(claim: Claim) -> Iterator[_Round]:
    *opening, later = _SCALAR_ROUNDS if claim.is_scalar else _OTHER_ROUNDS
    return chain(opening, repeat(later))


class _Refuting:
    """The search for a counterexample. A fault ends it, and costs the prover nothing."""

    def __init__(self, claim: Claim) -> None:
        self.claim, self.fault = claim, ""
        self.refuter: Refuter | None = None

    @property
    def admissible(self) -> bool:
        return self.refuter is not None and self.refuter.admissible

    @property
    def finished(self) -> bool:
        return bool(self.fault) or (self.refuter is not None and self.refuter.finished)

    def turn(self, work: float) -> tuple[Counterexample, Scene] | None:
        if self.finished:
            return None
        try:
            self.refuter = self.refuter or Refuter(self.claim)
            found = self.refuter.run(work)
            return None if found is None else (found, self.refuter.scene(found))
        except Exception as error:
            self.fault = _fault(error)
            return None

    def meet(self, work: float) -> bool:
        """Look only for values that meet the hypotheses."""
        try:
            self.refuter = self.refuter or Refuter(self.claim)
            return not self.fault and self.refuter.meet(work)
        except Exception as error:
            self.fault = _fault(error)
            return False


class _Question(NamedTuple):
    claim: Claim
    seconds: float
    using: Sequence[Json] = ()
    strict: bool = False
    invariants: Sequence[str] = ()


class _Proving:
    """The search for a proof, and the kernel's check of it. A fault costs the refuter nothing."""

    def __init__(self, question: _Question) -> None:
        self.question = question
        self.prover: Prover | Deriver | None = None
        self.stuck = Stuck("time ran out", final=False)

    def turn(self, work: float) -> tuple[Json, Verified] | None:
        if self.stuck.final:
            return None
        try:
            self.prover = self.prover or _prover(self.question)
            found = self.prover.run(work)
            checked = found if isinstance(found, Stuck) else _checked(self.question.claim, found)
            if not isinstance(checked, Stuck):
                return checked
            self.stuck = checked
        except Exception as error:
            self.stuck = Stuck(_fault(error))
        return None

    def subgoal(self) -> str:
        return self.stuck.subgoal if self.stuck.final or self.prover is None else self.prover.obstacle()


def _prover(question: _Question) -> Prover | Deriver:
    """Claims about numbers are proved in format 1, unless they use a lemma that is not."""
    if question.claim.is_scalar and all(proof["format"] == 1 for proof in question.using):
        return Prover(question.claim, question.using, question.strict)
    return Deriver(question.claim, question.using, question.invariants)


def _checked(claim: Claim, found: Json) -> tuple[Json, Verified] | Stuck:
    try:
        if found["kind"] != "proof" or read_claim(found["claim"]) != claim:
            return Stuck("the search gave a certificate of something else")
        return found, verify(found)
    except SymlearnError as problem:
        return Stuck(f"the kernel rejected the proof that was found: {problem}")


def _fault(error: Exception) -> str:
    return str(error) if isinstance(error, SymlearnError) else f"a fault in symlearn: {error!r}"


class _Attempt:
    """The work on one claim. Each result that it yields supersedes the one before."""

    def __init__(self, question: _Question) -> None:
        self.claim, self.strict = question.claim, question.strict
        self.deadline = time.monotonic() + question.seconds
        self.refuting, self.proving = _Refuting(question.claim), _Proving(question)

    def rounds(self) -> Iterator[_Round]:
        """Their order is fixed. The clock only cuts it short."""
        for work in _rounds(self.claim):
            yield work
            if time.monotonic() > self.deadline:
                return

    def results(self) -> Iterator[Result]:
        # To word a subgoal about numbers may take as long as a round. So that is done at the end, and once
        # before, in case the last round is killed.
        subgoal, halfway = "", (time.monotonic() + self.deadline) / 2
        for work in self.rounds():
            if refutation := self.refuting.turn(work.refuting):
                yield from self.refuted(*refutation)
                return
            if proof := self.proving.turn(work.proving):
                yield from self.proved(*proof)
                return
            stuck, now = self.proving.stuck, time.monotonic()
            is_due = now > (self.deadline if subgoal else halfway)
            if is_due or stuck.final or isinstance(self.proving.prover, Deriver):
                subgoal = self.proving.subgoal()
            yield self.unsettled("; ".join(filter(None, (stuck.reason, self.refuting.fault))), subgoal)
            if stuck.final and self.refuting.finished:
                return

    def unsettled(self, reason: str, subgoal: str) -> Unsettled:
        instances = self.refuting.refuter.instances if self.refuting.refuter else 0
        return Unsettled(claim=self.claim, reason=reason, subgoal=subgoal, instances=instances)

    def proved(self, certificate: Json, verified: Verified) -> Iterator[Result]:
        if self.strict and verified.unchecked:
            yield self.unsettled(_ON_TRUST, verified.unchecked[0])
            return
        relies_on = (*verified.lemmas, "z3") if verified.unchecked else verified.lemmas
        result = Proved(claim=self.claim, certificate=certificate, relies_on=relies_on)
        claim = with_constants(self.claim, result.constants)  # those may leave nothing that meets it
        meeting = self.refuting if claim == self.claim else _Refuting(claim)
        has_hypotheses = claim.given or any(own.properties for own in claim.sorts.values())
        if has_hypotheses and not meeting.admissible:
            yield replace(result, vacuous=None)
            result = replace(result, vacuous=self.vacuous(meeting))
        yield result

    def vacuous(self, meeting: _Refuting) -> bool | None:
        """Whether the hypotheses are proved to conflict; None if no point that meets them is found either."""
        absurd = read_claim({**meeting.claim.table, "show": "1 < 0"})
        absurdity = _Proving(self.proving.question._replace(claim=absurd, using=(), invariants=()))
        for work in islice(self.rounds(), _VACUITY_ROUNDS):
            if meeting.meet(work.refuting):
                return False
            if absurdity.turn(work.proving):
                return True
        return None

    def refuted(self, found: Counterexample, scene: Scene) -> Iterator[Result]:
        if self.strict and found.unchecked:
            yield self.unsettled(_ON_TRUST, found.unchecked[0])
            return
        result = Refuted(
            claim=self.claim,
            certificate=found.certificate,
            relies_on=("z3",) if found.unchecked else (),
            counterexample=scene.values(),
        )
        if found.certificate["verdict"] == "undefined":
            term, reason = scene.undefined()
            shared = {key: x for key, x in vars(result).items() if key != "failures"}
            yield IllDefined(**shared, term=term, reason=reason)
        else:
            yield result  # the sides of a sum of a million terms may not be ready in time
            yield replace(result, failures=scene.failures())


def _results(question: _Question) -> Iterator[Result]:
    clear_caches()
    return _Attempt(question).results()


def _start(question: _Question, crew: Crew | None = None) -> Worker[Result]:
    return Worker(_results, question, seconds=question.seconds + _GRACE, crew=crew)


def _last(claim: Claim, worker: Worker[Result]) -> Result:
    trouble = _fault(worker.error) if worker.error else worker.interruption
    result = worker.values[-1] if worker.values else Unsettled(claim=claim, reason="time ran out")
    if trouble and isinstance(result, Unsettled):
        result = replace(result, reason=trouble)
    return replace(result, seconds=worker.seconds)


def settle(
    claim: Claim,
    seconds: float,
    using: Sequence[Json] = (),
    strict: bool = False,
    invariants: Sequence[str] = (),
) -> Result:
    """Prove or refute the claim, with the certificates of earlier proofs as lemmas.

    >>> settle(read_claim({"int": ["n"], "given": ["n >= 1"], "show": "2^n >= n^2"}), 60).counterexample
    {'n': 3}
    """
    with _start(_Question(claim, seconds, using, strict, invariants)) as worker:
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

    def arguments(entry: Entry) -> _Question | None:
        if any(lemma not in done for lemma in entry.using):
            return None
        proofs = [done[lemma].certificate for lemma in entry.using if isinstance(done[lemma], Proved)]
        return _Question(entry.claim, seconds, list(filter(None, proofs)), strict, entry.invariants)

    def local() -> Generator[tuple[Entry, Result]]:
        def start(entry: Entry) -> Worker[Result] | None:
            return _start(ready, crew) if (ready := arguments(entry)) else None

        with Crew() as crew, closing(each_done(entries, start, jobs)) as ends:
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
