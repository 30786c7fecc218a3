"""Prove the nearest of the variants that were not refuted."""

from collections import deque
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from operator import itemgetter

from symlearn.claims.repair.candidates import Candidate, Edit, candidates
from symlearn.claims.repair.emptiness import is_special_case, says_little
from symlearn.claims.repair.trials import THOROUGH, Guess, Trials, established
from symlearn.claims.results import Entry, IllDefined, Proved, Refuted, Result, Unsettled
from symlearn.kernel.errors import Outcome, Undecided
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.claims import Claim
from symlearn.runtime.workers import Worker, each_done

MOST = 3  # repairs of one claim
TIMEOUTS = 3  # the search takes so many times the timeout of a claim
_MUCH_FURTHER = 0.5  # than a repair that is proved, so not worth the wait
_EMPTY = 100.0  # further than any change that leaves the claim with something to say


@dataclass(frozen=True)
class Repair(Outcome):
    """A variant of a false claim. `change` says what was changed, and `where` in which part of the claim."""

    change: str
    claim: Claim = field(repr=False)
    proved: bool  # if not, it is only not refuted
    relies_on: tuple[str, ...] = ()
    certificate: Json | None = field(default=None, repr=False)
    where: str = ""
    says_little: bool = False  # it seems to be true for a trivial reason


Repairs = tuple[Repair, ...]


def repair_all(
    results: Mapping[Entry, Result],
    seconds: float,
    jobs: int = 1,
    strict: bool = False,
    more_lemmas: Sequence[Json] = (),
) -> Generator[tuple[Entry, Repairs]]:
    """The repairs of each false claim, the nearest first. Unproved ones appear only if none is proved.

    >>> from symlearn.kernel.language.claims import read_claim
    >>> from symlearn.claims.settle import settle
    >>> claim = read_claim({"real": ["x"], "show": "floor(x) >= x"})
    >>> [found[0].change for _, found in repair_all({Entry("a", claim): settle(claim, 60)}, 60)]
    ['write ceil for floor']
    """

    def start(entry: Entry) -> Worker[Repairs]:
        lemmas = [results[lemma] for lemma in entry.using if lemma in results]
        using = [lemma.certificate for lemma in lemmas if isinstance(lemma, Proved)] + list(more_lemmas)
        arguments = entry.claim, results[entry].certificate, seconds, using, strict, entry.invariants
        return Worker(_repairs, *arguments, seconds=TIMEOUTS * seconds + 2)

    false = [entry for entry, result in results.items() if isinstance(result, Refuted | IllDefined)]
    with closing(each_done(false, start, jobs)) as finished:
        for entry, worker in finished:
            if worker.error:
                raise worker.error
            yield entry, worker.values[-1] if worker.values else ()


def _repairs(
    claim: Claim,
    counterexample: Json,
    seconds: float,
    using: Sequence[Json],
    strict: bool,
    invariants: Sequence[str] = (),
) -> Iterator[Repairs]:
    """Each list supersedes the one before."""
    trials, found = Trials(claim, TIMEOUTS * seconds / 2, using, strict, invariants), list[Candidate]()
    trials.remember_certificate(claim, counterexample)
    with suppress(Undecided):  # half the time is kept for proofs
        for candidate in candidates(claim, trials):
            found.append(candidate)
    trials.deadline += TIMEOUTS * seconds / 2
    trials.shrinking = False
    proved, unproved = dict[Claim, tuple[float, Repair]](), list[Repair]()
    with suppress(Undecided):
        ranked = sorted(
            ((c.distance + (_EMPTY if says_little(c.claim, trials) else 0), c) for c in found),
            key=itemgetter(0),
        )
        waiting = deque((distance, candidate, _attempts(candidate, trials)) for distance, candidate in ranked)
        while waiting and len(proved) < MOST:
            distance, candidate, attempts = waiting.popleft()
            if any(distance > nearer + _MUCH_FURTHER for nearer, _ in proved.values()):
                continue
            is_edit = isinstance(candidate, Edit)
            if is_edit and any(is_special_case(candidate.claim, other, trials) for other in proved):
                continue
            # Once there is a repair, others are only worth having if they come easily.
            trials.patience = seconds / 3 if proved else 0.8 * seconds
            for change, result in islice(attempts, 1):
                repair = Repair(
                    change, result.claim, False, where=candidate.where, says_little=distance >= _EMPTY
                )
                if established(result):
                    repair = replace(
                        repair, proved=True, relies_on=result.relies_on, certificate=result.certificate
                    )
                    proved.setdefault(result.claim, (distance, repair))
                elif isinstance(result, Unsettled):
                    unproved.append(repair)
                    waiting.append((distance, candidate, attempts))  # its looser variants wait their turn
            standing = [repair for repair in unproved if repair.claim not in trials.witnesses]
            yield tuple(
                [repair for _, repair in sorted(proved.values(), key=itemgetter(0))] or standing[:MOST]
            )


def _attempts(candidate: Candidate, trials: Trials) -> Iterator[tuple[str, Result]]:
    if not isinstance(candidate, Edit):
        yield from ((candidate.change(x), result) for x, result in candidate.dial.proofs(trials))
    elif trials.guess(candidate.claim, THOROUGH) is Guess.PLAUSIBLE:
        yield candidate.change, trials.settle(candidate.claim)
