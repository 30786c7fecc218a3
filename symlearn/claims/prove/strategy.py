"""Find a proof of a claim: which methods are tried, in what order and for how long."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from time import monotonic

from flint import ctx

from symlearn.claims.prove.certify import certify
from symlearn.claims.prove.methods.estimates import derived, estimate
from symlearn.claims.prove.methods.plans import DEAD_ENDS
from symlearn.claims.prove.methods.sampling import PRECISION, plausible
from symlearn.claims.prove.schedule import schedule
from symlearn.claims.prove.search import Search
from symlearn.kernel.errors import Outcome
from symlearn.kernel.evaluation.evaluate import Effort
from symlearn.kernel.evidence import Json, certificate
from symlearn.kernel.language.claims import Claim, read_claim
from symlearn.kernel.scalar import exhaustion
from symlearn.kernel.scalar.domains import obligations

_FEW_INSTANCES = 2000


@dataclass(frozen=True)
class Stuck(Outcome):
    reason: str
    subgoal: str = ""


def find_proof(
    claim: Claim,
    seconds: float,
    *,
    using: Sequence[Json] = (),
    strict: bool = False,
    searches: list[Search] | None = None,
) -> Json | Stuck:
    """A certificate for the kernel to check, or why none was found. If `strict`, Z3's word is not taken.

    Calls with the same `using` go on from each other if they share a list of `searches`, at first empty.

    >>> from symlearn.kernel.checks.verify import verify
    >>> verify(find_proof(read_claim({"real": ["x"], "show": "exp(x) >= 1 + x"}), 60)).statement
    'for all real x: exp(x) >= 1 + x'
    """
    axes = exhaustion.axes(claim)
    few = axes is not None and prod(map(len, axes.values())) <= _FEW_INSTANCES
    if few and not isinstance(found := _evaluated(claim), Stuck):
        return found
    try:
        with ctx.workprec(PRECISION):
            found = _searched(claim, seconds / (1 if axes is None or few else 3), using, strict, searches)
    except DEAD_ENDS as problem:
        found = Stuck(str(problem))
    return _evaluated(claim) if isinstance(found, Stuck) and axes is not None and not few else found


def _evaluated(claim: Claim) -> Json | Stuck:
    from symlearn.claims.restrictions import Recorder

    recorder = Recorder(claim)
    try:
        exhaustion.exhaust(claim, Effort(restrictions=recorder))
    except DEAD_ENDS as problem:
        return Stuck(str(problem))
    return certificate("proof", claim=claim.table, restrictions=recorder.evidence)


def _searched(
    claim: Claim, seconds: float, using: Sequence[Json], strict: bool, searches: list[Search] | None
) -> Json | Stuck:
    start, roots = monotonic(), obligations(claim)
    for goal in roots:
        if not plausible(goal):
            return Stuck("a sample point seems to break it", str(goal))
    earlier = {read_claim(proof["claim"]): proof for proof in using}
    search, trusting = searches or (Search(schedule(list(earlier), z3)) for z3 in (False, True))
    if searches is not None:
        searches[:] = search, trusting
    # Z3 gets a turn only after a proof that needs no solver has had its chance.
    turns = [(search, 1.0)] if strict else [(search, 0.7), (trusting, 0.85), (search, 1.0)]
    for turn, share in turns:
        turn.proofs |= search.proofs
        if (goal_left := turn.run(roots, start + share * seconds)) is None:
            known = {estimate(name): proof for name, proof in derived().items()} | earlier
            return certify(claim, roots, turn.proofs, known)
    reason = "time ran out" if monotonic() > start + seconds else "no method applies"
    return Stuck(reason, str(search.obstacle(goal_left or roots[0])))
