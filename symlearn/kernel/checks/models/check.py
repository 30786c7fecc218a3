"""Check a counterexample of format 2: a model of the hypotheses in which the claim is false or undefined."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from symlearn.kernel.checks import restrictions
from symlearn.kernel.checks.models.grounding import Grounded, Grounder
from symlearn.kernel.checks.models.model import Model, read_model
from symlearn.kernel.checks.models.truth import Truth
from symlearn.kernel.errors import InputError, Undecided, Undefined, excerpt
from symlearn.kernel.evidence import Checker, Json, Verified, demand, field, items, typed
from symlearn.kernel.language.claims import Claim, read_claim, read_scalar_claim, split_demands
from symlearn.kernel.language.parser import parse_term
from symlearn.kernel.language.scope import Scope
from symlearn.kernel.language.sorts import Sort
from symlearn.kernel.language.terms import BINDERS, And, App, Cmp, Formula, Not, Or, Term, variables
from symlearn.kernel.scalar import replay as scalar
from symlearn.kernel.scalar.domains import obligations

Verdict = Literal["outside", "holds", "refuted", "undefined"]


def _closed_terms(node: Term | Formula) -> Iterator[Term]:
    """Terms without constants that are reached whatever the constants are."""
    match node:
        case Not(first) | And((first, *_)) | Or((first, *_)):
            yield from _closed_terms(first)
        case Cmp(_, left, right):
            yield from (*_closed_terms(left), *_closed_terms(right))
        case App() if not node.free:
            yield node
        case App(op, args) if op not in BINDERS:
            yield from (found for arg in args for found in _closed_terms(arg))


def _evaluate(grounded: Grounded, truth: Truth) -> Verdict:
    undefined = False
    for hypothesis in grounded.given:
        try:
            if not truth.always(hypothesis):
                demand(
                    not variables(hypothesis), "a hypothesis is not proved for all values of the constants"
                )
                return "outside"
        except Undefined:
            undefined = True
    if undefined:
        return "undefined"
    truth = replace(truth, concluding=True)
    try:
        for term in _closed_terms(grounded.show) if variables(grounded.show) else ():
            truth.value(term)
        if truth.always(grounded.show, False):
            return "refuted"
    except Undefined:
        return "undefined"
    demand(not variables(grounded.show), "the claim is not proved to fail for all values of the constants")
    return "holds"


def verdict(claim: Claim, model: Model, truth: Truth, exact: bool) -> Verdict:
    """What the model makes of the claim. Only an `exact` grounding can show it to be undefined."""
    demand(not claim.classes, "a model has no finite classes")
    truth = replace(truth, constants=claim.named(Sort.CONSTANT), demands=tuple(split_demands(claim)[0]))
    try:
        grounder = Grounder(claim, model, truth, exact)
        for witness in truth.witnesses:
            grounder.checked(witness)
        grounded = grounder.grounded()
        truth = replace(truth, abstract=grounder.abstract)
        for condition in grounded.conditions:
            demand(truth.always(condition), "the model breaks a law, a class of functions or a recurrence")
    except Undefined as problem:
        raise Undecided(f"a term that the model needs has no value: {problem}") from None
    found = _evaluate(grounded, truth)
    if found == "undefined" and not exact:
        raise Undecided("a term has no value in the model")
    return found


class _Proofs:
    """The proofs of side claims. One is found by the goals that it opens with, however it words them."""

    def __init__(self, proofs: list[Json]) -> None:
        self._proofs = {tuple(obligations(read_scalar_claim(field(p, "claim", dict)))): p for p in proofs}
        self.replayed: dict[Claim, scalar.Replay] = {}

    def __call__(self, claim: Claim) -> bool:
        if claim not in self.replayed and (proof := self._proofs.get(tuple(obligations(claim)))):
            try:
                self.replayed[claim] = scalar.replay({**proof, "claim": claim.table}, restrictions.replay)
            except Undefined as problem:
                raise Undecided(str(problem)) from None
        return claim in self.replayed


def read_witnesses(claim: Claim, certificate: Json) -> list[tuple[Term, ...]]:
    scope, rows = Scope(claim.named(Sort.CONSTANT)), items(certificate, "witnesses", list, required=False)
    return [tuple(parse_term(typed(x, str, "a witness"), scope) for x in row) for row in rows]


def _check(certificate: Json) -> Verified:
    claim, stated = read_claim(field(certificate, "claim", dict)), field(certificate, "verdict", str)
    if stated not in ("refuted", "undefined"):
        raise InputError(f"{excerpt(stated)} is not the verdict of a counterexample")
    model = read_model(claim, field(certificate, "model", dict))
    proofs = _Proofs(items(certificate, "proofs", dict, required=False))
    truth = Truth(proved=proofs, witnesses=read_witnesses(claim, certificate))
    found = verdict(claim, model, truth, exact=stated == "undefined")
    demand(found != "outside", "a hypothesis is false in the model")
    demand(found != "holds", "the claim holds in the model")
    demand(found == stated, f"the claim is {found} in the model, not {stated}")
    opening = "it is false that" if found == "refuted" else "a term is undefined in the claim that"
    used = proofs.replayed.values()
    return Verified(
        f"{opening} {claim.sentence()}",
        tuple(sorted({lemma for proof in used for lemma in proof.lemmas})),
        tuple(dict.fromkeys(step for proof in used for step in proof.unchecked)),
    )


CHECKERS: dict[str, Checker] = {"counterexample": _check}
