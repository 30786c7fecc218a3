"""Find a proof of a claim: which methods are tried, in what order and for how long."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import prod

from flint import ctx

from symlearn.claims.prove.certify import certify
from symlearn.claims.prove.methods.earlier import by_earlier_claims
from symlearn.claims.prove.methods.estimates import derived, estimate
from symlearn.claims.prove.methods.plans import DEAD_ENDS
from symlearn.claims.prove.methods.sampling import PRECISION, plausible
from symlearn.claims.prove.methods.solver import Z3Word
from symlearn.claims.prove.schedule import TABLE, Row, schedule
from symlearn.claims.prove.search import Search
from symlearn.kernel.errors import Outcome
from symlearn.kernel.evaluation.evaluate import Effort
from symlearn.kernel.evidence import Json, certificate
from symlearn.kernel.language.claims import Claim, read_claim
from symlearn.kernel.scalar import exhaustion
from symlearn.kernel.scalar.domains import obligations
from symlearn.kernel.scalar.goals import Goal
from symlearn.notation.authors import goal_text
from symlearn.runtime.budget import SECOND, Steps, Task
from symlearn.runtime.caches import clear_caches

_FEW_INSTANCES = 2000
_INSTANCE_WORK = 100
_BEFORE_EVALUATING = 3 * SECOND
_BEFORE_Z3, _WITH_Z3 = 5 * SECOND, SECOND


@dataclass(frozen=True)
class Stuck(Outcome):
    reason: str
    subgoal: str = ""
    final: bool = True  # False if more work may yet give a proof


class Prover:
    """The search for a proof of one claim, which goes on as far as it is given work.

    The certificate does not depend on how the work is divided, and the kernel has not yet checked it.
    Unless `strict`, Z3's word is taken at one fixed point of the search.

    >>> from symlearn.kernel.checks.verify import verify
    >>> prover = Prover(read_claim({"real": ["x"], "show": "exp(x) >= 1 + x"}))
    >>> prover.run(1).final
    False
    >>> verify(prover.run(SECOND)).statement
    'for all real x: exp(x) >= 1 + x'
    """

    def __init__(
        self,
        claim: Claim,
        using: Sequence[Json] = (),
        strict: bool = True,
        table: Sequence[Row] = TABLE,
        *,
        quiet: bool = False,  # whether a failure may leave out its subgoal, which is slow to write
    ) -> None:
        self.claim, self._strict, self._quiet = claim, strict, quiet
        self._earlier = {read_claim(proof["claim"]): proof for proof in using}
        self._rows = list(table)
        if self._earlier:
            self._rows.append(
                Row(partial(by_earlier_claims, list(self._earlier)), elementary=0.99, combinatorial=0.99)
            )
        self._search = Search(schedule(self._rows))
        self._roots: list[Goal] = []
        self._task = Task(self._steps())

    @property
    def spent(self) -> int:
        return self._task.spent

    def run(self, work: float) -> Json | Stuck:
        """Spend so much more work, of which `SECOND` takes about a second."""
        with ctx.workprec(PRECISION):
            found = self._task.run(work)
        return Stuck("time ran out", final=False) if found is None else found

    def obstacle(self) -> str:
        """The open goal that has taken most of the work so far, if there is one."""
        left = [goal for goal in self._roots if goal not in self._search.proofs]
        return self._subgoal(self._search.obstacle(left[0])) if left else ""

    def _subgoal(self, goal: Goal) -> str:
        return "" if self._quiet else goal_text(goal, self.claim)

    def _steps(self) -> Steps[Json | Stuck]:
        try:
            axes = exhaustion.axes(self.claim)
        except DEAD_ENDS:
            axes = None
        searching = Task(self._searched())
        if axes is not None:
            # An argument is shorter to check than many instances, so it first gets a share of their cost.
            instances = prod(map(len, axes.values()))
            cost = _INSTANCE_WORK * instances
            if instances > _FEW_INSTANCES:
                found = yield from searching.within(min(cost, _BEFORE_EVALUATING))
                if isinstance(found, dict):
                    return found
                yield min(cost, _BEFORE_EVALUATING)
            if not isinstance(found := _evaluated(self.claim), Stuck):
                return found
            yield cost
        return (yield from searching.rest())

    def _searched(self) -> Steps[Json | Stuck]:
        try:
            self._roots = obligations(self.claim)
            for goal in self._roots:
                if not plausible(goal):
                    return Stuck("a sample point seems to break it", self._subgoal(goal))
        except DEAD_ENDS as problem:
            return Stuck(str(problem))
        checked = Task(self._search.steps(self._roots))
        if not self._strict and not (yield from checked.within(_BEFORE_Z3)):
            trusting = Search(schedule([Row(Z3Word(), elementary=0.6, combinatorial=0.6), *self._rows]))
            trusting.proofs |= self._search.proofs
            if (yield from Task(trusting.steps(self._roots)).within(_WITH_Z3)):
                return self._certificate(trusting)
        if (yield from checked.rest()):
            return self._certificate(self._search)
        return Stuck("no method applies", self.obstacle())

    def _certificate(self, search: Search) -> Json:
        known = {estimate(name): proof for name, proof in derived().items()} if self._roots else {}
        return certify(self.claim, self._roots, search.proofs, known | self._earlier)


def find_proof(
    claim: Claim, seconds: float, *, using: Sequence[Json] = (), strict: bool = False
) -> Json | Stuck:
    """A certificate for the kernel to check, or why none was found in so many seconds' worth of work."""
    clear_caches()
    prover = Prover(claim, using, strict)
    found = prover.run(seconds * SECOND)
    return (
        replace(found, subgoal=prover.obstacle()) if isinstance(found, Stuck) and not found.final else found
    )


def _evaluated(claim: Claim) -> Json | Stuck:
    from symlearn.claims.restrictions import Recorder

    recorder = Recorder(claim)
    try:
        exhaustion.exhaust(claim, Effort(restrictions=recorder))
    except DEAD_ENDS as problem:
        return Stuck(str(problem))
    return certificate("proof", claim=claim.table, restrictions=recorder.evidence)
