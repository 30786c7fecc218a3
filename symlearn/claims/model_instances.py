"""Evaluate a claim about sequences, vectors or random variables in a model, as `Instance` does at a point."""

from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from symlearn.kernel.checks.counterexample import Instance
from symlearn.kernel.checks.models.check import read_witnesses, verdict
from symlearn.kernel.checks.models.frames import Frame
from symlearn.kernel.checks.models.grounding import Grounder
from symlearn.kernel.checks.models.model import read_model
from symlearn.kernel.checks.models.truth import Truth
from symlearn.kernel.errors import InputError, Rejected, Undecided
from symlearn.kernel.evaluation.evaluate import Effort
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.terms import Term
from symlearn.kernel.numbers.rationals import rational_text


@dataclass(frozen=True)
class ModelInstance:
    """The model of a certificate. Whatever would need a proof is undecided."""

    claim: Claim
    certificate: Json
    effort: Effort

    def moved(self, name: str, x: Fraction) -> "ModelInstance":
        """The same model, with another value for one number."""
        model = self.certificate["model"]
        changed = {**model, "values": {**model.get("values", {}), name: rational_text(x)}}
        return ModelInstance(self.claim, {**self.certificate, "model": changed}, self.effort)

    def _truth(self) -> Truth:
        return Truth(self.effort, lambda _: False, read_witnesses(self.claim, self.certificate))

    def verdict(self, claim: Claim) -> str:
        try:
            return verdict(claim, read_model(claim, self.certificate["model"]), self._truth(), exact=False)
        except (InputError, Rejected) as problem:
            raise Undecided(str(problem)) from None

    def value(self, term: Term, bits: int = 60) -> Fraction | arb:
        try:
            grounder = Grounder(
                self.claim, read_model(self.claim, self.certificate["model"]), self._truth(), False
            )
            return Instance({}, self.effort).value(grounder.number(term, Frame()), bits)
        except (InputError, Rejected) as problem:
            raise Undecided(str(problem)) from None
