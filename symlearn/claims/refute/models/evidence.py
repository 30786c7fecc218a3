"""Write a model as a certificate, prove its side claims, and have the kernel confirm it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import takewhile

from symlearn.claims.prove.strategy import Prover
from symlearn.claims.refute.cases import Case, Setting
from symlearn.claims.refute.confirm import Counterexample
from symlearn.claims.refute.metered import OPERATION
from symlearn.claims.refute.models.equations import size
from symlearn.claims.refute.models.recurrences import invariants, recurrences
from symlearn.claims.refute.probe import State
from symlearn.claims.refute.views import View
from symlearn.claims.restrictions import Recorder
from symlearn.kernel.checks.models.check import read_witnesses, verdict
from symlearn.kernel.checks.models.folding import Vector
from symlearn.kernel.checks.models.model import Member, Model, Quadratic, read_model
from symlearn.kernel.checks.models.truth import Truth
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import SymlearnError
from symlearn.kernel.evaluation.evaluate import Effort
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.sorts import Sort, is_vector
from symlearn.kernel.language.terms import TRUE, ZERO, Num
from symlearn.kernel.numbers.rationals import to_fraction
from symlearn.runtime.budget import SECOND

_EFFORT = Effort((128, 512, 2048), terms=2_000_000)
_LARGEST_ENTRY = 400  # parts
_SAMPLING = 4000  # operations spent on trying to break a side claim
_CHECKING = SECOND // 200  # the work that one look by the kernel is charged


def model_json(claim: Claim, model: Model) -> Json:
    def row(terms: Vector) -> list[str]:
        return list(map(text, terms))

    def value(name: str, terms: Vector) -> str | list[str]:
        coordinates = claim.sorts[name].sort == Sort.VECTOR and not is_vector(terms[0])
        return row(terms) if coordinates else text(terms[0])

    def function(name: str) -> object:
        if isinstance(f := model.functions[name], Quadratic):
            return {"height": text(f.height), "slope": row(f.slope), "curvature": row(f.curvature)}
        return [{"at": row(x.at), "value": text(x.value), "gradient": row(x.gradient)} for x in f]

    entries = ((name, at, x) for name in claim.sorts for at, x in model.entries.get(name, {}).items())
    found = {
        "dimension": model.dimension if model.dimension > 1 else None,
        "values": {str(Member(name, at)): value(name, x) for name, at, x in entries},
        "rest": {name: value(name, rest) for name, rest in model.rest.items() if set(rest) != {ZERO}},
        "invariant": None if model.invariant == TRUE else text(model.invariant),
        "functions": {name: function(name) for name in model.functions},
        "laws": [
            {
                "probabilities": row(law.probabilities),
                "values": {str(m): row(x) for m, x in law.values.items()},
            }
            for law in model.laws
        ],
        "each": {
            name: {"probabilities": [text(p) for p, _ in atoms], "values": [text(x) for _, x in atoms]}
            for name, atoms in model.each.items()
        },
        "coupled": {str(member): sign for member, sign in model.coupled.items()},
    }
    return {key: part for key, part in found.items() if part}


def _wordings(claim: Claim, model: Model) -> Iterator[Model]:
    """The model as it is, and with recurrences in place of entries that are irrational."""
    entries = [x for own in model.entries.values() for row in own.values() for x in row]
    if all(size(x) < _LARGEST_ENTRY for x in entries):
        yield model
    rules = recurrences(claim, endless=False, tight=False)
    kept = {}
    for name in rules.keys() & model.entries.keys():
        rows = sorted(model.entries[name].items())
        rational = next(
            (k for k, (_, x) in enumerate(rows) if not all(isinstance(y, Num) for y in x)), len(rows)
        )
        if rational < len(rows):
            kept[name] = dict(rows[: max(1, rational)])
    if kept:
        rest = {name: rules[name] for name in rules if name in kept}
        yield replace(model, entries=model.entries | kept, rest=model.rest | rest)


class Referee:
    """It keeps the provers of side claims, so that one that comes up again goes on where it stopped."""

    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        self.work = 0  # in the units of SECOND
        self.patience = SECOND // 5  # for one side claim
        self.doubtful = False  # whether the last model failed only for want of a proof
        self.breaches: list[Fraction] = []  # where the last model broke a quantified hypothesis
        self.asked = False  # whether the last look came to a side claim
        self._provers: dict[Claim, Prover] = {}
        self._used: dict[Claim, Json] = {}

    def _breach(self, claim: Claim) -> dict[str, Fraction] | None:
        """A point at which a side claim fails, if one is soon found."""
        setting = Setting(claim, Recorder(claim), shrinking=False)
        hits = takewhile(lambda _: setting.budget.work < _SAMPLING, Case(View.of(claim), setting).hits())
        hit = next((hit for hit in hits if hit and hit.state is not State.TIED), None)
        self.work += int(setting.budget.work * OPERATION)
        return None if hit is None else {name: to_fraction(x) for name, x in hit.place.items()}

    def _proved(self, claim: Claim) -> bool:
        self.asked = True
        if claim not in self._provers and (point := self._breach(claim)) is not None:
            own = (x for name, x in point.items() if name not in self.claim.sorts)
            self.breaches += [x for x in own if x not in self.breaches]
            return False
        if claim not in self._provers:
            self._provers[claim] = Prover(claim)
        prover = self._provers[claim]
        before = prover.spent
        found = prover.run(max(0, self.patience - before))
        self.work += prover.spent - before + 2 * _CHECKING
        if isinstance(found, dict):
            self._used[claim] = found
        else:
            self.doubtful |= not found.final
        return claim in self._used

    def confirm(
        self, model: Model, witnesses: Sequence[Vector], verdicts: Sequence[str]
    ) -> Counterexample | None:
        """The certificate for the first of the verdicts that the kernel accepts."""
        self.doubtful, self.breaches = False, []
        for wording in _wordings(self.claim, model):
            for stated in verdicts:
                for invariant in invariants(self.claim, wording):
                    written = model_json(self.claim, replace(wording, invariant=invariant))
                    found = self.certified(written, [list(map(text, row)) for row in witnesses], stated)
                    if found is not None:
                        return found
                    if not self.asked:
                        break
        return None

    def certified(self, model: Json, witnesses: list[list[str]], stated: str) -> Counterexample | None:
        certificate: Json = {
            "format": 2,
            "kind": "counterexample",
            "claim": self.claim.table,
            "verdict": stated,
        }
        certificate |= {"model": model, "witnesses": witnesses} if witnesses else {"model": model}
        self._used, self.asked = {}, False
        self.work += _CHECKING
        with suppress(SymlearnError, RecursionError):
            truth = Truth(_EFFORT, self._proved, read_witnesses(self.claim, certificate))
            found = verdict(self.claim, read_model(self.claim, model), truth, exact=stated == "undefined")
            if found == stated:
                certificate |= {"proofs": list(self._used.values())} if self._used else {}
                return Counterexample(certificate, {}, verify(certificate).unchecked)
        return None


def carried_over(certificate: Json, claim: Claim) -> Counterexample | None:
    """The model of one counterexample, as a counterexample to another claim about the same names."""
    referee, witnesses = Referee(claim), certificate.get("witnesses", [])
    found = (
        referee.certified(certificate["model"], witnesses, stated) for stated in ("refuted", "undefined")
    )
    return next((x for x in found if x is not None), None)
